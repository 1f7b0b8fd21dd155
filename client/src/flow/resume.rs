//! Takes a game to where its other player is: to the host where they wait, to its last host, or to a new host here.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use four_protocol::{Destination, Fingerprint, GameId, HostId, Join, Name, Pass, Request, Resume, Watching};
use tokio::time::timeout;

use super::Screens;
use super::find::Remote;
use super::join::Seated;
use super::recorder::Recorder;
use crate::backend::HostOptions;
use crate::console::Quit;
use crate::full_screen::Dialog;
use crate::link::{Address, Distrust, Found, Link, Search, probe};
use crate::saved::{Activity, KeptGame, Pin, Saved};
use crate::session::{Exit, Session};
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

impl<'a> Screens<'a> {
    pub(super) async fn resume(&mut self, name: Name, game: KeptGame) -> Result<()> {
        self.options.name = Some(name);
        let is_own = self.last_hosting().is_some_and(|(host, _)| *host == game.place.host);
        let looking = Dialog::menu(format!("Looking for {}...", game.opponent()), Vec::new());
        let search = self.search_for(&game).best_host(&game, if is_own { TIME_TO_GLANCE } else { TIME_TO_FIND });
        let Some(found) = self.console.wait_for(looking, search).await? else { return Ok(()) };
        let seated = match found {
            Some(found) => {
                let code = if found.hello.host == game.place.host { game.place.code.clone() } else { None };
                let awaited_with = found.sign(&game.passes()).map(|(pass, _)| pass);
                self.visit_with(game.resume(true), Remote { code, ..Remote::from(&found) }, awaited_with).await?
            }
            None if is_own => self.host_for(game.resume(true), !game.place.private).await?,
            None => self.host_instead_of(self.saved.pinned_key(&game.place.host)?, game.resume(true)).await?,
        };
        self.play_on(seated).await
    }

    /// Plays at one host after another, until the player leaves.
    pub(super) async fn play_on(&mut self, mut seated: Option<Seated<'a>>) -> Result<()> {
        while let Some(here) = seated {
            let key = here.connection.key;
            let exit = self.play(here).await?;
            // It was the key of the first host.
            self.options.key = None;
            seated = match exit {
                Exit::JoinOpponent(place, game) => {
                    let remote = Remote { address: place.address, key: Some(place.key), code: None };
                    self.visit_with(Resume { yields: true, ..game }, remote, place.pass).await?
                }
                Exit::HostHere(game) => self.host_instead_of(key, Resume { yields: true, ..game }).await?,
                Exit::Home | Exit::Quit => None,
            };
        }
        Ok(())
    }

