//! Shares out the host's connections, so that one faulty device cannot take them all.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const MAX_CONNECTIONS: usize = 4096;
/// Descriptors for connections that are being refused, the store and everything else.
#[cfg(unix)]
const SPARE_DESCRIPTORS: usize = 48;
/// Enough for a classroom behind one router, whose browsers all load the page at once.
const MOST_PER_ADDRESS: usize = 512;
/// What one device needs: a browser loads the page over six connections. The second half of the room is kept for
/// addresses that hold fewer, so all the addresses of an IPv4 /24 together cannot fill it.
const FEW: usize = 8;
/// Refusals that follow each other more closely than this share one line in the log.
const QUIET_SPELL: Duration = Duration::from_secs(60);
const NO_ROOM: &str = "This host has too many connections. Try again later.";
const NO_SHARE: &str = "This host has too many connections from your address. Close some, or try again later.";

/// Addresses that one machine can make up at will. Together they get half of the room.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Block {
    Loopback,
    Ipv6Network(Ipv6Addr),
}

impl Block {
    fn of(peer: IpAddr) -> Option<Self> {
        match peer {
            _ if peer.is_loopback() => Some(Self::Loopback),
            IpAddr::V6(ip) => Some(Self::Ipv6Network(ip & Ipv6Addr::from_bits(u128::MAX << 64))),
            IpAddr::V4(_) => None,
        }
    }
}

/// What a connection counts towards.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Account {
    Everyone,
    Block(Block),
    Address(IpAddr),
}

fn accounts_of(peer: IpAddr) -> impl Iterator<Item = Account> {
    [Account::Everyone, Account::Address(peer)].into_iter().chain(Block::of(peer).map(Account::Block))
}

#[derive(Clone, Default)]
struct Counts(Arc<Mutex<HashMap<Account, usize>>>);

impl Counts {
    fn lock(&self) -> MutexGuard<'_, HashMap<Account, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn of(&self, account: Account) -> usize {
        self.lock().get(&account).copied().unwrap_or(0)
    }
}

pub struct Room {
    size: usize,
    any_share: bool,
    counts: Counts,
    last_refusal: Option<Instant>,
}

/// One connection's place, which is free again when this is dropped.
pub struct Ticket {
    peer: IpAddr,
    counts: Counts,
}

impl Room {
    /// With `any_share`, only the total is limited.
    pub fn new(size: usize, any_share: bool) -> Self {
        Self { size, any_share, counts: Counts::default(), last_refusal: None }
    }

    /// An error is the reason to give the peer.
    pub fn enter(&mut self, peer: IpAddr) -> Result<Ticket, &'static str> {
        if let Some(reason) = self.obstacle(peer) {
            self.log_refusal(peer);
            return Err(reason);
        }
        for account in accounts_of(peer) {
            *self.counts.lock().entry(account).or_default() += 1;
        }
        Ok(Ticket { peer, counts: self.counts.clone() })
    }

    fn obstacle(&self, peer: IpAddr) -> Option<&'static str> {
        if self.counts.of(Account::Everyone) >= self.size {
            return Some(NO_ROOM);
        }
        let holds_few = self.counts.of(Account::Address(peer)) < FEW;
        let open_to_peer = |size: usize| if holds_few { size } else { size / 2 };
        let limit = |account| match account {
            Account::Everyone => open_to_peer(self.size),
            Account::Block(_) => open_to_peer(self.size / 2),
            Account::Address(_) => (self.size / 4).clamp(2, MOST_PER_ADDRESS),
        };
        let has_its_share = accounts_of(peer).any(|account| self.counts.of(account) >= limit(account));
        (has_its_share && !self.any_share).then_some(NO_SHARE)
    }

    fn log_refusal(&mut self, peer: IpAddr) {
        if self.last_refusal.is_none_or(|at| at.elapsed() > QUIET_SPELL) {
            let held = self.counts.of(Account::Address(peer));
            let taken = self.counts.of(Account::Everyone);
            tracing::warn!(
                "too many connections: refusing more from {peer}, which holds {held}; {taken} of {} are in use",
                self.size
            );
        }
        self.last_refusal = Some(Instant::now());
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut counts = self.counts.lock();
        for account in accounts_of(self.peer) {
            match counts.get_mut(&account) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = counts.remove(&account),
            }
        }
    }
}

#[cfg(unix)]
pub fn connection_limit() -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let wanted = (MAX_CONNECTIONS + SPARE_DESCRIPTORS) as u64;
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < wanted) {
        _ = setrlimit(Resource::Nofile, Rlimit { current: Some(limit.maximum.unwrap_or(wanted).min(wanted)), ..limit });
    }
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(wanted).min(wanted) as usize;
    descriptors.saturating_sub(SPARE_DESCRIPTORS).max(4)
}

#[cfg(not(unix))]
pub fn connection_limit() -> usize {
    MAX_CONNECTIONS
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of the `addresses` in turn takes all that it can get.
    fn grab(room: &mut Room, addresses: impl IntoIterator<Item = String>) -> Vec<Ticket> {
        let mut places = Vec::new();
        for address in addresses {
            places.extend((0..5000).map_while(|_| room.enter(address.parse().unwrap()).ok()));
        }
        places
    }

    #[test]
    fn one_address_gets_its_share_and_gets_it_again_after_closing() {
        let mut room = Room::new(4096, false);
        for address in ["192.168.1.9", "127.0.0.1", "fd00::9", "192.168.1.9"] {
            assert_eq!(grab(&mut room, [address.into()]).len(), 512, "{address}");
        }
        assert!(room.counts.lock().is_empty());
        assert_eq!(grab(&mut Room::new(4096, true), ["127.0.0.1".into()]).len(), 4096);
    }

    #[test]
    fn a_machine_with_many_addresses_leaves_room_for_its_neighbours() {
        for (network, addresses, taken) in [("192.168.1.", 253, 4040), ("127.0.0.", 100, 1808), ("fd00::", 100, 1808)] {
            let mut room = Room::new(4096, false);
            let held = grab(&mut room, (2..2 + addresses).map(|number| format!("{network}{number}")));
            assert_eq!(held.len(), taken, "{network}");
            assert_eq!(grab(&mut room, [format!("{network}1")]).len(), FEW, "{network}");
        }
    }

    #[test]
    fn a_whole_ipv6_network_gets_half_of_the_room() {
        let mut room = Room::new(4096, false);
        let held = grab(&mut room, (0..5000).map(|number| format!("fd00::{number}:0:0:1")));
        assert_eq!(held.len(), 2048);
        assert_eq!(grab(&mut room, ["192.168.1.9".into(), "fd00:0:0:1::9".into()]).len(), 2 * FEW);
    }
}
