//! All that one person remembers of their play, and how news is merged into it. No I/O.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use four_protocol::{GameId, PersonId, Relation, ResultId};

use super::kept_game::KeptGame;
use super::past_round::PastRound;

#[derive(Clone, Debug)]
pub struct Memory {
    /// Never empty. The last is today's.
    ids: Vec<PersonId>,
    /// Of the copies of one game, at most one is not set aside.
    games: BTreeMap<GameId, Vec<KeptGame>>,
    rounds: BTreeMap<ResultId, PastRound>,
}

/// Merging one twice does no harm, so a write that may have failed is simply made again.
#[derive(Clone, Debug)]
pub enum Change {
    Id(PersonId),
    Game(Box<KeptGame>),
    Round(Box<PastRound>),
}

impl Memory {
    pub fn new(id: PersonId) -> Self {
        Self { ids: vec![id], games: BTreeMap::new(), rounds: BTreeMap::new() }
    }

    pub fn id(&self) -> PersonId {
        self.ids[self.ids.len() - 1]
    }

    pub fn has_had(&self, id: PersonId) -> bool {
        self.ids.contains(&id)
    }

    /// The copy that the game goes on from.
    pub fn game(&self, id: GameId) -> Option<&KeptGame> {
        self.games.get(&id)?.iter().find(|copy| !copy.is_set_aside)
    }

    /// One copy of each game, the latest first.
    pub fn games(&self) -> Vec<&KeptGame> {
        self.copies().into_iter().filter(|copy| !copy.is_set_aside).collect()
    }

    /// With those that are set aside. The latest first.
    pub fn copies(&self) -> Vec<&KeptGame> {
        let mut copies: Vec<&KeptGame> = self.games.values().flatten().collect();
        copies.sort_by_key(|copy| Reverse(copy.met_at_ms));
        copies
    }

    /// In no useful order.
    pub fn rounds(&self) -> impl Iterator<Item = &PastRound> {
        self.rounds.values()
    }

    pub fn round(&self, id: ResultId) -> Option<&PastRound> {
        self.rounds.get(&id)
    }

    /// Says whether it was news.
    pub fn merge(&mut self, change: &Change) -> bool {
        match change {
            Change::Id(id) => {
                let is_new = !self.has_had(*id);
                if is_new {
                    self.ids.push(*id);
                }
                is_new
            }
            Change::Game(copy) => merge_copy(self.games.entry(copy.id()).or_default(), copy),
            Change::Round(round) => self.merge_round(round),
        }
    }

    fn merge_round(&mut self, round: &PastRound) -> bool {
        let mut round = round.clone();
        if let Some(known) = self.rounds.get(&round.id) {
            if known.rank() >= round.rank() {
                return false;
            }
            if known.moves == round.moves {
                round.date = round.date.or(known.date);
            }
        }
        self.rounds.insert(round.id, round);
        true
    }
}

/// Adds `new` to the copies of its game. A copy goes only when another has all that it has.
pub(super) fn merge_copy(copies: &mut Vec<KeptGame>, new: &KeptGame) -> bool {
    if copies.contains(new) {
        return false;
    }
    if new.is_set_aside {
        copies.retain(|old| old.trail().compare(new.trail()) != Relation::Same);
    } else if copies.iter().any(|old| !old.is_set_aside && old.trail().compare(new.trail()) == Relation::Later) {
        return false;
    } else {
        copies.retain(|old| !old.leads_to(new.trail()));
        copies.iter_mut().for_each(|old| old.is_set_aside = true);
    }
    copies.push(new.clone());
    true
}
