//! The line mode, for screen readers and scripts: a game as a conversation. A line or an event in, lines out. No I/O.

mod read_board;
mod read_table;
mod review;
mod typed;

use std::time::Duration;

use four_protocol::{OwnerAction, Reply};
pub use review::ReviewTalk;
use typed::Typed;

use crate::invitation::Invitation;
use crate::link::LinkEvent;
use crate::session::{Exit, Next, Panel, Session, Tone};
use crate::study::{Round, Study};
use crate::text::questions::Subject;
use crate::text::{coach, hosts, terms};

/// A player who cannot see their clock is told when it shows this.
const LOW_TIME: Duration = Duration::from_secs(10);

pub struct Talk {
    pub session: Session,
    pub invitation: Option<Invitation>,
    /// Of the round that has just ended, from `review` until the table moves on.
    pub review: Option<ReviewTalk>,
    /// The session's notes as they were said last, so that each is said once.
    notes: Vec<String>,
    /// The player has asked who is at their host, and the list is still to come.
    awaits_guests: bool,
}

/// What comes of a line that was typed.
pub enum Response<E = Exit> {
    Lines(Vec<String>),
    Leave(E),
}

impl Talk {
    pub fn new(session: Session, invitation: Option<Invitation>) -> Self {
        Self { session, invitation, review: None, notes: Vec::new(), awaits_guests: false }
    }

    pub fn greeting(&mut self) -> Vec<String> {
        let session = &self.session;
        let mut lines = vec!["Four in a Row. Type a column from 1 to 7 to drop a disc, or help.".to_string()];
        if session.is_practice() {
            lines.push("This is practice. Nothing is saved.".into());
        }
        lines.extend(read_table::status(session));
        lines.extend(session.arrival().into_iter().filter(|news| news.tone != Tone::Play).map(|news| news.text));
        if session.guests.is_some() && !session.view.opponent_is_here() {
            lines.extend(read_table::invitation(self.invitation.as_ref()));
        }
        lines
    }

    /// Whether the last line has been answered in full.
    pub fn is_settled(&self) -> bool {
        self.session.is_settled() && self.review.as_ref().is_none_or(ReviewTalk::is_ready)
    }

    pub fn hear(&mut self, event: LinkEvent) -> Vec<String> {
        let before = self.session.state().clone();
        let mut answer = match &event {
            LinkEvent::Reply(reply) if let Reply::Tables { tables } = &**reply => read_table::tables(tables),
            LinkEvent::Reply(reply) if let Reply::Guests(list) = &**reply => {
                if std::mem::take(&mut self.awaits_guests) { read_table::guests(list) } else { Vec::new() }
            }
            _ => Vec::new(),
        };
        let earlier_hint = self.session.view.hint.clone();
        let heard = self.session.hear(event);
        let state = self.session.state();
        if heard.iter().any(|news| news.tone == Tone::Hint) || self.session.view.hint != earlier_hint {
            answer.extend(self.session.view.hint.as_ref().map(coach::hint_columns));
        }
        if before.table != state.table || before.rev != state.rev {
            self.review = None;
        }
        if before.behind || before.game != state.game {
            answer.extend(read_table::score(&self.session.view));
        }
        let mut lines = read_table::event_lines(&self.session, heard);
        lines.extend(answer);
        lines
    }

    pub fn hear_coach(&mut self, reply: &Reply) -> Vec<String> {
        self.review.as_mut().map(|review| review.hear(reply)).unwrap_or_default()
    }

    /// When the player's own clock will be low, unless it is already.
    pub fn time_warning_due(&self) -> Option<Duration> {
        let Session { view, now, .. } = &self.session;
        if !view.is_my_turn() || view.silent_since.is_some() {
            return None;
        }
        let me = view.state.clock?.running?;
        let until_low = view.time_left(me, *now)?.checked_sub(LOW_TIME).filter(|time| !time.is_zero())?;
        Some(*now + until_low)
    }

    pub fn time_warning(&self) -> String {
        format!("{} left.", terms::time_in_words(LOW_TIME))
    }

