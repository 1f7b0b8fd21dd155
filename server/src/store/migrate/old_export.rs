//! The lines of an older export, and how they become today's.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use four_protocol::{GameId, PersonId, ResultId, Secret, digest_of};
use serde::Deserialize;

use crate::game::Device;
use crate::store::export_format::{self, FORMAT, Line};
use crate::store::record::{
    self, ClockRecord, GameRecord, LockRecord, MatchRecord, ReasonRecord, ResultRecord, RoundRecord, SeatRecord,
};

/// The computer was a client, with this secret and a name such as `Computer (Club)`.
const COMPUTER_SECRET: [u8; 16] = *b"the computer....";
const LEVEL_TITLES: [&str; 5] = ["Beginner", "Casual", "Club", "Expert", "Perfect"];

#[derive(Deserialize)]
pub struct OldTable {
    pub name: String,
    seats: [Option<OldSeat>; 2],
    rev: u64,
    total_moves: u64,
    draws: u64,
    hints: bool,
    last_played: u64,
}

#[derive(Deserialize)]
struct OldSeat {
    name: String,
    /// `None` in a seat that was freed.
    secret_sha256: Option<String>,
    wins: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Additions {
    game: Option<String>,
    trail: Vec<(u32, u32)>,
    /// The secrets that seats had moved from. They are dropped, and so stay void.
    #[serde(rename = "former_sha256")]
    _former_sha256: [Option<String>; 2],
    #[serde(rename = "match")]
    match_score: Option<MatchRecord>,
    clock: Option<ClockRecord>,
    colours_swapped: bool,
}

#[derive(Deserialize)]
pub struct OldRound {
    pub number: u64,
    swapped: bool,
    moves: String,
    result: Option<OldResult>,
}

#[derive(Deserialize)]
struct OldResult {
    winner: Option<u8>,
    reason: ReasonRecord,
    moves: String,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum OldLine {
    Host {
        format: u32,
        id: String,
    },
    Table {
        #[serde(flatten)]
        table: OldTable,
        #[serde(flatten)]
        additions: Box<Additions>,
    },
    Round {
        table: String,
        #[serde(flatten)]
        round: OldRound,
        /// The result that is given as resigned was a loss on time.
        #[serde(default)]
        on_time: bool,
        #[serde(default)]
        stand_in: bool,
    },
    End {
        tables: u64,
        rounds: u64,
    },
}

/// Reads the lines of an export, in the format that its first line states.
pub struct Reader {
    /// `None` once the file has said that it is in today's format.
    upgrade: Option<Upgrade>,
}

impl Reader {
    pub fn new() -> Self {
        Self { upgrade: Some(Upgrade::new(String::new())) }
    }

    /// Today's lines for one line of the file.
    pub fn read(&mut self, text: &str) -> Result<Vec<Line>> {
        if let Some(upgrade) = &mut self.upgrade {
            match export_format::parse(text)? {
                OldLine::Host { format, id } => self.upgrade = (format < FORMAT).then(|| Upgrade::new(id)),
                line => return upgrade.lines_for(line),
            }
        }
        Ok(vec![export_format::parse(text)?])
    }
}

/// Gives games, people and results their ids. Clients derive the same ones from what they have saved.
#[derive(Default)]
pub struct Upgrade {
    host: String,
    /// For each table, the game that its results are named after.
    games: HashMap<String, GameId>,
    /// For each sitting on a trail, the same.
    sittings: HashMap<u32, GameId>,
    /// A digest of the ending that has taken each id.
    endings: HashMap<ResultId, u64>,
    /// The lines of forks whose original has not come yet. A name that was cut short to fit sorts before its original.
    early_forks: Vec<OldLine>,
    is_in_early_fork: bool,
    stand_ins: u64,
}

impl Upgrade {
    pub fn new(host: String) -> Self {
        Self { host, ..Self::default() }
    }

    pub fn lines_for(&mut self, line: OldLine) -> Result<Vec<Line>> {
        let mut ready = Vec::new();
        match &line {
            OldLine::Table { table, additions } => {
                self.is_in_early_fork = is_kept(&table.name) && self.relative_of(&additions.trail).is_none();
            }
            OldLine::End { .. } => {
                self.is_in_early_fork = false;
                ready.append(&mut self.early_forks);
            }
            OldLine::Host { .. } | OldLine::Round { .. } => {}
        }
        if self.is_in_early_fork {
            self.early_forks.push(line);
        } else {
            ready.push(line);
        }
        ready.into_iter().filter_map(|line| self.line(line).transpose()).collect()
    }

