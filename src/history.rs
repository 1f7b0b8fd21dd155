//! `four history`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anyhow::Result;
use clap::Args;
use four_protocol::Text;

#[derive(Args)]
pub struct HistoryArgs {
    /// Print a JSON array, the oldest round first
    #[arg(long)]
    json: bool,
    /// Print only the totals of each pair of players, over all hosts
    #[arg(long, conflicts_with = "json")]
    totals: bool,
}

impl HistoryArgs {
    pub fn run(self, data: &Path) -> Result<()> {
        let history = four_client::read_history(data)?;
        if let Some(warning) = &history.warning {
            writeln!(io::stderr(), "four: {}", Text::from(&**warning))?;
        }
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            writeln!(out, "{}", serde_json::to_string_pretty(&history.rounds)?)?;
        } else if history.rounds.is_empty() && (history.totals.is_empty() || !self.totals) {
            writeln!(out, "No finished rounds yet.")?;
        } else if self.totals {
            history.head_to_head().iter().try_for_each(|pair| writeln!(out, "{pair}"))?;
        } else {
            for round in &history.rounds {
                writeln!(out, "{}  {}  {}", round.date(), round.summary(), round.moves)?;
            }
            // A program that reads the list expects a round on every line.
            if io::stdout().is_terminal() {
                writeln!(out, "\nHead to head")?;
                history.head_to_head().iter().try_for_each(|pair| writeln!(out, "  {pair}"))?;
            }
        }
        Ok(out.flush()?)
    }
}
