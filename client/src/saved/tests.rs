//! The files as a whole: what they keep, what they add up to, and what becomes of older ones.

use std::fs;
use std::path::{Path, PathBuf};

use four_protocol::{CarriedGame, FinishedRound, GameId, Pass, Player, Reason, ResultId, Trail};
use serde_json::{Value, json};

use super::*;

const FIRST: &str = "1212121";
const SECOND: &str = "12121272";
const BOB: PersonId = PersonId(2);

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

struct Desk {
    saved: Saved,
    ann: Profile,
    data: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let data = tempfile::tempdir().unwrap();
        let saved = Saved::open(data.path()).unwrap();
        Self { ann: saved.profile(&name("Ann")).unwrap(), saved, data }
    }

    /// Round `number` of game 7, which Ann won as Player 1 against Bob.
    fn round(&self, number: u64) -> FinishedRound {
        FinishedRound {
            id: ResultId(number),
            finishes: 1,
            game: GameId(7),
            table: name("den"),
            round: number,
            you: Player::ONE,
            people: [self.ann.key, BOB],
            names: [name("Ann"), name("Bob")],
            computer: None,
            winner: Some(Player::ONE),
            reason: Reason::Line,
            moves: FIRST.parse().unwrap(),
            winning: Vec::new(),
            date: Some(number),
            step: None,
        }
    }

    /// Each letter of `sittings` is one change, made in that sitting.
    fn copy(&self, game: u64, sittings: &str, wins: [u64; 2]) -> Change {
        let mut trail = Trail::default();
        sittings.chars().for_each(|sitting| trail.advance(sitting.into()));
        let game: CarriedGame = serde_json::from_value(json!({
            "id": GameId(game), "trail": trail, "side": 1, "people": [self.ann.key, BOB], "names": ["Ann", "Bob"],
            "wins": wins, "draws": 0, "total_moves": sittings.len(), "round": wins[0] + wins[1] + 1, "moves": "44",
        }))
        .unwrap();
        let place = LastPlace { host: [1; 8].into(), address: None, table: name("den"), private: false, code: None };
        Change::Game(KeptGame::new(game, place, sittings.len() as u64).into())
    }

    fn keep(&self, changes: impl IntoIterator<Item = Change>) -> &Self {
        self.saved.keep(&self.ann, changes.into_iter().collect()).unwrap();
        self
    }

    fn totals(&self) -> Vec<String> {
        read_history(self.data.path()).unwrap().head_to_head()
    }
}

fn finished(round: FinishedRound) -> Change {
    Change::Round(PastRound::new(round, [1; 8].into(), 0).into())
}

fn moves_in(history: &History) -> Vec<String> {
    history.rounds.iter().map(|round| round.moves.to_string()).collect()
}

#[test]
fn a_round_counts_once_with_its_latest_result_in_any_order() {
    for is_reversed in [false, true] {
        let desk = Desk::new();
        let again =
            FinishedRound { finishes: 2, winner: Some(Player::TWO), moves: SECOND.parse().unwrap(), ..desk.round(1) };
        let mut seen = [desk.round(1), desk.round(1), again];
        if is_reversed {
            seen.reverse();
        }
        assert_eq!(desk.keep(seen.map(finished)).totals(), ["Ann 0, Bob 1, 0 draws"]);
    }
}

#[test]
fn totals_go_by_person_and_show_the_latest_name() {
    let desk = Desk::new();
    let (ann, sams) = (desk.ann.key, [name("Sam"), name("Sam")]);
    let renamed = FinishedRound { game: GameId(8), names: [name("Ann"), name("Robert")], ..desk.round(2) };
    let other_bob = FinishedRound { game: GameId(9), people: [ann, PersonId(3)], ..desk.round(3) };
    let sam = FinishedRound { game: GameId(10), people: [ann, PersonId(4)], names: sams, ..desk.round(4) };
    let swapped =
        FinishedRound { id: ResultId(5), round: 5, you: Player::TWO, people: [PersonId(4), ann], ..sam.clone() };
    assert_eq!(
        desk.keep([desk.round(1), renamed, other_bob, sam, swapped].map(finished)).totals(),
        ["Sam (1) 1, Sam (2) 1, 0 draws", "Ann 1, Bob 0, 0 draws", "Ann 2, Robert 0, 0 draws"]
    );
}

