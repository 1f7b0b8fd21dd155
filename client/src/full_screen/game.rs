//! A game on the full screen: what it holds, how it follows the session, and what keys and clicks do.

use std::time::Duration;

use four_protocol::{Column, Grid, State, Status};

use super::dialog::Answer;
use super::held_keys::{HeldKeys, Press, REPEAT_GAP};
use super::input::{Input, Key, Spot, aimed, turned};
use super::menus::{Menu, Topic};
use super::motion::Motion;
use super::review::ReviewScreen;
use crate::invitation::Invitation;
use crate::link::LinkEvent;
use crate::session::{Exit, News, Next, Panel, Session, Tone, commands};
use crate::study::{Round, Study, StudyExit};
use crate::table_view::Mode;
use crate::text::{help, table};

const LEAST_GAP_BETWEEN_AIMS: Duration = Duration::from_millis(120);

pub enum Overlay {
    Help { page: usize },
    Invitation,
    Menu(Box<Menu>),
    Review(Box<ReviewScreen>),
}

pub struct GameScreen {
    pub session: Session,
    pub cursor: Column,
    pub overlay: Option<Overlay>,
    /// What was said last.
    pub notice: Option<News>,
    pub motion: Option<Motion>,
    pub animation: bool,
    pub invitation: Option<Invitation>,
    /// They stay until the player's next move, or Esc.
    pub warnings: Vec<String>,
    /// For as long as a copy of this process's host is running.
    pub twin_warning: Option<String>,
    /// Something needs the player; the terminal rings and resets this.
    pub wants_attention: bool,
    /// `None` where the player keeps their aim to themselves.
    aim: Option<Aim>,
    held: HeldKeys,
    doubtful_drop: Option<DoubtfulDrop>,
}

/// A drop that may yet turn out to be a held key.
struct DoubtfulDrop {
    column: Column,
    due: Duration,
    rev: u64,
}

impl GameScreen {
    pub fn new(session: Session, invitation: Option<Invitation>) -> Self {
        let hosts_alone = session.guests.is_some() && session.state().status == Status::Waiting;
        let mut screen = Self {
            overlay: (hosts_alone && invitation.is_some()).then_some(Overlay::Invitation),
            session,
            cursor: Column::CENTRE,
            notice: None,
            motion: None,
            animation: true,
            invitation,
            warnings: Vec::new(),
            twin_warning: None,
            wants_attention: false,
            aim: None,
            held: HeldKeys::default(),
            doubtful_drop: None,
        };
        screen.tell(screen.session.arrival());
        screen
    }

    /// Holding the key that chose this game in a menu must not drop discs.
    pub fn opened_by(&mut self, key: Option<Key>) {
        self.held = HeldKeys::after(key);
    }

    pub fn share_aim(&mut self) {
        self.aim = Some(Aim::default());
    }

    pub fn review(&mut self) -> Option<&mut ReviewScreen> {
        if let Some(Overlay::Review(review)) = &mut self.overlay { Some(review) } else { None }
    }

    pub fn hear(&mut self, event: LinkEvent, now: Duration) {
        let before = self.session.state().clone();
        let was_lost = !self.session.is_connected();
        let was_needed = self.calls_for_attention();
        self.session.now = now;
        let heard = self.session.hear(event);
        if let Some(hint) = &self.session.view.hint
            && heard.iter().any(|news| news.tone == Tone::Hint)
        {
            self.cursor = hint.best;
        }
        if before.table != self.session.state().table {
            self.notice = None;
        }
        self.tell(heard);
        self.animate(&before, now);
        self.update_overlay(&before, was_lost);
        let is_newly_needed = self.calls_for_attention().into_iter().zip(was_needed).any(|(is, was)| is && !was);
        self.wants_attention |= is_newly_needed && self.session.view.mode == Mode::Network;
    }

    fn calls_for_attention(&self) -> [bool; 3] {
        [self.session.is_my_turn(), self.session.is_offer_for_me(), self.session.is_awaited()]
    }

    /// News that came together is shown together.
    pub fn tell(&mut self, heard: Vec<News>) {
        let (warnings, heard): (Vec<_>, Vec<_>) = heard.into_iter().partition(|news| news.tone == Tone::Warning);
        self.warnings.extend(warnings.into_iter().map(|warning| warning.text));
        let Some(last_tone) = heard.last().map(|news| news.tone) else { return };
        // Offers, hints and a lost link are shown by other means, for as long as they last.
        let passing = heard.into_iter().filter(|news| matches!(news.tone, Tone::Play | Tone::Refusal | Tone::Other));
        let text = passing.map(|news| news.text).collect::<Vec<_>>().join(" ");
        self.notice = (!text.is_empty()).then(|| News::new(last_tone, text));
    }

    /// When [`Self::tick`] has something to do.
    pub fn next_tick(&self) -> Option<Duration> {
        let frame = self.motion.map(|motion| motion.next_frame());
        let line = if let Some(Overlay::Review(review)) = &self.overlay { review.next_tick() } else { None };
        let drop = self.doubtful_drop.as_ref().map(|drop| drop.due);
        [frame, line, drop, self.aim.as_ref().and_then(Aim::due), self.next_second()].into_iter().flatten().min()
    }

    /// When the running clock shows another figure.
    fn next_second(&self) -> Option<Duration> {
        let Session { view, now, .. } = &self.session;
        let left = view.time_left(view.state.clock?.running?, *now).filter(|left| !left.is_zero())?;
        let fraction = Duration::from_nanos(left.subsec_nanos().into());
        Some(*now + if fraction.is_zero() { Duration::from_secs(1) } else { fraction })
    }

