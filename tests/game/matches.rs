//! Matches and clocks on the wire. `tests/simulation` has the clock's finer points, on virtual time.

use serde_json::{Value, json};

use crate::support::*;

const FIRST_WINS: &str = "1212121";
const SECOND_WINS: &str = "12121272";

fn score(table: &Table) -> Value {
    let match_score = &table.ann.state["match"];
    json!([match_score["wins"], match_score["winner"], match_score["match_point"]])
}

fn play_next(table: &mut Table, moves: &str) {
    table.agree("new_round", json!({}));
    table.play(moves);
}

#[test]
fn a_match_alternates_the_start_and_ends_when_the_lead_cannot_be_caught() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.ann.act("match", json!({"best_of": 3}));
    let offer = &table.bob.sees(|state| !state["offer"].is_null())["offer"];
    assert_eq!(offer, &json!({"id": 1, "by": 1, "kind": "match", "best_of": 3, "clock": null}));
    table.bob.answer(true);
    table.both_pass(0).unwrap();
    assert_eq!(json!([table.ann.state["round"], table.ann.state["you"]]), json!([1, 1]));

    table.play(FIRST_WINS);
    assert_eq!(score(&table), json!([[1, 0], null, [1]]));
    play_next(&mut table, SECOND_WINS);
    assert_eq!(json!([table.ann.state["you"], table.ann.state["swapped"]]), json!([2, true]));
    assert_eq!(score(&table), json!([[0, 2], 2, []]));
    assert_eq!(table.bob.told("match_won")["who"], json!({"name": "Ann", "seat": 2, "you": false}));

    table.agree("undo", json!({}));
    assert_eq!(score(&table), json!([[0, 2], 2, []]), "an undone result stands");
    table.play("31");
    assert_eq!(score(&table), json!([[1, 1], null, [1, 2]]), "until it is replaced");

    play_next(&mut table, DRAW);
    assert_eq!(score(&table), json!([[1, 1], null, [1, 2]]), "a level match goes on");
    play_next(&mut table, FIRST_WINS);
    assert_eq!(score(&table), json!([[2, 1], 1, []]));

    table.agree("new_round", json!({}));
    assert_eq!(score(&table), json!([[0, 0], null, []]), "a rematch");
    assert_eq!(table.ann.state["players"][1]["wins"], 2);
}

#[test]
fn a_draw_counts_as_played_and_can_decide_a_match() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.agree("match", json!({"best_of": 2}));
    table.play(FIRST_WINS);
    play_next(&mut table, DRAW);
    assert_eq!(score(&table), json!([[0, 1], 2, []]));
}

#[test]
fn terms_begin_with_a_new_round_where_discs_lie_and_open_play_comes_back_as_it_was() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play(FIRST_WINS);
    table.agree("match", json!({"best_of": 5, "clock": {"seconds": 180, "increment": 2}}));
    let state = &table.ann.state;
    assert_eq!(json!([state["round"], state["you"], state["match"]["wins"]]), json!([2, 1, [0, 0]]));
    assert_eq!(json!([state["clock"]["left_ms"], state["clock"]["running"]]), json!([[180_000, 180_000], null]));
    table.play(FIRST_WINS);
    table.agree("new_round", json!({}));
    table.agree("match", json!({}));
    table.agree("new_round", json!({}));
    let state = &table.ann.state;
    assert_eq!(json!([state["you"], state["match"], state["clock"], state["swapped"]]), json!([2, null, null, null]));
}

#[test]
fn terms_are_refused_out_of_range() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    let clock = |seconds, increment| json!({"clock": {"seconds": seconds, "increment": increment}});
    for terms in [json!({"best_of": 0}), json!({"best_of": 100}), clock(4, 0), clock(7201, 0), clock(60, 181)] {
        table.ann.act("match", terms);
        table.ann.refused("bad_message");
    }
    assert!(table.ann.can("match"));
}

