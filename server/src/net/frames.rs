//! The WebSocket set-up: buffer sizes, limits, and closing so that the peer learns why.

use std::time::Duration;

use four_protocol::limits::{REPLY_BYTES, REQUEST_BYTES};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

const TIME_TO_CLOSE: Duration = Duration::from_millis(500);

pub trait Transport: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Transport for S {}

/// TCP, or TLS.
pub type Stream = Box<dyn Transport>;

/// The close frame to send, if the peer is still there and has not sent its own.
pub type Farewell = Option<CloseFrame>;

pub fn farewell(code: impl Into<CloseCode>, reason: &'static str) -> Farewell {
    Some(CloseFrame { code: code.into(), reason: reason.into() })
}

/// `already_read` is what came in behind the handshake.
pub async fn wrap<S: Transport>(stream: S, already_read: Vec<u8>) -> WebSocketStream<S> {
    // The defaults allow 64 MiB messages, buffer without bound, and cost 135 KiB a connection.
    let config = WebSocketConfig::default()
        .read_buffer_size(1024)
        .write_buffer_size(0)
        .max_write_buffer_size(2 * REPLY_BYTES)
        .max_message_size(Some(REQUEST_BYTES))
        .max_frame_size(Some(REQUEST_BYTES));
    WebSocketStream::from_partially_read(stream, already_read, Role::Server, Some(config)).await
}

pub async fn receive<S: Transport>(socket: &mut WebSocketStream<S>) -> Result<Message, Farewell> {
    match socket.next().await {
        Some(Ok(Message::Close(_))) => Err(None),
        Some(Ok(message)) => Ok(message),
        Some(Err(Error::Capacity(_))) => Err(farewell(CloseCode::Size, "A message may be at most 4 KiB.")),
        Some(Err(Error::Utf8(_))) => Err(farewell(CloseCode::Invalid, "Text must be UTF-8.")),
        Some(Err(Error::Protocol(_))) => Err(farewell(CloseCode::Protocol, "That is not valid WebSocket.")),
        Some(Err(_)) | None => Err(None),
    }
}

pub async fn close<S: Transport>(socket: &mut WebSocketStream<S>, farewell: Farewell) {
    let said = match farewell {
        Some(frame) => timeout(TIME_TO_CLOSE, socket.close(Some(frame))).await,
        // Sends the answer to the peer's own close frame.
        None => timeout(TIME_TO_CLOSE, socket.flush()).await,
    };
    if said.is_ok() {
        hang_up(socket.get_mut()).await;
    }
}

/// Dropping a socket that has unread input resets it, and the peer could lose what we sent last.
pub async fn hang_up(stream: &mut impl Transport) {
    _ = timeout(TIME_TO_CLOSE, async {
        _ = stream.shutdown().await;
        let mut discarded = vec![0; 4096];
        while matches!(stream.read(&mut discarded).await, Ok(1..)) {}
    })
    .await;
}
