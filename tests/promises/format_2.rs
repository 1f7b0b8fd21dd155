//! Two machines' data folders and exports in format 2. `tests/data/format-2/make.mjs` says what was played.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::builds::{records, today};
use crate::observe::*;
use crate::support::*;

/// Each machine's name in `facts.json`, and how the names of its files begin.
const MACHINES: [(&str, &str); 2] = [("home", ""), ("away", "away-")];

fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-2").join(file)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A host's `id`, `code` and `tables`, with the `secrets` in its own folder and the `guest_secrets` in the other.
fn facts(machine: &str) -> Value {
    read_json(&sample("facts.json"))[machine].take()
}

/// Not started.
fn host_with(folder: &str) -> Host {
    let host = today().unstarted_host();
    unpack_sample(&format!("format-2/{folder}"), &host.data);
    host
}

#[track_caller]
fn assert_serves_the_tables(host: &Host, facts: &Value) {
    assert_eq!(Wire::connect(&host.address).hello["host"], facts["id"]);
    for table in facts["tables"].as_array().unwrap() {
        // A stored game is shown only to its players.
        let name = table["players"][0]["name"].as_str().unwrap();
        let secret = facts["guest_secrets"].get(name).unwrap_or(&facts["secrets"][name]);
        let player = Wire::join(host, name, json!({"table": table["table"], "secret": secret}));
        assert_holds(&player.state, table, "a table");
    }
}

/// The rounds that were played at that host. Format 2 makes up the others, and calls a loss on time a resignation.
fn played_rounds(export: &str) -> Vec<Value> {
    let is_played = |record: &Value| record["type"] == "round" && record["stand_in"] != true;
    let summary = |round: Value| {
        let result = &round["result"];
        let reason = if round["on_time"] == true { &json!("time") } else { &result["reason"] };
        json!([round["table"], round["number"], round["moves"], result["winner"], reason, result["moves"]])
    };
    records(export).into_iter().filter(is_played).map(summary).collect()
}

#[track_caller]
fn assert_exports_the_rounds(data: &Path, arguments: &[&str], file: &str) {
    let wanted = played_rounds(&fs::read_to_string(sample(file)).unwrap());
    assert_eq!(played_rounds(&today().pipe(data, arguments, "")), wanted, "{file}");
}

#[track_caller]
fn assert_nothing_was_set_aside(folder: &Path) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        assert!(!path.to_string_lossy().contains(".damaged"), "{}", path.display());
        if path.is_dir() {
            assert_nothing_was_set_aside(&path);
        }
    }
}

fn latest_round(data: &Path) -> Value {
    today().history(data).as_array().unwrap().last().unwrap().clone()
}

#[test]
fn each_host_has_every_table_and_round() {
    for (machine, prefix) in MACHINES {
        let mut host = host_with(&format!("{prefix}folder.tar.gz"));
        for _start in 0..2 {
            host.start();
            assert_serves_the_tables(&host, &facts(machine));
            host.kill();
        }
        assert_exports_the_rounds(&host.data, &["export"], &format!("{prefix}host.jsonl"));
    }
}

#[test]
fn the_exports_are_imported_whole() {
    for (machine, prefix) in MACHINES {
        let (mut host, file) = (today().unstarted_host(), format!("{prefix}host.jsonl"));
        today().pipe(&host.data, &["import", sample(&file).to_str().unwrap()], "");
        assert_exports_the_rounds(&host.data, &["export"], &file);
        host.start();
        assert_serves_the_tables(&host, &facts(machine));
    }
    let data = scratch();
    today().pipe(data.path(), &["import", "--solo", sample("solo.jsonl").to_str().unwrap()], "");
    assert_exports_the_rounds(data.path(), &["export", "--solo"], "solo.jsonl");
}

#[test]
fn a_folder_and_its_export_are_migrated_alike() {
    for prefix in ["", "away-", "forks-"] {
        let (mut host, data) = (host_with(&format!("{prefix}folder.tar.gz")), scratch());
        host.start();
        host.kill();
        today().pipe(data.path(), &["import", sample(&format!("{prefix}host.jsonl")).to_str().unwrap()], "");
        let [migrated, imported] = [&host.data, data.path()].map(|data| records(&today().pipe(data, &["export"], "")));
        assert_eq!(migrated[1..], imported[1..], "{prefix}");
    }
}

#[test]
fn each_secret_has_its_seat_and_the_code_still_admits() {
    let (mut host, facts) = (host_with("folder.tar.gz"), facts("home"));
    host.flags.push("--private".into());
    host.start();
    let state_for = |name: &str, table: &str, secrets: &str| {
        Wire::join(&host, name, json!({"table": table, "secret": facts[secrets][name]})).state
    };
    for (name, table, secrets, side) in [
        ("Zoë", "den", "secrets", 1),
        ("Bob", "den", "guest_secrets", 2),
        ("Kim", "porch", "guest_secrets", 1),
        ("Max", "porch", "guest_secrets", 2),
        ("Ada", "blitz", "secrets", 1),
        ("Ben", "blitz", "guest_secrets", 2),
    ] {
        assert_eq!(state_for(name, table, secrets)["you"], side, "{name}");
    }
    // Eve has never played, and Kim's seat has left this machine. Both need the code, and only Eve has a seat.
    for (name, table, secrets, side) in
        [("Eve", "shed", "guest_secrets", json!(1)), ("Kim", "porch", "secrets", json!(null))]
    {
        let mut join = json!({"table": table, "secret": facts[secrets][name]});
        let mut without_the_code = Wire::connect(&host.address);
        without_the_code.send_join(name, join.clone());
        without_the_code.refused("code_required");
        join["code"] = facts["code"].clone();
        assert_eq!(Wire::join(&host, name, join).state["you"], side, "{name}");
    }
    let _zoe = Wire::join(&host, "Zoë", json!({"table": "den", "secret": facts["secrets"]["Zoë"]}));
    let newcomer = Wire::join(&host, "Eye", json!({"table": "den", "watch": true, "code": facts["code"]}));
    assert_eq!(newcomer.state["moves"], "445");
}

