//! A game: two people, their score, their terms and the current round. It is what the store keeps of a table.

mod copy;
mod round;
mod seat;
mod terms;

use four_protocol::{Column, FinishedRound, GameId, Name, Player, Reason, ResultId, Terms, Trail, Verdict};
use four_rules::{Board, IllegalDrop};

pub use copy::{CheckedCopy, is_date};
pub use round::{Finish, Round, Score};
pub use seat::{BySeat, Device, Holder, Lock, Seat};
pub use terms::{FREE_DISCS, GameClock, MatchScore};

/// Names a game in this host's store. Unlike its id and its table, it never changes.
pub type Serial = u64;

#[derive(Clone, PartialEq, Eq)]
pub struct Game {
    pub serial: Serial,
    pub id: GameId,
    pub table: Name,
    /// Once both are taken and the game is played, they are those two people's for good.
    pub seats: BySeat<Option<Holder>>,
    pub round: Round,
    /// Of the rounds before the current one, wherever they were played.
    pub earlier: Score,
    /// The part of `earlier` whose rounds this host holds.
    pub stored: Score,
    pub rev: u64,
    pub total_moves: u64,
    pub hints: bool,
    /// Orders this host's games by their last change; the highest is the latest.
    pub last_played: u64,
    pub trail: Trail,
    pub match_score: Option<MatchScore>,
    pub clock: Option<GameClock>,
    /// Swaps under agreed terms have put Player 1 in the second colour.
    pub colours_swapped: bool,
}

/// What one commit writes. Each value takes the place of any under its key.
#[derive(Clone, Default)]
pub struct Save {
    /// By serial.
    pub games: Vec<Game>,
    /// Past rounds, by their game's serial and their number. Some were abandoned, and have no result.
    pub rounds: Vec<(Serial, Round)>,
}

/// Asks for those of these past rounds that the store holds.
#[derive(Clone, Debug)]
pub struct Read {
    pub game: Serial,
    pub numbers: Vec<u64>,
}

/// What a change writes on the trail and on a result, which a game cannot make up by itself.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub sitting: u32,
    pub new_result: ResultId,
    /// In seconds since 1970.
    pub date: u64,
}

impl Game {
    pub fn new(serial: Serial, id: GameId, table: Name) -> Self {
        Self {
            serial,
            id,
            table,
            seats: BySeat::default(),
            round: Round::new(1, Seat::A),
            earlier: Score::default(),
            stored: Score::default(),
            rev: 0,
            total_moves: 0,
            hints: true,
            last_played: 0,
            trail: Trail::default(),
            match_score: None,
            clock: None,
            colours_swapped: false,
        }
    }

    pub fn score(&self) -> Score {
        self.earlier + self.round.score()
    }

    /// How many results of the score are from rounds that this host lacks.
    pub fn missing_rounds(&self) -> u64 {
        self.earlier.results().saturating_sub(self.stored.results())
    }

    pub fn is_played(&self) -> bool {
        self.total_moves > 0 || self.score().results() > 0
    }

    pub fn is_full(&self) -> bool {
        self.holders().count() == 2
    }

    pub fn holders(&self) -> impl Iterator<Item = (Seat, &Holder)> {
        Seat::BOTH.into_iter().filter_map(|seat| Some((seat, self.seats[seat].as_ref()?)))
    }

    pub fn seat_of(&self, device: Device) -> Option<Seat> {
        self.holders().find(|(_, holder)| holder.devices().contains(&device)).map(|(seat, _)| seat)
    }

    /// Player 1's, if both are free.
    pub fn free_seat(&self) -> Option<Seat> {
        Player::all().map(|side| self.round.seat(side)).find(|&seat| self.seats[seat].is_none())
    }

    pub fn terms(&self) -> Terms {
        Terms { best_of: self.match_score.map(|score| score.best_of), clock: self.clock.map(|clock| clock.control) }
    }

    pub fn match_winner(&self) -> Option<Seat> {
        self.match_score?.winner(&self.round)
    }

