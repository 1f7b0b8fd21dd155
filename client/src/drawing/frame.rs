//! The frame of everything that is not a board: menus, prompts, the help and the invitation.

use four_protocol::Player;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Widget};

use super::canvas::Canvas;
use super::geometry::{centred, split_bottom, width_of};
use crate::full_screen::KeyHint;

/// What a frame adds to the width of its inside.
pub const FRAME_WIDTH: u16 = 4;
const WIDEST_PAGE: u16 = 100;

/// The place of a frame that has `room` to itself, and would like `height` rows.
pub fn page(room: Rect, height: u16) -> Rect {
    centred(room.inner(Margin::new(1, 0)), WIDEST_PAGE, height)
}

/// The title stands in the upper edge, and the keys in the lower. Returns the room inside.
pub fn draw_frame(canvas: &mut Canvas, area: Rect, title: &str, keys: &[KeyHint]) -> Rect {
    let theme = canvas.theme;
    canvas.clear(area);
    Block::bordered().border_set(border::ROUNDED).border_style(theme.edge()).render(area, &mut canvas.buffer);
    let edges = area.inner(Margin::new(2, 0));
    canvas.line(edges, Span::styled(format!(" {title} "), Style::reset().bold()));
    let discs = [Player::ONE, Player::TWO].repeat(2).into_iter().map(|colour| theme.badge(colour));
    let emblem = Line::from_iter([" ".into()].into_iter().chain(discs));
    if usize::from(width_of(title)) + 4 + emblem.width() <= edges.width.into() {
        canvas.line(edges, emblem.right_aligned());
    }
    if !keys.is_empty() {
        let (_, lower) = split_bottom(edges, 1);
        let keys = canvas.keys_within(keys, lower.width.saturating_sub(2));
        let gap = Rect { width: canvas.keys_width(&keys) + 2, ..lower }.intersection(lower);
        canvas.clear(gap);
        canvas.keys(gap.inner(Margin::new(1, 0)), &keys);
    }
    area.inner(Margin::new(FRAME_WIDTH / 2, 1))
}
