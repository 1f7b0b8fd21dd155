//! A round as the coach needs it, from a table, the history or a command line.

use four_protocol::{Moves, Player, Reason, RoundResult, State};
use four_rules::{Board, IllegalMoves};

use crate::text::table;

#[derive(Clone, Debug)]
pub struct Round {
    pub moves: Moves,
    pub names: [String; 2],
    /// Who resigned or ran out of time.
    pub forfeit: Option<(Player, Reason)>,
    /// The side of whoever studies it, if they had one.
    pub learner: Option<Player>,
    pub computer: Option<Player>,
    /// Player 1 had the second colour.
    pub swapped: bool,
}

impl Round {
    /// With nothing known of who played it.
    pub fn of_moves(moves: Moves) -> Self {
        let names = ["Player 1".into(), "Player 2".into()];
        Self { moves, names, forfeit: None, learner: None, computer: None, swapped: false }
    }

    pub fn of(state: &State) -> Self {
        Self {
            moves: state.moves.clone(),
            names: table::names(state),
            forfeit: state.result.and_then(|RoundResult { winner, reason, .. }| Self::forfeit(winner, reason)),
            learner: state.you,
            computer: state.computer(),
            swapped: state.swapped,
        }
    }

    pub fn forfeit(winner: Option<Player>, reason: Reason) -> Option<(Player, Reason)> {
        if reason == Reason::Line { None } else { Some((winner?.other(), reason)) }
    }

    /// It fails for moves that were edited in a file.
    pub fn for_engine(&self) -> Result<four_engine::Round, IllegalMoves> {
        let Self { forfeit, computer, .. } = *self;
        Ok(four_engine::Round { board: Board::replay(&self.moves)?, names: self.names.clone(), forfeit, computer })
    }
}
