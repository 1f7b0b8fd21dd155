//! The full-screen game: the cursor, what is open over the board, and what the last event was.

mod input;
mod keys;

use std::time::Duration;

use four_protocol::{Column, Grid, Reply, Status};

use super::held::HeldKeys;
use super::motion::Motion;
use super::{Dialog, Intent, Key, LinkEvent, Mode, News, OfferGuard, Replay, Session, Tone, table_rows};
use crate::Invitation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Home,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confirm {
    StopHost(Exit),
    /// Where nobody else has to agree, a new round would wipe an unfinished one at a stroke.
    Abandon {
        swap: bool,
    },
    /// Holds the round that the player was looking at.
    Resign(u64),
}

pub enum Overlay {
    Help { scroll: usize },
    Invitation,
    Confirm(Confirm),
    Reactions(Dialog),
    Tables(Dialog),
    Review(Box<Replay>),
}

pub struct Game {
    pub session: Session,
    pub cursor: Column,
    pub overlay: Option<Overlay>,
    pub notice: Option<News>,
    pub motion: Option<Motion>,
    pub animation: bool,
    /// The game was started from the home screen.
    pub has_home: bool,
    pub invitation: Option<Invitation>,
    /// `Some` where this process is the host: how many others would lose it.
    pub guests: Option<usize>,
    /// Something needs the player; the terminal rings and resets this.
    pub wants_attention: bool,
    held: HeldKeys,
    /// A drop that may yet turn out to be a held key: when it is due, and the `rev` that it was meant for.
    doubtful_drop: Option<(Duration, u64)>,
    offer_guard: OfferGuard,
}

impl Game {
    pub fn new(session: Session, invitation: Option<Invitation>, guests: Option<usize>) -> Self {
        let hosts_alone = guests.is_some() && session.state.status == Status::Waiting;
        Self {
            overlay: (hosts_alone && invitation.is_some()).then_some(Overlay::Invitation),
            notice: Some(News::new(Tone::Other, super::words::introduction(&session))),
            session,
            cursor: Column::CENTRE,
            motion: None,
            animation: true,
            invitation,
            guests,
            wants_attention: false,
            held: HeldKeys::default(),
            doubtful_drop: None,
            offer_guard: OfferGuard::default(),
            has_home: false,
        }
    }

    /// Holding the key that chose this game in a menu must not drop discs.
    pub fn opened_by(&mut self, key: Option<Key>) {
        self.held = HeldKeys::after(key);
    }

    pub fn hear(&mut self, event: LinkEvent, now: Duration) {
        if let (Some(Overlay::Review(replay)), LinkEvent::Reply(reply)) = (&mut self.overlay, &event) {
            replay.hear(Reply::clone(reply));
        }
        let before = self.session.state.clone();
        let (was_my_turn, was_asked) = (self.session.is_my_turn(), self.session.is_offer_for_me());
        let heard = self.session.hear(event);
        if self.session.lost.is_some() {
            self.doubtful_drop = None;
            self.overlay.take_if(|overlay| matches!(overlay, Overlay::Review(replay) if replay.is_waiting()));
        }
        // Offers, hints, company and a lost link are shown for as long as they last.
        if let Some(news) = heard.into_iter().next_back() {
            self.cursor =
                self.session.hint.as_ref().filter(|_| news.tone == Tone::Hint).map_or(self.cursor, |hint| hint.best);
            self.notice = Some(news).filter(|news| matches!(news.tone, Tone::Play | Tone::Refusal | Tone::Other));
        }
        let state = &self.session.state;
        self.offer_guard.observe(&self.session, now);
        if (before.rev, &before.table) != (state.rev, &state.table) {
            let one_more = before.table == state.table
                && state.moves.split_last().is_some_and(|(_, earlier)| *earlier == *before.moves);
            let landed = Grid::stack(&state.moves).1.pop().filter(|_| one_more && self.animation);
            self.motion = landed.map(|cell| Motion::start(cell, state.winning.len(), now));
        }
        if before.status == Status::Waiting && state.status != Status::Waiting {
            self.overlay.take_if(|overlay| matches!(overlay, Overlay::Invitation));
        }
        if let Some(Overlay::Tables(dialog)) = &mut self.overlay {
            dialog.set_rows(table_rows(&self.session).into_iter().map(|(row, _)| row).collect());
        }
        let is_needed = self.session.is_my_turn() && !was_my_turn || self.session.is_offer_for_me() && !was_asked;
        self.wants_attention |= is_needed && self.session.mode == Mode::Network;
    }

    /// When [`Self::tick`] has something to do.
    pub fn next_tick(&self) -> Option<Duration> {
        self.motion.map(|motion| motion.next_frame()).into_iter().chain(self.doubtful_drop.map(|(due, _)| due)).min()
    }

    pub fn tick(&mut self, now: Duration) {
        self.motion = self.motion.and_then(|motion| motion.advance(now));
        if self.doubtful_drop.is_some_and(|(due, _)| due <= now) {
            self.make_doubtful_drop();
        }
    }

    /// Whether the list of tables is worth asking for again.
    pub fn watches_tables(&self) -> bool {
        self.session.wants_company() || matches!(self.overlay, Some(Overlay::Tables(_)))
    }

    fn make_doubtful_drop(&mut self) {
        if self.doubtful_drop.take().is_some_and(|(_, rev)| rev == self.session.state.rev) {
            self.act(Intent::Drop(self.cursor));
        }
    }

    /// Says whether a request was sent.
    fn act(&mut self, intent: Intent) -> bool {
        let refusal = self.session.act(intent).err();
        self.notice.take_if(|notice| notice.tone == Tone::Refusal);
        refusal.map(|text| self.notice = Some(News::new(Tone::Refusal, text))).is_none()
    }
}
