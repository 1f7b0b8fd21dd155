//! Which events a connection has been sent, so that its snapshots need not repeat them.

use four_protocol::{Name, State};

/// The table of the last snapshot, and the number of its last event.
#[derive(Default)]
pub struct Told(Option<(Name, u64)>);

impl Told {
    /// For a snapshot that is about to be sent. The last event that was told stays: it shows that none is missing.
    pub fn leave_out_of(&mut self, state: &mut State) {
        if let Some((table, last)) = &self.0
            && *table == state.table
            && let Some(place) = state.events.iter().position(|event| event.seq == *last)
        {
            state.events.drain(..place);
        }
        self.0 = state.events.last().map(|event| (state.table.clone(), event.seq));
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use four_protocol::{Event, EventKind};

    use super::*;

    #[test]
    fn only_what_was_sent_for_the_same_table_is_left_out() {
        let mut told = Told::default();
        let mut send = |table: &str, numbers: RangeInclusive<u64>| -> Vec<u64> {
            let mut state = State::empty(table.parse().unwrap());
            state.events = numbers.map(|seq| Event { seq, kind: EventKind::Resigned, who: None, whom: None }).collect();
            told.leave_out_of(&mut state);
            state.events.iter().map(|event| event.seq).collect()
        };
        assert_eq!(send("den", 1..=3), [1, 2, 3]);
        assert_eq!(send("den", 1..=5), [3, 4, 5]);
        assert_eq!(send("den", 1..=5), [5]);
        assert_eq!(send("attic", 4..=6), [4, 5, 6]);
        assert_eq!(send("attic", 8..=10), [8, 9, 10]);
    }
}
