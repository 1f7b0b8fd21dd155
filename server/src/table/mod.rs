//! One table: a game and the people at it. An [`Action`] in, an [`Accepted`] or a refusal out. No socket, clock or disk.
//!
//! An action that changes the game leaves the table as it is and returns a [`Change`]. Only [`Table::commit`] applies
//! it, so a failed save has nothing to unwind.

mod action;
mod change;
mod events;
mod offers;
mod permit;
mod seating;
mod snapshot;
mod timekeeping;

use std::collections::BTreeMap;
use std::time::Duration;

use four_protocol::{Column, EventKind, Lapse, OfferOutcome, Pass, ResultId, Step, digest_of};

pub use self::action::{Action, replay};
pub use self::change::{Accepted, Change, EngineTask};
use self::events::{EventLog, Happening, Who};
use self::offers::Offers;
pub use self::permit::not_seated;
pub use self::seating::{Guest, Wish};
use self::seating::{Presence, Reported};
pub use self::snapshot::blank_state;
use self::timekeeping::Stopwatch;
pub use self::timekeeping::{ComputerTask, Duty};
use crate::game::{BySeat, Device, Game, Seat, Stamp};
use crate::rate::Allowance;

/// Names a connection for as long as the host runs.
pub type ConnId = u64;

/// What the whole host has decided for its tables.
#[derive(Clone, Copy, Debug)]
pub struct HouseRules {
    pub hints: bool,
    pub rate_limits: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    /// By any clock that never runs backwards.
    pub time: Duration,
    /// In seconds since 1970. It is only written on results.
    pub date: u64,
}

pub struct Table {
    game: Game,
    house: HouseRules,
    /// Random. It names the sitting on the game's trail, and the results of that sitting.
    sitting: u64,
    attendance: BySeat<Attendance>,
    watchers: BTreeMap<ConnId, Watcher>,
    reported_watchers: Reported<u32>,
    offers: Offers,
    events: EventLog,
    stopwatch: Stopwatch,
    computer: ComputerTurn,
    /// Never stored: whoever comes to wait for the opponent brings it.
    pass: Option<Pass>,
    /// The host made `pass` in this run.
    is_pass_new: bool,
}

/// Who is in a seat in this run, and what they have been told. None of it is stored.
#[derive(Default)]
struct Attendance {
    sitter: Option<Sitter>,
    /// Its holder is connected to this host, perhaps for another table.
    is_elsewhere: bool,
    reported: Reported<Presence>,
    reactions: Allowance,
    /// Its holder was away when the opponent took a hint.
    missed_hint: bool,
}

/// A connection in a seat.
#[derive(Clone)]
struct Sitter {
    conn: ConnId,
    agrees: bool,
    is_encrypted: bool,
    is_owner: bool,
    /// Would go to the opponent at another host.
    yields: bool,
    /// The last step of their own copy of this game, until a `continue` has settled it.
    known: Option<Step>,
}

struct Watcher {
    device: Device,
    /// Which players have been here together with them. They learn no other name.
    has_met: BySeat<bool>,
}

/// How far the computer is with its move at some `rev`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ComputerTurn {
    #[default]
    Idle,
    Thinking(u64),
    Chosen(u64, Column),
}

impl Table {
    pub fn new(game: Game, house: HouseRules, sitting: u64) -> Self {
        Self {
            game,
            house,
            sitting,
            attendance: BySeat::default(),
            watchers: BTreeMap::new(),
            reported_watchers: Reported::default(),
            offers: Offers::default(),
            events: EventLog::default(),
            stopwatch: Stopwatch::default(),
            computer: ComputerTurn::Idle,
            pass: None,
            is_pass_new: false,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The player on turn comes first, since they are the one who is waiting for a state.
    pub fn everyone(&self) -> Vec<ConnId> {
        let on_turn = self.game.round.on_turn();
        let mut everyone: Vec<ConnId> = [on_turn, !on_turn].into_iter().filter_map(|seat| self.conn_in(seat)).collect();
        everyone.dedup();
        everyone.extend(self.watchers.keys());
        everyone
    }

    pub fn conn_in(&self, seat: Seat) -> Option<ConnId> {
        self.attendance[seat].sitter.as_ref().map(|sitter| sitter.conn)
    }

    /// A connection with both seats is in the one that is on turn, and in Player 1's once the round is over.
    pub fn seat_of(&self, conn: ConnId) -> Option<Seat> {
        let round = &self.game.round;
        let first = if round.is_over() { round.starter } else { round.on_turn() };
        [first, !first].into_iter().find(|&seat| self.conn_in(seat) == Some(conn))
    }

    pub fn has_player(&self) -> bool {
        Seat::BOTH.into_iter().any(|seat| self.conn_in(seat).is_some())
    }

    /// The seat of a player who is here while nobody is in the other.
    pub fn lone_player(&self) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.conn_in(seat).is_some() && !self.is_here(!seat))
    }

