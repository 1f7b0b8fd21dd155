//! One WebSocket, from hello to close.
//!
//! The next request is read only when the last one is answered and everything has been written. That keeps replies
//! in order, and a peer that does not read can queue nothing. A pong waits its turn too, or a flood of them would fill
//! the hub's queue.

use std::time::{Duration, SystemTime};

use four_protocol::limits::{PING_INTERVAL, SILENCE};
use four_protocol::{Envelope, ErrorCode, Name, Refusal, Reply, Request, State, close};
use futures_util::SinkExt;
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::frames::{self, Farewell, Transport, farewell};
use crate::hub::Connection;
use crate::lobby::Outgoing;
use crate::rate::{Allowance, Rate};
use crate::timers;

/// How long a peer has to answer a ping once this machine has slept.
const PATIENCE_AFTER_SLEEP: Duration = Duration::from_secs(1);

pub async fn serve_websocket<S: Transport>(socket: WebSocketStream<S>, connection: Connection, rate: Option<Rate>) {
    let opened = Instant::now();
    let allowance = Allowance::default();
    let mut peer = Peer {
        socket,
        connection,
        rate,
        allowance,
        opened,
        gives_up_at: opened + SILENCE,
        asking: false,
        request_id: None,
        joined: false,
        sent_events: SentEvents::default(),
        waiting_point: None,
        next_point_at: opened,
    };
    let Err(farewell) = peer.run().await;
    // The table learns of the departure before the slow business of closing.
    peer.connection.hang_up();
    frames::close(&mut peer.socket, farewell).await;
}

/// Unlike a timer it costs nothing until it is polled, and does not wait for the next tick when `time` has passed.
async fn wait_until(time: Instant) {
    if time > Instant::now() {
        sleep_until(time).await;
    }
}

struct Peer<S> {
    socket: WebSocketStream<S>,
    connection: Connection,
    rate: Option<Rate>,
    allowance: Allowance,
    opened: Instant,
    /// Unless the peer is heard before then.
    gives_up_at: Instant,
    asking: bool,
    /// The `id` of the request that is being dealt with.
    request_id: Option<u64>,
    joined: bool,
    sent_events: SentEvents,
    /// The latest `point`, until it is time to pass one on.
    waiting_point: Option<Request>,
    next_point_at: Instant,
}

impl<S: Transport> Peer<S> {
    async fn run(&mut self) -> Result<std::convert::Infallible, Farewell> {
        let mut next_ping = self.opened + PING_INTERVAL;
        let mut pinged_by_calendar = SystemTime::now();
        let mut alarm = std::pin::pin!(sleep_until(next_ping));
        loop {
            tokio::select! {
                biased;
                outgoing = self.connection.next() => self.pass_on(outgoing).await?,
                () = &mut alarm => {
                    self.check_deadlines()?;
                    if Instant::now() >= next_ping {
                        // An `Instant` stands still while the machine sleeps, and the peer's patience does not.
                        if pinged_by_calendar.elapsed().is_ok_and(|time| time >= SILENCE) {
                            self.gives_up_at = self.gives_up_at.min(Instant::now() + PATIENCE_AFTER_SLEEP);
                        }
                        pinged_by_calendar = SystemTime::now();
                        next_ping = Instant::now() + PING_INTERVAL;
                        self.send(Message::Ping(Default::default())).await?;
                    }
                    alarm.as_mut().reset(next_ping.min(self.gives_up_at));
                }
                () = wait_until(self.next_point_at), if !self.asking && self.waiting_point.is_some() => self.pass_on_point(),
                message = frames::receive(&mut self.socket), if !self.asking => self.take(message?).await?,
            }
        }
    }

    fn check_deadlines(&mut self) -> Result<(), Farewell> {
        if self.asking {
            // We are not reading, so the silence is ours.
            self.gives_up_at = Instant::now() + SILENCE;
        } else if Instant::now() >= self.gives_up_at {
            return Err(None);
        } else if !self.joined && self.opened.elapsed() >= timers::JOIN {
            return Err(farewell(close::NEVER_JOINED, "Join a table within 60 s."));
        }
        Ok(())
    }

