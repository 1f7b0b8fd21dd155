//! One part of the data folder: its lock, its format version and where its files are.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

pub const FORMAT: u32 = 1;
const FORMAT_PREFIX: &str = "four store, format ";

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
}

/// Holds the part's lock for as long as it lives.
pub struct Folder {
    path: PathBuf,
    part: Part,
    _lock: File,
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
        let lock = File::options().create(true).append(true).open(path.join("lock")).map_err(unwritable)?;
        match lock.try_lock() {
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
        let folder = Self { path, part, _lock: lock };
        if let Some(format) = folder.format().filter(|&format| format > FORMAT) {
            bail!(
                "{} was written by a newer version of four (format {format}; this one reads up to {FORMAT}). Upgrade four to open it",
                folder.path.display()
            );
        }
        Ok(folder)
    }

    pub fn part(&self) -> Part {
        self.part
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn store(&self) -> PathBuf {
        self.path.join("store")
    }

    pub fn sled(&self) -> PathBuf {
        self.store().join("sled")
    }

    pub fn backup(&self) -> PathBuf {
        self.path.join("backup.jsonl")
    }

    /// A path for work in progress, cleared of whatever an interrupted run left there.
    pub fn scratch(&self) -> io::Result<PathBuf> {
        let path = self.path.join("scratch");
        match fs::remove_dir_all(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ => Ok(path),
        }
    }

    /// A backup without a store is damage, not a first start.
    pub fn is_unused(&self) -> bool {
        !self.store().exists() && !self.backup().exists()
    }

    pub fn format(&self) -> Option<u32> {
        fs::read_to_string(self.path.join("format")).ok()?.trim().strip_prefix(FORMAT_PREFIX)?.parse().ok()
    }

    pub fn write_format(&self) -> io::Result<()> {
        replace_file(&self.path.join("format"), format!("{FORMAT_PREFIX}{FORMAT}\n").as_bytes())
    }

    /// Lets other programs on this machine find the host. Losing that is no reason not to start.
    pub fn publish_address(&self, address: SocketAddr) {
        if let Err(cause) = fs::write(self.path.join("address"), address.to_string()) {
            tracing::warn!("cannot note the host's address: {cause}");
        }
    }

    /// The six digits that newcomers to a private host give. They are kept, so that watchers outlast a restart.
    pub fn private_code(&self) -> Result<String> {
        let path = self.path.join("code");
        let saved = fs::read_to_string(&path).unwrap_or_default().trim().to_string();
        if saved.len() == 6 && saved.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(saved);
        }
        let code = format!("{:06}", getrandom::u64().map_err(io::Error::from)? % 1_000_000);
        replace_file(&path, code.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(code)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_file(self.path.join("address"));
    }
}

fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut file = File::create(&draft)?;
    file.write_all(contents)?;
    file.sync_all()?;
    fs::rename(draft, path)
}

/// The files below `root`, in a fixed order.
fn files_below(root: &Path) -> impl Iterator<Item = io::Result<walkdir::DirEntry>> {
    walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| Ok(entry?))
}

pub fn checksum(root: &Path) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    for entry in files_below(root) {
        let entry = entry?;
        if entry.file_type().is_file() {
            hasher.update(entry.file_name().as_encoded_bytes());
            let mut reader = BufReader::with_capacity(128 * 1024, File::open(entry.path())?);
            while let chunk @ [_, ..] = reader.fill_buf()? {
                hasher.update(chunk);
                let length = chunk.len();
                reader.consume(length);
            }
        }
    }
    Ok(hasher.finalize())
}

pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for entry in files_below(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// sled syncs neither its configuration nor its folders.
pub fn sync_tree(root: &Path) -> io::Result<()> {
    files_below(root).try_for_each(|entry| sync(entry?.path()))
}

pub fn sync(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        // Windows cannot open a folder, and journals its entries by itself.
        return if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) };
    }
    File::options().write(true).open(path)?.sync_all()
}
