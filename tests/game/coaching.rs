//! Reviews, tries, practice and the computer, as a learner meets them.

use std::path::Path;

use four_engine::{Cancel, Engine, Settings};
use four_protocol::Moves;
use four_rules::Board;
use serde_json::{Value, json};

use crate::support::*;

/// Player 1 loses by dropping right under the opponent's four, at move 13.
const LOST: &str = "75654433636622";

fn script(moves: &str) -> String {
    moves.chars().map(|column| format!("{column}\n")).collect()
}

#[test]
fn the_json_review_names_the_key_move_and_its_line() {
    let lesson: Value = serde_json::from_str(&output_of(scratch().path(), &["review", "--json", LOST], "")).unwrap();
    let key = &lesson["moments"][0];
    assert_eq!(
        json!([lesson["key"], key["move"], key["by"], key["kind"], key["line"]]),
        json!([13, 13, 1, "landing_space", "2"])
    );
    assert_eq!(key["cells"].as_array().unwrap().len(), 4);
    assert!(key["better"].is_array() && key["text"].is_string());
}

#[test]
fn a_piped_review_reads_nothing_unless_it_is_told_to_step() {
    let data = scratch();
    let printed = output_of(data.path(), &["review", LOST], "try 2\n");
    assert_says(
        &printed,
        &["1. Move 13, the key move, Player 1 in column 2", "Player 2 in column 2, and that is four", "Tip 4"],
    );
    assert!(!printed.contains("coach"));
    let asked = output_of(data.path(), &["review", LOST, "--step"], "");
    assert_says(&asked, &["Player 2 won.", "Move 13, the key move, Player 1 in column 2: What was better?"]);
    assert!(!asked.contains("that is four") && !asked.contains("Column 4"), "{asked}");
    let stepped = output_of(data.path(), &["review", LOST, "--step"], "2\n4\nprevious\nrow 1\n");
    assert_says(
        &stepped,
        &[
            "The coach drops in column 2, and that is four.",
            "That holds out. Every column loses with perfect play. Column 4 lasts longest, and loses in 12.",
            "Move 11 of 14: Player 1, column 6.",
            "Row 1, from the left: empty, empty, you, you, them, you, you.",
        ],
    );
}

#[test]
fn the_line_mode_moves_for_either_side_and_reads_out_values_diagonals_and_threats() {
    let script = "move 4\ndrop 3\nvalues\nthreats\ndiagonals\ncoach\ncoach\nround\nnext\n";
    let output = output_of(scratch().path(), &["review", "--from-zero", "334401", "--step"], script);
    assert_says(
        &output,
        &[
            "moves 445512.",
            "Move 5 of your line: Player 1, column 3.",
            "For Player 2, with perfect play: Column 1, 2, 3, 4, 5, 6 or 7 loses in 1.",
            "You threaten four in column 2 row 1 (open now) and column 6 row 1 (open now).\nThey have no threat.",
            "From column 3 row 1, up to the right: you, them.",
            "Player 1 has won.",
            "Move 5 of 6: Player 1, column 1.",
        ],
    );
}

#[test]
fn the_full_screen_asks_first_takes_one_try_after_another_and_then_plays_the_answer_out() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &["review", LOST]);
    terminal.sees("Move 13 of 14: what should Player 1 play?");
    assert!(!terminal.text().contains(['★', '[']), "{}", terminal.text());
    terminal.press("2").sees("Not that one.").press("4").sees("That holds out.");
    terminal.press("\x1b").sees("Move 13 of 14: Player 1, column 2.").sees("[4]").press("\r");
    terminal.until("the four", |terminal| terminal.text().matches('★').count() == 4);
    terminal.press("\x1b[B").sees("Move 7 of 14: what should");
}

#[test]
fn the_full_screen_keeps_the_values_on_any_line_and_returns_to_the_round() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &["review", "6477"]);
    terminal.sees("Who would win").sees("what should").press("\x1b[F").sees("Move 4 of 4");
    terminal.until("six losses", |terminal| terminal.text().matches(" -").count() == 6).sees(" = ");
    terminal.press("1").sees("Move 5 of your line: Player 1, column 1.").sees(" +");
    terminal.press("\r").sees("Move 6 of your line: Player 2").press("\x1b").sees("Move 4 of 4");
}

