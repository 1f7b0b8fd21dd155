//! Opening a store that may have been damaged: it opens whole, or stays untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::checkpoint::{Checkpoint, Refused};
use super::db::{Db, LOG_FILE};
use super::entries::{self, NewerRecord};
use super::folder::{Folder, Part};
use super::{export, export_format, files};
use crate::game::Game;

/// A store up to this size is checked before it is sealed, in case it was damaged while in use. Checking a larger one
/// would take more than the second that a host has to stop.
const QUICK_TO_CHECK: u64 = 8 << 20;

pub fn open(folder: &Folder) -> Result<(Db, Checkpoint, Vec<Game>)> {
    open_checked(folder).map_err(|cause| explain(folder, &cause))
}

/// Says why a store could not be read, and what to do. The store must be closed.
pub fn explain(folder: &Folder, cause: &anyhow::Error) -> anyhow::Error {
    if cause.is::<NewerRecord>() {
        anyhow!("cannot open {}: {cause}. Upgrade four to open it", folder.path().display())
    } else if is_outside_cause(cause) {
        cannot_use(folder, cause)
    } else {
        damaged(folder, cause)
    }
}

fn open_checked(folder: &Folder) -> Result<(Db, Checkpoint, Vec<Game>)> {
    ensure!(folder.store().exists(), "its files are missing");
    folder.format()?;
    // Opening waits too, but the files are summed and copied before that.
    Db::wait_until_free(&folder.sled())?;
    let (checkpoint, progress) = Checkpoint::open(&folder.store())?;
    // The checkpoint goes back in time with a store that is restored from a copy; the backup does not.
    let reached = progress.sequence.max(export_format::sequence_of(&folder.backup()).unwrap_or(0));
    let is_sealed = progress.seal.is_some_and(|seal| files::checksum(&folder.sled()).ok() == Some(seal));
    if progress.sequence < reached || !is_sealed {
        with_verified_copy(folder, |copy| check_not_older(copy, reached))?;
    }
    let mut db = Db::open(&folder.sled())?;
    check_not_older(&db, reached)?;
    checkpoint.roll_back_refused(&mut db)?;
    let games = games(&db)?;
    Ok((db, checkpoint, games))
}

/// The checksum of a closed store's files. While they match it, the next start need not copy and check them.
pub fn seal(folder: &Folder, sequence: u64) -> Result<u32> {
    if fs::metadata(folder.sled().join(LOG_FILE))?.len() <= QUICK_TO_CHECK {
        with_verified_copy(folder, |copy| check_not_older(copy, sequence))?;
    }
    Ok(files::checksum(&folder.sled())?)
}

fn check_not_older(db: &Db, sequence: u64) -> Result<()> {
    let lost = sequence.saturating_sub(db.head().sequence);
    ensure!(lost == 0, "it has lost its last {lost} saves");
    Ok(())
}

fn games(db: &Db) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    db.each_between(entries::GAME_PREFIX, entries::AFTER_GAMES, |key, value| {
        games.push(entries::decode_game(key, value)?);
        Ok(())
    })?;
    Ok(games)
}

/// sled writes even when it only opens, so a doubtful store is tried on a copy.
fn with_verified_copy<T>(folder: &Folder, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
    let scratch = folder.scratch()?;
    let outcome = verified_copy(&folder.sled(), &scratch).and_then(|mut copy| work(&mut copy));
    // A stopping host cannot wait for a virus scanner. What stays is cleared before the next use.
    _ = fs::remove_dir_all(&scratch);
    outcome
}

fn verified_copy(from: &Path, to: &Path) -> Result<Db> {
    files::copy_tree(from, to)?;
    let copy = Db::open(to)?;
    copy.verify()?;
    Ok(copy)
}

/// Whether the machine is at fault rather than the data.
fn is_outside_cause(error: &anyhow::Error) -> bool {
    use ErrorKind::{InvalidInput, IsADirectory, NotADirectory, NotFound, ResourceBusy, StorageFull};
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|cause| match cause.kind() {
        NotFound | NotADirectory | IsADirectory | InvalidInput => false,
        // sled's copies of an error keep only its kind.
        kind => matches!(kind, StorageFull | ResourceBusy) || cause.raw_os_error().is_some(),
    })
}

pub fn cannot_use(folder: &Folder, cause: &anyhow::Error) -> anyhow::Error {
    anyhow!("cannot use {}: {cause:#}. Nothing is lost; fix that and try again", folder.path().display())
}

fn damaged(folder: &Folder, cause: &anyhow::Error) -> anyhow::Error {
    let import = if folder.part() == Part::Solo { "four import --solo --replace" } else { "four import --replace" };
    let data = folder.path().parent().unwrap_or(Path::new(".")).display();
    let command = |file: &Path| format!("`{import} --data \"{data}\" \"{}\"`", file.display());
    let backup = folder.backup();
    let way_out = match (salvage(folder), backup.exists()) {
        (Some(salvaged), true) => format!(
            "To go on from what is still readable, run {}; the last backup is {}",
            command(&salvaged),
            backup.display()
        ),
        (Some(salvaged), false) => format!("To go on from what is still readable, run {}", command(&salvaged)),
        (None, true) => format!("To go on from the last backup, run {}", command(&backup)),
        (None, false) => format!("There is no backup; move {} away to start afresh", folder.path().display()),
    };
    anyhow!("the store {} is damaged: {cause:#}. It has been left as it is. {way_out}", folder.store().display())
}

/// Exports a store that is consistent in itself, if it has got further than the backup.
fn salvage(folder: &Folder) -> Option<PathBuf> {
    let path = folder.path().join("salvaged.jsonl");
    let backed_up = export_format::sequence_of(&folder.backup());
    let written = with_verified_copy(folder, |copy| {
        if let Ok(Some(refused)) = Refused::read(&folder.store()) {
            refused.roll_back(copy)?;
        }
        ensure!(backed_up.is_none_or(|sequence| copy.head().sequence > sequence));
        export::write_all(copy, &mut BufWriter::new(File::create(&path)?))
    });
    written.is_ok().then_some(path)
}
