//! The keys that work now, the most useful first.

use four_protocol::Status;

use super::Game;
use crate::app::{KeyHint, Mode};

impl Game {
    /// The last two, help and quit, are always shown.
    pub fn keys(&self) -> Vec<KeyHint> {
        let (session, state) = (&self.session, &self.session.state);
        let (online, seated) = (session.mode == Mode::Network, state.you.is_some());
        let may_offer = session.opponent_is_here() && state.offer.is_none();
        let resigned = state.status == Status::Won && state.winning.is_empty();
        // Against the computer an undo goes back to one's own disc, so there must be one.
        let fewest = if session.mode == Mode::Computer { state.you.map_or(1, |me| me.number().into()) } else { 1 };
        let may_undo = may_offer && state.moves.len() >= fewest && !resigned;
        let candidates = [
            (session.is_offer_for_me(), ("y", "agree")),
            (session.is_offer_for_me(), ("n", "refuse")),
            (session.is_my_offer(), ("n", "withdraw")),
            (session.is_my_turn(), ("1-7", "drop")),
            (session.is_my_turn(), ("Left/Right", "aim")),
            (session.is_my_turn(), ("Enter", "drop")),
            (may_offer && state.is_over(), ("r", "new round")),
            (may_offer && state.is_over(), ("R", "swap")),
            (state.is_over(), ("v", "review")),
            (may_undo, ("u", "undo")),
            (may_undo && session.is_my_turn() && online && state.moves.len() > 1, ("U", "undo two")),
            (session.is_my_turn() && state.hints, ("h", "hint")),
            (session.seat_to_ask_for().is_some() && state.offer.is_none(), ("s", "ask for seat")),
            (session.wants_company(), ("p", "play someone else")),
            (may_offer && !state.is_over(), ("r", "new round")),
            (seated && state.status == Status::Playing, ("x", "resign")),
            (online && session.opponent_is_here(), ("e", "react")),
            (online, ("t", "tables")),
            (self.invitation.is_some(), ("i", "invite")),
            (self.has_home, ("b", "menu")),
        ];
        let working = candidates.into_iter().filter(|&(works, _)| works && session.lost.is_none());
        working.map(|(_, key)| key).chain([("?", "help"), ("q", "quit")]).collect()
    }
}
