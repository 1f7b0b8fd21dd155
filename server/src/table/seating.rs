//! Sitting down at a table and leaving it, telling the others of that, and the pass that opens a seat.

use std::time::Duration;

use four_protocol::{EventKind, GameId, Lapse, Name, Pass, PersonId, Step, digest_of};
use four_rules::Board;

use super::events::{Happening, Who};
use super::{Accepted, Change, ConnId, Now, Sitter, Table, Watcher};
use crate::game::{BySeat, Device, Game, Holder, Lock, Seat};
use crate::rate::{Allowance, Rate};

/// One restless device must not flood everyone's screen reader.
const COMINGS_AND_GOINGS: Rate = Rate { interval: Duration::from_secs(5), burst: 6 };

/// Who a connection has joined as.
#[derive(Clone)]
pub struct Guest {
    pub name: Name,
    pub device: Device,
    /// The id that they stated.
    pub person: Option<PersonId>,
    /// Offers to them take effect at once.
    pub agrees: bool,
    /// What is sent to them cannot be overheard.
    pub is_encrypted: bool,
    /// They are in the host's own process.
    pub is_owner: bool,
    /// The second person at their keyboard.
    pub partner: Option<Box<Guest>>,
}

/// What a guest comes to a table for.
pub struct Wish {
    /// Its holder has long stopped waiting.
    pub frees_other_seat: bool,
    /// Takes the other seat, if that is free.
    pub opponent: Option<Holder>,
    /// In a new game, that opponent is Player 1.
    pub opponent_starts: bool,
    /// Where a game that is not yet played starts, with the guest on turn.
    pub position: Option<Board>,
    /// The last step of their own copy of this game.
    pub known: Option<Step>,
    pub pass: Option<Pass>,
    pub yields: bool,
}

/// A connection on its way into one seat, or both.
pub struct Arrival {
    pub(super) sitter: Sitter,
    seats: Vec<Seat>,
    pass: Option<Pass>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Presence {
    Here,
    /// At another table of this host.
    Elsewhere,
    #[default]
    Away,
}

/// What the table was last told about something that may change often.
#[derive(Default)]
pub struct Reported<T> {
    pub last: T,
    allowance: Allowance,
}

impl<T: Copy + PartialEq> Reported<T> {
    /// The value that `current` replaces, if it differs and it is time to say so.
    fn update(&mut self, current: T, time: Duration) -> Option<T> {
        let is_due = current != self.last && self.allowance.take(COMINGS_AND_GOINGS, time);
        is_due.then(|| std::mem::replace(&mut self.last, current))
    }
}

impl Guest {
    /// Their own, and their partner's.
    pub fn devices(&self) -> impl Iterator<Item = Device> {
        [self.device].into_iter().chain(self.partner.as_ref().map(|partner| partner.device))
    }

    /// `holder` once this guest has sat down in their seat, or the holder of a seat that was free.
    fn as_holder(&self, holder: Option<Holder>) -> Holder {
        let mut holder = holder.unwrap_or_else(|| Holder {
            person: self.device.default_person(),
            is_id_made: true,
            name: self.name.clone(),
            lock: Lock::Name,
        });
        holder.name = self.name.clone();
        if !holder.devices().contains(&self.device) {
            holder.add_device(self.device);
        }
        if let Some(person) = self.person
            && holder.is_id_made
        {
            holder.person = person;
            holder.is_id_made = false;
        }
        holder
    }
}

impl Table {
    /// The seat that `guest` would get: their own, one that is kept for them, or a free one.
    pub fn seat_for(&self, guest: &Guest, pass: Option<Pass>) -> Option<Seat> {
        self.game.seat_of(guest.device).or_else(|| self.seat_kept_for(guest, pass)).or_else(|| self.game.free_seat())
    }

    /// A seat without a device that this name or this pass opens.
    fn seat_kept_for(&self, guest: &Guest, pass: Option<Pass>) -> Option<Seat> {
        let opens = |holder: &Holder| match holder.lock {
            Lock::Name => holder.name.is_same_as(&guest.name),
            Lock::Pass => self.is_opened_by(pass),
            Lock::Devices(_) | Lock::Computer(_) => false,
        };
        self.game.holders().find(|(_, holder)| opens(holder)).map(|(seat, _)| seat)
    }

