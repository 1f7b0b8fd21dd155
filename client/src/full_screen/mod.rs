//! The state of each full screen: inputs in, new state out. No terminal, socket or clock.

mod dialog;
mod game;
mod held_keys;
mod input;
mod menus;
mod motion;
mod review;
#[cfg(test)]
mod tests;

pub use dialog::{Answer, Cover, Dialog, Entry, PastRow, Row};
pub use game::{GameScreen, Overlay};
pub use held_keys::FreshKeys;
pub use input::{Input, Key, KeyHint, Spot, key_named};
pub use menus::level_row;
pub use review::ReviewScreen;
