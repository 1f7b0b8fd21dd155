//! Every claim in the coach's sentences, against the exact scores of the position that it speaks of.

mod common;

use std::collections::BTreeSet;
use std::ops::Range;

use common::{after, ann_against_bob, board, casual_round, children, engine, positions};
use four_engine::{Cancel, Engine};
use four_protocol::{Column, Moment, MomentKind};
use four_rules::Board;

/// What a column does, worked out from its score alone: its sign, and the winner's moves (0 for a draw).
#[derive(Clone, Copy, Debug, PartialEq)]
struct Worth {
    score: i8,
    moves: i8,
}

struct Truth {
    columns: Vec<(Column, Worth)>,
    best: Worth,
}

impl Truth {
    fn of(engine: &mut Engine, board: &Board) -> Self {
        let mut worth = |next: &Board| {
            let score = -engine.score(next, &Cancel::default()).unwrap();
            let winner = if score > 0 { board.turn() } else { board.turn().other() };
            Worth {
                score,
                moves: if score == 0 { 0 } else { 22 - score.abs() - board.discs(winner).count_ones() as i8 },
            }
        };
        let columns: Vec<_> = children(board).map(|(column, next)| (column, worth(&next))).collect();
        Self { best: columns.iter().map(|&(_, worth)| worth).max_by_key(|worth| worth.score).unwrap(), columns }
    }

    fn worth(&self, column: Column) -> Worth {
        self.columns.iter().find(|(each, _)| *each == column).expect("a full column is spoken of").1
    }

    fn those(&self, test: impl Fn(Worth) -> bool) -> Vec<Column> {
        self.columns.iter().filter(|&&(_, worth)| test(worth)).map(|&(column, _)| column).collect()
    }
}

/// A verb of the vocabulary at the start of `words`, as a test of a column's worth, with the moves that it names.
fn claim(words: &[&str]) -> Option<(impl Fn(Worth) -> bool + use<>, Option<i8>)> {
    let sign = ["loses", "draws", "wins"].iter().position(|verb| Some(verb) == words.first())? as i8 - 1;
    let moves = match words {
        [_, "in", number, ..] | [_, "too", "in", number, ..] => Some(number.parse::<i8>().unwrap()),
        _ => None,
    };
    Some((move |worth: Worth| worth.score.signum() == sign && moves.is_none_or(|moves| moves == worth.moves), moves))
}

/// Checks every "wins", "draws" and "loses" in `text`, and the words that go with them. `played` is the move that the
/// text is about. Gives the kinds of claim that it met.
fn check(text: &str, truth: &Truth, played: Option<Column>) -> Result<Vec<&'static str>, String> {
    let lower = text.to_lowercase();
    let words: Vec<_> = lower.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut claims = Vec::new();
    let mut is_far_off = false;
    for at in 0..words.len() {
        let Some((holds, moves)) = claim(&words[at..]) else { continue };
        let (subject, longest) = match words[..at].strip_suffix(&["lasts", "longest", "and"]) {
            Some(subject) => (subject, true),
            None => (&words[..at], false),
        };
        let listed = subject.iter().rev().take_while(|word| **word == "or" || word.parse::<u8>().is_ok()).count();
        let (before, listed) = subject.split_at(subject.len() - listed);
        let named: Vec<_> = listed.iter().filter_map(|word| Column::new(word.parse().ok()?)).collect();
        let all_hold = !named.is_empty() && named.iter().all(|&column| holds(truth.worth(column)));
        claims.push(match before {
            [.., "column"] if longest => ("longest", all_hold && named == truth.those(|worth| worth == truth.best)),
            [.., "only", "column"] => {
                let sign = truth.worth(named[0]).score.signum();
                ("only", all_hold && named == truth.those(|worth| worth.score.signum() == sign))
            }
            [.., "every", "column"] => ("every", truth.those(&holds).len() == truth.columns.len()),
            [.., "another", "column"] | [.., "a", "column", "that"] => {
                ("some", truth.those(&holds).iter().any(|&column| Some(column) != played))
            }
            [.., "none"] => ("none", truth.those(&holds).is_empty()),
            [.., "column"] if moves.is_some() => ("moves", all_hold),
            [.., "column"] => ("verdict", all_hold),
            // "Your opponent wins" and the like are outside the vocabulary.
            _ => ("an unknown subject", false),
        });
        is_far_off |= !named.is_empty() && words[at] == "wins" && moves.is_none_or(|moves| moves > 4);
    }
    let own = played.map(|column| truth.worth(column));
    let keeps = own.is_some_and(|own| own.score >= 0 && own.score.signum() == truth.best.score.signum());
    let not_soon = text.split_once(" not soon").and_then(|(start, _)| Column::from_digit(start.chars().last()?));
    for (kind, phrase, holds) in [
        ("good", "good ", keeps),
        ("yes", "yes!", own == Some(truth.best) && truth.best.score > 0),
        ("safe", "are safe", keeps),
        ("quicker", "quicker way", own.is_some_and(|own| 0 < own.score && own.score < truth.best.score)),
        ("better", "a better column", own.is_some_and(|own| own.score < truth.best.score)),
        ("others", "the others lose", truth.those(|worth| worth.score >= 0).len() == 1),
        ("not soon", "not soon", not_soon.is_some_and(|column| truth.worth(column).moves > 4)),
        ("missed", "missed", truth.best.score > 0),
        ("win slip", "a win slip", truth.best.score > 0 && !keeps),
        ("draw slip", "a draw slip", truth.best.score == 0 && !keeps),
        ("run out", "will run out", own.is_some_and(|own| own.score < 0)),
    ] {
        if lower.contains(phrase) {
            claims.push((kind, holds));
        }
    }
    let caveats = text.matches("perfect play").count();
    let says_it_is_lost = lower.contains("every column loses") || truth.columns.len() == 1;
    claims.push(("caveat", caveats <= 1 && (caveats == 1 || !is_far_off || lower.contains("a column that"))));
    claims.push(("lost", truth.best.score >= 0 || says_it_is_lost));
    match claims.iter().find(|(_, holds)| !holds) {
        Some((kind, _)) => Err(format!("false claim ({kind}) in {text:?}: {:?}", truth.columns)),
        None => Ok(claims.into_iter().map(|(kind, _)| kind).collect()),
    }
}

