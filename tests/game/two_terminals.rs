//! Two people at two terminals.

use crate::support::*;

struct Pair {
    data: tempfile::TempDir,
    address: String,
    host: Terminal,
    guest: Terminal,
    total: usize,
}

impl Pair {
    /// One user, one data folder, and no flag that tells the two apart.
    fn start() -> Self {
        let (data, address) = (scratch(), free_address());
        let mut host = Terminal::start(data.path(), &["host", "--listen", &address]);
        host.sees(&format!("four join {address}"));
        let mut guest = Terminal::start(data.path(), &["join", &address]);
        guest.sees("You are ann 2, against ann");
        host.sees("Your turn");
        Self { data, address, host, guest, total: 0 }
    }

    /// By mouse, which no guard against held keys can take for one. The host moves first.
    fn play(&mut self, moves: &str) {
        for (earlier, column) in moves.bytes().enumerate() {
            let mover = if earlier % 2 == 0 { &mut self.host } else { &mut self.guest };
            mover.sees("Your turn").click_column(u16::from(column - b'0'));
            self.total += 1;
            self.both_see(&format!("Total moves {} ", self.total));
        }
    }

    fn both_see(&mut self, text: &str) {
        self.host.sees(text);
        self.guest.sees(text);
    }
}

#[test]
fn a_game_through_a_win_its_undo_restarts_and_a_draw() {
    let mut game = Pair::start();
    game.play("1212121");
    game.host.sees("You win!").until("four stars", |screen| screen.text().matches('★').count() == 4);
    game.guest.sees("ann wins!").press("u");
    game.host
        .sees("ann 2 asks to undo the last disc")
        .sees("×")
        .press("y")
        .sees("Your win stands until this round finishes again");
    game.guest.sees("ann's win stands").sees("Moves this round 6").sees("Total moves 7");

    game.guest.press("q").sees("Leave this round?").press("y");
    assert_eq!(game.guest.exit_code(), 0);
    game.host.sees("ann 2 0 away");
    game.guest = Terminal::start(game.data.path(), &["join", &game.address]);
    game.guest.sees("You are ann 2, against ann").sees("Moves this round 6").sees("ann 1 ◉ ann 2 you 0 Round");

    signal(game.host.pid(), Signal::KILL);
    game.guest.sees("Reconnecting").sees("Moves this round 6").press("6").sees("Nothing was sent");
    game.host = Terminal::start(game.data.path(), &["host", "--listen", &game.address]);
    game.guest.until("the link", |screen| !screen.shows("Reconnecting"));
    game.host.sees("ann you 1 ◉ ann 2 0 Round");
    game.play("72");
    game.guest.sees("You win!").sees("ann 0 ◉ ann 2 you 1 Round").press("r");

    game.host.sees("asks for a new round").press("y");
    game.both_see("Round 2");
    game.play(DRAW);
    game.both_see("A draw");
    game.both_see("Draws 1");
    let history = output_of(game.data.path(), &["history"], "");
    let results: Vec<_> = history.lines().map(|line| line.split_once("  ").unwrap().1).collect();
    assert_eq!(results, ["ann v ann 2: ann 2 won  12121272".to_string(), format!("ann v ann 2: draw  {DRAW}")]);
}

#[test]
fn every_way_of_choosing_a_column_drops_there() {
    let mut game = Pair::start();
    for (earlier, (keys, column)) in
        [("\r", 4), ("\x1b[H ", 1), ("\x1b[F\x1b[C\x1b[D\r", 6), ("\x1b[D\x1b[C\r", 2), ("7", 7)]
            .into_iter()
            .enumerate()
    {
        let mover = if earlier % 2 == 0 { &mut game.host } else { &mut game.guest };
        mover.sees("Your turn").press(keys).sees(&format!("You dropped in column {column}"));
    }
    // The pointer moves over column 5, and Enter drops there.
    game.guest.sees("Your turn").press("\x1b[<35;33;10M \x1b[D").sees("You dropped in column 5");
}

#[test]
fn an_undo_gives_the_turn_back_and_capital_u_goes_to_my_move() {
    let mut game = Pair::start();
    game.play("44");
    game.host.press("u");
    game.guest.sees("y agree").press("y").sees("Moves this round 1").sees("Your turn").press("3");
    game.host.sees("Total moves 3").press("U");
    game.guest.sees("undo the last two discs").press("y");
    game.host.sees("Moves this round 0").sees("Your turn").press("R");
    game.guest.sees("seats swapped").press("n").sees("You declined");
    game.host.sees("ann 2 declined").press("r").sees("You can ask again in");
}

