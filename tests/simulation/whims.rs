//! What people do, allowed or not, and what goes wrong around them.

use std::time::Duration;

use four_protocol::{
    BestOf, Column, Destination, Discs, Name, OfferKind, Request, RequestKind, State, Terms, TimeControl, Whose,
};

use four_server::internals::{Game, Holder, Seat};

use crate::host::Host;
use crate::judge::{every_form, offer_to_reader};
use crate::world::{PEOPLE, SECOND, SERVER, World};

const DRAW: &[u8] = b"547125662261271266215743771576315353334444";
const MOST_SERVERS: usize = 3;

impl World {
    pub fn follow_a_whim(&mut self) {
        let person = self.random.usize(..PEOPLE);
        match self.random.u8(..100) {
            0..4 => self.trouble_a_host(),
            4..12 => self.trouble_a_link(person),
            12..26 => {
                let length = self.some_time() / 3;
                self.wait(length);
            }
            _ if self.people[person].program.is_none() => self.start_out(person),
            26..34 => self.quit(person),
            _ if self.people[person].state().is_none() => self.give_up_on_the_host(person),
            34..58 => self.play_a_while(person),
            58..68 => self.stall_a_clock(person),
            _ => self.act(person),
        }
    }

    /// Has the two agree on a clock, if they can, and lets time pass while one of them or their host is in trouble.
    fn stall_a_clock(&mut self, person: usize) {
        let state = self.people[person].state().unwrap();
        if state.clock.is_none() {
            let terms = Terms { clock: TimeControl::new(self.random.u32(5..12), 1), ..state.terms() };
            self.ask(person, Request::Match { rev: state.rev, terms });
            self.play_a_while(person);
        }
        if self.random.u8(..4) == 0 {
            self.trouble_a_host();
        } else {
            self.trouble_a_link(person);
        }
        let length = self.some_time();
        self.wait(length);
    }

    /// From a blink to longer than any timeout.
    fn some_time(&mut self) -> Duration {
        let longest = [300, 1500, 4000, 15_000][self.random.usize(..4)];
        Duration::from_millis(self.random.u64(1..longest))
    }

    fn trouble_a_link(&mut self, person: usize) {
        let (until, later) = (self.now + self.some_time(), self.now + self.some_time());
        let Some(conn) = self.people[person].conn() else { return };
        let kind = self.random.u8(..5);
        self.trace(|| format!("link {conn} has trouble {kind} until {until:?} and {later:?}"));
        let link = self.links.get_mut(&conn).unwrap();
        match kind {
            0 => link.up_stalled_until = until,
            1 => link.down_stalled_until = until,
            2 => (link.up_stalled_until, link.down_stalled_until) = (until, until),
            _ => {
                link.cut.get_or_insert([until, later]);
                link.up.truncate(self.random.usize(..2));
                link.down.truncate(self.random.usize(..3));
            }
        }
    }

    fn trouble_a_host(&mut self) {
        let in_use = self.people.iter().filter_map(|person| Some(person.program.as_ref()?.host));
        let host = self.random.choice(Vec::from_iter(in_use)).unwrap_or(SERVER);
        let (kind, until) = (self.random.u8(..9), self.now + self.some_time());
        self.trace(|| format!("host {host} has trouble {kind} until {until:?}"));
        let can_be_copied = self.hosts.iter().filter(|host| host.owner.is_none()).count() < MOST_SERVERS;
        let machine = &mut self.hosts[host];
        match kind {
            0 => machine.frozen_until = until,
            1 => machine.disk_stalled_until = until,
            2 => machine.disk_failing_until = until,
            3 => machine.backup = machine.disk.clone(),
            4 if can_be_copied => {
                let twin = Host::new(machine.number, None, machine.disk.clone());
                self.hosts.push(twin);
                self.start_host(self.hosts.len() - 1, None);
            }
            _ => {
                match machine.owner {
                    Some(owner) => self.quit(owner),
                    None => self.stop_host(host, kind == 5),
                }
                if kind == 6 {
                    self.hosts[host].disk = self.hosts[host].backup.clone();
                }
                if self.hosts[host].owner.is_none() && kind != 7 {
                    self.start_host(host, None);
                }
            }
        }
    }

