//! A copy of a game in a player's hands, which can go on at any host. It holds no secret.

use serde::{Deserialize, Serialize};

use crate::board::Player;
use crate::ids::{GameId, PersonId};
use crate::moves::Moves;
use crate::result::RoundResult;
use crate::terms::{Clock, Match};
use crate::text::Name;
use crate::trail::Trail;

/// What [`crate::State::carried`] takes from a state. The fields mean what they mean there, and pairs have Player 1's
/// part first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CarriedGame {
    pub id: GameId,
    #[serde(default)]
    pub trail: Trail,
    /// The side that its carrier has in this game, whichever they have at the table where they offer it.
    pub side: Player,
    /// Says whom its carrier may offer it to. A host ignores it, and leaves it out of the offer.
    #[serde(default)]
    pub people: [Option<PersonId>; 2],
    /// As they were. Each player keeps the name that they have at the new table.
    pub names: [Name; 2],
    pub wins: [u64; 2],
    pub draws: u64,
    pub total_moves: u64,
    pub round: u64,
    pub moves: Moves,
    #[serde(default)]
    pub result: Option<RoundResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result_moves: Option<Moves>,
    #[serde(default, rename = "match")]
    pub match_score: Option<Match>,
    #[serde(default)]
    pub clock: Option<Clock>,
    #[serde(default)]
    pub swapped: bool,
    /// When its carrier last saw it change, in seconds since 1970. It is only shown.
    #[serde(default)]
    pub played_at: Option<u64>,
}
