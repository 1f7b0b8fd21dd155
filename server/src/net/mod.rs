//! TLS, HTTP, WebSockets, the heartbeat and announcing.

mod accept;
mod addresses;
mod announce;
pub mod frames;
mod http;
mod key;
mod listen;
mod neighbourhood;
mod origin;
mod page;
mod room;
mod told;
mod twin;
mod websocket;

pub use accept::{Policy, accept};
pub use addresses::reachable_addresses;
pub use announce::Announcement;
pub use key::Key;
pub use listen::bind;
pub use twin::watch_for_twin;
pub use websocket::serve_websocket;
