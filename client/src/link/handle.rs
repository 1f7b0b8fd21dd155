//! A place at a host that outlasts its connections.

use std::sync::Arc;
use std::time::Instant;

use four_protocol::{Envelope, Fingerprint, Join, Pass, Request};
use tokio::sync::{Notify, mpsc, watch};
use tokio::task::JoinHandle;

use super::address::Address;
use super::connection::{Connection, Loss};
use super::discovery::Search;
use super::greeting::Route;
use super::lookout::{Here, Lookout};
use super::reconnect::{Keeper, LinkEvent, Signal};

/// A host that floods us is slowed down rather than queued.
const SIGNALS_IN_FLIGHT: usize = 64;

pub struct Link {
    /// Where the host was reached last, unless it is in this process.
    pub address: Option<Address>,
    /// When the host last sent a message or a pulse.
    pub heard: Instant,
    here: Here,
    is_on_the_lan: bool,
    join: watch::Sender<Join>,
    requests: mpsc::UnboundedSender<Envelope>,
    signals: mpsc::Receiver<Signal>,
    pulse: Arc<Notify>,
    lookout: Option<Lookout>,
    task: JoinHandle<Option<()>>,
}

impl Link {
    /// Takes over a connection that has joined. `join` is what to join again with.
    pub fn keep(connection: Connection, route: Route, join: Join) -> Self {
        let key = connection.key.or_else(|| route.own_key());
        let address = route.address().cloned();
        let here = Here { address: address.clone(), key, run: connection.hello.run, instead_of: None };
        let is_on_the_lan = route.is_on_the_lan();
        let join = watch::Sender::new(join);
        let (requests, queued) = mpsc::unbounded_channel();
        let (sender, signals) = mpsc::channel(SIGNALS_IN_FLIGHT);
        let pulse = Arc::new(Notify::new());
        let keeper = Keeper {
            route,
            host: connection.hello.host.clone(),
            key: connection.key,
            join: join.clone(),
            signals: sender,
            pulse: pulse.clone(),
        };
        let task = tokio::spawn(keeper.run(connection, queued));
        Self {
            address,
            heard: Instant::now(),
            here,
            is_on_the_lan,
            join,
            requests,
            signals,
            pulse,
            lookout: None,
            task,
        }
    }

    pub fn rejoin_with(&self, join: Join) {
        self.join.send_replace(join);
    }

    /// Looks for the opponent at the `nearby` addresses and on the host's LAN. The player's own sign is made from the
    /// first of `passes`. With none, it stops looking.
    pub fn look_for(&mut self, passes: Vec<Pass>, nearby: Vec<Address>) {
        if passes.is_empty() {
            self.lookout = None;
        } else if self.lookout.as_ref().is_none_or(|lookout| lookout.passes != passes) {
            let search = if self.is_on_the_lan { Search::start } else { Search::only };
            self.lookout = Some(Lookout::new(passes, search(nearby)));
        }
    }

    /// While it looks for the opponent, it also reports the host with this key.
    pub fn also_look_for(&mut self, last_host: Option<Fingerprint>) {
        self.here.instead_of = last_host;
    }

    /// Never resends: a request that meets a lost connection is gone.
    pub fn send(&self, request: impl Into<Envelope>) {
        _ = self.requests.send(request.into());
    }

    /// Safe to cancel. The host's pulse is answered only here, so a clock pauses while nobody listens to the link.
    pub async fn next(&mut self) -> LinkEvent {
        loop {
            let sighted = async {
                match &mut self.lookout {
                    Some(lookout) => lookout.next(&self.here).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                () = self.pulse.notified() => {
                    self.heard = Instant::now();
                    self.send(Request::Pulse);
                }
                sighting = sighted => return LinkEvent::OpponentAt(sighting),
                signal = self.signals.recv() => return self.take(signal),
            }
        }
    }

    fn take(&mut self, signal: Option<Signal>) -> LinkEvent {
        match signal {
            Some(Signal::Rejoined { requests, address, run }) => {
                self.requests = requests;
                self.address.clone_from(&address);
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
