//! Reads the folders of formats 1 and 2, which both say `1` in their `format` file and name people only by name.
//!
//! The old files are left as they are until the new ones and then `format` are on the disk. All ids come out the same
//! each time, and every write merges, so an upgrade that was cut short is simply made again.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use four_protocol::{
    CarriedGame, Cell, GameId, HostId, Moves, Name, PersonId, Player, Reason, ResultId, RoundResult, Trail, digest_of,
};
use jiff::Timestamp;
use serde::Deserialize;

use super::folder::{FORMAT, Saved, entries, json_files, read_json_lines, read_text, write_text};
use super::history::History;
use super::id_by_name;
use super::identity::SecretRecord;
use super::kept_game::{ClockRecord, KeptGame, LastPlace, MatchRecord};
use super::memory::Change;
use super::memory_files::{ROUNDS, round_lines};
use super::past_round::PastRound;
use super::pin::Pin;
use super::profile::{Profile, named};

const OLD_FILES: [&str; 3] = ["identities", "games", "history.jsonl"];
const OLD_FILES_GO_TO: &str = "before-format-3";
/// A round has several endings only after restores. Each new one is compared with this many.
const ENDINGS_COMPARED: usize = 16;

#[derive(Deserialize)]
struct OldIdentity {
    name: Name,
    table: Option<Name>,
    #[serde(flatten)]
    record: SecretRecord,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldSettings {
    name: Option<Name>,
    former_names: Vec<Name>,
    recent: Vec<OldActivity>,
}

#[derive(Deserialize)]
struct OldActivity {
    host: Option<HostId>,
    address: Option<String>,
}

#[derive(Deserialize)]
struct OldGame {
    host: HostId,
    played_at: u64,
    state: OldState,
}

#[derive(Deserialize)]
struct OldState {
    table: Name,
    game: Option<GameId>,
    #[serde(default)]
    trail: Trail,
    you: Player,
    players: [OldSeat; 2],
    draws: u64,
    total_moves: u64,
    round: u64,
    moves: Moves,
    result: Option<OldResult>,
    result_moves: Option<Moves>,
    #[serde(rename = "match")]
    match_score: Option<MatchRecord>,
    clock: Option<ClockRecord>,
    #[serde(default)]
    swapped: bool,
}

#[derive(Deserialize)]
struct OldSeat {
    name: Name,
    wins: u64,
}

#[derive(Deserialize)]
struct OldResult {
    winner: Option<Player>,
    reason: Reason,
}

/// Written whenever a client saw a round end, or saw an undo reopen it. Format 1 lacks the last four fields.
#[derive(Clone, Deserialize)]
struct OldLine {
    date: Timestamp,
    host: HostId,
    table: Name,
    round: u64,
    rev: u64,
    players: [Name; 2],
    winner: Option<Player>,
    reason: Reason,
    moves: Moves,
    winning: Vec<Cell>,
    you: Option<Player>,
    game: Option<GameId>,
    run: Option<u32>,
    reopened: Option<Moves>,
}

/// All the lines about one ending of a round.
struct Ending {
    /// Its place in the file.
    place: usize,
    first: OldLine,
    last: OldLine,
    /// The sides from which it was seen.
    sides: Vec<Player>,
    /// No other ending of its round was seen after it.
    is_latest: bool,
}

/// The old folder in today's terms.
struct Converted {
    settings: OldSettings,
    profiles: Vec<Profile>,
    secrets: Vec<(Profile, HostId, OldIdentity)>,
    changes: Vec<(PersonId, Change)>,
    warning: Option<String>,
}

fn is_old(saved: &Saved) -> Result<bool> {
    Ok(match saved.format()? {
        Some(format) => format < FORMAT,
        None => OLD_FILES.iter().any(|name| saved.path.join(name).exists()),
    })
}

/// `None` if the folder has today's format.
pub(super) fn history(saved: &Saved) -> Result<Option<History>> {
    if !is_old(saved)? {
        return Ok(None);
    }
    let old = Converted::read(saved)?;
    Ok(Some(History { warning: old.warning, ..History::of(&old.changes) }))
}

pub(super) fn upgrade(saved: &Saved) -> Result<()> {
    if !is_old(saved)? {
        return Ok(());
    }
    let _lock = saved.lock_in_any_format()?;
    // Another terminal may have been first.
    if !is_old(saved)? {
        return Ok(());
    }
    let old = Converted::read(saved)?;
    let rounds_file = saved.path.join(ROUNDS);
    let earlier_rounds = read_text(&rounds_file)?.unwrap_or_default();
    for profile in &old.profiles {
        saved.write_profile(profile)?;
    }
    for (profile, host, identity) in &old.secrets {
        saved.write_json(&saved.secret_file(profile, host), &identity.record)?;
        saved.write_pin(host, &Pin::Address(old.last_address_of(host)))?;
    }
    write_text(&rounds_file, &(earlier_rounds + &round_lines(&old.changes)?))
        .map_err(|cause| saved.unwritable(&cause))?;
    saved.write_ids_and_games(&old.changes)?;
    saved.write_format()?;

    // Nothing reads them any more, so it does no harm if they stay where they are.
    let aside = saved.path.join(OLD_FILES_GO_TO);
    _ = fs::create_dir(&aside);
    for name in OLD_FILES {
        _ = fs::rename(saved.path.join(name), aside.join(name));
    }
    if let Some(warning) = old.warning {
        saved.warn(format!("{warning} That file is kept in {}.", aside.display()));
    }
    Ok(())
}

/// A game of format 1 was known by its table.
fn game_id(stated: Option<GameId>, host: &HostId, table: &Name) -> GameId {
    stated.unwrap_or_else(|| GameId(digest_of(&format!("{host} {table}"))))
}

/// Hosts and pages work out the same one.
fn result_id(game: GameId, round: u64) -> ResultId {
    ResultId(digest_of(&format!("{game} {round}")))
}

impl Converted {
    fn read(saved: &Saved) -> Result<Self> {
        let settings = read_text(&saved.path.join("settings.json"))?;
        let settings = settings.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        let (lines, warning) = read_json_lines(&saved.path.join("history.jsonl"))?;
        let mut old = Self { settings, profiles: Vec::new(), secrets: Vec::new(), changes: Vec::new(), warning };
        let host_of = |folder: &PathBuf| HostId::try_from(folder.file_name()?.to_str()?.to_string()).ok();
        for folder in entries(&saved.path.join("identities")) {
            let Some(host) = host_of(&folder) else { continue };
            for path in json_files(&folder) {
                let consequence = "If it was yours, join under your name and ask for your seat";
                if let Some(identity) = saved.read_json(&path, consequence)? {
                    old.add_secret(&host, identity);
                }
            }
        }
        let mut games: Vec<OldGame> = Vec::new();
        for path in json_files(&saved.path.join("games")) {
            games.extend(saved.read_json(&path, "That game goes on at its own host")?);
        }
        // Of copies that went their own ways, the one that is merged last goes on.
        games.sort_by_key(|game| game.played_at);
        games.into_iter().for_each(|game| old.add_game(game));
        endings_in(lines).into_iter().for_each(|ending| old.add_round(ending));
        Ok(old)
    }

