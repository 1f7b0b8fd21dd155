//! The tables on disk. No other folder names sled.

mod archive;
mod backup;
mod code;
mod db;
mod export;
mod files;
mod folder;
mod install;
mod mark;
mod offline;
mod record;
mod recovery;
mod writer;

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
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
    failed_reopen: Option<(Instant, String)>,
    /// Last, so that the lock outlives the open files.
    folder: Folder,
}

impl Store {
    /// Opens the store whole, or makes a new one, or says what is wrong and leaves it untouched.
    pub fn open(folder: Folder) -> Result<(Self, Vec<Game>)> {
        if folder.is_unused() {
            install::install(&folder, &archive::Archive::empty()?)?;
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
        if let Some((_, cause)) = self.failed_reopen.as_ref().filter(|(at, _)| at.elapsed() < REOPEN_INTERVAL) {
            bail!("{cause}");
        }
        let reopened = Db::open(&self.folder.sled()).and_then(|mut db| {
            ensure!(db.head().sequence >= self.committed.sequence, "the store has lost saved moves; restart the host");
            db.verify()?;
            self.mark.roll_back_refused(&mut db)?;
            self.committed = db.head().clone();
            Ok(db)
        });
        self.failed_reopen = reopened.as_ref().err().map(|cause| (Instant::now(), format!("{cause:#}")));
        reopened
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if self.db.take().is_some() {
            self.mark.set(self.committed.sequence, recovery::seal(&self.folder, self.committed.sequence).ok());
        }
    }
}

#[cfg(test)]
mod tests;
