//! A table's one job at the disk, the work that waits behind it, and what a table does by itself.

use four_protocol::{Bookmark, ErrorCode, FinishedRound, Refusal, Reply};

use super::{Effect, Lobby, Outgoing, Setback, TableId, Visit, Work};
use crate::game::Seat;
use crate::table::{Accepted, Change, ConnId, Duty};

const NOT_SAVED: &str = "The host could not save that, so it did not happen. \
                         Its disk may be full; try again once there is space.";
const NOT_SAVED_FOR_OTHERS: &str = "The host cannot save just now, so the last request was refused. \
                                    Its disk may be full; play goes on once there is space.";

pub enum DiskJob {
    Save(Box<Saving>),
    Read(ConnId, Reading),
    /// Another table's save is about to put a game here.
    Reserved,
}

/// What past rounds are being read for.
pub enum Reading {
    Page { seat: Seat, ends_game: bool, next: Option<Bookmark> },
    Adding { seat: Seat, offered: Vec<FinishedRound> },
}

pub struct Saving {
    /// `None` where the table itself asked.
    asker: Option<ConnId>,
    pub change: Box<Change>,
    /// What begins for the asker once they have their seat.
    visit: Option<Visit>,
    /// The table that is reserved for the change's displaced game.
    kept_at: Option<TableId>,
}

impl Lobby {
    pub(super) fn check_idle(&self, id: TableId) -> Result<(), Setback> {
        if self.tables.is_busy(id) { Err(Setback::Busy(id)) } else { Ok(()) }
    }

    pub(super) fn wait_for(&mut self, conn: ConnId, id: TableId, work: Work) {
        self.do_first(conn, [work]);
        self.set_waiting(conn, true);
        self.tables.slot(id).waiting.push(conn);
    }

    pub(super) fn set_waiting(&mut self, conn: ConnId, is_waiting: bool) {
        if let Some(client) = self.clients.get_mut(&conn) {
            client.is_waiting = is_waiting;
        }
        if !is_waiting {
            self.ready.push_back(conn);
        }
    }

    /// `visit` begins once the asker is at the table.
    pub(super) fn carry_out(
        &mut self,
        conn: ConnId,
        id: TableId,
        accepted: Accepted,
        visit: Option<Visit>,
    ) -> Result<(), Refusal> {
        match accepted {
            Accepted::Save(mut change) => {
                let kept_at = self.reserve_table(conn, &mut change)?;
                self.start_saving(id, Saving { asker: Some(conn), change, visit, kept_at });
            }
            Accepted::Show { replaced } => match visit {
                Some(visit) => self.arrive(conn, visit, replaced),
                None => self.show(id),
            },
            Accepted::Tell(reply) => self.tell(id, None, &reply),
            Accepted::Think(question) => {
                self.effects.push(Effect::Think { conn, peer: self.origin(conn).ip(), table: Some(id), question });
            }
        }
        Ok(())
    }

    pub(super) fn save(&mut self, id: TableId, asker: Option<ConnId>, change: Change) {
        self.start_saving(id, Saving { asker, change: Box::new(change), visit: None, kept_at: None });
    }

    fn start_saving(&mut self, id: TableId, mut saving: Saving) {
        if saving.change.game.rev != self.tables[id].game().rev || saving.change.seats_someone() {
            saving.change.game.last_played = self.tables.next_last_played();
        }
        if let Some(asker) = saving.asker {
            self.set_waiting(asker, true);
        }
        self.tables[id].begin_save(self.now.time);
        self.effects.push(Effect::Save(id, saving.change.to_save()));
        self.tables.slot(id).job = Some(DiskJob::Save(Box::new(saving)));
        self.tables.reindex(id);
        self.set_alarm(id);
    }

