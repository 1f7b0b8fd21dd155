//! Judges a move that a learner tries, and answers it.

use four_protocol::{TriedMove, Verdict};
use four_rules::{Board, Outcome, bits};

use super::Played;
use super::job::{FOLLOWABLE, Job};
use super::mistake::{Mistake, explain};
use super::patterns::{Shape, Trap, lines_through};
use super::values::{self, Resistance};
use super::words::{describe_spot, name_columns};
use crate::cancel::Cancelled;
use crate::perfect;
use crate::position::Position;
use crate::solver::{Solver, opposite};

/// `None` for an empty board.
pub fn judge_try(solver: &mut Solver, board: &Board) -> Result<Option<TriedMove>, Cancelled> {
    let mut before = board.clone();
    let Some(column) = before.undo() else { return Ok(None) };
    let position = Position::from(&before);
    let achieved = opposite(solver.verdict(board.into())?);
    let played = Played { position, column, available: solver.verdict(position)?, achieved };
    let job = Job::of(solver, position)?;

    let mut tried = TriedMove {
        moves: board.moves().clone(),
        right: achieved == Verdict::Win || job.columns.contains(&column),
        lost: job.aim.is_lost(),
        too_late: job.aim.is_too_late(),
        ..TriedMove::default()
    };
    let (text, cells) = if !tried.right {
        let explanation = explain(solver, played, &job.columns)?;
        // The coach plays what its sentence says that it can.
        tried.answer = explanation.punishment.columns.first().copied();
        let text = format!("{} {}", correct(&explanation.mistake), worth(solver, played)?);
        (text, explanation.mistake.cells())
    } else if let Some(remark) = finish(played) {
        remark
    } else {
        approve(solver, played)?
    };
    tried.text = text.into();
    tried.cells = bits::cells(cells).collect();
    if tried.answer.is_none() && board.outcome().is_none() {
        tried.answer = perfect::choose(solver, played.next(), 0)?;
    }
    record_outcome(&mut tried, board);
    Ok(Some(tried))
}

fn record_outcome(tried: &mut TriedMove, board: &Board) {
    let mut end = board.clone();
    tried.answer = tried.answer.filter(|&answer| end.drop_disc(answer).is_ok());
    tried.over = end.outcome().is_some();
    tried.winning = end.winning_cells();
    if let Some(Outcome::Won(winner)) = end.outcome() {
        tried.winner = Some(winner);
    }
}

/// The sentence and the cells for a right try that ends the round, or is the quickest way to make that certain.
fn finish(played: Played) -> Option<(String, u64)> {
    let (position, landing) = (played.position, played.landing());
    if position.wins() & landing != 0 {
        return Some(("Yes! You made four in a row.".into(), lines_through(position.mover, landing).cells));
    }
    if played.next().landings() == 0 {
        return Some(("You filled the board. It is a draw.".into(), landing));
    }
    if position.wins() != 0 {
        return None;
    }
    let trap = Trap::set_by(position, played.column)?;
    let columns = name_columns(trap.gaps);
    let text = match trap.shape {
        Shape::TwoColumns => format!("Yes! You can win in {columns}, and the coach can block only one."),
        Shape::Stacked => format!("Yes! The coach must block {columns}, and then you win on top."),
        Shape::NoSafeMove => "Yes! Wherever the coach drops, you win on top.".into(),
    };
    Some((text, trap.cells()))
}

/// The sentence and the cells for any other right try.
fn approve(solver: &mut Solver, played: Played) -> Result<(String, u64), Cancelled> {
    let (position, landing) = (played.position, played.landing());
    if played.achieved == Verdict::Win
        && let Some(fewest) = solver.discs_to_win(position, FOLLOWABLE)?
        && !solver.achieves(position, landing, position.score_of_win_in(fewest))?
    {
        let value = values::quick_one(solver, position, landing, Verdict::Win)?;
        let how_soon = value.moves.map(|moves| format!(", in {moves}")).unwrap_or_default();
        let text = format!(
            "Column {} wins too{how_soon}{}, and there is a quicker way.",
            played.column,
            values::caveat(value)
        );
        return Ok((text, landing));
    }
    let blocks = position.urgent_threats() & landing != 0;
    let opening = match (played.achieved, blocks) {
        (Verdict::Loss, true) => "You blocked. ",
        (Verdict::Loss, false) => "",
        (_, true) => "Good block! ",
        (_, false) => "Good move! ",
    };
    let cells = if blocks { lines_through(position.waiter(), landing).cells } else { landing };
    Ok((format!("{opening}{}", worth(solver, played)?), cells))
}

/// What the try is worth. Where every column loses it says so, and which lasts longest.
fn worth(solver: &mut Solver, played: Played) -> Result<String, Cancelled> {
    let Played { position, column, available, achieved } = played;
    if available != Verdict::Loss {
        let value = values::quick_one(solver, position, played.landing(), achieved)?;
        return Ok(values::say_with_caveat(&[column], value));
    }
    let resistance = Resistance::of(solver, position)?;
    if resistance.columns.contains(&column) {
        return Ok(resistance.say());
    }
    let best = solver.score(position)?;
    let value = values::of_score(position, -solver.score_near(played.next(), -best)?);
    Ok(format!("{} {}", values::say(&[column], value), resistance.say()))
}

/// Says what is wrong with a try. Where it can, it leaves the right column for the learner to find.
fn correct(mistake: &Mistake) -> String {
    match mistake {
        Mistake::MissedFour(lines) if lines.only_diagonal => {
            "Look along the diagonals: you could have made four right away.".into()
        }
        Mistake::MissedFour(_) => "Look again: you could have made four right away.".into(),
        Mistake::MissedBlock { gaps, .. } => {
            format!("You did not block, so the coach can make four in {}.", name_columns(*gaps))
        }
        Mistake::LandingSpace(_) => "Careful: the coach can land on top of your disc and make four.".into(),
        Mistake::MissedDoubleThreat(_) => "Look again: you had a move that makes two winning spots at once.".into(),
        Mistake::AllowedDoubleThreat(trap) => {
            format!("Careful: column {} gives the coach two winning spots, and you cannot stop both.", trap.column)
        }
        Mistake::MissedWin(line) => format!("Look again: another column {}.", line.value(Verdict::Win)),
        Mistake::AllowedWin(line) => {
            format!("Careful: the coach has a trap that starts in {}.", name_columns(line.start))
        }
        Mistake::MissedWaitingWin(_) => "Look again: you could have made the coach run out of safe moves.".into(),
        Mistake::NoSafeMoves { spot, .. } => {
            format!("You will run out of safe moves. {}", describe_spot(*spot, "The coach", "you"))
        }
        Mistake::Centre(_) => "Try nearer the middle, where your disc has the most ways to make four.".into(),
        Mistake::Deep => "There is a better column, though the reason lies far ahead.".into(),
    }
}
