//! Why a request was refused.

use serde::{Deserialize, Serialize};

use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: Text,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<Text>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn bad_message(message: impl Into<Text>) -> Self {
        Self::new(ErrorCode::BadMessage, message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    RateLimited,
    BadMessage,
    UnsupportedProtocol,
    BadName,
    CodeRequired,
    WrongCode,
    NoSuchTable,
    TooManyTables,
    ResumedElsewhere,
    NotJoined,
    NotSeated,
    NotOwner,
    Stale,
    /// A player holds a later copy of this game, and nothing is played until that is settled.
    Behind,
    NoOpponent,
    RoundOver,
    NotYourTurn,
    ColumnFull,
    NothingToUndo,
    SeatTaken,
    OpponentAway,
    OfferPending,
    TooSoon,
    NoSuchOffer,
    HintsOff,
    RoundNotOver,
    EngineBusy,
    StorageFailed,
    /// A code from a later version.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
