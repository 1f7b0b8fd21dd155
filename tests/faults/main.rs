//! Crashes, power cuts, full and damaged disks, broken networks and slow peers, against the real binary.
//!
//! The ignored runs need root or minutes. `FOUR_RUNS` sets how often the repeated ones repeat.

#![cfg(any(target_os = "linux", all(windows, feature = "windows-tests")))]

mod crashes;
mod damage;
mod disks;
#[cfg(unix)]
mod lab;
#[cfg(unix)]
mod lan;
mod limits;
mod match_script;
#[cfg(unix)]
mod migration;
#[cfg(unix)]
mod resume;
mod script;
#[path = "../support/mod.rs"]
mod support;

#[cfg(windows)]
mod lab {
    pub fn must(_command: &str) {
        crate::support::needs_unix("a shell");
    }
}

#[cfg(windows)]
#[test]
fn lan() {
    support::needs_unix("network namespaces");
}
