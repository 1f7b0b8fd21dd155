//! The games on disk. No other folder names sled.

mod admission;
mod archive;
mod archive_check;
mod backup;
mod checkpoint;
mod commit;
mod db;
mod entries;
mod export;
mod files;
mod folder;
mod head;
mod import;
mod install;
mod migrate;
mod offline;
mod record;
mod recovery;
mod writer;

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};

pub use admission::Admission;
pub use commit::Store;
pub use folder::{Folder, Part};
pub use import::{Imported, check_archive, import};
pub use offline::{Freed, export, free_seats};
pub use writer::{Report, Writer};

/// Turns a panic into an error. `work` must leave nothing half changed that is used after one.
fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(anyhow!("a bug in four: {message}"))
    })
}

#[cfg(test)]
mod tests;
