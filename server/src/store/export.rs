//! Walks a store line by line.
//!
//! Commits may come between two lines of a backup. A game is read together with its current round, and past rounds
//! and tables' names seldom change. A backup that such a change has torn is given up.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, ensure};

use super::db::Db;
use super::entries::{self, GAME_PREFIX, GameValue};
use super::export_format::Line;
use super::migrate;
use super::record::RoundRecord;
use crate::game::Score;

#[derive(Default)]
pub struct Exporter {
    /// The key of the last game; `None` before the first line.
    cursor: Option<Vec<u8>>,
    game: Option<OpenGame>,
    tables: HashSet<String>,
    rounds: u64,
    /// The lines so far contradict each other.
    is_torn: bool,
}

struct OpenGame {
    table: String,
    /// The key of the last past round that was read.
    cursor: Vec<u8>,
    /// The key that the current round will have.
    end: Vec<u8>,
    current: RoundRecord,
    /// What its score leaves for the past rounds that are still to come.
    unspent: Option<Score>,
}

/// For a store that takes no commit meanwhile.
pub fn each_line(db: &Db, mut take: impl FnMut(Line) -> Result<()>) -> Result<()> {
    if migrate::holds_older_records(db)? {
        return migrate::each_line(db, take);
    }
    let mut export = Exporter::default();
    loop {
        match export.next_line(db)? {
            last @ Line::End { .. } => return take(last),
            line => take(line)?,
        }
    }
}

pub fn write_all(db: &Db, out: &mut impl Write) -> Result<()> {
    each_line(db, |line| line.write_to(out))?;
    Ok(out.flush()?)
}

impl Exporter {
    /// Says whether that was the last line.
    pub fn write_line(&mut self, db: &Db, out: &mut impl Write) -> Result<bool> {
        let line = self.next_line(db)?;
        ensure!(!self.is_torn, "a game was carried here meanwhile");
        line.write_to(out)?;
        Ok(matches!(line, Line::End { .. }))
    }

    fn next_line(&mut self, db: &Db) -> Result<Line> {
        let Some(cursor) = &self.cursor else {
            self.cursor = Some(GAME_PREFIX.into());
            return Ok(Line::first(db.head()));
        };
        if let Some(mut game) = self.game.take() {
            self.rounds += 1;
            let Some((key, value)) = db.after(&game.cursor)?.filter(|(key, _)| **key < *game.end) else {
                return Ok(Line::Round { table: game.table, round: game.current });
            };
            let round: RoundRecord = entries::decode(&value)?;
            game.unspent = game.unspent.and_then(|unspent| unspent.without(round.score()));
            self.is_torn |= game.unspent.is_none();
            let line = Line::Round { table: game.table.clone(), round };
            game.cursor = key.to_vec();
            self.game = Some(game);
            return Ok(line);
        }
        let Some((key, value)) = db.after(cursor)?.filter(|(key, _)| key.starts_with(GAME_PREFIX)) else {
            return Ok(Line::End { tables: self.tables.len() as u64, rounds: self.rounds });
        };
        let GameValue { game, round, .. } = entries::decode(&value)?;
        self.is_torn |= !self.tables.insert(game.name.clone());
        let unspent = game.score().without(round.score());
        let serial = entries::serial_of(&key)?;
        let [cursor, end] = [0, round.number].map(|number| entries::round_key(serial, number));
        self.cursor = Some(key.to_vec());
        self.game = Some(OpenGame { table: game.name.clone(), cursor, end, current: round, unspent });
        Ok(Line::Table(Box::new(game)))
    }
}
