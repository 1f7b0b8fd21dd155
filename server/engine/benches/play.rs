//! What players notice, with the default settings: how long they wait, and how the levels compare.
//!
//! `cargo bench -p four-engine --bench play -- [waits] [cancel] [levels]`

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::{Duration, Instant};
use std::{env, thread};

use four_engine::{Cancel, Cancelled, Engine, Settings};
use four_rules::Board;

const ROUNDS: u64 = 200;
/// Rounds between levels 2, 3 and 4. They are recorded so that builds whose levels differ get the same questions.
const RECORDED_ROUNDS: &str = include_str!("rounds.txt");

fn main() {
    let parts: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for (name, part) in [("waits", waits as fn()), ("cancel", cancellation), ("levels", levels)] {
        if parts.is_empty() || parts.iter().any(|each| each == name) {
            part();
        }
    }
}

fn waits() {
    let rounds: Vec<_> = RECORDED_ROUNDS.lines().map(common::board).collect();
    let every: Vec<_> = rounds.iter().flat_map(common::positions).collect();
    let sample: Vec<_> = every.iter().step_by(10).cloned().collect();
    let never = Cancel::default();
    report("all seven columns", time_each(&every, |engine, board| engine.columns(board, &never)));
    report("lesson", time_each(&rounds, |engine, board| engine.lesson(&common::ann_against_bob(board), &never)));
    report("try", time_each(&sample, |engine, board| engine.judge_try(board, &never)));
    report("try on the study board", sample.iter().map(time_try_after_analysis).collect());
    report("hint", time_each(&sample, |engine, board| engine.hint(board, &never)));
    report("exact analysis", time_each(&sample, |engine, board| engine.analysis(board, &never)));
    report("perfect move", time_each(&sample, |engine, board| engine.choose(board, common::level(5), 0, &never)));
    report("expert move", time_each(&sample, |engine, board| engine.choose(board, common::level(4), 0, &never)));
}

/// The worst case: a new engine each time, which has nothing in its table and has yet to allocate it.
fn time_each<T>(boards: &[Board], ask: impl Fn(&mut Engine, &Board) -> Result<T, Cancelled>) -> Vec<Duration> {
    let time = |board| {
        let mut engine = Engine::new(Settings::default());
        let start = Instant::now();
        ask(&mut engine, board).expect("nothing cancels it");
        start.elapsed()
    };
    boards.iter().map(time).collect()
}

/// The study board has a position analysed as soon as it shows it, so a try there finds that work in the table.
fn time_try_after_analysis(board: &Board) -> Duration {
    let (mut engine, never) = (Engine::new(Settings::default()), Cancel::default());
    let mut shown = board.clone();
    shown.undo();
    engine.analysis(&shown, &never).expect("nothing cancels it");
    let start = Instant::now();
    engine.judge_try(board, &never).expect("nothing cancels it");
    start.elapsed()
}

/// From the call of `cancel` until the search has returned, at moments spread over its first 50 ms.
fn cancellation() {
    let settings = Settings { book: false, ..Settings::default() };
    let delay = |engine: &mut Engine, moment: u64| {
        let cancel = Cancel::default();
        thread::scope(|scope| {
            let search = scope.spawn(|| (engine.score(&Board::default(), &cancel), Instant::now()));
            thread::sleep(Duration::from_micros(250 * moment));
            let cancelled = Instant::now();
            cancel.cancel();
            let (answer, returned) = search.join().expect("the search panicked");
            assert_eq!(answer, Err(Cancelled));
            returned - cancelled
        })
    };
    report("cancelling on a new table", (0..200).map(|moment| delay(&mut Engine::new(settings), moment)).collect());
    let mut engine = Engine::new(settings);
    // Half a second touches every page. The later tries are shorter, or they would add up to the answer.
    delay(&mut engine, 2000);
    report("cancelling on a used table", (0..200).map(|moment| delay(&mut engine, moment / 10)).collect());
}

fn levels() {
    let mut engine = Engine::new(Settings::default());
    for upper in 1..=5 {
        let share = common::share_against_level_below(&mut engine, upper, ROUNDS);
        println!("level {upper} against level {}: {:.1}% of {ROUNDS} rounds", upper - 1, 100.0 * share);
    }
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, p99, most] = [50, 99, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
    println!("{name}: {} times, median {median:.2?}, 99th percentile {p99:.2?}, most {most:.2?}", times.len());
}
