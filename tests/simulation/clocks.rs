//! The clock's rules, one at a time, to the millisecond.

use std::time::Duration;

use four_protocol::{Reply, Request};
use four_server::internals::{ConnId, Effect, Input, Lobby, Now, Origin, Outgoing};
use serde_json::{Value, json};

use crate::host::{Disk, setup};

const ANN: ConnId = 1;
const BOB: ConnId = 2;
const WATCHER: ConnId = 3;

/// Ann and Bob with 20 s and an increment of 2 s, after a disc each. They are bots, which only answer pings.
struct Timed {
    lobby: Lobby,
    now: Duration,
    /// Those who answer pings.
    live: Vec<ConnId>,
    disk_works: bool,
    disk: Disk,
    /// The watcher's last.
    state: Value,
    errors: Vec<Value>,
}

impl Timed {
    fn new() -> Self {
        let (now, live, disk, state, errors) = Default::default();
        let lobby = Lobby::new(Vec::new(), setup(0, 0, None));
        let mut timed = Self { lobby, now, live, disk_works: true, disk, state, errors };
        timed.everyone_joins();
        timed.agree(json!({"type": "match", "clock": {"seconds": 20, "increment": 2}}));
        for conn in [ANN, BOB] {
            timed.wait(60_000);
            timed.drop_disc(conn);
        }
        timed
    }

    fn everyone_joins(&mut self) {
        [(ANN, "Ann"), (BOB, "Bob"), (WATCHER, "Eve")].into_iter().for_each(|(conn, name)| self.join(conn, name));
    }

    fn join(&mut self, conn: ConnId, name: &str) {
        self.live.push(conn);
        self.feed(Input::Opened { conn, origin: Origin::Process });
        self.ask(conn, json!({"type": "join", "protocol": 1, "secret": name.repeat(6), "name": name, "table": "den"}));
    }

    fn ask(&mut self, conn: ConnId, mut request: Value) {
        request["rev"] = self.state["rev"].clone();
        self.feed(Input::Request { conn, request: Request::parse(&request.to_string()).unwrap().into() });
    }

    fn agree(&mut self, request: Value) {
        self.ask(ANN, request.clone());
        self.ask(BOB, request);
    }

    fn drop_disc(&mut self, conn: ConnId) {
        self.ask(conn, json!({"type": "drop", "column": 4}));
    }

    fn go_silent(&mut self, conn: ConnId) {
        self.live.retain(|&live| live != conn);
    }

    /// Answers the ping that has waited.
    fn come_back(&mut self, conn: ConnId) {
        self.live.push(conn);
        self.feed(Input::Pong { conn });
    }

    fn wait(&mut self, ms: u64) {
        let end = self.now + Duration::from_millis(ms);
        while self.now < end {
            self.now = self.lobby.next_alarm().unwrap_or(end).clamp(self.now, end);
            self.feed(Input::Alarm);
        }
    }

    fn feed(&mut self, input: Input) {
        let mut answers = Vec::new();
        for effect in self.lobby.handle(input, Now { time: self.now, date: 0 }) {
            match effect {
                Effect::Send(conn, Outgoing::Reply(reply)) => match *reply {
                    Reply::State(state) if conn == WATCHER => self.state = json!(state),
                    Reply::Error(refusal) => self.errors.push(json!(refusal.code)),
                    _ => {}
                },
                Effect::Save(table, save) => {
                    if self.disk_works {
                        self.disk.write(&save);
                    }
                    answers.push(Input::Saved { table, durable: self.disk_works });
                }
                Effect::Send(conn, Outgoing::Probe) if self.live.contains(&conn) => answers.push(Input::Pong { conn }),
                _ => {}
            }
        }
        answers.into_iter().for_each(|answer| self.feed(answer));
    }

    fn restart(&mut self) {
        self.lobby = Lobby::new(self.disk.games.values().cloned().collect(), setup(0, 1, None));
        self.wait(3_600_000);
        self.everyone_joins();
    }

    /// Both times, whose runs, and the reason of the result.
    #[track_caller]
    fn shows(&self, expected: Value) {
        let clock = &self.state["clock"];
        assert_eq!(json!([clock["left_ms"], clock["running"], self.state["result"]["reason"]]), expected);
    }
}

