//! What the engine tells players.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::{COLUMNS, Cell, Column, Player};
use crate::moves::Moves;
use crate::result::Reason;
use crate::text::Text;

/// How a position or a move ends with perfect play, for the player who moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Loss,
    Draw,
    Win,
}

/// What a column is worth to the player who drops there. It reads "wins in 12", "draws" or "loses in 9".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub verdict: Verdict,
    /// The winner's moves until four, that drop included if it is theirs. `None` for a draw, and while not yet known.
    pub moves: Option<u8>,
}

impl Value {
    /// Of a move that follows `discs` others and has this score: 22 minus the discs that the winner will have played,
    /// negative for a loss, or 0.
    pub fn of_score(discs: usize, score: i8) -> Self {
        let (verdict, played) = match score {
            1.. => (Verdict::Win, discs / 2),
            0 => return Self { verdict: Verdict::Draw, moves: None },
            ..0 => (Verdict::Loss, discs.div_ceil(2)),
        };
        Self { verdict, moves: Some(22 - score.unsigned_abs() - played as u8) }
    }

    pub fn is_exact(self) -> bool {
        self.verdict == Verdict::Draw || self.moves.is_some()
    }
}

/// A quicker win and a slower loss are better. An end that is not yet known counts as far off.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let longer = self.moves.unwrap_or(u8::MAX).cmp(&other.moves.unwrap_or(u8::MAX));
        self.verdict.cmp(&other.verdict).then(if self.verdict == Verdict::Win { longer.reverse() } else { longer })
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.verdict {
            Verdict::Win => "wins",
            Verdict::Draw => "draws",
            Verdict::Loss => "loses",
        })?;
        self.moves.map_or(Ok(()), |moves| write!(f, " in {moves}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Hint {
    /// The verdict of dropping in each column; null for a full one.
    pub columns: [Option<Verdict>; COLUMNS],
    /// For each column that wins or loses, the winner's moves until four. Null also where that is not yet known.
    pub four_in: [Option<u8>; COLUMNS],
    pub best: Column,
    pub why: Text,
    /// The cells that `why` speaks of.
    pub cells: Vec<Cell>,
    /// As `four_in`, but only for the columns that lose in 1 to 4.
    pub loses_within: [Option<u8>; COLUMNS],
}

impl Hint {
    /// `None` for a full column.
    pub fn values(&self) -> [Option<Value>; COLUMNS] {
        std::array::from_fn(|index| Some(Value { verdict: self.columns[index]?, moves: self.four_in[index] }))
    }

    pub fn is_exact(&self) -> bool {
        self.values().into_iter().flatten().all(Value::is_exact)
    }
}

/// What the coach says of any position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Analysis {
    pub moves: Moves,
    /// For the player to move; null once the round is over.
    pub hint: Option<Hint>,
    /// The four on the board, if there is one.
    pub winning: Vec<Cell>,
}

impl Analysis {
    /// One that is not is followed by one that is.
    pub fn is_exact(&self) -> bool {
        self.hint.as_ref().is_none_or(Hint::is_exact)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Tip {
    Centre,
    Block,
    DoubleThreat,
    LandingSpace,
    Diagonal,
}

/// What a round has to teach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lesson {
    pub moves: Moves,
    /// How the round ended; null if it has not.
    pub reason: Option<Reason>,
    pub winner: Option<Player>,
    /// For each move, who then wins with perfect play; null for a draw. Before the first move it is Player 1.
    pub leaders: Vec<Option<Player>>,
    /// The number of the move that decided the round, if one did. Its moment is the first.
    pub key: Option<u8>,
    /// In the order to show: the leading ones, then the rest in the order played.
    pub moments: Vec<Moment>,
    /// How many of `moments` lead: at most three.
    pub leading: u8,
    pub summary: Text,
    /// The position before the key move, to try again.
    pub puzzle: Option<Puzzle>,
}

/// One move that is worth a look.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Moment {
    /// Counted from 1.
    #[serde(rename = "move")]
    pub number: u8,
    pub by: Player,
    pub kind: MomentKind,
    /// What to ask on the position before the move, so that a learner can think first. Null for one that was well played.
    pub task: Option<Text>,
    /// Every column that would have done the job. Empty for a move that was well played.
    pub better: Vec<Column>,
    /// The position before the move makes a fair puzzle: the reason shows on the board, and most columns are wrong.
    pub is_puzzle: bool,
    /// The columns that follow the move and show what it leads to: at most seven, and none where that is far off.
    pub line: Moves,
    /// The cells that `text` speaks of.
    pub cells: Vec<Cell>,
    pub text: Text,
    pub tip: Option<Tip>,
    /// The four on the board at the end of `line`, if there is one.
    pub four: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum MomentKind {
    /// The player could have made four.
    MissedFour,
    /// The opponent's four was left open.
    MissedBlock,
    /// The opponent can make four on top of the disc.
    LandingSpace,
    /// The player could have made two threats, side by side or one on top of the other.
    MissedDoubleThreat,
    /// The opponent can now make two such threats.
    AllowedDoubleThreat,
    /// The player could have forced a four within a few discs.
    MissedWin,
    /// The opponent can now force a four within a few discs.
    AllowedWin,
    /// The player will run out of safe moves, and have to drop under the opponent's threat.
    NoSafeMoves,
    /// The centre column was better.
    Centre,
    /// Only a deep search shows why the move was a mistake. It has no cells.
    Deep,
    /// What the winner did well.
    WellPlayed,
}

/// A position in which the player to move has something to find.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Puzzle {
    pub moves: Moves,
    pub tip: Option<Tip>,
    pub task: Text,
    /// Every column that does the job.
    pub answers: Vec<Column>,
}

impl Puzzle {
    /// Grades run from 0 to this. A right first try leads one up, and a wrong one one down.
    pub const HARDEST: u8 = 12;
    /// From this grade on a puzzle does not name its theme, and has [`Self::PLAIN_TASK`].
    pub const FIRST_UNNAMED: u8 = 3;
    pub const PLAIN_TASK: &str = "Find the best move.";
}

/// The coach's answer to a move that a learner tried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TriedMove {
    /// They end with the try.
    pub moves: Moves,
    /// Whether the try keeps a win or a draw, or holds out in a position that is lost.
    pub right: bool,
    /// Every column loses with perfect play, soon or not.
    pub lost: bool,
    /// The opponent can force a four soon whatever is tried here, so the job is only to last.
    #[serde(default)]
    pub too_late: bool,
    pub text: Text,
    /// The cells that `text` speaks of.
    pub cells: Vec<Cell>,
    /// Where the coach drops next; null if the try ended the round.
    pub answer: Option<Column>,
    /// Whether the round is over after the try and the answer.
    pub over: bool,
    /// Null while the round goes on, and for a draw.
    pub winner: Option<Player>,
    /// The winner's four.
    pub winning: Vec<Cell>,
}
