//! Connecting, staying connected and finding hosts.

mod address;
mod connection;
mod discovery;
mod pair;
mod reconnect;

pub use address::Address;
pub use connection::{Connection, Route};
pub use discovery::{Found, Search, find_by_id, probe};
use four_protocol::{Join, Request, State};
pub use reconnect::rejoin_after;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::app::LinkEvent;

/// A host that floods us is slowed down rather than queued.
const SIGNALS_IN_FLIGHT: usize = 64;

enum Signal {
    /// Each connection has its own queue, so a request for a lost one can never reach the next.
    Reconnected(mpsc::UnboundedSender<Request>),
    Event(LinkEvent),
}

/// A place at a host that outlasts its connections.
pub struct Link {
    signals: mpsc::Receiver<Signal>,
    requests: mpsc::UnboundedSender<Request>,
    task: JoinHandle<Option<()>>,
}

type Requests = mpsc::UnboundedReceiver<Request>;

impl Link {
    /// Takes over a connection whose `join` was answered by `state`.
    pub fn keep(connection: Connection, route: Route, mut join: Join, state: &State) -> Self {
        rejoin_after(&mut join, state);
        Self::spawn(|requests, signals| reconnect::keep(connection, route, join, requests, signals))
    }

    fn spawn<F: Future<Output = Option<()>> + Send + 'static>(
        run: impl FnOnce(Requests, mpsc::Sender<Signal>) -> F,
    ) -> Self {
        let (requests, queued) = mpsc::unbounded_channel();
        let (sender, signals) = mpsc::channel(SIGNALS_IN_FLIGHT);
        Self { signals, requests, task: tokio::spawn(run(queued, sender)) }
    }

    /// Never resends: a request that meets a lost connection is gone.
    pub fn send(&self, request: Request) {
        _ = self.requests.send(request);
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> LinkEvent {
        loop {
            match self.signals.recv().await {
                Some(Signal::Reconnected(requests)) => self.requests = requests,
                Some(Signal::Event(event)) => return event,
                None => return LinkEvent::Ended(connection::Loss::Dropped.to_string()),
            }
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.task.abort();
    }
}
