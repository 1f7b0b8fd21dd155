//! Two seats behind one screen, for players who share a keyboard.

use four_protocol::{Reply, Request, State};
use tokio::sync::mpsc;

use super::{Link, Requests, Signal};
use crate::app::LinkEvent;

impl Link {
    /// Shows what `first` sees, from `shown` on. Moves are made from the seat on turn, and `second` agrees to every offer.
    pub fn pair(first: Self, second: Self, shown: State) -> Self {
        Self::spawn(|requests, signals| share(first, second, shown, requests, signals))
    }
}

async fn share(
    mut first: Link,
    mut second: Link,
    mut shown: State,
    mut requests: Requests,
    signals: mpsc::Sender<Signal>,
) -> Option<()> {
    let mut agreeing = None;
    let mut second_asked_last = false;
    loop {
        let event = tokio::select! {
            Some(request) = requests.recv() => {
                second_asked_last = match request {
                    Request::Ping => second_asked_last,
                    Request::Drop { .. } | Request::Resign { .. } | Request::Hint { .. } => shown.turn != shown.you,
                    _ => false,
                };
                if second_asked_last { &second } else { &first }.send(request);
                continue;
            }
            event = first.next() => match &event {
                LinkEvent::Reply(reply) => match &**reply {
                    Reply::Hinted { .. } | Reply::Notice { .. } => continue,
                    Reply::State(state) => {
                        shown = state.clone();
                        event
                    }
                    _ => event,
                },
                _ => event,
            },
            event = second.next() => match &event {
                LinkEvent::Reply(reply) => match &**reply {
                    Reply::State(state) => {
                        agreeing = state.offer.as_ref().map(|offer| offer.id);
                        agreeing.inspect(|&offer| second.send(Request::Answer { offer, accept: true }));
                        continue;
                    }
                    // The first seat's pong comes only after the state that the request led to.
                    Reply::Pong => {
                        first.send(Request::Ping);
                        continue;
                    }
                    Reply::Error(_) => {
                        agreeing.take().inspect(|&offer| second.send(Request::Answer { offer, accept: false }));
                        event
                    }
                    Reply::Hint { .. } | Reply::Thinking { .. } => event,
                    _ => continue,
                },
                LinkEvent::Lost(_) => continue,
                LinkEvent::Ended(_) => event,
            },
        };
        signals.send(Signal::Event(event)).await.ok()?;
    }
}
