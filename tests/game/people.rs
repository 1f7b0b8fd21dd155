//! Who is who and who may be here, as players at terminals meet it.

use std::path::Path;

use serde_json::json;

use crate::support::{play_in_lines as play, *};

fn join(data: &Path, address: &str, name: &str) -> Lines {
    let mut player = Lines::start(data, &["join", address, "--name", name]);
    player.hears("Four in a Row");
    player
}

/// `first` comes first, and wins a round.
fn first_wins(host: &Host, first: (&Path, &str), second: (&Path, &str)) -> [Lines; 2] {
    let [mut first, mut second] = [first, second].map(|(data, name)| join(data, &host.address, name));
    first.hears("has joined");
    play(&mut first, &mut second, "1212121");
    [first, second]
}

fn totals(data: &Path) -> String {
    output_of(data, &["history", "--totals"], "")
}

#[test]
fn a_namesake_is_offered_nothing_and_inherits_nothing() {
    let (first, second) = (Host::new(), Host::new());
    let [anns, bobs, other_bobs] = [(); 3].map(|()| scratch());
    first_wins(&first, (anns.path(), "Ann"), (bobs.path(), "Bob"));
    let [mut ann, mut other_bob] =
        [(&anns, "Ann"), (&other_bobs, "Bob")].map(|(data, name)| join(data.path(), &second.address, name));
    ann.hears("Bob has joined");
    play(&mut ann, &mut other_bob, "1");
    other_bob.finds("Round 1, 1 move; Ann has 0 wins; Bob has 0 wins");
    assert!(!other_bob.heard.concat().contains("continue"));
    assert_eq!(output_of(other_bobs.path(), &["history", "--json"], ""), "[]\n");
}

#[test]
fn two_called_sam_each_keep_their_win() {
    let (host, ones, twos) = (Host::new(), scratch(), scratch());
    let [mut one, mut two] = first_wins(&host, (ones.path(), "Sam"), (twos.path(), "Sam"));
    agree_in_lines(&mut one, &mut two, "swap", "begins");
    play(&mut two, &mut one, "3434343");
    for data in [ones, twos] {
        let totals = totals(data.path());
        assert_eq!((totals.lines().count(), totals.matches(" 1, ").count()), (1, 2), "{totals}");
    }
}

#[test]
fn a_new_name_keeps_the_game_and_the_totals() {
    let (host, anns, bobs) = (Host::new(), scratch(), scratch());
    output_of(bobs.path(), &[], "name\nBob\n");
    let [mut ann, bob] = first_wins(&host, (anns.path(), "Ann"), (bobs.path(), "Bob"));
    drop(bob);
    output_of(bobs.path(), &[], "name\nRob\n");
    let mut rob = Lines::start(bobs.path(), &["join", &host.address]);
    ann.hears("Bob is now called Rob");
    agree_in_lines(&mut rob, &mut ann, "new", "begins");
    play(&mut ann, &mut rob, "3434343");
    assert_eq!(totals(anns.path()), "Ann 2, Rob 0, 0 draws\n");
}

#[test]
fn a_new_device_asks_before_it_meets_a_stranger_and_then_has_the_history() {
    let host = Host::new();
    let [anns, mias, new_device] = [(); 3].map(|()| scratch());
    let [mut ann, mia] = first_wins(&host, (anns.path(), "Ann"), (mias.path(), "Mia"));
    drop(mia);
    ann.hears("Mia is away");
    let _stranger = Wire::join(&host, "Sid", json!({"table": "attic"}));
    let mut mia = join(new_device.path(), &host.address, "Mia");
    mia.hears("I am Mia, on another device: type seat.");
    assert!(!mia.heard.concat().contains("table-0") && !mia.heard.concat().contains("Ann"), "{:?}", mia.heard);
    mia.say("seat").hears("You ask to be let in as Mia");
    ann.hears("Someone on a new device asks to play as Mia. Type yes or no.");
    ann.say("yes");
    mia.finds("Ann has 1 win; Mia has 0 wins");
    assert_eq!(totals(new_device.path()), "Mia 0, Ann 1, 0 draws\n");
}

#[test]
fn a_player_who_is_here_answers_for_their_seat_and_can_forget_the_other_device() {
    let host = Host::new();
    let [anns, bobs, new_device] = [(); 3].map(|()| scratch());
    let [mut ann, mut bob] = first_wins(&host, (anns.path(), "Ann"), (bobs.path(), "Bob"));
    let mut new_bob = join(new_device.path(), &host.address, "Bob");
    new_bob.say("seat");
    bob.hears("Someone asks to play as you, on a new device.");
    bob.say("yes");
    new_bob.finds("You are Bob, Player 2");
    new_bob.say("forget devices").hears("Your other devices have lost your seats");
    assert!(!ann.finds("Bob has 0 wins").heard.concat().contains("Type yes or no"));
    join(bobs.path(), &host.address, "Bob").hears("I am Bob, on another device: type seat.");
}

