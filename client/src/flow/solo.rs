//! Games on this machine alone: at one keyboard, or against the computer, for the record or for practice.

use std::sync::Arc;

use anyhow::Result;
use four_protocol::{Destination, Join, Level, Name, Partner, Player};

use super::Screens;
use super::join::{PATIENCE, Seated, Venue};
use super::recorder::Recorder;
use crate::link::{Greeting, Route};
use crate::saved::{Activity, PastRound, id_by_name};
use crate::session::{News, Session, Tone};
use crate::text::table;

pub const KEYBOARD_TABLE: &str = "here";
/// The solo host opens no port, so these need not be secret.
const SECRET: [u8; 16] = *b"at the keyboard.";
const PARTNERS_SECRET: [u8; 16] = *b"and beside them.";
/// So many wins or losses in a row show that the level does not suit the player.
const TELLING_STREAK: usize = 3;

impl Screens<'_> {
    pub(super) async fn play_here(&mut self, partner: Option<Name>) -> Result<()> {
        let name = partner.unwrap_or_else(|| self.settings.partner_name());
        let partner = Partner { secret: PARTNERS_SECRET.into(), player: Some(id_by_name(&name)), name };
        // Each start of a practice gets a new table.
        let table = self.options.from.is_none().then(|| KEYBOARD_TABLE.into());
        self.play_solo(Activity::Local, Destination { table, ..Destination::default() }, Some(partner), None).await
    }

    pub(super) async fn play_computer(&mut self, level: Option<Level>, side: Option<Player>) -> Result<()> {
        let destination = Destination {
            computer: Some(level.unwrap_or(self.settings.level_of(&self.my_name()))),
            computer_starts: side == Some(Player::TWO),
            ..Destination::default()
        };
        self.play_solo(Activity::Computer, destination, None, side).await
    }

    async fn play_solo(
        &mut self,
        activity: Activity,
        destination: Destination,
        partner: Option<Partner>,
        side: Option<Player>,
    ) -> Result<()> {
        let name = self.my_name();
        let mut join = Join { partner, ..Join::new(SECRET.into(), &name, None) };
        join.destination = Destination { from: self.options.from.clone(), ..destination };
        let is_practice = join.destination.from.is_some();
        let host = if is_practice { self.backend.scratch()? } else { self.backend.solo()? };
        let mut recorder = None;
        if !is_practice {
            self.change_settings(|settings| settings.remember(activity))?;
            recorder.insert(Recorder::new(self.saved, &self.saved.profile(&name)?)?).introduce(&mut join);
        }
        let route = Route::InProcess(Arc::downgrade(&host));
        let mut connection = Greeting::open(&route, PATIENCE).await?.trust(None, None)?;
        let state = connection.join(&join).await??;
        let venue = Venue::Solo { _host: host, side };
        self.play(Seated { connection, route, join, state, venue, recorder, identity: None, instead_of: None }).await?;
        Ok(())
    }
}

/// Suggests another level after a streak of wins or losses against the computer.
#[derive(Default)]
pub struct LevelAdvice {
    /// The table and `rev` of the last result that was looked at.
    last_result: Option<(Name, u64)>,
}

impl LevelAdvice {
    /// `None` unless a round has just ended. `recorder` must have saved it.
    pub fn after_round(&mut self, session: &Session, recorder: &Recorder) -> Option<News> {
        let (state, level) = (session.state(), session.view.computer_level()?);
        let result = Some((state.table.clone(), state.rev));
        if !state.is_over() || session.view.found_over || self.last_result == result {
            return None;
        }
        self.last_result = result;

        let rounds = recorder.history().rounds;
        let last = rounds.last()?;
        let is_won = |round: &PastRound| Some(round.winner? == round.you?);
        let has_won = is_won(last)?;
        let here = rounds.iter().rev().filter(|round| round.host == last.host && round.table == last.table);
        let streak = here.take_while(|round| is_won(round) == Some(has_won)).count();
        if streak < TELLING_STREAK {
            return None;
        }
        let other = Level::new(level.number()?.checked_add_signed(if has_won { 1 } else { -1 })?)?;
        Some(News::new(Tone::Other, table::other_level(streak, has_won, other, session.detail)))
    }
}
