//! Keeps what a person remembers in step with the host that they are at. It has no I/O and no clock: `now` is the
//! caller's time since 1970.

mod round_exchange;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::time::Duration;

use four_protocol::limits::KNOWN_GAMES;
use four_protocol::{
    CarriedGame, Destination, ErrorCode, EventKind, Fingerprint, GameId, Hello, HostId, Join, Name, OfferKind,
    OfferOutcome, Pass, Relation, Reply, Request, RequestKind, Resume, SeatSummary, Sign, State,
};

use crate::saved::{Change, KeptGame, LastPlace, Memory, PastRound};
use round_exchange::RoundExchange;

pub struct Keeper {
    memory: Memory,
    unsaved: Vec<Change>,
    visit: Option<Visit>,
}

/// One connection to a host.
struct Visit {
    host: HostId,
    address: Option<String>,
    join: Join,
    /// The games whose copies the join did not list, so that the host cannot know whether it is behind.
    unlisted: BTreeSet<GameId>,
    /// The latest, and when it came.
    state: Option<(State, Duration)>,
    sent_copy_at: Option<Occasion>,
    rounds: RoundExchange,
}

/// A copy is sent once for each of these, since a change in any may have ended its offer or made room for it.
#[derive(PartialEq)]
struct Occasion {
    table: Name,
    rev: u64,
    is_opponent_here: bool,
    offer: Option<u64>,
}

