//! A person's copy of a game. These records are no wire messages, so a change to the wire cannot damage a file.

use four_protocol::{
    BestOf, CarriedGame, Clock, GameId, HostId, Match, Moves, Name, Pass, PersonId, Player, Reason, Relation, ResultId,
    Resume, RoundResult, Step, TimeControl, Trail,
};
use serde::{Deserialize, Serialize};

use crate::text::count;

const OLDER_PASSES_KEPT: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptGame {
    pub place: LastPlace,
    pass: Option<Pass>,
    /// The newest first. A device of the opponent's that missed the last meetings still shows one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    older_passes: Vec<Pass>,
    /// When both players were last at it, in milliseconds since 1970; 0 if this device has not seen that.
    pub met_at_ms: u64,
    /// The two went on with another copy, so this one is offered only by hand.
    pub is_set_aside: bool,
    play: PlayRecord,
}

/// Where the two players last were together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastPlace {
    pub host: HostId,
    /// `None` for the host in this program.
    pub address: Option<String>,
    pub table: Name,
    pub private: bool,
    pub code: Option<String>,
}

/// Pairs are Player 1's, then Player 2's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PlayRecord {
    game: GameId,
    trail: Trail,
    you: Player,
    people: [Option<PersonId>; 2],
    names: [Name; 2],
    wins: [u64; 2],
    draws: u64,
    total_moves: u64,
    round: u64,
    moves: Moves,
    result: Option<ResultRecord>,
    result_moves: Option<Moves>,
    #[serde(rename = "match")]
    match_score: Option<MatchRecord>,
    clock: Option<ClockRecord>,
    swapped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ResultRecord {
    winner: Option<Player>,
    reason: Reason,
    id: Option<ResultId>,
    finishes: u32,
    date: Option<u64>,
    step: Option<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MatchRecord {
    best_of: BestOf,
    wins: [u64; 2],
    draws: u64,
    winner: Option<Player>,
    match_point: Vec<Player>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ClockRecord {
    #[serde(flatten)]
    control: TimeControl,
    left_ms: [u64; 2],
}

impl From<MatchRecord> for Match {
    fn from(MatchRecord { best_of, wins, draws, winner, match_point }: MatchRecord) -> Self {
        Self { best_of, wins, draws, winner, match_point }
    }
}

impl From<ClockRecord> for Clock {
    fn from(ClockRecord { control, left_ms }: ClockRecord) -> Self {
        Self { control, left_ms, running: None, paused: false, pause: None }
    }
}

impl From<CarriedGame> for PlayRecord {
    fn from(game: CarriedGame) -> Self {
        Self {
            game: game.id,
            trail: game.trail,
            you: game.side,
            people: game.people,
            names: game.names,
            wins: game.wins,
            draws: game.draws,
            total_moves: game.total_moves,
            round: game.round,
            moves: game.moves,
            result: game.result.map(|RoundResult { winner, reason, id, finishes, date, step }| ResultRecord {
                winner,
                reason,
                id,
                finishes,
                date,
                step,
            }),
            result_moves: game.result_moves,
            match_score: game.match_score.map(|Match { best_of, wins, draws, winner, match_point }| MatchRecord {
                best_of,
                wins,
                draws,
                winner,
                match_point,
            }),
            clock: game.clock.map(|Clock { control, left_ms, .. }| ClockRecord { control, left_ms }),
            swapped: game.swapped,
        }
    }
}

impl KeptGame {
    pub fn new(game: CarriedGame, place: LastPlace, met_at_ms: u64) -> Self {
        Self { place, pass: None, older_passes: Vec::new(), met_at_ms, is_set_aside: false, play: game.into() }
    }

    pub fn carried(&self) -> CarriedGame {
        let play = self.play.clone();
        CarriedGame {
            id: play.game,
            trail: play.trail,
            side: play.you,
            people: play.people,
            names: play.names,
            wins: play.wins,
            draws: play.draws,
            total_moves: play.total_moves,
            round: play.round,
            moves: play.moves,
            result: play.result.map(|ResultRecord { winner, reason, id, finishes, date, step }| RoundResult {
                winner,
                reason,
                id,
                finishes,
                date,
                step,
            }),
            result_moves: play.result_moves,
            match_score: play.match_score.map(Match::from),
            clock: play.clock.map(Clock::from),
            swapped: play.swapped,
            played_at: (self.met_at_ms > 0).then_some(self.met_at_ms / 1000),
        }
    }

    pub fn id(&self) -> GameId {
        self.play.game
    }

    pub fn trail(&self) -> &Trail {
        &self.play.trail
    }

    /// Whether the copy with `trail` has all that this one has.
    pub fn leads_to(&self, trail: &Trail) -> bool {
        matches!(self.trail().compare(trail), Relation::Same | Relation::Earlier)
    }

    pub fn opponent(&self) -> &Name {
        &self.play.names[self.play.you.other().index()]
    }

    /// `None` until the game has been seen at a host that states ids.
    pub fn opponent_id(&self) -> Option<PersonId> {
        self.play.people[self.play.you.other().index()]
    }

    pub fn pass(&self) -> Option<Pass> {
        self.pass
    }

    /// The newest first.
    pub fn passes(&self) -> Vec<Pass> {
        self.pass.into_iter().chain(self.older_passes.iter().copied()).collect()
    }

    /// Makes `new` the newest pass.
    pub fn add_pass(&mut self, new: Pass) {
        if self.pass == Some(new) {
            return;
        }
        self.older_passes.retain(|&older| older != new);
        self.older_passes.splice(..0, self.pass.replace(new));
        self.older_passes.truncate(OLDER_PASSES_KEPT);
    }

    /// This copy with `game` as its play. Its place and its passes stay.
    pub fn with_play(&self, game: CarriedGame) -> Self {
        Self { play: game.into(), ..self.clone() }
    }

    /// What a `join` asks for to get to this game.
    pub fn resume(&self, yields: bool) -> Resume {
        let opponent = self.opponent().clone();
        Resume { game: self.id(), opponent, opponent_id: self.opponent_id(), pass: self.pass, yields }
    }

    /// Such as "Bob, 3 to 1, your turn". One's own wins come first.
    pub fn row(&self) -> String {
        let play = &self.play;
        let draws = if play.draws > 0 { format!(", {}", count(play.draws, "draw")) } else { String::new() };
        let turn = if play.result.is_some() && play.result_moves.is_none() {
            "round over"
        } else if Player::after(play.moves.len()) == play.you {
            "your turn"
        } else {
            "their turn"
        };
        let [mine, theirs] = [play.you, play.you.other()].map(|side| play.wins[side.index()]);
        format!("{}, {mine} to {theirs}{draws}, {turn}", self.opponent())
    }
}
