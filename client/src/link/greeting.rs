//! Reaching a host as far as its hello. Only [`Greeting::trust`] leads on to a connection that can tell it anything.

use std::sync::Weak;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use four_protocol::limits::{REPLY_BYTES, TIME_TO_HANDSHAKE};
use four_protocol::{Fingerprint, GuestList, Hello, OwnerAction, PROTOCOL, Reply, Secret, TableSummary, Text, VERSION};
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::address::Address;
use super::connection::{Connection, Loss, Socket, Transport, compare_with_own};
use super::dial::{CHECK_ADDRESS, dial};
use super::tls;
use super::trust::{self, Distrust, KeyPrefix};
use crate::backend::LocalHost;
use crate::saved::Pin;

/// The way to a host.
#[derive(Clone)]
pub enum Route {
    Network(Address),
    InProcess(Weak<dyn LocalHost>),
}

impl Route {
    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::Network(address) => Some(address),
            Self::InProcess(_) => None,
        }
    }

    /// The key of a host in this process, which shows it only to others.
    pub fn own_key(&self) -> Option<Fingerprint> {
        match self {
            Self::Network(_) => None,
            Self::InProcess(host) => host.upgrade()?.fingerprint(),
        }
    }

    /// Others on the network can be at this host too.
    pub(super) fn is_on_the_lan(&self) -> bool {
        match self {
            Self::Network(address) => !address.is_loopback(),
            Self::InProcess(host) => host
                .upgrade()
                .is_some_and(|host| host.addresses().into_iter().any(|socket| !Address::from(socket).is_loopback())),
        }
    }
}

/// The host is there, but will not have this client.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unwelcome(String);

/// Holds the hello of a host that this program cannot play at. Nothing proves who sent it.
#[derive(Debug, thiserror::Error)]
#[error(
    "the host runs an older version of four than {VERSION}. \
     Upgrade four on the host's machine, or play there in a browser"
)]
pub struct HostIsOlder(pub Hello);

/// A host that has said who it is, and has been told nothing.
pub struct Greeting {
    socket: Socket,
    pub hello: Hello,
    /// Both are `None` for a host in this process.
    pub key: Option<Fingerprint>,
    address: Option<Address>,
}

impl Greeting {
    /// `patience` is how long to wait for the machine to answer at all.
    pub async fn open(route: &Route, patience: Duration) -> Result<Self> {
        let (mut socket, key) = match route {
            Route::Network(address) => {
                let stream = dial(address, patience).await?;
                let (stream, key) = match in_time(tls::connect(stream)).await? {
                    Ok(connected) => connected,
                    Err(cause) if tls::is_false_proof(&cause) => bail!(Unwelcome(format!(
                        "what answers at {address} cannot prove that it holds the key that it shows, so it was told \
                         nothing. It is an impostor. {CHECK_ADDRESS}"
                    ))),
                    Err(_) => return Err(why_no_tls(address, patience).await),
                };
                (in_time(upgrade(address, Box::new(stream))).await??, Some(key))
            }
            Route::InProcess(host) => {
                let stream: Box<dyn Transport> = Box::new(host.upgrade().context(Loss::HostStopped)?.connect());
                (WebSocketStream::from_raw_socket(stream, Role::Client, config()).await, None)
            }
        };
        let hello = in_time(read_hello(&mut socket)).await??;
        if compare_with_own(&hello.version).is_lt() {
            bail!(HostIsOlder(hello));
        }
        Ok(Self { socket, hello, key, address: route.address().cloned() })
    }

    /// `pin` is that of the host with this id, and `given` the key that the player expects.
    pub fn trust(self, pin: Option<&Pin>, given: Option<&KeyPrefix>) -> Result<Connection, Distrust> {
        if let (Some(key), Some(address)) = (self.key, &self.address) {
            trust::check(key, address, pin, given)?;
        }
        Ok(Connection::new(self.socket, self.hello, self.key))
    }

    /// What the host shows to any stranger.
    pub(super) async fn tables(self) -> Result<Vec<TableSummary>, Loss> {
        Ok(Connection::new(self.socket, self.hello, self.key).list().await?.unwrap_or_default())
    }
}

/// Acts as the owner of the host that has `key`. No other host gets the token.
pub async fn manage(address: Address, key: Fingerprint, token: Secret, action: OwnerAction) -> Result<GuestList> {
    let greeting = Greeting::open(&Route::Network(address.clone()), TIME_TO_HANDSHAKE).await?;
    let Ok(mut connection) = greeting.trust(Some(&Pin::Key(key)), None) else {
        bail!("the host at {address} runs from another data folder. Name that one with --data DIR");
    };
    Ok(connection.manage(Some(token), action).await??)
}

async fn in_time<T>(step: impl Future<Output = T>) -> Result<T> {
    timeout(TIME_TO_HANDSHAKE, step).await.map_err(|_| {
        anyhow!("the host accepted the connection but says nothing. {CHECK_ADDRESS}, and that it is not suspended")
    })
}

/// Reads a hello in the clear, only to say what is wrong. Nothing is sent on that connection.
async fn why_no_tls(address: &Address, patience: Duration) -> anyhow::Error {
    let plain_hello = async {
        let stream = dial(address, patience).await?;
        in_time(async { read_hello(&mut upgrade(address, Box::new(stream)).await?).await }).await?
    };
    match plain_hello.await {
        Ok(hello) if compare_with_own(&hello.version).is_lt() => HostIsOlder(hello).into(),
        Ok(_) => anyhow!(Unwelcome(format!(
            "what answers at {address} does not encrypt, so it was told nothing. It is an impostor, or a proxy that \
             passes on only HTTP. {CHECK_ADDRESS}"
        ))),
        Err(cause) => cause,
    }
}

fn config() -> Option<WebSocketConfig> {
    let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0);
    Some(config.max_message_size(Some(REPLY_BYTES)).max_frame_size(Some(REPLY_BYTES)))
}

async fn upgrade(address: &Address, stream: Box<dyn Transport>) -> Result<Socket> {
    match client_async_with_config(format!("ws://{}/ws", address.authority()), stream, config()).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(response)) if matches!(response.status().as_u16(), 403 | 503) => {
            let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            let reason = Text::from(body.trim().chars().take(200).collect::<String>());
            bail!(Unwelcome(format!("{address} refused the connection: {reason}")))
        }
        Err(_) => Err(not_a_host()),
    }
}

fn not_a_host() -> anyhow::Error {
    anyhow!("what answers at that address is not a Four in a Row host. {CHECK_ADDRESS}")
}

async fn read_hello(socket: &mut Socket) -> Result<Hello> {
    let text = loop {
        match socket.next().await {
            Some(Ok(Message::Text(text))) => break text,
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
            _ => return Err(not_a_host()),
        }
    };
    // The version is read by itself, because another version's hello may have another shape.
    #[derive(Deserialize)]
    struct Version {
        protocol: u64,
    }
    let Version { protocol } = serde_json::from_str(&text).map_err(|_| not_a_host())?;
    if protocol != PROTOCOL {
        let machine = if protocol > PROTOCOL { "this machine" } else { "the host's machine" };
        bail!(Unwelcome(format!(
            "the host speaks protocol {protocol}, and this program speaks {PROTOCOL}. Upgrade four on {machine}"
        )));
    }
    match serde_json::from_str(&text) {
        Ok(Reply::Hello(hello)) => Ok(hello),
        _ => Err(not_a_host()),
    }
}
