//! Ends a host in good order: when it is asked to stop, and when a task that it cannot do without has panicked.

use std::time::{Duration, Instant};

use tokio::task::{JoinError, JoinHandle};

use crate::hub::HubHandle;
use crate::net::Announcement;
use crate::store::Writer;

/// How long a stopping host waits for its clients to hear of it.
const TIME_FOR_FAREWELLS: Duration = Duration::from_millis(200);

pub struct Supervisor {
    pub hub: HubHandle,
    pub hub_task: JoinHandle<Option<Writer>>,
    pub accepting: Option<JoinHandle<()>>,
    pub announcement: Option<Announcement>,
}

impl Supervisor {
    /// Runs until the host has stopped. If it failed, returns the message for its owner.
    pub async fn run(self) -> Option<String> {
        let Self { hub, mut hub_task, mut accepting, announcement } = self;
        let mut failure = None;
        let hub_outcome = tokio::select! {
            outcome = &mut hub_task => outcome,
            Some(cause) = async { accepting.as_mut()?.await.err() } => {
                failure = Some(describe("accepting connections", &cause));
                hub.stop();
                hub_task.await
            }
        };
        if let Err(cause) = &hub_outcome {
            failure = Some(describe("running its tables", cause));
        }
        if let Some(accepting) = accepting {
            accepting.abort();
        }
        // The store closes while the farewells go out.
        let closing = tokio::task::spawn_blocking(move || drop((announcement, hub_outcome)));
        let start = Instant::now();
        while hub.remote_connections() > 0 && start.elapsed() < TIME_FOR_FAREWELLS {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        _ = closing.await;
        failure
    }
}

fn describe(activity: &str, cause: &JoinError) -> String {
    format!(
        "the host met a bug while {activity}, and has stopped ({cause}). Every move that was shown is saved. \
         Run the same command to go on"
    )
}
