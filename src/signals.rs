//! Ends a command in good order when the process is asked to stop.

use std::io;

use anyhow::Result;

/// Runs `work` until it ends, or drops it at Ctrl-C, SIGTERM or a hang-up.
pub fn run_until_stopped(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            biased;
            stopped = stop_signal() => Ok(stopped?),
            outcome = work => outcome,
        }
    });
    // A name lookup that is still running must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Under nohup the output is no terminal, and SIGHUP must stay ignored.
    let mut hangup = io::IsTerminal::is_terminal(&io::stdout()).then(|| signal(SignalKind::hangup())).transpose()?;
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        Some(()) = async { hangup.as_mut()?.recv().await } => {}
    }
    Ok(())
}

#[cfg(not(unix))]
async fn stop_signal() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
