//! Terminals among other tables and other opponents.

use serde_json::json;

use crate::support::*;

#[test]
fn carol_turns_up_and_the_game_with_bob_is_kept() {
    let (data, carols, address) = (scratch(), scratch(), free_address());
    let mut ann = Terminal::start(data.path(), &["host", "--listen", &address, "--name", "Ann"]);
    ann.sees("Waiting");
    let bob = Lines::start(data.path(), &["join", &address, "--name", "Bob"]);
    ann.sees("Your turn").press("4").sees("Total moves 1");
    drop(bob);
    ann.sees("away");

    let mut carol = Terminal::start(carols.path(), &["join", &address, "--name", "Carol"]);
    carol.sees("Waiting for an opponent");
    ann.sees("Play Carol: press p").press("p").sees("against Carol");
    carol.sees("Your turn").press("3");
    ann.sees("Carol dropped in column 3").press("t").sees("resume: Ann (at another table) v Bob (away)");
    ann.press("\x1b[B\r").sees("Leave this round?").press("y").sees("against Bob, who is away").sees("Total moves 1");
    ann.sees("Go on with Carol: press g").press("g").sees("against Carol");
}

#[test]
fn a_watcher_opens_a_table_of_their_own() {
    let (host, data) = (Host::new(), scratch());
    let _busy = Table::new(&host, "den");
    let mut third = Terminal::start(data.path(), &["watch", &host.address]);
    third
        .sees("You are watching")
        .press("t")
        .sees("watch: Ann v Bob, 0-0, under way, 1 watching")
        .press("n")
        .sees("You are ann at ann's table");
    assert_eq!(Wire::join(&host, "Dan", json!({})).state["table"], "ann's table");
    third.sees("Your turn");
}

#[test]
fn a_client_that_missed_its_replacement_does_not_take_the_seat_back() {
    let (mut host, data) = (Host::new(), scratch());
    let join = |host: &Host| Lines::start(data.path(), &["join", &host.address, "--name", "Ann"]);
    let mut suspended = join(&host);
    suspended.hears("You are Ann");
    signal(suspended.process.id(), Signal::STOP);
    host.kill();
    host.start();
    let mut newer = join(&host);
    newer.hears("You are Ann");
    signal(suspended.process.id(), Signal::CONT);
    suspended.hears("resumed in another window");
    newer.say("4").hears("The other seat is still free");
}

#[test]
fn a_refused_move_to_another_table_changes_nothing_after_a_reconnect() {
    let (mut host, data) = (Host::new(), scratch());
    let mut ann = Lines::start(data.path(), &["join", &host.address]);
    ann.say("watch nowhere").hears("no table named");
    host.kill();
    host.start();
    ann.hears("Connected again");
    ann.say("status").hears("You are ann, Player 1");
}

#[test]
fn taking_over_the_hosting_players_seat_leaves_the_host_running() {
    let (data, address) = (scratch(), free_address());
    let mut hosting = Terminal::start(data.path(), &["host", "--listen", &address, "--name", "Ann"]);
    hosting.sees("Waiting");
    let mut bob = Lines::start(data.path(), &["join", &address, "--name", "Bob"]);
    hosting.sees("Your turn");
    let mut newer = Lines::start(data.path(), &["join", &address, "--name", "Ann"]);
    hosting.sees("this is still the host");
    newer.say("4");
    bob.hears("Ann dropped in column 4");
    hosting.sees("Total moves 1").press("t").sees("resume: Ann v Bob").press("\r").sees("You are Ann");
    newer.hears("resumed in another window");

    output_of(data.path(), &["join", &address, "--name", "Ann"], "");
    hosting.sees("Take your seat: press s").press("s").sees("You are Ann");
}

#[test]
fn a_watcher_who_names_no_table_gets_one_where_people_play() {
    let (host, data) = (Host::new(), scratch());
    let _busy = Table::new(&host, "den");
    let Table { ann: mut left_alone, .. } = Table::new(&host, "cellar");
    left_alone.sees(|state| state["players"][1]["online"] == false);
    let _alone = Wire::join(&host, "Dan", json!({"table": "attic"}));
    assert_says(&output_of(data.path(), &["watch", &host.address], ""), &["You are watching Ann and Bob at den"]);
}

#[test]
fn an_invitation_names_its_table_unless_a_friend_gets_there_anyway() {
    let (data, address) = (scratch(), free_address());
    let mut ann = Lines::start(data.path(), &["host", "--listen", &address, "--name", "Ann"]);
    assert!(ann.hears("A friend joins with").ends_with(&format!("four join {address}")));
    ann.hears(&format!("http://{address}/?table=table-1"));
    output_of(data.path(), &["join", &address, "--name", "Bob"], "");
    ann.hears("Bob has joined");
    ann.say("invite").hears(&format!("four join {address} --table table-1"));
}
