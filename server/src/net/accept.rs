//! The listening socket: who gets as far as HTTP.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use socket2::{Domain, Socket, Type};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_tungstenite::WebSocketStream;

use super::addresses::Neighbourhood;
use super::{frames, http};

const MAX_CONNECTIONS: usize = 4096;
/// Refusals that may wait at once for their peer to read them.
const MAX_REFUSALS: usize = 16;
/// Descriptors for those refusals, the store and everything else.
const SPARE_DESCRIPTORS: usize = 48;
/// An error such as a lack of descriptors repeats at once, and would otherwise spin the loop.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Without `ip`, listens on every interface, for IPv6 as well where the machine has it.
pub fn bind(ip: Option<IpAddr>, port: u16) -> Result<std::net::TcpListener> {
    let listener = match ip {
        Some(ip) => listen((ip, port).into()),
        None => listen((Ipv6Addr::UNSPECIFIED, port).into()).or_else(|cause| match cause.kind() {
            ErrorKind::AddrInUse => Err(cause),
            _ => listen((Ipv4Addr::UNSPECIFIED, port).into()),
        }),
    };
    let ip = ip.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
    listener.map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is already in use. Stop the program that has it, or choose another port with --listen {}",
            SocketAddr::new(ip, port.wrapping_add(1))
        ),
        ErrorKind::AddrNotAvailable => {
            anyhow!("{ip} is not an address of this machine. Use --listen 0.0.0.0:{port} for all of them")
        }
        _ => anyhow!(
            "cannot listen on {}: {cause}. Choose another address with --listen IP:PORT",
            SocketAddr::new(ip, port)
        ),
    })
}

fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Lets a restarted host have its port back at once. On Windows the option would share a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(1024)?;
    Ok(socket.into())
}

/// Serves the page, and hands each WebSocket to `on_socket`. Runs until it is dropped.
pub async fn accept<F>(
    listener: TcpListener,
    any_peer: bool,
    on_socket: impl Fn(WebSocketStream<TcpStream>, IpAddr) -> F + Clone + Send + 'static,
) where
    F: Future<Output = ()> + Send + 'static,
{
    let connections = Arc::new(Semaphore::new(connection_limit()));
    let refusals = Arc::new(Semaphore::new(MAX_REFUSALS));
    let mut neighbourhood = Neighbourhood::default();
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
            Err(cause) => {
                tracing::debug!("cannot accept a connection: {cause}");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                continue;
            }
        };
        if !any_peer && !neighbourhood.contains(peer) {
            let reason = "This host accepts only its local networks. Its owner can lift that with --allow-any-peer.";
            refuse(stream, "403 Forbidden", reason, &refusals);
            continue;
        }
        let Ok(permit) = connections.clone().try_acquire_owned() else {
            refuse(
                stream,
                "503 Service Unavailable",
                "This host has too many connections. Try again later.",
                &refusals,
            );
            continue;
        };
        // Without this, the second of two quick messages waits 40 ms.
        _ = stream.set_nodelay(true);
        let on_socket = on_socket.clone();
        tokio::spawn(async move {
            // Boxed, so that an open WebSocket does not keep the memory of its handshake.
            if let Some(socket) = Box::pin(http::serve(stream)).await {
                on_socket(socket, peer).await;
            }
            drop(permit);
        });
    }
}

fn refuse(mut stream: TcpStream, status: &str, reason: &str, refusals: &Arc<Semaphore>) {
    tracing::debug!(peer = ?stream.peer_addr().ok(), "refused: {reason}");
    let Ok(permit) = refusals.clone().try_acquire_owned() else { return };
    let length = reason.len();
    let reply = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{reason}"
    );
    tokio::spawn(async move {
        _ = stream.write_all(reply.as_bytes()).await;
        frames::hang_up(&mut stream).await;
        drop(permit);
    });
}

#[cfg(unix)]
fn connection_limit() -> usize {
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
fn connection_limit() -> usize {
    _ = SPARE_DESCRIPTORS;
    MAX_CONNECTIONS
}
