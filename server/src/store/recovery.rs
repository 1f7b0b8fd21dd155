//! Opening a store that may have been damaged: it opens whole, or stays untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::db::Db;
use super::folder::{self, Folder, Part};
use super::mark::Mark;
use super::{export, record};
use crate::table::Game;

pub fn open(folder: &Folder) -> Result<(Db, Mark, Vec<Game>)> {
    open_checked(folder)
        .map_err(|cause| if is_outside_cause(&cause) { cannot_write(folder, &cause) } else { damaged(folder, &cause) })
}

fn open_checked(folder: &Folder) -> Result<(Db, Mark, Vec<Game>)> {
    ensure!(folder.store().exists(), "its files are missing");
    ensure!(folder.format() == Some(folder::FORMAT), "its format file is unreadable");
    let (mut mark, progress) = Mark::open(&folder.store())?;
    if progress.seal.is_none_or(|seal| folder::checksum(&folder.sled()).ok() != Some(seal)) {
        with_verified_copy(folder, |copy| check_not_older(copy, progress.sequence))?;
    }
    let mut db = Db::open(&folder.sled())?;
    check_not_older(&db, progress.sequence)?;
    mark.roll_back_refused(&mut db)?;
    let games = games(&db)?;
    Ok((db, mark, games))
}

fn check_not_older(db: &Db, sequence: u64) -> Result<()> {
    let lost = sequence.saturating_sub(db.head().sequence);
    ensure!(lost == 0, "it has lost its last {lost} saves");
    Ok(())
}

fn games(db: &Db) -> Result<Vec<Game>> {
    db.values_under(record::TABLE_PREFIX)?.iter().map(|value| record::decode_game(value)).collect()
}

/// sled writes even when it only opens, so a doubtful store is tried on a copy.
fn with_verified_copy<T>(folder: &Folder, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
    let scratch = folder.scratch()?;
    let outcome = (|| {
        folder::copy_tree(&folder.sled(), &scratch)?;
        let copy = Db::open(&scratch)?;
        copy.verify()?;
        work(&copy)
    })();
    _ = fs::remove_dir_all(&scratch);
    outcome
}

/// Whether the machine is at fault rather than the data.
fn is_outside_cause(error: &anyhow::Error) -> bool {
    use ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let mut kinds = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind);
    kinds.any(|kind| matches!(kind, StorageFull | QuotaExceeded | FileTooLarge | PermissionDenied | ReadOnlyFilesystem))
}

pub fn cannot_write(folder: &Folder, cause: &anyhow::Error) -> anyhow::Error {
    let path = folder.path().display();
    anyhow!("cannot write to {path}: {cause:#}. Nothing is lost; free some space or fix the permissions, and try again")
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
    let backed_up = super::archive::sequence_of(&folder.backup());
    let written = with_verified_copy(folder, |copy| {
        ensure!(backed_up.is_none_or(|sequence| copy.head().sequence > sequence));
        export::write_all(copy, &mut BufWriter::new(File::create(&path)?))
    });
    written.is_ok().then_some(path)
}
