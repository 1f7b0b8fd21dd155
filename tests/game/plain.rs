//! The line mode, and history.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn piped_moves_are_all_played_with_one_line_each() {
    let data = scratch();
    let output = output_of(data.path(), &["local", "--plain"], "4\n4\n");
    assert_eq!(
        output.lines().skip(4).collect::<Vec<_>>(),
        ["ann dropped in column 4, row 1. Guest's turn.", "Guest dropped in column 4, row 2. ann's turn."]
    );
    let output = output_of(
        data.path(),
        &["local", "--plain"],
        b"\xef\xbb\xbf  UnDo \r\n\n9\n\xff\n\x1b[2J\nBOARD\nhelp\nquit\n4\n",
    );
    assert_says(
        &output,
        &[
            "The last disc was taken back, from column 4, row 2. Guest's turn.",
            "no column 9",
            "is not a command",
            "Column 4, from the bottom: ann.",
            "Tip:",
        ],
    );
    assert!(!output.contains('\x1b') && !output.contains("dropped"));
}

#[test]
fn history_holds_each_round_once_as_it_finished_last() {
    let data = scratch();
    assert_eq!(output_of(data.path(), &["history", "--json"], ""), "[]\n");
    output_of(data.path(), &["local"], "1\n2\n1\n2\n1\n2\n1\nundo\n7\n2\n");
    output_of(data.path(), &["local"], "swap\n4\nresign\nno\nresign\nyes\nnew\n4\n");
    let file = data.path().join("client/rounds.jsonl");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + "\n{\"date\":\"cut sh").unwrap();
    output_of(data.path(), &["local"], "resign\nyes\n");

    let output = run(data.path(), &["history", "--json"], "");
    assert_says(&String::from_utf8_lossy(&output.stderr), &["Skipped 1 unreadable line"]);
    let rounds: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let facts: Vec<Value> = rounds
        .iter()
        .map(|round| json!([round["players"], round["moves"], round["winner"], round["reason"]]))
        .collect();
    let resigned = json!([["Guest", "ann"], "4", 1, "resigned"]);
    assert_eq!(facts, [json!([["ann", "Guest"], "12121272", 2, "line"]), resigned.clone(), resigned]);
}

#[test]
fn a_network_game_with_offers_and_a_watcher() {
    let (host, data) = (Host::new(), scratch());
    let mut ann = Lines::start(data.path(), &["join", &host.address, "--name", "Ann"]);
    ann.hears("Waiting for an opponent");
    ann.say("4").hears("The other seat is still free");
    let elsewhere = scratch();
    let mut twin = Lines::start(elsewhere.path(), &["join", &host.address, "--name", "Ann"]);
    ann.hears("Ann (2) has joined. Your turn.");
    let mut watcher = Lines::start(data.path(), &["watch", &host.address]);
    watcher.hears("You are watching Ann (1) and Ann (2)");
    ann.say("4").say("undo").hears("You ask to undo the last disc");
    twin.hears("Ann (1) asks to undo the last disc. Type yes or no.");
    twin.say("YES");
    watcher.hears("The last disc was taken back, from column 4, row 1. Ann (1)'s turn.");
    ann.hears("taken back");
    ann.say("new").say("no").hears("You withdrew your offer of a new round");
    twin.hears("Ann (1) withdrew the offer");
    watcher.say("tables").hears("table-1: Ann (1) v Ann (2), 0-0, under way, 1 watching.");
}

#[test]
fn every_spelling_of_an_address_joins() {
    let (host, data) = (Host::new(), scratch());
    let port = host.address.rsplit(':').next().unwrap();
    for address in [
        format!(" 127.0.0.1:{port} "),
        format!("localhost:{port}"),
        format!("HTTP://localhost:{port}/"),
        format!("ws://127.0.0.1:{port}/ws"),
    ] {
        assert_says(&output_of(data.path(), &["join", &address], ""), &["You are ann, Player 1 at table-1"]);
    }
    assert_says(
        &output_of(data.path(), &["join", &format!("http://{}/?table=the%20den", host.address)], ""),
        &["at the den"],
    );
}

#[test]
fn a_private_host_asks_newcomers_for_its_code_once() {
    let (host, data) = (Host::with(&["--private"]), scratch());
    let code = host.log().lines().find_map(|line| line.strip_prefix("Private code:")).unwrap().trim().to_string();
    assert_says(&error_of(data.path(), &["join", &host.address]), &["private", "--code"]);
    let typed = format!("wrong\n{} {}\n", &code[..3], &code[3..]);
    assert_says(
        &output_of(data.path(), &["join", &host.address], typed),
        &["That is not the code", "You are ann, Player 1"],
    );
    assert_says(&output_of(data.path(), &["join", &host.address], ""), &["You are ann, Player 1"]);
    assert_says(&error_of(data.path(), &["watch", &host.address]), &["private"]);
    assert_says(&output_of(data.path(), &["watch", &host.address, "--code", &code], ""), &["You are watching"]);
}

