//! The export format: JSON Lines.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow};
use four_protocol::TextLines;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::head::Head;
use super::record::{GameRecord, RoundRecord};

pub const FORMAT: u32 = 3;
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
        Self::Host { format: FORMAT, id: head.host.to_string(), sequence: head.sequence }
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
