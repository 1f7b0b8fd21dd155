//! Offers: making one, answering it, and what an agreement changes. A table has one open offer at most.

use std::time::Duration;

use four_protocol::{
    CarriedGame, Discs, ErrorCode, EventKind, GameId, Grid, Lapse, Offer, OfferKind, OfferOutcome, Refusal, Relation,
    RequestKind, Terms, digest_of,
};

use super::events::{Happening, Who};
use super::{Accepted, Change, Now, Table};
use crate::game::{BySeat, CheckedCopy, Game, Lock, Seat};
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

    pub fn end_waits(&mut self) {
        self.waits = BySeat::default();
    }
}

impl Table {
    /// What the opponent of `seat` is offering.
    pub(super) fn offer_to(&self, seat: Seat) -> Option<&Proposal> {
        self.offers.current().filter(|open| open.by != seat).map(|open| &open.proposal)
    }

    /// Whether the opponent is offering the same, which is agreement.
    pub(super) fn crosses(&self, seat: Seat, proposal: &Proposal) -> bool {
        match (self.offer_to(seat), proposal) {
            (Some(Proposal::Continue(_)), Proposal::Continue(_)) => self.common_copy(seat, proposal).is_some(),
            (Some(&Proposal::NewRound { swap: theirs }), &Proposal::NewRound { swap }) => {
                theirs == self.game.swaps_next_round(swap)
            }
            (theirs, ours) => theirs == Some(ours),
        }
    }

    pub(super) fn offer(&mut self, seat: Seat, mut proposal: Proposal, id: u64, now: Now) -> Result<Accepted, Refusal> {
        if let Some((carrier, game)) = self.common_copy(seat, &proposal) {
            return Ok(self.closing_as_agreed(self.continued(game, carrier), seat));
        }
        if self.crosses(seat, &proposal) {
            return Ok(self.answer(seat, true, now));
        }
        if let Proposal::NewRound { swap } = &mut proposal {
            *swap = self.game.swaps_next_round(*swap);
        }
        if !self.needs_answer_from(!seat) {
            return Ok(self.agreed(seat, &proposal, now).into());
        }
        if let Some(game) = self.undisputed_copy(seat, &proposal) {
            return Ok(self.continued(game, seat).into());
        }
        if self.offers.current().is_some_and(|open| open.by == seat && open.proposal == proposal) {
            return Ok(Accepted::SHOW);
        }
        let seconds = self.offers.waits[seat].saturating_sub(now.time).as_millis().div_ceil(1000);
        if seconds > 0 && !self.is_ahead(seat) {
            let message = format!("You can ask again in {seconds} s, or after the next move.");
            return Err(Refusal::new(ErrorCode::TooSoon, message));
        }
        self.close_offer(OfferOutcome::Lapsed { because: Lapse::LaterCopy }, self.who(seat));
        self.open_offer(id, seat, proposal);
        Ok(Accepted::SHOW)
    }

    fn needs_answer_from(&self, seat: Seat) -> bool {
        let agrees = self.attendance[seat].sitter.as_ref().is_some_and(|sitter| sitter.agrees);
        !agrees && self.game.seats[seat].as_ref().is_some_and(|holder| holder.computer().is_none())
    }

    pub(super) fn answer(&mut self, seat: Seat, accept: bool, now: Now) -> Accepted {
        let Some(open) = self.offers.current() else { return Accepted::SHOW };
        if accept {
            return self.closing_as_agreed(self.agreed(open.by, &open.proposal, now), seat);
        }
        let asker = open.by;
        if let Proposal::Continue(_) = open.proposal {
            self.forget_copy_of(asker);
        }
        self.offers.waits[asker] = now.time + timers::NEXT_OFFER;
        self.close_offer(if asker == seat { OfferOutcome::Withdrawn } else { OfferOutcome::Declined }, self.who(seat));
        Accepted::SHOW
    }

    fn closing_as_agreed(&self, change: Change, by: Seat) -> Accepted {
        Change { closes_offer: Some((OfferOutcome::Agreed, self.who(by))), ..change }.into()
    }

