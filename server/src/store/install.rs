//! Builds a store beside the old one and then swaps it in, so that it is there whole or not at all.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, Result};
use four_protocol::HostId;

use super::archive_check::Checker;
use super::checkpoint::{Checkpoint, Progress};
use super::db::{Db, Entry};
use super::folder::{BACKUP, Folder, STORE};
use super::{export, files, recovery};

const ENTRIES_PER_BATCH: usize = 500;

/// Returns where the previous store now is, if there was one.
pub fn install(folder: &Folder, host: HostId, entries: impl Iterator<Item = Result<Entry>>) -> Result<Option<PathBuf>> {
    let build = || {
        let mut draft = Draft::start(folder, host, 0)?;
        for entry in entries {
            draft.push(entry?)?;
        }
        draft.swap_in(folder)
    };
    build().inspect_err(|_| discard_draft(folder)).map_err(|cause| recovery::cannot_use(folder, &cause))
}

/// Replaces `old` with what its export describes, which is in today's format.
pub fn rebuild(folder: &Folder, old: Db) -> Result<Option<PathBuf>> {
    let build = move || {
        old.verify()?;
        // The count of commits goes on, so that an earlier copy of the store still shows as one.
        let mut draft = Draft::start(folder, old.head().host.clone(), old.head().sequence)?;
        let (mut checker, mut line_number) = (Checker::default(), 0);
        export::each_line(&old, |line| {
            line_number += 1;
            match checker.take(line_number, line)? {
                Some(past_round) => draft.push(past_round),
                None => Ok(()),
            }
        })?;
        checker.finish(|game| draft.push(game))?;
        drop(old);
        draft.swap_in(folder)
    };
    let built = build().context("while making a copy in this version's format");
    built.inspect_err(|_| discard_draft(folder)).map_err(|cause| recovery::explain(folder, &cause))
}

fn discard_draft(folder: &Folder) {
    _ = folder.scratch();
}

struct Draft {
    path: PathBuf,
    db: Db,
    batch: Vec<Entry>,
}

impl Draft {
    fn start(folder: &Folder, host: HostId, sequence: u64) -> Result<Self> {
        let path = folder.scratch()?;
        let db = Db::create(&path.join(STORE).join("sled"), host, sequence)?;
        Ok(Self { path, db, batch: Vec::new() })
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        if self.batch.len() == ENTRIES_PER_BATCH {
            self.write_batch()?;
        }
        self.batch.push(entry);
        Ok(())
    }

    fn write_batch(&mut self) -> Result<()> {
        self.db.write(self.db.head().sequence + 1, &std::mem::take(&mut self.batch), &[])
    }

    fn swap_in(mut self, folder: &Folder) -> Result<Option<PathBuf>> {
        if !self.batch.is_empty() {
            self.write_batch()?;
        }
        let Self { path, db, .. } = self;
        export::write_all(&db, &mut BufWriter::new(File::create(path.join(BACKUP))?))?;
        let sequence = db.head().sequence;
        drop(db);
        let store = path.join(STORE);
        Checkpoint::create(&store, Progress { sequence, seal: Some(files::checksum(&store.join("sled"))?) })?;
        Ok(folder.swap_in(&path)?)
    }
}
