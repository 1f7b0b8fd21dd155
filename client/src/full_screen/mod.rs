//! The state of each full screen: inputs in, new state out. No terminal, socket or clock.

mod dialog;
mod entry;
mod game;
mod held;
mod input;
mod key_menu;
mod menus;
mod motion;
mod review;

pub use dialog::{Answer, Dialog, PastRow, Row};
pub use entry::Entry;
pub use game::{GameScreen, Overlay};
pub use held::FreshKeys;
pub use input::{Input, Key, KeyHint, Spot, key_named};
pub use key_menu::KeyMenu;
pub use menus::level_row;
pub use review::ReviewScreen;

#[cfg(test)]
mod tests;
