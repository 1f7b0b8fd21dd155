//! One picture of the window, what the pointer would hit on it, and the text, keys and frames that all screens draw.

use four_protocol::Player;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect, Size};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Widget};

use super::geometry::{below, cut_to, right_of, split_bottom, width_of, wrap};
use super::theme::Theme;
use crate::full_screen::{KeyHint, Spot, key_named};

const SMALLEST: Size = Size::new(40, 14);
const BETWEEN_KEYS: u16 = 3;
/// What a frame adds to the width of its inside.
pub const FRAME_WIDTH: u16 = 4;

#[derive(Clone, PartialEq)]
pub struct Canvas {
    pub buffer: Buffer,
    /// Set while text is being typed.
    pub cursor: Option<Position>,
    pub(super) spots: Vec<(Rect, Spot)>,
    pub(super) theme: Theme,
}

impl Canvas {
    pub fn paint(area: Rect, theme: Theme, draw: impl FnOnce(&mut Self)) -> Self {
        let mut canvas = Self { buffer: Buffer::empty(area), cursor: None, spots: Vec::new(), theme };
        if canvas.is_too_small() {
            canvas.paragraph(area, "Enlarge the window to 40x14 to go on. Ctrl-C quits.", Style::new());
        } else {
            draw(&mut canvas);
        }
        for cell in &mut canvas.buffer.content {
            if let Some(symbol) = theme.stand_in_for(cell.symbol()) {
                cell.set_char(symbol);
            }
            // Terminals with 16 colours show bold black as grey.
            if cell.fg == Color::Black {
                cell.modifier.remove(Modifier::BOLD);
            }
        }
        canvas
    }

    pub fn is_too_small(&self) -> bool {
        self.area().width < SMALLEST.width || self.area().height < SMALLEST.height
    }

    pub fn spot_at(&self, position: Position) -> Option<Spot> {
        self.spots.iter().rfind(|(area, _)| area.contains(position)).map(|&(_, spot)| spot)
    }

    pub(super) fn area(&self) -> Rect {
        self.buffer.area
    }

    pub(super) fn put(&mut self, x: u16, y: u16, symbol: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.reset();
            cell.set_char(symbol).set_style(style);
        }
    }

    /// Makes room for something that lies on top. What it covers can no longer be clicked.
    pub(super) fn clear(&mut self, area: Rect) {
        Clear.render(area, &mut self.buffer);
        self.spots.retain(|(spot, _)| !spot.intersects(area));
    }

    /// Writes one line, cut to fit, and returns the rows below it.
    pub(super) fn line<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let line: Line = line.into();
        let row = Rect { height: area.height.min(1), ..area };
        let is_cut = line.width() > row.width.into() && !row.is_empty();
        line.render(row, &mut self.buffer);
        if is_cut && let Some(last) = self.buffer.cell_mut((row.right() - 1, row.y)) {
            last.set_char('…');
        }
        below(area, 1)
    }

    /// Writes at both ends of a row, and returns the rows below it. The left gives way.
    pub(super) fn ends<'a>(&mut self, area: Rect, left: impl Into<Line<'a>>, right: Span<'a>) -> Rect {
        let room = area.width.saturating_sub(right.width() as u16);
        self.line(Rect { width: room.saturating_sub(u16::from(room < area.width)), ..area }, left);
        self.line(right_of(area, room), right);
        below(area, 1)
    }

    /// Writes wrapped text, and returns the rows below it.
    pub(super) fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        let mut lines = wrap(text, area.width);
        cut_to(&mut lines, area.height);
        lines.into_iter().fold(area, |rest, line| self.line(rest, Span::styled(line, style)))
    }

    pub(super) fn keys_width(&self, keys: &[KeyHint]) -> u16 {
        let width =
            |&(key, action): &KeyHint| width_of(self.theme.key_label(key)) + 1 + width_of(action) + BETWEEN_KEYS;
        keys.iter().map(width).sum::<u16>().saturating_sub(BETWEEN_KEYS)
    }

    /// The later ones go first, but the first one, the menu and one way out stay longest.
    fn keys_within(&self, keys: &[KeyHint], width: u16) -> Vec<KeyHint> {
        let way_out = if keys.iter().any(|&(key, _)| key == "Esc") { "Esc" } else { "q" };
        let mut shown = keys.to_vec();
        while shown.len() > 1 && self.keys_width(&shown) > width {
            let spare = shown[1..].iter().rposition(|(key, _)| !["Tab", way_out].contains(key));
            shown.remove(spare.map_or(shown.len() - 1, |place| place + 1));
        }
        shown
    }

    /// One row of clickable keys.
    pub(super) fn keys(&mut self, area: Rect, keys: &[KeyHint]) {
        self.key_row(area, keys, Style::new().dim());
    }

    /// The same for keys that ask to be pressed.
    pub(super) fn answers(&mut self, area: Rect, keys: &[KeyHint]) {
        self.key_row(area, keys, Style::new());
    }

    fn key_row(&mut self, area: Rect, keys: &[KeyHint], action_style: Style) {
        let mut rest = area;
        for hint @ (key, action) in self.keys_within(keys, area.width) {
            let place = Rect { width: self.keys_width(&[hint]), height: 1, ..rest }.intersection(rest);
            self.line(place, vec![self.theme.key_label(key).bold(), " ".into(), Span::styled(action, action_style)]);
            self.spots.extend(key_named(key).map(|key| (place, Spot::Key(key))));
            rest = right_of(rest, place.width + BETWEEN_KEYS);
        }
    }

    /// The title stands in the upper edge, and the keys in the lower. Returns the room inside.
    pub(super) fn frame(&mut self, area: Rect, title: &str, keys: &[KeyHint]) -> Rect {
        let theme = self.theme;
        self.clear(area);
        Block::bordered().border_set(border::ROUNDED).border_style(theme.edge()).render(area, &mut self.buffer);
        let edges = area.inner(Margin::new(2, 0));
        self.line(edges, Span::styled(format!(" {title} "), Style::reset().bold()));
        let discs = [Player::ONE, Player::TWO].repeat(2).into_iter().map(|colour| theme.badge(colour));
        let emblem = Line::from_iter([" ".into()].into_iter().chain(discs));
        if usize::from(width_of(title)) + 4 + emblem.width() <= edges.width.into() {
            self.line(edges, emblem.right_aligned());
        }
        if !keys.is_empty() {
            let (_, lower) = split_bottom(edges, 1);
            let keys = self.keys_within(keys, lower.width.saturating_sub(2));
            let gap = Rect { width: self.keys_width(&keys) + 2, ..lower }.intersection(lower);
            self.clear(gap);
            self.keys(gap.inner(Margin::new(1, 0)), &keys);
        }
        area.inner(Margin::new(FRAME_WIDTH / 2, 1))
    }
}
