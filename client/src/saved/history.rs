//! The rounds that this player has finished, one JSON object a line. Lines are only ever appended.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use four_protocol::{Cell, HostId, Moves, Name, Player, Reason, State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Saved, read_text};
use crate::app::words;

const FILE: &str = "history.jsonl";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastRound {
    date: Timestamp,
    host: HostId,
    table: Name,
    round: u64,
    rev: u64,
    players: [Name; 2],
    winner: Option<Player>,
    reason: Reason,
    pub(crate) moves: Moves,
    /// Saved, because a client cannot work it out.
    pub(crate) winning: Vec<Cell>,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct History {
    /// The oldest first.
    pub rounds: Vec<PastRound>,
    /// Says which lines had to be skipped, if any.
    pub warning: Option<String>,
}

impl PastRound {
    /// `None` unless the round is over and the viewer played in it.
    pub(crate) fn of(host: &HostId, state: &State) -> Option<Self> {
        let result = state.result.filter(|_| state.is_over() && state.you.is_some())?;
        Some(Self {
            date: Timestamp::from_second(Timestamp::now().as_second()).ok()?,
            host: host.clone(),
            table: state.table.clone(),
            round: state.round,
            rev: state.rev,
            players: [state.seat(Player::ONE)?.name.clone(), state.seat(Player::TWO)?.name.clone()],
            winner: result.winner,
            reason: result.reason,
            moves: state.moves.clone(),
            winning: state.winning.clone(),
        })
    }

    /// In the local time zone.
    pub fn date(&self) -> String {
        self.date.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// Who played, and how it ended.
    pub fn summary(&self) -> String {
        let names = self.names();
        let name = |player: Player| &names[player.index()];
        let result = match (self.winner, self.reason) {
            (Some(winner), Reason::Resigned) => format!("{} won, {} resigned", name(winner), name(winner.other())),
            (Some(winner), _) => format!("{} won", name(winner)),
            (None, _) => "draw".into(),
        };
        format!("{}: {result}", names.join(" v "))
    }

    pub(crate) fn names(&self) -> [String; 2] {
        words::distinct(self.players.each_ref().map(|name| &**name))
    }

    pub fn moves(&self) -> &Moves {
        &self.moves
    }
}

/// Takes no lock, so it works beside a running host or client.
pub fn read_history(data: &Path) -> Result<History> {
    Saved::open(data)?.history()
}

impl Saved {
    pub fn record(&self, round: &PastRound) -> Result<()> {
        let _lock = self.lock()?;
        let append = || -> io::Result<()> {
            let mut file = File::options().create(true).append(true).open(self.path.join(FILE))?;
            // The newline comes first, so that a line which a crash or an editor left unfinished spoils no other.
            file.write_all(format!("\n{}", serde_json::to_string(round)?).as_bytes())?;
            file.sync_data()
        };
        append().map_err(|cause| self.unwritable(&cause))
    }

    /// A round that finished twice counts as it finished last; one that was only seen again keeps its first date.
    pub fn history(&self) -> Result<History> {
        let path = self.path.join(FILE);
        let text = read_text(&path)?.unwrap_or_default();
        let (mut latest, mut unreadable) = (HashMap::new(), Vec::new());
        for (number, line) in
            (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])).filter(|(_, line)| !line.trim().is_empty())
        {
            let Ok(round) = serde_json::from_str::<PastRound>(line) else {
                unreadable.push(number);
                continue;
            };
            let key = (round.host.clone(), round.table.clone(), round.round);
            if latest
                .get(&key)
                .is_none_or(|(_, seen): &(u64, PastRound)| (seen.rev, &seen.moves) != (round.rev, &round.moves))
            {
                latest.insert(key, (number, round));
            }
        }
        let mut rounds: Vec<_> = latest.into_values().collect();
        rounds.sort_by_key(|&(line, _)| line);
        let warning = unreadable.first().map(|first| {
            format!("Skipped {} unreadable line(s) of {}; the first is line {first}.", unreadable.len(), path.display())
        });
        Ok(History { rounds: rounds.into_iter().map(|(_, round)| round).collect(), warning })
    }
}
