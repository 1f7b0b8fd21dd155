//! The lines of an export, which are JSON, and their check: every round against the rules, and every score against
//! the rounds.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use four_protocol::{HostId, Name, TextLines};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::db::{Entry, Head};
use super::entries;
use super::record::{GameRecord, RoundRecord};
use crate::game::{Game, Round, Score, Seat, Serial, is_date};
use crate::lobby::MAX_TABLES;

pub const FORMAT: u32 = 3;
/// The largest number that JavaScript clients count exactly, and far from overflowing.
const LARGEST_COUNT: u64 = 1 << 53;
/// A host writes less than 4 KiB a line.
pub const LONGEST_LINE: usize = 64 * 1024;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Line {
    Host {
        format: u32,
        id: String,
        /// How many commits the store had seen.
        #[serde(default)]
        sequence: u64,
        /// Its owner has made the host private. Only `four export` states it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        private: bool,
    },
    Table(Box<GameRecord>),
    /// A table's rounds follow it in order, and the last is the current one. Those that the host lacks have no line.
    Round {
        table: String,
        #[serde(flatten)]
        round: RoundRecord,
    },
    /// Shows that the file was not cut short.
    End {
        tables: u64,
        rounds: u64,
    },
}

impl Line {
    pub fn first(head: &Head) -> Self {
        Self::Host { format: FORMAT, id: head.host.to_string(), sequence: head.sequence, private: false }
    }

    pub fn write_to(&self, out: &mut impl Write) -> Result<()> {
        Ok(writeln!(out, "{}", serde_json::to_string(self)?)?)
    }
}

pub fn parse<T: DeserializeOwned>(line: &str) -> Result<T> {
    serde_json::from_str(line).map_err(|cause| {
        // serde counts lines within this one line, which would only confuse.
        anyhow!("this is not a line of an export: {}", cause.to_string().replace(" at line 1 column", " at column"))
    })
}

/// How many commits an export includes, by its first line.
pub fn sequence_of(export: &Path) -> Option<u64> {
    let first = TextLines::new(File::open(export).ok()?, LONGEST_LINE).next()?.ok()?;
    match parse(&first.text).ok()? {
        Line::Host { sequence, .. } => Some(sequence),
        _ => None,
    }
}

pub struct Summary {
    pub host: HostId,
    pub is_private: bool,
    pub tables: usize,
    pub rounds: usize,
}

/// Turns lines into the entries of a store, which are void unless [`Self::finish`] succeeds. Only each table and its
/// latest round stay in memory.
#[derive(Default)]
pub struct Checker {
    host: Option<HostId>,
    is_private: bool,
    tables: Vec<PartialTable>,
    by_name: HashMap<Name, usize>,
    rounds: usize,
    ended: bool,
    line_number: u64,
}

struct PartialTable {
    line_number: u64,
    serial: Serial,
    record: Box<GameRecord>,
    /// The latest round that was read.
    round: Option<Round>,
    /// Of the rounds before that one.
    stored: Score,
}

impl Checker {
    /// Returns the entry of a round once another has followed it.
    pub fn take(&mut self, line_number: u64, line: Line) -> Result<Option<Entry>> {
        ensure!(!self.ended, "there is more after the \"end\" line");
        self.line_number = line_number;
        match (line, &self.host) {
            (Line::Host { format, id, private, .. }, None) => {
                ensure!(
                    format <= FORMAT,
                    "this export is from a newer version of four (format {format}); upgrade four"
                );
                self.is_private = private;
                self.host = Some(id.try_into().map_err(anyhow::Error::msg)?);
            }
            (Line::Host { .. }, Some(_)) | (_, None) => bail!("an export has one \"host\" line, and it comes first"),
            (Line::Table(record), _) => self.add_table(record)?,
            (Line::Round { table, round }, _) => return self.add_round(&table, round.try_into()?),
            (Line::End { tables, rounds }, _) => {
                ensure!(
                    tables == self.tables.len() as u64 && rounds == self.rounds as u64,
                    "the export had {tables} tables and {rounds} rounds, but the file has {} and {}",
                    self.tables.len(),
                    self.rounds
                );
                self.ended = true;
            }
        }
        Ok(None)
    }

