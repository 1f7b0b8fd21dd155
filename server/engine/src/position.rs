//! A position as the search needs it: two sets of cells, laid out as in [`four_rules::bits`].
//!
//! A score is for the player to move: 0 for a draw, else 22 minus the winner's discs, positive for a win.

use four_protocol::{COLUMNS, Column, ROWS};
use four_rules::Board;
use four_rules::bits::{self, ALL_CELLS, BOTTOM_ROW, STRIDE};

pub const CELLS: i32 = (COLUMNS * ROWS) as i32;
/// Rows 1, 3 and 5.
pub const ODD_ROWS: u64 = BOTTOM_ROW * 0b010101;
/// The spare bit on top of each column.
pub const ABOVE_BOARD: u64 = BOTTOM_ROW << ROWS;
pub const FIRST_COLUMN: u64 = (1 << ROWS) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The discs of the player to move.
    pub mover: u64,
    pub occupied: u64,
}

impl From<&Board> for Position {
    fn from(board: &Board) -> Self {
        Self { mover: board.discs(board.turn()), occupied: board.occupied() }
    }
}

impl Position {
    #[inline(always)]
    pub fn waiter(self) -> u64 {
        self.mover ^ self.occupied
    }

    #[inline(always)]
    pub fn empty(self) -> u64 {
        ALL_CELLS ^ self.occupied
    }

    #[inline(always)]
    pub fn discs(self) -> i32 {
        self.occupied.count_ones() as i32
    }

    #[inline(always)]
    pub fn landings(self) -> u64 {
        bits::landings(self.occupied)
    }

    /// The cell where a disc would land, unless the column is full.
    pub fn landing(self, column: Column) -> Option<u64> {
        Some(self.landings() & bits::column(column)).filter(|&cell| cell != 0)
    }

    /// The open columns with their landing cells, from the centre outwards.
    pub fn moves(self) -> impl Iterator<Item = (Column, u64)> {
        let columns = [4, 3, 5, 2, 6, 1, 7].into_iter().filter_map(Column::new);
        columns.filter_map(move |column| Some((column, self.landing(column)?)))
    }

    #[inline(always)]
    pub fn after(self, landing: u64) -> Self {
        Self { mover: self.waiter(), occupied: self.occupied | landing }
    }

    /// The empty cells that would complete a line for the player to move.
    #[inline(always)]
    pub fn mover_threats(self) -> u64 {
        completions(self.mover) & self.empty()
    }

    #[inline(always)]
    pub fn waiter_threats(self) -> u64 {
        completions(self.waiter()) & self.empty()
    }

    /// The landings that win at once.
    pub fn wins(self) -> u64 {
        self.mover_threats() & self.landings()
    }

    /// The landings where the opponent would win, if it were their turn.
    pub fn urgent_threats(self) -> u64 {
        self.waiter_threats() & self.landings()
    }

    /// The position if the player to move could pass.
    pub fn passed(self) -> Self {
        Self { mover: self.waiter(), occupied: self.occupied }
    }

    /// The landings after which the opponent, who has `threats`, cannot win at once.
    #[inline(always)]
    pub fn safe_landings(self, threats: u64) -> u64 {
        let landings = self.landings();
        let urgent = landings & threats;
        let blocks = if urgent & urgent.wrapping_sub(1) == 0 { urgent } else { 0 };
        (if urgent == 0 { landings } else { blocks }) & !(threats >> 1)
    }

    /// The score where it takes no search: the round is over, or ends within two moves.
    pub fn evident_score(self) -> Option<i32> {
        let discs = self.discs();
        if line_starts(self.waiter()) != 0 {
            Some(-win_with(discs))
        } else if self.wins() != 0 {
            Some(win_with(discs + 1))
        } else if discs >= CELLS - 1 {
            Some(0)
        } else {
            (self.safe_landings(self.waiter_threats()) == 0).then(|| -win_with(discs + 2))
        }
    }

    /// How many more discs the player to move drops if the board fills up.
    pub fn mover_discs_left(self) -> i32 {
        (CELLS + 1 - self.discs()) / 2
    }

    /// The score of the player to move, if they make four with their `discs`th disc from now.
    pub fn score_of_win_in(self, discs: i32) -> i32 {
        win_with(self.discs() + 2 * discs - 1)
    }

    /// 49 bits that only this position and its mirror image have.
    #[inline(always)]
    pub fn key(self) -> u64 {
        let key = self.mover + self.occupied;
        key.min(mirror(key))
    }

    pub fn mirrored(self) -> Self {
        Self { mover: mirror(self.mover), occupied: mirror(self.occupied) }
    }
}

/// The score of the player who wins with the round's `disc`th disc.
#[inline(always)]
pub const fn win_with(disc: i32) -> i32 {
    (CELLS + 2 - disc) >> 1
}

/// The cells, taken or not and on the board or not, that make a line with three of `discs`.
#[inline(always)]
pub fn completions(discs: u64) -> u64 {
    straight_completions(discs) | completions_along(discs, STRIDE - 1) | completions_along(discs, STRIDE + 1)
}

/// Those of [`completions`] whose line runs up or across.
#[inline(always)]
pub fn straight_completions(discs: u64) -> u64 {
    ((discs << 1) & (discs << 2) & (discs << 3)) | completions_along(discs, STRIDE)
}

#[inline(always)]
fn completions_along(discs: u64, step: u32) -> u64 {
    let (before, after) = (discs << step, discs >> step);
    (before & (discs << (2 * step)) & ((discs << (3 * step)) | after))
        | (after & (discs >> (2 * step)) & ((discs >> (3 * step)) | before))
}

/// The first cell of each line of four within `cells`.
#[inline(always)]
pub fn line_starts(cells: u64) -> u64 {
    let along = |step: u32| {
        let pairs = cells & (cells >> step);
        pairs & (pairs >> (2 * step))
    };
    along(1) | along(STRIDE) | along(STRIDE - 1) | along(STRIDE + 1)
}

/// In each column, the cells under the lowest of `cells`; all of a column that has none.
#[inline(always)]
pub fn under(cells: u64) -> u64 {
    let stops = cells | ABOVE_BOARD;
    (stops - BOTTOM_ROW) & !stops
}

#[inline(always)]
fn mirror(cells: u64) -> u64 {
    const COLUMN: u64 = (1 << STRIDE) - 1;
    const LEFT_THREE: u64 = (1 << (3 * STRIDE)) - 1;
    let swap = |cells: u64, low: u64, shift: u32| {
        let differing = (cells ^ (cells >> shift)) & low;
        cells ^ differing ^ (differing << shift)
    };
    swap(swap(cells, LEFT_THREE, 4 * STRIDE), COLUMN | (COLUMN << (4 * STRIDE)), 2 * STRIDE)
}
