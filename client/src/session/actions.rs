//! What the commands do.

use four_protocol::{Destination, Discs, Player, Reaction, Request, Suggestion, SuggestionKind};

use super::{Exit, News, Next, Panel, Session, Tone};
use crate::table_view::{Mode, TableView};
use crate::text::{carried, table, terms};

/// Against the computer an undo goes back to one's own move, or it would only replay its disc.
pub fn discs_to_undo(view: &TableView) -> Discs {
    if view.is_against_computer() { discs_to_my_move(view) } else { Discs::ONE }
}

pub fn discs_to_my_move(view: &TableView) -> Discs {
    let state = &view.state;
    let last_mover = Player::after(state.moves.len()).other();
    let is_last_mine = if view.mode == Mode::Local { state.is_over() } else { state.you == Some(last_mover) };
    if is_last_mine { Discs::ONE } else { Discs::TWO }
}

pub fn has_discs(session: &Session, discs: Discs) -> bool {
    session.state().moves.len() >= discs.number().into()
}

pub fn undo(session: &mut Session, discs: Discs) -> Next {
    session.ask(Request::Undo { rev: session.state().rev, discs })
}

/// A practice starts again from its position.
pub fn new_round(session: &mut Session, swap: bool) -> Next {
    if session.is_practice && !swap {
        let computer = session.view.computer_level();
        return session.ask(Request::from(Destination { computer, ..session.first_destination.clone() }));
    }
    session.ask(Request::NewRound { rev: session.state().rev, swap })
}

/// This machine's own engine makes the review.
pub fn review(session: &mut Session) -> Next {
    if session.state().is_over() { Next::Open(Panel::Review) } else { Next::refusal(table::ROUND_NOT_OVER) }
}

pub fn choose_terms(session: &mut Session) -> Next {
    if session.is_practice { Next::refusal(terms::NOT_IN_PRACTICE) } else { Next::Open(Panel::Terms) }
}

pub fn continue_game(session: &mut Session) -> Next {
    match session.carried.clone() {
        Some(game) => session.ask(Request::Continue { rev: session.state().rev, game: Box::new(game) }),
        None => Next::refusal(carried::NOTHING_TO_CONTINUE),
    }
}

pub fn join_opponent(session: &mut Session) -> Next {
    match (session.sighting.clone(), session.resume().cloned()) {
        (Some(sighting), Some(resume)) => Next::Leave(Exit::JoinOpponent(Box::new(sighting), resume)),
        _ => Next::refusal(table::NO_OTHER_GAME),
    }
}

/// A guest with a game whose host has gone.
pub fn is_stranded(session: &Session) -> bool {
    !session.is_connected() && session.guests.is_none() && session.resume().is_some()
}

pub fn host_here(session: &mut Session) -> Next {
    match session.resume() {
        Some(resume) if is_stranded(session) => Next::Leave(Exit::HostHere(resume.clone())),
        _ => Next::refusal(table::HOST_IS_THERE),
    }
}

pub fn resign(session: &mut Session) -> Next {
    let round = session.view.is_playing().then_some(session.state().round);
    session.ask(Request::Resign { rev: session.state().rev, round })
}

pub fn allow_hints(session: &mut Session, allow: bool) -> Next {
    if session.state().hints == allow {
        return Next::refusal(table::hints_already(allow));
    }
    session.ask(Request::AllowHints { rev: session.state().rev, allow })
}

pub fn react(session: &mut Session, reaction: Reaction) -> Next {
    session.ask(Request::React { reaction })
}

pub fn mute(session: &mut Session, muted: bool) -> Next {
    session.muted = muted;
    Next::Say(News::new(Tone::Other, table::muting(muted)))
}

/// Whoever is invited comes to this table, so the player must be there after a reconnection too.
pub fn invite(session: &mut Session) -> Next {
    session.chosen_table = Some(session.state().table.clone());
    session.update_join();
    Next::Open(Panel::Invitation)
}

pub fn forget_devices(session: &mut Session) -> Next {
    session.ask_and_say(Request::ForgetDevices, table::DEVICES_FORGOTTEN.into())
}

pub fn go_home(session: &mut Session) -> Next {
    if session.has_home { Next::Leave(Exit::Home) } else { Next::refusal(table::NO_HOME) }
}

/// Where a suggestion of the host leads. Each of the three has a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    OtherTable,
    Seat,
    NewOpponent,
}

impl Way {
    pub fn of(suggestion: &Suggestion) -> Self {
        match suggestion.kind {
            SuggestionKind::YourGame { .. } | SuggestionKind::Watch { .. } => Self::OtherTable,
            SuggestionKind::TakeSeat { .. } | SuggestionKind::Claim => Self::Seat,
            SuggestionKind::PlayWaiting { .. } | SuggestionKind::NewGame => Self::NewOpponent,
        }
    }

    pub fn best(self, session: &Session) -> Option<&Suggestion> {
        session.state().suggestions.iter().find(|suggestion| Self::of(suggestion) == self)
    }

    /// Without a suggestion, the host gets the plainest request that leads there, and says if that will not do.
    pub fn follow(self, session: &mut Session) -> Next {
        match (self.best(session), self) {
            (Some(suggestion), _) => session.go(suggestion.request.clone()),
            (None, Self::OtherTable) => Next::refusal(table::NO_OTHER_GAME),
            (None, Self::Seat) => session.ask(Request::Claim { seat: None }),
            (None, Self::NewOpponent) => session.go(Destination::fresh()),
        }
    }
}
