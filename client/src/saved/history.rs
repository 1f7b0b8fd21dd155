//! The finished rounds of everyone who plays from one folder, and the totals of each pair of people.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use four_protocol::{GameId, Name, PersonId, Player, ResultId};

use super::id_by_name;
use super::kept_game::KeptGame;
use super::memory::{Change, Memory};
use super::past_round::PastRound;
use crate::text::{count, distinct};

#[derive(Debug, Default)]
pub struct History {
    /// The oldest first, each once.
    pub rounds: Vec<PastRound>,
    /// The pair that played last comes first.
    pub totals: Vec<Totals>,
    /// Says which lines had to be skipped, if any.
    pub warning: Option<String>,
}

/// What the rounds between two people add up to, over all hosts. Pairs have the folder's own person first.
#[derive(Debug)]
pub struct Totals {
    pub people: [PersonId; 2],
    /// The latest.
    pub names: [Name; 2],
    pub wins: [u64; 2],
    pub draws: u64,
    /// Their games whose score has more results than there are rounds here.
    pub gaps: Vec<Gap>,
    /// The place of their last round in the list.
    latest: usize,
}

#[derive(Debug)]
pub struct Gap {
    pub wins: [u64; 2],
    pub missing_rounds: u64,
}

/// The two people of a game as one person last saw them, that person first.
#[derive(Clone)]
struct Pair {
    people: [PersonId; 2],
    names: [Name; 2],
}

/// Puts the part of `side` first.
fn from_side<T: Clone>(side: Player, pair: &[T; 2]) -> [T; 2] {
    [pair[side.index()].clone(), pair[side.other().index()].clone()]
}

/// At one keyboard `you` is either of the two, so the id says more.
fn own_side(memory: &Memory, round: &PastRound) -> Player {
    match round.people.map(|id| memory.has_had(id)) {
        [true, false] => Player::ONE,
        [false, true] => Player::TWO,
        _ => round.you.unwrap_or(Player::ONE),
    }
}

/// The id under which `round` was first seen. A round without a step is older than ids, and each machine made one up.
/// Those differ where a game was split in two, so such a round is also known by its ending.
fn first_id_of(round: &PastRound, first_ids: &mut HashMap<ResultId, ResultId>) -> ResultId {
    let ids = [round.id, if round.step.is_some() { round.id } else { round.ending_id() }];
    let first = *ids.iter().find_map(|id| first_ids.get(id)).unwrap_or(&round.id);
    for id in ids {
        first_ids.entry(id).or_insert(first);
    }
    first
}

impl History {
    /// `changes` are by profile. Rounds of the same second keep the order that they have there.
    pub fn of(changes: &[(PersonId, Change)]) -> Self {
        let mut memories: BTreeMap<PersonId, Memory> = BTreeMap::new();
        let mut latest = HashMap::new();
        let mut first_ids = HashMap::new();
        for (place, (key, change)) in changes.iter().enumerate() {
            memories.entry(*key).or_insert_with(|| Memory::new(*key)).merge(change);
            if let Change::Round(round) = change {
                let known = latest.entry(first_id_of(round, &mut first_ids)).or_insert((round, place, *key));
                if round.rank() > known.0.rank() {
                    *known = (round, place, *key);
                }
            }
        }
        let mut listed: Vec<(&PastRound, usize, PersonId)> = latest
            .into_values()
            .filter_map(|(round, place, key)| Some((memories[&key].round(round.id)?, place, key)))
            .collect();
        listed.sort_by_key(|&(round, place, _)| (round.date, place));
        let listed: Vec<_> = listed.into_iter().map(|(round, _, key)| (round, &memories[&key])).collect();
        let totals = add_up(&listed, memories.values());
        Self { rounds: listed.into_iter().map(|(round, _)| round.clone()).collect(), totals, warning: None }
    }

    /// A line for each pair.
    pub fn head_to_head(&self) -> Vec<String> {
        self.totals.iter().map(Totals::describe).collect()
    }
}

/// Who played each game, by the id of the person who remembers it.
fn pairs_of_games(
    rounds: &[(&PastRound, &Memory)],
    copies: &[(&KeptGame, &Memory)],
) -> HashMap<(PersonId, GameId), Pair> {
    // A game keeps its rounds when one of its people gets another id, so its latest record says whose they are.
    let mut pairs: HashMap<(PersonId, GameId), Pair> = HashMap::new();
    for &(round, memory) in rounds {
        let side = own_side(memory, round);
        let [own, other] = from_side(side, &round.people);
        // A seat may have an id that its person never stated, if the host made it or it came by a claim.
        let is_own = memory.has_had(own) || round.you.is_some();
        let people = [if is_own { memory.id() } else { own }, other];
        pairs.insert((memory.id(), round.game), Pair { people, names: from_side(side, &round.players) });
    }
    for &(copy, memory) in copies {
        let game = copy.carried();
        let opponent = copy.opponent_id().or(pairs.get(&(memory.id(), game.id)).map(|pair| pair.people[1]));
        let people = [memory.id(), opponent.unwrap_or_else(|| id_by_name(copy.opponent()))];
        pairs.insert((memory.id(), game.id), Pair { people, names: from_side(game.side, &game.names) });
    }

    // Older rounds know an opponent only by name. Once such a game has gone on, it tells whose name that was.
    let mut ids_of_names: HashMap<[PersonId; 2], HashSet<PersonId>> = HashMap::new();
    for &(round, memory) in rounds {
        let [own, opponent] = pairs[&(memory.id(), round.game)].people;
        let side = own_side(memory, round).other().index();
        if round.people[side] != opponent && round.people[side] == id_by_name(&round.players[side]) {
            ids_of_names.entry([own, round.people[side]]).or_default().insert(opponent);
        }
    }
    for pair in pairs.values_mut() {
        if let Some(ids) = ids_of_names.get(&pair.people)
            && let [&only] = Vec::from_iter(ids)[..]
        {
            pair.people[1] = only;
        }
    }
    pairs
}

