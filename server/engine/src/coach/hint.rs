//! Tells the player to move what to do, and then the nearest danger.

use four_protocol::{Column, Hint, Value, Verdict};
use four_rules::bits;

use super::job::SOON;
use super::patterns::{Shape, Trap, double_threat, lines_through, traps};
use super::values::{self, Resistance, Values, caveat};
use super::words::name_columns;
use crate::cancel::{Cancel, Cancelled};
use crate::lookahead::{self, Sight};
use crate::position::Position;

/// A sentence, with the cells that it speaks of.
type Remark = (String, u64);

/// The move that a hint recommends.
#[derive(Clone, Copy)]
struct Best {
    column: Column,
    landing: u64,
    value: Value,
}

/// It claims no more than `values` show. `None` on a full board.
pub fn hint(position: Position, values: Values, cancel: &Cancel) -> Result<Option<Hint>, Cancelled> {
    let Some(&value) = values.iter().flatten().max() else { return Ok(None) };
    let ranked = lookahead::rank(position, Sight::TIE_BREAK, &mut lookahead::chance_at(position, 0), cancel)?;
    let Some(column) = ranked.into_iter().find(|column| values[column.index()] == Some(value)) else { return Ok(None) };
    let best = Best { column, landing: position.landings() & bits::column(column), value };

    let (why, cells) = if let Some(remark) = attack(position, best) {
        remark
    } else if let Some((danger, cells)) = block(position, best).or_else(|| prevention(position, best)) {
        (format!("{danger} {}", outlook(values, best, true)), cells)
    } else if let Some((danger, cells)) = warning(position, best) {
        (format!("{} {danger}", outlook(values, best, false)), cells)
    } else {
        (outlook(values, best, false), best.landing)
    };
    let soon = |value: Value| value.moves.filter(|&moves| value.verdict == Verdict::Loss && i32::from(moves) <= SOON);
    Ok(Some(Hint {
        columns: values.map(|value| Some(value?.verdict)),
        four_in: values.map(|value| value?.moves),
        best: column,
        why: why.into(),
        cells: bits::cells(cells).collect(),
        loses_within: values.map(|value| soon(value?)),
    }))
}

/// A four, or a move that makes one certain.
fn attack(position: Position, Best { column, landing, .. }: Best) -> Option<Remark> {
    if position.wins() & landing != 0 {
        let why = format!("Column {column} completes your four in a row.");
        return Some((why, lines_through(position.mover, landing).cells));
    }
    let trap = Trap::set_by(position, column)?;
    let gaps = name_columns(trap.gaps);
    let why = match trap.shape {
        Shape::TwoColumns => format!("Column {column} gives you threats in {gaps}, and only one can be blocked."),
        Shape::Stacked => format!("Column {column} forces a block in {gaps}, and you win on top of it."),
        Shape::NoSafeMove => format!("Column {column} leaves your opponent no safe move: you win on top of any disc."),
    };
    Some((why, trap.cells()))
}

fn block(position: Position, Best { column, landing, .. }: Best) -> Option<Remark> {
    let urgent = position.urgent_threats();
    if urgent == 0 {
        return None;
    }
    let why = if urgent == landing {
        format!("You must block column {column}.")
    } else {
        format!("Block column {column} and hope: your opponent threatens four in {}.", name_columns(urgent))
    };
    Some((why, lines_through(position.waiter(), urgent).cells))
}

/// A double threat that the opponent would make if it were their turn, where the move stops it for good.
fn prevention(position: Position, Best { column, landing, .. }: Best) -> Option<Remark> {
    let looming = double_threat(position.passed())?;
    let next = position.after(landing);
    let only_puts_it_off = next.urgent_threats() != 0 && landing & looming.cells() == 0;
    if only_puts_it_off || next.wins() != 0 || traps(next).next().is_some() {
        return None;
    }
    Some((format!("Column {column} heads off a double threat."), landing | looming.cells()))
}

/// The columns that lose at once, unless the best one does too.
fn warning(position: Position, best: Best) -> Option<Remark> {
    let gifts = position.landings() & position.waiter_threats() >> 1;
    if gifts == 0 || gifts & best.landing != 0 {
        return None;
    }
    let why = format!("Avoid {}: your opponent would win right on top.", name_columns(gifts));
    Some((why, best.landing | lines_through(position.waiter(), gifts << 1).cells))
}

/// What the search says of the best column and the rest. `is_named` if another sentence has told the player where to drop.
fn outlook(values: Values, Best { column, value, .. }: Best, is_named: bool) -> String {
    let open: Vec<Value> = values.into_iter().flatten().collect();
    let rivals = open.iter().filter(|each| each.verdict == value.verdict).count() - 1;
    match value.verdict {
        _ if open.len() == 1 => values::say_with_caveat(&[column], value),
        Verdict::Loss if value.is_exact() => {
            let columns: Vec<_> = Column::all().filter(|each| values[each.index()] == Some(value)).collect();
            let choice = if columns.len() > 1 && !is_named { format!(" Try column {column}.") } else { String::new() };
            Resistance { is_every_column: columns.len() == open.len(), columns, value }.say() + &choice
        }
        Verdict::Loss => format!("Every column loses with perfect play, but column {column} not soon."),
        Verdict::Draw if rivals == 0 => format!("Only column {column} draws with perfect play; the others lose."),
        Verdict::Draw => format!("Column {column} draws with perfect play, and none wins."),
        Verdict::Win if rivals == 0 => format!("Only column {column} {value}{}.", caveat(value)),
        Verdict::Win => values::say_with_caveat(&[column], value),
    }
}
