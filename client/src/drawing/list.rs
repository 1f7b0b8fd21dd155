//! Rows to choose from, scrolled so that the selected one is in sight.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::canvas::Canvas;
use super::geometry::right_of;
use crate::full_screen::{Dialog, Row, Spot};

/// `draw_row` gets the place after the marker, and whether the row is selected.
pub fn draw_list(canvas: &mut Canvas, area: Rect, dialog: &Dialog, draw_row: impl Fn(&mut Canvas, Rect, &Row, bool)) {
    let last_start = dialog.rows.len().saturating_sub(area.height.into());
    let middle = if dialog.selected < dialog.rows.len() { dialog.selected } else { 0 };
    let first = middle.saturating_sub(usize::from(area.height / 2)).min(last_start);
    for ((number, row), place) in dialog.rows.iter().enumerate().skip(first).zip(area.rows()) {
        let is_selected = number == dialog.selected;
        let marker = match (place.y == area.y && first > 0, place.bottom() == area.bottom() && first < last_start) {
            _ if is_selected => "►",
            (true, _) => "↑",
            (_, true) => "↓",
            _ => "",
        };
        canvas.line(
            place,
            Line::from(format!("{marker} ")).style(if is_selected { canvas.theme.chosen() } else { Style::new() }),
        );
        draw_row(canvas, right_of(place, 2), row, is_selected);
        canvas.spots.push((place, Spot::Row(number)));
    }
}