    fn start_out(&mut self, person: usize) {
        let owner = &mut self.people[person];
        match self.random.u8(..24) {
            0 | 1 => owner.name = Name::fitted(["Ann", "Bob", "Sam", "sam"][self.random.usize(..4)], ""),
            2 => owner.device = self.random.usize(..owner.devices.len()),
            3 | 4 => self.get_new_device(person),
            5 => owner.devices[owner.device].is_disk_full ^= true,
            _ => {}
        }
        let games = self.people[person].memory().games();
        let game = games.get(self.random.usize(..5) / 4).map(|&game| game.clone());
        if let Some(game) = game.filter(|_| self.random.u8(..3) == 0) {
            return self.resume(person, &game);
        }
        let in_use = self.people.iter().filter_map(|other| Some(other.program.as_ref()?.host));
        let anywhere = self.random.usize(..self.hosts.len());
        let choice = self.random.choice(Vec::from_iter(in_use)).filter(|_| self.random.u8(..5) > 0).unwrap_or(anywhere);
        let host = if self.hosts[choice].is_awake(self.now) { choice } else { self.people[person].own_host() };
        let destination = self.some_destination();
        self.join(person, host, destination);
    }

    fn some_destination(&mut self) -> Destination {
        match self.random.u8(..12) {
            0 | 1 => Destination::fresh(),
            2 | 3 => Destination::table(&Name::fitted("den", "")),
            4 => Destination { watch: true, ..Destination::default() },
            _ => Destination::default(),
        }
    }

    /// "Host the game here", or more patience.
    fn give_up_on_the_host(&mut self, person: usize) {
        let program = self.people[person].program.as_ref().unwrap();
        if self.hosts[program.host].lobby.is_some() {
            return self.wait(SECOND / 2);
        }
        let resume = program.session.as_ref().and_then(|session| session.resume()).cloned();
        let gone = self.hosts[program.host].id();
        self.quit(person);
        if let Some(resume) = resume {
            self.host_for(person, resume, Some(gone));
        }
    }

    /// Both players at this person's table do the obvious for some turns, and nothing is delayed.
    fn play_a_while(&mut self, person: usize) {
        for _ in 0..self.random.u8(..if self.follows_draw { 50 } else { 14 }) {
            self.flush();
            let Some(here) = self.people[person].state() else { return };
            let is_wanted = |state: &State| {
                let has_the_word =
                    if state.offer.is_some() { offer_to_reader(state).is_some() } else { state.turn == state.you };
                (state.run, &state.table) == (here.run, &here.table) && state.you.is_some() && has_the_word
            };
            let next = (0..PEOPLE).find(|&other| self.people[other].state().is_some_and(is_wanted));
            let state = self.people[next.unwrap_or(person)].state().unwrap();
            match next {
                Some(next) if state.offer.is_some() => _ = self.answer(next, true),
                Some(next) => self.drop_disc(next),
                None if !state.can.contains(&RequestKind::NewRound) || !state.is_over() => return self.act(person),
                None if self.random.u8(..3) == 0 => {
                    self.ask(person, Request::Undo { rev: state.rev, discs: Discs::ONE })
                }
                None => self.ask(person, Request::NewRound { rev: state.rev, swap: state.round.is_multiple_of(2) }),
            }
        }
    }

