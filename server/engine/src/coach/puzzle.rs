//! Puzzles of every grade, and the task that any position sets.

use std::ops::RangeInclusive;

use fastrand::Rng;
use four_protocol::{Column, Puzzle, Tip, Verdict};
use four_rules::Board;

use super::job::{Aim, FOLLOWABLE, Job, keepers, losses_within};
use super::line::quickest_win;
use super::patterns::{Shape, columns_of, lines_through, traps};
use crate::cancel::Cancelled;
use crate::position::Position;
use crate::solver::Solver;

/// The themes of the grades that name them.
const THEMES: [[Tip; 2]; Puzzle::FIRST_UNNAMED as usize] =
    [[Tip::Block, Tip::Centre], [Tip::Diagonal, Tip::LandingSpace], [Tip::DoubleThreat, Tip::Diagonal]];

#[derive(Clone, Copy)]
enum Kind {
    Theme(Tip),
    /// Every winning column wins in this many moves.
    Attack(i32),
    /// Every wrong column loses within this many moves, and one takes that long.
    Defence(i32),
}

impl Kind {
    fn draw(grade: u8, chance: &mut Rng) -> Self {
        if let Some(themes) = THEMES.get(usize::from(grade)) {
            return Self::Theme(themes[chance.usize(..themes.len())]);
        }
        let moves = match grade {
            ..=4 => 2,
            5..=7 => 3,
            8..=10 => 4,
            _ => 5,
        };
        if chance.usize(..3) == 0 { Self::Defence(moves - 1) } else { Self::Attack(moves) }
    }

    /// Few enough to take in, and enough for the pattern to come up and its proof to be quick.
    fn discs(self) -> RangeInclusive<usize> {
        match self {
            Self::Theme(Tip::Centre) => 2..=6,
            Self::Theme(Tip::Block) => 5..=8,
            Self::Theme(Tip::DoubleThreat) => 4..=10,
            Self::Theme(Tip::Diagonal) => 10..=16,
            Self::Theme(Tip::LandingSpace) => 28..=32,
            Self::Attack(_) | Self::Defence(_) => 14..=24,
        }
    }
}

/// The same for the same `grade` and `seed`. Most of its columns are wrong, and it is never lost already.
pub fn puzzle(solver: &mut Solver, grade: u8, seed: u64) -> Result<Puzzle, Cancelled> {
    let mut chance = Rng::with_seed(seed);
    let kind = Kind::draw(grade, &mut chance);
    loop {
        solver.cancel.check()?;
        let board = random_board(chance.usize(kind.discs()), &mut chance);
        let position = Position::from(&board);
        let answers = match kind {
            Kind::Theme(tip) => plain_answers(tip, position),
            Kind::Attack(moves) => quickest_columns(solver, position, moves)?,
            Kind::Defence(moves) => surviving_columns(solver, position, moves)?,
        };
        if answers.is_empty() || 2 * answers.len() >= position.moves().count() {
            continue;
        }
        // What can be seen must be exactly what is right, or the puzzle would be unfair.
        let verdict = solver.verdict(position)?;
        if verdict == Verdict::Loss || keepers(solver, position, verdict)? != answers {
            continue;
        }
        let (tip, task) = match kind {
            Kind::Theme(tip) => (Some(tip), task(Job::of(solver, position)?.aim, Some(tip))),
            Kind::Attack(moves) => {
                let trap = quickest_win(solver, position, moves)?.and_then(|line| line.trap);
                (trap.map(|trap| trap.shape.tip()), Puzzle::PLAIN_TASK.into())
            }
            Kind::Defence(_) => (None, Puzzle::PLAIN_TASK.into()),
        };
        return Ok(Puzzle { moves: board.moves().clone(), tip, task: task.into(), answers });
    }
}

/// The puzzle of the position after `moves`, whose job is `job`.
pub fn pose(moves: &[Column], tip: Option<Tip>, job: &Job) -> Puzzle {
    Puzzle {
        moves: moves.iter().copied().collect(),
        tip,
        task: task(job.aim, tip).into(),
        answers: job.columns.clone(),
    }
}

