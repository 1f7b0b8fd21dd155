//! Which table a `join` or a `go` leads to.

use four_protocol::{Destination, ErrorCode, GameId, Name, Refusal, Resume, is_numbered_table};

use super::ways::{Opponent, Way};
use super::{Lobby, TableId, Visit};
use crate::game::{Device, Lock, Seat};
use crate::table::{ConnId, Guest};

impl Lobby {
    /// Finds or opens the table. `None` leaves the visitor at no table.
    pub(super) fn table_for(
        &mut self,
        conn: ConnId,
        visit: &Visit,
        to: &Destination,
    ) -> Result<Option<TableId>, Refusal> {
        let name = self.named_table(to)?;
        let named = name.as_ref().and_then(|name| self.tables.named(name));
        let found = if to.watch {
            return match (name, named) {
                (Some(name), None) => {
                    let message = format!("There is no table named \"{name}\" here. Check the name.");
                    Err(Refusal::new(ErrorCode::NoSuchTable, message))
                }
                _ => Ok(named.or_else(|| self.liveliest_table())),
            };
        } else if let Some(resume) = &to.resume {
            return match self.table_to_resume(visit.guest.device, resume) {
                Some(id) => Ok(Some(id)),
                None if self.must_claim(visit, resume.game) => Ok(None),
                None => self.open_table(conn, None, Some(resume.game)),
            };
        } else if name.is_some() {
            named.map(|id| self.game_in_place_of(id, &visit.guest).unwrap_or(id))
        } else if to.computer.is_some() || visit.guest.partner.is_some() {
            self.solo_table(&visit.guest, to)
        } else {
            match self.first_way(conn, visit, to.fresh) {
                Some(Way::Game(id, _) | Way::Meet(id)) => Some(id),
                Some(Way::Claim) => return Ok(None),
                _ => self.own_open_table(visit.guest.device),
            }
        };
        match found {
            Some(id) => Ok(Some(id)),
            None => self.open_table(conn, name, None),
        }
    }

    fn first_way(&self, conn: ConnId, visit: &Visit, wants_someone_new: bool) -> Option<Way> {
        let mut ways = self.ways(conn, visit).into_iter();
        if wants_someone_new {
            let is_coming_back = self.table_of(conn).is_none();
            let rank = |way: Way| match way {
                // Someone sat down at their table while they were away.
                Way::Game(id, Opponent::WaitsThere) if is_coming_back && !self.tables[id].game().is_played() => Some(0),
                Way::Meet(_) => Some(1),
                Way::Game(_, Opponent::WaitsForAnyone) => Some(2),
                _ => None,
            };
            return ways.filter(|&way| rank(way).is_some()).min_by_key(|&way| rank(way));
        }
        // A program that states no id expects a seat, and would not know what to do with a choice.
        ways.find(|&way| way != Way::Claim || visit.guest.person.is_some())
    }

    /// Whether the visitor seems to have played that game here, on another device.
    fn must_claim(&self, visit: &Visit, game: GameId) -> bool {
        // A seat that waits for a pass is no reason to hold them: the opponent will bring it to their new table.
        let has_played_here = |seat| self.tables.holder(seat).is_some_and(|holder| holder.lock != Lock::Pass);
        self.seats_to_claim(visit)
            .into_iter()
            .any(|seat| self.tables[seat.0].game().id == game && has_played_here(seat))
    }

    fn open_table(
        &mut self,
        conn: ConnId,
        name: Option<Name>,
        game: Option<GameId>,
    ) -> Result<Option<TableId>, Refusal> {
        self.access.allow_new_table(self.origin(conn).ip(), self.tables.count(), self.now.time)?;
        Ok(Some(self.tables.open(name, game)))
    }

    /// If each has carried the game here alone, the later one goes to the other's table.
    fn table_to_resume(&self, device: Device, resume: &Resume) -> Option<TableId> {
        let mut own = self.tables.seats_of(device);
        own.retain(|&(id, _)| self.tables[id].game().id == resume.game);
        let is_shared = |&(id, seat): &(TableId, Seat)| {
            self.tables.holder((id, !seat)).is_some_and(|opponent| opponent.lock != Lock::Pass)
        };
        let others = || self.tables.of_game(resume.game).filter(|&id| own.iter().all(|own| own.0 != id));
        let is_awaited_at = |&id: &TableId| self.tables[id].is_opened_by(resume.pass) && self.tables[id].has_player();
        (others().find(is_awaited_at))
            .or_else(|| own.iter().copied().find(is_shared).map(|(id, _)| id))
            // A table that the opponent is just sitting down at is worth the wait.
            .or_else(|| others().find(|&id| self.tables[id].is_opened_by(resume.pass) || self.tables.is_busy(id)))
            .or(own.first().map(|&(id, _)| id))
    }

    /// Two who have a game go on with it, also where one follows the other's invitation to a numbered table.
    fn game_in_place_of(&self, id: TableId, guest: &Guest) -> Option<TableId> {
        let game = self.tables[id].game();
        if !is_numbered_table(&game.table) || game.is_full() {
            return None;
        }
        let (_, inviter) = game.holders().next()?;
        self.game_between(guest.device, inviter)
    }

    /// The guest's game against the computer at that level, or with their partner.
    fn solo_table(&self, guest: &Guest, to: &Destination) -> Option<TableId> {
        if to.from.is_some() {
            return None;
        }
        let mut own = self.tables.seats_of(guest.device);
        own.retain(|&(id, seat)| match (&guest.partner, self.tables.holder((id, !seat))) {
            (Some(partner), Some(opponent)) => opponent.devices().contains(&partner.device),
            (None, Some(opponent)) => {
                opponent.computer().map(|computer| computer.level) == to.computer
                    && self.is_own_record((id, seat), guest)
            }
            (_, None) => false,
        });
        own.sort_by_key(|&seat| self.tables.holder(seat).is_none_or(|holder| !holder.name.is_same_as(&guest.name)));
        own.first().map(|&(id, _)| id)
    }

    /// People who share a device each have their own record against the computer.
    pub(super) fn is_own_record(&self, seat: (TableId, Seat), guest: &Guest) -> bool {
        self.tables
            .holder(seat)
            .is_some_and(|holder| holder.name.is_same_as(&guest.name) || Some(holder.person) == guest.person)
    }

    /// A table of their own with a free seat, so that waiting again opens no new one.
    fn own_open_table(&self, device: Device) -> Option<TableId> {
        let mut own = self.tables.seats_of(device).into_iter().map(|(id, _)| id);
        own.find(|&id| !self.tables[id].game().is_full())
    }
}
