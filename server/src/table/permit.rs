//! The one place that decides what is allowed at a table. Requests are judged by it, and snapshots list its answers.

use four_protocol::{Column, Discs, ErrorCode, Refusal, Relation, RequestKind};

use super::action::{Action, Seen};
use super::offers::Proposal;
use super::{ConnId, Table};
use crate::game::Seat;

/// A reason to refuse. It is no [`Refusal`] yet, because most are only asked for to fill in `can`.
#[derive(Clone, Copy)]
pub(super) enum Objection {
    Plain(ErrorCode, &'static str),
    ColumnFull(Column),
}

const NOT_SEATED: Objection =
    Objection::Plain(ErrorCode::NotSeated, "You are watching; only the two players can do that.");

pub fn not_seated() -> Refusal {
    NOT_SEATED.into()
}

type Permit<T = ()> = Result<T, Objection>;

fn require(holds: bool, code: ErrorCode, message: &'static str) -> Permit {
    if holds { Ok(()) } else { Err(Objection::Plain(code, message)) }
}

impl From<Objection> for Refusal {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Plain(code, message) => Self::new(code, message),
            Objection::ColumnFull(column) => Self::new(ErrorCode::ColumnFull, format!("Column {column} is full.")),
        }
    }
}

impl Table {
    /// Leaves waits and rate limits out of account.
    pub(super) fn permit(&self, conn: ConnId, action: &Action) -> Permit {
        match *action {
            Action::Drop(seen, column) => {
                self.check_turn(self.player(conn, seen)?)?;
                self.game.round.board.landing(column).map(drop).ok_or(Objection::ColumnFull(column))
            }
            Action::Resign(seen) => {
                self.player(conn, seen)?;
                self.check_playing()
            }
            Action::Hint(seen) => {
                self.check_turn(self.player(conn, seen)?)?;
                require(self.allows_hints(), ErrorCode::HintsOff, "Hints are off at this table.")
            }
            Action::Offer(seen, ref proposal) => self.permit_offer(self.player(conn, seen)?, proposal),
            Action::Answer { offer, accept } => self.permit_answer(self.seated(conn)?, offer, accept),
            Action::SendAway(seen) => self.permit_sending_away(!self.player(conn, seen)?),
            Action::React(_) => self.seated(conn).map(drop),
            Action::Study(_) => self.permit_study(conn),
        }
    }

    /// The types of request that `conn` may send to this table now, in at least one of their forms.
    pub(super) fn can(&self, conn: ConnId) -> Vec<RequestKind> {
        let now = Seen::Rev(self.game.rev);
        let permits = |action| self.permit(conn, &action).is_ok();
        let offers = |proposal| permits(Action::Offer(now, proposal));
        let seat = self.seat_of(conn);
        let may_study = self.permit_study(conn).is_ok();
        let may_continue = seat.is_some_and(|seat| self.is_ahead(seat) || self.permit_asking(seat).is_ok());
        let crossing = seat.and_then(|seat| self.offer_to(seat)).map(Proposal::request_kind);
        let answers = [
            (RequestKind::Drop, Column::all().any(|column| permits(Action::Drop(now, column)))),
            (RequestKind::Undo, offers(Proposal::Undo(Discs::ONE))),
            (RequestKind::NewRound, offers(Proposal::NewRound { swap: false })),
            (RequestKind::AllowHints, offers(Proposal::AllowHints(!self.game.hints))),
            (RequestKind::Match, offers(Proposal::Terms(self.game.terms()))),
            (RequestKind::Continue, may_continue),
            (RequestKind::Answer, seat.is_some() && self.offers.current().is_some()),
            (RequestKind::Resign, permits(Action::Resign(now))),
            (RequestKind::Hint, permits(Action::Hint(now))),
            (RequestKind::SendAway, permits(Action::SendAway(now))),
            (RequestKind::AddRounds, seat.is_some() && self.game.missing_rounds() > 0),
            (RequestKind::React, seat.is_some()),
            (RequestKind::Point, seat.is_some()),
            (RequestKind::Lesson, may_study),
            (RequestKind::Try, may_study),
            (RequestKind::Analyse, may_study),
            (RequestKind::Puzzle, may_study),
        ];
        let permitted = answers.into_iter().filter(|&(kind, is_permitted)| is_permitted || crossing == Some(kind));
        permitted.map(|(kind, _)| kind).collect()
    }

    /// Whether `proposal` takes the place of the open offer. The latest copy of a game goes before anything else.
    fn outranks_open_offer(&self, seat: Seat, proposal: &Proposal) -> bool {
        match (self.offer_to(seat), proposal) {
            (Some(Proposal::Continue(theirs)), Proposal::Continue(ours)) if theirs.shown.id == ours.shown.id => {
                ours.shown.trail.compare(&theirs.shown.trail) == Relation::Later
            }
            _ => proposal.catches_up(&self.game),
        }
    }

