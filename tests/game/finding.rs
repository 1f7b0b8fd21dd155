//! The host leads people to their game, and shows strangers only who is here.

use serde_json::{Value, json};

use crate::support::*;

fn suggested(wire: &Wire) -> Vec<&str> {
    wire.state["suggestions"].as_array().into_iter().flatten().map(|each| each["kind"].as_str().unwrap()).collect()
}

fn listed(host: &Host) -> Value {
    let mut wire = Wire::connect(&host.address);
    wire.send(json!({"type": "list"}));
    wire.until("tables")["tables"].take()
}

/// Returns once the host has seen them go.
fn go_away(host: &Host, wires: impl IntoIterator<Item = Wire>) {
    let tables: Vec<Value> = wires.into_iter().map(|wire| wire.state["table"].clone()).collect();
    let is_listed = || listed(host).as_array().unwrap().iter().any(|table| tables.contains(&table["name"]));
    eventually(|| (!is_listed()).then_some(()));
}

#[test]
fn a_join_takes_your_waiting_opponent_then_your_latest_game_then_a_stranger() {
    let mut host = Host::new();
    for table in ["first", "second"] {
        Table::new(&host, table).play("4");
    }
    host.kill();
    host.start();
    let _stranger = Wire::join(&host, "Dan", json!({"table": "attic"}));
    let ann = Wire::join(&host, "Ann", json!({}));
    assert_eq!((&ann.state["table"], suggested(&ann)), (&json!("second"), vec!["play_waiting"]));
    let _ann = ann.joined("Ann", json!({"table": "first"}));
    assert_eq!(Wire::join(&host, "Bob", json!({})).state["table"], "first");
    assert_eq!(Wire::join(&host, "Carol", json!({})).state["table"], "attic");
}

#[test]
fn your_game_is_suggested_at_a_full_table() {
    let host = Host::new();
    let mut pair = Table::new(&host, "attic");
    pair.play("44");
    go_away(&host, [pair.ann, pair.bob]);
    let _others = ["Kim", "Lee"].map(|name| Wire::join(&host, name, json!({"table": "full"})));
    let mut ann = Wire::join(&host, "Ann", json!({"table": "full"}));
    let first = ann.state["suggestions"][0].clone();
    assert_eq!(json!([first["kind"], first["opponent"], first["waiting"]]), json!(["your_game", "Bob", false]));
    ann.send(first["request"].clone());
    ann.sees(|state| state["moves"] == "44");
}

#[test]
fn nobody_is_put_opposite_an_absent_stranger() {
    let host = Host::new();
    let ada = Wire::join(&host, "Ada", json!({}));
    let link = json!({"table": ada.state["table"]});
    go_away(&host, [ada]);
    let stranger = Wire::join(&host, "Stranger", json!({}));
    assert_eq!(stranger.state["status"], "waiting");
    let friend = Wire::join(&host, "Friend", link.clone());
    assert_eq!(json!([friend.state["you"], friend.state["players"][0]["name"]]), json!([2, "Ada"]));
    assert_eq!(Wire::join(&host, "Ada", json!({"fresh": true})).state["table"], link["table"]);
}

#[test]
fn a_guessed_table_tells_nothing_of_who_once_waited_there() {
    let mut host = Host::new();
    let link = json!({"table": Wire::join(&host, "Ada", json!({})).state["table"]});
    host.kill();
    host.start();
    let guesser = Wire::join(&host, "Eve", link.clone());
    assert!(guesser.state["status"] == "waiting" && !guesser.state.to_string().contains("Ada"), "{}", guesser.state);
    assert_eq!(Wire::join(&host, "Ada", link).state["status"], "playing");
}

#[test]
fn two_who_look_for_a_fresh_game_at_once_meet() {
    let host = Host::new();
    let mut wires = ["Ann", "Bob"].map(|name| (name, Wire::connect(&host.address)));
    wires.iter_mut().for_each(|(name, wire)| wire.send_join(name, json!({"fresh": true})));
    for (_, wire) in &mut wires {
        assert_eq!(wire.sees(|state| state["status"] == "playing")["table"], "table-1");
    }
}

#[test]
fn two_who_have_a_game_go_on_with_it_however_they_meet() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("1212121");
    for way in ["suggestion", "fresh", "link"] {
        table.ann.send(json!({"type": "go", "fresh": true}));
        let waiting_at = table.ann.sees(|state| state["status"] == "waiting")["table"].clone();
        let first = table.bob.sees(|state| state["suggestions"][0]["waiting"] == true)["suggestions"][0].clone();
        table.bob.send(match way {
            "suggestion" => first["request"].clone(),
            "fresh" => json!({"type": "go", "fresh": true}),
            _ => json!({"type": "go", "table": waiting_at}),
        });
        for wire in [&mut table.ann, &mut table.bob] {
            wire.sees(|state| state["table"] == "den" && state["players"][0]["online"] == true);
        }
    }
}

#[test]
fn nobody_is_offered_themselves_or_said_to_wait_who_does_not() {
    let host = Host::new();
    let _playing = Table::new(&host, "den");
    let _second_tab = Wire::join(&host, "Ann", json!({"table": "attic"}));
    for name in ["Ann", "Eve"] {
        let wire = Wire::join(&host, name, json!({"table": "den", "watch": true}));
        assert!(!suggested(&wire).contains(&"play_waiting"), "{name}: {}", wire.state["suggestions"]);
    }
    let dan = Wire::join(&host, "Dan", json!({}));
    assert_eq!(dan.state["status"], "waiting", "Ann is not there to play");
}

