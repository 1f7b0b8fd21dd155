//! From a drop, or a key, to the opponent.

use std::fs::File;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::crowd::Crowd;
use crate::support::*;
use crate::{builds, percentile, spread};

/// One append with fdatasync, and one WebSocket round trip on loopback.
pub struct Floor {
    log: File,
    socket: WebSocket<TcpStream>,
}

impl Floor {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let served = listener.accept().unwrap().0;
        [&stream, &served].iter().for_each(|stream| stream.set_nodelay(true).unwrap());
        thread::spawn(move || {
            let mut socket = tungstenite::accept(served).unwrap();
            while socket.read().and_then(|message| socket.send(message)).is_ok() {}
        });
        Self { log: tempfile::tempfile().unwrap(), socket: tungstenite::client("ws://127.0.0.1/", stream).unwrap().0 }
    }

    pub fn time(&mut self) -> Duration {
        let start = Instant::now();
        self.log.write_all(&[1; 300]).and_then(|()| self.log.sync_data()).unwrap();
        self.socket.send(Message::text("x".repeat(300))).and_then(|()| self.socket.read()).unwrap();
        start.elapsed()
    }
}

/// From sending the next drop of a drawn round until the opponent has it.
pub fn time_drop(table: &mut Table) -> Duration {
    if table.ann.state["status"] != "playing" {
        table.agree("new_round", json!({}));
    }
    let (rev, played) = (table.ann.rev(), table.ann.state["moves"].as_str().unwrap().len());
    let (mover, opponent) = table.sides();
    let start = Instant::now();
    mover.act("drop", json!({"column": DRAW.as_bytes()[played] - b'0'}));
    opponent.until("state");
    let time = start.elapsed();
    table.both_pass(rev).unwrap();
    time
}

/// Drops and the floor take turns, so that both meet the same machine.
pub fn beside_the_floor(table: &mut Table, count: u32, pause: Duration) -> String {
    let mut floor = Floor::new();
    let sample = |_| {
        thread::sleep(pause);
        (time_drop(table), floor.time())
    };
    let (drops, floors): (Vec<_>, Vec<_>) = (0..count).map(sample).unzip();
    compare(&drops, &floors)
}

fn compare(drops: &[Duration], floors: &[Duration]) -> String {
    let ratio = percentile(drops, 50).div_duration_f64(percentile(floors, 50));
    format!("{}; {ratio:.2} x the floor, whose {}", spread(drops), spread(floors))
}

pub fn one_table(scale: u32) {
    let (hosts, mut floor) = (builds::hosts(), Floor::new());
    let mut runs = Vec::new();
    for (build, host) in &hosts {
        let terminals = Table::over(|| builds::connect_as_terminal(host), "den");
        runs.push((format!("of terminals, {build}"), terminals, vec![], vec![]));
    }
    let in_the_clear = builds::hosts();
    for (build, host) in &in_the_clear {
        runs.push((format!("in the clear, {build}"), Table::new(host, "den"), vec![], vec![]));
    }
    for _ in 0..30 * scale {
        for (_, table, drops, floors) in &mut runs {
            for _ in 0..100 {
                drops.push(time_drop(table));
                floors.push(floor.time());
            }
        }
    }
    for (kind, _, drops, floors) in runs {
        println!("one table {kind}: {}", compare(&drops, &floors));
    }
}

pub fn beside_a_crowd(scale: u32) {
    let host = Host::new();
    let crowd = Crowd::start(&host, 1000, Some(Duration::from_secs(1) / scale), false);
    let (done, mut student) = (AtomicBool::new(false), Table::new(&host, "student"));
    thread::scope(|scope| {
        // Each review is of another opening, so that the engine's table cannot answer it.
        let reviews = scope.spawn(|| {
            let mut random = fastrand::Rng::with_seed(1);
            let review = |_: &u32| {
                while student.ann.state["status"] == "playing"
                    && student.ann.state["moves"].as_str().unwrap().len() < 12
                {
                    let column = random.u8(1..=7);
                    if student.ann.state["board"][0].as_str().unwrap().as_bytes()[usize::from(column) - 1] == b'.' {
                        student.play(&column.to_string());
                    }
                }
                if student.ann.state["status"] == "playing" {
                    student.ann.act("resign", json!({}));
                    student.both_pass(student.ann.rev()).unwrap();
                }
                let moves = student.ann.state["moves"].clone();
                student.ann.send(json!({"type": "lesson", "moves": moves, "names": ["Ann", "Bob"]}));
                student.ann.until("lesson");
                student.agree("new_round", json!({}));
                !done.load(Ordering::Relaxed)
            };
            (0..).take_while(review).count()
        });
        let (start, before) = (Instant::now(), crowd.drops());
        let figures = beside_the_floor(&mut Table::new(&host, "den"), 2000, Duration::from_millis(5));
        let rate = (crowd.drops() - before) as f64 / start.elapsed().as_secs_f64();
        done.store(true, Ordering::Relaxed);
        println!(
            "beside 1000 tables ({rate:.0} moves a second) and {} reviews: {figures}",
            reviews.join().unwrap() + 1
        );
    });
}

/// The builds take turns, so that both meet the same machine.
pub fn key_to_screen(scale: u32) {
    let mut builds: Vec<_> = builds::programs().map(|(build, program)| (build, program, Vec::new())).collect();
    for _ in 0..3 * scale {
        for (_, program, times) in &mut builds {
            times.extend(time_keys(program));
        }
    }
    for (build, _, times) in builds {
        let slowest = percentile(&times, 100);
        println!("key to the opponent's terminal, {build}: {}, slowest {slowest:.2?}", spread(&times));
    }
}

fn time_keys(program: &str) -> Vec<Duration> {
    let (data, address) = (scratch(), free_address());
    let mut host = Terminal::start_program(&[], program, data.path(), &["host", "--listen", &address]);
    host.sees("Waiting");
    let mut guest = Terminal::start_program(&[], program, data.path(), &["join", &address]);
    let time_key = |(earlier, column): (usize, char)| {
        let (mover, opponent) = if earlier % 2 == 0 { (&mut host, &mut guest) } else { (&mut guest, &mut host) };
        mover.sees("Your turn");
        // A person's pace: the last disc has landed. The same key twice at this pace may still be a held one.
        while opponent.arrivals.recv_timeout(Duration::from_millis(400)).is_ok() {}
        let start = Instant::now();
        mover.press(&column.to_string());
        opponent.arrivals.recv().unwrap() - start
    };
    DRAW.chars().enumerate().map(time_key).collect()
}
