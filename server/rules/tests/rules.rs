use std::collections::HashSet;

use four_protocol::{Column, Moves, Player};
use four_rules::{Board, IllegalDrop, IllegalMoves, Outcome, bits};

/// Distinct and finished positions per ply, as published by markus7800/Connect4-Strong-Solver.
const PUBLISHED: [(usize, usize); 13] = [
    (1, 0),
    (7, 0),
    (49, 0),
    (238, 0),
    (1120, 0),
    (4263, 0),
    (16_422, 0),
    (54_859, 728),
    (184_275, 1892),
    (558_186, 19_412),
    (1_662_623, 44_225),
    (4_568_683, 273_261),
    (12_236_101, 573_323),
];

fn count_positions(last_ply: usize) -> Vec<(usize, usize)> {
    fn visit(board: &mut Board, seen: &mut HashSet<[u64; 2]>, counts: &mut [(usize, usize)]) {
        let Some((here, deeper)) = counts.split_first_mut() else { return };
        if !seen.insert([board.discs(Player::ONE), board.discs(Player::TWO)]) {
            return;
        }
        *here = (here.0 + 1, here.1 + usize::from(board.outcome().is_some()));
        for column in Column::all() {
            if board.drop_disc(column).is_ok() {
                visit(board, seen, deeper);
                board.undo();
            }
        }
    }
    let mut counts = vec![(0, 0); last_ply + 1];
    visit(&mut Board::default(), &mut HashSet::new(), &mut counts);
    counts
}

#[test]
fn position_counts_match_the_published_ones_through_ply_8() {
    assert_eq!(count_positions(8), PUBLISHED[..=8]);
}

#[test]
#[ignore = "takes a gigabyte of memory"]
fn position_counts_match_the_published_ones_through_ply_12() {
    assert_eq!(count_positions(12), PUBLISHED);
}

fn replay(moves: &str) -> Result<Board, IllegalMoves> {
    Board::replay(&moves.parse::<Moves>().unwrap())
}

#[test]
fn the_42nd_disc_can_win_or_draw() {
    let outcome = |moves| replay(moves).unwrap().outcome();
    assert_eq!(outcome("211131416572345677654327654322345677654321"), Some(Outcome::Won(Player::TWO)));
    assert_eq!(outcome("547125662261271266215743771576315353334444"), Some(Outcome::Drawn));
}

#[test]
fn an_illegal_sequence_names_its_move() {
    assert_eq!(replay("4444444"), Err(IllegalMoves { number: 7, cause: IllegalDrop::ColumnFull(Column::CENTRE) }));
    assert_eq!(replay("12121212"), Err(IllegalMoves { number: 8, cause: IllegalDrop::RoundOver }));
}

/// Columns as stacks, with lines found by walking.
#[derive(Default)]
struct Naive([Vec<Player>; 7]);

impl Naive {
    fn at(&self, (column, row): (i32, i32)) -> Option<Player> {
        self.0.get(usize::try_from(column).ok()?)?.get(usize::try_from(row).ok()?).copied()
    }

    fn in_lines(&self) -> HashSet<(i32, i32)> {
        let starts = (0..7).flat_map(|column| (0..6).map(move |row| (column, row)));
        starts
            .flat_map(|(x, y)| {
                [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(dx, dy)| [0, 1, 2, 3].map(|i| (x + i * dx, y + i * dy)))
            })
            .filter(|line| self.at(line[0]).is_some() && line.iter().all(|&cell| self.at(cell) == self.at(line[0])))
            .flatten()
            .collect()
    }
}

#[test]
fn the_bitboard_agrees_with_a_naive_board() {
    let coordinates = |cell: four_protocol::Cell| (cell.column.index() as i32, cell.row.index() as i32);
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut board, mut naive, mut played) = (Board::default(), Naive::default(), Vec::<Column>::new());
        for _ in 0..120 {
            let over = board.outcome().is_some();
            if random.u8(..10) < if over { 7 } else { 1 } {
                assert_eq!(
                    board.undo(),
                    played.pop().inspect(|column| _ = naive.0[column.index()].pop()),
                    "seed {seed}"
                );
            } else {
                let column = Column::new(random.u8(1..=7)).unwrap();
                let legal = !over && naive.0[column.index()].len() < 6;
                assert_eq!(board.drop_disc(column).is_ok(), legal, "seed {seed}");
                if legal {
                    naive.0[column.index()].push([Player::ONE, Player::TWO][played.len() % 2]);
                    played.push(column);
                }
            }
            let lines = naive.in_lines();
            let winner = lines.iter().next().and_then(|&cell| naive.at(cell));
            assert_eq!(board.outcome(), winner.map(Outcome::Won).or((played.len() == 42).then_some(Outcome::Drawn)));
            assert_eq!(
                board.winning_cells().into_iter().map(coordinates).collect::<HashSet<_>>(),
                lines,
                "seed {seed}"
            );
            for player in Player::all() {
                assert!(bits::cells(board.discs(player)).all(|cell| naive.at(coordinates(cell)) == Some(player)));
            }
            assert_eq!(board.occupied().count_ones() as usize, played.len(), "seed {seed}");
        }
    }
}
