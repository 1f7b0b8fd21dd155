//! Tells one mistake of a lesson in a child's words.

use four_protocol::{Moment, Value, Verdict};
use four_rules::bits;

use super::job::{Aim, Job, SOON};
use super::line::Line;
use super::patterns::{Shape, columns_of};
use super::puzzle::task;
use super::reason::{Explanation, Reason, explain};
use super::story::Played;
use super::values::{self, Resistance};
use super::words::{describe_spot, name_cell, name_columns};
use crate::cancel::Cancelled;
use crate::solver::Solver;

/// For a move that did not do its `job`.
pub fn mistake(solver: &mut Solver, played: Played, job: &Job, names: [&str; 2]) -> Result<Moment, Cancelled> {
    let Explanation { reason, punishment } = explain(solver, played, &job.columns)?;
    let name = names[played.by().index()];
    let opponent = names[played.by().other().index()];
    let better = what_was_better(solver, &reason, played, job)?;
    // A child cannot follow a longer line on the board.
    let shown = if punishment.discs() <= SOON { punishment } else { Line::default() };

    Ok(Moment {
        number: played.number(),
        by: played.by(),
        kind: reason.kind(),
        task: Some(task(job.aim, reason.tip()).into()),
        better: job.columns.clone(),
        line: shown.columns.into_iter().collect(),
        cells: bits::cells(reason.cells()).collect(),
        text: format!("{} {better}", what_happened(&reason, played, name, opponent)).into(),
        tip: reason.tip(),
        four: bits::cells(shown.four).collect(),
    })
}

fn what_happened(reason: &Reason, played: Played, name: &str, opponent: &str) -> String {
    let column = played.column;
    match reason {
        Reason::MissedFour(lines) if lines.only_diagonal => format!("{name} missed four in a row on a diagonal."),
        Reason::MissedFour(_) => format!("{name} missed four in a row."),
        Reason::MissedBlock { gaps, lines } => {
            let four = if lines.only_diagonal { "a diagonal four" } else { "four" };
            format!("{name} did not block, so {opponent} can make {four} in {}.", name_columns(*gaps))
        }
        Reason::LandingSpace(_) => {
            format!("{name} dropped in column {column}, so {opponent} can land on top and make four.")
        }
        Reason::MissedDoubleThreat(trap) => {
            format!("{name} missed a double threat: column {} makes {}.", trap.column, two_ways(trap.shape))
        }
        Reason::AllowedDoubleThreat(trap) => {
            let ways = two_ways(trap.shape);
            format!("{name} allowed a double threat: {opponent} can drop in column {} and get {ways}.", trap.column)
        }
        Reason::MissedWin(_) => format!("{name} missed a sure win."),
        Reason::AllowedWin(line) => {
            let (start, value) = (name_columns(line.start), line.value(Verdict::Loss));
            format!("{name} walked into a trap: column {column} {value}, when {opponent} starts in {start}.")
        }
        Reason::MissedWaitingWin(line) => {
            let spot = name_cell(line.finish);
            format!("{name} missed a win: {opponent} could be left with no safe move, under a winning spot in {spot}.")
        }
        Reason::NoSafeMoves { spot, .. } => {
            format!("{name} will run out of safe moves. {}", describe_spot(*spot, opponent, name))
        }
        Reason::Centre(_) => {
            format!("{name} played away from the middle, where a disc has the most ways to make four.")
        }
        Reason::Deep => {
            let slip = if played.available == Verdict::Win { "win" } else { "draw" };
            format!("{name} let a {slip} slip: column {column} {}.", Value { verdict: played.achieved, moves: None })
        }
    }
}

fn two_ways(shape: Shape) -> &'static str {
    if shape == Shape::Stacked { "two winning spots, one on top of the other" } else { "two ways to win at once" }
}

fn what_was_better(solver: &mut Solver, reason: &Reason, played: Played, job: &Job) -> Result<String, Cancelled> {
    let moves = match (job.aim, reason) {
        (Aim::HoldOut | Aim::Delay(_), _) => return Ok(Resistance::of(solver, played.position)?.say()),
        (Aim::MakeFour, _) => Some(1),
        (Aim::SetTrap, _) => Some(2),
        (Aim::Win, Reason::MissedWin(line)) => {
            return Ok(values::say_with_caveat(&columns_of(line.start), line.value(Verdict::Win)));
        }
        (Aim::Win | Aim::Draw, _) => None,
    };
    Ok(values::say_with_caveat(&job.columns, Value { verdict: played.available, moves }))
}
