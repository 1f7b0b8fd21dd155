//! The line mode's words: what is typed, and what is said. No I/O.

mod command;
mod describe;

pub use command::Command;
pub use describe::{board, event_lines, help, hint_columns, review, status};
