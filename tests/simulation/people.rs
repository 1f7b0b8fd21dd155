//! People, their devices, and the program that they run.
//!
//! The session, the keeper and the records are the terminal's own. What its screens and its link do around them is
//! done here in a few lines: reconnecting, and finding the host for Resume.

use std::collections::BTreeMap;
use std::time::Duration;

use four_client::internals::{Change, Keeper, KeptGame, LinkEvent, Memory, Mode, Session};
use four_protocol::{
    Destination, ErrorCode, GameId, HostId, Join, Name, Pass, PersonId, Reply, Request, ResultId, Resume, Sign, State,
    Watching,
};
use four_server::internals::ConnId;

use crate::host::{CODE, Disk, Host};
use crate::world::World;

pub struct Person {
    pub name: Name,
    pub devices: Vec<Device>,
    /// The one in their hands.
    pub device: usize,
    pub program: Option<Program>,
}

pub struct Device {
    pub saved: Memory,
    /// All that `saved` was made from, as the files would hold it.
    pub changes: Vec<(PersonId, Change)>,
    pub is_disk_full: bool,
    host: usize,
    first_id: PersonId,
}

/// One visit to a host, through any number of connections.
pub struct Program {
    pub host: usize,
    pub keeper: Keeper,
    /// `None` until the first join is answered.
    pub session: Option<Session>,
    /// The results that the host had of theirs when they came, and those that they have seen since.
    pub owed: BTreeMap<ResultId, u32>,
    conn: Option<ConnId>,
    /// The join that is yet to be answered.
    joining: Option<Join>,
    heard_at: Duration,
    /// The game whose pass the host needs not be told.
    introduced: Option<GameId>,
    /// The game's last host, if they host only because that was not found.
    instead_of: Option<HostId>,
    /// They came to the game's last host, and saw no sign there.
    came_unawaited: bool,
    unwritten: Vec<Change>,
}

impl Person {
    pub fn new(name: &str) -> Self {
        Self { name: Name::fitted(name, ""), devices: Vec::new(), device: 0, program: None }
    }

    pub fn conn(&self) -> Option<ConnId> {
        self.program.as_ref()?.conn
    }

    /// The one that the device in their hands can run.
    pub fn own_host(&self) -> usize {
        self.devices[self.device].host
    }

    pub fn memory(&self) -> &Memory {
        self.program.as_ref().map_or(&self.devices[self.device].saved, |program| program.keeper.memory())
    }

    /// What their screen shows, while it is connected.
    pub fn state(&self) -> Option<&State> {
        let program = self.program.as_ref().filter(|program| program.conn.is_some() && program.joining.is_none())?;
        program.session.as_ref().map(Session::state)
    }

    fn save(&mut self) {
        let (Some(program), device) = (&mut self.program, &mut self.devices[self.device]) else { return };
        program.unwritten.extend(program.keeper.take_changes());
        if device.is_disk_full {
            return;
        }
        for change in program.unwritten.drain(..) {
            device.saved.merge(&change);
            device.changes.push((device.first_id, change));
        }
    }
}

impl World {
    pub fn get_new_device(&mut self, person: usize) {
        let id = PersonId(self.random.u64(..));
        self.trace(|| format!("person {person} has a new device, with the id {id}"));
        self.referee.people_by_id.insert(id, person);
        let host = self.hosts.len();
        self.hosts.push(Host::new(host as u8, Some(person), Disk::default()));
        let owner = &mut self.people[person];
        owner.device = owner.devices.len();
        owner.devices.push(Device {
            saved: Memory::new(id),
            changes: Vec::new(),
            is_disk_full: false,
            host,
            first_id: id,
        });
    }

    /// The secret of the device in a person's hands, for that host.
    pub fn secret(&self, person: usize, host: usize) -> four_protocol::Secret {
        let mut secret = [0; 16];
        secret[..3].copy_from_slice(&[person as u8, self.people[person].device as u8, self.hosts[host].number]);
        secret.into()
    }

    /// `four join` with an invitation, or `four host`.
    pub fn join(&mut self, person: usize, host: usize, destination: Destination) {
        if self.hosts[host].owner == Some(person) {
            self.start_host(host, None);
        }
        self.start_program(person, host, destination, Some(CODE.into()));
    }

    pub fn resume(&mut self, person: usize, game: &KeptGame) {
        self.trace(|| format!("person {person} resumes {} {:?}, last at {:?}", game.id(), game.trail(), game.place));
        let resume = game.resume(true);
        let is_last = |host: &usize| self.hosts[*host].id() == game.place.host && self.hosts[*host].is_awake(self.now);
        let last_host = self.random.choice(Vec::from_iter((0..self.hosts.len()).filter(is_last)));
        let sign = self.host_with_sign(person, None, &resume);
        match sign.map(|(host, ..)| host).or(last_host) {
            Some(host) => {
                let code = game.place.code.clone().filter(|_| self.hosts[host].id() == game.place.host);
                let pass = sign.map(|(_, pass, _)| pass).or(resume.pass);
                self.start_program(person, host, destination_of(Resume { pass, ..resume }), code);
                self.people[person].program.as_mut().unwrap().came_unawaited = sign.is_none();
            }
            None => self.host_for(person, resume, Some(game.place.host.clone())),
        }
    }

