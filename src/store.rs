//! The commands that work on the store of a stopped host: `four export`, `four import` and `four free`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use four_protocol::{Name, Player};
use four_server::Part;

use crate::flags;

const SECRETS_STAY_BEHIND: &str = "Guests keep their seats. If you played from another data folder, copy its `client` \
                                   folder here to keep yours.";

#[derive(Args)]
struct Which {
    /// The games of `four local` and `four play` instead of the host's
    #[arg(long)]
    solo: bool,
}

impl Which {
    fn part(&self) -> Part {
        if self.solo { Part::Solo } else { Part::Host }
    }
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    which: Which,
}

impl ExportArgs {
    pub fn run(self, data: &Path) -> Result<()> {
        four_server::export(data, self.which.part(), &mut BufWriter::new(io::stdout().lock()))
    }
}

#[derive(Args)]
pub struct ImportArgs {
    /// What `four export` wrote, or a host's backup.jsonl; - for standard input
    file: PathBuf,
    /// Move the games that are already here aside, instead of stopping
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    which: Which,
}

impl ImportArgs {
    pub fn run(self, data: &Path) -> Result<()> {
        let export = self.open().map_err(|cause| {
            anyhow!("cannot read {}: {cause}. Name a file that `four export` wrote", self.file.display())
        })?;
        let imported = four_server::import(data, self.which.part(), export, self.replace)?;
        writeln!(io::stdout(), "Imported {} table(s) and {} round(s).", imported.tables, imported.rounds)?;
        if !self.which.solo {
            writeln!(io::stdout(), "{SECRETS_STAY_BEHIND}")?;
        }
        if let Some(path) = imported.kept_aside {
            writeln!(io::stdout(), "What was here before is kept in {}.", path.display())?;
        }
        Ok(())
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        if self.file == Path::new("-") {
            return Ok(Box::new(io::stdin()));
        }
        if self.file.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Ok(Box::new(File::open(&self.file)?))
    }
}

#[derive(Args)]
pub struct FreeArgs {
    /// Needed where the host has several
    table: Option<Name>,
    /// Free only the seat of Player 1 or Player 2
    #[arg(long, value_parser = flags::side, value_name = "1|2")]
    seat: Option<Player>,
}

impl FreeArgs {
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
