//! The terminal client of Four in a Row. It draws what a host sends and holds no rules.
//!
//! `session` and `study` hold what a player is doing, and `text` has the words for it. `full_screen` with `drawing`, and
//! `line_mode`, are the two ways to show it. None of those does I/O: `console`, `link` and `saved` do, and `flow` joins them.

mod backend;
mod console;
mod drawing;
#[cfg(test)]
mod fixtures;
mod flow;
mod full_screen;
mod invitation;
mod keeper;
mod line_mode;
mod link;
mod saved;
mod session;
mod study;
mod table_view;
mod text;

pub use backend::{Backend, HostOptions, LocalHost};
pub use flow::{Options, Start, run};
pub use invitation::Invitation;
pub use link::{Address, KeyPrefix, manage};
pub use saved::{History, PastRound, read_history};

/// For this workspace's simulation.
pub mod internals {
    pub use crate::keeper::Keeper;
    pub use crate::link::{LinkEvent, rejoin_after};
    pub use crate::saved::{Change, KeptGame, Memory};
    pub use crate::session::Session;
    pub use crate::table_view::Mode;
}