#[test]
fn refused_and_pasted_keys_never_become_a_drop() {
    let mut game = Pair::start();
    game.guest.press("6").sees("It is not your turn");
    game.host
        .press("\x1b[200~4q\r\x1b[201~?")
        .sees("How to play")
        .press("\x1b")
        .until("the board", |screen| !screen.text().contains("How to play"));
    game.play("111111");
    game.host.press("1").sees("Column 1 is full").sees("Total moves 6");
}

#[test]
fn the_bell_and_the_title_say_that_it_is_my_turn() {
    let mut game = Pair::start();
    let rings = |screen: &Terminal| screen.raw().matches('\x07').count() - screen.raw().matches("\x1b]0;").count();
    assert_eq!(rings(&game.guest), 0);
    game.play("4");
    game.guest.until("a bell", |screen| rings(screen) == 1 && screen.raw().contains("\x1b]0;Your turn"));
}

#[test]
fn a_host_asks_before_it_quits_under_others_and_tells_them() {
    let mut game = Pair::start();
    game.host
        .press("q")
        .sees("Stop hosting?")
        .press("n")
        .until("the board", |screen| !screen.text().contains("Stop hosting?"));
    game.host.press("q").sees("Stop hosting?").press("y");
    assert_eq!(game.host.exit_code(), 0);
    game.guest.sees("The host has stopped. Reconnecting");
}

#[test]
fn a_host_asks_before_it_suspends_under_others_and_the_answer_drops_no_disc() {
    let mut game = Pair::start();
    game.host.press("\x1a").sees("Suspend the host?").press("4");
    game.host.until("the board", |screen| !screen.shows("Suspend the host?") && screen.shows("Your turn"));
    game.play("3");
    game.guest.sees("column 3").sees("Total moves 1");
}

#[test]
fn a_lone_host_quits_at_once_and_frees_its_port() {
    let (data, address) = (scratch(), free_address());
    for _ in 0..2 {
        let mut host = Terminal::start(data.path(), &["host", "--listen", &address]);
        assert_eq!(host.sees("Waiting for an opponent").press("q").exit_code(), 0);
    }
}

#[test]
fn a_third_person_watches_and_changes_nothing() {
    let mut game = Pair::start();
    game.play("4");
    let mut third = Terminal::start(game.data.path(), &["join", &game.address, "--table", "table-1"]);
    game.both_see("1 watching");
    assert_eq!(third.sees("You are watching").press("4").sees("only the two players").press("q").exit_code(), 0);
    game.guest.sees("A watcher has left").sees("Your turn").sees("Total moves 1");
}

#[test]
fn resigning_needs_a_confirmation_and_reactions_can_be_muted() {
    let mut game = Pair::start();
    game.play("4");
    game.guest.press("e2");
    game.host.sees("ann 2 said \"oops\"").press("m").sees("Reactions are muted");
    game.guest
        .press("e1")
        .sees("You said \"good move\"")
        .press("x")
        .sees("Resign this round?")
        .press("y")
        .sees("You resigned");
    game.host.sees("ann 2 resigned. You win!").press("u").sees("cannot be undone");
    assert!(!game.host.raw().contains("good"));
}

#[test]
fn where_two_saved_players_are_free_the_screen_asks_which() {
    let (host, data) = (Host::new(), scratch());
    let join = |extra: &[&str]| Terminal::start(data.path(), &[&["join", &host.address], extra].concat());
    {
        let mut first = join(&[]);
        first.sees("You are ann.");
        let mut second = join(&[]);
        second.sees("You are ann 2,");
        first.sees("Your turn").press("4");
        second.sees("Your turn").press("5").sees("Total moves 2");
    }
    let mut guest = join(&[]);
    guest.sees("Who are you?").press("\x1b[B\r").sees("You are ann 2");
    let mut first = join(&[]);
    first.sees("You are ann, against ann 2");

    let mut takeover = join(&["--name", "ann"]);
    takeover.sees("You are ann, against ann 2");
    assert_eq!(first.sees("resumed in another window").exit_code(), 1);
    takeover.press("4");
    guest.sees("Your turn").until("the opponent", |screen| !screen.shows("away"));
}

#[test]
fn each_sees_where_the_other_aims() {
    let mut game = Pair::start();
    game.host.press("\x1b[H");
    game.guest.until("an arrow over column 1", |screen| screen.screen().rows(0, 9).nth(1).unwrap().contains('▽'));
    game.host.press("\r");
    game.guest.sees("Your turn").until("no arrow", |screen| !screen.shows("▽"));
}
