//! Counts the reasons for the key moves of seeded casual rounds, and prints the first lessons for reading.
//!
//! `cargo run --release -p four-engine --example lessons -- [ROUNDS [PRINTED]]`

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::env;

use anyhow::{Context, Result};
use four_engine::Cancel;
use four_protocol::Lesson;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let mut number = |default: u64| arguments.next().map_or(Ok(default), |text| text.parse());
    let rounds = number(1000).context("ROUNDS must be a number")?;
    let printed = number(0).context("PRINTED must be a number")?;

    let mut engine = common::engine();
    let mut kinds = BTreeMap::new();
    let mut with_cells = 0;
    for seed in 0..rounds {
        let round = common::casual_round(&mut engine, seed);
        let lesson = engine.lesson(&common::ann_against_bob(&round), &Cancel::default())?;
        if seed < printed {
            print(&lesson);
        }
        let key = lesson.key.and(lesson.moments.first());
        *kinds.entry(key.map_or("no key move".into(), |key| format!("{:?}", key.kind))).or_insert(0) += 1;
        with_cells += u32::from(key.is_some_and(|key| !key.cells.is_empty()));
    }
    println!("{with_cells} of {rounds} rounds have a key move with cells: {kinds:#?}");
    Ok(())
}

fn print(lesson: &Lesson) {
    println!("{}: {}", lesson.moves, &*lesson.summary);
    for moment in lesson.moments.iter().take(lesson.leading.into()) {
        let cells = common::written(&moment.cells);
        println!("  {}. {} [{cells}] {}", moment.number, &*moment.text, moment.line);
    }
}
