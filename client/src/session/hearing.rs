//! Takes in what the link reports, and says what the player should hear of it.

use four_protocol::{Reply, State, Status};

use super::news::{self, News, Tone};
use super::{Engine, Session};
use crate::link::LinkEvent;
use crate::table_view::{Mode, TableView};
use crate::text::{events, hosts, questions, table};

impl Session {
    /// What to tell a player who has just come to this table.
    pub fn arrival(&self) -> Vec<News> {
        let mut heard = Vec::from_iter(news::on_arrival(&self.view));
        heard.push(News::new(Tone::Play, table::introduction(&self.view, self.detail)));
        heard
    }

    pub fn hear(&mut self, event: LinkEvent) -> Vec<News> {
        let heard = match event {
            LinkEvent::Reply(reply) => match *reply {
                Reply::State(state) => {
                    let heard = self.hear_state(state);
                    self.update_join();
                    heard
                }
                other => Vec::from_iter(self.hear_reply(other)),
            },
            LinkEvent::OpponentAt(sighting) => {
                self.sighting = sighting;
                Vec::new()
            }
            // Its state follows.
            LinkEvent::Rejoined => Vec::new(),
            LinkEvent::Lost(cause) | LinkEvent::Ended(cause) => Vec::from_iter(self.lose_link(cause)),
        };
        let to_answer = match &self.state().offer {
            Some(offer) if self.is_offer_for_me() => Some(offer.id),
            _ => None,
        };
        self.offer_guard.observe(to_answer, self.now);
        heard
    }

    fn lose_link(&mut self, cause: String) -> Option<News> {
        self.pending = None;
        self.engine = Engine::Idle;
        self.outgoing.clear();
        self.view.pause_clock(self.now);
        let news = (self.lost() != Some(&cause)).then(|| News::new(Tone::Link, table::reconnecting(&cause)));
        self.lost = Some(cause);
        news
    }

    fn hear_reply(&mut self, reply: Reply) -> Option<News> {
        let view = &self.view;
        match reply {
            Reply::Done { id } if self.pending == Some(id) => {
                self.pending = None;
                self.sent_disc = None;
                return self.success.take().map(|text| News::new(Tone::Other, text));
            }
            Reply::Error(refusal) => {
                self.success = None;
                self.engine = Engine::Idle;
                return Some(News::new(Tone::Refusal, refusal.to_string()));
            }
            Reply::Notice { message } if self.engine != Engine::Stuck => {
                if view.is_against_computer() {
                    self.engine = Engine::Stuck;
                }
                return Some(News::new(Tone::Refusal, message.to_string()));
            }
            Reply::Reaction { by, reaction } if !self.muted || view.is_me(by) => {
                return Some(News::new(Tone::Other, table::reaction(view, by, reaction)));
            }
            Reply::Hinted { by } => return Some(News::new(Tone::Other, table::hinted(view, by))),
            Reply::Thinking => self.engine = Engine::Busy,
            // A script gets one answer, and the same each time.
            Reply::Hint { hint, .. } if !hint.is_exact() && self.is_scripted => {}
            // It is no news, so it moves no cursor under the player's finger.
            Reply::ExactHint { rev, hint } if rev == view.state.rev && view.hint.is_some() => {
                self.view.hint = Some(hint)
            }
            Reply::Hint { rev, hint } | Reply::ExactHint { rev, hint } if rev == view.state.rev => {
                self.engine = Engine::Idle;
                return Some(News::new(Tone::Hint, table::hint(self.view.hint.insert(hint))));
            }
            Reply::Pointing { by, column } => self.view.aims[by.index()] = column,
            Reply::Tables { tables } => self.tables = tables,
            Reply::Guests(list) => self.guest_list = Some(list),
            _ => {}
        }
        None
    }

    fn hear_state(&mut self, state: State) -> Vec<News> {
        let was_down = self.lost.take().is_some();
        let lost_disc = if was_down { self.lost_disc(&state) } else { None };
        if was_down || state.rev != self.state().rev {
            self.sent_disc = None;
        }
        if state.table != self.state().table {
            self.view = TableView::new(self.view.mode, state, self.now);
            self.engine = Engine::Idle;
            self.confirmation = None;
            let offer = table::open_offer(&self.view).map(|text| News::new(Tone::Offer, text));
            return lost_disc.into_iter().chain(self.arrival()).chain(offer).collect();
        }
        let before = std::mem::replace(&mut self.view.state, state);
        self.view.came_at = self.now;
        self.view.silent_since = None;
        let has_moved_on = before.rev != self.state().rev;
        if has_moved_on || was_down || !self.view.has_both_players() {
            self.view.aims = [None, None];
        }
        if has_moved_on {
            self.view.hint = None;
            self.view.found_over = false;
            self.engine = Engine::Idle;
        } else if before.status == Status::Waiting {
            self.view.found_over = self.state().is_over();
        }
        let mut heard = Vec::new();
        if was_down && self.view.mode == Mode::Network {
            heard.push(News::new(if has_moved_on { Tone::Other } else { Tone::Play }, events::CONNECTED_AGAIN));
        }
        heard.extend(lost_disc);
        let is_owner = self.guests.is_some();
        if is_owner && before.code != self.state().code {
            heard.push(News::new(Tone::Other, hosts::privacy(self.state())));
        }
        heard.extend(self.make_way_for_offer(&before));
        heard.extend(news::between(&before, &self.view, self.detail));
        heard.extend(self.close_overtaken_confirmation());
        heard
    }

    /// `state` is the first after a lost link.
    fn lost_disc(&self, state: &State) -> Option<News> {
        let column = self.sent_disc?.column;
        let before = self.state();
        // It was this player's turn, so the next disc of the game can only be theirs.
        let has_arrived = state.game == before.game && state.total_moves > before.total_moves;
        (!has_arrived).then(|| News::new(Tone::Warning, table::disc_lost(column)))
    }

    /// The next "yes" answers whatever was asked last.
    fn make_way_for_offer(&mut self, before: &State) -> Option<News> {
        let is_newly_asked = self.is_offer_for_me() && before.offer != self.state().offer;
        if !is_newly_asked {
            return None;
        }
        let closed = self.confirmation.take()?;
        // A script has read the offer by the time it answers.
        if !self.is_scripted {
            self.offer_guard.question_vanished(self.now);
        }
        Some(News::new(Tone::Other, closed.question.otherwise))
    }

    fn close_overtaken_confirmation(&mut self) -> Option<News> {
        let view = &self.view;
        let is_over = |round| round != view.state.round || !view.is_playing();
        let closed = self.confirmation.take_if(|open| open.round.is_some_and(is_over))?;
        self.offer_guard.question_vanished(self.now);
        Some(News::new(Tone::Other, questions::overtaken(&closed.question)))
    }
}
