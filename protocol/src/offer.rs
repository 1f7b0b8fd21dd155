//! What waits for the other player to agree.

use serde::{Deserialize, Serialize};

use crate::board::{Player, numbered};
use crate::carried::CarriedGame;
use crate::terms::Terms;
use crate::text::Name;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Offer {
    pub id: u64,
    /// The side that asks, or the seat that a watcher asks for.
    pub by: Player,
    #[serde(flatten)]
    pub kind: OfferKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum OfferKind {
    Undo {
        discs: Discs,
    },
    NewRound {
        swap: bool,
    },
    AllowHints {
        allow: bool,
    },
    /// Someone says that they are `name`, on another device. It holds up no other offer and no move.
    Seat {
        name: Name,
        whose: Whose,
        /// Whom that person played. The asker is not told.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opponent: Option<Name>,
    },
    /// To play on these terms: from this board if it is empty, and else from a new round.
    Match(Terms),
    /// To go on with `game`, in which the asker has `game.side`.
    Continue {
        game: Box<CarriedGame>,
        /// This table's own game is no earlier copy of it, and will move to a new table.
        #[serde(default)]
        keeps_both: bool,
    },
}

/// Whose seat is asked for, from the point of view of the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    /// The reader is the one who asks.
    Asked,
    /// A yes adds the device to all the reader's games.
    Yours,
    /// A yes adds it to the games that the reader shares with that person.
    Opponents,
    /// The reader owns the host, and a yes adds it to all that person's games.
    Guests,
}

numbered!(
    /// How many discs an undo removes.
    Discs, "discs", 2
);

impl Discs {
    pub const ONE: Self = Self(1);
    pub const TWO: Self = Self(2);
}

impl Default for Discs {
    fn default() -> Self {
        Self::ONE
    }
}
