//! The engine's answers against two references: a plain minimax over the rules, and another author's solver.

mod common;

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use common::{board, children, engine, engine_with, is_won, level, quiet_position};
use fastrand::Rng;
use four_engine::workshop::{Kernel, Solver, Table};
use four_engine::{Cancel, Cancelled};
use four_protocol::{Player, Verdict};
use four_rules::Board;

fn minimax(board: &Board, known: &mut HashMap<[u64; 2], i8>) -> i8 {
    if is_won(board) {
        return board.discs(board.turn().other()).count_ones() as i8 - 22;
    }
    let key = [Player::ONE, Player::TWO].map(|player| board.discs(player));
    if let Some(&score) = known.get(&key) {
        return score;
    }
    let score = children(board).map(|(_, next)| -minimax(&next, known)).max().unwrap_or(0);
    known.insert(key, score);
    score
}

fn verdict_of(score: i8) -> Verdict {
    [Verdict::Loss, Verdict::Draw, Verdict::Win][(score.signum() + 1) as usize]
}

#[test]
fn endgames_agree_with_minimax_down_to_the_last_disc() {
    let (mut engine, never, mut chance) = (engine(), Cancel::default(), Rng::with_seed(1));
    let mut verdicts = HashMap::new();
    for _ in 0..150 {
        let (mut board, mut known) = (quiet_position(29, &mut chance), HashMap::new());
        loop {
            let score = minimax(&board, &mut known);
            let mut scores = [None; 7];
            for (column, next) in children(&board) {
                scores[column.index()] = Some(-minimax(&next, &mut known));
            }
            let columns = scores.map(|score| score.map(verdict_of));
            assert_eq!(engine.verdict(&board, &never), Ok(verdict_of(score)), "{}", board.moves());
            assert_eq!(engine.columns(&board, &never), Ok(columns), "{}", board.moves());
            assert_eq!(engine.scores(&board, &never), Ok(scores), "{}", board.moves());
            assert_eq!(engine.score(&board, &never), Ok(score), "{}", board.moves());
            *verdicts.entry(verdict_of(score)).or_insert(0) += 1;
            let Some((_, next)) = chance.choice(children(&board).collect::<Vec<_>>()) else { break };
            board = next;
        }
    }
    assert!(verdicts.len() == 3 && verdicts.values().all(|&count| count > 50), "{verdicts:?}");
}

#[test]
fn every_kernel_agrees_with_another_solver_on_middle_games() {
    let (mut peer, never, mut chance) = (connect_four_ai::Solver::empty(), Cancel::default(), Rng::with_seed(2));
    let kernels: Vec<_> = Kernel::available().map(|kernel| (kernel, Table::new(1))).collect();
    for _ in 0..400 {
        let board = quiet_position(chance.usize(18..28), &mut chance);
        let expected = peer.solve(&connect_four_ai::Position::from_moves(&board.moves().to_string()).unwrap());
        for (kernel, table) in &kernels {
            let score = Solver { kernel: *kernel, ..Solver::new(table, &never) }.score((&board).into());
            assert_eq!(score, Ok(expected.into()), "{} on {}", kernel.name, board.moves());
        }
    }
}

#[test]
fn threads_a_crowded_table_and_the_book_change_no_score() {
    let (never, mut chance) = (Cancel::default(), Rng::with_seed(3));
    let mut plain = engine_with(16, 1, false);
    let mut crowded = engine_with(0, 4, true);
    for _ in 0..25 {
        let board = quiet_position(chance.usize(10..14), &mut chance);
        assert_eq!(crowded.score(&board, &never), plain.score(&board, &never), "{}", board.moves());
        assert_eq!(crowded.scores(&board, &never), plain.scores(&board, &never), "{}", board.moves());
    }
}

#[test]
fn a_search_stops_at_its_deadline_or_when_it_is_cancelled() {
    for threads in [1, 2] {
        let (mut engine, cancel) = (engine_with(16, threads, false), Cancel::default());
        let deadline = Instant::now() + Duration::from_millis(30);
        assert_eq!(engine.verdict(&Board::default(), &cancel.with_deadline(deadline)), Err(Cancelled));
        assert!(Instant::now() >= deadline, "it stopped before the deadline");

        assert!(!cancel.is_cancelled(), "a deadline must not set the shared flag");
        let distant = cancel.with_deadline(Instant::now() + Duration::from_secs(3600));
        thread::scope(|scope| {
            let search = scope.spawn(|| engine.score(&Board::default(), &distant));
            thread::sleep(Duration::from_millis(30));
            cancel.cancel();
            assert_eq!(search.join().unwrap(), Err(Cancelled));
        });
    }
}

#[test]
fn every_question_heeds_a_cancellation() {
    let (mut engine, board, cancel) = (engine(), board("4453"), Cancel::default());
    cancel.cancel();
    assert_eq!(engine.columns(&board, &cancel), Err(Cancelled));
    assert_eq!(engine.scores(&board, &cancel), Err(Cancelled));
    assert_eq!(engine.hint(&board, &cancel), Err(Cancelled));
    assert_eq!(engine.lesson(&common::ann_against_bob(&board), &cancel), Err(Cancelled));
    assert_eq!(engine.puzzle(0, 0, &cancel), Err(Cancelled));
    assert_eq!(engine.judge_try(&board, &cancel), Err(Cancelled));
    for number in 0..=5 {
        assert_eq!(engine.choose(&board, level(number), 0, &cancel), Err(Cancelled));
    }
}

#[test]
fn memory_is_taken_only_by_a_search() {
    let (mut engine, never) = (engine(), Cancel::default());
    let board = quiet_position(16, &mut Rng::with_seed(1));
    assert!(!engine.holds_memory());
    engine.score(&board, &never).unwrap();
    assert!(engine.holds_memory());
}

#[test]
fn interrupted_searches_add_up_to_the_right_answer() {
    let (never, mut chance, mut interruptions) = (Cancel::default(), Rng::with_seed(4), 0);
    for _ in 0..10 {
        let (board, table) = (quiet_position(12, &mut chance), Table::new(8));
        let attempt = |_| Solver { node_limit: 2000, ..Solver::new(&table, &never) }.score((&board).into()).ok();
        let score =
            (0..5000).map(attempt).inspect(|score| interruptions += u32::from(score.is_none())).flatten().next();
        assert_eq!(score, engine().score(&board, &never).ok().map(i32::from), "{}", board.moves());
    }
    assert!(interruptions > 50, "{interruptions}");
}
