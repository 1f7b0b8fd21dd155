//! Joins the client to the server, which never import each other.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use four_client::{Address, Backend, HostOptions, LocalHost};
use four_protocol::{Fingerprint, GameId};
use four_server::{Config, Host, Part};
use tokio::io::DuplexStream;

use crate::running_hosts::{self, Running};

pub struct InProcess {
    data: PathBuf,
}

impl InProcess {
    pub fn new(data: PathBuf) -> Self {
        Self { data }
    }
}

pub fn start_host(data: &Path, options: &HostOptions, only_for: Option<GameId>) -> Result<Running> {
    let mut config = Config::new(data.into(), Part::Host);
    config.ip = options.ip;
    config.port = options.port.unwrap_or(config.port);
    config.max_rate = options.max_rate.unwrap_or(config.max_rate);
    config.private = options.private.then_some(true);
    config.resumes = only_for;
    config.any_peer = options.allow_any_peer;
    config.announce = !options.no_announce;
    config.hints = !options.no_hints;
    config.allowed_names = options.allow_names.clone();
    if let Some(advertised) = &options.advertise {
        config.allowed_names.push(advertised.parse::<Address>()?.host().into());
    }
    running_hosts::start(&config)
}

impl Backend for InProcess {
    fn host(&self, options: &HostOptions, only_for: Option<GameId>) -> Result<Arc<dyn LocalHost>> {
        Ok(Arc::new(start_host(&self.data, options, only_for)?))
    }

    fn solo(&self) -> Result<Arc<dyn LocalHost>> {
        Ok(Arc::new(running_hosts::start(&Config::new(self.data.clone(), Part::Solo))?))
    }

    fn nearby_host(&self) -> Option<SocketAddr> {
        Part::Host.last_address(&self.data)
    }

    fn scratch(&self) -> Result<Arc<dyn LocalHost>> {
        let config = Config { data: None, ..Config::new(self.data.clone(), Part::Solo) };
        Ok(Arc::new(running_hosts::start(&config)?))
    }
}

impl LocalHost for Running {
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
