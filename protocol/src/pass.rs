//! How two players find each other at a new host, and nobody else learns of it.
//!
//! A game's two players share a pass. Where one of them waits, the host shows a sign made from the pass and its own
//! key. Only the other can recognise that sign, and a host with another key cannot reuse it.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The SHA-256 of a host's certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint(#[serde(with = "hex")] pub [u8; 32]);

/// The secret of a game's two players. It travels only inside TLS.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pass(
    #[serde(with = "hex")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub [u8; 16],
);

/// Says to one person that their opponent waits at this host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sign {
    #[serde(with = "hex")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub digest: [u8; 16],
    /// The player who waits would go to the opponent by themselves.
    pub yields: bool,
}

impl Sign {
    /// The first of `passes` for which the host with this key shows a sign, and that sign.
    pub fn among(signs: &[Self], host: Fingerprint, passes: &[Pass]) -> Option<(Pass, Self)> {
        passes.iter().find_map(|&pass| {
            let digest = pass.digest_at(host);
            Some((pass, *signs.iter().find(|sign| sign.digest == digest)?))
        })
    }
}

impl Fingerprint {
    pub fn of(certificate: &[u8]) -> Self {
        Self(Sha256::digest(certificate).into())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl Pass {
    /// The `digest` of its sign at the host with this key.
    pub fn digest_at(self, host: Fingerprint) -> [u8; 16] {
        let digest = Sha256::new().chain_update(self.0).chain_update(host.0).finalize();
        std::array::from_fn(|place| digest[place])
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pass(..)")
    }
}
