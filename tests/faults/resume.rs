//! Two people get back to their game on a LAN, and lose no time or disc on the way.

use std::time::{Duration, Instant};

use crate::lab::{Lan, Machine};
use crate::support::*;

const SCORE: &str = "Round 2, 1 move; Ann has 1 win; Bob has 0 wins";

/// Ann wins a round at the host on machine 1, and opens the next. `flags` are for those who join.
fn play_a_little(mut ann: Lines, bobs: &Machine, flags: &[&str]) -> [Lines; 2] {
    ann.hears("Waiting for an opponent");
    let mut bob = bobs.lines(&[&["join", "192.168.77.1", "--name", "Bob"], flags].concat());
    ann.hears("Bob has joined");
    play_in_lines(&mut ann, &mut bob, "1212121");
    agree_in_lines(&mut ann, &mut bob, "new", "begins");
    play_in_lines(&mut ann, &mut bob, "4");
    [ann, bob]
}

fn serve(machine: &Machine) -> Lines {
    let mut host = machine.lines(&["serve"]);
    host.hears("From a browser");
    host
}

fn at_a_third_machine(anns: &Machine, bobs: &Machine) -> [Lines; 2] {
    play_a_little(anns.lines(&["join", "192.168.77.1", "--name", "Ann"]), bobs, &[])
}

/// Takes the first row of the home screen.
fn resume(machine: &Machine) -> Lines {
    let mut player = machine.lines(&[]);
    player.hears("1. Resume");
    player.say("1");
    player
}

/// Nothing is typed but `status`, so a question would leave them apart.
#[track_caller]
fn assert_together([mut ann, mut bob]: [Lines; 2]) {
    let start = Instant::now();
    ann.finds(SCORE);
    bob.finds(SCORE);
    println!("together after {:.2?}", start.elapsed());
    assert!(start.elapsed() < Duration::from_secs(5), "it took {:?}", start.elapsed());
    play_in_lines(&mut bob, &mut ann, "5");
}

/// Ann first, Bob first, and both at once.
fn resume_in_every_order(set_up: impl Fn(&Lan) -> [Machine; 2]) {
    for first in [Some(0), Some(1), None] {
        let lan = Lan::new();
        let machines = set_up(&lan);
        let mut early = first.map(|first| resume(&machines[first]));
        if let Some(early) = &mut early {
            early.hears("only has to choose Resume");
        }
        assert_together(
            [0, 1].map(|who| early.take_if(|_| first == Some(who)).unwrap_or_else(|| resume(&machines[who]))),
        );
    }
}

#[test]
#[ignore = "needs root"]
fn both_resume_a_game_that_one_of_them_hosted_privately() {
    resume_in_every_order(|lan| {
        let [anns, bobs] = [1, 2].map(|number| lan.machine(number));
        let mut ann = anns.lines(&["host", "--name", "Ann", "--private"]);
        let code = ann.hears("The code is").replace(|symbol: char| !symbol.is_ascii_digit(), "");
        ann.say("status");
        play_a_little(ann, &bobs, &["--code", &code]);
        [anns, bobs]
    });
}

#[test]
#[ignore = "needs root"]
fn both_resume_a_game_whose_host_is_gone_for_good() {
    resume_in_every_order(|lan| {
        let [old, anns, bobs] = [1, 2, 3].map(|number| lan.machine(number));
        let _host = serve(&old);
        at_a_third_machine(&anns, &bobs);
        [anns, bobs]
    });
}

#[test]
#[ignore = "needs root"]
fn the_home_screen_names_the_game_and_a_host_opened_for_it_keeps_strangers_out() {
    let lan = Lan::new();
    let [anns, bobs, eves] = [1, 2, 3].map(|number| lan.machine(number));
    play_a_little(anns.lines(&["host", "--name", "Ann"]), &bobs, &[]);
    let mut bob = bobs.terminal(&[]);
    bob.sees("Resume Ann, 0 to 1, your turn");
    assert!(!bob.shows("192.168"));
    bob.press("\r").sees("Ann only has to choose Resume");
    eves.lines(&["join", "192.168.77.2", "--name", "Ann"]).hears("private");
    let _ann = resume(&anns);
    bob.until("no instruction", |bob| bob.shows("Total moves 8") && !bob.shows("choose Resume") && !bob.shows("away"));
}

#[test]
#[ignore = "needs root"]
fn whoever_waits_is_told_where_the_opponent_has_turned_up() {
    let lan = Lan::new();
    let [old, anns, bobs] = [1, 2, 3].map(|number| lan.machine(number));
    let host = serve(&old);
    let [mut ann, bob] = at_a_third_machine(&anns, &bobs);
    drop((bob, host));
    let bob = resume(&bobs);
    ann.hears("Bob waits for you at 192.168.77.3. To go there with your game, type resume.");
    ann.say("resume");
    assert_together([ann, bob]);
}

#[test]
#[ignore = "needs root"]
fn a_player_who_resumes_goes_to_one_who_only_hosts() {
    let lan = Lan::new();
    let [anns, bobs] = [1, 2].map(|number| lan.machine(number));
    play_a_little(anns.lines(&["host", "--name", "Ann"]), &bobs, &[]);
    let mut bob = resume(&bobs);
    bob.hears("only has to choose Resume");
    assert_together([anns.lines(&["host"]), bob]);
}

#[test]
#[ignore = "needs root"]
fn a_game_goes_back_to_its_last_host_when_that_returns() {
    let lan = Lan::new();
    let [old, anns, bobs] = [1, 2, 3].map(|number| lan.machine(number));
    let host = serve(&old);
    at_a_third_machine(&anns, &bobs);
    drop(host);
    let mut bob = resume(&bobs);
    bob.hears("only has to choose Resume");
    let _host = serve(&old);
    bob.hears("Four in a Row. Type a column");
    bob.say("invite").hears("four join 192.168.77.1");
}

#[test]
#[ignore = "needs root"]
fn a_player_whom_the_last_host_does_not_know_waits_where_the_opponent_can_find_them() {
    let lan = Lan::new();
    let [old, anns, bobs] = [1, 2, 3].map(|number| lan.machine(number));
    let host = serve(&old);
    at_a_third_machine(&anns, &bobs);
    for person in std::fs::read_dir(anns.data().join("client/people")).unwrap() {
        std::fs::remove_dir_all(person.unwrap().path().join("secrets")).unwrap();
    }
    let mut ann = resume(&anns);
    ann.hears("does not know this device");
    drop(host);
    assert_together([ann, resume(&bobs)]);
}

#[test]
#[ignore = "needs root"]
fn a_cut_pauses_the_clock_for_both_and_a_disc_that_it_swallowed_is_reported() {
    let lan = Lan::new();
    let [anns, bobs] = [1, 2].map(|number| lan.machine(number));
    let [mut ann, mut bob] = play_a_little(anns.lines(&["host", "--name", "Ann"]), &bobs, &[]);
    agree_in_lines(&mut ann, &mut bob, "clock 0:06+0", "Now playing");
    play_in_lines(&mut ann, &mut bob, "123");
    bobs.block("output", "");
    let cut = Instant::now();
    bob.say("7").hears("Your disc for column 7 is on its way");
    assert!(cut.elapsed() < Duration::from_secs(1), "{:?}", cut.elapsed());
    bob.hears("The clock is paused while the host");
    ann.hears("The clock is paused while the host does not hear Bob");
    bob.hears("Reconnecting");
    bobs.unblock();
    bob.hears("Your disc for column 7 did not arrive");
    play_in_lines(&mut bob, &mut ann, "7");
}
