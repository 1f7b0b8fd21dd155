//! The export that a host keeps by itself, written a few lines at a time between commits.

use std::fs::{self, File};
use std::io::BufWriter;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::export::Export;
use super::{Store, archive};

const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
/// The pause is this many times the work of the last backup, which keeps backups near 1% of the store's time.
const PAUSE_PER_WORK: u32 = 100;
/// Few enough that a move never waits noticeably.
const LINES_PER_STEP: usize = 16;
/// What a stopping host can spare.
const TIME_TO_FINISH: Duration = Duration::from_millis(300);

pub struct Backup {
    /// The commit that the file on disk is known to include.
    covers: Option<u64>,
    not_before: Instant,
    running: Option<Running>,
    publishing: Option<JoinHandle<()>>,
}

struct Running {
    export: Export,
    out: BufWriter<File>,
    sequence: u64,
    work: Duration,
}

impl Backup {
    pub fn new(store: &Store) -> Self {
        let covers = archive::sequence_of(&store.folder.backup());
        Self { covers, not_before: Instant::now() + SHORTEST_PAUSE, running: None, publishing: None }
    }

    /// How long until there is work; `None` while the backup is up to date.
    pub fn due_in(&self, store: &Store) -> Option<Duration> {
        let behind = store.db.is_some() && self.covers != Some(store.committed.sequence);
        behind.then(|| self.not_before.saturating_duration_since(Instant::now()))
    }

    pub fn step(&mut self, store: &Store) {
        if self.due_in(store) == Some(Duration::ZERO)
            && let Err(cause) = self.write_some(store)
        {
            tracing::warn!("cannot write the backup: {cause:#}");
            self.not_before = Instant::now() + SHORTEST_PAUSE;
            _ = fs::remove_file(store.folder.backup().with_extension("new"));
        }
    }

    /// Brings the backup up to date, if that can be done quickly.
    pub fn finish(mut self, store: &Store) {
        let start = Instant::now();
        while self.due_in(store).is_some() && start.elapsed() < TIME_TO_FINISH && self.write_some(store).is_ok() {}
        self.wait_for_publishing();
    }

    fn write_some(&mut self, store: &Store) -> Result<()> {
        let start = Instant::now();
        let db = store.db.as_ref().context("the store is closed")?;
        let (path, draft) = (store.folder.backup(), store.folder.backup().with_extension("new"));
        let mut running = match self.running.take() {
            Some(running) => running,
            None => {
                self.wait_for_publishing();
                let out = BufWriter::new(File::create(&draft)?);
                Running { export: Export::default(), out, sequence: db.head().sequence, work: Duration::ZERO }
            }
        };
        for _ in 0..LINES_PER_STEP {
            if running.export.write_line(db, &mut running.out)? {
                let file = running.out.into_inner()?;
                // Syncing a large file would hold up the next commit.
                self.publishing = Some(thread::Builder::new().spawn(move || {
                    if let Err(cause) = file.sync_all().and_then(|()| fs::rename(draft, path)) {
                        tracing::warn!("cannot write the backup: {cause}");
                    }
                })?);
                self.covers = Some(running.sequence);
                self.not_before = Instant::now() + SHORTEST_PAUSE.max(running.work * PAUSE_PER_WORK);
                return Ok(());
            }
        }
        running.work += start.elapsed();
        self.running = Some(running);
        Ok(())
    }

    fn wait_for_publishing(&mut self) {
        if let Some(thread) = self.publishing.take() {
            _ = thread.join();
        }
    }
}
