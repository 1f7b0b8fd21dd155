//! Peers that are slow, silent or too many.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::script::step;
use crate::support::*;

#[test]
fn a_client_that_never_reads_holds_up_nobody_and_costs_no_memory() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    let mut deaf = Wire::join(&host, "Deaf", json!({"table": "den"}));
    (0..100).for_each(|_| step(&mut table).unwrap());
    let before = host.resident_kib();
    // Each of these is answered at length, until the host's writes block and it stops reading.
    deaf.socket.get_ref().set_write_timeout(Some(Duration::from_millis(500))).unwrap();
    let request = Message::text(json!({"type": "x".repeat(3000)}).to_string());
    assert!((0..100_000).any(|_| deaf.socket.send(request.clone()).is_err()), "the host kept reading");
    (0..500).for_each(|_| step(&mut table).unwrap());
    assert!(host.resident_kib() < before + 4096, "grew from {before} to {} KiB", host.resident_kib());
}

#[test]
fn a_handshake_gets_five_seconds() {
    let host = Host::new();
    let start = Instant::now();
    let mut stream = TcpStream::connect(&host.address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).and_then(|()| stream.write_all(b"GET /ws HTTP/1.1\r\n")).unwrap();
    assert_eq!(stream.read(&mut [0; 100]).unwrap(), 0);
    assert!((5..8).contains(&start.elapsed().as_secs()), "{:?}", start.elapsed());
}

#[test]
#[ignore = "takes a minute"]
fn a_connection_gets_a_minute_to_join_and_a_player_at_a_prompt_does_not_notice() {
    let (host, data) = (Host::with(&["--private"]), scratch());
    let mut player = Lines::start(data.path(), &["join", &host.address]);
    player.hears("The code, please");
    let start = Instant::now();
    assert_eq!(Wire::connect(&host.address).close_code(), Some(4001));
    assert!((60..65).contains(&start.elapsed().as_secs()), "{:?}", start.elapsed());
    player.say(&std::fs::read_to_string(host.data.join("host/code")).unwrap()).hears("You are ann, Player 1");
}

/// Fills the host with silent connections, and checks that it says so, still saves, and recovers.
fn fill_up(wrapper: &[&str]) -> usize {
    raise_descriptor_limit();
    let mut host = Host::unstarted(&[]);
    host.wrapper = wrapper.iter().map(|word| word.to_string()).collect();
    host.start();
    let mut table = Table::new(&host, "den");
    let crowd: Vec<Wire> = (0..5000).map_while(|_| Wire::try_connect(&host.address)).collect();
    assert_says(&error_of(scratch().path(), &["join", &host.address]), &["too many connections"]);
    table.play("44");
    let admitted = crowd.len() + 2;
    drop(crowd);
    eventually(|| Wire::try_connect(&host.address)).expect("the host never recovered");
    admitted
}

#[test]
#[ignore = "needs 5,000 descriptors and an idle machine"]
fn connection_4097_is_refused() {
    assert_eq!(fill_up(&["prlimit", "--nofile=1024:8192"]), 4096);
}

#[test]
fn a_host_that_is_short_of_descriptors_keeps_enough_for_its_store() {
    assert!((20..100).contains(&fill_up(&["prlimit", "--nofile=100:100"])));
}

#[test]
fn a_host_without_any_descriptor_left_neither_ends_nor_spins() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    let limit = |descriptors| crate::lab::must(&format!("prlimit --pid {} --nofile={descriptors}:", host.pid()));
    limit(3);
    let (before, mut waiting) = (cpu_time(host.pid()), TcpStream::connect(&host.address).unwrap());
    waiting
        .set_read_timeout(Some(Duration::from_secs(1)))
        .and_then(|()| waiting.write_all(b"GET / HTTP/1.1\r\n\r\n"))
        .unwrap();
    assert!(waiting.read(&mut [0; 12]).is_err());
    assert!(cpu_time(host.pid()).saturating_sub(before) < Duration::from_millis(200), "it spins");
    table.play("44");
    limit(1024);
    Wire::connect(&host.address);
}
