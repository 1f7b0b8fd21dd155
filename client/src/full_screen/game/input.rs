//! What keys and clicks do in a game.

use std::time::Duration;

use four_protocol::{Column, Status};

use super::state::{DoubtfulDrop, GameScreen, Overlay};
use crate::coach::Round;
use crate::full_screen::dialog::Answer;
use crate::full_screen::held::{Press, REPEAT_GAP};
use crate::full_screen::input::{Input, Key, Spot, aimed};
use crate::full_screen::menus::{Menu, Topic};
use crate::full_screen::review::ReviewScreen;
use crate::session::{Exit, News, Next, Panel, Tone, commands};
use crate::text::{help, table};

impl GameScreen {
    /// Says where to go, if the player leaves.
    pub fn input(&mut self, input: Input, now: Duration) -> Option<Exit> {
        self.session.now = now;
        let press = if let Input::Key(key) = input { self.held.press(key, now) } else { Press::Fresh };
        if press == Press::Repeat {
            self.doubtful_drop = None;
        } else if !matches!(input, Input::Hover(_) | Input::Redraw) {
            self.make_doubtful_drop();
        }
        let input = input.unclicked();
        let next = if self.session.confirmation.is_some() {
            self.confirmation_input(&input, press)
        } else if matches!(input, Input::Key(Key::Char('q' | 'Q'))) {
            self.command_key('q')
        } else if let Some(overlay) = self.overlay.take() {
            self.overlay_input(overlay, input, press)
        } else {
            self.board_input(input, press)
        };
        self.follow(next)
    }

    pub fn follow(&mut self, next: Next) -> Option<Exit> {
        if self.session.is_asking() {
            self.notice.take_if(|notice| notice.tone == Tone::Refusal);
        }
        match next {
            Next::Nothing => {}
            Next::Confirm => self.held.refused(),
            Next::Say(news) => {
                self.held.refused();
                self.tell(vec![news]);
            }
            Next::Open(panel) => self.open(panel),
            Next::Leave(exit) => return Some(exit),
        }
        None
    }

    fn open(&mut self, panel: Panel) {
        if panel == Panel::Invitation && self.invitation.is_none() {
            return self.tell(vec![News::new(Tone::Refusal, table::NOBODY_CAN_JOIN)]);
        }
        self.overlay = match panel {
            Panel::Help => Some(Overlay::Help { page: 0 }),
            Panel::Invitation => Some(Overlay::Invitation),
            Panel::Menu => Some(Overlay::Menu(Menu::open(Topic::Main, &self.session))),
            Panel::Reactions => Some(Overlay::Menu(Menu::open(Topic::Reactions, &self.session))),
            Panel::Tables => {
                self.session.tables.clear();
                self.session.follow_tables(true);
                Some(Overlay::Menu(Menu::open(Topic::Tables, &self.session)))
            }
            Panel::Guests => Some(Overlay::Menu(Menu::open(Topic::Guests, &self.session))),
            Panel::Terms => Some(Overlay::Menu(Menu::open(Topic::MatchLength, &self.session))),
            Panel::Levels => Some(Overlay::Menu(Menu::open(Topic::Levels, &self.session))),
            Panel::Review => {
                Some(Overlay::Review(Box::new(ReviewScreen::new(Round::of(self.session.state()), self.animation))))
            }
            Panel::Board | Panel::Status | Panel::LastMove | Panel::Time => None,
        };
    }

    fn confirmation_input(&mut self, input: &Input, press: Press) -> Next {
        match input {
            _ if press == Press::Repeat => Next::Nothing,
            Input::Key(Key::Char('y' | 'Y')) => self.session.confirm(true),
            Input::Key(Key::Char('n' | 'N') | Key::Esc) => self.session.confirm(false),
            Input::Key(Key::Char('q' | 'Q')) => self.command_key('q'),
            Input::Key(_) => Next::refusal(help::WHICH_ANSWER),
            _ => Next::Nothing,
        }
    }

    fn board_input(&mut self, input: Input, press: Press) -> Next {
        match input {
            Input::Key(key) if let Some(column) = aimed(self.cursor, key) => self.aim_at(column),
            Input::Hover(Spot::Column(column)) if column != self.cursor => self.aim_at(column),
            Input::Key(Key::Enter | Key::Char(' ')) => return self.drop_disc(self.cursor, press),
            Input::Key(Key::Char(digit)) if let Some(column) = Column::from_digit(digit) => {
                return self.drop_disc(column, press);
            }
            Input::Click(Spot::Column(column)) => return self.drop_disc(column, Press::Fresh),
            Input::Key(_) if press == Press::Repeat => {}
            Input::Key(Key::Esc) => {
                self.notice = None;
                self.warnings.clear();
                self.session.view.hint = None;
            }
            Input::Key(Key::Tab) => return self.command_key('\t'),
            Input::Key(Key::Char(key)) => return self.command_key(key),
            Input::Key(_) | Input::ClearEntry => return Next::refusal(help::WHICH_KEYS),
            Input::Paste(_) => return Next::refusal(help::NO_PASTING),
            Input::Click(_) | Input::Hover(_) | Input::Wheel(_) | Input::Redraw => {}
        }
        Next::Nothing
    }

