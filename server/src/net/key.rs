//! The host's key: an Ed25519 key and its self-signed certificate, in one file that only its owner can read.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use four_protocol::{Fingerprint, Secret};
use rcgen::{CertificateParams, DnType, KeyPair, PKCS_ED25519};
use sha2::{Digest, Sha256};
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::NoServerSessionStorage;
use tokio_rustls::rustls::version::TLS13;

#[derive(Clone)]
pub struct Key {
    fingerprint: Fingerprint,
    owner_token: Secret,
    pub(super) tls: Arc<ServerConfig>,
}

impl Key {
    /// A key that is kept nowhere.
    pub fn make() -> Result<Self> {
        Self::from_pem(new_pem()?.as_bytes())
    }

    /// A file that cannot be used is never replaced: every guest would be warned of an impostor.
    pub fn load_or_make(path: &Path) -> Result<Self> {
        if matches!(fs::symlink_metadata(path), Err(cause) if cause.kind() == ErrorKind::NotFound) {
            write_new(path).with_context(|| format!("cannot write the host's key to {}", path.display()))?;
        }
        Self::load(path)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let pem = fs::read(path).with_context(|| format!("cannot read the host's key from {}", path.display()))?;
        Self::from_pem(&pem).map_err(|cause| {
            anyhow!(
                "the host's key in {} is damaged ({cause}). Put back a copy of that file, or delete it: the host then \
                 makes a new key, and asks its guests to trust that",
                path.display()
            )
        })
    }

    fn from_pem(pem: &[u8]) -> Result<Self> {
        let certificate = CertificateDer::from_pem_slice(pem)?;
        let private = PrivateKeyDer::from_pem_slice(pem)?;
        let fingerprint = Fingerprint::of(&certificate);
        let digest = Sha256::new().chain_update("four owner token").chain_update(private.secret_der()).finalize();
        let owner_token = Secret::from(std::array::from_fn(|place| digest[place]));
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
        let provider = ring::default_provider();
        let mut tls = ServerConfig::builder_with_provider(Arc::new(provider))
            .with_protocol_versions(&[&TLS13])?
            .with_no_client_auth()
            .with_single_cert(vec![certificate], private)?;
        // Every connection proves the key anew, and the host keeps nothing for a peer that has gone.
        tls.session_storage = Arc::new(NoServerSessionStorage {});
        tls.send_tls13_tickets = 0;
        Ok(Self { fingerprint, owner_token, tls: Arc::new(tls) })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Shows the host that a program can read this file, without sending the key itself.
    pub fn owner_token(&self) -> Secret {
        self.owner_token.clone()
    }
}

fn new_pem() -> Result<String> {
    let pair = KeyPair::generate_for(&PKCS_ED25519)?;
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, "Four in a Row host");
    Ok(params.self_signed(&pair)?.pem() + &pair.serialize_pem())
}

/// On the disk before anyone can pin it.
fn write_new(path: &Path) -> Result<()> {
    let folder = path.parent().context("that path has no folder")?;
    // A temporary file has mode 0600.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(new_pem()?.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_made_once_and_is_its_owners_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key.pem");
        let [first, again] = [(); 2].map(|()| Key::load_or_make(&path).unwrap());
        assert_eq!((first.fingerprint(), first.owner_token()), (again.fingerprint(), again.owner_token()));
        let other = Key::make().unwrap();
        assert!(other.fingerprint() != first.fingerprint() && other.owner_token() != first.owner_token());
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    }

    #[test]
    fn a_damaged_key_is_reported_and_left_as_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key.pem");
        let [pem, other] = [(); 2].map(|()| new_pem().unwrap());
        let key_start = pem.find("-----BEGIN PRIVATE").unwrap();
        let mismatched = format!("{}{}", &pem[..key_start], &other[other.find("-----BEGIN PRIVATE").unwrap()..]);
        for damaged in ["", &pem[..key_start], &pem[key_start..], &pem[..pem.len() - 40], &mismatched] {
            fs::write(&path, damaged).unwrap();
            let error = Key::load_or_make(&path).err().unwrap().to_string();
            assert!(error.contains("is damaged") && error.contains("Put back a copy"), "{error}");
            assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
        }
        fs::write(&path, pem.replace('\n', "\r\n")).unwrap();
        assert_eq!(Key::load(&path).unwrap().fingerprint(), Key::from_pem(pem.as_bytes()).unwrap().fingerprint());
    }
}
