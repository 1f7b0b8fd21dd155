//! Matches, clocks and games that change hosts, as two players at terminals meet them.

use std::path::Path;

use crate::support::{play_in_lines as play, *};

fn join(data: &Path, host: &Host, name: &str, flags: &[&str]) -> Lines {
    let mut player = Lines::start(data, &[&["join", &host.address, "--name", name], flags].concat());
    player.hears("You are");
    player
}

fn new_round(asker: &mut Lines, other: &mut Lines) {
    agree_in_lines(asker, other, "new", "begins");
}

/// Ann and Bob, each at a machine of their own.
struct Pair([tempfile::TempDir; 2]);

impl Pair {
    fn new() -> Self {
        Self([scratch(), scratch()])
    }

    /// Returns once both are at a table that has `score`.
    fn meet(&self, host: &Host, score: &str) -> [Lines; 2] {
        let mut both = [(0, "Ann"), (1, "Bob")].map(|(who, name)| join(self.0[who].path(), host, name, &[]));
        for player in &mut both {
            player.finds(score);
        }
        both
    }

    #[track_caller]
    fn assert_history(&self, rounds: &[&str], anns_totals: &str) {
        for data in &self.0 {
            assert_eq!(history(data.path()), rounds);
        }
        assert_eq!(output_of(self.0[0].path(), &["history", "--totals"], "").trim(), anns_totals);
    }
}

const UNPLAYED: &str = "Ann has 0 wins; Bob has 0 wins";

fn history(data: &Path) -> Vec<String> {
    output_of(data, &["history"], "").lines().map(|line| line.rsplit(' ').next().unwrap().into()).collect()
}

#[test]
fn a_match_from_flags_alternates_the_start_and_ends_with_a_rematch() {
    let (host, data) = (Host::new(), scratch());
    let mut ann = join(data.path(), &host, "Ann", &["--best-of", "3", "--clock", "3+2"]);
    ann.hears("Whoever comes will play a best of 3, with 3 minutes each, plus 2 seconds a disc.");
    let mut bob = join(data.path(), &host, "Bob", &[]);
    bob.hears("Best of 3: Ann 0, Bob 0.");
    ann.hears("Your turn. 3 minutes left.");
    play(&mut ann, &mut bob, "1212121");
    assert_says(bob.heard.last().unwrap(), &["Match point for Ann"]);
    new_round(&mut ann, &mut bob);
    bob.say("resign").say("yes");
    ann.hears("You win the match, 2-0! Type new for a rematch");
    ann.say("new");
    bob.hears("Ann asks for a rematch");
}

#[test]
fn the_menu_sets_up_a_match_and_a_flag_falls_on_the_full_screen() {
    let data = scratch();
    let mut terminal = Terminal::start(data.path(), &["local"]);
    terminal.sees("turn").press("\t").sees("Match or clock").press(&"\x1b[B".repeat(5)).sees("► k Match or clock");
    terminal
        .press("\r")
        .sees("How many rounds?")
        .press("5")
        .sees("With a clock?")
        .press("2")
        .sees("Best of 5 Clock 3+2");
    assert_eq!(terminal.sees("3:00").press("q").exit_code(), 0);

    let mut terminal = Terminal::start(data.path(), &["local", "--clock", "0:05+0"]);
    terminal.sees("0:05").press("45").sees("0:03").sees("ann ran out of time. Guest wins!");
    assert_says(&output_of(data.path(), &["history"], ""), &["Guest won on time"]);
}

#[test]
fn a_host_sets_up_a_match_before_the_guest_comes_and_keeps_its_invitation() {
    let (data, address) = (scratch(), free_address());
    let mut ann = Terminal::start(data.path(), &["host", "--listen", &address]);
    ann.sees("four join").press("k").sees("How many rounds?").press("5").sees("With a clock?").press("0");
    ann.sees("Whoever comes will play").sees("four join");
    assert_says(&output_of(data.path(), &["join", &address, "--name", "Bob"], ""), &["Best of 5: ann 0, Bob 0."]);
}

