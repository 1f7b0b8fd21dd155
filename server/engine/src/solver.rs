//! Turns questions about verdicts and scores into null-window searches, on as many threads as they deserve.

use std::thread;

use four_protocol::{COLUMNS, Verdict};

use crate::book::Book;
use crate::bounds::Bounds;
use crate::cancel::{Cancel, Cancelled};
use crate::position::Position;
use crate::search::{Kernel, Search, Stopped, Table, Threads, Tools, Weights};

/// A search gets more threads only once it has outlasted the cost of starting them many times over.
const SOLO_NODES: u64 = 10_000;

pub struct Solver<'a> {
    pub table: &'a Table,
    pub cancel: &'a Cancel,
    pub book: Book<'a>,
    pub weights: &'a Weights,
    pub kernel: Kernel,
    pub threads: usize,
    /// Set while this solver is one of several on the same question.
    pub team: Option<&'a Threads>,
    /// How many nodes the calling thread has searched.
    pub nodes: u64,
    /// Once `nodes` passes this, searches end as if cancelled.
    pub node_limit: u64,
}

impl<'a> Solver<'a> {
    /// One thread, no book and no limit.
    pub fn new(table: &'a Table, cancel: &'a Cancel) -> Self {
        Self {
            table,
            cancel,
            book: Book::EMPTY,
            weights: &Weights::TUNED,
            kernel: Kernel::fastest(),
            threads: 1,
            team: None,
            nodes: 0,
            node_limit: u64::MAX,
        }
    }

    pub fn verdict(&mut self, position: Position) -> Result<Verdict, Cancelled> {
        verdict_by(position, |goal| self.reaches(position, goal))
    }

    pub fn score(&mut self, position: Position) -> Result<i32, Cancelled> {
        // A goal far from a draw is a shallow search, so close in from the outside.
        self.narrow(position, |known| {
            let middle = (known.lower + known.upper) >> 1;
            1 + if middle <= 0 { middle.min(known.lower / 2) } else { middle.max(known.upper / 2) }
        })
    }

    /// Steps from `guess`. Where that is near, as the score of another column is, it takes fewer nodes than closing in.
    pub fn score_near(&mut self, position: Position, guess: i32) -> Result<i32, Cancelled> {
        self.narrow(position, |known| guess.clamp(known.lower + 1, known.upper))
    }

    /// Searches for one goal after another, until the bounds meet.
    fn narrow(&mut self, position: Position, next_goal: impl Fn(Bounds) -> i32) -> Result<i32, Cancelled> {
        let mut known = self.known(position);
        while known.lower < known.upper {
            let goal = next_goal(known);
            known = known.and(Bounds::proven(goal, self.reaches(position, goal)?));
        }
        Ok(known.lower)
    }

    /// The verdict of dropping in each column that is open.
    pub fn columns(&mut self, position: Position) -> Result<[Option<Verdict>; COLUMNS], Cancelled> {
        self.each_column(position, |solver, landing, _| solver.verdict_of(position, landing))
    }

    /// The score of dropping in each column that is open, for the player who does.
    pub fn scores(&mut self, position: Position) -> Result<[Option<i32>; COLUMNS], Cancelled> {
        self.each_column(position, |solver, landing, last: Option<i32>| {
            Ok(-solver.score_near(position.after(landing), -last.unwrap_or(0))?)
        })
    }

    /// Asks `question` of each open column's landing, with the answer for the column before.
    fn each_column<T: Copy + Send>(
        &mut self,
        position: Position,
        question: impl Fn(&mut Solver, u64, Option<T>) -> Result<T, Cancelled> + Sync,
    ) -> Result<[Option<T>; COLUMNS], Cancelled> {
        // The book may answer for every column, and then no search looks.
        self.cancel.check()?;
        self.share(|solver, thread| {
            // Threads on one column repeat some of each other's work, so they start from both ends.
            let mut moves: Vec<_> = position.moves().collect();
            if thread % 2 == 1 {
                moves.reverse();
            }
            let (mut answers, mut last) = ([None; COLUMNS], None);
            for (column, landing) in moves {
                last = Some(question(solver, landing, last)?);
                answers[column.index()] = last;
            }
            Ok(answers)
        })
    }

    /// The verdict of a move, for the player who makes it.
    pub fn verdict_of(&mut self, position: Position, landing: u64) -> Result<Verdict, Cancelled> {
        let next = position.after(landing);
        verdict_by(next, |goal| Ok(!self.achieves(position, landing, 1 - goal)?)).map(opposite)
    }

