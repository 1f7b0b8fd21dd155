//! Strings that come from other people. None of these types can hold an escape code.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use caseless::Caseless;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

const NAME_CHARACTERS: usize = 32;
const NUMBERED_TABLE: &str = "table-";

/// Characters that steer a terminal, break a line or reorder the text around them.
fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Unicode's default-ignorable characters, and the blank braille cell. None of them leaves a mark by itself.
fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xad | 0x34f
            | 0x61c
            | 0x115f..=0x1160
            | 0x17b4..=0x17b5
            | 0x180b..=0x180f
            | 0x200b..=0x200f
            | 0x2060..=0x206f
            | 0x2800
            | 0x3164
            | 0xfe00..=0xfe0f
            | 0xfeff
            | 0xffa0
            | 0xfff0..=0xfff8
            | 0x1bca0..=0x1bca3
            | 0x1d173..=0x1d17a
            | 0xe0000..=0xe0fff
    )
}

/// Phones replace the quotes and hyphens that people type with typographic ones.
fn as_typed(character: char) -> char {
    match character {
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' => '"',
        '\u{2010}'..='\u{2014}' => '-',
        other => other,
    }
}

macro_rules! reads_as_str {
    ($($name:ident),*) => {$(
        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}
reads_as_str!(Name, Text, HostId);

/// The name of a player or a table: 1 to 32 characters after trimming, without control or direction-override ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Name(#[cfg_attr(feature = "schema", schemars(with = "String"))] CompactString);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("a name needs a character that is not a space")]
    Blank,
    #[error("a name has at most {NAME_CHARACTERS} characters, and this one has {0}")]
    TooLong(usize),
    #[error("a name cannot hold a line break, or a control or direction-override character")]
    ControlCharacter,
    #[error("a name needs a character that can be seen")]
    Invisible,
}

impl Name {
    /// For a name that someone chooses now. It must be visible, which a stored one need not be.
    pub fn parse_new(text: &str) -> Result<Self, BadName> {
        let name: Self = text.parse()?;
        if name.is_visible() { Ok(name) } else { Err(BadName::Invisible) }
    }

    /// What a host calls a table that nobody has named. It counts from 1.
    pub fn numbered_table(number: usize) -> Self {
        Self(format!("{NUMBERED_TABLE}{number}").into())
    }

    /// The `table` in the state of someone who is at none. A `join` that gives it names no table.
    pub fn no_table() -> Self {
        Self::numbered_table(0)
    }

    /// The nearest valid name to `base` that ends in `suffix`.
    pub fn fitted(base: &str, suffix: &str) -> Self {
        let suffix: String = suffix.chars().filter(|&c| !steers(c)).take(NAME_CHARACTERS).collect();
        let base = base.trim().chars().filter(|&c| !steers(c)).take(NAME_CHARACTERS - suffix.chars().count());
        (base.collect::<String>() + &suffix).parse().unwrap_or_else(|_| Self("Player".into()))
    }

    /// Equal for names that people would call the same: those that differ only in letter case, spacing, invisible
    /// characters, the style of their quotes, or the way an accent is encoded.
    pub fn folded(&self) -> String {
        let plain: String = if self.is_ascii() {
            str::to_ascii_lowercase(self)
        } else {
            self.chars().filter(|&c| !is_invisible(c)).nfkd().default_case_fold().nfkc().map(as_typed).collect()
        };
        plain.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self == other || self.folded() == other.folded()
    }

    pub fn is_visible(&self) -> bool {
        let leaves_a_mark = |c: char| !c.is_whitespace() && !unicode_normalization::char::is_combining_mark(c);
        self.folded().chars().any(leaves_a_mark)
    }
}

/// Whether a table's name is one of [`Name::numbered_table`].
pub fn is_numbered_table(name: &str) -> bool {
    name.strip_prefix(NUMBERED_TABLE).is_some_and(|number| number.parse::<usize>().is_ok())
}

impl FromStr for Name {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let text = text.trim();
        match text.chars().count() {
            0 => Err(BadName::Blank),
            length if length > NAME_CHARACTERS => Err(BadName::TooLong(length)),
            _ if text.chars().any(steers) => Err(BadName::ControlCharacter),
            _ => Ok(Self(text.into())),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = BadName;

    fn try_from(text: String) -> Result<Self, BadName> {
        text.parse()
    }
}

/// A sentence for people. Control characters in it are replaced, so it is safe to print.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "String")]
pub struct Text(String);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.replace(steers, "\u{fffd}"))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// What tells one host from another, whatever its address: 1 to 64 ASCII letters, digits and hyphens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct HostId(String);

impl TryFrom<String> for HostId {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let fits = (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if fits { Ok(Self(id)) } else { Err("a host id is 1 to 64 letters, digits and hyphens") }
    }
}

impl From<[u8; 8]> for HostId {
    fn from(random: [u8; 8]) -> Self {
        Self(format!("{:016x}", u64::from_be_bytes(random)))
    }
}

/// The proof that a seat is yours: 16 to 128 characters.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("minLength" = 16, "maxLength" = 128)))]
#[serde(try_from = "String")]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(secret: String) -> Result<Self, Self::Error> {
        let fits = (16..=128).contains(&secret.chars().count());
        if fits { Ok(Self(secret)) } else { Err("a secret needs 16 to 128 characters") }
    }
}

