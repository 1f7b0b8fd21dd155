//! The hosts, the people, the links between them and the time.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use four_protocol::{Envelope, ErrorCode, GameId, Hello, Offer, Reason, Reply, Request, ResultId, State, Step};
use four_server::internals::{ConnId, Effect, Finish, Input, Now, Origin, Outgoing, Save};

use crate::host::{Disk, Host, Job};
use crate::people::Person;
use crate::referee::Referee;

pub const PEOPLE: usize = 3;
/// The host that is nobody's own.
pub const SERVER: usize = 0;
pub const SECOND: Duration = Duration::from_secs(1);

/// Planted to show that a check can fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    PagesLoseRounds,
    AbandonedRoundsAreResigned,
    HostsShowNoSigns,
    HostsIgnoreKnownCopies,
    HostsAgreeForPlayers,
    SavesAreReportedEarly,
    StalledPlayersSeemAlive,
}

/// One connection, from both ends.
#[derive(Default)]
pub struct Link {
    pub person: usize,
    pub host: usize,
    pub is_owners: bool,
    pub up: VecDeque<Envelope>,
    pub down: VecDeque<Reply>,
    pub up_stalled_until: Duration,
    pub down_stalled_until: Duration,
    /// Once it is cut: when the client learns of that, and when the host does.
    pub cut: Option<[Duration; 2]>,
    pub is_closed_at_host: bool,
    /// The host has given its seat to a newer connection.
    pub is_replaced: bool,
    /// The request that the lobby is dealing with.
    pub asking: Option<Envelope>,
    /// Some state since that request came has allowed it.
    pub was_allowed: bool,
    pub refusal: Option<ErrorCode>,
    /// The last one that the lobby sent.
    pub state: Option<State>,
    /// The last offer of its table, which a claim may have hidden since.
    pub offer: Option<Offer>,
    /// The copies that the person came with, until they have been settled.
    pub copies: BTreeMap<GameId, Step>,
}

pub struct World {
    pub random: fastrand::Rng,
    pub now: Duration,
    pub hosts: Vec<Host>,
    pub people: Vec<Person>,
    pub links: BTreeMap<ConnId, Link>,
    pub referee: Referee,
    /// Random play almost never fills the board, so some seeds follow a drawn round.
    pub follows_draw: bool,
    pub is_traced: bool,
    fault: Option<Fault>,
    last_conn: ConnId,
}

impl Link {
    pub fn is_flowing(&self, now: Duration) -> bool {
        self.cut.is_none() && self.up_stalled_until.max(self.down_stalled_until) <= now
    }

    pub fn seat_at(&self, host: usize, table: &str) -> Option<&State> {
        let is_there = self.host == host && !self.is_replaced && (!self.is_closed_at_host || self.asking.is_some());
        self.state.as_ref().filter(|state| is_there && state.you.is_some() && *state.table == *table)
    }
}

impl World {
    pub fn new(seed: u64, fault: Option<Fault>) -> Self {
        let mut world = Self {
            random: fastrand::Rng::with_seed(seed),
            now: 1000 * SECOND,
            hosts: vec![Host::new(0, None, Disk::default())],
            people: ["Ann", "Bob", "Sam"].map(Person::new).into(),
            links: BTreeMap::new(),
            referee: Referee::default(),
            follows_draw: seed.is_multiple_of(16),
            is_traced: std::env::var_os("FOUR_TRACE").is_some(),
            fault,
            last_conn: 0,
        };
        (0..PEOPLE).for_each(|person| world.get_new_device(person));
        world.start_host(SERVER, None);
        world
    }

    /// Returns what the run has exercised.
    pub fn run(mut self) -> BTreeSet<String> {
        for _ in 0..3 {
            for _ in 0..60 {
                self.follow_a_whim();
                (0..self.random.u8(..4)).for_each(|_| _ = self.move_things(false));
            }
            self.heal();
            self.check_at_rest();
            self.check_that_two_can_meet();
        }
        self.referee.exercised
    }

