//! Who would win with perfect play, after each move of a round.

use four_protocol::Player;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};

use super::canvas::Canvas;
use super::theme::{DISCS, HOLE, MUTED, NEUTRAL, colour, disc};
use crate::coach::Study;

/// The rows that [`draw_graph`] needs at least.
pub const LEAST_GRAPH_ROWS: u16 = 6;

/// In the colour that the leader has.
fn leader(study: &Study, number: usize) -> Option<Option<Player>> {
    Some(study.leader_after(number)?.map(|leader| colour(leader, study.round.swapped)))
}

/// One character for each move. Where they do not all fit, those around the move that is shown.
pub fn draw_strip(canvas: &mut Canvas, area: Rect, study: &Study) {
    let theme = canvas.theme;
    let moves = study.round.moves.len();
    let skipped =
        study.moves_in_round().saturating_sub(usize::from(area.width / 2)).min(moves.saturating_sub(area.width.into()));
    for (x, number) in (area.left()..area.right()).zip(skipped + 1..=moves).filter(|_| area.height > 0) {
        let (symbol, ink) = match leader(study, number) {
            Some(Some(colour)) => (disc(colour), DISCS[colour.index()]),
            Some(None) => ('=', NEUTRAL),
            None => ('·', NEUTRAL),
        };
        canvas.put(
            x,
            area.y,
            symbol,
            if number == study.moves_in_round() { theme.label(HOLE, ink) } else { theme.style(ink, HOLE) },
        );
    }
}

/// The first colour's lead rises above the line, and the second's hangs below it. It needs a column for each move.
pub fn draw_graph(canvas: &mut Canvas, area: Rect, study: &Study) {
    let theme = canvas.theme;
    let moves = study.round.moves.len();
    let bar_width = (area.width / moves.max(1) as u16).clamp(1, 4);
    let plot = canvas.line(area, "Who would win after each move".dim());
    let half = (plot.height - 2) / 2;
    let middle = plot.y + half;
    for (number, left) in (1..=moves).zip((plot.x..).step_by(bar_width.into())) {
        let leader = leader(study, number).flatten();
        for (x, y) in (left..left + bar_width).flat_map(|x| (plot.y..=middle + half).map(move |y| (x, y))) {
            let is_gap = bar_width > 1 && x == left + bar_width - 1;
            let side = Player::all().nth(usize::from(y > middle));
            let (symbol, style) = match leader {
                _ if y == middle => ('─', theme.style(MUTED, HOLE)),
                _ if is_gap => (' ', theme.style(MUTED, HOLE)),
                Some(colour) if leader == side && theme.has_colour() => (' ', theme.style(HOLE, DISCS[colour.index()])),
                Some(colour) if leader == side => (disc(colour), Style::new()),
                _ => (' ', theme.style(MUTED, HOLE)),
            };
            canvas.put(x, y, symbol, style);
        }
        let x = left + bar_width.saturating_sub(2) / 2;
        if study.listed().iter().any(|moment| usize::from(moment.number) == number) {
            canvas.put(x, middle, '◆', theme.style(NEUTRAL, HOLE));
        }
        if number == study.moves_in_round() {
            canvas.put(x, middle + half + 1, '▲', Style::new().bold());
        }
    }
}
