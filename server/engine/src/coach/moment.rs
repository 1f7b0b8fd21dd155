//! Tells one moment of a lesson in a child's words: a mistake, or what the winner did well.

use four_protocol::{Moment, MomentKind, Moves, Player, Value, Verdict};
use four_rules::{Board, bits};

use super::Played;
use super::job::{Aim, Job, SOON};
use super::line::Line;
use super::mistake::{Explanation, Mistake, explain};
use super::patterns::{Shape, Trap, columns_of};
use super::puzzle::task;
use super::values::{self, Resistance};
use super::words::{describe_spot, name_cell, name_columns};
use crate::cancel::Cancelled;
use crate::solver::Solver;

/// For a move that did not do its `job`.
pub fn of_mistake(solver: &mut Solver, played: Played, job: &Job, names: [&str; 2]) -> Result<Moment, Cancelled> {
    let Explanation { mistake, punishment } = explain(solver, played, &job.columns)?;
    let name = names[played.by().index()];
    let opponent = names[played.by().other().index()];
    let better = what_was_better(solver, &mistake, played, job)?;
    // A child cannot follow a longer line on the board.
    let shown = if punishment.discs() <= SOON { punishment } else { Line::default() };

    Ok(Moment {
        number: played.number(),
        by: played.by(),
        kind: mistake.kind(),
        task: Some(task(job.aim, mistake.tip()).into()),
        better: job.columns.clone(),
        is_puzzle: !mistake.is_far_off() && 2 * job.columns.len() < played.position.moves().count(),
        line: shown.columns.into_iter().collect(),
        cells: bits::cells(mistake.cells()).collect(),
        text: format!("{} {better}", what_happened(&mistake, played, name, opponent)).into(),
        tip: mistake.tip(),
        four: bits::cells(shown.four).collect(),
    })
}

fn what_happened(mistake: &Mistake, played: Played, name: &str, opponent: &str) -> String {
    let column = played.column;
    match mistake {
        Mistake::MissedFour(lines) if lines.only_diagonal => format!("{name} missed four in a row on a diagonal."),
        Mistake::MissedFour(_) => format!("{name} missed four in a row."),
        Mistake::MissedBlock { gaps, lines } => {
            let four = if lines.only_diagonal { "a diagonal four" } else { "four" };
            format!("{name} did not block, so {opponent} can make {four} in {}.", name_columns(*gaps))
        }
        Mistake::LandingSpace(_) => {
            format!("{name} dropped in column {column}, so {opponent} can land on top and make four.")
        }
        Mistake::MissedDoubleThreat(trap) => {
            format!("{name} missed a double threat: column {} makes {}.", trap.column, two_ways(trap.shape))
        }
        Mistake::AllowedDoubleThreat(trap) => {
            let ways = two_ways(trap.shape);
            format!("{name} allowed a double threat: {opponent} can drop in column {} and get {ways}.", trap.column)
        }
        Mistake::MissedWin(_) => format!("{name} missed a sure win."),
        Mistake::AllowedWin(line) => {
            let (start, value) = (name_columns(line.start), line.value(Verdict::Loss));
            format!("{name} walked into a trap: column {column} {value}, when {opponent} starts in {start}.")
        }
        Mistake::MissedWaitingWin(line) => {
            let spot = name_cell(line.finish);
            format!("{name} missed a win: {opponent} could be left with no safe move, under a winning spot in {spot}.")
        }
        Mistake::NoSafeMoves { spot, .. } => {
            format!("{name} will run out of safe moves. {}", describe_spot(*spot, opponent, name))
        }
        Mistake::Centre(_) => {
            format!("{name} played away from the middle, where a disc has the most ways to make four.")
        }
        Mistake::Deep => {
            let slip = if played.available == Verdict::Win { "win" } else { "draw" };
            format!("{name} let a {slip} slip: column {column} {}.", Value { verdict: played.achieved, moves: None })
        }
    }
}

fn two_ways(shape: Shape) -> &'static str {
    if shape == Shape::Stacked { "two winning spots, one on top of the other" } else { "two ways to win at once" }
}

fn what_was_better(solver: &mut Solver, mistake: &Mistake, played: Played, job: &Job) -> Result<String, Cancelled> {
    let moves = match (job.aim, mistake) {
        (Aim::HoldOut | Aim::Delay(_), _) => return Ok(Resistance::of(solver, played.position)?.say()),
        (Aim::MakeFour, _) => Some(1),
        (Aim::SetTrap, _) => Some(2),
        (Aim::Win, Mistake::MissedWin(line)) => {
            return Ok(values::say_with_caveat(&columns_of(line.start), line.value(Verdict::Win)));
        }
        (Aim::Win | Aim::Draw, _) => None,
    };
    Ok(values::say_with_caveat(&job.columns, Value { verdict: played.available, moves }))
}

/// The trap that ended the round, if one did. Taking a four that the loser left open is no feat.
pub fn praise(board: &Board, story: &[Played], winner: Player, names: [&str; 2]) -> Option<Moment> {
    let made_four = !board.winning_cells().is_empty();
    let played = story.iter().rev().filter(|played| played.by() == winner).nth(usize::from(made_four))?;
    // A trap is no credit to a player who had a four to take instead.
    if played.position.wins() != 0 {
        return None;
    }
    let trap = Trap::set_by(played.position, played.column)?;
    let rest: Moves = board.moves().iter().skip(played.number().into()).copied().collect();
    Some(Moment {
        number: played.number(),
        by: winner,
        kind: MomentKind::WellPlayed,
        task: None,
        better: Vec::new(),
        is_puzzle: false,
        line: rest,
        cells: bits::cells(trap.cells()).collect(),
        text: describe_trap(trap, names[winner.index()], names[winner.other().index()]).into(),
        tip: Some(trap.shape.tip()),
        four: board.winning_cells(),
    })
}

fn describe_trap(trap: Trap, name: &str, loser: &str) -> String {
    let columns = name_columns(trap.gaps);
    match trap.shape {
        Shape::TwoColumns => {
            format!("{name} made a double threat, in {columns}. {loser} could block only one. Well done!")
        }
        Shape::Stacked => {
            format!(
                "{name} made two winning spots in {columns}, one on top of the other. No block could stop both. Well done!"
            )
        }
        Shape::NoSafeMove if trap.gaps.count_ones() == 1 => {
            let spot = name_cell(trap.gaps);
            format!(
                "{name} left {loser} with no safe move. The only place to drop was under the winning spot in {spot}. Well done!"
            )
        }
        Shape::NoSafeMove => {
            format!("{name} left {loser} with no safe move: any disc lands under a winning spot. Well done!")
        }
    }
}