    pub fn trace(&self, line: impl FnOnce() -> String) {
        if self.is_traced {
            println!("{:9.3} {}", self.now.as_secs_f64(), line());
        }
    }

    pub fn start_host(&mut self, host: usize, resumes: Option<GameId>) {
        self.trace(|| format!("host {host} starts, for {resumes:?}"));
        self.hosts[host].start(self.random.u32(..), resumes);
    }

    /// A save that is under way may or may not reach the disk. Either way nobody hears of it.
    pub fn stop_host(&mut self, host: usize, is_orderly: bool) {
        self.trace(|| format!("host {host} stops, orderly: {is_orderly}"));
        if is_orderly {
            self.tell(host, Input::Stopping);
        }
        while let Some((_, job)) = self.hosts[host].jobs.pop_front() {
            if let Job::Save(save, verdict) = job
                && (is_orderly || self.random.bool())
            {
                self.write(host, save, verdict);
            }
        }
        self.hosts[host].lobby = None;
        self.hosts[host].frozen_until = Duration::ZERO;
        self.referee.forget_clocks(host);
        let noticed_at = self.now + SECOND * if is_orderly { 0 } else { self.random.u32(..10) };
        for link in self.links.values_mut().filter(|link| link.host == host) {
            link.cut.get_or_insert([noticed_at; 2]);
            (link.is_closed_at_host, link.asking) = (true, None);
        }
    }

    pub fn connect(&mut self, person: usize, host: usize) -> ConnId {
        self.last_conn += 1;
        let conn = self.last_conn;
        let is_owners = self.hosts[host].owner == Some(person);
        self.links.insert(conn, Link { person, host, is_owners, ..Link::default() });
        let network = Origin::Network { ip: [10, 0, 0, person as u8].into(), encrypted: true };
        let origin = if is_owners { Origin::Process } else { network };
        self.tell(host, Input::Opened { conn, origin });
        conn
    }

    /// What a search of the network learns of a host.
    pub fn greet(&mut self, person: usize, host: usize) -> Option<Hello> {
        if !self.hosts[host].is_awake(self.now) {
            return None;
        }
        let conn = self.connect(person, host);
        self.tell(host, Input::Closed { conn });
        let Some(Reply::Hello(mut hello)) = self.links.remove(&conn)?.down.pop_front() else { panic!("no hello") };
        if self.fault == Some(Fault::HostsShowNoSigns) {
            hello.signs.clear();
        }
        Some(hello)
    }

    /// Ends every stall, and lets all that is under way arrive.
    pub fn heal(&mut self) {
        self.trace(|| "everything heals".into());
        for host in &mut self.hosts {
            (host.frozen_until, host.disk_stalled_until, host.disk_failing_until) = Default::default();
        }
        for link in self.links.values_mut() {
            (link.up_stalled_until, link.down_stalled_until) = Default::default();
            link.cut = link.cut.map(|_| [Duration::ZERO; 2]);
        }
        self.wait(3 * SECOND);
    }

    pub fn flush(&mut self) {
        assert!((0..1000).any(|_| !self.move_things(true)), "the world never came to rest");
    }

    /// Meanwhile all that is not stalled arrives at once, and each program looks around once a second.
    pub fn wait(&mut self, length: Duration) {
        let end = self.now + length;
        self.flush();
        while self.now < end {
            let next_second = Duration::from_secs(self.now.as_secs() + 1);
            let of_hosts = self.hosts.iter().flat_map(|host| {
                let alarm = host.lobby.as_ref().and_then(|lobby| lobby.next_alarm());
                [host.frozen_until, host.disk_stalled_until, host.disk_failing_until, alarm.unwrap_or_default()]
            });
            let of_links = self.links.values().flat_map(|link| {
                [link.up_stalled_until, link.down_stalled_until].into_iter().chain(link.cut.unwrap_or_default())
            });
            let next = of_hosts.chain(of_links).filter(|&at| at > self.now).fold(end.min(next_second), Duration::min);
            self.referee.pass_time(&self.hosts, &self.links, self.now, next - self.now);
            self.now = next;
            if next == next_second {
                (0..PEOPLE).for_each(|person| self.look_around(person));
            }
            self.flush();
        }
    }

