//! Keeps a "yes" that was meant for one offer from agreeing to the one that has just replaced it.

use std::time::Duration;

use super::Session;

const TIME_TO_READ: Duration = Duration::from_millis(700);

#[derive(Default)]
pub struct OfferGuard {
    /// The offer that waits for this player's answer.
    asked: Option<u64>,
    /// When one last went away unanswered.
    vanished_at: Option<Duration>,
    ignore_yes_until: Duration,
}

impl OfferGuard {
    /// To be called after each event.
    pub fn observe(&mut self, session: &Session, now: Duration) {
        let asked = session.state.offer.as_ref().filter(|_| session.is_offer_for_me()).map(|offer| offer.id);
        if asked == self.asked {
            return;
        }
        if std::mem::replace(&mut self.asked, asked).is_some_and(|before| session.answered != Some(before)) {
            self.vanished_at = Some(now);
        }
        if self.vanished_at.is_some_and(|at| now - at < 2 * TIME_TO_READ) {
            self.ignore_yes_until = now + TIME_TO_READ;
        }
    }

    /// Why a "yes" does not count now, if it does not.
    pub fn objection(&self, now: Duration) -> Option<&'static str> {
        (self.asked.is_some() && now < self.ignore_yes_until)
            .then_some("The request has just changed. Answer again to agree to this one.")
    }
}
