//! The words that hosts and clients share. No I/O and no rules.

mod board;
mod carried;
mod coach;
mod computer;
mod event;
mod ids;
mod join;
pub mod limits;
mod offer;
mod owner;
mod pass;
mod refusal;
mod reply;
mod request;
mod result;
mod state;
mod suggestion;
mod terms;
mod text;
mod text_lines;
mod trail;

pub use board::{BadMoves, COLUMNS, Cell, Column, Counting, Grid, LINK_KEYS, Moves, Player, ROWS, Row, count_cells};
pub use carried::CarriedGame;
pub use coach::*;
pub use computer::{BadLevel, Computer, Level, Strength};
pub use event::{Event, EventKind, Lapse, OfferOutcome, Person};
pub use ids::{GameId, PersonId, ResultId, digest_of};
pub use join::{Destination, Join, Partner, Resume};
pub use offer::{Discs, Offer, OfferKind, Whose};
pub use owner::{ClaimSummary, GuestList, GuestSummary, OwnerAction};
pub use pass::{Fingerprint, Pass, Sign};
pub use refusal::{ErrorCode, Refusal};
pub use reply::{Hello, Reply, TableSummary};
pub use request::{Envelope, Reaction, Request, RequestKind};
pub use result::{Bookmark, FinishedRound, Reason, RoundResult};
pub use state::{Seat, State, Status};
pub use suggestion::{Suggestion, SuggestionKind, Watching};
pub use terms::{BestOf, Clock, Match, Pause, Terms, TimeControl};
pub use text::{BadName, HostId, Name, Secret, Text};
pub use text_lines::{LineFlaw, TextLine, TextLines};
pub use trail::{Relation, Step, Trail};

/// The version of this program, which `hello` carries.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The version of the protocol, which `hello` and `join` carry.
pub const PROTOCOL: u64 = 1;
pub const DEFAULT_PORT: u16 = 7642;
/// The mDNS service under which hosts announce themselves.
pub const SERVICE_TYPE: &str = "_four-in-a-row._tcp.local.";

/// WebSocket close codes beyond the standard ones.
pub mod close {
    /// The seat was resumed on another connection; do not reconnect.
    pub const RESUMED_ELSEWHERE: u16 = 4000;
    /// The connection did not join in time; reconnect when there is a table to join.
    pub const NEVER_JOINED: u16 = 4001;
    /// The host's owner, or another device of the same person, has sent this one away; do not reconnect.
    pub const REMOVED: u16 = 4002;
}
