//! Which move to try first. The order never changes an answer, only how long it takes.
//!
//! A move's merit is a weighted sum of counts on the position that it leads to. `examples/tune.rs` finds the weights.

use std::hint::select_unpredictable;

use four_protocol::{COLUMNS, ROWS};
use four_rules::bits::STRIDE;

use super::Node;
use super::lanes::LANES;
use super::pairing::Pairing;
use crate::position::{ABOVE_BOARD, ODD_ROWS, completions, under};

pub const FEATURES: usize = 16;
/// The left half of the board with the centre column; the right half mirrors it.
const HALF_BOARD: usize = COLUMNS.div_ceil(2) * ROWS;

/// A weight for each feature, then one for each cell of the half board, by column.
pub type Row = [i16; FEATURES + HALF_BOARD];

/// Four styles: for either player, when a draw will do and when only a win will.
pub struct Weights([Style; 4]);

pub struct Style {
    row: Row,
    features: [i32; FEATURES],
    /// By the number of the cell's bit. The last is for no cell at all.
    cells: [i32; 65],
}

impl Weights {
    pub const TUNED: Self = Self::new(super::weights::ROWS);

    pub const fn new([a, b, c, d]: [Row; 4]) -> Self {
        Self([Style::new(a), Style::new(b), Style::new(c), Style::new(d)])
    }

    pub fn rows(&self) -> [Row; 4] {
        self.0.each_ref().map(|style| style.row)
    }

    #[inline(always)]
    pub(super) fn style(&self, first_player: bool, needs_win: bool) -> &Style {
        &self.0[2 * usize::from(first_player) + usize::from(needs_win)]
    }
}

impl Style {
    const fn new(row: Row) -> Self {
        let mut style = Self { row, features: [0; _], cells: [0; _] };
        let mut index = 0;
        while index < FEATURES {
            style.features[index] = row[index] as i32;
            index += 1;
        }
        while index < row.len() {
            let (column, height) = ((index - FEATURES) / ROWS, (index - FEATURES) % ROWS);
            style.cells[column * STRIDE as usize + height] = row[index] as i32;
            style.cells[(COLUMNS - 1 - column) * STRIDE as usize + height] = row[index] as i32;
            index += 1;
        }
        style
    }

    #[inline(always)]
    pub(super) fn merit(&self, parent: Node, child: Node, pairing: &Pairing) -> i64 {
        let features = features(parent, child, pairing);
        let mut merit = 0;
        for (&feature, &weight) in features.iter().zip(&self.features) {
            merit += i64::from(feature as i32) * i64::from(weight);
        }
        merit
    }

    #[inline(always)]
    pub(super) fn cell_merit(&self, landing: u64) -> i64 {
        self.cells[landing.trailing_zeros() as usize].into()
    }
}

/// "Own" is the player who has just moved.
#[inline(always)]
fn features(parent: Node, child: Node, pairing: &Pairing) -> [u32; FEATURES] {
    let position = child.position;
    let (empty, landings) = (position.empty(), position.landings());
    let played = position.occupied ^ parent.position.occupied;
    let (own_threats, their_threats) = (child.waiter_threats, parent.waiter_threats & empty);
    // Threats that are still to come, with none of the opponent's under them.
    let lasting = own_threats & !landings & under(their_threats << 1 & !ABOVE_BOARD);
    // Threats that the opponent would have made by playing the same cell.
    let denied = completions(position.mover | played) & empty & !their_threats;
    let (_, own_half_lines) = open_lines(position.waiter(), empty);
    let (their_lines, their_half_lines) = open_lines(position.mover, empty);
    [
        own_threats.count_ones(),
        (lasting & ODD_ROWS).count_ones(),
        (lasting & !ODD_ROWS).count_ones(),
        (own_threats & landings).count_ones(),
        (own_threats & landings << 1).count_ones(),
        child.safe_landings.count_ones(),
        pairing.mover_lines.count_ones(),
        u32::from(pairing.waiter_lines != 0),
        (denied & ODD_ROWS).count_ones(),
        (denied & !ODD_ROWS).count_ones(),
        own_half_lines,
        their_lines,
        their_half_lines,
        (landings & !ODD_ROWS).count_ones(),
        (their_threats & landings << 1).count_ones(),
        u32::from(lasting & ODD_ROWS != 0),
    ]
}

/// How many lines, upright ones aside, the owner of `discs` could still complete, and how many of those are half done.
#[inline(always)]
fn open_lines(discs: u64, empty: u64) -> (u32, u32) {
    let (mut open, mut half_done) = (0, 0);
    for step in [STRIDE - 1, STRIDE, STRIDE + 1] {
        let usable_pairs = (discs | empty) & (discs | empty) >> step;
        let starts = usable_pairs & usable_pairs >> (2 * step);
        let (either, both) = (discs | discs >> step, discs & discs >> step);
        open += starts.count_ones();
        half_done += (starts & (both | both >> (2 * step) | (either & either >> (2 * step)))).count_ones();
    }
    (open, half_done)
}

/// The moves still to try. Picking the best each time beats sorting, as the first usually settles the node.
#[derive(Default)]
pub struct Queue([u32; LANES]);

impl Queue {
    const LANE_BITS: u32 = LANES.ilog2();
    /// Lifts every merit above `POSTPONED`.
    const BIAS: i64 = 1 << 27;
    const POSTPONED: u32 = 1;

    #[inline(always)]
    pub fn set(&mut self, lane: usize, merit: i64, wanted: bool) {
        self.0[lane] = select_unpredictable(wanted, ((merit + Self::BIAS) as u32) << Self::LANE_BITS | lane as u32, 0);
    }

    pub fn postpone(&mut self, lane: usize) {
        self.0[lane] = Self::POSTPONED << Self::LANE_BITS | lane as u32;
    }

    /// The best lane, and whether it was postponed.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, bool)> {
        let best = self.0.iter().fold(0, |best, &each| best.max(each));
        for each in &mut self.0 {
            *each = if *each == best { 0 } else { *each };
        }
        (best != 0).then_some((best as usize % LANES, best >> Self::LANE_BITS == Self::POSTPONED))
    }
}
