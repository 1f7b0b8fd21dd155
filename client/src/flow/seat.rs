//! Getting a seat over the network: at our own host, or at another.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use four_protocol::{Destination, ErrorCode, Fingerprint, GameId, Join, Name, Player, State};

use super::App;
use super::recorder::Recorder;
use crate::backend::{HostOptions, LocalHost};
use crate::console::Console;
use crate::full_screen::{Dialog, Row};
use crate::link::{Address, Connection, Found, Greeting, LastHost, Route};
use crate::saved::{Identity, Pick, Pin, Purpose};
use crate::text::list;

pub const PATIENCE: Duration = Duration::from_secs(4);

/// A host on the network, and what the player knows of it.
pub struct Remote {
    pub address: Address,
    /// The key that it had when it was found; a game's pass goes to no other. `None` if the player gave the address.
    pub key: Option<Fingerprint>,
    pub code: Option<String>,
}

impl From<Address> for Remote {
    fn from(address: Address) -> Self {
        Self { address, key: None, code: None }
    }
}

impl From<&Found> for Remote {
    fn from(found: &Found) -> Self {
        Self { address: found.address.clone(), key: found.key, code: None }
    }
}

/// Where a game is played.
pub enum Venue {
    Hosting(Arc<dyn LocalHost>, HostOptions),
    Visiting,
    /// `side` is the one that the player wants against the computer.
    Solo {
        _host: Arc<dyn LocalHost>,
        side: Option<Player>,
    },
}

/// A connection whose `join` was answered by `state`.
pub struct Seated<'a> {
    pub connection: Connection,
    pub route: Route,
    pub join: Join,
    pub state: State,
    pub venue: Venue,
    /// `None` in a practice, of which nothing is saved.
    pub recorder: Option<Recorder<'a>>,
    pub identity: Option<Identity>,
    pub instead_of: Option<LastHost>,
}

pub fn start_host(app: &App<'_>, flags: &HostOptions, only_for: Option<GameId>) -> Result<Arc<dyn LocalHost>> {
    app.backend.host(&flags.or(&app.settings.hosting), only_for)
}

/// Only `flags` are remembered for resuming, so that a setting which has changed since then counts.
pub async fn sit_at_own_host<'a>(
    app: &mut App<'a>,
    host: Arc<dyn LocalHost>,
    flags: HostOptions,
    destination: Destination,
) -> Result<Option<Seated<'a>>> {
    sit(app, Route::InProcess(Arc::downgrade(&host)), None, None, Venue::Hosting(host, flags), destination).await
}

pub async fn visit<'a>(app: &mut App<'a>, remote: Remote, destination: Destination) -> Result<Option<Seated<'a>>> {
    let seated =
        sit(app, Route::Network(remote.address.clone()), remote.key, remote.code, Venue::Visiting, destination);
    let seated = seated.await?;
    if seated.is_some() {
        // A folder that cannot be written is reported once the game is shown.
        _ = app.change_settings(|settings| settings.last_address = Some(remote.address.to_string()));
    }
    Ok(seated)
}

