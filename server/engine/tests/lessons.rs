//! Lessons. Every key move and every reason is checked by playing it out under the rules.

mod common;

use std::collections::HashSet;
use std::ops::Range;

use common::{
    after, ann_against_bob, board, can_win_at_once, cannot_escape, casual_round, children, engine, forces_four,
    is_diagonal, is_won, written,
};
use four_engine::{Cancel, Engine, Round};
use four_protocol::{Cell, Column, Lesson, Moment, MomentKind, Player, Reason, Tip, Verdict};
use four_rules::{Board, Outcome};

const NAMES: [&str; 2] = ["Ann", "Bob"];

fn lesson(moves: &str, resigned: Option<Player>) -> Lesson {
    let forfeit = resigned.map(|loser| (loser, Reason::Resigned));
    engine().lesson(&Round { forfeit, ..ann_against_bob(&board(moves)) }, &Cancel::default()).unwrap()
}

fn leading(lesson: &Lesson) -> Vec<(u8, &str)> {
    lesson.moments[..lesson.leading.into()].iter().map(|moment| (moment.number, &*moment.text)).collect()
}

fn first_moves(round: &Board, count: usize) -> Board {
    Board::replay(&round.moves()[..count]).unwrap()
}

fn verdict(engine: &mut Engine, board: &Board) -> Verdict {
    engine.verdict(board, &Cancel::default()).unwrap()
}

#[test]
fn a_gift_of_a_landing_space_is_the_key_although_the_round_was_already_lost() {
    let lesson = lesson("75654433636622", None);
    assert_eq!(&*lesson.summary, "Bob won. The key move was move 13, when Ann played column 2.");
    let text = "Ann dropped in column 2, so Bob can land on top and make four. \
                Every column loses with perfect play. Column 4 lasts longest, and loses in 12.";
    assert_eq!(leading(&lesson)[0], (13, text));
    assert!(lesson.moments.iter().all(|moment| moment.kind != MomentKind::WellPlayed), "a gift earns no praise");
    let key = &lesson.moments[0];
    assert_eq!((key.line.to_string(), written(&key.four)), ("2".into(), "22 32 42 52".into()));
}

#[test]
fn the_double_threat_that_ended_a_round_is_shown() {
    let lesson = lesson("45434454413533522", None);
    let key = "Bob allowed a double threat: Ann can drop in column 2 and get two ways to win at once. \
               Every column loses. Column 1 or 7 lasts longest, and loses in 4.";
    let praise =
        "Ann made two winning spots in column 2, one on top of the other. No block could stop both. Well done!";
    assert_eq!(leading(&lesson), [(12, key), (15, praise)]);

    let by_the_computer = Round { computer: Some(Player::ONE), ..ann_against_bob(&board("45434454413533522")) };
    assert_eq!(leading(&engine().lesson(&by_the_computer, &Cancel::default()).unwrap()), [(12, key)]);
}

#[test]
fn running_out_of_safe_moves_names_the_threat_and_who_must_drop_under_it() {
    let lesson = lesson("4423443353674673355554766526776117111122", None);
    let text = "Ann will run out of safe moves. Bob has a winning spot in column 2, row 4, and Ann will have to drop \
                under it. Column 6 wins with perfect play.";
    assert_eq!(leading(&lesson)[0], (27, text));
    assert_eq!(written(&lesson.moments[0].cells), "24 34 44 54");
}

#[test]
fn rounds_without_a_four_get_what_fits_them() {
    for (moves, resigned, summary) in [
        ("", None, "The round is not over yet."),
        ("", Some(Player::ONE), "Ann resigned, but could still have won."),
        ("44", Some(Player::TWO), "Bob resigned. No move gave it away: Ann was ahead from the start."),
        ("44345", Some(Player::TWO), "Bob resigned. The key move was move 4, when Bob played column 4."),
        ("1212127", None, "The round is not over yet. The key move was move 7, when Ann played column 7."),
        ("1212131", Some(Player::ONE), "Ann won. The key move was move 6, when Bob played column 3."),
    ] {
        assert_eq!(&*lesson(moves, resigned).summary, summary);
    }
    let late = Round { forfeit: Some((Player::ONE, Reason::Time)), ..ann_against_bob(&board("44")) };
    let Lesson { summary, reason, winner, .. } = engine().lesson(&late, &Cancel::default()).unwrap();
    assert_eq!(&*summary, "Ann ran out of time, but could still have won.");
    assert_eq!((reason, winner), (Some(Reason::Time), Some(Player::TWO)));
}

