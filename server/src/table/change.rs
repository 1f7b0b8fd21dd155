//! What an accepted action leads to. Most lead to a change of the game, which must be saved first.

use four_protocol::{EventKind, Name, OfferOutcome, Reply};
use four_rules::Board;

use super::ConnId;
use super::events::{Happening, Who};
use super::seating::Arrival;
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
