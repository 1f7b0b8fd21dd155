//! What a host sends.

use serde::{Deserialize, Serialize};

use crate::board::{Column, Player};
use crate::coach::{Analysis, Hint, Lesson, Puzzle, TriedMove};
use crate::owner::GuestList;
use crate::pass::Sign;
use crate::refusal::Refusal;
use crate::request::Reaction;
use crate::result::{Bookmark, FinishedRound};
use crate::state::{SeatSummary, State, Status};
use crate::text::{HostId, Name, Text};

/// A message from a host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "nearly every reply is a state, and queues box the whole reply")]
pub enum Reply {
    Hello(Hello),
    State(State),
    Error(Refusal),
    Pong,
    /// Asks a client that joined with `pulse` for a sign of life.
    Pulse,
    /// A part of your history. Ask again with `next` as `after`, until it is null.
    Rounds {
        rounds: Vec<FinishedRound>,
        next: Option<Bookmark>,
    },
    Guests(GuestList),
    Tables {
        tables: Vec<TableSummary>,
    },
    Reaction {
        by: Player,
        reaction: Reaction,
    },
    /// A player took a hint.
    Hinted {
        by: Player,
    },
    /// Something that everyone at the table should read.
    Notice {
        message: Text,
    },
    /// The engine has begun on a `hint` or a question for the coach.
    Thinking,
    Hint {
        rev: u64,
        #[serde(flatten)]
        hint: Hint,
    },
    /// Follows a `hint` that left open how soon some columns win or lose, and takes its place.
    ExactHint {
        rev: u64,
        #[serde(flatten)]
        hint: Hint,
    },
    Lesson(Lesson),
    Tried(TriedMove),
    Analysis(Analysis),
    Puzzle(Puzzle),
    /// Where another player is aiming, or null for nowhere. Forget it when `rev` changes or that player leaves.
    Pointing {
        by: Player,
        column: Option<Column>,
    },
    /// The request with this `id` has been dealt with.
    Done {
        id: u64,
    },
    /// A message from a later version.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

impl Reply {
    pub fn to_json(&self) -> String {
        // Room for a usual snapshot, which would otherwise be copied three times as it grows.
        let mut json = Vec::with_capacity(1000);
        serde_json::to_writer(&mut json, self).expect("replies have only string keys");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Hello {
    pub protocol: u64,
    /// Of the host's program, such as `0.2.0`. A hello without it is from an older one.
    #[serde(default)]
    pub version: Text,
    pub host: HostId,
    /// Newcomers need a code.
    #[serde(default)]
    pub private: bool,
    /// Random at each start, so it tells apart two hosts that run from copies of one data folder.
    #[serde(default)]
    pub run: u32,
    /// A `.local` name that lasts as long as the host's data, while the host announces it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub local_name: Option<Text>,
    /// One for each player who waits here with a pass. Only inside TLS.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signs: Vec<Sign>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TableSummary {
    pub name: Name,
    pub players: [Option<SeatSummary>; 2],
    pub watchers: u32,
    /// The secret given with `list` has a seat here.
    pub yours: bool,
    pub status: Status,
    pub draws: u64,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::ErrorCode;

    #[test]
    fn words_from_a_later_version_are_tolerated() {
        assert_eq!(serde_json::from_value::<Reply>(json!({"type": "weather", "rain": 1})).unwrap(), Reply::Unknown);
        let reply = serde_json::from_value(json!({"type": "error", "code": "later", "message": "No."})).unwrap();
        assert!(matches!(reply, Reply::Error(refusal) if refusal.code == ErrorCode::Unknown));
    }
}
