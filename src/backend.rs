//! Joins the client to the server, which never import each other.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use four_client::{Backend, HostOptions, LocalHost, Reviewing};
use four_protocol::{Level, Moves, Name, Reply};
use four_rules::Board;
use four_server::{Config, Host, Part};
use tokio::io::DuplexStream;
use tokio::sync::mpsc;

pub struct InProcess {
    pub data: PathBuf,
}

struct Running(Host);

pub fn start_host(data: &Path, options: &HostOptions) -> Result<Host> {
    let mut config = Config::new(data.into(), Part::Host);
    config.ip = options.ip;
    config.port = options.port.unwrap_or(config.port);
    config.max_rate = options.max_rate.unwrap_or(config.max_rate);
    config.private = options.private;
    config.any_peer = options.allow_any_peer;
    config.announce = !options.no_announce;
    config.hints = !options.no_hints;
    Host::start(&config)
}

impl Backend for InProcess {
    fn host(&self, options: &HostOptions) -> Result<Arc<dyn LocalHost>> {
        Ok(Arc::new(Running(start_host(&self.data, options)?)))
    }

    fn solo(&self) -> Result<Arc<dyn LocalHost>> {
        Ok(Arc::new(Running(Host::start(&Config::new(self.data.clone(), Part::Solo))?)))
    }

    fn nearby_host(&self) -> Option<SocketAddr> {
        Part::Host.last_address(&self.data)
    }

    fn review(&self, moves: &Moves, names: [String; 2], replies: mpsc::UnboundedSender<Reply>) -> Result<Reviewing> {
        Ok(Box::new(four_server::review(Board::replay(moves)?, names, move |reply| _ = replies.send(reply))?))
    }
}

impl LocalHost for Running {
    fn connect(&self) -> DuplexStream {
        self.0.connect()
    }

    fn addresses(&self) -> Vec<SocketAddr> {
        self.0.addresses()
    }

    fn code(&self) -> Option<&str> {
        self.0.code()
    }

    fn guests(&self) -> usize {
        self.0.guests()
    }

    fn seat_computer(&self, table: Name, level: Level) -> Result<()> {
        self.0.seat_computer(table, level)
    }
}
