//! What goes into the lobby, and what it asks its caller to do.

use std::net::IpAddr;
use std::time::Duration;

use four_protocol::{Column, Reply, Request, Strength};
use four_rules::Board;

use super::TableId;
use crate::game::{Read, Round, Save};
use crate::table::{ConnId, EngineTask};

/// Where a connection comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The host's own process, and so its owner.
    Process,
    Network {
        ip: IpAddr,
        encrypted: bool,
    },
}

impl Origin {
    pub fn ip(self) -> Option<IpAddr> {
        match self {
            Self::Process => None,
            Self::Network { ip, .. } => Some(ip.to_canonical()),
        }
    }

    pub fn is_encrypted(self) -> bool {
        !matches!(self, Self::Network { encrypted: false, .. })
    }
}

pub enum Input {
    Opened {
        conn: ConnId,
        origin: Origin,
    },
    Request {
        conn: ConnId,
        request: Box<Request>,
    },
    /// A WebSocket pong, which a browser sends even while its page is stopped.
    Pong {
        conn: ConnId,
    },
    /// The answer to a [`Reply::Pulse`].
    Pulse {
        conn: ConnId,
    },
    Closed {
        conn: ConnId,
    },
    Saved {
        table: TableId,
        durable: bool,
    },
    /// The answer to an [`Effect::Read`], or `None` if it failed.
    Read {
        table: TableId,
        rounds: Option<Vec<Round>>,
    },
    /// The answer to an [`Effect::Think`].
    Thought {
        conn: ConnId,
        table: Option<TableId>,
        reply: Box<Reply>,
    },
    /// The answer to an [`Effect::Choose`].
    Chosen {
        table: TableId,
        rev: u64,
        column: Column,
    },
    /// The time that the lobby gave as its next alarm has come.
    Alarm,
    /// The host is about to stop, so running clocks are saved. No input follows.
    Stopping,
}

pub enum Effect {
    Send(ConnId, Box<Reply>),
    /// The connection's request has been dealt with.
    Answered(ConnId),
    /// Close the connection: it has lost its seat to a newer one.
    Replaced(ConnId),
    /// Close the connection: its device has been sent away.
    Removed(ConnId),
    /// Send a WebSocket ping.
    Probe(ConnId),
    Save(TableId, Save),
    Read(TableId, Read),
    /// Keep the owner's choice and the code for the next run.
    KeepAdmission {
        private: bool,
        code: String,
    },
    Think {
        conn: ConnId,
        peer: Option<IpAddr>,
        table: Option<TableId>,
        question: EngineTask,
    },
    /// Find the computer's move. It takes the place of any earlier one for that table.
    Choose {
        table: TableId,
        peer: Option<IpAddr>,
        rev: u64,
        board: Board,
        strength: Strength,
        time_left: Option<Duration>,
    },
}
