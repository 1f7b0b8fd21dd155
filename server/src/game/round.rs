//! One round with its result, and what rounds add up to.

use std::ops::Add;

use anyhow::{Context, Result, ensure};
use four_protocol::{Moves, Player, Reason, ResultId, Step};
use four_rules::{Board, Outcome};

use super::seat::{BySeat, Seat};

/// A round's recorded result. An undo leaves it standing, so it has the moves that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish {
    pub id: ResultId,
    /// How often the round has finished, from 1.
    pub finishes: u32,
    pub winner: Option<Player>,
    pub reason: Reason,
    pub moves: Moves,
    /// In seconds since 1970. Older formats did not store it, nor `step`.
    pub date: Option<u64>,
    pub step: Option<Step>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Round {
    pub number: u64,
    /// The seat of Player 1.
    pub starter: Seat,
    pub board: Board,
    pub result: Option<Finish>,
    /// The next round began at this host, so no other host can have a later result of it.
    pub is_final: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: BySeat<u64>,
    pub draws: u64,
}

/// The winner and the reason that a board shows by itself.
pub fn ending_of(board: &Board) -> Option<(Option<Player>, Reason)> {
    Some(match board.outcome()? {
        Outcome::Won(winner) => (Some(winner), Reason::Line),
        Outcome::Drawn => (None, Reason::Full),
    })
}

impl Round {
    pub fn new(number: u64, starter: Seat) -> Self {
        Self { number, starter, board: Board::default(), result: None, is_final: false }
    }

    /// Holds a round from outside, and its result, against the rules.
    pub fn replay(number: u64, starter: Seat, moves: &Moves, result: Option<Finish>) -> Result<Self> {
        let board = Board::replay(moves)?;
        if let Some(finish) = &result {
            let finished = Board::replay(&finish.moves).context("in the result")?;
            let is_possible = if finish.reason.is_forfeit() {
                finish.winner.is_some() && finished == board && board.outcome().is_none()
            } else {
                ending_of(&finished) == Some((finish.winner, finish.reason))
            };
            ensure!(is_possible, "the result does not follow from its moves");
        }
        let is_recorded = result.as_ref().is_some_and(|finish| finish.moves == *moves);
        ensure!(board.outcome().is_none() || is_recorded, "the moves end the round, but not with the recorded result");
        Ok(Self { number, starter, board, result, is_final: false })
    }

    pub fn seat(&self, side: Player) -> Seat {
        if side == Player::ONE { self.starter } else { !self.starter }
    }

    pub fn side(&self, seat: Seat) -> Player {
        if seat == self.starter { Player::ONE } else { Player::TWO }
    }

    /// Player 1's part first, as on the wire.
    pub fn by_side<T>(&self, pair: BySeat<T>) -> [T; 2] {
        let BySeat([a, b]) = pair;
        if self.starter == Seat::A { [a, b] } else { [b, a] }
    }

    pub fn by_seat<T>(&self, by_side: [T; 2]) -> BySeat<T> {
        BySeat(self.by_side(BySeat(by_side)))
    }

    pub fn on_turn(&self) -> Seat {
        self.seat(self.board.turn())
    }

    pub fn discs(&self) -> usize {
        self.board.moves().len()
    }

    pub fn was_forfeited(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.reason.is_forfeit())
    }

    pub fn is_over(&self) -> bool {
        self.was_forfeited() || self.board.outcome().is_some()
    }

    pub fn has_begun(&self) -> bool {
        self.discs() > 0 || self.result.is_some()
    }

    /// What its recorded result counts for.
    pub fn score(&self) -> Score {
        match self.result.as_ref().map(|result| result.winner) {
            None => Score::default(),
            Some(None) => Score { draws: 1, ..Score::default() },
            Some(Some(winner)) => Score::one_win(self.seat(winner)),
        }
    }
}

impl Score {
    pub fn one_win(seat: Seat) -> Self {
        let mut score = Self::default();
        score.wins[seat] = 1;
        score
    }

    pub fn results(self) -> u64 {
        self.wins[Seat::A].saturating_add(self.wins[Seat::B]).saturating_add(self.draws)
    }

    /// `None` if `part` has more of anything.
    pub fn without(self, part: Self) -> Option<Self> {
        let [a, b] = Seat::BOTH.map(|seat| self.wins[seat].checked_sub(part.wins[seat]));
        Some(Self { wins: BySeat([a?, b?]), draws: self.draws.checked_sub(part.draws)? })
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { wins: BySeat::from_fn(|seat| self.wins[seat] + other.wins[seat]), draws: self.draws + other.draws }
    }
}