#[test]
fn the_check_finds_false_claims() {
    let truth = Truth::of(&mut engine(), &board("63554714"));
    let check = |text| check(text, &truth, Column::new(3));
    assert!(check("Column 3 loses in 5. Every column loses. Column 6 lasts longest, and loses in 13.").is_ok());
    for text in [
        "Column 3 loses in 5.",
        "Every column loses. Column 3 loses in 4.",
        "Every column loses. Column 3 or 6 loses in 5.",
        "Every column loses. Column 3 lasts longest, and loses in 5.",
        "Every column loses. Only column 6 loses in 13.",
        "Every column loses in 13.",
        "Good move! Every column loses.",
        "Every column loses. You are safe for now.",
    ] {
        assert!(check(text).is_err(), "{text}");
    }
}

/// Over positions with at least `fewest_discs`, since exact scores in the opening are slow.
fn check_rounds(seeds: Range<u64>, fewest_discs: usize) {
    let (mut coach, mut judge, never) = (engine(), engine(), Cancel::default());
    let mut kinds = BTreeSet::new();
    for seed in seeds {
        let round = casual_round(&mut coach, seed);
        let lesson = coach.lesson(&ann_against_bob(&round), &never).unwrap();
        let is_mistake = |moment: &&Moment| moment.kind != MomentKind::WellPlayed;
        for board in positions(&round).skip(fewest_discs) {
            let (truth, number) = (Truth::of(&mut judge, &board), board.moves().len() + 1);
            let mut texts = Vec::new();
            for hint in [coach.hint(&board, &never).unwrap(), coach.analysis(&board, &never).unwrap().hint] {
                let hint = hint.unwrap();
                for &(column, worth) in &truth.columns {
                    let value = hint.values()[column.index()].unwrap();
                    assert_eq!(value.verdict as i8 - 1, worth.score.signum(), "{}", board.moves());
                    assert!(value.moves.is_none_or(|moves| moves as i8 == worth.moves), "{}", board.moves());
                }
                assert!(!hint.is_exact() || truth.worth(hint.best) == truth.best, "{}", board.moves());
                texts.push((hint.why, None));
            }
            for moment in lesson.moments.iter().filter(is_mistake).filter(|each| usize::from(each.number) == number) {
                let played = Some(round.moves()[number - 1]);
                texts.extend([(moment.text.clone(), played), (moment.task.clone().unwrap(), played)]);
            }
            for &(column, worth) in &truth.columns {
                let tried = coach.judge_try(&after(&board, column).unwrap(), &never).unwrap().unwrap();
                let keeps = worth.score.signum() == truth.best.score.signum();
                assert!(tried.lost == (truth.best.score < 0) && (tried.lost || tried.right == keeps), "{tried:?}");
                texts.push((tried.text, Some(column)));
            }
            for (text, played) in texts {
                kinds.extend(check(&text, &truth, played).unwrap_or_else(|fault| panic!("{}: {fault}", board.moves())));
            }
        }
    }
    for kind in ["longest", "only", "every", "some", "none", "moves", "verdict", "good", "yes", "quicker", "run out"] {
        assert!(kinds.contains(kind), "no {kind} among {kinds:?}");
    }
}

#[test]
fn every_claim_about_a_few_rounds_is_exact() {
    check_rounds(0..40, 13);
}

#[test]
#[ignore = "takes several minutes"]
fn every_claim_about_many_rounds_is_exact_from_the_first_move() {
    check_rounds(0..150, 0);
}
