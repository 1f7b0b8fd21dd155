//! Ends a command in good order when the process is asked to stop, or when its host has failed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Duration;
use std::{io, process, thread};

use anyhow::Result;
use tokio::runtime::{self, Runtime};
use tokio::sync::oneshot;
#[cfg(unix)]
use unix::StopSignals;
#[cfg(windows)]
use windows::StopSignals;

use crate::{hosts, logging};

/// After a signal, how long the command has to stop its hosts itself.
const TIME_TO_REACT: Duration = Duration::from_millis(150);
/// Once they have stopped, how long it has for its last output. The promise is to end within a second in all.
const TIME_FOR_OUTPUT: Duration = Duration::from_millis(300);

/// Runs `work` until it ends, or drops it when the process is asked to stop or one of its hosts fails.
pub fn run_until_stopped(work: impl Future<Output = Result<()>>) -> Result<()> {
    let stop_request = watch_for_signals()?;
    let runtime = new_runtime()?;
    let outcome = logging::without_blocking(|| {
        runtime.block_on(async {
            tokio::select! {
                biased;
                _ = stop_request => Ok(()),
                failure = hosts::next_failure() => Err(failure),
                outcome = work => outcome,
            }
        })
    });
    // A name lookup that is still running must not hold up the exit.
    runtime.shutdown_background();
    outcome?
}

fn new_runtime() -> io::Result<Runtime> {
    runtime::Builder::new_current_thread().enable_all().build()
}

/// This takes a thread, because the command's own may be stuck in a write to a terminal that takes no output.
fn watch_for_signals() -> io::Result<oneshot::Receiver<()>> {
    let runtime = new_runtime()?;
    let mut signals = runtime.block_on(async { StopSignals::listen() })?;
    let (request_stop, stop_request) = oneshot::channel();
    thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(signals.next());
        _ = request_stop.send(());
        end_in_time();
    })?;
    Ok(stop_request)
}

/// Usually the command ends the process while this sleeps.
fn end_in_time() -> ! {
    thread::sleep(TIME_TO_REACT);
    hosts::stop_all();
    thread::sleep(TIME_FOR_OUTPUT);
    // Of all that restores a terminal, only this needs no output.
    _ = crossterm::terminal::disable_raw_mode();
    process::exit(0)
}
