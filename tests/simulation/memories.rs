//! Holds what people remember against what happened.

use std::collections::BTreeMap;
use std::time::Duration;

use four_client::internals::{Change, KeptGame};
use four_client::{History, PastRound};
use four_protocol::{Reason, Reply, State};

use crate::judge::open_offer;
use crate::play::Outcome;
use crate::world::{PEOPLE, SECOND, World};

impl World {
    /// The person's keeper has just heard `reply`.
    pub fn check_memory(&mut self, person: usize, reply: &Reply) {
        let shown = if let Reply::State(state) = reply { state.finished_round() } else { None };
        let owner = &self.people[person];
        let (program, memory) = (owner.program.as_ref().unwrap(), owner.memory());
        let holds = |id, finishes| memory.round(id).is_some_and(|round| round.finishes >= finishes);
        assert!(shown.is_none_or(|round| holds(round.id, round.finishes)), "rule 1: a round was shown and not kept");
        if !program.keeper.is_busy() {
            assert!(program.owed.iter().all(|(&id, &finishes)| holds(id, finishes)), "rule 1: a round was not fetched");
        }
        let saved = &owner.devices[owner.device].saved;
        for round in memory.rounds().filter(|round| saved.round(round.id) != Some(round)) {
            self.ending_of(person, round);
        }
        assert!(saved.rounds().all(|round| holds(round.id, round.finishes)), "rule 1: a round was forgotten");
        let copies = memory.copies();
        let is_kept = |old: &&KeptGame| copies.iter().any(|copy| old.leads_to(copy.trail()));
        assert!(saved.copies().iter().all(is_kept), "rule 5: a copy was overwritten");
        if copies.iter().any(|copy| copy.is_set_aside) {
            self.referee.note("copy_set_aside");
        }
    }

    /// With the opponent.
    fn ending_of(&self, person: usize, round: &PastRound) -> (&Outcome, Option<usize>) {
        let endings = self.referee.endings.get(&round.id).map_or(&[][..], |endings| endings);
        let (outcome, people) = endings.iter().find(|(outcome, _)| Some(outcome.step) == round.step).expect("rule 1");
        let chair = round.you.unwrap().index() ^ outcome.first;
        let held = (Some(person), round.finishes, round.winner, round.reason, &round.moves);
        assert_eq!(held, (people[chair], outcome.finishes, outcome.winner, outcome.reason, &outcome.moves), "rule 1");
        (outcome, people[1 - chair])
    }

    /// For a world in which nothing is stalled or under way.
    pub fn check_at_rest(&mut self) {
        for person in 0..PEOPLE {
            self.check_totals(person);
            let Some(program) = &self.people[person].program else { continue };
            if self.hosts[program.host].lobby.is_none() {
                continue;
            }
            let state = self.people[person].state().expect("a program never came back").clone();
            let is_settled = program.session.as_ref().is_some_and(|session| session.is_settled());
            assert!(is_settled && !program.keeper.is_busy(), "person {person} is stuck");
            assert_eq!(self.links[&self.people[person].conn().unwrap()].state.as_ref(), Some(&state));
            if state.you.is_some() {
                self.check_rounds_are_shared(person, program.host, &state);
            }
        }
        self.check_that_a_slow_player_loses();
    }

    fn check_rounds_are_shared(&self, person: usize, host: usize, state: &State) {
        if state.behind {
            return assert!(state.offer.is_some(), "rule 3: the table is behind, and nobody is asked anything");
        }
        let (disk, memory) = (&self.hosts[host].disk, self.people[person].memory());
        let game = disk.at_table(&state.table).unwrap();
        for (number, finish) in disk.results(game) {
            let is_held = memory.round(finish.id).is_some_and(|round| round.finishes >= finish.finishes);
            assert!(is_held, "rule 1: person {person} lacks round {number} of their table");
        }
        let play = self.referee.play(&state.trail);
        for (number, outcome) in play.outcomes() {
            if memory.round(outcome.id).is_some_and(|round| round.step == Some(outcome.step)) {
                let is_stored = disk.results(game).any(|(_, finish)| finish.step == Some(outcome.step));
                assert!(is_stored, "rule 2: the export lacks round {number}, which person {person} holds");
            }
        }
        let missing = play.outcomes().count() - disk.results(game).count();
        assert_eq!(state.missing_rounds, missing as u64, "rule 2: how many rounds the host lacks");
    }

