//! Saves what comes of a game: what the person's [`Keeper`] learns, and the settings that follow from it.

use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use four_protocol::{
    CarriedGame, Fingerprint, GameId, Hello, HostId, Join, Level, Pass, Reply, Request, Resume, Sign, State,
};

use crate::keeper::Keeper;
use crate::saved::{Activity, History, KeptGame, Profile, Saved, Settings};
use crate::session::Session;
use crate::table_view::Mode;
use crate::text::sentence;

pub struct Recorder<'a> {
    saved: &'a Saved,
    profile: Profile,
    keeper: Keeper,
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

    pub fn introduce(&self, join: &mut Join) {
        self.keeper.introduce(join);
    }

    pub fn joined(&mut self, host: HostId, address: Option<String>, join: &Join) {
        self.keeper.joined(host, address, join);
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

    pub fn offerable(&self, state: &State) -> Vec<CarriedGame> {
        self.keeper.offerable(state)
    }

    /// The newest first.
    pub fn passes_of(&self, game: GameId) -> Vec<Pass> {
        self.keeper.memory().game(game).map(KeptGame::passes).unwrap_or_default()
    }

    /// The latest game whose opponent waits at the host that has this key.
    pub fn game_awaited_at(&self, key: Fingerprint, hello: &Hello) -> Option<Resume> {
        self.keeper.memory().games().into_iter().find_map(|game| {
            let (pass, _) = Sign::among(&hello.signs, key, &game.passes())?;
            Some(Resume { pass: Some(pass), ..game.resume(false) })
        })
    }

    /// For someone who has resumed a game alone, at a table that is empty or has an older board.
    pub fn copy_to_bring_first(&self, join: &Join, state: &State) -> Option<Request> {
        let copy = self.keeper.memory().game(join.destination.resume.as_ref()?.game)?;
        let is_alone = !state.seat(state.you?.other())?.online;
        let is_needed = state.behind && state.game == copy.id() && state.offer.is_none();
        (is_alone && is_needed).then(|| Request::Continue { rev: state.rev, game: copy.carried().into() })
    }

    pub fn answers_offer(&self, state: &State) -> bool {
        self.keeper.answers_offer(state)
    }

    pub fn is_busy(&self) -> bool {
        self.keeper.is_busy()
    }

    pub fn history(&self) -> History {
        self.saved.history().unwrap_or_default()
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
