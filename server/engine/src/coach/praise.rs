//! Shows the winner what they did well.

use four_protocol::{Moment, MomentKind, Moves, Player};
use four_rules::{Board, bits};

use super::patterns::{Shape, Trap};
use super::story::Played;
use super::words::{name_cell, name_columns};

/// The trap that ended the round, if one did. Taking a four that the loser left open is no feat.
pub fn praise(board: &Board, story: &[Played], winner: Player, names: [&str; 2]) -> Option<Moment> {
    let made_four = !board.winning_cells().is_empty();
    let played = story.iter().rev().filter(|played| played.by() == winner).nth(usize::from(made_four))?;
    // A trap is no credit to a player who had a four to take instead.
    if played.position.wins() != 0 {
        return None;
    }
    let trap = Trap::set_by(played.position, played.column)?;
    let rest: Moves = board.moves().iter().skip(played.number().into()).copied().collect();
    Some(Moment {
        number: played.number(),
        by: winner,
        kind: MomentKind::WellPlayed,
        task: None,
        better: Vec::new(),
        line: rest,
        cells: bits::cells(trap.cells()).collect(),
        text: describe_trap(trap, names[winner.index()], names[winner.other().index()]).into(),
        tip: Some(trap.shape.tip()),
        four: board.winning_cells(),
    })
}

fn describe_trap(trap: Trap, name: &str, loser: &str) -> String {
    let columns = name_columns(trap.gaps);
    match trap.shape {
        Shape::TwoColumns => {
            format!("{name} made a double threat, in {columns}. {loser} could block only one. Well done!")
        }
        Shape::Stacked => {
            format!(
                "{name} made two winning spots in {columns}, one on top of the other. No block could stop both. Well done!"
            )
        }
        Shape::NoSafeMove if trap.gaps.count_ones() == 1 => {
            let spot = name_cell(trap.gaps);
            format!(
                "{name} left {loser} with no safe move. The only place to drop was under the winning spot in {spot}. Well done!"
            )
        }
        Shape::NoSafeMove => {
            format!("{name} left {loser} with no safe move: any disc lands under a winning spot. Well done!")
        }
    }
}
