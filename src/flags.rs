//! Flags that several commands share.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Args;
use four_client::{HostOptions, Options};
use four_protocol::Name;

#[derive(Args)]
pub struct Display {
    /// Lines of text instead of a full screen, for screen readers and scripts
    #[arg(long, global = true, display_order = 101)]
    plain: bool,
    /// Show discs at once instead of letting them fall
    #[arg(long, global = true, display_order = 102)]
    no_animation: bool,
}

impl Display {
    pub fn options(&self, data: PathBuf) -> Options {
        let mut options = Options::default();
        (options.data, options.plain, options.no_animation) = (data, self.plain, self.no_animation);
        options
    }
}

#[derive(Args)]
pub struct Seating {
    /// Who you are [default: the name from the home screen, or else your login name]
    #[arg(long)]
    name: Option<Name>,
    /// Which table; a new name opens one [default: your last, or else one with a free seat]
    #[arg(long, value_name = "NAME")]
    table: Option<Name>,
}

impl Seating {
    pub fn apply(self, options: &mut Options) {
        (options.name, options.table) = (self.name, self.table);
    }
}

#[derive(Args)]
pub struct Hosting {
    /// Where to listen; on loopback nothing is announced [default: every interface, port 7642]
    #[arg(long, value_name = "IP:PORT", value_parser = socket_address)]
    listen: Option<SocketAddr>,
    /// Newcomers must give a six-digit code, which the host shows
    #[arg(long)]
    private: bool,
    /// Do not announce this host on the network
    #[arg(long)]
    no_announce: bool,
    /// Forbid hints at every table
    #[arg(long)]
    no_hints: bool,
    /// Also let in peers from outside the local networks
    #[arg(long)]
    allow_any_peer: bool,
    /// Messages a second from one connection, with a burst of four times that; 0 lifts the rate limits [default: 50]
    #[arg(long, value_name = "N")]
    max_rate: Option<u32>,
}

impl From<Hosting> for HostOptions {
    fn from(flags: Hosting) -> Self {
        let mut options = Self::default();
        (options.ip, options.port) = flags.listen.map(|address| (address.ip(), address.port())).unzip();
        options.max_rate = flags.max_rate;
        options.private = flags.private;
        options.no_announce = flags.no_announce;
        options.no_hints = flags.no_hints;
        options.allow_any_peer = flags.allow_any_peer;
        options
    }
}

/// Parses one of the protocol's numbered types, such as a level or a player.
pub fn numbered<T: TryFrom<u8, Error = String>>(text: &str) -> Result<T, String> {
    text.trim().parse::<u8>().map_err(|_| "give a small whole number; --help has the range".to_string())?.try_into()
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.trim().parse().map_err(|_| "give an IP address and a port, such as 0.0.0.0:9000 or 127.0.0.1:9000")
}
