//! A player's dealings with a host, shared by the full screen and the line mode. No terminal, socket or clock.
//!
//! This file has what a session holds and what it sends; `news` has what it receives.

pub mod commands;
mod confirmation;
mod news;
mod notes;

use std::time::Duration;

pub use commands::{Command, Group};
use confirmation::{Confirmation, OfferGuard, before_leaving_table, before_wiping};
use four_protocol::{
    CarriedGame, Column, Destination, Envelope, GuestList, Join, Level, Name, OwnerAction, Request, RequestKind,
    Resume, State, TableSummary, Terms,
};
pub use news::{News, Tone};

use crate::link::{MeetingPlace, rejoin_after};
use crate::table_view::{Mode, TableView};
use crate::text::questions::{self, Question, Subject};
use crate::text::{Detail, hosts, table, terms};

/// A disc that the host has not confirmed for this long is shown as on its way.
const NOTICEABLE_DELAY: Duration = Duration::from_millis(500);

pub struct Session {
    pub view: TableView,
    /// Why the link is down, while it is.
    lost: Option<String>,
    engine: EngineState,
    pub confirmation: Option<Confirmation>,
    /// The game was started from the home screen.
    pub has_home: bool,
    /// `Some` where this process is the host: how many others would lose it.
    pub guests: Option<usize>,
    /// Lines come from a program, which cannot answer a question that it does not expect.
    pub is_scripted: bool,
    pub detail: Detail,
    /// What leads back to this place.
    pub join: Join,
    /// The tables that the player has named, or invited someone to. At any other, they wait for anyone.
    chosen_tables: Vec<Name>,
    /// What the player came for. A practice starts again from it.
    first_destination: Destination,
    pub tables: Vec<TableSummary>,
    /// For the player who hosts, once they have asked.
    pub guest_list: Option<GuestList>,
    pub muted: bool,
    /// To be offered as soon as the host would take them.
    pub planned_terms: Option<Terms>,
    /// A game that the player may offer here by hand.
    pub carried: Option<CarriedGame>,
    /// Another host, where the opponent waits.
    pub meeting_place: Option<MeetingPlace>,
    /// The time of the input that is being dealt with.
    pub now: Duration,
    /// The id of the last request, until the host is done with it. Replies keep their order, so one is enough.
    pending: Option<u64>,
    /// To say when that request has succeeded.
    success: Option<String>,
    sent_disc: Option<SentDisc>,
    offer_guard: OfferGuard,
    outgoing: Vec<Envelope>,
    last_id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EngineState {
    Idle,
    /// At work on a hint.
    Busy,
    /// The computer's move could not be saved. It tries again every second.
    Stuck,
}

/// A disc that the host has neither dropped nor refused yet.
#[derive(Clone, Copy)]
struct SentDisc {
    column: Column,
    at: Duration,
}

/// What the front end must do about a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    Nothing,
    Say(News),
    /// Put the session's confirmation to the player.
    Confirm,
    Open(Panel),
    Leave(Exit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Menu,
    Help,
    Tables,
    Guests,
    Reactions,
    Invitation,
    Review,
    Board,
    Status,
    LastMove,
    Time,
    Terms,
    Levels,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Home,
    /// With this game, to the host where the opponent waits.
    JoinOpponent(Box<MeetingPlace>, Resume),
    /// Become the host of this game.
    HostHere(Resume),
}

impl Next {
    pub fn refusal(text: impl Into<String>) -> Self {
        Self::Say(News::new(Tone::Refusal, text))
    }

    /// `next`, if the request was sent.
    pub fn and(self, next: Self) -> Self {
        if self == Self::Nothing { next } else { self }
    }
}

impl Session {
    /// `state` is the answer to `join`.
    pub fn new(mode: Mode, join: Join, state: State) -> Self {
        let mut session = Self {
            view: TableView::new(mode, state, Duration::ZERO),
            lost: None,
            engine: EngineState::Idle,
            confirmation: None,
            has_home: false,
            guests: None,
            is_scripted: false,
            detail: Detail::Brief,
            chosen_tables: join.destination.table.iter().filter_map(|table| table.parse().ok()).collect(),
            first_destination: join.destination.clone(),
            join,
            tables: Vec::new(),
            guest_list: None,
            muted: false,
            planned_terms: None,
            carried: None,
            meeting_place: None,
            now: Duration::ZERO,
            pending: None,
            success: None,
            sent_disc: None,
            offer_guard: OfferGuard::default(),
            outgoing: Vec::new(),
            last_id: 0,
        };
        session.update_join();
        session
    }