#[test]
fn someone_whose_claim_is_declined_is_told() {
    let (host, data) = (Host::new(), scratch());
    let mut table = Table::new(&host, "den");
    table.play("4");
    let mut other = Terminal::start(data.path(), &["join", &host.address, "--name", "Bob"]);
    other.sees("Have you played here before?").press("s");
    table.bob.answer(false);
    other.until("the refusal", |screen| {
        screen.shows("declined") && !screen.shows("You ask") && !screen.shows("press s")
    });
}

#[test]
fn two_who_have_a_game_go_on_with_it_whichever_way_they_meet() {
    let (host, cys, dees) = (Host::new(), scratch(), scratch());
    let [mut cy, mut dee] = first_wins(&host, (cys.path(), "Cy"), (dees.path(), "Dee"));
    cy.say("play").hears("Waiting for an opponent");
    dee.hears("Cy is waiting. Go on with Cy: type resume.");
    dee.say("resume");
    cy.finds("Cy has 1 win; Dee has 0 wins");
}

#[test]
fn a_guest_who_waits_plays_the_computer_until_a_person_comes() {
    let (host, data) = (Host::new(), scratch());
    let mut ann = join(data.path(), &host.address, "Ann");
    ann.hears("For the computer meanwhile, type computer.");
    ann.say("level 1").say("4").hears("Computer (Beginner) dropped");
    ann.say("undo").hears("The last 2 discs were taken back");
    let mut bob = join(data.path(), &host.address, "Bob");
    ann.hears("Bob is waiting. Play Bob: type play.");
    ann.say("play");
    bob.hears("Ann has joined");
}

#[test]
fn the_hosting_player_sees_removes_and_locks_out_a_guest_in_mid_game() {
    let ([anns, bobs, eves], address) = ([(); 3].map(|()| scratch()), free_address());
    let mut ann = Lines::start(anns.path(), &["host", "--listen", &address, "--name", "Ann"]);
    ann.hears("A friend joins");
    let mut bob = join(bobs.path(), &address, "Bob");
    ann.hears("Bob has joined");
    play(&mut ann, &mut bob, "44");
    bob.say("guests").hears("That is for the player who hosts");
    let mut eve = Lines::start(eves.path(), &["watch", &address, "--name", "Eve"]);
    ann.hears("Someone has come to watch");
    ann.say("guests").hears("Eve watches at table-1, from 127.0.0.1");

    let code_in = |line: String| line.replace(|symbol: char| !symbol.is_ascii_digit(), "");
    let first_code = code_in(ann.say("private").hears("Your host is private"));
    let second_code = code_in(ann.say("remove Eve").hears("Your host is private"));
    eve.hears("removed");
    assert_says(&error_of(eves.path(), &["watch", &address, "--code", &first_code]), &["not the code"]);
    let third_code = code_in(ann.say("new code").hears("Your host is private"));
    assert!(first_code != second_code && second_code != third_code);
    ann.say("invite").hears(&format!("--code {third_code}"));
    play(&mut ann, &mut bob, "55");
}

#[test]
fn the_hosts_menu_removes_a_guest_after_a_question() {
    let (data, address) = (scratch(), free_address());
    let mut ann = Terminal::start(data.path(), &["host", "--listen", &address]);
    ann.sees("four join");
    let mut eve = join(data.path(), &address, "Eve");
    ann.sees("Your turn").press("o").sees("Remove Eve").press("\x1b[B\r").sees("Remove this guest?").press("y");
    eve.hears("removed");
    ann.sees("Eve was removed").press("o").sees("Make it private").press("\r").sees("Your host is private");
}

#[test]
fn every_way_out_of_a_round_under_way_asks_first() {
    let (host, data) = (Host::new(), scratch());
    let mut ann = Terminal::start(data.path(), &["join", &host.address, "--plain"]);
    ann.sees("Waiting for an opponent");
    let _bob = Wire::join(&host, "Bob", json!({}));
    let _cy = Wire::join(&host, "Cy", json!({"table": "attic"}));
    ann.sees("Your turn").press("4\n");
    for (earlier, way) in ["play", "join attic", "watch attic", "level 1", "quit"].into_iter().enumerate() {
        let has_stayed = |terminal: &Terminal| terminal.raw().matches("You stay at this table").count() == earlier + 1;
        ann.press(&format!("{way}\nno\n")).until(way, has_stayed);
    }
    assert_eq!(ann.press("quit\nquit\n").exit_code(), 0);
}

#[test]
fn someone_without_a_login_name_is_asked_for_one_once() {
    let data = scratch();
    let start = || Terminal::start_with(&["USER=", "LOGNAME=", "USERNAME="], data.path(), &["local"]);
    let mut terminal = start();
    terminal.sees("What is your name?").press("\r").sees("Type a name first").press("Zoë\r").sees("Zoë's turn");
    assert_eq!(terminal.press("q").exit_code(), 0);
    start().sees("Zoë's turn");
}
