//! What waits to be written to one connection. It stays small however slowly the peer reads.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::{Mutex, MutexGuard, PoisonError};

use four_protocol::{Player, Reply};
use tokio::sync::Notify;

/// Beyond this, a slow reader misses reactions and notices.
const CHATTER_LIMIT: usize = 16;

pub enum Outgoing {
    Reply(Box<Reply>),
    /// The last request has been dealt with.
    Answered,
    /// The hub wants a sign of life.
    Probe,
    Replaced,
    Removed,
    Stopping,
}

impl Outgoing {
    fn is_pointing_by(&self, player: Player) -> bool {
        matches!(self, Self::Reply(reply) if matches!(**reply, Reply::Pointing { by, .. } if by == player))
    }
}

#[derive(Default)]
pub struct Outbox {
    queue: Mutex<VecDeque<Outgoing>>,
    filled: Notify,
}

impl Outbox {
    pub fn push(&self, outgoing: Outgoing) {
        let mut queue = self.queue();
        let mut answered = None;
        if let Outgoing::Reply(new) = &outgoing {
            match **new {
                Reply::State(_) | Reply::Thinking | Reply::Tables { .. } => {
                    let is_outdated = |old: &Outgoing| matches!(old, Outgoing::Reply(old) if discriminant(&**old) == discriminant(&**new));
                    if let Some(place) = queue.iter().position(is_outdated) {
                        queue.remove(place);
                        // The end of a request must not overtake what stands in for its answer.
                        let end = (place..queue.len()).find(|&later| matches!(queue[later], Outgoing::Answered));
                        answered = end.and_then(|end| queue.remove(end));
                    }
                }
                Reply::Pointing { by, .. } => queue.retain(|old| !old.is_pointing_by(by)),
                Reply::Reaction { .. } | Reply::Hinted { .. } | Reply::Notice { .. }
                    if queue.len() >= CHATTER_LIMIT =>
                {
                    return;
                }
                _ => {}
            }
        }
        queue.push_back(outgoing);
        queue.extend(answered);
        self.filled.notify_one();
    }

    pub async fn next(&self) -> Outgoing {
        loop {
            if let Some(outgoing) = self.queue().pop_front() {
                return outgoing;
            }
            self.filled.notified().await;
        }
    }

    fn queue(&self) -> MutexGuard<'_, VecDeque<Outgoing>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use four_protocol::{ErrorCode, Refusal, State};

    use super::*;

    #[test]
    fn the_end_of_a_request_stays_behind_the_state_that_replaces_its_answer() {
        let outbox = Outbox::default();
        let state = || Outgoing::Reply(Box::new(Reply::State(State::empty("den".parse().unwrap()))));
        for outgoing in [state(), Outgoing::Answered, state()] {
            outbox.push(outgoing);
        }
        assert!(matches!(outbox.queue().make_contiguous(), [Outgoing::Reply(_), Outgoing::Answered]));
    }

    #[test]
    fn a_slow_reader_keeps_the_newest_state_and_every_error() {
        let outbox = Outbox::default();
        let push = |reply| outbox.push(Outgoing::Reply(Box::new(reply)));
        for rev in 1..=1000 {
            let mut state = State::empty("den".parse().unwrap());
            state.rev = rev;
            push(Reply::State(state));
            push(Reply::Hinted { by: Player::ONE });
            if rev == 500 {
                push(Reply::Error(Refusal::new(ErrorCode::Stale, "Late.")));
            }
        }
        let queue = outbox.queue();
        let kept: Vec<String> = (queue.iter())
            .filter_map(|outgoing| match outgoing {
                Outgoing::Reply(reply) => match &**reply {
                    Reply::State(state) => Some(state.rev.to_string()),
                    Reply::Error(refusal) => Some(refusal.to_string()),
                    _ => None,
                },
                _ => None,
            })
            .collect();
        assert_eq!(kept, ["Late.", "1000"]);
        assert!(queue.len() <= CHATTER_LIMIT + 2);
    }
}
