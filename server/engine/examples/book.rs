//! Adds exact scores to an opening book, the most useful first. Stop it at any time; the same command goes on from the
//! last save.
//!
//! `cargo run --release -p four-engine --example book -- FILE [TABLE_MIB [THREADS]]`

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, io, thread};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use four_engine::workshop::{Book, Bounds, Position, Solver, Table};
use four_engine::{Cancel, Cancelled, Settings};

/// Each stage has its numbers of discs, and solves that many of the likeliest positions of each. Deeper ones come first,
/// because the others then follow from the book at little cost. The first two stages make a short run useful.
const STAGES: [(&[i32], usize); 4] =
    [(&[8], 20_000), (&[5, 4, 3, 2, 1, 0], usize::MAX), (&[8, 7, 6], usize::MAX), (&[9, 10, 11], usize::MAX)];
const POSITIONS_BETWEEN_SAVES: usize = 500;
/// Past eight discs, a score that takes fewer nodes than this is left to the search.
const COSTLY_SCORE: u64 = 1 << 13;
/// A bound that was proven on the way answers fewer questions than a score, so it must have cost more to be kept.
const COSTLY_BOUND: u64 = 1 << 16;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let path = PathBuf::from(arguments.next().context("usage: book FILE [TABLE_MIB [THREADS]]")?);
    let mut number = |default: usize| arguments.next().map_or(Ok(default), |text| text.parse());
    let table = Table::new(number(4096).context("TABLE_MIB must be a number")?);
    let threads = number(Settings::default().threads).context("THREADS must be a number")?.max(1);

    let mut bytes = load(&path)?;
    let mut draft = Draft(Book::new(&bytes).entries());
    let started = ProcessTime::now();
    for (discs, most) in STAGES.iter().flat_map(|&(sizes, most)| sizes.iter().map(move |&discs| (discs, most))) {
        let mut positions = likeliest_first(discs);
        positions.truncate(most);
        let total = positions.len();
        positions.retain(|&position| !Book::new(&bytes).bounds(position).is_exact());
        let mut done = total - positions.len();
        for batch in positions.chunks(POSITIONS_BETWEEN_SAVES) {
            for Solved { position, score, nodes } in solve(batch, Book::new(&bytes), &table, threads)? {
                let costly = nodes.max(table.proven(position).1) >= COSTLY_SCORE;
                if discs <= Book::COMPLETE_DISCS || costly || draft.has(position) {
                    draft.add(position, Bounds::exactly(score))?;
                }
                draft.add_costly_bounds_after(position, &table)?;
            }
            bytes = Book::encode(&draft.0);
            ensure!(bytes.len() <= Book::MAX_BYTES, "the book is full; its last save stands");
            save(&path, &bytes)?;
            done += batch.len();
            let (entries, seconds) = (draft.0.len(), started.elapsed().as_secs());
            println!("{discs} discs: {done} of {total} done, {entries} entries, {seconds} s of CPU");
        }
    }
    Ok(())
}

/// The positions with that many discs that need a search, up to mirroring. They are ordered by the chance of reaching
/// them with random moves that do not lose at once.
fn likeliest_first(discs: i32) -> Vec<Position> {
    let mut layer = vec![(Position::default(), 1.0_f64)];
    for _ in 0..discs {
        let mut children = HashMap::new();
        for (parent, chance) in layer {
            let safe = if parent.wins() == 0 { parent.safe_landings(parent.waiter_threats()) } else { 0 };
            for (_, landing) in parent.moves().filter(|&(_, landing)| parent.wins() & landing == 0) {
                let child = parent.after(landing);
                let (_, sum) = children.entry(child.key()).or_insert((child, 0.0));
                if safe & landing != 0 {
                    *sum += chance / f64::from(safe.count_ones());
                }
            }
        }
        layer = children.into_values().collect();
        layer.sort_by(|(one, first), (other, second)| second.total_cmp(first).then(one.key().cmp(&other.key())));
    }
    layer.into_iter().map(|(position, _)| position).filter(|position| position.evident_score().is_none()).collect()
}

struct Solved {
    position: Position,
    score: i32,
    nodes: u64,
}

/// Each thread takes a position of its own, which wastes less than sharing one search.
fn solve(batch: &[Position], book: Book, table: &Table, threads: usize) -> Result<Vec<Solved>, Cancelled> {
    let (next, never) = (AtomicUsize::new(0), Cancel::default());
    let work = || {
        let mut solved = Vec::new();
        while let Some(&position) = batch.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut solver = Solver { book, ..Solver::new(table, &never) };
            solved.push(Solved { position, score: solver.score(position)?, nodes: solver.nodes });
        }
        Ok(solved)
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let shares = workers.into_iter().map(|worker| worker.join().expect("a search panicked"));
        Ok(shares.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    })
}

/// The book so far: bounds by code.
struct Draft(BTreeMap<u32, Bounds>);

impl Draft {
    fn has(&self, position: Position) -> bool {
        Book::code(position).is_some_and(|code| self.0.contains_key(&code))
    }

    /// Whether that was news. A position with too many discs is left out.
    fn add(&mut self, position: Position, proven: Bounds) -> Result<bool> {
        let Some(code) = Book::code(position) else { return Ok(false) };
        let known = self.0.get(&code).map_or(proven, |old| old.and(proven));
        ensure!(known.lower <= known.upper, "the search contradicts the book on {position:?}; its last save stands");
        Ok(self.0.insert(code, known) != Some(known))
    }

    /// Takes from the table what the search of `position` has proven at great cost on the way.
    fn add_costly_bounds_after(&mut self, position: Position, table: &Table) -> Result<()> {
        if position.evident_score().is_some() {
            return Ok(());
        }
        let safe = position.safe_landings(position.waiter_threats());
        for (_, landing) in position.moves().filter(|&(_, landing)| safe & landing != 0) {
            let child = position.after(landing);
            let (proven, nodes) = table.proven(child);
            let news = nodes >= COSTLY_BOUND && self.add(child, proven)?;
            // The search plays a forced move without a word to the table.
            if news || safe == landing {
                self.add_costly_bounds_after(child, table)?;
            }
        }
        Ok(())
    }
}

/// Without the file, the book starts empty.
fn load(path: &Path) -> Result<Vec<u8>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let whole = Book::encode(&Book::new(&bytes).entries()) == bytes;
    ensure!(whole, "{} is damaged, or is not a book; restore it, or name a new file", path.display());
    Ok(bytes)
}

fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let new = path.with_added_extension("new");
    fs::write(&new, bytes)
        .and_then(|()| fs::rename(&new, path))
        .with_context(|| format!("cannot save {}", path.display()))
}
