//! The help, in pages that fit the window. The keys come first.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::canvas::{Canvas, FRAME_WIDTH};
use super::geometry::{below, width_of, wrap};
use crate::session::commands::COMMANDS;
use crate::table_view::Mode;
use crate::text::help;

const KEY_WIDTH: usize = 4;

type Page = Vec<Line<'static>>;

/// Also keeps `shown` within the pages, whose number depends on the window.
pub fn draw_help(canvas: &mut Canvas, area: Rect, mode: Mode, shown: &mut usize) {
    let (width, height) = (area.width - FRAME_WIDTH, usize::from(area.height.saturating_sub(2).max(1)));
    let sections = [
        ("Keys", keys(mode, width)),
        ("Rules", bullets(&help::rules(mode), width)),
        ("Strategy tips", bullets(&help::TIPS, width)),
        ("On the board", bullets(&help::MARKS, width)),
    ];
    let mut pages: Vec<Page> = Vec::new();
    for (title, mut lines) in sections {
        // The keys matter more than their heading.
        if !pages.is_empty() || lines.len() < height {
            lines.insert(0, title.bold().underlined().into());
        }
        match pages.last_mut() {
            Some(last) if last.len() + lines.len() < height => last.extend([Line::default()].into_iter().chain(lines)),
            _ => pages.extend(lines.chunks(height).map(<[_]>::to_vec)),
        }
    }
    *shown = (*shown).min(pages.len() - 1);
    let keys = [("Left/Right", "page"), ("Tab", "menu"), ("Esc", "close")];
    let inside = match pages.len() {
        1 => canvas.frame(area, "How to play", &keys[1..]),
        all => canvas.frame(area, &format!("How to play, {} of {all}", *shown + 1), &keys),
    };
    let lines = pages.swap_remove(*shown);
    let inside = below(inside, u16::from(lines.len() < height));
    lines.into_iter().fold(inside, |rest, line| canvas.line(rest, line));
}

/// In as many columns as fit, to be read downwards.
fn keys(mode: Mode, width: u16) -> Page {
    let mut keys = vec![("1-7".to_string(), "Drop a disc"), ("←→".into(), "Aim; Enter drops")];
    for command in COMMANDS.iter().filter(|command| command.group.is_in(mode)) {
        // The frame shows Tab, and this is what ? opens.
        let Some(key) = command.key.filter(|key| !['\t', '?'].contains(key)).map(String::from) else { continue };
        if keys.iter().all(|(listed, _)| *listed != key) {
            keys.push((key, command.name));
        }
    }
    let widest = KEY_WIDTH + keys.iter().map(|(_, name)| usize::from(width_of(name))).max().unwrap_or(0);
    let columns = (usize::from(width) / widest).max(1);
    let name_width = usize::from(width) / columns - KEY_WIDTH;
    let mut lines = vec![Line::default(); keys.len().div_ceil(columns)];
    for ((key, name), row) in keys.into_iter().zip((0..lines.len()).cycle()) {
        lines[row].extend([format!("{key:KEY_WIDTH$}").bold(), format!("{name:name_width$}").into()]);
    }
    lines
}

fn bullets(sentences: &[&str], width: u16) -> Page {
    let bullet = |sentence: &&str| {
        let parts = wrap(sentence, width - 2).into_iter().enumerate();
        parts.map(|(number, part)| Line::from(vec![if number == 0 { "• " } else { "  " }.dim(), part.into()]))
    };
    sentences.iter().flat_map(bullet).collect()
}
