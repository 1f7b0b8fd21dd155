//! `join` and `go`: who a connection is, which table it gets, and what happens when it arrives and leaves.

use four_protocol::limits::KNOWN_GAMES;
use four_protocol::{
    BadName, Computer, Destination, ErrorCode, GameId, Join, Name, PROTOCOL, PersonId, Refusal, Resume, Secret, Step,
    is_numbered_table,
};

use super::access::device_for;
use super::where_to_play::{Opponent, Place};
use super::{Effect, Lobby, Origin, Outgoing, SeatAt, Setback, TableId, Work};
use crate::game::{Device, Holder, Lock};
use crate::table::{ConnId, Guest, Wish, replay};
use crate::timers;

/// What a `join` has said, and where it has led.
#[derive(Clone)]
pub struct Visit {
    pub guest: Guest,
    /// `None` for someone who has yet to choose, and for a watcher with nothing to watch.
    pub table: Option<TableId>,
    pub watches: bool,
    /// They came for one game, so asking for its seat goes before their other games.
    pub resumes: Option<Resume>,
    pub answers_pulses: bool,
    /// The code that they gave, if it was right.
    pub code: Option<String>,
    /// Those whom they have claimed to be in vain.
    pub refused: Vec<PersonId>,
    /// The client's own number.
    run: Option<u32>,
    /// They came by themselves, and not because their client reconnected.
    is_deliberate: bool,
    /// Their device had no seat when it came.
    is_newcomer: bool,
    /// Their copies, but for the one that their table is dealing with.
    known: Vec<(GameId, Step)>,
}

/// A name that cannot be seen passes only if it `is_stored` already.
fn valid_name(text: &str, is_stored: impl Fn(&Name) -> bool) -> Result<Name, Refusal> {
    let stored = |cause: BadName| text.parse().ok().filter(is_stored).ok_or(cause);
    let name = Name::parse_new(text).or_else(stored);
    name.map_err(|cause| Refusal::new(ErrorCode::BadName, format!("Choose another name: {cause}.")))
}

impl Lobby {
    pub(super) fn join(&mut self, conn: ConnId, join: &Join) -> Result<(), Setback> {
        if join.known.len() > KNOWN_GAMES {
            return Err(Refusal::bad_message("A join may list 40 known games at most.").into());
        }
        if join.partner.as_ref().is_some_and(|partner| partner.secret == join.secret) {
            return Err(Refusal::bad_message("A partner needs a secret of their own.").into());
        }
        if join.protocol != PROTOCOL {
            let message =
                format!("This host speaks protocol {PROTOCOL}, not {}. Update the older side.", join.protocol);
            return Err(Refusal::new(ErrorCode::UnsupportedProtocol, message).into());
        }
        self.check_bound(conn, &join.secret)?;
        let origin = self.origin(conn);
        let mut guest = self.guest(origin, &join.secret, &join.name, join.player)?;
        guest.agrees = join.agrees;
        if let Some(partner) = &join.partner {
            guest.partner = Some(Box::new(self.guest(origin, &partner.secret, &partner.name, partner.player)?));
        }
        self.named_table(&join.destination)?;

        let earlier = self.visit(conn).ok().filter(|visit| visit.guest.device == guest.device).cloned();
        let has_pass = join.destination.resume.as_ref().is_some_and(|resume| self.admits_by_pass(resume));
        // Someone who needs no code must not use this to guess it, so their guesses count like any other.
        let code_check = self.access.check_code(origin.ip(), join.code.as_deref(), self.now.time);
        let gave_code = code_check.is_ok();
        if earlier.is_none() && !has_pass && !self.access.knows(&self.tables, guest.device) {
            code_check?;
        }
        let is_newcomer = self.tables.seats_of(guest.device).is_empty();
        if is_newcomer && earlier.is_none() {
            self.access.allow_new_player(origin.ip(), self.now.time)?;
        }
        let visit = Visit {
            guest,
            table: None,
            watches: false,
            resumes: None,
            answers_pulses: join.pulse,
            code: if gave_code { self.code().map(String::from) } else { None },
            refused: earlier.as_ref().map(|earlier| earlier.refused.clone()).unwrap_or_default(),
            run: join.run,
            is_deliberate: !join.rejoin,
            is_newcomer: earlier.map_or(is_newcomer, |earlier| earlier.is_newcomer),
            known: join.known.clone(),
        };
        self.take_to(conn, visit, &join.destination)
    }

    pub(super) fn go(&mut self, conn: ConnId, destination: &Destination) -> Result<(), Setback> {
        let mut visit = Visit { is_deliberate: true, ..self.visit(conn)?.clone() };
        visit.known.extend(visit.table.and_then(|id| self.tables[id].unsettled_copy_of(conn)));
        self.take_to(conn, visit, destination)
    }