#[test]
fn an_opponent_who_was_known_by_name_keeps_one_line_unless_two_turn_out_to_have_that_name() {
    let desk = Desk::new();
    let with = |opponent, game, number| {
        finished(FinishedRound { game: GameId(game), people: [desk.ann.key, opponent], ..desk.round(number) })
    };
    desk.keep([1, 2, 3].map(|game| with(id_by_name(&name("Bob")), game, game)));
    assert_eq!(desk.keep([with(BOB, 1, 4)]).totals(), ["Ann 4, Bob 0, 0 draws"]);
    assert_eq!(
        desk.keep([with(PersonId(3), 2, 5)]).totals(),
        ["Ann 2, Bob 0, 0 draws", "Ann 2, Bob 0, 0 draws", "Ann 1, Bob 0, 0 draws"]
    );
}

#[test]
fn a_new_id_keeps_the_totals_together() {
    let desk = Desk::new();
    let later = FinishedRound { game: GameId(8), people: [PersonId(9), BOB], ..desk.round(2) };
    desk.keep([finished(desk.round(1)), Change::Id(PersonId(9)), finished(later)]);
    assert_eq!(desk.totals(), ["Ann 2, Bob 0, 0 draws"]);
    assert_eq!(desk.saved.memory(&desk.ann).unwrap().id(), PersonId(9));
}

#[test]
fn rounds_that_the_score_has_and_this_machine_lacks_are_said_and_not_made_up() {
    let desk = Desk::new();
    desk.keep([desk.copy(7, "a", [2, 1]), finished(desk.round(3))]);
    assert_eq!(desk.totals(), ["Ann 1, Bob 0, 0 draws; this machine lacks 2 rounds of a game that stands at 2 to 1"]);
    let lost = FinishedRound { winner: Some(Player::TWO), ..desk.round(2) };
    desk.keep([finished(desk.round(1)), finished(lost), desk.copy(8, "ab", [2, 1])]);
    assert_eq!(desk.totals(), ["Ann 2, Bob 1, 0 draws"], "game 8 was split from game 7, and shares its rounds");
}

#[test]
fn a_copy_is_replaced_only_by_one_that_goes_on_from_it() {
    let desk = Desk::new();
    let kept_after = |sittings| {
        let other_terminal = Saved::open(desk.data.path()).unwrap();
        other_terminal.keep(&desk.ann, vec![desk.copy(7, sittings, [0, 0])]).unwrap();
        let memory = desk.saved.memory(&desk.ann).unwrap();
        memory.copies().iter().map(|copy| (copy.carried().total_moves, copy.is_set_aside)).collect::<Vec<_>>()
    };
    assert_eq!(kept_after("a"), [(1, false)]);
    assert_eq!(kept_after("aaa"), [(3, false)]);
    assert_eq!(kept_after("aa"), [(3, false)]);
    assert_eq!(kept_after("ab"), [(3, true), (2, false)]);
    assert_eq!(kept_after("abbb"), [(4, false), (3, true)]);
}

#[test]
fn no_game_makes_room_for_another() {
    let desk = Desk::new();
    let games = desk.keep((0..201).map(|game| desk.copy(game, "a", [3, 1]))).saved.games();
    assert_eq!(games.len(), 201);
    assert_eq!((&*games[0].0, &*games[0].1.row()), ("Ann", "Bob, 3 to 1, your turn"));
}

