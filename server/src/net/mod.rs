//! The network. This file is the host's port: opening it, who gets as far as HTTP, and whether inside TLS.

mod addresses;
mod announce;
mod connection_limits;
pub mod frames;
mod http;
mod key;
mod twin;
mod websocket;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use four_protocol::limits::TIME_TO_HANDSHAKE;
use socket2::{Domain, Socket, Type};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::WebSocketStream;

use self::addresses::Neighbourhood;
pub use self::addresses::reachable_addresses;
pub use self::announce::Announcement;
use self::connection_limits::{Room, connection_limit};
use self::frames::Stream;
use self::http::Site;
pub use self::key::Key;
pub use self::twin::watch_for_twin;
pub use self::websocket::serve_websocket;
use crate::lobby::Origin;

/// Refusals that may wait at once for their peer to read them.
const MAX_REFUSALS: usize = 16;
const TIME_TO_REFUSE: Duration = Duration::from_millis(500);
/// An error such as a lack of descriptors repeats at once, and would otherwise spin the loop.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);
/// The first byte of every TLS connection. No HTTP request begins with it.
const TLS_HANDSHAKE: u8 = 0x16;
/// With the state of TLS, this takes no more memory than the largest HTTP request. A usual handshake has under 2 KiB.
const LARGEST_TLS_HANDSHAKE: u64 = 8 * 1024;
const NOT_A_NEIGHBOUR: &str =
    "This host accepts only its local networks. Its owner can lift that with --allow-any-peer.";

/// Who is let in, and by which names.
#[derive(Default)]
pub struct Policy {
    /// Lets in peers from beyond the local networks.
    pub any_peer: bool,
    /// Lets one address have any share of the connections.
    pub any_share: bool,
    /// Further names that open the page.
    pub allowed_names: Vec<String>,
    /// The announced name, for a page that cannot connect by the one that it has.
    pub local_name: Option<String>,
}

/// Without `ip`, listens on every interface, for IPv6 as well where the machine has it.
pub fn bind(ip: Option<IpAddr>, port: u16) -> Result<std::net::TcpListener> {
    let listener = match ip {
        Some(ip) => listen((ip, port).into()),
        None => listen_everywhere(port),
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

fn listen_everywhere(port: u16) -> io::Result<std::net::TcpListener> {
    let ipv4 = SocketAddr::from((Ipv4Addr::UNSPECIFIED, port));
    // macOS lets a socket for both families bind beside another program's IPv4 one, which would then get our guests.
    if let Err(cause) = bound_socket(ipv4)
        && cause.kind() == ErrorKind::AddrInUse
    {
        return Err(cause);
    }
    match listen((Ipv6Addr::UNSPECIFIED, port).into()) {
        Err(cause) if cause.kind() != ErrorKind::AddrInUse => listen(ipv4),
        outcome => outcome,
    }
}

fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = bound_socket(address)?;
    socket.set_nonblocking(true)?;
    socket.listen(1024)?;
    Ok(socket.into())
}

fn bound_socket(address: SocketAddr) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // Lets a restarted host have its port back at once. On Windows the option would share a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    Ok(socket)
}

/// Serves the page, and hands each WebSocket to `on_socket`. Runs until it is dropped.
pub async fn accept<F>(
    listener: TcpListener,
    policy: Policy,
    key: Key,
    on_socket: impl Fn(WebSocketStream<Stream>, Origin) -> F + Clone + Send + 'static,
) where
    F: Future<Output = ()> + Send + 'static,
{
    let mut room = Room::new(connection_limit(), policy.any_share);
    let refusals = Arc::new(Semaphore::new(MAX_REFUSALS));
    let site = Arc::new(Site::new(&policy.allowed_names, policy.local_name));
    let tls = TlsAcceptor::from(key.tls);
    let mut neighbourhood = Neighbourhood::default();
    loop {
        let (stream, peer) = next_connection(&listener).await;
        tracing::trace!(%peer, "accepted");
        if !policy.any_peer && !neighbourhood.contains(peer) {
            refuse(stream, "403 Forbidden", NOT_A_NEIGHBOUR, &tls, &refusals);
            continue;
        }
        let ticket = match room.enter(peer) {
            Ok(ticket) => ticket,
            Err(reason) => {
                refuse(stream, "503 Service Unavailable", reason, &tls, &refusals);
                continue;
            }
        };
        // Without this, the second of two quick messages waits 40 ms.
        _ = stream.set_nodelay(true);
        let on_socket = on_socket.clone();
        // Boxed, so that an open WebSocket does not keep the memory of its handshake.
        let handshake = Box::pin(timeout(TIME_TO_HANDSHAKE, shake_hands(stream, tls.clone(), site.clone())));
        tokio::spawn(async move {
            let Ok(Some((socket, encrypted))) = handshake.await else { return };
            on_socket(socket, Origin::Network { ip: peer, encrypted }).await;
            drop(ticket);
        });
    }
}

/// The WebSocket, if the peer asks for one, and whether it is encrypted.
async fn shake_hands(stream: TcpStream, tls: TlsAcceptor, site: Arc<Site>) -> Option<(WebSocketStream<Stream>, bool)> {
    let (stream, encrypted) = open(stream, &tls).await.ok()?;
    Some((http::serve(stream, &site).await?, encrypted))
}

/// The stream on which the peer speaks HTTP, and whether that is inside TLS.
async fn open(stream: TcpStream, tls: &TlsAcceptor) -> io::Result<(Stream, bool)> {
    let mut first = [0];
    stream.peek(&mut first).await?;
    if first != [TLS_HANDSHAKE] {
        return Ok((Box::new(stream), false));
    }
    // rustls would gather 64 KiB of a handshake that never ends.
    let (reader, writer) = stream.into_split();
    let mut stream = tls.accept(tokio::io::join(reader.take(LARGEST_TLS_HANDSHAKE), writer)).await?;
    stream.get_mut().0.reader_mut().set_limit(u64::MAX);
    Ok((Box::new(stream), true))
}

async fn next_connection(listener: &TcpListener) -> (TcpStream, IpAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => return (stream, peer.ip().to_canonical()),
            // This is how macOS and Windows report a peer that gave up while it was queued.
            Err(cause) if matches!(cause.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            Err(cause) => {
                tracing::debug!("cannot accept a connection: {cause}");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}

fn refuse(stream: TcpStream, status: &str, reason: &str, tls: &TlsAcceptor, refusals: &Arc<Semaphore>) {
    tracing::debug!(peer = ?stream.peer_addr().ok(), "refused: {reason}");
    let Ok(permit) = refusals.clone().try_acquire_owned() else { return };
    let length = reason.len();
    let reply = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{reason}"
    );
    let tls = tls.clone();
    tokio::spawn(async move {
        if let Ok(Ok((mut stream, _))) = timeout(TIME_TO_REFUSE, open(stream, &tls)).await {
            _ = stream.write_all(reply.as_bytes()).await;
            frames::hang_up(&mut stream).await;
        }
        drop(permit);
    });
}
