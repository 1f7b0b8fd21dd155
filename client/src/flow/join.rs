//! Getting a seat over the network: at our own host, or at another.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use four_protocol::{Destination, ErrorCode, Fingerprint, GameId, Join, Name, Player, State};

use super::Screens;
use super::recorder::Recorder;
use crate::backend::{HostOptions, LocalHost};
use crate::console::Console;
use crate::full_screen::{Dialog, Row};
use crate::link::{Address, Connection, Distrust, Greeting, Route};
use crate::saved::{Identity, Pick, Purpose};
use crate::text::list;

pub const PATIENCE: Duration = Duration::from_secs(4);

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
    /// The key of the game's last host, if the player is here only because that was not found.
    pub instead_of: Option<Fingerprint>,
}

/// Another machine's host, and what the player knows of it.
pub struct Visit {
    pub address: Address,
    /// The key that it had when it was found. A game's pass goes to no other.
    pub key: Option<Fingerprint>,
    pub code: Option<String>,
}

impl<'a> Screens<'a> {
    pub(super) async fn host(&mut self, flags: HostOptions) -> Result<()> {
        let destination = self.options.table.as_ref().map(Destination::table).unwrap_or_default();
        let host = self.start_host(&flags, None)?;
        let seated = self.sit_at_own_host(host, flags, destination).await?;
        self.play_on(seated).await
    }

    pub(super) async fn join(&mut self, address: Option<Address>, watch: bool) -> Result<()> {
        let address = match address {
            Some(address) => Some(address),
            None => self.find_host(if watch { "Watch a game" } else { "Join a game" }).await?,
        };
        let Some(address) = address else { return Ok(()) };
        let table = self.options.table.as_ref().or(address.table.as_ref());
        let destination = Destination { watch, ..table.map(Destination::table).unwrap_or_default() };
        let code = self.options.code.clone().or_else(|| address.code.clone());
        let seated = self.visit(Visit { address, key: None, code }, destination).await?;
        self.play_on(seated).await
    }

    pub(super) fn start_host(&self, flags: &HostOptions, only_for: Option<GameId>) -> Result<Arc<dyn LocalHost>> {
        self.backend.host(&flags.or(&self.settings.hosting), only_for)
    }

    /// Only `flags` are remembered for resuming, so that a setting which has changed since then counts.
    pub(super) async fn sit_at_own_host(
        &mut self,
        host: Arc<dyn LocalHost>,
        flags: HostOptions,
        destination: Destination,
    ) -> Result<Option<Seated<'a>>> {
        self.sit(Route::InProcess(Arc::downgrade(&host)), None, None, Venue::Hosting(host, flags), destination).await
    }

    pub(super) async fn visit(&mut self, visit: Visit, destination: Destination) -> Result<Option<Seated<'a>>> {
        let seated =
            self.sit(Route::Network(visit.address.clone()), visit.key, visit.code, Venue::Visiting, destination);
        let seated = seated.await?;
        if seated.is_some() {
            // A folder that cannot be written is reported once the game is shown.
            _ = self.change_settings(|settings| settings.last_address = Some(visit.address.to_string()));
        }
        Ok(seated)
    }

    /// `None` if the player goes back. A question closes the connection, so that they can take any time over it.
    async fn sit(
        &mut self,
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
            let Some(mut connection) = self.connect(&route, key).await? else { return Ok(None) };
            let (name, usual) = (self.options.name.as_ref(), self.settings.player_name());
            let mut identity = match self.saved.pick_identity(&connection.hello.host, name, &usual, purpose)? {
                Pick::Taken(identity) => identity,
                Pick::Ask(names) => {
                    drop(connection);
                    let Some(chosen) = self.ask_who(names).await? else { return Ok(None) };
                    self.options.name = Some(chosen);
                    continue;
                }
            };
            // It goes with the player, if they follow their opponent to another host.
            self.options.name = Some(identity.name().clone());
            let recorder = Recorder::new(self.saved, identity.profile())?;
            let mut join = Join::new(identity.secret().clone(), identity.name(), None);
            join.destination = destination.clone();
            // An opponent who waits here has a table for the game, and its pass stands in for a code.
            let names_table =
                destination.table.as_deref().is_some_and(|table| !four_protocol::is_numbered_table(table));
            if destination.resume.is_none() && !destination.watch && !names_table {
                join.destination.resume =
                    connection.key.and_then(|key| recorder.game_awaited_at(key, &connection.hello));
            }
            join.code = code.clone().or_else(|| identity.code().map(String::from));
            join.run = getrandom::u32().ok();
            recorder.introduce(&mut join);
            let refusal = match connection.join(&join).await? {
                Ok(state) => {
                    if purpose != Purpose::Host {
                        // At worst, the player is asked for it again.
                        _ = identity.keep_code(state.code.as_deref());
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
            let prompt = self.before_game(Dialog::prompt("The code, please", refusal.to_string(), ""));
            code = self.console.enter(prompt, |code| Ok(code.split_whitespace().collect())).await?;
            match (&code, &self.console) {
                (Some(_), _) => {}
                (None, Console::Screen(_)) => return Ok(None),
                (None, Console::Lines(_)) => bail!("{refusal} Give it with --code"),
            }
        }
    }

    /// The host's key is pinned before it is told anything. `None` if the player goes back.
    async fn connect(&mut self, route: &Route, expected: Option<Fingerprint>) -> Result<Option<Connection>> {
        loop {
            let connecting = self.before_game(Dialog::menu("Connecting...", Vec::new()));
            let Some(greeting) = self.console.wait_for(connecting, Greeting::open(route, PATIENCE)).await? else {
                return Ok(None);
            };
            let greeting = greeting?;
            ensure!(expected.is_none() || greeting.key == expected, "another host has taken that address. Try again");
            let (host, key) = (greeting.hello.host.clone(), greeting.key);
            match greeting.trust(self.saved.pinned_key(&host)?, self.options.key.as_ref()) {
                Ok(connection) => {
                    if let Some(key) = key {
                        self.saved.pin(&host, key)?;
                    }
                    return Ok(Some(connection));
                }
                Err(Distrust::Changed { key }) if self.trusts_new_key().await? => self.saved.pin(&host, key)?,
                Err(distrust) => bail!(distrust),
            }
        }
    }

    async fn trusts_new_key(&mut self) -> Result<bool> {
        if self.console.is_scripted() {
            return Ok(false);
        }
        let rows = vec![
            Row::new("No", "tell it nothing").with_key('n'),
            Row::new("Yes", "its owner says it was moved or restored").with_key('y'),
        ];
        let mut dialog = Dialog::menu("Trust this host's new key?", rows);
        dialog.text.push(Distrust::EXPLANATION.into());
        Ok(self.console.choose(&mut dialog).await? == Some(1))
    }

    /// The last of `names` is a new player.
    async fn ask_who(&mut self, mut names: Vec<Name>) -> Result<Option<Name>> {
        // Piped lines are moves, and must not be taken for the answer.
        if self.console.is_scripted() {
            let saved = list(&names[..names.len() - 1], "and");
            bail!("{saved} have used this host from here. Say which you are with --name");
        }
        let detail = |place: usize| if place + 1 == names.len() { "join as a new player" } else { "resume" };
        let rows = names.iter().enumerate().map(|(place, name)| Row::new(name.to_string(), detail(place)));
        let mut dialog = self.before_game(Dialog::menu("Who are you?", rows.collect()));
        dialog.text.push("Several players have used this host from here.".into());
        Ok(self.console.choose(&mut dialog).await?.map(|row| names.swap_remove(row)))
    }
}