impl Keeper {
    pub fn new(memory: Memory) -> Self {
        Self { memory, unsaved: Vec::new(), visit: None }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What is new since the last call, for the caller to save.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.unsaved)
    }

    /// Says in `join` who this is and which copies they hold. The game that it resumes is sure to be listed, and gets
    /// its pass.
    pub fn introduce(&self, join: &mut Join) {
        let resumed = join.destination.resume.as_ref().map(|resume| resume.game);
        introduce(&self.memory, join, resumed);
        if let Some(resume) = &mut join.destination.resume {
            resume.pass = resume.pass.or_else(|| self.memory.game(resume.game)?.pass());
        }
    }

    /// A new connection has sent `join`. `address` is `None` for the host in this program.
    pub fn joined(&mut self, host: HostId, address: Option<String>, join: &Join) {
        let is_listed =
            |copy: &&KeptGame| copy.trail().last().is_none_or(|step| join.known.contains(&(copy.id(), step)));
        let unlisted = self.memory.games().into_iter().filter(|copy| !is_listed(copy)).map(KeptGame::id).collect();
        let (join, rounds) = (join.clone(), RoundExchange::default());
        self.visit = Some(Visit { host, address, join, unlisted, state: None, sent_copy_at: None, rounds });
    }

    /// Takes every reply, and gives what to send.
    pub fn hear(&mut self, reply: &Reply, now: Duration) -> Vec<Request> {
        let Some(mut visit) = self.visit.take() else { return Vec::new() };
        match reply {
            Reply::State(state) => {
                visit.rounds.see(state);
                // A copy that was sent as the player changed tables has gone to the wrong one.
                visit.sent_copy_at.take_if(|occasion| occasion.table != state.table);
                visit.state = Some((state.clone(), now));
                self.see(&mut visit, state, now);
            }
            Reply::Rounds { rounds, next } => {
                visit.rounds.receive(rounds, *next);
                for round in rounds {
                    self.note(Change::Round(PastRound::new(round.clone(), visit.host.clone(), 0).into()));
                }
            }
            Reply::Error(refusal) if matches!(refusal.code, ErrorCode::RateLimited | ErrorCode::StorageFailed) => {
                visit.rounds.try_again_later(now);
                visit.sent_copy_at = None;
            }
            _ => {}
        }
        self.visit = Some(visit);
        self.tick(now)
    }

    /// Gives what was held back for the host's rate limit. Call it about once a second.
    pub fn tick(&mut self, now: Duration) -> Vec<Request> {
        let Some(visit) = &mut self.visit else { return Vec::new() };
        if visit.rounds.is_waiting(now) {
            return Vec::new();
        }
        let mut requests = Vec::from_iter(visit.bring_copy(&self.memory));
        if let Some((state, _)) = &visit.state {
            requests.extend(visit.rounds.requests(&self.memory, state, now));
        }
        requests
    }

    /// Whether rounds are still being fetched or handed over.
    pub fn is_busy(&self) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.rounds.is_busy())
    }

    /// The connection is over, and was alive until `last_heard`. The copy is charged for the turn that was under way.
    pub fn left(&mut self, last_heard: Duration) {
        let Some((state, came_at)) = self.visit.take().and_then(|visit| visit.state) else { return };
        let (Some(mut game), Some(player)) = (state.carried(), state.clock.and_then(|clock| clock.running)) else {
            return;
        };
        let Some(old) = self.memory.game(game.id).filter(|old| old.trail() == &game.trail) else { return };
        if let Some(clock) = &mut game.clock {
            // Only a host decides that time has run out.
            let left = &mut clock.left_ms[player.index()];
            *left = left.saturating_sub(milliseconds(last_heard.saturating_sub(came_at))).max(1);
        }
        self.note(Change::Game(old.with_play(game).into()));
    }

    /// Whether the opponent offers a copy with nothing that ours lacks, so that the player need not be asked.
    pub fn answers_offer(&self, state: &State) -> bool {
        let (Some(visit), Some(offer)) = (&self.visit, &state.offer) else { return false };
        let OfferKind::Continue { game, .. } = &offer.kind else { return false };
        let Some(own) = visit.copy_to_bring(&self.memory, state) else { return false };
        let has_all_of_it = matches!(game.trail.compare(own.trail()), Relation::Same | Relation::Earlier);
        state.you == Some(offer.by.other()) && game.id == own.id() && has_all_of_it
    }

    /// The copies that this table lacks and that may be with its opponent, by id and then by name, the latest first.
    pub fn offerable(&self, state: &State) -> Vec<CarriedGame> {
        let Some(opponent) = opponent_in(state) else { return Vec::new() };
        let games = self.memory.games();
        let is_superseded = |copy: &KeptGame| {
            copy.leads_to(&state.trail) || (copy.is_set_aside && games.iter().any(|game| copy.leads_to(game.trail())))
        };
        let mut copies = self.memory.copies();
        copies.retain(|copy| is_with(copy, opponent) || copy.opponent().is_same_as(&opponent.name));
        copies.retain(|copy| !is_superseded(copy));
        copies.sort_by_key(|copy| !is_with(copy, opponent));
        copies.into_iter().map(KeptGame::carried).collect()
    }

    /// The newest first.
    pub fn passes_of(&self, game: GameId) -> Vec<Pass> {
        self.memory.game(game).map(KeptGame::passes).unwrap_or_default()
    }

    /// The latest game whose opponent waits at the host that has this key.
    pub fn game_awaited_at(&self, key: Fingerprint, hello: &Hello) -> Option<Resume> {
        self.memory.games().into_iter().find_map(|game| {
            let (pass, _) = Sign::among(&hello.signs, key, &game.passes())?;
            Some(Resume { pass: Some(pass), ..game.resume(false) })
        })
    }

    /// For someone who has resumed a game alone, at a table that is empty or has an older board.
    pub fn copy_to_bring_first(&self, join: &Join, state: &State) -> Option<Request> {
        let copy = self.memory.game(join.destination.resume.as_ref()?.game)?;
        let is_alone = !opponent_in(state)?.online;
        let is_needed = state.behind && state.game == copy.id() && state.offer.is_none();
        (is_alone && is_needed).then(|| Request::Continue { rev: state.rev, game: copy.carried().into() })
    }

    fn note(&mut self, change: Change) {
        if self.memory.merge(&change) {
            self.unsaved.push(change);
        }
    }

    fn see(&mut self, visit: &mut Visit, state: &State, now: Duration) {
        let Some(you) = state.you else { return };
        let is_added = state
            .events
            .iter()
            .any(|event| event.kind == EventKind::DeviceAdded && event.who.as_ref().is_some_and(|person| person.you));
        if is_added && let Some(id) = state.seat(you).and_then(|seat| seat.id) {
            self.note(Change::Id(id));
        }
        if let Some(round) = state.finished_round() {
            self.note(Change::Round(PastRound::new(round, visit.host.clone(), state.rev).into()));
        }
        if visit.join.partner.is_some() || opponent_in(state).is_none_or(|seat| seat.computer.is_some()) {
            return;
        }
        if is_played(state) {
            self.keep_copy(visit, state, now);
        } else if let Some(declined) = visit.copy_to_bring(&self.memory, state).filter(|copy| was_declined(copy, state))
        {
            self.note(Change::Game(set_aside(declined).into()));
        }
    }

    fn keep_copy(&mut self, visit: &mut Visit, state: &State, now: Duration) {
        let (Some(game), Some(opponent)) = (state.carried(), opponent_in(state)) else { return };
        let old = self.memory.game(game.id).cloned();
        if let Some(old) = old.as_ref().filter(|old| !old.leads_to(&game.trail)) {
            if state.behind || visit.unlisted.contains(&game.id) {
                let mut copy = old.clone();
                if let Some(pass) = state.pass {
                    copy.add_pass(pass);
                }
                return self.note(Change::Game(copy.into()));
            }
            // The host knows of our copy and is not behind, so the two have settled on the table's.
            self.note(Change::Game(set_aside(old).into()));
        }
        visit.unlisted.remove(&game.id);
        let here = LastPlace {
            host: visit.host.clone(),
            address: visit.address.clone(),
            table: state.table.clone(),
            private: state.private,
            code: state.code.as_ref().map(ToString::to_string),
        };
        // Only a meeting makes a game the latest, so that both players have the same one on top.
        let is_on_top = self.memory.games().first().is_some_and(|top| top.id() == game.id);
        let is_unchanged = is_on_top && old.as_ref().is_some_and(|old| *old.trail() == game.trail);
        let mut copy = match old {
            Some(old) => old.with_play(game),
            None => KeptGame::new(game, here.clone(), 0),
        };
        if opponent.online && !is_unchanged {
            copy.met_at_ms = milliseconds(now);
        }
        if opponent.online || copy.place.host == here.host {
            copy.place = here;
        }
        if let Some(pass) = state.pass {
            copy.add_pass(pass);
        }
        self.note(Change::Game(copy.into()));
    }
}

