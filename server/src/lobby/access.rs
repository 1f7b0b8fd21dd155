//! Who gets in: the private code, the owner's token, and the limits on what one address may do.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use four_protocol::{ErrorCode, GameId, Refusal, Secret};

use super::tables::{MAX_TABLES, Tables};
use super::{Origin, Setup};
use crate::game::{Device, Holder, Lock};
use crate::rate::{Allowance, Rate};

const NEW_TABLES: Rate = Rate::per_minute(30);
/// New players who take a seat and go without playing. Those who stay are not counted, so a class of any size fits
/// behind one router.
const PASSERS_BY: Rate = Rate::per_minute(12);
/// Those that are granted are not counted.
const FAILED_CLAIMS: Rate = Rate::per_minute(3);
const WRONG_CODES: Rate = Rate::per_minute(5);
/// One machine can take many addresses, so guesses are limited for the whole host too.
const WRONG_CODES_IN_ALL: Rate = Rate::per_minute(30);

/// Whom the owner has chosen to let in. It outlasts a restart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Admission {
    pub private: bool,
    /// Six digits, which newcomers to a private host give.
    pub code: String,
}

#[derive(Default)]
pub struct Access {
    admission: Admission,
    /// A host can be started as private for one run, whatever its owner has chosen.
    is_private: bool,
    /// Of those who have played here, only the people of this game need no code.
    only_game: Option<GameId>,
    owner: Option<Device>,
    rate_limits: bool,
    new_tables: ByAddress,
    passers_by: ByAddress,
    failed_claims: ByAddress,
    wrong_codes: ByAddress,
    wrong_codes_in_all: Allowance,
}

/// What each address has used of a rate. The host's own process has no address, and no limit.
#[derive(Default)]
struct ByAddress(HashMap<IpAddr, Allowance>);

impl ByAddress {
    fn has_room(&self, rate: Rate, peer: Option<IpAddr>, time: Duration) -> bool {
        peer.and_then(|peer| self.0.get(&peer)).is_none_or(|allowance| allowance.has_room(rate, time))
    }

    /// Counts one event, if there is room for it.
    fn take(&mut self, rate: Rate, peer: Option<IpAddr>, time: Duration) -> bool {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, allowance| !allowance.is_unused(time));
        }
        peer.is_none_or(|peer| self.0.entry(peer).or_default().take(rate, time))
    }
}

/// A secret that has crossed the network in the clear is good only from the address that used it.
pub fn device_for(secret: &Secret, origin: Origin) -> Device {
    let own_addresses = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
    match origin.ip() {
        Some(ip) if !origin.is_encrypted() && !own_addresses.contains(&ip) => Device::of(secret).bound_to(ip),
        _ => Device::of(secret),
    }
}

fn rate_limited(message: &str) -> Result<(), Refusal> {
    Err(Refusal::new(ErrorCode::RateLimited, message))
}

impl Access {
    pub fn new(setup: &Setup) -> Self {
        Self {
            admission: setup.admission.clone(),
            is_private: setup.admission.private || setup.private || setup.resumes.is_some(),
            only_game: setup.resumes,
            owner: setup.owner_token.as_ref().map(Device::of),
            rate_limits: setup.house.rate_limits,
            ..Self::default()
        }
    }

    /// `None` while the host is open.
    pub fn code(&self) -> Option<&str> {
        self.is_private.then_some(&self.admission.code)
    }

    pub fn admission(&self) -> &Admission {
        &self.admission
    }

    pub fn set_private(&mut self, is_private: bool) {
        self.is_private = is_private;
        self.admission.private = is_private;
        self.only_game = None;
    }

    /// The new code is never the old one.
    pub fn renew_code(&mut self, random: u64) {
        let old: u64 = self.admission.code.parse().unwrap_or(0);
        self.admission.code = format!("{:06}", (old + 1 + random % 999_999) % 1_000_000);
    }

    pub fn is_owner(&self, origin: Origin, token: Option<&Secret>) -> bool {
        origin == Origin::Process || (token.is_some() && token.map(Device::of) == self.owner)
    }

    /// Whether `device` has played someone here, and so needs no code.
    pub fn knows(&self, tables: &Tables, device: Device) -> bool {
        tables.seats_of(device).into_iter().any(|(id, seat)| {
            let game = tables[id].game();
            // Anyone can carry a game here alone, or play the computer.
            let is_person_here = |opponent: &Holder| matches!(opponent.lock, Lock::Devices(_) | Lock::Name);
            let has_met_opponent = tables.holder((id, !seat)).is_some_and(is_person_here);
            game.is_played() && has_met_opponent && self.only_game.is_none_or(|only| only == game.id)
        })
    }

