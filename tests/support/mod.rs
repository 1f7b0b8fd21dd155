//! Drives the real binary over real sockets, pipes and pseudo-terminals, on loopback only.

#![allow(dead_code, unused_imports, reason = "each test program uses its own part")]

mod host;
mod lines;
mod mock;
mod stream;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod terminal;
mod wire;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub use host::{Host, free_address, host_on_loopback};
pub use lines::{Lines, agree_in_lines, play_in_lines};
pub use mock::Mock;
pub use stream::{Stream, client_connection, connect_from};
pub use system::{Signal, cpu_time, needs_unix, raise_descriptor_limit, signal};
pub use terminal::Terminal;
pub use wire::{Table, Wire};

pub const FOUR: &str = env!("CARGO_BIN_EXE_four");
pub const DRAW: &str = "547125662261271266215743771576315353334444";
/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub fn scratch() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

/// Makes `data` the data folder in that archive of `tests/data`.
pub fn unpack_sample(archive: &str, data: &Path) {
    std::fs::create_dir_all(data).unwrap();
    let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(archive);
    assert!(Command::new("tar").arg("-xzf").arg(archive).arg("-C").arg(data).status().unwrap().success());
}

/// `four` with that data folder, started through `wrapper` if that is not empty.
pub fn wrapped(wrapper: &[impl AsRef<OsStr>], data: &Path, arguments: &[&str]) -> Command {
    wrapped_program(wrapper, Path::new(FOUR), data, arguments)
}

/// The same for another build of `four`.
pub fn wrapped_program(wrapper: &[impl AsRef<OsStr>], program: &Path, data: &Path, arguments: &[&str]) -> Command {
    let mut command = system::launcher(wrapper, program);
    command.args(arguments).env("FOUR_DATA", data).env("USER", "ann").env_remove("RUST_LOG");
    command
}

pub fn four(data: &Path, arguments: &[&str]) -> Command {
    wrapped(&[""; 0], data, arguments)
}

/// Runs to the end on `input`.
pub fn run(data: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    feed(four(data, arguments), input)
}

pub fn feed(mut command: Command, input: impl AsRef<[u8]>) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    _ = std::io::Write::write_all(&mut child.stdin.take().unwrap(), input.as_ref());
    child.wait_with_output().unwrap()
}

#[track_caller]
pub fn output_of(data: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(data, arguments, input);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The one line with which the command must fail.
#[track_caller]
pub fn error_of(data: &Path, arguments: &[&str]) -> String {
    let output = run(data, arguments, "");
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1), "{arguments:?}: {error}");
    error
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

/// Polls until there is a value; `None` if patience runs out.
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(value) = attempt() {
            return Some(value);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    None
}

/// How many times to repeat a run: `FOUR_RUNS`, or else `usual`.
pub fn runs(usual: u64) -> u64 {
    std::env::var("FOUR_RUNS").map_or(usual, |runs| runs.parse().unwrap())
}
