//! Cells, sides, moves, and the grid of discs.

mod coordinates;
mod grid;
mod moves;
mod notation;

pub(crate) use coordinates::numbered;
pub use coordinates::{COLUMNS, Cell, Column, Player, ROWS, Row};
pub use grid::Grid;
pub use moves::{BadMoves, Moves};
pub use notation::{Counting, LINK_KEYS, count_cells};

#[cfg(test)]
mod tests;