#[test]
fn both_terminals_go_on_with_the_carried_match() {
    let (home, away) = (host_with("folder.tar.gz"), host_with("away-folder.tar.gz"));
    let mut zoe = today().lines(&home.data, &["host", "--listen", &home.address]);
    zoe.hears("den");
    assert_eq!(Wire::connect(&home.address).hello["private"], true);
    let mut bob = today().lines(&away.data, &["join", &home.address, "--name", "Bob"]);
    bob.hears("den");
    for (bobs, zoes) in [("5", "6"), ("6", "7")] {
        types(&mut bob, bobs);
        printed(&mut bob);
        types(&mut zoe, zoes);
        printed(&mut zoe);
    }
    let won = json!({"table": "den", "round": 6, "players": ["Zoë", "Bob"], "moves": "4455667", "winner": 1});
    types(&mut bob, "status");
    printed(&mut bob);
    for data in [&home.data, &away.data] {
        assert_holds(&latest_round(data), &won, "the latest round");
        assert_nothing_was_set_aside(data);
    }
}

#[test]
fn a_kept_game_goes_on_at_a_new_host() {
    let (home, host) = (host_with("folder.tar.gz"), today().host());
    let mut zoe = join(&today(), &host, &home.data, "Zoë", "loft");
    let mut li = Wire::join(&host, "李雷", json!({"table": "loft", "agrees": true}));
    types(&mut zoe, "continue");
    let attic = &facts("away")["tables"][1];
    let kept = ["game", "round", "moves", "players", "total_moves"].map(|field| (field.into(), attic[field].clone()));
    reaches(&mut li, Value::Object(kept.into_iter().collect()));
    assert_nothing_was_set_aside(&home.data);
}

#[test]
fn each_history_has_every_round() {
    for (_, prefix) in MACHINES {
        let host = host_with(&format!("{prefix}folder.tar.gz"));
        let wanted = read_json(&sample(&format!("{prefix}history.json")));
        assert_holds(&today().history(&host.data), &wanted, "the history");
    }
}

#[test]
fn what_a_host_hands_over_doubles_no_round_of_a_history() {
    let (mut home, away) = (host_with("folder.tar.gz"), host_with("away-folder.tar.gz"));
    home.start();
    for (data, name, prefix) in [(&home.data, "Zoë", ""), (&away.data, "Bob", "away-")] {
        today().pipe(data, &["join", &home.address, "--name", name], "tables,tables");
        let wanted = read_json(&sample(&format!("{prefix}history.json")));
        assert_holds(&today().history(data), &wanted, name);
    }
}

#[test]
fn a_round_that_an_undo_has_reopened_still_counts_once() {
    let (mut home, away) = (host_with("folder.tar.gz"), host_with("away-folder.tar.gz"));
    home.start();
    for (name, column) in [("Kim", "3"), ("Max", "2")] {
        today().pipe(&away.data, &["join", &home.address, "--name", name], column);
    }
    let history = today().history(&away.data);
    let at_the_porch = history.as_array().unwrap().iter().filter(|round| round["table"] == "porch");
    assert_eq!(at_the_porch.map(|round| &round["moves"]).collect::<Vec<_>>(), ["3", "12121232"]);
}

#[test]
fn solo_games_go_on_under_the_saved_names_and_level() {
    let data = &host_with("folder.tar.gz").data;
    assert_exports_the_rounds(data, &["export", "--solo"], "solo.jsonl");
    today().pipe(data, &["local"], "6,resign,yes");
    let here = json!({"round": 2, "players": ["Lee", "Zoë"], "moves": "4456", "winner": 2});
    assert_holds(&latest_round(data), &here, "at one keyboard");
    today().pipe(data, &["play"], "resign,yes");
    let computer = json!({"round": 2, "players": ["Zoë", "Computer (Club)"], "moves": "34", "winner": 2});
    assert_holds(&latest_round(data), &computer, "against the computer");
    let history = today().history(data);
    let against_it = history.as_array().unwrap().iter().filter(|round| round["computer"] == 2);
    assert_eq!(Vec::from_iter(against_it.map(|round| &round["round"])), [1, 2]);
}

#[test]
fn every_setting_survives_a_change_to_another() {
    let data = &host_with("folder.tar.gz").data;
    let file = data.join("client/settings.json");
    let mut settings = read_json(&file);
    today().pipe(data, &[], "settings,second player here,Sam,back,quit");
    settings["partner"] = "Sam".into();
    // They have gone into the person's id.
    settings.as_object_mut().unwrap().remove("former_names");
    assert_holds(&read_json(&file), &settings, "the settings");
}

#[test]
fn the_missed_puzzle_comes_back_after_three_others() {
    let data = &host_with("folder.tar.gz").data;
    // A puzzle counts once it is tried, and any column may be full.
    let script = "1,2,3,4,5,6,7,next,".repeat(3) + "quit";
    let heard = today().pipe(data, &["practice", "--name", "Zoë"], &script);
    let puzzles: Vec<_> = heard.lines().filter(|line| line.starts_with("Moves: ")).collect();
    assert_eq!(puzzles.iter().position(|&moves| moves == "Moves: 121212."), Some(3), "{heard}");
    assert_nothing_was_set_aside(data);
}
