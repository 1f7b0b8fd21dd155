//! A game that format 2 split in two. `tests/data/format-2/make-forks.mjs` says what was played.

use std::fs;

use serde_json::{Value, json};

use crate::builds::{records, today};
use crate::support::*;

const EXPORT: &str = include_str!("../data/format-2/forks-host.jsonl");
const HOST: &str = "70870d9d9939f426";
const ORIGINAL: &str = "9df59f436177a3c0";
const FORK: &str = "da7f0aff89f8c422";

/// A round that Ann saw end: the game's id at that time, the round's number and its moves.
type Seen = (&'static str, u64, &'static str);
const FIRST: Seen = (ORIGINAL, 1, "1212121");
const SECOND_HERE: Seen = (ORIGINAL, 2, "1212121");
const SECOND_AWAY: Seen = (ORIGINAL, 2, "12121232");
const THIRD: Seen = (ORIGINAL, 3, "4455667");

/// Ann's totals once the host in `export` has handed her its rounds.
fn totals(export: &str, seen: [Seen; 4]) -> String {
    let (mut host, data) = (today().unstarted_host(), scratch());
    let file = data.path().join("export.jsonl");
    fs::write(&file, export).unwrap();
    today().pipe(&host.data, &["import", file.to_str().unwrap()], "");
    host.start();
    let line = |(run, (game, round, moves)): (usize, Seen)| {
        let line = json!({
            "date": "2026-01-02T03:04:05Z", "host": HOST, "table": "den", "game": game, "round": round, "rev": 1,
            "run": run, "players": ["Ann", "Bob"], "you": 1, "winner": 2 - moves.len() % 2, "reason": "line",
            "moves": moves, "winning": [],
        });
        format!("{line}\n")
    };
    let secrets = data.path().join("client/identities").join(HOST);
    fs::create_dir_all(&secrets).unwrap();
    fs::write(secrets.join("1.json"), json!({"name": "Ann", "secret": "the long secret of Ann"}).to_string()).unwrap();
    fs::write(data.path().join("client/history.jsonl"), String::from_iter(seen.into_iter().enumerate().map(line)))
        .unwrap();
    today().pipe(data.path(), &["join", &host.address, "--name", "Ann"], "tables,tables");
    today().pipe(data.path(), &["history", "--totals"], "")
}

const TOTALS: &str = "Ann 3, Bob 1, 0 draws\n";

#[test]
fn a_round_that_ended_in_two_ways_counts_twice_whichever_was_seen_last() {
    assert_eq!(totals(EXPORT, [FIRST, SECOND_HERE, THIRD, SECOND_AWAY]), TOTALS);
    assert_eq!(totals(EXPORT, [FIRST, SECOND_AWAY, SECOND_HERE, THIRD]), TOTALS);
}

#[test]
fn a_round_that_was_played_after_the_split_counts_once() {
    assert_eq!(totals(EXPORT, [FIRST, SECOND_HERE, SECOND_AWAY, (FORK, 3, "4455667")]), TOTALS);
}

#[test]
fn the_rounds_of_a_fork_whose_name_was_cut_short_count_once() {
    let name = "d".repeat(32);
    let export = EXPORT.replace("den (kept)", &format!("{} (kept)", &name[..25])).replace("den", &name);
    let mut lines = records(&export);
    // As format 2 sorted them, the fork's table and its three rounds come first.
    lines[1..8].rotate_right(4);
    let export = lines.iter().map(Value::to_string).collect::<Vec<_>>().join("\n");
    assert_eq!(totals(&export, [FIRST, SECOND_HERE, THIRD, SECOND_AWAY]), TOTALS);
}