    fn update_join(&mut self) {
        let is_chosen = self.chosen_tables.iter().any(|table| table.is_same_as(&self.view.state.table));
        rejoin_after(&mut self.join, &self.view.state, is_chosen);
    }

    pub fn state(&self) -> &State {
        &self.view.state
    }

    pub fn take_requests(&mut self) -> Vec<Envelope> {
        std::mem::take(&mut self.outgoing)
    }

    /// Why the link is down, as a sentence.
    pub fn lost(&self) -> Option<&str> {
        self.lost.as_deref()
    }

    pub fn is_connected(&self) -> bool {
        self.lost.is_none()
    }

    /// The game began from a given position, and nothing of it is saved.
    pub fn is_practice(&self) -> bool {
        self.first_destination.from.is_some()
    }

    pub fn is_my_turn(&self) -> bool {
        self.is_connected() && self.view.is_my_turn()
    }

    pub fn is_offer_for_me(&self) -> bool {
        self.is_connected() && self.view.is_offer_for_me()
    }

    /// Names this table's game to any host. `None` unless two people have played it.
    pub fn resume(&self) -> Option<&Resume> {
        self.join.destination.resume.as_ref()
    }

    /// The player chose Resume and has not met the opponent since, so they would go to another host by themselves.
    pub fn is_resuming(&self) -> bool {
        self.resume().is_some_and(|resume| resume.yields)
    }

    pub fn disc_on_its_way(&self) -> Option<Column> {
        let disc = self.sent_disc?;
        (self.now >= disc.at + NOTICEABLE_DELAY).then_some(disc.column)
    }

