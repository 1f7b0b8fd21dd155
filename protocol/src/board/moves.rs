//! The moves of a round, in their one spelling on the wire.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::coordinates::Column;
use super::notation::{self, Counting, Fault};

/// Columns in the order played, written `4453`. Not necessarily a legal game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("pattern" = "^[1-7]*$")))]
#[serde(try_from = "String", into = "String")]
pub struct Moves(Vec<Column>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct BadMoves {
    fault: Fault,
}

impl BadMoves {
    /// What is said of a board in place of moves.
    pub const BOARD: Self = Self { fault: Fault::Board };

    /// Whether the digit would be a column with the other [`Counting`].
    pub fn is_miscounted(&self) -> bool {
        matches!(self.fault, Fault::Zero { .. } | Fault::NoColumn { found: '7', .. })
    }
}

impl Moves {
    /// Reads moves as people write them: `4453`, `4 4 5 3`, `4,4,5,3`, `d1 d2 e1 c1`, `1. d1 d2 2. e1 c1`, or a link
    /// with `pos=4453` or `moves=4453`. All of `text` is read, or it is refused. [`FromStr`] takes only the first of these.
    pub fn read(text: &str) -> Result<Self, BadMoves> {
        Self::read_counting(text, Counting::FromOne)
    }

    /// As [`Self::read`], for digits that may count from 0.
    pub fn read_counting(text: &str, counting: Counting) -> Result<Self, BadMoves> {
        notation::read(text, counting).map(Self).map_err(|fault| BadMoves { fault })
    }

    /// One digit for each move.
    pub fn written(&self, counting: Counting) -> String {
        self.iter().map(|&column| char::from(b'0' + counting.number(column))).collect()
    }

    pub fn push(&mut self, column: Column) {
        self.0.push(column);
    }

    pub fn pop(&mut self) -> Option<Column> {
        self.0.pop()
    }
}

impl Deref for Moves {
    type Target = [Column];

    fn deref(&self) -> &[Column] {
        &self.0
    }
}

impl FromIterator<Column> for Moves {
    fn from_iter<I: IntoIterator<Item = Column>>(columns: I) -> Self {
        Self(columns.into_iter().collect())
    }
}

impl FromStr for Moves {
    type Err = BadMoves;

    fn from_str(text: &str) -> Result<Self, BadMoves> {
        let column = |(found, number)| {
            Column::from_digit(found)
                .ok_or(BadMoves { fault: Fault::NoColumn { number, found, counting: Counting::FromOne } })
        };
        text.chars().zip(1..).map(column).collect()
    }
}

impl TryFrom<String> for Moves {
    type Error = BadMoves;

    fn try_from(text: String) -> Result<Self, BadMoves> {
        text.parse()
    }
}

impl From<Moves> for String {
    fn from(moves: Moves) -> Self {
        moves.to_string()
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written(Counting::FromOne))
    }
}
