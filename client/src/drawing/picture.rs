//! What a board shows: its discs, and the marks on and above them.

use four_protocol::{COLUMNS, Cell, Column, Grid, Moves, Player, Value};

use super::theme::colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Winning,
    /// An open offer to undo would remove it.
    Doomed,
    /// A hint or a review speaks of it.
    Noted,
    Last,
    /// Where a disc of this colour would land.
    Landing(Player),
    /// Where a disc of this colour will land, once the host has it.
    Sent(Player),
    /// A disc of the line that the coach plays out, counted from 1.
    Numbered(u8),
}

/// One cell, as it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look {
    pub colour: Option<Player>,
    pub mark: Option<Mark>,
}

#[derive(Default)]
pub struct Picture {
    pub grid: Grid,
    /// Player 1 has the second colour.
    pub swapped: bool,
    /// The first mark of a cell counts.
    pub marks: Vec<(Cell, Mark)>,
    /// A disc of the grid that is still on its way, and where it is now.
    pub falling: Option<(Cell, Cell)>,
    /// The viewer's cursor, and their colour.
    pub aim: Option<(Column, Player)>,
    /// Where Player 1 and Player 2 aim, as seen by others.
    pub others_aims: [Option<Column>; 2],
    /// What a disc in each column is worth.
    pub values: [Option<Value>; COLUMNS],
    /// Columns that a hint or a review recommends.
    pub recommended: Vec<Column>,
}

impl Picture {
    /// Also gives the cell of each move.
    pub fn after(moves: &Moves, swapped: bool) -> (Self, Vec<Cell>) {
        let (grid, cells) = Grid::stack(moves);
        (Self { grid, swapped, ..Self::default() }, cells)
    }

    pub fn mark(&mut self, cells: impl IntoIterator<Item = Cell>, mark: Mark) {
        self.marks.extend(cells.into_iter().map(|cell| (cell, mark)));
    }

    /// Shows the cursor of `player`, and where their disc would land if it is their move.
    pub fn aim(&mut self, column: Column, player: Player, may_drop: bool) {
        let colour = colour(player, self.swapped);
        self.aim = Some((column, colour));
        self.mark(self.grid.landing(column).filter(|_| may_drop), Mark::Landing(colour));
    }

    pub fn is_aimed_at(&self, column: Column) -> bool {
        self.aim.is_some_and(|(aimed, _)| aimed == column)
    }

    fn mark_of(&self, cell: Cell) -> Option<Mark> {
        self.marks.iter().find(|(marked, _)| *marked == cell).map(|&(_, mark)| mark)
    }

    pub fn look(&self, cell: Cell) -> Look {
        let (owner, mark) = match self.falling {
            Some((target, now)) if cell == now => (self.grid.at(target), None),
            Some((target, _)) if cell == target => (None, None),
            _ => (self.grid.at(cell), self.mark_of(cell)),
        };
        Look { colour: owner.map(|owner| colour(owner, self.swapped)), mark }
    }
}
