//! Peers that are slow, silent or too many, and a terminal that takes no output.

#[cfg(unix)]
use std::fs::File;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::time::{Duration, Instant};

use four_protocol::limits::TIME_TO_HANDSHAKE;
#[cfg(unix)]
use rustix::fs::OFlags;
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::lab::must;
use crate::script::step;
use crate::support::*;

const LARGEST_TLS_HANDSHAKE: usize = 8 * 1024;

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

fn client_hello() -> Vec<u8> {
    let mut bytes = Vec::new();
    client_connection().write_tls(&mut bytes).unwrap();
    bytes
}

/// The first `length` bytes of a TLS handshake whose first message is to have 60,000.
fn endless_client_hello(length: usize) -> Vec<u8> {
    let mut message = vec![0; length];
    message[..4].copy_from_slice(&[1, 0, 0xea, 0x60]);
    let record = |part: &[u8]| [&[0x16, 3, 1], &(part.len() as u16).to_be_bytes()[..], part].concat();
    message.chunks(4000).flat_map(record).collect()
}

fn endless_request(length: usize) -> Vec<u8> {
    format!("GET /ws HTTP/1.1\r\nCookie: {}", "x".repeat(length)).into()
}

fn having_sent(host: &Host, bytes: &[u8]) -> Stream {
    let mut stream = Stream::plain(TcpStream::connect(&host.address).unwrap());
    // The host may hang up before the end.
    _ = stream.write_all(bytes);
    stream
}

fn await_hang_up(mut stream: Stream) {
    _ = stream.read_to_end(&mut Vec::new());
}

#[test]
fn a_handshake_gets_five_seconds_in_all_wherever_it_stalls() {
    let host = Host::new();
    let start = Instant::now();
    let mut late = Stream::tls_client(TcpStream::connect(&host.address).unwrap());
    let beginnings = [vec![], endless_request(1), vec![0x16], endless_client_hello(100), client_hello()];
    let stalled = beginnings.map(|bytes| having_sent(&host, &bytes));
    Table::new(&host, "den").play("44");
    // The time that TLS has taken is not given again for the request.
    std::thread::sleep(Duration::from_secs(3).saturating_sub(start.elapsed()));
    late.write_all(&endless_request(1)).unwrap();
    std::thread::scope(|scope| {
        for (case, stream) in stalled.into_iter().chain([late]).enumerate() {
            scope.spawn(move || {
                await_hang_up(stream);
                assert!((5..8).contains(&start.elapsed().as_secs()), "case {case}: {:?}", start.elapsed());
            });
        }
    });
}

#[test]
fn a_broken_or_oversized_handshake_is_cut_off_without_waiting_for_its_deadline() {
    let host = Host::new();
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..3000).map(|_| random.u8(..)).collect();
    let cases = [
        endless_request(17_000),
        endless_client_hello(17_000),
        [&[0x16], &noise[..]].concat(),
        [&[0x16, 3, 1, 0, 200, 1, 0, 0, 196], &noise[..196]].concat(),
        [client_hello(), noise].concat(),
    ];
    for (case, bytes) in cases.iter().enumerate() {
        let start = Instant::now();
        await_hang_up(having_sent(&host, bytes));
        assert!(start.elapsed() < TIME_TO_HANDSHAKE, "case {case}");
    }
    Table::over(|| Wire::connect_tls(&host.address), "den").play("44");
}