    /// One name is one person at all hosts, unless one host has it twice.
    fn add_secret(&mut self, host: &HostId, identity: OldIdentity) {
        let is_at_host =
            |profile: &Profile| self.secrets.iter().any(|(own, at, _)| own.key == profile.key && at == host);
        let elsewhere: Vec<Profile> = self.profiles.iter().filter(|profile| !is_at_host(profile)).cloned().collect();
        let profile = match named(&elsewhere, &identity.name, Profile::name) {
            Some(profile) => profile.clone(),
            None => self.add_profile(&identity.name, identity.record.secret.expose()),
        };
        self.secrets.push((profile, host.clone(), identity));
    }

    /// `seed` is something of that person's that others do not know.
    fn add_profile(&mut self, name: &Name, seed: &str) -> Profile {
        let profile = Profile::new(PersonId(digest_of(&format!("person {seed} {name}"))), name.clone());
        self.profiles.push(profile.clone());
        profile
    }

    fn last_address_of(&self, host: &HostId) -> Option<String> {
        let visits = self.settings.recent.iter().filter(|activity| activity.host.as_ref() == Some(host));
        visits.filter_map(|activity| activity.address.clone()).next()
    }

    fn with_secret(&self, host: &HostId, name: &Name) -> Option<PersonId> {
        let here: Vec<_> = self.secrets.iter().filter(|(_, at, _)| at == host).collect();
        named(&here, name, |(_, _, identity)| &identity.name).map(|(profile, ..)| profile.key)
    }

