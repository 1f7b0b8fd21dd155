//! The hosts of this process. The client starts and owns them through [`InProcess`], since it does not import the
//! server. The list here reaches them from outside, to stop them or to hear that one has failed.

use std::net::SocketAddr;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::{Result, anyhow};
use four_client::{Address, Backend, HostOptions, LocalHost};
use four_protocol::{Fingerprint, GameId};
use four_server::{Config, Host, Part};
use tokio::io::DuplexStream;
use tokio::sync::watch;

static RUNNING: Mutex<Vec<Weak<Host>>> = Mutex::new(Vec::new());
static FAILURE: LazyLock<watch::Sender<String>> = LazyLock::new(watch::Sender::default);

fn running() -> MutexGuard<'static, Vec<Weak<Host>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops its host when it is dropped.
pub struct RunningHost {
    host: Arc<Host>,
}

impl Deref for RunningHost {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl Drop for RunningHost {
    fn drop(&mut self) {
        // The host is still shared here, so that `stop_all` and this each wait for the other.
        self.host.stop();
    }
}

fn start(config: &Config) -> Result<RunningHost> {
    let host = Arc::new(Host::start(config, |message| _ = FAILURE.send_replace(message))?);
    let mut running = running();
    running.retain(|host| host.strong_count() > 0);
    running.push(Arc::downgrade(&host));
    Ok(RunningHost { host })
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

pub struct InProcess {
    pub data: PathBuf,
}

pub fn start_host(data: &Path, options: &HostOptions, only_for: Option<GameId>) -> Result<RunningHost> {
    let mut config = Config::new(data.into(), Part::Host);
    config.ip = options.ip;
    config.port = options.port.unwrap_or(config.port);
    config.max_rate = options.max_rate.unwrap_or(config.max_rate);
    config.private = options.private;
    config.resumes = only_for;
    config.any_peer = options.allow_any_peer;
    config.announce = !options.no_announce;
    config.hints = !options.no_hints;
    config.allowed_names = options.allow_names.clone();
    if let Some(advertised) = &options.advertise {
        config.allowed_names.push(advertised.parse::<Address>()?.host().into());
    }
    start(&config)
}

impl Backend for InProcess {
    fn host(&self, options: &HostOptions, only_for: Option<GameId>) -> Result<Arc<dyn LocalHost>> {
        Ok(Arc::new(start_host(&self.data, options, only_for)?))
    }

    fn solo(&self) -> Result<Arc<dyn LocalHost>> {
        Ok(Arc::new(start(&Config::new(self.data.clone(), Part::Solo))?))
    }

    fn nearby_host(&self) -> Option<SocketAddr> {
        Part::Host.last_address(&self.data)
    }

    fn scratch(&self) -> Result<Arc<dyn LocalHost>> {
        let config = Config { data: None, ..Config::new(self.data.clone(), Part::Solo) };
        Ok(Arc::new(start(&config)?))
    }
}

impl LocalHost for RunningHost {
    fn connect(&self) -> DuplexStream {
        Host::connect(self)
    }

    fn addresses(&self) -> Vec<SocketAddr> {
        Host::addresses(self)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Host::fingerprint(self)
    }

    fn announce_error(&self) -> Option<&str> {
        Host::announce_error(self)
    }

    fn guests(&self) -> usize {
        Host::guests(self)
    }

    fn twin(&self) -> Option<SocketAddr> {
        Host::twin(self)
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::time::Duration;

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
            [("four_server::net", "accepting connections"), ("four_server::hub", "running its tables")]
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
