//! Menus and prompts, the home screen among them.

use four_protocol::Player;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::board::{Look, Mark, draw_cell};
use super::canvas::{Canvas, FRAME_WIDTH};
use super::geometry::{below, centred, right_of, rows_for, split_bottom, split_top, width_of, wrap};
use super::layout::{FOOTER_ROWS, Layout, largest_page};
use super::shapes::Disc;
use super::theme::{BOARD, CAUTION, HOLE, LIGHT};
use crate::full_screen::{Dialog, Entry, KeyHint, Row, Spot};

/// Every dialog that fits gets this frame, so that it keeps its place from screen to screen.
const USUAL: Size = Size::new(78, 22);
pub const MENU_KEYS: [KeyHint; 3] = [("Enter", "choose"), ("Up/Down", "move"), ("Esc", "back")];
const LEAST_SHEET_WIDTH: u16 = 36;
const LOGO_ROWS: u16 = 3;
/// With less room than this, descriptions that do not all fit beside their labels stand only under the rows.
const LEAST_ROOM_FOR_DETAIL: u16 = 40;
const MOST_FOOTNOTE_ROWS: u16 = 3;

/// For a dialog that has the window to itself.
pub fn draw_page(canvas: &mut Canvas, dialog: &Dialog, keys: &[KeyHint]) {
    let room = largest_page(canvas);
    let width = (rows_width(dialog) + FRAME_WIDTH + 2).max(USUAL.width).min(room.width);
    let contents = Contents::of(dialog, width - FRAME_WIDTH);
    let area = centred(room, width, contents.height().saturating_add(4).max(USUAL.height));
    let has_logo = area.height >= contents.height().saturating_add(LOGO_ROWS + 4);
    let logo_rows = if has_logo { LOGO_ROWS + 1 } else { 0 };
    let mut inside = canvas.frame(area, &dialog.title, keys);
    inside = below(inside, u16::from(inside.height > contents.height().saturating_add(logo_rows)));
    if has_logo {
        draw_logo(canvas, inside);
    }
    contents.draw(canvas, below(inside, logo_rows));
}

/// At the foot of the board, so that the players and their clocks stay in sight.
fn sheet_place(layout: &Layout, dialog: &Dialog) -> Rect {
    // As wide as the board, or as the board and the panel, so that no word beside it is cut in half.
    let fits_board = rows_width(dialog).max(LEAST_SHEET_WIDTH) + FRAME_WIDTH <= layout.board.width;
    let mut room = if fits_board { layout.board } else { layout.board.union(layout.panel) };
    let needed = Contents::of(dialog, room.width - FRAME_WIDTH).height().saturating_add(2);
    // Beside the smallest board it borrows rows from the footer.
    room.height = room.height.max(needed.min((layout.footer.bottom() - room.y).saturating_sub(FOOTER_ROWS)));
    // No disc is cut in half either, and the column numbers are not left by themselves.
    let height = needed.min(room.height).next_multiple_of(layout.disc.size().height);
    if height + 1 >= room.height { room } else { split_bottom(room, height).1 }
}

/// A menu over a board, which can then no longer be clicked. The panel and the footer give up the rows that it takes.
pub fn draw_sheet(canvas: &mut Canvas, layout: &mut Layout, dialog: &Dialog) {
    let place = sheet_place(layout, dialog);
    if place.intersects(layout.panel) {
        layout.panel.height = place.y - layout.panel.y;
    }
    layout.footer = below(layout.footer, place.bottom() - layout.footer.y);
    canvas.spots.clear();
    let inside = canvas.frame(place, &dialog.title, &MENU_KEYS);
    let contents = Contents::of(dialog, inside.width);
    contents.draw(canvas, centred(inside, inside.width, contents.height()));
}

/// A row of a board, with four of one colour in its middle.
fn draw_logo(canvas: &mut Canvas, area: Rect) {
    let Some(disc) = Disc::all(canvas.theme).iter().find(|disc| disc.size().height == LOGO_ROWS) else { return };
    let (board, _) = split_top(area, LOGO_ROWS);
    canvas.buffer.set_style(board, canvas.theme.style(LIGHT, BOARD));
    let cells = usize::from((board.width - 2) / disc.pitch);
    let row = centred(board, cells as u16 * disc.pitch, LOGO_ROWS);
    let start = cells.saturating_sub(4) / 2;
    for (cell, x) in (0..cells).zip((row.x..).step_by(disc.pitch.into())) {
        let colour = match cell {
            _ if (start..start + 4).contains(&cell) => Some(Player::ONE),
            _ if cell + 1 == start || cell == start + 4 => Some(Player::TWO),
            _ => None,
        };
        let mark = (cell == start + 2).then_some(Mark::Last);
        draw_cell(canvas, Rect { x, width: disc.pitch, ..row }, disc, Look { colour, mark }, BOARD);
    }
}

/// What a dialog shows, wrapped to a width.
struct Contents<'a> {
    dialog: &'a Dialog,
    text: Vec<String>,
    problem: Vec<String>,
    /// For descriptions beside their labels. Zero if they stand only under the rows.
    detail_width: u16,
    /// As many as the longest footnote needs, so that the frame keeps still.
    footnote_rows: u16,
}