#[test]
fn terms_from_flags_are_offered_to_an_opponent_who_is_there() {
    let (host, data) = (Host::new(), scratch());
    let mut ann = join(data.path(), &host, "Ann", &[]);
    let _bob = join(data.path(), &host, "Bob", &["--best-of", "3"]);
    ann.hears("Bob asks to play a best of 3. Type yes or no.");
}

#[test]
fn a_new_clock_keeps_the_match_and_an_abandoned_round_keeps_the_sides() {
    let (host, pair) = (Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&host, UNPLAYED);
    agree_in_lines(&mut ann, &mut bob, "match 5", "Now playing");
    play(&mut ann, &mut bob, "1212121");
    agree_in_lines(&mut ann, &mut bob, "clock 3+2", "Now playing");
    ann.finds("Best of 5: Bob 0, Ann 1.");
    play(&mut bob, &mut ann, "44");
    new_round(&mut ann, &mut bob);
    bob.finds("Your turn");
}

#[test]
fn a_game_goes_on_at_the_other_machine_and_comes_back_with_no_question() {
    let (first, second, pair) = (Host::new(), Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&first, UNPLAYED);
    play(&mut ann, &mut bob, "1212121");
    drop((ann, bob));

    let [mut ann, mut bob] = pair.meet(&second, "Ann has 1 win; Bob has 0 wins");
    new_round(&mut bob, &mut ann);
    play(&mut ann, &mut bob, "3434343");
    new_round(&mut bob, &mut ann);
    play(&mut ann, &mut bob, "45");
    drop((ann, bob));

    // A look at the old table must not make its copy the latest.
    let alone = output_of(pair.0[0].path(), &["join", &first.address], "4\n");
    assert_says(&alone, &["This table lacks the latest of the game"]);
    assert!(!alone.contains("You dropped") && !alone.contains("Ann has 1 win"), "{alone}");

    let [mut ann, mut bob] = pair.meet(&first, "Round 3, 2 moves; Ann has 2 wins; Bob has 0 wins");
    play(&mut ann, &mut bob, "1");
    pair.assert_history(&["1212121", "3434343"], "Ann 2, Bob 0, 0 draws");
}

#[test]
fn a_result_that_is_replaced_at_another_host_counts_once() {
    let (first, second, pair) = (Host::new(), Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&first, UNPLAYED);
    play(&mut ann, &mut bob, "1212121");
    drop((ann, bob));
    let [mut ann, mut bob] = pair.meet(&second, "Ann has 1 win");
    agree_in_lines(&mut bob, &mut ann, "undo", "taken back");
    play(&mut ann, &mut bob, "72");
    drop((ann, bob));
    pair.meet(&first, "Ann has 0 wins; Bob has 1 win");
    pair.assert_history(&["12121272"], "Ann 0, Bob 1, 0 draws");
}

#[test]
fn the_clock_of_a_round_that_was_finished_elsewhere_never_runs() {
    let (first, second, pair) = (Host::new(), Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&first, UNPLAYED);
    agree_in_lines(&mut ann, &mut bob, "clock 1+0", "Now playing");
    play(&mut ann, &mut bob, "1212");
    drop((ann, bob));
    let [mut ann, mut bob] = pair.meet(&second, "4 moves");
    play(&mut ann, &mut bob, "121");
    drop((ann, bob));
    let [ann, _bob] = pair.meet(&first, "Ann has 1 win; Bob has 0 wins");
    assert!(!ann.heard.concat().contains("Your turn"), "{:?}", ann.heard);
    pair.assert_history(&["1212121"], "Ann 1, Bob 0, 0 draws");
}

