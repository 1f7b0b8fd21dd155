//! Shows the opponent where the cursor is, a few times a second at most.

use std::time::Duration;

use four_protocol::Column;

const LEAST_GAP: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct Aim {
    /// Where the cursor has moved to since it was last shown.
    unsent: Option<Column>,
    quiet_until: Duration,
}

impl Aim {
    pub fn moved_to(&mut self, column: Column) {
        self.unsent = Some(column);
    }

    /// For a drop, which shows the column by itself.
    pub fn forget(&mut self) {
        self.unsent = None;
    }

    pub fn due(&self) -> Option<Duration> {
        self.unsent.map(|_| self.quiet_until)
    }

    pub fn take_due(&mut self, now: Duration) -> Option<Column> {
        let column = self.unsent.take_if(|_| now >= self.quiet_until)?;
        self.quiet_until = now + LEAST_GAP;
        Some(column)
    }
}
