//! What the owner does with a store while its host is stopped.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use four_protocol::{Name, Player};

use super::backup::Backup;
use super::export_format::Line;
use super::folder::{Folder, Part};
use super::{Store, recovery};
use crate::game::{Game, Lock, Save};

fn lock_used(data: &Path, part: Part) -> Result<Folder> {
    let folder = Folder::lock(data, part)?;
    ensure!(
        !folder.is_unused(),
        "no games are stored in {}. Name the right folder with --data DIR",
        folder.path().display()
    );
    Ok(folder)
}

/// Writes the host's id, tables, seats, rounds and results as JSON Lines. The store stays in the format that it has.
pub fn export(data: &Path, part: Part, out: &mut impl Write) -> Result<()> {
    let folder = lock_used(data, part)?;
    let (db, checkpoint, _) = recovery::open(&folder)?;
    let is_private = folder.is_private()?;
    let store = Store::new(folder, db, checkpoint);
    super::export::each_line(store.db()?, |mut line| {
        if let Line::Host { private, .. } = &mut line {
            *private = is_private;
        }
        line.write_to(out)
    })?;
    Ok(out.flush()?)
}

/// A seat that has just been freed.
pub struct Freed {
    pub name: Name,
    /// Its game was played, so only someone of that name gets it.
    pub waits_for_name: bool,
}

/// Frees one seat of a table, or both, but never the computer's. `table` may be left out where the host has only one.
pub fn free_seats(data: &Path, table: Option<&Name>, side: Option<Player>) -> Result<Vec<Freed>> {
    let (mut store, games) = Store::open(lock_used(data, Part::Host)?)?;
    let mut game = choose(games, table)?;
    let waits_for_name = game.is_played();
    let is_computer =
        |side| game.seats[game.round.seat(side)].as_ref().is_some_and(|holder| holder.computer().is_some());
    ensure!(!side.is_some_and(is_computer), "the computer has that seat. Leave out --seat to free its opponent's");
    let sides: Vec<Player> =
        Player::all().filter(|&each| side.is_none_or(|side| side == each) && !is_computer(each)).collect();
    let mut freed = Vec::new();
    for side in sides {
        let seat = &mut game.seats[game.round.seat(side)];
        if let Some(holder) = seat
            && holder.lock != Lock::Name
        {
            freed.push(Freed { name: holder.name.clone(), waits_for_name });
            holder.lock = Lock::Name;
            if !waits_for_name {
                *seat = None;
            }
        }
    }
    let save = Save { games: vec![game], rounds: Vec::new() };
    store.commit([&save]).map_err(|cause| recovery::cannot_use(store.folder(), &cause))?;
    Backup::new(&store).finish(&store);
    Ok(freed)
}

fn choose(mut games: Vec<Game>, table: Option<&Name>) -> Result<Game> {
    let place = match table {
        Some(name) => {
            let exact = games.iter().position(|game| game.table == *name);
            exact.or_else(|| games.iter().position(|game| game.table.is_same_as(name)))
        }
        None => (games.len() == 1).then_some(0),
    };
    if let Some(place) = place {
        return Ok(games.swap_remove(place));
    }
    ensure!(!games.is_empty(), "this host has no tables, so there is no seat to free");
    games.sort_by_key(|game| std::cmp::Reverse(game.last_played));
    let latest: Vec<String> = games.iter().take(10).map(describe).collect();
    let unknown = table.map_or(String::new(), |name| format!("there is no table \"{name}\"; "));
    bail!("{unknown}name one of this host's tables. The latest are {}", latest.join(", "));
}

fn describe(game: &Game) -> String {
    let names: Vec<&str> = game.holders().map(|(_, holder)| &*holder.name).collect();
    format!("\"{}\" ({})", game.table, names.join(" and "))
}
