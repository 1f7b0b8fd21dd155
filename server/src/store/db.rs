//! sled, made durable and kept from panicking.

use std::fs::{self, File};
use std::io;
use std::ops::Bound;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use four_protocol::HostId;
use serde::{Deserialize, Serialize};

use super::files;

/// The default is 1 GiB. Games live in memory anyway, and past rounds are seldom read.
const CACHE_BYTES: u64 = 2 << 20;
const HEAD_KEY: &[u8] = b"head";
/// sled's main file, which it also locks.
pub const LOG_FILE: &str = "db";
const TIME_TO_COME_FREE: Duration = Duration::from_secs(3);
/// Part of the second that a host has to stop.
const TIME_TO_CLOSE: Duration = Duration::from_millis(200);

/// A key with its value, or with `None` where the key is absent.
pub type Entry = (Vec<u8>, Option<Vec<u8>>);

pub struct Db {
    /// `None` only while dropping.
    sled: Option<sled::Db>,
    log: File,
    head: Head,
}

fn total_digest(entries: &[Entry]) -> u64 {
    entries.iter().filter_map(|(key, value)| Some(digest(key, value.as_ref()?))).fold(0, u64::wrapping_add)
}

/// sled panics on some damaged files and failing disks. Here that is an error like any other.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(place) if place.file().contains("sled-0.34") => tracing::debug!("sled gave up: {info}"),
            _ => report(info),
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("the database cannot make sense of its files")))
}

/// Keeps the operating system's error in the chain, so that a full disk is not taken for damage.
fn plain(error: sled::Error) -> anyhow::Error {
    match error {
        sled::Error::Io(cause) => cause.into(),
        sled::Error::Corruption { .. } => anyhow!("a checksum in the database does not match"),
        other => anyhow!("{other}"),
    }
}

impl Db {
    pub fn create(path: &Path, host: HostId, sequence: u64) -> Result<Self> {
        let mut db = Self::start(path, |_| Ok(Head { host, sequence, digest: 0 }))?;
        db.write(sequence, &[], &[])?;
        Ok(db)
    }

    /// Waits for whoever still has the files open: one of sled's own threads, or a killed host that is not quite gone.
    pub fn wait_until_free(path: &Path) -> io::Result<()> {
        // Opening the database says what is wrong with a file that is missing or unreadable.
        let Ok(log) = File::open(path.join(LOG_FILE)) else { return Ok(()) };
        files::wait_until_unlocked(&log, TIME_TO_COME_FREE)
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::wait_until_free(path)?;
        // A crash or a full disk while sled opens leaves a half-written snapshot, which it would read next time.
        for entry in fs::read_dir(path)? {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "generating") {
                files::remove_file(&file)?;
            }
        }
        Self::start(path, |sled| {
            let head = sled.get(HEAD_KEY).map_err(plain)?.context("the database is empty")?;
            Head::decode(&head, |key| sled.get(key).map_err(plain))
        })
    }

    fn start(path: &Path, head: impl FnOnce(&sled::Db) -> Result<Head>) -> Result<Self> {
        guarded(|| {
            let config = sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
            let sled = config.open().map_err(plain)?;
            let log = File::options().write(true).open(path.join(LOG_FILE))?;
            // A killed host may have left commits in the page cache, and they must be on the disk before they are shown.
            log.sync_data()?;
            // sled has just renamed its snapshot.
            files::sync(path)?;
            Ok(Self { head: head(&sled)?, sled: Some(sled), log })
        })
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    fn with<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Result<T> {
        guarded(|| work(self.sled.as_ref().context("the database is closed")?).map_err(plain))
    }

    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        self.with(|sled| Ok(sled.get(key)?.map(|value| value.to_vec())))
    }

    /// The first entry after `key`.
    pub fn after(&self, key: &[u8]) -> Result<Option<(sled::IVec, sled::IVec)>> {
        self.with(|sled| sled.range::<&[u8], _>((Bound::Excluded(key), Bound::Unbounded)).next().transpose())
    }

    /// The entries from `first` up to, but without, `end`.
    pub fn each_between(
        &self,
        first: &[u8],
        end: &[u8],
        mut take: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut entries = self.with(|sled| Ok(sled.range(first..end)))?;
        while let Some((key, value)) = self.with(|_| entries.next().transpose())? {
            take(&key, &value)?;
        }
        Ok(())
    }

    pub fn has_key_under(&self, prefix: &[u8]) -> Result<bool> {
        Ok(self.after(prefix)?.is_some_and(|(key, _)| key.starts_with(prefix)))
    }

    /// Whether it holds nothing but its head.
    pub fn is_empty(&self) -> bool {
        self.head.digest == 0
    }

    /// What `entries` would replace.
    pub fn current_values(&self, entries: &[Entry]) -> Result<Vec<Entry>> {
        entries.iter().map(|(key, _)| Ok((key.clone(), self.get(key)?))).collect()
    }

    /// All of `entries` or none, on the disk when this returns. `before` is [`Self::current_values`] of `entries`.
    pub fn write(&mut self, sequence: u64, entries: &[Entry], before: &[Entry]) -> Result<()> {
        let digest = self.head.digest.wrapping_sub(total_digest(before)).wrapping_add(total_digest(entries));
        let head = Head { host: self.head.host.clone(), sequence, digest };
        match entries {
            [(key, Some(value))] => self.write_one(&head, key, value)?,
            _ => self.write_batch(&head, entries)?,
        }
        self.with(|sled| sled.flush())?;
        // On Linux sled's flush is only sync_file_range, which a power cut can undo. Elsewhere it is a full sync.
        if cfg!(target_os = "linux") {
            self.log.sync_data()?;
        }
        self.head = head;
        Ok(())
    }

    /// A batch costs sled a second trip to the disk. Plain writes take one, and sled recovers them in their order.
    fn write_one(&self, head: &Head, key: &[u8], value: &[u8]) -> Result<()> {
        let head = head.encode_ahead_of(key, value, &self.head)?;
        self.with(|sled| sled.insert(HEAD_KEY, head).and_then(|_| sled.insert(key, value)).map(drop))
    }

    fn write_batch(&self, head: &Head, entries: &[Entry]) -> Result<()> {
        let mut batch = sled::Batch::default();
        for (key, value) in entries {
            match value {
                Some(value) => batch.insert(&key[..], &value[..]),
                None => batch.remove(&key[..]),
            }
        }
        batch.insert(HEAD_KEY, head.encode()?);
        self.with(|sled| sled.apply_batch(batch))
    }

    /// Reads every entry.
    pub fn verify(&self) -> Result<()> {
        let sum = self.with(|sled| {
            let mut sum: u64 = 0;
            for entry in sled.iter() {
                let (key, value) = entry?;
                if key != HEAD_KEY {
                    sum = sum.wrapping_add(digest(&key, &value));
                }
            }
            Ok(sum)
        })?;
        ensure!(sum == self.head.digest, "some of its records are missing or changed");
        Ok(())
    }
}

