//! Whom the host lets in. The owner's choice and the code outlast a restart.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::files;
use super::folder::Folder;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Admission {
    pub private: bool,
    /// Six digits, which newcomers to a private host give.
    pub code: String,
}

impl Admission {
    pub fn new_code() -> Result<String> {
        Ok(format!("{:06}", getrandom::u64()? % 1_000_000))
    }
}

impl Folder {
    /// Makes a code if there is none. On a full disk that code lasts only until the host stops.
    pub fn admission(&self) -> Result<Admission> {
        let marker = self.private_marker();
        let private = marker.try_exists().with_context(|| format!("cannot read {}", marker.display()))?;
        let saved = fs::read_to_string(self.code_file()).unwrap_or_default().trim().to_string();
        if saved.len() == 6 && saved.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Admission { private, code: saved });
        }
        let code = Admission::new_code()?;
        if let Err(cause) = self.write_code(&code) {
            tracing::warn!("cannot write {}: {cause}", self.code_file().display());
        }
        Ok(Admission { private, code })
    }

    /// Needs no new space where a code is stored already, so that a full disk does not bring an old code back.
    pub(super) fn keep_admission(&self, admission: &Admission) -> io::Result<()> {
        let marker = self.private_marker();
        if admission.private {
            File::create(marker)?;
        } else if marker.try_exists()? {
            files::remove_file(&marker)?;
        }
        files::sync(self.path())?;
        self.write_code(&admission.code)
    }

    fn write_code(&self, code: &str) -> io::Result<()> {
        let mut file = File::options().create(true).truncate(false).write(true).open(self.code_file())?;
        file.write_all(code.as_bytes())?;
        file.set_len(code.len() as u64)?;
        file.sync_all()?;
        files::sync(self.path())
    }

    fn code_file(&self) -> PathBuf {
        self.path().join("code")
    }

    fn private_marker(&self) -> PathBuf {
        self.path().join("private")
    }
}
