//! The board. Everything that colour says here, a shape says too.

use four_protocol::{Cell, Column, Grid, Player, ROWS, Verdict};
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Canvas;
use super::disc::{line_art, patch};
use super::layout::{HEADER_ROWS, Layout};
use super::theme::{AIMED_BOARD, BAD, BOARD, DISCS, GOOD, HOLE, Ink, LIGHT, NEUTRAL};
use crate::app::Spot;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Winning,
    /// An open undo request would remove it.
    Doomed,
    /// A hint or a review speaks of it.
    Noted,
    Last,
    /// Where this side's disc would land.
    Landing(Player),
}

#[derive(Default)]
pub struct Picture {
    pub grid: Grid,
    /// The first mark of a cell counts.
    pub marks: Vec<(Cell, Mark)>,
    /// A disc of the grid that is still on its way, and where it is now.
    pub falling: Option<(Cell, Cell)>,
    pub aim: Option<Column>,
    pub verdicts: [Option<Verdict>; 7],
    /// Columns that a hint or a review recommends.
    pub recommended: Vec<Column>,
}

impl Picture {
    pub fn mark(&mut self, cells: impl IntoIterator<Item = Cell>, mark: Mark) {
        self.marks.extend(cells.into_iter().map(|cell| (cell, mark)));
    }

    fn look(&self, cell: Cell) -> (Option<Player>, Option<Mark>) {
        match self.falling {
            Some((target, now)) if cell == now => (self.grid.at(target), None),
            Some((target, _)) if cell == target => (None, None),
            _ => (self.grid.at(cell), self.marks.iter().find(|(marked, _)| *marked == cell).map(|&(_, mark)| mark)),
        }
    }
}

pub fn draw_board(canvas: &mut Canvas, layout: &Layout, picture: &Picture) {
    let (area, size, theme) = (layout.board, layout.cell, canvas.theme);
    let frame = theme.style(LIGHT, BOARD);
    for y in area.y + 1..area.bottom() {
        let is_base = y == area.y + HEADER_ROWS + ROWS as u16 * size.height;
        let (left, fill, right) = match (theme.has_colour(), is_base) {
            (true, _) => (' ', ' ', ' '),
            (false, false) => theme.pick(('│', ' ', '│'), ('|', ' ', '|')),
            (false, true) => theme.pick(('└', '─', '┘'), ('+', '-', '+')),
        };
        for x in area.left()..area.right() {
            canvas.put(
                x,
                y,
                if x == area.x {
                    left
                } else if x == area.right() - 1 {
                    right
                } else {
                    fill
                },
                frame,
            );
        }
    }
    for column in Column::all() {
        let x = area.x + 1 + column.index() as u16 * size.width;
        let paper = if picture.aim == Some(column) { AIMED_BOARD } else { BOARD };
        let strip = Rect::new(x, area.y, size.width, area.height);
        canvas.spots.push((strip, Spot::Column(column)));
        canvas.buffer.set_style(super::below(strip, 1), theme.style(LIGHT, paper));
        draw_header(canvas, strip, picture, column, paper);
        for row in four_protocol::Row::all() {
            let y = area.y + HEADER_ROWS + (ROWS - 1 - row.index()) as u16 * size.height;
            let (disc, mark) = picture.look(Cell { column, row });
            let place = Rect::new(x, y, size.width, size.height);
            if size.height >= 3 {
                draw_round_cell(canvas, place, disc, mark, paper)
            } else {
                draw_small_cell(canvas, place, disc, mark, paper)
            }
        }
    }
}

fn draw_header(canvas: &mut Canvas, strip: Rect, picture: &Picture, column: Column, paper: Ink) {
    let theme = canvas.theme;
    let (aimed, wide) = (picture.aim == Some(column), strip.width >= 5);
    let recommended = picture.recommended.contains(&column);
    let word = |long: &str, short: &str| match (recommended, strip.width) {
        (true, 7..) => format!(">{long}<"),
        (true, _) => format!(">{short}<"),
        (false, 7..) => format!(" {long} "),
        (false, _) => format!(" {short} "),
    };
    let above = match picture.verdicts[column.index()] {
        Some(Verdict::Win) => Span::styled(word("win", "W"), theme.style(HOLE, GOOD)),
        Some(Verdict::Draw) => Span::styled(word("draw", "D"), theme.style(HOLE, NEUTRAL)),
        Some(Verdict::Loss) => Span::styled(word("loss", "L"), theme.style(LIGHT, BAD)),
        None if recommended => Span::styled(word("try", "!"), theme.style(HOLE, GOOD)),
        None if picture.grid.landing(column).is_none() => {
            Span::raw(if wide { "full" } else { theme.pick("▔▔▔", "===") })
        }
        None if aimed => Span::styled(theme.pick("▼", "v"), Style::new().bold()),
        None => Span::raw(""),
    };
    let rest = canvas.line(strip, Line::from(above).centered());
    let style = if aimed { theme.label(HOLE, LIGHT) } else { theme.style(LIGHT, paper) };
    canvas.line(rest, Line::from(Span::styled(format!(" {column} "), style.bold())).centered());
}

