//! CPU time against the `connect-four-ai` crate: one thread, exact scores, no book, a cleared 64 MiB table each.
//!
//! `cargo bench -p four-engine --bench speed -- [FILE[:LINES]]...`
//!
//! A FILE has moves at the start of each line; cargo runs this in `server/engine`, so give its full path. Without one,
//! the positions are seeded random ones.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use cpu_time::ProcessTime;
use four_engine::Cancel;
use four_engine::workshop::{Kernel, Solver, Table};
use four_protocol::Moves;
use four_rules::Board;

fn main() -> Result<()> {
    let files = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut sets = files.map(|file| read_set(&file)).collect::<Result<Vec<_>>>()?;
    if sets.is_empty() {
        sets = vec![random_set(18, 300), random_set(12, 100), random_set(8, 10)];
    }
    println!("| Set | Positions | Solver | CPU a position | Ratio | Nodes a second |\n|---|---|---|---|---|---|");
    sets.iter().try_for_each(|(name, boards)| compare(name, boards))
}

fn read_set(argument: &str) -> Result<(String, Vec<Board>)> {
    let counted = argument.rsplit_once(':').and_then(|(path, lines)| Some((path, lines.parse().ok()?)));
    let (path, lines) = counted.unwrap_or((argument, usize::MAX));
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let words = text.lines().filter_map(|line| line.split_whitespace().next()).take(lines);
    let boards = words.map(|word| Ok(Board::replay(&word.parse::<Moves>()?)?)).collect::<Result<Vec<_>>>()?;
    ensure!(!boards.is_empty(), "{path} has no positions");
    Ok((Path::new(path).file_stem().unwrap_or_default().display().to_string(), boards))
}

fn random_set(discs: usize, count: usize) -> (String, Vec<Board>) {
    let mut chance = fastrand::Rng::with_seed(discs as u64);
    (format!("{discs} random discs"), (0..count).map(|_| common::quiet_position(discs, &mut chance)).collect())
}

/// The solvers take turns on each position, so that a busy spell of the machine hits all alike.
fn compare(name: &str, boards: &[Board]) -> Result<()> {
    let (mut peer, mut peer_time) = (connect_four_ai::Solver::empty(), Duration::ZERO);
    let (mut table, cancel) = (Table::new(64), Cancel::default());
    let mut ours: Vec<_> = Kernel::available().map(|kernel| (kernel, Duration::ZERO, 0)).collect();
    for board in boards {
        let moves = board.moves().to_string();
        let position = connect_four_ai::Position::from_moves(&moves).map_err(|error| anyhow!("{moves}: {error}"))?;
        peer.reset();
        let start = ProcessTime::now();
        let expected = i32::from(peer.solve(&position));
        peer_time += start.elapsed();

        for (kernel, time, nodes) in &mut ours {
            table.clear();
            let mut solver = Solver { kernel: *kernel, ..Solver::new(&table, &cancel) };
            let start = ProcessTime::now();
            let score = solver.score(board.into())?;
            *time += start.elapsed();
            *nodes += solver.nodes;
            ensure!(score == expected, "{moves}: {} scores {score}, the peer {expected}", kernel.name);
        }
    }
    let count = boards.len() as u32;
    println!("| {name} | {count} | connect-four-ai | {:.2?} | 1 | |", peer_time / count);
    for (kernel, time, nodes) in ours {
        let (ratio, millions) = (time.div_duration_f64(peer_time), nodes as f64 / time.as_secs_f64() / 1e6);
        println!("| {name} | {count} | {} | {:.2?} | {ratio:.3} | {millions:.1} million |", kernel.name, time / count);
    }
    Ok(())
}
