//! All the tables and connections of a host: an [`Input`] in, [`Effect`]s out. No socket, clock or disk.
//!
//! Each connection has a queue of [`Work`], and each table at most one job at the disk. Work that needs a busy table
//! waits for it. The caller passes on one request of a connection at a time, and the next after [`Outgoing::Answered`].

mod access;
mod devices;
mod effects;
mod history;
mod jobs;
mod joining;
mod owner;
mod showing;
mod tables;
mod where_to_play;

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use four_protocol::{ErrorCode, Fingerprint, GameId, Hello, Refusal, Reply, Request, Secret, Sign};

use self::access::Access;
pub use self::access::Admission;
use self::devices::{Claim, Edit};
pub use self::effects::{Effect, Input, Origin, Outgoing};
use self::joining::Visit;
use self::showing::{Refresh, Shown};
pub use self::tables::{MAX_TABLES, TableId};
use self::tables::{SeatAt, Tables};
use crate::game::{Device, Game, Holder, Seat};
use crate::table::{Action, ConnId, EngineTask, HouseRules, Now, not_seated};

/// Keeps a `hello` under the reply limit.
const MOST_SIGNS: usize = 512;

pub struct Setup {
    /// The lobby fills in `private` and `signs`.
    pub hello: Hello,
    /// `None` for a host that opens no port.
    pub key: Option<Fingerprint>,
    pub owner_token: Option<Secret>,
    pub house: HouseRules,
    pub admission: Admission,
    /// Makes the host private in this run.
    pub private: bool,
    /// Makes the host private, and of those who have played here lets in only the people of this game.
    pub resumes: Option<GameId>,
    /// All ids, passes and codes follow from it.
    pub seed: [u8; 32],
}

pub struct Lobby {
    hello: Hello,
    key: Option<Fingerprint>,
    access: Access,
    tables: Tables,
    clients: BTreeMap<ConnId, Client>,
    /// The connections that have joined, by their device.
    online: HashMap<Device, Vec<ConnId>>,
    /// How many of those come from the network.
    guest_count: usize,
    /// The oldest first. A connection has one at most.
    claims: Vec<Claim>,
    /// Offers and claims share one row of numbers, since `answer` takes both.
    last_offer: u64,
    /// Connections whose work can go on.
    ready: VecDeque<ConnId>,
    /// When each table next needs a look.
    alarms: BTreeSet<(Duration, TableId)>,
    refresh: Refresh,
    effects: Vec<Effect>,
    now: Now,
}

/// One connection.
struct Client {
    origin: Origin,
    /// `None` until it has joined.
    visit: Option<Visit>,
    work: VecDeque<Work>,
    /// Its work waits for a table's job.
    is_waiting: bool,
    shown: Shown,
}

enum Work {
    /// The connection's own, or a `go` that the host makes for it.
    Request(Box<Request>),
    Edit(TableId, Seat, Edit),
    /// Sends this other connection to the table where its claim has been granted.
    Admit(ConnId, TableId),
    /// Closes the connections of these devices.
    Expel(Vec<Device>),
    SendGuests,
    /// Ends a request. A refusal skips to here.
    Answered,
    Close,
}

