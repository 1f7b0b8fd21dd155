//! Endless play with matches, clocks and carried games, in which `rev` alone says what the table must be.

use serde_json::{Value, json};

use crate::support::Table;

/// Another game is carried in and Ann wins its round. After a new round a later copy is carried in, and a new match
/// begins.
const CYCLE: &[u8] = b"c12121nlm443";

/// Takes the next step; `None` if the host has gone.
pub fn step(table: &mut Table) -> Option<()> {
    let rev = table.ann.rev();
    let cycle = rev / CYCLE.len() as u64;
    match CYCLE[rev as usize % CYCLE.len()] {
        b'c' => carry(table, &another_game(cycle)),
        b'l' => carry(table, &later_copy(table.ann.carried())),
        b'n' => table.try_agree("new_round", json!({})),
        b'm' => table.try_agree("match", json!({"best_of": 3, "clock": {"seconds": 3600}})),
        column => table.try_play(&char::from(column).to_string()),
    }
}

/// How many games have made way for another by `rev`.
pub fn games_put_aside(rev: u64) -> u64 {
    rev.saturating_sub(1) / CYCLE.len() as u64
}

/// `state` is Ann's.
#[track_caller]
pub fn assert_follows_the_script(state: &Value) {
    let Some(steps) = state["rev"].as_u64().unwrap().checked_sub(1) else { return };
    let (cycle, place) = (steps / CYCLE.len() as u64, steps as usize % CYCLE.len());
    let (round, you, moves, drops, wins, in_match, seconds) = match place {
        0..5 => (3, 1, &"121212"[..place + 2], place, [1, 1], [1, 1], 7000),
        5 => (3, 1, "1212121", 5, [2, 1], [2, 1], 7000),
        6 => (4, 2, "", 5, [1, 2], [1, 2], 7200),
        7 => (5, 1, "4", 15, [2, 2], [2, 2], 6000),
        _ => (6, 1, &"443"[..place - 8], place + 7, [2, 2], [0, 0], 3600),
    };
    let game = format!("{cycle:016x}");
    let wins_found = [&state["players"][0]["wins"], &state["players"][1]["wins"]];
    assert_eq!(
        json!([state["game"], state["round"], state["you"], state["moves"], state["total_moves"], wins_found]),
        json!([game, round, you, moves, 100 + drops, wins]),
        "at rev {}",
        steps + 1
    );
    assert_eq!(state["match"]["wins"], json!(in_match));
    for left in state["clock"]["left_ms"].as_array().unwrap() {
        let spent = seconds * 1000 - left.as_i64().unwrap();
        assert!((0..100_000).contains(&spent), "{left} ms are left of {seconds} s");
    }
}

fn another_game(cycle: u64) -> Value {
    json!({
        "id": format!("{cycle:016x}"), "names": ["Ann", "Bob"], "round": 3, "moves": "12", "wins": [1, 1], "draws": 0,
        "total_moves": 100, "match": {"best_of": 5, "wins": [1, 1], "winner": null},
        "clock": {"seconds": 7200, "left_ms": [7_000_000, 7_000_000]},
    })
}

/// Bob has won round 4 elsewhere.
fn later_copy(mut game: Value) -> Value {
    game["trail"].as_array_mut().unwrap().push(json!([1, 10]));
    game["round"] = 5.into();
    game["moves"] = "4".into();
    game["total_moves"] = 115.into();
    game["wins"] = json!([2, 2]);
    game["match"]["wins"] = json!([2, 2]);
    game["clock"]["left_ms"] = json!([6_000_000, 6_000_000]);
    game
}

/// Both offer it, with Ann as its Player 1.
fn carry(table: &mut Table, game: &Value) -> Option<()> {
    let rev = table.ann.rev();
    for (wire, side) in [(&mut table.ann, 1), (&mut table.bob, 2)] {
        let mut game = game.clone();
        game["side"] = side.into();
        wire.act("continue", json!({"game": game}));
    }
    table.both_pass(rev)
}
