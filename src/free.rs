//! `four free`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use clap::Args;
use four_protocol::{Name, Player};

use crate::flags::numbered;

#[derive(Args)]
pub struct Free {
    /// Needed where the host has several
    table: Option<Name>,
    /// Free only the seat of Player 1 or Player 2
    #[arg(long, value_parser = numbered::<Player>, value_name = "1|2")]
    seat: Option<Player>,
}

impl Free {
    pub fn run(self, data: &Path) -> Result<()> {
        let freed = four_server::free_seats(data, self.table.as_ref(), self.seat)?;
        if freed.is_empty() {
            writeln!(io::stdout(), "That was free already.")?;
        }
        for seat in freed {
            let next = if seat.waits_for_name {
                "The next player with that name gets it, with its results"
            } else {
                "Nothing was played, so anyone may take it"
            };
            writeln!(io::stdout(), "{}'s seat is free. {next}.", seat.name)?;
        }
        Ok(())
    }
}