    pub fn host_for(&mut self, person: usize, resume: Resume, instead_of: Option<HostId>) {
        let host = self.people[person].own_host();
        self.start_host(host, Some(resume.game));
        self.start_program(person, host, destination_of(resume), None);
        self.people[person].program.as_mut().unwrap().instead_of = instead_of.filter(|id| *id != self.hosts[host].id());
    }

    /// With that player's pass, and whether they would come here by themselves.
    fn host_with_sign(&mut self, person: usize, here: Option<usize>, resume: &Resume) -> Option<(usize, Pass, bool)> {
        let own = resume.pass?;
        let mut passes = vec![own];
        passes.extend(self.people[person].memory().game(resume.game).map(KeptGame::passes).unwrap_or_default());
        (0..self.hosts.len()).filter(|&host| Some(host) != here).find_map(|host| {
            let (pass, sign) = Sign::among(&self.greet(person, host)?.signs, self.hosts[host].key(), &passes)?;
            Some((host, pass, sign.yields && pass == own))
        })
    }

    fn older_pass_shown_at(&mut self, person: usize, host: usize, resume: &Resume) -> Option<Pass> {
        let mut passes = self.people[person].memory().game(resume.game)?.passes();
        passes.retain(|&pass| Some(pass) != resume.pass);
        if passes.is_empty() {
            return None;
        }
        Some(Sign::among(&self.greet(person, host)?.signs, self.hosts[host].key(), &passes)?.0)
    }

    fn start_program(&mut self, person: usize, host: usize, destination: Destination, code: Option<String>) {
        let secret = self.secret(person, host);
        self.referee.people_by_device.insert(four_server::internals::Device::of(&secret), person);
        let owner = &mut self.people[person];
        let keeper = Keeper::new(owner.memory().clone());
        let introduced = destination.resume.as_ref().map(|resume| resume.game);
        let run = Some(self.random.u32(..));
        let mut join = Join { destination, code, run, pulse: true, ..Join::new(secret, &owner.name, None) };
        keeper.introduce(&mut join);
        let (session, conn, joining, owed, heard_at, instead_of, came_unawaited, unwritten) = Default::default();
        owner.program = Some(Program {
            host,
            keeper,
            session,
            owed,
            conn,
            joining,
            heard_at,
            introduced,
            instead_of,
            came_unawaited,
            unwritten,
        });
        self.send_join(person, host, join);
    }

    fn send_join(&mut self, person: usize, host: usize, join: Join) {
        let conn = self.connect(person, host);
        let (link, program) = (self.links.get_mut(&conn).unwrap(), self.people[person].program.as_mut().unwrap());
        let copies = program.keeper.memory().games().into_iter();
        link.copies = copies.filter_map(|copy| Some((copy.id(), copy.trail().last()?))).collect();
        link.up.push_back(Request::from(join.clone()).into());
        let (disk, device) = (&self.hosts[host].disk, four_server::internals::Device::of(&join.secret));
        let own_games = disk.games.values().filter(|game| game.seat_of(device).is_some());
        program.owed = own_games.flat_map(|game| disk.results(game)).map(|(_, end)| (end.id, end.finishes)).collect();
        (program.conn, program.joining) = (Some(conn), Some(join));
    }

    /// What a full disk has not taken is lost with the program.
    pub fn quit(&mut self, person: usize) {
        let Some(program) = &mut self.people[person].program else { return };
        program.keeper.left(program.heard_at);
        self.people[person].save();
        let program = self.people[person].program.take().unwrap();
        self.trace(|| format!("person {person} quits"));
        if let Some(link) = program.conn.and_then(|conn| self.links.get_mut(&conn)) {
            link.cut.get_or_insert([self.now; 2]);
        }
        if self.hosts[program.host].owner == Some(person) {
            let is_orderly = self.random.u8(..4) > 0;
            self.stop_host(program.host, is_orderly);
        }
    }

    pub fn lose_link(&mut self, person: usize, is_for_good: bool) {
        let Some(program) = &mut self.people[person].program else { return };
        let Some(session) = program.session.as_mut().filter(|_| !is_for_good) else { return self.quit(person) };
        session.hear(LinkEvent::Lost("Cut.".into()));
        program.keeper.left(program.heard_at);
        if let Some(link) = program.conn.take().and_then(|conn| self.links.get_mut(&conn)) {
            link.cut.get_or_insert([self.now; 2]);
        }
        program.joining = None;
    }

