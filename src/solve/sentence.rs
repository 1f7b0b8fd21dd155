//! Scores in words.

use four_protocol::{COLUMNS, Column, Counting, Value, Verdict};
use four_rules::Board;

/// `scores` holds the position's one, or those of all seven columns. Unless they are `exact`, only their signs count.
pub fn answer(board: &Board, scores: &[Option<i8>], exact: bool, counting: Counting) -> String {
    let value = |score: i8| {
        let value = Value::of_score(board.moves().len(), score);
        Value { moves: value.moves.filter(|_| exact), ..value }
    };
    let score = scores.iter().flatten().copied().max().unwrap_or(0);
    let (turn, best) = (board.turn(), value(score));
    let outcome = match best.verdict {
        Verdict::Win => format!("Player {turn} wins"),
        Verdict::Draw => "it is a draw".into(),
        Verdict::Loss => format!("Player {} wins", turn.other()),
    };
    let figure = match best.moves.map(|moves| board.moves().len() + 2 * usize::from(moves) - usize::from(score > 0)) {
        Some(last_move) => format!(" on move {last_move} (score {score})"),
        None if exact => " (score 0)".into(),
        None => String::new(),
    };
    let position = if board.moves().is_empty() { "The empty board".into() } else { board.moves().written(counting) };
    let mut text = format!("{position}: Player {turn} is to move. With perfect play, {outcome}{figure}.");
    if scores.len() == COLUMNS {
        for (column, score) in Column::all().zip(scores) {
            let worth = score.map_or("is full".into(), |score| value(score).to_string());
            text += &format!("\n  Column {} {worth}.", counting.number(column));
        }
    }
    text
}
