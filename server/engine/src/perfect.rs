//! The perfect level: it always keeps the verdict, and spends a bounded effort on ending soon or lasting long.

use four_protocol::{Column, Verdict};

use crate::cancel::Cancelled;
use crate::lookahead::{self, Sight};
use crate::position::{Position, win_with};
use crate::solver::Solver;

/// Small enough that a player does not notice the wait.
const PACE_NODES: u64 = 250_000;

type Move = (Column, u64);

/// `None` on a full board.
pub fn choose(solver: &mut Solver, position: Position, seed: u64) -> Result<Option<Column>, Cancelled> {
    let ranked = lookahead::rank(position, Sight::TIE_BREAK, &mut lookahead::chance_at(position, seed), solver.cancel)?;
    let mut moves: Vec<Move> =
        ranked.into_iter().filter_map(|column| Some((column, position.landing(column)?))).collect();
    let verdict = solver.verdict(position)?;
    while let Some(&(_, landing)) = moves.first()
        && !solver.keeps(position, landing, verdict)?
    {
        moves.remove(0);
    }

    // From here on the first of `moves` keeps the verdict, so running out of nodes can only make a win slower or a
    // loss sooner.
    let mut hurried = Solver { node_limit: solver.nodes + PACE_NODES, ..*solver };
    _ = match verdict {
        Verdict::Win => hurry(&mut hurried, position, &mut moves),
        Verdict::Draw => Ok(()),
        Verdict::Loss => resist(&mut hurried, position, &mut moves),
    };
    solver.cancel.check()?;
    Ok(moves.first().map(|&(column, _)| column))
}

/// Looks ever further for a win, and puts the first that it finds at the front.
fn hurry(solver: &mut Solver, position: Position, moves: &mut [Move]) -> Result<(), Cancelled> {
    for score in (1..=win_with(position.discs() + 1)).rev() {
        for index in 0..moves.len() {
            if solver.achieves(position, moves[index].1, score)? {
                moves.swap(0, index);
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Looks ever further, and drops the first move for as long as it loses sooner than another.
fn resist(solver: &mut Solver, position: Position, moves: &mut Vec<Move>) -> Result<(), Cancelled> {
    'further: for score in (1..=win_with(position.discs() + 2)).rev() {
        for index in 0..moves.len() {
            if solver.achieves(position, moves[index].1, 1 - score)? {
                moves.drain(..index);
                continue 'further;
            }
        }
        return Ok(());
    }
    Ok(())
}
