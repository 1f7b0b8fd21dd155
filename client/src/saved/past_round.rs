//! A finished round with its latest result, as the history holds it and `four history --json` prints it.

use four_protocol::{
    Cell, Column, FinishedRound, GameId, HostId, Moves, Name, PersonId, Player, Reason, ResultId, Step, digest_of,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::study::Round;
use crate::text::{count, distinct};

/// Pairs are Player 1's, then Player 2's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastRound {
    pub id: ResultId,
    pub finishes: u32,
    /// Hosts did not store it before format 3.
    pub date: Option<Timestamp>,
    /// The one that told of this result.
    pub host: HostId,
    pub table: Name,
    pub game: GameId,
    pub round: u64,
    /// Of the state that showed the result, or 0 if the round was fetched later.
    pub rev: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub you: Option<Player>,
    pub people: [PersonId; 2],
    pub players: [Name; 2],
    /// The side that the computer had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computer: Option<Player>,
    pub winner: Option<Player>,
    pub reason: Reason,
    pub moves: Moves,
    /// Saved, because a client cannot work it out.
    pub winning: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<Step>,
}

impl PastRound {
    pub(crate) fn new(round: FinishedRound, host: HostId, rev: u64) -> Self {
        Self {
            id: round.id,
            finishes: round.finishes,
            date: round.date.and_then(|date| Timestamp::from_second(date.try_into().ok()?).ok()),
            host,
            table: round.table,
            game: round.game,
            round: round.round,
            rev,
            you: Some(round.you),
            people: round.people,
            players: round.names,
            computer: round.computer,
            winner: round.winner,
            reason: round.reason,
            moves: round.moves,
            winning: round.winning,
            step: round.step,
        }
    }

    /// `None` if it is not known which side was ours.
    pub(crate) fn on_the_wire(&self) -> Option<FinishedRound> {
        Some(FinishedRound {
            id: self.id,
            finishes: self.finishes.max(1),
            game: self.game,
            table: self.table.clone(),
            round: self.round,
            you: self.you?,
            people: self.people,
            names: self.players.clone(),
            computer: self.computer,
            winner: self.winner,
            reason: self.reason,
            moves: self.moves.clone(),
            winning: self.winning.clone(),
            date: self.date.and_then(|date| date.as_second().try_into().ok()),
            step: self.step,
        })
    }

    /// Made from the game, the number and the ending. Hosts and pages work out the same one.
    pub(super) fn ending_id(&self) -> ResultId {
        let Self { game, round, moves, .. } = self;
        let winner = self.winner.map_or(0, Player::number);
        let reason = format!("{:?}", self.reason).to_lowercase();
        ResultId(digest_of(&format!("{game} {round} {moves} {winner} {reason}")))
    }

    /// Of two with one id, the higher counts.
    pub(super) fn rank(&self) -> (u32, Option<Timestamp>, &[Column]) {
        (self.finishes, self.date, &self.moves)
    }

    /// In the local time zone.
    pub fn date(&self) -> String {
        match self.date {
            Some(date) => date.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string(),
            None => "date not recorded".into(),
        }
    }

    pub(crate) fn day(&self) -> String {
        self.date.map_or("-".into(), |date| date.to_zoned(jiff::tz::TimeZone::system()).date().to_string())
    }

    /// Who played, and how it ended.
    pub fn summary(&self) -> String {
        let names = self.names();
        let name = |player: Player| &names[player.index()];
        let result = match (self.winner, self.reason) {
            (Some(winner), Reason::Resigned) => format!("{} won, {} resigned", name(winner), name(winner.other())),
            (Some(winner), Reason::Time) => format!("{} won on time", name(winner)),
            (Some(winner), _) => format!("{} won", name(winner)),
            (None, _) => "draw".into(),
        };
        format!("{}: {result}", names.join(" v "))
    }

    pub(crate) fn details(&self) -> String {
        format!("{}, {}", self.date(), count(self.moves.len() as u64, "move"))
    }

    pub fn for_review(&self) -> Round {
        Round {
            moves: self.moves.clone(),
            names: self.names(),
            forfeit: Round::forfeit(self.winner, self.reason),
            learner: self.you,
            computer: self.computer,
            swapped: false,
        }
    }

    fn names(&self) -> [String; 2] {
        distinct(self.players.each_ref())
    }
}
