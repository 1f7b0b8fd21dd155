//! Hands a person their own rounds, and takes those of their game that this host lacks.

use four_protocol::limits::ROUNDS_ADDED_AT_ONCE;
use four_protocol::{Bookmark, ErrorCode, EventKind, FinishedRound, GameId, Refusal, Reply};

use super::jobs::{DiskJob, Reading};
use super::{Effect, Lobby, Setback, TableId};
use crate::game::{Read, Round};
use crate::table::{ConnId, not_seated};

/// Keeps a `rounds` message under the reply limit, even with the longest names.
const ROUNDS_A_PAGE: u64 = 48;

impl Lobby {
    /// A bookmark is a game's serial and the number of its next round.
    pub(super) fn history(
        &mut self,
        conn: ConnId,
        only: Option<GameId>,
        Bookmark(serial, number): Bookmark,
    ) -> Result<(), Setback> {
        let guest = &self.visit(conn)?.guest;
        let mut own = self.tables.seats_of(guest.device);
        own.retain(|&(id, seat)| {
            let game = self.tables[id].game();
            let is_theirs = !self.tables[id].has_computer() || self.is_own_record((id, seat), guest);
            is_theirs && game.serial >= serial && game.score().results() > 0 && only.is_none_or(|only| only == game.id)
        });
        // Where two have each carried a game here alone, it is at two tables, and each has its own rounds.
        if let Some(here) = self.table_of(conn).filter(|&here| only == Some(self.tables[here].game().id)) {
            own.retain(|&(id, _)| id == here);
        }
        let Some(&(id, seat)) = own.iter().min_by_key(|&&(id, _)| self.tables[id].game().serial) else {
            self.send(conn, Reply::Rounds { rounds: Vec::new(), next: None });
            return Ok(());
        };
        self.check_idle(id)?;
        let game = self.tables[id].game();
        let current = game.round.number;
        let first = match game.stored.results() {
            0 => current,
            _ if game.serial == serial => number.clamp(1, current),
            _ => 1,
        };
        let end = current.min(first + ROUNDS_A_PAGE);
        let ends_game = end == current;
        let next = if ends_game {
            (own.len() > 1).then_some(Bookmark(game.serial + 1, 0))
        } else {
            Some(Bookmark(game.serial, end))
        };
        self.start_reading(conn, id, (first..end).collect(), Reading::Page { seat, ends_game, next });
        Ok(())
    }

    pub(super) fn add_rounds(&mut self, conn: ConnId, offered: &[FinishedRound]) -> Result<(), Setback> {
        if offered.len() > ROUNDS_ADDED_AT_ONCE {
            return Err(Refusal::bad_message("Send 16 rounds at a time, or fewer.").into());
        }
        let id = self.visit(conn)?.table.ok_or_else(not_seated)?;
        let seat = self.tables[id].seat_of(conn).ok_or_else(not_seated)?;
        self.check_idle(id)?;
        let numbers = offered.iter().map(|round| round.round).collect();
        self.start_reading(conn, id, numbers, Reading::Adding { seat, offered: offered.to_vec() });
        Ok(())
    }

    fn start_reading(&mut self, conn: ConnId, id: TableId, numbers: Vec<u64>, reading: Reading) {
        if numbers.is_empty() {
            return self.finish_reading(conn, id, reading, Vec::new());
        }
        self.effects.push(Effect::Read(id, Read { game: self.tables[id].game().serial, numbers }));
        self.tables.slot(id).job = Some(DiskJob::Read(conn, reading));
        self.set_waiting(conn, true);
    }

    pub(super) fn read(&mut self, id: TableId, rounds: Option<Vec<Round>>) {
        let Some(DiskJob::Read(conn, reading)) = self.tables.slot(id).job.take() else { return };
        self.set_waiting(conn, false);
        match rounds {
            Some(rounds) => self.finish_reading(conn, id, reading, rounds),
            None => {
                let message = "The host cannot read its earlier rounds just now. Try again in a moment.";
                self.refuse(conn, Refusal::new(ErrorCode::StorageFailed, message));
            }
        }
        self.end_job(id, None);
    }

    fn finish_reading(&mut self, conn: ConnId, id: TableId, reading: Reading, held: Vec<Round>) {
        match reading {
            Reading::Page { seat, ends_game, next } => {
                let game = self.tables[id].game();
                let rounds = held.iter().chain(ends_game.then_some(&game.round));
                let rounds = rounds.filter_map(|round| game.finished_round(round, seat)).collect();
                self.send(conn, Reply::Rounds { rounds, next });
            }
            Reading::Adding { seat, offered } => {
                let mut change = self.tables[id].new_change(self.now.time);
                change.past_rounds = change.game.add_rounds(&offered, seat, &held);
                if change.past_rounds.is_empty() {
                    return self.send_state(conn);
                }
                change.tell(EventKind::RoundsAdded);
                self.save(id, Some(conn), change);
            }
        }
    }
}
