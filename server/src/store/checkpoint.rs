//! What the store remembers outside sled, which can silently open at an older state.
//!
//! Both files are written in place, so that they still work on a full disk.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::db::{Db, Entry};

const PROGRESS_FILE: &str = "mark";
const REFUSED_FILE: &str = "refused";
/// The writer makes no batch that is larger.
pub const REFUSED_BYTES: usize = 448 * 1024;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Progress {
    /// The store is at least this far. Written after each commit but not synced, so it is never ahead.
    pub sequence: u64,
    /// The checksum of sled's files, after a clean stop.
    pub seal: Option<u32>,
}

/// A commit that players were told had failed. It may have reached the disk all the same.
#[derive(Serialize, Deserialize)]
pub struct Refused {
    pub sequence: u64,
    pub before: Vec<Entry>,
}

pub struct Checkpoint {
    progress_file: File,
    refused_file: File,
    refused: Option<Refused>,
}

/// Writes the length, the checksum and the value. The file is not truncated, so older bytes may follow.
fn overwrite(mut file: &File, value: &impl Serialize) -> Result<()> {
    let body = postcard::to_stdvec(value)?;
    let header = [body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
    file.rewind()?;
    Ok(file.write_all(&[header.as_flattened(), &body].concat())?)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = fs::read(path)?;
    let value = || {
        let (length, rest) = bytes.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        let body = rest.get(..u32::from_le_bytes(*length) as usize)?;
        if crc32fast::hash(body) == u32::from_le_bytes(*checksum) { postcard::from_bytes(body).ok() } else { None }
    };
    value().with_context(|| format!("its file {:?} is unreadable", path.file_name().unwrap_or_default()))
}

impl Checkpoint {
    pub fn create(store: &Path, progress: Progress) -> Result<()> {
        overwrite(&File::create(store.join(PROGRESS_FILE))?, &progress)?;
        let mut refused = File::create(store.join(REFUSED_FILE))?;
        refused.write_all(&vec![0; REFUSED_BYTES])?;
        overwrite(&refused, &None::<Refused>)
    }

    pub fn open(store: &Path) -> Result<(Self, Progress)> {
        let progress = read(&store.join(PROGRESS_FILE))?;
        let refused = Refused::read(store)?;
        let writable = |name| File::options().write(true).open(store.join(name));
        Ok((Self { progress_file: writable(PROGRESS_FILE)?, refused_file: writable(REFUSED_FILE)?, refused }, progress))
    }

    /// A failure here refuses no move: a checkpoint that lags still shows the loss of any earlier commit.
    pub fn set(&mut self, sequence: u64, seal: Option<u32>) {
        if let Err(cause) = overwrite(&self.progress_file, &Progress { sequence, seal }) {
            tracing::warn!("cannot write the store's checkpoint: {cause}");
        }
    }

    pub fn refuse(&mut self, refused: Refused) {
        self.refused = Some(refused);
        let noted = overwrite(&self.refused_file, &self.refused).and_then(|()| Ok(self.refused_file.sync_data()?));
        if let Err(cause) = noted {
            tracing::warn!("cannot note the refused commit: {cause}");
        }
    }

    pub fn roll_back_refused(&self, db: &mut Db) -> Result<()> {
        match &self.refused {
            Some(refused) => refused.roll_back(db),
            None => Ok(()),
        }
    }
}

impl Refused {
    pub fn read(store: &Path) -> Result<Option<Self>> {
        read(&store.join(REFUSED_FILE))
    }

    /// Restores what the commit may have replaced. This is a commit itself, so a second call finds nothing to do.
    pub fn roll_back(&self, db: &mut Db) -> Result<()> {
        if db.head().sequence <= self.sequence {
            db.write(self.sequence + 1, &self.before, &db.current_values(&self.before)?)?;
        }
        Ok(())
    }
}
