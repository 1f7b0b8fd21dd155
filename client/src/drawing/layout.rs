//! Where the board, the panel beside it and the footer under both go, and where a page without a board goes.

use ratatui::layout::{Margin, Rect, Size};

use super::canvas::Canvas;
use super::geometry::{centred, right_of, split_top};
use super::shapes::Disc;

/// Two for text, and one for the keys.
pub const FOOTER_ROWS: u16 = 3;
const ROOMY_FOOTER_ROWS: u16 = 5;
const WIDEST_PANEL: u16 = 36;
/// Enough for a sentence and the keys, however small the board is.
pub const LEAST_WIDTH: u16 = 64;
const WIDEST_PAGE: u16 = 100;
const TALLEST_PAGE: u16 = 34;

pub struct Layout {
    pub disc: &'static Disc,
    pub board: Rect,
    pub panel: Rect,
    pub footer: Rect,
}

impl Layout {
    /// With the largest board that leaves `footer_rows` under it and `columns` beside it.
    pub fn of(canvas: &Canvas, footer_rows: u16, columns: u16) -> Self {
        let area = canvas.area().inner(Margin::new(1, 0));
        let room = Size::new(area.width.saturating_sub(columns), area.height.saturating_sub(footer_rows));
        let disc = Disc::largest_within(canvas.theme, room);
        let size = disc.board_size();
        let gap = match area.width.saturating_sub(size.width) {
            ..=14 => 1,
            15..=22 => 2,
            23..=36 => 3,
            _ => 4,
        };
        let width = (size.width + gap + WIDEST_PANEL).max(LEAST_WIDTH);
        let height = size.height + footer_rows.max(ROOMY_FOOTER_ROWS);
        // The first spare row goes above the board.
        let (_, area) = split_top(area, u16::from(area.height > size.height + footer_rows.max(FOOTER_ROWS + 1)));
        let (top, footer) = split_top(centred(area, width, height), size.height);
        Self { disc, board: Rect { width: size.width, ..top }, panel: right_of(top, size.width + gap), footer }
    }
}

/// The most that a frame may take of the window.
pub fn largest_page(canvas: &Canvas) -> Rect {
    centred(canvas.area().inner(Margin::new(1, 0)), WIDEST_PAGE, TALLEST_PAGE)
}

/// The same with a free row above and below it, where the window can spare them.
pub fn page(canvas: &Canvas) -> Rect {
    largest_page(canvas).intersection(canvas.area().inner(Margin::new(0, u16::from(canvas.area().height >= 24))))
}
