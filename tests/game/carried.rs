//! A game goes on at another host, and comes back.

use four_protocol::{Relation, Trail};
use serde_json::{Value, json};

use crate::support::*;

fn relation(copy: &Value, at: &Wire) -> Relation {
    let [copy, table] =
        [copy, &at.state].map(|game| serde_json::from_value::<Trail>(game["trail"].clone()).unwrap_or_default());
    copy.compare(&table)
}

/// What a `join` says of this copy.
fn knowing(copy: &Value, table: &str) -> Value {
    json!({"table": table, "known": [[copy["id"], copy["trail"].as_array().unwrap().last()]]})
}

/// Without the ids of its people, which each host has made up.
fn play_of(mut copy: Value) -> Value {
    copy["people"] = json!([null, null]);
    copy
}

fn history(wire: &mut Wire) -> Value {
    wire.send(json!({"type": "history"}));
    wire.until("rounds")["rounds"].take()
}

/// Ann offers `game`, and Bob agrees. Returns the offer that he saw.
fn carry(table: &mut Table, game: &Value) -> Value {
    let rev = table.ann.rev();
    table.ann.act("continue", json!({"game": game}));
    let offer = table.bob.sees(|state| !state["offer"].is_null())["offer"].clone();
    table.bob.answer(true);
    table.both_pass(rev).unwrap();
    offer
}

/// Stops the host, and returns its rounds once its export has proved importable.
fn exported_rounds(host: &mut Host, table: &str) -> Vec<Value> {
    host.stop();
    let (export, elsewhere) = (output_of(&host.data, &["export"], ""), scratch());
    output_of(elsewhere.path(), &["import", "-"], &export);
    let again = output_of(elsewhere.path(), &["export"], "");
    assert!(export.lines().skip(1).eq(again.lines().skip(1)), "{export}\nbecame\n{again}");
    let records = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    records.filter(|record| record["table"] == table).collect()
}

#[test]
fn everything_carries_over_whoever_sat_down_first() {
    let (mut first, mut second) = (Host::new(), Host::new());
    let mut old = Table::new(&first, "den");
    old.play(DRAW);
    old.agree("match", json!({"best_of": 5, "clock": {"seconds": 600, "increment": 5}}));
    old.play("1212121");
    old.agree("new_round", json!({}));
    old.play("12121272");
    old.agree("undo", json!({"discs": 2}));
    drop(old.bob);
    old.ann.sees(|state| state["clock"]["paused"] == true);
    let game = old.ann.carried();
    // The snapshot is all that a carrier has, so it must hold neither a seat's secret nor the hash of one.
    first.stop();
    let export = output_of(&first.data, &["export"], "");
    let stored: Value = serde_json::from_str(export.lines().nth(1).unwrap()).unwrap();
    for seat in stored["seats"].as_array().unwrap() {
        let secret = format!("the long secret of {}", seat["name"].as_str().unwrap());
        let snapshot = old.ann.state.to_string();
        assert!(!snapshot.contains(&secret) && !snapshot.contains(seat["secret_sha256"].as_str().unwrap()));
    }

    let mut new = Table::new(&second, "attic");
    assert_eq!(relation(&game, &new.ann), Relation::Later);
    let offer = carry(&mut new, &game);
    assert_eq!(
        offer,
        json!({"id": 1, "by": 1, "kind": "continue", "game": play_of(game.clone()), "keeps_both": false})
    );
    assert_eq!(json!([new.ann.state["you"], new.ann.state["clock"]["running"]]), json!([2, 1]));
    assert_eq!(relation(&game, &new.ann), Relation::Same);
    second.kill();
    second.start();
    let ann = Wire::join(&second, "Ann", json!({"table": "attic"}));
    assert_eq!((play_of(ann.carried()), &ann.state["missing_rounds"]), (play_of(game), &json!(2)));

    let rounds = exported_rounds(&mut second, "attic");
    assert_eq!(rounds.iter().map(|round| &round["number"]).collect::<Vec<_>>(), [3]);
}

