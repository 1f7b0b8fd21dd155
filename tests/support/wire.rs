//! A WebSocket client that knows only JSON, so that it checks the wire and not our types.

use std::net::TcpStream;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::{Host, PATIENCE, Stream};

pub struct Wire {
    pub socket: WebSocket<Stream>,
    pub hello: Value,
    /// The last one read.
    pub state: Value,
    /// The last eight at its table, as a client gathers them from the states.
    events: Vec<Value>,
}

impl Wire {
    pub fn connect(address: &str) -> Self {
        Self::try_connect(address).expect("no hello")
    }

    pub fn try_connect(address: &str) -> Option<Self> {
        Self::over(Stream::plain(TcpStream::connect(address).ok()?))
    }

    pub fn connect_tls(address: &str) -> Self {
        Self::over(Stream::tls_client(TcpStream::connect(address).unwrap())).expect("no hello")
    }

    pub fn over(stream: Stream) -> Option<Self> {
        let address = stream.peer_addr().ok()?;
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) =
            tungstenite::client::client_with_config(format!("ws://{address}/ws"), stream, Some(config)).ok()?;
        let mut wire = Self { socket, hello: Value::Null, state: Value::Null, events: Vec::new() };
        wire.hello = wire.try_next()?;
        Some(wire)
    }

    /// Connects and joins, with a secret that follows from `name`.
    pub fn join(host: &Host, name: &str, extra: Value) -> Self {
        Self::connect(&host.address).joined(name, extra)
    }

    pub fn joined(mut self, name: &str, extra: Value) -> Self {
        self.send_join(name, extra);
        self.until("state");
        self
    }

    pub fn send_join(&mut self, name: &str, extra: Value) {
        let mut join =
            json!({"type": "join", "protocol": 1, "secret": format!("the long secret of {name}"), "name": name});
        join.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        self.send(join);
    }

    /// A failure shows at the next read.
    pub fn send(&mut self, message: Value) {
        _ = self.socket.send(Message::text(message.to_string()));
    }

    /// Sends a request about the last state.
    pub fn act(&mut self, kind: &str, mut fields: Value) {
        (fields["type"], fields["rev"]) = (kind.into(), self.state["rev"].clone());
        self.send(fields);
    }

    pub fn answer(&mut self, accept: bool) {
        let offer = self.sees(|state| !state["offer"].is_null())["offer"]["id"].clone();
        self.send(json!({"type": "answer", "offer": offer, "accept": accept}));
    }

    /// `None` once the connection has ended, or has brought only pings for too long.
    pub fn try_next(&mut self) -> Option<Value> {
        let start = std::time::Instant::now();
        while start.elapsed() < PATIENCE {
            if let Message::Text(text) = self.socket.read().ok()? {
                let message: Value = serde_json::from_str(&text).unwrap();
                if message["type"] == "state" {
                    self.gather_events(&message);
                    self.state = message.clone();
                }
                return Some(message);
            }
        }
        None
    }

    fn gather_events(&mut self, state: &Value) {
        if state["table"] != self.state["table"] {
            self.events.clear();
        }
        let last_seen = self.events.last().and_then(|event| event["seq"].as_u64());
        let listed = state["events"].as_array().into_iter().flatten();
        self.events.extend(listed.filter(|event| event["seq"].as_u64() > last_seen).cloned());
        self.events.drain(..self.events.len().saturating_sub(8));
    }

    /// An error that is not waited for fails the test.
    #[track_caller]
    pub fn try_until(&mut self, kind: &str) -> Option<Value> {
        let start = std::time::Instant::now();
        loop {
            let message = self.try_next().filter(|_| start.elapsed() < PATIENCE)?;
            if message["type"] == kind {
                return Some(message);
            }
            assert_ne!(message["type"], "error", "{message}");
        }
    }

    #[track_caller]
    pub fn until(&mut self, kind: &str) -> Value {
        self.try_until(kind).unwrap_or_else(|| panic!("no {kind} came; the last state was {}", self.state))
    }

    #[track_caller]
    pub fn try_sees(&mut self, wanted: impl Fn(&Value) -> bool) -> Option<&Value> {
        while !wanted(&self.state) {
            self.try_until("state")?;
        }
        Some(&self.state)
    }

    #[track_caller]
    pub fn sees(&mut self, wanted: impl Fn(&Value) -> bool) -> &Value {
        assert!(self.try_sees(wanted).is_some(), "the state never came; the last was {}", self.state);
        &self.state
    }

    #[track_caller]
    pub fn refused(&mut self, code: &str) -> String {
        let error = self.until("error");
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().unwrap().into()
    }

    pub fn close_code(&mut self) -> Option<u16> {
        loop {
            if let Message::Close(frame) = self.socket.read().ok()? {
                return Some(frame?.code.into());
            }
        }
    }

    /// The last state, without what a host forgets when it stops.
    pub fn stored(&self) -> Value {
        let mut state = self.state.clone();
        state.as_object_mut().unwrap().retain(|field, _| !["events", "run"].contains(&field.as_str()));
        state
    }

    pub fn can(&self, request: &str) -> bool {
        self.state["can"].as_array().unwrap().contains(&json!(request))
    }

    /// Waits for an event of that kind, and returns the latest.
    #[track_caller]
    pub fn told(&mut self, kind: &str) -> Value {
        loop {
            if let Some(event) = self.events.iter().rfind(|event| event["kind"] == kind) {
                return event.clone();
            }
            self.until("state");
        }
    }

    /// The game of the last state, as `continue` takes it.
    pub fn carried(&self) -> Value {
        json!(serde_json::from_value::<four_protocol::State>(self.state.clone()).unwrap().carried().unwrap())
    }

    /// The winner and the reason of the last state's result.
    pub fn ending(&self) -> Value {
        json!([self.state["result"]["winner"], self.state["result"]["reason"]])
    }

    pub fn rev(&self) -> u64 {
        self.state["rev"].as_u64().unwrap()
    }
}