impl<'a> Contents<'a> {
    fn of(dialog: &'a Dialog, width: u16) -> Self {
        let room = width.saturating_sub(lead_width(dialog));
        let is_beside = rows_width(dialog) <= width || room >= LEAST_ROOM_FOR_DETAIL;
        let problem = dialog.advice.or(dialog.problem.as_deref());
        let mut contents = Self {
            dialog,
            text: dialog.text.iter().flat_map(|paragraph| wrap(paragraph, width)).collect(),
            problem: problem.map_or(Vec::new(), |problem| wrap(problem, width - 2)),
            detail_width: if is_beside { room } else { 0 },
            footnote_rows: 0,
        };
        let footnotes = dialog.rows.iter().map(|row| contents.footnote(row)).filter(|footnote| !footnote.is_empty());
        contents.footnote_rows =
            footnotes.map(|text| rows_for(text, width - 2)).max().unwrap_or(0).min(MOST_FOOTNOTE_ROWS);
        contents
    }

    /// What stands under the rows while this one is selected.
    fn footnote(&self, row: &'a Row) -> &'a str {
        if width_of(&row.detail) > self.detail_width { &row.detail } else { row.about }
    }

    fn choice_rows(&self) -> u16 {
        if self.dialog.entry.is_some() { 1 } else { self.dialog.rows.len().min(1000) as u16 }
    }

    fn height(&self) -> u16 {
        let parts = [self.text.len() as u16, self.choice_rows(), self.footnote_rows, self.problem.len() as u16];
        parts
            .into_iter()
            .filter(|&rows| rows > 0)
            .fold(0, |sum: u16, rows| sum.saturating_add(rows + 1))
            .saturating_sub(1)
    }

    /// In a small window the gaps go first, and then the text gives way to the choices.
    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let dialog = self.dialog;
        let gap = u16::from(area.height >= self.height() || area.height >= 16);
        let with_gap = |rows: u16| if rows > 0 { rows.saturating_add(gap) } else { 0 };
        let area = Rect { height: area.height.min(self.height()), ..area };
        let least = self.choice_rows().min(3);
        let (rest, problem) =
            split_bottom(area, with_gap(self.problem.len() as u16).min(area.height.saturating_sub(least)));
        let style = canvas.theme.label(HOLE, CAUTION);
        let problem = below(problem, u16::from(usize::from(problem.height) > self.problem.len()));
        self.problem.iter().fold(problem, |rest, line| canvas.line(rest, Span::styled(format!(" {line} "), style)));

        let (rest, footnote) = split_bottom(rest, with_gap(self.footnote_rows).min(rest.height.saturating_sub(least)));
        if let Some(row) = dialog.rows.get(dialog.selected) {
            canvas.paragraph(right_of(below(footnote, gap), 2), self.footnote(row), Style::new().italic());
        }
        let (text, rest) = split_top(rest, with_gap(self.text.len() as u16).min(rest.height.saturating_sub(least)));
        self.text.iter().fold(text, |rest, line| canvas.line(rest, line.as_str()));
        match &dialog.entry {
            Some(entry) => draw_entry(canvas, rest, entry),
            None => self.draw_rows(canvas, rest),
        }
    }

    fn draw_rows(&self, canvas: &mut Canvas, list: Rect) {
        let dialog = self.dialog;
        let lead = lead_width(dialog);
        draw_list(canvas, list, dialog, |canvas, place, row, is_selected| {
            let key = if has_keys(dialog) { format!("{}  ", row.key.unwrap_or(' ')) } else { String::new() };
            // Some terminals cannot dim black text.
            let label = row.label.as_str();
            canvas.line(
                place,
                vec![key.bold(), if row.is_faint && !is_selected { label.dim().italic() } else { label.into() }],
            );
            if self.detail_width > 0 {
                let detail = row.detail.as_str();
                canvas.line(right_of(place, lead - 2), if is_selected { detail.into() } else { detail.dim() });
            }
        });
    }
}

/// The cursor stays in sight, with as much before it as fits.
fn draw_entry(canvas: &mut Canvas, area: Rect, entry: &Entry) {
    let before = &entry.before_cursor;
    let mut tails = before.char_indices().map(|(start, _)| &before[start..]);
    let tail = tails.find(|tail| width_of(tail) + 4 <= area.width).unwrap_or("");
    canvas.cursor = Some(Position::new(area.x + 2 + width_of(tail), area.y));
    canvas.line(area, vec!["> ".bold(), tail.into(), entry.after_cursor.as_str().into()]);
}

fn has_keys(dialog: &Dialog) -> bool {
    dialog.rows.iter().any(|row| row.key.is_some())
}

/// Of all that comes before a row's description.
fn lead_width(dialog: &Dialog) -> u16 {
    let labels = dialog.rows.iter().map(|row| width_of(&row.label)).max().unwrap_or(0).min(500);
    labels + if has_keys(dialog) { 7 } else { 4 }
}

fn rows_width(dialog: &Dialog) -> u16 {
    lead_width(dialog) + dialog.rows.iter().map(|row| width_of(&row.detail)).max().unwrap_or(0).min(500)
}

/// Scrolled so that the selected row is in sight. `draw_row` gets the place after the marker, and whether the row is selected.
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
