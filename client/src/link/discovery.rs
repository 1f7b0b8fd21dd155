//! Finds live hosts on this machine and, by mDNS, on the LAN.

use std::collections::{BTreeMap, HashSet};
use std::net::{SocketAddr, SocketAddrV6};
use std::time::Duration;

use four_protocol::{Fingerprint, Hello, Pass, SERVICE_TYPE, Sign, TableSummary};
use futures_util::stream::{self, BoxStream, FuturesUnordered, StreamExt};
use mdns_sd::{Receiver, ScopedIp, ServiceDaemon, ServiceEvent};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use super::address::Address;
use super::greeting::{Greeting, HostIsOlder, Route};

const PROBE_PATIENCE: Duration = Duration::from_millis(1500);
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// One browse asks after 0, 1 and 3 s, and then ever more rarely. A host that wakes from sleep does not announce
/// itself, so a new browse takes over.
const BROWSE_TIME: Duration = Duration::from_secs(6);
/// A link-local address is of no use in an invitation, so the host's others get the time to answer first.
const LINK_LOCAL_DELAY: Duration = Duration::from_millis(1200);
/// Anyone on the LAN can announce addresses.
const MAX_CANDIDATES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub address: Address,
    pub hello: Hello,
    /// `None` for a host of an older version.
    pub key: Option<Fingerprint>,
    /// Empty for a private host, and for one of an older version.
    pub tables: Vec<TableSummary>,
}

impl Found {
    /// Set if someone with one of these passes waits there.
    pub fn sign(&self, passes: &[Pass]) -> Option<(Pass, Sign)> {
        Sign::among(&self.hello.signs, self.key?, passes)
    }
}

