//! Starting, and moving, with an empty store, a long history and many tables.

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::crowd::Crowd;
use crate::latency::beside_the_floor;
use crate::percentile;
use crate::support::*;

/// Until `four host` has drawn a frame, which it does only once it has its seat.
fn time_start(data: &Path) -> Duration {
    let address = free_address();
    let start = Instant::now();
    let mut host = Terminal::start(data, &["host", "--listen", &address]);
    host.sees("q quit");
    let time = host.arrivals.try_iter().last().unwrap() - start;
    assert_eq!(host.press("q").exit_code(), 0);
    time
}

fn median_start(data: impl Fn() -> std::path::PathBuf) -> Duration {
    percentile(&(0..9).map(|_| time_start(&data())).collect::<Vec<_>>(), 50)
}

/// Replaces the one table in `export` with that many, and its one drawn round with `rounds` at each.
fn multiplied(export: &str, tables: u64, rounds: u64) -> String {
    let lines: Vec<serde_json::Value> = export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [host, mut table, mut round, _end] = lines.try_into().unwrap();
    (table["draws"], table["total_moves"], table["rev"]) = (json!(rounds), json!(rounds * 42), json!(rounds * 43));
    let mut text = format!("{host}\n");
    for copy in 0..tables {
        if copy > 0 {
            (table["name"], round["table"]) = (json!(copy.to_string()), json!(copy.to_string()));
            table["game"] = json!(format!("{copy:016x}"));
            for seat in 0..2 {
                table["seats"][seat]["person"] = json!(format!("{copy:015x}{seat}"));
                table["seats"][seat]["secret_sha256"] = json!(format!("{copy:063x}{seat}"));
            }
        }
        writeln!(text, "{table}").unwrap();
        for number in 1..=rounds {
            round["number"] = json!(number);
            round["result"]["id"] = json!(format!("{:016x}", copy * rounds + number));
            writeln!(text, "{round}").unwrap();
        }
    }
    text + &json!({"type": "end", "tables": tables, "rounds": tables * rounds}).to_string()
}

/// A stopped host with one drawn round, and its export.
fn after_one_round() -> (Host, String) {
    let mut host = Host::new();
    Table::new(&host, "den").play(DRAW);
    host.stop();
    let export = output_of(&host.data, &["export"], "");
    (host, export)
}

pub fn with_many_tables(scale: u32) {
    // One is left for the hosting player.
    let (tables, mut host) = (10_000 * u64::from(scale) - 1, Host::unstarted(&[]));
    output_of(&host.data, &["import", "-"], multiplied(&after_one_round().1, tables, 1));
    let start = median_start(|| host.data.clone());
    host.start();
    println!("start to first frame, {tables} tables: {start:.1?}, {} MiB", host.resident_kib() / 1024);
}

fn report_moves(host: &Host, after: u64) {
    let mut table = Table::new(host, "den");
    let size = table.ann.state.to_string().len();
    println!(
        "after {after} rounds: snapshot {size} bytes; a move: {}",
        beside_the_floor(&mut table, 1000, Duration::ZERO)
    );
}

pub fn with_many_rounds(scale: u32) {
    let (rounds, folder) = (100_000 * u64::from(scale), scratch());
    println!(
        "start to first frame, new data folder: {:.1?}",
        median_start(|| folder.path().join(fastrand::u64(..).to_string()))
    );
    let (mut host, export) = after_one_round();
    println!("start to first frame, 1 round: {:.1?}", median_start(|| host.data.clone()));
    host.start();
    report_moves(&host, 1);

    let mut host = Host::unstarted(&["--max-rate", "0"]);
    output_of(&host.data, &["import", "-"], multiplied(&export, 1, rounds));
    println!("start to first frame, {rounds} rounds, the first after the import: {:.1?}", time_start(&host.data));
    println!("start to first frame, {rounds} rounds: {:.1?}", median_start(|| host.data.clone()));
    for (stop, how) in [(Host::stop as fn(&mut Host), "a long run"), (Host::kill, "kill -9")] {
        host.start();
        if how == "a long run" {
            report_moves(&host, rounds);
            let crowd = Crowd::start(&host, 200, None, false);
            while crowd.drops() < 200_000 {
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        Table::new(&host, "den").agree("new_round", json!({}));
        let stopping = Instant::now();
        stop(&mut host);
        let stopping = stopping.elapsed();
        println!(
            "start to first frame, {rounds} rounds, the first after {how}: {:.1?} (stopping took {stopping:.0?})",
            time_start(&host.data)
        );
    }
}
