//! A game as the manual describes it, written without any of the host's code.
//!
//! A chair is 0 or 1, and stays a person's through swaps.

use std::collections::BTreeSet;

use four_protocol::{
    Cell, Column, EventKind, Match, Moves, OfferKind, Player, Reason, ResultId, Row, State, Status, Step, Terms,
};

#[derive(Clone, Default)]
pub struct Play {
    /// By chair: the real people, whatever their names and ids.
    pub people: [Option<usize>; 2],
    /// Player 1's chair.
    first: usize,
    pub moves: Moves,
    /// One for each round before this one.
    earlier: Vec<Option<Outcome>>,
    pub result: Option<Outcome>,
    total_moves: u64,
    pub terms: Terms,
    /// The place in `earlier` where the match began.
    match_start: usize,
    colours_swapped: bool,
    /// Each change, with the chairs whose doing it is. An earlier copy is one whose history this starts with.
    pub history: Vec<(Step, [bool; 2])>,
    /// How the last change is told.
    pub news: Option<EventKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub id: ResultId,
    pub finishes: u32,
    pub step: Step,
    /// Player 1's chair in that round.
    pub first: usize,
    pub winner: Option<Player>,
    pub reason: Reason,
    pub moves: Moves,
}

/// One change of a game.
pub enum Action {
    Drop(Column),
    Forfeit(Player, Reason),
    Agreed(OfferKind),
}

fn uncatchable(best_of: u64, [one, two, draws]: [u64; 3]) -> Option<Player> {
    let to_play = best_of.saturating_sub(one + two + draws);
    (one.abs_diff(two) > to_play).then_some(if one > two { Player::ONE } else { Player::TWO })
}

impl Play {
    pub fn chair(&self, side: Player) -> usize {
        side.index() ^ self.first
    }

    pub fn on_turn(&self) -> Player {
        Player::after(self.moves.len())
    }

    pub fn round(&self) -> u64 {
        self.earlier.len() as u64 + 1
    }

    /// With the numbers of their rounds.
    pub fn outcomes(&self) -> impl Iterator<Item = (u64, &Outcome)> {
        (1..).zip(self.earlier.iter().chain([&self.result])).filter_map(|(number, end)| Some((number, end.as_ref()?)))
    }

    pub fn outcome(&self, round: u64) -> Option<&Outcome> {
        self.outcomes().find(|&(number, _)| number == round).map(|(_, outcome)| outcome)
    }

    pub fn is_over(&self) -> bool {
        self.result.as_ref().is_some_and(|outcome| outcome.moves == self.moves)
    }

    pub fn is_played(&self) -> bool {
        self.total_moves > 0 || self.outcomes().next().is_some()
    }

    pub fn is_on_the_clock(&self) -> bool {
        self.terms.clock.is_some() && self.moves.len() >= 2 && !self.is_over()
    }

    pub fn leads_to(&self, later: &Self) -> bool {
        later.history.starts_with(&self.history)
    }

    /// Whether `later` adds only what the person in `chair` can do without asking.
    pub fn leads_alone_to(&self, later: &Self, chair: usize) -> bool {
        self.leads_to(later) && later.history[self.history.len()..].iter().all(|(_, by)| !by[1 - chair])
    }

    pub fn has_been_through(&self, step: Step) -> bool {
        self.history.iter().any(|&(own, _)| own == step)
    }

    /// `None` if the rules forbid it. A round that finishes for the first time gets `new_id`.
    pub fn after(&self, action: &Action, step: Step, new_id: ResultId) -> Option<Self> {
        let mut play = self.clone();
        let (alone, ending) = match *action {
            Action::Drop(_) | Action::Forfeit(..) if self.is_over() => return None,
            Action::Drop(column) => (Some(self.on_turn()), play.drop_disc(column)?),
            Action::Forfeit(loser, reason) => {
                play.news = Some(if reason == Reason::Time { EventKind::RanOutOfTime } else { EventKind::Resigned });
                (Some(loser), Some((Some(loser.other()), reason)))
            }
            Action::Agreed(ref offer) => {
                play.agree(offer)?;
                (None, None)
            }
        };
        if let Some((winner, reason)) = ending {
            let (id, finishes) = self.result.as_ref().map_or((new_id, 1), |old| (old.id, old.finishes + 1));
            let moves = play.moves.clone();
            play.result = Some(Outcome { id, finishes, step, first: self.first, winner, reason, moves });
        }
        let changes_nothing = matches!(*action, Action::Agreed(OfferKind::Match(terms)) if terms == self.terms)
            && self.terms.best_of.is_none()
            && play.round() == self.round();
        let by = [0, 1].map(|chair| alone.map_or(!changes_nothing, |side| self.chair(side) == chair));
        play.history.push((step, by));
        Some(play)
    }

    /// Gives the ending that it makes, if any.
    fn drop_disc(&mut self, column: Column) -> Option<Option<(Option<Player>, Reason)>> {
        let mover = self.on_turn();
        self.news = Some(EventKind::Dropped { cell: self.landing(column)? });
        self.moves.push(column);
        self.total_moves += 1;
        let is_won = !self.winning().is_empty();
        Some(if is_won {
            Some((Some(mover), Reason::Line))
        } else {
            (self.moves.len() == 42).then_some((None, Reason::Full))
        })
    }

