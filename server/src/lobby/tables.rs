//! The tables, and the indexes that find one by its name, its game or its people.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::ops::{Index, IndexMut};
use std::time::Duration;

use four_protocol::{GameId, Name, Pass, PersonId};
use sha2::{Digest, Sha256};

use super::jobs::DiskJob;
use crate::game::{Device, Game, Holder, Seat, Serial};
use crate::table::{Change, ConnId, HouseRules, Table};

pub type TableId = usize;
pub type SeatAt = (TableId, Seat);

pub const MAX_TABLES: usize = 100_000;

pub struct Tables {
    slots: Vec<Slot>,
    house: HouseRules,
    pub dice: Dice,
    by_folded_name: HashMap<String, TableId>,
    /// A store of format 1 may hold both `den` and `Den`. All but one of them are found here, by their exact names.
    lookalikes: HashMap<Name, TableId>,
    /// The hashes of each table's [`IndexKey`]s. Two keys may share a hash, so what is found is checked.
    by_key: BTreeSet<(u64, TableId)>,
    hasher: RandomState,
    /// Where a player is.
    pub with_player: BTreeSet<TableId>,
    /// Where a player is, or is just sitting down, opposite a free seat.
    pub with_open_seat: BTreeSet<TableId>,
    pub with_sign: BTreeSet<TableId>,
    /// The highest of any game.
    last_played: u64,
    last_serial: Serial,
}

pub struct Slot {
    table: Table,
    pub job: Option<DiskJob>,
    /// For the job to end.
    pub waiting: Vec<ConnId>,
    pub alarm: Option<Duration>,
    /// When a player last left it, in this run.
    pub left_at: Option<Duration>,
}

#[derive(Hash)]
enum IndexKey<'a> {
    Game(GameId),
    Device(Device),
    /// This and the next only for a game that is played.
    Person(PersonId),
    FoldedName(&'a str),
}

/// Numbers that nobody can foresee without the seed.
pub struct Dice {
    seed: [u8; 32],
    rolls: u64,
}

impl Dice {
    pub fn number(&mut self) -> u64 {
        u128::from_be_bytes(self.pass().0) as u64
    }

    pub fn pass(&mut self) -> Pass {
        self.rolls += 1;
        let digest = Sha256::new().chain_update(self.seed).chain_update(self.rolls.to_be_bytes()).finalize();
        Pass(std::array::from_fn(|place| digest[place]))
    }
}

impl Index<TableId> for Tables {
    type Output = Table;

    fn index(&self, id: TableId) -> &Table {
        &self.slots[id].table
    }
}

impl IndexMut<TableId> for Tables {
    fn index_mut(&mut self, id: TableId) -> &mut Table {
        &mut self.slots[id].table
    }
}

pub fn include(set: &mut BTreeSet<TableId>, id: TableId, belongs: bool) {
    if belongs {
        set.insert(id);
    } else {
        set.remove(&id);
    }
}