#[test]
fn the_first_discs_are_free_and_later_ones_earn_the_increment() {
    let mut timed = Timed::new();
    timed.shows(json!([[20_000, 20_000], 1, null]));
    timed.wait(4321);
    timed.drop_disc(ANN);
    timed.shows(json!([[17_679, 20_000], 2, null]));
}

#[test]
fn the_flag_falls_on_the_millisecond() {
    let mut timed = Timed::new();
    timed.wait(19_999);
    timed.shows(json!([[20_000, 20_000], 1, null]));
    timed.wait(1);
    timed.shows(json!([[0, 20_000], null, "time"]));
}

#[test]
fn a_drop_is_in_time_or_it_is_refused() {
    for (ms, shown, errors) in [
        (19_999, json!([[2001, 20_000], 2, null]), json!([])),
        (20_000, json!([[0, 20_000], null, "time"]), json!(["stale"])),
    ] {
        let mut timed = Timed::new();
        timed.wait(19_900);
        timed.now += Duration::from_millis(ms - 19_900);
        timed.drop_disc(ANN);
        timed.shows(shown);
        assert_eq!(json!(timed.errors), errors);
    }
}

#[derive(Clone, Copy, Debug)]
enum Stall {
    Player(ConnId),
    Host,
}

#[test]
fn a_stall_of_any_length_on_either_side_costs_at_most_a_second() {
    for stall in [Stall::Player(ANN), Stall::Player(BOB), Stall::Host] {
        for length in (0..1500).step_by(70).chain((1500..12_000).step_by(1500)).chain([3_600_000]) {
            let mut timed = Timed::new();
            timed.wait(18_100);
            match stall {
                Stall::Player(conn) => {
                    timed.go_silent(conn);
                    timed.wait(length);
                    let pause = json!({"why": "silent", "player": conn});
                    assert!(length < 1000 || timed.state["clock"]["pause"] == pause, "{stall:?} for {length} ms");
                    timed.come_back(conn);
                }
                Stall::Host => timed.now += Duration::from_millis(length),
            }
            timed.drop_disc(ANN);
            let left = timed.state["clock"]["left_ms"][0].as_u64().unwrap() - 2000;
            assert!(timed.errors.is_empty() && (900..=2150).contains(&left), "{stall:?} for {length} ms left {left}");
        }
    }
}

#[test]
fn the_time_to_notice_silence_is_given_back_even_past_the_flag() {
    let mut timed = Timed::new();
    timed.wait(19_500);
    timed.go_silent(ANN);
    timed.wait(10_000);
    timed.feed(Input::Closed { conn: ANN });
    timed.shows(json!([[500, 20_000], null, null]));
    timed.wait(600_000);
    timed.join(4, "Ann");
    timed.shows(json!([[500, 20_000], 1, null]));
}

#[test]
fn a_pause_or_a_stop_is_saved_and_a_kill_gives_back_a_few_seconds() {
    for (last_input, left) in [(Input::Closed { conn: BOB }, 13_000), (Input::Stopping, 13_000), (Input::Alarm, 15_000)]
    {
        let mut timed = Timed::new();
        timed.wait(7000);
        timed.feed(last_input);
        timed.restart();
        timed.shows(json!([[left, 20_000], 1, null]));
    }
}

#[test]
fn an_undo_gains_no_time() {
    let mut timed = Timed::new();
    for conn in [ANN, BOB] {
        timed.wait(3000);
        timed.drop_disc(conn);
    }
    timed.wait(500);
    timed.agree(json!({"type": "undo", "discs": 2}));
    timed.shows(json!([[16_500, 17_000], 1, null]));
}

#[test]
fn nobody_loses_on_time_while_the_host_cannot_save() {
    let mut timed = Timed::new();
    timed.wait(5000);
    timed.disk_works = false;
    timed.drop_disc(ANN);
    timed.wait(60_000);
    timed.shows(json!([[15_000, 20_000], null, null]));
    assert_eq!(timed.state["clock"]["pause"], json!({"why": "disk"}));
    timed.disk_works = true;
    timed.wait(1000);
    timed.shows(json!([[15_000, 20_000], 1, null]));
}
