//! What keys and clicks do in a game.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use four_protocol::{Column, Reaction, Status};

use super::{Confirm, Exit, Game, Overlay};
use crate::app::held::{Press, REPEAT_GAP};
use crate::app::{Answer, Dialog, Input, Intent, Key, Mode, News, Replay, Row, Spot, Tone, table_rows, words};

impl Game {
    pub fn input(&mut self, input: Input, now: Duration) -> ControlFlow<Exit> {
        let input = match input {
            Input::Click(Spot::Key(key)) => Input::Key(key),
            other => other,
        };
        let press = if let Input::Key(key) = input { self.held.press(key, now) } else { Press::Fresh };
        if press == Press::Repeat {
            self.doubtful_drop = None;
        } else if input != Input::Redraw {
            self.make_doubtful_drop();
        }
        match (input, self.overlay.take()) {
            (Input::Key(Key::Char('q')), _) => return self.leave(Exit::Quit),
            (Input::Key(Key::Char('b')), None | Some(Overlay::Invitation)) if self.has_home => {
                return self.leave(Exit::Home);
            }
            (Input::Key(Key::Esc), Some(_)) => {}
            (input, Some(overlay)) => return self.overlay_input(overlay, input, now),
            (Input::Key(key), None) => self.key(key, press, now),
            (Input::Hover(Spot::Column(column)), None) => self.cursor = column,
            (Input::Click(Spot::Column(column)), None) => self.drop_disc(column, Press::Fresh, now),
            (_, None) => {}
        }
        Continue(())
    }

    fn leave(&mut self, exit: Exit) -> ControlFlow<Exit> {
        if self.guests.is_none_or(|guests| guests == 0) {
            return Break(exit);
        }
        self.overlay = Some(Overlay::Confirm(Confirm::StopHost(exit)));
        Continue(())
    }

    fn key(&mut self, key: Key, press: Press, now: Duration) {
        let intent = match key {
            Key::Left => return self.cursor = Column::new(self.cursor.number() - 1).unwrap_or(self.cursor),
            Key::Right => return self.cursor = Column::new(self.cursor.number() + 1).unwrap_or(self.cursor),
            Key::Home => return self.cursor = Column::FIRST,
            Key::End => return self.cursor = Column::LAST,
            Key::Enter | Key::Char(' ') => return self.drop_disc(self.cursor, press, now),
            Key::Char(digit) if let Some(column) = Column::from_digit(digit) => {
                return self.drop_disc(column, press, now);
            }
            _ if press == Press::Repeat => return,
            Key::Esc => return (self.notice, self.session.hint) = (None, None),
            Key::Char('u') => Intent::Undo,
            Key::Char('U') => Intent::UndoToMyMove,
            Key::Char('0' | '8' | '9') => return self.say(Tone::Refusal, "The columns are 1 to 7."),
            Key::Char(key @ ('r' | 'R')) => {
                let (state, swap) = (&self.session.state, key == 'R');
                if self.session.mode != Mode::Network && !state.moves.is_empty() && !state.is_over() {
                    return self.overlay = Some(Overlay::Confirm(Confirm::Abandon { swap }));
                }
                Intent::NewRound { swap }
            }
            Key::Char('y' | 'Y') if let Some(objection) = self.offer_guard.objection(now) => {
                self.held.refused();
                return self.say(Tone::Refusal, objection);
            }
            Key::Char('y' | 'Y') => Intent::Answer(true),
            Key::Char('n' | 'N') => Intent::Answer(false),
            Key::Char('h') => Intent::Hint,
            Key::Char('H') => Intent::AllowHints(!self.session.state.hints),
            Key::Char('s') => Intent::AskForSeat,
            Key::Char('p') if self.session.mode == Mode::Network && !self.session.wants_company() => {
                return self.say(Tone::Refusal, "Your opponent is here. Press t to go to another table anyway.");
            }
            Key::Char('p') => Intent::PlaySomeoneElse,
            Key::Char('m') => return self.toggle_mute(),
            Key::Char(key) => return self.overlay = self.overlay_for(key),
            _ => return,
        };
        if !self.act(intent) {
            self.held.refused();
        }
    }

    fn drop_disc(&mut self, column: Column, press: Press, now: Duration) {
        self.cursor = column;
        let may_drop = self.session.is_my_turn() && !self.session.is_asking();
        match press {
            Press::Repeat => {}
            Press::Doubtful if may_drop => self.doubtful_drop = Some((now + REPEAT_GAP, self.session.state.rev)),
            Press::Fresh | Press::Doubtful => _ = self.act(Intent::Drop(column)),
        }
        if !may_drop {
            self.held.refused();
        }
    }

