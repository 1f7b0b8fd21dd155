//! `four solve`.

mod command;
mod fields;
mod position;
mod sentence;

pub use command::Solve;
pub use position::{from_arguments, replay};