    /// Whether `pass` stands in for the host's code, which it does while a player waits for its holder. One who comes
    /// on a new device needs that too, to ask for their seat.
    pub fn admits_by_pass(&self, pass: Option<Pass>) -> bool {
        let was_removed = |(_, holder): (Seat, &Holder)| holder.lock == Lock::Devices(Vec::new());
        self.has_pass(pass) && self.lone_player().is_some() && !self.game.holders().any(was_removed)
    }

    /// Whether a seat here is kept for the one who has `pass`.
    pub fn is_opened_by(&self, pass: Option<Pass>) -> bool {
        self.has_pass(pass) && self.game.holders().any(|(_, holder)| holder.lock == Lock::Pass)
    }

    fn has_pass(&self, pass: Option<Pass>) -> bool {
        pass.is_some() && pass == self.pass
    }

    pub fn void_pass(&mut self) {
        self.pass = None;
        self.is_pass_new = false;
    }

    pub fn join(&mut self, conn: ConnId, guest: &Guest, seat: Seat, wish: Wish, now: Now) -> Accepted {
        self.keep_time(now.time);
        let mut change = Change::new(self.game.clone());
        if wish.opponent_starts && self.game.seats[!seat].is_none() {
            change.game.round.starter = !seat;
        }
        if let Some(position) = &wish.position
            && !self.game.is_played()
        {
            if guest.partner.is_none() && change.game.round.side(seat) != position.turn() {
                change.game.round.starter = !change.game.round.starter;
            }
            for &column in position.moves().iter() {
                _ = change.game.drop_disc(column, self.stamp(now));
            }
        }
        if self.game.seats[seat].is_none() && self.game.seats[!seat].is_some() && !self.game.is_played() {
            // A restored or copied host may give this free seat to someone else, and that is another game.
            change.game.id = GameId(digest_of(&format!("{} {}", self.game.id, self.sitting)));
        }
        self.give_seat(&mut change, seat, guest);
        let mut seats = vec![seat];
        if wish.frees_other_seat {
            change.game.seats[!seat] = None;
        }
        let is_other_free = change.game.seats[!seat].is_none();
        if let Some(partner) = &guest.partner
            && change.game.seat_of(partner.device) != Some(seat)
            && (is_other_free || self.game.seat_of(partner.device) == Some(!seat))
            // One connection replaces one other at most.
            && self.conn_in(!seat).is_none_or(|other| Some(other) == self.conn_in(seat))
        {
            self.give_seat(&mut change, !seat, partner);
            seats.push(!seat);
        } else if is_other_free {
            change.game.seats[!seat] = wish.opponent;
        }
        let agrees = guest.agrees || seats.len() == 2;
        let sitter = Sitter {
            conn,
            agrees,
            is_encrypted: guest.is_encrypted,
            is_owner: guest.is_owner,
            yields: wish.yields,
            known: wish.known,
        };
        let arrival = Arrival { sitter, seats, pass: wish.pass };
        if change.game == self.game {
            return Accepted::Show { replaced: self.sit(arrival, &change.game) };
        }
        change.arrival = Some(arrival);
        change.into()
    }

    pub fn watch(&mut self, conn: ConnId, device: Device) {
        self.leave(conn);
        self.watchers.insert(conn, Watcher { device, has_met: BySeat::from_fn(|seat| self.is_here(seat)) });
    }

    pub fn leave(&mut self, conn: ConnId) {
        for seat in Seat::BOTH {
            self.attendance[seat].sitter.take_if(|sitter| sitter.conn == conn);
        }
        self.watchers.remove(&conn);
    }

    /// The last step of a player's own copy of this game, unless a `continue` has settled it.
    pub fn unsettled_copy_of(&self, conn: ConnId) -> Option<(GameId, Step)> {
        Some((self.game.id, self.attendance[self.seat_of(conn)?].sitter.as_ref()?.known?))
    }

    /// `is_elsewhere` says whether a device is connected to this host for another table. Says whether anything has
    /// changed.
    pub fn look_for_holders(&mut self, is_elsewhere: impl Fn(Device) -> bool) -> bool {
        let before = BySeat::from_fn(|seat| self.presence(seat));
        for seat in Seat::BOTH {
            let devices = self.game.seats[seat].as_ref().map_or(&[][..], Holder::devices);
            self.attendance[seat].is_elsewhere =
                !self.is_here(seat) && devices.iter().any(|&device| is_elsewhere(device));
        }
        before != BySeat::from_fn(|seat| self.presence(seat))
    }

