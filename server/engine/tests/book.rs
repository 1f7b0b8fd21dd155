//! The embedded book: complete, consistent with itself, and equal to what a search finds.

mod common;

use std::collections::HashSet;

use fastrand::Rng;
use four_engine::Cancel;
use four_engine::workshop::{Book, Position, Solver, Table};
use four_protocol::Verdict::{Draw, Loss, Win};
use four_rules::Board;

/// The unfinished positions after one more disc, up to mirroring.
fn next_layer(layer: &[Position]) -> Vec<Position> {
    let mut seen = HashSet::new();
    let moves = layer.iter().flat_map(|&parent| parent.moves().map(move |(_, landing)| (parent, landing)));
    let unfinished = moves.filter(|&(parent, landing)| parent.wins() & landing == 0);
    unfinished.map(|(parent, landing)| parent.after(landing)).filter(|child| seen.insert(child.key())).collect()
}

fn layer(discs: i32) -> Vec<Position> {
    (0..discs).fold(vec![Position::default()], |layer, _| next_layer(&layer))
}

#[test]
fn it_is_sorted_and_at_most_a_mebibyte() {
    let entries: Vec<_> = Book::EMBEDDED.entries().collect();
    assert!(entries.is_sorted_by(|a, b| a / 3 < b / 3));
    assert!(entries.len() * size_of::<u32>() <= 1 << 20);
}

#[test]
fn only_the_centre_wins_the_first_move() {
    let columns = common::engine().columns(&Board::default(), &Cancel::default());
    assert_eq!(columns, Ok([Loss, Loss, Draw, Win, Draw, Loss, Loss].map(Some)));
}

#[test]
fn through_eight_discs_it_answers_without_a_search_and_follows_minimax() {
    let (table, never) = (Table::new(1), Cancel::default());
    let mut solver = Solver { book: Book::EMBEDDED, node_limit: 0, ..Solver::new(&table, &never) };
    for discs in 0..=Book::COMPLETE_DISCS {
        for position in layer(discs) {
            let verdict = solver.verdict(position).expect("missing from the book");
            assert_eq!(solver.verdict(position.mirrored()), Ok(verdict));
            if discs < Book::COMPLETE_DISCS {
                let best = position.moves().map(|(_, landing)| solver.verdict_of(position, landing).unwrap()).max();
                assert_eq!(best, Some(verdict), "{position:?}");
            }
        }
    }
    assert!(!table.is_allocated());
}

/// The book's positions with that many discs. Past nine, each follows another of them.
fn booked(discs: i32) -> Vec<Position> {
    let mut positions = if discs > Book::COMPLETE_DISCS + 1 { next_layer(&booked(discs - 1)) } else { layer(discs) };
    positions.retain(|&position| Book::EMBEDDED.verdict(position).is_some());
    positions
}

fn check_sample(discs: i32, count: usize) {
    let (table, never) = (Table::new(64), Cancel::default());
    let mut booked = booked(discs);
    Rng::with_seed(discs as u64).shuffle(&mut booked);
    for &position in &booked[..count] {
        assert_eq!(
            Solver::new(&table, &never).verdict(position).ok(),
            Book::EMBEDDED.verdict(position),
            "{position:?}"
        );
    }
}

#[test]
fn a_sample_agrees_with_the_search() {
    check_sample(8, 30);
    check_sample(9, 5);
    (10..=13).for_each(|discs| check_sample(discs, 3));
}

#[test]
#[ignore = "takes a few minutes"]
fn a_large_sample_agrees_with_the_search() {
    check_sample(8, 1000);
    (9..=13).for_each(|discs| check_sample(discs, 200));
}
