//! Whether a host's key is the right one.

use std::fmt;
use std::str::FromStr;

use four_protocol::Fingerprint;

use super::address::Address;
use crate::saved::Pin;

/// 80 bits: too many to search for a key whose fingerprint begins the same.
const FEWEST_DIGITS: usize = 20;
const ALL_DIGITS: usize = 64;

/// A fingerprint or its beginning, as `--key` gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPrefix(String);

impl From<Fingerprint> for KeyPrefix {
    fn from(key: Fingerprint) -> Self {
        Self(key.to_string())
    }
}

impl FromStr for KeyPrefix {
    type Err = &'static str;

    /// Other tools print a fingerprint in capitals, or in groups.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.replace(|c: char| c.is_whitespace() || ":-".contains(c), "").to_ascii_lowercase();
        if (FEWEST_DIGITS..=ALL_DIGITS).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_hexdigit()) {
            Ok(Self(digits))
        } else {
            Err("give 20 to 64 hexadecimal digits of the key that `four guests` shows on the host's machine")
        }
    }
}

impl fmt::Display for KeyPrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The messages do not show the key that was found. Copying it from there would be trusting whoever answered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Distrust {
    #[error(
        "this host's key has changed, so it was told nothing. It was moved or restored, or it is an impostor. \
         Ask its owner for the key that `four guests` shows, and give that with --key"
    )]
    Changed { key: Fingerprint },
    #[error(
        "this host has the id of one that you know from before hosts had keys, but at another address, so it was \
         told nothing. It has moved, or it is an impostor. Give the address that its owner sees: four join ADDRESS"
    )]
    Elsewhere { key: Fingerprint },
    #[error(
        "this host's key does not begin with {given}, so it was told nothing. \
         Check the address, and the key that `four guests` shows on the host's machine"
    )]
    NotGiven { given: KeyPrefix },
}

impl Distrust {
    /// The key that a person may decide to trust all the same, and what they should know first.
    pub fn question(&self) -> Option<(Fingerprint, &'static str)> {
        match *self {
            Self::Changed { key } => Some((
                key,
                "This host's key is not the one that it had before. It was moved or restored, or it is an impostor, \
                 who could then take your seat. Ask its owner before you trust it.",
            )),
            Self::Elsewhere { key } => Some((
                key,
                "This host had no key when you last played there, and is not known at this address. It has moved, or \
                 it is an impostor, who could then take your seat. Ask its owner before you trust it.",
            )),
            Self::NotGiven { .. } => None,
        }
    }
}

/// A key that the player gave counts before a pin. With neither, this is a first contact.
pub fn check(key: Fingerprint, at: &Address, pin: Option<&Pin>, given: Option<&KeyPrefix>) -> Result<(), Distrust> {
    match (given, pin) {
        (Some(given), _) if !key.to_string().starts_with(&given.0) => Err(Distrust::NotGiven { given: given.clone() }),
        (None, Some(pin)) if !pin.fits(key, at) => Err(match pin {
            Pin::Key(_) => Distrust::Changed { key },
            Pin::Address(_) => Distrust::Elsewhere { key },
        }),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: Fingerprint = Fingerprint([0xab; 32]);
    const OTHER: Fingerprint = Fingerprint([0xcd; 32]);

    fn verdict(pin: Option<Pin>, given: Option<KeyPrefix>) -> Result<(), Distrust> {
        check(KEY, &"10.0.0.1".parse().unwrap(), pin.as_ref(), given.as_ref())
    }

    #[test]
    fn a_key_must_be_the_given_one_or_else_the_pinned_one() {
        assert_eq!(verdict(None, None), Ok(()));
        assert_eq!(verdict(Some(Pin::Key(KEY)), None), Ok(()));
        assert_eq!(verdict(Some(Pin::Key(OTHER)), None), Err(Distrust::Changed { key: KEY }));
        assert_eq!(verdict(Some(Pin::Key(OTHER)), Some(KEY.into())), Ok(()));
        for pinned in [None, Some(KEY), Some(OTHER)] {
            let given = KeyPrefix::from(OTHER);
            assert_eq!(verdict(pinned.map(Pin::Key), Some(given.clone())), Err(Distrust::NotGiven { given }));
        }
    }

    #[test]
    fn a_host_from_before_keys_must_be_where_it_was() {
        let last_at = |address: Option<&str>| verdict(Some(Pin::Address(address.map(String::from))), None);
        assert_eq!(last_at(Some("10.0.0.1")), Ok(()));
        for address in [Some("10.0.0.2"), Some("10.0.0.1:9000"), None] {
            assert_eq!(last_at(address), Err(Distrust::Elsewhere { key: KEY }));
        }
    }

    #[test]
    fn a_key_is_read_as_people_copy_it_but_never_from_too_few_digits() {
        for typed in ["ab".repeat(10), "AB:".repeat(32), " abab abab-abab abab abab\r\n".into()] {
            assert_eq!(verdict(None, Some(typed.parse().unwrap())), Ok(()), "{typed}");
        }
        for typed in [String::new(), "a".repeat(19), "a".repeat(65), "g".repeat(20), ":".repeat(20), "é".repeat(10)] {
            assert!(typed.parse::<KeyPrefix>().is_err(), "{typed}");
        }
    }
}
