use std::fs;
use std::sync::mpsc;

use four_protocol::{BestOf, Computer, GameId, Level, Moves, PersonId, Reason, ResultId, Step, TimeControl};

use super::*;
use crate::game::{BySeat, Device, GameClock, Holder, Lock, MatchScore, Score, Seat, Stamp};
use crate::lobby::Admission;

const STAMP: Stamp = Stamp { sitting: 7, new_result: ResultId(8), date: 1_700_000_000 };
const DRAW: &str = "547125662261271266215743771576315353334444";

pub(super) fn open(data: &tempfile::TempDir) -> (Store, Vec<Game>) {
    Store::open(Folder::lock(data.path(), Part::Host).unwrap()).unwrap()
}

fn holder(name: &str, lock: Lock) -> Option<Holder> {
    Some(Holder { person: PersonId(name.len() as u64), is_id_made: false, name: name.parse().unwrap(), lock })
}

fn empty_game(serial: u64, table: &str) -> Game {
    Game::new(serial, GameId(serial), table.parse().unwrap())
}

fn play(game: &mut Game, moves: &str) {
    moves.parse::<Moves>().unwrap().iter().for_each(|&column| game.drop_disc(column, STAMP).unwrap());
}

pub(super) fn game(moves: &str) -> Game {
    let mut game = empty_game(1, "den");
    game.seats[Seat::A] = holder("Ann", Lock::Devices(vec![Device([1; 32])]));
    game.seats[Seat::B] = holder("Robert", Lock::Devices(vec![Device([2; 32])]));
    play(&mut game, moves);
    game
}

pub(super) fn save(game: Game) -> Save {
    Save { games: vec![game], rounds: Vec::new() }
}

fn next_round(game: &mut Game) -> Save {
    let rounds = vec![(game.serial, game.start_round(true, STAMP))];
    Save { games: vec![game.clone()], rounds }
}

fn exported(data: &tempfile::TempDir) -> String {
    let mut text = Vec::new();
    export(data.path(), Part::Host, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// As when the write reaches the disk and only the sync reports an error.
fn land_and_refuse(store: &mut Store, entries: &[Entry]) {
    let mut db = store.db.take().unwrap();
    let (sequence, before) = (db.head().sequence + 1, db.current_values(entries).unwrap());
    db.write(sequence, entries, &before).unwrap();
    store.checkpoint.refuse(Refused { sequence, before });
}

#[test]
fn a_refused_commit_that_reached_the_disk_is_gone_after_a_restart() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    store.commit(&[save(game("4"))]).unwrap();
    land_and_refuse(&mut store, &[entries::game_entry(&game("45"))]);
    drop(store);

    let (mut store, games) = open(&data);
    assert_eq!(games[0].round.board.moves().to_string(), "4");
    store.commit(&[save(game("43"))]).unwrap();
    drop(store);
    assert_eq!(open(&data).1[0].round.board.moves().to_string(), "43", "the rollback happens once");
}

#[test]
fn a_refused_commit_is_rolled_back_before_the_next_one() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    land_and_refuse(&mut store, &[entries::game_entry(&empty_game(2, "refused"))]);
    store.commit(&[save(game("4"))]).unwrap();
    store.db().unwrap().verify().unwrap();
    drop(store);
    assert_eq!(open(&data).1.iter().map(|game| &*game.table).collect::<Vec<_>>(), ["den"]);
}

#[test]
fn a_panic_refuses_its_whole_batch_and_the_next_commit_works() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    let refused = save(empty_game(2, "refused"));
    let batch = [&refused].into_iter().chain(std::iter::from_fn(|| panic!("a planted fault")));
    assert_eq!(store.commit(batch).unwrap_err().to_string(), "a bug in four: a planted fault");
    store.commit(&[save(game("4"))]).unwrap();
    drop(store);
    assert_eq!(open(&data).1.iter().map(|game| &*game.table).collect::<Vec<_>>(), ["den"]);
}

#[test]
fn a_backup_that_is_interleaved_with_commits_is_a_valid_export() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    let mut den = game("1212121");
    let mut play_round = |store: &mut Store| {
        store.commit([&next_round(&mut den)]).unwrap();
        play(&mut den, "1212121");
    };
    (0..5).for_each(|_| play_round(&mut store));
    let (mut export, mut text) = (super::export::Exporter::default(), Vec::new());
    while !export.write_line(store.db().unwrap(), &mut text).unwrap() {
        play_round(&mut store);
    }
    assert_eq!(import(tempfile::tempdir().unwrap().path(), Part::Host, &text[..], false).unwrap().rounds, 7);
}

