//! Parts of sentences.

use std::fmt::Display;

use four_rules::bits;

use super::mistake::Spot;
use super::patterns::columns_of;

/// "3", "3 or 5", "2, 3 or 5".
pub fn list(items: &[impl Display], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => {
            let others: Vec<_> = others.iter().map(ToString::to_string).collect();
            format!("{} {conjunction} {last}", others.join(", "))
        }
    }
}

/// "column 3", "columns 3 and 5".
pub fn name_columns(cells: u64) -> String {
    let columns = columns_of(cells);
    let noun = if columns.len() == 1 { "column" } else { "columns" };
    format!("{noun} {}", list(&columns, "and"))
}

/// "column 3, row 4".
pub fn name_cell(cell: u64) -> String {
    bits::cells(cell).map(|cell| format!("column {}, row {}", cell.column, cell.row)).collect()
}

/// "Ann has a winning spot in column 3, row 4, and Bob will have to drop under it."
pub fn describe_spot(spot: Spot, owner: &str, loser: &str) -> String {
    let has = if spot.standing { "has" } else { "can get" };
    let it = if spot.alone { "it" } else { "a winning spot in the end" };
    format!("{owner} {has} a winning spot in {}, and {loser} will have to drop under {it}.", name_cell(spot.cell))
}
