//! The programs that are measured: this one, and beside it the one that `FOUR_OTHER` names.

use crate::support::{FOUR, Host, Wire};

/// What to call each build, and its program.
pub fn programs() -> impl Iterator<Item = (&'static str, String)> {
    let other = std::env::var("FOUR_OTHER").ok().map(|program| ("other build", program));
    [("this build", FOUR.into())].into_iter().chain(other)
}

/// A started host of each build, without rate limits.
pub fn hosts() -> Vec<(&'static str, Host)> {
    let start = |(build, program): (_, String)| {
        let mut host = Host::unstarted(&["--max-rate", "0"]);
        host.program = program.into();
        host.start();
        (build, host)
    };
    programs().map(start).collect()
}

/// Connects as that build's terminal does: inside TLS, unless it has none.
pub fn connect_as_terminal(host: &Host) -> Wire {
    if host.data.join("host/key.pem").exists() {
        Wire::connect_tls(&host.address)
    } else {
        Wire::connect(&host.address)
    }
}
