//! The messages and types that hosts and clients share. No sockets, files or rules.

mod board;
mod carried;
mod coach;
mod computer;
mod event;
mod ids;
mod join;
mod moves;
mod offer;
mod owner;
mod pass;
mod refusal;
mod reply;
mod request;
mod result;
mod state;
mod terms;
mod text;
mod text_lines;
mod trail;

pub use board::{COLUMNS, Cell, Column, Grid, Player, ROWS, Row};
pub use carried::CarriedGame;
pub use coach::*;
pub use computer::{BadLevel, Computer, Level, Strength};
pub use event::{Event, EventKind, Lapse, OfferOutcome, Person};
pub use ids::{GameId, PersonId, ResultId, digest_of};
pub use join::{Destination, Join, Partner, Resume};
pub use moves::{BadMoves, Counting, LINK_KEYS, Moves, count_cells};
pub use offer::{Discs, Offer, OfferKind, Whose};
pub use owner::{ClaimSummary, GuestList, GuestSummary, OwnerAction};
pub use pass::{Fingerprint, Pass, Sign};
pub use refusal::{ErrorCode, Refusal};
pub use reply::{Hello, Reply, TableSummary};
pub use request::{Envelope, Reaction, Request, RequestKind};
pub use result::{Bookmark, FinishedRound, Reason, RoundResult};
pub use state::{SeatSummary, State, Status, Suggestion, SuggestionKind, Watching};
pub use terms::{BestOf, Clock, Match, Pause, Terms, TimeControl};
pub use text::{BadName, HostId, Name, Secret, Text, is_numbered_table};
pub use text_lines::{LineFlaw, TextLine, TextLines};
pub use trail::{Relation, Step, Trail};

/// The version of this program, which `hello` carries.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The version of the protocol, which `hello` and `join` carry.
pub const PROTOCOL: u64 = 1;
pub const DEFAULT_PORT: u16 = 7642;
/// The mDNS service under which hosts announce themselves.
pub const SERVICE_TYPE: &str = "_four-in-a-row._tcp.local.";

/// Limits that both ends must agree on.
pub mod limits {
    use std::time::Duration;

    /// The largest message that a host reads.
    pub const REQUEST_BYTES: usize = 4 * 1024;
    /// The largest message that a host sends, and so the largest that a client reads.
    pub const REPLY_BYTES: usize = 64 * 1024;
    pub const PING_INTERVAL: Duration = Duration::from_secs(3);
    /// Silence for this long means that the connection is lost.
    pub const SILENCE: Duration = Duration::from_secs(10);
    pub const TIME_TO_HANDSHAKE: Duration = Duration::from_secs(5);
    /// While a clock runs, a player who is silent for this long has paused it.
    pub const CLOCK_PATIENCE: Duration = Duration::from_millis(900);
    /// How many games a `join` may list in `known`.
    pub const KNOWN_GAMES: usize = 40;
    /// How many rounds an `add_rounds` may hold. With the longest names, fewer fit into a request.
    pub const ROUNDS_ADDED_AT_ONCE: usize = 16;
}

/// WebSocket close codes beyond the standard ones.
pub mod close {
    /// The seat was resumed on another connection; do not reconnect.
    pub const RESUMED_ELSEWHERE: u16 = 4000;
    /// The connection did not join in time; reconnect when there is a table to join.
    pub const NEVER_JOINED: u16 = 4001;
    /// The host's owner, or another device of the same person, has sent this one away; do not reconnect.
    pub const REMOVED: u16 = 4002;
}
