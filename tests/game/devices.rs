//! One person on several devices: who may let a new one in, and to which games.

use serde_json::{Value, json};

use crate::support::*;

fn new_phone(host: &Host, name: &str) -> Wire {
    let mut phone =
        Wire::join(host, name, json!({"secret": "the secret of a new phone", "player": "00000000000000b2"}));
    assert_eq!(phone.state["watching"], "may_have_seat");
    phone.send(phone.state["suggestions"][0]["request"].clone());
    phone.sees(|state| state["offer"]["whose"] == "asked");
    phone
}

/// Bob has won against Ann at `den`, and against Cy at `attic`. Nobody is connected.
fn host_where_bob_has_two_games(flags: &[&str]) -> Host {
    let mut host = Host::with(flags);
    for (opponent, table) in [("Ann", "den"), ("Cy", "attic")] {
        let [ann, bob] = [opponent, "Bob"].map(|name| Wire::join(&host, name, json!({"table": table})));
        let mut table = Table { ann, bob };
        table.ann.sees(|state| state["turn"] == 1);
        table.play("12121272");
    }
    host.kill();
    host.start();
    host
}

fn tables_in_history(wire: &mut Wire) -> Vec<Value> {
    let (mut tables, mut after) = (Vec::new(), Value::Null);
    for _ in 0..10 {
        wire.send(json!({"type": "history", "after": after}));
        let mut page = wire.until("rounds");
        tables.extend(page["rounds"].as_array().unwrap().iter().map(|round| round["table"].clone()));
        after = page["next"].take();
        if after.is_null() {
            break;
        }
    }
    tables
}

#[test]
fn an_opponent_agrees_for_the_game_that_they_share_and_no_other() {
    let host = host_where_bob_has_two_games(&["--max-rate", "0"]);
    let mut phone = new_phone(&host, "bob");
    phone.answer(true);
    phone.refused("no_such_offer");
    let mut ann = Wire::join(&host, "Ann", json!({}));
    let offer = &ann.state["offer"];
    assert_eq!(json!([offer["kind"], offer["name"], offer["whose"]]), json!(["seat", "Bob", "opponents"]));
    ann.answer(true);
    assert_eq!(phone.sees(|state| state["you"] == 2)["players"][1]["wins"], 1);
    assert_eq!(tables_in_history(&mut phone), ["den"]);
    assert_eq!(Wire::join(&host, "Bob", json!({"table": "den"})).state["you"], 2, "the old device still works");
}

#[test]
fn one_address_cannot_pile_up_claims_to_be_one_person() {
    let host = host_where_bob_has_two_games(&[]);
    let _open = [(); 3].map(|()| new_phone(&host, "Bob"));
    let mut fourth = Wire::join(&host, "Bob", json!({"secret": "yet another secret", "player": "00000000000000b4"}));
    fourth.send(json!({"type": "claim"}));
    fourth.refused("too_soon");
    new_phone(&host, "Cy");
}

#[test]
fn a_player_who_is_online_answers_alone_and_is_not_held_up() {
    let host = host_where_bob_has_two_games(&["--max-rate", "0"]);
    let mut table = Table::new(&host, "den");
    let mut phone = new_phone(&host, "Bob");
    let claim = table.bob.sees(|state| state["offer"]["whose"] == "yours")["offer"].clone();
    assert_eq!(claim["by"], table.bob.state["you"], "a bot that agrees to its opponent's offers leaves this one");
    table.ann.send(json!({"type": "answer", "offer": claim["id"], "accept": true}));
    table.ann.refused("no_such_offer");
    table.agree("new_round", json!({}));
    table.play("44");

    table.bob.answer(true);
    assert_eq!(table.bob.close_code(), Some(4000));
    phone.sees(|state| state["moves"] == "44");
    assert_eq!(tables_in_history(&mut phone), ["den", "attic"]);

    let mut old = Wire::join(&host, "Bob", json!({"table": "attic"}));
    phone.send(json!({"type": "forget_devices"}));
    assert_eq!(old.close_code(), Some(4002));
    assert_eq!(Wire::join(&host, "Bob", json!({"table": "attic"})).state["you"], Value::Null);
}

#[test]
fn a_stranger_can_claim_nothing_and_a_namesake_only_so_often() {
    let host = host_where_bob_has_two_games(&[]);
    let mut ann = Wire::join(&host, "Ann", json!({}));
    let mut eve = Wire::join(&host, "Eve", json!({"table": "den"}));
    eve.send(json!({"type": "claim", "seat": 2}));
    eve.refused("seat_taken");
    for _ in 0..3 {
        let mut namesake = new_phone(&host, "Bob");
        ann.answer(false);
        ann.sees(|state| state["offer"].is_null());
        assert_says(namesake.until("notice")["message"].as_str().unwrap(), &["declined"]);
        assert_eq!(namesake.until("state")["suggestions"][0]["kind"], "new_game");
    }
    let mut namesake = Wire::join(&host, "Bob", json!({"secret": "yet another secret", "table": "den"}));
    namesake.send(json!({"type": "claim", "seat": 2}));
    namesake.refused("too_soon");
}

#[test]
fn the_owners_yes_gives_nothing_of_another_person_with_the_same_id() {
    let host = host_where_bob_has_two_games(&["--max-rate", "0"]);
    let bobs_id = Wire::join(&host, "Ann", json!({})).state["players"][1]["id"].clone();
    let mut mal = Wire::join(&host, "Mal", json!({"player": bobs_id, "computer": 0, "table": "cellar"}));
    mal.act("resign", json!({}));
    mal.until("state");
    drop(mal);
    let mut phone = new_phone(&host, "Mal");
    let offer = phone.state["offer"]["id"].to_string();
    eventually(|| run(&host.data, &["guests", "allow", &offer], "").status.success().then_some(()));
    phone.sees(|state| state["you"] == 1);
    assert_eq!(tables_in_history(&mut phone), ["cellar"]);
}

#[test]
fn one_device_never_gets_both_seats() {
    let host = host_where_bob_has_two_games(&["--max-rate", "0"]);
    let mut bob = Wire::join(&host, "Bob", json!({"table": "cellar"}));
    let mut phone = new_phone(&host, "Bob");
    bob.answer(true);
    phone.sees(|state| !state["you"].is_null());
    let partner = json!({"secret": "the secret of a new phone", "name": "Bob"});
    assert_eq!(Wire::join(&host, "Bob", json!({"table": "cellar", "partner": partner})).state["status"], "waiting");
}
