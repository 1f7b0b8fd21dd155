//! The falling disc and the line that lights up. They change only the picture, and nothing waits for them.

use std::time::Duration;

use four_protocol::{Cell, ROWS, Row};

const FRAME: Duration = Duration::from_millis(16);
/// From the top row to the bottom one.
const LONGEST_FALL: Duration = Duration::from_millis(240);
const TIME_TO_LIGHT_A_DISC: Duration = Duration::from_millis(90);

#[derive(Clone, Copy)]
pub struct Motion {
    pub target: Cell,
    winning_discs: u32,
    started: Duration,
    now: Duration,
}

impl Motion {
    pub fn start(target: Cell, winning_discs: usize, now: Duration) -> Self {
        Self { target, winning_discs: winning_discs as u32, started: now, now }
    }

    /// `None` once everything is at rest.
    pub fn advance(self, now: Duration) -> Option<Self> {
        (now - self.started < self.fall_time() + TIME_TO_LIGHT_A_DISC * self.winning_discs)
            .then_some(Self { now, ..self })
    }

    pub fn next_frame(&self) -> Duration {
        self.now + FRAME
    }

    /// Where the disc is, until it has landed.
    pub fn falling(&self) -> Option<Cell> {
        let fallen = (self.now - self.started).div_duration_f32(LONGEST_FALL).powi(2) * (ROWS - 1) as f32;
        let row = Row::new((ROWS as u8).saturating_sub(fallen as u8)).filter(|&row| row > self.target.row)?;
        Some(Cell { row, ..self.target })
    }

    /// How many of the winning discs are lit so far.
    pub fn lit(&self) -> usize {
        let since_landing = (self.now - self.started).checked_sub(self.fall_time());
        since_landing.map_or(0, |time| 1 + time.div_duration_f32(TIME_TO_LIGHT_A_DISC) as usize)
    }

    fn fall_time(&self) -> Duration {
        LONGEST_FALL.mul_f32(((ROWS - 1 - self.target.row.index()) as f32 / (ROWS - 1) as f32).sqrt())
    }
}
