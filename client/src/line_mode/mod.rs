//! The line mode: what is typed, and what is said. No I/O.

mod board;
mod describe;
mod review;
mod talk;
mod typed;

pub use review::{Outcome, ReviewTalk};
pub use talk::{Response, Talk};
