//! The children of a node are worked out side by side, a column to a lane.

use four_protocol::COLUMNS;
use four_rules::bits::STRIDE;

use crate::position::FIRST_COLUMN;

/// The eighth lane fills the vector.
pub const LANES: usize = 8;
pub const LANE_CELLS: [u64; LANES] = {
    let mut cells = [0; LANES];
    let mut lane = 0;
    while lane < COLUMNS {
        cells[lane] = FIRST_COLUMN << (lane as u32 * STRIDE);
        lane += 1;
    }
    cells
};

/// The lanes to work on: with `WIDE` vectors the first `count`, and without them only those that have a landing.
pub struct Lanes<const WIDE: bool> {
    all: std::ops::Range<usize>,
    landings: u64,
}

impl<const WIDE: bool> Lanes<WIDE> {
    #[inline(always)]
    pub fn new(count: usize, landings: u64) -> Self {
        Self { all: 0..count, landings }
    }
}

impl<const WIDE: bool> Iterator for Lanes<WIDE> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if WIDE {
            return self.all.next();
        }
        let lane = (self.landings != 0).then(|| (self.landings.trailing_zeros() / STRIDE) as usize % LANES);
        self.landings &= self.landings.wrapping_sub(1);
        lane
    }
}
