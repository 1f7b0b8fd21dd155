//! The host says what happened and who did it, and one faulty device cannot drown that out.

use serde_json::{Value, json};

use crate::support::*;

/// The outcome, its cause, who ended the offer and who had made it.
fn closing(wire: &mut Wire) -> Value {
    let event = wire.told("offer_closed");
    json!([event["outcome"], event["because"], event["who"]["name"], event["whom"]["name"]])
}

#[test]
fn the_end_of_an_offer_is_stated_with_its_cause() {
    let host = Host::new();
    for (ending, expected) in [
        ("declined", json!(["declined", null, "Bob", "Ann"])),
        ("withdrawn", json!(["withdrawn", null, "Ann", "Ann"])),
        ("second terminal", json!(["lapsed", "rejoined", "Bob", "Ann"])),
        ("move", json!(["lapsed", "dropped", "Bob", "Ann"])),
        ("closed", json!(["lapsed", "left", "Bob", "Ann"])),
    ] {
        let mut table = Table::new(&host, ending);
        table.play("4");
        let Table { mut ann, mut bob } = table;
        ann.act("undo", json!({}));
        ann.answer(true);
        ann.refused("no_such_offer");
        match ending {
            "declined" => bob.answer(false),
            "withdrawn" => ann.answer(false),
            "second terminal" => bob = Wire::join(&host, "Bob", json!({"table": ending})),
            "move" => bob.act("drop", json!({"column": 4})),
            _ => bob.socket.close(None).unwrap(),
        }
        assert_eq!(closing(&mut ann), expected);
        drop(bob);
    }
}

#[test]
fn a_resignation_holds_for_its_round_and_for_no_other() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("4");
    let resignation = json!({"type": "resign", "rev": 0, "round": 1});
    table.bob.send(resignation.clone());
    table.both_pass(1).unwrap();
    assert_eq!(table.ann.ending(), json!([1, "resigned"]));
    table.agree("new_round", json!({}));
    table.bob.send(resignation);
    assert_says(&table.bob.refused("stale"), &["still playing"]);
}

#[test]
fn a_device_that_comes_and_goes_as_ever_new_players_is_stopped_and_sent_away() {
    let host = Host::with(&[]);
    let mut ann = Wire::join(&host, "Ann", json!({"table": "den"}));
    let mut device = Wire::connect(&host.address);
    let admitted = (0..28).take_while(|number| {
        let table = if *number == 0 { "den".into() } else { format!("t{number}") };
        device.send_join(&format!("Ghost {number}"), json!({"table": table}));
        device.try_next().unwrap()["code"] != "rate_limited"
    });
    assert!((12..20).contains(&admitted.count()));
    assert_eq!(
        Wire::join(&host, "Ann", json!({"table": "den", "watch": true})).state["table"],
        "den",
        "a known player gets in"
    );

    ann.sees(|state| state["players"][1]["online"] == false);
    assert!(ann.can("send_away"));
    ann.act("send_away", json!({}));
    assert_eq!(ann.told("sent_away")["whom"]["name"], "Ghost 0");
    assert_eq!(ann.state["status"], "waiting");
}

#[test]
fn an_opponent_with_whom_a_disc_was_dropped_cannot_be_sent_away() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("4");
    drop(table.bob);
    table.ann.sees(|state| state["players"][1]["online"] == false);
    table.ann.act("send_away", json!({}));
    assert_says(&table.ann.refused("seat_taken"), &["played together"]);
}

#[test]
fn a_watcher_who_hops_between_tables_makes_few_events() {
    let host = Host::new();
    let (mut table, _other) = (Table::new(&host, "den"), Wire::join(&host, "Dan", json!({"table": "attic"})));
    let mut hopper = Wire::connect(&host.address);
    for name in ["den", "attic"].repeat(100) {
        hopper.send_join("Eve", json!({"table": name, "watch": true}));
        hopper.until("state");
    }
    table.play("4");
    let events = table.ann.told("dropped")["seq"].as_u64().unwrap();
    assert!(events < 20, "{events} events");
}
