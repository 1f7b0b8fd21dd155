//! One WebSocket to a host that is trusted.

use std::cmp::Ordering;
use std::time::{Duration, SystemTime};

use four_protocol::limits::SILENCE;
use four_protocol::{
    Envelope, Fingerprint, GuestList, Hello, Join, OwnerAction, Refusal, Reply, Request, Secret, State, TableSummary,
    Text, VERSION, close,
};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

/// How soon a machine that wakes notices that it has slept.
const SILENCE_CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub trait Transport: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Transport for S {}
pub type Socket = WebSocketStream<Box<dyn Transport>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Loss {
    #[error("the connection to the host was lost. Check the network, and try again")]
    Dropped,
    #[error("the host has stopped. Try again when it is back")]
    HostStopped,
    #[error("this seat was resumed in another window or on another machine. Run the same command to take it back")]
    Replaced,
    #[error("this device was removed, by the host's owner or from another device of yours. Ask for a new invitation")]
    Removed,
    #[error("the host runs a newer version of four than {VERSION}. Upgrade four on this machine")]
    HostIsNewer,
}

pub struct Connection {
    socket: Socket,
    heard: Instant,
    /// An `Instant` stands still while the machine sleeps, and the host's patience does not.
    heard_by_calendar: SystemTime,
    next_silence_check: Instant,
    pub hello: Hello,
    /// `None` for a host in this process.
    pub key: Option<Fingerprint>,
}

/// Versions that differ only in their third number have the same wire.
pub fn compare_with_own(version: &str) -> Ordering {
    let numbers =
        |version: &str| -> Vec<u64> { version.split('.').take(2).map_while(|part| part.parse().ok()).collect() };
    numbers(version).cmp(&numbers(VERSION))
}

impl Connection {
    pub(super) fn new(socket: Socket, hello: Hello, key: Option<Fingerprint>) -> Self {
        let now = Instant::now();
        Self { socket, heard: now, heard_by_calendar: SystemTime::now(), next_silence_check: now, hello, key }
    }

    pub async fn send(&mut self, request: impl Into<Envelope>) -> Result<(), Loss> {
        let sent = timeout(SILENCE, self.socket.send(Message::text(request.into().to_json()))).await;
        if matches!(sent, Ok(Ok(()))) { Ok(()) } else { Err(Loss::Dropped) }
    }

    /// Skips what it cannot read, unless an upgrade would let it. Safe to cancel.
    pub async fn receive(&mut self) -> Result<Reply, Loss> {
        loop {
            match self.next_message().await? {
                Message::Text(text) => match serde_json::from_str(&text) {
                    Ok(reply) => return Ok(reply),
                    Err(_) if compare_with_own(&self.hello.version).is_gt() => return Err(Loss::HostIsNewer),
                    Err(cause) => tracing::debug!("skipped a message: {}", Text::from(cause.to_string())),
                },
                Message::Close(Some(frame)) => match frame.code {
                    CloseCode::Library(close::RESUMED_ELSEWHERE) => return Err(Loss::Replaced),
                    CloseCode::Library(close::REMOVED) => return Err(Loss::Removed),
                    CloseCode::Away => return Err(Loss::HostStopped),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    async fn next_message(&mut self) -> Result<Message, Loss> {
        loop {
            match timeout_at(self.next_silence_check, self.socket.next()).await {
                Ok(Some(Ok(message))) => {
                    self.heard = Instant::now();
                    self.heard_by_calendar = SystemTime::now();
                    return Ok(message);
                }
                Err(_) if !self.is_silent() => self.next_silence_check = Instant::now() + SILENCE_CHECK_INTERVAL,
                _ => return Err(Loss::Dropped),
            }
        }
    }

    fn is_silent(&self) -> bool {
        // A host in this process has slept just as long.
        let has_slept = self.key.is_some() && self.heard_by_calendar.elapsed().is_ok_and(|time| time >= SILENCE);
        has_slept || self.heard.elapsed() >= SILENCE
    }

    /// Joins with `pulse`, which a [`super::Link`] answers.
    pub async fn join(&mut self, join: &Join) -> Result<Result<State, Refusal>, Loss> {
        let request = Join { pulse: true, ..join.clone() }.into();
        self.ask(request, |reply| if let Reply::State(state) = reply { Some(state) } else { None }).await
    }

    /// The last state that came before the host was done with `request`. None need come if it refuses.
    pub async fn state_after(&mut self, request: Request) -> Result<Option<State>, Loss> {
        let mut latest = None;
        let until_done = |reply| match reply {
            Reply::State(state) => {
                latest = Some(state);
                None
            }
            Reply::Done { .. } => Some(latest.take()),
            _ => None,
        };
        self.send_until(Envelope { request, id: Some(0) }, until_done).await
    }

    pub(super) async fn list(&mut self) -> Result<Result<Vec<TableSummary>, Refusal>, Loss> {
        let request = Request::List { secret: None, code: None };
        self.ask(request, |reply| if let Reply::Tables { tables } = reply { Some(tables) } else { None }).await
    }

    pub async fn manage(
        &mut self,
        token: Option<Secret>,
        action: OwnerAction,
    ) -> Result<Result<GuestList, Refusal>, Loss> {
        let request = Request::Manage { token, action };
        self.ask(request, |reply| if let Reply::Guests(guests) = reply { Some(guests) } else { None }).await
    }

    async fn ask<T>(
        &mut self,
        request: Request,
        answer: impl Fn(Reply) -> Option<T>,
    ) -> Result<Result<T, Refusal>, Loss> {
        let answer_or_refusal = |reply| match reply {
            Reply::Error(refusal) => Some(Err(refusal)),
            reply => answer(reply).map(Ok),
        };
        self.send_until(request.into(), answer_or_refusal).await
    }

    /// Sends `request`, and reads replies until one has an `outcome`.
    async fn send_until<T>(
        &mut self,
        request: Envelope,
        mut outcome: impl FnMut(Reply) -> Option<T>,
    ) -> Result<T, Loss> {
        self.send(request).await?;
        let deadline = Instant::now() + SILENCE;
        loop {
            let reply = timeout_at(deadline, self.receive()).await.map_err(|_| Loss::Dropped)??;
            if let Some(outcome) = outcome(reply) {
                return Ok(outcome);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::DuplexStream;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    impl Connection {
        /// With the other end, which must be kept.
        pub async fn to_silent_host() -> (Self, DuplexStream) {
            let (ours, theirs) = tokio::io::duplex(64);
            let ours: Box<dyn Transport> = Box::new(ours);
            let socket = WebSocketStream::from_raw_socket(ours, Role::Client, None).await;
            let hello = serde_json::from_str(r#"{"protocol":1,"host":"den"}"#).unwrap();
            (Self::new(socket, hello, Some(Fingerprint([1; 32]))), theirs)
        }
    }

    #[tokio::test]
    async fn a_machine_that_wakes_gives_up_its_connection_without_waiting_out_the_silence() {
        let (mut connection, _host) = Connection::to_silent_host().await;
        assert!(!connection.is_silent());
        connection.heard_by_calendar -= SILENCE;
        assert_eq!(connection.receive().await, Err(Loss::Dropped));
        assert!(connection.heard.elapsed() < SILENCE);
    }
}
