//! Seeded positions and rounds, for the tests, the benchmarks and the tuner.
#![allow(dead_code, reason = "each user takes a different part")]

use four_engine::{Cancel, Engine, Round, Settings};
use four_protocol::{Cell, Column, Moves, Player, Strength};
use four_rules::{Board, Outcome};

pub fn board(moves: &str) -> Board {
    Board::replay(&moves.parse::<Moves>().unwrap()).unwrap()
}

pub fn ann_against_bob(board: &Board) -> Round {
    Round { names: ["Ann".into(), "Bob".into()], ..Round::of(board.clone()) }
}

pub fn level(number: u8) -> Strength {
    Strength::of_level(number)
}

pub fn engine() -> Engine {
    engine_with(16, 1, true)
}

pub fn engine_with(table_mib: usize, threads: usize, book: bool) -> Engine {
    Engine::new(Settings { table_mib, threads, book })
}

pub fn after(board: &Board, column: Column) -> Option<Board> {
    let mut next = board.clone();
    next.drop_disc(column).ok().map(|()| next)
}

pub fn children(board: &Board) -> impl Iterator<Item = (Column, Board)> {
    Column::all().filter_map(|column| Some((column, after(board, column)?)))
}

pub fn is_won(board: &Board) -> bool {
    matches!(board.outcome(), Some(Outcome::Won(_)))
}

pub fn can_win_at_once(board: &Board) -> bool {
    children(board).any(|(_, next)| is_won(&next))
}

/// Reached by random moves, none of which lets the opponent win at once, so it is seldom trivial.
pub fn quiet_position(discs: usize, chance: &mut fastrand::Rng) -> Board {
    let mut board = Board::default();
    while board.moves().len() < discs {
        let quiet: Vec<_> = children(&board).map(|(_, next)| next).filter(|next| !can_win_at_once(next)).collect();
        board = chance.choice(quiet).unwrap_or_default();
    }
    board
}

/// A whole round between two levels, the first of which starts.
pub fn round(engine: &mut Engine, levels: [u8; 2], seed: u64) -> Board {
    let mut board = Board::default();
    while let Some(column) =
        engine.choose(&board, level(levels[board.turn().index()]), seed, &Cancel::default()).unwrap()
    {
        board.drop_disc(column).unwrap();
    }
    board
}

/// The share of the points that a level takes from the one below. They start in turn, and a draw is half a point.
pub fn share_against_level_below(engine: &mut Engine, upper: u8, rounds: u64) -> f64 {
    let points = (0..rounds).map(|seed| {
        let (levels, seat) =
            if seed % 2 == 0 { ([upper, upper - 1], Player::ONE) } else { ([upper - 1, upper], Player::TWO) };
        match round(engine, levels, seed).outcome() {
            Some(Outcome::Won(winner)) => f64::from(winner == seat),
            _ => 0.5,
        }
    });
    points.sum::<f64>() / rounds as f64
}

/// The board before each move.
pub fn positions(round: &Board) -> impl Iterator<Item = Board> {
    (0..round.moves().len()).map(|discs| Board::replay(&round.moves()[..discs]).unwrap())
}

/// One of 25 pairings of levels 1 to 4 and a careless player, who drops at random but takes a four half the time.
pub fn casual_round(engine: &mut Engine, seed: u64) -> Board {
    let strengths = [seed % 5, seed / 5 % 5];
    let mut chance = fastrand::Rng::with_seed(seed);
    let mut board = Board::default();
    while board.outcome().is_none() {
        let column = match strengths[board.turn().index()] as u8 {
            number @ 1.. => engine.choose(&board, level(number), seed, &Cancel::default()).unwrap(),
            0 => {
                let four = children(&board).find(|(_, next)| is_won(next)).filter(|_| chance.bool());
                four.or_else(|| chance.choice(children(&board).collect::<Vec<_>>())).map(|(column, _)| column)
            }
        };
        board.drop_disc(column.unwrap()).unwrap();
    }
    board
}

/// Whether the player to move can force a four within `discs` of their own. It uses the rules alone.
pub fn forces_four(board: &Board, discs: usize) -> bool {
    can_win_at_once(board) || (discs > 1 && children(board).any(|(_, next)| cannot_escape(&next, discs - 1)))
}

/// Whether, whatever the player to move does, the opponent can force a four within `discs` of their own.
pub fn cannot_escape(board: &Board, discs: usize) -> bool {
    board.outcome().is_none() && children(board).all(|(_, next)| forces_four(&next, discs))
}

pub fn is_diagonal(line: &[Cell]) -> bool {
    line.iter().any(|cell| cell.row != line[0].row) && line.iter().any(|cell| cell.column != line[0].column)
}

/// Column and row of each, such as "41 52".
pub fn written(cells: &[Cell]) -> String {
    cells.iter().map(|cell| format!("{}{}", cell.column, cell.row)).collect::<Vec<_>>().join(" ")
}
