//! Gets a TCP connection to a host, whichever of its addresses works (RFC 8305), or says why there is none.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{Instant, sleep, timeout_at};

use super::address::Address;

pub const CHECK_ADDRESS: &str = "Check the address on the host's screen";
/// How long one address is tried alone before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);
const SHORTEST_HEAD_START: Duration = Duration::from_millis(10);

pub async fn dial(address: &Address, patience: Duration) -> Result<TcpStream> {
    let Ok(sockets) = lookup_host((address.host(), address.port)).await else {
        return Err(anyhow!("no machine is known as \"{}\". {CHECK_ADDRESS}", address.host()));
    };
    let sockets = alternate_families(sockets.collect());
    let stream = race(&sockets, patience, TcpStream::connect).await.map_err(|cause| explain(address, &cause))?;
    // Without this, the second of two quick messages waits 40 ms.
    _ = stream.set_nodelay(true);
    Ok(stream)
}

/// Keeps the resolver's order within each family, and its choice of the first.
fn alternate_families(sockets: Vec<SocketAddr>) -> Vec<SocketAddr> {
    let ipv6_leads = sockets.first().is_some_and(SocketAddr::is_ipv6);
    let (leading, others): (Vec<_>, Vec<_>) = sockets.into_iter().partition(|socket| socket.is_ipv6() == ipv6_leads);
    let mut others = others.into_iter();
    let mut alternating = Vec::new();
    for socket in leading {
        alternating.push(socket);
        alternating.extend(others.next());
    }
    alternating.extend(others);
    alternating
}

/// The first connection that succeeds, or else the failure that says most about the host.
async fn race<T, F: Future<Output = io::Result<T>>>(
    sockets: &[SocketAddr],
    patience: Duration,
    connect: impl Fn(SocketAddr) -> F,
) -> io::Result<T> {
    let deadline = Instant::now() + patience;
    // Even the last address must get its turn before the deadline.
    let head_start = (patience / (sockets.len() as u32 + 1)).clamp(SHORTEST_HEAD_START, HEAD_START);
    let mut untried = sockets.iter();
    let mut attempts = FuturesUnordered::new();
    let mut failures = Vec::new();
    loop {
        if let Some(&socket) = untried.next() {
            attempts.push(timeout_at(deadline, connect(socket)));
        }
        tokio::select! {
            Some(outcome) = attempts.next() => match outcome {
                Ok(Ok(connection)) => return Ok(connection),
                Ok(Err(cause)) => failures.push(cause),
                Err(_) => failures.push(ErrorKind::TimedOut.into()),
            },
            () = sleep(head_start), if untried.len() > 0 => {}
            else => break,
        }
    }
    let telling_first = |cause: &io::Error| match cause.kind() {
        ErrorKind::ConnectionRefused => 0,
        ErrorKind::TimedOut => 1,
        ErrorKind::HostUnreachable => 2,
        _ => 3,
    };
    Err(failures.into_iter().min_by_key(telling_first).unwrap_or_else(|| ErrorKind::AddrNotAvailable.into()))
}

fn explain(address: &Address, cause: &io::Error) -> anyhow::Error {
    let authority = address.authority();
    let unreachable = format!("cannot reach {authority}: {cause}. {CHECK_ADDRESS}, and that you are on its network");
    match cause.kind() {
        ErrorKind::ConnectionRefused => anyhow!(
            "no game is hosted at {authority} (connection refused). Start `four host` there, or check the address"
        ),
        ErrorKind::TimedOut => anyhow!(
            "{authority} does not answer. {CHECK_ADDRESS}, and that its firewall lets port {} in. \
             On a Windows host, answer the firewall's prompt with Allow",
            address.port
        ),
        // macOS gives this error to a program that it keeps off the local network.
        ErrorKind::HostUnreachable => anyhow!(
            "{unreachable}. On a Mac, allow your terminal in System Settings > Privacy & Security > Local Network"
        ),
        _ => anyhow!(unreachable),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SILENT: u16 = 1;
    const REFUSING: u16 = 2;
    const UNROUTED: u16 = 3;
    const LIVE: u16 = 4;

    /// Races pretended addresses, whose ports say how they behave.
    async fn outcome(ports: &[u16]) -> Result<u16, ErrorKind> {
        let sockets: Vec<SocketAddr> = ports.iter().map(|&port| ([127, 0, 0, 1], port).into()).collect();
        let connect = |socket: SocketAddr| async move {
            match socket.port() {
                SILENT => std::future::pending().await,
                REFUSING => Err(ErrorKind::ConnectionRefused.into()),
                UNROUTED => Err(ErrorKind::NetworkUnreachable.into()),
                port => Ok(port),
            }
        };
        race(&sockets, Duration::from_millis(100), connect).await.map_err(|cause| cause.kind())
    }

    #[tokio::test]
    async fn dead_addresses_do_not_hide_a_live_one() {
        assert_eq!(outcome(&[SILENT, REFUSING, SILENT, UNROUTED, LIVE]).await, Ok(LIVE));
    }

    #[tokio::test]
    async fn the_failure_that_says_most_is_reported() {
        assert_eq!(outcome(&[SILENT, REFUSING, UNROUTED]).await, Err(ErrorKind::ConnectionRefused));
        assert_eq!(outcome(&[UNROUTED, SILENT]).await, Err(ErrorKind::TimedOut));
        assert_eq!(outcome(&[]).await, Err(ErrorKind::AddrNotAvailable));
    }

    #[test]
    fn the_families_take_turns() {
        let sockets = ["[fd00::1]:1", "[fd00::2]:2", "10.0.0.1:3", "10.0.0.2:4", "10.0.0.3:5"];
        let ordered = alternate_families(sockets.iter().map(|socket| socket.parse().unwrap()).collect());
        assert_eq!(ordered.iter().map(SocketAddr::port).collect::<Vec<_>>(), [1, 3, 2, 4, 5]);
    }

    #[test]
    fn a_failure_names_the_permission_that_may_be_missing() {
        let message = |kind: ErrorKind| explain(&"den".parse().unwrap(), &kind.into()).to_string();
        assert!(message(ErrorKind::TimedOut).contains("Windows host, answer the firewall's prompt"));
        assert!(message(ErrorKind::HostUnreachable).contains("Privacy & Security > Local Network"));
    }
}
