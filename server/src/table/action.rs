//! A request to a table, and how it is carried out once it is permitted.

use std::time::Duration;

use four_engine::Question;
use four_protocol::{
    CarriedGame, Column, ErrorCode, EventKind, Lapse, Moves, Name, Reaction, Reason, Refusal, Reply, Request,
};
use four_rules::Board;

use super::offers::Proposal;
use super::{Accepted, Change, ConnId, EngineTask, Now, Table};
use crate::game::CheckedCopy;
use crate::rate::Rate;

const REACTIONS: Rate = Rate { interval: Duration::from_secs(5), burst: 2 };

/// Its moves and its carried game have passed the rules.
pub enum Action {
    Drop(Seen, Column),
    Resign(Seen),
    Hint(Seen),
    Offer(Seen, Proposal),
    Answer {
        offer: u64,
        accept: bool,
    },
    SendAway(Seen),
    React(Reaction),
    /// A question about any round or position.
    Study(Question),
}

/// What the sender was looking at, so that a late request never acts.
#[derive(Clone, Copy)]
pub enum Seen {
    Rev(u64),
    Round(u64),
}

pub fn replay(moves: &Moves) -> Result<Board, Refusal> {
    Board::replay(moves).map_err(|cause| Refusal::bad_message(format!("That is not a round: {cause}.")))
}

fn continuing(game: &CarriedGame) -> Result<Proposal, Refusal> {
    let copy =
        CheckedCopy::new(game).map_err(|cause| Refusal::bad_message(format!("That game cannot go on: {cause:#}.")))?;
    Ok(Proposal::Continue(Box::new(copy)))
}

impl TryFrom<&Request> for Action {
    type Error = Refusal;

    fn try_from(request: &Request) -> Result<Self, Refusal> {
        Ok(match *request {
            Request::Drop { rev, column } => Self::Drop(Seen::Rev(rev), column),
            Request::Resign { rev, round } => Self::Resign(round.map_or(Seen::Rev(rev), Seen::Round)),
            Request::Hint { rev } => Self::Hint(Seen::Rev(rev)),
            Request::Undo { rev, discs } => Self::Offer(Seen::Rev(rev), Proposal::Undo(discs)),
            Request::NewRound { rev, swap } => Self::Offer(Seen::Rev(rev), Proposal::NewRound { swap }),
            Request::AllowHints { rev, allow } => Self::Offer(Seen::Rev(rev), Proposal::AllowHints(allow)),
            Request::Match { rev, terms } => Self::Offer(Seen::Rev(rev), Proposal::Terms(terms)),
            Request::Continue { rev, ref game } => Self::Offer(Seen::Rev(rev), continuing(game)?),
            Request::Answer { offer, accept } => Self::Answer { offer, accept },
            Request::SendAway { rev } => Self::SendAway(Seen::Rev(rev)),
            Request::React { reaction } => Self::React(reaction),
            Request::Lesson { ref moves, ref names, resigned, out_of_time, computer } => {
                let forfeit = out_of_time.map(|loser| (loser, Reason::Time));
                Self::Study(Question::Lesson(four_engine::Round {
                    board: replay(moves)?,
                    names: names.each_ref().map(Name::to_string),
                    forfeit: forfeit.or(resigned.map(|loser| (loser, Reason::Resigned))),
                    computer,
                }))
            }
            Request::Try { ref moves } if moves.is_empty() => {
                return Err(Refusal::bad_message("A try needs a move: the last of its moves is the one tried."));
            }
            Request::Try { ref moves } => Self::Study(Question::Try(replay(moves)?)),
            Request::Analyse { ref moves } => Self::Study(Question::Analysis(replay(moves)?)),
            Request::Puzzle { grade } => Self::Study(Question::Puzzle { grade, seed: fastrand::u64(..) }),
            _ => return Err(Refusal::bad_message("That message is not for a table.")),
        })
    }
}

impl Table {
    /// An offer that this opens gets the number `offer_id`.
    pub fn handle(&mut self, conn: ConnId, action: Action, offer_id: u64, now: Now) -> Result<Accepted, Refusal> {
        self.keep_time(now.time);
        self.permit(conn, &action)?;
        let seat = self.seated(conn);
        match action {
            Action::Study(question) => Ok(Accepted::Think(EngineTask::Study(question))),
            Action::Hint(_) => {
                Ok(Accepted::Think(EngineTask::Hint { rev: self.game.rev, board: self.game.round.board.clone() }))
            }
            Action::Drop(_, column) => Ok(self.dropping(column, now).map_or(Accepted::SHOW, Accepted::from)),
            Action::Resign(_) => {
                let mut change = self.change_by(seat?, EventKind::Resigned, Lapse::Resigned);
                change.game.forfeit(seat?, Reason::Resigned, self.stamp(now));
                Ok(change.into())
            }
            Action::SendAway(_) => {
                let mut change = self.change_by(seat?, EventKind::SentAway, Lapse::ChangedSeats);
                change.happenings[0].whom = self.who(!seat?);
                change.game.seats[!seat?] = None;
                Ok(change.into())
            }
            Action::Offer(_, proposal) => self.offer(seat?, proposal, offer_id, now),
            Action::Answer { accept, .. } => Ok(self.answer(seat?, accept, now)),
            Action::React(reaction) => {
                if self.house.rate_limits && !self.attendance[seat?].reactions.take(REACTIONS, now.time) {
                    return Err(Refusal::new(ErrorCode::TooSoon, "Wait a few seconds before the next reaction."));
                }
                Ok(Accepted::Tell(Box::new(Reply::Reaction { by: self.game.round.side(seat?), reaction })))
            }
        }
    }

    /// Notes that a hint has reached `conn`, and returns what the others must be told.
    pub fn hint_given(&mut self, conn: ConnId) -> Option<Reply> {
        let seat = self.seat_of(conn)?;
        self.attendance[!seat].missed_hint = !self.is_here(!seat);
        Some(Reply::Hinted { by: self.game.round.side(seat) })
    }

    /// The news of a hint that the opponent took while `conn`'s seat was empty.
    pub fn take_missed_hint(&mut self, conn: ConnId) -> Option<Reply> {
        let seat = self.seat_of(conn)?;
        let was_missed = std::mem::take(&mut self.attendance[seat].missed_hint);
        was_missed.then(|| Reply::Hinted { by: self.game.round.side(!seat) })
    }

    /// `None` for a disc that the rules do not allow.
    pub(super) fn dropping(&self, column: Column, now: Now) -> Option<Change> {
        let round = &self.game.round;
        let cell = round.board.landing(column)?;
        let mut change = self.change_by(round.on_turn(), EventKind::Dropped { cell }, Lapse::Dropped);
        change.game.drop_disc(column, self.stamp(now)).ok()?;
        Some(change)
    }
}
