//! The home screen. Nothing here opens "Join", which would browse the real network; `tests/faults` does.

use serde_json::json;

use crate::support::*;

#[test]
fn a_name_is_remembered_and_resume_is_selected() {
    let data = scratch();
    let mut first = Terminal::start(data.path(), &[]);
    first.sees("Play here").press("n").sees("Your name").press("Zoë\r").sees("Name Zoë").press("p");
    first
        .sees("Second player Guest")
        .press("s")
        .sees("Empty is")
        .press("Le\x1b[Dx\x08\x1b[Ce\r")
        .sees("Second player Lee");
    first.press("\r").sees("Zoë's turn").sees("Lee");
    assert!(!first.raw().contains("Resume"));
    assert_eq!(first.press("4").sees("Total moves 1").press("q").exit_code(), 0);
    Terminal::start(data.path(), &[])
        .sees("► r Resume the game at this keyboard")
        .press("\r")
        .sees("Zoë")
        .sees("Total moves 1");
}

#[test]
fn a_game_has_one_row_and_goes_on_where_it_was() {
    let (anns, bobs, address) = (scratch(), scratch(), free_address());
    host_on_loopback(bobs.path(), &free_address());
    {
        let mut ann = Lines::start(anns.path(), &["host", "--listen", &address, "--name", "Ann"]);
        ann.hears("Waiting");
        let mut bob = Lines::start(bobs.path(), &["join", &address, "--name", "Bob"]);
        ann.hears("Your turn");
        play_in_lines(&mut ann, &mut bob, "4");
    }
    let mut bob = Terminal::start(bobs.path(), &[]);
    bob.sees("Resume Ann, 0 to 0, your turn");
    assert!(!bob.shows("127.0.0.1") && !bob.shows("Also resume"));
    let mut ann = Terminal::start(anns.path(), &[]);
    ann.sees("Resume Bob, 0 to 0, their turn").press("\r").sees("Bob's turn");
    bob.press("\r").sees("Your turn").sees("Total moves 1");
}

#[test]
fn of_many_games_the_latest_are_on_the_home_screen_and_the_rest_a_step_away() {
    let (host, data) = (Host::new(), scratch());
    host_on_loopback(data.path(), &free_address());
    for name in ["Bob", "Cy", "Dee", "Eve", "Flo"] {
        let _opponent = Wire::join(&host, name, json!({"table": name}));
        let mut ann = Lines::start(data.path(), &["join", &host.address, "--table", name]);
        ann.say("resign").say("yes").hears("You resigned");
    }
    let output = output_of(data.path(), &[], "all games\n5\n");
    let (home, rest) = output.split_once("All games: 5 games").unwrap();
    assert!(home.contains("1. Resume: Flo, 0 to 1, round over") && !home.contains("Bob"), "{home}");
    assert_says(rest, &["5. Bob, 0 to 1", "against Bob, who is away"]);
}

#[test]
fn history_replays_a_round_with_the_arrow_keys() {
    let data = scratch();
    output_of(data.path(), &["local"], "1\n2\n1\n2\n1\n2\n1\n");
    let mut terminal = Terminal::start(data.path(), &[]);
    terminal
        .sees("History")
        .press("y")
        .sees("ann 1, Guest 0, 0 draws")
        .sees("ann v Guest: ann won")
        .press("\r")
        .sees("Move 6 of 7")
        .press("\x1b[F")
        .sees("★");
    terminal.press("\x1b[H").sees("The empty board").press("\x1b[C\x1b[C\x1b[C\x1b[C\x1b[D").sees("Move 3");
    terminal.press("c").until("the clipboard code", |terminal| terminal.raw().contains("\x1b]52;c;MTIxMjEyMQ=="));
    terminal.press("\x1b").sees("ann v Guest: ann won");
}

#[test]
fn settings_are_saved_and_bad_entries_are_explained() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &[]);
    terminal.sees("Settings").press("s").sees("Private hosting off").press("\x1b[B\x1b[B\r").sees("The usual one");
    terminal.press("9\r").sees("A port is a number").press("\x1576439\x7f\r").sees("Port of my host 7643");
    terminal.press("\x1b[B\r").sees("Private hosting on");
    let settings: serde_json::Value =
        serde_json::from_slice(&std::fs::read(data.path().join("client/settings.json")).unwrap()).unwrap();
    assert_eq!([&settings["hosting"]["port"], &settings["hosting"]["private"]], [&json!(7643), &json!(true)]);
}