    /// Whose record it is, if they sat at `table` under `name`. They may have changed their name since.
    fn owner(&mut self, host: &HostId, table: &Name, name: &Name) -> PersonId {
        let by_name = |name: &Name| named(&self.profiles, name, Profile::name).map(|profile| profile.key);
        let was_renamed = self.settings.former_names.iter().any(|former| former.is_same_as(name));
        let today = if was_renamed { self.settings.name.as_ref().unwrap_or(name) } else { name }.clone();
        let at_table = self.secrets.iter().find(|(_, at, old)| at == host && old.table.as_ref() == Some(table));
        let known = self.with_secret(host, name).or_else(|| by_name(name)).or_else(|| by_name(&today));
        match known.or(at_table.map(|(profile, ..)| profile.key)) {
            Some(key) => key,
            None => self.add_profile(&today, host).key,
        }
    }

    fn add_game(&mut self, OldGame { host, played_at, state }: OldGame) {
        let id = game_id(state.game, &host, &state.table);
        let key = self.owner(&host, &state.table, &state.players[state.you.index()].name);
        let game = CarriedGame {
            id,
            trail: state.trail,
            side: state.you,
            people: [None, None],
            wins: state.players.each_ref().map(|seat| seat.wins),
            names: state.players.map(|seat| seat.name),
            draws: state.draws,
            total_moves: state.total_moves,
            round: state.round,
            moves: state.moves,
            result: state.result.map(|OldResult { winner, reason }| RoundResult {
                winner,
                reason,
                id: Some(result_id(id, state.round)),
                finishes: 1,
                date: None,
                step: None,
            }),
            result_moves: state.result_moves,
            match_score: state.match_score.map(Into::into),
            clock: state.clock.map(Into::into),
            swapped: state.swapped,
            played_at: None,
        };
        let hosted = self.secrets.iter().any(|(own, at, old)| own.key == key && *at == host && old.record.hosts);
        let address = if hosted { None } else { self.last_address_of(&host) };
        let place = LastPlace { host, address, table: state.table, private: false, code: None };
        // It gets no pass. All that both players hold of it was shown to its watchers too.
        let copy = KeptGame::new(game, place, played_at.saturating_mul(1000));
        self.changes.push((key, Change::Game(copy.into())));
    }

    /// The sides that people of this folder had. Empty if that cannot be told.
    fn own_sides(&self, Ending { first: line, sides, .. }: &Ending) -> Vec<Player> {
        let those = |test: &dyn Fn(&Name) -> bool| -> Vec<Player> {
            Player::all().filter(|side| test(&line.players[side.index()])).collect()
        };
        let is_solo = self.secrets.iter().all(|(_, at, _)| *at != line.host);
        // At one keyboard `you` was Player 1, whoever that was.
        let is_at_keyboard = is_solo && *line.table == *"here";
        if !sides.is_empty() && !is_at_keyboard {
            return sides.clone();
        }
        let settings = &self.settings;
        let is_usual = |name: &Name| settings.name.iter().chain(&settings.former_names).any(|own| own.is_same_as(name));
        let mut own = those(&|name| self.with_secret(&line.host, name).is_some());
        if own.is_empty() {
            own = those(&is_usual);
        }
        if own.is_empty() && is_solo {
            own = those(&|name| named(&self.profiles, name, Profile::name).is_some());
        }
        if own.is_empty() && is_solo {
            own = those(&|name| !name.starts_with("Computer (") && **name != *"Guest");
        }
        if is_solo || line.players[0].is_same_as(&line.players[1]) {
            own.truncate(1);
        }
        own
    }

