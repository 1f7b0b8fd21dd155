//! When a player is asked "are you sure?", and which question their "yes" answers.

use std::time::Duration;

use super::{Next, Session};
use crate::text::questions::{self, Question};
use crate::text::table;

/// A question that the next "yes" or "no" answers.
pub struct Confirmation {
    pub question: Question,
    /// The round that it is about, if any. It closes when that one ends.
    pub(super) round: Option<u64>,
    pub(super) action: Box<dyn FnOnce(&mut Session) -> Next + Send>,
}

/// Where nobody else has to agree, a new round would wipe an unfinished one at a stroke.
pub fn before_wiping(session: &Session) -> Option<Question> {
    let view = &session.view;
    let would_wipe = !view.needs_agreement() && view.has_play_to_lose();
    would_wipe.then(questions::wipe_round)
}

pub fn before_resigning(session: &Session) -> Option<Question> {
    let view = &session.view;
    view.is_playing().then(|| questions::resign(view))
}

pub fn before_continuing(session: &Session) -> Option<Question> {
    Some(questions::continue_game(session.carried.as_ref()?, &table::opponent(session.state())))
}

pub fn before_forgetting_devices(_: &Session) -> Option<Question> {
    Some(questions::forget_devices())
}

/// Another person is in the middle of a round with this player.
fn would_strand_opponent(session: &Session) -> bool {
    let view = &session.view;
    session.is_connected() && view.needs_agreement() && view.opponent_is_here() && view.has_play_to_lose()
}

pub fn before_leaving_table(session: &Session) -> Option<Question> {
    would_strand_opponent(session).then(|| questions::leave_table(&session.view))
}

pub fn before_leaving_host(session: &Session) -> Option<Question> {
    match session.guests {
        Some(guests @ 1..) => Some(questions::stop_host(guests)),
        _ if would_strand_opponent(session) => Some(questions::leave_host(&session.view)),
        _ => None,
    }
}

const TIME_TO_READ: Duration = Duration::from_millis(700);

/// Keeps a "yes" that was meant for one question from agreeing to the offer that has just replaced it.
#[derive(Default)]
pub struct OfferGuard {
    /// The offer that waits for this player's answer, unless they have given it.
    unanswered: Option<u64>,
    last_seen: Option<u64>,
    /// When a question last went away unanswered.
    vanished_at: Option<Duration>,
    ignore_yes_until: Duration,
}

impl OfferGuard {
    /// `offer` is the one that is open for this player to answer.
    pub fn observe(&mut self, offer: Option<u64>, now: Duration) {
        if offer == self.last_seen {
            return;
        }
        if self.unanswered.is_some() {
            self.question_vanished(now);
        }
        self.last_seen = offer;
        self.unanswered = offer;
        if self.vanished_at.is_some_and(|at| now - at < 2 * TIME_TO_READ) {
            self.ignore_yes_until = now + TIME_TO_READ;
        }
    }

    pub fn question_vanished(&mut self, now: Duration) {
        self.vanished_at = Some(now);
    }

    pub fn answered(&mut self) {
        self.unanswered = None;
    }

    pub fn is_too_soon(&self, now: Duration) -> bool {
        self.last_seen.is_some() && now < self.ignore_yes_until
    }
}
