//! The tables on disk. No other folder names sled.

mod archive;
mod backup;
mod db;
mod export;
mod folder;
mod import;
mod mark;
mod offline;
mod record;
mod recovery;
mod writer;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
pub use archive::check_archive;
use db::{Db, Entry, Head};
pub use folder::{Folder, Part};
use four_protocol::HostId;
use mark::{Mark, Refused};
pub use offline::{Imported, export, free_seats, import};
pub use writer::Writer;

use crate::table::{Game, Round};

/// Opening sled is costly, so a store that has failed is not tried again for every request.
const REOPEN_INTERVAL: Duration = Duration::from_millis(200);

pub struct Store {
    /// `None` after a failed write: sled then serves unsaved values and fails every write until it is reopened.
    db: Option<Db>,
    mark: Mark,
    /// The last commit that is known to be on the disk.
    committed: Head,
    failed_reopen: Option<Instant>,
    /// Last, so that the lock outlives the open files.
    folder: Folder,
}

impl Store {
    /// Opens the store whole, or makes a new one, or says what is wrong and leaves it untouched.
    pub fn open(folder: Folder) -> Result<(Self, Vec<Game>)> {
        if folder.is_unused() {
            import::install(&folder, &archive::Archive::empty()?)?;
        }
        let (db, mark, games) = recovery::open(&folder)?;
        Ok((Self { committed: db.head().clone(), db: Some(db), mark, failed_reopen: None, folder }, games))
    }

    pub fn host_id(&self) -> &HostId {
        &self.committed.host
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Puts all of these tables, each with the round that it has just left, on the disk, or none of them.
    pub fn commit<'a>(&mut self, changes: impl Iterator<Item = (&'a Game, Option<&'a Round>)>) -> Result<()> {
        let mut entries: Vec<Entry> = Vec::new();
        for (game, past_round) in changes {
            entries.push(record::table_entry(game));
            entries.extend(past_round.map(|round| record::round_entry(&game.name, round)));
        }
        let mut db = match self.db.take() {
            Some(db) => db,
            None => self.reopen()?,
        };
        let before = db.current_values(&entries)?;
        let sequence = db.head().sequence + 1;
        if let Err(cause) = db.write(sequence, &entries, &before) {
            self.mark.refuse(Refused { sequence, before });
            return Err(cause);
        }
        self.committed = db.head().clone();
        self.mark.set(sequence, None);
        self.db = Some(db);
        Ok(())
    }

    fn reopen(&mut self) -> Result<Db> {
        ensure!(
            self.failed_reopen.is_none_or(|at| at.elapsed() > REOPEN_INTERVAL),
            "the store has just failed to open"
        );
        self.failed_reopen = Some(Instant::now());
        let mut db = Db::open(&self.folder.sled()).context("reopening the store")?;
        ensure!(db.head().sequence >= self.committed.sequence, "the store has lost saved moves; restart the host");
        self.mark.roll_back_refused(&mut db)?;
        self.committed = db.head().clone();
        self.failed_reopen = None;
        Ok(db)
    }
}

impl Drop for Store {
    /// Seals the files, so that the next start need not copy and check them.
    fn drop(&mut self) {
        if self.db.take().is_some() {
            self.mark.set(self.committed.sequence, folder::checksum(&self.folder.sled()).ok());
        }
    }
}

#[cfg(test)]
mod tests;
