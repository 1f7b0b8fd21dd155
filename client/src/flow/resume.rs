//! Takes a game to where its other player is: to the host where they wait, to its last host, or to a new host here.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use four_protocol::{Destination, HostId, Name, Pass, Resume, Watching};
use tokio::time::timeout;

use super::seat::{Remote, Seated};
use super::{App, game_loop, seat};
use crate::backend::HostOptions;
use crate::console::Quit;
use crate::full_screen::Dialog;
use crate::link::{Address, Distrust, Found, LastHost, Search, probe};
use crate::saved::{Activity, KeptGame, Pin, Settings};
use crate::session::Exit;
use crate::text::sentence;

/// After this the game is hosted here. The search goes on from there, so a slow answer costs only time.
const TIME_TO_FIND: Duration = Duration::from_millis(1500);
/// The same for a game that was hosted here, whose opponent is seldom elsewhere.
const TIME_TO_GLANCE: Duration = Duration::from_millis(500);

struct GameSearch {
    hosts: Search,
    last_address: Option<Address>,
    pins: HashMap<HostId, Pin>,
}

/// Why a game should go on at a host, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Preference {
    OpponentWaits,
    LastHost,
    /// One of those, but the player must be asked whether to trust it.
    Untrusted,
}

impl GameSearch {
    async fn best_host(mut self, game: &KeptGame, patience: Duration) -> Option<Found> {
        let mut best = None;
        let until_trusted = async {
            while best.as_ref().is_none_or(|(preference, _)| *preference == Preference::Untrusted) {
                let hosts = self.hosts.next().await;
                let ranked = hosts.into_iter().filter_map(|found| Some((self.preference(&found, game)?, found)));
                best = ranked.min_by(|(one, _), (other, _)| one.cmp(other));
            }
        };
        _ = timeout(patience, until_trusted).await;
        best.map(|(_, found)| found)
    }

    fn preference(&self, found: &Found, game: &KeptGame) -> Option<Preference> {
        let has_sign = found.sign(&game.passes()).is_some();
        let has_the_id = found.hello.host == game.place.host;
        // Anyone can state an id, so without the pinned key only the address speaks for a host.
        let is_where_it_was = has_the_id && self.last_address.as_ref() == Some(&found.address);
        let fits = |pin: &Pin| found.key.is_some_and(|key| pin.fits(key, &found.address));
        match self.pins.get(&found.hello.host).map(fits) {
            Some(false) => (has_sign || is_where_it_was).then_some(Preference::Untrusted),
            _ if has_sign => Some(Preference::OpponentWaits),
            Some(true) => has_the_id.then_some(Preference::LastHost),
            None => is_where_it_was.then_some(Preference::LastHost),
        }
    }
}

pub async fn resume(app: &mut App<'_>, name: Name, game: KeptGame) -> Result<()> {
    app.options.name = Some(name);
    let is_own = last_hosting(&app.settings).is_some_and(|(host, _)| *host == game.place.host);
    let looking = Dialog::menu(format!("Looking for {}...", game.opponent()), Vec::new());
    let search = search_for(app, &game).best_host(&game, if is_own { TIME_TO_GLANCE } else { TIME_TO_FIND });
    let Some(found) = app.console.wait_for(looking, search).await? else { return Ok(()) };
    let seated = match found {
        Some(found) => {
            let code = if found.hello.host == game.place.host { game.place.code.clone() } else { None };
            let awaited_with = found.sign(&game.passes()).map(|(pass, _)| pass);
            visit_with(app, game.resume(true), Remote { code, ..Remote::from(&found) }, awaited_with).await?
        }
        None if is_own => host_for(app, game.resume(true), !game.place.private).await?,
        None => host_instead_of(app, game.place.host.clone(), game.resume(true)).await?,
    };
    play_on(app, seated).await
}

