//! Takes in what the link reports, and says what the player should hear of it.

use four_protocol::{Event, EventKind, OfferKind, OfferOutcome, Player, Reply, State, Status};

use super::{EngineState, Session};
use crate::link::LinkEvent;
use crate::table_view::{Mode, TableView};
use crate::text::{Detail, events, hosts, questions, table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// The board or the turn has changed.
    Play,
    /// An offer is open now.
    Offer,
    Refusal,
    /// Too long and too important to pass by like other news.
    Warning,
    Link,
    Hint,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct News {
    pub tone: Tone,
    pub text: String,
}

impl News {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into() }
    }
}

impl Session {
    /// What to tell a player who has just come to this table.
    pub fn arrival(&self) -> Vec<News> {
        let mut heard = Vec::from_iter(on_arrival(&self.view));
        heard.push(News::new(Tone::Play, table::introduction(&self.view, self.detail)));
        heard
    }

    pub fn hear(&mut self, event: LinkEvent) -> Vec<News> {
        let heard = match event {
            LinkEvent::Reply(reply) => match *reply {
                Reply::State(state) => {
                    let heard = self.hear_state(state);
                    self.update_join();
                    heard
                }
                other => Vec::from_iter(self.hear_reply(other)),
            },
            LinkEvent::OpponentAt(place) => {
                self.meeting_place = place;
                Vec::new()
            }
            // Its state follows.
            LinkEvent::Rejoined => Vec::new(),
            LinkEvent::Lost(cause) | LinkEvent::Ended(cause) => Vec::from_iter(self.lose_link(cause)),
        };
        let to_answer = match &self.state().offer {
            Some(offer) if self.is_offer_for_me() => Some(offer.id),
            _ => None,
        };
        self.offer_guard.observe(to_answer, self.now);
        heard
    }

    fn lose_link(&mut self, cause: String) -> Option<News> {
        self.pending = None;
        self.engine = EngineState::Idle;
        self.outgoing.clear();
        self.view.pause_clock(self.now);
        let news = (self.lost() != Some(&cause)).then(|| News::new(Tone::Link, table::reconnecting(&cause)));
        self.lost = Some(cause);
        news
    }

    fn hear_reply(&mut self, reply: Reply) -> Option<News> {
        let view = &self.view;
        match reply {
            Reply::Done { id } if self.pending == Some(id) => {
                self.pending = None;
                self.sent_disc = None;
                return self.success.take().map(|text| News::new(Tone::Other, text));
            }
            Reply::Error(refusal) => {
                self.success = None;
                self.engine = EngineState::Idle;
                return Some(News::new(Tone::Refusal, refusal.to_string()));
            }
            Reply::Notice { message } if self.engine != EngineState::Stuck => {
                if view.is_against_computer() {
                    self.engine = EngineState::Stuck;
                }
                return Some(News::new(Tone::Refusal, message.to_string()));
            }
            Reply::Reaction { by, reaction } if !self.muted || view.is_me(by) => {
                return Some(News::new(Tone::Other, table::reaction(view, by, reaction)));
            }
            Reply::Hinted { by } => return Some(News::new(Tone::Other, table::hinted(view, by))),
            Reply::Thinking => self.engine = EngineState::Busy,
            // A script gets one answer, and the same each time.
            Reply::Hint { hint, .. } if !hint.is_exact() && self.is_scripted => {}
            // It is no news, so it moves no cursor under the player's finger.
            Reply::ExactHint { rev, hint } if rev == view.state.rev && view.hint.is_some() => {
                self.view.hint = Some(hint)
            }
            Reply::Hint { rev, hint } | Reply::ExactHint { rev, hint } if rev == view.state.rev => {
                self.engine = EngineState::Idle;
                return Some(News::new(Tone::Hint, table::hint(self.view.hint.insert(hint))));
            }
            Reply::Pointing { by, column } => self.view.aims[by.index()] = column,
            Reply::Tables { tables } => self.tables = tables,
            Reply::Guests(list) => self.guest_list = Some(list),
            _ => {}
        }
        None
    }

