//! Events in, new state and requests out. No terminal, no socket, no clock.

mod dialog;
mod game;
mod held;
pub mod help;
mod motion;
mod news;
mod offer_guard;
mod replay;
mod session;
mod tables;
pub mod words;

pub use crossterm::event::KeyCode as Key;
pub use dialog::{Answer, Dialog, Row};
use four_protocol::Column;
pub use game::{Confirm, Exit, Game, Overlay};
pub use news::{News, Tone};
pub use offer_guard::OfferGuard;
pub use replay::Replay;
pub use session::{Intent, LinkEvent, Mode, Session};
pub use tables::{describe_table, liveliest_table, table_rows};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Click(Spot),
    Hover(Spot),
    /// Text for a field. It is never taken as keys.
    Paste(String),
    ClearEntry,
    /// Nothing to act on, but the screen may need drawing.
    Redraw,
}

/// Something on the screen that the pointer can be over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Column(Column),
    Row(usize),
    /// A key that is shown; a click presses it.
    Key(Key),
}

/// A key that works now, and what it does.
pub type KeyHint = (&'static str, &'static str);

#[cfg(test)]
pub mod fixtures;
#[cfg(test)]
mod tests;
