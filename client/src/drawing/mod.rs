//! Draws the full screen: its state in, a ratatui buffer out.

mod board;
mod canvas;
mod dialog;
mod footer;
mod game;
mod geometry;
mod help;
mod history;
mod invitation;
mod layout;
mod panel;
mod review;
mod shapes;
#[cfg(test)]
mod tests;
mod theme;

pub use canvas::Canvas;
pub use footer::draw_suspend_question;
pub use game::draw_game;
pub use review::draw_review;
pub use theme::{Colours, Glyphs, Theme};

use crate::full_screen::{Cover, Dialog};
use crate::table_view::Mode;

pub fn draw_dialog(canvas: &mut Canvas, dialog: &mut Dialog) {
    match &mut dialog.cover {
        Some(Cover::Menu(menu)) => dialog::draw_page(canvas, &menu.dialog, &dialog::MENU_KEYS),
        Some(Cover::Help { page }) => help::draw_help(canvas, layout::page(canvas), Mode::Network, page),
        None if dialog.rows.first().is_some_and(|row| row.past.is_some()) => history::draw_history(canvas, dialog),
        None => dialog::draw_page(canvas, dialog, &dialog.keys()),
    }
}
