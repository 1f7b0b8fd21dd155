//! The people who play from this folder. Each has a folder of their own, and is found by name.

use std::path::PathBuf;

use anyhow::Result;
use four_protocol::{Name, PersonId};
use serde::{Deserialize, Serialize};

use super::folder::{Saved, entries};

const PEOPLE: &str = "people";
const FILE: &str = "profile.json";

#[derive(Clone, Debug)]
pub struct Profile {
    /// The id that it began with, which names its folder for good.
    pub(super) key: PersonId,
    pub(super) record: ProfileRecord,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ProfileRecord {
    pub name: Name,
    /// The last is today's. A person gets another when a host lets this device into their seat.
    pub ids: Vec<PersonId>,
}

impl Profile {
    pub(super) fn new(id: PersonId, name: Name) -> Self {
        Self { key: id, record: ProfileRecord { name, ids: vec![id] } }
    }

    pub fn name(&self) -> &Name {
        &self.record.name
    }
}

/// Names that people would call the same are the same. Where two were saved apart, each is found by its exact spelling.
pub(super) fn named<'a, T>(all: &'a [T], name: &Name, name_of: impl Fn(&T) -> &Name) -> Option<&'a T> {
    all.iter().find(|one| name_of(one) == name).or_else(|| all.iter().find(|one| name_of(one).is_same_as(name)))
}

impl Saved {
    pub(super) fn folder_of(&self, key: PersonId) -> PathBuf {
        self.path.join(PEOPLE).join(key.to_string())
    }

    /// In the order of their names.
    pub(super) fn profiles(&self) -> Vec<Profile> {
        let folders = entries(&self.path.join(PEOPLE));
        let keys = folders.iter().filter_map(|folder| folder.file_name()?.to_str()?.parse().ok());
        let mut profiles: Vec<Profile> = keys.map(|key| self.read_profile(key)).collect();
        profiles.sort_by(|a, b| a.name().cmp(b.name()));
        profiles
    }

    /// Without its record a profile lacks only its name, and keeps its seats and games.
    pub(super) fn read_profile(&self, key: PersonId) -> Profile {
        let name = Name::fitted("Player", &format!(" {}", key.0 % 1000));
        let consequence = format!("That player's seats and games are now under the name {name}");
        match self.read_json_or_warn(&self.folder_of(key).join(FILE), &consequence) {
            Some(record) => Profile { key, record },
            None => Profile::new(key, name),
        }
    }

    pub(super) fn write_profile(&self, profile: &Profile) -> Result<()> {
        self.write_json(&self.folder_of(profile.key).join(FILE), &profile.record)
    }

    /// Every id that the person of this name has had. It makes no profile.
    pub fn ids_of(&self, name: &Name) -> Vec<PersonId> {
        named(&self.profiles(), name, Profile::name).map(|profile| profile.record.ids.clone()).unwrap_or_default()
    }

    /// The profile with this name, which is made if it is new.
    pub fn profile(&self, name: &Name) -> Result<Profile> {
        let _lock = self.lock()?;
        self.find_or_make_profile(name)
    }

    pub(super) fn find_or_make_profile(&self, name: &Name) -> Result<Profile> {
        if let Some(profile) = named(&self.profiles(), name, Profile::name) {
            return Ok(profile.clone());
        }
        let profile = Profile::new(PersonId(getrandom::u64()?), name.clone());
        self.write_profile(&profile)?;
        Ok(profile)
    }

    /// A person who changes their name keeps all that they have.
    pub fn rename_player(&self, from: &Name, to: &Name) -> Result<()> {
        self.rename_profile(from, to)?;
        self.change_progress(|progress| progress.rename(from, to)).map(drop)
    }

    /// The name of another profile stays that profile's.
    fn rename_profile(&self, from: &Name, to: &Name) -> Result<()> {
        let _lock = self.lock()?;
        let profiles = self.profiles();
        let Some(mut profile) = named(&profiles, from, Profile::name).cloned() else { return Ok(()) };
        if named(&profiles, to, Profile::name).is_some_and(|other| other.key != profile.key) {
            return Ok(());
        }
        profile.record.name = to.clone();
        self.write_profile(&profile)
    }
}
