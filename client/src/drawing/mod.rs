//! Draws the full screen: its state in, a ratatui buffer out.

mod board;
mod canvas;
mod dialog;
mod footer;
mod frame;
mod game;
mod geometry;
mod graph;
mod help;
mod history;
mod invitation;
mod layout;
mod list;
mod messages;
mod panel;
mod picture;
mod qr;
mod review;
mod shapes;
#[cfg(test)]
mod tests;
mod theme;

pub use canvas::Canvas;
pub use dialog::{draw_dialog, draw_key_menu, draw_suspend_question};
pub use game::draw_game;
pub use review::draw_review;
pub use theme::{Colours, Glyphs, Theme};