    /// Also takes every record through its file's form.
    pub fn check_totals(&mut self, person: usize) {
        let device = &self.people[person].devices[self.people[person].device];
        for copy in device.saved.copies() {
            assert_eq!(&serde_json::from_value::<KeptGame>(serde_json::json!(copy)).unwrap(), copy);
        }
        let history = History::of(&device.changes);
        assert_eq!(history.rounds.len(), device.saved.rounds().count(), "rule 1: each round is listed once");
        let mut true_totals: BTreeMap<Option<usize>, [u64; 3]> = BTreeMap::new();
        for round in &history.rounds {
            assert_eq!(&serde_json::from_value::<PastRound>(serde_json::json!(round)).unwrap(), round);
            let (outcome, opponent) = self.ending_of(person, round);
            let place = outcome.winner.map_or(2, |winner| usize::from(Some(winner) != round.you));
            true_totals.entry(opponent).or_default()[place] += 1;
        }
        let mut shown: BTreeMap<Option<usize>, [u64; 3]> = BTreeMap::new();
        for totals in history.totals.iter().filter(|totals| totals.wins != [0, 0] || totals.draws > 0) {
            let opponent = self.referee.people_by_id.get(&totals.people[1]).copied();
            let has_one_id = opponent.is_some_and(|opponent| self.people[opponent].devices.len() == 1);
            assert!(!has_one_id || !shown.contains_key(&opponent), "rule 2: one opponent has two lines of totals");
            let sum = shown.entry(opponent).or_default();
            *sum = [sum[0] + totals.wins[0], sum[1] + totals.wins[1], sum[2] + totals.draws];
        }
        // Someone may have met their own seat from another device, and then has won and lost each round.
        for totals in [&mut shown, &mut true_totals] {
            totals.remove(&Some(person));
        }
        assert_eq!(shown, true_totals, "rule 2: the totals of person {person}");

        let lacks = |copy: &&KeptGame| {
            let play = self.referee.play(copy.trail());
            let is_held = |round: &PastRound| round.step.is_some_and(|step| play.has_been_through(step));
            play.outcomes().filter(|(_, outcome)| !device.saved.round(outcome.id).is_some_and(is_held)).count() as u64
        };
        let lacking: u64 = device.saved.games().iter().map(lacks).sum();
        let said: u64 = history.totals.iter().flat_map(|totals| &totals.gaps).map(|gap| gap.missing_rounds).sum();
        assert_eq!(said, lacking, "rule 2: how many rounds person {person} lacks");
        let ids =
            device.changes.iter().filter_map(|(_, change)| if let Change::Id(id) = change { Some(id) } else { None });
        assert!(ids.into_iter().all(|id| self.referee.people_by_id[id] == person), "rule 5: another's id was taken");
        if said > 0 {
            self.referee.note("gap_in_totals");
        }
    }

    fn check_that_a_slow_player_loses(&mut self) {
        let is_on_the_clock = |state: &State| {
            let are_both_here = state.you.is_some() && state.players.iter().flatten().all(|seat| seat.online);
            are_both_here && !state.behind && self.referee.play(&state.trail).is_on_the_clock()
        };
        let Some(person) = (0..PEOPLE).find(|&person| self.people[person].state().is_some_and(is_on_the_clock)) else {
            return;
        };
        let state = self.people[person].state().unwrap();
        let left = state.clock.unwrap().left_ms[state.turn.unwrap().index()];
        self.wait(Duration::from_millis(left).max(SECOND / 100));
        let state = self.people[person].state().unwrap();
        assert!(state.result.is_some_and(|result| result.reason == Reason::Time), "a flag did not fall");
        assert!(open_offer(state).is_none());
        self.referee.note("slow_player_lost");
    }
}