#[test]
fn a_stalled_tls_handshake_holds_no_more_memory_than_a_plain_one_can() {
    raise_descriptor_limit();
    let growth = |bytes: Vec<u8>| {
        let host = Host::new();
        Wire::connect_tls(&host.address);
        let before = host.resident_kib();
        let _stalled: Vec<_> = (0..200).map(|_| having_sent(&host, &bytes)).collect();
        // The host's one thread has read the others by the time that it has greeted this one.
        Wire::connect_tls(&host.address);
        host.resident_kib().saturating_sub(before)
    };
    let plain = growth(endless_request(16_000));
    for bytes in [endless_client_hello(LARGEST_TLS_HANDSHAKE - 100), endless_client_hello(59_000), client_hello()] {
        let (length, tls) = (bytes.len(), growth(bytes));
        println!("200 stalled handshakes of {length} bytes: {tls} KiB; plain: {plain} KiB");
        assert!(tls <= plain, "{length} bytes: {tls} KiB against {plain} KiB");
    }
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

/// Fills the host with connections that never join, and checks that it says so, still saves, and recovers.
fn fill_up(wrapper: &[&str]) -> usize {
    raise_descriptor_limit();
    let mut host = Host::unstarted(&["--max-rate", "0"]);
    host.wrapper = wrapper.iter().map(|word| word.to_string()).collect();
    host.start();
    let mut table = Table::new(&host, "den");
    let mut crowd: Vec<Wire> = Vec::new();
    while crowd.len() < 5000
        && let Some(wire) = Wire::try_connect(&host.address)
    {
        crowd.push(wire);
        // On a busy machine, the first ones would be dropped for their silence before the last has come.
        if crowd.len().is_multiple_of(1000) {
            for wire in crowd.iter_mut().chain([&mut table.ann, &mut table.bob]) {
                wire.send(json!({"type": "ping"}));
            }
        }
    }
    assert_says(&error_of(scratch().path(), &["join", &host.address]), &["too many connections"]);
    table.play("44");
    let admitted = crowd.len() + 2;
    drop(crowd);
    eventually(|| Wire::try_connect(&host.address)).expect("the host never recovered");
    admitted
}

#[test]
#[ignore = "needs 5,000 descriptors"]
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
    let limit = |descriptors| must(&format!("prlimit --pid {} --nofile={descriptors}:", host.pid()));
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

/// Opens WebSockets from `source`, until the host refuses one.
fn hoard(host: &Host, source: Ipv4Addr) -> Vec<WebSocket<TcpStream>> {
    let open = |_| {
        let stream = connect_from(source.into(), &host.address);
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(1024);
        let url = format!("ws://{}/ws", host.address);
        tungstenite::client::client_with_config(url, stream, Some(config)).ok().map(|(socket, _)| socket)
    };
    (0..5000).map_while(open).collect()
}

#[test]
fn a_device_that_never_closes_its_connections_keeps_nobody_out() {
    raise_descriptor_limit();
    let mut host = Host::unstarted(&[]);
    // Room for 512 connections.
    host.wrapper = vec!["prlimit".into(), "--nofile=560:560".into()];
    host.start();
    drop(Table::new(&host, "den"));
    let mut held = hoard(&host, [127, 0, 0, 2].into());
    assert!((120..=128).contains(&held.len()), "one address holds {}", held.len());
    for number in 3..10 {
        held.extend(hoard(&host, [127, 0, 0, number].into()));
    }
    assert!(held.len() < 256, "eight addresses hold {}", held.len());
    Table::new(&host, "den").play("44");
    host.stop();
    let log = host.log();
    assert_eq!(log.matches("too many connections").count(), 1, "{log}");
    assert_says(&log, &["refusing more from 127.0.0.2"]);
}

/// Presses Ctrl-S, and waits until it has taken effect.
#[cfg(unix)]
fn stop_output(terminal: &mut Terminal) {
    let device = terminal.master.tty_name().unwrap();
    must(&format!("stty -F {} ixon", device.display()));
    terminal.press("\x13");
    let flags = OFlags::NONBLOCK | OFlags::NOCTTY;
    let mut output = File::options().write(true).custom_flags(flags.bits() as i32).open(device).unwrap();
    eventually(|| output.write(b"\0").err()).expect("the terminal still takes output");
}

#[cfg(unix)]
#[test]
fn a_host_whose_terminal_takes_no_output_serves_on_and_stops_within_a_second() {
    for (log, command) in [("debug", &["serve"][..]), ("off", &["host"]), ("debug", &["host", "--plain"])] {
        let data = scratch();
        let address = free_address();
        let arguments = [command, &["--listen", &address]].concat();
        let mut terminal = Terminal::start_with(&[&format!("RUST_LOG={log}")], data.path(), &arguments);
        stop_output(terminal.sees("four join"));
        let mut guest = Wire::connect(&address);
        guest.send_join("Bob", json!({}));
        guest.until("state");
        for _ in 0..20 {
            guest.send(json!({"type": "ping"}));
            guest.until("pong");
        }
        let start = Instant::now();
        signal(terminal.pid(), Signal::TERM);
        assert_eq!(guest.close_code(), Some(1001), "{command:?}");
        drop(guest);
        assert_eq!(terminal.exit_code(), 0, "{command:?}");
        println!("{command:?}: {:.2?}", start.elapsed());
        assert!(start.elapsed() < Duration::from_secs(1), "{command:?} took {:?}", start.elapsed());
        let modes = format!("{:?}", terminal.master.get_termios().unwrap().local_flags);
        assert!(modes.contains("ICANON"), "{command:?} left the terminal raw: {modes}");
    }
}
