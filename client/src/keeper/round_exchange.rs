//! Fetches a person's rounds from a host, and hands it those of the table's game that it lacks.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use four_protocol::limits::{REQUEST_BYTES, ROUNDS_ADDED_AT_ONCE};
use four_protocol::{Bookmark, EventKind, FinishedRound, GameId, Name, Request, ResultId, State};

use crate::saved::{Memory, PastRound};

/// Well under a host's rate limit, so that the player's own requests get through.
const REQUESTS_A_SECOND: usize = 10;
const SECOND: Duration = Duration::from_secs(1);
const ROOM_FOR_AN_ID: usize = 32;

#[derive(Default)]
pub struct RoundExchange {
    /// The table, its game and its last event, as last seen from a seat.
    seen: Option<(Name, GameId, u64)>,
    has_begun: bool,
    /// The first is under way. `None` is the whole history.
    to_fetch: VecDeque<Option<GameId>>,
    after: Option<Bookmark>,
    awaits_page: bool,
    /// What the latest fetch has listed, with each round's count of finishes. Another table may hold rounds that this
    /// one lacks, so rounds are picked only after a fetch of this game alone.
    listed: HashMap<ResultId, u32>,
    /// Set for each table and each carry, until the rounds are picked.
    may_hand_over: bool,
    to_hand_over: VecDeque<FinishedRound>,
    /// When the requests of the last second were sent, and whether each handed rounds over.
    sent: VecDeque<(Duration, bool)>,
    refused_at: Option<Duration>,
}

impl RoundExchange {
    pub fn see(&mut self, state: &State) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.fetch(None);
        }
        if state.you.is_none() {
            return;
        }
        let last_seq = state.events.last().map_or(0, |event| event.seq);
        let before = self.seen.replace((state.table.clone(), state.game, last_seq));
        let seen_up_to = match before {
            Some((table, game, seq)) if table == state.table && game == state.game => seq,
            _ => {
                self.begin_with(state.game);
                0
            }
        };
        for event in state.events.iter().filter(|event| event.seq > seen_up_to) {
            match event.kind {
                EventKind::DeviceAdded => {
                    self.fetch(None);
                    self.begin_with(state.game);
                }
                EventKind::RoundsAdded => self.fetch(Some(state.game)),
                EventKind::Continued { .. } => self.begin_with(state.game),
                _ => {}
            }
        }
    }

    fn begin_with(&mut self, game: GameId) {
        self.fetch(Some(game));
        self.to_hand_over.clear();
        self.may_hand_over = true;
    }

    /// A fetch that has begun may have passed the news, so only one that is yet to begin makes another needless.
    fn fetch(&mut self, game: Option<GameId>) {
        let has_begun = self.to_fetch.len() == 1 && (self.awaits_page || self.after.is_some());
        if has_begun || self.to_fetch.back() != Some(&game) {
            self.to_fetch.push_back(game);
        }
    }

    pub fn receive(&mut self, rounds: &[FinishedRound], next: Option<Bookmark>) {
        self.listed.extend(rounds.iter().map(|round| (round.id, round.finishes)));
        self.awaits_page = false;
        self.after = next;
        if next.is_none() {
            self.to_fetch.pop_front();
        }
    }

    /// A refusal does not say which request it is for. A page that still comes within the pause is taken as usual.
    pub fn try_again_later(&mut self, now: Duration) {
        self.refused_at = Some(now);
        self.awaits_page = false;
        if self.sent.iter().any(|&(_, handed_over)| handed_over)
            && let Some((_, game, _)) = self.seen
        {
            self.begin_with(game);
        }
    }

    pub fn is_waiting(&self, now: Duration) -> bool {
        self.refused_at.is_some_and(|at| is_in_last_second(at, now))
    }

    pub fn is_busy(&self) -> bool {
        !self.to_fetch.is_empty() || !self.to_hand_over.is_empty()
    }

    pub fn requests(&mut self, memory: &Memory, state: &State, now: Duration) -> Vec<Request> {
        self.sent.retain(|&(at, _)| is_in_last_second(at, now));
        if self.may_hand_over && state.you.is_some() && !state.behind && self.to_fetch.is_empty() {
            self.may_hand_over = false;
            self.to_hand_over = self.rounds_for_host(memory, state);
        }
        let mut requests = Vec::new();
        while self.sent.len() < REQUESTS_A_SECOND
            && let Some(request) = self.next_batch().or_else(|| self.next_page())
        {
            self.sent.push_back((now, matches!(request, Request::AddRounds { .. })));
            requests.push(request);
        }
        requests
    }

    fn next_page(&mut self) -> Option<Request> {
        let &game = self.to_fetch.front()?;
        if std::mem::replace(&mut self.awaits_page, true) {
            return None;
        }
        if self.after.is_none() {
            self.listed.clear();
        }
        Some(Request::History { game, after: self.after })
    }

    fn rounds_for_host(&self, memory: &Memory, state: &State) -> VecDeque<FinishedRound> {
        let is_of_game = |round: &PastRound| state.trail.has_round(round.step, round.game == state.game);
        let is_wanted = |round: &PastRound| match self.listed.get(&round.id) {
            Some(&finishes) => finishes < round.finishes,
            None => state.missing_rounds > 0,
        };
        let wanted = memory.rounds().filter(|round| round.round < state.round && is_of_game(round) && is_wanted(round));
        let mut rounds: Vec<FinishedRound> = wanted.filter_map(PastRound::on_the_wire).collect();
        rounds.sort_by_key(|round| round.round);
        rounds.into()
    }

    fn next_batch(&mut self) -> Option<Request> {
        let mut rounds = vec![self.to_hand_over.pop_front()?];
        while rounds.len() < ROUNDS_ADDED_AT_ONCE
            && let Some(next) = self.to_hand_over.front()
        {
            let longer = Request::AddRounds { rounds: [&rounds[..], std::slice::from_ref(next)].concat() };
            if longer.to_json().len() > REQUEST_BYTES - ROOM_FOR_AN_ID {
                break;
            }
            rounds.extend(self.to_hand_over.pop_front());
        }
        Some(Request::AddRounds { rounds })
    }
}

/// The calendar may be set back.
fn is_in_last_second(at: Duration, now: Duration) -> bool {
    at <= now && now < at + SECOND
}