    /// Finds a place for the game that `change` displaces, if there is one.
    fn reserve_table(&mut self, conn: ConnId, change: &mut Change) -> Result<Option<TableId>, Refusal> {
        let Some(displaced) = &change.displaced else { return Ok(None) };
        self.access.allow_new_table(self.origin(conn).ip(), self.tables.count(), self.now.time)?;
        let name = self.tables.name_for_kept(&displaced.table);
        let id = self.tables.open(Some(name.clone()), None);
        change.keep_displaced_at(&name, self.tables[id].game().serial);
        self.tables.slot(id).job = Some(DiskJob::Reserved);
        Ok(Some(id))
    }

    pub(super) fn saved(&mut self, id: TableId, durable: bool) {
        let Some(DiskJob::Save(saving)) = self.tables.slot(id).job.take() else { return };
        let Saving { asker, change, visit, kept_at } = *saving;
        if durable {
            let before = self.tables[id].game();
            let is_news = asker.is_some() || change.game.rev != before.rev;
            let changes_seating = change.game.seats != before.seats || change.game.is_played() != before.is_played();
            let replaced = self.tables.commit(id, *change, kept_at, self.now.time);
            if changes_seating {
                self.note_new_seating();
            }
            match (asker, visit) {
                (Some(asker), Some(visit)) => self.arrive(asker, visit, replaced),
                _ if is_news => self.show(id),
                _ => {}
            }
        } else {
            self.tables[id].save_failed(self.now.time);
            self.tables.reindex(id);
            if let Some(asker) = asker {
                self.refuse(asker, Refusal::new(ErrorCode::StorageFailed, NOT_SAVED));
                self.tell(id, Some(asker), &Reply::Notice { message: NOT_SAVED_FOR_OTHERS.into() });
            }
        }
        self.end_job(id, asker);
        if let Some(kept_at) = kept_at {
            self.tables.slot(kept_at).job = None;
            self.end_job(kept_at, None);
        }
    }

    pub(super) fn end_job(&mut self, id: TableId, asker: Option<ConnId>) {
        let waiting = std::mem::take(&mut self.tables.slot(id).waiting);
        for conn in asker.into_iter().chain(waiting) {
            self.set_waiting(conn, false);
        }
        self.attend_to(id);
    }

    /// Does what the table needs by itself now, and shows what comes of it.
    pub(super) fn attend_to(&mut self, id: TableId) {
        let mut has_news = !self.tables.is_busy(id) && self.tables[id].end_offer_to_the_absent();
        while !self.tables.is_busy(id)
            && let Some(duty) = self.tables[id].duty(self.now)
        {
            match duty {
                Duty::Probe(conn) if self.visit(conn).is_ok_and(|visit| visit.answers_pulses) => {
                    self.send(conn, Reply::Pulse);
                }
                Duty::Probe(conn) => self.effects.push(Effect::Send(conn, Outgoing::Probe)),
                Duty::Save(change) => self.save(id, None, *change),
                Duty::Choose(task) => {
                    let peer = self.tables[id].everyone().first().and_then(|&conn| self.origin(conn).ip());
                    self.effects.push(Effect::Choose { table: id, peer, task });
                }
            }
        }
        self.tables[id].keep_time(self.now.time);
        has_news |= self.tables[id].take_pause_news();
        if has_news {
            self.send_states(id);
        }
        self.set_alarm(id);
    }

    pub(super) fn alarm(&mut self) {
        let due: Vec<TableId> = self.alarms.range(..=(self.now.time, TableId::MAX)).map(|&(_, id)| id).collect();
        for id in due {
            self.attend_to(id);
        }
        self.refresh_if_due();
    }

    pub(super) fn save_running_clocks(&mut self) {
        for (_, id) in self.alarms.clone() {
            let change = self.tables[id].new_change(self.now.time);
            if self.tables[id].is_clock_running() {
                self.effects.push(Effect::Save(id, change.to_save()));
            }
        }
    }

    fn set_alarm(&mut self, id: TableId) {
        let alarm = self.tables[id].next_alarm(self.now.time);
        if let Some(old) = std::mem::replace(&mut self.tables.slot(id).alarm, alarm) {
            self.alarms.remove(&(old, id));
        }
        self.alarms.extend(alarm.map(|alarm| (alarm, id)));
    }
}
