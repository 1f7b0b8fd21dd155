//! What the client needs from the host's side of the program, which it never imports.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use four_protocol::{Fingerprint, GameId};
use serde::{Deserialize, Serialize};
use tokio::io::DuplexStream;

/// How to host. It is saved, so that "resume" hosts in the same way again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HostOptions {
    pub ip: Option<std::net::IpAddr>,
    pub port: Option<u16>,
    pub max_rate: Option<u32>,
    pub private: bool,
    pub allow_any_peer: bool,
    pub no_announce: bool,
    pub no_hints: bool,
    /// The address for invitations, where the host's own is of no use to a friend.
    pub advertise: Option<String>,
    /// Further names that open the page.
    pub allow_names: Vec<String>,
}

impl HostOptions {
    /// These, with whatever they leave open taken from the player's `settings`.
    pub(crate) fn or(&self, settings: &Self) -> Self {
        Self {
            ip: self.ip.or(settings.ip),
            port: self.port.or(settings.port),
            max_rate: self.max_rate.or(settings.max_rate),
            private: self.private || settings.private,
            allow_any_peer: self.allow_any_peer || settings.allow_any_peer,
            no_announce: self.no_announce || settings.no_announce,
            no_hints: self.no_hints || settings.no_hints,
            advertise: self.advertise.clone().or_else(|| settings.advertise.clone()),
            allow_names: [&self.allow_names[..], &settings.allow_names].concat(),
        }
    }
}

pub trait Backend {
    /// Starts a host that others can join. With `only_for`, all but the people of that game need its code.
    fn host(&self, options: &HostOptions, only_for: Option<GameId>) -> Result<Arc<dyn LocalHost>>;

    /// Starts a host that opens no port.
    fn solo(&self) -> Result<Arc<dyn LocalHost>>;

    /// Where a host on the same data folder listens, or did before it crashed.
    fn nearby_host(&self) -> Option<SocketAddr>;

    /// Starts a host that opens no port and leaves nothing behind.
    fn scratch(&self) -> Result<Arc<dyn LocalHost>>;
}

/// A host inside this process. It stops when it is dropped.
pub trait LocalHost: Send + Sync {
    /// WebSocket frames, without the HTTP handshake.
    fn connect(&self) -> DuplexStream;

    /// Where others can reach it, the likeliest first.
    fn addresses(&self) -> Vec<SocketAddr>;

    /// `None` where no port is open.
    fn fingerprint(&self) -> Option<Fingerprint>;

    /// Why others cannot find it without its address.
    fn announce_error(&self) -> Option<&str>;

    /// How many others are connected.
    fn guests(&self) -> usize;

    /// Where another host with this one's id is running, as after a data folder was copied.
    fn twin(&self) -> Option<SocketAddr>;
}
