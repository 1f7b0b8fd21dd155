//! `four serve`: a host without a screen.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use four_client::{Address, Invitation};
use four_protocol::Name;

use crate::flags::Hosting;
use crate::{backend, signals};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    hosting: Hosting,
    /// The table that the printed command, URL and QR code lead to
    #[arg(long, value_name = "NAME")]
    table: Option<Name>,
}

impl Serve {
    pub fn run(self, data: PathBuf) -> Result<()> {
        signals::run_until_stopped(async {
            let host = backend::start_host(&data, &self.hosting.into())?;
            let addresses: Vec<Address> = host.addresses().into_iter().map(Address::from).collect();
            tracing::info!("host {} is up, and saves to {:?}", host.id(), data);
            if let Some(invitation) = Invitation::new(&addresses, self.table.as_ref(), host.code()) {
                // A host whose log has gone away keeps serving.
                _ = io::stderr().write_all(describe(&invitation).as_bytes());
            }
            std::future::pending().await
        })?;
        tracing::info!("stopped; every game is saved");
        Ok(())
    }
}

fn describe(invitation: &Invitation) -> String {
    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let (white_on_black, reset) = if coloured { ("\x1b[97;40m", "\x1b[0m") } else { ("", "") };
    let mut lines: Vec<String> =
        invitation.qr_lines().iter().map(|line| format!("{white_on_black}{line}{reset}")).collect();
    lines.push(format!("From a terminal: {}", invitation.command));
    lines.push(format!("From a browser:  {}", invitation.url));
    lines.extend(invitation.code.iter().map(|code| format!("Private code:    {code}")));
    lines.extend(invitation.alternatives.iter().take(3).map(|address| format!("Other address:   {address}")));
    lines.join("\n") + "\n"
}
