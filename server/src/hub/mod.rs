//! The one task that owns the lobby, and the connections to it.

mod handle;
mod outbox;
mod task;

pub use handle::{Connection, HubHandle};
pub use outbox::Outgoing;
pub use task::{Hub, Status};