#[test]
fn piped_input_is_answered_to_its_end_under_a_rate_limit_and_never_picks_a_player() {
    let (host, data) = (Host::with(&["--max-rate", "1"]), scratch());
    let mut ann = Lines::start(data.path(), &["join", &host.address]);
    ann.say(&"4\n".repeat(20)).say("help").hears("Too many messages");
    ann.hears("Tip:");
    output_of(data.path(), &["join", &host.address], "");
    drop(ann);
    assert_says(&error_of(data.path(), &["join", &host.address]), &["ann and ann 2 have used this host", "--name"]);
}

#[test]
fn a_yes_answers_the_offer_that_came_after_a_question_about_resigning() {
    let (host, data) = (Host::new(), scratch());
    let mut ann = Lines::start(data.path(), &["join", &host.address]);
    ann.hears("Waiting for an opponent");
    let mut bob = Lines::start(data.path(), &["join", &host.address, "--name", "Bob"]);
    ann.hears("Your turn");
    ann.say("4").say("resign").hears("Resign this round?");
    bob.hears("Your turn");
    bob.say("undo");
    ann.hears("You have not resigned");
    ann.say("yes").hears("The last disc was taken back, from column 4, row 1. Your turn.");
}

#[test]
fn a_listener_can_have_a_row_a_column_and_the_last_move_read_out() {
    let output = output_of(scratch().path(), &["local"], "4\n4\n5\nRow 1\ncolumn 4\nlast\nrow 7\nrow 3\n");
    let answers: Vec<_> = output.lines().skip(7).collect();
    assert_eq!(
        answers,
        [
            "Row 1, from the left: empty, empty, empty, ann, ann, empty, empty.",
            "Column 4, from the bottom: ann, Guest.",
            "ann dropped in column 5, row 1.",
            "Type row and a number from 1, the bottom one, to 6.",
            "Row 3 is empty.",
        ]
    );
}

#[test]
fn a_script_in_utf16_or_with_carriage_returns_plays_the_same_moves() {
    let utf16: Vec<u8> = "\u{feff}4\r\n5\r\nboard\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for script in [&utf16[..], b"4\r5\rboard\r"] {
        assert_says(&output_of(scratch().path(), &["local"], script), &["Moves: 45."]);
    }
}

#[test]
fn a_line_that_cannot_be_read_is_skipped_with_the_cause() {
    let script = [b"4\n5\0\n6\xeb\n7", &[b' '; 5000][..], b"x\n1\nboard\n"].concat();
    let causes = ["UTF-16 without a byte order mark", "not UTF-8", "longer than 4096 bytes", "Moves: 41."];
    assert_says(&output_of(scratch().path(), &["local"], script), &causes);
}

#[test]
fn at_a_terminal_line_mode_asks_what_the_full_screen_asks() {
    let (host, data) = (Host::new(), scratch());
    let mut local = Terminal::start(data.path(), &["local", "--plain"]);
    local.press("4\nback\n").sees("To take back your move, type undo mine");
    local.press("new\n").sees("New round? This one is not finished").press("no\n").sees("No new round was started");
    local.press("new\nyes\n").sees("Round 2 begins");

    let mut ann = Terminal::start(data.path(), &["join", &host.address, "--plain"]);
    ann.sees("Waiting for an opponent");
    let _bob = Lines::start(data.path(), &["join", &host.address, "--name", "Bob"]);
    ann.sees("Your turn").press("4\nplay\n").sees("Leave this round? Bob is here").press("no\n").sees("You stay");
}

#[test]
fn a_finished_round_is_no_news_at_the_next_start_and_the_help_has_the_rules_of_its_mode() {
    let data = scratch();
    output_of(data.path(), &["play", "--level", "2"], "resign\nyes\n");
    let output = output_of(data.path(), &["play"], "help\n");
    assert_says(&output, &["This round is over: Computer (Casual) won. Type new", "and the computer's answer"]);
    let local = output_of(data.path(), &["local"], "help\n");
    assert!(!output.contains("wins!") && !(output + &local).contains("needs both players"));
}

#[test]
fn waiting_for_an_opponent_sends_nothing_that_a_rate_limit_could_refuse() {
    let (host, data) = (Host::with(&["--max-rate", "1"]), scratch());
    let mut ann = Lines::start(data.path(), &["join", &host.address, "--table", "one"]);
    ann.hears("Waiting for an opponent");
    let _bob = Lines::start(data.path(), &["join", &host.address, "--name", "Bob", "--table", "two"]);
    ann.hears("Bob is waiting. Play Bob: type play");
    ann.say("play").hears("against Bob");
    assert!(!ann.heard.concat().contains("Too many"));
}
