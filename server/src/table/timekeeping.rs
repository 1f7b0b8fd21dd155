//! What a table does by itself: it runs the clock, asks its players for signs of life, and moves for the computer.
//!
//! A player pays only for time in which the host heard both players and could save. The game in memory always has the
//! time as of the last [`Table::keep_time`], so any change saves it too.

use std::time::Duration;

use four_protocol::limits::CLOCK_PATIENCE;
use four_protocol::{Column, EventKind, Lapse, Pause, Reason, Strength};
use four_rules::Board;

use super::{Change, ComputerTurn, ConnId, Now, Table};
use crate::game::{BySeat, FREE_DISCS, Seat};
use crate::timers;

pub enum Duty {
    /// Ask for a sign of life.
    Probe(ConnId),
    Save(Box<Change>),
    /// Have the engine move for the computer, and pass its column to [`Table::computer_chose`].
    Choose(ComputerTask),
}

/// A position in which the computer is on turn.
pub struct ComputerTask {
    pub rev: u64,
    pub board: Board,
    pub strength: Strength,
    pub time_left: Option<Duration>,
}

/// What a table knows about its clock besides the time left. None of it is stored.
#[derive(Default)]
pub struct Stopwatch {
    running: Option<Stretch>,
    pause: Option<Pause>,
    /// The pause that the players were last shown.
    shown_pause: Option<Pause>,
    /// `None` unless the clock has begun and both players are here.
    contacts: Option<BySeat<Contact>>,
    disk: Disk,
    /// The clock has run since it was last saved.
    is_unsaved: bool,
}

/// One unbroken stretch of one player's time.
#[derive(Clone, Copy)]
struct Stretch {
    seat: Seat,
    since: Duration,
    ends: Duration,
}

/// When a player last gave a sign of life.
#[derive(Clone, Copy)]
struct Contact {
    /// `None` for the computer, which is never silent.
    conn: Option<ConnId>,
    heard: Duration,
    is_probed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Disk {
    #[default]
    Ready,
    Saving {
        since: Duration,
        is_retry: bool,
    },
    Failed {
        retry_at: Duration,
    },
}

impl Stopwatch {
    pub fn saved(&mut self, time: Duration) {
        self.end_save(Disk::Ready, time);
        self.is_unsaved = false;
    }

    /// Nobody is probed or read during a save, so its length is nobody's silence.
    fn end_save(&mut self, next: Disk, time: Duration) {
        if let (Disk::Saving { since, .. }, Some(contacts)) = (self.disk, &mut self.contacts) {
            for contact in &mut contacts.0 {
                contact.heard = time.min(contact.heard + (time - since));
            }
        }
        self.disk = next;
    }

    /// The time up to which both players are known to have been there.
    fn both_heard(&self) -> Option<Duration> {
        self.contacts?.0.iter().filter(|contact| contact.conn.is_some()).map(|contact| contact.heard).min()
    }
}

impl Table {
    /// Brings the clock up to `time`, and starts or stops it as the table now requires.
    pub fn keep_time(&mut self, time: Duration) {
        let conns = BySeat::from_fn(|seat| self.conn_in(seat));
        let has_other_players =
            self.stopwatch.contacts.is_some_and(|contacts| contacts.0.map(|contact| contact.conn) != conns.0);
        if has_other_players || self.pause_at(time).is_some() {
            self.stop_clock(self.stopwatch.both_heard().unwrap_or(time));
        }
        if has_other_players {
            self.stopwatch.contacts = None;
        }
        if !self.has_clock_begun() || Seat::BOTH.into_iter().any(|seat| !self.is_here(seat)) {
            self.stopwatch.contacts = None;
        } else if self.stopwatch.contacts.is_none() {
            self.stopwatch.contacts = Some(BySeat(conns.0.map(|conn| Contact { conn, heard: time, is_probed: false })));
        }
        self.stopwatch.pause = self.pause_at(time);
        if let Some(clock) = self.game.clock
            && self.has_clock_begun()
            && self.stopwatch.pause.is_none()
            && self.stopwatch.disk == Disk::Ready
        {
            let seat = self.game.round.on_turn();
            self.stopwatch.running.get_or_insert(Stretch { seat, since: time, ends: time + clock.left[seat] });
        }
        self.charge_until(time);
    }