#[test]
fn running_out_of_time_loses_the_round_for_good() {
    let mut host = Host::new();
    let mut table = Table::new(&host, "den");
    table.agree("match", json!({"best_of": 1, "clock": {"seconds": 5, "increment": 0}}));
    table.play("44");
    assert_eq!(table.ann.state["clock"]["running"], 1);
    // Both must go on reading, so that they answer the pings.
    std::thread::scope(|scope| {
        for wire in [&mut table.ann, &mut table.bob] {
            scope.spawn(|| _ = wire.sees(|state| state["status"] == "won"));
        }
    });
    assert_eq!(table.bob.told("ran_out_of_time")["who"]["name"], "Ann");
    host.kill();
    host.start();
    let mut ann = Table::new(&host, "den").ann;
    let state = &ann.state;
    assert_eq!(
        json!([ann.ending(), state["clock"]["left_ms"][0], state["match"]["winner"]]),
        json!([[2, "time"], 0, 2])
    );
    ann.act("undo", json!({}));
    ann.refused("nothing_to_undo");

    host.stop();
    let (export, elsewhere) = (output_of(&host.data, &["export"], ""), scratch());
    output_of(elsewhere.path(), &["import", "-"], &export);
    assert_says(&output_of(elsewhere.path(), &["export"], ""), &[r#""reason":"time""#]);
}

#[test]
fn a_pause_survives_a_kill() {
    let mut host = Host::new();
    let mut table = Table::new(&host, "den");
    table.agree("match", json!({"clock": {"seconds": 600, "increment": 0}}));
    table.play("44");
    drop(table.bob);
    let paused = table.ann.sees(|state| state["clock"]["paused"] == true)["clock"].clone();
    assert_eq!(paused["pause"], json!({"why": "away", "player": 2}));
    table.ann.act("undo", json!({}));
    table.ann.refused("opponent_away");
    host.kill();
    host.start();
    assert_eq!(Wire::join(&host, "Ann", json!({"table": "den"})).state["clock"], paused);
    assert_eq!(Table::new(&host, "den").bob.state["clock"]["running"], 1);
}

#[test]
fn a_seat_that_agrees_takes_terms_at_once_and_is_on_the_clock() {
    let host = Host::new();
    let [ann, bob] = ["Ann", "Bob"].map(|name| Wire::join(&host, name, json!({"table": "den", "agrees": true})));
    let mut table = Table { ann, bob };
    table.bob.act("match", json!({"best_of": 3, "clock": {"seconds": 60, "increment": 1}}));
    table.both_pass(0).unwrap();
    table.play("44");
    assert_eq!(table.ann.state["clock"]["running"], 1);
}

#[test]
fn a_link_that_dies_on_the_clock_is_only_a_pause() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.agree("match", json!({"clock": {"seconds": 5, "increment": 0}}));
    table.play("44");
    // Ann reads no more, so she answers no ping.
    let state = table.bob.sees(|state| state["clock"]["running"].is_null());
    assert_eq!(
        json!([state["result"], state["clock"]["pause"], state["clock"]["left_ms"]]),
        json!([null, {"why": "silent", "player": 1}, [5000, 5000]])
    );
}

#[test]
fn a_match_outlasts_a_change_of_clock_and_an_abandoned_round_swaps_nobody() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.agree("match", json!({"best_of": 3}));
    table.play(FIRST_WINS);
    table.agree("match", json!({"best_of": 3, "clock": {"seconds": 600}}));
    assert_eq!(json!([table.ann.state["you"], score(&table)]), json!([2, [[0, 1], null, [2]]]));
    table.play("4");
    table.agree("new_round", json!({}));
    assert_eq!(table.ann.state["you"], 2);
}

#[test]
fn the_computer_plays_a_match_on_the_clock_from_either_side() {
    let host = Host::new();
    let mut ann = Wire::join(&host, "Ann", json!({"computer": 4}));
    assert_eq!(json!([ann.state["you"], ann.state["players"][1]["name"]]), json!([1, "Computer (Expert)"]));
    ann.act("match", json!({"best_of": 3, "clock": {"seconds": 60}}));
    for _ in 0..50 {
        let rev = ann.rev();
        let is_mine = |state: &Value| state["turn"] == state["you"] || state["status"] != "playing";
        let state = ann.sees(|state| state["rev"].as_u64() > Some(rev) && is_mine(state)).clone();
        match state["board"][0].as_str().unwrap().find('.') {
            _ if !state["match"]["winner"].is_null() => break,
            Some(index) if state["status"] == "playing" => ann.act("drop", json!({"column": index + 1})),
            _ => ann.act("new_round", json!({})),
        }
    }
    assert_eq!(json!([ann.state["round"], ann.state["you"], ann.state["match"]["winner"]]), json!([2, 2, 1]));
    assert_eq!(Wire::join(&host, "Ann", json!({"computer": 4})).state["round"], 2);
}

#[test]
fn auto_moves_between_rounds_and_keeps_its_place() {
    let mut host = Host::new();
    let mut ann = Wire::join(&host, "Ann", json!({"computer": "auto"}));
    for (request, name) in [("resign", "Computer (Auto 1.0)"), ("new_round", "Computer (Auto 0.5)")] {
        ann.act(request, json!({}));
        assert_eq!(ann.until("state")["players"][1]["name"], name);
    }
    host.kill();
    host.start();
    let again = Wire::join(&host, "Ann", json!({"computer": "auto"}));
    assert_eq!(again.state["players"][1]["computer"], json!({"level": "auto", "strength": 50}));
}
