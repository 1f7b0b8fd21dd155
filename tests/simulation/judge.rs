//! Which requests a table refuses, and with what code, going only by the state that it last sent.

use four_protocol::ErrorCode::{self, *};
use four_protocol::{Column, Discs, Offer, OfferKind, Reaction, Request, RequestKind, State, Terms};

type Judgement = Result<(), ErrorCode>;

fn require(holds: bool, code: ErrorCode) -> Judgement {
    if holds { Ok(()) } else { Err(code) }
}

/// A claim is shown as an offer, but is none of the table's.
pub fn open_offer(state: &State) -> Option<&Offer> {
    state.offer.as_ref().filter(|offer| !matches!(offer.kind, OfferKind::Seat { .. }))
}

/// What the opponent is offering.
pub fn offer_to_reader(state: &State) -> Option<&Offer> {
    open_offer(state).filter(|offer| state.you.is_some_and(|you| you != offer.by))
}

/// Whether `request` asks for what the opponent offers, which is agreement.
pub fn crosses(state: &State, request: &Request) -> bool {
    match (offer_to_reader(state).map(|offer| &offer.kind), request) {
        (Some(OfferKind::Undo { discs: theirs }), Request::Undo { discs, .. }) => theirs == discs,
        (Some(OfferKind::NewRound { swap: theirs }), Request::NewRound { swap, .. }) => {
            theirs == swap || state.match_score.is_some()
        }
        (Some(OfferKind::AllowHints { allow: theirs }), Request::AllowHints { allow, .. }) => theirs == allow,
        (Some(OfferKind::Match(theirs)), Request::Match { terms, .. }) => theirs == terms,
        _ => false,
    }
}

pub fn is_played(state: &State) -> bool {
    state.total_moves > 0 || state.players.iter().flatten().any(|seat| seat.wins > 0)
}

/// `None` for a request that a state says too little about. Waits are left out of account.
pub fn judge(state: &State, request: &Request) -> Option<Judgement> {
    let opponent = state.you.and_then(|you| state.seat(you.other()));
    let seated = require(state.you.is_some(), NotSeated);
    let current = |rev| seated.and(require(rev == state.rev, Stale));
    let has_opponent = require(opponent.is_some(), NoOpponent);
    let may_change = require(!state.behind, Behind).and(has_opponent);
    let playing = may_change.and(require(!state.is_over(), RoundOver));
    let has_turn = playing.and(require(state.turn == state.you, NotYourTurn));
    let is_here = opponent.is_some_and(|seat| seat.online);
    let may_ask = require(is_here, OpponentAway).and(require(open_offer(state).is_none(), OfferPending));
    Some(match *request {
        Request::Undo { rev, .. }
        | Request::NewRound { rev, .. }
        | Request::AllowHints { rev, .. }
        | Request::Match { rev, .. }
            if crosses(state, request) =>
        {
            current(rev)
        }
        Request::AllowHints { rev, .. } | Request::Match { rev, .. } if opponent.is_none() => current(rev),
        Request::AllowHints { rev, .. } => current(rev).and(may_ask),
        Request::NewRound { rev, .. } | Request::Match { rev, .. } => current(rev).and(may_change).and(may_ask),
        Request::Undo { rev, discs } => {
            let is_final = state.result.is_some_and(|result| result.reason.is_forfeit());
            let has_discs = require(!is_final && state.moves.len() > discs.index(), NothingToUndo);
            current(rev).and(may_change).and(has_discs).and(may_ask)
        }
        Request::Drop { rev, column } => {
            let height = state.moves.iter().filter(|&&played| played == column).count();
            current(rev).and(has_turn).and(require(height < 6, ColumnFull))
        }
        Request::Hint { rev } => current(rev).and(has_turn).and(require(state.hints, HintsOff)),
        Request::Resign { round: Some(round), .. } => seated.and(require(round == state.round, Stale)).and(playing),
        Request::Resign { rev, .. } => current(rev).and(playing),
        Request::SendAway { rev } => {
            current(rev).and(may_change).and(require(!is_here && !is_played(state), SeatTaken))
        }
        Request::React { .. } => seated,
        Request::Try { .. } | Request::Analyse { .. } => {
            require(state.is_over() || state.moves.is_empty(), RoundNotOver)
        }
        Request::Answer { offer, accept } => {
            let open = open_offer(state).filter(|open| open.id == offer)?;
            seated.and(require(!accept || state.you != Some(open.by), NoSuchOffer))
        }
        _ => return None,
    })
}

/// Enough forms of each type that one of them is allowed if any is.
pub fn every_form(state: &State) -> Vec<(RequestKind, Request)> {
    let rev = state.rev;
    let offered = offer_to_reader(state).map(|offer| &offer.kind);
    let discs = if let Some(&OfferKind::Undo { discs }) = offered { discs } else { Discs::ONE };
    let swap = offered == Some(&OfferKind::NewRound { swap: true });
    let allow = if let Some(&OfferKind::AllowHints { allow }) = offered { allow } else { !state.hints };
    let terms = if let Some(&OfferKind::Match(terms)) = offered { terms } else { Terms::default() };
    let mut forms = vec![
        (RequestKind::Undo, Request::Undo { rev, discs }),
        (RequestKind::NewRound, Request::NewRound { rev, swap }),
        (RequestKind::AllowHints, Request::AllowHints { rev, allow }),
        (RequestKind::Match, Request::Match { rev, terms }),
        (RequestKind::Resign, Request::Resign { rev, round: None }),
        (RequestKind::Hint, Request::Hint { rev }),
        (RequestKind::SendAway, Request::SendAway { rev }),
        (RequestKind::React, Request::React { reaction: Reaction::Oops }),
        (RequestKind::Analyse, Request::Analyse { moves: Default::default() }),
        (RequestKind::Try, Request::Try { moves: [Column::CENTRE].into_iter().collect() }),
    ];
    forms.extend(Column::all().map(|column| (RequestKind::Drop, Request::Drop { rev, column })));
    forms
}

/// `can` lists a type exactly if some form of it would be taken.
pub fn check_can(state: &State) {
    let forms = every_form(state);
    let taken: Vec<RequestKind> =
        forms.iter().filter(|(_, request)| judge(state, request) == Some(Ok(()))).map(|&(kind, _)| kind).collect();
    for (kind, _) in forms {
        assert_eq!(state.can.contains(&kind), taken.contains(&kind), "whether `can` has {kind:?}");
    }
}