#[test]
fn the_first_table_is_brought_up_to_date_and_keeps_its_rounds() {
    let (mut first, second) = (Host::new(), Host::new());
    let (mut home, mut away) = (Table::new(&first, "den"), Table::new(&second, "den"));
    home.play("1212121");
    let left_behind = home.ann.carried();
    carry(&mut away, &left_behind);
    for moves in ["12121272", "44"] {
        away.agree("new_round", json!({"swap": true}));
        away.play(moves);
    }
    let later = away.ann.carried();
    assert_eq!([relation(&later, &home.ann), relation(&left_behind, &away.ann)], [Relation::Later, Relation::Earlier]);
    assert_eq!(carry(&mut home, &later)["keeps_both"], false);
    assert_eq!(play_of(home.ann.carried()), play_of(later));
    assert_eq!(home.ann.state["missing_rounds"], 1);
    home.bob.send(json!({"type": "add_rounds", "rounds": history(&mut away.bob)}));
    home.ann.told("rounds_added");
    assert_eq!(home.ann.state["missing_rounds"], Value::Null);
    assert_eq!(home.bob.told("continued")["kept_at"], json!(null));
    let moves: Vec<_> = exported_rounds(&mut first, "den").iter().map(|round| round["moves"].clone()).collect();
    assert_eq!(moves, ["1212121", "12121272", "44"]);
}

#[test]
fn a_round_that_was_closed_here_cannot_be_rewritten_by_a_player() {
    let (first, mut second) = (Host::new(), Host::new());
    let (mut home, mut away) = (Table::new(&first, "den"), Table::new(&second, "den"));
    home.play("1212121");
    home.agree("new_round", json!({}));
    carry(&mut away, &home.ann.carried());
    away.play("4455667");
    away.agree("new_round", json!({}));
    let mut rewritten = history(&mut away.bob)[0].clone();
    (rewritten["moves"], rewritten["finishes"]) = ("3434343".into(), 2.into());
    away.bob.send(json!({"type": "add_rounds", "rounds": [rewritten, history(&mut home.bob)[0]]}));
    away.ann.told("rounds_added");
    let moves: Vec<_> = exported_rounds(&mut second, "den").iter().map(|round| round["moves"].clone()).collect();
    assert_eq!(moves, ["1212121", "4455667", ""]);
}

#[test]
fn where_two_copies_have_both_moved_on_both_are_kept() {
    let (mut first, second) = (Host::new(), Host::new());
    let (mut home, mut away) = (Table::new(&first, "den"), Table::new(&second, "den"));
    home.play("1212121");
    home.agree("new_round", json!({}));
    carry(&mut away, &home.ann.carried());
    home.play("1");
    away.play("1234");
    let game = away.ann.carried();
    assert_eq!(relation(&game, &home.ann), Relation::Diverged);
    assert_eq!(carry(&mut home, &game)["keeps_both"], true);
    assert_eq!(home.bob.told("continued")["kept_at"], "den (kept)");
    assert_eq!(Wire::join(&first, "Bob", json!({})).state["table"], "den");

    first.kill();
    first.start();
    assert_eq!(Wire::join(&first, "Ann", json!({})).state["moves"], "1234");
    let mut kept = Table::new(&first, "den (kept)");
    assert_ne!(kept.ann.state["game"], game["id"]);
    kept.play("7");
    let moves: Vec<_> = exported_rounds(&mut first, "den (kept)").iter().map(|round| round["moves"].clone()).collect();
    assert_eq!(moves, ["1212121", "17"]);
}

#[test]
fn twin_hosts_that_both_played_on_have_diverged() {
    let (mut first, mut twin) = (Host::new(), Host::unstarted(&[]));
    Table::new(&first, "den").play("44");
    first.stop();
    output_of(&twin.data, &["import", "-"], output_of(&first.data, &["export"], ""));
    first.start();
    twin.start();
    let (mut one, mut other) = (Table::new(&first, "den"), Table::new(&twin, "den"));
    assert_eq!(relation(&one.ann.carried(), &other.ann), Relation::Same);
    one.play("12");
    assert_eq!(relation(&one.ann.carried(), &other.ann), Relation::Later);
    other.play("7");
    assert_eq!(relation(&one.ann.carried(), &other.ann), Relation::Diverged);
}

