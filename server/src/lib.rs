//! The host of Four in a Row: it owns the rules, the tables and the disk.

mod engine_queue;
mod game;
mod host;
mod hub;
mod lobby;
mod net;
mod rate;
mod store;
mod table;
mod timers;

pub use host::{Config, Host};
pub use net::Key;
pub use store::{Freed, Imported, Part, export, free_seats, import};

/// For this workspace's command line, simulation, fuzzers and WebSocket harness.
pub mod internals {
    pub use crate::game::{Device, Finish, Game, Holder, Lock, Read, Round, Save, Score, Seat, Serial};
    pub use crate::lobby::{Admission, Effect, Input, Lobby, Origin, Outgoing, Setup, TableId};
    pub use crate::net::{accept, frames};
    pub use crate::store::check_export;
    pub use crate::table::{ConnId, HouseRules, Now};
}
