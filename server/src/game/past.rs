//! A game's past rounds as its players see them: handed out for their history, and handed in where the host lacks them.

use four_protocol::{FinishedRound, Player};
use four_rules::Board;

use super::copy::is_date;
use super::{Finish, Game, Round, Seat};

impl Game {
    /// `round` for the history of the person in `seat`. `None` for one without a result.
    pub fn finished_round(&self, round: &Round, seat: Seat) -> Option<FinishedRound> {
        let result = round.result.as_ref()?;
        let [Some(one), Some(two)] = [Player::ONE, Player::TWO].map(|side| self.seats[round.seat(side)].as_ref())
        else {
            return None;
        };
        Some(FinishedRound {
            id: result.id,
            finishes: result.finishes,
            game: self.id,
            table: self.table.clone(),
            round: round.number,
            you: round.side(seat),
            people: [one.person, two.person],
            names: [one.name.clone(), two.name.clone()],
            winner: result.winner,
            reason: result.reason,
            moves: result.moves.clone(),
            winning: Board::replay(&result.moves).ok()?.winning_cells(),
            date: result.date,
            step: result.step,
        })
    }

    /// Counts in those of `offered` that belong to this game and fit its score, and returns them to be saved. `held`
    /// is what the store has under their numbers.
    pub fn add_rounds(&mut self, offered: &[FinishedRound], by: Seat, held: &[Round]) -> Vec<Round> {
        let held_result = |number| held.iter().find(|round| round.number == number && round.result.is_some());
        let mut rounds: Vec<Round> = offered.iter().filter_map(|round| self.checked_round(round, by)).collect();
        // A newer result may free the room in the score that another round needs.
        rounds.sort_by_key(|round| held_result(round.number).is_none());
        let mut added: Vec<Round> = Vec::new();
        for round in rounds {
            let others = match held_result(round.number) {
                Some(old) if supersedes(&round, old) => self.stored.without(old.score()),
                Some(_) => None,
                None => Some(self.stored),
            };
            let stored = others.map(|others| others + round.score());
            if let Some(stored) = stored
                && self.earlier.without(stored).is_some()
                && added.iter().all(|other| other.number != round.number)
            {
                self.stored = stored;
                added.push(round);
            }
        }
        added
    }

    fn checked_round(&self, shown: &FinishedRound, by: Seat) -> Option<Round> {
        let is_of_this_copy = shown.step.is_none_or(|step| self.trail.may_include(step));
        if !(1..self.round.number).contains(&shown.round) || !is_of_this_copy || !is_date(shown.date) {
            return None;
        }
        let FinishedRound { id, finishes, winner, reason, date, step, .. } = *shown;
        let finish = Finish { id, finishes: finishes.max(1), winner, reason, moves: shown.moves.clone(), date, step };
        let starter = if shown.you == Player::ONE { by } else { !by };
        Round::replay(shown.round, starter, &shown.moves, Some(finish)).ok()
    }
}

fn supersedes(new: &Round, old: &Round) -> bool {
    let (Some(later), Some(earlier)) = (&new.result, &old.result) else { return false };
    !old.is_final && later.id == earlier.id && later.finishes > earlier.finishes
}