    /// Hands `keep` the entry of each game.
    pub fn finish(self, mut keep: impl FnMut(Entry) -> Result<()>) -> Result<Summary> {
        let host = self.host.context("the file is empty")?;
        let last = self.line_number;
        ensure!(self.ended, "line {last}: the file stops here, without its \"end\" line, so it was cut short");
        let summary = Summary { host, is_private: self.is_private, tables: self.tables.len(), rounds: self.rounds };
        for table in self.tables {
            let number = table.line_number;
            let game = table.finish().with_context(|| format!("line {number}"))?;
            keep(entries::game_entry(&game))?;
        }
        Ok(summary)
    }

    fn add_table(&mut self, record: Box<GameRecord>) -> Result<()> {
        ensure!(self.tables.len() < MAX_TABLES, "a host holds at most 100,000 tables");
        let counts = [record.rev, record.total_moves, record.last_played, record.score().results()];
        ensure!(counts.iter().all(|&count| count <= LARGEST_COUNT), "a count is impossibly large");
        // A flaw in the line itself is named at once, and no unchecked text waits in memory.
        let name = record.clone().into_game(0, Round::new(1, Seat::A), Score::default())?.table;
        let place = self.tables.len();
        ensure!(self.by_name.insert(name, place).is_none(), "there is already a table named {:?}", record.name);
        self.tables.push(PartialTable {
            line_number: self.line_number,
            serial: place as Serial + 1,
            record,
            round: None,
            stored: Score::default(),
        });
        Ok(())
    }

    fn add_round(&mut self, table_name: &str, round: Round) -> Result<Option<Entry>> {
        ensure!(round.number <= LARGEST_COUNT, "the round's number is impossibly large");
        let name: Name = table_name.parse()?;
        let place =
            self.by_name.get(&name).with_context(|| format!("no table {table_name:?} comes before this round"))?;
        let table = &mut self.tables[*place];
        let last = table.round.as_ref().map_or(0, |last| last.number);
        ensure!(round.number > last, "expected a round after {last} of {table_name:?}, not round {}", round.number);
        let date = round.result.as_ref().and_then(|result| result.date);
        ensure!(is_date(date), "the result's date is not in seconds since 1970");
        self.rounds += 1;
        let Some(past) = table.round.replace(round) else { return Ok(None) };
        table.stored = table.stored + past.score();
        Ok(Some(entries::round_entry(table.serial, &past)))
    }
}

impl PartialTable {
    /// Checks the table's line against its rounds.
    fn finish(self) -> Result<Game> {
        let Self { serial, record, round, stored, .. } = self;
        let round = round.context("this table has no round")?;
        let (stated, shown) = (record.score(), stored + round.score());
        ensure!(
            stated.without(shown).is_some() && stated.results() <= round.number,
            "the table states wins {:?} and {} draws, but its rounds give {:?} and {}",
            stated.wins.0,
            stated.draws,
            shown.wins.0,
            shown.draws
        );
        let game = record.into_game(serial, round, stored)?;
        // Past rounds may have been handed in by a player, so only the current one says anything about the moves.
        let discs = game.round.discs() as u64;
        ensure!(
            game.total_moves >= discs,
            "total_moves is {}, but the last round holds {discs} discs",
            game.total_moves
        );
        ensure!(game.is_full() || !game.is_played(), "the game was played although a seat was never taken");
        for (seat, holder) in game.holders() {
            let is_only_theirs = |&device| game.seat_of(device) == Some(seat);
            ensure!(holder.devices().iter().all(is_only_theirs), "both seats have the same secret");
        }
        if let Some(match_score) = game.match_score {
            ensure!(game.earlier.without(match_score.earlier).is_some(), "the match has more results than the table");
            ensure!(match_score.winner_at(match_score.earlier).is_none(), "the match was over before the last round");
        }
        Ok(game)
    }
}
