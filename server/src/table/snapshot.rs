//! The table as each client may see it. No snapshot holds a device, and only the two players get ids and the pass.

use four_protocol::{Grid, Name, Player, RequestKind, RoundResult, SeatSummary, State, Status, TableSummary};

use super::seating::Presence;
use super::{ConnId, Table};
use crate::game::{BySeat, Device, Seat};

/// Stands for a player whom the reader has not seen here.
const ABSENT_PLAYER: &str = "Absent player";

impl Table {
    /// A stored game belongs to its players, so others see it only while one of them is here.
    pub fn is_shown_to(&self, conn: ConnId) -> bool {
        self.has_player() || self.belongs_to_player(conn)
    }

    pub fn snapshot_for(&self, conn: ConnId) -> State {
        if !self.is_shown_to(conn) {
            return blank_state(self.game.table.clone());
        }
        let game = &self.game;
        let round = &game.round;
        let moves = round.board.moves();
        let status = self.status();
        let result = round.result.as_ref();
        let is_won = status == Status::Won;
        let seat = self.seat_of(conn);
        let reader = seat.and_then(|seat| self.who(seat));
        let is_named = match self.watchers.get(&conn) {
            Some(watcher) if !self.belongs_to_player(conn) => watcher.has_met,
            _ => BySeat([true; 2]),
        };
        // Events and offers hold names too.
        let knows_everyone = game.holders().all(|(seat, _)| is_named[seat]);
        let open = if knows_everyone { self.offers.current() } else { None };
        State {
            table: game.table.clone(),
            rev: game.rev,
            you: seat.map(|seat| round.side(seat)),
            round: round.number,
            moves: moves.clone(),
            board: Grid::stack(moves).0,
            status,
            turn: (status == Status::Playing).then(|| round.board.turn()),
            winner: if is_won { result.and_then(|result| result.winner) } else { None },
            winning: if is_won { round.board.winning_cells() } else { Vec::new() },
            players: self.players(is_named, seat.is_some()),
            draws: game.score().draws,
            total_moves: game.total_moves,
            result: result.map(|result| RoundResult {
                winner: result.winner,
                reason: result.reason,
                id: Some(result.id),
                finishes: result.finishes,
                date: result.date,
                step: result.step,
            }),
            offer: open.map(|open| open.shown.clone()),
            asker: open.and_then(|open| open.asker.as_ref()).map(|asker| asker.seen_by(reader.as_ref())),
            watchers: self.watchers.len() as u32,
            hints: self.allows_hints(),
            can: self.can(conn),
            events: if knows_everyone { self.events.seen_by(reader.as_ref()) } else { Vec::new() },
            match_score: game.match_score.map(|score| score.on_the_wire(round)),
            clock: self.shown_clock(),
            swapped: game.colours_swapped,
            game: game.id,
            trail: game.trail.clone(),
            result_moves: result.map(|result| result.moves.clone()).filter(|decisive| decisive != moves),
            behind: self.is_behind(),
            missing_rounds: game.missing_rounds(),
            pass: if seat.is_some() && self.can_share_pass() { self.pass } else { None },
            // The lobby fills in the rest.
            run: 0,
            watching: None,
            suggestions: Vec::new(),
            private: false,
            code: None,
        }
    }

    pub fn summary(&self, asker: Option<Device>) -> TableSummary {
        let yours = asker.is_some_and(|device| self.game.seat_of(device).is_some());
        TableSummary {
            name: self.game.table.clone(),
            players: self.players(BySeat::from_fn(|seat| yours || self.is_here(seat)), yours),
            watchers: self.watchers.len() as u32,
            yours,
            status: self.status(),
            draws: self.game.score().draws,
        }
    }

    /// Also where that player only watches.
    fn belongs_to_player(&self, conn: ConnId) -> bool {
        let is_own_game = self.watchers.get(&conn).is_some_and(|watcher| self.game.seat_of(watcher.device).is_some());
        is_own_game || self.seat_of(conn).is_some()
    }

    fn players(&self, is_named: BySeat<bool>, with_ids: bool) -> [Option<SeatSummary>; 2] {
        let shown = |seat: Seat| {
            let holder = self.game.seats[seat].as_ref()?;
            Some(SeatSummary {
                name: if is_named[seat] { holder.name.clone() } else { Name::fitted(ABSENT_PLAYER, "") },
                online: self.presence(seat) == Presence::Here,
                wins: self.game.score().wins[seat],
                elsewhere: is_named[seat] && self.presence(seat) == Presence::Elsewhere,
                id: with_ids.then_some(holder.person),
                computer: holder.computer(),
            })
        };
        [Player::ONE, Player::TWO].map(|side| shown(self.game.round.seat(side)))
    }

    fn status(&self) -> Status {
        let round = &self.game.round;
        if !self.game.is_full() {
            Status::Waiting
        } else if !round.is_over() {
            Status::Playing
        } else if round.result.as_ref().is_some_and(|result| result.winner.is_some()) {
            Status::Won
        } else {
            Status::Drawn
        }
    }
}

/// For someone who is shown no game.
pub fn blank_state(table: Name) -> State {
    State {
        can: vec![RequestKind::Lesson, RequestKind::Try, RequestKind::Analyse, RequestKind::Puzzle],
        ..State::empty(table)
    }
}
