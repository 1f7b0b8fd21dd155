//! The one ranked list of where a person could play. `join` takes its first entry, and clients show it.

use four_protocol::{Destination, Request, Suggestion, SuggestionKind};

use super::{Lobby, SeatAt, TableId, Visit};
use crate::game::{Device, Holder, Lock, Seat};
use crate::table::ConnId;

/// No search here looks at more tables.
const SEARCHED: usize = 60;
const WAITING_OPPONENTS_SUGGESTED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// One of the person's own.
    Game(TableId, Opponent),
    /// At the table that they are watching.
    Seat(TableId, Seat),
    Claim,
    /// The free seat opposite someone new.
    Meet(TableId),
    Wait,
    Watch(TableId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opponent {
    WaitsThere,
    /// At another table, from which the host would fetch them.
    WaitsForAnyone,
    Away,
}

impl Lobby {
    /// The best first. Someone who has an opponent is offered only what is better than that.
    pub(super) fn places(&self, conn: ConnId, visit: &Visit) -> Vec<Place> {
        let here = visit.table.map(|id| &self.tables[id]);
        let is_seated = here.is_some_and(|table| table.seat_of(conn).is_some());
        let has_opponent = is_seated && here.is_some_and(|table| table.lone_player().is_none());
        let has_computer = is_seated && here.is_some_and(|table| table.has_computer());
        if has_opponent && !has_computer && here.is_some_and(|table| table.game().is_played()) {
            return Vec::new();
        }
        let own = self.tables.seats_of(visit.guest.device);
        let games = self.own_games(&own, visit);
        let waiting = games.iter().filter(|place| !matches!(place, Place::Game(_, Opponent::Away)));
        let mut places: Vec<Place> = waiting.take(WAITING_OPPONENTS_SUGGESTED).copied().collect();
        let meet = self.stranger_for(visit).map(Place::Meet);
        if has_opponent {
            if has_computer {
                places.extend(meet);
            }
            return places;
        }
        let latest = games.iter().find(|place| matches!(place, Place::Game(_, Opponent::Away))).copied();
        let is_new_here = own.iter().all(|&(id, _)| !self.tables[id].game().is_played());
        let claim = self.may_have_seat(visit, is_new_here).then_some(Place::Claim);
        if is_seated {
            let is_waiting_already = here.is_some_and(|table| !table.game().is_full());
            places.extend([meet, latest, claim].into_iter().flatten());
            places.extend((meet.is_none() && !is_waiting_already).then_some(Place::Wait));
            return places;
        }
        let seat = visit.table.and_then(|id| Some(Place::Seat(id, self.tables[id].seat_for(&visit.guest, None)?)));
        let ranked = if is_new_here || visit.resumes.is_some() {
            [seat, claim, latest, meet]
        } else {
            [seat, latest, meet, claim]
        };
        places.extend(ranked.into_iter().flatten());
        places.extend(meet.is_none().then_some(Place::Wait));
        if visit.watches && here.is_none_or(|table| !table.has_player()) {
            places.splice(..0, self.liveliest_table().map(Place::Watch));
        }
        places
    }

    /// The visitor's games with other people that are worth going to, the latest first.
    fn own_games(&self, own: &[SeatAt], visit: &Visit) -> Vec<Place> {
        let freed = self.tables.seats_named(&visit.guest.name).take(SEARCHED);
        let freed = freed.filter(|&seat| self.tables.holder(seat).is_some_and(|holder| holder.lock == Lock::Name));
        let here = visit.table.filter(|&id| self.tables[id].game().seat_of(visit.guest.device).is_some());
        let played_here = here.map(|id| self.tables[id].game()).filter(|game| game.is_played());
        let mut games = Vec::new();
        for (id, seat) in own.iter().copied().chain(freed) {
            let table = &self.tables[id];
            let Some(holder) = self.tables.holder((id, !seat)).filter(|holder| holder.computer().is_none()) else {
                continue;
            };
            if self.waiting_for_anyone(holder).is_some() && table.conn_in(!seat).is_none() {
                games.push(Place::Game(id, Opponent::WaitsForAnyone));
            } else if visit.table == Some(id) {
                continue;
            } else if table.lone_player() == Some(!seat) && !self.is_playing(holder) {
                games.push(Place::Game(id, Opponent::WaitsThere));
            } else if (table.game().is_played() || table.conn_in(!seat).is_some())
                && played_here.is_none_or(|here| here.last_played < table.game().last_played)
            {
                games.push(Place::Game(id, Opponent::Away));
            }
        }
        games
    }

    /// A table where someone waits with whom the visitor has no game.
    fn stranger_for(&self, visit: &Visit) -> Option<TableId> {
        let device = visit.guest.device;
        let is_stranger = |(_, holder): (Seat, &Holder)| {
            !holder.devices().contains(&device)
                && !self.is_playing(holder)
                && self.game_between(device, holder).is_none()
        };
        let mut open = self.tables.with_open_seat.iter().copied().take(SEARCHED);
        open.find(|&id| visit.table != Some(id) && self.tables[id].game().holders().all(is_stranger))
    }

    pub(super) fn game_between(&self, device: Device, other: &Holder) -> Option<TableId> {
        let is_other = |holder: &Holder| holder.devices().iter().any(|device| other.devices().contains(device));
        let mut own = self.tables.seats_of(device).into_iter();
        own.find(|&(id, seat)| self.tables.holder((id, !seat)).is_some_and(is_other)).map(|(id, _)| id)
    }

    /// The connection with which this person sits opposite a free seat.
    pub(super) fn waiting_for_anyone(&self, holder: &Holder) -> Option<ConnId> {
        let mut seated = self.seated_connections(holder);
        let (conn, _) = seated.find(|&(_, id)| !self.tables[id].game().is_full())?;
        (!self.is_playing(holder)).then_some(conn)
    }

    /// Whether this person faces another just now. A tab that they have left open elsewhere waits for nobody.
    fn is_playing(&self, holder: &Holder) -> bool {
        let faces_someone = |id: TableId| self.tables[id].lone_player().is_none() && !self.tables[id].has_computer();
        self.seated_connections(holder).any(|(_, id)| faces_someone(id))
    }

    fn seated_connections(&self, holder: &Holder) -> impl Iterator<Item = (ConnId, TableId)> {
        let connections = holder.devices().iter().flat_map(|&device| self.connections_of(device));
        let at_tables = connections.filter_map(|conn| Some((conn, self.table_of(conn)?)));
        at_tables.filter(|&(conn, id)| self.tables[id].seat_of(conn).is_some())
    }

    pub(super) fn liveliest_table(&self) -> Option<TableId> {
        let tables = self.tables.with_player.iter().copied().take(SEARCHED);
        tables.max_by_key(|&id| (self.tables[id].lone_player().is_none(), self.tables[id].game().last_played))
    }

    pub(super) fn suggestions(&self, conn: ConnId, visit: &Visit) -> Vec<Suggestion> {
        self.places(conn, visit).into_iter().filter_map(|place| self.suggestion(place, visit)).collect()
    }

    fn suggestion(&self, place: Place, visit: &Visit) -> Option<Suggestion> {
        let name_of = |id: TableId| self.tables[id].game().table.clone();
        let go_to = |id| Request::from(Destination::table(&name_of(id)));
        let (kind, label, request) = match place {
            Place::Game(id, opponent) => {
                let seat = self.tables[id].seat_for(&visit.guest, None)?;
                let name = self.tables.holder((id, !seat))?.name.clone();
                let waiting = opponent != Opponent::Away;
                let label =
                    if waiting { format!("Go on with {name}") } else { format!("Back to your game with {name}") };
                (SuggestionKind::YourGame { table: name_of(id), opponent: name, waiting }, label, go_to(id))
            }
            Place::Seat(id, seat) => {
                let label =
                    if self.tables.holder((id, seat)).is_some() { "Take your seat" } else { "Take the free seat" };
                (SuggestionKind::TakeSeat { seat: self.tables[id].game().round.side(seat) }, label.into(), go_to(id))
            }
            Place::Claim => {
                let label = format!("I am {}, on another device", visit.guest.name);
                (SuggestionKind::Claim, label, Request::Claim { seat: None })
            }
            Place::Meet(id) => {
                let name = self.tables[id].game().holders().next()?.1.name.clone();
                let label = format!("Play {name}");
                (SuggestionKind::PlayWaiting { name }, label, Destination::fresh().into())
            }
            Place::Wait => (SuggestionKind::NewGame, "Wait for someone new".into(), Destination::fresh().into()),
            Place::Watch(id) => {
                let request = Destination { watch: true, ..Destination::table(&name_of(id)) }.into();
                (SuggestionKind::Watch { table: name_of(id) }, "Watch another game".into(), request)
            }
        };
        Some(Suggestion { kind, label: label.into(), request })
    }
}
