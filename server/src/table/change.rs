//! What an accepted action leads to, and how a change takes effect once it is saved.

use std::time::Duration;

use four_protocol::{EventKind, Lapse, Name, OfferOutcome, Reply, digest_of};
use four_rules::Board;

use super::events::{Happening, Who};
use super::seating::Arrival;
use super::{ConnId, Table};
use crate::game::{Game, Round, Save, Seat, Serial};

pub enum Accepted {
    /// Nothing stored has changed; everyone gets the new state. `replaced` has lost its seat to the asker.
    Show {
        replaced: Option<ConnId>,
    },
    Save(Box<Change>),
    /// A message for everyone at the table.
    Tell(Box<Reply>),
    Think(EngineTask),
}

/// What a player asks of the engine.
#[derive(Clone)]
pub enum EngineTask {
    Hint { rev: u64, board: Board },
    Study(four_engine::Question),
}

/// A game that waits to be saved, and what else happens once it is.
pub struct Change {
    pub game: Game,
    pub past_rounds: Vec<Round>,
    /// The game that a carried one takes the place of. It needs [`Self::keep_displaced_at`].
    pub displaced: Option<Box<Game>>,
    pub(super) is_carried: bool,
    /// Whoever has said yes to the opponent's copy no longer holds the table up with their own.
    pub(super) accepted_by: Option<Seat>,
    pub(super) happenings: Vec<Happening>,
    /// How it ends the open offer, and through whom. `None` leaves it open.
    pub(super) closes_offer: Option<(OfferOutcome, Option<Who>)>,
    pub(super) arrival: Option<Arrival>,
}

impl Accepted {
    pub(super) const SHOW: Self = Self::Show { replaced: None };
}

impl From<Change> for Accepted {
    fn from(change: Change) -> Self {
        Self::Save(Box::new(change))
    }
}

impl Change {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            past_rounds: Vec::new(),
            displaced: None,
            is_carried: false,
            accepted_by: None,
            happenings: Vec::new(),
            closes_offer: None,
            arrival: None,
        }
    }

    pub fn seats_someone(&self) -> bool {
        self.arrival.is_some()
    }

    /// The displaced game keeps its serial, and so its past rounds. The carried one gets `unused`.
    pub fn keep_displaced_at(&mut self, table: &Name, unused: Serial) {
        if let Some(displaced) = &mut self.displaced {
            displaced.table = table.clone();
            self.game.serial = unused;
        }
        for happening in &mut self.happenings {
            if let EventKind::Continued { kept_at } = &mut happening.kind {
                *kept_at = Some(table.clone());
            }
        }
    }

    pub fn to_save(&self) -> Save {
        Save {
            games: [&self.game].into_iter().chain(self.displaced.as_deref()).cloned().collect(),
            rounds: self.past_rounds.iter().map(|round| (self.game.serial, round.clone())).collect(),
        }
    }

    pub fn tell(&mut self, kind: EventKind) {
        self.happenings.push(Happening::by(None, kind));
    }

    /// The person in `seat` did it.
    pub fn tell_of(&mut self, seat: Seat, kind: EventKind) {
        self.happenings.push(Happening::by(Who::in_seat(&self.game, seat), kind));
    }

    pub(super) fn began_round_after(&mut self, past: Round) {
        let round = &self.game.round;
        self.tell(EventKind::RoundBegan { round: round.number, swapped: round.starter != past.starter });
        if past.has_begun() {
            self.past_rounds.push(past);
        }
    }
}

impl Table {
    /// The game as it is now, for a change that no request to this table has asked for.
    pub fn new_change(&mut self, time: Duration) -> Change {
        self.keep_time(time);
        Change::new(self.game.clone())
    }

    /// A change by the person in `seat`, through which the open offer lapses.
    pub(super) fn change_by(&self, seat: Seat, kind: EventKind, because: Lapse) -> Change {
        let mut change = Change::new(self.game.clone());
        change.tell_of(seat, kind);
        change.closes_offer = Some((OfferOutcome::Lapsed { because }, self.who(seat)));
        change
    }

    /// Applies a change that is now on the disk. Returns a connection that has lost its seat by it and must be closed.
    pub fn commit(&mut self, change: Change, time: Duration) -> Option<ConnId> {
        if let Some((outcome, who)) = change.closes_offer {
            self.close_offer(outcome, who);
        }
        for happening in change.happenings {
            self.events.add(happening);
        }
        let before = std::mem::replace(&mut self.game, change.game);
        self.stopwatch.saved(time);
        if self.game.id != before.id {
            self.void_pass();
        }
        if self.game.rev != before.rev {
            self.offers.end_waits();
        }
        if change.is_carried {
            for seat in Seat::BOTH {
                // A player may have come back with a later copy than the one that they left on offer.
                let known = self.attendance[seat].sitter.as_ref().and_then(|sitter| sitter.known);
                if change.accepted_by == Some(seat) || known.is_some_and(|step| before.trail.includes(step)) {
                    self.forget_copy_of(seat);
                }
            }
            // The copy may have left this sitting, so nothing more is added to it.
            self.sitting = digest_of(&self.sitting.to_string());
        } else if let Some(winner) = self.game.match_winner()
            && before.match_winner() != Some(winner)
        {
            self.events.add(Happening::by(self.who(winner), EventKind::MatchWon));
        }
        let mut arrival = change.arrival?;
        if self.game.id != before.id {
            // A new opponent makes it a new game, of which nobody has a copy.
            arrival.sitter.known = None;
            Seat::BOTH.into_iter().for_each(|seat| self.forget_copy_of(seat));
        }
        self.sit(arrival, &before)
    }

    pub(super) fn forget_copy_of(&mut self, seat: Seat) {
        if let Some(sitter) = &mut self.attendance[seat].sitter {
            sitter.known = None;
        }
    }
}
