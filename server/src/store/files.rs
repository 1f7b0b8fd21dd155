//! Durable writes, locks, copies and checksums of files and folders.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// How long a file may stay in the hands of a virus scanner or an indexer.
const TIME_FOR_SCANNERS: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// Repeats `attempt` while it fails in a way that `will_pass`, and `patience` lasts.
fn retry<E>(
    patience: Duration,
    will_pass: impl Fn(&E) -> bool,
    mut attempt: impl FnMut() -> Result<(), E>,
) -> Result<(), E> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(cause) if will_pass(&cause) && start.elapsed() < patience => thread::sleep(RETRY_INTERVAL),
            outcome => return outcome,
        }
    }
}

/// Windows will not rename or remove what a scanner has open, nor the folder around it.
fn is_held_by_scanner(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const FOLDER_NOT_EMPTY: i32 = 145;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | FOLDER_NOT_EMPTY))
}

pub fn rename(from: &Path, to: &Path, patience: Duration) -> io::Result<()> {
    retry(patience, is_held_by_scanner, || fs::rename(from, to))
}

/// The rename is on the disk before any that follows.
pub fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    rename(from, to, TIME_FOR_SCANNERS)?;
    [to, from].into_iter().filter_map(Path::parent).try_for_each(sync)
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    retry(TIME_FOR_SCANNERS, is_held_by_scanner, || fs::remove_file(path))
}

/// A folder that is not there counts as removed.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    match retry(TIME_FOR_SCANNERS, is_held_by_scanner, || fs::remove_dir_all(root)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut file = File::create(&draft)?;
    file.write_all(contents)?;
    file.sync_all()?;
    drop(file);
    rename(&draft, path, TIME_FOR_SCANNERS)
}

pub fn lock(file: &File, patience: Duration) -> Result<(), TryLockError> {
    retry(patience, |cause| matches!(cause, TryLockError::WouldBlock), || file.try_lock())
}

/// For a file that is about to be closed. That unlocks it too, but Windows may take its time.
pub fn unlock(file: &File) {
    // This fails under Wine.
    _ = file.unlock();
}

/// The caller closes `file` afterwards.
pub fn wait_until_unlocked(file: &File, patience: Duration) -> io::Result<()> {
    lock(file, patience).map_err(|cause| match cause {
        TryLockError::Error(cause) => cause,
        TryLockError::WouldBlock => io::Error::new(io::ErrorKind::ResourceBusy, "another program has its files open"),
    })?;
    unlock(file);
    Ok(())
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
        // Windows has no documented way to sync a folder. NTFS journals its entries.
        return if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) };
    }
    // Windows syncs only a file that is open for writing.
    File::options().write(true).open(path)?.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails with each of `errors` in turn, and then works. Returns the outcome and the number of attempts.
    fn attempts(errors: &[&'static str], patience: Duration) -> (Result<(), &'static str>, usize) {
        let mut count = 0;
        let attempt = || {
            count += 1;
            errors.get(count - 1).map_or(Ok(()), |&error| Err(error))
        };
        let outcome = retry(patience, |&error| error == "held", attempt);
        (outcome, count)
    }

    #[test]
    fn only_a_passing_failure_is_retried_and_not_for_ever() {
        assert_eq!(attempts(&["held", "held"], TIME_FOR_SCANNERS), (Ok(()), 3));
        assert_eq!(attempts(&["held", "full"], TIME_FOR_SCANNERS), (Err("full"), 2));
        assert_eq!(attempts(&["held", "held"], Duration::ZERO), (Err("held"), 1));
    }

    #[cfg(windows)]
    #[test]
    fn a_rename_outwaits_a_scanner() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let (draft, path) = (folder.path().join("draft"), folder.path().join("final"));
        fs::write(&draft, "moves").unwrap();
        let scanner = File::options().read(true).share_mode(0).open(&draft).unwrap();
        assert!(is_held_by_scanner(&rename(&draft, &path, Duration::ZERO).unwrap_err()));
        thread::scope(|scope| {
            let renaming = scope.spawn(|| rename(&draft, &path, TIME_FOR_SCANNERS));
            // The delay is the fault: a scanner that is slow to let go.
            thread::sleep(Duration::from_millis(100));
            drop(scanner);
            renaming.join().unwrap().unwrap();
        });
        assert_eq!(fs::read_to_string(path).unwrap(), "moves");
    }
}