    fn overlay_for(&mut self, key: char) -> Option<Overlay> {
        let (state, online) = (&self.session.state, self.session.mode == Mode::Network);
        match key {
            '?' => Some(Overlay::Help { scroll: 0 }),
            'i' if self.invitation.is_some() => Some(Overlay::Invitation),
            'x' if state.status == Status::Playing && state.you.is_some() => {
                Some(Overlay::Confirm(Confirm::Resign(state.round)))
            }
            'e' if online && state.you.is_some() => {
                let rows =
                    Reaction::ALL.iter().zip('1'..).map(|(reaction, key)| Row::new(reaction.words(), "").with_key(key));
                let mute =
                    Row::new(if self.session.muted { "show reactions" } else { "mute reactions" }, "").with_key('m');
                Some(Overlay::Reactions(Dialog::menu("React", rows.chain([mute]).collect())))
            }
            't' => self.act(Intent::ListTables).then(|| {
                self.session.tables.clear();
                Overlay::Tables(Dialog::menu("Tables", Vec::new()))
            }),
            'v' => {
                let replay = state
                    .is_over()
                    .then(|| Replay::new(state.moves.clone(), words::names(state), state.winning.clone()));
                let asked = self.act(Intent::Review);
                replay.filter(|_| asked).map(|replay| Overlay::Review(Box::new(replay)))
            }
            _ => None,
        }
    }

    fn overlay_input(&mut self, mut overlay: Overlay, input: Input, now: Duration) -> ControlFlow<Exit> {
        match (&mut overlay, input) {
            (Overlay::Help { .. }, Input::Key(Key::Char('?') | Key::Enter)) => return Continue(()),
            (Overlay::Help { scroll }, Input::Key(key)) => {
                *scroll = match key {
                    Key::Down => *scroll + 1,
                    Key::Up => scroll.saturating_sub(1),
                    Key::PageDown | Key::Char(' ') => *scroll + 10,
                    Key::PageUp => scroll.saturating_sub(10),
                    Key::Home => 0,
                    Key::End => u16::MAX.into(),
                    _ => *scroll,
                }
            }
            (Overlay::Invitation, Input::Key(Key::Char('i') | Key::Enter)) => return Continue(()),
            // The invitation is what a waiting host sees, so the game's keys work there too.
            (Overlay::Invitation, Input::Key(key @ Key::Char('?' | 't' | 'p' | 'H'))) => {
                self.key(key, Press::Fresh, now);
                self.overlay.get_or_insert(overlay);
                return Continue(());
            }
            (Overlay::Invitation, Input::Key(Key::Char('1'..='7'))) if self.session.state.status == Status::Waiting => {
                self.act(Intent::Drop(self.cursor));
            }
            (Overlay::Confirm(_), Input::Key(Key::Char('n' | 'N'))) => return Continue(()),
            (Overlay::Confirm(Confirm::StopHost(exit)), Input::Key(Key::Char('y' | 'Y'))) => return Break(*exit),
            (Overlay::Confirm(Confirm::Abandon { swap }), Input::Key(Key::Char('y' | 'Y'))) => {
                self.act(Intent::NewRound { swap: *swap });
                return Continue(());
            }
            (Overlay::Confirm(Confirm::Resign(round)), Input::Key(Key::Char('y' | 'Y'))) => {
                if *round == self.session.state.round {
                    self.act(Intent::Resign);
                }
                return Continue(());
            }
            (Overlay::Reactions(dialog), input) => {
                if let Some(Answer::Row(row)) = dialog.input(input) {
                    match Reaction::ALL.get(row) {
                        Some(&reaction) => _ = self.act(Intent::React(reaction)),
                        None => self.toggle_mute(),
                    }
                    self.held.refused();
                    return Continue(());
                }
            }
            (Overlay::Tables(dialog), input) => {
                if let Some(Answer::Row(row)) = dialog.input(input) {
                    table_rows(&self.session).into_iter().nth(row).map(|(_, intent)| self.act(intent));
                    self.held.refused();
                    return Continue(());
                }
            }
            (Overlay::Review(replay), Input::Key(key)) => replay.key(key),
            _ => {}
        }
        self.overlay = Some(overlay);
        Continue(())
    }

    fn toggle_mute(&mut self) {
        self.session.muted ^= true;
        self.say(Tone::Other, if self.session.muted { "Reactions are muted." } else { "Reactions are shown." });
    }

    fn say(&mut self, tone: Tone, text: &str) {
        self.notice = Some(News::new(tone, text));
    }
}
