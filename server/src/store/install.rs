//! Builds a store beside the old one and then swaps it in, so that it is there whole or not at all.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive::Archive;
use super::db::{Db, Entry};
use super::folder::Folder;
use super::mark::{Mark, Progress};
use super::{export, files, record, recovery};

const ENTRIES_PER_BATCH: usize = 500;

/// Returns where the previous store now is, if there was one.
pub fn install(folder: &Folder, archive: &Archive) -> Result<Option<PathBuf>> {
    build(folder, archive).and_then(|built| swap_in(folder, &built)).map_err(|cause| {
        _ = folder.scratch();
        recovery::cannot_use(folder, &cause)
    })
}

fn build(folder: &Folder, archive: &Archive) -> Result<PathBuf> {
    let scratch = folder.scratch()?;
    let (store, sled) = (scratch.join("store"), scratch.join("store/sled"));
    let mut entries: Vec<Entry> = Vec::new();
    for (game, past) in &archive.tables {
        entries.push(record::table_entry(game));
        entries.extend(past.iter().map(|round| record::round_entry(&game.name, round)));
    }
    entries.sort();
    let mut db = Db::create(&sled, archive.host.clone())?;
    for batch in entries.chunks(ENTRIES_PER_BATCH) {
        db.write(db.head().sequence + 1, batch, &[])?;
    }
    export::write_all(&db, &mut BufWriter::new(File::create(scratch.join("backup.jsonl"))?))?;
    let sequence = db.head().sequence;
    drop(db);
    Mark::create(&store, Progress { sequence, seal: Some(files::checksum(&sled)?) })?;
    files::sync_tree(&scratch)?;
    Ok(scratch)
}

fn swap_in(folder: &Folder, built: &Path) -> Result<Option<PathBuf>> {
    let mut aside = None;
    if !folder.is_unused() {
        let mut candidates = (1..).map(|number| folder.path().join(format!("replaced-{number}")));
        let place = aside.insert(candidates.find(|path| !path.exists()).unwrap_or_default());
        fs::create_dir(&place)?;
        // The backup is copied, not moved: while it is there, a missing store is not taken for a first start.
        if folder.backup().exists() {
            fs::copy(folder.backup(), place.join("backup.jsonl"))?;
        }
        if folder.store().exists() {
            fs::rename(folder.store(), place.join("store"))?;
        }
    }
    folder.write_format()?;
    // A crash in between must leave neither a new store beside an old backup nor a first start that looks damaged.
    let names = if aside.is_some() { ["backup.jsonl", "store"] } else { ["store", "backup.jsonl"] };
    names.iter().try_for_each(|name| fs::rename(built.join(name), folder.path().join(name)))?;
    fs::remove_dir(built)?;
    // The part's folder and the data folder may both be new. A parent that we may not open is not.
    files::sync(folder.path())?;
    for parent in folder.path().ancestors().skip(1).take(2) {
        _ = files::sync(parent);
    }
    Ok(aside)
}
