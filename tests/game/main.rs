//! What players do, through the real binary.

#![cfg(any(unix, feature = "windows-tests"))]

mod carried;
mod coaching;
mod devices;
mod engine;
mod errors;
mod exports;
mod finding;
mod guards;
mod guests;
mod home;
mod hostile_host;
mod long_games;
mod manual;
mod matches;
mod people;
mod plain;
mod scenarios;
#[cfg(unix)]
mod screens;
mod seats;
mod stopping;
#[path = "../support/mod.rs"]
mod support;
mod tls;
mod told;
mod two_terminals;
mod wire;

#[cfg(windows)]
#[test]
fn screens() {
    support::needs_unix("a pseudo-terminal");
}