#[test]
fn a_snapshot_that_sled_never_finished_is_no_damage() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    store.commit(&[save(game("4"))]).unwrap();
    let unfinished = store.folder().sled().join("snap.00000000000FFFFF.generating");
    drop(store);
    fs::write(unfinished, "").unwrap();
    assert_eq!(open(&data).1[0].round.board.moves().to_string(), "4");
}

#[test]
fn files_that_are_still_open_elsewhere_are_waited_for_and_never_called_damaged() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    store.commit(&[save(game("4"))]).unwrap();
    let holder = fs::File::open(store.folder().sled().join("db")).unwrap();
    drop(store);
    holder.lock().unwrap();
    let error = Store::open(Folder::lock(data.path(), Part::Host).unwrap()).err().unwrap().to_string();
    assert!(error.contains("another program has its files open. Nothing is lost"), "{error}");

    let folder = Folder::lock(data.path(), Part::Host).unwrap();
    let opening = std::thread::spawn(|| Store::open(folder).unwrap().1);
    // The delay is the fault: a holder that is slow to let go.
    std::thread::sleep(Duration::from_millis(100));
    drop(holder);
    assert_eq!(opening.join().unwrap()[0].round.board.moves().to_string(), "4");
}

#[test]
fn a_record_from_a_later_version_is_not_called_damage() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    let (key, mut value) = entries::game_entry(&game("4"));
    value.as_mut().unwrap()[0] += 1;
    store.db.as_mut().unwrap().write(1, &[(key, value)], &[]).unwrap();
    drop(store);
    let error = Store::open(Folder::lock(data.path(), Part::Host).unwrap()).err().unwrap().to_string();
    assert!(error.contains("version 4") && error.contains("Upgrade") && !error.contains("damaged"), "{error}");
}

#[test]
fn a_backup_that_a_carried_game_has_torn_is_given_up() {
    let mut den = game("1212121");
    let first = next_round(&mut den);
    let kept = Game { table: "den (kept)".parse().unwrap(), ..den };
    let displaced = Save { games: vec![kept, empty_game(2, "den")], rounds: Vec::new() };
    let won_by_the_other = next_round(&mut game("12121232"));
    for (change, tears) in [(displaced, true), (won_by_the_other, true), (first.clone(), false)] {
        let data = tempfile::tempdir().unwrap();
        let (mut store, _) = open(&data);
        store.commit([&first]).unwrap();
        let mut export = super::export::Exporter::default();
        let mut write_line = |store: &Store| export.write_line(store.db().unwrap(), &mut Vec::new());
        assert!(write_line(&store).is_ok() && write_line(&store).is_ok());
        store.commit([&change]).unwrap();
        assert_eq!((0..3).any(|_| write_line(&store).is_err()), tears);
    }
}

/// Every kind of seat, terms and result, with rounds that were played elsewhere.
fn varied_saves() -> Vec<Save> {
    let mut den = game("1212121");
    den.seats[Seat::A].as_mut().unwrap().add_device(Device([3; 32]));
    den.seats[Seat::B] = holder("Robert", Lock::Pass);
    let first = next_round(&mut den);
    den.round.number += 9_000;
    den.earlier = den.earlier + Score { wins: BySeat([40, 50]), draws: 6 };
    den.match_score = Some(MatchScore { best_of: BestOf::try_from(5).unwrap(), earlier: Score::one_win(Seat::B) });
    den.clock = Some(GameClock::new(TimeControl::new(60, 2).unwrap()));
    play(&mut den, "444");
    den.forfeit(Seat::A, Reason::Time, STAMP);
    let second = next_round(&mut den);
    play(&mut den, DRAW);
    den.undo(2, STAMP);
    let mut attic = empty_game(2, "attic");
    attic.seats = BySeat([
        holder("Cy", Lock::Name),
        holder("Computer", Lock::Computer(Computer { level: Level::AUTO, strength: 230.into() })),
    ]);
    attic.hints = false;
    vec![first, second, save(den), save(attic)]
}

