//! Crashes, power cuts, full and damaged disks, broken networks and slow peers, against the real binary.
//!
//! The ignored runs need root or minutes. `FOUR_RUNS` sets how often the repeated ones repeat.

#![cfg(target_os = "linux")]

mod crashes;
mod damage;
mod disks;
mod lab;
mod lan;
mod limits;
mod script;
#[path = "../support/mod.rs"]
mod support;
