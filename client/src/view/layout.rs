//! Where the board, the panel beside it and the messages below go, for the largest board that fits.

use four_protocol::{COLUMNS, ROWS};
use ratatui::layout::{Rect, Size};

use super::{below, centred, split_bottom};

pub const SMALLEST: Size = Size::new(36, 12);

/// The width and height of one cell of the board.
const CELL_SIZES: [Size; 8] = [
    Size::new(17, 8),
    Size::new(15, 7),
    Size::new(13, 6),
    Size::new(11, 5),
    Size::new(9, 4),
    Size::new(7, 3),
    Size::new(5, 2),
    Size::new(5, 1),
];
const SMALLEST_CELL: Size = Size::new(3, 1);
/// The markers and the column numbers.
pub const HEADER_ROWS: u16 = 2;

pub struct Layout {
    pub cell: Size,
    pub board: Rect,
    pub panel: Rect,
    pub messages: Rect,
    /// `None` where the panel is tall enough to hold the keys.
    pub keys: Option<Rect>,
}

impl Layout {
    pub fn of(area: Rect) -> Self {
        let is_round = |cell: Size| cell.height >= 3;
        let rows = |cell: Size| HEADER_ROWS + ROWS as u16 * cell.height - u16::from(cell.height == 2);
        // Round discs give up the board's base and a message row before they give up: tmux leaves 23 rows of 24.
        let has_base = |cell| is_round(cell) && area.height >= rows(cell) + 4;
        let board_size =
            |cell: Size| Size::new(COLUMNS as u16 * cell.width + 2, rows(cell) + u16::from(has_base(cell)));
        let least_below = |cell: Size| if is_round(cell) { cell.height.min(4) - 1 } else { 6 };
        let least_beside = |cell: Size| if cell.height <= 3 { 17 } else { 24 };
        let fits = |&cell: &Size| {
            board_size(cell).width + least_beside(cell) <= area.width && rows(cell) + least_below(cell) <= area.height
        };
        let cell = CELL_SIZES.into_iter().find(fits).unwrap_or(SMALLEST_CELL);
        let board = board_size(cell);
        let whole = centred(area, board.width + 34, board.height + least_below(cell) + 2);
        let gap = if whole.width - board.width > 20 { 2 } else { 1 };
        let panel = Rect::new(whole.x + board.width + gap, whole.y, whole.width - board.width - gap, board.height);
        let (messages, keys) = split_bottom(below(whole, board.height), if is_round(cell) { 0 } else { 2 });
        Self {
            cell,
            board: Rect::from((whole.as_position(), board)),
            panel,
            messages,
            keys: (!is_round(cell)).then_some(keys),
        }
    }
}
