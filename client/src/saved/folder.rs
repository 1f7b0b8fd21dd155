//! The folder itself, and how its files are read and written.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use encoding_rs::UTF_8;
use four_protocol::PersonId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::memory::Change;
use crate::text::{count, sentence};

pub(super) const FORMAT: u32 = 3;
const MOST_SET_ASIDE: usize = 1000;

pub struct Saved {
    pub(super) path: PathBuf,
    /// What the disk has not taken yet, with the key of its profile, the oldest first.
    pub(super) unwritten: RefCell<Vec<(PersonId, Change)>>,
    warnings: RefCell<Vec<String>>,
}

impl Saved {
    pub(super) fn at(data: &Path) -> Self {
        Self { path: data.join("client"), unwritten: RefCell::default(), warnings: RefCell::default() }
    }

    /// `None` if the folder does not say. A newer format is an error.
    pub(super) fn format(&self) -> Result<Option<u32>> {
        let Some(format) = self.read_json(&self.path.join("format"), "It is written anew")? else { return Ok(None) };
        ensure!(
            format <= FORMAT,
            "{} was written by a newer version of four (format {format}; this one reads up to {FORMAT}). Upgrade four to open it",
            self.path.display()
        );
        Ok(Some(format))
    }

    /// What the player should know about files that could not be read. Each is given once.
    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    /// Makes the folder if need be, and keeps other clients from writing until the file is dropped.
    pub(super) fn lock(&self) -> Result<File> {
        let lock = self.lock_in_any_format()?;
        if !self.path.join("format").exists() {
            self.write_format()?;
        }
        Ok(lock)
    }

    pub(super) fn lock_in_any_format(&self) -> Result<File> {
        let locked = || {
            create_private_folder(&self.path)?;
            let lock = open_lock(&self.path.join("lock"))?;
            lock.lock()?;
            Ok(lock)
        };
        locked().map_err(|cause| self.unwritable(&cause))
    }

    pub(super) fn write_format(&self) -> Result<()> {
        self.write_json(&self.path.join("format"), &FORMAT)
    }

    pub(super) fn write_json(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        write_text(path, &(serde_json::to_string_pretty(value)? + "\n")).map_err(|cause| self.unwritable(&cause))
    }

    pub(super) fn unwritable(&self, cause: &io::Error) -> anyhow::Error {
        // tempfile adds its own path to the message, which helps nobody.
        anyhow!(
            "cannot write to {}: {}. Fix that, or choose another data folder with --data DIR",
            self.path.display(),
            cause.kind()
        )
    }

    /// A file that makes no sense is set aside and counts as missing. `consequence` tells the player what that means.
    pub(super) fn read_json<T: DeserializeOwned>(&self, path: &Path, consequence: &str) -> Result<Option<T>> {
        let Some(text) = read_text(path)? else { return Ok(None) };
        let cause = match serde_json::from_str(&text) {
            Ok(value) => return Ok(Some(value)),
            Err(_) if text.trim().is_empty() => "it is empty".into(),
            Err(cause) => cause.to_string(),
        };
        let aside = set_aside(path).map_err(|error| self.unwritable(&error))?;
        let name = aside.file_name().unwrap_or_default().display();
        self.warn(format!("{} could not be read ({cause}), and is kept as {name}. {consequence}.", path.display()));
        Ok(None)
    }

    /// The same, where one file that cannot be opened must not stop the rest.
    pub(super) fn read_json_or_warn<T: DeserializeOwned>(&self, path: &Path, consequence: &str) -> Option<T> {
        self.read_json(path, consequence).unwrap_or_else(|cause| {
            self.warn(sentence(&cause));
            None
        })
    }

    pub(super) fn warn(&self, warning: String) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..=MOST_SET_ASIDE).map(|number| path.with_added_extension(format!("damaged-{number}")));
    let aside = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    match fs::rename(path, &aside) {
        // Another terminal was first.
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(aside),
        renamed => renamed.map(|()| aside),
    }
}

/// Each new folder is made durable in its parent, or a power cut could take the files inside with it.
fn create_private_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    let path = std::path::absolute(path)?;
    let parent = path.parent().ok_or(ErrorKind::NotFound)?;
    create_private_folder(parent)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&path)?;
    sync_folder(parent)
}

/// Windows locks only a file that is open for reading or writing, and not one that is only appended to.
pub(super) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).read(true).append(true).open(path)
}

/// In the order of their names. Hidden files, such as those that macOS leaves on a USB stick, are none of ours.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn json_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "json"))
}

/// A file with one value on each line, and a warning if some lines had to be skipped.
pub(super) fn read_json_lines<T: DeserializeOwned>(path: &Path) -> Result<(Vec<T>, Option<String>)> {
    let text = read_text(path)?.unwrap_or_default().replace("\r\n", "\n");
    let mut values = Vec::new();
    let mut unreadable = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(value) => values.push(value),
            Err(_) => unreadable.push(number),
        }
    }
    let warning = unreadable.first().map(|first: &u64| {
        let lines = count(unreadable.len() as u64, "unreadable line");
        format!("Skipped {lines} of {}; the first is line {first}.", path.display())
    });
    Ok((values, warning))
}

/// The text of a file as any editor may have saved it; `None` if there is no such file.
pub(super) fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(UTF_8.decode(&bytes).0.into_owned())),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(cause) => Err(anyhow!(
            "cannot read {}: {cause}. Fix that, or choose another data folder with --data DIR",
            path.display()
        )),
    }
}

/// Replaces the file whole and durably, and makes its folder if need be. Only its owner may read it.
pub(super) fn write_text(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    create_private_folder(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    sync_folder(folder)
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_makes_no_sense_is_kept_aside_and_reported_once() {
        let data = tempfile::tempdir().unwrap();
        let saved = Saved::at(data.path());
        let path = data.path().join("settings.json");
        for (text, aside) in [("", "settings.json.damaged-1"), ("{\"na", "settings.json.damaged-2")] {
            fs::write(&path, text).unwrap();
            assert_eq!(saved.read_json::<u32>(&path, "So").unwrap(), None);
            assert_eq!(saved.read_json::<u32>(&path, "So").unwrap(), None);
            assert_eq!(fs::read_to_string(data.path().join(aside)).unwrap(), text);
            assert!(matches!(&saved.take_warnings()[..], [warning] if warning.contains(aside)));
        }
    }
}