#[test]
fn a_review_starts_with_the_real_ending() {
    let data = scratch();
    output_of(data.path(), &["play", "--level", "0"], "resign\nyes\n");
    let lesson: Value = serde_json::from_str(&output_of(data.path(), &["review", "--json"], "")).unwrap();
    assert_eq!(
        json!([lesson["reason"], lesson["winner"], lesson["summary"]]),
        json!(["resigned", 2, "ann resigned, but could still have won."])
    );
}

#[test]
fn a_try_in_a_game_leaves_the_table_as_it_is() {
    let data = scratch();
    let output = output_of(data.path(), &["local"], script(LOST) + "review\ntry 4\nposition\nboard\n");
    assert_says(&output, &["the key move, ann in column 2", "Moves: 7565443363664", &format!("Moves: {LOST}.")]);
    assert_says(&output_of(data.path(), &["local"], ""), &["total moves 14"]);
}

#[test]
fn practice_from_a_position_saves_nothing() {
    let data = scratch();
    for command in ["play", "local"] {
        let output = output_of(data.path(), &[command, "--from", "1 2 1 2 1 2"], "1\nnew\nboard\n");
        assert_says(&output, &["Nothing is saved", "The line is column 1", "Moves: 121212."]);
    }
    assert_says(&output_of(data.path(), &["play", "--from", "4"], ""), &["You are ann, Player 2", "Your turn"]);
    assert_eq!(std::fs::read_dir(data.path()).unwrap().count(), 0);
}

#[test]
fn puzzles_come_from_own_mistakes_and_a_missed_one_comes_back() {
    let data = scratch();
    // The partner at the keyboard fails to block in the later round, and that is not Ann's to practise.
    output_of(data.path(), &["local"], script(LOST) + "new\n" + &script("4141414"));
    assert_says(&output_of(data.path(), &["practice", "--name", "Guest"], ""), &["of your round", "Moves: 41414."]);
    let missed = output_of(data.path(), &["practice"], "2\nnext\n");
    assert_says(&missed, &["Puzzle 1 of 10", "Move 13 of your round", "Moves: 756544336366.", "and that is four"]);
    let later = output_of(data.path(), &["practice"], "hint\nnext\n".repeat(3) + "4\n");
    assert!(!later.contains("your round"), "{later}");
    assert_says(
        &later,
        &["Puzzle 4 of 10, 0 right.\nYou missed this one before", "Moves: 756544336366.", "That holds out."],
    );
}

#[test]
fn a_namesakes_mistake_is_no_puzzle_and_ones_own_is_one_under_a_new_name() {
    let host = Host::new();
    let (losers, winners) = (scratch(), scratch());
    output_of(losers.path(), &[], "name\nSam\n");
    let mut loser = Lines::start(losers.path(), &["join", &host.address]);
    loser.hears("Waiting for an opponent");
    let mut winner = Lines::start(winners.path(), &["join", &host.address, "--name", "Sam"]);
    loser.hears("has joined");
    play_in_lines(&mut loser, &mut winner, LOST);

    let set = output_of(winners.path(), &["practice", "--name", "Sam"], "");
    assert!(set.contains("Puzzle 1 of 10") && !set.contains("Move 13 of your round"), "{set}");
    drop(loser);
    assert_says(&output_of(losers.path(), &[], "name\nSamuel\npractice\n"), &["Move 13 of your round"]);
}

#[test]
fn a_review_knows_the_computer_by_its_seat_and_not_by_its_name() {
    let data = scratch();
    output_of(data.path(), &["local", "--name", "Computer (Club)"], script("45434454413533522"));
    assert_says(&output_of(data.path(), &["review"], ""), &["Well done!"]);

    output_of(data.path(), &["play", "--name", "Computer (Club)", "--level", "3"], "resign\nyes\nnew\n");
    let computers = |data: &Path| {
        let rounds: Vec<Value> = serde_json::from_str(&output_of(data, &["history", "--json"], "")).unwrap();
        Value::from_iter(rounds.iter().map(|round| round["computer"].clone()))
    };
    assert_eq!(computers(data.path()), json!([null, 2]));

    // The host says so too, when it hands out a round.
    std::fs::remove_file(data.path().join("client/rounds.jsonl")).unwrap();
    output_of(data.path(), &["play", "--name", "Computer (Club)", "--level", "3"], "");
    assert!(computers(data.path()).as_array().unwrap().contains(&json!(2)));
}