    /// Lets each alarm, link and disk take a step; unless `all`, only some. Says whether any had one to take.
    pub fn move_things(&mut self, all: bool) -> bool {
        let mut has_moved = false;
        for conn in Vec::from_iter(self.links.keys().copied()) {
            has_moved |= (all || self.random.bool()) && self.serve(conn);
            has_moved |= (all || self.random.bool()) && self.deliver(conn);
        }
        for host in 0..self.hosts.len() {
            let Host { lobby: Some(lobby), frozen_until, .. } = &self.hosts[host] else { continue };
            if *frozen_until > self.now {
                continue;
            }
            if lobby.next_alarm().is_some_and(|alarm| alarm <= self.now) {
                self.tell(host, Input::Alarm);
                has_moved = true;
            }
            has_moved |= (all || self.random.bool()) && self.work_disk(host);
        }
        let is_in_use = |conn: &ConnId, link: &Link| self.people[link.person].conn() == Some(*conn);
        self.links.retain(|conn, link| !link.is_closed_at_host || link.asking.is_some() || is_in_use(conn, link));
        has_moved
    }

    /// The host's end of a link.
    fn serve(&mut self, conn: ConnId) -> bool {
        let Some(link) = self.links.get_mut(&conn) else { return false };
        let host = link.host;
        if link.is_closed_at_host || link.asking.is_some() || !self.hosts[host].is_awake(self.now) {
            return false;
        }
        if link.cut.is_some_and(|[_, noticed_at]| noticed_at <= self.now) {
            link.is_closed_at_host = true;
            self.trace(|| format!("host {host} closes link {conn}"));
            self.tell(host, Input::Closed { conn });
            return true;
        }
        if link.up_stalled_until > self.now {
            return false;
        }
        let Some(mut envelope) = link.up.pop_front() else { return false };
        match (&mut envelope.request, self.fault) {
            (Request::Join(join), Some(Fault::HostsIgnoreKnownCopies)) => join.known.clear(),
            (Request::Join(join), Some(Fault::HostsAgreeForPlayers)) => join.agrees = true,
            _ => {}
        }
        let request = Box::new(envelope.request.clone());
        link.asking = Some(envelope);
        self.referee.asked(link);
        let person = link.person;
        if *request != Request::Pulse {
            self.trace(|| format!("person {person} on link {conn} asks host {host}: {}", request.to_json()));
        }
        self.tell(host, Input::Request { conn, request });
        true
    }

    /// The client's end of a link. What was under way when it was cut may still arrive.
    fn deliver(&mut self, conn: ConnId) -> bool {
        let Some(link) = self.links.get_mut(&conn) else { return false };
        let person = link.person;
        if self.people[person].conn() != Some(conn) {
            return false;
        }
        if link.down_stalled_until <= self.now
            && let Some(reply) = link.down.pop_front()
        {
            self.receive(person, reply);
        } else if link.cut.is_some_and(|[noticed_at, _]| noticed_at <= self.now) {
            let is_replaced = link.is_replaced;
            self.lose_link(person, is_replaced);
        } else {
            return false;
        }
        true
    }

    fn work_disk(&mut self, host: usize) -> bool {
        let machine = &mut self.hosts[host];
        if machine.disk_stalled_until > self.now {
            return false;
        }
        let Some((table, job)) = machine.jobs.pop_front() else { return false };
        let works = machine.disk_failing_until <= self.now;
        match job {
            Job::Read(read) => {
                let rounds = works.then(|| machine.disk.read(&read));
                self.tell(host, Input::Read { table, rounds });
            }
            Job::Save(save, verdict) if self.fault == Some(Fault::SavesAreReportedEarly) => {
                self.tell(host, Input::Saved { table, durable: true });
                self.write(host, save, verdict);
            }
            Job::Save(save, verdict) => {
                if works {
                    self.write(host, save, verdict);
                }
                self.tell(host, Input::Saved { table, durable: works });
            }
        }
        true
    }