impl Tables {
    pub fn new(games: Vec<Game>, house: HouseRules, seed: [u8; 32]) -> Self {
        let mut tables = Self {
            slots: Vec::with_capacity(games.len()),
            house,
            dice: Dice { seed, rolls: 0 },
            by_folded_name: HashMap::with_capacity(games.len()),
            lookalikes: HashMap::new(),
            by_key: BTreeSet::new(),
            hasher: RandomState::new(),
            with_player: BTreeSet::new(),
            with_open_seat: BTreeSet::new(),
            with_sign: BTreeSet::new(),
            last_played: games.iter().map(|game| game.last_played).max().unwrap_or(0),
            last_serial: games.iter().map(|game| game.serial).max().unwrap_or(0),
        };
        for game in games {
            tables.add(game);
        }
        tables.by_key = (0..tables.count()).flat_map(|id| tables.keys_of(id)).collect();
        tables
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn slot(&mut self, id: TableId) -> &mut Slot {
        &mut self.slots[id]
    }

    pub fn is_busy(&self, id: TableId) -> bool {
        self.slots[id].job.is_some()
    }

    pub fn next_last_played(&mut self) -> u64 {
        self.last_played = self.last_played.saturating_add(1);
        self.last_played
    }

    /// Makes up what is not given.
    pub fn open(&mut self, name: Option<Name>, game: Option<GameId>) -> TableId {
        self.last_serial += 1;
        let game = game.unwrap_or_else(|| GameId(self.dice.number()));
        let id = self.add(Game::new(self.last_serial, game, name.unwrap_or_else(|| self.unused_name())));
        self.by_key.extend(self.keys_of(id));
        id
    }

    fn add(&mut self, game: Game) -> TableId {
        let id = self.slots.len();
        if *self.by_folded_name.entry(game.table.folded()).or_insert(id) != id {
            self.lookalikes.insert(game.table.clone(), id);
        }
        let table = Table::new(game, self.house, self.dice.number());
        self.slots.push(Slot { table, job: None, waiting: Vec::new(), alarm: None, left_at: None });
        id
    }

    /// Returns a connection that has lost its seat by it.
    pub fn commit(
        &mut self,
        id: TableId,
        mut change: Change,
        kept_at: Option<TableId>,
        time: Duration,
    ) -> Option<ConnId> {
        if let (Some(kept_at), Some(game)) = (kept_at, change.displaced.take()) {
            let table = Table::new(*game, self.house, self.dice.number());
            self.rekeying(kept_at, |reserved| *reserved = table);
        }
        let (old, new) = (self[id].game(), &change.game);
        if (old.id, &old.seats, old.is_played()) == (new.id, &new.seats, new.is_played()) {
            return self[id].commit(change, time);
        }
        self.rekeying(id, |table| table.commit(change, time))
    }

    fn rekeying<T>(&mut self, id: TableId, change: impl FnOnce(&mut Table) -> T) -> T {
        for key in self.keys_of(id) {
            self.by_key.remove(&key);
        }
        let outcome = change(&mut self[id]);
        self.by_key.extend(self.keys_of(id));
        outcome
    }

    fn keys_of(&self, id: TableId) -> Vec<(u64, TableId)> {
        let game = self[id].game();
        let mut keys = Vec::new();
        let mut add = |key: IndexKey| keys.push((self.hasher.hash_one(key), id));
        add(IndexKey::Game(game.id));
        for (_, holder) in game.holders() {
            holder.devices().iter().for_each(|&device| add(IndexKey::Device(device)));
            if game.is_played() {
                add(IndexKey::Person(holder.person));
                add(IndexKey::FoldedName(&holder.name.folded()));
            }
        }
        keys
    }

    /// To be called when a table's people may have changed.
    pub fn reindex(&mut self, id: TableId) {
        let Slot { table, job, .. } = &self.slots[id];
        // Someone who is just sitting down already counts, so that two who come at once meet.
        let has_open_seat = match job {
            Some(DiskJob::Save(saving)) if saving.change.seats_someone() && !saving.change.game.is_full() => true,
            _ => table.has_player() && !table.game().is_full(),
        };
        include(&mut self.with_open_seat, id, has_open_seat);
        include(&mut self.with_player, id, table.has_player());
        include(&mut self.with_sign, id, table.sign().is_some());
    }

    pub fn renew_pass(&mut self, id: TableId) {
        self.slots[id].table.renew_pass(|| self.dice.pass());
    }

    pub fn named(&self, name: &Name) -> Option<TableId> {
        self.lookalikes.get(name).or_else(|| self.by_folded_name.get(&name.folded())).copied()
    }

    pub fn of_game(&self, game: GameId) -> impl Iterator<Item = TableId> {
        self.with_key(IndexKey::Game(game)).filter(move |&id| self[id].game().id == game)
    }

    /// The seats of a device, the one that was played last first.
    pub fn seats_of(&self, device: Device) -> Vec<SeatAt> {
        let seats =
            self.with_key(IndexKey::Device(device)).filter_map(|id| Some((id, self[id].game().seat_of(device)?)));
        self.latest_first(seats.collect())
    }

    /// The seats with this id in games that are played.
    pub fn seats_of_person(&self, person: PersonId) -> impl Iterator<Item = SeatAt> {
        self.seats_where(self.with_key(IndexKey::Person(person)), move |holder| holder.person == person)
    }

    /// The seats with this name in games that are played.
    pub fn seats_named(&self, name: &Name) -> impl Iterator<Item = SeatAt> {
        self.seats_where(self.with_key(IndexKey::FoldedName(&name.folded())), |holder| holder.name.is_same_as(name))
    }

    pub fn latest_first(&self, mut seats: Vec<SeatAt>) -> Vec<SeatAt> {
        seats.sort_by_key(|&(id, _)| Reverse(self[id].game().last_played));
        seats
    }

    pub fn holder(&self, (id, seat): SeatAt) -> Option<&Holder> {
        self[id].game().seats[seat].as_ref()
    }

    /// The newest table first.
    fn with_key(&self, key: IndexKey) -> impl Iterator<Item = TableId> + use<'_> {
        let hash = self.hasher.hash_one(key);
        self.by_key.range((hash, 0)..=(hash, TableId::MAX)).rev().map(|&(_, id)| id)
    }

    fn seats_where(
        &self,
        ids: impl Iterator<Item = TableId>,
        is_wanted: impl Fn(&Holder) -> bool,
    ) -> impl Iterator<Item = SeatAt> {
        let seats = ids.flat_map(|id| Seat::BOTH.map(|seat| (id, seat)));
        seats.filter(move |&seat| {
            self.holder(seat).is_some_and(|holder| holder.computer().is_none() && is_wanted(holder))
        })
    }

    /// For a game that makes way at `table`.
    pub fn name_for_kept(&self, table: &Name) -> Name {
        let suffixes = std::iter::once(" (kept)".into()).chain((2..100).map(|number| format!(" (kept {number})")));
        let mut names = suffixes.map(|suffix: String| Name::fitted(table, &suffix));
        names.find(|name| self.named(name).is_none()).unwrap_or_else(|| self.unused_name())
    }

    fn unused_name(&self) -> Name {
        let mut number = self.count() + 1;
        while self.named(&Name::numbered_table(number)).is_some() {
            number += 1;
        }
        Name::numbered_table(number)
    }
}
