//! What a player carries here from another host: a copy of a game, and its past rounds. Both are checked against the
//! rules, and against what this host has.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use four_protocol::{COLUMNS, CarriedGame, FinishedRound, Player, ROWS, Relation, ResultId, digest_of};

use super::{BySeat, Finish, Game, GameClock, MatchScore, Round, Score, Seat, Stamp};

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
    match_score: Option<MatchScore>,
    clock: Option<GameClock>,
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
        let match_score = shown.match_score.as_ref().map(|shown| match_of(shown, &round, earlier)).transpose()?;
        let clock = shown.clock.map(|shown| clock_of(shown, &round)).transpose()?;
        Ok(Self { shown: shown.clone(), round, earlier, match_score, clock })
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
            match_score: self.match_score.map(|score| MatchScore { earlier: reseated(score.earlier), ..score }),
            clock: self.clock.map(|clock| GameClock { left: round.by_seat(clock.left.0), ..clock }),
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

    /// Passes its past rounds on to the game that takes its place. Returns its current round, if that is now one of them.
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
        play(self) == play(other) && self.match_score == other.match_score && self.terms() == other.terms()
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
        let is_of_this_copy = self.trail.has_round(shown.step, shown.game == self.id);
        if !(1..self.round.number).contains(&shown.round) || !is_of_this_copy || !is_date(shown.date) {
            return None;
        }
        let FinishedRound { id, finishes, winner, reason, date, step, .. } = *shown;
        let finish = Finish { id, finishes: finishes.max(1), winner, reason, moves: shown.moves.clone(), date, step };
        let starter = if shown.you == Player::ONE { by } else { !by };
        Round::replay(shown.round, starter, &shown.moves, Some(finish)).ok()
    }
}

pub fn is_date(date: Option<u64>) -> bool {
    date.is_none_or(|date| date <= END_OF_YEAR_9999)
}

fn supersedes(new: &Round, old: &Round) -> bool {
    let (Some(later), Some(earlier)) = (&new.result, &old.result) else { return false };
    !old.is_final && later.id == earlier.id && later.finishes > earlier.finishes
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

fn match_of(shown: &four_protocol::Match, round: &Round, all_earlier: Score) -> Result<MatchScore> {
    let earlier = Score { wins: BySeat(shown.wins), draws: shown.draws }.without(round.score());
    let earlier = earlier.filter(|&earlier| all_earlier.without(earlier).is_some());
    let match_score =
        MatchScore { best_of: shown.best_of, earlier: earlier.context("its match does not fit its score")? };
    ensure!(match_score.winner_at(match_score.earlier).is_none(), "its match was over before this round");
    let winner = match_score.winner(round).map(|seat| round.side(seat));
    ensure!(winner == shown.winner, "the winner of its match does not follow from the score");
    Ok(match_score)
}

fn clock_of(shown: four_protocol::Clock, round: &Round) -> Result<GameClock> {
    let mut most = GameClock::new(shown.control);
    for earlier in 0..round.discs() {
        most.add_increment(round.seat(Player::after(earlier)), earlier + 1);
    }
    let left = BySeat(shown.left_ms.map(Duration::from_millis));
    let is_possible = Seat::BOTH.into_iter().all(|seat| left[seat] <= most.left[seat]);
    ensure!(is_possible, "its clock has more time than a player can have");
    Ok(GameClock { control: shown.control, left })
}
