//! The engine as players meet it: opponent, hints and review.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_computer_answers_agrees_to_an_undo_and_resumes() {
    let data = scratch();
    let output = output_of(data.path(), &["play", "--level", "3"], "4\n1\nundo\nstatus\n");
    assert_eq!(output.matches("Computer (Club) dropped").count(), 2);
    assert_says(
        &output,
        &["The last 2 discs were taken back, from", "column 1, row 1. Your turn.", "Round 1, 2 moves", "total moves 4"],
    );
    assert_says(&output_of(data.path(), &["play"], ""), &["against Computer (Club)", "Round 1, 2 moves"]);
}

#[test]
fn the_perfect_level_opens_in_the_centre_and_wins() {
    let data = scratch();
    let output = output_of(data.path(), &["play", "--level", "5", "--seat", "2"], "1\n7\n".repeat(8));
    assert_says(
        &output,
        &["You are ann, Player 2", "Round 1,", "Computer (Perfect) dropped in column 4", "Computer (Perfect) wins!"],
    );
}

#[test]
fn a_hint_is_told_to_the_opponent_also_to_one_who_was_away() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("121212");
    table.bob.act("hint", json!({}));
    table.bob.refused("not_your_turn");
    table.ann.act("hint", json!({}));
    let hint = table.ann.until("hint");
    assert_eq!(
        json!([hint["rev"], hint["best"], hint["columns"][0], hint["columns"][6], hint["loses_within"][6]]),
        json!([6, 1, "win", "loss", 1])
    );
    assert_eq!(table.bob.until("hinted")["by"], 1);

    drop(table.bob);
    table.ann.sees(|state| state["players"][1]["online"] == false);
    table.ann.act("hint", json!({}));
    table.ann.until("hint");
    assert_eq!(Wire::join(&host, "Bob", json!({})).until("hinted")["by"], 1);
}

#[test]
fn a_hint_that_takes_long_comes_at_once_and_is_then_made_exact() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    table.play("1771177126");
    table.ann.act("hint", json!({}));
    let (quick, exact) = (table.ann.until("hint"), table.ann.until("exact_hint"));
    assert_eq!(json!([quick["rev"], quick["columns"]]), json!([exact["rev"], exact["columns"]]));
    let is_open = |hint: &Value| (0..7).any(|at| hint["columns"][at] != "draw" && hint["four_in"][at].is_null());
    assert!(is_open(&quick) && !is_open(&exact), "{quick} {exact}");
}

#[test]
fn a_table_or_a_host_can_forbid_hints_and_a_review_is_no_way_round_that() {
    let mut host = Host::new();
    let mut table = Table::new(&host, "den");
    table.ann.act("allow_hints", json!({"allow": false}));
    table.bob.answer(true);
    table.ann.sees(|state| state["hints"] == false);
    host.kill();
    host.start();
    let strict = Host::with(&["--no-hints"]);
    for mut table in [Table::new(&host, "den"), Table::new(&strict, "den")] {
        table.ann.act("hint", json!({}));
        table.ann.refused("hints_off");
        table.play("4");
        for (moves, code) in [("4", "round_not_over"), ("4444444", "bad_message")] {
            table.bob.send(json!({"type": "lesson", "moves": moves, "names": ["A", "B"]}));
            table.bob.refused(code);
        }
    }
}

#[test]
fn a_hint_and_a_review_on_the_screen() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &["local"]);
    terminal.sees("ann's turn").press("12121h").sees("Hint: ").sees("[1]").sees("-1 -1 -1 -1 -1");
    terminal.press("31").sees("ann wins!").press("v").sees("Move 6 of 7: what should Guest play?").sees("try");
    terminal.press("\x1b").sees("ann wins!");
}

#[test]
fn review_names_the_move_that_lost() {
    let data = scratch();
    assert_says(&error_of(data.path(), &["review"]), &["not finished a round"]);
    assert_says(&error_of(data.path(), &["review", "4444444"]), &["move 7", "column 4 is full"]);
    assert_says(
        &output_of(data.path(), &["review", "41"], ""),
        &["No move changed the verdict", "Player 1 would win with perfect play"],
    );
    let after_round = output_of(data.path(), &["local"], "1\n2\n1\n2\n1\n3\n1\nreview\n");
    for output in [after_round, output_of(data.path(), &["review"], "")] {
        assert_says(&output, &["Move 6, the key move, Guest in column 3", "ann has won"]);
    }
}

#[test]
fn lessons_and_tries_are_answered_unless_a_round_is_under_way() {
    let host = Host::new();
    let mut table = Table::new(&host, "den");
    let lesson = json!({"type": "lesson", "moves": "1212131", "names": ["Ann", "Bob"]});
    let attempt = |moves| json!({"type": "try", "moves": moves});
    table.ann.send(lesson.clone());
    let taught = table.ann.until("lesson");
    assert!(taught["moments"].as_array().unwrap().iter().any(|moment| moment["move"] == 6), "{taught}");
    assert_eq!(taught["leaders"].as_array().unwrap()[5..], [1, 1]);
    for (moves, right) in [("1212121", true), ("1212127", false)] {
        table.bob.send(attempt(moves));
        assert_eq!(table.bob.until("tried")["right"], right);
    }
    table.ann.send(json!({"type": "lesson", "moves": "44", "names": ["Ann", "Bob"], "out_of_time": 2}));
    assert!(table.ann.until("lesson")["summary"].as_str().unwrap().starts_with("Bob ran out of time."));
    table.ann.send(json!({"type": "analyse", "moves": "121212"}));
    assert_eq!(table.ann.until("analysis")["hint"]["four_in"][0], 1);
    table.ann.send(json!({"type": "puzzle", "grade": 255}));
    assert_eq!(table.ann.until("puzzle")["task"], "Find the best move.");
    for moves in ["", "1111111"] {
        table.bob.send(attempt(moves));
        table.bob.refused("bad_message");
    }
    table.play("4");
    for request in [lesson, attempt("44"), json!({"type": "analyse", "moves": "4"}), json!({"type": "puzzle"})] {
        table.bob.send(request);
        table.bob.refused("round_not_over");
    }
}

#[test]
fn the_coach_answers_during_a_round_against_the_computer_unless_hints_are_off() {
    for (flags, is_allowed) in [(&[][..], true), (&["--no-hints"], false)] {
        let host = Host::with(flags);
        let mut ann = Wire::join(&host, "Ann", json!({"computer": 0}));
        ann.act("drop", json!({"column": 4}));
        ann.sees(|state| state["moves"].as_str().unwrap().len() == 2);
        assert_eq!(ann.can("puzzle"), is_allowed);
        ann.send(json!({"type": "puzzle"}));
        if is_allowed {
            ann.until("puzzle");
        } else {
            ann.refused("round_not_over");
        }
    }
}
