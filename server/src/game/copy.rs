//! A copy of a game that a player has carried here: whether it is possible, and how it stands to another.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use four_protocol::{COLUMNS, CarriedGame, Player, ROWS, Relation, ResultId, digest_of};

use super::{BySeat, Clock, Finish, Game, Match, Round, Score, Seat, Stamp};

const MOST_ROUNDS: u64 = 1_000_000;
const MOST_MOVES: u64 = 100_000_000;
const END_OF_YEAR_9999: u64 = 253_402_300_799;
const DISCS_IN_A_DRAW: u64 = (COLUMNS * ROWS) as u64;

/// A copy that has passed the rules. Until it has a table, Player 1 is in seat A.
#[derive(Clone, PartialEq, Eq)]
pub struct CheckedCopy {
    pub shown: CarriedGame,
    round: Round,
    earlier: Score,
    best_of: Option<Match>,
    clock: Option<Clock>,
}

impl CheckedCopy {
    pub fn new(shown: &CarriedGame) -> Result<Self> {
        ensure!((1..=MOST_ROUNDS).contains(&shown.round), "its round must be 1 to 1,000,000");
        ensure!(shown.total_moves <= MOST_MOVES, "it has more than 100,000,000 moves");
        let dates = [shown.played_at, shown.result.and_then(|result| result.date)];
        ensure!(dates.into_iter().all(is_date), "its date is not in seconds");
        let round = Round::replay(shown.round, Seat::A, &shown.moves, finish_of(shown))?;
        let score = Score { wins: BySeat(shown.wins), draws: shown.draws };
        let earlier = score.without(round.score()).context("its score leaves out this round's result")?;
        ensure!(earlier.results() < round.number, "its score needs more rounds than it has");
        let least_moves = earlier.draws * DISCS_IN_A_DRAW + round.discs() as u64;
        ensure!(least_moves <= shown.total_moves, "its score needs more moves than it has");
        let best_of = shown.match_score.as_ref().map(|shown| match_of(shown, &round, earlier)).transpose()?;
        let clock = shown.clock.map(|shown| clock_of(shown, &round)).transpose()?;
        Ok(Self { shown: shown.clone(), round, earlier, best_of, clock })
    }

    /// `game` with this play in place of its own, and none of its past rounds. Its table and its people stay.
    pub fn seated_at(&self, game: &Game, carrier: Seat) -> Game {
        let starter = if self.shown.side == Player::ONE { carrier } else { !carrier };
        let round = Round { starter, ..self.round.clone() };
        let reseated = |score: Score| Score { wins: round.by_seat(score.wins.0), ..score };
        Game {
            id: self.shown.id,
            trail: self.shown.trail.clone(),
            rev: game.rev + 1,
            total_moves: self.shown.total_moves,
            earlier: reseated(self.earlier),
            stored: Score::default(),
            best_of: self.best_of.map(|best_of| Match { earlier: reseated(best_of.earlier), ..best_of }),
            clock: self.clock.map(|clock| Clock { left: round.by_seat(clock.left.0), ..clock }),
            colours_swapped: self.shown.swapped,
            round,
            ..game.clone()
        }
    }
}

impl Game {
    /// Whether `later` can take this game's place and lose nothing of it.
    pub fn gives_way_to(&self, later: &Self) -> bool {
        let is_earlier_copy =
            self.id == later.id && matches!(self.trail.compare(&later.trail), Relation::Earlier | Relation::Same);
        let fits = self.round.number <= later.round.number && later.earlier.without(self.stored).is_some();
        fits && (is_earlier_copy || !self.is_played())
    }

    /// Leaves its past rounds to the game that it gives way to. Returns its current round, if that is now one of them.
    pub fn hand_down_rounds(&self, later: &mut Self) -> Option<Round> {
        later.stored = self.stored;
        let with_current = self.stored + self.round.score();
        let is_past = self.round.number < later.round.number && self.round.result.is_some();
        // A result that the score has no room for was undone and replaced at the other host.
        if !is_past || later.earlier.without(with_current).is_none() {
            return None;
        }
        later.stored = with_current;
        Some(self.round.clone())
    }

    /// `later`, if `mover` could have got there from here without the opponent: by a disc, a forfeit, both or neither.
    /// Such a copy needs no agreement. It cannot shorten the opponent's time, nor lengthen the mover's.
    pub fn reached_alone(&self, later: &Self, mover: Seat) -> Option<Self> {
        let stamp =
            Stamp { sitting: 0, new_result: later.round.result.as_ref().map_or(ResultId(0), |r| r.id), date: 0 };
        let mut expected = self.clone();
        if let Some(&column) = later.round.board.moves().get(self.round.discs())
            && !self.round.is_over()
            && self.round.on_turn() == mover
        {
            expected.drop_disc(column, stamp).ok()?;
        }
        if let Some(result) = &later.round.result
            && result.reason.is_forfeit()
            && !expected.round.is_over()
        {
            expected.forfeit(mover, result.reason, stamp);
        }
        if !expected.has_same_play(later) {
            return None;
        }
        let mut reached = later.clone();
        if let (Some(clock), Some(expected)) = (&mut reached.clock, expected.clock) {
            clock.left[mover] = clock.left[mover].min(expected.left[mover]);
            clock.left[!mover] = expected.left[!mover];
        }
        Some(reached)
    }

    fn has_same_play(&self, other: &Self) -> bool {
        let play = |game: &Self| {
            let round = &game.round;
            let result = round.result.as_ref().map(|result| (result.id, result.winner, result.moves.clone()));
            (game.id, round.number, round.starter, round.board.clone(), result, game.earlier, game.total_moves)
        };
        play(self) == play(other) && self.best_of == other.best_of && self.terms() == other.terms()
    }
}

pub fn is_date(date: Option<u64>) -> bool {
    date.is_none_or(|date| date <= END_OF_YEAR_9999)
}

fn finish_of(shown: &CarriedGame) -> Option<Finish> {
    let result = shown.result?;
    Some(Finish {
        id: result.id.unwrap_or_else(|| ResultId(digest_of(&format!("{} {}", shown.id, shown.round)))),
        finishes: result.finishes.max(1),
        winner: result.winner,
        reason: result.reason,
        moves: shown.result_moves.as_ref().unwrap_or(&shown.moves).clone(),
        date: result.date,
        step: result.step,
    })
}

fn match_of(shown: &four_protocol::Match, round: &Round, all_earlier: Score) -> Result<Match> {
    let earlier = Score { wins: BySeat(shown.wins), draws: shown.draws }.without(round.score());
    let earlier = earlier.filter(|&earlier| all_earlier.without(earlier).is_some());
    let best_of = Match { best_of: shown.best_of, earlier: earlier.context("its match does not fit its score")? };
    ensure!(best_of.winner_at(best_of.earlier).is_none(), "its match was over before this round");
    let winner = best_of.winner(round).map(|seat| round.side(seat));
    ensure!(winner == shown.winner, "the winner of its match does not follow from the score");
    Ok(best_of)
}

fn clock_of(shown: four_protocol::Clock, round: &Round) -> Result<Clock> {
    let mut most = Clock::new(shown.control);
    for earlier in 0..round.discs() {
        most.add_increment(round.seat(Player::after(earlier)), earlier + 1);
    }
    let left = BySeat(shown.left_ms.map(Duration::from_millis));
    let is_possible = Seat::BOTH.into_iter().all(|seat| left[seat] <= most.left[seat]);
    ensure!(is_possible, "its clock has more time than a player can have");
    Ok(Clock { control: shown.control, left })
}
