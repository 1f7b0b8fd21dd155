//! Limits that both ends must agree on.

use std::time::Duration;

/// The largest message that a host reads.
pub const REQUEST_BYTES: usize = 4 * 1024;
/// The largest message that a host sends, and so the largest that a client reads.
pub const REPLY_BYTES: usize = 64 * 1024;
pub const PING_INTERVAL: Duration = Duration::from_secs(3);
/// Silence for this long means that the connection is lost.
pub const SILENCE: Duration = Duration::from_secs(10);
pub const TIME_TO_HANDSHAKE: Duration = Duration::from_secs(5);
/// While a clock runs, a player who is silent for this long has paused it.
pub const CLOCK_PATIENCE: Duration = Duration::from_millis(900);
/// How many games a `join` may list in `known`.
pub const KNOWN_GAMES: usize = 40;
/// How many rounds an `add_rounds` may hold. With the longest names, fewer fit into a request.
pub const ROUNDS_ADDED_AT_ONCE: usize = 16;
