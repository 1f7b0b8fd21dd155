//! What the threads that watch the terminal pass on.

use std::time::Instant;

use crossterm::event::Event;

pub enum Arrival {
    Event(Event, Instant),
    /// Where the cursor stood when it was asked for, from 0.
    Cursor {
        column: u16,
    },
}
