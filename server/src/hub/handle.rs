//! The way in to the hub, from any task or thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use four_protocol::Request;
use tokio::sync::mpsc;

use super::outbox::{Outbox, Outgoing};
use crate::lobby::{Input, Origin};
use crate::store::Report;
use crate::table::ConnId;

pub(super) enum Message {
    Opened(ConnId, Origin, Arc<Outbox>),
    ForLobby(Input),
    FromStore(Report),
    Stop,
}

/// Its queue needs no bound, since each connection asks one thing at a time.
#[derive(Clone)]
pub struct HubHandle {
    messages: mpsc::UnboundedSender<Message>,
    last_conn: Arc<AtomicU64>,
    remote_connections: Arc<AtomicUsize>,
}

/// One client's connection to the hub.
pub struct Connection {
    conn: ConnId,
    remote: bool,
    outbox: Arc<Outbox>,
    hub: HubHandle,
}

impl HubHandle {
    pub(super) fn new() -> (Self, mpsc::UnboundedReceiver<Message>) {
        let (messages, receiver) = mpsc::unbounded_channel();
        (Self { messages, last_conn: Arc::default(), remote_connections: Arc::default() }, receiver)
    }

    pub fn open(&self, origin: Origin) -> Connection {
        let conn = self.last_conn.fetch_add(1, Ordering::Relaxed);
        let outbox = Arc::new(Outbox::default());
        if self.messages.send(Message::Opened(conn, origin, outbox.clone())).is_err() {
            outbox.push(Outgoing::Stopping);
        }
        let remote = origin != Origin::Process;
        self.remote_connections.fetch_add(remote.into(), Ordering::Relaxed);
        Connection { conn, remote, outbox, hub: self.clone() }
    }

    /// How many connections from outside this process are open or still closing.
    pub fn remote_connections(&self) -> usize {
        self.remote_connections.load(Ordering::Relaxed)
    }

    pub fn stop(&self) {
        self.send(Message::Stop);
    }

    pub(super) fn send(&self, message: Message) {
        _ = self.messages.send(message);
    }
}

impl Connection {
    /// The next request must wait for [`Outgoing::Answered`].
    pub fn ask(&self, request: Request) {
        self.hub.send(Message::ForLobby(Input::Request { conn: self.conn, request: Box::new(request) }));
    }

    /// Passes on a WebSocket pong. A running clock depends on signs of life.
    pub fn heard(&self) {
        self.hub.send(Message::ForLobby(Input::Pong { conn: self.conn }));
    }

    pub fn pulse(&self) {
        self.hub.send(Message::ForLobby(Input::Pulse { conn: self.conn }));
    }

    pub async fn next(&self) -> Outgoing {
        self.outbox.next().await
    }

    pub fn hang_up(&self) {
        self.hub.send(Message::ForLobby(Input::Closed { conn: self.conn }));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.hang_up();
        self.hub.remote_connections.fetch_sub(self.remote.into(), Ordering::Relaxed);
    }
}
