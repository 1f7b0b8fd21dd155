//! The task behind a link: it passes messages on, and joins again when the connection is lost.

use std::sync::Arc;
use std::time::Duration;

use four_protocol::{Destination, Envelope, ErrorCode, Fingerprint, HostId, Join, Reply, Resume, State, Watching};
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::sleep;

use super::address::Address;
use super::connection::{Connection, Loss};
use super::discovery::Search;
use super::greeting::{Greeting, HostIsOlder, Route, Unwelcome};
use super::opponent_search::MeetingPlace;
use crate::saved::Pin;
use crate::text::sentence;

/// With the pause, this puts a player back within 1.5 s of the host's return, even where packets vanished meanwhile.
const PATIENCE: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(200);
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);

const STOPPED: &str = "The host has stopped.";
const LINK_DOWN: &str = "The link is down.";
const ANOTHER_HOST: &str = "Another host has that address now.";
const KEY_CHANGED: &str =
    "The host's key has changed: it was moved or restored, or is an impostor. Leave and join again to decide.";
const RESUMED_ELSEWHERE: &str = "Your seat was resumed elsewhere.";
const STILL_HOSTING: &str =
    "Your seat was resumed elsewhere, but this is still the host. The list of tables leads back.";

#[derive(Clone, Debug)]
pub enum LinkEvent {
    Reply(Box<Reply>),
    /// The link is trying to get back. Holds the cause, as a sentence.
    Lost(String),
    /// The link is back, and the next reply is the state that answered its `join`.
    Rejoined,
    /// The opponent waits at another host, or no longer does.
    OpponentAt(Option<MeetingPlace>),
    /// The link has given up. Holds the cause.
    Ended(String),
}

impl From<Reply> for LinkEvent {
    fn from(reply: Reply) -> Self {
        Self::Reply(Box::new(reply))
    }
}

pub enum Signal {
    /// Each connection has its own queue, so a request for a lost one can never reach the next.
    Rejoined {
        requests: mpsc::UnboundedSender<Envelope>,
        address: Option<Address>,
        run: u32,
    },
    Event(LinkEvent),
}

/// Its methods give `None` once the link has ended.
pub struct Reconnector {
    pub route: Route,
    pub host: HostId,
    pub key: Option<Fingerprint>,
    pub join: watch::Sender<Join>,
    pub signals: mpsc::Sender<Signal>,
    pub pulse: Arc<Notify>,
}

impl Reconnector {
    pub async fn run(
        mut self,
        mut connection: Connection,
        mut queued: mpsc::UnboundedReceiver<Envelope>,
    ) -> Option<()> {
        loop {
            let loss = self.relay(connection, queued).await?;
            // Ending the link would end this process, and with it the host under everyone else.
            let keeps_hosting = matches!((loss, &self.route), (Loss::Replaced | Loss::Removed, Route::InProcess(_)));
            let cause = match loss {
                _ if keeps_hosting => RESUMED_ELSEWHERE,
                Loss::HostStopped => STOPPED,
                Loss::Dropped => LINK_DOWN,
                Loss::Replaced | Loss::Removed | Loss::HostIsNewer => return self.end(loss.to_string()).await,
            };
            self.report(LinkEvent::Lost(cause.into())).await?;
            if keeps_hosting {
                self.join.send_modify(|join| {
                    let table = join.destination.table.take();
                    join.destination = Destination { table, watch: true, ..Destination::default() };
                });
            }
            let (requests, state);
            (connection, state) = self.rejoin().await?;
            (requests, queued) = mpsc::unbounded_channel();
            let address = self.route.address().cloned();
            self.signals.send(Signal::Rejoined { requests, address, run: connection.hello.run }).await.ok()?;
            self.report(Reply::State(state).into()).await?;
            if keeps_hosting {
                self.report(Reply::Notice { message: STILL_HOSTING.into() }.into()).await?;
            }
        }
    }

    async fn report(&self, event: LinkEvent) -> Option<()> {
        self.signals.send(Signal::Event(event)).await.ok()
    }

    async fn end<T>(&self, cause: String) -> Option<T> {
        self.report(LinkEvent::Ended(cause)).await;
        None
    }

    async fn relay(&self, mut connection: Connection, mut queued: mpsc::UnboundedReceiver<Envelope>) -> Option<Loss> {
        loop {
            tokio::select! {
                received = connection.receive() => match received {
                    Ok(Reply::Pulse) => self.pulse.notify_one(),
                    Ok(reply) => self.report(reply.into()).await?,
                    Err(loss) => return Some(loss),
                },
                Some(request) = queued.recv() => {
                    if let Err(loss) = connection.send(request).await {
                        return Some(loss);
                    }
                }
            }
        }
    }

