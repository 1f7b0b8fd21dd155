//! A data folder and the exports that the release wrote. `tests/data/format-1/make` says what was played.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::builds::{records, today};
use crate::observe::*;
use crate::support::*;

fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1").join(file)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn released_export(file: &str) -> Vec<Value> {
    records(&fs::read_to_string(sample(file)).unwrap())
}

/// Not started, and with the released folder as its own.
fn host_with_the_folder() -> Host {
    let host = today().unstarted_host();
    unpack_sample("format-1/folder.tar.gz", &host.data);
    host
}

/// A stored game is shown only to its players. These secrets are in the folder's `client/identities`.
fn player_at(host: &Host, table: &str) -> Wire {
    let (name, secret) = match table {
        "den" => ("Zoë", "db213fbfdd6319357a4b141c8438fd4f"),
        "Den" => ("bob", "c8dd984527c7304dfb8e8ffeb816951c"),
        "attic" => ("Kim", "6d81bde83667a7e1260798aee470bb3b"),
        _ => ("Max", "10f1434e5dbcfaeb19b7893f81879398"),
    };
    Wire::join(host, name, json!({"table": table, "secret": secret}))
}

#[track_caller]
fn assert_serves_the_tables(host: &Host) {
    assert_eq!(Wire::connect(&host.address).hello["host"], released_export("host.jsonl")[0]["id"]);
    let tables = [
        json!({
            "table": "den", "round": 4, "moves": "1212123", "turn": 2, "total_moves": 59, "draws": 1, "hints": false,
            "players": [{"name": "Bob", "wins": 1}, {"name": "Zoë", "wins": 2}],
            "result": {"winner": 2, "reason": "line"},
        }),
        json!({"table": "Den", "round": 1, "moves": "76", "players": [{"name": "bob"}, {"name": "李雷"}]}),
        json!({
            "table": "attic", "moves": "3", "players": [{"name": "Kim", "wins": 1}, {"wins": 0}],
            "result": {"winner": 1, "reason": "resigned"},
        }),
        json!({"table": "porch", "status": "waiting", "players": [{"name": "Max"}, null]}),
    ];
    for table in tables {
        assert_holds(&player_at(host, table["table"].as_str().unwrap()).state, &table, "a table");
    }
}

/// The header is left out: a later export may have a later format.
#[track_caller]
fn assert_exports_the_same(data: &Path, arguments: &[&str], file: &str) {
    let games = |export: Vec<Value>| -> Value {
        export.into_iter().filter(|record| record["type"] == "table" || record["type"] == "round").collect()
    };
    let mut wanted = games(released_export(file));
    let computer = &mut wanted[0]["seats"][1];
    // It sat down with a secret, and is now played by the host.
    if computer["name"] == "Computer (Club)" {
        computer["secret_sha256"] = Value::Null;
        computer["lock"] = json!({"computer": {"level": 3}});
    }
    assert_holds(&games(records(&today().pipe(data, arguments, ""))), &wanted, file);
}

#[test]
fn the_host_has_every_table_seat_and_result() {
    let mut host = host_with_the_folder();
    host.start();
    assert_serves_the_tables(&host);
    host.kill();
    assert_exports_the_same(&host.data, &["export"], "host.jsonl");
    assert_exports_the_same(&host.data, &["export", "--solo"], "solo.jsonl");
}

#[test]
fn each_identity_gets_its_own_seat_without_the_code() {
    let mut host = host_with_the_folder();
    let code = fs::read_to_string(host.data.join("host/code")).unwrap();
    host.flags.push("--private".into());
    host.start();
    for (name, table, seat) in
        [("Zoë", "den", 1), ("Bob", "den", 0), ("bob", "Den", 0), ("李雷", "Den", 1), ("Kim", "attic", 0)]
    {
        let mut client = today().lines(&host.data, &["join", &host.address, "--name", name]);
        client.hears(table);
        let mut watcher = Wire::join(&host, "Eye", json!({"table": table, "watch": true, "code": code.trim()}));
        let state = watcher.sees(|state| state["players"][seat]["online"] == true);
        assert_eq!(state["players"][seat]["name"], name);
    }
}

#[test]
fn the_hosting_player_resumes_in_private_and_finishes_the_round() {
    let host = host_with_the_folder();
    let mut zoe = today().lines(&host.data, &["host", "--listen", &host.address]);
    zoe.hears("den");
    assert_eq!(Wire::connect(&host.address).hello["private"], true);
    printed(zoe.say("7"));
    today().pipe(&host.data, &["join", &host.address, "--name", "Bob"], "1");
    let history = today().history(&host.data);
    let won = json!({"table": "den", "round": 4, "players": ["Bob", "Zoë"], "moves": "121212371", "winner": 1});
    assert_holds(history.as_array().unwrap().last().unwrap(), &won, "the latest round");
}

#[test]
fn solo_games_go_on_under_the_saved_names_and_level() {
    let host = host_with_the_folder();
    today().pipe(&host.data, &["local"], "6,resign,yes");
    today().pipe(&host.data, &["play"], "resign,yes");
    let history = today().history(&host.data);
    let [.., here, computer] = &history.as_array().unwrap()[..] else { panic!("too few rounds in {history}") };
    assert_holds(here, &json!({"round": 2, "players": ["Lee", "Zoë"], "moves": "4456", "winner": 2}), "here");
    let saved = released_export("solo.jsonl").into_iter().rfind(|record| record["table"] == "computer-3").unwrap();
    assert_holds(computer, &json!({"table": "computer-3", "round": 2, "moves": saved["moves"]}), "the computer");
}

#[test]
fn every_setting_survives_a_change_to_another() {
    let host = host_with_the_folder();
    let file = host.data.join("client/settings.json");
    let mut settings = read_json(&file);
    today().pipe(&host.data, &[], "settings,second player here,Sam,back,quit");
    settings["partner"] = "Sam".into();
    assert_holds(&read_json(&file), &settings, "the settings");
}

#[test]
fn the_history_has_every_round() {
    let host = host_with_the_folder();
    assert_holds(&today().history(&host.data), &read_json(&sample("history.json")), "the history");
}

#[test]
fn the_exports_are_imported_whole() {
    let mut host = today().unstarted_host();
    today().pipe(&host.data, &["import", sample("host.jsonl").to_str().unwrap()], "");
    today().pipe(&host.data, &["import", "--solo", sample("solo.jsonl").to_str().unwrap()], "");
    assert_exports_the_same(&host.data, &["export"], "host.jsonl");
    assert_exports_the_same(&host.data, &["export", "--solo"], "solo.jsonl");
    host.start();
    assert_serves_the_tables(&host);
}