    pub(super) fn presence(&self, seat: Seat) -> Presence {
        if self.is_here(seat) {
            Presence::Here
        } else if self.attendance[seat].is_elsewhere {
            Presence::Elsewhere
        } else {
            Presence::Away
        }
    }

    /// Turns comings and goings into events, as far as it is time to. Says whether there were any.
    pub fn report_presence(&mut self, time: Duration) -> bool {
        let mut has_news = false;
        for seat in Seat::BOTH {
            let presence = self.presence(seat);
            if self.comes_and_goes(seat) && self.attendance[seat].reported.update(presence, time).is_some() {
                let kind = match presence {
                    Presence::Here => EventKind::Returned,
                    Presence::Elsewhere => EventKind::WentElsewhere,
                    Presence::Away => EventKind::Left,
                };
                self.events.add(Happening::by(self.who(seat), kind));
                has_news = true;
            }
        }
        let count = self.watchers.len() as u32;
        if let Some(before) = self.reported_watchers.update(count, time) {
            self.events.add(Happening::by(None, EventKind::Watchers { count, before }));
            has_news = true;
        }
        has_news
    }

    pub fn has_unreported_presence(&self) -> bool {
        let is_unreported =
            |seat| self.comes_and_goes(seat) && self.attendance[seat].reported.last != self.presence(seat);
        Seat::BOTH.into_iter().any(is_unreported) || self.reported_watchers.last != self.watchers.len() as u32
    }

    fn comes_and_goes(&self, seat: Seat) -> bool {
        self.game.seats[seat].as_ref().is_some_and(|holder| holder.computer().is_none())
    }

    /// Both players get a new pass when they first meet in this run, if neither can be overheard.
    pub fn renew_pass(&mut self, make: impl FnOnce() -> Pass) {
        if !self.is_pass_new && self.can_share_pass() {
            self.pass = Some(make());
            self.is_pass_new = true;
        }
    }

    /// The pass of a player who waits for their opponent, and whether they would go to them.
    pub fn sign(&self) -> Option<(Pass, bool)> {
        Some((self.pass?, self.attendance[self.lone_player()?].sitter.as_ref()?.yields))
    }

    pub(super) fn can_share_pass(&self) -> bool {
        let BySeat([Some(a), Some(b)]) = BySeat::from_fn(|seat| self.attendance[seat].sitter.as_ref()) else {
            return false;
        };
        a.is_encrypted && b.is_encrypted && a.conn != b.conn
    }

    /// Returns the connection that sat there before.
    pub(super) fn sit(&mut self, arrival: Arrival, before: &Game) -> Option<ConnId> {
        let conn = arrival.sitter.conn;
        if self.watchers.contains_key(&conn) {
            // Their sitting down is the news, not that a watcher has gone.
            self.reported_watchers.last = self.watchers.len() as u32 - 1;
        }
        self.leave(conn);
        let replaced = arrival.seats.iter().find_map(|&seat| self.conn_in(seat));
        if let Some(replaced) = replaced {
            self.leave(replaced);
        }
        for seat in arrival.seats {
            self.lapse_offer(Lapse::Rejoined, seat);
            self.attendance[seat].sitter = Some(arrival.sitter.clone());
            if before.seats[seat].is_none() {
                self.attendance[seat].reported.last = Presence::Here;
            }
        }
        let here = BySeat::from_fn(|seat| self.is_here(seat));
        for watcher in self.watchers.values_mut() {
            watcher.has_met = BySeat::from_fn(|seat| watcher.has_met[seat] || here[seat]);
        }
        // Since they last met here, the two may have been given a later pass elsewhere.
        let brings_another = arrival.pass.is_some() && arrival.pass != self.pass;
        if brings_another && (!self.is_pass_new || self.lone_player().is_some()) {
            (self.pass, self.is_pass_new) = (arrival.pass, false);
        }
        replaced
    }

    fn give_seat(&self, change: &mut Change, seat: Seat, guest: &Guest) {
        let before = change.game.seats[seat].clone();
        let kind = match &before {
            None => Some(EventKind::SatDown),
            Some(holder) if holder.name != guest.name => Some(EventKind::Renamed),
            Some(_) => None,
        };
        change.game.seats[seat] = Some(guest.as_holder(before));
        if let Some(kind) = kind {
            change.happenings.push(Happening { kind, who: Who::in_seat(&change.game, seat), whom: self.who(seat) });
        }
    }
}