    /// Whether a request is still on its way.
    pub fn is_asking(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether everything that the last command set going has happened, the computer's reply included.
    pub fn is_settled(&self) -> bool {
        let is_computers_turn =
            self.is_connected() && self.view.is_against_computer() && self.view.is_playing() && !self.view.is_my_turn();
        !self.is_asking()
            && match self.engine {
                EngineState::Idle => !is_computers_turn,
                EngineState::Busy => false,
                EngineState::Stuck => true,
            }
    }

    /// Sends a request, or says why not. Nothing is kept for later.
    pub fn ask(&mut self, request: impl Into<Envelope>) -> Next {
        if !self.is_connected() {
            return Next::refusal(table::NOT_WHILE_RECONNECTING);
        }
        self.last_id += 1;
        self.pending = Some(self.last_id);
        self.success = None;
        let mut envelope = request.into();
        envelope.id = self.pending;
        self.outgoing.push(envelope);
        Next::Nothing
    }

    /// For a request whose success no state shows.
    fn ask_and_say(&mut self, request: Request, success: String) -> Next {
        let next = self.ask(request);
        if next == Next::Nothing {
            self.success = Some(success);
        }
        next
    }

    /// Nothing answers it, so nothing waits for it.
    pub fn aim(&mut self, column: Option<Column>) {
        if self.is_connected() && self.view.mode == Mode::Network && self.view.can(RequestKind::Point) {
            self.outgoing.push(Request::Point { column }.into());
        }
    }

    pub fn drop_disc(&mut self, column: Column) -> Next {
        if !self.is_connected() {
            return Next::refusal(table::NOT_WHILE_RECONNECTING);
        }
        if let Some(disc) = self.sent_disc {
            return Next::refusal(table::disc_on_its_way(disc.column));
        }
        // The host would say the same, unless the opponent's move were under way and it called this one stale.
        if self.view.is_playing() && self.state().turn != self.state().you {
            return Next::refusal(table::NOT_YOUR_TURN);
        }
        self.sent_disc = Some(SentDisc { column, at: self.now });
        self.ask(Request::Drop { rev: self.state().rev, column })
    }

    pub fn answer(&mut self, accept: bool) -> Next {
        let Some(offer) = self.state().offer.as_ref().map(|offer| offer.id) else {
            return Next::refusal(table::NO_OFFER);
        };
        if accept && self.offer_guard.is_too_soon(self.now) {
            return Next::refusal(table::OFFER_CHANGED);
        }
        self.offer_guard.answered();
        self.ask(Request::Answer { offer, accept })
    }

    pub fn list_tables(&mut self) -> Next {
        self.ask(Request::List { secret: Some(self.join.secret.clone()), code: None })
    }

    pub fn follow_tables(&mut self, follow: bool) {
        if self.view.can(RequestKind::FollowTables) {
            self.ask(Request::FollowTables { follow });
        }
    }

    /// Sends a request that leads away from this table.
    pub fn go(&mut self, request: impl Into<Request>) -> Next {
        let request = request.into();
        self.after_confirming(before_leaving_table(self), move |session| session.ask(request))
    }

    pub fn go_to(&mut self, table: &Name, watch: bool) -> Next {
        if self.view.mode != Mode::Network {
            return Next::refusal(table::NETWORK_ONLY);
        }
        if self.state().table.is_same_as(table) && self.state().you.is_some() && !watch {
            return Next::Say(News::new(Tone::Other, table::ALREADY_HERE));
        }
        self.chosen_tables.push(table.clone());
        self.go(Destination { watch, ..Destination::table(table) })
    }

    /// In a practice, from its position.
    pub fn play_computer(&mut self, level: Level) -> Next {
        if self.view.mode == Mode::Local {
            return Next::refusal(table::COMPUTER_ONLY);
        }
        self.go(Destination {
            computer: Some(level),
            from: self.first_destination.from.clone(),
            ..Destination::default()
        })
    }

    pub fn offer_terms(&mut self, terms: Terms) -> Next {
        if self.view.plays_on(terms) {
            return Next::refusal(terms::already_set(terms));
        }
        self.after_confirming(before_wiping(self), move |session| {
            session.ask(Request::Match { rev: session.state().rev, terms })
        })
    }

    /// Offers the terms from the command line, once the host would take them.
    pub fn offer_planned_terms(&mut self) -> Next {
        let is_busy = !self.is_connected() || self.is_asking() || self.confirmation.is_some();
        if is_busy || !self.view.can(RequestKind::Match) || self.view.shows_offered_game() {
            return Next::Nothing;
        }
        match self.planned_terms.take() {
            Some(terms) if !self.view.plays_on(terms) => self.offer_terms(terms),
            _ => Next::Nothing,
        }
    }

    pub fn manage(&mut self, action: OwnerAction) -> Next {
        if self.guests.is_none() {
            return Next::refusal(hosts::OWNER_ONLY);
        }
        if let OwnerAction::SetPrivate { private } = action
            && private == self.state().private
        {
            return Next::refusal(hosts::privacy(self.state()));
        }
        self.ask(Request::Manage { token: None, action })
    }

    /// `action` removes the guest who is called `name`.
    pub fn remove(&mut self, name: &Name, action: OwnerAction) -> Next {
        if self.guests.is_none() {
            return Next::refusal(hosts::OWNER_ONLY);
        }
        let question = questions::remove(name, self.state().private);
        let done = hosts::removed(name);
        self.after_confirming(Some(question), move |session| {
            session.ask_and_say(Request::Manage { token: None, action }, done)
        })
    }

    /// Does `action` when the player has said yes, or at once if there is nothing to ask.
    fn after_confirming(
        &mut self,
        question: Option<Question>,
        action: impl FnOnce(&mut Self) -> Next + Send + 'static,
    ) -> Next {
        match question {
            Some(question) if question.is_for_scripts_too || !self.is_scripted => {
                let round = (question.subject == Subject::ThisRound).then_some(self.state().round);
                self.confirmation = Some(Confirmation { question, round, action: Box::new(action) });
                Next::Confirm
            }
            _ => action(self),
        }
    }

    /// Answers the open confirmation.
    pub fn confirm(&mut self, yes: bool) -> Next {
        match self.confirmation.take() {
            Some(confirmation) if yes => (confirmation.action)(self),
            Some(confirmation) => Next::Say(News::new(Tone::Other, confirmation.question.otherwise)),
            None => Next::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use four_protocol::{Reply, Status};

    use super::*;
    use crate::fixtures::state;

    #[test]
    fn a_player_who_fails_to_get_to_another_table_still_returns_to_the_one_that_they_named() {
        let mut waiting = state("");
        (waiting.players[1], waiting.status) = (None, Status::Waiting);
        let join = Join::new([7; 16].into(), &"Ann".parse().unwrap(), Some(&waiting.table));
        let mut session = Session::new(Mode::Network, join, waiting.clone());
        session.go_to(&"nowhere".parse().unwrap(), true);
        session.hear(Reply::State(waiting).into());
        assert_eq!(session.join.destination.table.as_deref(), Some("den"));
    }
}