#[test]
fn games_and_rounds_come_back_whole_from_the_disk_and_from_an_export() {
    let (data, elsewhere, saves) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), varied_saves());
    // One batch, in which the same game is saved three times.
    open(&data).0.commit(&saves).unwrap();
    let text = exported(&data);
    assert_eq!(text.lines().count(), 8, "a round that is not here has no line");
    import(elsewhere.path(), Part::Host, text.as_bytes(), false).unwrap();
    for folder in [&data, &elsewhere] {
        let (mut store, games) = open(folder);
        store.db().unwrap().verify().unwrap();
        assert!(games == [saves[2].games[0].clone(), saves[3].games[0].clone()]);
        assert_eq!(games[0].missing_rounds(), 96);
        let rounds = store.read(&Read { game: 1, numbers: vec![1, 2, 9_002, 9_003] }).unwrap();
        assert!(rounds == [saves[0].rounds[0].1.clone(), saves[1].rounds[0].1.clone()]);
    }
}

#[test]
fn a_game_that_has_passed_the_largest_count_of_an_export_still_opens() {
    let (data, mut saves) = (tempfile::tempdir().unwrap(), varied_saves());
    let rev = (1 << 53) + 1;
    saves.last_mut().unwrap().games[0].rev = rev;
    open(&data).0.commit(&saves).unwrap();
    assert!(open(&data).1.iter().any(|game| game.rev == rev));
}

