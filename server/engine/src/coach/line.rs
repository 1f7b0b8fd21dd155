//! Plays a won position out to its four.

use four_protocol::{Column, Value, Verdict};
use four_rules::bits;

use super::patterns::{Shape, Trap, columns_of, traps};
use crate::cancel::Cancelled;
use crate::position::Position;
use crate::search::waiter_wins_by_pairing;
use crate::solver::Solver;

/// The moves of both players, from a position where the winner is to move.
#[derive(Clone, Default)]
pub struct Line {
    pub columns: Vec<Column>,
    /// Where the first disc lands.
    pub start: u64,
    /// Where the last disc lands, and the four that it makes.
    pub finish: u64,
    pub four: u64,
    /// The winner's move before the last, if that left no defence.
    pub trap: Option<Trap>,
}

impl Line {
    /// The four that the player to move makes on the lowest of `gaps`.
    pub fn at_once(position: Position, gaps: u64) -> Self {
        let gap = gaps & gaps.wrapping_neg();
        Self { columns: columns_of(gap), start: gap, finish: gap, four: bits::lines(position.mover | gap), trap: None }
    }

    /// The winner's discs in it.
    pub fn discs(&self) -> i32 {
        self.columns.len().div_ceil(2) as i32
    }

    /// Of the move that starts it, if `verdict` is a win, or else of the one that allows it.
    pub fn value(&self, verdict: Verdict) -> Value {
        Value { verdict, moves: Some(self.discs() as u8) }
    }

    pub fn loser_runs_out_of_safe_moves(&self) -> bool {
        self.trap.is_some_and(|trap| trap.shape == Shape::NoSafeMove)
    }
}

/// The quickest win against the longest defence, if it takes at most `horizon` of the winner's discs.
pub fn quickest_win(solver: &mut Solver, position: Position, horizon: i32) -> Result<Option<Line>, Cancelled> {
    let Some(discs) = solver.discs_to_win(position, horizon)? else { return Ok(None) };
    let score = position.score_of_win_in(discs);
    play_out(position, |now, winner_moves| {
        if winner_moves && let Some(trap) = traps(now).min_by_key(|trap| trap.shape) {
            return Ok(Some(trap.column));
        }
        let goal = if winner_moves { score } else { -score };
        for (column, landing) in now.moves() {
            if solver.achieves(now, landing, goal)? {
                return Ok(Some(column));
            }
        }
        Ok(None)
    })
}

/// A win that takes no search: the pairing rules prove it after each of the winner's moves.
pub fn waiting_win(position: Position) -> Result<Option<Line>, Cancelled> {
    play_out(position, |now, winner_moves| {
        let safe = now.safe_landings(now.waiter_threats());
        let fits =
            |landing| if winner_moves { waiter_wins_by_pairing(now.after(landing)) } else { landing & safe != 0 };
        Ok(now.moves().find(|&(_, landing)| fits(landing)).map(|(column, _)| column))
    })
}

/// Asks `choose` for each move that is not plain, and tells it whether the winner is to move. `None` if it has none.
fn play_out(
    mut position: Position,
    mut choose: impl FnMut(Position, bool) -> Result<Option<Column>, Cancelled>,
) -> Result<Option<Line>, Cancelled> {
    let first_threats = position.mover_threats();
    let mut line = Line::default();
    while line.four == 0 {
        let winner_moves = line.columns.len() % 2 == 0;
        let column = match plain_move(position, first_threats) {
            Some(column) => Some(column),
            None => choose(position, winner_moves)?,
        };
        let Some(column) = column else { return Ok(None) };
        let landing = position.landings() & bits::column(column);
        if line.columns.is_empty() {
            line.start = landing;
        }
        line.columns.push(column);
        line.finish = landing;
        line.four = bits::lines(position.mover | landing);
        if winner_moves && line.four == 0 {
            line.trap = Trap::set_by(position, column);
        }
        position = position.after(landing);
    }
    let winner_made_the_four = line.columns.len() % 2 == 1;
    Ok(winner_made_the_four.then_some(line))
}

/// A four, else a block, else any move where none is safe. That one goes under one of `first_threats` if it can,
/// because a learner can see those before the line is played.
fn plain_move(position: Position, first_threats: u64) -> Option<Column> {
    let first_of = |cells: u64| position.moves().find(|&(_, landing)| landing & cells != 0).map(|(column, _)| column);
    let none_is_safe = position.safe_landings(position.waiter_threats()) == 0;
    let unsafe_landings = if none_is_safe { position.landings() } else { 0 };
    let choices = [position.wins(), position.urgent_threats(), unsafe_landings & first_threats >> 1, unsafe_landings];
    choices.into_iter().find_map(first_of)
}