/// Two seated clients, kept in step. The `try_` methods give `None` when the host has gone.
pub struct Table {
    pub ann: Wire,
    pub bob: Wire,
}

impl Table {
    pub fn new(host: &Host, name: &str) -> Self {
        Self::over(|| Wire::connect(&host.address), name)
    }

    pub fn over(connect: impl Fn() -> Wire, name: &str) -> Self {
        let extra = json!({"table": name});
        let mut ann = connect().joined("Ann", extra.clone());
        let bob = connect().joined("Bob", extra);
        ann.sees(|state| state["players"].as_array().unwrap().iter().all(|seat| seat["online"] == true));
        Self { ann, bob }
    }

    /// The player on turn, and the other.
    pub fn sides(&mut self) -> (&mut Wire, &mut Wire) {
        if self.ann.state["turn"] == self.ann.state["you"] {
            (&mut self.ann, &mut self.bob)
        } else {
            (&mut self.bob, &mut self.ann)
        }
    }

    pub fn try_play(&mut self, moves: &str) -> Option<()> {
        moves.chars().try_for_each(|column| {
            let rev = self.ann.rev();
            self.sides().0.act("drop", json!({"column": column.to_digit(10)}));
            self.both_pass(rev)
        })
    }

    /// Both ask for the same thing, which is agreement.
    pub fn try_agree(&mut self, kind: &str, fields: Value) -> Option<()> {
        let rev = self.ann.rev();
        self.ann.act(kind, fields.clone());
        self.bob.act(kind, fields);
        self.both_pass(rev)
    }

    #[track_caller]
    pub fn play(&mut self, moves: &str) {
        self.try_play(moves).expect("the host has gone");
    }

    #[track_caller]
    pub fn agree(&mut self, kind: &str, fields: Value) {
        self.try_agree(kind, fields).expect("the host has gone");
    }

    pub fn both_pass(&mut self, rev: u64) -> Option<()> {
        let seen = [&mut self.ann, &mut self.bob]
            .map(|wire| wire.try_sees(|state| state["rev"].as_u64() > Some(rev)).is_some());
        (seen == [true; 2]).then_some(())
    }
}