    /// In a match the players start by turns, so only a round that counted swaps them.
    pub fn swaps_next_round(&self, is_asked_for: bool) -> bool {
        if self.match_score.is_some() { self.round.result.is_some() } else { is_asked_for }
    }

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
            computer: Player::all().find(|side| [one, two][side.index()].computer().is_some()),
            winner: result.winner,
            reason: result.reason,
            moves: result.moves.clone(),
            winning: Board::replay(&result.moves).ok()?.winning_cells(),
            date: result.date,
            step: result.step,
        })
    }

    pub fn drop_disc(&mut self, column: Column, stamp: Stamp) -> Result<(), IllegalDrop> {
        let mover = self.round.on_turn();
        self.round.board.drop_disc(column)?;
        self.advance(stamp);
        self.total_moves += 1;
        if let Some(clock) = &mut self.clock {
            clock.add_increment(mover, self.round.discs());
        }
        if let Some((winner, reason)) = round::ending_of(&self.round.board) {
            self.finish(winner, reason, stamp);
        }
        Ok(())
    }

    pub fn forfeit(&mut self, loser: Seat, reason: Reason, stamp: Stamp) {
        self.advance(stamp);
        self.finish(Some(self.round.side(!loser)), reason, stamp);
    }

    pub fn undo(&mut self, discs: u8, stamp: Stamp) {
        self.advance(stamp);
        for _ in 0..discs {
            let disc = self.round.discs();
            self.round.board.undo();
            if let Some(clock) = &mut self.clock {
                clock.take_back_increment(self.round.on_turn(), disc);
            }
        }
    }

    /// Returns the round that this one follows, which the caller must save.
    pub fn start_round(&mut self, swap: bool, stamp: Stamp) -> Round {
        self.advance(stamp);
        self.adapt_computer();
        self.earlier = self.earlier + self.round.score();
        self.stored = self.stored + self.round.score();
        self.match_score = self.match_score.map(|score| score.after(&self.round));
        self.clock = self.clock.map(|clock| GameClock::new(clock.control));
        self.colours_swapped ^= swap && self.terms() != Terms::default();
        let starter = if swap { !self.round.starter } else { self.round.starter };
        let next = Round::new(self.round.number + 1, starter);
        Round { is_final: true, ..std::mem::replace(&mut self.round, next) }
    }

    /// The terms hold from the current round if it has not begun. Otherwise this starts a round, and returns the last.
    pub fn set_terms(&mut self, terms: Terms, stamp: Stamp) -> Option<Round> {
        let old = self.terms();
        let changes_only_the_clock = terms.best_of == old.best_of && terms.clock != old.clock;
        let mut past = None;
        if self.round.has_begun() {
            let swap = terms.best_of.is_some() && self.swaps_next_round(false);
            past = Some(self.start_round(swap, stamp));
        } else {
            self.advance(stamp);
        }
        if !changes_only_the_clock {
            self.match_score = terms.best_of.map(MatchScore::new);
        }
        self.clock = terms.clock.map(GameClock::new);
        self.colours_swapped &= terms != Terms::default();
        past
    }

    /// Between rounds, the computer's strength follows the result.
    fn adapt_computer(&mut self) {
        let Some(result) = &self.round.result else { return };
        for seat in Seat::BOTH {
            if let Some(holder) = &mut self.seats[seat]
                && let Some(computer) = holder.computer()
            {
                let for_the_person = match result.winner {
                    None => Verdict::Draw,
                    Some(winner) if self.round.seat(winner) == seat => Verdict::Loss,
                    Some(_) => Verdict::Win,
                };
                let computer = computer.after(for_the_person, self.earlier.results());
                holder.name = computer.name();
                holder.lock = Lock::Computer(computer);
            }
        }
    }

    fn advance(&mut self, stamp: Stamp) {
        self.rev += 1;
        self.trail.advance(stamp.sitting);
    }

    /// A round counts once, so a second finish takes the place of the first.
    fn finish(&mut self, winner: Option<Player>, reason: Reason, stamp: Stamp) {
        let (id, finishes) = match &self.round.result {
            Some(earlier) => (earlier.id, earlier.finishes.saturating_add(1)),
            None => (stamp.new_result, 1),
        };
        let moves = self.round.board.moves().clone();
        let (date, step) = (Some(stamp.date), self.trail.last());
        self.round.result = Some(Finish { id, finishes, winner, reason, moves, date, step });
    }
}