impl From<[u8; 16]> for Secret {
    fn from(bytes: [u8; 16]) -> Self {
        Self(format!("{:032x}", u128::from_be_bytes(bytes)))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_trimmed_and_counted_in_characters() {
        assert_eq!(&*" Zoë 李雷 🦊 ".parse::<Name>().unwrap(), "Zoë 李雷 🦊");
        assert!("李".repeat(32).parse::<Name>().is_ok());
    }

    #[test]
    fn a_bad_name_is_refused_with_its_own_cause() {
        let cause = |text: &str| text.parse::<Name>().unwrap_err().to_string();
        for blank in ["", "  ", "\u{a0}\t"] {
            assert_eq!(cause(blank), "a name needs a character that is not a space");
        }
        assert_eq!(cause(&"李".repeat(33)), "a name has at most 32 characters, and this one has 33");
        for bad in ["a\x1b[2J", "a\u{9b}b", "a\u{202e}b", "a\u{2066}b", "a\nb"] {
            assert_eq!(bad.parse::<Name>(), Err(BadName::ControlCharacter), "{bad:?}");
        }
    }

    #[test]
    fn names_that_people_would_call_the_same_are_the_same() {
        let same = |one: &str, two: &str| one.parse::<Name>().unwrap().is_same_as(&two.parse().unwrap());
        for (one, two) in [
            ("den", "Den"),
            ("Zoë", "ZOE\u{308}"),
            ("Straße", "STRASSE"),
            ("the  den", "the\u{a0}den"),
            ("Carol's", "carol’s"),
            ("Bob", "B\u{200b}ob"),
            ("ｄｅｎ", "den"),
            ("ΟΔΟΣ", "οδος"),
        ] {
            assert!(same(one, two), "{one} and {two}");
        }
        for (one, two) in [("Zoë", "Zoe"), ("ann", "ann 2"), ("the den", "theden")] {
            assert!(!same(one, two), "{one} and {two}");
        }
    }

    #[test]
    fn a_new_name_must_leave_a_mark() {
        for name in ["\u{200b}\u{200b}", "\u{3164}", "\u{2800}", "\u{200d} \u{fe0f}", "\u{301}"] {
            assert!(name.parse::<Name>().is_ok(), "{name:?}");
            assert_eq!(Name::parse_new(name), Err(BadName::Invisible), "{name:?}");
        }
        for name in ["👩\u{200d}👩\u{200d}👧", "علی\u{200c}رضا", "❤\u{fe0f}", "-"] {
            assert!(Name::parse_new(name).is_ok(), "{name:?}");
        }
    }

    #[test]
    fn a_fitted_name_keeps_its_suffix() {
        assert_eq!(&*Name::fitted(&"x".repeat(40), " 2"), "x".repeat(30) + " 2");
        assert_eq!(&*Name::fitted("\x1b", ""), "Player");
    }

    #[test]
    fn text_from_the_wire_loses_its_escape_codes() {
        let text: Text = serde_json::from_str(r#""a\u001b[2J\u009b\n""#).unwrap();
        assert_eq!(&*text, "a\u{fffd}[2J\u{fffd}\u{fffd}");
    }

    #[test]
    fn a_host_id_cannot_be_a_path() {
        assert!(HostId::try_from("../x".to_string()).is_err());
    }

    #[test]
    fn a_secret_stays_out_of_debug_output() {
        assert_eq!(format!("{:?}", Secret::from([7; 16])), "Secret(..)");
    }
}
