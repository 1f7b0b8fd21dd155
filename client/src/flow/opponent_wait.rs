//! A player's wait for an absent opponent: this host shows their sign, and the link looks for the opponent's.

use four_protocol::{Destination, GameId, Join, Request, Resume};

use super::recorder::Recorder;
use crate::link::{Address, Link};
use crate::saved::Saved;
use crate::session::{Exit, Session};

pub struct OpponentWait {
    /// Where the opponent may turn up, besides the hosts that announce themselves.
    known_addresses: Vec<Address>,
    /// The game whose pass the host has: it was sent, or both players have been here.
    host_has_pass_of: Option<GameId>,
}

impl OpponentWait {
    pub fn new(join: &Join, known_addresses: Vec<Address>) -> Self {
        Self { known_addresses, host_has_pass_of: join.destination.resume.as_ref().map(|resume| resume.game) }
    }

    pub fn update(&mut self, session: &mut Session, link: &mut Link, recorder: Option<&Recorder>) {
        let is_together = session.is_connected() && session.view.opponent_is_here();
        if is_together {
            link.also_look_for(None);
        }
        match session.resume().cloned() {
            Some(game) if !is_together => {
                let mut passes = recorder.map(|recorder| recorder.passes_of(game.game)).unwrap_or_default();
                passes.retain(|&pass| Some(pass) != game.pass);
                passes.splice(..0, game.pass);
                link.look_for(passes, &self.known_addresses);
                if game.pass.is_some() && session.is_connected() && !session.is_asking() {
                    self.give_host_a_pass(session, game);
                }
            }
            game => {
                link.stop_looking();
                session.meeting_place = None;
                self.host_has_pass_of = game.map(|game| game.game);
            }
        }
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
