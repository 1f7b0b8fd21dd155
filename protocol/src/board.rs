//! Columns, rows and sides, as types that cannot hold a bad value, and the grid of discs.

use serde::{Deserialize, Serialize};

pub const COLUMNS: usize = 7;
pub const ROWS: usize = 6;

/// Defines a number that runs from 1 to `$last`, on the wire as in the program.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $last:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("minimum" = 1, "maximum" = $last)))]
        #[serde(try_from = "u8")]
        pub struct $name(u8);

        impl $name {
            pub const FIRST: Self = Self(1);
            pub const LAST: Self = Self($last);

            /// `None` for a number outside the range.
            pub const fn new(number: u8) -> Option<Self> {
                if matches!(number, 1..=$last) { Some(Self(number)) } else { None }
            }

            pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (1..=$last).map(Self)
            }

            /// Counted from 1, as people do.
            pub const fn number(self) -> u8 {
                self.0
            }

            /// Counted from 0, as arrays do.
            pub const fn index(self) -> usize {
                self.0 as usize - 1
            }
        }

        impl TryFrom<u8> for $name {
            type Error = String;

            fn try_from(number: u8) -> Result<Self, String> {
                Self::new(number).ok_or_else(|| format!("{} must be 1 to {}, not {number}", $noun, $last))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
pub(crate) use numbered;

numbered!(
    /// A column, 1 to 7 from the left.
    Column, "the column", 7
);
numbered!(
    /// A row, 1 to 6 from the bottom.
    Row, "the row", 6
);
numbered!(
    /// A side. Player 1 starts every round.
    Player, "the player", 2
);

impl Column {
    pub const CENTRE: Self = Self(4);

    pub fn from_digit(digit: char) -> Option<Self> {
        Self::new(u8::try_from(digit.to_digit(10)?).ok()?)
    }
}

impl Player {
    pub const ONE: Self = Self(1);
    pub const TWO: Self = Self(2);

    pub const fn other(self) -> Self {
        Self(3 - self.0)
    }

    /// The owner of the disc that follows `discs` earlier ones.
    pub const fn after(discs: usize) -> Self {
        if discs.is_multiple_of(2) { Self::ONE } else { Self::TWO }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Cell {
    pub column: Column,
    pub row: Row,
}

impl Cell {
    /// Every cell, by column and then by row.
    pub fn all() -> impl Iterator<Item = Self> {
        Column::all().flat_map(|column| Row::all().map(move |row| Self { column, row }))
    }
}

/// The discs on the board: six strings of `.`, `1` and `2`, the top row first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "[String; 6]", into = "[String; 6]")]
pub struct Grid([[Option<Player>; ROWS]; COLUMNS]);

impl Grid {
    /// Stacks alternating discs, and says where each one landed. It judges nothing; a disc too many is left out.
    pub fn stack(moves: &[Column]) -> (Self, Vec<Cell>) {
        let mut grid = Self::default();
        let mut cells = Vec::with_capacity(moves.len());
        for (earlier, &column) in moves.iter().enumerate() {
            if let Some(cell) = grid.landing(column) {
                grid.0[column.index()][cell.row.index()] = Some(Player::after(earlier));
                cells.push(cell);
            }
        }
        (grid, cells)
    }

    pub fn at(&self, cell: Cell) -> Option<Player> {
        self.0[cell.column.index()][cell.row.index()]
    }

    /// The lowest empty cell of a column.
    pub fn landing(&self, column: Column) -> Option<Cell> {
        Row::all().map(|row| Cell { column, row }).find(|&cell| self.at(cell).is_none())
    }
}

impl From<Grid> for [String; ROWS] {
    fn from(grid: Grid) -> Self {
        let symbol = |disc: Option<Player>| disc.map_or('.', |player| char::from(b'0' + player.number()));
        std::array::from_fn(|from_top| grid.0.iter().map(|column| symbol(column[ROWS - 1 - from_top])).collect())
    }
}

impl TryFrom<[String; ROWS]> for Grid {
    type Error = &'static str;

    fn try_from(rows: [String; ROWS]) -> Result<Self, Self::Error> {
        let mut grid = Self::default();
        for (row, text) in rows.iter().rev().enumerate() {
            if text.len() != COLUMNS || text.bytes().any(|symbol| !b".12".contains(&symbol)) {
                return Err("a board row is seven of '.', '1' and '2'");
            }
            for (column, symbol) in text.bytes().enumerate() {
                grid.0[column][row] = Player::new(symbol.wrapping_sub(b'0'));
            }
        }
        Ok(grid)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Moves;

    #[test]
    fn the_board_is_written_top_row_first() {
        let (grid, _) = Grid::stack(&"445".parse::<Moves>().unwrap());
        let wire = json!([".......", ".......", ".......", ".......", "...2...", "...11.."]);
        assert_eq!(json!(grid), wire);
        assert_eq!(serde_json::from_value::<Grid>(wire).unwrap(), grid);
    }
}
