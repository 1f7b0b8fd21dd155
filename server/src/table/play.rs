//! What a player does without the opponent's consent.

use std::time::Duration;

use four_protocol::{Column, ErrorCode, Moves, Name, Player, Reaction, Refusal, Reply};
use four_rules::{Board, IllegalDrop};

use super::{ConnId, Question, Step, Table, refuse};
use crate::rate::Rate;

const REACTIONS: Rate = Rate { interval: Duration::from_secs(5), burst: 2 };
const ROUND_OVER: &str = "This round is over. Start a new one to play on.";

impl Table {
    pub(super) fn drop_disc(&self, player: Player, column: Column) -> Result<Step, Refusal> {
        self.check_turn(player)?;
        let mut game = self.game.clone();
        match game.drop_disc(column) {
            Ok(()) => Ok(Step::save(game)),
            Err(IllegalDrop::RoundOver) => refuse(ErrorCode::RoundOver, ROUND_OVER),
            Err(IllegalDrop::ColumnFull(_)) => refuse(ErrorCode::ColumnFull, &format!("Column {column} is full.")),
        }
    }

    pub(super) fn resign(&self, player: Player) -> Result<Step, Refusal> {
        self.check_playing()?;
        let mut game = self.game.clone();
        game.resign(player);
        Ok(Step::save(game))
    }

    pub(super) fn react(&mut self, by: Player, reaction: Reaction, now: Duration) -> Result<Step, Refusal> {
        if self.house.rate_limits && !self.reactions[self.game.round.chair(by)].take(REACTIONS, now) {
            return refuse(ErrorCode::TooSoon, "Wait a few seconds before the next reaction.");
        }
        Ok(Step::Tell(Box::new(Reply::Reaction { by, reaction })))
    }

    pub(super) fn hint(&self, player: Player) -> Result<Step, Refusal> {
        self.check_turn(player)?;
        if !self.allows_hints() {
            return refuse(ErrorCode::HintsOff, "Hints are off at this table.");
        }
        Ok(Step::Think(Question::Hint { rev: self.game.rev, board: self.game.round.board.clone() }))
    }

    /// Notes that a hint has reached `conn`, and returns what the others must be told.
    pub fn hint_given(&mut self, conn: ConnId) -> Option<Reply> {
        let chair = self.chair_of(conn)?;
        self.missed_hint[1 - chair] = self.online[1 - chair].is_none();
        Some(Reply::Hinted { by: self.game.round.player(chair) })
    }

    /// The news of a hint that the opponent took while `conn`'s seat was empty.
    pub fn take_missed_hint(&mut self, conn: ConnId) -> Option<Reply> {
        let chair = self.chair_of(conn)?;
        std::mem::take(&mut self.missed_hint[chair]).then(|| Reply::Hinted { by: self.game.round.player(1 - chair) })
    }

    /// Only a finished round is reviewed, or a review would be a hint that nobody is told of.
    pub(super) fn review(&self) -> Result<Step, Refusal> {
        if !self.game.round.is_over() {
            return refuse(ErrorCode::RoundNotOver, "The review opens when the round is over.");
        }
        let names = match self.seats() {
            [Some(one), Some(two)] if one.name != two.name => [one.name.to_string(), two.name.to_string()],
            _ => ["Player 1".into(), "Player 2".into()],
        };
        Ok(Step::Think(Question::Review { board: self.game.round.board.clone(), names }))
    }

    pub(super) fn review_moves(&self, moves: &Moves, names: &[Name; 2]) -> Result<Step, Refusal> {
        let board = Board::replay(moves)
            .map_err(|cause| Refusal::new(ErrorCode::BadMessage, format!("That is not a round: {cause}.")))?;
        if !self.game.round.is_over() && !self.game.round.board.moves().is_empty() {
            return refuse(ErrorCode::RoundNotOver, "Reviews open when the round at this table is over.");
        }
        Ok(Step::Think(Question::Review { board, names: names.each_ref().map(Name::to_string) }))
    }

    pub(super) fn allows_hints(&self) -> bool {
        self.house.hints && self.game.hints
    }

    fn check_playing(&self) -> Result<(), Refusal> {
        self.check_opponent()?;
        if self.game.round.is_over() { refuse(ErrorCode::RoundOver, ROUND_OVER) } else { Ok(()) }
    }

    fn check_turn(&self, player: Player) -> Result<(), Refusal> {
        self.check_playing()?;
        if self.game.round.board.turn() == player {
            return Ok(());
        }
        refuse(ErrorCode::NotYourTurn, "It is not your turn.")
    }
}
