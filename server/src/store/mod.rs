//! The games on disk. A [`Store`] commits a batch whole or refuses it. No other folder names sled.

mod backup;
mod checkpoint;
mod db;
mod entries;
mod export;
mod export_format;
mod files;
mod folder;
mod import;
mod migrate;
mod offline;
mod record;
mod recovery;
mod writer;

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use four_protocol::HostId;

use self::checkpoint::{Checkpoint, Refused};
use self::db::{Db, Entry, Head};
use self::folder::FORMAT;
pub use self::folder::{Folder, Part};
pub use self::import::{Imported, check_export, import};
pub use self::offline::{Freed, export, free_seats};
pub use self::writer::{Report, Writer};
use crate::game::{Game, Read, Round, Save};

/// Opening sled is costly, so a store that has failed is not tried again for every request.
const REOPEN_INTERVAL: Duration = Duration::from_millis(200);

pub struct Store {
    /// `None` after a failed write: sled then serves unsaved values and fails every write until it is reopened.
    db: Option<Db>,
    checkpoint: Checkpoint,
    /// The last commit that is known to be on the disk.
    committed: Head,
    failed_reopen: Option<(Instant, String)>,
    /// Last, so that the lock outlives the open files.
    folder: Folder,
}

impl Store {
    /// Opens the store whole, or makes a new one, or says what is wrong and leaves it untouched.
    pub fn open(folder: Folder) -> Result<(Self, Vec<Game>)> {
        if folder.is_unused() {
            let host = HostId::from(getrandom::u64()?.to_be_bytes());
            import::install(&folder, host, std::iter::empty())?;
        }
        let (mut db, mut checkpoint, mut games) = recovery::open(&folder)?;
        if folder.format()? < FORMAT || migrate::holds_older_records(&db)? {
            // Windows moves no folder with an open file in it.
            drop(checkpoint);
            if let Some(aside) = import::rebuild(&folder, db)? {
                tracing::info!("the store is now in format {FORMAT}; the earlier one is kept in {}", aside.display());
            }
            (db, checkpoint, games) = recovery::open(&folder)?;
        }
        Ok((Self::new(folder, db, checkpoint), games))
    }

    fn new(folder: Folder, db: Db, checkpoint: Checkpoint) -> Self {
        Self { committed: db.head().clone(), db: Some(db), checkpoint, failed_reopen: None, folder }
    }

    pub fn host_id(&self) -> &HostId {
        &self.committed.host
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// How many commits are known to be on the disk.
    fn sequence(&self) -> u64 {
        self.committed.sequence
    }

    fn db(&self) -> Result<&Db> {
        self.db.as_ref().context("the store is closed")
    }

    /// Puts all of these saves on the disk, or none of them.
    ///
    /// After an error or a panic the database is closed, and the next commit or read reopens it.
    pub fn commit<'a>(&mut self, saves: impl IntoIterator<Item = &'a Save>) -> Result<()> {
        contain(|| {
            let db = self.take_db()?;
            // The head's digest must count each key once.
            let latest: HashMap<_, _> = saves.into_iter().flat_map(entries::of_save).collect();
            self.write(db, &Vec::from_iter(latest))
        })
    }

    /// Those of the rounds that have been committed.
    pub fn read(&mut self, read: &Read) -> Result<Vec<Round>> {
        contain(|| {
            self.db = Some(self.take_db()?);
            let mut rounds = Vec::new();
            for &number in &read.numbers {
                if let Some(value) = self.db()?.get(&entries::round_key(read.game, number))? {
                    rounds.push(entries::decode_round(&value)?);
                }
            }
            Ok(rounds)
        })
    }

    fn take_db(&mut self) -> Result<Db> {
        match self.db.take() {
            Some(db) => Ok(db),
            None => self.reopen(),
        }
    }

    fn write(&mut self, mut db: Db, entries: &[Entry]) -> Result<()> {
        let before = db.current_values(entries)?;
        let sequence = db.head().sequence + 1;
        // From here on the batch may reach the disk, so a panic too must be noted as a refusal.
        let written = contain(|| {
            db.write(sequence, entries, &before)?;
            self.checkpoint.set(sequence, None);
            Ok(())
        });
        if let Err(cause) = written {
            self.checkpoint.refuse(Refused { sequence, before });
            return Err(cause);
        }
        self.committed = db.head().clone();
        self.db = Some(db);
        Ok(())
    }

    fn reopen(&mut self) -> Result<Db> {
        if let Some((tried, cause)) = &self.failed_reopen
            && tried.elapsed() < REOPEN_INTERVAL
        {
            bail!("{cause}");
        }
        let reopened = Db::open(&self.folder.sled()).and_then(|mut db| {
            ensure!(db.head().sequence >= self.committed.sequence, "the store has lost saved moves; restart the host");
            db.verify()?;
            self.checkpoint.roll_back_refused(&mut db)?;
            self.committed = db.head().clone();
            Ok(db)
        });
        self.failed_reopen = reopened.as_ref().err().map(|cause| (Instant::now(), format!("{cause:#}")));
        reopened
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        let Some(db) = self.db.take() else { return };
        // The seal is a checksum of the files as sled leaves them.
        drop(db);
        let seal = recovery::seal(&self.folder, self.committed.sequence);
        self.checkpoint.set(self.committed.sequence, seal.ok());
    }
}

/// Turns a panic into an error. `work` must leave nothing half changed that is used after one.
fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(anyhow!("a bug in four: {message}"))
    })
}

#[cfg(test)]
mod tests;
