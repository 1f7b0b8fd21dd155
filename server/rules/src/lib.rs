//! The rules of Four in a Row: gravity, turns, lines and draws. This is their only copy.

pub mod bits;

use four_protocol::{Cell, Column, Moves, Player, Row};

/// A position that legal play has reached, with the moves that led to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    discs: [u64; 2],
    moves: Moves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Player),
    Drawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalDrop {
    #[error("the round is already over")]
    RoundOver,
    #[error("column {0} is full")]
    ColumnFull(Column),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} cannot be played: {cause}")]
pub struct IllegalMoves {
    /// Counted from 1.
    pub number: usize,
    pub cause: IllegalDrop,
}

impl Board {
    pub fn replay(moves: &[Column]) -> Result<Self, IllegalMoves> {
        let mut board = Self::default();
        for (&column, number) in moves.iter().zip(1..) {
            board.drop_disc(column).map_err(|cause| IllegalMoves { number, cause })?;
        }
        Ok(board)
    }

    /// Drops a disc of the player on turn.
    pub fn drop_disc(&mut self, column: Column) -> Result<(), IllegalDrop> {
        if self.outcome().is_some() {
            return Err(IllegalDrop::RoundOver);
        }
        let landing = bits::landings(self.occupied()) & bits::column(column);
        if landing == 0 {
            return Err(IllegalDrop::ColumnFull(column));
        }
        self.discs[self.turn().index()] |= landing;
        self.moves.push(column);
        Ok(())
    }

    /// Where a disc in `column` would come to rest. `None` if the column is full.
    pub fn landing(&self, column: Column) -> Option<Cell> {
        let height = (self.occupied() & bits::column(column)).count_ones();
        Some(Cell { column, row: Row::new(height as u8 + 1)? })
    }

    /// Removes the most recent disc, if there is one, and gives the turn back to its owner.
    pub fn undo(&mut self) -> Option<Column> {
        let column = self.moves.pop()?;
        let top = 1 << (self.occupied() & bits::column(column)).ilog2();
        self.discs[self.turn().index()] &= !top;
        Some(column)
    }

    /// Whose disc comes next, unless the round is over.
    pub fn turn(&self) -> Player {
        Player::after(self.moves.len())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if self.completed_lines() != 0 {
            Some(Outcome::Won(self.turn().other()))
        } else {
            (self.occupied() == bits::ALL_CELLS).then_some(Outcome::Drawn)
        }
    }

    /// Every disc of every completed line.
    pub fn winning_cells(&self) -> Vec<Cell> {
        bits::cells(self.completed_lines()).collect()
    }

    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// A player's discs, laid out as in [`bits`].
    pub fn discs(&self, player: Player) -> u64 {
        self.discs[player.index()]
    }

    pub fn occupied(&self) -> u64 {
        self.discs[0] | self.discs[1]
    }

    /// Play stops at the first line, so only the last mover can have one.
    fn completed_lines(&self) -> u64 {
        bits::lines(self.discs(self.turn().other()))
    }
}