    fn hear_state(&mut self, state: State) -> Vec<News> {
        let was_down = self.lost.take().is_some();
        let lost_disc = if was_down { self.lost_disc(&state) } else { None };
        if was_down || state.rev != self.state().rev {
            self.sent_disc = None;
        }
        if state.table != self.state().table {
            self.view = TableView::new(self.view.mode, state, self.now);
            self.engine = EngineState::Idle;
            self.confirmation = None;
            let offer = table::open_offer(&self.view).map(|text| News::new(Tone::Offer, text));
            return lost_disc.into_iter().chain(self.arrival()).chain(offer).collect();
        }
        let before = std::mem::replace(&mut self.view.state, state);
        self.view.came_at = self.now;
        self.view.silent_since = None;
        let has_moved_on = before.rev != self.state().rev;
        if has_moved_on || was_down || !self.view.has_both_players() {
            self.view.aims = [None, None];
        }
        if has_moved_on {
            self.view.hint = None;
            self.view.found_over = false;
            self.engine = EngineState::Idle;
        } else if before.status == Status::Waiting {
            self.view.found_over = self.state().is_over();
        }
        let mut heard = Vec::new();
        if was_down && self.view.mode == Mode::Network {
            heard.push(News::new(if has_moved_on { Tone::Other } else { Tone::Play }, events::CONNECTED_AGAIN));
        }
        heard.extend(lost_disc);
        let is_owner = self.guests.is_some();
        if is_owner && before.code != self.state().code {
            heard.push(News::new(Tone::Other, hosts::privacy(self.state())));
        }
        heard.extend(self.make_way_for_offer(&before));
        heard.extend(between(&before, &self.view, self.detail));
        heard.extend(self.close_overtaken_confirmation());
        heard
    }

    /// `state` is the first after a lost link.
    fn lost_disc(&self, state: &State) -> Option<News> {
        let column = self.sent_disc?.column;
        let before = self.state();
        // It was this player's turn, so the next disc of the game can only be theirs.
        let has_arrived = state.game == before.game && state.total_moves > before.total_moves;
        (!has_arrived).then(|| News::new(Tone::Warning, table::disc_lost(column)))
    }

    /// The next "yes" answers whatever was asked last.
    fn make_way_for_offer(&mut self, before: &State) -> Option<News> {
        let is_newly_asked = self.is_offer_for_me() && before.offer != self.state().offer;
        if !is_newly_asked {
            return None;
        }
        let closed = self.confirmation.take()?;
        // A script has read the offer by the time it answers.
        if !self.is_scripted {
            self.offer_guard.question_vanished(self.now);
        }
        Some(News::new(Tone::Other, closed.question.otherwise))
    }

    fn close_overtaken_confirmation(&mut self) -> Option<News> {
        let view = &self.view;
        let is_over = |round| round != view.state.round || !view.is_playing();
        let closed = self.confirmation.take_if(|open| open.round.is_some_and(is_over))?;
        self.offer_guard.question_vanished(self.now);
        Some(News::new(Tone::Other, questions::overtaken(&closed.question)))
    }
}

/// What someone who has just come to a table hears besides who they are: that their coming ended an offer.
fn on_arrival(view: &TableView) -> Option<News> {
    let is_presence = |event: &&Event| {
        matches!(event.kind, EventKind::Left | EventKind::Returned | EventKind::Renamed | EventKind::Watchers { .. })
    };
    let last = view.state.events.iter().rev().find(|event| !is_presence(event))?;
    let has_lapsed = matches!(last.kind, EventKind::OfferClosed { outcome: OfferOutcome::Lapsed { .. }, .. });
    if has_lapsed && last.who.as_ref()?.you { of_event(view, last, Detail::Brief) } else { None }
}

