//! The listening socket: who gets as far as HTTP, and whether inside TLS.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use four_protocol::limits::TIME_TO_HANDSHAKE;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::WebSocketStream;

use super::frames::{self, Stream};
use super::http::{self, Site};
use super::key::Key;
use super::neighbourhood::Neighbourhood;
use super::origin::PageNames;
use super::room::Room;
use crate::lobby::Origin;

const MAX_CONNECTIONS: usize = 4096;
/// Refusals that may wait at once for their peer to read them.
const MAX_REFUSALS: usize = 16;
const TIME_TO_REFUSE: Duration = Duration::from_millis(500);
/// Descriptors for those refusals, the store and everything else.
#[cfg(unix)]
const SPARE_DESCRIPTORS: usize = 48;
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
    let site = Arc::new(Site { names: PageNames::allowing(&policy.allowed_names), local_name: policy.local_name });
    let tls = TlsAcceptor::from(key.tls);
    let mut neighbourhood = Neighbourhood::default();
    loop {
        let (stream, peer) = next_connection(&listener).await;
        tracing::trace!(%peer, "accepted");
        if !policy.any_peer && !neighbourhood.contains(peer) {
            refuse(stream, "403 Forbidden", NOT_A_NEIGHBOUR, &tls, &refusals);
            continue;
        }
        let place = match room.enter(peer) {
            Ok(place) => place,
            Err(full) => {
                refuse(stream, "503 Service Unavailable", full.reason(), &tls, &refusals);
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
            drop(place);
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
    MAX_CONNECTIONS
}
