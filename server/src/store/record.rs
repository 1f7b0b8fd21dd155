//! Format 1 of tables and rounds: postcard in sled, JSON in exports.
//!
//! These types use no protocol type, so that a change there cannot alter what is on a disk. postcard is positional:
//! a new field or variant order is a new format.

use anyhow::{Context, Result, anyhow, ensure};
use four_protocol::{Moves, Name, Player, Reason};
use four_rules::Board;
use serde::{Deserialize, Serialize};

use super::db::Entry;
use crate::table::{Finish, Game, Round, Seat, SecretHash};

pub const TABLE_PREFIX: &[u8] = b"t";
/// The largest number that JavaScript clients count exactly, and far from overflowing.
const LARGEST_COUNT: u64 = 1 << 53;

#[derive(Serialize, Deserialize)]
pub struct TableRecord {
    pub name: String,
    pub seats: [Option<SeatRecord>; 2],
    pub rev: u64,
    pub total_moves: u64,
    pub draws: u64,
    pub hints: bool,
    pub last_played: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SeatRecord {
    pub name: String,
    pub secret_sha256: Option<String>,
    pub wins: u64,
}

#[derive(Serialize, Deserialize)]
pub struct RoundRecord {
    pub number: u64,
    pub swapped: bool,
    pub moves: String,
    pub result: Option<ResultRecord>,
}

#[derive(Serialize, Deserialize)]
pub struct ResultRecord {
    pub winner: Option<u8>,
    pub reason: ReasonRecord,
    pub moves: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReasonRecord {
    Line,
    Full,
    Resigned,
}

/// A table is stored with its current round, so that a move rewrites one entry.
pub type StoredTable = (TableRecord, RoundRecord);

fn encode(record: &impl Serialize) -> Option<Vec<u8>> {
    Some(postcard::to_stdvec(record).expect("records are plain data"))
}

pub fn table_entry(game: &Game) -> Entry {
    ([TABLE_PREFIX, game.name.as_bytes()].concat(), encode(&(TableRecord::from(game), RoundRecord::from(&game.round))))
}

pub fn round_entry(table: &Name, round: &Round) -> Entry {
    (round_key(table, round.number), encode(&RoundRecord::from(round)))
}

/// No name holds a zero byte, so one table's rounds lie together and in order.
pub fn round_key(table: &str, number: u64) -> Vec<u8> {
    [b"r", table.as_bytes(), &[0], &number.to_be_bytes()].concat()
}

pub fn decode_game(value: &[u8]) -> Result<Game> {
    let (table, round): StoredTable = postcard::from_bytes(value)?;
    table.into_game(round.try_into()?)
}

impl From<&Game> for TableRecord {
    fn from(game: &Game) -> Self {
        let seat = |seat: &Seat| SeatRecord {
            name: seat.name.to_string(),
            secret_sha256: seat.holder.map(|hash| hex::encode(hash.0)),
            wins: seat.wins,
        };
        let &Game { rev, total_moves, draws, hints, last_played, .. } = game;
        let seats = game.seats.each_ref().map(|chair| chair.as_ref().map(seat));
        Self { name: game.name.to_string(), seats, rev, total_moves, draws, hints, last_played }
    }
}

impl TableRecord {
    pub fn into_game(self, round: Round) -> Result<Game> {
        let Self { name, seats: [first, second], rev, total_moves, draws, hints, last_played } = self;
        ensure!(rev.max(total_moves).max(last_played) <= LARGEST_COUNT, "a count is impossibly large");
        let seats = [first.map(Seat::try_from).transpose()?, second.map(Seat::try_from).transpose()?];
        let game = Game { name: name.parse()?, seats, round, rev, total_moves, draws, hints, last_played };
        ensure!(game.holder(0).is_none() || game.holder(0) != game.holder(1), "both seats have the same secret");
        Ok(game)
    }
}

impl TryFrom<SeatRecord> for Seat {
    type Error = anyhow::Error;

    fn try_from(record: SeatRecord) -> Result<Self> {
        let holder = record.secret_sha256.map(|text| hex::FromHex::from_hex(text).map(SecretHash)).transpose();
        let holder = holder.map_err(|_| anyhow!("secret_sha256 must be 64 hexadecimal digits"))?;
        Ok(Self { name: record.name.parse()?, holder, wins: record.wins })
    }
}

impl From<&Round> for RoundRecord {
    fn from(round: &Round) -> Self {
        let result = round.result.as_ref().map(|finish| ResultRecord {
            winner: finish.winner.map(Player::number),
            reason: match finish.reason {
                Reason::Resigned => ReasonRecord::Resigned,
                Reason::Full => ReasonRecord::Full,
                _ => ReasonRecord::Line,
            },
            moves: finish.moves.to_string(),
        });
        Self { number: round.number, swapped: round.swapped, moves: round.board.moves().to_string(), result }
    }
}

fn replay(moves: &str) -> Result<Board> {
    Ok(Board::replay(&moves.parse::<Moves>()?)?)
}

impl TryFrom<RoundRecord> for Round {
    type Error = anyhow::Error;

    /// Replays the round and its result through the rules.
    fn try_from(record: RoundRecord) -> Result<Self> {
        let board = replay(&record.moves)?;
        let result = record.result.map(|result| result.into_finish(&board)).transpose()?;
        let shown = Finish::of(&board);
        ensure!(shown.is_none() || shown == result, "the moves end the round, but not with the recorded result");
        Ok(Self { number: record.number, swapped: record.swapped, board, result })
    }
}

impl ResultRecord {
    fn into_finish(self, current: &Board) -> Result<Finish> {
        let board = replay(&self.moves).context("in the result")?;
        let winner = self.winner.map(Player::try_from).transpose().map_err(anyhow::Error::msg)?;
        let reason = match self.reason {
            ReasonRecord::Line => Reason::Line,
            ReasonRecord::Full => Reason::Full,
            ReasonRecord::Resigned => Reason::Resigned,
        };
        let finish = Finish { winner, reason, moves: board.moves().clone() };
        let possible = match reason {
            Reason::Resigned => winner.is_some() && board == *current && board.outcome().is_none(),
            _ => Finish::of(&board).as_ref() == Some(&finish),
        };
        ensure!(possible, "the result does not follow from its moves");
        Ok(finish)
    }
}
