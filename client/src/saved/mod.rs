//! The client's part of the data folder: identities, settings and finished rounds.

mod history;
mod identity;
mod settings;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
pub use history::{History, PastRound, read_history};
pub use identity::{Identity, Pick, Purpose};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use settings::{Activity, Settings};

const FORMAT: u32 = 1;

pub struct Saved {
    path: PathBuf,
}

impl Saved {
    /// Writes nothing.
    pub fn open(data: &Path) -> Result<Self> {
        let saved = Self { path: data.join("client") };
        let format = read_json(&saved.path.join("format"), "Delete that file")?.unwrap_or(FORMAT);
        ensure!(
            format <= FORMAT,
            "{} was written by a newer version of four (format {format}; this one reads up to {FORMAT}). Upgrade four to open it",
            saved.path.display()
        );
        Ok(saved)
    }

    /// Makes the folder if need be, and keeps other clients from writing until the file is dropped.
    fn lock(&self) -> Result<File> {
        let locked = || {
            create_private_folder(&self.path)?;
            let lock = open_lock(&self.path.join("lock"))?;
            lock.lock()?;
            if !self.path.join("format").exists() {
                write_json(&self.path.join("format"), &FORMAT)?;
            }
            Ok(lock)
        };
        locked().map_err(|cause| self.unwritable(&cause))
    }

    fn unwritable(&self, cause: &io::Error) -> anyhow::Error {
        // tempfile adds its own path to the message, which helps nobody.
        anyhow!(
            "cannot write to {}: {}. Fix that, or choose another data folder with --data DIR",
            self.path.display(),
            cause.kind()
        )
    }
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).read(true).append(true).open(path)
}

/// The text of a file as any editor may have saved it; `None` if there is no such file.
fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(cause) => Err(anyhow!(
            "cannot read {}: {cause}. Fix that, or choose another data folder with --data DIR",
            path.display()
        )),
    }
}

fn read_json<T: DeserializeOwned>(path: &Path, way_out: &str) -> Result<Option<T>> {
    let parse = |text: String| {
        serde_json::from_str(&text).map_err(|cause| anyhow!("{} is damaged: {cause}. {way_out}", path.display()))
    };
    read_text(path)?.map(parse).transpose()
}

/// Replaces the file whole and durably. Only its owner may read it.
fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", serde_json::to_string_pretty(value)?)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
