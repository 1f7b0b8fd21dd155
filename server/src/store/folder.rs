//! One part of the data folder: its lock, its format version, where its files are, how a store is swapped,
//! and the private code.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::files;
use crate::lobby::Admission;

pub const FORMAT: u32 = 3;
pub const STORE: &str = "store";
pub const BACKUP: &str = "backup.jsonl";
/// Holds a whole store and its backup, which are about to take the place of the present ones.
const INCOMING: &str = "incoming";
/// In there, the present ones on their way out.
const OUTGOING: &str = "replaced";
const KEY_FILE: &str = "key.pem";
const FORMAT_FILE: &str = "format";
const FORMAT_PREFIX: &str = "four store, format ";
/// Windows frees the locks of a killed process only after a while.
const TIME_TO_COME_FREE: Duration = if cfg!(windows) { Duration::from_secs(1) } else { Duration::ZERO };

/// Which store of a data folder is meant. Each has its own lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Games over the network.
    Host,
    /// Games at one keyboard and against the computer.
    Solo,
}

impl Part {
    fn path(self, data: &Path) -> PathBuf {
        data.join(if self == Self::Host { "host" } else { "solo" })
    }

    /// Where the host of this part said that it listens. After a crash it may no longer be there.
    pub fn last_address(self, data: &Path) -> Option<SocketAddr> {
        fs::read_to_string(self.path(data).join("address")).ok()?.parse().ok()
    }

    /// The host's key, which is no part of the store: exports leave it out, and imports leave it alone.
    pub fn key_file(self, data: &Path) -> PathBuf {
        self.path(data).join(KEY_FILE)
    }
}

/// Holds the part's lock for as long as it lives.
pub struct Folder {
    path: PathBuf,
    part: Part,
    lock: File,
}

impl Folder {
    pub fn lock(data: &Path, part: Part) -> Result<Self> {
        let path = part.path(data);
        let unwritable = |cause: io::Error| {
            anyhow!(
                "cannot write to the data folder {}: {cause}. Fix that, or choose another with --data DIR",
                data.display()
            )
        };
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map_err(unwritable)?;
        // Windows cannot lock a file that is open only for appending.
        let lock =
            File::options().create(true).truncate(false).write(true).open(path.join("lock")).map_err(unwritable)?;
        match files::lock(&lock, TIME_TO_COME_FREE) {
            Ok(()) => {}
            Err(TryLockError::Error(cause)) => return Err(unwritable(cause)),
            Err(TryLockError::WouldBlock) => {
                let holder = match (part, part.last_address(data)) {
                    (Part::Host, Some(address)) => {
                        format!("the host on port {} (`four join` reaches it)", address.port())
                    }
                    (Part::Host, None) => "another `four`".into(),
                    (Part::Solo, _) => "another `four local` or `four play`".into(),
                };
                bail!(
                    "the data folder {} is in use by {holder}. Stop that first, or choose another with --data DIR",
                    data.display()
                );
            }
        }
        let folder = Self { path, part, lock };
        if let Ok(format) = folder.format()
            && format > FORMAT
        {
            bail!(
                "{} was written by a newer version of four (format {format}; this one reads up to {FORMAT}). Upgrade four to open it",
                folder.path.display()
            );
        }
        folder.finish_swap().map_err(unwritable)?;
        Ok(folder)
    }