/// Why a request has not been carried out.
enum Setback {
    Refused(Refusal),
    /// It is tried again when this table's job has ended.
    Busy(TableId),
    /// It is tried again after these edits, which bind its secret to its address.
    Unbound(Vec<Work>),
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Lobby {
    pub fn new(games: Vec<Game>, setup: Setup) -> Self {
        Self {
            access: Access::new(&setup),
            tables: Tables::new(games, setup.house, setup.seed),
            hello: setup.hello,
            key: setup.key,
            clients: BTreeMap::new(),
            online: HashMap::new(),
            guest_count: 0,
            claims: Vec::new(),
            last_offer: 0,
            ready: VecDeque::new(),
            alarms: BTreeSet::new(),
            refresh: Refresh::default(),
            effects: Vec::new(),
            now: Now::default(),
        }
    }

    /// `None` while the host is open.
    pub fn code(&self) -> Option<&str> {
        self.access.code()
    }

    pub fn guest_count(&self) -> usize {
        self.guest_count
    }

    /// When the lobby next wants an [`Input::Alarm`].
    pub fn next_alarm(&self) -> Option<Duration> {
        self.alarms.first().map(|&(alarm, _)| alarm).into_iter().chain(self.refresh.at).min()
    }

    pub fn handle(&mut self, input: Input, now: Now) -> impl Iterator<Item = Effect> + '_ {
        self.now = now;
        match input {
            Input::Opened { conn, origin } => self.open(conn, origin),
            Input::Request { conn, request } => {
                // Any other request may come from a player whom nothing reaches, and who cannot see their turn.
                if matches!(*request, Request::Drop { .. } | Request::Pulse) {
                    self.hear(conn);
                }
                self.add_work(conn, Work::Request(request));
                self.add_work(conn, Work::Answered);
            }
            Input::Pong { conn } => {
                if self.visit(conn).is_ok_and(|visit| !visit.answers_pulses) {
                    self.hear(conn);
                }
                self.effects.push(Effect::Send(conn, Outgoing::Answered));
            }
            Input::Closed { conn } => self.add_work(conn, Work::Close),
            Input::Saved { table, durable } => self.saved(table, durable),
            Input::Read { table, rounds } => self.read(table, rounds),
            Input::Thought { conn, table, reply } => self.thought(conn, table, *reply),
            Input::Chosen { table, rev, column } => {
                self.tables[table].computer_chose(rev, column);
                self.attend_to(table);
            }
            Input::Alarm => self.alarm(),
            Input::Stopping => self.save_running_clocks(),
        }
        while let Some(conn) = self.ready.pop_front() {
            self.work_off(conn);
        }
        self.effects.drain(..)
    }

    fn open(&mut self, conn: ConnId, origin: Origin) {
        let client = Client { origin, visit: None, work: VecDeque::new(), is_waiting: false, shown: Shown::default() };
        self.clients.insert(conn, client);
        let mut hello = Hello { private: self.code().is_some(), ..self.hello.clone() };
        if let Some(key) = self.key
            && origin.is_encrypted()
        {
            let signs = self.tables.with_sign.iter().filter_map(|&id| self.tables[id].sign()).take(MOST_SIGNS);
            hello.signs = signs.map(|(pass, yields)| Sign { digest: pass.digest_at(key), yields }).collect();
        }
        self.send(conn, Reply::Hello(hello));
    }

    /// A player whose time is up loses here, before their late request is looked at.
    fn hear(&mut self, conn: ConnId) {
        if let Some(id) = self.table_of(conn) {
            self.tables[id].hear(conn, self.now.time);
            self.attend_to(id);
        }
    }

    fn add_work(&mut self, conn: ConnId, work: Work) {
        if let Some(client) = self.clients.get_mut(&conn) {
            client.work.push_back(work);
            self.ready.push_back(conn);
        }
    }

    /// Puts `steps` before the rest of the connection's work.
    fn do_first(&mut self, conn: ConnId, steps: impl IntoIterator<Item = Work, IntoIter: DoubleEndedIterator>) {
        if let Some(client) = self.clients.get_mut(&conn) {
            for step in steps.into_iter().rev() {
                client.work.push_front(step);
            }
        }
    }

    fn work_off(&mut self, conn: ConnId) {
        while let Some(client) = self.clients.get_mut(&conn)
            && !client.is_waiting
            && let Some(work) = client.work.pop_front()
        {
            match work {
                Work::Request(request) => match self.request(conn, &request) {
                    Ok(()) => {}
                    Err(Setback::Refused(refusal)) => self.refuse(conn, refusal),
                    Err(Setback::Busy(id)) => self.wait_for(conn, id, Work::Request(request)),
                    Err(Setback::Unbound(edits)) => {
                        self.do_first(conn, edits.into_iter().chain([Work::Request(request)]))
                    }
                },
                Work::Edit(id, seat, edit) => self.edit(conn, id, seat, edit),
                Work::Admit(asker, id) => self.send_to_table(asker, id),
                Work::Expel(devices) => self.expel(&devices),
                Work::SendGuests => self.send_guests(conn),
                Work::Answered => self.effects.push(Effect::Send(conn, Outgoing::Answered)),
                Work::Close => {
                    self.end_visit(conn);
                    self.clients.remove(&conn);
                }
            }
        }
    }

    /// Also drops the steps that the refused request had left.
    fn refuse(&mut self, conn: ConnId, refusal: Refusal) {
        self.send(conn, Reply::Error(refusal));
        if let Some(client) = self.clients.get_mut(&conn) {
            let is_end = |work: &Work| matches!(work, Work::Answered | Work::Close);
            client.work.drain(..client.work.iter().position(is_end).unwrap_or(client.work.len()));
        }
    }

