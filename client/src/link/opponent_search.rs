//! Looks for the opponent's sign at other hosts, and for the return of the game's last host.

use four_protocol::{Fingerprint, GameId, HostId, Pass};

use super::address::Address;
use super::discovery::{Found, Search};

/// Where else the game could go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeetingPlace {
    pub address: Address,
    pub host: HostId,
    pub key: Fingerprint,
    /// The opponent waits at another table of the player's own host, with an older pass.
    pub is_here: bool,
    /// The one that the opponent waits with. Without it, this may be the game's last host: an opponent without a pass
    /// would be there, and shows no sign.
    pub pass: Option<Pass>,
    /// The opponent will not come here by themselves. Of two who would both yield, exactly one sees this.
    pub is_better: bool,
}

/// The host where the player is. The sign that it shows is the player's own.
pub struct Here {
    pub address: Option<Address>,
    pub key: Option<Fingerprint>,
    pub run: u32,
}

/// What shows where one game could go on.
#[derive(Default, PartialEq)]
pub struct Clues {
    /// The player's own sign is made from the first.
    pub passes: Vec<Pass>,
    pub last_host: Option<LastHost>,
}

/// The game's last host, where the player is at another only because that was not found.
#[derive(Clone, PartialEq)]
pub struct LastHost {
    pub game: GameId,
    pub id: HostId,
    /// `None` if it had no key then. Anyone could state its id, so its pin decides whether the player is asked.
    pub key: Option<Fingerprint>,
}

impl LastHost {
    fn may_be(&self, found: &Found) -> bool {
        found.hello.host == self.id && (self.key.is_none() || found.key == self.key)
    }
}

pub struct OpponentSearch {
    pub clues: Clues,
    search: Search,
    reported: Option<MeetingPlace>,
}

impl OpponentSearch {
    pub fn new(clues: Clues, search: Search) -> Self {
        Self { clues, search, reported: None }
    }

    /// Where the opponent is, when that has changed. Safe to cancel.
    pub async fn next(&mut self, here: &Here) -> Option<MeetingPlace> {
        loop {
            let place = best_place_among(&self.search.found.borrow_and_update(), &self.clues, here);
            if place != self.reported {
                self.reported.clone_from(&place);
                return place;
            }
            self.search.next().await;
        }
    }
}

fn best_place_among(hosts: &[Found], clues: &Clues, here: &Here) -> Option<MeetingPlace> {
    let passes = &clues.passes[..];
    let place = |found: &Found| {
        // The same address with another run is this host, started again. The link goes back there by itself.
        let is_here =
            found.key == here.key && (found.hello.run == here.run || Some(&found.address) == here.address.as_ref());
        let key = found.key?;
        // Here, a sign of the first pass is the player's own.
        let sign = found.sign(if is_here { passes.get(1..)? } else { passes });
        let is_better = match sign {
            // With an older pass, the opponent cannot recognise our sign.
            Some((pass, _)) if passes.first() != Some(&pass) => true,
            // Of two who both yield, the one at the lower key stays. Twins have one key, and differ in their run.
            Some((_, sign)) => !sign.yields || (found.key, found.hello.run) < (here.key, here.run),
            None if !is_here && clues.last_host.as_ref().is_some_and(|last| last.may_be(found)) => true,
            None => return None,
        };
        let (address, host) = (found.address.clone(), found.hello.host.clone());
        Some(MeetingPlace { address, host, key, is_here, pass: sign.map(|(pass, _)| pass), is_better })
    };
    hosts.iter().filter_map(place).min_by_key(|place| place.pass.is_none())
}

#[cfg(test)]
mod tests {
    use four_protocol::{Hello, Sign};

    use super::*;

    const PASS: Pass = Pass([5; 16]);

    fn only(passes: &[Pass]) -> Clues {
        Clues { passes: passes.to_vec(), last_host: None }
    }

    fn waiting_at(key: u8, run: u32, yields: bool) -> (Found, Here) {
        let key = Fingerprint([key; 32]);
        let hello: Hello = serde_json::from_str(r#"{"protocol":1,"host":"den"}"#).unwrap();
        let hello = Hello { run, signs: vec![Sign { digest: PASS.digest_at(key), yields }], ..hello };
        let found = Found { address: "10.0.0.1".parse().unwrap(), hello, key: Some(key), tables: Vec::new() };
        (found, Here { address: None, key: Some(key), run })
    }

    /// Whether each of the two would move to the other, if they yield at all.
    fn would_move(first: (Found, Here), second: (Found, Here)) -> [bool; 2] {
        let hosts = [first.0, second.0];
        [first.1, second.1].map(|here| best_place_among(&hosts, &only(&[PASS]), &here).unwrap().is_better)
    }

    #[test]
    fn of_two_who_yield_exactly_one_moves_and_one_who_stays_is_always_gone_to() {
        assert_eq!(would_move(waiting_at(1, 9, true), waiting_at(2, 7, true)), [false, true]);
        assert_eq!(would_move(waiting_at(1, 9, true), waiting_at(1, 7, true)), [true, false]);
        assert!(would_move(waiting_at(1, 9, true), waiting_at(2, 7, false))[0]);
    }

    #[test]
    fn the_last_host_is_gone_to_when_it_is_back_unless_the_opponent_is_elsewhere() {
        let (mut last, _) = waiting_at(3, 5, false);
        last.hello.signs.clear();
        let last_host = Some(LastHost { game: GameId(7), id: last.hello.host.clone(), key: last.key });
        let (clues, here) = (Clues { last_host, ..only(&[PASS]) }, waiting_at(1, 9, true).1);
        let found_among =
            |hosts: &[Found]| best_place_among(hosts, &clues, &here).map(|place| (place.key.0[0], place.is_better));
        assert_eq!(found_among(std::slice::from_ref(&last)), Some((3, true)));
        assert_eq!(found_among(&[Found { key: Some(Fingerprint([4; 32])), ..last.clone() }]), None);
        assert_eq!(found_among(&[last, waiting_at(2, 7, true).0]), Some((2, false)));
    }

    #[test]
    fn an_opponent_with_an_older_pass_is_always_gone_to() {
        let (found, here) = (waiting_at(2, 7, true).0, waiting_at(1, 9, true).1);
        let place = best_place_among(&[found], &only(&[Pass([6; 16]), PASS]), &here).unwrap();
        assert_eq!((place.is_better, place.pass), (true, Some(PASS)));
    }

    #[test]
    fn the_players_own_sign_is_no_meeting_place() {
        let (found, here) = waiting_at(1, 9, true);
        assert_eq!(best_place_among(std::slice::from_ref(&found), &only(&[PASS]), &here), None);
        assert!(best_place_among(&[found], &only(&[Pass([6; 16]), PASS]), &here).unwrap().is_here);
    }
}
