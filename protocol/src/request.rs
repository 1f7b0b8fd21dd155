//! What a client sends.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::board::{Column, Player};
use crate::carried::CarriedGame;
use crate::ids::GameId;
use crate::join::{Destination, Join};
use crate::moves::Moves;
use crate::offer::Discs;
use crate::owner::OwnerAction;
use crate::refusal::Refusal;
use crate::result::{Bookmark, FinishedRound};
use crate::terms::Terms;
use crate::text::{Name, Secret};

/// A message from a client. `rev` names the state that the player saw, so that a late request never acts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Join(Box<Join>),
    /// Joins again as the same person.
    Go(Box<Destination>),
    Drop {
        rev: u64,
        column: Column,
    },
    Undo {
        rev: u64,
        #[serde(default)]
        discs: Discs,
    },
    NewRound {
        rev: u64,
        #[serde(default)]
        swap: bool,
    },
    Answer {
        offer: u64,
        accept: bool,
    },
    Ping,
    /// The answer to the host's `pulse`. It is outside the rate limit.
    Pulse,
    /// Asks for `tables`; allowed before `join`. The secret marks your own tables, and stands in for the code.
    List {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        secret: Option<Secret>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        code: Option<String>,
    },
    Resign {
        rev: u64,
        /// Makes it hold for this whole round, whatever the `rev`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        round: Option<u64>,
    },
    /// Takes `seat` if it is free or your own. Otherwise it says "I am that person, on another device", of the seat's
    /// holder or, without `seat`, of whoever has played here with your id or your name.
    Claim {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<Player>,
    },
    /// Takes every other device out of your seats at this host.
    ForgetDevices,
    React {
        reaction: Reaction,
    },
    Hint {
        rev: u64,
    },
    /// Offers to allow or forbid hints at this table.
    AllowHints {
        rev: u64,
        allow: bool,
    },
    /// Asks for `tables` now and whenever the list changes, or for an end to that.
    FollowTables {
        follow: bool,
    },
    /// Frees the seat of an absent opponent with whom no disc was dropped.
    SendAway {
        rev: u64,
    },
    /// Asks what any round has to teach, while none is under way at this table.
    Lesson {
        moves: Moves,
        names: [Name; 2],
        /// Who resigned, if that ended the round.
        #[serde(default)]
        resigned: Option<Player>,
        /// Whose clock ran out, if that did.
        #[serde(default)]
        out_of_time: Option<Player>,
        /// The side that the computer had, which is not praised.
        #[serde(default)]
        computer: Option<Player>,
    },
    /// Asks the coach to judge the last of `moves` and answer it. Allowed when `lesson` is.
    Try {
        moves: Moves,
    },
    /// Asks what each column is worth after `moves`. Allowed when `lesson` is.
    Analyse {
        moves: Moves,
    },
    /// Asks for a new puzzle, from grade 0 (easy) to 12. Allowed when `lesson` is.
    Puzzle {
        #[serde(default)]
        grade: u8,
    },
    /// Shows the others where you are aiming. It gets no state and no error, and is outside the rate limit: where
    /// several come within a tenth of a second, only the last is passed on.
    Point {
        #[serde(default)]
        column: Option<Column>,
    },
    /// Offers a match, a clock, both, or with neither a return to open play.
    Match {
        rev: u64,
        #[serde(flatten)]
        terms: Terms,
    },
    /// Offers to go on here with a game from another host.
    Continue {
        rev: u64,
        game: Box<CarriedGame>,
    },
    /// Asks for the next `rounds` of your own history at this host: of one game, or of all.
    History {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        game: Option<GameId>,
        #[serde(default)]
        after: Option<Bookmark>,
    },
    /// Hands the host earlier rounds of this table's game. It keeps those that it lacks and that fit the score.
    AddRounds {
        rounds: Vec<FinishedRound>,
    },
    /// For the owner, who needs no `join`, and no `token` inside the host's own process. Answered by `guests`.
    Manage {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        token: Option<Secret>,
        #[serde(flatten)]
        action: OwnerAction,
    },
}

/// The `type` of a request, as `state.can` lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RequestKind {
    Join,
    Go,
    Drop,
    Undo,
    NewRound,
    Answer,
    Ping,
    List,
    Resign,
    Claim,
    React,
    Hint,
    AllowHints,
    FollowTables,
    SendAway,
    Lesson,
    Try,
    Analyse,
    Puzzle,
    Point,
    Match,
    Continue,
    ForgetDevices,
    History,
    AddRounds,
    Manage,
}

/// A request with the `id` that may go beside any type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Envelope {
    #[serde(flatten)]
    pub request: Request,
    /// The host sends `done` with this number when it has dealt with the request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
}

impl From<Join> for Request {
    fn from(join: Join) -> Self {
        Self::Join(Box::new(join))
    }
}

impl From<Destination> for Request {
    fn from(destination: Destination) -> Self {
        Self::Go(Box::new(destination))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    GoodMove,
    Oops,
    GoodGame,
}

impl Reaction {
    pub const ALL: &[Self] = &[Self::GoodMove, Self::Oops, Self::GoodGame];

    pub const fn words(self) -> &'static str {
        match self {
            Self::GoodMove => "good move",
            Self::Oops => "oops",
            Self::GoodGame => "good game",
        }
    }
}

fn parse<T: DeserializeOwned>(frame: &str) -> Result<T, Refusal> {
    let bad = |cause: &str| Refusal::bad_message(format!("That message is not valid: {cause}."));
    // serde would also read a tagged enum from an array.
    if !frame.trim_start().starts_with('{') {
        return Err(bad("it must be one JSON object"));
    }
    serde_json::from_str(frame).map_err(|error| bad(&error.to_string()))
}

impl Request {
    pub fn parse(frame: &str) -> Result<Self, Refusal> {
        parse(frame)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("requests have only string keys")
    }
}

impl Envelope {
    /// Gives the `id` apart, since a request that cannot be read is done too.
    pub fn parse(frame: &str) -> (Option<u64>, Result<Request, Refusal>) {
        #[derive(Deserialize)]
        struct Beside {
            id: u64,
        }
        (parse::<Beside>(frame).ok().map(|beside| beside.id), Request::parse(frame))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("requests have only string keys")
    }
}

impl From<Request> for Envelope {
    fn from(request: Request) -> Self {
        Self { request, id: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorCode;

    #[test]
    fn optional_fields_default_and_unknown_ones_are_ignored() {
        assert_eq!(
            Request::parse(r#"{"type":"undo","rev":7,"later":1}"#),
            Ok(Request::Undo { rev: 7, discs: Discs::ONE })
        );
        assert_eq!(Request::parse(r#"{"type":"ping","later":1}"#), Ok(Request::Ping));
    }

    #[test]
    fn values_outside_their_range_are_bad_messages() {
        for frame in [
            r#"["ping"]"#,
            r#"{"type":0}"#,
            r#"{"type":5}"#,
            r#"{"type":"drop","rev":-1,"column":4}"#,
            r#"{"type":"drop","rev":1,"column":8}"#,
            r#"{"type":"undo","rev":1,"discs":3}"#,
            r#"{"type":"join","protocol":1,"secret":"short","name":"Ann"}"#,
            r#"{"type":"react","reaction":"rude"}"#,
        ] {
            assert_eq!(Request::parse(frame).map_err(|refusal| refusal.code), Err(ErrorCode::BadMessage), "{frame}");
        }
    }
}
