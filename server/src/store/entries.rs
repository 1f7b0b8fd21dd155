//! The keys and values that sled holds.
//!
//! A value is its version and then postcard, which is positional: a new field needs a new version.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::db::Entry;
use super::record::{GameRecord, RoundRecord};
use crate::game::{BySeat, Game, Round, Save, Score, Serial};

pub const GAME_PREFIX: &[u8] = b"g";
/// The first key after those of the games.
pub const AFTER_GAMES: &[u8] = b"h";
const ROUND_PREFIX: &[u8] = b"p";
const VERSION: u8 = 3;
const USUAL_BYTES: usize = 400;
/// The most that an entry takes, with its key.
pub const LARGEST_GAME: usize = 2400;
pub const LARGEST_ROUND: usize = 200;

#[derive(Debug, thiserror::Error)]
#[error("a newer version of four wrote some of its records (version {0}; this one reads up to {VERSION})")]
pub struct NewerRecord(u8);

/// A game is stored with its current round, so that a move rewrites one entry.
#[derive(Serialize, Deserialize)]
pub struct GameValue {
    pub game: GameRecord,
    pub round: RoundRecord,
    /// What its past rounds in this store add up to, so that opening need not read them.
    stored_wins: [u64; 2],
    stored_draws: u64,
}

pub fn of_save(save: &Save) -> impl Iterator<Item = Entry> {
    let rounds = save.rounds.iter().map(|(serial, round)| round_entry(*serial, round));
    save.games.iter().map(game_entry).chain(rounds)
}

pub fn game_entry(game: &Game) -> Entry {
    let Score { wins: BySeat(stored_wins), draws: stored_draws } = game.stored;
    let value = GameValue { game: game.into(), round: (&game.round).into(), stored_wins, stored_draws };
    ([GAME_PREFIX, &game.serial.to_be_bytes()].concat(), encode(&value))
}

pub fn round_entry(serial: Serial, round: &Round) -> Entry {
    (round_key(serial, round.number), encode(&RoundRecord::from(round)))
}

/// One game's past rounds lie together and in order.
pub fn round_key(serial: Serial, number: u64) -> Vec<u8> {
    [ROUND_PREFIX, &serial.to_be_bytes(), &number.to_be_bytes()].concat()
}

pub fn serial_of(game_key: &[u8]) -> Result<Serial> {
    let serial = game_key.strip_prefix(GAME_PREFIX).and_then(|rest| rest.try_into().ok());
    Ok(Serial::from_be_bytes(serial.context("a game's key is unreadable")?))
}

fn encode(record: &impl Serialize) -> Option<Vec<u8>> {
    let mut value = Vec::with_capacity(USUAL_BYTES);
    value.push(VERSION);
    Some(postcard::to_extend(record, value).expect("records are plain data"))
}

pub fn decode<T: DeserializeOwned>(value: &[u8]) -> Result<T> {
    match value {
        [VERSION, body @ ..] => Ok(postcard::from_bytes(body)?),
        [version, ..] if *version > VERSION => Err(NewerRecord(*version).into()),
        _ => bail!("a record is unreadable"),
    }
}

pub fn decode_game(key: &[u8], value: &[u8]) -> Result<Game> {
    let GameValue { game, round, stored_wins, stored_draws } = decode(value)?;
    game.into_game(serial_of(key)?, round.try_into()?, Score { wins: BySeat(stored_wins), draws: stored_draws })
}

pub fn decode_round(value: &[u8]) -> Result<Round> {
    decode::<RoundRecord>(value)?.try_into()
}
