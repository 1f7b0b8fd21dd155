//! What has happened at a table, as its host states it.

use serde::{Deserialize, Serialize};

use crate::board::{Cell, Player};
use crate::offer::Offer;
use crate::terms::Terms;
use crate::text::Name;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Event {
    /// Counts a table's events from 1, in each run of its host.
    pub seq: u64,
    #[serde(flatten)]
    pub kind: EventKind,
    /// The person who did it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<Person>,
    /// The other person whom it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whom: Option<Person>,
}

/// Someone as they were at the time, since names and sides change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Person {
    pub name: Name,
    /// Null for a watcher.
    pub seat: Option<Player>,
    /// This is the reader of the snapshot.
    pub you: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum EventKind {
    Dropped {
        cell: Cell,
    },
    Resigned,
    /// The latest disc comes first.
    Undone {
        cells: Vec<Cell>,
    },
    RoundBegan {
        round: u64,
        swapped: bool,
    },
    HintsSet {
        allowed: bool,
    },
    /// A match or a clock begins, or open play. A rematch is told so too.
    TermsSet {
        terms: Terms,
    },
    /// `who` has lost the round by it.
    RanOutOfTime,
    /// By `who`.
    MatchWon,
    /// The table now has the game that `who` carried here. The one that it had is at the table `kept_at`, where both
    /// have their seats, unless it was only an earlier copy.
    Continued {
        kept_at: Option<Name>,
    },
    Offered {
        offer: Offer,
    },
    /// `whom` made the offer, and `who` ended it.
    OfferClosed {
        offer: Offer,
        #[serde(flatten)]
        outcome: OfferOutcome,
    },
    /// `who` took a free seat.
    SatDown,
    Left,
    WentElsewhere,
    Returned,
    /// `whom` has the old name.
    Renamed,
    /// The seat of `who` has another device. A client that reads this of itself takes the seat's `id` as its own.
    DeviceAdded,
    /// The host has been handed earlier rounds of this game.
    RoundsAdded,
    /// `who` freed the seat of `whom`.
    SentAway,
    Watchers {
        count: u32,
        before: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum OfferOutcome {
    Agreed,
    Declined,
    Withdrawn,
    Lapsed { because: Lapse },
}

/// What someone did that made an offer lapse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Lapse {
    Dropped,
    Resigned,
    RanOutOfTime,
    Left,
    /// Joined again, perhaps from another window or device.
    Rejoined,
    /// Took a seat, or freed one.
    ChangedSeats,
    /// Brought a later copy of the game.
    LaterCopy,
}
