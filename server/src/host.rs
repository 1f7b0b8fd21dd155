//! A running host: puts the store, the tables and the network together on a thread of their own.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use four_protocol::{DEFAULT_PORT, Fingerprint, GameId, Hello, HostId, PROTOCOL, VERSION};
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::runtime;
use tokio::sync::watch;
use tokio::task::{self, JoinError};

use crate::hub::{Hub, HubHandle};
use crate::lobby::{Admission, Lobby, Origin, Setup};
use crate::net::{self, Announcement, Key, Policy, frames};
use crate::rate::Rate;
use crate::store::{Folder, Part, Store, Writer};
use crate::table::HouseRules;

const DEFAULT_MAX_RATE: u32 = 50;
const BURST_SECONDS: u32 = 4;
/// How long a stopping host waits for its clients to hear of it.
const TIME_FOR_FAREWELLS: Duration = Duration::from_millis(200);

#[derive(Clone, Debug)]
pub struct Config {
    /// `None` keeps nothing, and opens no port.
    pub data: Option<PathBuf>,
    /// A [`Part::Solo`] host opens no port.
    pub part: Part,
    /// `None` is every interface.
    pub ip: Option<IpAddr>,
    pub port: u16,
    /// Messages a second from one connection; 0 lifts the rate limits, and the limit on one address's connections.
    pub max_rate: u32,
    /// Makes the host private in this run, whatever its owner chose last.
    pub private: bool,
    /// Makes the host private in this run, and lets in without the code only the people of this game.
    pub resumes: Option<GameId>,
    /// Lets in peers from beyond the local networks.
    pub any_peer: bool,
    /// A host on loopback is never announced.
    pub announce: bool,
    pub hints: bool,
    /// Names that open the page, besides IP addresses and the names that public DNS cannot hold.
    pub allowed_names: Vec<String>,
}

impl Config {
    pub fn new(data: PathBuf, part: Part) -> Self {
        Self {
            data: Some(data),
            part,
            ip: None,
            port: DEFAULT_PORT,
            max_rate: DEFAULT_MAX_RATE,
            private: false,
            resumes: None,
            any_peer: false,
            announce: true,
            hints: true,
            allowed_names: Vec::new(),
        }
    }
}

/// Dropping it tells the clients, closes the store and frees the port.
pub struct Host {
    id: HostId,
    address: Option<SocketAddr>,
    fingerprint: Option<Fingerprint>,
    code: watch::Receiver<Option<String>>,
    announce_error: Option<String>,
    hub: HubHandle,
    runtime: runtime::Handle,
    twin: watch::Receiver<Option<SocketAddr>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Host {
    /// If a part of the host fails, it stops by itself and calls `on_failure` with the message for its owner.
    pub fn start(config: &Config, on_failure: fn(String)) -> Result<Self> {
        let folder = config.data.as_ref().map(|data| Folder::lock(data, config.part)).transpose()?;
        let has_port = folder.is_some() && config.part == Part::Host;
        let listener = has_port.then(|| net::bind(config.ip, config.port)).transpose()?;
        let address = listener.as_ref().map(std::net::TcpListener::local_addr).transpose()?;
        let (store, games) = folder.map(Store::open).transpose()?.unzip();
        let id = match &store {
            Some(store) => store.host_id().clone(),
            None => HostId::from(getrandom::u64()?.to_be_bytes()),
        };
        let (key, admission) = match (&store, address) {
            (Some(store), Some(address)) => {
                let folder = store.folder();
                let key = Key::load_or_make(&folder.key_file())?;
                folder.publish_address(address);
                (Some(key), folder.admission()?)
            }
            _ => (None, Admission::default()),
        };
        let run = fastrand::u32(..);
        let announced = address.filter(|address| config.announce && !address.ip().to_canonical().is_loopback());
        let (announcement, announce_error) = match announced.map(|address| Announcement::start(&id, run, address)) {
            Some(Err(cause)) => (None, Some(cause.to_string())),
            started => (started.and_then(Result::ok), None),
        };
        if let Some(cause) = &announce_error {
            tracing::warn!("cannot announce this host, so guests need its address: {cause}");
        }
        let local_name = announcement.as_ref().map(|announcement| announcement.local_name().to_owned());
        let fingerprint = key.as_ref().map(Key::fingerprint);

        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        let setup = Setup {
            hello: Hello {
                protocol: PROTOCOL,
                version: VERSION.into(),
                host: id.clone(),
                private: false,
                run,
                local_name: local_name.as_deref().map(Into::into),
                signs: Vec::new(),
            },
            key: fingerprint,
            owner_token: key.as_ref().map(Key::owner_token),
            house: HouseRules { hints: config.hints, rate_limits: config.max_rate > 0 },
            admission,
            private: config.private,
            resumes: config.resumes,
            seed,
        };
        let lobby = Lobby::new(games.unwrap_or_default(), setup);
        let (hub_task, hub) = Hub::new(lobby, store)?;
        let code = hub_task.watch_code();

        let runtime = runtime::Builder::new_current_thread().enable_all().build().context("cannot start the host")?;
        let handle = runtime.handle().clone();
        let _inside = handle.enter();
        let listener = listener.map(TcpListener::from_std).transpose()?;
        let accepting =
            listener.zip(key).map(|(listener, key)| start_accepting(listener, config, key, local_name, hub.clone()));
        let (report_twin, twin) = watch::channel(None);
        if let Some(announcement) = &announcement {
            tokio::spawn(net::watch_for_twin(id.clone(), run, announcement.namesakes(), report_twin));
        }

        let supervising = supervise(hub.clone(), tokio::spawn(hub_task.run()), accepting, announcement);
        let thread = thread::Builder::new().name("host".into()).spawn(move || {
            let failure = runtime.block_on(supervising);
            drop(runtime);
            if let Some(message) = failure {
                on_failure(message);
            }
        })?;
        let thread = Mutex::new(Some(thread));
        let runtime = handle.clone();
        Ok(Self { id, address, fingerprint, code, announce_error, hub, runtime, twin, thread })
    }

    pub fn id(&self) -> &HostId {
        &self.id
    }

    /// Of its key. `None` where no port is open.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint
    }

