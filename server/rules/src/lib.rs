//! The rules of Four in a Row: gravity, turns, lines and draws. This is their only copy.

pub mod bits;
mod board;

pub use board::{Board, IllegalDrop, IllegalMoves, Outcome};
