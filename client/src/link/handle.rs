//! A place at a host that outlasts its connections.

use std::sync::Arc;
use std::time::Instant;

use four_protocol::{Envelope, Join, Request};
use tokio::sync::{Notify, mpsc, watch};
use tokio::task::JoinHandle;

use super::address::Address;
use super::connection::{Connection, Loss};
use super::discovery::Search;
use super::greeting::Route;
use super::opponent_search::{Clues, Here, OpponentSearch};
use super::reconnect::{LinkEvent, Reconnector, Signal};

/// A host that floods us is slowed down rather than queued.
const SIGNALS_IN_FLIGHT: usize = 64;

pub struct Link {
    /// When the host last sent a message or a pulse.
    pub heard: Instant,
    here: Here,
    is_on_the_lan: bool,
    join: watch::Sender<Join>,
    requests: mpsc::UnboundedSender<Envelope>,
    signals: mpsc::Receiver<Signal>,
    pulse: Arc<Notify>,
    search: Option<OpponentSearch>,
    task: JoinHandle<Option<()>>,
}

impl Link {
    /// Takes over a connection that has joined. `join` is what to join again with.
    pub fn keep(connection: Connection, route: Route, join: Join) -> Self {
        let key = connection.key.or_else(|| route.own_key());
        let here = Here { address: route.address().cloned(), key, run: connection.hello.run };
        let is_on_the_lan = route.is_on_the_lan();
        let join = watch::Sender::new(join);
        let (requests, queued) = mpsc::unbounded_channel();
        let (sender, signals) = mpsc::channel(SIGNALS_IN_FLIGHT);
        let pulse = Arc::new(Notify::new());
        let reconnector = Reconnector {
            route,
            host: connection.hello.host.clone(),
            key: connection.key,
            join: join.clone(),
            signals: sender,
            pulse: pulse.clone(),
        };
        let task = tokio::spawn(reconnector.run(connection, queued));
        Self { heard: Instant::now(), here, is_on_the_lan, join, requests, signals, pulse, search: None, task }
    }

    /// Where the host was reached last, unless it is in this process.
    pub fn address(&self) -> Option<&Address> {
        self.here.address.as_ref()
    }

    pub fn rejoin_with(&self, join: Join) {
        self.join.send_replace(join);
    }

    /// Looks at the `nearby` addresses and on the host's LAN, unless there are no clues. Says whether the search that
    /// was under way goes on.
    pub fn look_for(&mut self, clues: Clues, nearby: &[Address]) -> bool {
        self.search.take_if(|search| search.clues != clues);
        let goes_on = self.search.is_some();
        if !goes_on && clues != Clues::default() {
            let start = if self.is_on_the_lan { Search::start } else { Search::only };
            self.search = Some(OpponentSearch::new(clues, start(nearby.to_vec())));
        }
        goes_on
    }

    /// Never resends: a request that meets a lost connection is gone.
    pub fn send(&self, request: impl Into<Envelope>) {
        _ = self.requests.send(request.into());
    }

    /// Safe to cancel. The host's pulse is answered only here, so a clock pauses while nobody listens to the link.
    pub async fn next(&mut self) -> LinkEvent {
        loop {
            let found = async {
                match &mut self.search {
                    Some(search) => search.next(&self.here).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                () = self.pulse.notified() => {
                    self.heard = Instant::now();
                    self.send(Request::Pulse);
                }
                place = found => return LinkEvent::OpponentAt(place),
                signal = self.signals.recv() => return self.take(signal),
            }
        }
    }

    fn take(&mut self, signal: Option<Signal>) -> LinkEvent {
        match signal {
            Some(Signal::Rejoined { requests, address, run }) => {
                self.requests = requests;
                self.here = Here { address, run, ..self.here };
                LinkEvent::Rejoined
            }
            Some(Signal::Event(event @ LinkEvent::Reply(_))) => {
                self.heard = Instant::now();
                event
            }
            Some(Signal::Event(event)) => event,
            None => LinkEvent::Ended(Loss::Dropped.to_string()),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.task.abort();
    }
}
