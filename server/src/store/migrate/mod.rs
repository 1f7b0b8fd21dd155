//! Reads the stores and exports of formats 1 and 2, and gives their contents as the lines of today's export.
//!
//! Format 1 had tables and rounds. Format 2 added to both, and stood in for rounds that were played at another host:
//! with their score in its store, and with invented rounds in its exports, which it still called format 1.

mod old_export;
mod old_store;

pub use old_export::Reader;
pub use old_store::{each_line, holds_older_records};
