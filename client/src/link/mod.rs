//! Connecting, staying connected and finding hosts. Nothing here touches a file.

mod address;
mod connection;
mod dial;
mod discovery;
mod greeting;
mod handle;
mod opponent_search;
mod reconnect;
mod tls;
mod trust;

pub use address::Address;
pub use connection::Connection;
pub use discovery::{Found, Search, probe};
pub use greeting::{Greeting, Route, manage};
pub use handle::Link;
pub use opponent_search::{Clues, LastHost, MeetingPlace};
pub use reconnect::{LinkEvent, rejoin_after};
pub use trust::{Distrust, KeyPrefix};
