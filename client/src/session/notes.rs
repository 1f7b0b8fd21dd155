//! What a player should know for as long as it holds. Nothing here is stored, so an instruction goes once it has been
//! followed.

use four_protocol::{RequestKind, Status, SuggestionKind};

use super::commands::{self, Command, HOST_HERE, INVITE, JOIN_OPPONENT, PLAY_COMPUTER, TERMS};
use super::{EngineState, Session};
use crate::text::{Detail, hosts, table, terms};

impl Session {
    /// For a full screen, the most pressing first.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.obstacles();
        if self.engine == EngineState::Busy {
            notes.push(table::THINKING.into());
        }
        notes.extend(self.view.hint.as_ref().map(table::hint));
        notes.extend(table::undone_result(&self.view));
        notes.extend(self.ways_on());
        notes
    }

    /// What holds up the game.
    pub fn obstacles(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.disc_on_its_way().map(table::disc_on_its_way));
        if let Some(place) = &self.meeting_place {
            let how = self.how_to(&JOIN_OPPONENT);
            notes.push(if place.pass.is_some() {
                hosts::opponent_waits(&table::opponent(self.state()), &place.address, &how)
            } else {
                hosts::last_host_is_back(&place.address, &how)
            });
        }
        // The host often takes the player's copy at once.
        if self.state().behind && self.is_connected() && !self.is_asking() {
            notes.push(table::BEHIND.into());
        }
        notes.extend(terms::clock_paused(&self.view));
        notes
    }

    /// How someone gets to a game who is not at one.
    pub fn ways_on(&self) -> Vec<String> {
        let state = self.state();
        if self.meeting_place.is_some() {
            return Vec::new();
        }
        if HOST_HERE.is_available(self) {
            return vec![hosts::may_host_here(&self.how_to(&HOST_HERE))];
        }
        if !self.is_connected() || state.offer.is_some() {
            return Vec::new();
        }
        let mut notes = Vec::new();
        if self.is_resuming() {
            let has_pass = self.resume().is_some_and(|resume| resume.pass.is_some());
            let note = if has_pass { hosts::looking_for } else { hosts::must_be_invited };
            notes.push(note(&table::opponent(state), &self.how_to(&INVITE)));
        }
        for (suggestion, command) in commands::suggested(self) {
            notes.push(hosts::suggestion(suggestion, &self.how_to(command)));
        }
        if state.status == Status::Waiting && self.view.can(RequestKind::Match) {
            notes.push(terms::while_waiting(state.terms(), &self.how_to(&TERMS), &self.how_to(&PLAY_COMPUTER)));
        }
        notes
    }

    /// Someone waits for this player at another table or host.
    pub fn is_awaited(&self) -> bool {
        let is_waiting = |kind: &SuggestionKind| {
            matches!(kind, SuggestionKind::YourGame { waiting: true, .. } | SuggestionKind::PlayWaiting { .. })
        };
        self.meeting_place.is_some() || self.state().suggestions.iter().any(|suggestion| is_waiting(&suggestion.kind))
    }

    /// Such as "press g" or "type resume".
    fn how_to(&self, command: &Command) -> String {
        match (self.detail, command.key, command.words.first()) {
            (Detail::Spoken, _, Some(word)) => format!("type {word}"),
            // The key stays on the line of its verb.
            (_, Some(key), _) => format!("press\u{a0}{key}"),
            _ => format!("choose \"{}\" in the menu", command.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use four_protocol::{Clock, Column, Pause, Player, Reply};

    use crate::fixtures::{clock, session, state};
    use crate::link::LinkEvent;
    use crate::table_view::Mode;

    #[test]
    fn a_paused_clock_says_why() {
        for (pause, why) in [
            (Pause::Away { player: Player::TWO }, "Bob is away"),
            (Pause::Silent { player: Player::TWO }, "the host does not hear Bob"),
            (Pause::Silent { player: Player::ONE }, "the host does not hear you"),
            (Pause::Disk, "the host cannot save"),
        ] {
            let mut paused = state("44");
            paused.clock = Some(Clock { paused: true, pause: Some(pause), ..clock(60, 0) });
            assert_eq!(session(Mode::Network, paused).notes(), [format!("The clock is paused while {why}.")]);
        }
    }

    #[test]
    fn a_disc_is_on_its_way_until_the_host_is_heard_and_only_a_lost_one_is_reported() {
        for (moves_afterwards, is_lost) in [("44", true), ("444", false), ("4441", false)] {
            let mut session = session(Mode::Network, state("44"));
            session.drop_disc(Column::CENTRE);
            assert!(session.notes().is_empty());
            session.now = Duration::from_millis(600);
            session.hear(LinkEvent::Lost("Cut.".into()));
            assert_eq!(session.notes(), ["Your disc for column 4 is on its way."]);
            let heard = session.hear(Reply::State(state(moves_afterwards)).into());
            assert_eq!(heard.iter().any(|news| news.text.contains("did not arrive")), is_lost);
            assert!(session.notes().is_empty());
        }
    }
}