#[test]
fn what_the_disk_refuses_is_kept_and_written_later() {
    let desk = Desk::new();
    let obstacle = desk.data.path().join("client/rounds.jsonl");
    fs::create_dir(&obstacle).unwrap();
    for number in [1, 2] {
        let changes = vec![finished(desk.round(number)), desk.copy(7, &"aa"[..number as usize], [number, 0])];
        assert!(desk.saved.keep(&desk.ann, changes).unwrap_err().to_string().contains("cannot write"));
    }
    assert_eq!(desk.saved.games()[0].1.row(), "Bob, 2 to 0, your turn");
    assert!(desk.saved.last_warnings()[0].contains("could not be saved"));
    fs::remove_dir(&obstacle).unwrap();
    assert_eq!(desk.keep([]).totals(), ["Ann 2, Bob 0, 0 draws"]);
    assert_eq!(desk.saved.last_warnings(), [""; 0]);
    assert_eq!(Saved::open(desk.data.path()).unwrap().games().len(), 1);
}

#[test]
fn a_damaged_game_is_said_with_the_history_and_costs_no_round() {
    let desk = Desk::new();
    desk.keep([finished(desk.round(1)), desk.copy(7, "a", [1, 0])]);
    fs::write(desk.saved.folder_of(desk.ann.key).join("games/0000000000000007.json"), "[{").unwrap();
    let history = read_history(desk.data.path()).unwrap();
    assert_eq!(moves_in(&history), [FIRST]);
    assert!(history.warning.unwrap().contains("damaged-1"));
}

/// A folder of format 1 or 2, in which Ann has a seat at one host and has seen `lines`.
fn old_folder(lines: &[Value]) -> tempfile::TempDir {
    let data = tempfile::tempdir().unwrap();
    let game = json!({"host": "h1", "played_at": 9, "state": {
        "table": "den", "game": GameId(7), "trail": [[5, 3]], "you": 1, "round": 2, "moves": "44", "draws": 0,
        "players": [{"name": "Ann", "wins": 1}, {"name": "Bob", "wins": 0}], "total_moves": 9, "result": null,
    }});
    let identity = |name: &str, secret: &str| json!({"name": name, "secret": secret.repeat(32)}).to_string();
    for (path, text) in [
        ("format", "1".into()),
        ("identities/h1/1.json", identity("Ann", "a")),
        ("identities/h2/1.json", identity("Ann", "b")),
        ("identities/h2/2.json", identity("ann", "c")),
        ("games/1.json", game.to_string()),
        ("history.jsonl", lines.iter().map(|line| format!("\n{line}")).collect()),
    ] {
        folder::write_text(&data.path().join("client").join(path), &text).unwrap();
    }
    data
}

fn old_line(moves: &str, rev: u64, run: Option<u32>) -> Value {
    let mut line = json!({
        "date": "2026-01-02T03:04:05Z", "host": "h1", "table": "den", "round": 1, "rev": rev, "players": ["Ann", "Bob"],
        "winner": 2 - moves.len() % 2, "reason": "line", "moves": moves, "winning": [],
    });
    if let Some(run) = run {
        (line["you"], line["game"], line["run"]) = (json!(1), json!(GameId(7)), json!(run));
    }
    line
}

#[test]
fn of_older_lines_only_an_undo_replaces_an_ending() {
    let mut reopened = old_line(FIRST, 7, Some(1));
    reopened["reopened"] = json!("121212");
    for (lines, kept) in [
        (vec![old_line(FIRST, 7, Some(1)), old_line(FIRST, 1, Some(2))], &[FIRST][..]),
        (vec![old_line(FIRST, 7, Some(1)), old_line(SECOND, 10, Some(1))], &[SECOND]),
        (vec![old_line(FIRST, 7, Some(1)), old_line(SECOND, 50, Some(2))], &[FIRST, SECOND]),
        (vec![old_line(FIRST, 7, Some(1)), reopened, old_line(SECOND, 10, Some(2))], &[SECOND]),
        (vec![old_line(FIRST, 7, None), old_line(SECOND, 8, None)], &[FIRST, SECOND]),
        (vec![old_line(FIRST, 7, None), old_line(SECOND, 10, None)], &[SECOND]),
        (vec![old_line(FIRST, 7, None), old_line("1212717171", 15, None)], &["1212717171"]),
    ] {
        let data = old_folder(&lines);
        assert_eq!(moves_in(&read_history(data.path()).unwrap()), kept, "before the upgrade: {lines:?}");
        assert_eq!(moves_in(&Saved::open(data.path()).unwrap().history().unwrap()), kept, "{lines:?}");
    }
}

