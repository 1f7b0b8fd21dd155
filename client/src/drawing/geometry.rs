//! Cutting rectangles, and fitting text into them.

use ratatui::layout::Rect;
use ratatui::text::Span;

pub fn below(area: Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}

pub fn right_of(area: Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// The first rows of the area, and the rest.
pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    (Rect { height: rows.min(area.height), ..area }, below(area, rows))
}

/// The area without its last rows, and those rows.
pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

pub fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

pub fn width_of(text: &str) -> u16 {
    Span::raw(text).width().try_into().unwrap_or(u16::MAX)
}

pub fn wrap(text: &str, width: u16) -> Vec<String> {
    wrap_after(0, text, width)
}

/// The first line is shorter by `taken`, and empty if the first word does not fit there.
pub fn wrap_after(taken: u16, text: &str, width: u16) -> Vec<String> {
    let indent = " ".repeat(taken.min(width).into());
    let options = textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(text, options.initial_indent(&indent));
    lines.iter().map(|line| line.trim_start().into()).collect()
}

pub fn rows_for(text: &str, width: u16) -> u16 {
    wrap(text, width).len().try_into().unwrap_or(u16::MAX)
}

/// The last row that stays takes the rest, so that it is too long and is drawn with an ellipsis.
pub fn cut_to(lines: &mut Vec<String>, rows: u16) {
    let rest = lines.split_off(lines.len().min(rows.into()));
    if let Some(last) = lines.last_mut() {
        last.extend(rest.iter().flat_map(|line| [" ", line]));
    }
}