    fn add_round(&mut self, ending: Ending) {
        let sides = self.own_sides(&ending);
        let Ending { first, last, sides: stated, is_latest, .. } = ending;
        let is_computer = |side: &Player| {
            last.table.starts_with("computer-")
                && !sides.contains(side)
                && first.players[side.index()].starts_with("Computer (")
        };
        let computer = Player::all().find(is_computer);
        let mut round = PastRound {
            id: result_id(last.game(), last.round),
            // It may have finished again unseen, and then the host's word must count for more.
            finishes: if last.reopened.is_some() { 0 } else { 1 },
            date: Some(first.date),
            game: last.game(),
            host: last.host,
            table: last.table,
            round: last.round,
            rev: last.rev,
            you: None,
            people: first.players.each_ref().map(id_by_name),
            players: first.players,
            computer,
            winner: last.winner,
            reason: last.reason,
            moves: last.moves,
            winning: last.winning,
            step: None,
        };
        if !is_latest {
            round.id = round.ending_id();
        }
        for &side in &sides {
            round.people[side.index()] = self.owner(&round.host, &round.table, &round.players[side.index()]);
        }
        for &side in &sides {
            let key = round.people[side.index()];
            let mut round = round.clone();
            round.you = Some(if stated.contains(&side) { side } else { stated.first().copied().unwrap_or(side) });
            self.changes.push((key, Change::Round(round.into())));
        }
        if sides.is_empty() {
            // It is listed, but goes to nobody's profile.
            self.changes.push((round.people[0].min(round.people[1]), Change::Round(round.into())));
        }
    }
}

/// Each real ending once, in the order of the file. Only its own undo replaces an ending.
fn endings_in(lines: Vec<OldLine>) -> Vec<Ending> {
    // The ending that was seen last comes last.
    let mut rounds: HashMap<(GameId, u64), Vec<Ending>> = HashMap::new();
    for (place, line) in lines.into_iter().enumerate() {
        let endings = rounds.entry((line.game(), line.round)).or_default();
        let mut recent = (0..endings.len()).rev().take(ENDINGS_COMPARED);
        let mut ending = match recent.find(|&index| endings[index].last.has_same_ending(&line)) {
            Some(index) => Ending { last: line, ..endings.remove(index) },
            None => {
                endings.pop_if(|latest| line.came_of_undoing(&latest.last));
                Ending { place, first: line.clone(), last: line, sides: Vec::new(), is_latest: false }
            }
        };
        ending.sides.extend(ending.last.you.filter(|side| !ending.sides.contains(side)));
        endings.push(ending);
    }
    let mut all = Vec::new();
    for mut endings in rounds.into_values() {
        all.extend(endings.pop().map(|latest| Ending { is_latest: true, ..latest }));
        all.append(&mut endings);
    }
    all.sort_by_key(|ending| ending.place);
    all
}

impl OldLine {
    fn game(&self) -> GameId {
        game_id(self.game, &self.host, &self.table)
    }

    fn has_same_ending(&self, other: &Self) -> bool {
        self.moves == other.moves && self.winner == other.winner && self.reason == other.reason
    }

    /// Whether this ending came of undoing `earlier`, and not of a host that went back in time or of a copy of it.
    fn came_of_undoing(&self, earlier: &Self) -> bool {
        if self.run.is_none() {
            return self.has_revs_for_undoing(earlier);
        }
        let is_same_run = self.run == earlier.run && self.host == earlier.host;
        (is_same_run && self.rev > earlier.rev)
            || earlier.reopened.as_ref().is_some_and(|board| self.moves.starts_with(board))
    }

    /// An undo raises `rev` as a drop does, whereas a restore lowers it by the discs that it takes away.
    fn has_revs_for_undoing(&self, earlier: &Self) -> bool {
        let shared = self.moves.iter().zip(earlier.moves.iter()).take_while(|(new, old)| new == old).count();
        let kept = shared.min(earlier.moves.len().saturating_sub(1));
        let undos = (earlier.moves.len() - kept).div_ceil(2);
        let drops = self.moves.len() - kept;
        earlier.reason != Reason::Resigned && self.rev >= earlier.rev.saturating_add((undos + drops) as u64)
    }
}
