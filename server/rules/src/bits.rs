//! Sets of cells as bits of a `u64`.
//!
//! A column takes seven bits, lowest row first. The seventh stays clear, so that a shifted line never wraps into the
//! next column.

use four_protocol::{Cell, Column, ROWS};

/// Bits from a cell to its right-hand neighbour.
pub const STRIDE: u32 = ROWS as u32 + 1;
/// Bits between neighbours on a line: up, across, and along the falling and the rising diagonal.
pub const DIRECTIONS: [u32; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];
pub const BOTTOM_ROW: u64 = ((1 << (7 * STRIDE)) - 1) / ((1 << STRIDE) - 1);
pub const ALL_CELLS: u64 = BOTTOM_ROW * ((1 << ROWS) - 1);

#[inline]
pub const fn column(column: Column) -> u64 {
    ((1 << ROWS) - 1) << (column.index() as u32 * STRIDE)
}

#[inline]
pub const fn cell(cell: Cell) -> u64 {
    1 << (cell.column.index() as u32 * STRIDE + cell.row.index() as u32)
}

pub fn cells(set: u64) -> impl Iterator<Item = Cell> {
    Cell::all().filter(move |&each| set & cell(each) != 0)
}

/// The lowest empty cell of each column that has one.
#[inline]
pub const fn landings(occupied: u64) -> u64 {
    (occupied + BOTTOM_ROW) & ALL_CELLS
}

/// Those of `discs` that lie in a line of four or more.
#[inline]
pub fn lines(discs: u64) -> u64 {
    DIRECTIONS.iter().fold(0, |found, step| {
        let pairs = discs & (discs >> step);
        let starts = pairs & (pairs >> (2 * step));
        let first_two = starts | (starts << step);
        found | first_two | (first_two << (2 * step))
    })
}
