//! Makes a store from an export, or from a store of an older format. The new store is checked and built beside the
//! old one and then swapped in, so that it is there whole or not at all.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use four_protocol::{HostId, TextLine, TextLines};
use tempfile::SpooledTempFile;

use super::checkpoint::{Checkpoint, Progress};
use super::db::{Db, Entry};
use super::export_format::{Checker, LONGEST_LINE, Summary};
use super::folder::{BACKUP, Folder, Part, STORE};
use super::{export, files, migrate, recovery};
use crate::lobby::Admission;

const BYTES_IN_MEMORY: usize = 4 << 20;
const ENTRIES_PER_BATCH: usize = 500;

#[derive(Debug)]
pub struct Imported {
    pub tables: usize,
    pub rounds: usize,
    /// Where the store that was there before has been moved.
    pub kept_aside: Option<PathBuf>,
}

/// Makes `export` the store, all of it or nothing. A store that holds anything needs `replace`, and is kept aside.
pub fn import(data: &Path, part: Part, export: impl Read, replace: bool) -> Result<Imported> {
    let nothing_imported = |cause: anyhow::Error| anyhow!("{cause:#}. Nothing was imported");
    let mut spool = Spool { out: BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY)), count: 0 };
    let summary = read(export, |entry| spool.push(&entry).map_err(cannot_spool)).map_err(nothing_imported)?;
    let entries = spool.into_entries().map_err(cannot_spool).map_err(nothing_imported)?;

    let folder = Folder::lock(data, part)?;
    ensure!(
        replace || is_empty(&folder),
        "{} already holds games. Add --replace to move them aside and import, or choose another folder with --data DIR",
        folder.path().display()
    );
    // First, so that no crash leaves a private host's games at an open one.
    if summary.is_private && part == Part::Host {
        let admission = Admission { private: true, ..folder.admission()? };
        folder.keep_admission(&admission).map_err(|cause| recovery::cannot_use(&folder, &cause.into()))?;
    }
    let kept_aside = install(&folder, summary.host, entries)?;
    Ok(Imported { tables: summary.tables, rounds: summary.rounds, kept_aside })
}

/// Reads an export and says what is wrong with it, without touching any store.
pub fn check_export(bytes: &[u8]) -> Result<()> {
    read(bytes, |_| Ok(()))?;
    Ok(())
}

/// Hands `keep` each entry of the store that the export describes. They are void if this returns an error.
fn read(export: impl Read, mut keep: impl FnMut(Entry) -> Result<()>) -> Result<Summary> {
    let (mut reader, mut checker) = (migrate::Reader::new(), Checker::default());
    let mut take = |number, line: TextLine| {
        let text = line.sound_text().context("this is not a line of an export")?;
        if text.is_empty() {
            return Ok(Vec::new());
        }
        let lines = reader.read(text)?.into_iter();
        lines.filter_map(|line| checker.take(number, line).transpose()).collect::<Result<Vec<_>>>()
    };
    for (line, number) in TextLines::new(export, LONGEST_LINE).zip(1..) {
        let place = || format!("line {number}");
        for past_round in take(number, line.with_context(place)?).with_context(place)? {
            keep(past_round)?;
        }
    }
    checker.finish(keep)
}

/// A store that does not open may hold games.
fn is_empty(folder: &Folder) -> bool {
    folder.is_unused() || recovery::open(folder).is_ok_and(|(db, ..)| db.is_empty())
}

/// Entries that wait for the rest of their export to pass its checks: in memory while they are few, then in a file.
struct Spool {
    out: BufWriter<SpooledTempFile>,
    count: u64,
}

impl Spool {
    fn push(&mut self, entry: &Entry) -> Result<()> {
        self.out.write_all(&postcard::to_stdvec(entry)?)?;
        self.count += 1;
        Ok(())
    }

    fn into_entries(self) -> Result<impl Iterator<Item = Result<Entry>>> {
        let mut file = self.out.into_inner().map_err(|error| error.into_error())?;
        file.rewind()?;
        let mut input = BufReader::new(file);
        Ok((0..self.count).map(move |_| Ok(postcard::from_io((&mut input, &mut []))?.0)))
    }
}

fn cannot_spool(cause: anyhow::Error) -> anyhow::Error {
    let folder = std::env::temp_dir();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    anyhow!("cannot write to {}: {cause:#}. Make room there, or name another folder in {variable}", folder.display())
}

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