    /// Where that host will not do, the game is hosted here. `awaited_with` is the pass of an opponent who waits there.
    async fn visit_with(
        &mut self,
        game: Resume,
        remote: Remote,
        awaited_with: Option<Pass>,
    ) -> Result<Option<Seated<'a>>> {
        let game = Resume { pass: awaited_with.or(game.pass), ..game };
        let address = remote.address.clone();
        // Whoever must ask for their seat shows no sign, so an opponent who looks for one would never come to agree.
        let would_wait_in_vain = awaited_with.is_none() && game.pass.is_some();
        match self.visit(remote, destination_of(game.clone())).await {
            Ok(Some(seated)) if would_wait_in_vain && seated.state.watching == Some(Watching::MayHaveSeat) => {
                drop(seated);
                self.remark =
                    Some(format!("The host at {address} does not know this device, so the game goes on here."));
                self.host_for(game, false).await
            }
            Err(cause) if !cause.is::<Quit>() => {
                let has_said_no = cause.is::<Distrust>() && !self.console.is_scripted();
                if !has_said_no {
                    self.remark = Some(sentence(&cause.context(format!("you could not join at {address}"))));
                }
                self.host_for(game, false).await
            }
            seated => seated,
        }
    }

    /// The game goes back to the host with that key, if it returns while the player is alone.
    async fn host_instead_of(&mut self, key: Option<Fingerprint>, game: Resume) -> Result<Option<Seated<'a>>> {
        Ok(self.host_for(game, false).await?.map(|seated| Seated { instead_of: key, ..seated }))
    }

    /// Unless `as_before`, the host lets in only the opponent and whoever is invited.
    async fn host_for(&mut self, game: Resume, as_before: bool) -> Result<Option<Seated<'a>>> {
        let flags = self.last_hosting().map(|(_, flags)| flags.clone()).unwrap_or_default();
        let only_for = if as_before { None } else { Some(game.game) };
        let cause = match self.start_host(&flags, only_for) {
            Ok(host) => return self.sit_at_own_host(host, flags, destination_of(game)).await,
            Err(cause) => cause,
        };
        // Another terminal may be running this folder's host.
        let Some(address) = self.backend.nearby_host() else { return Err(cause) };
        let Some(found) = probe(address.into()).await else { return Err(cause) };
        self.visit(Remote::from(&found), destination_of(game)).await
    }

    fn last_hosting(&self) -> Option<(&HostId, &HostOptions)> {
        self.settings.recent.iter().find_map(|activity| match activity {
            Activity::Host { host, options, .. } => Some((host, options)),
            Activity::Join { .. } | Activity::Local | Activity::Computer => None,
        })
    }

    /// A player who hosts and plays on loopback only is kept off the LAN.
    fn search_for(&self, game: &KeptGame) -> GameSearch {
        let last_address = game.place.address.as_ref().and_then(|address| address.parse::<Address>().ok());
        let own_ip = self.last_hosting().and_then(|(_, flags)| flags.ip).or(self.settings.hosting.ip);
        let is_on_loopback =
            own_ip.is_some_and(|ip| ip.is_loopback()) && last_address.as_ref().is_none_or(Address::is_loopback);
        let known = self.known_addresses().into_iter().chain(last_address.clone()).collect();
        let hosts = if is_on_loopback { Search::only(known) } else { Search::start(known) };
        GameSearch { hosts, last_address, pins: self.saved.pins() }
    }
}

/// A player's wait for an absent opponent: this host shows their sign, and the link looks for the opponent's.
pub struct OpponentWait {
    /// Where the opponent may turn up, besides the hosts that announce themselves.
    known_addresses: Vec<Address>,
    /// The game whose pass the host has: it was sent, or both players have been here.
    host_has_pass_of: Option<GameId>,
}

impl OpponentWait {
    pub fn new(join: &Join, known_addresses: Vec<Address>) -> Self {
        Self { known_addresses, host_has_pass_of: join.destination.resume.as_ref().map(|resume| resume.game) }
    }

    pub fn update(&mut self, session: &mut Session, link: &mut Link, recorder: Option<&Recorder>) {
        let is_together = session.is_connected() && session.view.opponent_is_here();
        if is_together {
            link.also_look_for(None);
        }
        match session.resume().cloned() {
            Some(game) if !is_together && let Some(own) = game.pass => {
                let mut passes = recorder.map(|recorder| recorder.passes_of(game.game)).unwrap_or_default();
                passes.retain(|&pass| pass != own);
                passes.insert(0, own);
                link.look_for(passes, &self.known_addresses);
                if session.is_connected() && !session.is_asking() {
                    self.give_host_a_pass(session, game);
                }
            }
            game => {
                link.stop_looking();
                session.meeting_place = None;
                self.host_has_pass_of = game.map(|game| game.game);
            }
        }
    }

    /// The pass with which the opponent waits at another table here ranked to them. The player's own makes their sign.
    fn give_host_a_pass(&mut self, session: &mut Session, game: Resume) {
        if let Some(place) = session.meeting_place.take_if(|place| place.is_here) {
            session.ask(Request::from(destination_of(Resume { pass: place.pass, ..game })));
        } else if self.host_has_pass_of.replace(game.game) != Some(game.game) {
            session.ask(Request::from(destination_of(game)));
        }
    }
}

/// Of two who have chosen Resume at different hosts, one goes to the other.
pub fn move_to_opponent(session: &Session, saved: &Saved) -> Option<Exit> {
    let place = session.meeting_place.as_ref()?;
    if place.is_here || !place.is_better || !session.is_resuming() {
        return None;
    }
    let is_trusted = saved.pin_of(&place.host).ok()?.is_none_or(|pin| pin.fits(place.key, &place.address));
    is_trusted.then_some(Exit::JoinOpponent(Box::new(place.clone()), session.resume()?.clone()))
}

fn destination_of(game: Resume) -> Destination {
    Destination { resume: Some(game), ..Destination::default() }
}