    fn agreed(&self, asker: Seat, proposal: &Proposal, now: Now) -> Change {
        let mut change = Change::new(self.game.clone());
        let stamp = self.stamp(now);
        match *proposal {
            Proposal::Undo(discs) => {
                let latest_first = Grid::stack(self.game.round.board.moves()).1.into_iter().rev();
                change.game.undo(discs.number(), stamp);
                change.tell(EventKind::Undone { cells: latest_first.take(discs.number().into()).collect() });
            }
            Proposal::NewRound { swap } => {
                let past = change.game.start_round(swap, stamp);
                change.began_round_after(past);
                if self.game.match_winner().is_some() {
                    change.tell(EventKind::TermsSet { terms: self.game.terms() });
                }
            }
            Proposal::AllowHints(allowed) => {
                change.game.hints = allowed;
                change.tell(EventKind::HintsSet { allowed });
            }
            Proposal::Terms(terms) => {
                if let Some(past) = change.game.set_terms(terms, stamp) {
                    change.began_round_after(past);
                }
                change.tell(EventKind::TermsSet { terms });
            }
            Proposal::Continue(ref copy) => {
                return Change {
                    accepted_by: Some(!asker),
                    ..self.continued(copy.seated_at(&self.game, asker), asker)
                };
            }
        }
        change
    }

    /// Where both offer a copy: the game that they agree on by that, and who carried it.
    fn common_copy(&self, seat: Seat, proposal: &Proposal) -> Option<(Seat, Game)> {
        let (Proposal::Continue(ours), Proposal::Continue(theirs)) = (proposal, self.offer_to(seat)?) else {
            return None;
        };
        let (ours, theirs) = (ours.seated_at(&self.game, seat), theirs.seated_at(&self.game, !seat));
        match ours.trail.compare(&theirs.trail) {
            Relation::Later => Some((seat, theirs.reached_alone(&ours, seat)?)),
            Relation::Earlier | Relation::Same => Some((!seat, ours.reached_alone(&theirs, !seat)?)),
            Relation::Diverged => None,
        }
    }

    /// A later copy that the opponent need not be asked about: it holds nothing of their doing, or it is the owner's,
    /// who could write anything to this disk, and the opponent has yet to come here and will bring their own.
    fn undisputed_copy(&self, seat: Seat, proposal: &Proposal) -> Option<Game> {
        let Proposal::Continue(copy) = proposal else { return None };
        let game = copy.seated_at(&self.game, seat);
        if !proposal.catches_up(&self.game) || !self.game.gives_way_to(&game) {
            return None;
        }
        let is_owner = self.attendance[seat].sitter.as_ref()?.is_owner;
        if is_owner && self.game.seats[!seat].as_ref()?.lock == Lock::Pass {
            Some(game)
        } else {
            self.game.reached_alone(&game, seat)
        }
    }

    fn continued(&self, game: Game, carrier: Seat) -> Change {
        let mut change = Change::new(game);
        change.is_carried = true;
        change.closes_offer = Some((OfferOutcome::Lapsed { because: Lapse::LaterCopy }, self.who(carrier)));
        change.tell_of(carrier, EventKind::Continued { kept_at: None });
        if self.game.gives_way_to(&change.game) {
            change.past_rounds.extend(self.game.hand_down_rounds(&mut change.game));
        } else {
            let mut displaced = self.game.clone();
            if displaced.id == change.game.id {
                // From here on they are two games.
                displaced.id = GameId(digest_of(&format!("{} {}", displaced.id, self.sitting)));
            }
            change.displaced = Some(Box::new(displaced));
        }
        change
    }

    /// Says whether an offer has lapsed. Not to be called during a save, which may be that of the offer's agreement.
    pub fn end_offer_to_the_absent(&mut self) -> bool {
        Seat::BOTH.into_iter().any(|seat| !self.is_here(seat) && self.lapse_offer(Lapse::Left, seat))
    }

    pub(super) fn lapse_offer(&mut self, because: Lapse, seat: Seat) -> bool {
        let lapses = self.offers.current().is_some() && !self.offers.is_catching_up();
        if lapses {
            self.close_offer(OfferOutcome::Lapsed { because }, self.who(seat));
        }
        lapses
    }

    pub(super) fn close_offer(&mut self, outcome: OfferOutcome, who: Option<Who>) {
        if let Some(open) = self.offers.open.take() {
            let kind = EventKind::OfferClosed { offer: open.shown, outcome };
            self.events.add(Happening { kind, who, whom: open.asker });
        }
    }

    fn open_offer(&mut self, id: u64, by: Seat, proposal: Proposal) {
        let shown = Offer { id, by: self.game.round.side(by), kind: proposal.on_the_wire(&self.game, by) };
        self.events.add(Happening::by(self.who(by), EventKind::Offered { offer: shown.clone() }));
        let is_catching_up = proposal.catches_up(&self.game);
        self.offers.open = Some(Box::new(OpenOffer { shown, proposal, by, asker: self.who(by), is_catching_up }));
    }
}