    pub fn receive(&mut self, person: usize, reply: Reply) {
        let program = self.people[person].program.as_mut().unwrap();
        program.heard_at = self.now;
        match (&reply, program.joining.take()) {
            (Reply::Pulse, joining) => {
                program.joining = joining;
                return self.put_on_link(person, Request::Pulse.into());
            }
            (Reply::State(state), Some(Join { destination: Destination { resume: Some(resume), .. }, .. }))
                if program.session.is_none()
                    && program.came_unawaited
                    && resume.pass.is_some()
                    && state.watching == Some(Watching::MayHaveSeat) =>
            {
                self.quit(person);
                return self.host_for(person, resume, None);
            }
            (Reply::State(state), Some(join)) => {
                let address = (self.hosts[program.host].owner != Some(person)).then(|| program.host.to_string());
                program.keeper.joined(self.hosts[program.host].id(), address, &join);
                program.session.get_or_insert_with(|| Session::new(Mode::Network, join, state.clone()));
            }
            (Reply::Error(refusal), Some(join)) => return self.join_was_refused(person, refusal.code, join),
            (_, Some(join)) => return program.joining = Some(join),
            (_, None) => {}
        }
        let requests = program.keeper.hear(&reply, self.now);
        let session = program.session.as_mut().unwrap();
        session.now = self.now;
        session.hear(reply.clone().into());
        program.keeper.introduce(&mut session.join);
        self.check_memory(person, &reply);
        self.people[person].save();
        if requests.iter().any(|request| matches!(request, Request::History { .. })) {
            // Just now they may hold a score without its rounds.
            self.check_totals(person);
        }
        self.pass_on(person, requests);
    }

    fn join_was_refused(&mut self, person: usize, code: ErrorCode, join: Join) {
        let is_first = self.people[person].program.as_ref().is_some_and(|program| program.session.is_none());
        let is_visiting = self.hosts[self.people[person].own_host()].lobby.is_none();
        self.lose_link(person, code != ErrorCode::StorageFailed);
        if let Some(resume) = join.destination.resume.filter(|_| is_first && is_visiting) {
            self.host_for(person, resume, None);
        }
    }

    /// Sends the keeper's requests and the session's, and the pass once the opponent is away.
    pub fn pass_on(&mut self, person: usize, of_keeper: Vec<Request>) {
        let Some(Program { session: Some(session), introduced, .. }) = &mut self.people[person].program else { return };
        let resume = session.resume().cloned();
        let game = resume.as_ref().map(|resume| resume.game);
        if session.view.opponent_is_here() || resume.as_ref().is_none_or(|resume| resume.pass.is_none()) {
            *introduced = game;
        } else if *introduced != game && session.lost().is_none() && !session.is_asking() {
            *introduced = game;
            session.ask(Request::from(Destination { resume, ..Destination::default() }));
        }
        for envelope in of_keeper.into_iter().map(Into::into).chain(session.take_requests()) {
            self.put_on_link(person, envelope);
        }
    }

    fn put_on_link(&mut self, person: usize, envelope: four_protocol::Envelope) {
        let conn = self.people[person].conn().expect("a request was made while reconnecting");
        if let Some(link) = self.links.get_mut(&conn).filter(|link| link.cut.is_none()) {
            link.up.push_back(envelope);
        }
    }

    /// What a program does once a second: it reconnects, goes on with its history, and looks for its opponent.
    pub fn look_around(&mut self, person: usize) {
        let Some(Program { host, session: Some(session), conn, keeper, instead_of, .. }) =
            &mut self.people[person].program
        else {
            return;
        };
        let (host, rejoin) = (*host, conn.is_none().then(|| session.join.clone()));
        let is_waiting = session.lost().is_some() || !session.view.opponent_is_here();
        let resume = session.resume().filter(|_| is_waiting && session.is_resuming()).cloned();
        let (requests, instead_of) = (keeper.tick(self.now), instead_of.clone());
        self.pass_on(person, requests);
        if let Some(join) = rejoin.filter(|_| self.hosts[host].is_awake(self.now)) {
            self.send_join(person, host, join);
        }
        let own = self.people[person].own_host();
        let has_guests =
            self.links.values().any(|link| link.host == own && link.person != person && link.cut.is_none());
        let Some(resume) = resume else { return };
        if let Some(pass) = self.older_pass_shown_at(person, host, &resume) {
            return self.ask(person, destination_of(Resume { pass: Some(pass), ..resume }).into());
        }
        if has_guests {
            return;
        }
        let sign = self.host_with_sign(person, Some(host), &resume);
        let rank = |host: usize| (self.hosts[host].key(), self.hosts[host].run);
        let better = match sign {
            Some((other, _, yields)) => (!yields || rank(other) < rank(host)).then_some(other),
            None => self.hosts.iter().position(|other| other.is_awake(self.now) && Some(other.id()) == instead_of),
        };
        if let Some(other) = better {
            self.quit(person);
            let pass = sign.map(|(_, pass, _)| pass).or(resume.pass);
            self.start_program(person, other, destination_of(Resume { pass, ..resume }), None);
            self.people[person].program.as_mut().unwrap().came_unawaited = sign.is_none();
        }
    }
}

fn destination_of(resume: Resume) -> Destination {
    Resume { yields: true, ..resume }.into()
}
