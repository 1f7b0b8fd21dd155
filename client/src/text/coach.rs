//! The client's part of a review, a try or a puzzle. The reasons themselves are the engine's.

use std::cmp::Ordering;

use four_protocol::{Column, Hint, Moment, MomentKind, Moves, Player, Puzzle, Tip, TriedMove, Value};
use four_rules::{Board, Outcome};

use super::help::TIPS;
use super::{count, list};

pub const THINKING: &str = "The coach is thinking...";
pub const NO_MOMENTS: &str = "The coach has no move to point out in this round.";
pub const LINE_IS_OVER: &str = "This line has ended. Step back to try another column.";
pub const NOTHING_TO_TAKE_BACK: &str = "You have no try to take back.";
pub const CLOSED: &str = "The review is closed.";
pub const COPIED: &str = "The moves are on the clipboard, if your terminal allows that.";
pub const MISSED_BEFORE: &str = "You missed this one before.";

pub fn from_own_round(summary: &str, date: &str, number: usize) -> String {
    format!("Move {number} of your round: {summary} ({date}).")
}

/// The last of `shown` moves, in the round's `own` line or in another.
pub fn caption(line: &Moves, shown: usize, own: bool, names: &[String; 2]) -> String {
    let Some(earlier) = shown.checked_sub(1) else { return "The empty board.".into() };
    let of = if own { format!(" of {}", line.len()) } else { " of your line".into() };
    format!("Move {shown}{of}: {}, column {}.", names[Player::after(earlier).index()], line[earlier])
}

/// How a board stands, with a hint for the side on turn if there is one.
pub fn standing(board: &Board, hint: Option<&Hint>, names: &[String; 2]) -> String {
    let mover = &names[board.turn().index()];
    match (board.outcome(), hint) {
        (Some(Outcome::Won(winner)), _) => format!("{} has won.", names[winner.index()]),
        (Some(Outcome::Drawn), _) => "The board is full: a draw.".into(),
        (None, Some(hint)) => format!("{mover} to move. {}", hint.why),
        (None, None) => format!("{mover} to move."),
    }
}

/// In a word or three.
pub fn judgement(tried: &TriedMove) -> &'static str {
    match tried {
        TriedMove { right: false, .. } => "Not that one.",
        TriedMove { too_late: true, .. } => "Best try, but too late.",
        TriedMove { lost: true, .. } => "That holds out.",
        TriedMove { winner: Some(_), answer: None, .. } => "You win!",
        _ => "Right!",
    }
}

/// In two or three words.
pub fn kind(kind: MomentKind) -> &'static str {
    match kind {
        MomentKind::MissedFour => "missed four",
        MomentKind::MissedBlock => "missed block",
        MomentKind::LandingSpace => "helped them up",
        MomentKind::MissedDoubleThreat => "missed two ways",
        MomentKind::AllowedDoubleThreat => "two ways to lose",
        MomentKind::MissedWin => "missed win",
        MomentKind::AllowedWin => "into a trap",
        MomentKind::NoSafeMoves => "no safe moves",
        MomentKind::Centre => "off centre",
        MomentKind::WellPlayed => "well played",
        MomentKind::Deep => "hard to see",
    }
}

pub fn tip(tip: Tip) -> String {
    let number = match tip {
        Tip::Centre => 1,
        Tip::Block => 2,
        Tip::DoubleThreat => 3,
        Tip::LandingSpace => 4,
        Tip::Diagonal => 5,
    };
    format!("Tip {number}: {}", TIPS[number - 1])
}

pub fn most_missed(missed: Tip, times: u64) -> String {
    format!("Missed most often ({}): {}", count(times, "time"), tip(missed))
}

/// The moves that show what a moment leads to, for someone who cannot see them played.
pub fn line(moment: &Moment, names: &[String; 2]) -> Option<String> {
    let mover = |later: usize| &names[Player::after(usize::from(moment.number) + later).index()];
    let moves = moment.line.iter().enumerate().map(|(later, column)| format!("{} in column {column}", mover(later)));
    let ending = if moment.four.is_empty() { "" } else { ", and that is four" };
    (!moment.line.is_empty()).then(|| format!("It goes on: {}{ending}.", moves.collect::<Vec<_>>().join(", ")))
}

pub fn outlook(leader: Option<&str>) -> String {
    match leader {
        Some(leader) => format!("{leader} would win with perfect play."),
        None => "It would be a draw with perfect play.".into(),
    }
}

/// The coach's verdict on a try, and its own move.
pub fn tried(tried: &TriedMove) -> String {
    let learner = Player::after(tried.moves.len()).other();
    let answer = tried.answer.map(|column| match (tried.over, tried.winner) {
        (true, Some(winner)) if winner != learner => format!(" The coach drops in column {column}, and that is four."),
        (true, _) => format!(" The coach drops in column {column}, and the board is full."),
        (false, _) => format!(" The coach drops in column {column}."),
    });
    format!("{}{}", tried.text, answer.unwrap_or_default())
}

/// The value of every open column, the best first: "Column 4 wins in 3. Column 2 or 5 draws."
pub fn hint_columns(hint: &Hint) -> String {
    let values = hint.values();
    let mut distinct: Vec<Value> = values.into_iter().flatten().collect();
    distinct.sort();
    distinct.dedup();
    let sentence = |value: Value| {
        let columns = Column::all().filter(|column| values[column.index()] == Some(value));
        format!("Column {} {value}.", list(columns, "or"))
    };
    distinct.into_iter().rev().map(sentence).collect::<Vec<_>>().join(" ")
}

/// How a set of puzzles went, and what the next will be like.
pub fn set_summary(before: u8, after: u8) -> String {
    let hardest = Puzzle::HARDEST;
    match after.cmp(&before) {
        Ordering::Greater => format!("You went up from grade {before} to grade {after} of {hardest}."),
        Ordering::Equal => format!("You stay at grade {after} of {hardest}."),
        Ordering::Less => format!("The next set is easier: grade {after} of {hardest}."),
    }
}
