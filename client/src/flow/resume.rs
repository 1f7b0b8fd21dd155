//! Takes a game to where its other player is: to the host where they wait, to its last host, or to a new host here.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use four_protocol::{Destination, Fingerprint, GameId, HostId, Join, Name, Request, Resume};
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
enum Lead {
    OpponentWaits,
    LastHost,
    /// One of those, but the player must be asked whether to trust it.
    Untrusted,
}

impl GameSearch {
    async fn best_host(mut self, game: &KeptGame, patience: Duration) -> Option<Found> {
        let mut best = None;
        let until_trusted = async {
            while best.as_ref().is_none_or(|(lead, _)| *lead == Lead::Untrusted) {
                let hosts = self.hosts.next().await;
                let leads = hosts.into_iter().filter_map(|found| Some((self.lead(&found, game)?, found)));
                best = leads.min_by(|(one, _), (other, _)| one.cmp(other));
            }
        };
        _ = timeout(patience, until_trusted).await;
        best.map(|(_, found)| found)
    }

    fn lead(&self, found: &Found, game: &KeptGame) -> Option<Lead> {
        let has_sign = found.sign(&game.passes()).is_some();
        let has_the_id = found.hello.host == game.place.host;
        // Anyone can state an id, so without the pinned key only the address speaks for a host.
        let is_where_it_was = has_the_id && self.last_address.as_ref() == Some(&found.address);
        let fits = |pin: &Pin| found.key.is_some_and(|key| pin.fits(key, &found.address));
        match self.pins.get(&found.hello.host).map(fits) {
            Some(false) => (has_sign || is_where_it_was).then_some(Lead::Untrusted),
            _ if has_sign => Some(Lead::OpponentWaits),
            Some(true) => has_the_id.then_some(Lead::LastHost),
            None => is_where_it_was.then_some(Lead::LastHost),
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
                let pass = found.sign(&game.passes()).map(|(pass, _)| pass).or(game.pass());
self.visit_with(Resume { pass, ..game.resume(true) }, Remote { code, ..Remote::from(&found) }).await?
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
                Exit::JoinOpponent(sighting, game) => {
                    let remote = Remote { address: sighting.address, key: Some(sighting.key), code: None };
                    self.visit_with(Resume { yields: true, pass: sighting.pass.or(game.pass), ..game }, remote).await?
                }
                Exit::HostHere(game) => self.host_instead_of(key, Resume { yields: true, ..game }).await?,
                Exit::Home | Exit::Quit => None,
            };
        }
        Ok(())
    }

    /// Where that host will not do, the game is hosted here.
    async fn visit_with(&mut self, game: Resume, remote: Remote) -> Result<Option<Seated<'a>>> {
        let address = remote.address.clone();
        match self.visit(remote, destination_of(game.clone())).await {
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

/// Whoever waits at a table for their opponent looks for them at other hosts, and shows at this one that they wait.
pub struct OpponentLookout {
    /// Where the opponent may turn up, besides the hosts that announce themselves.
    known_addresses: Vec<Address>,
    /// The host needs to be told no more about this game: it has the pass, or both players have been here.
    introduced: Option<GameId>,
}

impl OpponentLookout {
    pub fn new(join: &Join, known_addresses: Vec<Address>) -> Self {
        Self { known_addresses, introduced: join.destination.resume.as_ref().map(|resume| resume.game) }
    }

    pub fn update(&mut self, session: &mut Session, link: &mut Link, recorder: Option<&Recorder>) {
        let resume = session.resume().cloned();
        let is_waiting = !session.is_connected() || !session.view.opponent_is_here();
        let pass = if is_waiting { resume.as_ref().and_then(|resume| resume.pass) } else { None };
        let game = resume.as_ref().map(|resume| resume.game);
        let mut passes = Vec::from_iter(pass);
        if let (Some(own), Some(game), Some(recorder)) = (pass, game, recorder) {
            passes.extend(recorder.passes_of(game).into_iter().filter(|&other| other != own));
        }
        link.look_for(passes, self.known_addresses.clone());
        if pass.is_none() {
            session.sighting = None;
            self.introduced = game;
            if !is_waiting {
                link.also_look_for(None);
            }
        } else if !session.is_connected() || session.is_asking() {
            // It is tried again at the next look.
        } else if let Some(sighting) = session.sighting.take_if(|sighting| sighting.is_here) {
            let resume = resume.map(|resume| Resume { pass: sighting.pass, ..resume });
            session.ask(Request::from(Destination { resume, ..Destination::default() }));
        } else if self.introduced != game {
            self.introduced = game;
            session.ask(Request::from(Destination { resume, ..Destination::default() }));
        }
    }
}

/// Of two who have chosen Resume at different hosts, one goes to the other.
pub fn move_to_opponent(session: &Session, saved: &Saved) -> Option<Exit> {
    let sighting = session.sighting.as_ref()?;
    if sighting.is_here || !sighting.outranks || !session.is_resuming() {
        return None;
    }
    let is_trusted = saved.pin_of(&sighting.host).ok()?.is_none_or(|pin| pin.fits(sighting.key, &sighting.address));
    is_trusted.then_some(Exit::JoinOpponent(Box::new(sighting.clone()), session.resume()?.clone()))
}

fn destination_of(game: Resume) -> Destination {
    Destination { resume: Some(game), ..Destination::default() }
}
