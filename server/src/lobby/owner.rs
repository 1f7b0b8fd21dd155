//! What the host's owner can do: see who is here, remove someone, make the host private, and answer claims.

use std::net::IpAddr;

use four_protocol::{
    ClaimSummary, ErrorCode, GuestList, GuestSummary, Name, OwnerAction, Refusal, Reply, Secret, Text, Whose,
};

use super::devices::Edit;
use super::{Effect, Lobby, SeatAt, Visit, Work};
use crate::game::{Device, Holder};
use crate::table::ConnId;

/// Of guests and of claims. It keeps the answer under the reply limit.
const LISTED: usize = 100;

impl Lobby {
    pub(super) fn manage(&mut self, conn: ConnId, token: Option<&Secret>, action: &OwnerAction) -> Result<(), Refusal> {
        if !self.access.is_owner(self.origin(conn), token) {
            return Err(Refusal::new(ErrorCode::NotOwner, "Only the host's owner can do that."));
        }
        self.do_first(conn, [Work::SendGuests]);
        let nobody = |message: &str| Refusal::new(ErrorCode::SeatTaken, message);
        match *action {
            OwnerAction::Look => {}
            OwnerAction::Remove { guest } => {
                let found = self.guests().find(|&(number, _)| number == guest);
                let (_, visit) = found.ok_or_else(|| nobody("No guest here has that number. They may have left."))?;
                self.remove(conn, visit.guest.devices().collect(), Vec::new());
            }
            OwnerAction::RemoveName { ref name } => {
                let (devices, seats) = self.everyone_named(name);
                if devices.is_empty() && seats.is_empty() {
                    return Err(nobody("Nobody with that name is here or has played here."));
                }
                self.remove(conn, devices, seats);
            }
            OwnerAction::SetPrivate { private } => {
                self.access.set_private(private);
                self.admission_changed();
            }
            OwnerAction::NewCode => {
                if self.code().is_none() {
                    self.access.set_private(true);
                }
                self.access.renew_code(self.tables.dice.number());
                self.admission_changed();
            }
            OwnerAction::Answer { offer, accept } => {
                let claim = self.claim_numbered(offer);
                let found = claim.and_then(|claim| Some((claim.asker, self.seats_of_the_absent(claim).next()?)));
                let closed = || Refusal::new(ErrorCode::NoSuchOffer, "No request with that number is open.");
                let (asker, seat) = found.ok_or_else(closed)?;
                self.settle_claim(conn, asker, Whose::Guests, seat, accept);
            }
        }
        Ok(())
    }

    /// Those who have joined from the network.
    fn guests(&self) -> impl Iterator<Item = (ConnId, &Visit)> {
        let remote = self.clients.iter().filter(|(_, client)| client.origin.ip().is_some());
        remote.filter_map(|(&conn, client)| Some((conn, client.visit.as_ref()?)))
    }

    fn everyone_named(&self, name: &Name) -> (Vec<Device>, Vec<SeatAt>) {
        let here = self.guests().filter(|(_, visit)| visit.guest.name.is_same_as(name));
        (here.flat_map(|(_, visit)| visit.guest.devices()).collect(), self.tables.seats_named(name).collect())
    }

    /// Voids these devices and seats, with every device that shares a seat with them. The hosting player's are spared.
    fn remove(&mut self, conn: ConnId, mut devices: Vec<Device>, mut seats: Vec<SeatAt>) {
        let devices_in = |seat| self.tables.holder(seat).map_or(&[][..], Holder::devices);
        let is_owners = |&device: &Device| self.connections_of(device).any(|conn| self.origin(conn).ip().is_none());
        seats.extend(devices.iter().flat_map(|&device| self.tables.seats_of(device)));
        seats.retain(|&seat| !devices_in(seat).iter().any(is_owners));
        devices.extend(seats.iter().flat_map(|&seat| devices_in(seat)));
        devices.sort_by_key(|device| device.0);
        devices.dedup();
        seats.extend(devices.iter().flat_map(|&device| self.tables.seats_of(device)));
        seats.retain(|&seat| !devices_in(seat).iter().any(is_owners));
        devices.retain(|device| !is_owners(device));

        if self.code().is_some() {
            self.access.renew_code(self.tables.dice.number());
            self.admission_changed();
        }
        // At once, since a full disk may refuse the edits; and again for whoever came back in between.
        self.expel(&devices);
        let edits = seats.into_iter().map(|(id, seat)| Work::Edit(id, seat, Edit::RemoveAll));
        self.do_first(conn, edits.chain([Work::Expel(devices)]));
    }

    fn admission_changed(&mut self) {
        self.effects.push(Effect::KeepAdmission(self.access.admission().clone()));
        let joined = self.clients.iter().filter(|(_, client)| client.visit.is_some());
        for other in joined.map(|(&other, _)| other).collect::<Vec<_>>() {
            self.send_state(other);
        }
    }

    pub(super) fn send_guests(&mut self, conn: ConnId) {
        let address = |peer: Option<IpAddr>| Text::from(peer.map(|peer| peer.to_string()).unwrap_or_default());
        let guests = self.guests().take(LISTED).map(|(guest, visit)| GuestSummary {
            guest,
            name: visit.guest.name.clone(),
            address: address(self.origin(guest).ip()),
            table: visit.table.map_or_else(Name::no_table, |id| self.tables[id].game().table.clone()),
            seated: visit.table.is_some_and(|id| self.tables[id].seat_of(guest).is_some()),
        });
        let claims = self.claims.iter().filter_map(|claim| {
            let (name, opponent) = self.names_at(self.seats_of_the_absent(claim).next()?)?;
            Some(ClaimSummary { offer: claim.id, name, opponent, address: address(claim.peer) })
        });
        let list = GuestList {
            guests: guests.collect(),
            unlisted: self.guests().count().saturating_sub(LISTED) as u64,
            claims: claims.take(LISTED / 2).collect(),
            code: self.code().map(Text::from),
        };
        self.send(conn, Reply::Guests(list));
    }
}
