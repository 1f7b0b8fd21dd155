//! Which devices open a person's seats: claims that add one, forgetting the others, and binding one to its address.
//!
//! An id or a name proves nothing. So whoever agrees to a claim gives only seats that they answer for.

use std::net::IpAddr;

use four_protocol::{Destination, ErrorCode, EventKind, Name, Offer, OfferKind, Player, Refusal, Reply, Secret, Whose};

use super::access::device_for;
use super::{Effect, Lobby, Origin, Outgoing, SeatAt, Setback, TableId, Visit, Work};
use crate::game::{Device, Holder, Lock, Seat};
use crate::table::ConnId;

/// A claim looks at no more of a name's seats.
const MOST_SEATS_CLAIMED: usize = 60;

/// "I am this person, on another device."
pub struct Claim {
    pub id: u64,
    pub asker: ConnId,
    pub peer: Option<IpAddr>,
    device: Device,
    /// The latest first. With a shared name, they may be several people's.
    seats: Vec<SeatAt>,
}

#[derive(Clone, Copy)]
pub enum Edit {
    Add(Device),
    Replace {
        old: Device,
        new: Device,
    },
    KeepOnly(Device),
    /// A seat in a game that was never played is freed too.
    RemoveAll,
}

impl Lobby {
    /// The seats that have the visitor's id or, without any, their name or else their pass.
    pub(super) fn seats_to_claim(&self, visit: &Visit) -> Vec<SeatAt> {
        let is_open = |&seat: &SeatAt| self.is_open_to_claim(seat, visit);
        let by_id = visit.guest.person.into_iter().flat_map(|person| self.tables.seats_of_person(person));
        let mut seats: Vec<_> = by_id.take(MOST_SEATS_CLAIMED).filter(is_open).collect();
        if seats.is_empty() {
            seats.extend(self.tables.seats_named(&visit.guest.name).take(MOST_SEATS_CLAIMED).filter(is_open));
        }
        if seats.is_empty()
            && let Some(resume) = &visit.resumes
        {
            let tables = self.tables.of_game(resume.game).filter(|&id| self.tables[id].admits_by_pass(resume.pass));
            seats.extend(tables.filter_map(|id| Some((id, !self.tables[id].lone_player()?))).filter(is_open));
        }
        self.tables.latest_first(seats)
    }

    /// Someone who has games here already is asked about a namesake's seat only while its opponent waits.
    pub(super) fn may_have_seat(&self, visit: &Visit, is_new_here: bool) -> bool {
        let is_awaited = |(id, seat): SeatAt| self.tables[id].lone_player() == Some(!seat);
        let mut seats = self.seats_to_claim(visit).into_iter();
        seats.any(|seat| is_new_here || is_awaited(seat) || self.has_id_of(seat, visit))
    }

    fn has_id_of(&self, seat: SeatAt, visit: &Visit) -> bool {
        self.tables.holder(seat).is_some_and(|holder| Some(holder.person) == visit.guest.person)
    }

    fn is_open_to_claim(&self, (id, seat): SeatAt, visit: &Visit) -> bool {
        let is_open = |holder: &Holder| holder.lock != Lock::Name && !visit.refused.contains(&holder.person);
        self.tables[id].game().seat_of(visit.guest.device).is_none()
            && self.tables.holder((id, seat)).is_some_and(is_open)
    }

    pub(super) fn claim(&mut self, conn: ConnId, side: Option<Player>) -> Result<(), Refusal> {
        let visit = self.visit(conn)?;
        let mut seats = self.seats_to_claim(visit);
        if let (Some(id), Some(side)) = (visit.table, side) {
            let table = &self.tables[id];
            if table.seat_of(conn).is_some() {
                return Err(Refusal::new(ErrorCode::SeatTaken, "You already have a seat at this table."));
            }
            if table.seat_for(&visit.guest, None).is_some() {
                let go = Destination::table(&table.game().table).into();
                self.do_first(conn, [Work::Request(Box::new(go))]);
                return Ok(());
            }
            let wanted = self.tables.holder((id, table.game().round.seat(side))).map(|holder| holder.person);
            seats.retain(|&seat| self.tables.holder(seat).map(|holder| holder.person) == wanted);
        }
        if seats.is_empty() {
            let message = "There is no seat here for you to ask for. To get your own back, join under its name.";
            return Err(Refusal::new(ErrorCode::SeatTaken, message));
        }
        // The table that they are looking at says best whom they mean.
        seats.sort_by_key(|&(id, _)| Some(id) != visit.table);
        let (name, device, peer) = (visit.guest.name.clone(), visit.guest.device, self.origin(conn).ip());
        if self.claim_by(conn).is_none() {
            let open = self.claims.iter().filter(|other| other.peer == peer && other.seats.contains(&seats[0]));
            self.access.allow_claim(peer, open.count(), self.now.time)?;
            self.last_offer += 1;
            let id = self.last_offer;
            self.claims.push(Claim { id, asker: conn, peer, device, seats });
            let from = peer.map(|peer| format!(" at {peer}")).unwrap_or_default();
            tracing::info!(
                "{:?}{from} asks for their seats, on a new device. To agree: four guests allow {id}",
                &*name
            );
        }
        // The owner could agree to anyone's claim, so one that has their own id needs nobody else.
        let visit = self.visit(conn)?;
        let own_seat = self
            .claim_by(conn)
            .and_then(|claim| self.seats_of_the_absent(claim).find(|&seat| self.has_id_of(seat, visit)));
        match own_seat {
            Some(seat) if self.origin(conn) == Origin::Process => {
                self.settle_claim(conn, conn, Whose::Guests, seat, true)
            }
            _ => self.send_state(conn),
        }
        self.note_new_seating();
        Ok(())
    }

