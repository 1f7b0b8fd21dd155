//! The one task that owns the [`Lobby`]: it feeds it, and carries out its effects.

mod connection;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::SystemTime;

use four_protocol::Reply;
use tokio::sync::{mpsc, watch};
use tokio::task::AbortHandle;
use tokio::time::{Instant, timeout_at};

pub use self::connection::{Connection, HubHandle};
use self::connection::{Message, Outbox};
use crate::engine_queue::{EngineQueue, JobHandle};
use crate::lobby::{Effect, Input, Lobby, Outgoing, TableId};
use crate::store::{Report, Store, Writer};
use crate::table::{ConnId, EngineTask, Now};

pub struct Hub {
    lobby: Lobby,
    /// `None` for practice, which is not kept.
    writer: Option<Writer>,
    engine_queue: EngineQueue,
    handle: HubHandle,
    messages: mpsc::UnboundedReceiver<Message>,
    outboxes: HashMap<ConnId, Arc<Outbox>>,
    /// One question for each connection; dropping it stops the engine's work on it.
    questions: HashMap<ConnId, JobHandle>,
    /// The computer's latest move at each table.
    choices: HashMap<TableId, AbortHandle>,
    /// `None` while the host is open.
    code: watch::Sender<Option<String>>,
    started: Instant,
}

impl Hub {
    pub fn new(lobby: Lobby, store: Option<Store>) -> std::io::Result<(Self, HubHandle)> {
        let (handle, messages) = HubHandle::new();
        let for_writer = handle.clone();
        let report = move |report| for_writer.send(Message::FromStore(report));
        let hub = Self {
            code: watch::Sender::new(lobby.code().map(String::from)),
            lobby,
            writer: store.map(|store| Writer::spawn(store, report)).transpose()?,
            engine_queue: EngineQueue::default(),
            handle: handle.clone(),
            messages,
            outboxes: HashMap::new(),
            questions: HashMap::new(),
            choices: HashMap::new(),
            started: Instant::now(),
        };
        Ok((hub, handle))
    }

    pub fn watch_code(&self) -> watch::Receiver<Option<String>> {
        self.code.subscribe()
    }

    /// Runs until [`HubHandle::stop`], tells every connection, and hands back the store's thread.
    pub async fn run(mut self) -> Option<Writer> {
        while let Some(message) = self.next_message().await {
            match message {
                Message::Opened(conn, origin, outbox) => {
                    tracing::debug!(conn, ?origin, "connected");
                    self.outboxes.insert(conn, outbox);
                    self.feed(Input::Opened { conn, origin });
                }
                Message::ForLobby(input) => {
                    if let Input::Closed { conn } = input
                        && self.outboxes.remove(&conn).is_some()
                    {
                        tracing::debug!(conn, "disconnected");
                        self.questions.remove(&conn);
                    }
                    self.feed(input);
                }
                Message::FromStore(Report::Saved { tables, durable }) => {
                    for table in tables {
                        self.feed(Input::Saved { table, durable });
                    }
                }
                Message::FromStore(Report::Read { table, rounds }) => self.feed(Input::Read { table, rounds }),
                Message::Stop => break,
            }
        }
        self.feed(Input::Stopping);
        self.outboxes.values().for_each(|outbox| outbox.push(Outgoing::Stopping));
        self.writer
    }

    async fn next_message(&mut self) -> Option<Message> {
        let alarm = Some(Message::ForLobby(Input::Alarm));
        match self.lobby.next_alarm().map(|at| self.started + at) {
            // Checked first, because a busy queue would never let the timeout happen.
            Some(at) if at <= Instant::now() => alarm,
            Some(at) => timeout_at(at, self.messages.recv()).await.unwrap_or(alarm),
            None => self.messages.recv().await,
        }
    }

    fn feed(&mut self, input: Input) {
        let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let effects: Vec<Effect> = self.lobby.handle(input, Now { time: self.started.elapsed(), date }).collect();
        self.handle.set_guests(self.lobby.guest_count());
        for effect in effects {
            self.carry_out(effect);
        }
    }

