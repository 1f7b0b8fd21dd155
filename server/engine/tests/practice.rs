//! Tries and puzzles.

mod common;

use std::collections::HashSet;

use common::{
    after, board, can_win_at_once, cannot_escape, children, engine, is_diagonal, is_won, quiet_position, written,
};
use fastrand::Rng;
use four_engine::Cancel;
use four_protocol::{Column, Player, Puzzle, Tip, TriedMove};
use four_rules::{Board, Outcome};

fn tried(moves: &str) -> TriedMove {
    engine().judge_try(&board(moves), &Cancel::default()).unwrap().unwrap()
}

#[test]
fn a_try_is_told_what_it_does() {
    for (moves, right, text) in [
        ("4", true, "Good move! Column 4 wins in 21 with perfect play."),
        ("1212121", true, "Yes! You made four in a row."),
        ("1212127", false, "Look again: you could have made four right away. Column 7 loses in 1."),
        ("44553", true, "Yes! You can win in columns 2 and 6, and the coach can block only one."),
        (
            "4434",
            false,
            "Careful: column 5 gives the coach two winning spots, and you cannot stop both. Column 4 loses in 2.",
        ),
        ("5354421", true, "Good block! Column 1 draws with perfect play."),
        ("445532", true, "You blocked. Every column loses in 1."),
        ("314312134554755545461", true, "Column 1 wins too, in 3, and there is a quicker way."),
        (
            "635547143",
            false,
            "Careful: the coach has a trap that starts in column 6. Column 3 loses in 5. Every column loses with perfect play. Column 6 lasts longest, and loses in 13.",
        ),
    ] {
        let tried = tried(moves);
        assert_eq!((tried.right, &*tried.text), (right, text), "{moves}");
    }
    assert_eq!(engine().judge_try(&Board::default(), &Cancel::default()), Ok(None));
}

#[test]
fn the_coach_takes_the_four_that_a_try_gives_it() {
    let tried = tried("7565443363662");
    assert_eq!((tried.right, tried.answer, tried.over, tried.winner), (false, Column::new(2), true, Some(Player::TWO)));
    assert_eq!(written(&tried.winning), "22 32 42 52");
}

#[test]
fn a_learner_can_play_on_to_the_end_and_the_coach_never_slips() {
    let (mut engine, never, mut chance) = (engine(), Cancel::default(), Rng::with_seed(7));
    let mut winners = HashSet::new();
    for _ in 0..100 {
        let mut board = quiet_position(chance.usize(20..42), &mut chance);
        while board.outcome().is_none() {
            let columns = engine.columns(&board, &never).unwrap();
            let mut judge =
                |(column, next): (Column, Board)| (column, engine.judge_try(&next, &never).unwrap().unwrap());
            let tries: Vec<_> = children(&board).map(&mut judge).collect();
            let right: Vec<_> = tries.iter().filter(|(_, tried)| tried.right).map(|(column, _)| column).collect();
            let is_best = |column: &&Column| Some(&columns[column.index()]) == columns.iter().max();
            assert!(!right.is_empty() && right.iter().all(is_best), "{}", board.moves());

            let (column, tried) = chance.choice(tries).unwrap();
            board.drop_disc(column).unwrap();
            assert_eq!(tried.answer.is_none(), board.outcome().is_some());
            if let Some(answer) = tried.answer {
                board.drop_disc(answer).unwrap();
                assert_eq!(engine.verdict(&board, &never).ok(), columns[column.index()], "{}", board.moves());
            }
            let outcome = tried.over.then(|| tried.winner.map_or(Outcome::Drawn, Outcome::Won));
            assert_eq!((outcome, tried.winning), (board.outcome(), board.winning_cells()));
            winners.extend(tried.over.then_some(tried.winner));
        }
    }
    assert_eq!(winners.len(), 3);
}

/// Whether the move does what `tip` says, under the rules.
fn follows(tip: Tip, board: &Board, column: Column) -> bool {
    let next = after(board, column).unwrap();
    match tip {
        Tip::Centre => column == Column::CENTRE,
        Tip::Block | Tip::LandingSpace => !can_win_at_once(&next),
        Tip::DoubleThreat => cannot_escape(&next, 1),
        _ => is_won(&next) && is_diagonal(&next.winning_cells()),
    }
}

#[test]
fn puzzles_are_fair_mostly_wrong_and_get_harder() {
    let (mut engine, never) = (engine(), Cancel::default());
    let (mut themes, mut longest_wins) = (HashSet::new(), Vec::new());
    for grade in [0, 1, 2, 3, 6, 9, Puzzle::HARDEST] {
        let puzzles: Vec<_> = (0..12).map(|seed| engine.puzzle(grade, seed, &never).unwrap()).collect();
        assert_eq!(engine.puzzle(grade, 0, &never).as_ref(), Ok(&puzzles[0]));
        assert!(puzzles.iter().map(|puzzle| &puzzle.moves).collect::<HashSet<_>>().len() >= 10, "grade {grade}");
        let mut longest_win = 0;
        for puzzle in puzzles {
            let board = Board::replay(&puzzle.moves).unwrap();
            assert!(!puzzle.answers.is_empty() && 2 * puzzle.answers.len() < children(&board).count(), "{puzzle:?}");
            assert_eq!(&*puzzle.task == Puzzle::PLAIN_TASK, grade >= Puzzle::FIRST_UNNAMED);
            let theme = puzzle.tip.filter(|_| grade < Puzzle::FIRST_UNNAMED);
            themes.extend(theme);
            for (column, next) in children(&board) {
                let is_answer = puzzle.answers.contains(&column);
                let tried = engine.judge_try(&next, &never).unwrap().unwrap();
                assert!(tried.right == is_answer && !tried.lost, "{puzzle:?}");
                assert!(theme.is_none_or(|tip| follows(tip, &board, column) == is_answer), "{puzzle:?}");
            }
            if theme.is_none() {
                let best = engine.values(&board, &never).unwrap().into_iter().flatten().max().unwrap();
                longest_win = longest_win.max(best.moves.filter(|&moves| moves <= 6).unwrap_or(0));
            }
        }
        longest_wins.push(longest_win);
    }
    assert_eq!((themes.len(), &longest_wins[3..]), (5, &[2, 3, 4, 5][..]));
}
