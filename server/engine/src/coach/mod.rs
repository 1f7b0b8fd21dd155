//! Hints, lessons and puzzles: the solver's verdicts, with reasons that are read off the position.

mod hint;
mod job;
mod lesson;
mod line;
mod moment;
mod patterns;
mod praise;
mod puzzle;
mod reason;
mod story;
mod tries;
pub mod values;
mod words;

pub use self::hint::hint;
pub use self::lesson::{Round, lesson};
pub use self::puzzle::puzzle;
pub use self::tries::judge_try;