    pub(super) fn claim_numbered(&self, offer: u64) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.id == offer)
    }

    fn claim_by(&self, asker: ConnId) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.asker == asker)
    }

    /// The oldest claim that `conn` may answer, or the one that it has made.
    pub(super) fn claim_shown_to(&self, conn: ConnId, visit: &Visit) -> Option<Offer> {
        let seated_side =
            visit.table.and_then(|id| Some(self.tables[id].game().round.side(self.tables[id].seat_of(conn)?)));
        let own_side = seated_side.unwrap_or(Player::ONE);
        let mut of_others = self.claims.iter().filter(|claim| claim.asker != conn);
        let oldest = of_others.find_map(|claim| Some((claim.id, self.authority(conn, claim)?)));
        // Two who each ask for a seat may have nobody but each other to answer.
        if let Some(claim) = self.claim_by(conn)
            && (oldest.is_none() || seated_side.is_none())
        {
            let kind = OfferKind::Seat { name: visit.guest.name.clone(), whose: Whose::Asked, opponent: None };
            return Some(Offer { id: claim.id, by: own_side, kind });
        }
        let (id, (whose, seat)) = oldest?;
        let (name, opponent) = self.names_at(seat)?;
        // A bot that agrees to all that the other side offers must not give away its own seat.
        let by = if whose == Whose::Yours { own_side } else { own_side.other() };
        Some(Offer { id, by, kind: OfferKind::Seat { name, whose, opponent: Some(opponent) } })
    }

    /// The holder's name, and the opponent's.
    pub(super) fn names_at(&self, (id, seat): SeatAt) -> Option<(Name, Name)> {
        Some((self.tables.holder((id, seat))?.name.clone(), self.tables.holder((id, !seat))?.name.clone()))
    }

    /// The seat about which `conn` may answer the claim, and why.
    fn authority(&self, conn: ConnId, claim: &Claim) -> Option<(Whose, SeatAt)> {
        let device = self.visit(conn).ok()?.guest.device;
        let holds = |seat| self.tables.holder(seat).is_some_and(|holder: &Holder| holder.devices().contains(&device));
        if let Some(&seat) = claim.seats.iter().find(|&&seat| holds(seat)) {
            return Some((Whose::Yours, seat));
        }
        let shared = self.seats_of_the_absent(claim).find(|&(id, seat)| holds((id, !seat)));
        if self.origin(conn) == Origin::Process {
            return Some((Whose::Guests, shared.or_else(|| self.seats_of_the_absent(claim).next())?));
        }
        Some((Whose::Opponents, shared?))
    }

    /// A person who is online answers for their own seats.
    pub(super) fn seats_of_the_absent(&self, claim: &Claim) -> impl Iterator<Item = SeatAt> {
        let is_absent = |&seat: &SeatAt| self.tables.holder(seat).is_some_and(|holder| !self.is_online(holder));
        claim.seats.iter().copied().filter(is_absent)
    }

    fn is_online(&self, holder: &Holder) -> bool {
        holder.devices().iter().any(|device| self.online.contains_key(device))
    }

    pub(super) fn answer_claim(&mut self, conn: ConnId, offer: u64, accept: bool) -> Result<(), Refusal> {
        self.visit(conn)?;
        let found = self.claim_numbered(offer);
        if found.is_some_and(|claim| claim.asker == conn) && !accept {
            self.end_claim(conn, None);
        } else if let Some(claim) = found
            && let Some((whose, seat)) = self.authority(conn, claim)
        {
            self.settle_claim(conn, claim.asker, whose, seat, accept);
        } else {
            return Err(Refusal::new(ErrorCode::NoSuchOffer, "That is not yours to answer."));
        }
        self.send_state(conn);
        Ok(())
    }

    /// `conn` answers the claim of `asker` to be the holder of `seat`.
    pub(super) fn settle_claim(&mut self, conn: ConnId, asker: ConnId, whose: Whose, seat: SeatAt, accept: bool) {
        let Some(holder) = self.tables.holder(seat).cloned() else { return };
        if !accept {
            self.end_claim(asker, Some(&holder));
            self.send(asker, Reply::Notice { message: "Your request for that seat was declined.".into() });
            return self.send_state(asker);
        }
        let Some(claim) = self.claims.extract_if(.., |claim| claim.asker == asker).next() else { return };
        let answerer = self.visit(conn).ok().map(|visit| visit.guest.device);
        let mut seats = match (whose, answerer) {
            (Whose::Yours, Some(device)) => self.tables.seats_of(device),
            _ => self.seats_of_holder(&holder),
        };
        if whose == Whose::Opponents {
            seats.retain(|&(id, seat)| {
                answerer.and_then(|device| self.tables[id].game().seat_of(device)) == Some(!seat)
            });
        }
        // They go to the game at which someone waits, or else to the one that they asked about.
        let table = seats.iter().find(|&&(id, _)| self.tables[id].has_player()).unwrap_or(&seat).0;
        let edits = seats.into_iter().map(|(id, seat)| Work::Edit(id, seat, Edit::Add(claim.device)));
        self.do_first(conn, edits.chain([Work::Admit(asker, table)]));
        self.note_new_seating();
    }

    /// The seats that share a device with this one. Anyone can state an id, so a seat that shares only that must also
    /// have the name that the answerer was shown, and nobody there to answer for it.
    fn seats_of_holder(&self, holder: &Holder) -> Vec<SeatAt> {
        let is_same = |other: &Holder| other.name.is_same_as(&holder.name) && !self.is_online(other);
        let mut seats: Vec<_> = self.tables.seats_of_person(holder.person).collect();
        seats.retain(|&seat| self.tables.holder(seat).is_some_and(is_same));
        seats.extend(holder.devices().iter().flat_map(|&device| self.tables.seats_of(device)));
        seats.sort_by_key(|&(id, _)| id);
        seats.dedup();
        self.tables.latest_first(seats)
    }

    /// Ends a claim that was not granted. After a refusal, `asker` is not offered to ask about that person again.
    pub(super) fn end_claim(&mut self, asker: ConnId, refused: Option<&Holder>) {
        let Some(claim) = self.claims.extract_if(.., |claim| claim.asker == asker).next() else { return };
        self.access.count_failed_claim(claim.peer, self.now.time);
        if let Some(visit) = self.clients.get_mut(&asker).and_then(|client| client.visit.as_mut()) {
            visit.refused.extend(refused.map(|holder| holder.person));
        }
        self.note_new_seating();
    }

    pub(super) fn forget_devices(&mut self, conn: ConnId) -> Result<(), Refusal> {
        let own = self.visit(conn)?.guest.device;
        let mut others: Vec<Device> = Vec::new();
        let mut steps = Vec::new();
        for (id, seat) in self.tables.seats_of(own) {
            others.extend(self.tables.holder((id, seat)).into_iter().flat_map(Holder::devices));
            steps.push(Work::Edit(id, seat, Edit::KeepOnly(own)));
        }
        others.retain(|&device| device != own);
        if others.is_empty() {
            self.send_state(conn);
        }
        steps.push(Work::Expel(others));
        self.do_first(conn, steps);
        Ok(())
    }

    /// A stored secret that comes in the clear for the first time must be bound to its address.
    pub(super) fn check_bound(&self, conn: ConnId, secret: &Secret) -> Result<(), Setback> {
        let (old, new) = (Device::of(secret), device_for(secret, self.origin(conn)));
        let seats = if old == new { Vec::new() } else { self.tables.seats_of(old) };
        if seats.is_empty() {
            return Ok(());
        }
        let edits = seats.into_iter().map(|(id, seat)| Work::Edit(id, seat, Edit::Replace { old, new }));
        Err(Setback::Unbound(edits.collect()))
    }

    pub(super) fn edit(&mut self, conn: ConnId, id: TableId, seat: Seat, edit: Edit) {
        if self.tables.is_busy(id) {
            return self.wait_for(conn, id, Work::Edit(id, seat, edit));
        }
        let mut change = self.tables[id].new_change(self.now.time);
        let game = self.tables[id].game();
        let Some(holder) = &mut change.game.seats[seat] else { return };
        match edit {
            Edit::Add(device) if game.seat_of(device).is_none() => {
                holder.add_device(device);
                change.tell_of(seat, EventKind::DeviceAdded);
            }
            Edit::Replace { old, new } if game.seat_of(old) == Some(seat) => {
                holder.lock = Lock::Devices(holder.devices().iter().copied().filter(|&device| device != old).collect());
                if game.seat_of(new).is_none() {
                    holder.add_device(new);
                }
            }
            Edit::KeepOnly(device) if game.seat_of(device) == Some(seat) => holder.lock = Lock::Devices(vec![device]),
            Edit::RemoveAll if !game.is_played() && self.tables[id].conn_in(seat).is_none() => {
                change.game.seats[seat] = None
            }
            Edit::RemoveAll => holder.lock = Lock::Devices(Vec::new()),
            Edit::Add(_) | Edit::Replace { .. } | Edit::KeepOnly(_) => {}
        }
        if change.game != *game {
            if let Edit::KeepOnly(_) | Edit::RemoveAll = edit {
                self.tables[id].void_pass();
            }
            self.save(id, Some(conn), change);
        }
    }

    pub(super) fn expel(&mut self, devices: &[Device]) {
        let connections: Vec<ConnId> = devices.iter().flat_map(|&device| self.connections_of(device)).collect();
        for conn in connections {
            self.end_visit(conn);
            self.effects.push(Effect::Send(conn, Outgoing::Removed));
        }
    }
}
