//! Games and rounds as plain data: postcard in sled, JSON in exports.
//!
//! These types hold no type of the protocol or the game, so that a change there cannot alter what is on a disk.
//! Pairs are by seat.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use four_protocol::{BestOf, Computer, Level, Player, Reason, Step, TimeControl, Trail};
use serde::{Deserialize, Serialize};

use crate::game::{BySeat, Device, Finish, Game, GameClock, Holder, Lock, MatchScore, Round, Score, Seat, Serial};

/// All of a game but its rounds. Its wins and draws include the current round's result.
#[derive(Clone, Serialize, Deserialize)]
pub struct GameRecord {
    /// The table's.
    pub name: String,
    pub seats: [Option<SeatRecord>; 2],
    pub rev: u64,
    pub total_moves: u64,
    pub draws: u64,
    pub hints: bool,
    pub last_played: u64,
    pub game: String,
    pub trail: Vec<(u32, u32)>,
    #[serde(rename = "match")]
    pub match_score: Option<MatchRecord>,
    pub clock: Option<ClockRecord>,
    pub colours_swapped: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SeatRecord {
    pub name: String,
    pub person: String,
    pub is_id_made: bool,
    /// The newest device.
    pub secret_sha256: Option<String>,
    /// The other devices, the oldest first.
    pub older_sha256: Vec<String>,
    /// What opens a seat in place of devices.
    pub lock: Option<LockRecord>,
    pub wins: u64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LockRecord {
    Pass,
    Name,
    /// `level` is null for auto, and `strength` in hundredths of a level.
    Computer {
        level: Option<u8>,
        strength: u16,
    },
}

/// The match's rounds before the current one.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchRecord {
    pub best_of: u8,
    pub wins: [u64; 2],
    pub draws: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ClockRecord {
    pub seconds: u32,
    pub increment: u32,
    pub left_ms: [u32; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RoundRecord {
    pub number: u64,
    /// The second seat is Player 1.
    pub swapped: bool,
    pub moves: String,
    pub result: Option<ResultRecord>,
    #[serde(default)]
    pub is_final: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ResultRecord {
    pub id: String,
    pub finishes: u32,
    pub winner: Option<u8>,
    pub reason: ReasonRecord,
    pub moves: String,
    pub date: Option<u64>,
    pub step: Option<(u32, u32)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReasonRecord {
    Line,
    Full,
    Resigned,
    Time,
}

impl From<&Game> for GameRecord {
    fn from(game: &Game) -> Self {
        let score = game.score();
        Self {
            name: game.table.to_string(),
            seats: Seat::BOTH.map(|seat| Some(SeatRecord::of(game.seats[seat].as_ref()?, score.wins[seat]))),
            rev: game.rev,
            total_moves: game.total_moves,
            draws: score.draws,
            hints: game.hints,
            last_played: game.last_played,
            game: game.id.to_string(),
            trail: game.trail.steps().iter().map(|&Step(sitting, count)| (sitting, count)).collect(),
            match_score: game.match_score.map(MatchRecord::from),
            clock: game.clock.map(ClockRecord::from),
            colours_swapped: game.colours_swapped,
        }
    }
}

impl GameRecord {
    pub fn score(&self) -> Score {
        let wins = self.seats.each_ref().map(|seat| seat.as_ref().map_or(0, |seat| seat.wins));
        Score { wins: BySeat(wins), draws: self.draws }
    }

    /// `stored` is what the past rounds at this host add up to.
    pub fn into_game(self, serial: Serial, round: Round, stored: Score) -> Result<Game> {
        let score = self.score();
        let Self { rev, total_moves, hints, last_played, colours_swapped, .. } = self;
        let [first, second] = self.seats.map(|seat| seat.map(Holder::try_from).transpose());
        let steps: Vec<Step> = self.trail.into_iter().map(|(sitting, count)| Step(sitting, count)).collect();
        Ok(Game {
            serial,
            id: self.game.parse().map_err(anyhow::Error::msg).context("in game")?,
            table: self.name.parse()?,
            seats: BySeat([first?, second?]),
            earlier: score.without(round.score()).context("the score leaves out the last round's result")?,
            stored,
            round,
            rev,
            total_moves,
            hints,
            last_played,
            trail: Trail::try_from(steps).map_err(anyhow::Error::msg)?,
            match_score: self.match_score.map(MatchScore::try_from).transpose()?,
            clock: self.clock.map(GameClock::try_from).transpose()?,
            colours_swapped,
        })
    }
}

impl SeatRecord {
    fn of(holder: &Holder, wins: u64) -> Self {
        let mut devices: Vec<String> = holder.devices().iter().map(|device| hex::encode(device.0)).collect();
        Self {
            name: holder.name.to_string(),
            person: holder.person.to_string(),
            is_id_made: holder.is_id_made,
            secret_sha256: devices.pop(),
            older_sha256: devices,
            lock: match holder.lock {
                Lock::Devices(_) => None,
                Lock::Pass => Some(LockRecord::Pass),
                Lock::Name => Some(LockRecord::Name),
                Lock::Computer(Computer { level, strength }) => {
                    Some(LockRecord::Computer { level: level.number(), strength: strength.hundredths() })
                }
            },
            wins,
        }
    }
}

pub fn device_of(hash: &str) -> Result<Device> {
    hex::FromHex::from_hex(hash).map(Device).map_err(|_| anyhow!("the hash of a secret must be 64 hexadecimal digits"))
}

impl TryFrom<SeatRecord> for Holder {
    type Error = anyhow::Error;

    fn try_from(record: SeatRecord) -> Result<Self> {
        let hashes = record.older_sha256.iter().chain(&record.secret_sha256);
        let devices: Vec<Device> = hashes.map(|hash| device_of(hash)).collect::<Result<_>>()?;
        ensure!(devices.len() <= Self::MOST_DEVICES, "a seat has at most {} devices", Self::MOST_DEVICES);
        ensure!(devices.is_empty() || record.lock.is_none(), "a seat with a lock has no secret");
        let lock = match record.lock {
            None => Lock::Devices(devices),
            Some(LockRecord::Pass) => Lock::Pass,
            Some(LockRecord::Name) => Lock::Name,
            Some(LockRecord::Computer { level, strength }) => {
                let level =
                    level.map_or(Some(Level::AUTO), Level::new).context("the computer's level must be 0 to 5")?;
                Lock::Computer(Computer { level, strength: strength.into() })
            }
        };
        let person = record.person.parse().map_err(anyhow::Error::msg).context("in person")?;
        Ok(Self { person, is_id_made: record.is_id_made, name: record.name.parse()?, lock })
    }
}

impl From<MatchScore> for MatchRecord {
    fn from(MatchScore { best_of, earlier }: MatchScore) -> Self {
        Self { best_of: best_of.number(), wins: earlier.wins.0, draws: earlier.draws }
    }
}

impl TryFrom<MatchRecord> for MatchScore {
    type Error = anyhow::Error;

    fn try_from(record: MatchRecord) -> Result<Self> {
        let best_of = BestOf::try_from(record.best_of).map_err(anyhow::Error::msg)?;
        Ok(Self { best_of, earlier: Score { wins: BySeat(record.wins), draws: record.draws } })
    }
}

impl From<GameClock> for ClockRecord {
    fn from(GameClock { control, left }: GameClock) -> Self {
        let left_ms = left.0.map(|left| u32::try_from(left.as_millis()).unwrap_or(u32::MAX));
        Self { seconds: control.seconds(), increment: control.increment(), left_ms }
    }
}

impl TryFrom<ClockRecord> for GameClock {
    type Error = anyhow::Error;

    fn try_from(record: ClockRecord) -> Result<Self> {
        let control = TimeControl::new(record.seconds, record.increment);
        let control = control.context("a clock has 5 to 7,200 seconds, and an increment of 0 to 180")?;
        Ok(Self { control, left: BySeat(record.left_ms.map(|left| Duration::from_millis(left.into()))) })
    }
}

impl RoundRecord {
    /// As [`Round::score`], without the cost of a replay.
    pub fn score(&self) -> Score {
        match self.result.as_ref().map(|result| result.winner) {
            None => Score::default(),
            Some(None) => Score { draws: 1, ..Score::default() },
            Some(Some(side)) => Score::one_win(if (side == 1) == self.swapped { Seat::B } else { Seat::A }),
        }
    }
}

impl From<&Round> for RoundRecord {
    fn from(round: &Round) -> Self {
        let (moves, result) = (round.board.moves().to_string(), round.result.as_ref().map(ResultRecord::from));
        Self { number: round.number, swapped: round.starter == Seat::B, moves, result, is_final: round.is_final }
    }
}

impl TryFrom<RoundRecord> for Round {
    type Error = anyhow::Error;

    /// Replays the round and its result through the rules.
    fn try_from(record: RoundRecord) -> Result<Self> {
        let result = record.result.map(Finish::try_from).transpose().context("in the result")?;
        let starter = if record.swapped { Seat::B } else { Seat::A };
        let round = Self::replay(record.number, starter, &record.moves.parse()?, result)?;
        Ok(Self { is_final: record.is_final, ..round })
    }
}

impl From<&Finish> for ResultRecord {
    fn from(finish: &Finish) -> Self {
        Self {
            id: finish.id.to_string(),
            finishes: finish.finishes,
            winner: finish.winner.map(Player::number),
            reason: match finish.reason {
                Reason::Line => ReasonRecord::Line,
                Reason::Full => ReasonRecord::Full,
                Reason::Resigned => ReasonRecord::Resigned,
                Reason::Time => ReasonRecord::Time,
            },
            moves: finish.moves.to_string(),
            date: finish.date,
            step: finish.step.map(|Step(sitting, count)| (sitting, count)),
        }
    }
}

impl TryFrom<ResultRecord> for Finish {
    type Error = anyhow::Error;

    fn try_from(record: ResultRecord) -> Result<Self> {
        Ok(Self {
            id: record.id.parse().map_err(anyhow::Error::msg)?,
            finishes: record.finishes,
            winner: record.winner.map(Player::try_from).transpose().map_err(anyhow::Error::msg)?,
            reason: match record.reason {
                ReasonRecord::Line => Reason::Line,
                ReasonRecord::Full => Reason::Full,
                ReasonRecord::Resigned => Reason::Resigned,
                ReasonRecord::Time => Reason::Time,
            },
            moves: record.moves.parse()?,
            date: record.date,
            step: record.step.map(|(sitting, count)| Step(sitting, count)),
        })
    }
}
