//! Carries out what is permitted.

use std::time::Duration;

use four_protocol::{
    Column, ErrorCode, EventKind, GameId, Grid, Lapse, OfferOutcome, Reason, Refusal, Relation, Reply, digest_of,
};

use super::offers::Proposal;
use super::{Accepted, Action, Change, ConnId, Now, Question, Table};
use crate::game::{Game, Lock, Seat};
use crate::rate::Rate;

const REACTIONS: Rate = Rate { interval: Duration::from_secs(5), burst: 2 };

impl Table {
    /// An offer that this opens gets the number `offer_id`.
    pub fn handle(&mut self, conn: ConnId, action: Action, offer_id: u64, now: Now) -> Result<Accepted, Refusal> {
        self.keep_time(now.time);
        self.permit(conn, &action)?;
        let seat = self.seated(conn);
        match action {
            Action::Study(question) => Ok(Accepted::Think(Question::Study(question))),
            Action::Hint(_) => {
                Ok(Accepted::Think(Question::Hint { rev: self.game.rev, board: self.game.round.board.clone() }))
            }
            Action::Drop(_, column) => Ok(self.dropping(column, now).map_or(Accepted::SHOW, Accepted::from)),
            Action::Resign(_) => {
                let mut change = self.change_by(seat?, EventKind::Resigned, Lapse::Resigned);
                change.game.forfeit(seat?, Reason::Resigned, self.stamp(now));
                Ok(change.into())
            }
            Action::SendAway(_) => {
                let mut change = self.change_by(seat?, EventKind::SentAway, Lapse::ChangedSeats);
                change.happenings[0].whom = self.who(!seat?);
                change.game.seats[!seat?] = None;
                Ok(change.into())
            }
            Action::Offer(_, proposal) => self.offer(seat?, proposal, offer_id, now),
            Action::Answer { accept, .. } => Ok(self.answer(seat?, accept, now)),
            Action::React(reaction) => {
                if self.house.rate_limits && !self.places[seat?].reactions.take(REACTIONS, now.time) {
                    return Err(Refusal::new(ErrorCode::TooSoon, "Wait a few seconds before the next reaction."));
                }
                Ok(Accepted::Tell(Box::new(Reply::Reaction { by: self.game.round.side(seat?), reaction })))
            }
        }
    }

    /// Notes that a hint has reached `conn`, and returns what the others must be told.
    pub fn hint_given(&mut self, conn: ConnId) -> Option<Reply> {
        let seat = self.seat_of(conn)?;
        self.places[!seat].missed_hint = !self.is_here(!seat);
        Some(Reply::Hinted { by: self.game.round.side(seat) })
    }

    /// The news of a hint that the opponent took while `conn`'s seat was empty.
    pub fn take_missed_hint(&mut self, conn: ConnId) -> Option<Reply> {
        let seat = self.seat_of(conn)?;
        let was_missed = std::mem::take(&mut self.places[seat].missed_hint);
        was_missed.then(|| Reply::Hinted { by: self.game.round.side(!seat) })
    }

    /// `None` for a disc that the rules do not allow.
    pub(super) fn dropping(&self, column: Column, now: Now) -> Option<Change> {
        let round = &self.game.round;
        let cell = Grid::stack(round.board.moves()).0.landing(column)?;
        let mut change = self.change_by(round.on_turn(), EventKind::Dropped { cell }, Lapse::Dropped);
        change.game.drop_disc(column, self.stamp(now)).ok()?;
        Some(change)
    }

    fn offer(&mut self, seat: Seat, mut proposal: Proposal, id: u64, now: Now) -> Result<Accepted, Refusal> {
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
        let seconds = self.offers.wait_for(seat, now.time).as_millis().div_ceil(1000);
        if seconds > 0 && !self.is_ahead(seat) {
            let message = format!("You can ask again in {seconds} s, or after the next move.");
            return Err(Refusal::new(ErrorCode::TooSoon, message));
        }
        self.close_offer(OfferOutcome::Lapsed { because: Lapse::LaterCopy }, self.who(seat));
        let offered = self.offers.open(id, &self.game, seat, proposal);
        self.events.add(offered);
        Ok(Accepted::SHOW)
    }

    fn needs_answer_from(&self, seat: Seat) -> bool {
        let agrees = self.places[seat].sitter.as_ref().is_some_and(|sitter| sitter.agrees);
        !agrees && self.game.seats[seat].as_ref().is_some_and(|holder| holder.computer().is_none())
    }

    fn answer(&mut self, seat: Seat, accept: bool, now: Now) -> Accepted {
        let Some(open) = self.offers.current() else { return Accepted::SHOW };
        if accept {
            return self.closing_as_agreed(self.agreed(open.by, &open.proposal, now), seat);
        }
        let asker = open.by;
        if let Proposal::Continue(_) = open.proposal {
            self.forget_copy_of(asker);
        }
        self.offers.make_wait(asker, now.time);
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
    pub(super) fn common_copy(&self, seat: Seat, proposal: &Proposal) -> Option<(Seat, Game)> {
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
        let is_owner = self.places[seat].sitter.as_ref()?.is_owner;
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
}
