//! What the player has chosen, and what there is to resume.

use std::collections::BTreeMap;
use std::mem::discriminant;

use anyhow::Result;
use four_protocol::{HostId, Level, Name};
use serde::{Deserialize, Serialize};

use super::folder::Saved;
use crate::backend::HostOptions;

const FILE: &str = "settings.json";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `None` is the login name.
    pub name: Option<Name>,
    /// The second player at this keyboard.
    pub partner: Option<Name>,
    /// For hosting and joining from the home screen.
    pub table: Option<Name>,
    pub hosting: HostOptions,
    /// The usual player's.
    level: Level,
    /// Those of other names, in small letters.
    other_levels: BTreeMap<String, Level>,
    pub animation: bool,
    pub bell: bool,
    pub reactions: bool,
    pub plain: bool,
    /// The full screen draws with ASCII only.
    pub ascii: bool,
    pub mouse: bool,
    /// The opponent sees which column this player aims at.
    pub shares_aim: bool,
    /// Of the host that was joined last, for networks that block discovery.
    pub last_address: Option<String>,
    /// The latest of each kind, the newest first.
    pub recent: Vec<Activity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Activity {
    Host { options: HostOptions, host: HostId, name: Name, opponent: Option<Name> },
    Join { address: String, host: HostId, name: Name, opponent: Option<Name> },
    Local,
    Computer,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: None,
            partner: None,
            table: None,
            hosting: HostOptions::default(),
            level: Level::AUTO,
            other_levels: BTreeMap::new(),
            animation: true,
            bell: true,
            reactions: true,
            plain: false,
            ascii: false,
            mouse: true,
            shares_aim: true,
            last_address: None,
            recent: Vec::new(),
        }
    }
}

impl Settings {
    /// The one at which `name` last played the computer. A new name starts at auto.
    pub fn level_of(&self, name: &Name) -> Level {
        if name.is_same_as(&self.player_name()) {
            return self.level;
        }
        self.other_levels.get(&name.to_lowercase()).copied().unwrap_or(Level::AUTO)
    }

    pub fn set_level(&mut self, name: &Name, level: Level) {
        if name.is_same_as(&self.player_name()) {
            self.level = level;
        } else {
            self.other_levels.insert(name.to_lowercase(), level);
        }
    }

    pub fn player_name(&self) -> Name {
        self.known_name().unwrap_or_else(|| Name::fitted("Player", ""))
    }

    /// The name that the player chose, or else a login name that will do.
    pub fn known_name(&self) -> Option<Name> {
        let logins = ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(|variable| std::env::var(variable).ok());
        let mut names = logins.filter(|login| !login.trim().is_empty()).map(|login| Name::fitted(&login, ""));
        self.name.clone().or_else(|| names.find(Name::is_visible))
    }

    pub fn partner_name(&self) -> Name {
        self.partner.clone().unwrap_or_else(|| Name::fitted("Guest", ""))
    }

    /// `None` is the login name.
    pub fn rename_player(&mut self, name: Option<Name>) {
        let old = self.player_name();
        self.name = name;
        let new = self.player_name();
        for activity in &mut self.recent {
            if let Activity::Host { name, .. } | Activity::Join { name, .. } = activity
                && *name == old
            {
                name.clone_from(&new);
            }
        }
    }

    pub fn remember(&mut self, activity: Activity) {
        self.recent.retain(|earlier| discriminant(earlier) != discriminant(&activity));
        self.recent.insert(0, activity);
    }
}

impl Saved {
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.read_json(&self.path.join(FILE), "The default settings apply")?.unwrap_or_default())
    }

    /// Starts from what is on the disk, since another terminal may have changed it.
    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<Settings> {
        let _lock = self.lock()?;
        let before = self.settings()?;
        let mut settings = before.clone();
        change(&mut settings);
        if settings != before {
            self.write_json(&self.path.join(FILE), &settings)?;
        }
        Ok(settings)
    }
}