    /// Whether a move scores at least `goal` for the player who makes it.
    pub fn achieves(&mut self, position: Position, landing: u64, goal: i32) -> Result<bool, Cancelled> {
        // No move scores more than its position, which the book may have where it lacks the next one.
        Ok(goal <= self.known(position).upper && !self.reaches(position.after(landing), 1 - goal)?)
    }

    /// Whether a move does as well as `verdict`. One search, where [`Self::verdict_of`] may take two.
    pub fn keeps(&mut self, position: Position, landing: u64, verdict: Verdict) -> Result<bool, Cancelled> {
        self.achieves(position, landing, Bounds::from(verdict).lower)
    }

    /// The discs that the player to move needs to force a four, if that is at most `horizon`.
    pub fn discs_to_win(&mut self, position: Position, horizon: i32) -> Result<Option<i32>, Cancelled> {
        let mut fewest = None;
        // Downwards, so that the usual answer, which is none, takes one search.
        for discs in (1..=horizon.min(position.mover_discs_left())).rev() {
            if !self.reaches(position, position.score_of_win_in(discs))? {
                break;
            }
            fewest = Some(discs);
        }
        Ok(fewest)
    }

    fn known(&self, position: Position) -> Bounds {
        if let Some(score) = position.evident_score() {
            return Bounds::exactly(score);
        }
        Bounds::unless_evident(position.discs()).and(self.book.bounds(position))
    }

    fn reaches(&mut self, position: Position, goal: i32) -> Result<bool, Cancelled> {
        self.cancel.check()?;
        if let Some(reached) = self.known(position).settle(goal) {
            return Ok(reached);
        }
        self.share(|solver, _| solver.search(position, goal))
    }

    fn search(&mut self, position: Position, goal: i32) -> Result<bool, Cancelled> {
        let Self { table, cancel, book, weights, kernel, .. } = *self;
        let tools = Tools { table: table.slots_for_search(cancel)?, book, weights, kernel, cancel };
        let mut search = Search::new(tools, self.team, self.nodes_left());
        let answer = search.reaches(position, goal);
        self.nodes += search.nodes;
        answer.map_err(|Stopped| Cancelled)
    }

    /// Asks alone at first, and on all threads if that takes long. `question` gets the number of its thread.
    fn share<T: Send>(
        &mut self,
        question: impl Fn(&mut Solver, usize) -> Result<T, Cancelled> + Sync,
    ) -> Result<T, Cancelled> {
        if self.threads <= 1 {
            return question(self, 0);
        }
        let mut alone = Solver { threads: 1, node_limit: self.node_limit.min(self.nodes + SOLO_NODES), ..*self };
        let answer = question(&mut alone, 0);
        self.nodes = alone.nodes;
        if answer.is_ok() || self.nodes_left() == 0 || self.cancel.is_cancelled() {
            return answer;
        }
        self.ask_together(question).ok_or(Cancelled)
    }

    /// The first thread to stop, for whatever reason, stops the others.
    fn ask_together<T: Send>(
        &mut self,
        question: impl Fn(&mut Solver, usize) -> Result<T, Cancelled> + Sync,
    ) -> Option<T> {
        let team = Threads::new();
        let work = |thread| {
            let mut member = Solver { threads: 1, team: Some(&team), ..*self };
            let answer = question(&mut member, thread).ok();
            team.stop();
            (answer, member.nodes)
        };
        let (answer, nodes) = thread::scope(|scope| {
            // Where the system refuses a thread, the rest do its share.
            let spawn = |number| thread::Builder::new().name("search".into()).spawn_scoped(scope, move || work(number));
            let others: Vec<_> = (1..self.threads).map(spawn).map_while(Result::ok).collect();
            let (answer, nodes) = work(0);
            (answer.or_else(|| others.into_iter().find_map(|other| other.join().ok()?.0)), nodes)
        });
        self.nodes = nodes;
        answer
    }

    fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes)
    }
}

/// The verdict for the player to move, from whether their score `reaches` a goal.
fn verdict_by(
    position: Position,
    mut reaches: impl FnMut(i32) -> Result<bool, Cancelled>,
) -> Result<Verdict, Cancelled> {
    // Player 1 wins most positions, so asking that first usually saves the second search.
    let player_one_moves = position.discs() % 2 == 0;
    if player_one_moves && reaches(1)? {
        return Ok(Verdict::Win);
    }
    if !reaches(0)? {
        return Ok(Verdict::Loss);
    }
    if !player_one_moves && reaches(1)? {
        return Ok(Verdict::Win);
    }
    Ok(Verdict::Draw)
}

/// The same outcome, seen by the other player.
pub fn opposite(verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::Loss => Verdict::Win,
        Verdict::Draw => Verdict::Draw,
        Verdict::Win => Verdict::Loss,
    }
}
