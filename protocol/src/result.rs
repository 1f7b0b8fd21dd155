//! How a round ended, and a finished round as a person's history holds it.

use serde::{Deserialize, Serialize};

use crate::board::{Cell, Player};
use crate::ids::{GameId, PersonId, ResultId};
use crate::moves::Moves;
use crate::text::Name;
use crate::trail::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoundResult {
    pub winner: Option<Player>,
    pub reason: Reason,
    /// A host always states it. A carried game may leave it out, and then gets one.
    #[serde(default)]
    pub id: Option<ResultId>,
    /// How often the round has finished. Of two results with one id, the higher count is the later.
    #[serde(default)]
    pub finishes: u32,
    /// In seconds since 1970, by the host's calendar. It is only shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<u64>,
    /// Where on the game's trail the round finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Line,
    Full,
    Resigned,
    /// The loser's clock ran out.
    Time,
}

impl Reason {
    /// The board does not show such an ending, and no undo reopens it.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Resigned | Self::Time)
    }
}

/// A round with its latest result, as one of its players sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FinishedRound {
    pub id: ResultId,
    pub finishes: u32,
    pub game: GameId,
    pub table: Name,
    pub round: u64,
    pub you: Player,
    /// Player 1, then Player 2.
    pub people: [PersonId; 2],
    pub names: [Name; 2],
    /// The side that the computer had. A name says nothing about that, since a person can have any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computer: Option<Player>,
    pub winner: Option<Player>,
    pub reason: Reason,
    /// Those that led to the result.
    pub moves: Moves,
    #[serde(default)]
    pub winning: Vec<Cell>,
    #[serde(default)]
    pub date: Option<u64>,
    #[serde(default)]
    pub step: Option<Step>,
}

/// Where a history goes on. Its numbers mean something only to the host that gave them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bookmark(pub u64, pub u64);
