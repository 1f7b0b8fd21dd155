//! The export that a host keeps by itself, written a few lines at a time between commits.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::export::Exporter;
use super::{Store, contain, export_format, files};

const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
/// The pause is this many times the work of the last backup, which keeps backups near 1% of the store's time.
const PAUSE_PER_WORK: u32 = 100;
/// Few enough that a move never waits noticeably.
const LINES_PER_STEP: usize = 16;
/// What a stopping host can spare.
const TIME_TO_FINISH: Duration = Duration::from_millis(300);
/// A stopping host waits for the rename, and a running one tries again later.
const TIME_TO_RENAME: Duration = Duration::from_millis(100);

pub struct Backup {
    /// The commit that the file on disk is known to include.
    covers: Option<u64>,
    not_before: Instant,
    running: Option<Unfinished>,
    /// Syncs the draft and renames it. Returns the commit that the file then includes.
    publishing: Option<JoinHandle<Result<u64>>>,
}

struct Unfinished {
    export: Exporter,
    out: BufWriter<File>,
    sequence: u64,
    work: Duration,
}

impl Backup {
    pub fn new(store: &Store) -> Self {
        let covers = export_format::sequence_of(&store.folder().backup());
        Self { covers, not_before: Instant::now() + SHORTEST_PAUSE, running: None, publishing: None }
    }

    /// How long until there is work; `None` while the backup is up to date.
    pub fn due_in(&self, store: &Store) -> Option<Duration> {
        self.is_behind(store).then(|| self.not_before.saturating_duration_since(Instant::now()))
    }

    pub fn step(&mut self, store: &Store) {
        if self.due_in(store) == Some(Duration::ZERO) {
            self.advance(store);
        }
    }

    /// Brings the backup up to date, if that can be done quickly.
    pub fn finish(mut self, store: &Store) {
        let start = Instant::now();
        // An earlier rename may have failed, and is worth one more attempt.
        if self.publishing.is_some() {
            self.advance(store);
        }
        while self.is_behind(store) && start.elapsed() < TIME_TO_FINISH {
            if !self.advance(store) {
                break;
            }
        }
        if self.publishing.is_some() {
            self.advance(store);
        }
    }

    fn is_behind(&self, store: &Store) -> bool {
        store.db().is_ok() && self.covers != Some(store.sequence())
    }

    /// Does the next piece of work, and says whether that went well.
    fn advance(&mut self, store: &Store) -> bool {
        let outcome = contain(|| match self.publishing.take() {
            Some(thread) => {
                let published = thread.join().map_err(|_| anyhow!("its thread panicked"))?;
                self.covers = Some(published?);
                Ok(())
            }
            None => self.write_some(store),
        });
        if let Err(cause) = &outcome {
            self.not_before = Instant::now() + SHORTEST_PAUSE;
            _ = fs::remove_file(draft_path(store));
            tracing::warn!("cannot write the backup: {cause:#}");
        }
        outcome.is_ok()
    }

    fn write_some(&mut self, store: &Store) -> Result<()> {
        let start = Instant::now();
        let db = store.db()?;
        let mut running = match self.running.take() {
            Some(running) => running,
            None => {
                let out = BufWriter::new(File::create(draft_path(store))?);
                Unfinished { export: Exporter::default(), out, sequence: db.head().sequence, work: Duration::ZERO }
            }
        };
        for _ in 0..LINES_PER_STEP {
            if running.export.write_line(db, &mut running.out)? {
                return self.publish(running, store);
            }
        }
        running.work += start.elapsed();
        self.running = Some(running);
        Ok(())
    }

    /// On a thread of its own, because syncing a large file would hold up the next commit.
    fn publish(&mut self, written: Unfinished, store: &Store) -> Result<()> {
        let Unfinished { out, sequence, work, .. } = written;
        let file = out.into_inner()?;
        let draft = draft_path(store);
        let path = store.folder().backup();
        self.publishing = Some(thread::Builder::new().name("backup".into()).spawn(move || {
            file.sync_all()?;
            drop(file);
            files::rename(&draft, &path, TIME_TO_RENAME)?;
            Ok(sequence)
        })?);
        self.not_before = Instant::now() + SHORTEST_PAUSE.max(work * PAUSE_PER_WORK);
        Ok(())
    }
}

fn draft_path(store: &Store) -> PathBuf {
    store.folder().backup().with_extension("new")
}

#[cfg(test)]
mod tests {
    use super::super::folder::{Folder, Part};
    use super::super::tests::{game, save};
    use super::*;

    fn step_now(backup: &mut Backup, store: &Store) {
        backup.not_before = Instant::now();
        backup.step(store);
    }

    #[test]
    fn a_backup_whose_rename_failed_is_written_again() {
        let data = tempfile::tempdir().unwrap();
        let (mut store, _) = Store::open(Folder::lock(data.path(), Part::Host).unwrap()).unwrap();
        store.commit(&[save(game("4"))]).unwrap();
        let path = store.folder().backup();
        let mut backup = Backup::new(&store);
        // No file can be renamed over a folder that holds something.
        fs::remove_file(&path).unwrap();
        fs::create_dir_all(path.join("obstacle")).unwrap();
        step_now(&mut backup, &store);
        step_now(&mut backup, &store);
        assert!(backup.due_in(&store).is_some(), "the backup counts as done");

        fs::remove_dir_all(&path).unwrap();
        step_now(&mut backup, &store);
        step_now(&mut backup, &store);
        assert_eq!((export_format::sequence_of(&path), backup.due_in(&store)), (Some(1), None));
    }
}