    fn aim_at(&mut self, column: Column) {
        self.cursor = column;
        if let Some(aim) = &mut self.aim {
            aim.moved_to(column);
        }
    }

    fn command_key(&mut self, key: char) -> Next {
        match commands::by_key(&self.session, key) {
            Some(command) => command.start(&mut self.session),
            None => Next::refusal(help::WHICH_KEYS),
        }
    }

    fn drop_disc(&mut self, column: Column, press: Press) -> Next {
        if self.session.view.shows_offered_game() {
            return Next::refusal(help::OFFERED_BOARD);
        }
        self.cursor = column;
        if let Some(aim) = &mut self.aim {
            aim.forget();
        }
        let may_drop = self.session.is_my_turn() && !self.session.is_asking();
        if !may_drop {
            self.held.refused();
        }
        match press {
            Press::Repeat => Next::Nothing,
            Press::Doubtful if may_drop => {
                let due = self.session.now + REPEAT_GAP;
                self.doubtful_drop = Some(DoubtfulDrop { column, due, rev: self.session.state().rev });
                Next::Nothing
            }
            Press::Fresh | Press::Doubtful => {
                self.warnings.retain(|_| !may_drop);
                self.session.drop_disc(column)
            }
        }
    }

    /// Puts `overlay` back unless the input closes it.
    fn overlay_input(&mut self, mut overlay: Overlay, input: Input, press: Press) -> Next {
        let mut next = Next::Nothing;
        match (&mut overlay, input) {
            (Overlay::Menu(menu), input) => {
                // The key that opened a menu may still be down.
                let is_choosing = matches!(input, Input::Key(Key::Enter | Key::Char(_)));
                let answer = if is_choosing && press == Press::Repeat { None } else { menu.dialog.input(input) };
                if let Some(answer) = answer {
                    return self.close_menu(menu, &answer);
                }
            }
            // The offer is shown over the review.
            (Overlay::Review(_), Input::Key(Key::Char(key @ ('y' | 'Y' | 'n' | 'N'))))
                if self.session.is_offer_for_me() =>
            {
                next = self.command_key(key);
            }
            (Overlay::Review(_), Input::Key(Key::Char(_))) if press == Press::Repeat => {}
            (Overlay::Review(review), input) => {
                let is_closed = review.input(input, self.session.now);
                if is_closed {
                    self.held.refused();
                    return next;
                }
            }
            (_, Input::Key(Key::Esc))
            | (Overlay::Help { .. }, Input::Key(Key::Char('?') | Key::Enter))
            | (Overlay::Invitation, Input::Key(Key::Char('i' | 'I') | Key::Enter)) => {
                self.notice.take_if(|notice| notice.tone == Tone::Refusal);
                self.held.refused();
                return next;
            }
            (Overlay::Help { .. }, Input::Key(Key::Tab)) => return self.command_key('\t'),
            (Overlay::Help { page }, Input::Key(key) | Input::Wheel(key)) => match turned(*page, key) {
                Some(other) => *page = other,
                None => next = Next::refusal(help::WHICH_IN_HELP),
            },
            // It hides the board. Without an opponent the key may go on, since the host refuses the drop.
            (Overlay::Invitation, Input::Key(Key::Char('1'..='7' | ' ')))
                if self.session.state().status != Status::Waiting =>
            {
                next = Next::refusal(help::BOARD_HIDDEN);
            }
            // It is what a waiting host sees, so the game's keys work there too.
            (Overlay::Invitation, input) => next = self.board_input(input, press),
            _ => {}
        }
        self.overlay = Some(overlay);
        next
    }

    fn close_menu(&mut self, menu: &Menu, answer: &Answer) -> Next {
        self.held.refused();
        if menu.topic == Topic::Tables {
            self.session.follow_tables(false);
        }
        let Answer::Row(row) = *answer else { return Next::Nothing };
        let (next, further) = menu.choose(row, &mut self.session);
        self.overlay = further.map(Overlay::Menu);
        next
    }
}

/// The view keeps the result within the pages, whose number only it knows.
fn turned(page: usize, key: Key) -> Option<usize> {
    Some(match key {
        Key::Right | Key::Down | Key::PageDown | Key::Char(' ') => page + 1,
        Key::Left | Key::Up | Key::PageUp => page.saturating_sub(1),
        Key::Home => 0,
        Key::End => u16::MAX.into(),
        _ => return None,
    })
}