    fn act(&mut self, person: usize) {
        let state = self.people[person].state().unwrap().clone();
        let (rev, random) = (state.rev, &mut self.random);
        let request = match random.u8(..100) {
            ..60 if state.offer.is_some() => {
                let accept = random.u8(..4) > 0;
                self.answer(person, accept);
                return;
            }
            ..50 if !state.suggestions.is_empty() => {
                state.suggestions[random.usize(..state.suggestions.len() * 2) % state.suggestions.len()].request.clone()
            }
            ..60 if !state.hints => Request::Hint { rev },
            ..30 => return self.drop_disc(person),
            30..40 => Request::Undo { rev, discs: if random.bool() { Discs::ONE } else { Discs::TWO } },
            40..46 => Request::NewRound { rev, swap: random.bool() },
            46..66 => {
                let (best_of, clock) =
                    (BestOf::new(random.u8(..4)), TimeControl::new(random.u32(4..12), random.u32(..4)));
                Request::Match { rev, terms: Terms { best_of, clock } }
            }
            66..72 => Request::Resign { rev, round: random.bool().then_some(state.round) },
            72..76 => self.some_destination().into(),
            76..82 => {
                let mut copies = self.people[person].program.as_ref().unwrap().keeper.offerable(&state);
                copies.truncate(1);
                let Some(game) = copies.pop() else { return };
                Request::Continue { rev, game: game.into() }
            }
            82..84 => Request::Answer { offer: 0, accept: true },
            84 => Request::ForgetDevices,
            85..90 => Request::AllowHints { rev, allow: !state.hints },
            _ => random.choice(every_form(&state)).unwrap().1,
        };
        self.ask(person, request);
    }

    fn drop_disc(&mut self, person: usize) {
        let discs = self.people[person].state().unwrap().moves.len();
        let scripted = DRAW.get(discs).filter(|_| self.follows_draw).map(|digit| digit - b'0');
        let likely_win = 1 + discs as u8 % 2;
        let column = [likely_win, likely_win, likely_win, 1, self.random.u8(1..=7)][self.random.usize(..5)];
        let session = self.people[person].program.as_mut().unwrap().session.as_mut().unwrap();
        session.drop_disc(Column::new(scripted.unwrap_or(column)).unwrap());
        self.pass_on(person, Vec::new());
    }

    pub fn ask(&mut self, person: usize, request: Request) {
        self.people[person].program.as_mut().unwrap().session.as_mut().unwrap().ask(request);
        self.pass_on(person, Vec::new());
    }

    /// People know each other and their own games, so they say no to a namesake whatever their `whim`. Gives the answer.
    pub fn answer(&mut self, person: usize, whim: bool) -> bool {
        let Some(offer) = self.people[person].state().unwrap().offer.clone() else { return false };
        let host = self.people[person].program.as_ref().unwrap().host;
        let is_honest = match &offer.kind {
            OfferKind::Seat { whose: Whose::Asked, .. } => false,
            OfferKind::Seat { whose: Whose::Yours, .. } => self.claimant(host, offer.id) == Some(person),
            OfferKind::Seat { name, opponent, .. } => {
                let asker = self.claimant(host, offer.id);
                let is_meant = |game: &Game, seat: Seat, holder: &Holder| {
                    holder.name == *name && game.seats[!seat].as_ref().map(|other| &other.name) == opponent.as_ref()
                };
                let is_askers = |holder: &Holder| self.referee.people_by_id.get(&holder.person).copied() == asker;
                let mut games = self.hosts[host].disk.games.values().filter(|game| game.is_played());
                games
                    .all(|game| game.holders().all(|(seat, holder)| !is_meant(game, seat, holder) || is_askers(holder)))
            }
            OfferKind::Continue { game, .. } => {
                let play = self.referee.play(&game.trail);
                play.people[play.chair(game.side.other())] == Some(person)
            }
            _ => true,
        };
        self.ask(person, Request::Answer { offer: offer.id, accept: whim && is_honest });
        whim && is_honest
    }

    fn claimant(&self, host: usize, offer: u64) -> Option<usize> {
        let is_asked = |state: &State| {
            let own =
                state.offer.as_ref().filter(|own| matches!(own.kind, OfferKind::Seat { whose: Whose::Asked, .. }));
            own.is_some_and(|own| own.id == offer)
        };
        let asker = self.links.values().find(|link| link.host == host && link.state.as_ref().is_some_and(is_asked));
        asker.map(|link| link.person)
    }
}