#[test]
fn the_last_move_gets_its_tip_and_its_cells() {
    for (moves, tip, cells) in [
        ("3", Some(Tip::Centre), "41"),
        ("5354424", Some(Tip::Block), "11 21 31 41"),
        ("4434", Some(Tip::DoubleThreat), "21 31 41 51 61"),
        ("44343", Some(Tip::DoubleThreat), "21 31 41 51 61"),
        ("444444222555552777226", Some(Tip::LandingSpace), "44 53 62 71"),
        ("5444455666", Some(Tip::Diagonal), "44 53 62 71"),
        ("44444145332325155533", Some(Tip::Diagonal), "12 23 34 45"),
        ("54444556661", Some(Tip::Diagonal), "44 53 62 71"),
        ("1212127", None, "11 12 13 14"),
    ] {
        let moments = lesson(moves, None).moments;
        let last = moments.iter().find(|moment| usize::from(moment.number) == moves.len()).unwrap();
        assert_eq!((last.tip, &*written(&last.cells)), (tip, cells), "{moves}");
    }
}

#[test]
fn every_move_has_its_leader_and_every_change_of_leader_a_moment() {
    let mut engine = engine();
    for seed in 0..30 {
        let round = common::round(&mut engine, [1, 1 + seed as u8 % 2], seed);
        let lesson = engine.lesson(&ann_against_bob(&round), &Cancel::default()).unwrap();
        assert_eq!(lesson.leaders.len(), round.moves().len());
        let mut before = Some(Player::ONE);
        for (number, &leader) in (1u8..).zip(&lesson.leaders) {
            let next = first_moves(&round, number.into());
            let by_verdict = [Some(next.turn().other()), None, Some(next.turn())];
            assert_eq!(leader, by_verdict[verdict(&mut engine, &next) as usize], "{}", next.moves());
            let is_marked = lesson.moments.iter().any(|moment| moment.number == number);
            assert!(leader == before || is_marked, "{}", next.moves());
            before = leader;
        }
    }
}