#[test]
fn two_who_offer_the_same_game_have_agreed_and_a_refusal_changes_nothing() {
    let (first, second) = (Host::new(), Host::new());
    let mut old = Table::new(&first, "den");
    old.play("445");
    let [anns, bobs] = [old.ann.carried(), old.bob.carried()];
    let mut next_door = Table::new(&first, "attic").ann;
    next_door.act("continue", json!({"game": anns}));
    assert_says(&next_door.refused("seat_taken"), &["at the table den"]);
    let mut new = Table::new(&second, "attic");
    let before = new.ann.stored();
    new.bob.act("continue", json!({"game": bobs}));
    new.ann.answer(false);
    new.ann.sees(|state| state["offer"].is_null());
    assert_eq!(new.ann.carried()["id"], before["game"]);

    new.ann.act("continue", json!({"game": anns}));
    new.ann.sees(|state| !state["offer"].is_null());
    new.bob.act("continue", json!({"game": bobs}));
    new.both_pass(0).unwrap();
    assert_eq!(new.bob.state["moves"], "445");
}

#[test]
fn a_table_that_is_behind_stands_still_until_the_copy_is_answered() {
    let (mut first, second) = (Host::new(), Host::new());
    let (mut home, mut away) = (Table::new(&first, "den"), Table::new(&second, "den"));
    home.agree("match", json!({"clock": {"seconds": 600}}));
    home.play("44");
    carry(&mut away, &home.ann.carried());
    away.play("35");
    let later = away.ann.carried();
    first.kill();
    first.start();

    let mut ann = Wire::join(&first, "Ann", knowing(&later, "den"));
    assert_eq!(json!([ann.state["behind"], ann.state["clock"]["pause"]["why"]]), json!([true, "behind"]));
    ann.act("drop", json!({"column": 1}));
    ann.refused("behind");
    ann.act("continue", json!({"game": later}));
    ann.sees(|state| state["offer"]["kind"] == "continue");
    drop(ann);
    let mut bob = Wire::join(&first, "Bob", json!({}));
    assert_eq!(bob.state["behind"], true, "the offer has waited for him");
    bob.answer(true);
    assert_eq!(bob.sees(|state| state["moves"] == "4435")["behind"], Value::Null);
}

#[test]
fn a_copy_is_taken_unasked_only_for_what_its_carrier_did_alone() {
    for (elsewhere, is_taken) in [("3", true), ("35", false)] {
        let (first, second) = (Host::new(), Host::new());
        let (mut home, mut away) = (Table::new(&first, "den"), Table::new(&second, "den"));
        home.play("44");
        carry(&mut away, &home.ann.carried());
        away.play(elsewhere);
        home.ann.act("continue", json!({"game": away.ann.carried()}));
        let state = home.bob.sees(|state| state["moves"] != "44" || !state["offer"].is_null());
        assert_eq!(state["offer"].is_null(), is_taken, "{elsewhere}");
    }
}

#[test]
fn a_result_that_was_replaced_elsewhere_counts_once() {
    let (first, second) = (Host::new(), Host::new());
    let (mut home, mut away) = (Table::new(&first, "den"), Table::new(&second, "den"));
    home.play("1212121");
    let id = home.ann.state["result"]["id"].clone();
    carry(&mut away, &home.ann.carried());
    away.agree("undo", json!({}));
    away.play("72");
    away.agree("new_round", json!({}));
    carry(&mut home, &away.ann.carried());
    assert_eq!(history(&mut home.ann), json!([]), "the stale win has no room in the score");

    let real = history(&mut away.ann);
    let mut forged = real.clone();
    (forged[0]["moves"], forged[0]["winner"]) = (json!("1212121"), json!(1));
    let mut of_another_game = real.clone();
    of_another_game[0]["id"] = json!("00000000000000e1");
    (of_another_game[0]["game"], of_another_game[0]["step"]) = (json!("00000000000000e2"), Value::Null);
    for rounds in [forged, of_another_game, real] {
        home.ann.send(json!({"type": "add_rounds", "rounds": rounds}));
    }
    let rounds = history(&mut home.ann);
    let summary = |round: &Value| json!([round["id"], round["finishes"], round["winner"]]);
    assert_eq!(rounds.as_array().unwrap().iter().map(summary).collect::<Vec<_>>(), [json!([id, 2, 2])]);
}