    fn write(&mut self, host: usize, mut save: Save, verdict: crate::referee::Verdict) {
        if self.fault == Some(Fault::AbandonedRoundsAreResigned) {
            for (_, round) in save.rounds.iter_mut().filter(|(_, round)| round.result.is_none()) {
                let (winner, reason, moves) = (Some(round.board.turn()), Reason::Resigned, round.board.moves().clone());
                round.result =
                    Some(Finish { id: ResultId(0), finishes: 1, winner, reason, moves, date: None, step: None });
            }
        }
        self.referee.write(host, &mut self.hosts[host].disk, &save, verdict);
    }

    fn tell(&mut self, host: usize, input: Input) {
        let Some(lobby) = &mut self.hosts[host].lobby else { return };
        let effects: Vec<Effect> = lobby.handle(input, Now { time: self.now, date: self.now.as_secs() }).collect();
        for effect in effects {
            match effect {
                Effect::Send(conn, Outgoing::Reply(reply)) => self.send(host, conn, *reply),
                Effect::Send(conn, Outgoing::Answered) => {
                    let Some(link) = self.links.get_mut(&conn) else { continue };
                    self.referee.answered(link);
                    let id = link.asking.take().and_then(|envelope| envelope.id);
                    link.down.extend(id.filter(|_| link.cut.is_none()).map(|id| Reply::Done { id }));
                }
                Effect::Send(conn, Outgoing::Replaced | Outgoing::Removed) => {
                    let Some(link) = self.links.get_mut(&conn) else { continue };
                    link.is_replaced = true;
                    link.up.clear();
                    link.cut.get_or_insert([self.now; 2]);
                }
                Effect::Save(table, save) => {
                    let verdict = self.referee.judge_save(host, &self.hosts[host].disk, &self.links, &save);
                    self.hosts[host].jobs.push_back((table, Job::Save(save, verdict)));
                }
                Effect::Read(table, read) => self.hosts[host].jobs.push_back((table, Job::Read(read))),
                // Terminals answer pulses and not pings, and the engine is left out.
                Effect::Send(_, Outgoing::Probe | Outgoing::Stopping)
                | Effect::Think { .. }
                | Effect::Choose { .. }
                | Effect::KeepAdmission(_) => {}
            }
        }
    }

    fn send(&mut self, host: usize, conn: ConnId, mut reply: Reply) {
        if reply != Reply::Pulse {
            self.trace(|| format!("    host {host} tells link {conn}: {}", describe(&reply)));
        }
        match &mut reply {
            Reply::State(state) => self.referee.check_state(&self.hosts[host].disk, &mut self.links, conn, state),
            Reply::Rounds { rounds, .. } if self.fault == Some(Fault::PagesLoseRounds) => rounds.truncate(1),
            _ => {}
        }
        let Some(link) = self.links.get_mut(&conn) else { return };
        match &reply {
            Reply::Error(refusal) => self.referee.refused(link, refusal.code),
            Reply::Pulse if self.fault == Some(Fault::StalledPlayersSeemAlive) => {
                link.up.push_back(Request::Pulse.into())
            }
            _ => {}
        }
        if link.cut.is_none() {
            link.down.push_back(reply);
        }
    }
}

fn describe(reply: &Reply) -> String {
    let Reply::State(state) = reply else { return reply.to_json() };
    let mut fields = serde_json::json!(state);
    let is_worth_reading =
        |field: &str| !["type", "board", "can", "events", "run", "winning", "hints"].contains(&field);
    fields.as_object_mut().unwrap().retain(|field, value| is_worth_reading(field) && !value.is_null());
    fields.to_string()
}