/// Plays at one host after another, until the player leaves.
pub async fn play_on<'a>(app: &mut App<'a>, mut seated: Option<Seated<'a>>) -> Result<()> {
    while let Some(here) = seated {
        let last = here.connection.hello.host.clone();
        let exit = game_loop::play(app, here).await?;
        // It was the key of the first host.
        app.options.key = None;
        seated = match exit {
            Exit::JoinOpponent(place, game) => {
                let remote = Remote { address: place.address, key: Some(place.key), code: None };
                visit_with(app, Resume { yields: true, ..game }, remote, place.pass).await?
            }
            Exit::HostHere(game) => host_instead_of(app, last, Resume { yields: true, ..game }).await?,
            Exit::Home | Exit::Quit => None,
        };
    }
    Ok(())
}

/// Where that host will not do, the game is hosted here. `awaited_with` is the pass of an opponent who waits there.
async fn visit_with<'a>(
    app: &mut App<'a>,
    game: Resume,
    remote: Remote,
    awaited_with: Option<Pass>,
) -> Result<Option<Seated<'a>>> {
    let game = Resume { pass: awaited_with.or(game.pass), ..game };
    let address = remote.address.clone();
    // Whoever must ask for their seat shows no sign, so an opponent who looks for one would never come to agree.
    let would_wait_in_vain = awaited_with.is_none() && game.pass.is_some();
    match seat::visit(app, remote, Destination::from(game.clone())).await {
        Ok(Some(seated)) if would_wait_in_vain && seated.state.watching == Some(Watching::MayHaveSeat) => {
            drop(seated);
            app.remark = Some(format!("The host at {address} does not know this device, so the game goes on here."));
            host_for(app, game, false).await
        }
        Err(cause) if !cause.is::<Quit>() => {
            let has_said_no = cause.is::<Distrust>() && !app.console.is_scripted();
            if !has_said_no {
                app.remark = Some(sentence(&cause.context(format!("you could not join at {address}"))));
            }
            host_for(app, game, false).await
        }
        seated => seated,
    }
}

/// The game goes back to its `last` host, if that returns while the player is alone.
async fn host_instead_of<'a>(app: &mut App<'a>, last: HostId, game: Resume) -> Result<Option<Seated<'a>>> {
    let last = LastHost { game: game.game, key: app.saved.pinned_key(&last)?, id: last };
    Ok(host_for(app, game, false).await?.map(|seated| Seated { instead_of: Some(last), ..seated }))
}

/// Unless `as_before`, the host lets in only the opponent and whoever is invited.
async fn host_for<'a>(app: &mut App<'a>, game: Resume, as_before: bool) -> Result<Option<Seated<'a>>> {
    let flags = last_hosting(&app.settings).map(|(_, flags)| flags.clone()).unwrap_or_default();
    let only_for = if as_before { None } else { Some(game.game) };
    let cause = match seat::start_host(app, &flags, only_for) {
        Ok(host) => return seat::sit_at_own_host(app, host, flags, Destination::from(game)).await,
        Err(cause) => cause,
    };
    // Another terminal may be running this folder's host.
    let Some(address) = app.backend.nearby_host() else { return Err(cause) };
    let Some(found) = probe(address.into()).await else { return Err(cause) };
    seat::visit(app, Remote::from(&found), Destination::from(game)).await
}

fn last_hosting(settings: &Settings) -> Option<(&HostId, &HostOptions)> {
    settings.recent.iter().find_map(|activity| match activity {
        Activity::Host { host, options, .. } => Some((host, options)),
        Activity::Join { .. } | Activity::Local | Activity::Computer => None,
    })
}

/// A player who hosts and plays on loopback only is kept off the LAN.
fn search_for(app: &App<'_>, game: &KeptGame) -> GameSearch {
    let last_address = game.place.address.as_ref().and_then(|address| address.parse::<Address>().ok());
    let own_ip = last_hosting(&app.settings).and_then(|(_, flags)| flags.ip).or(app.settings.hosting.ip);
    let is_on_loopback =
        own_ip.is_some_and(|ip| ip.is_loopback()) && last_address.as_ref().is_none_or(Address::is_loopback);
    let known = app.known_addresses().into_iter().chain(last_address.clone()).collect();
    let hosts = if is_on_loopback { Search::only(known) } else { Search::start(known) };
    GameSearch { hosts, last_address, pins: app.saved.pins() }
}
