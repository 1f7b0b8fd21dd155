//! HTTP, WebSockets, the heartbeat and announcing.

mod accept;
mod addresses;
mod announce;
pub mod frames;
mod http;
mod origin;
mod page;
mod session;

pub use accept::{accept, bind};
pub use addresses::reachable_addresses;
pub use announce::Announcement;
pub use session::run_session;