    pub fn tick(&mut self, now: Duration) {
        self.session.now = now;
        if let Some(review) = self.review() {
            review.tick(now);
        }
        if let Some(column) = self.aim.as_mut().and_then(|aim| aim.take_due(now)) {
            self.session.aim(Some(column));
        }
        self.motion = self.motion.and_then(|motion| motion.advance(now));
        if self.doubtful_drop.as_ref().is_some_and(|drop| drop.due <= now) {
            self.make_doubtful_drop();
        }
    }

    fn make_doubtful_drop(&mut self) {
        if let Some(drop) = self.doubtful_drop.take()
            && drop.rev == self.session.state().rev
            && let Next::Say(refusal) = self.session.drop_disc(drop.column)
        {
            self.tell(vec![refusal]);
        }
    }

    fn animate(&mut self, before: &State, now: Duration) {
        let state = self.session.state();
        if before.rev == state.rev && before.table == state.table {
            return;
        }
        let is_one_more = state.moves.split_last().is_some_and(|(_, earlier)| *earlier == *before.moves);
        self.motion = match Grid::stack(&state.moves).1.pop() {
            Some(landed) if self.animation && is_one_more && before.table == state.table => {
                Some(Motion::start(landed, state.winning.len(), now))
            }
            _ => None,
        };
    }

    fn update_overlay(&mut self, before: &State, was_lost: bool) {
        let is_lost = !self.session.is_connected();
        if is_lost {
            self.doubtful_drop = None;
        }
        let state = self.session.state();
        let is_waiting = state.status == Status::Waiting;
        let has_company_now = before.status == Status::Waiting && !is_waiting;
        match &mut self.overlay {
            Some(Overlay::Review(_) | Overlay::Invitation) if self.session.view.shows_offered_game() => {
                self.overlay = None
            }
            // A running clock must not be out of sight, and the coach is no help for a round under way.
            Some(Overlay::Review(_)) if self.session.view.is_playing() => self.overlay = None,
            // A waiting host has chosen terms, and goes back to the invitation.
            None if self.session.guests.is_some() && is_waiting && before.terms() != state.terms() => {
                self.overlay = Some(Overlay::Invitation);
            }
            Some(Overlay::Invitation) if has_company_now => self.overlay = None,
            Some(Overlay::Menu(menu)) => {
                if menu.topic == Topic::Tables && was_lost && !is_lost {
                    self.session.follow_tables(true);
                }
                menu.refresh(&self.session);
            }
            _ => {}
        }
    }

    /// Says where to go, if the player leaves.
    pub fn input(&mut self, input: Input, now: Duration) -> Option<Exit> {
        self.session.now = now;
        let press = if let Input::Key(key) = input { self.held.press(key, now) } else { Press::Fresh };
        if press == Press::Repeat {
            self.doubtful_drop = None;
        } else if !matches!(input, Input::Hover(_) | Input::Redraw) {
            self.make_doubtful_drop();
        }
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
            Next::Confirm => {
                self.held.refused();
                self.notice = None;
            }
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
        if panel == Panel::Tables {
            self.session.tables.clear();
            self.session.follow_tables(true);
        }
        let menu = |topic| Some(Overlay::Menu(Menu::open(topic, &self.session).into()));
        self.overlay = match panel {
            Panel::Help => Some(Overlay::Help { page: 0 }),
            Panel::Invitation => Some(Overlay::Invitation),
            Panel::Menu => menu(Topic::Main),
            Panel::Reactions => menu(Topic::Reactions),
            Panel::Tables => menu(Topic::Tables),
            Panel::Guests => menu(Topic::Guests),
            Panel::Terms => menu(Topic::MatchLength),
            Panel::Levels => menu(Topic::Levels),
            Panel::Review => {
                let study = Study::new(Round::of(self.session.state()));
                Some(Overlay::Review(ReviewScreen::new(study, self.animation).into()))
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
                if may_drop {
                    self.warnings.clear();
                }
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
                let is_choosing = matches!(input, Input::Key(Key::Enter | Key::Tab | Key::Char(_)));
                let answer =
                    if is_choosing && press == Press::Repeat { None } else { menu.dialog.input_as_menu(input) };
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
            (Overlay::Review(review), input) => match review.input(input, self.session.now) {
                Some(StudyExit::Quit) => next = self.command_key('q'),
                Some(StudyExit::Back | StudyExit::NextPuzzle) => {
                    self.held.refused();
                    return next;
                }
                None => {}
            },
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
        let (next, further) = match *answer {
            Answer::Row(row) => menu.choose(row, &mut self.session),
            _ => (Next::Nothing, menu.earlier(&self.session)),
        };
        self.overlay = further.map(|menu| Overlay::Menu(menu.into()));
        next
    }
}

/// Shows the opponent where the cursor is, a few times a second at most.
#[derive(Default)]
struct Aim {
    /// Where the cursor has moved to since it was last shown.
    unsent: Option<Column>,
    quiet_until: Duration,
}

impl Aim {
    fn moved_to(&mut self, column: Column) {
        self.unsent = Some(column);
    }

    /// For a drop, which shows the column by itself.
    fn forget(&mut self) {
        self.unsent = None;
    }

    fn due(&self) -> Option<Duration> {
        self.unsent.map(|_| self.quiet_until)
    }

    fn take_due(&mut self, now: Duration) -> Option<Column> {
        let column = self.unsent.take_if(|_| now >= self.quiet_until)?;
        self.quiet_until = now + LEAST_GAP_BETWEEN_AIMS;
        Some(column)
    }
}