    pub fn obey(&mut self, line: &str) -> Response {
        if line.is_empty() {
            return Response::Lines(Vec::new());
        }
        if let Some(yes) = self.answer_to_confirmation(line) {
            let next = self.session.confirm(yes);
            return self.follow(next);
        }
        // Any other line is a no, and then counts for itself.
        let declined = self.session.confirm(false);
        match (declined, self.obey_command(line)) {
            (Next::Say(news), Response::Lines(lines)) => {
                Response::Lines([news.text].into_iter().chain(lines).collect())
            }
            (_, response) => response,
        }
    }

    fn obey_command(&mut self, line: &str) -> Response {
        if typed::normalised(line) == "back" && self.review.take().is_some() {
            return Response::Lines(vec![coach::CLOSED.into()]);
        }
        if let Some(lines) = self.review.as_mut().and_then(|review| review.obey(&typed::normalised(line))) {
            return Response::Lines(lines);
        }
        let next = match typed::parse(&self.session, line) {
            Ok(Typed::Drop(column)) => self.session.drop_disc(column),
            Ok(Typed::Command(command)) => command.start(&mut self.session),
            Ok(Typed::GoTo { table, watch }) => self.session.go_to(&table, watch),
            Ok(Typed::Terms(terms)) => self.session.offer_terms(terms),
            Ok(Typed::Level(level)) => self.session.play_computer(level),
            Ok(Typed::Remove(name)) => self.session.remove(&name, OwnerAction::RemoveName { name: name.clone() }),
            Ok(Typed::Read(part)) => return Response::Lines(vec![read_table::reader(&self.session.view).part(part)]),
            Err(advice) => Next::refusal(advice),
        };
        self.follow(next)
    }

    pub fn follow(&mut self, next: Next) -> Response {
        Response::Lines(match next {
            Next::Nothing => Vec::new(),
            Next::Say(news) => vec![news.text],
            Next::Confirm => {
                self.session.confirmation.iter().map(|open| read_table::question(&open.question)).collect()
            }
            Next::Open(panel) => self.panel(panel),
            Next::Leave(exit) => return Response::Leave(exit),
        })
    }

    fn answer_to_confirmation(&self, line: &str) -> Option<bool> {
        let open = self.session.confirmation.as_ref()?;
        match &*typed::normalised(line) {
            "yes" | "y" => Some(true),
            "no" | "n" => Some(false),
            // A second "quit" is as plain as a "yes".
            "quit" | "q" if open.question.subject == Subject::LeavingTheHost => Some(true),
            _ => None,
        }
    }

    fn panel(&mut self, panel: Panel) -> Vec<String> {
        let session = &self.session;
        match panel {
            Panel::Menu | Panel::Reactions => read_table::menu(session),
            Panel::Help => read_table::help(session),
            Panel::Invitation => read_table::invitation(self.invitation.as_ref()),
            Panel::Review => {
                let review = self.review.insert(ReviewTalk::new(Study::new(Round::of(session.state()))));
                review.tells_answers = session.is_scripted;
                vec!["The engine is reviewing the round.".into()]
            }
            Panel::Board => read_table::board(session),
            Panel::Status => read_table::status(session),
            Panel::LastMove => vec![read_table::reader(&session.view).last_move()],
            Panel::Time => vec![read_table::time(session).unwrap_or_else(|| terms::NO_CLOCK.into())],
            Panel::Terms => vec![terms::HOW_TO_MATCH.into()],
            Panel::Levels => read_table::levels(),
            // The lists are read out when they come.
            Panel::Tables => Vec::new(),
            Panel::Guests => {
                self.awaits_guests = true;
                vec![hosts::privacy(session.state())]
            }
        }
    }

    /// What has begun to hold since the last call.
    pub fn new_notes(&mut self) -> Vec<String> {
        let notes = [self.session.obstacles(), self.session.ways_on()].concat();
        let said = std::mem::replace(&mut self.notes, notes);
        self.notes.iter().filter(|note| !said.contains(note)).cloned().collect()
    }
}
