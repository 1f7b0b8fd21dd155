//! What a host's owner can see and do.

use serde::{Deserialize, Serialize};

use crate::text::{Name, Text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum OwnerAction {
    /// Changes nothing.
    Look,
    /// Sends away the guest with this number, and voids their devices. A private host gets a new code.
    Remove {
        guest: u64,
    },
    /// The same for everyone with this name, whether or not they are here.
    RemoveName {
        name: Name,
    },
    SetPrivate {
        private: bool,
    },
    /// Also makes the host private.
    NewCode,
    /// Answers a claim, for all the games of that person.
    Answer {
        offer: u64,
        accept: bool,
    },
}

/// The answer to every [`OwnerAction`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GuestList {
    /// The first to come, at most 100.
    pub guests: Vec<GuestSummary>,
    /// How many more there are.
    pub unlisted: u64,
    /// Those that the owner may answer.
    pub claims: Vec<ClaimSummary>,
    /// Null at an open host.
    pub code: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GuestSummary {
    pub guest: u64,
    pub name: Name,
    pub address: Text,
    pub table: Name,
    pub seated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClaimSummary {
    pub offer: u64,
    /// The person whom the asker says they are, and whom that person played last.
    pub name: Name,
    pub opponent: Name,
    pub address: Text,
}
