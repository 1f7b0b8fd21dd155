//! What the host tells someone who is not yet at the game that they came for.

use serde::{Deserialize, Serialize};

use crate::board::Player;
use crate::request::Request;
use crate::text::{Name, Text};

/// Why someone has no seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Watching {
    ByChoice,
    TableFull,
    /// They may be someone who has played here, and must say whether they are.
    MayHaveSeat,
    /// Nobody is at this table, so the state shows nothing of its game.
    NobodyPlays,
}

/// A way to a game. A client shows `label`, and sends `request` if the player wants it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Suggestion {
    #[serde(flatten)]
    pub kind: SuggestionKind,
    pub label: Text,
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SuggestionKind {
    /// You have a seat at `table`. `waiting` says that the opponent is there, or would come at once.
    YourGame {
        table: Name,
        opponent: Name,
        waiting: bool,
    },
    /// This seat is free or your own, and you get it at once.
    TakeSeat {
        seat: Player,
    },
    /// Someone with your id or your name has played here. If that is you, you can ask to be let in.
    Claim,
    PlayWaiting {
        name: Name,
    },
    /// Wait for someone new.
    NewGame,
    /// For a watcher whose table is empty.
    Watch {
        table: Name,
    },
}
