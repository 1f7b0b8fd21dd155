//! Hints, lessons and puzzles: the solver's verdicts, with reasons that are read off the position.

mod hint;
mod job;
mod key_move;
mod lesson;
mod line;
mod mistake;
mod moment;
mod patterns;
mod puzzle;
mod tries;
pub mod values;
mod words;

use four_protocol::{Column, Player, Verdict};
use four_rules::bits;

pub use self::hint::hint;
pub use self::lesson::{Round, lesson};
pub use self::puzzle::puzzle;
pub use self::tries::judge_try;
use crate::position::Position;

/// A move, with its verdicts for the player who made it.
#[derive(Clone, Copy)]
struct Played {
    /// Before the move.
    pub position: Position,
    pub column: Column,
    pub available: Verdict,
    pub achieved: Verdict,
}

impl Played {
    /// Counted from 1.
    pub fn number(self) -> u8 {
        self.position.discs() as u8 + 1
    }

    pub fn by(self) -> Player {
        Player::after(self.position.discs() as usize)
    }

    pub fn landing(self) -> u64 {
        self.position.landings() & bits::column(self.column)
    }

    /// The position after the move.
    pub fn next(self) -> Position {
        self.position.after(self.landing())
    }

    pub fn changed_the_verdict(self) -> bool {
        self.achieved < self.available
    }

    /// Who wins with perfect play after the move.
    pub fn leader(self) -> Option<Player> {
        match self.achieved {
            Verdict::Win => Some(self.by()),
            Verdict::Draw => None,
            Verdict::Loss => Some(self.by().other()),
        }
    }
}