fn draw_small_cell(canvas: &mut Canvas, place: Rect, disc: Option<Player>, mark: Option<Mark>, paper: Ink) {
    let theme = canvas.theme;
    let ink = disc.map_or(LIGHT, |player| DISCS[player.index()]);
    let usual = disc.map_or(theme.pick('·', '.'), |player| theme.disc(player));
    let (left, middle, right, ink) = match mark {
        Some(Mark::Winning) => ('[', theme.pick('★', '*'), ']', ink),
        Some(Mark::Doomed) => (theme.pick('×', '-'), usual, theme.pick('×', '-'), ink),
        Some(Mark::Noted) => ('>', usual, '<', ink),
        Some(Mark::Last) => ('(', usual, ')', ink),
        Some(Mark::Landing(player)) => (' ', theme.pick('▼', 'v'), ' ', DISCS[player.index()]),
        None => (' ', usual, ' ', ink),
    };
    // Red on blue is hard to read in a single character, so a disc gets its hole's darkness behind it.
    let paper = if disc.is_some() || mark.is_some() || place.height > 1 { HOLE } else { paper };
    let x = place.x + place.width / 2;
    canvas.put(x - 1, place.y, left, theme.style(LIGHT, paper).bold());
    canvas.put(x, place.y, middle, theme.style(ink, paper).bold());
    canvas.put(x + 1, place.y, right, theme.style(LIGHT, paper).bold());
}

fn draw_round_cell(canvas: &mut Canvas, place: Rect, disc: Option<Player>, mark: Option<Mark>, paper: Ink) {
    let theme = canvas.theme;
    let ink = disc.map_or(HOLE, |player| DISCS[player.index()]);
    let is_ring = disc == Some(Player::TWO);
    if disc.is_some() || theme.has_colour() {
        draw_shape(canvas, place, disc, ink, paper);
    }
    let (symbol, pen) = match mark {
        Some(Mark::Winning) => (theme.pick('★', '*'), LIGHT),
        Some(Mark::Doomed) => (theme.pick('×', '-'), LIGHT),
        Some(Mark::Noted) => ('!', LIGHT),
        Some(Mark::Last) => (theme.pick('◆', '@'), LIGHT),
        Some(Mark::Landing(player)) => (theme.pick('▼', 'v'), DISCS[player.index()]),
        None if disc.is_none() && !(theme.has_colour() && theme.unicode) => (theme.pick('·', '.'), LIGHT),
        None => return,
    };
    let style = match disc {
        _ if mark == Some(Mark::Noted) => theme.label(HOLE, LIGHT),
        Some(_) if !is_ring && theme.unicode => theme.label(pen, ink),
        _ => theme.style(pen, HOLE),
    };
    canvas.put(place.x + place.width / 2, place.y + (place.height - 1) / 2, symbol, style.bold());
    let sides = match mark {
        Some(Mark::Winning) => theme.pick([['┏', '┃', '┗'], ['┓', '┃', '┛']], [['+', '|', '+']; 2]),
        Some(Mark::Doomed) => [[theme.pick('×', '-'); 3]; 2],
        _ => return,
    };
    for (x, [top, middle, bottom]) in [place.left(), place.right() - 1].into_iter().zip(sides) {
        for y in place.top()..place.bottom() {
            let symbol = if y == place.top() {
                top
            } else if y == place.bottom() - 1 {
                bottom
            } else {
                middle
            };
            canvas.put(x, y, symbol, theme.style(LIGHT, paper).bold());
        }
    }
}

/// Player 1 is a solid disc, Player 2 a ring, and `None` an empty hole.
pub fn draw_shape(canvas: &mut Canvas, place: Rect, disc: Option<Player>, ink: Ink, paper: Ink) {
    let (theme, Size { width, height }) = (canvas.theme, place.as_size());
    let is_ring = disc == Some(Player::TWO);
    for (x, y) in (0..height).flat_map(|y| (1..width - 1).map(move |x| (x, y))) {
        let (symbol, style) = if theme.unicode {
            let patch = patch(width, height, x, y, is_ring);
            let rest = if patch.inside { HOLE } else { paper };
            (patch.symbol, if patch.inverted { theme.label(rest, ink) } else { theme.style(ink, rest) })
        } else {
            (disc.map_or(' ', |_| line_art(width, height, x, y, is_ring)), theme.style(ink, HOLE).bold())
        };
        canvas.put(place.x + x, place.y + y, symbol, style);
    }
}
