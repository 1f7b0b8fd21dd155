//! One connection's ends of the hub: the way in, from any task or thread, and the outbox on the way back.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use four_protocol::{Player, Reply, Request};
use tokio::sync::{Notify, mpsc};

use crate::lobby::{Input, Origin, Outgoing};
use crate::store::Report;
use crate::table::ConnId;

/// Beyond this, a slow reader misses reactions and notices.
const CHATTER_LIMIT: usize = 16;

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
    guests: Arc<AtomicUsize>,
}

/// One client's connection to the hub. After a request or a pong, the next must wait for [`Outgoing::Answered`].
pub struct Connection {
    conn: ConnId,
    remote: bool,
    outbox: Arc<Outbox>,
    hub: HubHandle,
}

impl HubHandle {
    pub(super) fn new() -> (Self, mpsc::UnboundedReceiver<Message>) {
        let (messages, receiver) = mpsc::unbounded_channel();
        let handle =
            Self { messages, last_conn: Arc::default(), remote_connections: Arc::default(), guests: Arc::default() };
        (handle, receiver)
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

    /// How many of those have joined.
    pub fn guests(&self) -> usize {
        self.guests.load(Ordering::Relaxed)
    }

    pub(super) fn set_guests(&self, count: usize) {
        self.guests.store(count, Ordering::Relaxed);
    }

    pub fn stop(&self) {
        self.send(Message::Stop);
    }

    pub(super) fn send(&self, message: Message) {
        _ = self.messages.send(message);
    }
}

impl Connection {
    pub fn ask(&self, request: Request) {
        self.hub.send(Message::ForLobby(Input::Request { conn: self.conn, request: Box::new(request) }));
    }

    /// Passes on a WebSocket pong. A running clock depends on signs of life.
    pub fn pong(&self) {
        self.hub.send(Message::ForLobby(Input::Pong { conn: self.conn }));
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

/// What waits to be written to one connection. It stays small however slowly the peer reads.
#[derive(Default)]
pub struct Outbox {
    queue: Mutex<VecDeque<Outgoing>>,
    filled: Notify,
}

impl Outbox {
    pub fn push(&self, outgoing: Outgoing) {
        let mut queue = self.queue();
        let mut answered = None;
        if let Outgoing::Reply(new) = &outgoing {
            match **new {
                Reply::State(_) | Reply::Thinking | Reply::Tables { .. } => {
                    let is_outdated = |old: &Outgoing| matches!(old, Outgoing::Reply(old) if discriminant(&**old) == discriminant(&**new));
                    if let Some(place) = queue.iter().position(is_outdated) {
                        queue.remove(place);
                        // The end of a request must not overtake what stands in for its answer.
                        let end = (place..queue.len()).find(|&later| matches!(queue[later], Outgoing::Answered));
                        answered = end.and_then(|end| queue.remove(end));
                    }
                }
                Reply::Pointing { by, .. } => queue.retain(|old| !is_pointing_by(old, by)),
                Reply::Reaction { .. } | Reply::Hinted { .. } | Reply::Notice { .. }
                    if queue.len() >= CHATTER_LIMIT =>
                {
                    return;
                }
                _ => {}
            }
        }
        queue.push_back(outgoing);
        queue.extend(answered);
        self.filled.notify_one();
    }

    pub async fn next(&self) -> Outgoing {
        loop {
            if let Some(outgoing) = self.queue().pop_front() {
                return outgoing;
            }
            self.filled.notified().await;
        }
    }

    fn queue(&self) -> MutexGuard<'_, VecDeque<Outgoing>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_pointing_by(outgoing: &Outgoing, player: Player) -> bool {
    matches!(outgoing, Outgoing::Reply(reply) if matches!(**reply, Reply::Pointing { by, .. } if by == player))
}

#[cfg(test)]
mod tests {
    use four_protocol::{ErrorCode, Refusal, State};

    use super::*;

    #[test]
    fn the_end_of_a_request_stays_behind_the_state_that_replaces_its_answer() {
        let outbox = Outbox::default();
        let state = || Outgoing::Reply(Box::new(Reply::State(State::empty("den".parse().unwrap()))));
        for outgoing in [state(), Outgoing::Answered, state()] {
            outbox.push(outgoing);
        }
        assert!(matches!(outbox.queue().make_contiguous(), [Outgoing::Reply(_), Outgoing::Answered]));
    }

    #[test]
    fn a_slow_reader_keeps_the_newest_state_and_every_error() {
        let outbox = Outbox::default();
        let push = |reply| outbox.push(Outgoing::Reply(Box::new(reply)));
        for rev in 1..=1000 {
            let mut state = State::empty("den".parse().unwrap());
            state.rev = rev;
            push(Reply::State(state));
            push(Reply::Hinted { by: Player::ONE });
            if rev == 500 {
                push(Reply::Error(Refusal::new(ErrorCode::Stale, "Late.")));
            }
        }
        let queue = outbox.queue();
        let kept: Vec<String> = (queue.iter())
            .filter_map(|outgoing| match outgoing {
                Outgoing::Reply(reply) => match &**reply {
                    Reply::State(state) => Some(state.rev.to_string()),
                    Reply::Error(refusal) => Some(refusal.to_string()),
                    _ => None,
                },
                _ => None,
            })
            .collect();
        assert_eq!(kept, ["Late.", "1000"]);
        assert!(queue.len() <= CHATTER_LIMIT + 2);
    }
}
