//! What the game screen holds, and how it follows the session.

use std::time::Duration;

use four_protocol::{Column, Grid, State, Status};

use super::aim::Aim;
use crate::full_screen::held::HeldKeys;
use crate::full_screen::input::Key;
use crate::full_screen::menus::{Menu, Topic};
use crate::full_screen::motion::Motion;
use crate::full_screen::review::ReviewScreen;
use crate::invitation::Invitation;
use crate::link::LinkEvent;
use crate::session::{News, Next, Session, Tone};
use crate::table_view::Mode;

pub enum Overlay {
    Help { page: usize },
    Invitation,
    Menu(Menu),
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
    pub(super) aim: Option<Aim>,
    pub(super) held: HeldKeys,
    pub(super) doubtful_drop: Option<DoubtfulDrop>,
}

/// A drop that may yet turn out to be a held key.
pub(super) struct DoubtfulDrop {
    pub column: Column,
    pub due: Duration,
    pub rev: u64,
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
        let was_lost = self.session.lost().is_some();
        let was_needed = [self.session.is_my_turn(), self.session.is_offer_for_me(), self.session.is_awaited()];
        self.session.now = now;
        let heard = self.session.hear(event);
        if let Some(hint) = self.session.view.hint.as_ref().filter(|_| heard.iter().any(|news| news.tone == Tone::Hint))
        {
            self.cursor = hint.best;
        }
        if before.table != self.session.state().table {
            self.notice = None;
        }
        self.tell(heard);
        self.animate(&before, now);
        self.update_overlay(&before, was_lost);
        let is_needed = [self.session.is_my_turn(), self.session.is_offer_for_me(), self.session.is_awaited()];
        let is_newly_needed = is_needed.into_iter().zip(was_needed).any(|(is, was)| is && !was);
        self.wants_attention |= is_newly_needed && self.session.view.mode == Mode::Network;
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

    pub(super) fn make_doubtful_drop(&mut self) {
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
        let landed =
            Grid::stack(&state.moves).1.pop().filter(|_| self.animation && is_one_more && before.table == state.table);
        self.motion = landed.map(|cell| Motion::start(cell, state.winning.len(), now));
    }

    fn update_overlay(&mut self, before: &State, was_lost: bool) {
        let is_lost = self.session.lost().is_some();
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
            // The menu of terms took its place.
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
}
