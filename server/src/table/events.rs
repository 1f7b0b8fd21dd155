//! The last few things that happened at a table. They are not stored.

use std::collections::VecDeque;

use four_protocol::{Event, EventKind, Name, Person, PersonId, Player};

use crate::game::{Game, Seat};

/// More than a slow reader or a short outage misses, and little enough to go into every snapshot.
const KEPT: usize = 8;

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