    /// `None` for a line that today's format lacks.
    fn line(&mut self, line: OldLine) -> Result<Option<Line>> {
        Ok(match line {
            OldLine::Host { .. } => None,
            OldLine::Table { table, additions } => Some(self.table(table, *additions)?),
            OldLine::Round { stand_in: true, .. } => {
                self.stand_ins += 1;
                None
            }
            OldLine::Round { table, round, on_time, .. } => Some(self.round(table, round, on_time)?),
            OldLine::End { tables, rounds } => {
                Some(Line::End { tables, rounds: rounds.saturating_sub(self.stand_ins) })
            }
        })
    }

    /// An earlier table's game that shares a sitting with `trail`.
    fn relative_of(&self, trail: &[(u32, u32)]) -> Option<GameId> {
        trail.iter().find_map(|(sitting, _)| self.sittings.get(sitting)).copied()
    }

    fn table(&mut self, table: OldTable, additions: Additions) -> Result<Line> {
        let OldTable { name, seats, rev, total_moves, draws, hints, last_played } = table;
        let Additions { game, mut trail, match_score, clock, colours_swapped, .. } = additions;
        let id = match game {
            Some(id) => id.parse().map_err(anyhow::Error::msg).context("in game")?,
            None => {
                // As format 2 showed such a table to clients, whose copies are compared with it.
                let id = GameId(digest_of(&format!("{} {name}", self.host)));
                trail = vec![(digest_of(&format!("{id} {rev} {total_moves} {last_played}")) as u32, 0)];
                id
            }
        };
        // A game that made way for another copy of itself got a new id. Its earlier rounds were played under the old one.
        let original = if is_kept(&name) { self.relative_of(&trail).unwrap_or(id) } else { id };
        self.sittings.extend(trail.iter().map(|&(sitting, _)| (sitting, original)));
        self.games.insert(name.trim().into(), original);

        let is_played = total_moves > 0 || draws > 0 || seats.iter().flatten().any(|seat| seat.wins > 0);
        let mut records = [None, None];
        for (place, seat) in seats.into_iter().enumerate() {
            records[place] = match seat {
                Some(seat) if is_played || seat.secret_sha256.is_some() => {
                    let if_freed = PersonId(digest_of(&format!("{id} seat {place}")));
                    Some(upgrade_seat(seat, &name, if_freed)?)
                }
                _ => None,
            };
        }
        Ok(Line::Table(Box::new(GameRecord {
            name,
            seats: records,
            rev,
            total_moves,
            draws,
            hints,
            last_played,
            game: id.to_string(),
            trail,
            match_score,
            clock,
            colours_swapped,
        })))
    }

    fn round(&mut self, table: String, round: OldRound, on_time: bool) -> Result<Line> {
        let Some(game) = self.games.get(table.trim()) else { bail!("no table {table:?} comes before this round") };
        let OldRound { number, swapped, moves, result } = round;
        let result = result.map(|OldResult { winner, reason, moves }| {
            let reason = if on_time && matches!(reason, ReasonRecord::Resigned) { ReasonRecord::Time } else { reason };
            let ending = digest_of(&format!("{game} {number} {moves} {} {}", winner.unwrap_or(0), word_for(&reason)));
            let mut id = ResultId(digest_of(&format!("{game} {number}")));
            // Two copies of a game may have ended one round in two ways, and both were played.
            if *self.endings.entry(id).or_insert(ending) != ending {
                id = ResultId(ending);
            }
            ResultRecord { id: id.to_string(), finishes: 1, winner, reason, moves, date: None, step: None }
        });
        Ok(Line::Round { table, round: RoundRecord { number, swapped, moves, result, is_final: false } })
    }
}

/// A game that made way for a carried one went to a table such as `den (kept)` or `den (kept 2)`.
fn is_kept(table: &str) -> bool {
    table.contains(" (kept")
}

fn word_for(reason: &ReasonRecord) -> &'static str {
    match reason {
        ReasonRecord::Line => "line",
        ReasonRecord::Full => "full",
        ReasonRecord::Resigned => "resigned",
        ReasonRecord::Time => "time",
    }
}

fn upgrade_seat(seat: OldSeat, table: &str, if_freed: PersonId) -> Result<SeatRecord> {
    let OldSeat { name, secret_sha256, wins } = seat;
    let device = secret_sha256.as_deref().map(record::device_of).transpose()?;
    let lock = match device {
        None => Some(LockRecord::Name),
        Some(device) if device == Device::of(&Secret::from(COMPUTER_SECRET)) => computer_level(table, &name)
            .map(|level| LockRecord::Computer { level: Some(level), strength: u16::from(level) * 100 }),
        Some(_) => None,
    };
    Ok(SeatRecord {
        name,
        person: device.map_or(if_freed, Device::default_person).to_string(),
        is_id_made: true,
        secret_sha256: if lock.is_some() { None } else { secret_sha256 },
        older_sha256: Vec::new(),
        lock,
        wins,
    })
}

/// The tables of level 2 were `computer-2`, `computer-2-2` and so on.
fn computer_level(table: &str, name: &str) -> Option<u8> {
    let by_table = (1..=5).find(|level| table.starts_with(&format!("computer-{level}")));
    let by_name = (1..).zip(LEVEL_TITLES).find(|(_, title)| name == format!("Computer ({title})"));
    by_table.or(by_name.map(|(level, _)| level))
}

#[cfg(test)]
mod tests {
    use four_protocol::{Computer, Level, Step};

