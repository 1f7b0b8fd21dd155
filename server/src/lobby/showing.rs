//! What each connection is sent: its state and the list of tables. A change at its own table goes out at once, and
//! one elsewhere a moment later.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use four_protocol::{
    Column, Destination, Name, OfferKind, Person, Refusal, Reply, RequestKind, Secret, State, Suggestion,
    SuggestionKind, TableSummary, Watching, Whose,
};

use super::access::device_for;
use super::tables::include;
use super::{Lobby, Origin, Setback, TableId, Visit, Work};
use crate::game::Device;
use crate::table::{ConnId, blank_state};
use crate::timers;

/// Keeps a `tables` message under the reply limit, even with the longest names.
const LISTED: usize = 60;
/// Of those, how many may be the asker's own, and how many may have a free seat.
const LISTED_OF_A_KIND: usize = 20;
const ALWAYS_ALLOWED: [RequestKind; 6] = [
    RequestKind::Join,
    RequestKind::Go,
    RequestKind::List,
    RequestKind::FollowTables,
    RequestKind::History,
    RequestKind::Ping,
];

/// What waits for the next look at everyone.
#[derive(Default)]
pub struct Refresh {
    pub at: Option<Duration>,
    /// Someone has come, gone or changed seats, so suggestions and claims may differ.
    has_new_seating: bool,
    /// The tables whose comings and goings have been held back.
    unreported: BTreeSet<TableId>,
    /// Those who follow the list of tables.
    followers: BTreeSet<ConnId>,
}

/// What a connection was last sent, so that only a change is sent unasked.
#[derive(Default)]
pub struct Shown {
    suggestions: Vec<Suggestion>,
    claim: Option<u64>,
    tables: Vec<TableSummary>,
}

impl Lobby {
    /// Sends everyone at the table its state.
    pub(super) fn show(&mut self, id: TableId) {
        self.tables.renew_pass(id);
        self.tables.reindex(id);
        self.look_for_holders(id);
        if !self.tables.is_busy(id) {
            self.tables[id].end_offer_to_the_absent();
        }
        self.report_presence(id);
        self.tables[id].keep_time(self.now.time);
        self.tables[id].take_pause_news();
        self.send_states(id);
        if !self.refresh.followers.is_empty() || !self.refresh.unreported.is_empty() {
            self.schedule_refresh();
        }
        self.attend_to(id);
    }

    /// Tells a person's opponents that they are now at another table, or no longer.
    pub(super) fn show_whereabouts_of(&mut self, device: Device) {
        for (id, seat) in self.tables.seats_of(device) {
            if self.tables[id].lone_player() == Some(!seat) && self.look_for_holders(id) {
                self.show(id);
            }
        }
    }

    pub(super) fn send_states(&mut self, id: TableId) {
        for conn in self.tables[id].everyone() {
            self.send_state(conn);
        }
    }

    pub(super) fn send_state(&mut self, conn: ConnId) {
        if let Some(id) = self.table_of(conn) {
            self.tables[id].keep_time(self.now.time);
        }
        let Ok(visit) = self.visit(conn) else { return };
        let (state, claim) = self.state_for(conn, visit);
        if let Some(client) = self.clients.get_mut(&conn) {
            client.shown.suggestions.clone_from(&state.suggestions);
            client.shown.claim = claim;
        }
        self.send(conn, Reply::State(state));
    }

    /// Also gives the claim that concerns the connection, which waits behind any offer at its table.
    fn state_for(&self, conn: ConnId, visit: &Visit) -> (State, Option<u64>) {
        let table = visit.table.map(|id| &self.tables[id]);
        let mut state = table.map_or_else(|| blank_state(Name::no_table()), |table| table.snapshot_for(conn));
        state.run = self.hello.run;
        state.suggestions = self.suggestions(conn, visit);
        let suggests =
            |wanted: fn(&SuggestionKind) -> bool| state.suggestions.iter().any(|suggestion| wanted(&suggestion.kind));
        let may_claim = suggests(|kind| matches!(kind, SuggestionKind::Claim));
        let may_sit = suggests(|kind| matches!(kind, SuggestionKind::TakeSeat { .. }));
        state.watching = match table {
            _ if state.you.is_some() => None,
            _ if may_claim && !visit.watches => Some(Watching::MayHaveSeat),
            Some(table) if table.is_shown_to(conn) && !visit.watches && !may_sit => Some(Watching::TableFull),
            Some(table) if table.is_shown_to(conn) => Some(Watching::ByChoice),
            _ => Some(Watching::NobodyPlays),
        };

        let claim = self.claim_shown_to(conn, visit);
        let claim_id = claim.as_ref().map(|claim| claim.id);
        // An offer to someone who is away may be waiting for the very person who asks.
        let waits_for_the_absent = state.offer.as_ref().is_some_and(|offer| state.you == Some(offer.by))
            && table.is_some_and(|table| table.lone_player().is_some());
        if let Some(claim) = claim
            && (state.offer.is_none() || state.you.is_none() || waits_for_the_absent)
        {
            if let OfferKind::Seat { name, whose, .. } = &claim.kind {
                state.asker = Some(Person { name: name.clone(), seat: None, you: *whose == Whose::Asked });
            }
            state.offer = Some(claim);
            state.can.push(RequestKind::Answer);
        }

        let is_owner = self.origin(conn) == Origin::Process;
        let holder = table.and_then(|table| table.game().seats[table.seat_of(conn)?].as_ref());
        let allowed = [
            (RequestKind::Claim, may_claim || may_sit),
            (RequestKind::ForgetDevices, holder.is_some_and(|holder| holder.devices().len() > 1)),
            (RequestKind::Manage, is_owner && self.key.is_some()),
        ];
        state.can.extend(allowed.into_iter().filter(|&(_, is_allowed)| is_allowed).map(|(kind, _)| kind));
        state.can.extend(ALWAYS_ALLOWED);
        state.private = self.code().is_some();
        if is_owner || visit.code.as_deref() == self.code() {
            state.code = self.code().map(Into::into);
        }
        (state, claim_id)
    }

