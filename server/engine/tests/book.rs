//! The embedded book: complete, consistent with itself, equal to what a search finds, and harmless when damaged.

mod common;

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use four_engine::workshop::{Book, Bounds, Position, Solver, Table};
use four_engine::{Cancel, Cancelled};
use four_protocol::Verdict::{Draw, Loss, Win};
use four_rules::Board;

const FILE: &[u8] = include_bytes!("../book/scores.bin");

/// The unfinished positions after one more disc.
fn children(parent: Position) -> impl Iterator<Item = Position> {
    let unfinished = parent.moves().filter(move |&(_, landing)| parent.wins() & landing == 0);
    unfinished.map(move |(_, landing)| parent.after(landing))
}

/// The unfinished positions with that many discs, up to mirroring.
fn layer(discs: i32) -> Vec<Position> {
    (0..discs).fold(vec![Position::default()], |layer, _| {
        let mut seen = HashSet::new();
        layer.into_iter().flat_map(children).filter(|child| seen.insert(child.key())).collect()
    })
}

fn search(position: Position, book: Book) -> i32 {
    Solver { book, ..Solver::new(&Table::new(8), &Cancel::default()) }.score(position).unwrap()
}

fn book_of(entries: impl IntoIterator<Item = (Position, Bounds)>) -> Vec<u8> {
    let by_code = entries.into_iter().map(|(position, bounds)| (Book::code(position).unwrap(), bounds));
    Book::encode(&by_code.collect::<BTreeMap<_, _>>())
}

#[test]
fn it_is_whole_sorted_and_at_most_four_mebibytes() {
    assert!(Book::encode(&Book::EMBEDDED.entries()) == FILE);
    assert!(FILE.len() <= 4 << 20);
}

#[test]
fn only_the_centre_wins_the_first_move() {
    let columns = common::engine().columns(&Board::default(), &Cancel::default());
    assert_eq!(columns, Ok([Loss, Loss, Draw, Win, Draw, Loss, Loss].map(Some)));
}

#[test]
fn through_eight_discs_it_gives_exact_scores_without_a_search_and_they_follow_minimax() {
    let (table, never) = (Table::new(1), Cancel::default());
    let mut solver = Solver { book: Book::EMBEDDED, node_limit: 0, ..Solver::new(&table, &never) };
    for discs in 0..=Book::COMPLETE_DISCS {
        for position in layer(discs) {
            let score = solver.score(position).expect("missing from the book");
            assert_eq!(solver.score(position.mirrored()), Ok(score));
            if discs < Book::COMPLETE_DISCS {
                assert_eq!(solver.scores(position).unwrap().into_iter().flatten().max(), Some(score), "{position:?}");
            }
        }
    }
    assert!(!table.is_allocated());
}

#[test]
fn through_nine_discs_no_bounds_contradict_those_of_the_next_move() {
    let known = |position: Position| position.evident_score().map_or(Book::EMBEDDED.bounds(position), Bounds::exactly);
    for position in (0..=9).flat_map(layer).filter(|position| position.evident_score().is_none()) {
        let lower = children(position).map(|child| -known(child).upper).max().unwrap();
        let upper = children(position).map(|child| -known(child).lower).max().unwrap();
        let both = known(position).and(Bounds { lower, upper });
        assert!(both.lower <= both.upper, "{position:?}");
    }
}

/// Checks `count` random positions of that many discs among those whose entry is `wanted`.
fn check_sample(discs: usize, count: usize, wanted: fn(Bounds) -> bool) {
    let mut chance = Rng::with_seed(discs as u64);
    let positions = (0..count * 10_000).map(|_| Position::from(&common::quiet_position(discs, &mut chance)));
    let sample: Vec<_> = positions.filter(|&position| wanted(Book::EMBEDDED.bounds(position))).take(count).collect();
    assert_eq!(sample.len(), count, "too few entries of {discs} discs");
    for position in sample {
        let (score, Bounds { lower, upper }) = (search(position, Book::EMPTY), Book::EMBEDDED.bounds(position));
        assert!((lower..=upper).contains(&score), "{position:?} scores {score}, not {lower} to {upper}");
        assert_eq!(search(position, Book::EMBEDDED), score, "{position:?}");
    }
}

