//! The `four` command line: flags and wiring.

mod archive;
mod backend;
mod cli;
mod flags;
mod free;
mod guests;
mod history;
mod logging;
mod manual;
mod play;
mod review;
mod running_hosts;
mod serve;
mod signals;
mod solve;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;
use four_protocol::Text;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| {
        // Whoever reads the output, such as `head`, has seen enough.
        if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let message = Text::from(format!("{error:#}"));
        _ = writeln!(io::stderr(), "four: {}.", message.trim_end_matches('.'));
        ExitCode::FAILURE
    })
}
