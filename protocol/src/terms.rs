//! Matches and clocks: the terms that two players agree on, and how they stand.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::board::{Player, numbered};

numbered!(
    /// The number of rounds in a match.
    BestOf, "best_of", 99
);

/// With neither part, it is open play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Terms {
    #[serde(default)]
    pub best_of: Option<BestOf>,
    #[serde(default)]
    pub clock: Option<TimeControl>,
}

/// Each player's time for a round, and the seconds that a disc adds to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "UncheckedTimeControl")]
pub struct TimeControl {
    seconds: u32,
    increment: u32,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct UncheckedTimeControl {
    #[cfg_attr(feature = "schema", schemars(range(min = 5, max = 7200)))]
    seconds: u32,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(range(max = 180)))]
    increment: u32,
}

impl TimeControl {
    /// `None` unless `seconds` is 5 to 7,200 and `increment` at most 180.
    pub const fn new(seconds: u32, increment: u32) -> Option<Self> {
        if matches!(seconds, 5..=7200) && increment <= 180 { Some(Self { seconds, increment }) } else { None }
    }

    pub const fn seconds(self) -> u32 {
        self.seconds
    }

    pub const fn increment(self) -> u32 {
        self.increment
    }
}

impl TryFrom<UncheckedTimeControl> for TimeControl {
    type Error = &'static str;

    fn try_from(given: UncheckedTimeControl) -> Result<Self, Self::Error> {
        Self::new(given.seconds, given.increment).ok_or("a clock has 5 to 7,200 seconds, and an increment of 0 to 180")
    }
}

/// As people write it: `3+2` is three minutes, and two seconds more for each disc.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.seconds() / 60, self.seconds() % 60) {
            (minutes, 0) => write!(f, "{minutes}+{}", self.increment()),
            (minutes, seconds) => write!(f, "{minutes}:{seconds:02}+{}", self.increment()),
        }
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (time, increment) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let numbers = seconds_in(time.trim()).zip(increment.trim().parse().ok());
        let (seconds, increment) =
            numbers.ok_or("give the minutes, and the seconds that each disc adds, such as 3+2")?;
        Self::new(seconds, increment).ok_or("a clock has 5 seconds to 120 minutes, and adds 0 to 180 seconds a disc")
    }
}

/// Of `3`, `0.5`, `0,5` or `1:30`.
fn seconds_in(minutes: &str) -> Option<u32> {
    if let Some((minutes, seconds)) = minutes.split_once(':') {
        let seconds = seconds.parse().ok().filter(|&seconds: &u32| seconds < 60)?;
        return Some(minutes.parse::<u32>().ok()?.saturating_mul(60).saturating_add(seconds));
    }
    let minutes: f64 = minutes.replace(',', ".").parse().ok()?;
    Some((minutes * 60.0).round() as u32)
}

/// How a match stands. Each `new_round` in it swaps the seats, and once it has a winner that request is a rematch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Match {
    pub best_of: BestOf,
    /// Player 1's, then Player 2's. This round's recorded result is counted.
    pub wins: [u64; 2],
    #[serde(default)]
    pub draws: u64,
    /// Null until the lead cannot be caught.
    pub winner: Option<Player>,
    /// Those who would take the match by winning the round that is under way, or the next one if this one is over.
    #[serde(default)]
    pub match_point: Vec<Player>,
}

/// The host keeps the time. A client counts `running` down from when the state came, only for show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Clock {
    #[serde(flatten)]
    pub control: TimeControl,
    /// Player 1's, then Player 2's, when the state was sent.
    pub left_ms: [u64; 2],
    /// Null until both have dropped a disc, while it is paused, and when the round is over.
    pub running: Option<Player>,
    /// It would run, but for `pause`.
    #[serde(default)]
    pub paused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pause: Option<Pause>,
}

/// Why a clock stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "why", rename_all = "snake_case")]
pub enum Pause {
    Away {
        player: Player,
    },
    /// The player is connected, but the host does not hear them.
    Silent {
        player: Player,
    },
    /// The host cannot save.
    Disk,
    /// See `state.behind`.
    Behind,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_read_as_people_write_it() {
        let read = |text: &str| text.parse::<TimeControl>().map(|clock| clock.to_string()).ok();
        for (texts, meant) in [(["3+2", " 3 + 2 ", "3|2"], "3+2"), (["1:30", "1.5+0", "1,5"], "1:30+0")] {
            assert_eq!(texts.map(read), [(); 3].map(|()| Some(meant.into())));
        }
        for text in ["", "+2", "0+5", "121", "3+181", "-3", "3+-1", "1:75", "nan", "inf", "3 2"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
