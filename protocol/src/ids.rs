//! The ids of people, games and results. They are the same at every host, and prove nothing.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("pattern" = "^[0-9a-f]{16}$")))]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:016x}", self.0)
            }
        }

        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match hex::FromHex::from_hex(text) {
                    Ok(bytes) => Ok(Self(u64::from_be_bytes(bytes))),
                    Err(_) => Err("an id is 16 hexadecimal digits"),
                }
            }
        }

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }
    };
}

id!(
    /// Made once by a person's client. Only their opponents learn it.
    PersonId
);
id!(
    /// Names a game wherever it is carried.
    GameId
);
id!(
    /// Made when a round first finishes, and kept through its undos.
    ResultId
);

/// A number that is as good as random for as long as `text` is new, and the same on every machine.
pub fn digest_of(text: &str) -> u64 {
    use sha2::Digest;
    let digest = sha2::Sha256::digest(text);
    u64::from_be_bytes(std::array::from_fn(|place| digest[place]))
}
