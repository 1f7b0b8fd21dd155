//! What a position asks of the player to move. Lessons, tries and puzzles all take their right answers from here.

use four_protocol::{COLUMNS, Column, Verdict};

use super::patterns::{columns_of, traps};
use crate::cancel::Cancelled;
use crate::position::Position;
use crate::solver::Solver;

/// A four that can be forced within this many of its player's own discs is near enough for a beginner to see.
pub const SOON: i32 = 4;
/// The longest forced win, in the winner's discs, that a learner is asked to find or to avoid.
pub const FOLLOWABLE: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    MakeFour,
    SetTrap,
    Win,
    Draw,
    /// The position is lost, but some column lasts longer than a learner can follow.
    HoldOut,
    /// No column holds out. After the best ones, the opponent needs this many discs.
    Delay(i32),
}

impl Aim {
    pub fn is_lost(self) -> bool {
        matches!(self, Self::HoldOut | Self::Delay(_))
    }

    /// Whether the opponent can force a four soon, whatever the player does.
    pub fn is_too_late(self) -> bool {
        matches!(self, Self::Delay(..=SOON))
    }
}

pub struct Job {
    pub aim: Aim,
    /// Every column that does it, from the left.
    pub columns: Vec<Column>,
}

impl Job {
    /// The round must not be over.
    pub fn of(solver: &mut Solver, position: Position) -> Result<Self, Cancelled> {
        if position.wins() != 0 {
            return Ok(Self { aim: Aim::MakeFour, columns: columns_of(position.wins()) });
        }
        let mut columns: Vec<_> = traps(position).map(|trap| trap.column).collect();
        if !columns.is_empty() {
            columns.sort();
            return Ok(Self { aim: Aim::SetTrap, columns });
        }
        let verdict = solver.verdict(position)?;
        let aim = match verdict {
            Verdict::Win => Aim::Win,
            Verdict::Draw => Aim::Draw,
            Verdict::Loss => return Self::of_lost(solver, position),
        };
        Ok(Self { aim, columns: keepers(solver, position, verdict)? })
    }

    fn of_lost(solver: &mut Solver, position: Position) -> Result<Self, Cancelled> {
        let losses = losses_within(solver, position, FOLLOWABLE)?;
        let losing_in = |discs: Option<i32>| -> Vec<Column> {
            let open = columns_of(position.landings());
            open.into_iter().filter(|column| losses[column.index()] == discs).collect()
        };
        let lasting = losing_in(None);
        if !lasting.is_empty() {
            return Ok(Self { aim: Aim::HoldOut, columns: lasting });
        }
        let longest = losses.into_iter().flatten().max().unwrap_or(1);
        // Even where nothing helps, block: the opponent may not have seen their other threat.
        let blocks = columns_of(position.urgent_threats());
        let columns = if blocks.is_empty() { losing_in(Some(longest)) } else { blocks };
        Ok(Self { aim: Aim::Delay(longest), columns })
    }
}

/// The columns that do as well as `verdict`, from the left.
pub fn keepers(solver: &mut Solver, position: Position, verdict: Verdict) -> Result<Vec<Column>, Cancelled> {
    let mut columns = Vec::new();
    for (column, landing) in position.moves() {
        if solver.keeps(position, landing, verdict)? {
            columns.push(column);
        }
    }
    columns.sort();
    Ok(columns)
}

/// For each column that loses within `horizon`, the discs that the opponent then needs.
pub fn losses_within(
    solver: &mut Solver,
    position: Position,
    horizon: i32,
) -> Result<[Option<i32>; COLUMNS], Cancelled> {
    let mut losses = [None; COLUMNS];
    for (column, landing) in position.moves() {
        losses[column.index()] = solver.discs_to_win(position.after(landing), horizon)?;
    }
    Ok(losses)
}
