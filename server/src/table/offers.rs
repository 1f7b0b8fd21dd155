//! The one offer that may be open at a table, and how long each player must wait before their next.

use std::time::Duration;

use four_protocol::{CarriedGame, Discs, EventKind, Offer, OfferKind, OfferOutcome, Relation, RequestKind, Terms};

use super::events::{Happening, Who};
use crate::game::{BySeat, CheckedCopy, Game, Seat};
use crate::timers;

/// What one player offers the other.
#[derive(Clone, PartialEq, Eq)]
pub enum Proposal {
    Undo(Discs),
    NewRound { swap: bool },
    AllowHints(bool),
    Terms(Terms),
    Continue(Box<CheckedCopy>),
}

pub struct OpenOffer {
    pub shown: Offer,
    pub proposal: Proposal,
    pub by: Seat,
    pub asker: Option<Who>,
    is_catching_up: bool,
}

#[derive(Default)]
pub struct Offers {
    open: Option<Box<OpenOffer>>,
    /// When each player may ask again.
    waits: BySeat<Duration>,
}

impl Proposal {
    pub fn request_kind(&self) -> RequestKind {
        match self {
            Self::Undo(_) => RequestKind::Undo,
            Self::NewRound { .. } => RequestKind::NewRound,
            Self::AllowHints(_) => RequestKind::AllowHints,
            Self::Terms(_) => RequestKind::Match,
            Self::Continue(_) => RequestKind::Continue,
        }
    }

    /// Whether it brings changes of `game` that were made elsewhere. Such an offer waits for an absent opponent.
    pub fn catches_up(&self, game: &Game) -> bool {
        let Self::Continue(copy) = self else { return false };
        let relation = copy.shown.trail.compare(&game.trail);
        copy.shown.id == game.id && matches!(relation, Relation::Later | Relation::Diverged)
    }

    fn on_the_wire(&self, game: &Game, by: Seat) -> OfferKind {
        match *self {
            Self::Undo(discs) => OfferKind::Undo { discs },
            Self::NewRound { swap } => OfferKind::NewRound { swap },
            Self::AllowHints(allow) => OfferKind::AllowHints { allow },
            Self::Terms(terms) => OfferKind::Match(terms),
            Self::Continue(ref copy) => OfferKind::Continue {
                // Watchers see offers too, and must not learn the ids.
                game: Box::new(CarriedGame { people: [None; 2], ..copy.shown.clone() }),
                keeps_both: !game.gives_way_to(&copy.seated_at(game, by)),
            },
        }
    }
}

impl Offers {
    pub fn current(&self) -> Option<&OpenOffer> {
        self.open.as_deref()
    }

    pub fn is_catching_up(&self) -> bool {
        self.current().is_some_and(|open| open.is_catching_up)
    }

    pub fn wait_for(&self, seat: Seat, time: Duration) -> Duration {
        self.waits[seat].saturating_sub(time)
    }

    pub fn open(&mut self, id: u64, game: &Game, by: Seat, proposal: Proposal) -> Happening {
        let shown = Offer { id, by: game.round.side(by), kind: proposal.on_the_wire(game, by) };
        let asker = Who::in_seat(game, by);
        let offered = Happening::by(asker.clone(), EventKind::Offered { offer: shown.clone() });
        let is_catching_up = proposal.catches_up(game);
        self.open = Some(Box::new(OpenOffer { shown, proposal, by, asker, is_catching_up }));
        offered
    }

    pub fn close(&mut self, outcome: OfferOutcome, who: Option<Who>) -> Option<Happening> {
        let open = self.open.take()?;
        Some(Happening { kind: EventKind::OfferClosed { offer: open.shown, outcome }, who, whom: open.asker })
    }

    pub fn make_wait(&mut self, seat: Seat, time: Duration) {
        self.waits[seat] = time + timers::NEXT_OFFER;
    }

    pub fn end_waits(&mut self) {
        self.waits = BySeat::default();
    }
}