    fn agree(&mut self, offer: &OfferKind) -> Option<()> {
        match *offer {
            OfferKind::Undo { .. } if self.result.as_ref().is_some_and(|end| end.reason.is_forfeit()) => return None,
            OfferKind::Undo { discs } => {
                let cells = (0..discs.number()).map(|_| self.moves.pop().and_then(|column| self.landing(column)));
                self.news = Some(EventKind::Undone { cells: cells.collect::<Option<_>>()? });
            }
            OfferKind::NewRound { swap } => {
                self.next_round(if self.terms.best_of.is_some() { self.result.is_some() } else { swap });
            }
            OfferKind::Match(terms) => {
                if !self.moves.is_empty() || self.result.is_some() {
                    self.next_round(self.terms.best_of.is_some() && terms.best_of.is_some() && self.result.is_some());
                }
                if terms.best_of != self.terms.best_of || terms.clock == self.terms.clock {
                    self.match_start = self.earlier.len();
                }
                self.terms = terms;
                self.colours_swapped &= terms != Terms::default();
                self.news = Some(EventKind::TermsSet { terms });
            }
            OfferKind::AllowHints { .. } | OfferKind::Seat { .. } | OfferKind::Continue { .. } => return None,
        }
        Some(())
    }

    fn next_round(&mut self, swapped: bool) {
        if self.match_score().is_some_and(|score| score.winner.is_some()) {
            self.match_start = self.earlier.len() + 1;
        }
        self.earlier.push(self.result.take());
        self.moves = Moves::default();
        self.first ^= usize::from(swapped);
        self.colours_swapped ^= swapped && self.terms != Terms::default();
        self.news = Some(EventKind::RoundBegan { round: self.round(), swapped });
    }

    fn landing(&self, column: Column) -> Option<Cell> {
        let height = self.moves.iter().filter(|&&played| played == column).count();
        Some(Cell { column, row: Row::new(height as u8 + 1)? })
    }

    /// Player 1's wins, Player 2's and the draws, in these rounds.
    fn score(&self, rounds: std::ops::Range<u64>) -> [u64; 3] {
        let mut score = [0; 3];
        for (_, outcome) in self.outcomes().filter(|(number, _)| rounds.contains(number)) {
            score[outcome.winner.map_or(2, |winner| winner.index() ^ outcome.first ^ self.first)] += 1;
        }
        score
    }

    pub fn whole_score(&self) -> [u64; 3] {
        self.score(1..u64::MAX)
    }

    fn match_score(&self) -> Option<Match> {
        let (best_of, start) = (self.terms.best_of?, self.match_start as u64 + 1);
        let (rounds, score) = (best_of.number().into(), self.score(start..u64::MAX));
        let winner = uncatchable(rounds, score);
        let has_match_point = |&side: &Player| {
            let mut settled = self.score(start..self.round() + u64::from(self.is_over()));
            settled[side.index()] += 1;
            winner.is_none() && uncatchable(rounds, settled) == Some(side)
        };
        let match_point = Player::all().filter(has_match_point).collect();
        Some(Match { best_of, wins: [score[0], score[1]], draws: score[2], winner, match_point })
    }

    /// By column, from the bottom.
    fn columns(&self) -> [Vec<Player>; 7] {
        let mut columns: [Vec<Player>; 7] = Default::default();
        for (earlier, column) in self.moves.iter().enumerate() {
            columns[column.index()].push(Player::after(earlier));
        }
        columns
    }

    /// As (column, row), from 0.
    fn winning(&self) -> BTreeSet<(usize, usize)> {
        let columns = self.columns();
        let at = |(x, y): (usize, usize)| columns.get(x)?.get(y);
        let starts = (0..7).flat_map(|x| (0..columns[x].len()).map(move |y| (x, y)));
        let lines = starts.flat_map(|(x, y)| {
            [(0, 1), (1, 0), (1, 1), (1, -1)]
                .map(|(dx, dy)| [0, 1, 2, 3].map(|i| (x + i * dx, y.wrapping_add_signed(i as isize * dy))))
        });
        lines.filter(|line| line.iter().all(|&cell| at(cell) == at(line[0]))).flatten().collect()
    }

    /// Holds a state against the game, but for the score.
    pub fn assert_is_shown_by(&self, state: &State) {
        let shown = (state.round, &state.moves, state.total_moves, state.terms(), state.swapped, &state.match_score);
        let own = (self.round(), &self.moves, self.total_moves, self.terms, self.colours_swapped, &self.match_score());
        assert_eq!(shown, own);

        let result = self.result.as_ref();
        let shown = state.result.map(|end| (end.id, end.finishes, end.step, end.winner, end.reason));
        assert_eq!(shown, result.map(|end| (Some(end.id), end.finishes, Some(end.step), end.winner, end.reason)));
        assert_eq!(state.result_moves.as_ref(), result.map(|end| &end.moves).filter(|_| !self.is_over()));

        let (status, turn, winner) = match result.filter(|_| self.is_over()).map(|end| end.winner) {
            _ if state.players.contains(&None) => (Status::Waiting, None, None),
            None => (Status::Playing, Some(self.on_turn()), None),
            Some(Some(winner)) => (Status::Won, None, Some(winner)),
            Some(None) => (Status::Drawn, None, None),
        };
        assert_eq!((state.status, state.turn, state.winner), (status, turn, winner));
        let winning: BTreeSet<_> = state.winning.iter().map(|cell| (cell.column.index(), cell.row.index())).collect();
        assert_eq!(winning, winner.map(|_| self.winning()).unwrap_or_default());
        let columns = self.columns();
        let is_right = |cell: Cell| state.board.at(cell).as_ref() == columns[cell.column.index()].get(cell.row.index());
        assert!(Cell::all().all(is_right), "the board of {}", self.moves);
    }
}
