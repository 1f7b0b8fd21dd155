//! The computer opponent: the level that a player picks, and the strength that it plays at.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use crate::coach::Verdict;
use crate::text::Name;

/// 0 (nearly random) to 5 (perfect), or "auto", which follows the player's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(Option<u8>);

/// The title and the description of each level, in the order of [`Level::all`].
const LEVELS: [(&str, &str); 7] = [
    ("Starter", "overlooks nearly everything"),
    ("Beginner", "overlooks some of your fours"),
    ("Casual", "always blocks, but falls for traps"),
    ("Club", "sees double threats coming"),
    ("Expert", "looks five moves ahead"),
    ("Perfect", "never makes a mistake"),
    ("Auto", "follows you, for an even game"),
];

impl Level {
    pub const AUTO: Self = Self(None);

    /// `None` for a number above 5.
    pub const fn new(number: u8) -> Option<Self> {
        if number <= 5 { Some(Self(Some(number))) } else { None }
    }

    /// From the weakest, and then auto.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..).map_while(Self::new).chain([Self::AUTO])
    }

    /// `None` for auto.
    pub const fn number(self) -> Option<u8> {
        self.0
    }

    /// Its place in [`Self::all`].
    pub fn index(self) -> usize {
        self.0.map_or(LEVELS.len() - 1, usize::from)
    }

    /// What picks it in a menu.
    pub fn key(self) -> char {
        self.0.map_or('a', |number| char::from(b'0' + number))
    }

    pub fn title(self) -> &'static str {
        LEVELS[self.index()].0
    }

    pub fn description(self) -> &'static str {
        LEVELS[self.index()].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the level must be 0 to 5, or auto")]
pub struct BadLevel;

impl FromStr for Level {
    type Err = BadLevel;

    /// Takes a title too, since that is what the screen shows.
    fn from_str(text: &str) -> Result<Self, BadLevel> {
        let text = text.trim();
        let by_title = Self::all().find(|level| level.title().eq_ignore_ascii_case(text));
        by_title.or_else(|| Self::new(text.parse().ok()?)).ok_or(BadLevel)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(number) => number.fmt(f),
            None => f.pad("auto"),
        }
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Some(number) => serializer.serialize_u8(number),
            None => serializer.serialize_str("auto"),
        }
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(u8),
            Word(String),
        }
        let level = match Written::deserialize(deserializer) {
            Ok(Written::Number(number)) => Self::new(number),
            Ok(Written::Word(word)) if word == "auto" => Some(Self::AUTO),
            _ => None,
        };
        level.ok_or_else(|| de::Error::custom(BadLevel))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Level {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Level".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "0 (nearly random) to 5 (perfect), or \"auto\", which follows the player's results.",
            "enum": [0, 1, 2, 3, 4, 5, "auto"],
        })
    }
}

/// How well the computer plays, in hundredths of a level: 0 to 500.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("maximum" = 500)))]
#[serde(from = "u16")]
pub struct Strength(u16);

impl Strength {
    pub const PERFECT: Self = Self::of_level(5);

    /// A number above 5 counts as 5.
    pub const fn of_level(number: u8) -> Self {
        Self(if number < 5 { number as u16 * 100 } else { 500 })
    }

    pub const fn hundredths(self) -> u16 {
        self.0
    }
}

impl From<u16> for Strength {
    fn from(hundredths: u16) -> Self {
        Self(hundredths).min(Self::PERFECT)
    }
}

/// As a level with one decimal: "2.3".
impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 100, self.0 / 10 % 10)
    }
}

/// The computer in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Computer {
    pub level: Level,
    /// For the current round.
    pub strength: Strength,
}

impl Computer {
    /// As a new game starts. Auto starts as the beginner.
    pub fn new(level: Level) -> Self {
        Self { level, strength: Strength::of_level(level.number().unwrap_or(1)) }
    }

    /// For the round after one that ended in `outcome` for the person, and that had `earlier_rounds` before it.
    #[must_use]
    pub fn after(self, outcome: Verdict, earlier_rounds: u64) -> Self {
        if self.level != Level::AUTO {
            return self;
        }
        // Long steps find a new player's strength. Short ones then follow it without swinging.
        let step = match earlier_rounds {
            0..5 => 50,
            5..10 => 30,
            10..15 => 20,
            _ => 10,
        };
        let hundredths = match outcome {
            Verdict::Win => self.strength.0 + step,
            Verdict::Draw => self.strength.0,
            Verdict::Loss => self.strength.0.saturating_sub(step),
        };
        Self { strength: hundredths.into(), ..self }
    }

    /// "Computer (Club)". At auto it shows where the player stands: "Computer (Auto 2.3)".
    pub fn name(self) -> Name {
        let standing = if self.level == Level::AUTO { format!(" {}", self.strength) } else { String::new() };
        Name::fitted("Computer", &format!(" ({}{standing})", self.level.title()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_read_as_it_is_written() {
        for level in Level::all() {
            assert_eq!(level.to_string().parse(), Ok(level));
            assert_eq!(level.title().parse(), Ok(level));
            assert_eq!(serde_json::from_value::<Level>(serde_json::json!(level)).unwrap(), level);
        }
        assert_eq!(serde_json::to_string(&Vec::from_iter(Level::all())).unwrap(), r#"[0,1,2,3,4,5,"auto"]"#);
        for bad in ["6", "-1", "2.5", "\"3\"", "null"] {
            assert!(serde_json::from_str::<Level>(bad).unwrap_err().to_string().contains("0 to 5, or auto"), "{bad}");
        }
    }

    #[test]
    fn only_auto_moves_and_it_stays_on_the_scale() {
        let after = |level, outcome| (0..30).fold(Computer::new(level), |now, round| now.after(outcome, round)).name();
        assert_eq!(&*after(Level::AUTO, Verdict::Win), "Computer (Auto 5.0)");
        assert_eq!(&*after(Level::AUTO, Verdict::Draw), "Computer (Auto 1.0)");
        assert_eq!(&*after(Level::AUTO, Verdict::Loss), "Computer (Auto 0.0)");
        let club = Computer::new(Level::new(3).unwrap());
        assert_eq!(club.after(Verdict::Win, 0), club);
    }
}