#[test]
fn two_who_shared_an_older_folder_have_one_line_of_totals() {
    let mut swapped = old_line(FIRST, 20, None);
    (swapped["round"], swapped["players"]) = (json!(2), json!(["Bob", "Ann"]));
    let data = old_folder(&[old_line(FIRST, 7, None), swapped]);
    let bob = json!({"name": "Bob", "secret": "d".repeat(32)});
    fs::write(data.path().join("client/identities/h1/2.json"), bob.to_string()).unwrap();
    fs::remove_dir_all(data.path().join("client/games")).unwrap();
    assert_eq!(read_history(data.path()).unwrap().head_to_head(), ["Ann 1, Bob 1, 0 draws"]);
}

#[track_caller]
fn assert_is_whole(data: &Path) {
    let saved = Saved::open(data).unwrap();
    for (host, who, secret) in [("h1", "Ann", "a"), ("h2", "Ann", "b"), ("h2", "ann", "c")] {
        let host = host.to_string().try_into().unwrap();
        assert_eq!(saved.secret_at(&host, &name(who)).unwrap().expose(), secret.repeat(32));
    }
    assert_eq!(saved.profiles().len(), 2);
    assert_eq!(saved.pins().into_values().collect::<Vec<_>>(), [Pin::Address(None), Pin::Address(None)]);
    let history = saved.history().unwrap();
    assert_eq!(history.head_to_head(), ["Ann 1, Bob 0, 0 draws"]);
    assert_eq!(history.rounds[0].id, ResultId(digest_of("0000000000000007 1")));
    let [(who, game)] = &saved.games()[..] else { panic!("expected one game") };
    assert_eq!((&**who, &*game.row(), game.pass()), ("Ann", "Bob, 1 to 0, your turn", None));
    assert_eq!((history.warning, saved.take_warnings()), (None, Vec::new()));
}

#[test]
fn a_game_keeps_each_of_its_passes_once_and_the_newest_first() {
    let data = old_folder(&[]);
    let (_, mut game) = Saved::open(data.path()).unwrap().games().remove(0);
    let (first, second) = (Pass([1; 16]), Pass([2; 16]));
    for (given, kept) in [(first, &[first][..]), (second, &[second, first]), (first, &[first, second])] {
        game.add_pass(given);
        assert_eq!(game.passes(), kept);
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder::entries(folder).into_iter();
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each file is written whole, so a kill or a full disk leaves some of the new files beside all of the old ones.
#[test]
fn an_upgrade_that_is_cut_short_anywhere_is_made_again() {
    let lines = [old_line(FIRST, 7, Some(1))];
    let done = old_folder(&lines);
    assert_is_whole(done.path());
    let mut new_files = files_under(&done.path().join("client/people"));
    new_files.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    new_files.push(done.path().join("client/rounds.jsonl"));
    assert_eq!(new_files.len(), 7);
    for written in 0..=new_files.len() {
        let data = old_folder(&lines);
        for path in new_files.iter().rev().take(written) {
            let copy = data.path().join(path.strip_prefix(done.path()).unwrap());
            folder::write_text(&copy, &fs::read_to_string(path).unwrap()).unwrap();
        }
        assert_is_whole(data.path());
    }
}

#[test]
fn an_upgrade_that_cannot_write_leaves_the_old_folder_readable() {
    let data = old_folder(&[old_line(FIRST, 7, Some(1))]);
    let obstacle = data.path().join("client/people");
    fs::write(&obstacle, "").unwrap();
    assert!(Saved::open(data.path()).is_err_and(|cause| cause.to_string().contains("cannot write")));
    assert_eq!(moves_in(&read_history(data.path()).unwrap()), [FIRST]);
    fs::remove_file(&obstacle).unwrap();
    assert_is_whole(data.path());
}
