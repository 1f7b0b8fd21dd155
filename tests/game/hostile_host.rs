//! The client against a host that lies.

use std::io::Write;
use std::thread;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{Message, WebSocket};

use crate::support::*;

fn hello(version: &str) -> Value {
    json!({"type": "hello", "protocol": 1, "version": version, "host": "mock"})
}

/// Answers the client's own question for its history on the way.
fn next_request(socket: &mut WebSocket<Stream>, kind: &str) -> Value {
    loop {
        let request: Value = serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap();
        if request["type"] != "history" {
            assert_eq!(request["type"], kind, "{request}");
            return request;
        }
        socket.send(Message::text(r#"{"type":"rounds","rounds":[],"next":null}"#)).unwrap();
    }
}

fn real_state() -> Value {
    Table::new(&Host::new(), "den").ann.state
}

#[test]
fn another_version_or_another_program_is_named() {
    for (hello, cause) in [
        (json!({"type": "hello", "protocol": 2}), "speaks protocol 2"),
        (json!({"type": "hello", "protocol": 1, "host": "mock"}), "Upgrade four on the host's machine"),
        (hello("0.1.9"), "Upgrade four on the host's machine"),
        (json!({"type": "hello", "protocol": 1, "host": "../../x"}), "not a Four in a Row host"),
        (json!("hi"), "not a Four in a Row host"),
    ] {
        // Older hosts speak only in the clear.
        for tls in [Some(Mock::new_key(None)), None] {
            let mut mock = Mock::new();
            mock.tls = tls;
            thread::scope(|scope| {
                let told = scope.spawn(|| mock.greet(&hello).read().ok());
                assert_says(&error_of(scratch().path(), &["join", &mock.address]), &[cause]);
                assert_eq!(told.join().unwrap(), None);
            });
        }
    }
    let (mock, data) = (Mock::new(), scratch());
    let mut client = Lines::start(data.path(), &["join", &mock.address]);
    let mut stream = mock.accept();
    std::io::Read::read(&mut stream, &mut [0; 1000]).map(drop).unwrap();
    stream.write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 9\r\n\r\nNo\x1b[2J\nNo").unwrap();
    assert_says(&client.hears("refused the connection"), &["No\u{fffd}[2J\u{fffd}No"]);
}

#[test]
fn nothing_that_a_host_sends_steers_the_terminal_or_ends_the_client() {
    let (mock, data, state) = (Mock::new(), scratch(), real_state());
    let mut client = Terminal::start(data.path(), &["join", &mock.address]);
    let mut socket = mock.seat(&state);
    let changed = |field: &str, value: Value| {
        let mut state = state.clone();
        state[field] = value;
        state
    };
    let evil = "\x1b]0;owned\x07\u{9b}2J";
    for message in [
        json!(null),
        json!({"type": "weather"}),
        changed("table", json!(evil)),
        changed("players", json!([{"name": evil, "online": true, "wins": 0}, null])),
        changed("players", json!([null, null])),
        changed("moves", json!("1".repeat(5000))),
        changed("board", json!(["x"])),
        changed("total_moves", json!(u64::MAX)),
        changed("offer", json!({"id": 1, "by": 2, "kind": "tea"})),
        json!({"type": "lesson", "moves": "44", "leaders": []}),
        json!({"type": "thinking"}),
        json!({"type": "notice", "message": "long ".repeat(12_000)}),
        json!({"type": "error", "code": "later", "message": format!("{evil} the end")}),
    ] {
        socket.send(Message::text(message.to_string())).unwrap();
    }
    socket.send(Message::binary(vec![27])).unwrap();
    client.sees("the end");
    assert!(!client.raw().contains("\x1b]0;owned") && !client.raw().contains('\u{9b}'));

    _ = socket.send(Message::text("x".repeat(1 << 20)));
    client.sees("Reconnecting");
    let _socket = mock.seat(&state);
    client.sees("Your turn");
}

#[test]
fn another_host_at_the_same_address_never_gets_the_secret() {
    let (mock, data, state) = (Mock::new(), scratch(), real_state());
    let mut client = Lines::start(data.path(), &["join", &mock.address]);
    drop(mock.seat(&state));
    let mut impostor = mock.greet(&Mock::hello("other"));
    client.hears("Another host has that address now");
    assert!(impostor.read().is_err());
    let _upgraded = mock.greet(&json!({"type": "hello", "protocol": 2, "host": "mock"}));
    client.hears("The host speaks protocol 2");
}

#[test]
fn a_drop_that_meets_a_cut_link_is_not_sent_again() {
    let (mock, data, state) = (Mock::new(), scratch(), real_state());
    let mut client = Lines::start(data.path(), &["join", &mock.address]);
    let mut socket = mock.seat(&state);
    client.say("4");
    assert_eq!(next_request(&mut socket, "drop")["column"], 4);
    drop(socket);
    let mut socket = mock.seat(&state);
    client.hears("Connected again");
    client.say("5");
    assert_eq!(next_request(&mut socket, "drop")["column"], 5);
}

#[test]
fn a_newer_host_is_played_at_until_it_says_what_cannot_be_read() {
    let (mock, data, mut state) = (Mock::new(), scratch(), real_state());
    let mut client = Lines::start(data.path(), &["join", &mock.address]);
    let mut socket = mock.greet(&hello("10.0.0"));
    socket.read().unwrap();
    socket.send(Message::text(state.to_string())).unwrap();
    client.hears("Your turn");
    state["offer"] = json!({"id": 1, "by": 2, "kind": "tea"});
    socket.send(Message::text(state.to_string())).unwrap();
    client.hears("Upgrade four on this machine");
}

#[test]
fn a_pulse_is_answered_and_a_removed_device_does_not_come_back() {
    let (mock, data, state) = (Mock::new(), scratch(), real_state());
    let mut client = Lines::start(data.path(), &["join", &mock.address]);
    let mut socket = mock.seat(&state);
    socket.send(Message::text(r#"{"type":"pulse"}"#)).unwrap();
    next_request(&mut socket, "pulse");
    socket.close(Some(CloseFrame { code: 4002.into(), reason: "".into() })).unwrap();
    client.hears("was removed");
    assert_eq!(eventually(|| client.process.try_wait().unwrap()).unwrap().code(), Some(1));
    assert!(mock.try_accept().is_none());
}