    pub fn check_code(&mut self, peer: Option<IpAddr>, given: Option<&str>, time: Duration) -> Result<(), Refusal> {
        let (true, Some(address)) = (self.is_private, peer) else { return Ok(()) };
        let Some(given) = given else {
            return Err(Refusal::new(ErrorCode::CodeRequired, "This game is private. Ask its host for the code."));
        };
        // A throttled guess is not compared, or the answer would give it away.
        let has_room = self.wrong_codes.has_room(WRONG_CODES, peer, time);
        if !has_room || !self.wrong_codes_in_all.has_room(WRONG_CODES_IN_ALL, time) {
            return rate_limited("Too many wrong codes. Wait a minute and try again.");
        }
        if given.chars().filter(|&c| !c.is_whitespace() && c != '-').eq(self.admission.code.chars()) {
            return Ok(());
        }
        self.wrong_codes.take(WRONG_CODES, peer, time);
        self.wrong_codes_in_all.take(WRONG_CODES_IN_ALL, time);
        tracing::warn!("{address} gave a wrong code");
        Err(Refusal::new(
            ErrorCode::WrongCode,
            "That is not the code, or the host has a new one. It is on the host's screen.",
        ))
    }

    pub fn allow_new_player(&self, peer: Option<IpAddr>, time: Duration) -> Result<(), Refusal> {
        if self.rate_limits && !self.passers_by.has_room(PASSERS_BY, peer, time) {
            return rate_limited(
                "Too many new players have come and gone from this address. Try again in a few seconds.",
            );
        }
        Ok(())
    }

    pub fn count_passer_by(&mut self, peer: Option<IpAddr>, time: Duration) {
        self.passers_by.take(PASSERS_BY, peer, time);
    }

    /// `open` is how many claims to be the same person this address has already. Each is a question for someone.
    pub fn allow_claim(&self, peer: Option<IpAddr>, open: usize, time: Duration) -> Result<(), Refusal> {
        let has_room = open < FAILED_CLAIMS.burst as usize && self.failed_claims.has_room(FAILED_CLAIMS, peer, time);
        if self.rate_limits && !has_room {
            let message = "This address has asked for a seat too often. Try again in 20 s.";
            return Err(Refusal::new(ErrorCode::TooSoon, message));
        }
        Ok(())
    }

    pub fn count_failed_claim(&mut self, peer: Option<IpAddr>, time: Duration) {
        self.failed_claims.take(FAILED_CLAIMS, peer, time);
    }

    pub fn allow_new_table(&mut self, peer: Option<IpAddr>, tables: usize, time: Duration) -> Result<(), Refusal> {
        if tables >= MAX_TABLES {
            let message = "This host has reached its limit of 100,000 tables. Join one that exists.";
            return Err(Refusal::new(ErrorCode::TooManyTables, message));
        }
        if self.rate_limits && !self.new_tables.take(NEW_TABLES, peer, time) {
            return rate_limited("One address may open 30 tables a minute. Wait, or join one that exists.");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peer(last: u8) -> Option<IpAddr> {
        Some([127, 0, 0, last].into())
    }

    #[test]
    fn guesses_from_many_addresses_are_throttled_together() {
        let admission = Admission { private: true, code: "123456".into() };
        let mut access = Access { admission, is_private: true, ..Access::default() };
        let mut guess = |last, code, seconds| {
            access.check_code(peer(last), Some(code), Duration::from_secs(seconds)).map_err(|refusal| refusal.code)
        };
        assert_eq!((1..100).filter(|&last| guess(last, "0", 0) == Err(ErrorCode::WrongCode)).count(), 30);
        assert_eq!(guess(200, "123456", 0), Err(ErrorCode::RateLimited));
        assert_eq!(guess(200, " 123-456 ", 2), Ok(()));
    }

    #[test]
    fn the_last_table_is_number_100_000() {
        let mut access = Access::default();
        assert_eq!(access.allow_new_table(peer(1), 99_999, Duration::ZERO), Ok(()));
        assert_eq!(
            access.allow_new_table(peer(1), 100_000, Duration::ZERO).unwrap_err().code,
            ErrorCode::TooManyTables
        );
    }
}
