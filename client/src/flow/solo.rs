//! Games on this machine alone: at one keyboard, or against the computer, for the record or for practice.

use std::sync::Arc;

use anyhow::Result;
use four_protocol::{Destination, Join, Level, Name, Partner, Player};

use super::recorder::Recorder;
use super::seat::{PATIENCE, Seated, Venue};
use super::{App, game_loop};
use crate::link::{Greeting, Route};
use crate::saved::{Activity, id_by_name};

pub const KEYBOARD_TABLE: &str = "here";
/// The solo host opens no port, so these need not be secret.
const SECRET: [u8; 16] = *b"at the keyboard.";
const PARTNERS_SECRET: [u8; 16] = *b"and beside them.";

pub async fn play_here(app: &mut App<'_>, partner: Option<Name>) -> Result<()> {
    let name = partner.unwrap_or_else(|| app.settings.partner_name());
    let partner = Partner { secret: PARTNERS_SECRET.into(), player: Some(id_by_name(&name)), name };
    // Each start of a practice gets a new table.
    let table = app.options.from.is_none().then(|| KEYBOARD_TABLE.into());
    play_solo(app, Activity::Local, Destination { table, ..Destination::default() }, Some(partner), None).await
}

pub async fn play_computer(app: &mut App<'_>, level: Option<Level>, side: Option<Player>) -> Result<()> {
    let destination = Destination {
        computer: Some(level.unwrap_or(app.settings.level_of(&app.my_name()))),
        computer_starts: side == Some(Player::TWO),
        ..Destination::default()
    };
    play_solo(app, Activity::Computer, destination, None, side).await
}

async fn play_solo(
    app: &mut App<'_>,
    activity: Activity,
    destination: Destination,
    partner: Option<Partner>,
    side: Option<Player>,
) -> Result<()> {
    let name = app.my_name();
    let mut join = Join { partner, ..Join::new(SECRET.into(), &name, None) };
    join.destination = Destination { from: app.options.from.clone(), ..destination };
    let is_practice = join.destination.from.is_some();
    let host = if is_practice { app.backend.scratch()? } else { app.backend.solo()? };
    let mut recorder = None;
    if !is_practice {
        app.change_settings(|settings| settings.remember(activity))?;
        recorder.insert(Recorder::new(app.saved, &app.saved.profile(&name)?)?).keeper.introduce(&mut join);
    }
    let route = Route::InProcess(Arc::downgrade(&host));
    let mut connection = Greeting::open(&route, PATIENCE).await?.trust(None, None)?;
    let state = connection.join(&join).await??;
    let venue = Venue::Solo { _host: host, side };
    game_loop::play(app, Seated { connection, route, join, state, venue, recorder, identity: None, instead_of: None })
        .await?;
    Ok(())
}