    /// Moves a connection that has not asked for it.
    pub(super) fn send_to_table(&mut self, conn: ConnId, id: TableId) {
        let destination = Destination::table(&self.tables[id].game().table);
        self.add_work(conn, Work::Request(Box::new(destination.into())));
    }

    fn admits_by_pass(&self, resume: &Resume) -> bool {
        self.tables.of_game(resume.game).any(|id| self.tables[id].admits_by_pass(resume.pass))
    }

    fn guest(&self, origin: Origin, secret: &Secret, name: &str, person: Option<PersonId>) -> Result<Guest, Refusal> {
        let device = device_for(secret, origin);
        let has_seat_named = |name: &Name| {
            let seats = self.tables.seats_of(device);
            seats.into_iter().filter_map(|seat| self.tables.holder(seat)).any(|holder| holder.name == *name)
        };
        let name = valid_name(name, has_seat_named)?;
        let (is_encrypted, is_owner) = (origin.is_encrypted(), origin == Origin::Process);
        Ok(Guest { name, device, person, agrees: false, is_encrypted, is_owner, partner: None })
    }

    fn take_to(&mut self, conn: ConnId, mut visit: Visit, to: &Destination) -> Result<(), Setback> {
        if to.from.is_some() && self.origin(conn) != Origin::Process {
            return Err(Refusal::bad_message("Only the host's own process can start a game from a position.").into());
        }
        let position = to.from.as_ref().map(replay).transpose()?;
        visit.watches = to.watch;
        // Their old table must not count in the search for the next.
        visit.table = None;
        visit.resumes.clone_from(&to.resume);
        visit.table = self.table_for(conn, &visit, to)?;
        let Some(id) = visit.table else {
            self.arrive(conn, visit, None);
            return Ok(());
        };
        self.check_idle(id)?;
        let pass = to.resume.as_ref().and_then(|resume| resume.pass);
        let seat = if to.watch { None } else { self.tables[id].seat_for(&visit.guest, pass) };
        let Some(seat) = seat else {
            self.tables[id].watch(conn, visit.guest.device);
            self.arrive(conn, visit, None);
            return Ok(());
        };
        // A client that was suspended or cut off when its seat was taken over never got its close code.
        let sitting = self.tables[id].conn_in(seat).and_then(|sitter| self.visit(sitter).ok());
        if !visit.is_deliberate && sitting.is_some_and(|sitting| sitting.run != visit.run) {
            return Err(Refusal::new(ErrorCode::ResumedElsewhere, "This seat was resumed elsewhere.").into());
        }
        let game = self.tables[id].game().id;
        let wish = Wish {
            frees_other_seat: self.is_given_up(id) && self.tables.holder((id, seat)).is_none(),
            opponent: self.opponent_for(to),
            opponent_starts: to.computer.is_some() && to.computer_starts,
            position,
            known: visit.known.iter().find(|known| known.0 == game).map(|known| known.1),
            pass,
            yields: to.resume.as_ref().is_some_and(|resume| resume.yields),
        };
        visit.known.retain(|known| known.0 != game);
        let accepted = self.tables[id].join(conn, &visit.guest, seat, wish, self.now);
        Ok(self.carry_out(conn, id, accepted, Some(visit))?)
    }

