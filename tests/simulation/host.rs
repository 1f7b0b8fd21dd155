//! A machine that can run a lobby, and its disk, which keeps what the store would.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use four_protocol::{Fingerprint, GameId, Hello, HostId, Name, PROTOCOL};
use four_server::internals::{Admission, Finish, Game, HouseRules, Lobby, Read, Round, Save, Serial, Setup, TableId};

use crate::referee::Verdict;

/// Of every private host. Whoever is invited has it, and whoever resumes does not.
pub const CODE: &str = "123456";

#[derive(Clone, Default)]
pub struct Disk {
    pub games: BTreeMap<Serial, Game>,
    rounds: BTreeMap<(Serial, u64), Round>,
}

pub struct Host {
    /// A copy of a host has its number, and so its id and key.
    pub number: u8,
    /// Whose program runs it. `None` for `four serve`.
    pub owner: Option<usize>,
    pub disk: Disk,
    pub backup: Disk,
    pub lobby: Option<Lobby>,
    pub run: u32,
    pub jobs: VecDeque<(TableId, Job)>,
    pub frozen_until: Duration,
    pub disk_stalled_until: Duration,
    pub disk_failing_until: Duration,
}

pub enum Job {
    Save(Save, Verdict),
    Read(Read),
}

pub fn hello(host: HostId, run: u32) -> Hello {
    let (version, signs) = Default::default();
    Hello { protocol: PROTOCOL, version, host, private: false, run, local_name: None, signs }
}

pub fn setup(number: u8, run: u32, resumes: Option<GameId>) -> Setup {
    let mut seed = [number; 32];
    seed[..4].copy_from_slice(&run.to_be_bytes());
    Setup {
        hello: hello([number; 8].into(), run),
        key: Some(Fingerprint([number; 32])),
        owner_token: None,
        house: HouseRules { hints: true, rate_limits: false },
        admission: Admission { private: false, code: CODE.into() },
        private: false,
        resumes,
        seed,
    }
}

impl Host {
    pub fn new(number: u8, owner: Option<usize>, disk: Disk) -> Self {
        Self {
            number,
            owner,
            backup: disk.clone(),
            disk,
            lobby: None,
            run: 0,
            jobs: VecDeque::new(),
            frozen_until: Duration::ZERO,
            disk_stalled_until: Duration::ZERO,
            disk_failing_until: Duration::ZERO,
        }
    }

    pub fn id(&self) -> HostId {
        [self.number; 8].into()
    }

    pub fn key(&self) -> Fingerprint {
        Fingerprint([self.number; 32])
    }

    pub fn start(&mut self, run: u32, resumes: Option<GameId>) {
        self.run = run;
        self.lobby = Some(Lobby::new(self.disk.games.values().cloned().collect(), setup(self.number, run, resumes)));
    }

    pub fn is_awake(&self, now: Duration) -> bool {
        self.lobby.is_some() && self.frozen_until <= now
    }
}

impl Disk {
    pub fn at_table(&self, table: &Name) -> Option<&Game> {
        self.games.values().find(|game| game.table == *table)
    }

    pub fn past_rounds(&self, game: &Game) -> impl Iterator<Item = &Round> {
        self.rounds.range((game.serial, 0)..=(game.serial, u64::MAX)).map(|(_, round)| round)
    }

    /// Those that an export would list, with the numbers of their rounds.
    pub fn results<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = (u64, &'a Finish)> {
        self.past_rounds(game).chain([&game.round]).filter_map(|round| Some((round.number, round.result.as_ref()?)))
    }

    pub fn read(&self, read: &Read) -> Vec<Round> {
        read.numbers.iter().filter_map(|&number| self.rounds.get(&(read.game, number))).cloned().collect()
    }

    pub fn write(&mut self, save: &Save) {
        self.games.extend(save.games.iter().map(|game| (game.serial, game.clone())));
        self.rounds.extend(save.rounds.iter().map(|(serial, round)| ((*serial, round.number), round.clone())));
    }
}
