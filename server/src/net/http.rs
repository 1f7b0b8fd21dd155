//! One HTTP request: a file of the page, or the upgrade to a WebSocket.

use std::convert::Infallible;
use std::sync::Mutex;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::frames::{self, Stream};
use super::origin::PageNames;
use super::page;

type Response = hyper::Response<Full<Bytes>>;

const LARGEST_REQUEST: usize = 16 * 1024;
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const FOREIGN_NAME: &str = "Open this host by its IP address, its one-word name or its .local name. \
    Its owner can allow another name with --allow-name.\n";

/// The names by which the page is known.
pub struct Site {
    pub names: PageNames,
    pub local_name: Option<String>,
}

/// Returns the WebSocket, if that is what the peer asked for and may have.
pub async fn serve(stream: Stream, site: &Site) -> Option<WebSocketStream<Stream>> {
    let upgrade = Mutex::new(None);
    let service = hyper::service::service_fn(|mut request| {
        let response = respond(&request, site);
        if response.status() == StatusCode::SWITCHING_PROTOCOLS
            && let Ok(mut upgrade) = upgrade.lock()
        {
            *upgrade = Some(hyper::upgrade::on(&mut request));
        }
        std::future::ready(Ok::<_, Infallible>(response))
    });
    let connection =
        http1::Builder::new().max_buf_size(LARGEST_REQUEST).serve_connection(TokioIo::new(stream), service);
    connection.with_upgrades().await.ok()?;
    let upgrade: OnUpgrade = upgrade.into_inner().ok()??;
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
    Some(frames::wrap(parts.io.into_inner(), parts.read_buf.to_vec()).await)
}

fn respond(request: &Request<Incoming>, site: &Site) -> Response {
    // A header that is not text matches nothing, rather than counting as absent.
    let text = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = text(header::HOST).unwrap_or("localhost");
    let path = request.uri().path();
    let file = match path {
        "/local-name" => site.local_name.clone().map(|name| (PLAIN_TEXT, Bytes::from(name))),
        _ => page::file(path).map(|(content_type, body)| (content_type, Bytes::from(body))),
    };
    if file.is_none() && path != "/ws" {
        return reply(StatusCode::NOT_FOUND, PLAIN_TEXT, "There is nothing here. The game is at /.\n");
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        let mut response = reply(StatusCode::METHOD_NOT_ALLOWED, PLAIN_TEXT, "Only GET and HEAD work here.\n");
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    match file {
        Some((content_type, body)) if site.names.contains(host) => reply(StatusCode::OK, content_type, body),
        Some(_) => reply(StatusCode::FORBIDDEN, PLAIN_TEXT, FOREIGN_NAME),
        None if !site.names.may_connect(text(header::ORIGIN), host) => {
            reply(StatusCode::FORBIDDEN, PLAIN_TEXT, "Pages from other sites cannot connect to this host.\n")
        }
        // hyper only hands over the socket; this makes the checks of the WebSocket handshake.
        None => create_response_with_body(request, Full::default).unwrap_or_else(|_| {
            let mut response =
                reply(StatusCode::BAD_REQUEST, PLAIN_TEXT, "This is the game's WebSocket. The page is at /.\n");
            response.headers_mut().insert(header::SEC_WEBSOCKET_VERSION, HeaderValue::from_static("13"));
            response
        }),
    }
}

fn reply(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
        // One request a connection, so that a single deadline covers it.
        (header::CONNECTION, "close"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