#[test]
fn the_computer_can_be_given_the_first_move() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &[]);
    terminal.sees("Play the computer").press("c").sees("Beginner").press("1").sees("Who starts?").press("2");
    terminal.sees("Computer (Beginner) dropped").sees("Your turn").sees("Moves this round 1");
}

#[test]
fn an_unfinished_round_is_wiped_only_after_a_question_and_b_leads_home() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &[]);
    terminal
        .sees("Play here")
        .press("p")
        .sees("with these names")
        .press("\r")
        .sees("turn")
        .press("45r")
        .sees("New round?")
        .press("n3")
        .sees("Moves this round 3");
    terminal.press("ry").sees("Round 2").press("b").sees("Resume the game at this keyboard").press("r").sees("Round 2");
}

#[test]
fn the_setting_for_private_hosting_counts_however_the_host_is_started() {
    let (data, address) = (scratch(), free_address());
    let host = || output_of(data.path(), &["host", "--listen", &address], "");
    assert!(!host().contains("The code is"));
    let mut terminal = Terminal::start(data.path(), &[]);
    terminal.sees("Settings").press("s").sees("Private hosting off").press("\x1b[B\x1b[B\x1b[B\r");
    terminal.sees("Private hosting on").press("\x1b").sees("Play here");
    assert_eq!(terminal.press("q").exit_code(), 0);
    assert_says(&host(), &["The code is"]);
}

#[test]
fn two_terminals_on_one_machine_each_resume_their_side() {
    let (data, address) = (scratch(), free_address());
    {
        let mut ann = Lines::start(data.path(), &["host", "--listen", &address]);
        ann.hears("Waiting");
        let mut bob = Lines::start(data.path(), &["join", &address, "--name", "Bob"]);
        ann.hears("Your turn");
        play_in_lines(&mut ann, &mut bob, "4");
    }
    let mut first = Terminal::start(data.path(), &[]);
    first.sees("Also resume").press("\r").sees("Total moves 1");
    let mut second = Terminal::start(data.path(), &[]);
    assert!(!second.sees("Resume").shows("Also resume"));
    second.press("\r").sees("Total moves 1");
    first.sees("is back");
}

#[test]
fn nothing_acts_while_the_window_is_too_small_to_show_it() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &["local"]);
    terminal.sees("turn").press("4x").sees("Resign this round?").resize(30, 10).sees("Enlarge the window");
    assert_eq!(terminal.press("y4\r uryq").exit_code(), 0);
    Terminal::start(data.path(), &["local"]).sees("Guest's turn").sees("Moves this round 1").sees("Total moves 1");
}

#[test]
fn resume_hosts_the_game_rather_than_join_another_host_at_the_old_address() {
    let (mut first, data) = (Host::new(), scratch());
    host_on_loopback(data.path(), &free_address());
    let mut bob = Wire::join(&first, "Bob", json!({}));
    bob.sees(|state| state["you"] == 1);
    let mut ann = Lines::start(data.path(), &["join", &first.address]);
    bob.sees(|state| state["status"] == "playing");
    bob.act("drop", json!({"column": 4}));
    ann.hears("Bob dropped");
    drop(ann);
    first.stop();
    let mut second = Host::unstarted(&[]);
    second.address.clone_from(&first.address);
    second.start();
    let mut ann = Lines::start(data.path(), &[]);
    ann.say("resume").hears("A friend joins with");
    ann.finds("1 move; Bob is away");
    // The first thing that she hears is her game, and not the empty table that was opened for it.
    let heard = ann.heard.join("\n");
    assert_says(heard.split("A friend joins with").next().unwrap(), &["1 move; Bob is away"]);
    assert!(!heard.contains("on hold"), "{heard}");
    // Bob played in the clear, so the two have no pass.
    assert_says(&heard, &["To show Bob the way here"]);
}
