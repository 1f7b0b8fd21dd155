//! The hosts of this process. Screens own them; this reaches them from outside, to stop them or hear that one failed.

use std::ops::Deref;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::{Result, anyhow};
use four_server::{Config, Host};
use tokio::sync::watch;

static RUNNING: Mutex<Vec<Weak<Host>>> = Mutex::new(Vec::new());
static FAILURE: LazyLock<watch::Sender<String>> = LazyLock::new(watch::Sender::default);

fn running() -> MutexGuard<'static, Vec<Weak<Host>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops its host when it is dropped.
pub struct Running {
    host: Arc<Host>,
}

impl Deref for Running {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // The host is still shared here, so that `stop_all` and this each wait for the other.
        self.host.stop();
    }
}

pub fn start(config: &Config) -> Result<Running> {
    let host = Arc::new(Host::start(config)?);
    let mut running = running();
    running.retain(|host| host.strong_count() > 0);
    running.push(Arc::downgrade(&host));
    let stopped = host.stopped();
    tokio::spawn(async move {
        if let Err(failure) = stopped.await {
            FAILURE.send_replace(failure.to_string());
        }
    });
    Ok(Running { host })
}

/// Returns when their guests are told and their stores are closed.
pub fn stop_all() {
    for host in running().iter().filter_map(Weak::upgrade) {
        host.stop();
    }
}

/// Waits until a host fails.
pub async fn next_failure() -> anyhow::Error {
    let mut failure = FAILURE.subscribe();
    _ = failure.changed().await;
    anyhow!(failure.borrow().clone())
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::time::Duration;

    use four_server::Part;
    use tokio::net::TcpStream;
    use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

    use super::*;

    static FAULTY_MODULE: Mutex<Option<&str>> = Mutex::new(None);

    /// Makes the next log statement of [`FAULTY_MODULE`] panic, in the task that runs it.
    struct Saboteur;

    impl<S: tracing::Subscriber> Layer<S> for Saboteur {
        fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
            let hit = FAULTY_MODULE.lock().unwrap().take_if(|module| event.metadata().target().starts_with(*module));
            assert!(hit.is_none(), "on purpose");
        }
    }

    #[tokio::test]
    async fn a_panic_in_a_task_ends_the_host_with_a_message_and_it_can_start_again() {
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Saboteur)).unwrap();
        let data = tempfile::tempdir().unwrap();
        let mut config = Config::new(data.path().into(), Part::Host);
        config.ip = Some(Ipv4Addr::LOCALHOST.into());
        config.port = 0;
        for (module, activity) in
            [("four_server::net::accept", "accepting connections"), ("four_server::hub", "running its tables")]
        {
            let host = start(&config).unwrap();
            let address = host.addresses()[0];
            *FAULTY_MODULE.lock().unwrap() = Some(module);
            let visit = async {
                let stream = TcpStream::connect(address).await.unwrap();
                tokio_tungstenite::client_async(format!("ws://{address}/ws"), stream).await
            };
            let (failure, _) = tokio::join!(tokio::time::timeout(Duration::from_secs(30), next_failure()), visit);
            let message = failure.expect("the host went on without that task").to_string();
            assert!(
                [activity, "on purpose", "Run the same command"].iter().all(|part| message.contains(part)),
                "{message}"
            );
        }
    }
}
