//! Who a connection is, and what it comes for.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::PROTOCOL;
use crate::computer::Level;
use crate::ids::{GameId, PersonId};
use crate::moves::Moves;
use crate::pass::Pass;
use crate::text::{Name, Secret};
use crate::trail::Step;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Join {
    pub protocol: u64,
    pub secret: Secret,
    /// A plain string, because a bad name has an error code of its own.
    pub name: String,
    /// Left out, the host makes an id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PersonId>,
    #[serde(flatten)]
    pub destination: Destination,
    /// The code of a private host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// A number that the client picks when it starts, and keeps until it ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<u32>,
    /// The client is reconnecting by itself, and yields to another `run` that is in the seat now.
    #[serde(default)]
    pub rejoin: bool,
    /// This player agrees to whatever the opponent offers, so it happens at once.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub agrees: bool,
    /// The client answers `pulse`, and WebSocket pongs are no sign of its life. For browsers.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pulse: bool,
    /// The last step of each game that the player holds a copy of, at most [`crate::limits::KNOWN_GAMES`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known: Vec<(GameId, Step)>,
    /// The second person at this keyboard. The connection takes both seats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partner: Option<Partner>,
}

/// Where someone wants to be. With nothing set, the host takes its first suggestion.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Destination {
    /// A plain string, as `name` is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub watch: bool,
    /// Without `table`: meet whoever is waiting, or else wait.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fresh: bool,
    /// Your game against the computer at this level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computer: Option<Level>,
    /// With `computer`: if the game is new, you are Player 2.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub computer_starts: bool,
    /// With `partner` or `computer`, inside the host's own process: a new game from this position, on your turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Moves>,
    /// The table of this game, whatever `table` says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<Resume>,
}

/// A game that a player comes for. A host that lacks it makes a table for its two people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Resume {
    pub game: GameId,
    pub opponent: Name,
    #[serde(default)]
    pub opponent_id: Option<PersonId>,
    /// Makes the host show a sign while this player waits, and lets in the one who comes because of a sign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<Pass>,
    /// Goes into the sign.
    #[serde(default)]
    pub yields: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Partner {
    pub secret: Secret,
    pub name: Name,
    #[serde(default)]
    pub player: Option<PersonId>,
}

impl Join {
    pub fn new(secret: Secret, name: &Name, table: Option<&Name>) -> Self {
        Self {
            protocol: PROTOCOL,
            secret,
            name: name.to_string(),
            player: None,
            destination: Destination { table: table.map(Name::to_string), ..Destination::default() },
            code: None,
            run: None,
            rejoin: false,
            agrees: false,
            pulse: false,
            known: Vec::new(),
            partner: None,
        }
    }
}

impl Destination {
    pub fn table(name: &Name) -> Self {
        Self { table: Some(name.to_string()), ..Self::default() }
    }

    pub fn fresh() -> Self {
        Self { fresh: true, ..Self::default() }
    }
}

impl From<Resume> for Destination {
    fn from(game: Resume) -> Self {
        Self { resume: Some(game), ..Self::default() }
    }
}
