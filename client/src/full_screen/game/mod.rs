//! The full-screen game: the cursor, what is open over the board, and the last few events.

mod aim;
mod input;
mod state;

pub use state::{GameScreen, Overlay};
