//! What each host is recognised by. Anyone can state a host's id, so its secrets go only to a host that fits its pin.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use four_protocol::{Fingerprint, HostId};
use serde::{Deserialize, Serialize};

use super::folder::{Saved, json_files};

const KEYS: &str = "keys";
const KEY_IS_LOST: &str = "That host's key is trusted anew at the next contact";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pin {
    #[serde(rename = "sha256")]
    Key(Fingerprint),
    /// The host had no key at the last visit. Holds the address of that visit, if it is known.
    #[serde(rename = "address")]
    Address(Option<String>),
}

impl Pin {
    pub fn fits(&self, key: Fingerprint, address: &impl ToString) -> bool {
        match self {
            Self::Key(pinned) => *pinned == key,
            Self::Address(last) => *last == Some(address.to_string()),
        }
    }
}

impl Saved {
    fn pin_file(&self, host: &HostId) -> PathBuf {
        self.path.join(KEYS).join(format!("{host}.json"))
    }

    /// `None` before the first contact.
    pub fn pin_of(&self, host: &HostId) -> Result<Option<Pin>> {
        self.read_json(&self.pin_file(host), KEY_IS_LOST)
    }

    pub fn pinned_key(&self, host: &HostId) -> Result<Option<Fingerprint>> {
        Ok(match self.pin_of(host)? {
            Some(Pin::Key(key)) => Some(key),
            Some(Pin::Address(_)) | None => None,
        })
    }

    pub fn pins(&self) -> HashMap<HostId, Pin> {
        let pin = |path: PathBuf| {
            let host = path.file_stem()?.to_str()?.to_string().try_into().ok()?;
            Some((host, self.read_json_or_warn(&path, KEY_IS_LOST)?))
        };
        json_files(&self.path.join(KEYS)).filter_map(pin).collect()
    }

    pub fn pin(&self, host: &HostId, key: Fingerprint) -> Result<()> {
        if self.pinned_key(host)? == Some(key) {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.write_pin(host, &Pin::Key(key))
    }

    pub(super) fn write_pin(&self, host: &HostId, pin: &Pin) -> Result<()> {
        self.write_json(&self.pin_file(host), pin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_pinned_for_one_host() {
        let data = tempfile::tempdir().unwrap();
        let (saved, host, key) = (Saved::open(data.path()).unwrap(), [1; 8].into(), Fingerprint([7; 32]));
        saved.pin(&host, key).unwrap();
        assert_eq!(saved.pinned_key(&host).unwrap(), Some(key));
        assert_eq!(saved.pin_of(&[2; 8].into()).unwrap(), None);
        assert_eq!(saved.pins(), [(host, Pin::Key(key))].into());
    }
}
