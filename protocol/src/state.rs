//! The snapshot of a table. Every update is a whole one.

use serde::{Deserialize, Serialize};

use crate::board::{Cell, Grid, Player};
use crate::carried::CarriedGame;
use crate::computer::Computer;
use crate::event::{Event, Person};
use crate::ids::{GameId, PersonId};
use crate::moves::Moves;
use crate::offer::Offer;
use crate::pass::Pass;
use crate::request::{Request, RequestKind};
use crate::result::{FinishedRound, RoundResult};
use crate::terms::{Clock, Match, Terms};
use crate::text::{Name, Text};
use crate::trail::Trail;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct State {
    pub table: Name,
    /// Rises whenever the board, the round or its outcome changes.
    pub rev: u64,
    /// Null for a watcher.
    pub you: Option<Player>,
    pub round: u64,
    pub moves: Moves,
    pub board: Grid,
    pub status: Status,
    pub turn: Option<Player>,
    pub winner: Option<Player>,
    /// Every disc of every completed line.
    pub winning: Vec<Cell>,
    /// Player 1, then Player 2; null for a free seat.
    pub players: [Option<SeatSummary>; 2],
    pub draws: u64,
    pub total_moves: u64,
    /// This round's recorded result, which an undo leaves standing.
    pub result: Option<RoundResult>,
    pub offer: Option<Offer>,
    #[serde(default)]
    pub watchers: u32,
    /// Whether the table allows hints.
    #[serde(default)]
    pub hints: bool,
    /// Who made the open offer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asker: Option<Person>,
    /// Set for a watcher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watching: Option<Watching>,
    /// The requests that the host would take from this connection now.
    pub can: Vec<RequestKind>,
    /// The last few, the oldest first.
    #[serde(default)]
    pub events: Vec<Event>,
    /// As in `hello`. The events of different runs are numbered apart.
    pub run: u32,
    /// The best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    #[serde(default, rename = "match")]
    pub match_score: Option<Match>,
    #[serde(default)]
    pub clock: Option<Clock>,
    /// A match has put Player 1 in the second colour and the second place on the score card.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped: bool,
    /// Names this game at every host.
    pub game: GameId,
    /// Tells an earlier copy of this game from one that went its own way.
    #[serde(default, skip_serializing_if = "Trail::is_empty")]
    pub trail: Trail,
    /// The moves that led to `result`, where an undo has made them differ from `moves`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result_moves: Option<Moves>,
    /// A player holds a copy with changes that this table lacks. No disc drops and no clock runs until a `continue`
    /// has been answered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub behind: bool,
    /// How many results of the score are from rounds that were played elsewhere, and that this host lacks.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub missing_rounds: u64,
    /// For the two players, inside TLS, while both are here. It replaces any earlier one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<Pass>,
    /// Newcomers need a code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// That code, for the host's owner and for a guest who gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<Text>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl State {
    /// A table that nobody has sat at.
    pub fn empty(table: Name) -> Self {
        Self {
            table,
            rev: 0,
            you: None,
            round: 1,
            moves: Moves::default(),
            board: Grid::default(),
            status: Status::Waiting,
            turn: None,
            winner: None,
            winning: Vec::new(),
            players: [None, None],
            draws: 0,
            total_moves: 0,
            result: None,
            offer: None,
            watchers: 0,
            hints: false,
            asker: None,
            watching: None,
            can: Vec::new(),
            events: Vec::new(),
            run: 0,
            suggestions: Vec::new(),
            match_score: None,
            clock: None,
            swapped: false,
            game: GameId(0),
            trail: Trail::default(),
            result_moves: None,
            behind: false,
            missing_rounds: 0,
            pass: None,
            private: false,
            code: None,
        }
    }

    /// How `table` would look to the carrier of `game`.
    pub fn from_carried(table: Name, game: &CarriedGame) -> Self {
        // A result with moves of its own was undone, so the round goes on.
        let result = if game.result_moves.is_none() { game.result } else { None };
        let winner = result.and_then(|result| result.winner);
        let seat = |side: usize| SeatSummary {
            name: game.names[side].clone(),
            online: true,
            wins: game.wins[side],
            elsewhere: false,
            id: game.people[side],
            computer: None,
        };
        Self {
            you: Some(game.side),
            players: [Some(seat(0)), Some(seat(1))],
            round: game.round,
            moves: game.moves.clone(),
            board: Grid::stack(&game.moves).0,
            winner,
            turn: result.is_none().then(|| Player::after(game.moves.len())),
            status: match (result, winner) {
                (None, _) => Status::Playing,
                (Some(_), Some(_)) => Status::Won,
                (Some(_), None) => Status::Drawn,
            },
            draws: game.draws,
            total_moves: game.total_moves,
            match_score: game.match_score.clone(),
            clock: game.clock,
            swapped: game.swapped,
            game: game.id,
            trail: game.trail.clone(),
            ..Self::empty(table)
        }
    }

    pub fn seat(&self, player: Player) -> Option<&SeatSummary> {
        self.players[player.index()].as_ref()
    }

    /// The side that the computer has.
    pub fn computer(&self) -> Option<Player> {
        Player::all().find(|&side| self.seat(side).is_some_and(|seat| seat.computer.is_some()))
    }

    pub fn is_over(&self) -> bool {
        matches!(self.status, Status::Won | Status::Drawn)
    }

    pub fn match_winner(&self) -> Option<Player> {
        self.match_score.as_ref()?.winner
    }

    pub fn terms(&self) -> Terms {
        let best_of = self.match_score.as_ref().map(|score| score.best_of);
        Terms { best_of, clock: self.clock.map(|clock| clock.control) }
    }

    /// `None` for a watcher, and while a seat is free.
    pub fn carried(&self) -> Option<CarriedGame> {
        let [Some(one), Some(two)] = &self.players else { return None };
        Some(CarriedGame {
            id: self.game,
            trail: self.trail.clone(),
            side: self.you?,
            people: [one.id, two.id],
            names: [one.name.clone(), two.name.clone()],
            wins: [one.wins, two.wins],
            draws: self.draws,
            total_moves: self.total_moves,
            round: self.round,
            moves: self.moves.clone(),
            result: self.result,
            result_moves: self.result_moves.clone(),
            match_score: self.match_score.clone(),
            clock: self.clock.map(|clock| Clock { running: None, paused: false, pause: None, ..clock }),
            swapped: self.swapped,
            played_at: None,
        })
    }

    /// `None` unless the round is over and the reader played in it.
    pub fn finished_round(&self) -> Option<FinishedRound> {
        let ([Some(one), Some(two)], Some(result), true) = (&self.players, self.result, self.is_over()) else {
            return None;
        };
        Some(FinishedRound {
            id: result.id?,
            finishes: result.finishes,
            game: self.game,
            table: self.table.clone(),
            round: self.round,
            you: self.you?,
            people: [one.id?, two.id?],
            names: [one.name.clone(), two.name.clone()],
            computer: self.computer(),
            winner: result.winner,
            reason: result.reason,
            moves: self.moves.clone(),
            winning: self.winning.clone(),
            date: result.date,
            step: result.step,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Waiting,
    Playing,
    Won,
    Drawn,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeatSummary {
    pub name: Name,
    pub online: bool,
    pub wins: u64,
    /// Not online here, but at another table of this host.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub elsewhere: bool,
    /// Only the two players are told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<PersonId>,
    /// Set where the host plays this seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computer: Option<Computer>,
}

/// Why someone has no seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Watching {
    ByChoice,
    TableFull,
    /// They may be someone who has played here, and must say whether they are.
    MayHaveSeat,
    /// Nobody is at this table, so the state shows nothing of its game.
    NobodyPlays,
}

/// A way to a game. A client shows `label`, and sends `request` if the player wants it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Suggestion {
    #[serde(flatten)]
    pub kind: SuggestionKind,
    pub label: Text,
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SuggestionKind {
    /// You have a seat at `table`. `waiting` says that the opponent is there, or would come at once.
    YourGame {
        table: Name,
        opponent: Name,
        waiting: bool,
    },
    /// This seat is free or your own, and you get it at once.
    TakeSeat {
        seat: Player,
    },
    /// Someone with your id or your name has played here. If that is you, you can ask to be let in.
    Claim,
    PlayWaiting {
        name: Name,
    },
    /// Wait for someone new.
    NewGame,
    /// For a watcher whose table is empty.
    Watch {
        table: Name,
    },
}
