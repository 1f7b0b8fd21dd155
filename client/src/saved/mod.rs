//! The client's part of the data folder: each person's secrets, games and rounds, and the settings and puzzles.

mod folder;
mod history;
mod identity;
mod kept_game;
mod memory;
mod memory_files;
mod migrate;
mod past_round;
mod pin;
mod profile;
mod puzzles;
mod settings;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;
use four_protocol::{Name, PersonId, digest_of};

pub use folder::Saved;
pub use history::History;
pub use identity::{Identity, Pick, Purpose};
pub use kept_game::{KeptGame, LastPlace};
pub use memory::{Change, Memory};
pub use past_round::PastRound;
pub use pin::Pin;
pub use profile::Profile;
pub use puzzles::Progress;
pub use settings::{Activity, Settings};

impl Saved {
    /// Brings an older format up to today's.
    pub fn open(data: &Path) -> Result<Self> {
        let saved = Self::at(data);
        migrate::upgrade(&saved)?;
        Ok(saved)
    }
}

/// Takes no lock and upgrades nothing, so it works beside a running client and on a disk that is full or read-only.
pub fn read_history(data: &Path) -> Result<History> {
    let saved = Saved::at(data);
    let mut history = match migrate::history(&saved)? {
        Some(history) => history,
        None => saved.history()?,
    };
    let warnings = history.warning.take().into_iter().chain(saved.take_warnings());
    history.warning = warnings.reduce(|all, next| format!("{all} {next}"));
    Ok(history)
}

/// For someone who is known only by name, such as the second person at this keyboard.
pub fn id_by_name(name: &Name) -> PersonId {
    PersonId(digest_of(&format!("name {}", name.folded())))
}