#[test]
fn a_set_has_ten_puzzles_that_get_harder_and_a_summary() {
    let data = scratch();
    let mut learner = Lines::start(data.path(), &["practice"]);
    let mut engine = Engine::new(Settings::default());
    for number in 1..=10 {
        learner.hears(&format!("Puzzle {number} of 10, {} right.", number - 1));
        let moves: Moves = learner.hears("Moves: ").replace(|each: char| !each.is_ascii_digit(), "").parse().unwrap();
        assert_eq!(learner.hears("Type a column").starts_with("Find the best move."), number > 3);
        let hint = engine.hint(&Board::replay(&moves).unwrap(), &Cancel::default()).unwrap().unwrap();
        learner.say(&hint.best.to_string());
        learner.hears("to go on");
        learner.say("");
    }
    learner.hears("10 of 10 right");
    learner.hears("You went up from grade 0 to grade 10 of 12.");
}

#[test]
fn a_puzzle_is_played_on_the_full_screen() {
    let data = scratch();
    output_of(data.path(), &["local"], script(LOST));
    let mut terminal = Terminal::start(data.path(), &[]);
    terminal.sees("Practice").press("z").sees("Move 13 of your round").press("2").sees("Not that one.");
    terminal
        .press("4")
        .sees("That holds out.")
        .press("\r")
        .sees("Puzzle 2 of 10, 0 right")
        .press("\x1b")
        .sees("Play here");
}

#[test]
fn a_hint_says_that_every_column_loses_and_how_soon() {
    let output = output_of(scratch().path(), &["local", "--from", "756544336366"], "hint\n");
    assert_says(
        &output,
        &["Every column loses", "Avoid column 2", "Column 1, 3, 5, 6 or 7 loses in 4. Column 2 loses in 1."],
    );
}

#[test]
fn each_name_has_its_own_record_and_a_run_of_losses_suggests_another_level() {
    let data = scratch();
    let play = |name: &str, script: &str| output_of(data.path(), &["play", "--level", "2", "--name", name], script);
    let output = play("Ann", &("resign\nyes\nnew\n".repeat(3) + "level 1\n"));
    assert_eq!(
        output.matches("The computer has won 3 in a row. Try level 1, Beginner? Type level 1.").count(),
        1,
        "{output}"
    );
    assert_says(&output, &["against Computer (Beginner)"]);
    assert_says(&play("Bob", ""), &["Computer (Casual) has 0 wins"]);
    assert_says(&play("ann", ""), &["Computer (Casual) has 3 wins"]);
}

#[test]
fn a_new_name_starts_at_auto_which_moves_between_rounds_and_is_remembered() {
    let data = scratch();
    output_of(data.path(), &["play", "--level", "4"], "");
    let output = output_of(data.path(), &["play", "--name", "Kim"], "resign\nyes\nnew\nstatus\n");
    assert_says(&output, &["against Computer (Auto 1.0)", "Computer (Auto 0.5) has 1 win"]);
    assert_says(&output_of(data.path(), &["play", "--name", "Kim"], ""), &["against Computer (Auto 0.5)"]);
    assert_says(&output_of(data.path(), &["play"], ""), &["against Computer (Expert)"]);
}

#[test]
fn the_home_screen_opens_an_empty_board_for_study() {
    let output = output_of(scratch().path(), &[], "study\ndrop 4\nvalues\n");
    assert_says(&output, &["Column 4 wins in 21. Column 3 or 5 draws.", "Move 1 of your line", "For Player 2"]);
}

#[test]
fn a_try_where_nothing_helps_is_not_called_right() {
    let output = output_of(scratch().path(), &["review", "4455667", "--step"], "move 5\ntry 3\n");
    assert_says(&output, &["Best try, but too late. You blocked. Every column loses in 1."]);
}