    use super::*;
    use crate::game::{BySeat, Game, Lock, Read, Round, Score, Seat};
    use crate::store::tests::open;
    use crate::store::{Part, import};

    /// Each game of a sample export, with all its rounds.
    fn imported(file: &str) -> HashMap<String, (Game, Vec<Round>)> {
        let data = tempfile::tempdir().unwrap();
        let file = std::fs::File::open(format!("{}/../tests/data/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        import(data.path(), Part::Host, file, false).unwrap();
        let (mut store, games) = open(&data);
        let with_rounds = |game: Game| {
            let mut rounds = store.read(&Read { game: game.serial, numbers: (1..10).collect() }).unwrap();
            rounds.push(game.round.clone());
            (game.table.to_string(), (game, rounds))
        };
        games.into_iter().map(with_rounds).collect()
    }

    fn lock(game: &Game, seat: Seat) -> &Lock {
        &game.seats[seat].as_ref().unwrap().lock
    }

    #[test]
    fn a_game_of_format_1_has_the_id_and_the_trail_that_format_2_showed() {
        let games = imported("format-1/host.jsonl");
        for (table, id, sitting) in
            [("den", 0xbe37_7dc7_9e65_d061, 3_745_727_005), ("Den", 0xd382_51b6_a1e3_f85a, 2_241_044_596)]
        {
            let game = &games[table].0;
            assert_eq!((game.id, game.trail.steps()), (GameId(id), &[Step(sitting, 0)][..]));
        }
    }

    #[test]
    fn invented_rounds_go_and_their_score_stays() {
        let (den, rounds) = &imported("format-2/host.jsonl")["den"];
        assert_eq!(rounds.iter().map(|round| round.number).collect::<Vec<_>>(), [1, 4, 5, 6]);
        assert_eq!(den.earlier, Score { wins: BySeat([3, 1]), draws: 1 });
        assert_eq!(den.stored, Score { wins: BySeat([3, 0]), draws: 0 });
    }

    #[test]
    fn a_seat_keeps_only_its_present_secret() {
        let porch = &imported("format-2/host.jsonl")["porch"].0;
        let device = Device::of(&Secret::try_from("cf0c18da5946c317b10e382f80d96d6d".to_string()).unwrap());
        let kim = porch.seats[Seat::A].as_ref().unwrap();
        assert_eq!((kim.person, kim.is_id_made, kim.devices()), (device.default_person(), true, &[device][..]));
    }

    #[test]
    fn a_freed_seat_waits_for_its_name_only_where_something_was_played() {
        let games = imported("format-2/forks-host.jsonl");
        assert_eq!((lock(&games["porch"].0, Seat::A), games["porch"].0.score().wins.0), (&Lock::Name, [1, 0]));
        assert_eq!(games["shed"].0.seats.0.each_ref().map(Option::is_some), [false, true]);
    }

    #[test]
    fn the_computer_keeps_its_seat_and_level() {
        for file in ["format-1/solo.jsonl", "format-2/solo.jsonl"] {
            assert_eq!(
                lock(&imported(file)["computer-3"].0, Seat::B),
                &Lock::Computer(Computer::new(Level::new(3).unwrap()))
            );
        }
        assert_eq!(computer_level("computer-2-4", "Computer"), Some(2));
        assert_eq!(computer_level("den", "Computer (Perfect)"), Some(5));
    }

    #[test]
    fn a_fork_has_the_result_ids_of_its_original_but_for_a_round_that_ended_otherwise() {
        let games = imported("format-2/forks-host.jsonl");
        let ids = |table: &str| -> Vec<u64> {
            games[table].1.iter().map(|round| round.result.as_ref().unwrap().id.0).collect()
        };
        let original = games["den"].0.id;
        let named = |rest: &str| digest_of(&format!("{original} {rest}"));
        assert_ne!(games["den (kept)"].0.id, original);
        assert_eq!(ids("den"), [named("2")]);
        assert_eq!(ids("den (kept)"), [named("1"), named("2 1212121 1 line"), named("3")]);
    }
}
