//! Endless play in which `rev` alone says what the whole table must be.

use std::path::Path;
use std::thread;

use serde_json::{Value, json};

use crate::match_script;
use crate::support::{Host, Table, output_of};

/// Player 1 wins, that is undone, Player 2 wins, and a new round starts.
const CYCLE: &[u8] = b"1212121u72n";

/// This one follows the script of [`match_script`] instead.
const RIVALS: &str = "table 1";

/// Takes the next step; `None` if the host has gone.
pub fn step(table: &mut Table) -> Option<()> {
    if table.ann.state["table"] == RIVALS {
        return match_script::step(table);
    }
    match CYCLE[table.ann.rev() as usize % CYCLE.len()] {
        b'u' => table.try_agree("undo", json!({})),
        b'n' => table.try_agree("new_round", json!({})),
        column => table.try_play(&char::from(column).to_string()),
    }
}

#[track_caller]
pub fn assert_follows_the_script(state: &Value) {
    if state["table"] == RIVALS {
        return match_script::assert_follows_the_script(state);
    }
    let rev = state["rev"].as_u64().unwrap() as usize;
    let (cycles, place) = (rev / CYCLE.len(), rev % CYCLE.len());
    let moves = if place <= 7 { &"1212121"[..place] } else { &"12121272"[..place - 2] };
    let drops = cycles * 9 + place - usize::from(place > 7);
    let wins = [usize::from((7..10).contains(&place)), cycles + usize::from(place == 10)];
    let found = json!([
        state["round"],
        state["moves"],
        state["total_moves"],
        [state["players"][0]["wins"], state["players"][1]["wins"]]
    ]);
    assert_eq!(found, json!([cycles + 1, moves, drops, wins]), "at rev {rev}");
}

/// The export of a stopped host, but for the first line, which counts its commits.
#[track_caller]
pub fn games_in(data: &Path) -> String {
    output_of(data, &["export"], "").split_once('\n').unwrap().1.into()
}

/// Several tables in play, and the highest `rev` that any client has seen at each.
pub struct Witness {
    pub seen: Vec<u64>,
}

impl Witness {
    pub fn new(tables: usize) -> Self {
        Self { seen: vec![0; tables] }
    }

    /// Joins every table, and checks that all that was seen is there, and at most the one step that was under way.
    #[track_caller]
    pub fn check(&mut self, host: &Host) -> Vec<Table> {
        let check = |(number, seen): (usize, &mut u64)| {
            let table = Table::new(host, &format!("table {number}"));
            assert!(
                (*seen..=*seen + 1).contains(&table.ann.rev()),
                "rev {seen} was seen, and the host has {}",
                table.ann.rev()
            );
            assert_follows_the_script(&table.ann.state);
            *seen = table.ann.rev();
            table
        };
        self.seen.iter_mut().enumerate().map(check).collect()
    }

    /// Plays at every table until the host is gone. `fault` runs once `steps` have been taken, while play goes on.
    pub fn play_until(&mut self, host: &mut Host, steps: u64, fault: impl FnOnce(&mut Host)) {
        let (stepped, steps_taken) = std::sync::mpsc::channel();
        let play = |mut table: Table| {
            let stepped = stepped.clone();
            thread::spawn(move || {
                while step(&mut table).is_some() {
                    _ = stepped.send(());
                }
                table.ann.rev().max(table.bob.rev())
            })
        };
        let players: Vec<_> = self.check(host).into_iter().map(play).collect();
        drop(stepped);
        (0..steps).for_each(|_| steps_taken.recv().expect("play stopped before the fault"));
        fault(host);
        self.seen = players.into_iter().map(|player| player.join().unwrap()).collect();
    }
}
