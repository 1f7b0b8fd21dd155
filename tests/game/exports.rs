//! Export, import, the host's own backup, and data from other versions.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// What format 1 wrote for [`play_sample`]. Every later version must read it.
const EXPORT: &str = include_str!("../data/format-1/small.jsonl");
const FOLDER: &str = "format-1/small-folder.tar.gz";

fn play_sample(host: &Host) -> Value {
    let mut table = Table::new(host, "den");
    table.play(DRAW);
    table.agree("new_round", json!({"swap": true}));
    table.play("44");
    table.ann.act("resign", json!({}));
    table.both_pass(45).unwrap();
    table.agree("new_round", json!({}));
    table.play("1212121");
    table.agree("undo", json!({}));
    Wire::join(host, "Zoë", json!({"table": "李雷"}));
    table.ann.stored()
}

fn assert_holds_the_sample(host: &Host) {
    let state = Table::new(host, "den").ann.state;
    let facts = json!([
        state["you"],
        state["round"],
        state["moves"],
        state["total_moves"],
        state["draws"],
        state["players"][0]["name"],
        state["players"][0]["wins"],
        state["result"]["winner"],
        state["result"]["reason"]
    ]);
    assert_eq!(facts, json!([2, 3, "121212", 51, 1, "Bob", 2, 1, "line"]));
    assert_eq!(Wire::join(host, "Zoë", json!({"table": "李雷"})).state["you"], 1);
}

/// All but the first line, which counts the store's commits, and with only the fields that format 1 had.
fn games_in(export: &str) -> Vec<Value> {
    let keep = |record: &mut Value, fields: &str| {
        if let Some(record) = record.as_object_mut() {
            record.retain(|field, _| fields.split(' ').any(|kept| kept == field));
        }
    };
    let as_format_1 = |line| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        let fields = "type name seats rev total_moves draws hints table number swapped moves result tables rounds";
        keep(&mut record, fields);
        for seat in record.get_mut("seats").and_then(Value::as_array_mut).into_iter().flatten() {
            keep(seat, "name secret_sha256 wins");
        }
        if let Some(result) = record.get_mut("result") {
            keep(result, "winner reason moves");
        }
        record
    };
    export.lines().skip(1).map(as_format_1).collect()
}

#[test]
fn a_host_moves_to_another_machine() {
    let mut old = Host::new();
    let (state, id) = (play_sample(&old), Wire::connect(&old.address).hello["host"].clone());
    assert_says(&error_of(&old.data, &["export"]), &["in use"]);
    old.kill();
    let export = output_of(&old.data, &["export"], "");
    assert_eq!(games_in(&export), games_in(EXPORT));

    let mut new = Host::unstarted(&[]);
    assert_says(&output_of(&new.data, &["import", "-"], &export), &["2 table(s) and 4 round(s)"]);
    assert!(output_of(&new.data, &["export"], "").lines().skip(1).eq(export.lines().skip(1)));
    new.start();
    let ann = Table::new(&new, "den").ann;
    assert_eq!((ann.stored(), &ann.hello["host"]), (state, &id));
}

#[test]
fn a_file_is_taken_as_editors_save_it() {
    let utf16: Vec<u8> = format!("\u{feff}{EXPORT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edited = [
        format!("\u{feff}{EXPORT}"),
        EXPORT.replace('\n', "\r\n"),
        EXPORT.replace('\n', " \n\n"),
        EXPORT.replace('\n', "\r"),
        EXPORT.trim_end().into(),
    ];
    for bytes in edited.map(String::into_bytes).into_iter().chain([utf16]) {
        let data = scratch();
        output_of(data.path(), &["import", "-"], bytes);
        assert_eq!(games_in(&output_of(data.path(), &["export"], "")), games_in(EXPORT));
    }
}

