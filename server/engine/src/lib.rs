//! A perfect-play Four in a Row engine with an opening book, an opponent of any strength and a coach. No I/O.
//!
//! ```
//! use four_engine::{Cancel, Engine, Settings};
//! use four_protocol::{Moves, Verdict};
//! use four_rules::Board;
//!
//! let board = Board::replay(&"4455".parse::<Moves>()?)?;
//! let mut engine = Engine::new(Settings::default());
//! assert_eq!(engine.verdict(&board, &Cancel::default())?, Verdict::Win);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod book;
mod bounds;
mod cancel;
mod coach;
mod engine;
mod lookahead;
mod perfect;
mod position;
mod search;
mod solver;

pub use cancel::{Cancel, Cancelled};
pub use coach::Round;
pub use engine::{Engine, Question, Settings};

/// The parts that the book generator, the tuner and the benchmark work with.
pub mod workshop {
    pub use crate::book::Book;
    pub use crate::bounds::Bounds;
    pub use crate::position::Position;
    pub use crate::search::{FEATURES, Kernel, Table, Weights};
    pub use crate::solver::Solver;
}
