//! Scripts piped into `four local`, `four play` and the home screen.
//!
//! Most scripts end with a disc. A new question would swallow it, or be declined by it, and the outcome would differ.

use std::fs;

use serde_json::{Value, json};

use crate::builds::today;
use crate::observe::assert_holds;
use crate::support::*;

/// The only table that `script` leaves behind, with its latest round under `round`.
fn table_after(arguments: &[&str], script: &str) -> Value {
    let data = scratch();
    today().pipe(data.path(), arguments, script);
    let export = today().solo_export(data.path());
    let last = |kind: &str| export.iter().rfind(|record| record["type"] == kind).unwrap().clone();
    let mut table = last("table");
    table["round"] = last("round");
    table
}

#[track_caller]
fn assert_round_after(script: &str, round: Value) {
    assert_holds(&table_after(&["local"], script)["round"], &round, script);
}

/// What `word` adds to the output of a round in which `4453` was played.
fn reply_to(word: &str) -> String {
    let output = |script: &str| today().pipe(scratch().path(), &["local", "--second-name", "Lee"], script);
    let (without, with) = (output("4,4,5,3"), output(&format!("4,4,5,3,{word}")));
    let shared = without.lines().zip(with.lines()).take_while(|(one, other)| one == other).count();
    with.lines().skip(shared).collect::<Vec<_>>().join("\n")
}

#[test]
fn numbers_drop_discs_and_lines_that_mean_nothing_change_nothing() {
    assert_round_after("1,2,3,4,5,6,7", json!({"moves": "1234567"}));
    assert_round_after("\u{feff} 4 \r,,0,8,44,-1,xyzzy,yes,no,+5,03", json!({"moves": "453"}));
}

#[test]
fn undo_and_undo_mine_act_at_once() {
    for word in ["undo", "u", " UnDo "] {
        assert_round_after(&format!("4,5,6,{word},1"), json!({"number": 1, "moves": "451"}));
    }
    assert_round_after("4,5,6,undo mine,1", json!({"number": 1, "moves": "41"}));
    assert_round_after("1,2,1,2,1,2,1,undo,7", json!({"moves": "1212127", "result": {"winner": 1}}));
}

#[test]
fn new_and_swap_act_at_once_in_the_middle_of_a_round() {
    for word in ["new", "new round", "New \t Round", "r", "R"] {
        assert_round_after(&format!("4,5,{word},1"), json!({"number": 2, "swapped": false, "moves": "1"}));
    }
    assert_round_after("4,5,swap,1", json!({"number": 2, "swapped": true, "moves": "1"}));
}

#[test]
fn resign_asks_once() {
    for word in ["yes", "y"] {
        let resigned = json!({"moves": "4", "result": {"winner": 1, "reason": "resigned"}});
        assert_round_after(&format!("4,resign,{word},1"), resigned);
    }
    for answer in ["no,yes,1", "n,yes,1", "1,yes"] {
        assert_round_after(&format!("4,resign,{answer}"), json!({"moves": "41", "result": null}));
    }
}

#[test]
fn quit_ends_the_script_at_once() {
    for word in ["quit", "q"] {
        assert_round_after(&format!("4,{word},no,1"), json!({"moves": "4"}));
    }
}

#[test]
fn hints_are_forbidden_and_allowed_at_once() {
    for (script, hints) in [("4,hints off,1", false), ("4,hints off,hints on,1", true)] {
        assert_holds(&table_after(&["local"], script), &json!({"hints": hints, "round": {"moves": "41"}}), script);
    }
}

#[test]
fn words_that_only_tell_something_leave_the_next_line_to_the_game() {
    let words = ["board", "status", "help", "?", "hint", "h", "review", "invite", "mute"];
    let for_the_network = ["unmute", "tables", "play", "seat", "join den", "watch den", "oops"];
    for word in words.into_iter().chain(for_the_network) {
        assert_round_after(&format!("4,{word},1"), json!({"number": 1, "moves": "41"}));
    }
}

#[test]
fn board_status_help_hint_and_review_tell_their_facts() {
    let cases: [(&[&str], &[&str]); 5] = [
        (&["board"], &["4453", "ann", "Lee"]),
        (&["status"], &["ann", "Lee", "0", "4"]),
        (&["help", "?"], &["undo", "swap", "resign", "quit"]),
        // Column 6 is one of those that hold out longest.
        (&["hint", "h"], &["Column 3, 6 or 7 lasts longest"]),
        // Column 5 gave the win away.
        (&["resign,yes,review"], &["column 5"]),
    ];
    for (words, facts) in cases {
        let reply = reply_to(words[0]);
        assert_says(&reply, facts);
        for alias in &words[1..] {
            assert_eq!(reply_to(alias), reply, "{alias}");
        }
    }
}

#[test]
fn the_computer_has_moved_before_the_next_line_is_read() {
    let round_after = |script| table_after(&["play", "--level", "1"], script)["round"].clone();
    let mine = |round: &Value, first: usize| -> String {
        round["moves"].as_str().unwrap().chars().skip(first).step_by(2).collect()
    };
    assert_eq!(mine(&round_after("1,7,3"), 0), "173");
    assert_eq!(mine(&round_after("1,7,undo,3"), 0), "13");
    assert_eq!(mine(&round_after("1,7,undo mine,3"), 0), "13");
    assert_eq!(mine(&round_after("1,7,new,3"), 0), "3");
    assert_eq!(mine(&round_after("1,7,swap,3"), 1), "3");
    assert_eq!(round_after("1,resign,yes")["result"]["winner"], 2);
}

#[test]
fn a_finished_round_waits_for_new_when_the_game_is_started_again() {
    let data = scratch();
    today().pipe(data.path(), &["local"], "1,2,1,2,1,2,1");
    today().pipe(data.path(), &["local"], "7,new,4,resign,yes");
    let rounds = json!([{"round": 1, "moves": "1212121"}, {"round": 2, "moves": "4"}]);
    assert_holds(&today().history(data.path()), &rounds, "the history");
}

#[test]
fn the_home_screen_takes_labels_and_numbers() {
    for script in ["Play here,play,4,5", "4,1,4,5", "history,back,play here,play,4,5"] {
        assert_holds(&table_after(&[], script), &json!({"name": "here", "round": {"moves": "45"}}), script);
    }
    for script in ["play the computer,beginner,I start,7", "play the computer,1,I start,7", "5,1,1,7"] {
        let table = table_after(&[], script);
        assert_says(&table.to_string(), &["Computer (Beginner)"]);
        assert!(table["round"]["moves"].as_str().unwrap().starts_with('7'), "{script}: {table}");
    }
    for script in ["name,Kim,settings,second player here,Lee,animation,back,quit", "9,Kim,10,1,Lee,7,back,quit"] {
        let data = scratch();
        today().pipe(data.path(), &[], script);
        let settings = serde_json::from_slice(&fs::read(data.path().join("client/settings.json")).unwrap()).unwrap();
        assert_holds(&settings, &json!({"name": "Kim", "partner": "Lee", "animation": false}), script);
    }
}
