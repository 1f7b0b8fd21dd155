//! `four serve`: a host without a screen.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use four_client::{Address, HostOptions, Invitation};
use four_protocol::{Fingerprint, Name};

use crate::flags::Hosting;
use crate::{hosts, logging, signals};

const WHITE_ON_BLACK: &str = "\x1b[97;40m";
const REVERSED: &str = "\x1b[7m";
const NOT_REVERSED: &str = "\x1b[27m";
const RESET: &str = "\x1b[0m";

#[derive(Args)]
pub struct ServeArgs {
    #[command(flatten)]
    hosting: Hosting,
    /// The table that the printed command, URL and QR code lead to
    #[arg(long, value_name = "NAME")]
    table: Option<Name>,
}

impl ServeArgs {
    pub fn run(self, data: PathBuf) -> Result<()> {
        signals::run_until_stopped(async {
            let options = HostOptions::from(self.hosting);
            let host = hosts::start_host(&data, &options, None)?;
            let addresses = Address::for_invitation(options.advertise.as_deref(), &host.addresses());
            tracing::info!("host {} is up, and saves to {:?}", host.id(), data);
            let mut codes = host.code();
            loop {
                let code = codes.borrow_and_update().clone();
                if let Some(invitation) = Invitation::new(&addresses, self.table.as_ref(), code.as_deref()) {
                    logging::write(describe(&invitation, host.fingerprint()).as_bytes());
                }
                if codes.changed().await.is_err() {
                    break;
                }
                tracing::info!("the owner has changed who may join, so there is a new invitation");
            }
            std::future::pending().await
        })?;
        tracing::info!("stopped; every game is saved");
        Ok(())
    }
}

fn describe(invitation: &Invitation, key: Option<Fingerprint>) -> String {
    let mut lines = invitation.qr_lines();
    if enable_escape_codes() {
        lines = lines.iter().map(|line| in_black_and_white(line)).collect();
    }
    lines.push(format!("From a terminal: {}", invitation.command));
    lines.push(format!("From a browser:  {}", invitation.url));
    lines.extend(invitation.code.iter().map(|code| format!("Private code:    {code}")));
    lines.extend(invitation.alternatives.iter().take(3).map(|address| format!("Other address:   {address}")));
    lines.extend(key.map(|key| format!("Key:             {key}")));
    lines.push("To see who is here, or to remove someone: four guests".into());
    lines.join("\n") + "\n"
}

/// Says whether standard error takes them.
fn enable_escape_codes() -> bool {
    let is_capable = io::stderr().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
    // A Windows console prints them as text until this call has switched them on.
    #[cfg(windows)]
    let is_capable = is_capable && crossterm::ansi_support::supports_ansi();
    is_capable
}

/// Also under `NO_COLOR`: in the terminal's own colours, the code would be inverted on a light background. The upper
/// module is the cell's background, because only that fills the gap that some terminals leave between rows.
fn in_black_and_white(qr_line: &str) -> String {
    let mut line = String::from(WHITE_ON_BLACK);
    for light_halves in qr_line.chars() {
        let upper_is_light = matches!(light_halves, '█' | '▀');
        let halves_differ = matches!(light_halves, '▀' | '▄');
        line += if upper_is_light { REVERSED } else { NOT_REVERSED };
        line.push(if halves_differ { '▄' } else { ' ' });
    }
    line + RESET
}
