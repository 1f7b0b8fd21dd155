//! The messages, as another program sees them. `tests/simulation` holds the table's rules against a model.

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

fn examples_on_the_protocol_page() -> Vec<Value> {
    let blocks = include_str!("../../docs/protocol.md").split("```json").skip(1);
    blocks.map(|block| serde_json::from_str(block.split("```").next().unwrap()).unwrap()).collect()
}

#[test]
fn a_state_is_exactly_as_the_protocol_page_shows_it() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("1212121");
    drop(table.bob);
    let mut state = table.ann.sees(|state| state["players"][1]["online"] == false).clone();
    let example = &examples_on_the_protocol_page()[1];
    // These are random, and the page leaves out all events but the last.
    let of_the_result = ["/result/id", "/result/date", "/result/step"];
    for field in ["/run", "/game", "/trail", "/players/0/id", "/players/1/id"].into_iter().chain(of_the_result) {
        *state.pointer_mut(field).unwrap() = example.pointer(field).unwrap().clone();
    }
    state["events"] = json!([state["events"].as_array().unwrap().last()]);
    assert_eq!(&state, example);
}

#[test]
fn replies_keep_the_order_of_pipelined_requests() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    for column in [4, 4, 9] {
        table.ann.act("drop", json!({"column": column}));
    }
    table.ann.send(json!({"type": "ping"}));
    let replies = [(); 4].map(|()| table.ann.try_next().map(|reply| json!([reply["type"], reply["code"]])).unwrap());
    assert_eq!(json!(replies), json!([["state", null], ["error", "stale"], ["error", "bad_message"], ["pong", null]]));
}

#[test]
fn bad_messages_are_named_and_leave_the_connection_open() {
    let host = Host::new();
    let mut wire = Wire::connect(&host.address);
    for frame in [
        Message::text(""),
        Message::text("[\"ping\"]"),
        Message::text("{\"type\":\"\\u001b\"}"),
        Message::binary(vec![0]),
    ] {
        wire.socket.send(frame).unwrap();
        assert!(!wire.refused("bad_message").contains('\x1b'));
    }
    wire.send(json!({"type": "drop", "rev": 0, "column": 4}));
    wire.refused("not_joined");
    for (extra, code) in [
        (json!({"protocol": 2, "name": ""}), "unsupported_protocol"),
        (json!({"name": "a\u{202e}b"}), "bad_name"),
        (json!({"table": "\x1b[2J"}), "bad_name"),
        (json!({"table": "nowhere", "watch": true}), "no_such_table"),
    ] {
        wire.send_join("Ann", extra);
        wire.refused(code);
    }
    wire.socket.send(Message::text("x".repeat(4097))).unwrap();
    assert_eq!(wire.close_code(), Some(1009));
}

#[test]
fn a_resigned_round_is_won_without_a_line_and_is_final() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("44");
    table.bob.act("resign", json!({}));
    table.both_pass(2).unwrap();
    let state = &table.ann.state;
    assert_eq!(json!([state["status"], state["winning"], table.ann.ending()]), json!(["won", [], [1, "resigned"]]));
    table.ann.act("undo", json!({}));
    table.ann.refused("nothing_to_undo");
}

#[test]
fn the_longest_table_list_fits_into_a_message_and_holds_no_secret() {
    let host = Host::new();
    let long = |number: u32| "🦊".repeat(31) + &char::from_u32(0x1f600 + number).unwrap().to_string();
    let at_table = |number| [0, 1].map(|name| Wire::join(&host, &long(name), json!({"table": long(number)})));
    let mut players = Vec::new();
    for number in 0..70 {
        players.extend(at_table(number));
        // On a slow machine the first would otherwise be dropped as silent.
        for player in &mut players {
            player.socket.send(Message::Pong(Default::default())).unwrap();
        }
    }
    let mut wire = Wire::connect(&host.address);
    wire.send(json!({"type": "list", "secret": format!("the long secret of {}", long(0))}));
    let reply = wire.until("tables");
    assert_eq!((reply["tables"].as_array().unwrap().len(), &reply["tables"][0]["yours"]), (60, &json!(true)));
    assert!(reply.to_string().len() < four_protocol::limits::REPLY_BYTES && !reply.to_string().contains("secret"));
}

#[test]
fn history_comes_in_pages_that_fit_into_a_message() {
    let host = Host::new();
    let long = |last: &str| "🦊".repeat(31) + last;
    let partner = json!({"secret": "the partner's secret", "name": long("🐻")});
    let mut keyboard = Wire::join(&host, &long("🐼"), json!({"table": long("🐨"), "partner": partner}));
    for _ in 0..100 {
        for request in ["resign", "new_round"] {
            keyboard.act(request, json!({}));
            keyboard.until("state");
        }
    }
    let (mut numbers, mut after) = (Vec::new(), Value::Null);
    for _ in 0..3 {
        keyboard.send(json!({"type": "history", "after": after}));
        let mut page = keyboard.until("rounds");
        assert!(page.to_string().len() < four_protocol::limits::REPLY_BYTES * 3 / 4, "room is left for the moves");
        numbers.extend(page["rounds"].as_array().unwrap().iter().map(|round| round["round"].as_u64().unwrap()));
        after = page["next"].take();
    }
    assert_eq!((numbers, after), ((1..=100).collect(), Value::Null));
}

#[test]
fn pointing_is_merged_and_costs_nothing_of_the_rate_limit() {
    let host = Host::with(&["--max-rate", "1"]);
    let mut table = Table::new(&host, "den");
    let mut watcher = Wire::join(&host, "Eve", json!({"table": "den"}));
    watcher.send(json!({"type": "point", "column": 1}));
    for column in (0..500).map(|number| number % 6 + 1).chain([7]) {
        table.ann.send(json!({"type": "point", "column": column}));
    }
    let seen = (0..500).map(|_| table.bob.until("pointing")).take_while(|pointing| pointing["column"] != 7);
    assert!(seen.inspect(|pointing| assert_eq!(pointing["by"], 1)).count() < 100);
    assert_eq!(watcher.until("pointing")["by"], 1);
    table.play("4");
}

#[test]
fn a_request_with_an_id_is_done_after_its_answer_whatever_that_is() {
    let host = Host::new();
    let mut ann = Table::new(&host, "den").ann;
    ann.sees(|state| state["players"][1]["online"] == false);
    for (id, column, answer) in [(1, 4, "state"), (2, 4, "error"), (3, 9, "error")] {
        ann.act("drop", json!({"column": column, "id": id}));
        assert_eq!(ann.try_next().unwrap()["type"], answer);
        assert_eq!(ann.try_next().unwrap(), json!({"type": "done", "id": id}));
    }
}

#[test]
fn the_carried_game_on_the_protocol_page_is_taken() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.ann.send(examples_on_the_protocol_page().remove(2));
    table.bob.answer(true);
    table.ann.sees(|state| state["you"] == 2 && state["match"]["match_point"] == json!([2]));
}
