//! Memories on the disk: a file for each person's game, and one for everybody's rounds, which is only appended to.
//!
//! Every write merges with what is there, so any number of terminals can share them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use four_protocol::{GameId, Name, PersonId};
use serde::{Deserialize, Serialize};

use super::folder::{Saved, json_files, read_json_lines};
use super::history::History;
use super::kept_game::KeptGame;
use super::memory::{Change, Memory, merge_copy};
use super::past_round::PastRound;
use super::profile::Profile;

pub(super) const ROUNDS: &str = "rounds.jsonl";
const GAMES: &str = "games";
const GAME_IS_LOST: &str = "That game goes on at its own host";

/// Each with the key of its profile.
type Changes = Vec<(PersonId, Change)>;

#[derive(Serialize, Deserialize)]
struct Line {
    /// The key of the profile whose round it is.
    profile: PersonId,
    #[serde(flatten)]
    round: PastRound,
}

/// The newline comes first, so that a line which a crash or an editor left unfinished spoils no other.
pub(super) fn round_lines(changes: &[(PersonId, Change)]) -> io::Result<String> {
    let mut text = String::new();
    for (profile, change) in changes {
        if let Change::Round(round) = change {
            text.push('\n');
            text += &serde_json::to_string(&Line { profile: *profile, round: (**round).clone() })?;
        }
    }
    Ok(text)
}

impl Saved {
    pub fn memory(&self, profile: &Profile) -> Result<Memory> {
        let mut memory = Memory::new(profile.key);
        for (key, change) in self.changes(&[self.read_profile(profile.key)])?.0 {
            if key == profile.key {
                memory.merge(&change);
            }
        }
        Ok(memory)
    }

    /// Of everyone who plays from this folder.
    pub fn history(&self) -> Result<History> {
        let (changes, warning) = self.changes(&self.profiles())?;
        Ok(History { warning, ..History::of(&changes) })
    }

    /// One copy of each person's games, with that person's name. The latest first.
    pub fn games(&self) -> Vec<(Name, KeptGame)> {
        let mut games = Vec::new();
        for profile in self.profiles() {
            let mut memory = Memory::new(profile.key);
            let unwritten = self.unwritten.borrow();
            let own = unwritten.iter().filter(|(key, _)| *key == profile.key).map(|(_, change)| change.clone());
            for change in self.read_copies(profile.key).chain(own) {
                memory.merge(&change);
            }
            games.extend(memory.games().into_iter().map(|game| (profile.name().clone(), game.clone())));
        }
        games.sort_by_key(|(_, game)| Reverse(game.met_at_ms));
        games
    }

    /// The ids and games of `profiles`, all rounds, and what is yet to be written. With a warning of skipped lines.
    fn changes(&self, profiles: &[Profile]) -> Result<(Changes, Option<String>)> {
        let mut changes = Vec::new();
        for profile in profiles {
            let ids = profile.record.ids.iter().map(|&id| Change::Id(id));
            changes.extend(ids.chain(self.read_copies(profile.key)).map(|change| (profile.key, change)));
        }
        let (lines, warning) = read_json_lines::<Line>(&self.path.join(ROUNDS))?;
        changes.extend(lines.into_iter().map(|line| (line.profile, Change::Round(line.round.into()))));
        changes.extend(self.unwritten.borrow().iter().cloned());
        Ok((changes, warning))
    }

    fn read_copies(&self, key: PersonId) -> impl Iterator<Item = Change> {
        let files = json_files(&self.folder_of(key).join(GAMES));
        let copies = files.filter_map(|path| self.read_json_or_warn::<Vec<KeptGame>>(&path, GAME_IS_LOST));
        copies.flatten().map(|copy| Change::Game(copy.into()))
    }

    fn game_file(&self, key: PersonId, game: GameId) -> PathBuf {
        self.folder_of(key).join(GAMES).join(format!("{game}.json"))
    }

    /// Writes `changes`, and all that could not be written before. After a failure they wait for the next call.
    pub fn keep(&self, profile: &Profile, changes: Vec<Change>) -> Result<()> {
        let mut unwritten = self.unwritten.borrow_mut();
        unwritten.extend(changes.into_iter().map(|change| (profile.key, change)));
        if unwritten.is_empty() {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.append_rounds(&unwritten).map_err(|cause| self.unwritable(&cause))?;
        unwritten.retain(|(_, change)| !matches!(change, Change::Round(_)));
        self.write_ids_and_games(&unwritten)?;
        unwritten.clear();
        Ok(())
    }

    /// All that is left to tell a player who quits.
    pub fn last_warnings(&self) -> Vec<String> {
        let mut warnings = self.take_warnings();
        if !self.unwritten.borrow().is_empty() {
            let folder = self.path.display();
            warnings.push(format!(
                "Your latest play could not be saved in {folder}. Its host has it: fix the disk, and play there again."
            ));
        }
        warnings
    }

    fn append_rounds(&self, changes: &[(PersonId, Change)]) -> io::Result<()> {
        let text = round_lines(changes)?;
        if text.is_empty() {
            return Ok(());
        }
        let path = self.path.join(ROUNDS);
        let mut file = File::options().create(true).append(true).open(&path)?;
        let length = file.metadata()?.len();
        let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_data());
        if written.is_err() {
            // A full disk leaves part of a line. Windows cannot shorten a file that is open for appending.
            File::options().write(true).open(&path)?.set_len(length)?;
        }
        written
    }

    pub(super) fn write_ids_and_games(&self, changes: &[(PersonId, Change)]) -> Result<()> {
        let mut files: BTreeMap<PathBuf, Vec<&KeptGame>> = BTreeMap::new();
        for (key, change) in changes {
            match change {
                Change::Id(id) => self.add_id(*key, *id)?,
                Change::Game(copy) => files.entry(self.game_file(*key, copy.id())).or_default().push(copy),
                Change::Round(_) => {}
            }
        }
        for (path, news) in files {
            let mut copies = self.read_json(&path, GAME_IS_LOST)?.unwrap_or_default();
            for copy in news {
                merge_copy(&mut copies, copy);
            }
            self.write_json(&path, &copies)?;
        }
        Ok(())
    }

    fn add_id(&self, key: PersonId, id: PersonId) -> Result<()> {
        let mut profile = self.read_profile(key);
        if !profile.record.ids.contains(&id) {
            profile.record.ids.push(id);
        }
        self.write_profile(&profile)
    }
}
