use std::thread;

use four_protocol::{Analysis, COLUMNS, Column, Hint, Lesson, Puzzle, Reply, Strength, TriedMove, Value, Verdict};
use four_rules::Board;

use crate::book::Book;
use crate::cancel::{Cancel, Cancelled};
use crate::coach::{Round, values};
use crate::lookahead::{self, Sight};
use crate::position::Position;
use crate::search::Table;
use crate::solver::Solver;
use crate::{coach, perfect};

/// More threads than this mostly repeat each other's work.
const DEFAULT_MAX_THREADS: usize = 4;
/// The book leaves play only short searches, for which a larger table costs more to set up than it saves.
const PLAY_TABLE_MIB: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The size of the transposition table; 0 counts as 1. With the book, playing and coaching use a small one instead.
    pub table_mib: usize,
    /// How many threads one search may use; 0 counts as 1.
    pub threads: usize,
    /// Whether to use the opening book.
    pub book: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self { table_mib: 64, threads: cores.min(DEFAULT_MAX_THREADS), book: true }
    }
}

/// What a learner can ask of the coach, on this machine or at a host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Lesson(Round),
    /// About the board's last disc.
    Try(Board),
    Analysis(Board),
    Puzzle {
        grade: u8,
        seed: u64,
    },
}

/// Solves positions, plays and coaches. What it proves stays in its table, also when it is cancelled, so asking again
/// goes on from there.
pub struct Engine {
    settings: Settings,
    table: Table,
    play_table: Table,
}

impl Engine {
    /// Allocates nothing: the table is taken when a search first needs it.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            table: Table::new(settings.table_mib),
            play_table: Table::new(settings.table_mib.min(PLAY_TABLE_MIB)),
        }
    }

    /// For the player to move, who has lost if the other has just completed a line.
    pub fn verdict(&mut self, board: &Board, cancel: &Cancel) -> Result<Verdict, Cancelled> {
        self.solver(cancel).verdict(board.into())
    }

    /// 0 for a draw, else 22 minus the discs that the winner will have played; positive if the player to move wins.
    pub fn score(&mut self, board: &Board, cancel: &Cancel) -> Result<i8, Cancelled> {
        Ok(self.solver(cancel).score(board.into())? as i8)
    }

    /// The verdict of dropping in each column; `None` for a full one, and for all once the round is over.
    pub fn columns(&mut self, board: &Board, cancel: &Cancel) -> Result<[Option<Verdict>; COLUMNS], Cancelled> {
        if board.outcome().is_some() {
            return Ok([None; COLUMNS]);
        }
        self.play_solver(cancel).columns(board.into())
    }

    /// The score of dropping in each column, for the player who does; `None` as in [`Self::columns`], which is quicker.
    pub fn scores(&mut self, board: &Board, cancel: &Cancel) -> Result<[Option<i8>; COLUMNS], Cancelled> {
        if board.outcome().is_some() {
            return Ok([None; COLUMNS]);
        }
        let scores = self.play_solver(cancel).scores(board.into())?;
        Ok(scores.map(|score| score.map(|score| score as i8)))
    }

    /// The computer's move, or `None` once the round is over. `seed` varies its choice among similar moves.
    pub fn choose(
        &mut self,
        board: &Board,
        strength: Strength,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Option<Column>, Cancelled> {
        if board.outcome().is_some() {
            return Ok(None);
        }
        let position = Position::from(board);
        let mut chance = lookahead::chance_at(position, seed);
        Ok(match Sight::draw(strength, &mut chance) {
            Some(sight) => lookahead::choose(position, sight, &mut chance, cancel)?,
            None => perfect::choose(&mut self.play_solver(cancel), position, seed)?,
        })
    }

    /// [`Self::scores`], counted in moves.
    pub fn values(&mut self, board: &Board, cancel: &Cancel) -> Result<[Option<Value>; COLUMNS], Cancelled> {
        if board.outcome().is_some() {
            return Ok([None; COLUMNS]);
        }
        values::exact(&mut self.play_solver(cancel), board.into())
    }

    /// What the player to move should do and why, or `None` once the round is over. It is quick, and so may leave open
    /// how soon some columns win or lose.
    pub fn hint(&mut self, board: &Board, cancel: &Cancel) -> Result<Option<Hint>, Cancelled> {
        if board.outcome().is_some() {
            return Ok(None);
        }
        coach::hint(board.into(), values::quick(&mut self.play_solver(cancel), board.into())?, cancel)
    }

    /// With a hint that leaves nothing open. From 8 to about 14 discs, that can take half a second.
    pub fn analysis(&mut self, board: &Board, cancel: &Cancel) -> Result<Analysis, Cancelled> {
        Ok(analysis(board, coach::hint(board.into(), self.values(board, cancel)?, cancel)?))
    }

    /// The key move of a round, and its other moments.
    pub fn lesson(&mut self, round: &Round, cancel: &Cancel) -> Result<Lesson, Cancelled> {
        coach::lesson(&mut self.play_solver(cancel), round)
    }

    /// A grade above [`Puzzle::HARDEST`] counts as that.
    pub fn puzzle(&mut self, grade: u8, seed: u64, cancel: &Cancel) -> Result<Puzzle, Cancelled> {
        coach::puzzle(&mut self.play_solver(cancel), grade, seed)
    }

    /// Gives `deliver` the answer. An analysis that takes long comes twice: first as a quick hint, and then exact.
    pub fn answer(&mut self, question: &Question, cancel: &Cancel, deliver: impl Fn(Reply)) -> Result<(), Cancelled> {
        match question {
            Question::Lesson(round) => deliver(Reply::Lesson(self.lesson(round, cancel)?)),
            Question::Try(board) => self.judge_try(board, cancel)?.map(Reply::Tried).into_iter().for_each(deliver),
            Question::Analysis(board) => {
                let quick = analysis(board, self.hint(board, cancel)?);
                let is_exact = quick.is_exact();
                deliver(Reply::Analysis(quick));
                if !is_exact {
                    deliver(Reply::Analysis(self.analysis(board, cancel)?));
                }
            }
            &Question::Puzzle { grade, seed } => deliver(Reply::Puzzle(self.puzzle(grade, seed, cancel)?)),
        }
        Ok(())
    }

    /// Judges the last disc of `board` as a learner's try, and answers it. `None` for an empty board.
    pub fn judge_try(&mut self, board: &Board, cancel: &Cancel) -> Result<Option<TriedMove>, Cancelled> {
        coach::judge_try(&mut self.play_solver(cancel), board)
    }

    /// Whether a search has taken the table's memory.
    pub fn holds_memory(&self) -> bool {
        self.table.is_allocated() || self.play_table.is_allocated()
    }

    fn solver<'a>(&'a self, cancel: &'a Cancel) -> Solver<'a> {
        let book = if self.settings.book { Book::EMBEDDED } else { Book::EMPTY };
        Solver { book, threads: self.settings.threads, ..Solver::new(&self.table, cancel) }
    }

    fn play_solver<'a>(&'a self, cancel: &'a Cancel) -> Solver<'a> {
        let table = if self.settings.book { &self.play_table } else { &self.table };
        Solver { table, ..self.solver(cancel) }
    }
}

fn analysis(board: &Board, hint: Option<Hint>) -> Analysis {
    Analysis { moves: board.moves().clone(), hint, winning: board.winning_cells() }
}
