//! Finds the move that lost a round.

use four_protocol::Player;

use super::Played;
use super::job::{Aim, Job, SOON};
use super::mistake::explain;
use crate::cancel::Cancelled;
use crate::solver::Solver;

/// The number of the loser's last move that turned the verdict to a loss, or that lost soon when it need not have.
///
/// Where that is a far-off mistake or there is none, a later move that made a near loss quicker teaches more.
pub fn last_giveaway(solver: &mut Solver, story: &[Played], loser: Player) -> Result<Option<u8>, Cancelled> {
    let mut quickened = None;
    for &played in story.iter().rev().filter(|played| played.by() == loser) {
        if played.changed_the_verdict() {
            let gives_way = quickened.is_some() && is_far_off(solver, played)?;
            return Ok(if gives_way { quickened } else { Some(played.number()) });
        }
        let Some(discs) = solver.discs_to_win(played.next(), SOON)? else { continue };
        match Job::of(solver, played.position)?.aim {
            aim if !aim.is_too_late() => return Ok(Some(played.number())),
            Aim::Delay(longest) if longest > discs && quickened.is_none() => quickened = Some(played.number()),
            _ => {}
        }
    }
    Ok(quickened)
}

fn is_far_off(solver: &mut Solver, played: Played) -> Result<bool, Cancelled> {
    let job = Job::of(solver, played.position)?;
    Ok(explain(solver, played, &job.columns)?.mistake.is_far_off())
}