#[test]
fn an_error_names_its_line_and_nothing_is_imported() {
    let without = |line| -> String {
        EXPORT
            .lines()
            .enumerate()
            .filter(|&(place, _)| place + 1 != line)
            .map(|(_, text)| format!("{text}\n"))
            .collect()
    };
    for (text, cause) in [
        (String::new(), "the file is empty"),
        (without(1), "line 1: an export has one \"host\" line"),
        (without(4), "line 7: the export had 2 tables and 4 rounds"),
        (EXPORT.replace("\"number\":2", "\"number\":1"), "line 4: expected a round after 1"),
        (without(4).replace('\n', "\r\n"), "line 7: the export had"),
        (
            EXPORT.replace("Zoë", &"o".repeat(70_000)),
            "line 6: this is not a line of an export: the line is longer than 65536 bytes",
        ),
        (EXPORT.chars().flat_map(|letter| [letter, '\0']).collect(), "UTF-16 without a byte order mark"),
        (without(8), "line 7: the file stops here"),
        (EXPORT.replace("\"format\":1", "\"format\":4"), "line 1: this export is from a newer version"),
        (EXPORT.replace("\"121212\"", "\"1111111\""), "line 5: move 7 cannot be played: column 1 is full"),
        (EXPORT.replace("\"1212121\"", "\"1212123\""), "line 5: the result does not follow"),
        (EXPORT.replace("\"wins\":2", "\"wins\":3"), "line 2: the table states wins [0, 3]"),
        (EXPORT.replace("\"total_moves\":51", "\"total_moves\":5"), "line 2: total_moves is 5"),
        (EXPORT.replace("Zoë", "\\u001b"), "line 6: a name cannot hold"),
        (EXPORT.replace("李雷", "den"), "line 6: there is already a table"),
        (EXPORT.replace("{\"type\":\"end\"", "{type"), "line 8: this is not a line of an export"),
    ] {
        let folder = scratch();
        let (file, data) = (folder.path().join("games.jsonl"), folder.path().join("data"));
        fs::write(&file, text).unwrap();
        assert_says(&error_of(&data, &["import", file.to_str().unwrap()]), &[cause, "Nothing was imported"]);
        assert!(!data.exists());
    }
}

#[test]
fn a_name_that_is_not_utf_8_is_refused_rather_than_changed() {
    let (before, after) = EXPORT.split_once('ë').unwrap();
    for mark in ["", "\u{feff}"] {
        let bytes = [mark.as_bytes(), before.as_bytes(), b"\xeb", after.as_bytes()].concat();
        let output = run(scratch().path(), &["import", "-"], bytes);
        assert_says(&String::from_utf8_lossy(&output.stderr), &["line 6: ", "the text is not UTF-8"]);
    }
}

