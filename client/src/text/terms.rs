//! Sentences about matches and clocks.

use std::time::Duration;

use four_protocol::{Pause, Terms, TimeControl};

use super::count;
use crate::table_view::TableView;

pub const NO_CLOCK: &str = "There is no clock. Type clock 3+2, for example, to offer one.";
pub const NOT_IN_PRACTICE: &str = "A practice has no match and no clock.";
pub const HOW_TO_MATCH: &str = "Type match 5 for a best of 5, clock 3+2 for three minutes and two seconds a disc, match 5 \
                                3+2 for both, or open play for neither.";

pub fn clock_paused(view: &TableView) -> Option<String> {
    let name = |player| view.state.seat(player).map_or("a player", |seat| &seat.name);
    let why = match view.state.clock?.pause {
        _ if view.silent_since.is_some() => "the host does not answer".into(),
        None => return None,
        Some(Pause::Away { player }) => format!("{} is away", name(player)),
        Some(Pause::Silent { player }) if view.is_me(player) => "the host does not hear you".into(),
        Some(Pause::Silent { player }) => format!("the host does not hear {}", name(player)),
        Some(Pause::Disk) => "the host cannot save".into(),
        Some(Pause::Behind) => "the game is on hold".into(),
    };
    Some(format!("The clock is paused while {why}."))
}

/// The last two are what the player does, such as "press k".
pub fn while_waiting(set: Terms, how_to_set: &str, how_to_play_computer: &str) -> String {
    let meanwhile = format!("For the computer meanwhile, {how_to_play_computer}.");
    if set == Terms::default() {
        format!("For a match or a clock, {how_to_set}. {meanwhile}")
    } else {
        format!("Whoever comes will play {}. {meanwhile}", describe(set))
    }
}

/// To follow "play".
pub fn describe(terms: Terms) -> String {
    match (terms.best_of, terms.clock.map(time_control)) {
        (Some(rounds), Some(clock)) => format!("a best of {rounds}, with {clock}"),
        (Some(rounds), None) => format!("a best of {rounds}"),
        (None, Some(clock)) => format!("with a clock of {clock}"),
        (None, None) => "without a match or a clock".into(),
    }
}

pub fn time_control(clock: TimeControl) -> String {
    let time = time_in_words(Duration::from_secs(clock.seconds().into()));
    match clock.increment() {
        0 => format!("{time} each"),
        increment => format!("{time} each, plus {} a disc", count(increment.into(), "second")),
    }
}

pub fn newly_set(new: Terms) -> String {
    if new == Terms::default() { "It is open play again.".into() } else { format!("Now playing {}.", describe(new)) }
}

pub fn already_set(same: Terms) -> String {
    format!("You are already playing {}.", describe(same))
}

/// A clock shows 0:01 until its time is up.
fn whole_seconds(time: Duration) -> u64 {
    time.as_secs() + u64::from(time.subsec_nanos() > 0)
}

pub fn time_in_digits(time: Duration) -> String {
    format!("{}:{:02}", whole_seconds(time) / 60, whole_seconds(time) % 60)
}

pub fn time_in_words(time: Duration) -> String {
    match (whole_seconds(time) / 60, whole_seconds(time) % 60) {
        (0, seconds) => count(seconds, "second"),
        (minutes, 0) => count(minutes, "minute"),
        (minutes, seconds) => format!("{} {}", count(minutes, "minute"), count(seconds, "second")),
    }
}
