//! The one task that owns the tables. It feeds the [`Hall`] and carries out its effects.

mod outbox;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Instant;

use four_protocol::{Reply, Request};
use outbox::Outbox;
pub use outbox::Outgoing;
use tokio::sync::mpsc;

use crate::hall::{Effect, Event, Hall, TableId};
use crate::store::{Store, Writer};
use crate::table::ConnId;
use crate::thinker::{Thinker, Thought};

enum Input {
    Opened(ConnId, Option<IpAddr>, Arc<Outbox>),
    Event(Event),
    Saved(Vec<TableId>, bool),
    Stop,
}

/// The way in to the switchboard. Its queue needs no bound, since each line asks one thing at a time.
#[derive(Clone)]
pub struct Exchange {
    inputs: mpsc::UnboundedSender<Input>,
    last_conn: Arc<AtomicU64>,
    remote_lines: Arc<AtomicUsize>,
}

/// One client's connection to the switchboard.
pub struct Line {
    conn: ConnId,
    remote: bool,
    outbox: Arc<Outbox>,
    exchange: Exchange,
}

pub struct Switchboard {
    hall: Hall,
    writer: Writer,
    thinker: Thinker,
    exchange: Exchange,
    inputs: mpsc::UnboundedReceiver<Input>,
    outboxes: HashMap<ConnId, Arc<Outbox>>,
    /// One question for each connection; dropping it stops the engine's work on it.
    thoughts: HashMap<ConnId, Thought>,
    started: Instant,
}

impl Exchange {
    pub fn open(&self, peer: Option<IpAddr>) -> Line {
        let (conn, outbox) = (self.last_conn.fetch_add(1, Ordering::Relaxed), Arc::new(Outbox::default()));
        if self.inputs.send(Input::Opened(conn, peer, outbox.clone())).is_err() {
            outbox.push(Outgoing::Stopping);
        }
        self.remote_lines.fetch_add(peer.is_some().into(), Ordering::Relaxed);
        Line { conn, remote: peer.is_some(), outbox, exchange: self.clone() }
    }

    /// How many connections from outside this process are open or still closing.
    pub fn remote_lines(&self) -> usize {
        self.remote_lines.load(Ordering::Relaxed)
    }

    pub fn stop(&self) {
        _ = self.inputs.send(Input::Stop);
    }

    fn send(&self, event: Event) {
        _ = self.inputs.send(Input::Event(event));
    }
}

impl Line {
    /// The next request must wait for [`Outgoing::Answered`].
    pub fn ask(&self, request: Request) {
        self.exchange.send(Event::Request { conn: self.conn, request });
    }

    pub async fn next(&self) -> Outgoing {
        self.outbox.next().await
    }

    pub fn hang_up(&self) {
        self.exchange.send(Event::Closed { conn: self.conn });
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.hang_up();
        self.exchange.remote_lines.fetch_sub(self.remote.into(), Ordering::Relaxed);
    }
}

impl Switchboard {
    pub fn new(hall: Hall, store: Store, thinker: Thinker) -> std::io::Result<(Self, Exchange)> {
        let (sender, inputs) = mpsc::unbounded_channel();
        let exchange = Exchange { inputs: sender.clone(), last_conn: Arc::default(), remote_lines: Arc::default() };
        let writer = Writer::spawn(store, move |tables, durable| _ = sender.send(Input::Saved(tables, durable)))?;
        let (outboxes, thoughts, started) = (HashMap::new(), HashMap::new(), Instant::now());
        Ok((Self { hall, writer, thinker, exchange: exchange.clone(), inputs, outboxes, thoughts, started }, exchange))
    }

    /// Runs until [`Exchange::stop`], tells every line, and hands back the store's thread.
    pub async fn run(mut self) -> Writer {
        let mut effects = Vec::new();
        while let Some(input) = self.inputs.recv().await {
            match input {
                Input::Opened(conn, peer, outbox) => {
                    tracing::debug!(conn, ?peer, "connected");
                    self.outboxes.insert(conn, outbox);
                    self.handle(Event::Opened { conn, peer }, &mut effects);
                }
                Input::Event(event) => {
                    if let Event::Closed { conn } = event
                        && self.outboxes.remove(&conn).is_some()
                    {
                        tracing::debug!(conn, "disconnected");
                        self.thoughts.remove(&conn);
                    }
                    self.handle(event, &mut effects);
                }
                Input::Saved(tables, durable) => {
                    tables.into_iter().for_each(|table| self.handle(Event::Saved { table, durable }, &mut effects));
                }
                Input::Stop => break,
            }
        }
        self.outboxes.values().for_each(|outbox| outbox.push(Outgoing::Stopping));
        self.writer
    }

    /// `effects` is only a buffer to reuse.
    fn handle(&mut self, event: Event, effects: &mut Vec<Effect>) {
        effects.extend(self.hall.handle(event, self.started.elapsed()));
        for effect in effects.drain(..) {
            match effect {
                Effect::Send(conn, reply) => self.push(conn, Outgoing::Reply(reply)),
                Effect::Answered(conn) => self.push(conn, Outgoing::Answered),
                Effect::Replaced(conn) => self.push(conn, Outgoing::Replaced),
                Effect::Save(table, change) => {
                    if !self.writer.save(table, change) {
                        self.exchange.send(Event::Saved { table, durable: false });
                    }
                }
                Effect::Think { conn, peer, table, question } if self.outboxes.contains_key(&conn) => {
                    self.thoughts.remove(&conn);
                    let exchange = self.exchange.clone();
                    let deliver =
                        move |reply: Reply| exchange.send(Event::Thought { conn, table, reply: Box::new(reply) });
                    match self.thinker.answer(peer, question, deliver) {
                        Ok(thought) => {
                            self.thoughts.insert(conn, thought);
                            self.push(conn, Outgoing::Reply(Box::new(Reply::Thinking { done: 0, total: 1 })));
                        }
                        Err(refusal) => self.push(conn, Outgoing::Reply(Box::new(Reply::Error(refusal)))),
                    }
                }
                Effect::Think { .. } => {}
            }
        }
    }

    fn push(&self, conn: ConnId, outgoing: Outgoing) {
        if let Some(outbox) = self.outboxes.get(&conn) {
            outbox.push(outgoing);
        }
    }
}