/// `rounds` come with the memory that holds them, the oldest first.
fn add_up<'a>(rounds: &[(&PastRound, &Memory)], memories: impl Iterator<Item = &'a Memory>) -> Vec<Totals> {
    let copies: Vec<(&KeptGame, &Memory)> =
        memories.flat_map(|memory| memory.games().into_iter().map(move |copy| (copy, memory))).collect();
    let pairs = pairs_of_games(rounds, &copies);

    let mut all = BTreeMap::new();
    for (place, &(round, memory)) in rounds.iter().enumerate() {
        let pair = &pairs[&(memory.id(), round.game)];
        let totals = Totals::of(&mut all, pair);
        totals.note(pair, place);
        let opponent = Player::all().find(|side| round.people[side.index()] == pair.people[1]);
        let side = opponent.map_or_else(|| own_side(memory, round), Player::other);
        let first = if totals.leads_with(pair) { side } else { side.other() };
        match round.winner {
            Some(winner) if winner == first => totals.wins[0] += 1,
            Some(_) => totals.wins[1] += 1,
            None => totals.draws += 1,
        }
    }
    let held = HeldRounds::new(rounds, &copies);
    let mut noted = HashSet::new();
    for &(copy, memory) in &copies {
        let (pair, game) = (&pairs[&(memory.id(), copy.id())], copy.carried());
        let results = game.wins[0].saturating_add(game.wins[1]).saturating_add(game.draws);
        if results == 0 || !noted.insert(game.id) {
            continue;
        }
        let totals = Totals::of(&mut all, pair);
        let missing_rounds = results.saturating_sub(held.count(copy, game.round));
        if missing_rounds > 0 {
            let first = if totals.leads_with(pair) { game.side } else { game.side.other() };
            totals.gaps.push(Gap { wins: from_side(first, &game.wins), missing_rounds });
        }
    }
    let mut totals: Vec<Totals> = all.into_values().filter(Totals::has_news).collect();
    totals.sort_by_key(|totals| Reverse(totals.latest));
    totals
}

/// The rounds that are here, for each game.
struct HeldRounds<'a> {
    rounds: HashMap<GameId, Vec<&'a PastRound>>,
    /// A game that was split in two has its earlier rounds under the other's id. The two share their sittings.
    games_by_sitting: HashMap<u32, Vec<GameId>>,
}

impl<'a> HeldRounds<'a> {
    fn new(rounds: &[(&'a PastRound, &Memory)], copies: &[(&KeptGame, &Memory)]) -> Self {
        let mut held = Self { rounds: HashMap::new(), games_by_sitting: HashMap::new() };
        for (round, _) in rounds {
            held.rounds.entry(round.game).or_default().push(round);
        }
        let finishes = rounds.iter().filter_map(|(round, _)| Some((round.step?, round.game)));
        let trails = copies.iter().flat_map(|(copy, _)| copy.trail().steps().iter().map(|&step| (step, copy.id())));
        for (step, game) in finishes.chain(trails) {
            let games = held.games_by_sitting.entry(step.0).or_default();
            if !games.contains(&game) {
                games.push(game);
            }
        }
        held
    }

    fn count(&self, copy: &KeptGame, last_round: u64) -> u64 {
        let related = copy.trail().steps().iter().filter_map(|step| self.games_by_sitting.get(&step.0)).flatten();
        let games: HashSet<GameId> = related.copied().chain([copy.id()]).collect();
        let is_in_copy = |round: &&&PastRound| {
            round.round <= last_round && round.step.is_none_or(|step| copy.trail().may_include(step))
        };
        let rounds = games.iter().filter_map(|game| self.rounds.get(game)).flatten().filter(is_in_copy);
        rounds.map(|round| round.round).collect::<HashSet<_>>().len() as u64
    }
}

impl Totals {
    fn of<'a>(all: &'a mut BTreeMap<[PersonId; 2], Self>, pair: &Pair) -> &'a mut Self {
        let mut key = pair.people;
        key.sort();
        all.entry(key).or_insert_with(|| Self {
            people: pair.people,
            names: pair.names.clone(),
            wins: [0, 0],
            draws: 0,
            gaps: Vec::new(),
            latest: 0,
        })
    }

    /// Two who share a folder each put themselves first.
    fn leads_with(&self, pair: &Pair) -> bool {
        self.people[0] == pair.people[0]
    }

    fn note(&mut self, pair: &Pair, place: usize) {
        self.names = from_side(if self.leads_with(pair) { Player::ONE } else { Player::TWO }, &pair.names);
        self.latest = place;
    }

    fn has_news(&self) -> bool {
        self.wins != [0, 0] || self.draws > 0 || !self.gaps.is_empty()
    }

    fn describe(&self) -> String {
        let [one, two] = distinct(self.names.each_ref());
        let mut line = format!("{one} {}, {two} {}, {}", self.wins[0], self.wins[1], count(self.draws, "draw"));
        for Gap { wins: [own, other], missing_rounds } in &self.gaps {
            let rounds = count(*missing_rounds, "round");
            line += &format!("; this machine lacks {rounds} of a game that stands at {own} to {other}");
        }
        line
    }
}