/// A killed host stays in mDNS caches for two minutes, so only one that answers counts. It is told nothing.
pub async fn probe(address: Address) -> Option<Found> {
    let ask = async {
        match Greeting::open(&Route::Network(address.clone()), PROBE_PATIENCE).await {
            Ok(greeting) => {
                let (hello, key) = (greeting.hello.clone(), greeting.key);
                Some(Found { address, hello, key, tables: greeting.tables().await.ok()? })
            }
            // Whoever picks it is told what to do.
            Err(error) => {
                let HostIsOlder(hello) = error.downcast().ok()?;
                Some(Found { address, hello, key: None, tables: Vec::new() })
            }
        }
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
    pub fn start(nearby: Vec<Address>) -> Self {
        Self::among(stream::iter(nearby).chain(announced().map(Address::from)).boxed())
    }

    /// Tries these addresses, and does not browse the LAN.
    pub fn only(addresses: Vec<Address>) -> Self {
        Self::among(stream::iter(addresses).boxed())
    }

    fn among(candidates: BoxStream<'static, Address>) -> Self {
        let (sender, found) = watch::channel(Vec::new());
        Self { found, task: tokio::spawn(search(candidates, sender)) }
    }

    /// The live hosts, when the list has changed. Safe to cancel.
    pub async fn next(&mut self) -> Vec<Found> {
        if self.found.changed().await.is_err() {
            return std::future::pending().await;
        }
        self.found.borrow_and_update().clone()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn search(candidates: BoxStream<'static, Address>, list: watch::Sender<Vec<Found>>) {
    let probe_after = |pause, address: Address| async move {
        sleep(pause).await;
        (address.clone(), probe(address).await)
    };
    let mut candidates = candidates.fuse();
    let mut known = HashSet::new();
    let mut probes = FuturesUnordered::new();
    let mut live = BTreeMap::new();
    loop {
        tokio::select! {
            Some(address) = candidates.next() => {
                if known.len() < MAX_CANDIDATES && known.insert(address.clone()) {
                    let pause = if address.host().contains('%') { LINK_LOCAL_DELAY } else { Duration::ZERO };
                    probes.push(probe_after(pause, address));
                }
            }
            Some((address, found)) = probes.next() => {
                // Of a host's addresses, the first in this order is listed: loopback, IPv4, IPv6.
                let key = (!address.is_loopback(), address.host().contains(':'), address.clone());
                match found {
                    Some(found) => live.insert(key, found),
                    None => live.remove(&key),
                };
                probes.push(probe_after(PROBE_INTERVAL, address));
                let hosts = each_host_once(live.values());
                if *list.borrow() != hosts {
                    list.send_replace(hosts);
                }
            }
            else => return,
        }
    }
}

/// One host answers at each of its addresses with the same run. Twins differ in their run, and an impostor in its key.
fn each_host_once<'a>(answers: impl Iterator<Item = &'a Found>) -> Vec<Found> {
    let mut seen = HashSet::new();
    answers.filter(|found| seen.insert((&found.hello.host, found.key, found.hello.run))).cloned().collect()
}

/// Browses until it is dropped.
struct Browser {
    daemon: ServiceDaemon,
    events: Receiver<ServiceEvent>,
}

impl Browser {
    fn start() -> mdns_sd::Result<Self> {
        let daemon = ServiceDaemon::new()?;
        // The daemon asks again on a network that this machine has just joined.
        daemon.set_ip_check_interval(1)?;
        Ok(Self { events: daemon.browse(SERVICE_TYPE)?, daemon })
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.daemon.shutdown();
    }
}

/// Every address that is announced, with repeats: a first answer may hold only some of a host's addresses.
fn announced() -> impl stream::Stream<Item = SocketAddr> + Send {
    let next_addresses = |(mut browser, mut ends): (Option<Browser>, Instant)| async move {
        loop {
            if let Some(browsing) = &browser
                && Instant::now() < ends
                && let Ok(Ok(event)) = timeout_at(ends, browsing.events.recv_async()).await
            {
                return Some((addresses_in(event), (browser, ends)));
            }
            // The browse has had its time, could not start, or was ended because its reader fell behind.
            sleep_until(ends).await;
            browser = Browser::start().inspect_err(|cause| tracing::debug!("no mDNS: {cause}")).ok();
            ends = Instant::now() + BROWSE_TIME;
        }
    };
    stream::unfold((None, Instant::now()), next_addresses).flat_map(stream::iter)
}

fn addresses_in(event: ServiceEvent) -> Vec<SocketAddr> {
    let ServiceEvent::ServiceResolved(service) = event else { return Vec::new() };
    let socket = |ip: &ScopedIp| match ip {
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
        }
        ip => SocketAddr::new(ip.to_ip_addr(), service.port),
    };
    service.addresses.iter().map(socket).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(address: &str, id: &str, key: u8, run: u32) -> Found {
        let hello = serde_json::from_value(serde_json::json!({ "protocol": 1, "host": id, "run": run })).unwrap();
        Found { address: address.parse().unwrap(), hello, key: Some(Fingerprint([key; 32])), tables: Vec::new() }
    }

    #[test]
    fn a_host_with_two_addresses_is_found_once_and_neither_a_twin_nor_an_impostor_hides_it() {
        let answers = [
            answer("10.0.0.1", "den", 9, 7),
            answer("10.0.0.2", "den", 1, 7),
            answer("10.0.0.3", "den", 1, 8),
            answer("10.0.0.4", "attic", 2, 7),
            answer("fd00::2", "den", 1, 7),
        ];
        let listed = each_host_once(answers.iter());
        let addresses: Vec<_> = listed.iter().map(|found| found.address.host()).collect();
        assert_eq!(addresses, ["10.0.0.1", "10.0.0.2", "10.0.0.3", "10.0.0.4"]);
    }

    #[test]
    fn a_sign_counts_only_at_the_key_that_it_was_made_for() {
        let pass = Pass([5; 16]);
        let sign = Sign { digest: pass.digest_at(Fingerprint([1; 32])), yields: true };
        let mut found = answer("10.0.0.1", "den", 1, 7);
        found.hello.signs.push(sign);
        assert_eq!(found.sign(&[Pass([6; 16]), pass]), Some((pass, sign)));
        assert_eq!(found.sign(&[Pass([6; 16])]), None);
        for key in [None, Some(Fingerprint([2; 32]))] {
            assert_eq!(Found { key, ..found.clone() }.sign(&[pass]), None);
        }
    }
}
