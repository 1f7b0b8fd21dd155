//! Hints. Every reason is checked by playing it out under the rules.

mod common;

use std::collections::HashSet;
use std::sync::mpsc;

use common::{after, board, can_win_at_once, cannot_escape, children, engine, forces_four, quiet_position, written};
use fastrand::Rng;
use four_engine::{Cancel, Question};
use four_protocol::{Column, Hint, Reply};
use four_rules::Board;

fn hint(board: &Board) -> Hint {
    engine().hint(board, &Cancel::default()).unwrap().unwrap()
}

#[test]
fn a_hint_names_what_is_on_the_board() {
    for (moves, why, cells) in [
        ("121212", "Column 1 completes your four in a row.", "11 12 13 14"),
        ("4455", "Column 3 gives you threats in columns 2 and 6, and only one can be blocked.", "21 31 41 51 61"),
        ("535442", "You must block column 1. Only column 1 draws with perfect play; the others lose.", "11 21 31 41"),
        (
            "44553",
            "Block column 2 and hope: your opponent threatens four in columns 2 and 6. Every column loses in 1.",
            "21 31 41 51 61",
        ),
        ("6477", "Only column 4 draws with perfect play; the others lose.", "42"),
    ] {
        let hint = hint(&board(moves));
        assert_eq!((&*hint.why, &*written(&hint.cells)), (why, cells));
    }
    assert_eq!(engine().hint(&board("1212121"), &Cancel::default()), Ok(None));
}

#[test]
fn a_hint_in_a_lost_position_says_so_and_which_column_lasts_longest() {
    let exact = engine().analysis(&board("63554714"), &Cancel::default()).unwrap().hint.unwrap();
    assert!(exact.why.ends_with("Every column loses with perfect play. Column 6 lasts longest, and loses in 13."));
    assert_eq!(exact.values()[2].unwrap().to_string(), "loses in 5");
    let hint = hint(&board("756544336366"));
    assert!(hint.why.ends_with("Avoid column 2: your opponent would win right on top."), "{hint:?}");
    assert_eq!(hint.loses_within, [Some(4), Some(1), Some(4), None, Some(4), Some(4), Some(4)]);
}

#[test]
fn an_analysis_gives_the_verdicts_first_and_the_exact_values_when_it_has_them() {
    let answers = |moves| {
        let (sender, replies) = mpsc::channel();
        let question = Question::Analysis(board(moves));
        common::engine_with(16, 1, false)
            .answer(&question, &Cancel::default(), |reply| sender.send(reply).unwrap())
            .unwrap();
        let analysis = |reply| if let Reply::Analysis(analysis) = reply { analysis } else { panic!("{reply:?}") };
        replies.try_iter().map(analysis).collect::<Vec<_>>()
    };
    let [quick, exact] = &answers("63554714")[..] else { panic!("a hard position needs two") };
    assert!(!quick.is_exact() && exact.is_exact());
    assert_eq!(quick.hint.as_ref().unwrap().columns, exact.hint.as_ref().unwrap().columns);
    let [over] = &answers("1212121")[..] else { panic!("a finished round needs one") };
    assert_eq!((&over.hint, &*written(&over.winning)), (&None, "11 12 13 14"));
}

/// "3", "2, 3 and 5".
fn listed(columns: &[Column]) -> String {
    let text = columns.iter().map(Column::to_string).collect::<Vec<_>>().join(", ");
    text.rsplit_once(", ").map_or(text.clone(), |(others, last)| format!("{others} and {last}"))
}

/// `words.rs` checks what it says of the columns' values.
#[test]
fn a_hint_is_short_and_its_reasons_hold_under_the_rules() {
    let (mut engine, never, mut chance) = (engine(), Cancel::default(), Rng::with_seed(6));
    let mut checked = HashSet::new();
    for _ in 0..600 {
        let board = quiet_position(chance.usize(18..42), &mut chance);
        let Hint { columns, best, why, cells, loses_within, .. } = engine.hint(&board, &never).unwrap().unwrap();
        for column in Column::all() {
            let needed = after(&board, column).and_then(|next| (1..=4).find(|&discs| forces_four(&next, discs.into())));
            assert_eq!(loses_within[column.index()], needed, "{} then {column}", board.moves());
        }
        let gifts: Vec<_> = Column::all().filter(|column| loses_within[column.index()] == Some(1)).collect();
        assert_eq!(Ok(columns), engine.columns(&board, &never));
        assert_eq!(Some(&columns[best.index()]), columns.iter().max());
        assert!(why.len() <= 175 && why.is_ascii() && !cells.is_empty(), "{why}");

        let next = after(&board, best).unwrap();
        for (claim, holds) in [
            ("Avoid", why.contains(&format!(" {}:", listed(&gifts))) && !gifts.contains(&best)),
            ("must block", children(&board).all(|(column, next)| column == best || can_win_at_once(&next))),
            ("you win on top", cannot_escape(&next, 1)),
            ("gives you threats", cannot_escape(&next, 1)),
            ("heads off", !forces_four(&next, 2)),
        ] {
            if why.contains(claim) {
                assert!(holds, "{}: {why}", board.moves());
                checked.insert(claim);
            }
        }
    }
    assert_eq!(checked.len(), 5, "{checked:?}");
}