#[test]
fn a_turn_that_is_carried_keeps_the_time_that_it_has_used() {
    let (first, second, pair) = (Host::new(), Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&first, UNPLAYED);
    agree_in_lines(&mut ann, &mut bob, "clock 0:50+0", "Now playing");
    play(&mut ann, &mut bob, "12");
    let seconds_left =
        |ann: &mut Lines| -> u32 { ann.say("time").hears("You have").split(' ').nth(2).unwrap().parse().unwrap() };
    eventually(|| (seconds_left(&mut ann) <= 46).then_some(())).unwrap();
    for mut player in [ann, bob] {
        player.say("quit").process.wait().unwrap();
    }
    let [mut ann, _bob] = pair.meet(&second, "2 moves");
    assert!(seconds_left(&mut ann) <= 47);
}

#[cfg(unix)]
#[test]
fn a_host_that_stalls_shows_as_a_pause() {
    let (host, pair) = (Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&host, UNPLAYED);
    agree_in_lines(&mut ann, &mut bob, "clock 1+0", "Now playing");
    play(&mut ann, &mut bob, "12");
    signal(host.pid(), Signal::STOP);
    for player in [&mut ann, &mut bob] {
        player.hears("The clock is paused while the host does not answer");
    }
    signal(host.pid(), Signal::CONT);
    play(&mut ann, &mut bob, "3");
    assert!(!ann.say("time").hears("You have").contains("paused"));
}

#[test]
fn someone_without_the_copy_sees_the_game_and_is_asked() {
    let (first, second, pair) = (Host::new(), Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&first, UNPLAYED);
    play(&mut ann, &mut bob, "1212121");
    drop((ann, bob));
    let new_device = scratch();
    let mut ann = join(pair.0[0].path(), &second, "Ann", &[]);
    let mut bob = join(new_device.path(), &second, "Bob", &[]);
    ann.hears("Bob has joined");
    ann.say("continue");
    bob.hears("Ann asks to continue a game: Ann 1, Bob 0, round 1, from today. You are Player 2 in it");
    bob.say("yes").finds("Ann has 1 win; Bob has 0 wins");
}

#[test]
fn a_restored_host_is_brought_up_to_date_by_its_players() {
    let (mut host, pair) = (Host::new(), Pair::new());
    let [mut ann, mut bob] = pair.meet(&host, UNPLAYED);
    play(&mut ann, &mut bob, "1212121");
    host.stop();
    let export = pair.0[0].path().join("export.jsonl");
    std::fs::write(&export, output_of(&host.data, &["export"], "")).unwrap();
    let restart = |host: &mut Host, players: [&mut Lines; 2], score: &str| {
        host.start();
        for player in players {
            player.hears("Connected again");
            player.finds(score);
        }
    };
    restart(&mut host, [&mut ann, &mut bob], "Ann has 1 win; Bob has");
    new_round(&mut ann, &mut bob);
    play(&mut ann, &mut bob, "3434343");
    host.stop();
    output_of(&host.data, &["import", "--replace", export.to_str().unwrap()], "");
    restart(&mut host, [&mut ann, &mut bob], "Ann has 2 wins; Bob has");
    for player in [&ann, &bob] {
        assert!(["taken back", "asks to continue"].iter().all(|text| !player.heard.concat().contains(text)));
    }
    new_round(&mut ann, &mut bob);
    play(&mut ann, &mut bob, "5656565");
    pair.assert_history(&["1212121", "3434343", "5656565"], "Ann 3, Bob 0, 0 draws");
}

#[test]
fn a_guest_whose_host_has_gone_can_host_from_the_game() {
    let (mut old, pair, address) = (Host::new(), Pair::new(), free_address());
    host_on_loopback(pair.0[0].path(), &address);
    let [mut ann, mut bob] = pair.meet(&old, UNPLAYED);
    play(&mut ann, &mut bob, "44");
    ann.say("host").hears("That is for a game whose host has gone");
    old.stop();
    drop(bob);
    ann.hears("To go on with the game on this machine, type host.");
    ann.say("host").hears(&format!("four join {address}"));
    assert_says(&error_of(scratch().path(), &["join", &address]), &["private"]);
    let mut bob = Lines::start(pair.0[1].path(), &["join", &address, "--name", "Bob"]);
    bob.finds("2 moves; Ann has 0 wins; Bob has 0 wins");
}
