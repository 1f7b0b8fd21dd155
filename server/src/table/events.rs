//! The last few things that happened at a table, with its comings and goings. They are not stored.

use std::collections::VecDeque;
use std::time::Duration;

use four_protocol::{Event, EventKind, Name, Person, PersonId, Player};

use super::Table;
use crate::game::{Game, Seat};
use crate::rate::{Allowance, Rate};

/// More than a slow reader or a short outage misses, and little enough to go into every snapshot.
const KEPT: usize = 8;
/// One restless device must not flood everyone's screen reader.
const COMINGS_AND_GOINGS: Rate = Rate { interval: Duration::from_secs(5), burst: 6 };

/// A player in an event or an offer, as they were at the time.
#[derive(Clone)]
pub struct Who {
    name: Name,
    side: Player,
    seat: Seat,
    person: PersonId,
}

impl Who {
    pub fn in_seat(game: &Game, seat: Seat) -> Option<Self> {
        let holder = game.seats[seat].as_ref()?;
        Some(Self { name: holder.name.clone(), side: game.round.side(seat), seat, person: holder.person })
    }

    pub fn seen_by(&self, reader: Option<&Self>) -> Person {
        let you = reader.is_some_and(|reader| (reader.seat, reader.person) == (self.seat, self.person));
        Person { name: self.name.clone(), seat: Some(self.side), you }
    }
}

/// An event before it has a number and a reader.
pub struct Happening {
    pub kind: EventKind,
    pub who: Option<Who>,
    pub whom: Option<Who>,
}

impl Happening {
    pub fn by(who: Option<Who>, kind: EventKind) -> Self {
        Self { kind, who, whom: None }
    }
}

#[derive(Default)]
pub struct EventLog {
    latest: VecDeque<Happening>,
    forgotten: u64,
}

impl EventLog {
    pub fn add(&mut self, happening: Happening) {
        if self.latest.len() == KEPT {
            self.latest.pop_front();
            self.forgotten += 1;
        }
        self.latest.push_back(happening);
    }

    pub fn seen_by(&self, reader: Option<&Who>) -> Vec<Event> {
        let person = |who: &Option<Who>| who.as_ref().map(|who| who.seen_by(reader));
        let numbered = (self.forgotten + 1..).zip(&self.latest);
        numbered
            .map(|(seq, event)| Event {
                seq,
                kind: event.kind.clone(),
                who: person(&event.who),
                whom: person(&event.whom),
            })
            .collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Presence {
    Here,
    /// At another table of this host.
    Elsewhere,
    #[default]
    Away,
}

/// What the table was last told about something that may change often.
#[derive(Default)]
pub struct Reported<T> {
    pub last: T,
    allowance: Allowance,
}

impl<T: Copy + PartialEq> Reported<T> {
    /// The value that `current` replaces, if it differs and it is time to say so.
    fn update(&mut self, current: T, time: Duration) -> Option<T> {
        let is_due = current != self.last && self.allowance.take(COMINGS_AND_GOINGS, time);
        is_due.then(|| std::mem::replace(&mut self.last, current))
    }
}

impl Table {
    pub(super) fn presence(&self, seat: Seat) -> Presence {
        if self.is_here(seat) {
            Presence::Here
        } else if self.attendance[seat].is_elsewhere {
            Presence::Elsewhere
        } else {
            Presence::Away
        }
    }

    /// Turns comings and goings into events, as far as it is time to. Says whether there were any.
    pub fn report_presence(&mut self, time: Duration) -> bool {
        let mut has_news = false;
        for seat in Seat::BOTH {
            let presence = self.presence(seat);
            if self.comes_and_goes(seat) && self.attendance[seat].reported.update(presence, time).is_some() {
                let kind = match presence {
                    Presence::Here => EventKind::Returned,
                    Presence::Elsewhere => EventKind::WentElsewhere,
                    Presence::Away => EventKind::Left,
                };
                self.events.add(Happening::by(self.who(seat), kind));
                has_news = true;
            }
        }
        let count = self.watchers.len() as u32;
        if let Some(before) = self.reported_watchers.update(count, time) {
            self.events.add(Happening::by(None, EventKind::Watchers { count, before }));
            has_news = true;
        }
        has_news
    }

    pub fn has_unreported_presence(&self) -> bool {
        let is_unreported =
            |seat| self.comes_and_goes(seat) && self.attendance[seat].reported.last != self.presence(seat);
        Seat::BOTH.into_iter().any(is_unreported) || self.reported_watchers.last != self.watchers.len() as u32
    }

    fn comes_and_goes(&self, seat: Seat) -> bool {
        self.game.seats[seat].as_ref().is_some_and(|holder| holder.computer().is_none())
    }
}