#[test]
fn the_pass_lets_the_opponent_into_a_private_host_and_nobody_else() {
    let (old, new) = (Host::new(), Host::with(&["--private"]));
    let mut table = Table::over(|| Wire::connect_tls(&old.address), "den");
    table.play("445");
    let (copy, pass) = (table.ann.carried(), table.bob.state["pass"].clone());
    let resume = |opponent: &str, pass: &Value| {
        let mut join = knowing(&copy, "den");
        join["resume"] = json!({"game": copy["id"], "opponent": opponent, "pass": pass});
        join
    };
    let mut with_code = resume("Bob", &pass);
    with_code["code"] = std::fs::read_to_string(new.data.join("host/code")).unwrap().into();
    let mut ann = Wire::connect_tls(&new.address).joined("Ann", with_code);
    ann.act("continue", json!({"game": copy}));
    let waiting = ann.sees(|state| state["offer"]["kind"] == "continue");
    assert_eq!(waiting["moves"], "", "a guest's word alone is not taken for the opponent's game");

    let mut eve = Wire::connect_tls(&new.address);
    eve.send_join("Eve", resume("Ann", &json!("00".repeat(16))));
    eve.refused("code_required");
    let mut bob = Wire::connect_tls(&new.address).joined("Bob", resume("Ann", &pass));
    bob.act("continue", json!({"game": table.bob.carried()}));
    bob.sees(|state| state["moves"] == "445");
    assert_eq!(json!([bob.state["you"], bob.state["turn"], bob.state["behind"]]), json!([2, 2, null]));
    eve.send_join("Eve", resume("Ann", &pass));
    eve.refused("code_required");
}

#[test]
fn an_impossible_game_is_refused_with_the_cause() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("44");
    let match_score = |wins, winner| json!({"best_of": 3, "wins": wins, "winner": winner});
    for (changes, cause) in [
        (json!({"moves": "4444444"}), "column 4 is full"),
        (json!({"moves": "1212121", "total_moves": 7}), "not with the recorded result"),
        (json!({"result": {"winner": 1, "reason": "line"}}), "does not follow"),
        (json!({"result": {"winner": 1, "reason": "resigned"}}), "leaves out this round's result"),
        (json!({"result": {"winner": 1, "reason": "fell asleep"}}), "fell asleep"),
        (json!({"round": 0}), "1 to 1,000,000"),
        (json!({"round": 1_000_001}), "1 to 1,000,000"),
        (json!({"wins": [1, 0]}), "more rounds"),
        (json!({"wins": [u64::MAX, u64::MAX], "draws": u64::MAX}), "more rounds"),
        (json!({"round": 2, "draws": 1}), "more moves"),
        (json!({"total_moves": u64::MAX}), "100,000,000"),
        (json!({"played_at": u64::MAX}), "its date"),
        (json!({"match": match_score([1, 0], None)}), "does not fit"),
        (json!({"match": match_score([0, 0], Some(1))}), "winner of its match"),
        (json!({"round": 3, "wins": [2, 0], "match": match_score([2, 0], Some(1))}), "was over"),
        (json!({"clock": {"seconds": 5, "increment": 9, "left_ms": [5001, 0]}}), "more time"),
        (json!({"names": ["Ann", "\u{1b}"]}), "a name cannot hold"),
        (json!({"id": "+1"}), "16 hexadecimal"),
        (json!({"trail": vec![[1, 1]; 49]}), "48 sittings"),
    ] {
        let mut game = table.ann.carried();
        game.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        table.ann.act("continue", json!({"game": game}));
        assert_says(&table.ann.refused("bad_message"), &[cause]);
    }
}
