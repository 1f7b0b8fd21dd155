//! Picks what to tell the player about a new snapshot.

use four_protocol::{Event, EventKind, OfferKind, OfferOutcome, Player, State, Status};

use crate::table_view::{Mode, TableView};
use crate::text::grammar::Detail;
use crate::text::{events, table};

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

/// What someone who has just come to a table hears besides who they are: that their coming ended an offer.
pub fn on_arrival(view: &TableView) -> Option<News> {
    let is_presence = |event: &&Event| {
        matches!(event.kind, EventKind::Left | EventKind::Returned | EventKind::Renamed | EventKind::Watchers { .. })
    };
    let last = view.state.events.iter().rev().find(|event| !is_presence(event))?;
    let has_lapsed = matches!(last.kind, EventKind::OfferClosed { outcome: OfferOutcome::Lapsed { .. }, .. });
    if has_lapsed && last.who.as_ref()?.you { of_event(view, last, Detail::Brief) } else { None }
}

pub fn between(before: &State, view: &TableView, detail: Detail) -> Vec<News> {
    let now = &view.state;
    let mut heard = Vec::new();
    if now.run == before.run {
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
