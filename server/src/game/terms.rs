//! How a game stands under its terms: the score of its match, and the time on its clock.

use std::time::Duration;

use four_protocol::{BestOf, Player, TimeControl};

use super::round::{Round, Score};
use super::seat::{BySeat, Seat};

/// Each player's first disc of a round is off the clock: it costs no time and earns none.
pub const FREE_DISCS: usize = 2;
/// An undo alone never makes a player lose on time.
const LEAST_AFTER_UNDO: Duration = Duration::from_secs(1);

/// Its score follows the current round's recorded result, so an undo needs no care here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchScore {
    pub best_of: BestOf,
    /// Of its rounds before the current one.
    pub earlier: Score,
}

impl MatchScore {
    pub fn new(best_of: BestOf) -> Self {
        Self { best_of, earlier: Score::default() }
    }

    pub fn winner(&self, round: &Round) -> Option<Seat> {
        self.winner_at(self.earlier + round.score())
    }

    /// Who cannot be caught at this score. Past the last round, that is whoever leads.
    pub fn winner_at(&self, score: Score) -> Option<Seat> {
        let rounds_left = u64::from(self.best_of.number()).saturating_sub(score.results());
        Seat::BOTH.into_iter().find(|&seat| score.wins[seat] > score.wins[!seat] + rounds_left)
    }

    /// The match in the round after `round`: a rematch, if it has been won.
    pub fn after(self, round: &Round) -> Self {
        match self.winner(round) {
            Some(_) => Self::new(self.best_of),
            None => Self { earlier: self.earlier + round.score(), ..self },
        }
    }

    pub fn on_the_wire(&self, round: &Round) -> four_protocol::Match {
        let score = self.earlier + round.score();
        let winner = self.winner(round).map(|seat| round.side(seat));
        let mut match_point = Vec::new();
        if winner.is_none() {
            // A win in a reopened round replaces its result.
            let before = if round.is_over() { score } else { self.earlier };
            let would_win = |seat| self.winner_at(before + Score::one_win(seat)) == Some(seat);
            match_point = Player::all().filter(|&side| would_win(round.seat(side))).collect();
        }
        let wins = round.by_side(score.wins);
        four_protocol::Match { best_of: self.best_of, wins, draws: score.draws, winner, match_point }
    }
}

/// The time that each player has left. The table decides when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameClock {
    pub control: TimeControl,
    pub left: BySeat<Duration>,
}

impl GameClock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, left: BySeat([Duration::from_secs(control.seconds().into()); 2]) }
    }

    /// `disc` counts the round's discs from 1.
    pub fn add_increment(&mut self, seat: Seat, disc: usize) {
        let increment = self.increment_for(disc);
        self.left[seat] += increment;
    }

    pub fn take_back_increment(&mut self, seat: Seat, disc: usize) {
        let left = self.left[seat];
        self.left[seat] = left.saturating_sub(self.increment_for(disc)).max(left.min(LEAST_AFTER_UNDO));
    }

    fn increment_for(&self, disc: usize) -> Duration {
        if disc > FREE_DISCS { Duration::from_secs(self.control.increment().into()) } else { Duration::ZERO }
    }
}