impl Drop for Db {
    fn drop(&mut self) {
        // sled unwraps a last sync when it closes. Every commit was synced already.
        let sled = self.sled.take();
        _ = guarded(|| {
            drop(sled);
            Ok(())
        });
        // A thread of sled's may be the last to let go, and the files are about to be moved, copied or summed.
        _ = files::wait_until_unlocked(&self.log, TIME_TO_CLOSE);
    }
}

/// The record that every commit rewrites. It shows whether all the others are as that commit left them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Head {
    pub host: HostId,
    /// Counts commits.
    pub sequence: u64,
    /// The sum of [`digest`] over all other entries, which shows a lost or changed one.
    pub digest: u64,
}

/// Stored behind a head that is written ahead of its entry: that head counts only if the entry has followed.
#[derive(Serialize, Deserialize)]
struct Condition {
    key: Vec<u8>,
    digest: u64,
    otherwise: Head,
}

/// The high part counts the entries, and the low part sums their checksums.
fn digest(key: &[u8], value: &[u8]) -> u64 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(value);
    (1 << 40) + u64::from(hasher.finalize())
}

impl Head {
    fn encode(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(self)?)
    }

    /// Reads back as `earlier` until `key` has `value`.
    fn encode_ahead_of(&self, key: &[u8], value: &[u8], earlier: &Self) -> Result<Vec<u8>> {
        let condition = Condition { key: key.into(), digest: digest(key, value), otherwise: earlier.clone() };
        Ok(postcard::to_stdvec(&(self, condition))?)
    }

    fn decode(bytes: &[u8], value_of: impl FnOnce(&[u8]) -> Result<Option<sled::IVec>>) -> Result<Self> {
        let (head, rest) = postcard::take_from_bytes(bytes)?;
        if rest.is_empty() {
            return Ok(head);
        }
        let condition: Condition = postcard::from_bytes(rest)?;
        let found = value_of(&condition.key)?.map(|value| digest(&condition.key, &value));
        Ok(if found == Some(condition.digest) { head } else { condition.otherwise })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_write_that_is_cut_off_anywhere_opens_as_before_or_after_it() {
        let data = tempfile::tempdir().unwrap();
        let (whole, cut) = (data.path().join("whole"), data.path().join("cut"));
        let mut db = Db::create(&whole, HostId::from([1; 8]), 0).unwrap();
        let mut write = |sequence, value: &str| {
            let entries = [(b"key".to_vec(), Some(value.into()))];
            db.write(sequence, &entries, &db.current_values(&entries).unwrap()).unwrap();
            fs::read(whole.join(LOG_FILE)).unwrap()
        };
        let (before, after) = (write(1, "old"), write(2, "new"));
        let differs = |place: &usize| before.get(*place) != after.get(*place);
        let changed: Vec<usize> = (0..after.len()).filter(differs).collect();
        let mut seen = Vec::new();
        for &last in changed.iter().rev().step_by(8) {
            files::copy_tree(&whole, &cut).unwrap();
            fs::write(cut.join(LOG_FILE), [&after[..=last], before.get(last + 1..).unwrap_or_default()].concat())
                .unwrap();
            let reopened = Db::open(&cut).unwrap();
            reopened.verify().unwrap();
            let head_on_disk = reopened.get(HEAD_KEY).unwrap().unwrap();
            let written = postcard::from_bytes::<Head>(&head_on_disk).unwrap().sequence;
            seen.push((written, reopened.head().sequence, reopened.get(b"key").unwrap().unwrap()));
            drop(reopened);
            fs::remove_dir_all(&cut).unwrap();
        }
        seen.dedup();
        assert_eq!(seen, [(2, 2, b"new".to_vec()), (2, 1, b"old".to_vec()), (1, 1, b"old".to_vec())]);
    }
}