    /// Notes a sign of life. Any silence before it is given back first.
    pub fn hear(&mut self, conn: ConnId, time: Duration) {
        self.keep_time(time);
        for contact in self.stopwatch.contacts.iter_mut().flat_map(|contacts| &mut contacts.0) {
            if contact.conn == Some(conn) {
                *contact = Contact { heard: time, is_probed: false, ..*contact };
            }
        }
    }

    /// The next thing that is due. To be called until there is none, and not during a save.
    pub fn duty(&mut self, now: Now) -> Option<Duty> {
        self.keep_time(now.time);
        if let Some(seat) = Seat::BOTH.into_iter().find(|&seat| self.probe_at(seat).is_some_and(|at| at <= now.time)) {
            let contact = &mut self.stopwatch.contacts.as_mut()?[seat];
            contact.is_probed = true;
            return contact.conn.map(Duty::Probe);
        }
        if let Some(seat) = self.out_of_time(now.time) {
            let mut change = self.change_by(seat, EventKind::RanOutOfTime, Lapse::RanOutOfTime);
            change.game.forfeit(seat, Reason::Time, self.stamp(now));
            return Some(Duty::Save(Box::new(change)));
        }
        if self.save_at().is_some_and(|at| at <= now.time) {
            return Some(Duty::Save(Box::new(Change::new(self.game.clone()))));
        }
        self.computer_duty(now)
    }

    /// When the table next needs a look, unless it changes first. All that was due at `time` has been done.
    pub fn next_alarm(&self, time: Duration) -> Option<Duration> {
        let stopwatch = &self.stopwatch;
        if let Disk::Saving { since, .. } = stopwatch.disk {
            return Some(since + CLOCK_PATIENCE).filter(|&at| at > time && self.has_clock_begun());
        }
        let silence = stopwatch.both_heard().map(|heard| heard + CLOCK_PATIENCE);
        let time_up = stopwatch.running.map(|stretch| stretch.ends);
        let alarms = [self.probe_at(Seat::A), self.probe_at(Seat::B), silence, time_up, self.save_at()];
        alarms.into_iter().flatten().filter(|&at| at > time).min()
    }

    /// Says whether the clock has paused or gone on since this was last asked.
    pub fn take_pause_news(&mut self) -> bool {
        std::mem::replace(&mut self.stopwatch.shown_pause, self.stopwatch.pause) != self.stopwatch.pause
    }

    pub fn computer_chose(&mut self, rev: u64, column: Column) {
        if self.computer == ComputerTurn::Thinking(rev) {
            self.computer = ComputerTurn::Chosen(rev, column);
        }
    }

    /// Nobody pays for the time that a save takes. [`Self::commit`] or [`Self::save_failed`] follows.
    pub fn begin_save(&mut self, time: Duration) {
        self.stop_clock(time);
        let is_retry = self.stopwatch.disk != Disk::Ready;
        self.stopwatch.disk = Disk::Saving { since: time, is_retry };
    }

    /// A table that must save to go on by itself tries again in a moment.
    pub fn save_failed(&mut self, time: Duration) {
        let must_retry = self.has_clock_begun() || self.has_computer();
        let next = if must_retry { Disk::Failed { retry_at: time + timers::RETRY } } else { Disk::Ready };
        self.stopwatch.end_save(next, time);
    }

    pub fn is_clock_running(&self) -> bool {
        self.stopwatch.running.is_some()
    }

    pub(super) fn shown_clock(&self) -> Option<four_protocol::Clock> {
        let (clock, round, pause) = (self.game.clock?, &self.game.round, self.stopwatch.pause);
        Some(four_protocol::Clock {
            control: clock.control,
            left_ms: round.by_side(clock.left).map(|left| left.as_millis() as u64),
            running: (self.has_clock_begun() && pause.is_none()).then(|| round.board.turn()),
            paused: pause.is_some(),
            pause,
        })
    }