/// `None` if the player goes back. A question closes the connection, so that they can take any time over it.
async fn sit<'a>(
    app: &mut App<'a>,
    route: Route,
    key: Option<Fingerprint>,
    mut code: Option<String>,
    venue: Venue,
    destination: Destination,
) -> Result<Option<Seated<'a>>> {
    let purpose = match venue {
        Venue::Hosting(..) => Purpose::Host,
        _ if destination.watch => Purpose::Watch,
        _ => Purpose::Join,
    };
    loop {
        let Some(mut connection) = connect(app, &route, key).await? else { return Ok(None) };
        let (name, usual) = (app.options.name.as_ref(), app.settings.player_name());
        let mut identity = match app.saved.pick_identity(&connection.hello.host, name, &usual, purpose)? {
            Pick::Taken(identity) => identity,
            Pick::Ask(names) => {
                drop(connection);
                let Some(chosen) = ask_who(app, names).await? else { return Ok(None) };
                app.options.name = Some(chosen);
                continue;
            }
        };
        // It goes with the player, if they follow their opponent to another host.
        app.options.name = Some(identity.name().clone());
        let recorder = Recorder::new(app.saved, identity.profile())?;
        let mut join = Join::new(identity.secret().clone(), identity.name(), None);
        join.destination = destination.clone();
        // An opponent who waits here has a table for the game, and its pass stands in for a code.
        let names_table = destination.table.as_deref().is_some_and(|table| !four_protocol::is_numbered_table(table));
        if destination.resume.is_none() && !destination.watch && !names_table {
            join.destination.resume =
                connection.key.and_then(|key| recorder.keeper.game_awaited_at(key, &connection.hello));
        }
        join.code = code.clone().or_else(|| identity.code().map(String::from));
        join.run = getrandom::u32().ok();
        recorder.keeper.introduce(&mut join);
        let refusal = match connection.join(&join).await? {
            Ok(mut state) => {
                // So that the first board that is drawn is the latest.
                if let Some(request) = recorder.keeper.copy_to_bring_first(&join, &state) {
                    state = connection.state_after(request).await?.unwrap_or(state);
                }
                if purpose != Purpose::Host {
                    // At worst, the player is asked for it again.
                    _ = identity.keep_code(app.saved, state.code.as_deref());
                }
                let (recorder, identity) = (Some(recorder), Some(identity));
                return Ok(Some(Seated {
                    connection,
                    route,
                    join,
                    state,
                    venue,
                    recorder,
                    identity,
                    instead_of: None,
                }));
            }
            Err(refusal) if matches!(refusal.code, ErrorCode::CodeRequired | ErrorCode::WrongCode) => refusal,
            Err(refusal) => bail!(refusal),
        };
        drop((connection, identity));
        let prompt = app.before_game(Dialog::prompt("The code, please", refusal.to_string(), ""));
        code = app.console.enter(prompt, |code| Ok(code.split_whitespace().collect())).await?;
        match (&code, &app.console) {
            (Some(_), _) => {}
            (None, Console::Screen(_)) => return Ok(None),
            (None, Console::Lines(_)) => bail!("{refusal} Give it with --code"),
        }
    }
}

/// The host's key is pinned before it is told anything. `None` if the player goes back.
async fn connect(app: &mut App<'_>, route: &Route, found_key: Option<Fingerprint>) -> Result<Option<Connection>> {
    loop {
        let connecting = app.before_game(Dialog::menu("Connecting...", Vec::new()));
        let Some(greeting) = app.console.wait_for(connecting, Greeting::open(route, PATIENCE)).await? else {
            return Ok(None);
        };
        let greeting = greeting?;
        ensure!(found_key.is_none() || greeting.key == found_key, "another host has taken that address. Try again");
        let host = greeting.hello.host.clone();
        let mut pin = app.saved.pin_of(&host)?;
        // An address that the player gave, or that this folder's own host has noted, is as good as the last one.
        let own_address = app.backend.nearby_host().map(Address::from);
        if found_key.is_none() || route.address() == own_address.as_ref() {
            pin.take_if(|pin| matches!(pin, Pin::Address(_)));
        }
        match greeting.trust(pin.as_ref(), app.options.key.as_ref()) {
            Ok(connection) => {
                match connection.key {
                    Some(key) => app.saved.pin(&host, key)?,
                    // Or else anyone who stated this host's id would get its owner's secret. A full disk stops no game.
                    None if pin.is_none()
                        && let Some(key) = route.own_key() =>
                    {
                        _ = app.saved.pin(&host, key)
                    }
                    None => {}
                }
                return Ok(Some(connection));
            }
            Err(distrust) => match distrust.question() {
                Some((key, explanation)) if trusts_new_key(app, explanation).await? => app.saved.pin(&host, key)?,
                _ => bail!(distrust),
            },
        }
    }
}

async fn trusts_new_key(app: &mut App<'_>, explanation: &str) -> Result<bool> {
    if app.console.is_scripted() {
        return Ok(false);
    }
    let rows = vec![
        Row::new("No", "tell it nothing").with_key('n'),
        Row::new("Yes", "its owner says it was moved or restored").with_key('y'),
    ];
    let mut dialog = Dialog::menu("Trust this host's new key?", rows);
    dialog.text.push(explanation.into());
    Ok(app.console.choose(&mut dialog).await? == Some(1))
}

/// The last of `names` is a new player.
async fn ask_who(app: &mut App<'_>, mut names: Vec<Name>) -> Result<Option<Name>> {
    // Piped lines are moves, and must not be taken for the answer.
    if app.console.is_scripted() {
        let saved = list(&names[..names.len() - 1], "and");
        bail!("{saved} have used this host from here. Say which you are with --name");
    }
    let detail = |place: usize| if place + 1 == names.len() { "join as a new player" } else { "resume" };
    let rows = names.iter().enumerate().map(|(place, name)| Row::new(name.to_string(), detail(place)));
    let mut dialog = app.before_game(Dialog::menu("Who are you?", rows.collect()));
    dialog.text.push("Several players have used this host from here.".into());
    Ok(app.console.choose(&mut dialog).await?.map(|row| names.swap_remove(row)))
}
