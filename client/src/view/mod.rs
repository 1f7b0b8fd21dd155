//! State in, ratatui buffer out.

mod board;
mod dialog;
mod disc;
mod game;
mod invitation;
mod layout;
mod replay;
mod sheet;
mod theme;

pub use dialog::draw_dialog;
pub use game::draw_game;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
pub use replay::draw_replay;
pub use theme::{Colours, Theme};

use crate::app::{Key, KeyHint, Spot};

/// One frame, and what the pointer would hit on it.
#[derive(Clone, PartialEq)]
pub struct Canvas {
    pub buffer: Buffer,
    pub cursor: Option<Position>,
    spots: Vec<(Rect, Spot)>,
    theme: Theme,
}

impl Canvas {
    pub fn is_too_small(&self) -> bool {
        self.area().width < layout::SMALLEST.width || self.area().height < layout::SMALLEST.height
    }

    pub fn paint(area: Rect, theme: Theme, draw: impl FnOnce(&mut Self)) -> Self {
        let mut canvas = Self { buffer: Buffer::empty(area), cursor: None, spots: Vec::new(), theme };
        if canvas.is_too_small() {
            canvas.paragraph(area, "Enlarge the window to 40x14 to see the board. q quits.", Style::new());
        } else {
            draw(&mut canvas);
        }
        if !theme.unicode {
            // Names may be in any script.
            canvas
                .buffer
                .content
                .iter_mut()
                .filter(|cell| !cell.symbol().is_ascii())
                .for_each(|cell| _ = cell.set_char('?'));
        }
        canvas
    }

    pub fn spot_at(&self, position: Position) -> Option<Spot> {
        self.spots.iter().rfind(|(area, _)| area.contains(position)).map(|&(_, spot)| spot)
    }

    fn area(&self) -> Rect {
        self.buffer.area
    }

    fn put(&mut self, x: u16, y: u16, symbol: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.reset();
            cell.set_char(symbol).set_style(style);
        }
    }

    /// Writes one line, cut to fit, and returns the rows below it.
    fn line<'a>(&mut self, area: Rect, line: impl Into<Line<'a>>) -> Rect {
        let (line, row): (Line, _) = (line.into(), Rect { height: area.height.min(1), ..area });
        let is_cut = line.width() > row.width.into() && !row.is_empty();
        line.render(row, &mut self.buffer);
        if let Some(last) = self.buffer.cell_mut((row.right().saturating_sub(1), row.y)).filter(|_| is_cut) {
            last.set_char(self.theme.pick('…', '~'));
        }
        below(area, 1)
    }

    /// Writes wrapped text, and returns the rows below it.
    fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        wrap(text, area.width).into_iter().fold(area, |rest, line| self.line(rest, Span::styled(line, style)))
    }

    /// Lays out as many keys as fit, each of them clickable. The last two always get a place.
    fn keys(&mut self, area: Rect, keys: &[KeyHint]) {
        let theme = self.theme;
        let mut shown: Vec<_> = keys.iter().map(|&(key, action)| (key, theme.key_label(key), action)).collect();
        let widths = |shown: &[(&str, &str, &str)]| -> Vec<u16> {
            shown.iter().map(|(_, label, action)| (label.chars().count() + 1 + action.len()) as u16).collect()
        };
        while shown.len() > 2 && flow(&widths(&shown), area.width).last().is_some_and(|last| last.y >= area.height) {
            shown.remove(shown.len() - 3);
        }
        for (&(key, label, action), place) in shown.iter().zip(flow(&widths(&shown), area.width)) {
            let place = Rect { x: area.x + place.x, y: area.y + place.y, ..place }.intersection(area);
            self.line(place, vec![label.bold(), " ".into(), action.into()]);
            let pressed = match key {
                "Enter" => Some(Key::Enter),
                "Esc" => Some(Key::Esc),
                _ => key.parse().ok().map(Key::Char),
            };
            self.spots.extend(pressed.map(|key| (place, Spot::Key(key))));
        }
    }

    /// Makes room for something that lies on top.
    fn clear(&mut self, area: Rect) {
        ratatui::widgets::Clear.render(area, &mut self.buffer);
        self.spots.clear();
    }
}

fn below(area: Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}

/// The area without its last rows, and those rows.
fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    let height = area.height.saturating_sub(rows);
    (Rect { height, ..area }, below(area, height))
}

fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

fn wrap(text: &str, width: u16) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// Places items of these widths left to right, two cells apart, in as many rows as it takes.
fn flow(widths: &[u16], room: u16) -> Vec<Rect> {
    let (mut x, mut y) = (0, 0);
    let place = |&width: &u16| {
        if x > 0 && x + width > room {
            (x, y) = (0, y + 1);
        }
        x += width + 2;
        Rect::new(x - width - 2, y, width, 1)
    };
    widths.iter().map(place).collect()
}

#[cfg(test)]
mod tests;
