//! The board as the discs on it.

use serde::{Deserialize, Serialize};

use super::coordinates::{COLUMNS, Cell, Column, Player, ROWS, Row};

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
