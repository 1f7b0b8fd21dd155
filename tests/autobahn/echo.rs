//! Echoes messages through the host's real accept path and WebSocket set-up, for the Autobahn suite.

use four_server::Key;
use four_server::internals::{accept, frames};
use futures_util::SinkExt;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:17642").await?;
    accept(listener, Default::default(), Key::make()?, |mut socket, _| async move {
        let farewell = loop {
            match frames::receive(&mut socket).await {
                Ok(message) if message.is_text() || message.is_binary() => _ = socket.send(message).await,
                Ok(_) => {}
                Err(farewell) => break farewell,
            }
        };
        frames::close(&mut socket, farewell).await;
    })
    .await;
    Ok(())
}
