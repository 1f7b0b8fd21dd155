//! What goes into the lobby, and what it asks its caller to do.

use std::net::IpAddr;

use four_protocol::{Column, Reply, Request};

use super::{Admission, TableId};
use crate::game::{Read, Round, Save};
use crate::table::{ComputerTask, ConnId, EngineTask};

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
    Send(ConnId, Outgoing),
    Save(TableId, Save),
    Read(TableId, Read),
    KeepAdmission(Admission),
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
        task: ComputerTask,
    },
}

/// What a connection is to write or do next.
pub enum Outgoing {
    Reply(Box<Reply>),
    /// Its last request or pong has been dealt with.
    Answered,
    /// Send a WebSocket ping.
    Probe,
    /// Close: a newer connection has its seat.
    Replaced,
    /// Close: its device has been sent away.
    Removed,
    /// Close: the host is stopping.
    Stopping,
}