    /// Why guests cannot find it by themselves.
    pub fn announce_error(&self) -> Option<&str> {
        self.announce_error.as_deref()
    }

    /// Where others can reach this host now, the likeliest first. Empty where no port is open.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.address.map(net::reachable_addresses).unwrap_or_default()
    }

    /// `None` while the host is open. Its owner may change it at any time.
    pub fn code(&self) -> watch::Receiver<Option<String>> {
        self.code.clone()
    }

    /// How many have joined from outside this process.
    pub fn guests(&self) -> usize {
        self.hub.guests()
    }

    /// Where another host with this one's id is running: one whose data folder is a copy of ours, or ours of theirs.
    pub fn twin(&self) -> Option<SocketAddr> {
        *self.twin.borrow()
    }

    /// Does what dropping does, for a thread that does not own the host.
    pub fn stop(&self) {
        self.hub.stop();
        // The lock makes a second caller wait too.
        let mut thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(thread) = thread.take() {
            _ = thread.join();
        }
    }

    /// A connection for a client in this process: WebSocket frames, without the HTTP handshake.
    pub fn connect(&self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(four_protocol::limits::REPLY_BYTES);
        let connection = self.hub.open(Origin::Process);
        self.runtime
            .spawn(async move { net::serve_websocket(frames::wrap(ours, Vec::new()).await, connection, None).await });
        theirs
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.stop();
    }
}

fn start_accepting(
    listener: TcpListener,
    config: &Config,
    key: Key,
    local_name: Option<String>,
    hub: HubHandle,
) -> task::JoinHandle<()> {
    let burst = config.max_rate.saturating_mul(BURST_SECONDS);
    let rate = Duration::from_secs(1).checked_div(config.max_rate).map(|interval| Rate { interval, burst });
    let policy = Policy {
        any_peer: config.any_peer,
        any_share: rate.is_none(),
        allowed_names: config.allowed_names.clone(),
        local_name,
    };
    let on_socket = move |socket, origin| net::serve_websocket(socket, hub.open(origin), rate);
    tokio::spawn(net::accept(listener, policy, key, on_socket))
}

/// Ends the host in good order: when it is asked to stop, and when a task that it cannot do without has panicked. For
/// that case it returns the message for its owner.
async fn supervise(
    hub: HubHandle,
    mut hub_task: task::JoinHandle<Option<Writer>>,
    mut accepting: Option<task::JoinHandle<()>>,
    announcement: Option<Announcement>,
) -> Option<String> {
    let mut failure = None;
    let hub_outcome = tokio::select! {
        outcome = &mut hub_task => outcome,
        Some(cause) = async { accepting.as_mut()?.await.err() } => {
            failure = Some(describe("accepting connections", &cause));
            hub.stop();
            hub_task.await
        }
    };
    if let Err(cause) = &hub_outcome {
        failure = Some(describe("running its tables", cause));
    }
    if let Some(accepting) = accepting {
        accepting.abort();
    }
    // The store closes while the farewells go out.
    let closing = task::spawn_blocking(move || drop((announcement, hub_outcome)));
    let start = Instant::now();
    while hub.remote_connections() > 0 && start.elapsed() < TIME_FOR_FAREWELLS {
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    _ = closing.await;
    failure
}

fn describe(activity: &str, cause: &JoinError) -> String {
    format!(
        "the host met a bug while {activity}, and has stopped ({cause}). Every move that was shown is saved. \
         Run the same command to go on"
    )
}