#[test]
fn a_moment_has_the_published_field_names() {
    let json = serde_json::to_value(&lesson("4434526", None).moments[0]).unwrap();
    let fields = ["move", "by", "kind", "better", "line", "tip"].map(|field| json[field].to_string()).join(" ");
    assert_eq!(fields, r#"4 2 "allowed_double_threat" [2,5] "526" "double_threat""#);
}

/// The key move as the manual defines it, found with the rules and the verdicts. `is_far_off` takes a move's number.
fn expected_key(engine: &mut Engine, round: &Board, loser: Player, is_far_off: impl Fn(u8) -> bool) -> Option<u8> {
    let own_moves = (1..=round.moves().len() as u8).rev().filter(|&number| Player::after((number - 1).into()) == loser);
    let mut quickened = None;
    for number in own_moves {
        let (before, next) = (first_moves(round, (number - 1).into()), first_moves(round, number.into()));
        let loses_needlessly = |discs| forces_four(&next, discs) && !cannot_escape(&before, discs);
        if loses_needlessly(4) {
            return Some(number);
        }
        if verdict(engine, &before) != Verdict::Loss {
            return quickened.filter(|_| is_far_off(number)).or(Some(number));
        }
        if quickened.is_none() && (1..4).any(loses_needlessly) {
            quickened = Some(number);
        }
    }
    quickened
}

/// The number in "wins in 3" or "loses in 3".
fn promised_discs(text: &str, verb: &str) -> usize {
    text.split_once(&format!("{verb} in ")).unwrap().1[..1].parse().unwrap()
}

/// The column that follows `words` in a sentence.
fn column_after(text: &str, words: &str) -> Column {
    Column::from_digit(text.split_once(words).unwrap().1.chars().next().unwrap()).unwrap()
}

/// Whether dropping in `column` makes a four certain with exactly `discs` discs, that one included.
fn starts_a_win(engine: &mut Engine, board: &Board, column: Column, discs: usize) -> bool {
    let next = after(board, column).unwrap();
    if discs <= 4 {
        return cannot_escape(&next, discs - 1) && !forces_four(board, discs - 1);
    }
    let played = board.discs(board.turn()).count_ones() as usize;
    engine.score(&next, &Cancel::default()) == Ok((played + discs) as i8 - 22)
}

/// Plays a mistake's line: the winner never lets go, and the loser stops every four that can be stopped.
fn play_line(engine: &mut Engine, next: &Board, moment: &Moment) -> Board {
    let mut board = next.clone();
    for &column in moment.line.iter() {
        let moved = after(&board, column).unwrap();
        if board.turn() == moment.by {
            assert!(!can_win_at_once(&moved) || cannot_escape(&board, 1));
        } else {
            assert_eq!(verdict(engine, &moved), Verdict::Loss);
        }
        board = moved;
    }
    assert!(moment.line.is_empty() || board.outcome() == Some(Outcome::Won(moment.by.other())));
    board
}

/// At the end of the line the loser had no safe move and nothing to block, and the winner landed on the named cell.
fn ran_out_of_safe_moves(end: &Board, moment: &Moment) -> bool {
    let count = end.moves().len();
    let cornered = first_moves(end, count - 2);
    let column = end.moves()[count - 1];
    let row = end.moves().iter().filter(|&&each| each == column).count();
    let wins_on_top = |(column, next): (Column, Board)| after(&next, column).is_some_and(|end| is_won(&end));
    let before_the_line = first_moves(end, moment.number.into());
    let owned = |cell: &&Cell| before_the_line.discs(moment.by.other()) & four_rules::bits::cell(**cell) != 0;
    children(&cornered).all(wins_on_top)
        && moment.text.contains(&format!("column {column}, row {row}"))
        && moment.text.contains("under it.") == (children(&cornered).count() == 1)
        && (moment.text.contains("can get") || moment.cells.iter().filter(owned).count() + 1 == moment.cells.len())
}

fn reason_holds(engine: &mut Engine, round: &Board, moment: &Moment) -> bool {
    let before = first_moves(round, usize::from(moment.number) - 1);
    let next = first_moves(round, moment.number.into());
    let played = round.moves()[before.moves().len()];
    let text = &*moment.text;
    let marks = |end: &Board| is_won(end) && end.winning_cells().iter().all(|cell| moment.cells.contains(cell));
    if moment.kind == MomentKind::WellPlayed {
        let is_earned = !can_win_at_once(&before) && cannot_escape(&next, 1);
        return is_earned
            && *moment.line == round.moves()[next.moves().len()..]
            && moment.four == round.winning_cells();
    }
    let end = play_line(engine, &next, moment);
    assert_eq!(moment.four, end.winning_cells());
    let diagonal_is_true = moment.tip != Some(Tip::Diagonal) || is_diagonal(&moment.cells);
    match moment.kind {
        MomentKind::MissedFour => {
            diagonal_is_true && moment.better.iter().all(|&it| marks(&after(&before, it).unwrap()))
        }
        MomentKind::MissedBlock => diagonal_is_true && marks(&end) && *moment.line == [column_after(text, "column ")],
        MomentKind::LandingSpace => marks(&end) && *moment.line == [played],
        MomentKind::MissedDoubleThreat => starts_a_win(engine, &before, column_after(text, "column "), 2),
        MomentKind::AllowedDoubleThreat => {
            marks(&end)
                && moment.line[0] == column_after(text, "column ")
                && starts_a_win(engine, &next, moment.line[0], 2)
        }
        MomentKind::MissedWin if text.contains("no safe move") => verdict(engine, &before) == Verdict::Win,
        MomentKind::MissedWin => {
            starts_a_win(engine, &before, column_after(text, "Column "), promised_discs(text, "wins"))
        }
        MomentKind::AllowedWin => {
            let discs = promised_discs(text, "loses");
            let is_shown = if discs <= 4 { marks(&end) && moment.line.len() == 2 * discs - 1 } else { end == next };
            is_shown && starts_a_win(engine, &next, column_after(text, "starts in column "), discs)
        }
        MomentKind::NoSafeMoves if moment.line.is_empty() => {
            verdict(engine, &next) == Verdict::Win && !forces_four(&next, 4)
        }
        MomentKind::NoSafeMoves => ran_out_of_safe_moves(&end, moment),
        MomentKind::Centre => moment.better.contains(&Column::CENTRE) && played != Column::CENTRE,
        MomentKind::Deep => moment.cells.is_empty() && !forces_four(&next, 4),
        _ => false,
    }
}

/// Each better column scores more than the one played. `words.rs` checks what the text says of them.
fn better_holds(engine: &mut Engine, round: &Board, moment: &Moment) -> bool {
    let before = first_moves(round, usize::from(moment.number) - 1);
    let next = first_moves(round, moment.number.into());
    let is_better = |&column: &Column| {
        let instead = after(&before, column).unwrap();
        is_won(&instead)
            || verdict(engine, &instead) < verdict(engine, &next)
            || (1..=4).any(|discs| forces_four(&next, discs) && !forces_four(&instead, discs))
    };
    !moment.better.is_empty() && moment.better.iter().all(is_better)
}

/// Every change of the verdict, missed four and needless loss within two discs has a moment, and nothing else but
/// the key move and the praise.
fn assert_complete(engine: &mut Engine, round: &Board, lesson: &Lesson) {
    for number in 1..=round.moves().len() {
        let (before, next) = (first_moves(round, number - 1), first_moves(round, number));
        let changed = verdict(engine, &before) as u8 + verdict(engine, &next) as u8 != 2;
        let missed_four = can_win_at_once(&before) && !is_won(&next);
        let blunder = (1..=2).any(|discs| forces_four(&next, discs) && !cannot_escape(&before, discs));
        let is_its_mistake = |each: &&Moment| usize::from(each.number) == number && each.kind != MomentKind::WellPlayed;
        let expected = changed || missed_four || blunder || lesson.key == Some(number as u8);
        assert_eq!(lesson.moments.iter().filter(is_its_mistake).count(), usize::from(expected), "{}", next.moves());
    }
}

fn assert_tries_agree(engine: &mut Engine, lesson: &Lesson) {
    let (key, puzzle) = (&lesson.moments[0], lesson.puzzle.as_ref().unwrap());
    assert_eq!((Some(key.number), &puzzle.answers), (lesson.key, &key.better));
    assert_eq!(*puzzle.moves, lesson.moves[..usize::from(key.number) - 1]);
    for (column, tried) in children(&Board::replay(&puzzle.moves).unwrap()) {
        let right = engine.judge_try(&tried, &Cancel::default()).unwrap().unwrap().right;
        let wins_too = verdict(engine, &tried) == Verdict::Loss;
        assert_eq!(right, key.better.contains(&column) || wins_too, "{}", tried.moves());
    }
}

fn check_casual_rounds(seeds: Range<u64>, percent_with_cells: usize) {
    let mut engine = engine();
    let mut kinds = HashSet::new();
    let mut keys = Vec::new();
    let mut rounds: Vec<_> = seeds.map(|seed| casual_round(&mut engine, seed)).collect();
    // Missed fours are too rare for a small sample.
    rounds.extend(["12121272", "54444556661"].map(board));
    for (index, round) in rounds.into_iter().enumerate() {
        let lesson = engine.lesson(&ann_against_bob(&round), &Cancel::default()).unwrap();
        let leading = &lesson.moments[..lesson.leading.into()];
        assert!(leading.len() <= 3 && leading.iter().skip(1).all(|moment| moment.kind != MomentKind::Deep));
        if let Some(Outcome::Won(winner)) = round.outcome() {
            let is_far_off = |number| {
                let moment = lesson.moments.iter().find(|moment| moment.number == number).unwrap();
                matches!(moment.kind, MomentKind::Centre | MomentKind::Deep)
            };
            assert_eq!(lesson.key, expected_key(&mut engine, &round, winner.other(), is_far_off), "{}", round.moves());
        }
        let said = lesson.moments.iter().filter(|moment| moment.text.contains("Only a computer")).count();
        assert_eq!(said, usize::from(lesson.moments.iter().any(|moment| moment.kind == MomentKind::Deep)));
        assert_complete(&mut engine, &round, &lesson);
        for moment in &lesson.moments {
            let is_true = reason_holds(&mut engine, &round, moment)
                && (moment.kind == MomentKind::WellPlayed || better_holds(&mut engine, &round, moment));
            let is_readable =
                moment.text.starts_with(NAMES[moment.by.index()]) && moment.text.len() <= 220 && moment.line.len() <= 7;
            assert!(is_true && is_readable, "{}: {moment:?}", round.moves());
            kinds.insert(moment.kind);
        }
        if lesson.key.is_some() {
            keys.push(lesson.moments[0].clone());
            // Tries in the opening are slow, so only some are made.
            if lesson.key > Some(14) || index % 10 == 0 {
                assert_tries_agree(&mut engine, &lesson);
            }
        }
    }
    assert_eq!(kinds.len(), 11, "each kind should have come up: {kinds:?}");
    let with_cells = keys.iter().filter(|key| !key.cells.is_empty()).count();
    assert!(100 * with_cells >= percent_with_cells * keys.len(), "{with_cells} of {} key moves have cells", keys.len());
}

#[test]
fn the_lessons_of_a_few_casual_rounds_are_true() {
    // One round is two points of so small a sample. The thousand rounds hold the real bar.
    check_casual_rounds(0..50, 90);
}

#[test]
#[ignore = "takes a few minutes"]
fn the_lessons_of_a_thousand_casual_rounds_are_true() {
    check_casual_rounds(0..1000, 95);
}
