//! A person's secret for each host, and which of this folder's people goes to a host.
//!
//! A running client holds a shared lock on its secret, so that a second terminal becomes a second player.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use four_protocol::{HostId, Name, Secret};
use serde::{Deserialize, Serialize};

use super::folder::{Saved, open_lock};
use super::profile::{Profile, named};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SecretRecord {
    pub secret: Secret,
    /// It was last used by `four host`, which therefore need not ask.
    #[serde(default)]
    pub hosts: bool,
    /// It has only ever watched, so there is nothing to resume.
    #[serde(default)]
    pub spare: bool,
    /// Of a private host. Someone who has yet to play there needs it each time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

/// A person at one host.
pub struct Identity {
    profile: Profile,
    record: SecretRecord,
    path: PathBuf,
    _lock: File,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Host,
    Join,
    Watch,
}

pub enum Pick {
    Taken(Identity),
    /// Several are free; the player must say which, by name. The last name is that of a new player.
    Ask(Vec<Name>),
}

/// A profile's secret for some host.
struct SavedSecret {
    profile: Profile,
    record: SecretRecord,
    /// No running client uses the secret.
    is_free: bool,
}

impl Identity {
    pub fn name(&self) -> &Name {
        self.profile.name()
    }

    pub fn secret(&self) -> &Secret {
        &self.record.secret
    }

    pub fn code(&self) -> Option<&str> {
        self.record.code.as_deref()
    }

    pub fn keep_code(&mut self, saved: &Saved, code: Option<&str>) -> Result<()> {
        if self.code() == code {
            return Ok(());
        }
        self.record.code = code.map(String::from);
        saved.write_json(&self.path, &self.record)
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }
}

impl SavedSecret {
    fn name(&self) -> &Name {
        self.profile.name()
    }
}

fn is_free(secret_file: &Path) -> bool {
    open_lock(&secret_file.with_extension("lock")).is_ok_and(|lock| lock.try_lock().is_ok())
}

impl Saved {
    pub(super) fn secret_file(&self, profile: &Profile, host: &HostId) -> PathBuf {
        self.folder_of(profile.key).join("secrets").join(format!("{host}.json"))
    }

    fn read_secret(&self, path: &Path) -> Result<Option<SecretRecord>> {
        self.read_json(path, "If it was yours, join under your name and ask for your seat")
    }

    /// One who cannot be read stops nobody else.
    fn secrets_for(&self, host: &HostId) -> Vec<SavedSecret> {
        let saved = |profile: Profile| {
            let path = self.secret_file(&profile, host);
            let record = self.read_secret(&path).ok()??;
            Some(SavedSecret { profile, record, is_free: is_free(&path) })
        };
        self.profiles().into_iter().filter_map(saved).collect()
    }

    #[cfg(test)]
    pub fn secret_at(&self, host: &HostId, name: &Name) -> Option<Secret> {
        named(&self.secrets_for(host), name, SavedSecret::name).map(|saved| saved.record.secret.clone())
    }

    /// Whether another terminal is playing under this name now.
    pub fn is_playing(&self, host: &HostId, name: &Name) -> bool {
        self.secrets_for(host).iter().any(|saved| saved.name() == name && !saved.is_free)
    }

    /// Takes the identity called `name`, even if it is in use, or else the one that is free, or else a new one named
    /// after `usual`. It is on the disk before it is used, so that a lost reply cannot strand a seat.
    pub fn pick_identity(&self, host: &HostId, name: Option<&Name>, usual: &Name, purpose: Purpose) -> Result<Pick> {
        let _lock = self.lock()?;
        let secrets = self.secrets_for(host);
        let named = |name: &Name| named(&secrets, name, SavedSecret::name);
        let can_resume = |saved: &&SavedSecret| purpose != Purpose::Watch && !saved.record.spare && saved.is_free;
        let mut free: Vec<&SavedSecret> = secrets.iter().filter(can_resume).collect();
        if purpose == Purpose::Host && free.iter().any(|saved| saved.record.hosts) {
            free.retain(|saved| saved.record.hosts);
        }
        let mut variants =
            (1..).map(|number| if number == 1 { usual.clone() } else { Name::fitted(usual, &format!(" {number}")) });
        let newcomer = variants.find(|name| named(name).is_none_or(|saved| saved.record.spare && saved.is_free));
        let name = match (name, &free[..]) {
            (Some(name), _) => name.clone(),
            (None, []) => newcomer.unwrap_or_else(|| usual.clone()),
            (None, [only]) => only.name().clone(),
            (None, _) => {
                return Ok(Pick::Ask(free.iter().map(|saved| saved.name().clone()).chain(newcomer).collect()));
            }
        };
        let profile = match named(&name) {
            Some(saved) => saved.profile.clone(),
            None => self.find_or_make_profile(&name)?,
        };
        self.take_identity(profile, host, purpose).map(Pick::Taken)
    }

    fn take_identity(&self, profile: Profile, host: &HostId, purpose: Purpose) -> Result<Identity> {
        let path = self.secret_file(&profile, host);
        let existing = self.read_secret(&path)?;
        let mut record = match &existing {
            Some(existing) => existing.clone(),
            None => {
                let mut random = [0; 16];
                getrandom::fill(&mut random)?;
                SecretRecord { secret: random.into(), hosts: false, spare: true, code: None }
            }
        };
        if purpose != Purpose::Watch {
            record.hosts = purpose == Purpose::Host;
            record.spare = false;
        }
        if existing.as_ref() != Some(&record) {
            self.write_json(&path, &record)?;
        }
        let lock = open_lock(&path.with_extension("lock")).and_then(|lock| lock.lock_shared().map(|()| lock));
        Ok(Identity { profile, record, path, _lock: lock.map_err(|cause| self.unwritable(&cause))? })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    struct Desk(tempfile::TempDir);

    impl Desk {
        fn pick(&self, name: Option<&str>, purpose: Purpose) -> Pick {
            let name = name.map(|name| name.parse().unwrap());
            let saved = Saved::open(self.0.path()).unwrap();
            saved.pick_identity(&[1; 8].into(), name.as_ref(), &"ann".parse().unwrap(), purpose).unwrap()
        }

        fn file_of(&self, identity: &Identity) -> PathBuf {
            Saved::at(self.0.path()).secret_file(&identity.profile, &[1; 8].into())
        }

        fn take(&self, name: Option<&str>, purpose: Purpose) -> Identity {
            let Pick::Taken(identity) = self.pick(name, purpose) else { panic!("expected no question") };
            identity
        }
    }

    #[test]
    fn two_terminals_are_two_players_and_nothing_is_guessed_afterwards() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let (host, guest) = (desk.take(None, Purpose::Host), desk.take(None, Purpose::Join));
        assert_eq!([&**host.name(), &**guest.name()], ["ann", "ann 2"]);
        assert_ne!(host.secret(), guest.secret());
        assert_eq!(desk.take(Some("ann 2"), Purpose::Join).secret(), guest.secret(), "a name takes a locked identity");
        drop((host, guest));

        let Pick::Ask(names) = desk.pick(None, Purpose::Join) else { panic!("expected a question") };
        assert_eq!(names.iter().map(|name| &**name).collect::<Vec<_>>(), ["ann", "ann 2", "ann 3"]);
        let host = desk.take(None, Purpose::Host);
        assert_eq!([&**host.name(), &**desk.take(None, Purpose::Join).name()], ["ann", "ann 2"]);
    }

    #[test]
    fn watching_neither_locks_a_seat_nor_adds_one_to_resume() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let secret = desk.take(None, Purpose::Join).secret().clone();
        let watcher = desk.take(None, Purpose::Watch);
        assert_eq!(desk.take(None, Purpose::Join).secret(), &secret);
        drop(watcher);
        assert_eq!(desk.take(None, Purpose::Join).secret(), &secret);
    }

    #[test]
    fn a_new_name_keeps_the_secret() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let secret = desk.take(None, Purpose::Join).secret().clone();
        Saved::open(desk.0.path()).unwrap().rename_player(&"ann".parse().unwrap(), &"Zoë".parse().unwrap()).unwrap();
        assert_eq!(desk.take(Some("Zoë"), Purpose::Join).secret(), &secret);
    }

    #[test]
    fn a_name_in_other_letter_case_is_the_same_player() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let secret = desk.take(Some("Bob"), Purpose::Join).secret().clone();
        let again = desk.take(Some("bob"), Purpose::Join);
        assert_eq!((&**again.name(), again.secret()), ("Bob", &secret));
    }

    #[test]
    fn a_person_has_one_id_and_a_secret_for_each_host() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let here = desk.take(None, Purpose::Join);
        let saved = Saved::open(desk.0.path()).unwrap();
        let pick = saved.pick_identity(&[2; 8].into(), None, here.name(), Purpose::Join).unwrap();
        let Pick::Taken(there) = pick else { panic!("expected no question") };
        assert_eq!(here.profile.key, there.profile.key);
        assert_ne!(here.secret(), there.secret());
    }

    #[test]
    fn a_damaged_profile_keeps_its_secrets() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let identity = desk.take(None, Purpose::Join);
        let (key, secret) = (identity.profile.key, identity.secret().clone());
        drop(identity);
        fs::write(Saved::at(desk.0.path()).folder_of(key).join("profile.json"), "{").unwrap();
        assert_eq!(desk.take(None, Purpose::Join).secret(), &secret);
    }

    #[test]
    fn the_damaged_identity_of_another_player_stops_nobody() {
        let desk = Desk(tempfile::tempdir().unwrap());
        let secret = desk.take(Some("Ann"), Purpose::Join).secret().clone();
        fs::write(desk.file_of(&desk.take(Some("Bob"), Purpose::Join)), "{").unwrap();
        assert_eq!(desk.take(Some("Ann"), Purpose::Join).secret(), &secret);
    }

    #[cfg(unix)]
    #[test]
    fn only_its_owner_can_read_a_secret() {
        use std::os::unix::fs::PermissionsExt;
        let desk = Desk(tempfile::tempdir().unwrap());
        assert_eq!(
            fs::metadata(desk.file_of(&desk.take(None, Purpose::Join))).unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}
