//! What every release keeps: stored data opens, builds for different platforms play together, and the manual's scripts run.
//!
//! Sentences may be reworded, so these tests look at the wire, exports and history, and at little that is printed.
//! `.ci/try-build` runs the ignored tests with another platform's build.

#![cfg(any(unix, feature = "windows-tests"))]

mod builds;
mod data_folder;
mod forks;
mod format_2;
mod format_3;
mod impostors;
mod mixed_builds;
mod network_scripts;
mod observe;
mod solo_scripts;
#[path = "../support/mod.rs"]
mod support;
