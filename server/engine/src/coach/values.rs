//! What columns are worth, and the one way to say it.

use four_protocol::{COLUMNS, Column, Value, Verdict};

use super::job::SOON;
use super::words::list;
use crate::cancel::Cancelled;
use crate::position::Position;
use crate::solver::Solver;

/// What a column's exact score may cost where the answer is wanted at once: a few milliseconds.
const QUICK_NODES: u64 = 20_000;

/// `None` for a full column.
pub type Values = [Option<Value>; COLUMNS];

/// The value of a move from `position` that has this score.
pub fn of_score(position: Position, score: i32) -> Value {
    Value::of_score(position.discs() as usize, score as i8)
}

pub fn exact(solver: &mut Solver, position: Position) -> Result<Values, Cancelled> {
    Ok(solver.scores(position)?.map(|score| Some(of_score(position, score?))))
}

/// Every verdict, and the moves wherever they take little search. A loss that is soon always has them.
pub fn quick(solver: &mut Solver, position: Position) -> Result<Values, Cancelled> {
    let verdicts = solver.columns(position)?;
    let mut values = [None; COLUMNS];
    for (column, landing) in position.moves() {
        if let Some(verdict) = verdicts[column.index()] {
            values[column.index()] = Some(quick_one(solver, position, landing, verdict)?);
        }
    }
    Ok(values)
}

/// As [`quick`], for one move whose verdict is known.
pub fn quick_one(solver: &mut Solver, position: Position, landing: u64, verdict: Verdict) -> Result<Value, Cancelled> {
    let next = position.after(landing);
    let mut hurried = Solver { threads: 1, node_limit: solver.nodes + QUICK_NODES, ..*solver };
    let moves = match verdict {
        Verdict::Draw => None,
        _ if let Ok(score) = hurried.score(next) => of_score(position, -score).moves,
        Verdict::Win => None,
        Verdict::Loss => solver.discs_to_win(next, SOON)?.map(|discs| discs as u8),
    };
    solver.cancel.check()?;
    Ok(Value { verdict, moves })
}

/// "Column 3 or 5 wins in 2."
pub fn say(columns: &[Column], value: Value) -> String {
    format!("Column {} {value}.", list(columns, "or"))
}

/// As [`say`], for the one sentence of a text that tells what it takes.
pub fn say_with_caveat(columns: &[Column], value: Value) -> String {
    format!("Column {} {value}{}.", list(columns, "or"), caveat(value))
}

/// For an end that is too far off to see.
pub fn caveat(value: Value) -> &'static str {
    if value.moves.is_some_and(|moves| i32::from(moves) <= SOON) { "" } else { " with perfect play" }
}

/// The best that can be done in a position that is lost.
pub struct Resistance {
    /// Those that last longest, from the left.
    pub columns: Vec<Column>,
    pub value: Value,
    /// No column loses sooner.
    pub is_every_column: bool,
}

impl Resistance {
    pub fn of(solver: &mut Solver, position: Position) -> Result<Self, Cancelled> {
        let score = solver.score(position)?;
        let mut columns = Vec::new();
        for (column, landing) in position.moves() {
            if solver.achieves(position, landing, score)? {
                columns.push(column);
            }
        }
        columns.sort();
        let is_every_column = columns.len() == position.moves().count();
        Ok(Self { columns, value: of_score(position, score), is_every_column })
    }

    pub fn say(&self) -> String {
        let (value, caveat) = (self.value, caveat(self.value));
        if self.is_every_column {
            return format!("Every column {value}{caveat}.");
        }
        format!("Every column loses{caveat}. Column {} lasts longest, and {value}.", list(&self.columns, "or"))
    }
}