    async fn rejoin(&mut self) -> Option<(Connection, State)> {
        // The runs of the host's copies that lack a part of the game.
        let mut stale_copies = Vec::new();
        loop {
            let (mut connection, new_address) = tokio::select! {
                connection = self.knock() => (connection, None),
                (connection, address) = self.search(&stale_copies) => (connection, Some(address)),
            };
            let join = Join { rejoin: true, ..self.join.borrow().clone() };
            let refusal = match (connection.join(&join).await, new_address) {
                (Ok(Ok(state)), None) => return Some((connection, state)),
                (Ok(Ok(state)), Some(address)) if has_the_game(&state, &join) => {
                    self.route = Route::Network(address);
                    return Some((connection, state));
                }
                (Ok(Err(refusal)), None) => refusal,
                (Ok(Err(refusal)), Some(address)) if refusal.code != ErrorCode::CodeRequired => {
                    self.route = Route::Network(address);
                    refusal
                }
                (Ok(_), Some(address)) => {
                    stale_copies.push(connection.hello.run);
                    let cause =
                        format!("A copy of the host runs at {address}, but lacks some of your game, so you stay here.");
                    self.report(LinkEvent::Lost(cause)).await?;
                    continue;
                }
                (Err(loss @ (Loss::HostIsNewer | Loss::Removed)), _) => return self.end(loss.to_string()).await,
                (Err(_), _) => continue,
            };
            match refusal.code {
                ErrorCode::NoSuchTable => self.join.send_modify(|join| join.destination.table = None),
                ErrorCode::StorageFailed | ErrorCode::RateLimited => {
                    self.report(LinkEvent::Lost(refusal.to_string())).await?;
                    sleep(PAUSE_AFTER_REFUSAL).await;
                }
                ErrorCode::ResumedElsewhere => return self.end(Loss::Replaced.to_string()).await,
                _ => return self.end(refusal.to_string()).await,
            }
        }
    }

    /// The only way to a new connection: the host must have the id and the key that it had.
    async fn reach(&self, route: &Route) -> Result<Connection, Option<String>> {
        match Greeting::open(route, PATIENCE).await {
            Ok(greeting) if greeting.hello.host != self.host => Err(Some(ANOTHER_HOST.into())),
            Ok(greeting) => greeting.trust(self.key.map(Pin::Key).as_ref(), None).map_err(|_| Some(KEY_CHANGED.into())),
            Err(error) if error.is::<Unwelcome>() || error.is::<HostIsOlder>() => Err(Some(sentence(&error))),
            Err(_) => Err(None),
        }
    }

    /// Until the host answers at the known address.
    async fn knock(&self) -> Connection {
        loop {
            sleep(PAUSE).await;
            match self.reach(&self.route).await {
                Ok(connection) => return connection,
                Err(Some(cause)) => {
                    self.report(LinkEvent::Lost(cause)).await;
                    sleep(PAUSE_AFTER_REFUSAL).await;
                }
                Err(None) => {}
            }
        }
    }

    /// Until the host answers at another address on the LAN.
    async fn search(&self, stale_copies: &[u32]) -> (Connection, Address) {
        if self.route.address().is_none_or(Address::is_loopback) {
            return std::future::pending().await;
        }
        sleep(PATIENCE).await;
        let search = Search::start(Vec::new());
        loop {
            sleep(PAUSE).await;
            let hosts = search.found.borrow().clone();
            for found in hosts {
                let is_the_host = found.hello.host == self.host && found.key == self.key;
                let is_elsewhere = self.route.address().is_some_and(|own| own.authority() != found.address.authority());
                if is_the_host
                    && is_elsewhere
                    && !stale_copies.contains(&found.hello.run)
                    && let Ok(connection) = self.reach(&Route::Network(found.address.clone())).await
                {
                    return (connection, found.address);
                }
            }
        }
    }
}

/// Makes `join` lead back to where the player is. `has_invited` says that a player who is alone waits at this very
/// table, and not for anyone.
pub fn rejoin_after(join: &mut Join, state: &State, has_invited: bool) {
    let table = Destination::table(&state.table);
    join.destination = match (state.you, state.watching) {
        (Some(me), _) if state.seat(me.other()).is_none() && !has_invited => Destination::fresh(),
        (Some(_), _) => Destination { resume: resume_for(join, state), ..table },
        (None, Some(Watching::MayHaveSeat)) => Destination::default(),
        (None, Some(Watching::TableFull)) => table,
        (None, _) => Destination { watch: true, ..table },
    };
    if let Some(code) = &state.code {
        join.code = Some(code.to_string());
    }
    join.rejoin = true;
}

/// Names a game between two devices. At a host that was restored meanwhile, its table may be other people's.
fn resume_for(join: &Join, state: &State) -> Option<Resume> {
    let opponent = state.seat(state.you?.other())?;
    let earlier = join.destination.resume.as_ref().filter(|earlier| earlier.game == state.game);
    if join.partner.is_some() || opponent.computer.is_some() || (earlier.is_none() && state.trail.is_empty()) {
        return None;
    }
    Some(Resume {
        game: state.game,
        opponent: opponent.name.clone(),
        opponent_id: opponent.id,
        pass: state.pass.or(earlier.and_then(|earlier| earlier.pass)),
        yields: !opponent.online && earlier.is_some_and(|earlier| earlier.yields),
    })
}

fn has_the_game(state: &State, join: &Join) -> bool {
    join.destination.resume.as_ref().is_none_or(|resume| resume.game == state.game && !state.behind)
}
