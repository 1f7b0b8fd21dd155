//! The shapes that a player can be shown on the board.

use four_protocol::Column;
use four_rules::bits::{self, DIRECTIONS, STRIDE};

use crate::position::Position;

/// The lines that one more disc would complete.
#[derive(Clone, Copy, Default)]
pub struct Lines {
    pub cells: u64,
    /// No line among them runs across or up.
    pub only_diagonal: bool,
}

/// The lines that the owner of `discs` completes by playing any one of `gaps`.
pub fn lines_through(discs: u64, gaps: u64) -> Lines {
    let mut lines = Lines { cells: 0, only_diagonal: gaps != 0 };
    for gap in bits::cells(gaps).map(bits::cell) {
        for step in DIRECTIONS {
            let filled = discs | gap;
            let run = (0..3).fold(gap, |run, _| (run | run << step | run >> step) & filled);
            if run.count_ones() >= 4 {
                lines.cells |= run;
                lines.only_diagonal &= step != 1 && step != STRIDE;
            }
        }
    }
    lines
}

/// A move after which its player threatens to win in two columns, and the opponent cannot win first.
#[derive(Clone, Copy)]
pub struct DoubleThreat {
    pub column: Column,
    /// The landings that would win.
    pub gaps: u64,
    /// The move and the threatened lines.
    pub cells: u64,
}

/// Those open to the player to move.
pub fn double_threats(position: Position) -> impl Iterator<Item = DoubleThreat> {
    position.moves().filter_map(move |(column, landing)| {
        let next = position.after(landing);
        let gaps = next.waiter_threats() & next.landings();
        (gaps.count_ones() >= 2 && next.wins() == 0).then(|| DoubleThreat {
            column,
            gaps,
            cells: landing | lines_through(next.waiter(), gaps).cells,
        })
    })
}

pub fn columns_of(cells: u64) -> Vec<Column> {
    Column::all().filter(|&column| cells & bits::column(column) != 0).collect()
}
