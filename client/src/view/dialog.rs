//! Menus and prompts, the home screen among them.

use four_protocol::Player;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::board::draw_shape;
use super::theme::{BOARD, DISCS, LIGHT};
use super::{Canvas, below, centred, split_bottom, wrap};
use crate::app::{Dialog, Spot};

const LOGO_ROWS: u16 = 5;

pub fn draw_dialog(canvas: &mut Canvas, dialog: &Dialog) {
    let width = rows_width(dialog).clamp(56, 100).min(canvas.area().width - 2);
    let text: Vec<String> = dialog.text.iter().flat_map(|paragraph| wrap(paragraph, width)).collect();
    let problem = dialog.problem.iter().flat_map(|problem| wrap(problem, width)).collect::<Vec<_>>();
    let choices = dialog.rows.len().max(1).min(u16::MAX.into()) as u16;
    let plain_height = choices.saturating_add((text.len() + problem.len()) as u16 + 5);
    let has_logo = dialog.has_logo && canvas.area().height > plain_height + LOGO_ROWS;
    let area = centred(canvas.area(), width, plain_height.saturating_add(if has_logo { LOGO_ROWS + 1 } else { 0 }));
    let gap = u16::from(area.height >= plain_height || area.height >= 20);
    let (mut rest, keys) = split_bottom(area, 1);
    canvas.keys(keys, &dialog.keys());
    rest.height -= gap;
    if has_logo {
        draw_logo(canvas, rest);
        rest = below(rest, LOGO_ROWS + 1);
    }
    rest = below(canvas.line(rest, dialog.title.as_str().bold()), gap);
    // In a small window the text gives way to the choices.
    let room_for_text = rest.height.saturating_sub(choices.min(3) + problem.len() as u16);
    for line in text.iter().take(room_for_text.into()) {
        rest = canvas.line(rest, line.as_str());
    }
    for line in &problem {
        rest = canvas.line(rest, line.as_str().bold());
    }
    if !text.is_empty() && rest.height > choices {
        rest = below(rest, 1);
    }
    match &dialog.entry {
        Some(entry) => draw_entry(canvas, rest, entry),
        None => draw_rows(canvas, rest, dialog),
    }
}

fn draw_logo(canvas: &mut Canvas, area: Rect) {
    let logo = Rect { width: 30, height: LOGO_ROWS, ..area };
    canvas.buffer.set_style(logo, canvas.theme.style(LIGHT, BOARD));
    for (place, player) in (0..).zip([Player::ONE, Player::TWO, Player::ONE, Player::TWO]) {
        draw_shape(
            canvas,
            Rect::new(logo.x + 1 + 7 * place, logo.y + 1, 7, 3),
            Some(player),
            DISCS[player.index()],
            BOARD,
        );
    }
}

fn draw_entry(canvas: &mut Canvas, area: Rect, entry: &str) {
    let mut starts = entry.char_indices().map(|(start, _)| &entry[start..]);
    let tail = starts.find(|tail| Span::raw(*tail).width() + 3 <= area.width.into()).unwrap_or("");
    let line = Line::from(vec!["> ".bold(), tail.into()]);
    canvas.cursor = Some(Position::new(area.x + line.width() as u16, area.y));
    canvas.line(area, line);
}

fn label_width(dialog: &Dialog) -> usize {
    dialog.rows.iter().map(|row| Span::raw(&row.label).width()).max().unwrap_or(0)
}

pub fn rows_width(dialog: &Dialog) -> u16 {
    let detail = dialog.rows.iter().map(|row| Span::raw(&row.detail).width()).max().unwrap_or(0);
    (label_width(dialog) + detail + 8).min(1000) as u16
}

pub fn draw_rows(canvas: &mut Canvas, area: Rect, dialog: &Dialog) {
    let (theme, labels) = (canvas.theme, label_width(dialog));
    let has_keys = dialog.rows.iter().any(|row| row.key.is_some());
    let last_start = dialog.rows.len().saturating_sub(area.height.into());
    let first = dialog.selected.saturating_sub(usize::from(area.height / 2)).min(last_start);
    for ((number, row), place) in dialog.rows.iter().enumerate().skip(first).zip(area.rows()) {
        let selected = number == dialog.selected;
        let marker = if selected { theme.pick("▸ ", "> ") } else { "  " };
        let key = if has_keys { format!("{}  ", row.key.unwrap_or(' ')) } else { String::new() };
        let padding = " ".repeat(labels + 2 - Span::raw(&row.label).width());
        let line = Line::from(vec![
            marker.into(),
            key.bold(),
            row.label.as_str().bold(),
            padding.into(),
            row.detail.as_str().into(),
        ]);
        canvas.line(place, line.style(if selected { theme.label(LIGHT, BOARD) } else { Style::new() }));
        canvas.spots.push((place, Spot::Row(number)));
    }
}