#[test]
fn a_newcomer_at_a_full_table_is_told_so_and_hears_unasked_who_waits() {
    let host = Host::new();
    let _playing = Table::new(&host, "den");
    let mut dan = Wire::join(&host, "Dan", json!({"table": "den"}));
    assert_eq!((&dan.state["watching"], suggested(&dan)), (&json!("table_full"), vec!["new_game"]));
    assert_eq!(Wire::join(&host, "Eve", json!({"watch": true})).state["watching"], "by_choice");
    let _kim = Wire::join(&host, "Kim", json!({"table": "attic"}));
    let request = dan.sees(|state| state["suggestions"][0]["label"] == "Play Kim")["suggestions"][0]["request"].clone();
    dan.send(request);
    dan.sees(|state| state["table"] == "attic" && state["status"] == "playing");
}

#[test]
fn a_watcher_of_an_empty_host_is_taken_to_the_first_game() {
    let host = Host::new();
    let mut watcher = Wire::join(&host, "Eve", json!({"watch": true}));
    assert_eq!(watcher.state["watching"], "nobody_plays");
    let mut table = Table::new(&host, "den");
    table.play("4");
    watcher.sees(|state| state["moves"] == "4");
}

#[test]
fn a_stored_game_belongs_to_its_players() {
    let host = Host::new();
    let mut pair = Table::new(&host, "den");
    pair.play("1212121");
    let ids = [0, 1].map(|side| pair.ann.state["players"][side]["id"].as_str().unwrap().to_string());
    go_away(&host, [pair.ann, pair.bob]);
    let mut eve = Wire::join(&host, "Eve", json!({"table": "den"}));
    let blank = &eve.state;
    assert_eq!(json!([blank["watching"], blank["players"], blank["moves"]]), json!(["nobody_plays", [null, null], ""]));
    eve.send(json!({"type": "history"}));
    assert_eq!(eve.until("rounds")["rounds"], json!([]));
    let pretender = Wire::join(&host, "Bob", json!({"secret": "a pretender's secret", "player": "00000000000000ee"}));
    assert_eq!(
        (&pretender.state["watching"], suggested(&pretender)),
        (&json!("may_have_seat"), vec!["claim", "new_game"])
    );
    assert!(!pretender.state.to_string().contains("Ann"));

    let _ann = Wire::join(&host, "Ann", json!({}));
    let seen = eve.sees(|state| state["moves"] == "1212121").to_string() + &listed(&host).to_string();
    assert!(seen.contains("Ann") && !seen.contains("Bob") && !ids.iter().any(|id| seen.contains(id)), "{seen}");
}

#[test]
fn the_owner_frees_seats_and_the_results_wait_for_their_names() {
    let mut host = Host::new();
    Table::new(&host, "den").play("1212121");
    drop(Table::new(&host, "attic"));
    assert_says(&error_of(&host.data, &["free", "den"]), &["in use by the host", "Stop that first"]);
    host.stop();
    assert_says(&error_of(&host.data, &["free"]), &["\"den\" (Ann and Bob)", "\"attic\""]);
    assert_says(&error_of(&host.data, &["free", "nope"]), &["no table \"nope\"", "\"attic\""]);
    assert_says(&output_of(&host.data, &["free", "den"], ""), &["Ann", "Bob"]);
    host.start();
    assert_eq!(Wire::join(&host, "Carl", json!({"table": "den"})).state["you"], Value::Null);
    let bob = Wire::join(&host, "Bob", json!({"table": "den", "secret": "a secret that is new"}));
    assert_eq!(bob.state["you"], 2);
    let ann = Wire::join(&host, "Ann", json!({"secret": "another new secret"}));
    assert_eq!((&ann.state["players"][0]["wins"], &ann.state["status"]), (&json!(1), &json!("won")));
}

#[test]
fn names_that_people_would_call_the_same_are_one_and_an_invisible_one_is_none() {
    let host = Host::new();
    let _ann = Wire::join(&host, "Ann", json!({"table": "Café"}));
    assert_eq!(Wire::join(&host, "Bob", json!({"table": "CAFE\u{301}"})).state["table"], "Café");
    let mut wire = Wire::connect(&host.address);
    for field in ["name", "table"] {
        wire.send_join("Eve", json!({field: "\u{200b}\u{200b}"}));
        wire.refused("bad_name");
    }
    for name in ["👩\u{200d}🚀", "می\u{200c}خواهم"] {
        assert_eq!(Wire::join(&host, name, json!({"table": name})).state["players"][0]["name"], name);
    }
}

#[test]
fn the_list_has_scores_and_states_and_follows_who_is_here() {
    let host = Host::new();
    let mut finished = Table::new(&host, "den");
    finished.play("1212121");
    let mut dan = Wire::join(&host, "Dan", json!({"table": "attic"}));
    let rows = |tables: &Value| -> Value {
        let row = |table: &Value| json!([table["name"], table["status"], table["players"][0]["wins"]]);
        tables.as_array().unwrap().iter().map(row).collect()
    };
    assert_eq!(rows(&listed(&host)), json!([["attic", "waiting", 0], ["den", "won", 1]]));

    finished.ann.send(json!({"type": "follow_tables", "follow": true}));
    finished.ann.until("tables");
    dan.socket.close(None).unwrap();
    assert_eq!(rows(&finished.ann.until("tables")["tables"]), json!([["den", "won", 1]]));
}
