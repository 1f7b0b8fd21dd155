//! Saves what comes of a game: what the person's [`Keeper`] learns, and the settings that follow from it.

use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use four_protocol::{Level, Reply, Request};

use crate::keeper::Keeper;
use crate::saved::{Activity, Profile, Saved, Settings};
use crate::session::Session;
use crate::table_view::Mode;
use crate::text::sentence;

pub struct Recorder<'a> {
    saved: &'a Saved,
    profile: Profile,
    pub keeper: Keeper,
    remembered: Option<Remembered>,
    is_failing: bool,
    warnings: Vec<String>,
}

/// What the settings take from a game.
#[derive(Clone, PartialEq)]
struct Remembered {
    activity: Option<Activity>,
    level: Option<Level>,
    muted: bool,
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl<'a> Recorder<'a> {
    pub fn new(saved: &'a Saved, profile: &Profile) -> Result<Self> {
        let keeper = Keeper::new(saved.memory(profile)?);
        Ok(Self { saved, profile: profile.clone(), keeper, remembered: None, is_failing: false, warnings: Vec::new() })
    }

    pub fn hear(&mut self, reply: &Reply) -> Vec<Request> {
        let requests = self.keeper.hear(reply, now());
        if matches!(reply, Reply::State(_) | Reply::Rounds { .. }) {
            self.save();
        }
        requests
    }

    /// Also tries again what could not be written.
    pub fn tick(&mut self) -> Vec<Request> {
        self.save();
        self.keeper.tick(now())
    }

    pub fn left(&mut self, last_heard: Instant) {
        self.keeper.left(now().saturating_sub(last_heard.elapsed()));
        self.save();
    }

    /// Writes to the settings what has changed of the game. A failure is reported once, since the game is safe at its host.
    pub fn remember(&mut self, session: &Session, activity: Option<Activity>) {
        let level = if session.view.mode == Mode::Computer { session.view.computer_level() } else { None };
        let latest = Remembered { activity, level, muted: session.muted };
        if self.remembered.as_ref() == Some(&latest) {
            return;
        }
        self.remembered = Some(latest.clone());
        let change = |settings: &mut Settings| {
            settings.reactions = !latest.muted;
            if let Some(level) = latest.level
                && let Ok(name) = session.join.name.parse()
            {
                settings.set_level(&name, level);
            }
            if let Some(activity) = latest.activity {
                settings.remember(activity);
            }
        };
        self.warnings.extend(self.saved.change_settings(change).err().as_ref().map(sentence));
    }

    /// Each is given once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.drain(..).chain(self.saved.take_warnings()).collect()
    }

    /// The game is safe at its host, so a failure stops nothing.
    fn save(&mut self) {
        let outcome = self.saved.keep(&self.profile, self.keeper.take_changes());
        match &outcome {
            Err(cause) if !self.is_failing => {
                self.warnings.push(format!("{} Your rounds are saved here as soon as that works.", sentence(cause)));
            }
            Ok(()) if self.is_failing => self.warnings.push("Your rounds are saved on this machine again.".into()),
            _ => {}
        }
        self.is_failing = outcome.is_err();
    }
}
