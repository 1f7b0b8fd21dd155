//! Learning from the engine: the board for study and the tries on it, shared by the full screen and the line mode. No I/O.

mod attempt;
mod round;
mod study;

pub use round::Round;
pub use study::{Drill, Study};
