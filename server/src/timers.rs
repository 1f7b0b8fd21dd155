//! When a host acts by itself. The times that clients must know too are in [`four_protocol::limits`], and those that
//! concern only the disk or a socket stand beside their code.

use std::time::Duration;

/// After a player's sign of life, while a clock runs: the next is asked for.
pub const PROBE: Duration = Duration::from_millis(250);
/// After a clock has started or was saved: it is saved, so that a crash gives a player back no more than this.
pub const CLOCK_SAVE: Duration = Duration::from_secs(5);
/// After a failed save or a full engine queue: a table's clock or its computer tries again.
pub const RETRY: Duration = Duration::from_secs(1);
/// After an offer was declined or withdrawn: its asker may make another, even without a move.
pub const NEXT_OFFER: Duration = Duration::from_secs(10);
/// After a change at one table: the others hear of it, together with all that has changed since.
pub const REFRESH: Duration = Duration::from_millis(100);
/// After a player's aim was passed on: the next is.
pub const POINTING: Duration = Duration::from_millis(100);
/// After a connection has opened: it is closed, unless it has joined.
pub const JOIN: Duration = Duration::from_secs(60);
/// After someone who waited at a numbered table has left, as to send an invitation: their seat is free. Anyone can
/// guess that table's name, and would learn theirs.
pub const INVITATION: Duration = Duration::from_secs(15 * 60);
