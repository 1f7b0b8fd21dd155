//! A request to a table. Its moves and its carried game have passed the rules.

use four_engine::{Question, Round};
use four_protocol::{CarriedGame, Column, Moves, Name, Reaction, Reason, Refusal, Request};
use four_rules::Board;

use super::offers::Proposal;
use crate::game::CheckedCopy;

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
                Self::Study(Question::Lesson(Round {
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