    fn request(&mut self, conn: ConnId, request: &Request) -> Result<(), Setback> {
        match request {
            Request::Ping => self.send(conn, Reply::Pong),
            Request::Pulse => {}
            Request::Point { column } => self.point(conn, *column),
            Request::List { secret, code } => self.list(conn, secret.as_ref(), code.as_deref())?,
            Request::FollowTables { follow } => self.follow_tables(conn, *follow)?,
            Request::Join(join) => self.join(conn, join)?,
            Request::Go(destination) => self.go(conn, destination)?,
            Request::Claim { seat } => self.claim(conn, *seat)?,
            &Request::Answer { offer, accept } if self.claim_numbered(offer).is_some() => {
                self.answer_claim(conn, offer, accept)?
            }
            Request::ForgetDevices => self.forget_devices(conn)?,
            &Request::History { game, after } => self.history(conn, game, after.unwrap_or_default())?,
            Request::AddRounds { rounds } => self.add_rounds(conn, rounds)?,
            Request::Manage { token, action } => self.manage(conn, token.as_ref(), action)?,
            _ => self.act(conn, request)?,
        }
        Ok(())
    }

    fn act(&mut self, conn: ConnId, request: &Request) -> Result<(), Setback> {
        let table = self.visit(conn)?.table;
        let action = Action::try_from(request)?;
        let Some(id) = table else {
            let Action::Study(question) = action else { return Err(not_seated().into()) };
            let question = EngineTask::Study(question);
            self.effects.push(Effect::Think { conn, peer: self.origin(conn).ip(), table, question });
            return Ok(());
        };
        self.check_idle(id)?;
        if let Request::Continue { game, rev } = request
            && self.tables[id].seat_of(conn).is_some()
            && *rev == self.tables[id].game().rev
        {
            self.check_not_at_other_table(id, game.id)?;
        }
        if let Action::Offer(..) = action {
            self.last_offer += 1;
        }
        let accepted = self.tables[id].handle(conn, action, self.last_offer, self.now)?;
        Ok(self.carry_out(conn, id, accepted, None)?)
    }

    /// One game at two tables would go two ways.
    fn check_not_at_other_table(&self, id: TableId, game: GameId) -> Result<(), Refusal> {
        let here = self.tables[id].game();
        for other in self.tables.of_game(game) {
            let there = self.tables[other].game();
            let has_seat_there =
                |(_, holder): (Seat, &Holder)| holder.devices().iter().any(|&device| there.seat_of(device).is_some());
            if here.id != game && here.is_full() && here.holders().all(has_seat_there) {
                let message = format!("You two have that game at this host already, at the table {}.", there.table);
                return Err(Refusal::new(ErrorCode::SeatTaken, message));
            }
        }
        Ok(())
    }

    fn thought(&mut self, conn: ConnId, table: Option<TableId>, reply: Reply) {
        if let (&Reply::Hint { rev, .. } | &Reply::ExactHint { rev, .. }, Some(id)) = (&reply, table) {
            if self.table_of(conn) != table || rev != self.tables[id].game().rev {
                return;
            }
            if matches!(reply, Reply::Hint { .. })
                && let Some(news) = self.tables[id].hint_given(conn)
            {
                self.tell(id, Some(conn), &news);
            }
        }
        self.send(conn, reply);
    }

    fn send(&mut self, conn: ConnId, reply: Reply) {
        self.effects.push(Effect::Send(conn, Outgoing::Reply(Box::new(reply))));
    }

    /// Work is done only for connections that are open.
    fn origin(&self, conn: ConnId) -> Origin {
        self.clients[&conn].origin
    }

    fn visit(&self, conn: ConnId) -> Result<&Visit, Refusal> {
        let visit = self.clients.get(&conn).and_then(|client| client.visit.as_ref());
        visit.ok_or_else(|| Refusal::new(ErrorCode::NotJoined, "Join a table first."))
    }

    fn table_of(&self, conn: ConnId) -> Option<TableId> {
        self.clients.get(&conn)?.visit.as_ref()?.table
    }

    fn connections_of(&self, device: Device) -> impl Iterator<Item = ConnId> {
        self.online.get(&device).into_iter().flatten().copied()
    }
}
