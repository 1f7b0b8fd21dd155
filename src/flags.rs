//! Flags that several commands share.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use four_client::{Address, HostOptions, Options};
use four_protocol::{BestOf, Moves, Name, Player, Terms, TimeControl};
use four_rules::Board;

#[derive(Args)]
pub struct Appearance {
    /// Lines of text instead of a full screen, for screen readers and scripts
    #[arg(long, global = true, display_order = 101)]
    plain: bool,
    /// Show discs at once instead of letting them fall
    #[arg(long, global = true, display_order = 102)]
    no_animation: bool,
}

impl Appearance {
    pub fn options(&self, data: PathBuf) -> Options {
        Options { data, plain: self.plain, no_animation: self.no_animation, ..Options::default() }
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
        options.name = self.name;
        options.table = self.table;
    }
}

#[derive(Args)]
pub struct MatchAndClock {
    /// Play a match of 1 to 99 rounds, if the opponent agrees
    #[arg(long, value_name = "N", value_parser = rounds)]
    best_of: Option<BestOf>,
    /// Play against the clock: 3+2 is three minutes each, and two seconds more for each disc
    #[arg(long, value_name = "MINUTES+SECONDS")]
    clock: Option<TimeControl>,
}

impl MatchAndClock {
    pub fn apply(self, options: &mut Options) {
        let terms = Terms { best_of: self.best_of, clock: self.clock };
        options.terms = (terms != Terms::default()).then_some(terms);
    }
}

#[derive(Args)]
pub struct Hosting {
    /// Where to listen; on loopback nothing is announced [default: every interface, port 7642]
    #[arg(long, value_name = "IP:PORT", value_parser = socket_address)]
    listen: Option<SocketAddr>,
    /// The address for invitations, where friends cannot reach this host's own, as in WSL2 or a container
    #[arg(long, value_name = "ADDRESS", value_parser = advertised_address)]
    advertise: Option<String>,
    /// A further name that opens the page in a browser, such as den.example.org; can be given several times
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_name: Vec<String>,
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
        Self {
            ip: flags.listen.map(|address| address.ip()),
            port: flags.listen.map(|address| address.port()),
            advertise: flags.advertise,
            allow_names: flags.allow_name,
            max_rate: flags.max_rate,
            private: flags.private,
            no_announce: flags.no_announce,
            no_hints: flags.no_hints,
            allow_any_peer: flags.allow_any_peer,
        }
    }
}

pub fn side(text: &str) -> Result<Player, String> {
    text.trim().parse::<u8>().map_err(|_| "give a small whole number; --help has the range".to_string())?.try_into()
}

fn rounds(text: &str) -> Result<BestOf, &'static str> {
    text.trim().parse().ok().and_then(BestOf::new).ok_or("a match has 1 to 99 rounds")
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.trim().parse().map_err(|_| "give an IP address and a port, such as 0.0.0.0:9000 or 127.0.0.1:9000")
}

fn advertised_address(text: &str) -> Result<String, &'static str> {
    let is_wildcard = |address: &Address| address.host().parse::<IpAddr>().is_ok_and(|ip| ip.is_unspecified());
    match text.parse::<Address>() {
        Ok(address) if !is_wildcard(&address) => Ok(text.trim().into()),
        _ => Err("give the name or IP address that friends reach, with an optional port, such as 192.168.1.20:7642"),
    }
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let address = text.parse::<Address>().map_err(|_| "give one whole host name, such as den.example.org")?;
    Ok(address.host().into())
}

/// For moves on the command line that cannot be read or played.
pub fn with_advice(cause: impl fmt::Display) -> String {
    format!("{cause}. Give the columns in the order played, like 4453")
}

pub fn unfinished_position(text: &str) -> Result<Moves, String> {
    let board = Board::replay(&Moves::read(text).map_err(with_advice)?).map_err(with_advice)?;
    match board.outcome() {
        Some(_) => Err("that round is over. Leave out its last move, or see it with four review".into()),
        None => Ok(board.moves().clone()),
    }
}
