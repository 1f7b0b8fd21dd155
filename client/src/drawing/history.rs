//! Past rounds as a table, with the board of the chosen one.

use ratatui::layout::{Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::board::{Mark, Picture, draw_board};
use super::canvas::Canvas;
use super::dialog::draw_list;
use super::geometry::{below, right_of, rows_for, split_bottom, width_of};
use super::layout::page;
use super::shapes::Disc;
use super::theme::{CAUTION, HOLE};
use crate::full_screen::{Dialog, Row};

const HEADINGS: [&str; 3] = ["Date", "Opponent", "Result"];
const TABLE_WIDTH: u16 = 37;
const LEAST_TABLE_ROWS: u16 = 4;
const GAP: u16 = 2;
/// Under the board, for who played and when.
const CAPTION_ROWS: u16 = 4;
/// In a narrower frame the board stands under the table.
const LEAST_WIDTH_SIDE_BY_SIDE: u16 = 67;

pub fn draw_history(canvas: &mut Canvas, dialog: &Dialog) {
    let area = page(canvas);
    let mut keys = dialog.keys();
    keys.iter_mut().filter(|(key, _)| *key == "Enter").for_each(|(_, action)| *action = "review");
    let inside = canvas.frame(area, &dialog.title, &keys);
    let mut inside = below(inside, u16::from(inside.height > 16));
    if let Some(problem) = dialog.advice.or(dialog.problem.as_deref()) {
        let place;
        (inside, place) = split_bottom(inside, rows_for(problem, inside.width).min(3));
        canvas.paragraph(place, problem, canvas.theme.label(HOLE, CAUTION));
    }

    let is_side_by_side = inside.width >= LEAST_WIDTH_SIDE_BY_SIDE;
    let room = Size::new(inside.width.saturating_sub(TABLE_WIDTH + GAP), inside.height.saturating_sub(CAPTION_ROWS));
    let disc = Disc::largest_within(canvas.theme, room);
    let size = disc.board_size();
    let (table, board, caption) = if is_side_by_side {
        let side = right_of(inside, inside.width - size.width);
        (Rect { width: inside.width - size.width - GAP, ..inside }, side, below(side, size.height + 1))
    } else {
        let (table, side) = split_bottom(inside, size.height);
        (table, side, right_of(below(side, 1), size.width + GAP))
    };
    if let Some(row @ Row { past: Some(past), .. }) = dialog.rows.get(dialog.selected) {
        let (mut picture, cells) = Picture::after(&past.moves, false);
        picture.mark(past.winning.iter().copied(), Mark::Winning);
        picture.mark(cells.last().copied(), Mark::Last);
        draw_board(canvas, Rect { width: size.width, height: size.height, ..board }, disc, &picture);
        let rest = canvas.paragraph(caption, &row.label, Style::new().bold());
        canvas.paragraph(rest, &row.detail, Style::new().dim());
    }

    let mut rest = table;
    for totals in dialog.text.iter().take(if is_side_by_side { usize::MAX } else { 1 }) {
        if rows_for(totals, rest.width) + LEAST_TABLE_ROWS <= rest.height {
            rest = canvas.paragraph(rest, totals, Style::new());
        }
    }
    draw_table(canvas, below(rest, is_side_by_side.into()), dialog);
}

fn draw_table(canvas: &mut Canvas, area: Rect, dialog: &Dialog) {
    let rounds = || dialog.rows.iter().filter_map(|row| row.past.as_deref());
    let widest = |column: usize| {
        rounds().map(|past| width_of(&past.cells[column])).fold(width_of(HEADINGS[column]), u16::max) + GAP
    };
    let date = widest(0);
    // The opponent and the result share what the date leaves.
    let room = area.width.saturating_sub(2 + date);
    let opponent = widest(1).min(room.saturating_sub(widest(2) - GAP).max(room / 2));
    let draw_cells = |canvas: &mut Canvas, place: Rect, cells: [Span; 3]| {
        let mut rest = place;
        for (cell, width) in cells.into_iter().zip([date, opponent, u16::MAX]) {
            canvas.line(Rect { width: width.saturating_sub(1).min(rest.width), ..rest }, cell);
            rest = right_of(rest, width);
        }
    };
    draw_cells(canvas, right_of(area, 2), HEADINGS.map(Stylize::bold));
    draw_list(canvas, below(area, 1), dialog, |canvas, place, row, _| match &row.past {
        Some(past) => draw_cells(canvas, place, past.cells.each_ref().map(|cell| cell.as_str().into())),
        None => _ = canvas.line(place, Line::from(format!("{}: {}", row.label, row.detail))),
    });
}
