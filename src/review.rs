//! `four review`.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use four_client::{Options, Start};
use four_engine::{Cancel, Engine, Round, Settings};
use four_protocol::Counting;
use four_rules::Board;

use crate::flags::with_advice;
use crate::play;
use crate::solve::position;

#[derive(Args)]
pub struct ReviewArgs {
    /// The columns in the order played, like 4453, 4 4 5 3 or d1 d2 e1 c1 [default: the round that you finished last]
    moves: Vec<String>,
    /// The columns of MOVES are numbered 0 to 6
    #[arg(long, requires = "moves")]
    from_zero: bool,
    /// Print the ending, the key move and the moments as one JSON object
    #[arg(long)]
    json: bool,
    /// In line mode, take commands such as next and try 4 also from a pipe
    #[arg(long, conflicts_with = "json")]
    step: bool,
}

impl ReviewArgs {
    pub fn run(self, mut options: Options) -> Result<()> {
        options.step = self.step;
        match (self.board()?, self.json) {
            (None, false) => play::run(Start::ReviewLatest, options),
            (Some(board), false) => play::run(Start::Review(board.moves().clone()), options),
            (Some(board), true) => print_lesson(&Round::of(board)),
            (None, true) => {
                let latest = four_client::read_history(&options.data)?.rounds.pop();
                let latest =
                    latest.context("you have not finished a round yet. Give the moves: four review --json 4453")?;
                print_lesson(&latest.for_review().for_engine()?)
            }
        }
    }

    fn board(&self) -> Result<Option<Board>> {
        if self.moves.is_empty() {
            return Ok(None);
        }
        let counting = if self.from_zero { Counting::FromZero } else { Counting::FromOne };
        let moves =
            position::from_arguments(&self.moves.join(" "), counting).map_err(|cause| anyhow!(with_advice(cause)))?;
        Ok(Some(position::replay(&moves, counting).map_err(|cause| anyhow!(with_advice(cause)))?))
    }
}

fn print_lesson(round: &Round) -> Result<()> {
    let lesson = Engine::new(Settings::default()).lesson(round, &Cancel::default())?;
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&lesson)?)?)
}
