//! A player's wait for an absent opponent: this host shows their sign, and the link looks for the opponent's.

use four_protocol::{Destination, GameId, Join, Request, Resume};

use crate::keeper::Keeper;
use crate::link::{Address, Clues, LastHost, Link};
use crate::saved::Saved;
use crate::session::{Exit, Session};

pub struct OpponentWait {
    /// Where the opponent may turn up, besides the hosts that announce themselves.
    known_addresses: Vec<Address>,
    last_host: Option<LastHost>,
    /// The game whose pass the host has: it was sent, or both players have been here.
    host_has_pass_of: Option<GameId>,
}

impl OpponentWait {
    pub fn new(join: &Join, known_addresses: Vec<Address>, last_host: Option<LastHost>) -> Self {
        let host_has_pass_of = join.destination.resume.as_ref().map(|resume| resume.game);
        Self { known_addresses, last_host, host_has_pass_of }
    }

    pub fn update(&mut self, session: &mut Session, link: &mut Link, keeper: Option<&Keeper>) {
        let is_together = session.is_connected() && session.view.opponent_is_here();
        if is_together {
            self.last_host = None;
        }
        let awaited = if is_together { None } else { session.resume().cloned() };
        let clues = awaited.as_ref().map(|game| self.clues_to(game, keeper)).unwrap_or_default();
        if !link.look_for(clues, &self.known_addresses) {
            session.meeting_place = None;
        }
        match awaited {
            Some(game) if game.pass.is_some() && session.is_connected() && !session.is_asking() => {
                self.give_host_a_pass(session, game);
            }
            Some(_) => {}
            None => self.host_has_pass_of = session.resume().map(|game| game.game),
        }
    }

    fn clues_to(&self, game: &Resume, keeper: Option<&Keeper>) -> Clues {
        let mut passes = keeper.map(|keeper| keeper.passes_of(game.game)).unwrap_or_default();
        passes.retain(|&pass| Some(pass) != game.pass);
        passes.splice(..0, game.pass);
        Clues { passes, last_host: self.last_host.clone().filter(|last| last.game == game.game) }
    }

    /// The pass with which the opponent waits at another table here ranked to them. The player's own makes their sign.
    fn give_host_a_pass(&mut self, session: &mut Session, game: Resume) {
        if let Some(place) = session.meeting_place.take_if(|place| place.is_here) {
            session.ask(Request::from(Destination::from(Resume { pass: place.pass, ..game })));
        } else if self.host_has_pass_of.replace(game.game) != Some(game.game) {
            session.ask(Request::from(Destination::from(game)));
        }
    }
}

/// Of two who have chosen Resume at different hosts, one goes to the other.
pub fn move_to_opponent(session: &Session, saved: &Saved) -> Option<Exit> {
    let place = session.meeting_place.as_ref()?;
    if place.is_here || !place.is_better || !session.is_resuming() {
        return None;
    }
    let is_trusted = match saved.pin_of(&place.host).ok()? {
        Some(pin) => pin.fits(place.key, &place.address),
        // Only the opponent could have made that sign.
        None => place.pass.is_some(),
    };
    is_trusted.then_some(Exit::JoinOpponent(Box::new(place.clone()), session.resume()?.clone()))
}

#[cfg(test)]
mod tests {
    use four_protocol::{Fingerprint, Pass, Reply, State};

    use super::*;
    use crate::fixtures::{session, state};
    use crate::link::{Connection, LinkEvent, MeetingPlace, Route};
    use crate::table_view::Mode;

    fn alone_in(game: u64, pass: Option<Pass>) -> State {
        let mut state = State { game: GameId(game), table: format!("t{game}").parse().unwrap(), pass, ..state("44") };
        state.trail.advance(1);
        state.players[1].as_mut().unwrap().online = false;
        state
    }

    #[tokio::test]
    async fn where_one_games_opponent_waits_is_forgotten_at_the_table_of_another() {
        let (address, pass): (Address, _) = ("127.0.0.1:1".parse().unwrap(), Some(Pass([1; 16])));
        let (host, key) = ([2; 8].into(), Fingerprint([2; 32]));
        let place = MeetingPlace { address: address.clone(), host, key, is_here: false, pass, is_better: false };
        for other_pass in [None, Some(Pass([2; 16]))] {
            let mut session = session(Mode::Network, alone_in(7, pass));
            let (connection, _host) = Connection::to_silent_host().await;
            let mut link = Link::keep(connection, Route::Network(address.clone()), session.join.clone());
            let mut wait = OpponentWait::new(&session.join, Vec::new(), None);
            wait.update(&mut session, &mut link, None);
            session.hear(LinkEvent::OpponentAt(Some(place.clone())));
            wait.update(&mut session, &mut link, None);
            assert_eq!(session.meeting_place.as_ref(), Some(&place));
            session.hear(Reply::State(alone_in(8, other_pass)).into());
            wait.update(&mut session, &mut link, None);
            assert_eq!(session.meeting_place, None);
        }
    }
}