#[test]
fn a_sample_agrees_with_the_search() {
    check_sample(8, 12, |bounds| bounds.is_exact() && bounds.lower != 0);
    (9..=13).for_each(|discs| check_sample(discs, 2, |bounds| bounds != Bounds::UNKNOWN));
}

#[test]
#[ignore = "takes a few minutes"]
fn a_large_sample_agrees_with_the_search() {
    check_sample(8, 500, |bounds| bounds.is_exact() && bounds.lower != 0);
    (8..=13).for_each(|discs| check_sample(discs, 100, |bounds| bounds != Bounds::UNKNOWN));
}

#[test]
fn the_solver_reads_it_at_the_root_after_a_move_and_after_a_forced_move() {
    let with_few_nodes = |position: Position, book: &[u8]| {
        let (table, never) = (Table::new(1), Cancel::default());
        Solver { book: Book::new(book), node_limit: 20, ..Solver::new(&table, &never) }.score(position)
    };
    let scored = |position| (position, Bounds::exactly(search(position, Book::EMPTY)));
    let mut chance = Rng::with_seed(1);
    for forced in [false, true] {
        let mut positions = (0..1000).map(|_| Position::from(&common::quiet_position(12, &mut chance)));
        let needs_the_book = |&position: &Position| {
            forced == (position.urgent_threats() != 0) && with_few_nodes(position, &[]) == Err(Cancelled)
        };
        let position = positions.find(needs_the_book).unwrap();
        let score = search(position, Book::EMPTY);
        assert_eq!(with_few_nodes(position, &book_of([scored(position)])), Ok(score), "{position:?}");
        assert_eq!(with_few_nodes(position, &book_of(children(position).map(scored))), Ok(score), "{position:?}");
    }
}

#[test]
fn a_damaged_or_cut_book_says_what_it_said_before_or_nothing() {
    let entries: Vec<_> =
        layer(2).into_iter().zip(-12..).map(|(position, lower)| (position, Bounds { lower, upper: 14 })).collect();
    let strangers = layer(3);
    let answers = |bytes: &[u8]| {
        let book = Book::new(bytes);
        assert!(strangers.iter().all(|&position| book.bounds(position) == Bounds::UNKNOWN));
        let answered: Vec<_> =
            entries.iter().filter(|(position, _)| book.bounds(*position) != Bounds::UNKNOWN).collect();
        assert!(answered.iter().all(|(position, bounds)| book.bounds(*position) == *bounds));
        answered.len()
    };
    let whole = book_of(entries.clone());
    assert_eq!(answers(&whole), 25);
    for index in 0..whole.len() {
        assert_eq!(answers(&whole[..index]), index / 64 * 10);
        answers(&whole[index..]);
        for bit in 0..8 {
            let mut damaged = whole.clone();
            damaged[index] ^= 1 << bit;
            assert!(answers(&damaged) < 25);
        }
    }
}

#[test]
fn a_damaged_or_cut_book_changes_no_score() {
    let mut chance = Rng::with_seed(1);
    let mut damaged = FILE.to_vec();
    for _ in 0..FILE.len() / 64 {
        damaged[chance.usize(..FILE.len())] = chance.u8(..);
    }
    for _ in 0..10 {
        let position = Position::from(&common::quiet_position(chance.usize(8..12), &mut chance));
        let score = search(position, Book::EMBEDDED);
        assert_eq!(search(position, Book::new(&damaged)), score, "{position:?}");
        assert_eq!(search(position, Book::new(&FILE[..chance.usize(..FILE.len())])), score, "{position:?}");
    }
}