    pub fn part(&self) -> Part {
        self.part
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn store(&self) -> PathBuf {
        self.path.join(STORE)
    }

    pub fn sled(&self) -> PathBuf {
        self.store().join("sled")
    }

    pub fn backup(&self) -> PathBuf {
        self.path.join(BACKUP)
    }

    pub fn key_file(&self) -> PathBuf {
        self.path.join(KEY_FILE)
    }

    /// A path for work in progress, cleared of whatever an interrupted run left there.
    pub fn scratch(&self) -> io::Result<PathBuf> {
        let path = self.path.join("scratch");
        files::remove_tree(&path)?;
        Ok(path)
    }

    /// A backup without a store is damage, not a first start.
    pub fn is_unused(&self) -> bool {
        !self.store().exists() && !self.backup().exists()
    }

    pub fn format(&self) -> Result<u32> {
        let text = fs::read_to_string(self.path.join(FORMAT_FILE)).context("its format file is unreadable")?;
        let format = text.trim().strip_prefix(FORMAT_PREFIX).and_then(|number| number.parse().ok());
        format.filter(|&format| format > 0).context("its format file is unreadable")
    }

    /// Makes the store and the backup in `built` this folder's. Returns where the previous ones now are, if any.
    pub(super) fn swap_in(&self, built: &Path) -> io::Result<Option<PathBuf>> {
        let format_file = self.path.join(FORMAT_FILE);
        // With its format, what is put aside is a whole folder, which the version that wrote it can open.
        if !self.is_unused() && format_file.is_file() {
            fs::create_dir(built.join(OUTGOING))?;
            fs::copy(&format_file, built.join(OUTGOING).join(FORMAT_FILE))?;
        }
        files::sync_tree(built)?;
        // Before the swap, so that no older program plays on in a store that is about to go.
        files::replace_file(&format_file, format!("{FORMAT_PREFIX}{FORMAT}\n").as_bytes())?;
        files::sync(&self.path)?;
        // The part's folder and the data folder may both be new. A parent that we may not open was there before.
        for parent in self.path.ancestors().skip(1).take(2) {
            _ = files::sync(parent);
        }
        // This is the step that counts. After a crash, whoever takes the lock next does the rest.
        files::rename_durably(built, &self.path.join(INCOMING))?;
        self.finish_swap()
    }

    fn finish_swap(&self) -> io::Result<Option<PathBuf>> {
        let incoming = self.path.join(INCOMING);
        if !incoming.try_exists()? {
            return Ok(None);
        }
        let outgoing = incoming.join(OUTGOING);
        for name in [STORE, BACKUP] {
            let (new, place) = (incoming.join(name), self.path.join(name));
            if new.try_exists()? {
                if place.try_exists()? {
                    fs::create_dir_all(&outgoing)?;
                    files::rename_durably(&place, &outgoing.join(name))?;
                }
                files::rename_durably(&new, &place)?;
            }
        }
        let mut aside = None;
        if outgoing.try_exists()? {
            let mut places = (1..).map(|number| self.path.join(format!("replaced-{number}")));
            let place = places.find(|place| !place.exists()).unwrap_or_default();
            files::rename_durably(&outgoing, &place)?;
            aside = Some(place);
        }
        files::remove_tree(&incoming)?;
        Ok(aside)
    }

    /// Lets other programs on this machine find the host. Losing that is no reason not to start.
    pub fn publish_address(&self, address: SocketAddr) {
        if let Err(cause) = fs::write(self.path.join("address"), address.to_string()) {
            tracing::warn!("cannot note the host's address: {cause}");
        }
    }

    pub(super) fn is_private(&self) -> Result<bool> {
        let marker = self.private_marker();
        marker.try_exists().with_context(|| format!("cannot read {}", marker.display()))
    }

    /// Makes a code if there is none. On a full disk that code lasts only until the host stops.
    pub fn admission(&self) -> Result<Admission> {
        let private = self.is_private()?;
        let saved = fs::read_to_string(self.code_file()).unwrap_or_default().trim().to_string();
        if saved.len() == 6 && saved.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Admission { private, code: saved });
        }
        let code = format!("{:06}", getrandom::u64()? % 1_000_000);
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
        files::sync(&self.path)?;
        self.write_code(&admission.code)
    }

    fn write_code(&self, code: &str) -> io::Result<()> {
        let mut file = File::options().create(true).truncate(false).write(true).open(self.code_file())?;
        file.write_all(code.as_bytes())?;
        file.set_len(code.len() as u64)?;
        file.sync_all()?;
        files::sync(&self.path)
    }

    fn code_file(&self) -> PathBuf {
        self.path.join("code")
    }

    fn private_marker(&self) -> PathBuf {
        self.path.join("private")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_file(self.path.join("address"));
        files::unlock(&self.lock);
    }
}