    pub fn has_computer(&self) -> bool {
        self.game.holders().any(|(_, holder)| holder.computer().is_some())
    }

    /// The game as it is now, for a change that no request to this table has asked for.
    pub fn new_change(&mut self, time: Duration) -> Change {
        self.keep_time(time);
        Change::new(self.game.clone())
    }

    /// A change by the person in `seat`, through which the open offer lapses.
    fn change_by(&self, seat: Seat, kind: EventKind, because: Lapse) -> Change {
        let mut change = Change::new(self.game.clone());
        change.tell_of(seat, kind);
        change.closes_offer = Some((OfferOutcome::Lapsed { because }, self.who(seat)));
        change
    }

    /// Applies a change that is now on the disk. Returns a connection that has lost its seat by it and must be closed.
    pub fn commit(&mut self, change: Change, time: Duration) -> Option<ConnId> {
        if let Some((outcome, who)) = change.closes_offer {
            self.close_offer(outcome, who);
        }
        for happening in change.happenings {
            self.events.add(happening);
        }
        let before = std::mem::replace(&mut self.game, change.game);
        self.stopwatch.saved(time);
        if self.game.id != before.id {
            self.void_pass();
        }
        if self.game.rev != before.rev {
            self.offers.end_waits();
        }
        if change.is_carried {
            for seat in Seat::BOTH {
                // A player may have come back with a later copy than the one that they left on offer.
                let known = self.attendance[seat].sitter.as_ref().and_then(|sitter| sitter.known);
                if change.accepted_by == Some(seat) || known.is_some_and(|step| before.trail.includes(step)) {
                    self.forget_copy_of(seat);
                }
            }
            // The copy may have left this sitting, so nothing more is added to it.
            self.sitting = digest_of(&self.sitting.to_string());
        } else if let Some(winner) = self.game.match_winner()
            && before.match_winner() != Some(winner)
        {
            self.events.add(Happening::by(self.who(winner), EventKind::MatchWon));
        }
        let mut arrival = change.arrival?;
        if self.game.id != before.id {
            // A new opponent makes it a new game, of which nobody has a copy.
            arrival.sitter.known = None;
            Seat::BOTH.into_iter().for_each(|seat| self.forget_copy_of(seat));
        }
        self.sit(arrival, &before)
    }

    fn forget_copy_of(&mut self, seat: Seat) {
        if let Some(sitter) = &mut self.attendance[seat].sitter {
            sitter.known = None;
        }
    }

    fn is_here(&self, seat: Seat) -> bool {
        self.conn_in(seat).is_some() || self.game.seats[seat].as_ref().is_some_and(|holder| holder.computer().is_some())
    }

    /// A player holds a copy with changes that this game lacks.
    fn is_behind(&self) -> bool {
        Seat::BOTH.into_iter().any(|seat| self.is_ahead(seat)) || self.offers.is_catching_up()
    }

    fn is_ahead(&self, seat: Seat) -> bool {
        let known = self.attendance[seat].sitter.as_ref().and_then(|sitter| sitter.known);
        self.game.is_full() && known.is_some_and(|step| !self.game.trail.includes(step))
    }

    fn allows_hints(&self) -> bool {
        self.house.hints && self.game.hints
    }

    fn who(&self, seat: Seat) -> Option<Who> {
        Who::in_seat(&self.game, seat)
    }

    fn stamp(&self, now: Now) -> Stamp {
        let new_result = ResultId(digest_of(&format!("{} {}", self.sitting, self.game.rev)));
        Stamp { sitting: self.sitting as u32, new_result, date: now.date }
    }
}