    fn permit_offer(&self, seat: Seat, proposal: &Proposal) -> Permit {
        if self.crosses(seat, proposal) {
            return Ok(());
        }
        let round = &self.game.round;
        match proposal {
            Proposal::AllowHints(_) => {
                require(self.house.hints, ErrorCode::HintsOff, "This host has turned hints off for every table.")?;
                if !self.game.is_full() {
                    return Ok(());
                }
            }
            Proposal::Terms(_) if !self.game.is_full() => return Ok(()),
            Proposal::Undo(discs) => {
                self.check_up_to_date()?;
                self.check_opponent()?;
                let is_final = "A round that was resigned or lost on time cannot be undone.";
                require(!round.was_forfeited(), ErrorCode::NothingToUndo, is_final)?;
                let has_discs = round.discs() >= discs.number().into();
                require(has_discs, ErrorCode::NothingToUndo, "There is no such disc to take back in this round.")?;
            }
            Proposal::NewRound { .. } | Proposal::Terms(_) => self.check_up_to_date()?,
            Proposal::Continue(_) if self.outranks_open_offer(seat, proposal) => return self.check_opponent(),
            Proposal::Continue(_) => {}
        }
        self.permit_asking(seat)
    }

    /// Whether the opponent of `seat` can be asked for anything.
    fn permit_asking(&self, seat: Seat) -> Permit {
        self.check_opponent()?;
        let away = "The other player is away, and has to agree. Ask when they are back.";
        require(self.is_here(!seat), ErrorCode::OpponentAway, away)?;
        require(self.offers.current().is_none(), ErrorCode::OfferPending, "Another offer is waiting for its answer.")
    }

    /// The review of a round that is under way would be a hint that nobody is told of. The computer needs no telling.
    fn permit_study(&self, conn: ConnId) -> Permit {
        let is_under_way = self.is_shown_to(conn) && self.game.round.discs() > 0 && !self.game.round.is_over();
        let is_harmless = self.has_computer() && self.allows_hints();
        require(
            !is_under_way || is_harmless,
            ErrorCode::RoundNotOver,
            "Reviews open when the round at this table is over.",
        )
    }

    fn permit_answer(&self, seat: Seat, id: u64, accept: bool) -> Permit {
        let is_open = self.offers.current().is_some_and(|open| open.shown.id == id);
        require(is_open, ErrorCode::NoSuchOffer, "That offer is no longer open.")?;
        let is_theirs = self.offer_to(seat).is_some();
        require(is_theirs || !accept, ErrorCode::NoSuchOffer, "Only the other player can agree to your offer.")
    }

    fn permit_sending_away(&self, seat: Seat) -> Permit {
        self.check_up_to_date()?;
        self.check_opponent()?;
        require(!self.is_here(seat), ErrorCode::SeatTaken, "Your opponent is here.")?;
        require(!self.game.is_played(), ErrorCode::SeatTaken, "You have played together, so the seat stays theirs.")
    }

    pub(super) fn seated(&self, conn: ConnId) -> Permit<Seat> {
        self.seat_of(conn).ok_or(NOT_SEATED)
    }

    /// The seat of a player who has seen the table as it is.
    fn player(&self, conn: ConnId, seen: Seen) -> Permit<Seat> {
        let seat = self.seated(conn)?;
        match seen {
            Seen::Rev(rev) => require(
                rev == self.game.rev,
                ErrorCode::Stale,
                "The board changed just before that arrived, so nothing was done. Look again and retry.",
            )?,
            Seen::Round(round) => require(
                round == self.game.round.number,
                ErrorCode::Stale,
                "A new round began just before that arrived, so you are still playing.",
            )?,
        }
        Ok(seat)
    }

    fn check_up_to_date(&self) -> Permit {
        let behind = "This game has gone on at another host. Play starts again when you have agreed on that copy.";
        require(!self.is_behind(), ErrorCode::Behind, behind)
    }

    fn check_opponent(&self) -> Permit {
        let free = "The other seat is still free. Play starts when someone takes it.";
        require(self.game.is_full(), ErrorCode::NoOpponent, free)
    }

    fn check_playing(&self) -> Permit {
        self.check_up_to_date()?;
        self.check_opponent()?;
        require(!self.game.round.is_over(), ErrorCode::RoundOver, "This round is over. Start a new one to play on.")
    }

    fn check_turn(&self, seat: Seat) -> Permit {
        self.check_playing()?;
        require(self.game.round.on_turn() == seat, ErrorCode::NotYourTurn, "It is not your turn.")
    }
}
