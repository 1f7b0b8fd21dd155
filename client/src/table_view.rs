//! A table as one player sees it. It is replaced whole when they go to another.

use std::time::Duration;

use four_protocol::limits::CLOCK_PATIENCE;
use four_protocol::{
    Column, Hint, Level, OfferKind, Pause, Player, RequestKind, SeatSummary, State, Status, Terms, Whose,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Network,
    /// Both players are at this keyboard.
    Local,
    /// At a host that nobody else can join.
    Computer,
}

#[derive(Clone, Debug)]
pub struct TableView {
    pub mode: Mode,
    pub state: State,
    /// When `state` came, by the session's time.
    pub came_at: Duration,
    /// A clock runs, but the host has not been heard since then.
    pub silent_since: Option<Duration>,
    pub hint: Option<Hint>,
    /// Where Player 1 and Player 2 are aiming.
    pub aims: [Option<Column>; 2],
    /// The round had ended before the player came, so its result is no news.
    pub found_over: bool,
}

impl TableView {
    pub fn new(mode: Mode, state: State, came_at: Duration) -> Self {
        Self { mode, found_over: state.is_over(), came_at, silent_since: None, hint: None, aims: [None, None], state }
    }

    /// Only for show: the host keeps the time.
    pub fn time_left(&self, player: Player, now: Duration) -> Option<Duration> {
        let clock = self.state.clock?;
        let spent = if clock.running == Some(player) { self.time_spent(now) } else { Duration::ZERO };
        Some(Duration::from_millis(clock.left_ms[player.index()]).saturating_sub(spent))
    }

    fn time_spent(&self, now: Duration) -> Duration {
        self.silent_since.unwrap_or(now).saturating_sub(self.came_at)
    }

    /// While a clock runs the host is heard four times a second. When that stops, it has paused the clock.
    pub fn note_silence(&mut self, silence: Duration, now: Duration) {
        let is_running = self.state.you.is_some() && self.state.clock.is_some_and(|clock| clock.running.is_some());
        self.silent_since = (is_running && silence > CLOCK_PATIENCE).then(|| now.saturating_sub(silence));
    }

    /// For a lost link. The host pauses too, and its next snapshot has the true time.
    pub fn pause_clock(&mut self, now: Duration) {
        let spent = u64::try_from(self.time_spent(now).as_millis()).unwrap_or(u64::MAX);
        if let Some(clock) = &mut self.state.clock
            && let Some(player) = clock.running.take()
        {
            clock.left_ms[player.index()] = clock.left_ms[player.index()].saturating_sub(spent);
            clock.pause = self.state.you.map(|player| Pause::Silent { player });
        }
    }

    pub fn can(&self, kind: RequestKind) -> bool {
        self.state.can.contains(&kind)
    }

    /// At one keyboard nobody is "you".
    pub fn is_me(&self, player: Player) -> bool {
        self.mode != Mode::Local && self.state.you == Some(player)
    }

    pub fn is_my_turn(&self) -> bool {
        self.state.turn.is_some() && self.state.turn == self.state.you && !self.state.behind
    }

    /// Whether this player has a seat in a round that has not ended.
    pub fn is_playing(&self) -> bool {
        self.state.status == Status::Playing && self.state.you.is_some()
    }

    /// Someone who has nothing to play or watch gets a blank state, with a name that no table has.
    pub fn is_at_a_table(&self) -> bool {
        self.state.table != four_protocol::Name::no_table()
    }

    pub fn opponent(&self) -> Option<&SeatSummary> {
        self.state.seat(self.state.you?.other())
    }

    pub fn opponent_is_here(&self) -> bool {
        self.opponent().is_some_and(|seat| seat.online)
    }

    pub fn computer_level(&self) -> Option<Level> {
        self.opponent()?.computer.map(|computer| computer.level)
    }

    pub fn is_against_computer(&self) -> bool {
        self.computer_level().is_some()
    }

    /// Whether an offer waits for a person at another device.
    pub fn needs_agreement(&self) -> bool {
        self.mode == Mode::Network && !self.is_against_computer()
    }

    /// A match that is decided is no longer played on its terms.
    pub fn plays_on(&self, terms: Terms) -> bool {
        self.state.terms() == terms && self.state.match_winner().is_none()
    }

    pub fn has_both_players(&self) -> bool {
        self.state.players.iter().all(|seat| seat.as_ref().is_some_and(|seat| seat.online))
    }

    pub fn is_my_offer(&self) -> bool {
        self.state.offer.as_ref().is_some_and(|offer| match offer.kind {
            OfferKind::Seat { whose, .. } => whose == Whose::Asked,
            _ => self.state.you == Some(offer.by),
        })
    }

    /// The board then shows the game that is offered, and not the table's own.
    pub fn shows_offered_game(&self) -> bool {
        self.state.offer.as_ref().is_some_and(|offer| matches!(offer.kind, OfferKind::Continue { .. }))
    }

    /// The table as it would be with the game that is offered, so that a player agrees to what they are shown.
    pub fn with_offered_game(&self) -> Option<Self> {
        let offer = self.state.offer.as_ref()?;
        let OfferKind::Continue { game, .. } = &offer.kind else { return None };
        let you = self.state.you.map(|me| if me == offer.by { game.side } else { game.side.other() });
        let state = State { you, hints: self.state.hints, ..State::from_carried(self.state.table.clone(), game) };
        Some(Self::new(self.mode, state, self.came_at))
    }

    /// Whether a new round would wipe anything but the computer's opening disc.
    pub fn has_play_to_lose(&self) -> bool {
        let opening = usize::from(self.is_against_computer() && self.state.you == Some(Player::TWO));
        self.is_playing() && self.state.moves.len() > opening
    }

    pub fn is_offer_for_me(&self) -> bool {
        self.state.offer.as_ref().is_some_and(|offer| match offer.kind {
            OfferKind::Seat { whose, .. } => whose != Whose::Asked,
            _ => self.state.you == Some(offer.by.other()),
        })
    }
}
