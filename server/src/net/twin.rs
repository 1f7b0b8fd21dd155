//! Notices a twin: another running host with this one's id, as after a data folder was copied.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use four_protocol::limits::REQUEST_BYTES;
use four_protocol::{Hello, HostId};
use futures_util::future::join_all;
use futures_util::stream::{BoxStream, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// A twin that is gone may only be cut off, so it is asked ever more rarely but never forgotten.
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
const PATIENCE: Duration = Duration::from_secs(2);
/// Anyone on the LAN can announce addresses, and each check takes a descriptor that the store may need.
const MAX_SUSPECTS: usize = 8;
/// Lets all the addresses of one announcement arrive, so that the most readable can be named.
const TIME_TO_GATHER: Duration = Duration::from_millis(200);

/// Keeps `report` up to date, and logs each change. An announcement outlives a killed host, so each of the
/// `namesakes` is asked who it is.
pub async fn watch_for_twin(
    host: HostId,
    run: u32,
    mut namesakes: BoxStream<'static, SocketAddr>,
    report: watch::Sender<Option<SocketAddr>>,
) {
    let mut suspects = VecDeque::new();
    let mut interval = CHECK_INTERVAL;
    let mut next_check = Instant::now() + interval;
    loop {
        tokio::select! {
            namesake = namesakes.next() => {
                let Some(address) = namesake else { return };
                interval = CHECK_INTERVAL;
                next_check = next_check.min(Instant::now() + TIME_TO_GATHER);
                suspects.retain(|&suspect| suspect != address);
                suspects.push_front(address);
                suspects.truncate(MAX_SUSPECTS);
            }
            () = sleep_until(next_check) => {
                let twin = find_twin(&host, run, &suspects).await;
                log_change(report.send_replace(twin), twin);
                interval = if twin.is_some() { CHECK_INTERVAL } else { LONGEST_INTERVAL.min(interval * 2) };
                next_check = Instant::now() + interval;
            }
        }
    }
}

/// Prefers an IPv4 address.
async fn find_twin(host: &HostId, run: u32, suspects: &VecDeque<SocketAddr>) -> Option<SocketAddr> {
    let checks = suspects.iter().map(|&address| async move {
        let hello = timeout(PATIENCE, hello_at(address)).await.ok()??;
        (hello.host == *host && hello.run != run).then_some(address)
    });
    join_all(checks).await.into_iter().flatten().min()
}

async fn hello_at(address: SocketAddr) -> Option<Hello> {
    let stream = TcpStream::connect(address).await.ok()?;
    // A URL cannot hold the zone of a link-local address.
    let url = format!("ws://{}/ws", SocketAddr::new(address.ip(), address.port()));
    let limit = Some(REQUEST_BYTES);
    let config = WebSocketConfig::default().read_buffer_size(1024).max_message_size(limit).max_frame_size(limit);
    let (mut socket, _) = client_async_with_config(url, stream, Some(config)).await.ok()?;
    let first = socket.next().await?.ok()?;
    serde_json::from_str(first.to_text().ok()?).ok()
}

fn log_change(before: Option<SocketAddr>, now: Option<SocketAddr>) {
    match (before, now) {
        (None, Some(address)) => tracing::warn!(
            "a twin of this host runs at {address}: one data folder is a copy of the other, and their games will \
             drift apart. Stop one of the two"
        ),
        (Some(address), None) => tracing::info!("the twin at {address} is gone"),
        _ => {}
    }
}