    fn carry_out(&mut self, effect: Effect) {
        match effect {
            Effect::Send(conn, outgoing) => self.push(conn, outgoing),
            Effect::Save(table, save) => {
                if !self.writer.as_ref().is_some_and(|writer| writer.save(table, save)) {
                    self.handle.send(Message::ForLobby(Input::Saved { table, durable: self.writer.is_none() }));
                }
            }
            Effect::Read(table, read) => {
                if !self.writer.as_ref().is_some_and(|writer| writer.read(table, read)) {
                    let rounds = self.writer.is_none().then(Vec::new);
                    self.handle.send(Message::ForLobby(Input::Read { table, rounds }));
                }
            }
            Effect::KeepAdmission(admission) => {
                self.code.send_replace(self.lobby.code().map(String::from));
                if let Some(writer) = &self.writer {
                    writer.keep_admission(admission);
                }
            }
            Effect::Think { conn, peer, table, question } => self.think(conn, peer, table, question),
            Effect::Choose { table, peer, task } => {
                let (handle, engine_queue) = (self.handle.clone(), self.engine_queue.clone());
                let choosing = tokio::spawn(async move {
                    let column = engine_queue.choose(peer, &task).await;
                    handle.send(Message::ForLobby(Input::Chosen { table, rev: task.rev, column }));
                });
                if let Some(earlier) = self.choices.insert(table, choosing.abort_handle()) {
                    earlier.abort();
                }
            }
        }
    }

    fn think(&mut self, conn: ConnId, peer: Option<IpAddr>, table: Option<TableId>, question: EngineTask) {
        if !self.outboxes.contains_key(&conn) {
            return;
        }
        self.questions.remove(&conn);
        let handle = self.handle.clone();
        let deliver =
            move |reply| handle.send(Message::ForLobby(Input::Thought { conn, table, reply: Box::new(reply) }));
        let reply = match self.engine_queue.answer(peer, question, deliver) {
            Ok(job) => {
                self.questions.insert(conn, job);
                Reply::Thinking
            }
            Err(refusal) => Reply::Error(refusal),
        };
        self.push(conn, Outgoing::Reply(Box::new(reply)));
    }

    fn push(&self, conn: ConnId, outgoing: Outgoing) {
        if let Some(outbox) = self.outboxes.get(&conn) {
            outbox.push(outgoing);
        }
    }
}

#[cfg(test)]
mod tests {
    use four_protocol::State;
    use futures_util::{FutureExt, SinkExt};
    use tokio_tungstenite::WebSocketStream;
    use tokio_tungstenite::tungstenite::protocol::Role;
    use tokio_tungstenite::tungstenite::{Bytes, Message as Frame};

    use super::*;
    use crate::lobby::Origin;
    use crate::net::{frames, serve_websocket};

    #[tokio::test]
    async fn a_flood_of_signs_of_life_queues_one_at_a_time() {
        for frame in [Frame::Pong(Bytes::new()), Frame::text(r#"{"type":"pulse"}"#)] {
            let (hub, mut messages) = HubHandle::new();
            let connection = hub.open(Origin::Process);
            let Some(Message::Opened(.., outbox)) = messages.recv().await else { panic!("it was not opened") };
            outbox.push(Outgoing::Reply(Box::new(Reply::State(State::empty("den".parse().unwrap())))));
            let (ours, theirs) = tokio::io::duplex(1 << 16);
            let mut client = WebSocketStream::from_raw_socket(theirs, Role::Client, None).await;
            for _ in 0..20 {
                client.send(frame.clone()).await.unwrap();
            }
            let mut serving = Box::pin(serve_websocket(frames::wrap(ours, Vec::new()).await, connection, None));
            for queued in 1..=3 {
                assert!((&mut serving).now_or_never().is_none());
                assert_eq!(messages.len(), queued);
                outbox.push(Outgoing::Answered);
            }
        }
    }
}