impl Visit {
    /// The copy that this table should go on with in place of its own game.
    fn copy_to_bring<'a>(&self, memory: &'a Memory, state: &State) -> Option<&'a KeptGame> {
        let opponent = opponent_in(state).filter(|seat| seat.computer.is_none() && self.join.partner.is_none())?;
        let same_game = memory.game(state.game).filter(|copy| !copy.leads_to(&state.trail));
        if is_played(state) || same_game.is_some() {
            return same_game;
        }
        let resumed = self.join.destination.resume.as_ref().and_then(|resume| memory.game(resume.game));
        let may_be_with = |copy: &&KeptGame| match copy.opponent_id() {
            Some(_) => is_with(copy, opponent),
            None => copy.opponent().is_same_as(&opponent.name),
        };
        resumed.filter(may_be_with).or_else(|| memory.games().into_iter().find(|copy| is_with(copy, opponent)))
    }

    fn bring_copy(&mut self, memory: &Memory) -> Option<Request> {
        let (state, _) = self.state.as_ref()?;
        let copy = self.copy_to_bring(memory, state)?;
        if is_played(state) && self.unlisted.contains(&copy.id()) {
            // Until the host has heard of the copy, it would let the two play on an old board.
            self.join.destination = Destination::table(&state.table);
            introduce(memory, &mut self.join, Some(copy.id()));
            self.unlisted.remove(&copy.id());
            self.state = None;
            return Some(self.join.clone().into());
        }
        if let Some(offer) = &state.offer
            && let OfferKind::Continue { game, .. } = &offer.kind
        {
            if state.you == Some(offer.by) {
                return None;
            }
            if !may_agree(copy, game) {
                self.sent_copy_at = None;
                return None;
            }
        }
        let occasion = Some(Occasion {
            table: state.table.clone(),
            rev: state.rev,
            is_opponent_here: opponent_in(state)?.online,
            offer: state.offer.as_ref().map(|offer| offer.id),
        });
        if !state.can.contains(&RequestKind::Continue) || self.sent_copy_at == occasion {
            return None;
        }
        self.sent_copy_at = occasion;
        Some(Request::Continue { rev: state.rev, game: copy.carried().into() })
    }
}

fn introduce(memory: &Memory, join: &mut Join, first: Option<GameId>) {
    let mut games = memory.games();
    games.sort_by_key(|copy| Some(copy.id()) != first);
    join.player = Some(memory.id());
    join.known = games.iter().filter_map(|copy| Some((copy.id(), copy.trail().last()?))).take(KNOWN_GAMES).collect();
}

fn opponent_in(state: &State) -> Option<&SeatSummary> {
    state.seat(state.you?.other())
}

fn is_with(copy: &KeptGame, opponent: &SeatSummary) -> bool {
    opponent.id.is_some() && copy.opponent_id() == opponent.id
}

fn is_played(state: &State) -> bool {
    state.total_moves > 0 || state.draws > 0 || state.players.iter().flatten().any(|seat| seat.wins > 0)
}

/// Whether sending `ours` can settle the opponent's offer of `theirs`. A host takes the two as one if they differ by no
/// more than a disc or a resignation of one player's own. Otherwise the player must answer first.
fn may_agree(ours: &KeptGame, theirs: &CarriedGame) -> bool {
    let ours = ours.carried();
    theirs.id == ours.id
        && match theirs.trail.compare(&ours.trail) {
            Relation::Same | Relation::Earlier => true,
            Relation::Later => {
                theirs.round == ours.round
                    && theirs.moves.starts_with(&ours.moves)
                    && theirs.total_moves <= ours.total_moves + 1
            }
            Relation::Diverged => false,
        }
}

fn was_declined(copy: &KeptGame, state: &State) -> bool {
    state.events.iter().any(|event| match &event.kind {
        EventKind::OfferClosed { offer, outcome: OfferOutcome::Declined } => {
            let is_ours = event.whom.as_ref().is_some_and(|person| person.you);
            is_ours && matches!(&offer.kind, OfferKind::Continue { game, .. } if game.trail == *copy.trail())
        }
        _ => false,
    })
}

fn set_aside(copy: &KeptGame) -> KeptGame {
    let mut copy = copy.clone();
    copy.is_set_aside = true;
    copy
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
