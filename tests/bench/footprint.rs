//! Memory, descriptors, disk and idle CPU.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::thread::{self, sleep};
use std::time::Duration;

use serde_json::json;

use crate::builds;
use crate::crowd::Crowd;
use crate::support::*;

const WATCH: Duration = Duration::from_secs(15);

pub fn idle(scale: u32) {
    let (host, data) = (Host::new(), scratch());
    let mut players = [(); 2].map(|()| Terminal::start(data.path(), &["join", &host.address]));
    players.iter_mut().for_each(|player| _ = player.sees("turn"));
    let elsewhere = scratch();
    let mut inviting = Terminal::start(elsewhere.path(), &["host", "--listen", &free_address()]);
    inviting.sees("Waiting");
    let pids = [host.pid(), players[0].pid(), inviting.pid()];
    let before = pids.map(cpu_time);
    sleep(WATCH);
    let [host_share, client_share, inviting_share] =
        [0, 1, 2].map(|i| 100.0 * cpu_time(pids[i]).saturating_sub(before[i]).div_duration_f64(WATCH));
    let resting = host.resident_kib();
    println!(
        "idle: host {host_share:.3}% CPU, client {client_share:.3}% CPU, waiting `four host` {inviting_share:.3}% CPU"
    );

    let tables = (500 * scale).min(2000);
    let _crowd = Crowd::start(&host, tables, Some(Duration::from_secs(1)), false);
    sleep(Duration::from_secs(4));
    println!(
        "each of {} more connections, with its share of a table: {:.1} KiB",
        2 * tables,
        (host.resident_kib() - resting) as f64 / f64::from(2 * tables)
    );
}

/// A host with two seated players: idle, after a hint that needs a search, and a minute later.
pub fn around_a_search(_scale: u32) {
    thread::scope(|scope| {
        for (build, host) in builds::hosts() {
            scope.spawn(move || {
                let mebibytes = || host.resident_kib() as f64 / 1024.0;
                let mut table = Table::new(&host, "den");
                table.play("4444441177");
                stay(&mut table, Duration::from_secs(8));
                let idle = mebibytes();
                table.ann.act("hint", json!({}));
                table.ann.until("hint");
                let searched = mebibytes();
                stay(&mut table, Duration::from_secs(60));
                let later = mebibytes();
                println!(
                    "memory, {build}: idle {idle:.1} MiB, after a search {searched:.1}, a minute later {later:.1}"
                );
            });
        }
    });
}

/// Lets time pass, with enough signs of life to keep both players online.
fn stay(table: &mut Table, time: Duration) {
    for _ in 0..time.as_secs() {
        sleep(Duration::from_secs(1));
        for player in [&mut table.ann, &mut table.bob] {
            player.send(json!({"type": "ping"}));
            player.until("pong");
        }
    }
}

/// An hour of 20 tables that each move ten times a second and reconnect once a second.
pub fn soak(_scale: u32) {
    let host = Host::new();
    let crowd = Crowd::start(&host, 20, Some(Duration::from_millis(100)), true);
    for minutes in (5..=60).step_by(5) {
        sleep(Duration::from_secs(300));
        let rounds = crowd.drops() / DRAW.len() as u64;
        let descriptors = fs::read_dir(format!("/proc/{}/fd", host.pid())).unwrap().count();
        let disk = fs::metadata(host.data.join("host/store/sled/db")).unwrap().blocks() * 512;
        println!(
            "{minutes} min: {rounds} rounds, {} KiB resident, {descriptors} descriptors, store {} KiB, {} bytes a round",
            host.resident_kib(),
            disk / 1024,
            disk / rounds
        );
    }
}
