//! The computer opponent.

mod common;

use std::collections::HashSet;

use common::{after, board, can_win_at_once, children, engine, is_won, level, quiet_position, round};
use fastrand::Rng;
use four_engine::{Cancel, Engine};
use four_protocol::{Column, Computer, Level, Player, Strength, Verdict};
use four_rules::{Board, Outcome};

fn choice(board: &Board, number: u8, seed: u64) -> Board {
    let column = engine().choose(board, level(number), seed, &Cancel::default()).unwrap().unwrap();
    after(board, column).unwrap()
}

fn assert_outplays_the_level_below(upper: u8, rounds: u64) {
    let share = common::share_against_level_below(&mut engine(), upper, rounds);
    assert!(share >= 0.65, "level {upper} scores {share}");
}

#[test]
fn each_lower_level_outplays_the_one_below() {
    (1..=4).for_each(|upper| assert_outplays_the_level_below(upper, 200));
}

#[test]
#[ignore = "takes about half a minute"]
fn the_perfect_level_outplays_the_expert() {
    assert_outplays_the_level_below(5, 200);
}

#[test]
fn a_seed_repeats_its_round_and_other_seeds_vary_it() {
    let mut engine = engine();
    assert_eq!(round(&mut engine, [3, 2], 7), round(&mut engine, [3, 2], 7));
    let rounds: HashSet<_> = (0..20).map(|seed| round(&mut engine, [3, 3], seed).moves().clone()).collect();
    assert!(rounds.len() >= 15, "{rounds:?}");
}

#[test]
fn every_level_from_the_beginner_takes_a_four_and_has_no_move_once_the_round_is_over() {
    for number in 1..=5 {
        for seed in 0..10 {
            let won = choice(&board("172717"), number, seed);
            assert!(number == 1 || !can_win_at_once(&won), "level {number} must block");
            let won = choice(&board("121212"), number, seed);
            assert!(is_won(&won), "level {number}");
            assert_eq!(engine().choose(&won, level(number), seed, &Cancel::default()), Ok(None));
        }
    }
}

#[test]
fn the_beginner_sometimes_overlooks_a_threat_and_more_often_a_diagonal_one() {
    let overlooked = |moves| (0..200).filter(|&seed| can_win_at_once(&choice(&board(moves), 1, seed))).count();
    let (upright, diagonal) = (overlooked("17171"), overlooked("544445566"));
    assert!((40..80).contains(&upright) && (120..160).contains(&diagonal), "{upright} and {diagonal}");
}

#[test]
fn it_takes_the_club_level_to_see_a_double_threat_coming() {
    let falls_for_it = |number, seed| ![3, 6].contains(&choice(&board("445"), number, seed).moves()[3].number());
    assert!((0..30).any(|seed| falls_for_it(2, seed)));
    assert!(!(0..30).any(|seed| falls_for_it(3, seed) || falls_for_it(4, seed)));
}

#[test]
fn the_perfect_level_wins_soonest_and_loses_latest_where_it_sees_the_end() {
    let (mut engine, never, mut chance) = (engine(), Cancel::default(), Rng::with_seed(5));
    let mut signs = HashSet::new();
    for seed in 0..300 {
        let board = quiet_position(chance.usize(18..41), &mut chance);
        let best = children(&board).map(|(_, next)| -engine.score(&next, &never).unwrap()).max().unwrap();
        assert_eq!(-engine.score(&choice(&board, 5, seed), &never).unwrap(), best, "{}", board.moves());
        signs.insert(best.signum());
    }
    assert_eq!(signs.len(), 3);
}

#[test]
fn the_perfect_level_keeps_the_verdict_where_it_cannot_see_the_end() {
    let (mut engine, never) = (engine(), Cancel::default());
    for (moves, left_to_opponent) in
        [("", Verdict::Loss), ("3", Verdict::Draw), ("1", Verdict::Loss), ("44", Verdict::Loss)]
    {
        assert_eq!(engine.verdict(&choice(&board(moves), 5, 1), &never), Ok(left_to_opponent), "{moves}");
    }
}

