//! Every sentence about a game. No code reads one to decide anything.

pub mod carried;
pub mod coach;
pub mod events;
pub mod grammar;
pub mod help;
pub mod hosts;
pub mod questions;
pub mod table;
pub mod terms;
