//! A data folder and its exports in format 3. `tests/data/format-3/make` says what was played.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::builds::{records, today};
use crate::observe::*;
use crate::support::*;

const PARTS: [(&[&str], &str); 2] = [(&[], "host.jsonl"), (&["--solo"], "solo.jsonl")];

fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-3").join(file)
}

/// The first line is left out: a later export may have a later format.
#[track_caller]
fn assert_exports_the_same(data: &Path) {
    for (part, file) in PARTS {
        let found = records(&today().pipe(data, &[&["export"], part].concat(), ""));
        let wanted = records(&fs::read_to_string(sample(file)).unwrap());
        assert_holds(&json!(found[1..]), &json!(wanted[1..]), file);
    }
}

#[test]
fn the_folder_has_every_game_and_round_and_its_player_gets_in() {
    let mut host = today().unstarted_host();
    unpack_sample("format-3/folder.tar.gz", &host.data);
    assert_exports_the_same(&host.data);
    let history: Value = serde_json::from_slice(&fs::read(sample("history.json")).unwrap()).unwrap();
    assert_holds(&today().history(&host.data), &history, "the history");

    host.start();
    assert_eq!(Wire::connect(&host.address).hello["private"], true);
    // This fails unless the host still has the key that the client has pinned.
    assert_says(&today().pipe(&host.data, &["join", &host.address, "--name", "Zoë"], "status"), &["den", "Round 6"]);
}

#[test]
fn the_exports_are_imported_whole() {
    let data = scratch();
    for (part, file) in PARTS {
        today().pipe(data.path(), &[&["import", sample(file).to_str().unwrap()], part].concat(), "");
    }
    assert_exports_the_same(data.path());
}