    pub(super) fn tell(&mut self, id: TableId, except: Option<ConnId>, reply: &Reply) {
        for conn in self.tables[id].everyone() {
            if Some(conn) != except {
                self.send(conn, reply.clone());
            }
        }
    }

    /// Shows the others where a player is aiming. From anyone else it means nothing.
    pub(super) fn point(&mut self, conn: ConnId, column: Option<Column>) {
        if let Some(id) = self.table_of(conn)
            && let Some(seat) = self.tables[id].seat_of(conn)
        {
            let by = self.tables[id].game().round.side(seat);
            self.tell(id, Some(conn), &Reply::Pointing { by, column });
        }
    }

    pub(super) fn list(&mut self, conn: ConnId, secret: Option<&Secret>, code: Option<&str>) -> Result<(), Setback> {
        if let Some(secret) = secret {
            self.check_bound(conn, secret)?;
        }
        let origin = self.origin(conn);
        let joined = self.visit(conn).ok().map(|visit| visit.guest.device);
        let device = secret.map(|secret| device_for(secret, origin)).or(joined);
        if joined.is_none() && !device.is_some_and(|device| self.access.knows(&self.tables, device)) {
            self.access.check_code(origin.ip(), code, self.now.time)?;
        }
        self.send(conn, Reply::Tables { tables: self.listing(device) });
        Ok(())
    }

    pub(super) fn follow_tables(&mut self, conn: ConnId, follow: bool) -> Result<(), Refusal> {
        self.visit(conn)?;
        if follow {
            self.refresh.followers.insert(conn);
            self.send_listing(conn, true);
        } else {
            self.refresh.followers.remove(&conn);
        }
        Ok(())
    }

    fn send_listing(&mut self, conn: ConnId, even_if_same: bool) {
        let Ok(visit) = self.visit(conn) else {
            self.refresh.followers.remove(&conn);
            return;
        };
        let tables = self.listing(Some(visit.guest.device));
        let Some(Shown { tables: old, .. }) = self.clients.get_mut(&conn).map(|client| &mut client.shown) else {
            return;
        };
        // The order changes with every move, which alone is no reason to move rows under someone's finger.
        if even_if_same || old.len() != tables.len() || tables.iter().any(|table| !old.contains(table)) {
            old.clone_from(&tables);
            self.send(conn, Reply::Tables { tables });
        }
    }

    /// The asker's own tables, those where someone waits, and those where someone plays.
    fn listing(&self, asker: Option<Device>) -> Vec<TableSummary> {
        let tables = &self.tables;
        let own = asker.into_iter().flat_map(|device| tables.seats_of(device)).map(|(id, _)| id);
        let mut seen = HashSet::new();
        (own.filter(|&id| tables[id].game().is_played() || tables[id].has_player()).take(LISTED_OF_A_KIND))
            .chain(tables.with_open_seat.iter().copied().filter(|&id| tables[id].has_player()).take(LISTED_OF_A_KIND))
            .chain(tables.with_player.iter().rev().copied())
            .filter(|&id| seen.insert(id))
            .map(|id| tables[id].summary(asker))
            .take(LISTED)
            .collect()
    }

    pub(super) fn note_new_seating(&mut self) {
        self.refresh.has_new_seating = true;
        self.schedule_refresh();
    }

    fn schedule_refresh(&mut self) {
        self.refresh.at.get_or_insert(self.now.time + timers::REFRESH);
    }

    pub(super) fn refresh_if_due(&mut self) {
        if self.refresh.at.take_if(|at| *at <= self.now.time).is_none() {
            return;
        }
        for id in self.refresh.unreported.clone() {
            if self.report_presence(id) {
                self.send_states(id);
            }
        }
        if std::mem::take(&mut self.refresh.has_new_seating) {
            for conn in Vec::from_iter(self.clients.keys().copied()) {
                self.refresh_suggestions(conn);
            }
        }
        for conn in self.refresh.followers.clone() {
            self.send_listing(conn, false);
        }
        if !self.refresh.unreported.is_empty() {
            self.schedule_refresh();
        }
    }

    fn refresh_suggestions(&mut self, conn: ConnId) {
        let client = &self.clients[&conn];
        let Some(visit) = &client.visit else { return };
        if visit.watches && visit.table.is_none() && client.work.is_empty() && self.liveliest_table().is_some() {
            let go = Destination { watch: true, ..Destination::default() }.into();
            self.add_work(conn, Work::Request(Box::new(go)));
        } else if client.shown.suggestions != self.suggestions(conn, visit)
            || client.shown.claim != self.claim_shown_to(conn, visit).map(|claim| claim.id)
        {
            self.send_state(conn);
        }
    }

    /// Says whether anything has changed.
    fn look_for_holders(&mut self, id: TableId) -> bool {
        let (online, clients) = (&self.online, &self.clients);
        let is_elsewhere = |conn| clients[conn].visit.as_ref().is_some_and(|visit: &Visit| visit.table != Some(id));
        self.tables[id].look_for_holders(|device| online.get(&device).into_iter().flatten().any(is_elsewhere))
    }

    fn report_presence(&mut self, id: TableId) -> bool {
        let has_news = self.tables[id].report_presence(self.now.time);
        include(&mut self.refresh.unreported, id, self.tables[id].has_unreported_presence());
        has_news
    }
}