#[test]
fn an_export_that_no_host_could_have_written_is_refused() {
    let data = tempfile::tempdir().unwrap();
    open(&data).0.commit(&varied_saves()).unwrap();
    let text = exported(&data);
    let hash = |byte: &str| format!("\"{}\"", byte.repeat(32));
    let pass = "\"secret_sha256\":null,\"older_sha256\":[],\"lock\":\"pass\"";
    for (from, to, cause) in [
        ("\"wins\":41", "\"wins\":0", "line 2: the table states wins [0, 51]"),
        ("\"wins\":41", "\"wins\":9041", "line 2: the table states wins [9041, 51]"),
        ("\"wins\":41", &format!("\"wins\":{}", u64::MAX), "line 2: a count is impossibly large"),
        ("\"number\":9002", "\"number\":1", "line 4: expected a round after 1"),
        ("\"wins\":[0,2]", "\"wins\":[0,3]", "line 2: the match was over"),
        ("\"wins\":[0,2]", "\"wins\":[60,60]", "line 2: the match has more results"),
        ("\"reason\":\"time\"", "\"reason\":\"line\"", "line 4: the result does not follow"),
        ("\"id\":\"0000000000000008\"", "\"id\":\"8\"", "line 3: in the result: an id is 16"),
        ("\"date\":1700000000", "\"date\":1700000000000", "line 3: the result's date is not in seconds"),
        (&hash("01"), &vec![hash("01"); 8].join(","), "line 2: a seat has at most 8 devices"),
        (pass, &pass.replace("null", &hash("04")), "line 2: a seat with a lock has no secret"),
        (pass, &pass.replace("null", &hash("01")).replace("\"pass\"", "null"), "line 2: both seats have the same"),
    ] {
        assert!(text.contains(from), "{from} is not in {text}");
        let error = format!("{:#}", check_export(text.replacen(from, to, 1).as_bytes()).unwrap_err());
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn the_largest_entries_are_within_what_the_writer_reckons_with() {
    let (large, name) = (u64::MAX / 4, "\u{1f600}".repeat(32));
    let mut game = game(DRAW);
    game.table = name.parse().unwrap();
    game.seats = BySeat::from_fn(|_| holder(&name, Lock::Devices(vec![Device([1; 32]); Holder::MOST_DEVICES])));
    game.earlier = Score { wins: BySeat([large; 2]), draws: large };
    game.stored = game.earlier;
    (game.rev, game.total_moves, game.last_played, game.round.number) = (large, large, large, large);
    game.trail = vec![Step(u32::MAX, u32::MAX); 48].try_into().unwrap();
    game.match_score = Some(MatchScore { best_of: BestOf::try_from(5).unwrap(), earlier: game.earlier });
    game.clock = Some(GameClock::new(TimeControl::new(7200, 180).unwrap()));
    let result = game.round.result.as_mut().unwrap();
    (result.finishes, result.date, result.step) = (u32::MAX, Some(large), game.trail.last());
    let noted = |entry| postcard::to_stdvec(&Some(Refused { sequence: large, before: vec![entry] })).unwrap().len();
    assert!(noted(entries::game_entry(&game)) <= entries::LARGEST_GAME);
    assert!(noted(entries::round_entry(large, &game.round)) <= entries::LARGEST_ROUND);
}

/// Each report as the tables that were saved, or as the rounds that were read.
fn writer(data: &tempfile::TempDir, after_report: fn()) -> (Writer, impl Fn() -> (Vec<usize>, Vec<Round>) + use<>) {
    let (sender, reports) = mpsc::channel();
    let report = move |report| {
        sender.send(report).unwrap();
        after_report();
    };
    let next = move || match reports.recv_timeout(Duration::from_secs(30)).unwrap() {
        Report::Saved { tables, durable: true } => (tables, Vec::new()),
        Report::Read { rounds: Some(rounds), .. } => (Vec::new(), rounds),
        Report::Saved { .. } | Report::Read { .. } => panic!("the store failed"),
    };
    (Writer::spawn(open(data).0, report).unwrap(), next)
}

#[test]
fn the_writer_goes_on_after_a_panic() {
    let data = tempfile::tempdir().unwrap();
    let (writer, next_report) = writer(&data, || panic!("a planted fault"));
    for (table, name) in ["attic", "den"].into_iter().enumerate() {
        assert!(writer.save(table, save(empty_game(table as u64, name))));
        assert_eq!(next_report().0, [table]);
    }
    drop(writer);
    assert_eq!(open(&data).1.len(), 2);
}

#[test]
fn a_read_sees_the_saves_before_it_and_none_after_it() {
    let data = tempfile::tempdir().unwrap();
    let (writer, next_report) = writer(&data, || ());
    let mut den = game("");
    for _ in 0..5 {
        writer.save(0, next_round(&mut den));
        writer.read(0, Read { game: 1, numbers: (1..=5).collect() });
    }
    for saved in 1..=5 {
        assert_eq!((next_report().0, next_report().1.len()), (vec![0], saved));
    }
}

#[test]
fn a_read_does_not_see_a_refused_commit() {
    let data = tempfile::tempdir().unwrap();
    let (mut store, _) = open(&data);
    land_and_refuse(&mut store, &[entries::round_entry(1, &game("4").round)]);
    assert!(store.read(&Read { game: 1, numbers: vec![1] }).unwrap().is_empty());
}

#[test]
fn the_admission_is_kept_and_a_failure_to_keep_it_is_made_good() {
    let data = tempfile::tempdir().unwrap();
    let read = || Folder::lock(data.path(), Part::Host).unwrap().admission().unwrap();
    let first = read();
    assert!(!first.private && first.code.len() == 6 && read() == first);

    let (writer, next_report) = writer(&data, || ());
    let (code_file, private) = (data.path().join("host/code"), Admission { private: true, code: "123456".into() });
    fs::remove_file(&code_file).and_then(|()| fs::create_dir(&code_file)).unwrap();
    writer.keep_admission(private.clone());
    writer.save(0, save(game("4")));
    next_report();
    fs::remove_dir(&code_file).unwrap();
    drop(writer);
    assert_eq!(read(), private);
}

#[test]
fn a_freed_seat_waits_for_its_name_only_where_something_was_played() {
    let data = tempfile::tempdir().unwrap();
    let unplayed = Game { serial: 2, table: "attic".parse().unwrap(), ..game("") };
    open(&data).0.commit(&[save(game("4")), save(unplayed)]).unwrap();
    let free = |table: &str| free_seats(data.path(), Some(&table.parse().unwrap()), None).unwrap().len();
    assert_eq!([free("DEN"), free("den"), free("attic")], [2, 0, 2]);
    let games = open(&data).1;
    assert_eq!(games[0].seats, BySeat([holder("Ann", Lock::Name), holder("Robert", Lock::Name)]));
    assert_eq!(games[1].seats, BySeat([None, None]));
}

#[test]
fn the_computer_keeps_its_seat_when_seats_are_freed() {
    let data = tempfile::tempdir().unwrap();
    let computer = holder("Computer", Lock::Computer(Computer::new(Level::AUTO)));
    let mut den = game("4");
    den.seats[Seat::B] = computer.clone();
    open(&data).0.commit(&[save(den)]).unwrap();
    let error = free_seats(data.path(), None, Some(four_protocol::Player::TWO)).err().unwrap().to_string();
    assert!(error.starts_with("the computer has that seat"), "{error}");
    assert_eq!(free_seats(data.path(), None, None).unwrap().len(), 1);
    assert_eq!(open(&data).1[0].seats, BySeat([holder("Ann", Lock::Name), computer]));
}
