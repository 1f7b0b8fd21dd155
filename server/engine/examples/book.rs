//! Generates the opening book. Stop it at any time; the same command goes on from the last save.
//!
//! `cargo run --release -p four-engine --example book -- FOLDER [TABLE_MIB [THREADS]]`
//!
//! FOLDER gets `verdicts.bin`, and `progress.txt` with the stage under way and how many of its positions are done.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs, io, thread};

use anyhow::{Context, Result, ensure};
use four_engine::workshop::{Book, Position, Solver, Table};
use four_engine::{Cancel, Cancelled, Settings};
use four_protocol::Verdict;

/// The discs of each stage. Eight come first, because fewer then follow from the book at no cost.
const STAGES: [i32; 14] = [8, 7, 6, 5, 4, 3, 2, 1, 0, 9, 10, 11, 12, 13];
const MAX_ENTRIES: usize = (1 << 20) / size_of::<u32>();
const POSITIONS_BETWEEN_SAVES: usize = 1000;
/// A deeper position is costly if a search from an empty table needs more nodes than this.
const COSTLY_NODES: u64 = 250_000;
const TRIAL_TABLE_MIB: usize = 4;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let folder = PathBuf::from(arguments.next().context("usage: book FOLDER [TABLE_MIB [THREADS]]")?);
    let mut number = |default: usize| arguments.next().map_or(Ok(default), |text| text.parse());
    let table = Table::new(number(4096).context("TABLE_MIB must be a number")?);
    let threads = number(Settings::default().threads).context("THREADS must be a number")?.max(1);

    let mut draft = Draft::load(folder)?;
    let started = Instant::now();
    while let Some(&discs) = STAGES.get(draft.stage) {
        let earlier_stages = draft.bytes();
        let book = Book::new(&earlier_stages);
        let positions = candidates(discs, book);
        for batch in
            positions.get(draft.done..).context("the progress does not fit the book")?.chunks(POSITIONS_BETWEEN_SAVES)
        {
            draft.entries.extend(solve_batch(batch, book, &table, threads)?);
            ensure!(draft.entries.len() <= MAX_ENTRIES, "the book is full; its last save stands");
            draft.done += batch.len();
            draft.save()?;
            let (entries, seconds) = (draft.entries.len(), started.elapsed().as_secs());
            println!("{discs} discs: {} of {} done, {entries} entries, {seconds} s", draft.done, positions.len());
        }
        (draft.stage, draft.done) = (draft.stage + 1, 0);
        draft.save()?;
    }
    Ok(())
}

/// The positions of one stage that need a search, up to mirroring. Neighbours are adjacent, as they share subtrees.
fn candidates(discs: i32, book: Book) -> Vec<Position> {
    let mut layer = vec![Position::default()];
    for parent_discs in 0..discs {
        let mut seen = HashSet::new();
        layer = (layer.into_iter())
            .filter(|&parent| parent_discs <= Book::COMPLETE_DISCS || book.verdict(parent).is_some())
            .flat_map(|parent| {
                let unfinished = parent.moves().filter(move |&(_, landing)| parent.wins() & landing == 0);
                unfinished.map(move |(_, landing)| parent.after(landing))
            })
            .filter(|child| seen.insert(child.key()))
            .collect();
    }
    layer.retain(|position| position.evident_score().is_none());
    layer
}

/// Each thread takes a position of its own, which wastes less than sharing one search.
fn solve_batch(batch: &[Position], book: Book, table: &Table, threads: usize) -> Result<Vec<u32>, Cancelled> {
    let next = AtomicUsize::new(0);
    let work = || {
        let (cancel, mut trial_table) = (Cancel::default(), Table::new(TRIAL_TABLE_MIB));
        let mut entries = Vec::new();
        while let Some(&position) = batch.get(next.fetch_add(1, Ordering::Relaxed)) {
            if position.discs() <= Book::COMPLETE_DISCS || is_costly(position, &mut trial_table) {
                let verdict: Verdict = Solver { book, ..Solver::new(table, &cancel) }.verdict(position)?;
                entries.extend(Book::entry(position, verdict));
            }
        }
        Ok(entries)
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let shares = workers.into_iter().map(|worker| worker.join().expect("a search panicked"));
        Ok(shares.collect::<Result<Vec<_>, _>>()?.concat())
    })
}

fn is_costly(position: Position, table: &mut Table) -> bool {
    table.clear();
    Solver { node_limit: COSTLY_NODES, ..Solver::new(table, &Cancel::default()) }.verdict(position).is_err()
}

/// The book so far.
struct Draft {
    folder: PathBuf,
    entries: BTreeSet<u32>,
    stage: usize,
    done: usize,
}

impl Draft {
    fn load(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let progress = match fs::read_to_string(folder.join("progress.txt")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { folder, entries: BTreeSet::new(), stage: 0, done: 0 });
            }
            progress => progress.context("cannot read progress.txt")?,
        };
        let ["stage", stage, "done", done] = progress.split_whitespace().collect::<Vec<_>>()[..] else {
            anyhow::bail!("progress.txt should read `stage N done N`; delete it to start again");
        };
        let bytes = fs::read(folder.join("verdicts.bin")).context("cannot read verdicts.bin")?;
        Ok(Self { folder, entries: Book::new(&bytes).entries().collect(), stage: stage.parse()?, done: done.parse()? })
    }

    fn bytes(&self) -> Vec<u8> {
        self.entries.iter().flat_map(|entry| entry.to_le_bytes()).collect()
    }

    /// The book first: stopping in between then only repeats a batch.
    fn save(&self) -> Result<()> {
        replace(&self.folder.join("verdicts.bin"), &self.bytes())?;
        replace(&self.folder.join("progress.txt"), format!("stage {} done {}\n", self.stage, self.done).as_bytes())
    }
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let new = path.with_extension("new");
    fs::write(&new, bytes)
        .and_then(|()| fs::rename(&new, path))
        .with_context(|| format!("cannot save {}", path.display()))
}
