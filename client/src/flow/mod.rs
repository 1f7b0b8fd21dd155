//! The way from screen to screen. This is where the link, the console and the saved files meet.

mod coach;
mod game_io;
mod game_loop;
mod history;
mod home;
mod host_or_join;
mod level_advice;
mod opponent_wait;
mod practice;
mod recorder;
mod resume;
mod seat;
mod settings;
mod solo;
mod study_loop;

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::Result;
use four_protocol::{DEFAULT_PORT, Level, Moves, Name, Player, Terms, Text};

use crate::backend::{Backend, HostOptions};
use crate::console::{Console, Quit};
use crate::full_screen::Dialog;
use crate::link::{Address, KeyPrefix};
use crate::saved::{Activity, Saved, Settings};
use crate::study::Round;

/// What the player asked for.
#[derive(Clone, Debug)]
pub enum Start {
    Home,
    Host(HostOptions),
    /// Without an address, finds hosts on the LAN.
    Join(Option<Address>),
    Watch(Option<Address>),
    Local {
        partner: Option<Name>,
    },
    /// What is left out stays as it was last time.
    Computer {
        level: Option<Level>,
        seat: Option<Player>,
    },
    /// The round that this player finished last.
    ReviewLatest,
    Review(Moves),
    /// Sets of puzzles.
    Practice,
}

/// The flags of the command line.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub data: PathBuf,
    pub plain: bool,
    pub no_animation: bool,
    pub name: Option<Name>,
    pub table: Option<Name>,
    pub code: Option<String>,
    /// The key that the host must have.
    pub key: Option<KeyPrefix>,
    /// To play on, or to offer.
    pub terms: Option<Terms>,
    /// A legal position to practise from, at this keyboard or against the computer.
    pub from: Option<Moves>,
    /// A review in lines takes commands also from a pipe.
    pub step: bool,
}

/// Runs until the player quits. Dropping the future restores the terminal and stops any host that it started.
pub async fn run(start: Start, options: Options, backend: &dyn Backend) -> Result<()> {
    let saved = Saved::open(&options.data)?;
    let settings = saved.settings()?;
    let has_home = matches!(start, Start::Home);
    let mut console = Console::new(options.plain || settings.plain);
    console.apply(&settings);
    let mut app = App { console, backend, options, saved: &saved, settings, has_home, remark: None };
    // It holds the state of every screen, which each caller would otherwise copy on the stack.
    let outcome = Box::pin(app.open(start)).await;
    let unsaid = app.saved.last_warnings();
    drop(app);
    for warning in unsaid {
        _ = writeln!(io::stderr(), "four: {}", Text::from(warning));
    }
    match outcome {
        Err(error) if error.is::<Quit>() => Ok(()),
        outcome => outcome,
    }
}

/// What all screens share.
struct App<'a> {
    console: Console,
    backend: &'a dyn Backend,
    options: Options,
    saved: &'a Saved,
    settings: Settings,
    /// The player started at the home screen, and can go back there.
    has_home: bool,
    /// To tell the player when the next game opens.
    remark: Option<String>,
}

impl App<'_> {
    async fn open(&mut self, start: Start) -> Result<()> {
        let plays = !matches!(start, Start::Practice | Start::ReviewLatest | Start::Review { .. });
        if plays {
            settings::ask_for_missing_name(self).await?;
        }
        match start {
            Start::Home => home::show(self).await,
            Start::Host(options) => host_or_join::host(self, options).await,
            Start::Join(address) => host_or_join::join(self, address, false).await,
            Start::Watch(address) => host_or_join::join(self, address, true).await,
            Start::Local { partner } => solo::play_here(self, partner).await,
            Start::Computer { level, seat } => solo::play_computer(self, level, seat).await,
            Start::Practice => practice::practise(self).await,
            Start::ReviewLatest => history::review_latest(self).await,
            Start::Review(moves) => study_loop::review(self, Round::of_moves(moves)).await,
        }
    }

    /// A dialog that comes before a game has only the home screen behind it, if that.
    fn before_game(&self, dialog: Dialog) -> Dialog {
        Dialog { is_outermost: !self.has_home, ..dialog }
    }

    fn my_name(&self) -> Name {
        self.options.name.clone().unwrap_or_else(|| self.settings.player_name())
    }

    fn has_animation(&self) -> bool {
        self.settings.animation && !self.options.no_animation
    }

    fn addresses_on_this_machine(&self) -> Vec<Address> {
        let usual = SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT));
        self.backend.nearby_host().into_iter().chain([usual]).map(Address::from).collect()
    }

    /// Where a host may be that does not announce itself.
    fn known_addresses(&self) -> Vec<Address> {
        let last = self.last_address().and_then(|address| address.parse().ok());
        self.addresses_on_this_machine().into_iter().chain(last).collect()
    }

    /// Settings of format 1 have it only as something to resume.
    fn last_address(&self) -> Option<String> {
        let visited = |activity: &Activity| {
            if let Activity::Join { address, .. } = activity { Some(address.clone()) } else { None }
        };
        self.settings.last_address.clone().or_else(|| self.settings.recent.iter().find_map(visited))
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        self.settings = self.saved.change_settings(change)?;
        Ok(())
    }
}
