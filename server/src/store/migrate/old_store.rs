//! The records of an older store, read as the lines of an export.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::old_export::{Additions, OldLine, OldRound, OldTable, Upgrade};
use crate::store::db::Db;
use crate::store::entries::GAME_PREFIX;
use crate::store::export_format::Line;

const TABLE_PREFIX: &[u8] = b"t";

/// A table's value in sled.
#[derive(Deserialize)]
struct StoredTable {
    table: OldTable,
    additions: Additions,
    round: OldRound,
    on_time: bool,
    /// What its past rounds are stored under, where that is not its name.
    shelf: Option<String>,
}

#[derive(Deserialize)]
enum StoredRounds {
    Played {
        round: OldRound,
        on_time: bool,
    },
    /// The score that follows is in the table's as well.
    Elsewhere,
}

pub fn holds_older_records(db: &Db) -> Result<bool> {
    db.has_key_under(TABLE_PREFIX)
}

/// The export of a store that [`holds_older_records`].
pub fn each_line(db: &Db, mut take: impl FnMut(Line) -> Result<()>) -> Result<()> {
    ensure!(!db.has_key_under(GAME_PREFIX)?, "two versions of four have written to it in turn");
    let mut upgrade = Upgrade::new(db.head().host.to_string());
    let (mut tables, mut rounds) = (0, 0);
    take(Line::first(db.head()))?;
    let mut take_old = |line| upgrade.lines_for(line)?.into_iter().try_for_each(&mut take);
    db.each_between(TABLE_PREFIX, b"u", |_, value| {
        let StoredTable { table, additions, round: current, on_time, shelf } = decode_table(value)?;
        let name = table.name.clone();
        let shelf = shelf.unwrap_or_else(|| name.clone());
        let [first, end] =
            [1, current.number].map(|number| [b"r", shelf.as_bytes(), &[0], &number.to_be_bytes()].concat());
        tables += 1;
        take_old(OldLine::Table { table, additions: additions.into() })?;
        let mut take_round = |round, on_time| {
            rounds += 1;
            take_old(OldLine::Round { table: name.clone(), round, on_time, stand_in: false })
        };
        db.each_between(&first, &end, |_, value| match decode_rounds(value)? {
            StoredRounds::Played { round, on_time } => take_round(round, on_time),
            StoredRounds::Elsewhere => Ok(()),
        })?;
        take_round(current, on_time)
    })?;
    take_old(OldLine::End { tables, rounds })
}

/// A value of format 2 starts with a zero and its version. One of format 1 never starts with a zero.
fn decode_table(value: &[u8]) -> Result<StoredTable> {
    if let [0, 2, body @ ..] = value {
        return Ok(postcard::from_bytes(body)?);
    }
    let (table, round) = postcard::from_bytes(value)?;
    Ok(StoredTable { table, additions: Additions::default(), round, on_time: false, shelf: None })
}

fn decode_rounds(value: &[u8]) -> Result<StoredRounds> {
    if let [0, 2, body @ ..] = value {
        return Ok(postcard::from_bytes(body)?);
    }
    Ok(StoredRounds::Played { round: postcard::from_bytes(value)?, on_time: false })
}