    /// Finds or opens the table. `None` leaves the visitor at no table.
    fn table_for(&mut self, conn: ConnId, visit: &Visit, to: &Destination) -> Result<Option<TableId>, Refusal> {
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
            match self.first_place(conn, visit, to.fresh) {
                Some(Place::Game(id, _) | Place::Meet(id)) => Some(id),
                Some(Place::Claim) => return Ok(None),
                _ => self.own_open_table(visit.guest.device),
            }
        };
        match found {
            Some(id) => Ok(Some(id)),
            None => self.open_table(conn, name, None),
        }
    }

    fn first_place(&self, conn: ConnId, visit: &Visit, wants_someone_new: bool) -> Option<Place> {
        let mut places = self.places(conn, visit).into_iter();
        if wants_someone_new {
            let is_coming_back = self.table_of(conn).is_none();
            let rank = |place: Place| match place {
                // Someone sat down at their table while they were away.
                Place::Game(id, Opponent::WaitsThere) if is_coming_back && !self.tables[id].game().is_played() => {
                    Some(0)
                }
                Place::Meet(_) => Some(1),
                Place::Game(_, Opponent::WaitsForAnyone) => Some(2),
                _ => None,
            };
            return places.filter(|&place| rank(place).is_some()).min_by_key(|&place| rank(place));
        }
        // A program that states no id expects a seat, and would not know what to do with a choice.
        places.find(|&place| place != Place::Claim || visit.guest.person.is_some())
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
        let is_shared =
            |&(id, seat): &SeatAt| self.tables.holder((id, !seat)).is_some_and(|opponent| opponent.lock != Lock::Pass);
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
        let has_their_name = |seat| self.tables.holder(seat).is_some_and(|holder| holder.name.is_same_as(&guest.name));
        own.iter().find(|&&seat| has_their_name(seat)).or(own.first()).map(|&(id, _)| id)
    }

    /// People who share a device each have their own record against the computer.
    pub(super) fn is_own_record(&self, seat: SeatAt, guest: &Guest) -> bool {
        self.tables
            .holder(seat)
            .is_some_and(|holder| holder.name.is_same_as(&guest.name) || Some(holder.person) == guest.person)
    }

    /// A table of their own with a free seat, so that waiting again opens no new one.
    fn own_open_table(&self, device: Device) -> Option<TableId> {
        let mut own = self.tables.seats_of(device).into_iter().map(|(id, _)| id);
        own.find(|&id| !self.tables[id].game().is_full())
    }

    fn named_table(&self, destination: &Destination) -> Result<Option<Name>, Refusal> {
        let exists = |name: &Name| self.tables.named(name).is_some();
        let name = destination.table.as_deref().map(|name| valid_name(name, exists)).transpose()?;
        Ok(name.filter(|name| *name != Name::no_table() || exists(name)))
    }

    /// Whether someone who waited alone at this numbered table has been gone for so long that their seat is free.
    fn is_given_up(&mut self, id: TableId) -> bool {
        let is_long_ago =
            self.tables.slot(id).left_at.is_none_or(|left_at| left_at + timers::INVITATION <= self.now.time);
        is_long_ago && is_numbered_table(&self.tables[id].game().table) && !self.tables[id].has_player()
    }

    fn opponent_for(&mut self, to: &Destination) -> Option<Holder> {
        let (name, person, lock) = match (&to.resume, to.computer) {
            (Some(resume), _) => (resume.opponent.clone(), resume.opponent_id, Lock::Pass),
            (None, Some(level)) => (Computer::new(level).name(), None, Lock::Computer(Computer::new(level))),
            (None, None) => return None,
        };
        let person = person.unwrap_or_else(|| PersonId(self.tables.dice.number()));
        Some(Holder { person, is_id_made: true, name, lock })
    }

    /// To be called once the visit's table has the connection. `replaced` has lost its seat to it.
    pub(super) fn arrive(&mut self, conn: ConnId, visit: Visit, replaced: Option<ConnId>) {
        let (device, table, is_deliberate) = (visit.guest.device, visit.table, visit.is_deliberate);
        self.online.entry(device).or_default().push(conn);
        if let Some(replaced) = replaced {
            self.end_visit(replaced);
            self.effects.push(Effect::Send(replaced, Outgoing::Replaced));
        }
        self.replace_visit(conn, Some(visit));
        self.show_whereabouts_of(device);
        let Some(id) = table else { return self.send_state(conn) };
        self.show(id);
        if let Some(news) = self.tables[id].take_missed_hint(conn) {
            self.send(conn, news);
        }
        if is_deliberate
            && let Some(seat) = self.tables[id].lone_player()
            && self.tables[id].conn_in(seat) == Some(conn)
            && let Some(opponent) = self.tables.holder((id, !seat)).and_then(|holder| self.waiting_for_anyone(holder))
        {
            self.send_to_table(opponent, id);
        }
    }

    pub(super) fn end_visit(&mut self, conn: ConnId) {
        self.replace_visit(conn, None);
    }

    /// Shows every table that changes by it, except the one of `next`.
    fn replace_visit(&mut self, conn: ConnId, next: Option<Visit>) {
        let next_table = next.as_ref().and_then(|next| next.table);
        let next_device = next.as_ref().map(|next| next.guest.device);
        let Some(client) = self.clients.get_mut(&conn) else { return };
        let peer = client.origin.ip();
        let ended = std::mem::replace(&mut client.visit, next);
        if peer.is_some() {
            self.guest_count = self.guest_count + usize::from(next_device.is_some()) - usize::from(ended.is_some());
        }
        self.note_new_seating();
        self.end_claim(conn, None);
        let Some(ended) = ended else { return };
        let device = ended.guest.device;
        if let Some(connections) = self.online.get_mut(&device) {
            if let Some(place) = connections.iter().position(|&other| other == conn) {
                connections.remove(place);
            }
            if connections.is_empty() {
                self.online.remove(&device);
            }
        }
        if ended.is_newcomer && next_device != Some(device) {
            let seats = self.tables.seats_of(device);
            if !seats.is_empty() && seats.iter().all(|&(id, _)| !self.tables[id].game().is_played()) {
                self.access.count_passer_by(peer, self.now.time);
            }
        }
        if let Some(id) = ended.table.filter(|&id| Some(id) != next_table) {
            if self.tables[id].seat_of(conn).is_some() {
                self.tables.slot(id).left_at = Some(self.now.time);
            }
            self.tables[id].leave(conn);
            self.show(id);
        }
        if next_device != Some(device) {
            self.show_whereabouts_of(device);
        }
    }
}
