//! How long the exact scores of all seven columns take: seeded positions, the book, and a new engine for each.
//!
//! `cargo bench -p four-engine --bench scores -- [POSITIONS_OF_EACH_SIZE [FEWEST_DISCS]]`
//!
//! Each position gets a line, so that another solver can be given the same ones: its moves, the CPU milliseconds on one
//! thread, the milliseconds of waiting with the default threads, and the scores.

#[path = "../tests/common/mod.rs"]
mod common;

use std::env;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use four_engine::{Cancel, Engine, Settings};

const MOST_DISCS: usize = 20;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut number = |default: usize| arguments.next().map_or(Ok(default), |text| text.parse());
    let count = number(50).context("POSITIONS_OF_EACH_SIZE must be a number")?;
    let fewest_discs = number(1).context("FEWEST_DISCS must be a number")?;
    ensure!(count > 0 && fewest_discs <= MOST_DISCS, "ask for at least one position, of at most {MOST_DISCS} discs");

    let (never, mut one_thread) = (Cancel::default(), Settings::default());
    one_thread.threads = 1;
    let (mut cpu_times, mut waits) = (Vec::new(), Vec::new());
    for discs in fewest_discs..=MOST_DISCS {
        let mut chance = fastrand::Rng::with_seed(discs as u64);
        for _ in 0..count {
            let board = common::quiet_position(discs, &mut chance);
            let start = ProcessTime::now();
            let scores = Engine::new(one_thread).scores(&board, &never)?;
            let cpu_time = start.elapsed();
            let start = Instant::now();
            let shared_scores = Engine::new(Settings::default()).scores(&board, &never)?;
            let wait = start.elapsed();
            ensure!(scores == shared_scores, "{}: threads change the scores", board.moves());

            let scores = scores.map(|score| score.map_or("-".into(), |score| score.to_string())).join(" ");
            println!("{} {:.2} {:.2} {scores}", board.moves(), cpu_time.as_secs_f64() * 1e3, wait.as_secs_f64() * 1e3);
            cpu_times.push(cpu_time);
            waits.push(wait);
        }
    }
    report("CPU on one thread", cpu_times);
    report("Wait with the default threads", waits);
    Ok(())
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, p95, most] = [50, 95, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
    println!("{name}: median {median:.2?}, 95th percentile {p95:.2?}, most {most:.2?}");
}
