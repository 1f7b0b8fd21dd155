//! Who is at the table. Presence is never stored.

use four_protocol::Name;

use super::{Chair, Change, ConnId, SecretHash, Step, Table};

#[derive(Clone)]
pub struct Visitor {
    pub name: Name,
    pub secret: SecretHash,
}

impl Table {
    /// Returns the secret's seat, else takes a free one, else watches.
    pub fn join(&mut self, conn: ConnId, visitor: Visitor, watch: bool) -> Step {
        let own = self.game.chair_of(visitor.secret);
        let Some(chair) = own.or_else(|| self.game.free_chair_for(&visitor.name)).filter(|_| !watch) else {
            self.leave(conn);
            self.watchers.insert(conn, visitor);
            return Step::SHOW;
        };
        if own.is_some() && self.game.seats[chair].as_ref().is_some_and(|seat| seat.name == visitor.name) {
            return Step::Show { replaced: self.sit(conn, chair) };
        }
        self.give_seat(conn, chair, &visitor)
    }

    /// Says whether `conn` was here. One that has been replaced is not, so its late close changes nothing.
    pub fn leave(&mut self, conn: ConnId) -> bool {
        if let Some(chair) = self.chair_of(conn) {
            self.online[chair] = None;
            self.offers.lapse();
            return true;
        }
        self.offers.lapse_claim_of(conn);
        self.watchers.remove(&conn).is_some()
    }

    pub fn everyone(&self) -> impl Iterator<Item = ConnId> {
        self.online.iter().flatten().chain(self.watchers.keys()).copied()
    }

    /// The connection in this secret's seat, if it has one here and is not away.
    pub fn conn_of(&self, secret: SecretHash) -> Option<ConnId> {
        self.online[self.game.chair_of(secret)?]
    }

    pub fn has_player_online(&self) -> bool {
        self.online.iter().any(Option::is_some)
    }

    pub(super) fn chair_of(&self, conn: ConnId) -> Option<Chair> {
        self.online.iter().position(|&online| online == Some(conn))
    }

    pub(super) fn give_seat(&self, conn: ConnId, chair: Chair, visitor: &Visitor) -> Step {
        let mut game = self.game.clone();
        game.seat(chair, visitor.name.clone(), visitor.secret);
        Step::Save(Box::new(Change { game, past_round: None, sitter: Some((conn, chair)) }))
    }

    /// Returns the connection that sat there before.
    pub(super) fn sit(&mut self, conn: ConnId, chair: Chair) -> Option<ConnId> {
        self.leave(conn);
        self.offers.lapse();
        self.online[chair].replace(conn)
    }
}