fn between(before: &State, view: &TableView, detail: Detail) -> Vec<News> {
    let now = &view.state;
    let mut heard = Vec::new();
    if before.events.is_empty() && before.you.is_none() && now.you.is_some() {
        // The host withheld the table's events until this player was let in, and only that is news.
        let mut grants = now.events.iter().filter(|event| event.kind == EventKind::DeviceAdded);
        heard.extend(grants.next_back().and_then(|event| of_event(view, event, detail)));
    } else if now.run == before.run {
        let last_seen = before.events.last().map_or(0, |event| event.seq);
        let mut unseen = now.events.iter().filter(|event| event.seq > last_seen);
        let has_gap = now.events.first().is_some_and(|first| first.seq > last_seen.saturating_add(1));
        if has_gap {
            heard.extend(match unseen.find(|event| closes_offer_of(before, event)) {
                Some(event) => of_event(view, event, detail),
                None => offer_gone(before, now),
            });
            heard.extend(of_differences(before, view, detail));
        } else {
            heard.extend(unseen.filter_map(|event| of_event(view, event, detail)));
        }
    } else {
        heard.extend(offer_gone(before, now));
        heard.extend(of_differences(before, view, detail));
    }
    let is_other_game = before.game != now.game && before.you != now.you;
    let has_new_part = before.watching != now.watching && view.is_at_a_table();
    if has_new_part || (is_other_game && view.mode == Mode::Network) {
        heard.push(News::new(Tone::Play, table::introduction(view, detail)));
    }
    if !is_same_offer(before, now) {
        heard.extend(table::open_offer(view).map(|text| News::new(Tone::Offer, text)));
    }
    heard
}

fn is_same_offer(before: &State, now: &State) -> bool {
    before.offer == now.offer && before.run == now.run
}

fn closes_offer_of(before: &State, event: &Event) -> bool {
    matches!(&event.kind, EventKind::OfferClosed { offer, .. } if before.offer.as_ref() == Some(offer))
}

fn of_event(view: &TableView, event: &Event, detail: Detail) -> Option<News> {
    let tone = match &event.kind {
        // The open offer is told last, so that a question is the last thing heard.
        EventKind::Offered { offer } if view.state.offer.as_ref() == Some(offer) => return None,
        // A copy of the game may be agreed to without a question, and `Continued` tells what came of it.
        EventKind::Offered { offer } | EventKind::OfferClosed { offer, outcome: OfferOutcome::Agreed }
            if matches!(offer.kind, OfferKind::Continue { .. }) =>
        {
            return None;
        }
        // A note says so for as long as the player waits.
        EventKind::TermsSet { .. } if view.state.status == Status::Waiting => return None,
        EventKind::Dropped { .. }
        | EventKind::Undone { .. }
        | EventKind::RoundBegan { .. }
        | EventKind::Resigned
        | EventKind::RanOutOfTime
        | EventKind::TermsSet { .. }
        | EventKind::Continued { .. }
        | EventKind::SatDown
        | EventKind::SentAway => Tone::Play,
        _ => Tone::Other,
    };
    events::sentence(view, event, detail).map(|text| News::new(tone, text))
}

fn offer_gone(before: &State, now: &State) -> Option<News> {
    let text = if before.run == now.run { events::OFFER_GONE } else { events::OFFER_LOST_TO_RESTART };
    (before.offer.is_some() && !is_same_offer(before, now)).then(|| News::new(Tone::Other, text))
}

/// Where events are missing, the two snapshots are all that there is to go by.
fn of_differences(before: &State, view: &TableView, detail: Detail) -> Vec<News> {
    let now = &view.state;
    if now.behind || before.game != now.game {
        return vec![News::new(Tone::Play, events::BOARD_AS_IT_HAS_IT)];
    }
    let mut heard = Vec::new();
    if before.round == now.round && view.mode == Mode::Network {
        let tone = if before.status == now.status || before.rev != now.rev { Tone::Other } else { Tone::Play };
        let changes = Player::all().filter_map(|player| events::seat_change(before, now, player));
        heard.extend(changes.map(|text| News::new(tone, text)));
    }
    if before.watchers != now.watchers {
        heard.push(News::new(Tone::Other, events::watchers(now.watchers, before.watchers)));
    }
    if before.hints != now.hints {
        heard.push(News::new(Tone::Other, events::hints_set(now.hints)));
    }
    if before.rev != now.rev {
        heard.extend(events::board_changes(before, view, detail).into_iter().map(|text| News::new(Tone::Play, text)));
    }
    heard
}

#[cfg(test)]
mod tests {
    use four_protocol::Watching;

    use super::*;
    use crate::fixtures::{session, state};

    #[test]
    fn someone_who_is_let_in_does_not_hear_what_happened_before_as_news() {
        let outside = State { you: None, watching: Some(Watching::TableFull), events: Vec::new(), ..state("44") };
        let heard = session(Mode::Network, outside).hear(Reply::State(state("44")).into());
        assert_eq!(heard, [News::new(Tone::Play, "You are Ann at den, against Bob.")]);
    }
}