    fn has_clock_begun(&self) -> bool {
        self.game.clock.is_some() && self.game.round.discs() >= FREE_DISCS && !self.game.round.is_over()
    }

    fn pause_at(&self, time: Duration) -> Option<Pause> {
        if !self.has_clock_begun() {
            return None;
        }
        if self.is_behind() {
            return Some(Pause::Behind);
        }
        let on_turn = self.game.round.on_turn();
        let side = |seat| self.game.round.side(seat);
        if let Some(absent) = [on_turn, !on_turn].into_iter().find(|&seat| !self.is_here(seat)) {
            return Some(Pause::Away { player: side(absent) });
        }
        let listened_until = match self.stopwatch.disk {
            Disk::Ready => time,
            Disk::Saving { since, is_retry: false } if time < since + CLOCK_PATIENCE => since,
            Disk::Saving { .. } | Disk::Failed { .. } => return Some(Pause::Disk),
        };
        let contacts = self.stopwatch.contacts?;
        let is_silent =
            |seat: Seat| contacts[seat].conn.is_some() && listened_until >= contacts[seat].heard + CLOCK_PATIENCE;
        [on_turn, !on_turn].into_iter().find(|&seat| is_silent(seat)).map(|seat| Pause::Silent { player: side(seat) })
    }

    fn probe_at(&self, seat: Seat) -> Option<Duration> {
        let contact = self.stopwatch.contacts?[seat];
        if contact.conn.is_none() || contact.is_probed {
            return None;
        }
        let usual = contact.heard + timers::PROBE;
        match self.stopwatch.running {
            Some(stretch) if stretch.seat == seat && contact.heard < stretch.ends => Some(usual.min(stretch.ends)),
            _ => Some(usual),
        }
    }

    /// A player whose time is up loses only once they are heard from, since their link may have died before.
    fn out_of_time(&self, time: Duration) -> Option<Seat> {
        let stretch = self.stopwatch.running?;
        let contact = self.stopwatch.contacts?[stretch.seat];
        let heard = if contact.conn.is_some() { contact.heard } else { time };
        (heard >= stretch.ends).then_some(stretch.seat)
    }

    /// When the clock must be saved although nobody has moved.
    fn save_at(&self) -> Option<Duration> {
        match (self.stopwatch.disk, self.stopwatch.running) {
            (Disk::Failed { retry_at }, _) => Some(retry_at),
            // Once the time is up, the loss on time or a silence comes next.
            (_, Some(stretch)) => {
                Some(stretch.since + timers::CLOCK_SAVE).filter(|&at| at + CLOCK_PATIENCE < stretch.ends)
            }
            (_, None) => self.stopwatch.is_unsaved.then_some(Duration::ZERO),
        }
    }

    fn computer_duty(&mut self, now: Now) -> Option<Duty> {
        let (round, rev) = (&self.game.round, self.game.rev);
        let strength = self.game.seats[round.on_turn()].as_ref()?.computer()?.strength;
        if round.is_over() || !self.has_player() || self.is_behind() || self.stopwatch.disk != Disk::Ready {
            return None;
        }
        match self.computer {
            ComputerTurn::Chosen(at, column) if at == rev => Some(Duty::Save(Box::new(self.dropping(column, now)?))),
            ComputerTurn::Thinking(at) if at == rev => None,
            _ => {
                self.computer = ComputerTurn::Thinking(rev);
                let time_left = self.game.clock.map(|clock| clock.left[round.on_turn()]);
                Some(Duty::Choose(ComputerTask { rev, board: round.board.clone(), strength, time_left }))
            }
        }
    }

    fn charge_until(&mut self, time: Duration) {
        if let (Some(stretch), Some(clock)) = (self.stopwatch.running, &mut self.game.clock) {
            clock.left[stretch.seat] = stretch.ends.saturating_sub(time.max(stretch.since));
        }
    }

    fn stop_clock(&mut self, as_of: Duration) {
        self.charge_until(as_of);
        self.stopwatch.is_unsaved |= self.stopwatch.running.take().is_some();
    }
}