    async fn pass_on(&mut self, outgoing: Outgoing) -> Result<(), Farewell> {
        match outgoing {
            Outgoing::Reply(mut reply) => {
                if let Reply::State(state) = &mut *reply {
                    self.joined = true;
                    self.sent_events.leave_out_of(state);
                }
                self.reply(&reply).await
            }
            Outgoing::Answered => self.finish_request().await,
            Outgoing::Probe => self.send(Message::Ping(Default::default())).await,
            Outgoing::Replaced => Err(farewell(close::RESUMED_ELSEWHERE, "This seat was resumed elsewhere.")),
            Outgoing::Removed => Err(farewell(close::REMOVED, "This device was removed from the host.")),
            Outgoing::Stopping => Err(farewell(CloseCode::Away, "The host is stopping.")),
        }
    }

    async fn take(&mut self, message: Message) -> Result<(), Farewell> {
        let now = Instant::now();
        self.gives_up_at = now + SILENCE;
        if !message.is_text() && !message.is_binary() {
            if message.is_pong() && self.joined {
                self.asking = true;
                self.connection.pong();
            }
            return Ok(());
        }
        let (id, mut request) = match message {
            Message::Text(text) => Envelope::parse(&text),
            _ => (None, Err(Refusal::bad_message("Send JSON in text frames, not binary ones."))),
        };
        self.request_id = id;
        match &request {
            Ok(point @ Request::Point { .. }) => {
                self.waiting_point = Some(point.clone());
                return self.finish_request().await;
            }
            // An aim from before these would be shown after them.
            Ok(Request::Drop { .. }) => self.waiting_point = None,
            Ok(Request::Join(_) | Request::Go(_)) => {
                self.waiting_point = None;
                self.sent_events = SentEvents::default();
            }
            _ => {}
        }
        let is_counted = !matches!(request, Ok(Request::Pulse));
        if is_counted && self.rate.is_some_and(|rate| !self.allowance.take(rate, now - self.opened)) {
            request = Err(Refusal::new(ErrorCode::RateLimited, "Too many messages. Slow down."));
        }
        match request {
            Ok(request) => {
                self.asking = true;
                self.connection.ask(request);
                Ok(())
            }
            Err(refusal) => {
                self.reply(&Reply::Error(refusal)).await?;
                self.finish_request().await
            }
        }
    }

    fn pass_on_point(&mut self) {
        if let Some(point) = self.waiting_point.take() {
            self.next_point_at = Instant::now() + timers::POINTING;
            self.asking = true;
            self.connection.ask(point);
        }
    }

    async fn finish_request(&mut self) -> Result<(), Farewell> {
        self.asking = false;
        match self.request_id.take() {
            Some(id) => self.reply(&Reply::Done { id }).await,
            None => Ok(()),
        }
    }

    async fn reply(&mut self, reply: &Reply) -> Result<(), Farewell> {
        self.send(Message::text(reply.to_json())).await
    }

    async fn send(&mut self, message: Message) -> Result<(), Farewell> {
        timeout_at(self.gives_up_at, self.socket.send(message)).await.map_err(|_| None)?.map_err(|_| None)
    }
}

/// The table of the last snapshot, and the number of its last event. The next snapshot need not repeat what that had.
#[derive(Default)]
struct SentEvents(Option<(Name, u64)>);

impl SentEvents {
    /// For a snapshot that is about to be sent. The last event that was sent stays: it shows that none is missing.
    fn leave_out_of(&mut self, state: &mut State) {
        if let Some((table, last)) = &self.0
            && *table == state.table
            && let Some(place) = state.events.iter().position(|event| event.seq == *last)
        {
            state.events.drain(..place);
        }
        self.0 = state.events.last().map(|event| (state.table.clone(), event.seq));
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use four_protocol::{Event, EventKind};

    use super::*;

    #[test]
    fn only_what_was_sent_for_the_same_table_is_left_out() {
        let mut sent_events = SentEvents::default();
        let mut send = |table: &str, numbers: RangeInclusive<u64>| -> Vec<u64> {
            let mut state = State::empty(table.parse().unwrap());
            state.events = numbers.map(|seq| Event { seq, kind: EventKind::Resigned, who: None, whom: None }).collect();
            sent_events.leave_out_of(&mut state);
            state.events.iter().map(|event| event.seq).collect()
        };
        assert_eq!(send("den", 1..=3), [1, 2, 3]);
        assert_eq!(send("den", 1..=5), [3, 4, 5]);
        assert_eq!(send("den", 1..=5), [5]);
        assert_eq!(send("attic", 4..=6), [4, 5, 6]);
        assert_eq!(send("attic", 8..=10), [8, 9, 10]);
    }
}
