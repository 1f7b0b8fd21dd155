//! What needs both players: undo, a new round, the hint rule, and giving away an empty seat.

use std::time::Duration;

use four_protocol::{ErrorCode, Offer, OfferKind, Player, Refusal};

use super::{Change, ConnId, Step, Table, refuse};

const WAIT_AFTER_REFUSAL: Duration = Duration::from_secs(10);
const WATCHERS: usize = 2;

#[derive(Default)]
pub(super) struct Offers {
    open: Option<Open>,
    last_id: u64,
    /// When each chair may ask again, and after them the watchers.
    quiet_until: [Duration; 3],
}

#[derive(Clone)]
struct Open {
    offer: Offer,
    /// The watcher who asks for a seat.
    claimant: Option<ConnId>,
}

impl Offers {
    pub fn open(&self) -> Option<&Offer> {
        self.open.as_ref().map(|open| &open.offer)
    }

    pub fn lapse(&mut self) {
        self.open = None;
    }

    pub fn lapse_claim_of(&mut self, watcher: ConnId) {
        self.open.take_if(|open| open.claimant == Some(watcher));
    }

    pub fn forget_refusals(&mut self) {
        self.quiet_until = Default::default();
    }
}

impl Table {
    pub(super) fn offer(&mut self, by: Player, kind: OfferKind, now: Duration) -> Result<Step, Refusal> {
        self.check_opponent()?;
        if let OfferKind::Undo { discs } = kind {
            if self.game.round.was_resigned() {
                return refuse(ErrorCode::NothingToUndo, "A resigned round cannot be undone.");
            }
            if self.game.round.board.moves().len() < discs.number().into() {
                return refuse(ErrorCode::NothingToUndo, "There is no such disc to take back in this round.");
            }
        }
        match &self.offers.open {
            Some(open) if open.offer.by != by && open.offer.kind == kind => self.carry_out(open),
            _ => self.open_offer(by, kind, None, now),
        }
    }

    pub(super) fn offer_hints(&mut self, by: Player, allow: bool, now: Duration) -> Result<Step, Refusal> {
        if !self.house.hints {
            return refuse(ErrorCode::HintsOff, "This host has turned hints off for every table.");
        }
        if self.game.is_full() {
            return self.offer(by, OfferKind::AllowHints { allow }, now);
        }
        // Alone at the table, there is nobody to ask.
        let mut game = self.game.clone();
        game.hints = allow;
        Ok(Step::save(game))
    }

    pub(super) fn claim(&mut self, conn: ConnId, seat: Player, now: Duration) -> Result<Step, Refusal> {
        let chair = self.game.round.chair(seat);
        let Some(visitor) = self.watchers.get(&conn) else {
            return refuse(ErrorCode::SeatTaken, "You already have a seat at this table.");
        };
        if self.game.chair_of(visitor.secret).is_some() {
            return Ok(self.join(conn, visitor.clone(), false));
        }
        if self.game.holder(chair).is_none() {
            return Ok(self.give_seat(conn, chair, visitor));
        }
        if self.online[chair].is_some() {
            return refuse(ErrorCode::SeatTaken, "That player is here. You can ask only for an empty seat.");
        }
        self.open_offer(seat, OfferKind::Seat { name: visitor.name.clone() }, Some(conn), now)
    }

    pub(super) fn answer(&mut self, conn: ConnId, id: u64, accept: bool, now: Duration) -> Result<Step, Refusal> {
        let side = match &self.offers.open {
            Some(open) if open.claimant == Some(conn) => open.offer.by,
            _ => self.player(conn)?,
        };
        let Some(open) = self.offers.open.as_ref().filter(|open| open.offer.id == id) else {
            return refuse(ErrorCode::NoSuchOffer, "That request is no longer open.");
        };
        if !accept {
            self.offers.quiet_until[self.asker(open.offer.by, open.claimant)] = now + WAIT_AFTER_REFUSAL;
            self.offers.lapse();
            return Ok(Step::SHOW);
        }
        if side == open.offer.by {
            return refuse(ErrorCode::NoSuchOffer, "Only the other player can agree to your request.");
        }
        self.carry_out(open)
    }

    fn open_offer(
        &mut self,
        by: Player,
        kind: OfferKind,
        claimant: Option<ConnId>,
        now: Duration,
    ) -> Result<Step, Refusal> {
        if self.online[self.game.round.chair(by.other())].is_none() {
            return refuse(
                ErrorCode::OpponentAway,
                "The other player is away, and has to agree. Ask when they are back.",
            );
        }
        if self.offers.open.is_some() {
            return refuse(ErrorCode::OfferPending, "Another request is waiting for its answer.");
        }
        let wait = self.offers.quiet_until[self.asker(by, claimant)].saturating_sub(now);
        if !wait.is_zero() {
            let seconds = wait.as_millis().div_ceil(1000);
            return refuse(ErrorCode::TooSoon, &format!("You can ask again in {seconds} s, or after the next move."));
        }
        if claimant.is_some() {
            // A watcher could otherwise dodge the wait by leaving before the answer.
            self.offers.quiet_until[WATCHERS] = now + WAIT_AFTER_REFUSAL;
        }
        self.offers.last_id += 1;
        self.offers.open = Some(Open { offer: Offer { id: self.offers.last_id, by, kind }, claimant });
        Ok(Step::SHOW)
    }

    fn asker(&self, by: Player, claimant: Option<ConnId>) -> usize {
        claimant.map_or(self.game.round.chair(by), |_| WATCHERS)
    }

    fn carry_out(&self, open: &Open) -> Result<Step, Refusal> {
        if let Some((conn, visitor)) = open.claimant.and_then(|conn| self.watchers.get_key_value(&conn)) {
            return Ok(self.give_seat(*conn, self.game.round.chair(open.offer.by), visitor));
        }
        let mut change = Change { game: self.game.clone(), past_round: None, sitter: None };
        match open.offer.kind {
            OfferKind::Undo { discs } => change.game.undo(discs.number()),
            OfferKind::NewRound { swap } => change.past_round = Some(change.game.start_round(swap)),
            OfferKind::AllowHints { allow } => change.game.hints = allow,
            _ => return refuse(ErrorCode::NoSuchOffer, "That request is no longer open."),
        }
        Ok(Step::Save(Box::new(change)))
    }
}
