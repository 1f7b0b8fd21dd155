//! Finds live hosts on this machine and, by mDNS, on the LAN.

use std::collections::{BTreeMap, HashSet};
use std::net::{SocketAddr, SocketAddrV6};
use std::time::Duration;

use four_protocol::{Hello, HostId, SERVICE_TYPE, TableSummary};
use futures_util::stream::{self, BoxStream, FuturesUnordered, StreamExt};
use mdns_sd::{ScopedIp, ServiceDaemon, ServiceEvent};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::{Address, Connection, Route};

const PROBE_PATIENCE: Duration = Duration::from_millis(1500);
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// mDNS repeats a question ever more slowly, so a long search starts over.
const BROWSE_INTERVAL: Duration = Duration::from_secs(3);
/// Anyone on the LAN can announce addresses.
const MAX_CANDIDATES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub address: Address,
    pub hello: Hello,
    /// Empty for a private host.
    pub tables: Vec<TableSummary>,
}

/// A killed host stays in mDNS caches for two minutes, so only one that answers counts.
pub async fn probe(address: Address) -> Option<Found> {
    let ask = async {
        let mut connection = Connection::open(&Route::Network(address.clone()), PROBE_PATIENCE).await.ok()?;
        let tables = connection.list().await.ok()?.unwrap_or_default();
        Some(Found { address, hello: connection.hello, tables })
    };
    timeout(PROBE_PATIENCE, ask).await.ok()?
}

/// Keeps a list of the live hosts until it is dropped.
pub struct Search {
    pub found: watch::Receiver<Vec<Found>>,
    task: JoinHandle<()>,
}

impl Search {
    /// `nearby` are addresses to try besides the announced ones.
    pub fn start(nearby: Vec<SocketAddr>) -> Self {
        let (sender, found) = watch::channel(Vec::new());
        Self { found, task: tokio::spawn(search(stream::iter(nearby).chain(announced()).boxed(), sender)) }
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Never ends while that host is not there.
pub async fn find_by_id(id: &HostId) -> Address {
    let mut search = Search::start(Vec::new());
    let address_in =
        |hosts: &[Found]| hosts.iter().find(|host| host.hello.host == *id).map(|host| host.address.clone());
    let address =
        search.found.wait_for(|hosts| address_in(hosts).is_some()).await.ok().and_then(|hosts| address_in(&hosts));
    match address {
        Some(address) => address,
        None => std::future::pending().await,
    }
}

async fn search(mut candidates: BoxStream<'static, SocketAddr>, list: watch::Sender<Vec<Found>>) {
    let probe_after = |pause, socket: SocketAddr| async move {
        sleep(pause).await;
        (socket, probe(socket.into()).await)
    };
    let (mut known, mut probes) = (HashSet::new(), FuturesUnordered::new());
    let mut live = BTreeMap::new();
    loop {
        tokio::select! {
            Some(socket) = candidates.next() => {
                if known.len() < MAX_CANDIDATES && known.insert(socket) {
                    probes.push(probe_after(Duration::ZERO, socket));
                }
            }
            Some((socket, found)) = probes.next() => {
                // Of a host's addresses, the first in this order is listed.
                let key = (!socket.ip().is_loopback(), socket);
                match found {
                    Some(found) => live.insert(key, found),
                    None => live.remove(&key),
                };
                probes.push(probe_after(PROBE_INTERVAL, socket));
                let mut seen = HashSet::new();
                let hosts: Vec<Found> = live.values().filter(|found| seen.insert(&found.hello.host)).cloned().collect();
                list.send_if_modified(|listed| std::mem::replace(listed, hosts) != *listed);
            }
            else => return,
        }
    }
}

struct Browser(ServiceDaemon);

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.0.shutdown();
    }
}

/// Every address that is announced, with repeats: a first answer may hold only some of a host's addresses.
fn announced() -> impl stream::Stream<Item = SocketAddr> + Send {
    let browse_once = |()| async {
        let mut browser =
            ServiceDaemon::new().map(Browser).inspect_err(|cause| tracing::debug!("no mDNS: {cause}")).ok();
        let events = browser.as_ref().and_then(|browser| browser.0.browse(SERVICE_TYPE).ok());
        let events = stream::iter(events).flat_map(|events| events.into_stream()).chain(stream::pending());
        let over = async move {
            sleep(BROWSE_INTERVAL).await;
            browser.take();
        };
        Some((events.take_until(over), ()))
    };
    stream::unfold((), browse_once).flatten().flat_map(|event| {
        let ServiceEvent::ServiceResolved(service) = event else { return stream::iter(Vec::new()) };
        let socket = |ip: &ScopedIp| match ip {
            ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
                SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
            }
            ip => SocketAddr::new(ip.to_ip_addr(), service.port),
        };
        stream::iter(service.addresses.iter().map(socket).collect::<Vec<_>>())
    })
}
