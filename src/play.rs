//! The commands that open the client.

use anyhow::Result;
use clap::Args;
use four_client::{Address, KeyPrefix, Options, Start};
use four_protocol::{Level, Moves, Name, Player};

use crate::flags::{Hosting, MatchAndClock, Seating, side, unfinished_position};
use crate::hosts::InProcess;
use crate::signals;

pub fn run(start: Start, options: Options) -> Result<()> {
    let backend = InProcess { data: options.data.clone() };
    signals::run_until_stopped(four_client::run(start, options, &backend))
}

#[derive(Args)]
pub struct HostArgs {
    #[command(flatten)]
    seating: Seating,
    #[command(flatten)]
    terms: MatchAndClock,
    #[command(flatten)]
    hosting: Hosting,
}

impl HostArgs {
    pub fn run(self, mut options: Options) -> Result<()> {
        self.seating.apply(&mut options);
        self.terms.apply(&mut options);
        run(Start::Host(self.hosting.into()), options)
    }
}

#[derive(Args)]
pub struct VisitArgs {
    /// A host name or IP address with an optional port, or a ws:// or http:// URL
    address: Option<String>,
    #[command(flatten)]
    seating: Seating,
    /// The code of a private host [default: ask, if it is needed]
    #[arg(long)]
    code: Option<String>,
    /// The key that the host must have: at least 20 digits of what `four guests` shows there [default: the key that it had last time]
    #[arg(long, value_name = "FINGERPRINT")]
    key: Option<KeyPrefix>,
}

impl VisitArgs {
    pub fn run(self, start: fn(Option<Address>) -> Start, mut options: Options) -> Result<()> {
        self.seating.apply(&mut options);
        options.code = self.code;
        options.key = self.key;
        let address = self.address.map(|text| text.parse()).transpose()?;
        run(start(address), options)
    }
}

#[derive(Args)]
pub struct JoinArgs {
    #[command(flatten)]
    visit: VisitArgs,
    #[command(flatten)]
    terms: MatchAndClock,
}

impl JoinArgs {
    pub fn run(self, mut options: Options) -> Result<()> {
        self.terms.apply(&mut options);
        self.visit.run(Start::Join, options)
    }
}

#[derive(Args)]
pub struct LocalArgs {
    /// The first player's name
    #[arg(long)]
    name: Option<Name>,
    /// The second player's name [default: the one in the settings, or else Guest]
    #[arg(long, value_name = "NAME")]
    second_name: Option<Name>,
    #[command(flatten)]
    terms: MatchAndClock,
    /// Practise from the position after these moves; nothing is saved
    #[arg(long, value_name = "MOVES", value_parser = unfinished_position, conflicts_with_all = ["best_of", "clock"])]
    from: Option<Moves>,
}

impl LocalArgs {
    pub fn run(self, mut options: Options) -> Result<()> {
        options.name = self.name;
        options.from = self.from;
        self.terms.apply(&mut options);
        run(Start::Local { partner: self.second_name }, options)
    }
}

#[derive(Args)]
pub struct ComputerArgs {
    /// From 0, nearly random, to 5, perfect; auto follows your results [default: as last time, or auto]
    #[arg(long, value_name = "0-5|auto")]
    level: Option<Level>,
    /// 1 to start, 2 to let the computer start; an unfinished round is resumed first
    #[arg(long, value_parser = side, value_name = "1|2")]
    seat: Option<Player>,
    /// Who you are; each name has its own record at each level
    #[arg(long)]
    name: Option<Name>,
    #[command(flatten)]
    terms: MatchAndClock,
    /// Practise from the position after these moves, where you have the move; nothing is saved
    #[arg(long, value_name = "MOVES", value_parser = unfinished_position)]
    #[arg(conflicts_with_all = ["best_of", "clock", "seat"])]
    from: Option<Moves>,
}

impl ComputerArgs {
    pub fn run(self, mut options: Options) -> Result<()> {
        options.name = self.name;
        options.from = self.from;
        self.terms.apply(&mut options);
        run(Start::Computer { level: self.level, seat: self.seat }, options)
    }
}

#[derive(Args)]
pub struct PracticeArgs {
    /// Take the puzzles from this player's rounds only
    #[arg(long)]
    name: Option<Name>,
}

impl PracticeArgs {
    pub fn run(self, mut options: Options) -> Result<()> {
        options.name = self.name;
        run(Start::Practice, options)
    }
}
