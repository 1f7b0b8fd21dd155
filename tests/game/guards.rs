//! What the host refuses: other sites, floods, and wrong codes. The slow limits are in `tests/faults`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::support::*;

const UPGRADE: &str = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: Zm91ciBpbiBhIHJvdyEhIQ==";

/// The head of the response.
fn http(host: &Host, request_line: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(&host.address).unwrap();
    stream.write_all(format!("{request_line} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
    let (mut head, mut byte) = (String::new(), [0]);
    while !head.ends_with("\r\n\r\n") && stream.read_exact(&mut byte).is_ok() {
        head.push(byte[0].into());
    }
    head
}

#[test]
fn a_browser_gets_the_page_and_takes_no_seat() {
    let host = Host::new();
    assert_says(
        &http(&host, "GET /?table=den", "Host: den.local"),
        &["200 OK", "text/html", "content-security-policy: default-src 'none'"],
    );
    assert_says(&http(&host, "GET /../Cargo.toml", "Host: localhost"), &["404"]);
    assert_says(&http(&host, "POST /", "Host: localhost"), &["405", "allow: GET, HEAD"]);
    assert_says(&http(&host, "GET /ws", "Host: localhost"), &["400"]);
    assert_says(&http(&host, "GET /", "Host: evil.example"), &["403"]);
    assert_eq!(Wire::join(&host, "Ann", json!({})).state["you"], 1);
}

#[test]
fn pages_of_other_sites_cannot_connect() {
    let host = Host::new();
    for (headers, status) in [
        ("Host: games.example", "101"),
        ("Host: den.local:7642\r\nOrigin: http://den.local:7642", "101"),
        ("Host: 127.0.0.1:7642\r\nOrigin: http://evil.example", "403"),
        ("Host: evil.example:7642\r\nOrigin: http://evil.example:7642", "403"),
        ("Host: 127.0.0.1:7642\r\nOrigin: http://é", "403"),
    ] {
        assert_eq!(&http(&host, "GET /ws", &format!("{headers}\r\n{UPGRADE}"))[9..12], status, "{headers}");
    }
}

#[test]
fn the_page_opens_under_private_names_and_those_that_the_owner_allows() {
    let host =
        Host::with(&["--allow-name", "Den.Example", "--allow-name", "den.fritz.box", "--advertise", "pc.example"]);
    for (name, allowed) in [
        ("den.lan", true),
        ("den.home.arpa:7642", true),
        ("den.example:7642", true),
        ("den.fritz.box", true),
        ("pc.example", true),
        ("other.example", false),
        ("den.lan.example", false),
    ] {
        let page = http(&host, "GET /", &format!("Host: {name}"));
        let socket = http(&host, "GET /ws", &format!("Host: {name}\r\nOrigin: http://{name}\r\n{UPGRADE}"));
        assert_eq!([&page[9..12], &socket[9..12]], if allowed { ["200", "101"] } else { ["403", "403"] }, "{name}");
    }
}

#[test]
fn the_invitation_leads_to_the_advertised_address() {
    let host = Host::with(&["--advertise", "den.lan"]);
    let port = host.address.rsplit(':').next().unwrap();
    assert_says(&host.log(), &[&format!("four join den.lan:{port}\n"), &format!("http://den.lan:{port}/")]);
    assert_says(&Host::with(&["--advertise", "den.lan:7642"]).log(), &["four join den.lan\n"]);
}

#[test]
fn a_name_or_an_address_that_cannot_work_is_refused_with_an_example() {
    for flag in
        ["--advertise=0.0.0.0", "--advertise=den:0", "--advertise=my pc", "--allow-name=*.example", "--allow-name="]
    {
        let output = run(scratch().path(), &["serve", "--listen", "127.0.0.1:0", flag], "");
        assert_eq!(output.status.code(), Some(2), "{flag}");
        assert_says(&String::from_utf8_lossy(&output.stderr), &["such as"]);
    }
}

#[test]
fn a_flood_is_refused_after_its_burst() {
    let host = Host::with(&["--max-rate", "1"]);
    let mut wire = Wire::connect(&host.address);
    (0..100).for_each(|_| wire.send(json!({"type": "ping"})));
    let replies: Vec<_> = (0..100).map(|_| wire.try_next().unwrap()).collect();
    assert!(replies[..4].iter().all(|reply| reply["type"] == "pong"));
    assert!(replies.iter().filter(|reply| reply["code"] == "rate_limited").count() > 60);
}

#[test]
fn new_tables_and_reactions_are_throttled() {
    let host = Host::with(&[]);
    let mut wire = Wire::connect(&host.address);
    let made = (0..60).take_while(|number| {
        wire.send_join("Ann", json!({"table": format!("t{number}")}));
        wire.try_next().unwrap()["code"] != "rate_limited"
    });
    assert!((30..45).contains(&made.count()));
    (0..3).for_each(|_| wire.send(json!({"type": "react", "reaction": "oops"})));
    wire.refused("too_soon");
}

#[test]
fn guesses_at_the_code_are_throttled_but_those_who_have_played_get_in() {
    let mut host = Host::with(&["--private"]);
    let code = std::fs::read_to_string(host.data.join("host/code")).unwrap();
    let [mut ann, _bob, _passer_by] = ["Ann", "Bob", "Pat"].map(|name| Wire::join(&host, name, json!({"code": code})));
    ann.act("drop", json!({"column": 4}));
    ann.sees(|state| state["moves"] == "4");
    host.kill();
    host.start();
    let mut eve = Wire::connect(&host.address);
    eve.send(json!({"type": "list"}));
    eve.refused("code_required");
    eve.send_join("Pat", json!({}));
    eve.refused("code_required");
    for _ in 0..5 {
        eve.send_join("Eve", json!({"code": "guess", "watch": true}));
        eve.refused("wrong_code");
    }
    let mut eve = Wire::connect(&host.address);
    eve.send_join("Eve", json!({"code": code}));
    eve.refused("rate_limited");
    eventually(|| host.log().contains("127.0.0.1 gave a wrong code").then_some(()));
    assert_eq!(Wire::join(&host, "Ann", json!({})).state["you"], 1);
}

#[test]
fn nothing_that_a_passer_by_did_alone_opens_a_private_host() {
    let host = Host::new();
    let resume = json!({"resume": {"game": "00000000000000aa", "opponent": "Nobody", "pass": "ab".repeat(16)}});
    let mut pat = Wire::connect_tls(&host.address).joined("Pat", resume.clone()).joined("Pat", json!({"computer": 0}));
    pat.act("drop", json!({"column": 4}));
    pat.sees(|state| state["total_moves"] == 2);
    output_of(&host.data, &["guests", "private"], "");
    let mut again = Wire::connect_tls(&host.address);
    for destination in [resume, json!({})] {
        again.send_join("Pat", destination);
        again.refused("code_required");
    }
}

#[test]
fn no_secret_reaches_the_disk_or_the_log() {
    let mut host = Host::unstarted(&[]);
    host.wrapper = vec!["env".into(), "RUST_LOG=trace".into()];
    host.start();
    Table::new(&host, "den").play("4");
    host.stop();
    for text in
        [host.log(), String::from_utf8_lossy(&std::fs::read(host.data.join("host/store/sled/db")).unwrap()).into()]
    {
        assert!(!text.contains("long secret") && !text.is_empty());
    }
}