/// With 64 MB of memory, which its threads' stacks count towards, and 60 s of CPU time.
#[cfg(target_os = "linux")]
fn import_under_a_cap(data: &std::path::Path, file: &std::path::Path) -> String {
    let cap = ["prlimit", "--data=64000000", "--cpu=60"];
    let output = wrapped(&cap, data, &["import", file.to_str().unwrap()]).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_wrong_file_is_refused_at_its_first_line_however_large() {
    let folder = scratch();
    let (file, data) = (folder.path().join("film"), folder.path().join("data"));
    for start in ["", "moves,score\n"] {
        fs::write(&file, start).unwrap();
        fs::File::options().write(true).open(&file).unwrap().set_len(300_000_000).unwrap();
        assert_says(&import_under_a_cap(&data, &file), &["line 1: this is not a line of an export"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_export_need_not_fit_in_memory() {
    const ROUNDS: usize = 40_000;
    let mut lines: Vec<String> = EXPORT.lines().take(2).map(String::from).collect();
    lines[1] = lines[1]
        .replace("\"wins\":2", "\"wins\":0")
        .replace("\"draws\":1", &format!("\"draws\":{ROUNDS}"))
        .replace("\"total_moves\":51", &format!("\"total_moves\":{}", ROUNDS * DRAW.len()));
    let drawn_round = EXPORT.lines().nth(2).unwrap();
    lines.extend((1..=ROUNDS).map(|number| drawn_round.replace("\"number\":1", &format!("\"number\":{number}"))));
    lines.push(format!("{{\"type\":\"end\",\"tables\":1,\"rounds\":{ROUNDS}}}"));
    let folder = scratch();
    let (file, data) = (folder.path().join("games.jsonl"), folder.path().join("data"));
    // Padding takes the file past the cap at little cost in time.
    fs::write(&file, lines.join(&format!("{}\n", " ".repeat(1500)))).unwrap();
    assert_says(&import_under_a_cap(&data, &file), &["1 table(s) and 40000 round(s)"]);
    assert!(games_in(&fs::read_to_string(data.join("host/backup.jsonl")).unwrap()) == games_in(&lines.join("\n")));
}

#[cfg(target_os = "linux")]
#[test]
fn an_empty_data_variable_counts_as_unset() {
    let home = scratch();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/small.jsonl");
    let mut import = four(std::path::Path::new(""), &["import", file]);
    assert!(import.env("XDG_DATA_HOME", home.path()).current_dir(&home).output().unwrap().status.success());
    assert!(home.path().join("four-in-a-row/host/backup.jsonl").exists());
}

#[test]
fn games_are_replaced_only_on_request_and_then_kept_aside() {
    let mut host = Host::new();
    Table::new(&host, "attic").play("4");
    host.stop();
    let key = || fs::read(host.data.join("host/key.pem")).unwrap();
    let own_key = key();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/small.jsonl");
    assert_says(&error_of(&host.data, &["import", file]), &["already holds games", "--replace"]);
    assert_says(&output_of(&host.data, &["import", file, "--replace"], ""), &["replaced-1"]);
    assert_says(&fs::read_to_string(host.data.join("host/replaced-1/backup.jsonl")).unwrap(), &["attic"]);
    assert!(host.data.join("host/replaced-1/store/sled/db").exists());
    assert!(key() == own_key);
    host.start();
    assert_holds_the_sample(&host);
}

#[test]
fn a_running_host_keeps_a_backup_by_itself() {
    let host = Host::new();
    play_sample(&host);
    let backup = || fs::read_to_string(host.data.join("host/backup.jsonl")).unwrap();
    assert!(eventually(|| (games_in(&backup()) == games_in(EXPORT)).then_some(())).is_some(), "{}", backup());
}

#[test]
fn a_data_folder_of_format_1_opens_whole() {
    let mut host = Host::unstarted(&[]);
    unpack_sample(FOLDER, &host.data);
    host.start();
    assert_holds_the_sample(&host);
    assert_says(
        &output_of(&host.data, &["join", &host.address, "--table", "李雷"], ""),
        &["You are Kim, Player 2 at 李雷"],
    );
    assert_says(&output_of(&host.data, &["local"], ""), &["Player 2 is Lee", "Round 2, 1 move; ann has 1 win"]);
    assert_says(&output_of(&host.data, &["history"], ""), &["ann v Lee: ann won  1212121"]);
}

#[test]
fn data_from_a_newer_version_is_refused_untouched() {
    let data = scratch();
    unpack_sample(FOLDER, data.path());
    fs::write(data.path().join("host/format"), "four store, format 4\n").unwrap();
    fs::write(data.path().join("client/format"), "4\n").unwrap();
    let before = fs::read(data.path().join("host/store/sled/db")).unwrap();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/small.jsonl");
    for arguments in [&["serve", "--listen", &free_address()][..], &["import", file, "--replace"], &["history"]] {
        assert_says(&error_of(data.path(), arguments), &["newer version", "Upgrade"]);
    }
    assert_eq!(fs::read(data.path().join("host/store/sled/db")).unwrap(), before);
}
