//! `four guests`, at a host that is running.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn guests(host: &Host, words: &[&str]) -> String {
    output_of(&host.data, &[&["guests"], words].concat(), "")
}

/// The number that begins the line with `text`.
fn number_in<'a>(list: &'a str, text: &str) -> &'a str {
    let line = list.lines().find(|line| line.contains(text)).unwrap_or_else(|| panic!("no {text:?} in:\n{list}"));
    line.split_whitespace().next().unwrap()
}

fn code_in(list: &str) -> String {
    list.split("Its code is ").nth(1).unwrap()[..6].into()
}

fn refusal_of(host: &Host, name: &str, extra: Value) -> Value {
    let mut wire = Wire::connect(&host.address);
    wire.send_join(name, extra);
    wire.until("error")["code"].clone()
}

#[test]
fn the_owner_sees_who_is_here_and_removes_them_by_number_or_by_name() {
    let (host, data) = (Host::new(), scratch());
    let key = Wire::connect_tls(&host.address).socket.get_ref().key();
    assert_says(&guests(&host, &[]), &["open to anyone", &key, "No guest is here"]);
    let mut table = Table::new(&host, "den");
    let mut eve = Lines::start(data.path(), &["watch", &host.address, "--name", "Eve", "--table", "den"]);
    eve.hears("watching");
    let mut numbered = Wire::join(&host, "77", json!({}));
    let list = guests(&host, &[]);
    assert_says(&list, &["Ann plays at table den, from 127.0.0.1", "Eve watches at table den"]);

    assert!(!guests(&host, &["remove", number_in(&list, "Eve watches")]).contains("Eve watches"));
    eve.hears("was removed");
    assert_eq!(eventually(|| eve.process.try_wait().unwrap()).unwrap().code(), Some(1));
    guests(&host, &["remove", "--name", "77"]);
    assert_eq!(numbered.close_code(), Some(4002));
    table.play("44");
    guests(&host, &["remove", "bob"]);
    assert_eq!(table.bob.close_code(), Some(4002));
    for nobody in ["999", "Zed"] {
        error_of(&host.data, &["guests", "remove", nobody]);
    }
    assert_says(&guests(&host, &[]), &["Ann plays"]);
}

#[test]
fn a_removed_guest_does_not_get_back_in_as_their_partner() {
    let host = Host::new();
    let partner = json!({"secret": "the long secret of Zed", "name": "Zed"});
    let mut eve = Wire::join(&host, "Eve", json!({"partner": partner}));
    eve.act("drop", json!({"column": 4}));
    eve.sees(|state| state["moves"] == "4");
    guests(&host, &["private"]);
    guests(&host, &["remove", "Eve"]);
    for name in ["Eve", "Zed"] {
        assert_eq!(refusal_of(&host, name, json!({})), "code_required", "{name}");
    }
}

#[test]
fn a_guest_with_nothing_to_watch_is_listed_at_no_table() {
    let host = Host::new();
    let _eve = Wire::join(&host, "Eve", json!({"watch": true}));
    assert_says(&guests(&host, &[]), &["Eve is at no table, from 127.0.0.1"]);
}

#[test]
fn the_owner_makes_the_host_private_renews_its_code_and_opens_it_in_mid_game() {
    let mut host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("4");
    let first = code_in(&guests(&host, &["private"]));
    assert_eq!(refusal_of(&host, "Eve", json!({})), "code_required");
    drop(Wire::join(&host, "Eve", json!({"code": first})));
    let second = code_in(&guests(&host, &["new-code"]));
    assert_eq!(refusal_of(&host, "Eve", json!({"code": first})), "wrong_code");
    table.play("4");
    drop(table);
    host.stop();
    host.start();
    assert_eq!(code_in(&guests(&host, &[])), second);
    assert_says(&guests(&host, &["open"]), &["open to anyone"]);
    Wire::join(&host, "Eve", json!({}));
}

#[test]
fn the_owner_answers_a_claim_with_the_command_that_the_log_gives() {
    let host = Host::new();
    Table::new(&host, "den").play("44");
    eventually(|| guests(&host, &[]).contains("No guest").then_some(())).unwrap();
    let claim = |secret: &str| {
        let mut phone = Wire::join(&host, "Bob", json!({"secret": secret, "player": "00000000000000bb"}));
        phone.send(json!({"type": "claim"}));
        let list = eventually(|| Some(guests(&host, &[])).filter(|list| list.contains("Claims"))).expect("no claim");
        (phone, number_in(&list, "says they are Bob, who played Ann").to_string())
    };
    let (stranger, number) = claim("the secret of a stranger");
    assert!(!guests(&host, &["deny", &number]).contains("Claims"));
    drop(stranger);
    let (mut phone, number) = claim("the secret of a new phone");
    eventually(|| host.log().contains(&format!("four guests allow {number}")).then_some(())).expect("not logged");
    guests(&host, &["allow", &number]);
    assert_eq!(phone.sees(|state| state["you"] == 2)["moves"], "44");
    error_of(&host.data, &["guests", "allow", &number]);
}

#[test]
fn only_the_owner_of_that_very_host_is_obeyed() {
    let (mut host, other) = (Host::new(), Host::new());
    let mut wire = Wire::connect_tls(&host.address);
    for token in [Value::Null, json!("a token that is long enough")] {
        wire.send(json!({"type": "manage", "action": "new_code", "token": token}));
        wire.refused("not_owner");
    }
    host.stop();
    assert_says(&error_of(&host.data, &["guests"]), &["no host runs from", "--data"]);
    // As after a crash, when another host has taken the port.
    fs::write(host.data.join("host/address"), &other.address).unwrap();
    assert_says(&error_of(&host.data, &["guests", "private"]), &["another data folder"]);
    assert_says(&guests(&other, &[]), &["open to anyone"]);
}

#[test]
fn a_host_without_a_screen_prints_each_new_code() {
    let host = Host::new();
    for command in ["private", "new-code"] {
        let line = format!("Private code:    {}", code_in(&guests(&host, &[command])));
        assert!(eventually(|| host.log().contains(&line).then_some(())).is_some(), "{}", host.log());
    }
}

#[test]
fn a_host_that_is_moved_by_an_export_stays_private_or_open() {
    for (choice, is_private) in [("private", true), ("open", false)] {
        let (mut old, mut new) = (Host::new(), Host::unstarted(&[]));
        Table::new(&old, "den").play("44");
        guests(&old, &[choice]);
        old.stop();
        output_of(&new.data, &["import", "-"], output_of(&old.data, &["export"], ""));
        new.start();
        assert_eq!(Wire::connect(&new.address).hello["private"], is_private);
        Wire::join(&new, "Ann", json!({"table": "den"}));
    }
}
