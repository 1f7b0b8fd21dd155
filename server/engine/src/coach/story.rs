//! The verdict before and after each move of a round.

use four_protocol::{Column, Player, Verdict};
use four_rules::{Board, bits};

use crate::cancel::Cancelled;
use crate::position::Position;
use crate::solver::{Solver, opposite};

/// A move, with its verdicts for the player who made it.
#[derive(Clone, Copy)]
pub struct Played {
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

/// The moves in the order played. They are solved from the last, so that each search finds what followed it in the table.
pub fn story(solver: &mut Solver, board: &Board) -> Result<Vec<Played>, Cancelled> {
    let mut story = Vec::new();
    let mut earlier = board.clone();
    let mut achieved = opposite(solver.verdict(board.into())?);
    while let Some(column) = earlier.undo() {
        let position = Position::from(&earlier);
        let available = if achieved == Verdict::Win { achieved } else { solver.verdict(position)? };
        story.push(Played { position, column, available, achieved });
        achieved = opposite(available);
    }
    story.reverse();
    Ok(story)
}