#[test]
fn a_computer_that_has_lost_still_blocks() {
    for (moves, ends) in [("44553", [2, 6]), ("44342", [1, 5]), ("33445", [2, 6])] {
        let blocks = |number, seed| ends.contains(&choice(&board(moves), number, seed).moves()[5].number());
        for number in 2..=5 {
            assert!((0..10).all(|seed| blocks(number, seed)), "level {number} at {moves}");
        }
        let by_the_beginner = (0..100).filter(|&seed| blocks(1, seed)).count();
        assert!((30..90).contains(&by_the_beginner), "{by_the_beginner} at {moves}");
    }
}

/// A scripted player, who knows only the rules. With that chance they look so many discs ahead, and else drop at random.
#[derive(Clone, Copy, Debug)]
struct Script {
    attention: f64,
    discs: u32,
}

impl Script {
    const RANDOM: Self = Self { attention: 0.0, discs: 0 };

    fn column(self, board: &mut Board, chance: &mut Rng) -> Column {
        let discs = if chance.f64() < self.attention { self.discs } else { 0 };
        let mut columns: Vec<_> = children(board).map(|(column, _)| column).collect();
        chance.shuffle(&mut columns);
        columns.into_iter().max_by_key(|&column| worth(board, column, discs)).unwrap()
    }

    /// How a round against the computer ends for the script, which starts those with an even seed.
    fn plays(self, engine: &mut Engine, strength: Strength, seed: u64) -> Verdict {
        let (mut board, mut chance, side) = (Board::default(), Rng::with_seed(seed), Player::after(seed as usize));
        loop {
            let column = match board.outcome() {
                Some(Outcome::Won(winner)) => return if winner == side { Verdict::Win } else { Verdict::Loss },
                Some(Outcome::Drawn) => return Verdict::Draw,
                None if board.turn() == side => self.column(&mut board, &mut chance),
                None => engine.choose(&board, strength, seed, &Cancel::default()).unwrap().unwrap(),
            };
            board.drop_disc(column).unwrap();
        }
    }
}

/// Positive for a move that wins within `discs`, and negative for one that loses. `None` for a full column.
fn worth(board: &mut Board, column: Column, discs: u32) -> Option<i32> {
    board.drop_disc(column).ok()?;
    let value = match discs {
        0 => 0,
        _ if is_won(board) => discs as i32,
        1 => 0,
        _ => -Column::all().filter_map(|answer| worth(board, answer, discs - 1)).max().unwrap_or(0),
    };
    board.undo();
    Some(value)
}

fn points(outcome: Verdict) -> f64 {
    f64::from(outcome as u8) / 2.0
}

#[test]
fn a_random_player_beats_level_0_about_half_the_time() {
    let mut engine = engine();
    let wins = (0..1000).filter(|&seed| Script::RANDOM.plays(&mut engine, level(0), seed) == Verdict::Win).count();
    assert!((400..600).contains(&wins), "{wins}");
}

#[test]
fn each_half_level_is_harder_than_the_one_before() {
    let (mut engine, script) = (engine(), Script { attention: 0.9, discs: 2 });
    let mut score = |half: u16| (0..400).map(|seed| points(script.plays(&mut engine, (50 * half).into(), seed))).sum();
    let scores: Vec<f64> = (0..=5).map(&mut score).collect();
    assert!(scores.is_sorted_by(|easier, harder| easier > harder), "{scores:?}");
}

#[test]
fn after_twenty_rounds_auto_gives_every_script_an_even_game() {
    let mut engine = engine();
    let mut standings = Vec::new();
    for (attention, discs) in [(0.1, 2), (0.67, 2), (1.0, 2), (1.0, 4)] {
        let (script, mut computer, mut score) = (Script { attention, discs }, Computer::new(Level::AUTO), 0.0);
        let mut standing = 0;
        for round in 0..120 {
            let outcome = script.plays(&mut engine, computer.strength, round);
            computer = computer.after(outcome, round);
            if round >= 20 {
                score += points(outcome);
                standing += u32::from(computer.strength.hundredths());
            }
        }
        println!("{script:?} scores {score} at a mean strength of {}", standing / 100);
        assert!((35.0..=65.0).contains(&score), "{script:?} scores {score}");
        standings.push(standing);
    }
    assert!(standings.is_sorted(), "a better player must stand higher: {standings:?}");
}