/// What to look out for, and what to find.
pub fn task(aim: Aim, tip: Option<Tip>) -> String {
    let goal = match aim {
        Aim::MakeFour => "Make four in a row.",
        Aim::SetTrap => return "Find a column that wins in 2, whatever your opponent does.".into(),
        Aim::Win => "Find a column that wins.",
        Aim::Draw => "Find a column that draws.",
        Aim::HoldOut | Aim::Delay(_) => "Every column loses with perfect play, so find one that lasts.",
    };
    let advice = match tip {
        Some(Tip::Diagonal) if aim == Aim::MakeFour => "Look along the diagonals. ",
        Some(Tip::Block | Tip::Diagonal) => {
            let how = if tip == Some(Tip::Block) { "Stop it" } else { "Look along the diagonals" };
            let caveat =
                if aim.is_lost() { " Every column loses with perfect play, but one lasts longer." } else { "" };
            return format!("Your opponent is about to make four. {how}.{caveat}");
        }
        Some(Tip::Centre) => "Think where a disc has the most ways to make four. ",
        Some(Tip::LandingSpace) => "Mind what can land on top of a disc. ",
        Some(Tip::DoubleThreat) => "Look out for double threats. ",
        None => "",
    };
    format!("{advice}{goal}")
}

/// Random discs, none of which makes four. Only the last two may leave one to be made. It may stop early.
fn random_board(discs: usize, chance: &mut Rng) -> Board {
    let mut board = Board::default();
    for left in (0..discs).rev() {
        let position = Position::from(&board);
        let landings = if left < 2 { position.landings() } else { position.safe_landings(position.waiter_threats()) };
        let column = chance.choice(columns_of(landings & !position.wins()));
        if column.is_none_or(|column| board.drop_disc(column).is_err()) {
            break;
        }
    }
    board
}

/// The columns that `tip` alone points to, if the position shows that tip and nothing more urgent.
fn plain_answers(tip: Tip, position: Position) -> Vec<Column> {
    let wins = position.wins();
    let urgent = position.urgent_threats();
    let is_quiet = wins == 0 && urgent == 0;
    let has_trap = traps(position).next().is_some();
    match tip {
        Tip::Diagonal if urgent == 0 && lines_through(position.mover, wins).only_diagonal => columns_of(wins),
        Tip::Block if wins == 0 && !has_trap && !lines_through(position.waiter(), urgent).only_diagonal => {
            columns_of(urgent)
        }
        Tip::DoubleThreat if is_quiet && traps(position).all(|trap| trap.shape == Shape::TwoColumns) => {
            columns_of(traps(position).fold(0, |landings, trap| landings | trap.landing))
        }
        Tip::LandingSpace if is_quiet && !has_trap => columns_of(position.safe_landings(position.waiter_threats())),
        Tip::Centre if is_quiet && !has_trap && traps(position.passed()).next().is_none() => vec![Column::CENTRE],
        _ => Vec::new(),
    }
}

/// The columns that win in `moves`, if none is quicker and no block is forced.
fn quickest_columns(solver: &mut Solver, position: Position, moves: i32) -> Result<Vec<Column>, Cancelled> {
    let mut landings = 0;
    if position.urgent_threats() == 0 && solver.discs_to_win(position, moves)? == Some(moves) {
        for (_, landing) in position.moves() {
            if solver.achieves(position, landing, position.score_of_win_in(moves))? {
                landings |= landing;
            }
        }
    }
    Ok(columns_of(landings))
}

/// The columns that do not lose within `moves`, if another loses in just that many and there is no win to look for.
fn surviving_columns(solver: &mut Solver, position: Position, moves: i32) -> Result<Vec<Column>, Cancelled> {
    let losses = losses_within(solver, position, moves)?;
    if !losses.contains(&Some(moves)) || solver.discs_to_win(position, FOLLOWABLE)?.is_some() {
        return Ok(Vec::new());
    }
    Ok(columns_of(position.landings()).into_iter().filter(|column| losses[column.index()].is_none()).collect())
}
