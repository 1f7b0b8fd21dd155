//! Framed sheets over the board: the help, questions and short menus.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::Line;
use ratatui::widgets::{Block, Widget};

use super::dialog::{draw_rows, rows_width};
use super::{Canvas, centred, split_bottom, wrap};
use crate::app::{Confirm, Game, KeyHint, Mode, Overlay, help, words};

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// Over the board where it fits, or else across the whole `room`, so that no word beside it is cut in half.
pub fn draw_overlay(canvas: &mut Canvas, board: Rect, room: Rect, game: &mut Game) {
    let place = |width, height| {
        if width <= board.width && height <= board.height {
            centred(board, width, height)
        } else {
            centred(room, room.width, height)
        }
    };
    match &mut game.overlay {
        Some(Overlay::Help { scroll }) => draw_help(canvas, room, game.session.mode, scroll),
        Some(Overlay::Confirm(confirm)) => {
            let (title, text, action) = match confirm {
                Confirm::StopHost(_) => {
                    let guests = words::count(game.guests.unwrap_or_default() as u64, "guest");
                    let text = format!(
                        "Leaving stops the host for {guests}. Every game is saved, and goes on when you host again."
                    );
                    ("Stop hosting?", text, "stop")
                }
                Confirm::Abandon { .. } => {
                    ("New round?", "This one is not finished, and cannot be brought back.".into(), "new round")
                }
                Confirm::Resign(_) => {
                    let winner = game.session.side().map(|side| words::name(&game.session.state, side.other()));
                    (
                        "Resign?",
                        format!("{} wins this round, and it cannot be undone.", winner.unwrap_or_default()),
                        "resign",
                    )
                }
            };
            let width = room.width.min(48);
            let height = wrap(&text, width - 4).len() as u16 + 4;
            let inside = frame(canvas, place(width, height), title, &[("y", action), ("n", "keep playing")]);
            canvas.paragraph(inside, &text, Style::new());
        }
        Some(Overlay::Reactions(dialog) | Overlay::Tables(dialog)) => {
            let area = place((rows_width(dialog) + 4).max(36), dialog.rows.len() as u16 + 4);
            let inside =
                frame(canvas, area, &dialog.title, &[("Up/Down", "move"), ("Enter", "choose"), ("Esc", "close")]);
            draw_rows(canvas, Rect { height: inside.height.min(dialog.rows.len() as u16), ..inside }, dialog);
        }
        _ => {}
    }
}

/// Returns the room inside.
fn frame(canvas: &mut Canvas, area: Rect, title: &str, keys: &[KeyHint]) -> Rect {
    canvas.clear(area);
    let block = Block::bordered()
        .border_set(canvas.theme.pick(border::ROUNDED, ASCII_BORDER))
        .title(format!(" {title} ").bold());
    block.render(area, &mut canvas.buffer);
    let (inside, last_row) = split_bottom(area.inner(Margin::new(2, 1)), 1);
    canvas.keys(last_row, keys);
    inside
}

/// Also keeps `scroll` within the text, whose length only the view knows.
fn draw_help(canvas: &mut Canvas, room: Rect, mode: Mode, scroll: &mut usize) {
    let inside = frame(canvas, room, "Help", &[("Up/Down", "more: rules and tips"), ("Esc", "close")]);
    let mut lines: Vec<Line> = vec!["Keys".bold().into()];
    let mut add = |lead: String, text: &str| {
        let indent = " ".repeat(lead.len());
        for (number, part) in wrap(text, inside.width.saturating_sub(lead.len() as u16)).into_iter().enumerate() {
            lines.push(Line::from(vec![
                if number == 0 { lead.clone().bold() } else { indent.clone().into() },
                part.into(),
            ]));
        }
    };
    help::commands(mode)
        .filter(|(key, ..)| !key.is_empty())
        .for_each(|(key, _, action)| add(format!("{key:14}"), action));
    for (heading, sentences) in [("Rules", help::RULES), ("Strategy tips", help::TIPS)] {
        add(String::new(), "");
        add(heading.into(), "");
        sentences.iter().for_each(|sentence| add("- ".into(), sentence));
    }
    *scroll = lines.len().saturating_sub(inside.height.into()).min(*scroll);
    lines.into_iter().skip(*scroll).fold(inside, |rest, line| canvas.line(rest, line));
}
