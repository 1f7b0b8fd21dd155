//! Logs go to standard error, as `RUST_LOG` says.

use tracing_subscriber::EnvFilter;

/// Only `four serve` logs unasked; anywhere else a log line would land on the board.
pub fn start(serving: bool) {
    let filter =
        EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(if serving { "info" } else { "off" }));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .init();
}
