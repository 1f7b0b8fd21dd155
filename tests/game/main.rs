//! What players do, through the real binary.

#![cfg(unix)]

mod archive;
mod engine;
mod errors;
mod guards;
mod home;
mod hostile_host;
mod manual;
mod plain;
mod screens;
mod seats;
#[path = "../support/mod.rs"]
mod support;
mod two_terminals;
mod wire;
