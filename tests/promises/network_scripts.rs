//! Scripts piped into `four join`, `four watch` and `four host`. The opponent is on the wire, and sees what they do.

use std::fs;

use serde_json::{Value, json};

use crate::builds::today;
use crate::observe::*;
use crate::support::*;

/// Ann's script against Bob, after `45`.
struct Round {
    ann: Lines,
    bob: Wire,
    host: Host,
    _data: tempfile::TempDir,
}

impl Round {
    fn under_way() -> Self {
        let (host, data) = (today().host(), scratch());
        let ann = join(&today(), &host, data.path(), "Ann", "den");
        let bob = Wire::join(&host, "Bob", json!({"table": "den"}));
        let mut round = Self { ann, bob, host, _data: data };
        round.step("4", json!({"moves": "4"}));
        round.bob.act("drop", json!({"column": 5}));
        reaches(&mut round.bob, json!({"moves": "45"}));
        round
    }

    #[track_caller]
    fn step(&mut self, script: &str, outcome: Value) {
        types(&mut self.ann, script);
        reaches(&mut self.bob, outcome);
    }
}

#[test]
fn each_offer_is_made_at_once_and_no_withdraws_it() {
    let offers = [
        ("undo", json!({"kind": "undo", "discs": 1})),
        ("undo mine", json!({"kind": "undo", "discs": 2})),
        ("new", json!({"kind": "new_round", "swap": false})),
        ("swap", json!({"kind": "new_round", "swap": true})),
        ("hints off", json!({"kind": "allow_hints", "allow": false})),
    ];
    for (word, offer) in offers {
        let mut round = Round::under_way();
        round.step(word, json!({"offer": offer}));
        round.step("no", json!({"offer": null, "moves": "45", "hints": true}));
    }
}

#[test]
fn yes_and_no_answer_an_offer_at_once() {
    for (word, moves) in [("yes", ""), ("y", ""), ("new", ""), ("no", "45"), ("n", "45")] {
        let mut round = Round::under_way();
        round.bob.act("new_round", json!({}));
        reaches(&mut round.bob, json!({"offer": {"by": 2}}));
        round.step(word, json!({"offer": null, "moves": moves}));
    }
}

#[test]
fn resign_asks_once() {
    let mut round = Round::under_way();
    round.step("resign,no,1", json!({"moves": "451", "status": "playing"}));
    round.step("resign,yes", json!({"result": {"winner": 2, "reason": "resigned"}}));
}

#[test]
fn a_disc_out_of_turn_is_not_kept_for_later() {
    let mut round = Round::under_way();
    round.step("1,2", json!({"moves": "451"}));
    printed(&mut round.ann);
    round.bob.act("drop", json!({"column": 6}));
    reaches(&mut round.bob, json!({"moves": "4516"}));
    round.step("3", json!({"moves": "45163"}));
}

#[test]
fn reactions_and_hints_reach_the_opponent() {
    for (words, reaction) in [("good move", "good_move"), ("oops", "oops"), ("Good Game", "good_game")] {
        let mut round = Round::under_way();
        types(&mut round.ann, words);
        assert_holds(&round.bob.until("reaction"), &json!({"by": 1, "reaction": reaction}), words);
    }
    let mut round = Round::under_way();
    types(&mut round.ann, "hint");
    assert_eq!(round.bob.until("hinted")["by"], 1);
}

#[test]
fn mute_hides_reactions_and_unmute_shows_them() {
    for (script, is_shown) in [("mute", false), ("mute,unmute", true)] {
        let mut round = Round::under_way();
        types(&mut round.ann, script);
        printed(&mut round.ann);
        round.bob.send(json!({"type": "react", "reaction": "oops"}));
        round.bob.until("reaction");
        let heard = printed(round.ann.say("tables"));
        assert_eq!(heard.to_lowercase().contains("oops"), is_shown, "{script}: {heard}");
    }
}

#[test]
fn play_leaves_a_round_at_once_for_whoever_waits() {
    let mut round = Round::under_way();
    let mut cy = Wire::join(&round.host, "Cy", json!({"table": "attic"}));
    round.step("play", json!({"moves": "45", "players": [{"online": false}, {"online": true}]}));
    reaches(&mut cy, json!({"players": [{"name": "Cy"}, {"name": "Ann", "online": true}]}));
}

#[test]
fn join_and_watch_leave_a_round_at_once() {
    let mut round = Round::under_way();
    let mut cy = Wire::join(&round.host, "Cy", json!({"table": "The Attic"}));
    assert_says(&printed(round.ann.say("tables")), &["The Attic", "Cy"]);
    types(&mut round.ann, "WATCH The Attic");
    reaches(&mut cy, json!({"watchers": 1, "players": [{"name": "Cy"}, null]}));
    round.step("join den,1", json!({"moves": "451"}));
    types(&mut round.ann, "join The Attic");
    reaches(&mut cy, json!({"watchers": 0, "players": [{"name": "Cy"}, {"name": "Ann"}]}));
}

#[test]
fn seat_asks_for_your_seat_from_a_new_device() {
    let (mut round, data) = (Round::under_way(), scratch());
    round.step("quit", json!({"players": [{"online": false}, {"online": true}]}));
    assert_ends_well(&mut round.ann);
    round.ann = join(&today(), &round.host, data.path(), "Ann", "den");
    round.step("seat", json!({"offer": {"kind": "seat", "by": 1, "name": "Ann"}}));
    round.bob.answer(true);
    reaches(&mut round.bob, json!({"players": [{"name": "Ann", "online": true}, {"name": "Bob"}]}));
    round.step("1", json!({"moves": "451"}));
}

#[test]
fn invite_prints_the_command_and_the_link() {
    let mut round = Round::under_way();
    printed(&mut round.ann);
    let address = &round.host.address;
    assert_says(&printed(round.ann.say("invite")), &[&format!("four join {address}"), &format!("http://{address}")]);
}

#[test]
fn a_hosts_quit_asks_only_while_others_are_there() {
    let (address, data) = (free_address(), scratch());
    let start_hosting = || {
        let mut ann = today().lines(data.path(), &["host", "--listen", &address, "--table", "den"]);
        ann.hears("den");
        ann
    };
    assert_ends_well(start_hosting().say("quit"));
    for (column, confirmation) in [(1, "yes"), (2, "quit")] {
        let (mut ann, mut bob) = (start_hosting(), Wire::connect(&address));
        bob.send_join("Bob", json!({"table": "den"}));
        let moves = bob.until("state")["moves"].as_str().unwrap().to_string();
        types(&mut ann, &format!("quit,no,{column}"));
        reaches(&mut bob, json!({"moves": format!("{moves}{column}")}));
        bob.act("drop", json!({"column": 7}));
        reaches(&mut bob, json!({"turn": 1}));
        assert_ends_well(ann.say("quit").say(confirmation));
    }
}

#[test]
fn the_first_line_is_the_code_of_a_private_host() {
    let (mut host, data) = (today().unstarted_host(), scratch());
    host.flags.push("--private".into());
    host.start();
    let code = fs::read_to_string(host.data.join("host/code")).unwrap().trim().to_string();
    today().pipe(data.path(), &["join", &host.address, "--table", "den"], &code);
    let mut bob = Wire::join(&host, "Bob", json!({"table": "den", "code": code}));
    today().pipe(data.path(), &["join", &host.address], "4");
    reaches(&mut bob, json!({"moves": "4"}));
}
