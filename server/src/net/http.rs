//! One HTTP request: a file of the page, or the upgrade to a WebSocket. Pages of other sites get neither.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Mutex;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use include_dir::{Dir, include_dir};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::frames::{self, Stream};

type Response = hyper::Response<Full<Bytes>>;

const LARGEST_REQUEST: usize = 16 * 1024;
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const FOREIGN_NAME: &str = "Open this host by its IP address, its one-word name or its .local name. \
    Its owner can allow another name with --allow-name.\n";
/// Reserved for private use, or in such wide private use that they are kept out of public DNS (RFC 6762, appendix G).
const PRIVATE_SUFFIXES: [&str; 13] = [
    "alt",
    "corp",
    "home",
    "home.arpa",
    "internal",
    "intranet",
    "lan",
    "local",
    "localdomain",
    "localhost",
    "mail",
    "private",
    "test",
];

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The names that open the page. A stranger could point any other name at this machine, and so make a visitor's
/// browser take the stranger's page for ours (DNS rebinding).
pub struct Site {
    allowed: Vec<String>,
    local_name: Option<String>,
}

fn normalised(name: &str) -> String {
    name.trim_end_matches('.').to_ascii_lowercase()
}

fn has_private_suffix(name: &str) -> bool {
    PRIVATE_SUFFIXES.iter().any(|suffix| name.strip_suffix(suffix).is_some_and(|rest| rest.ends_with('.')))
}

impl Site {
    pub fn new(further_names: &[String], local_name: Option<String>) -> Self {
        Self { allowed: further_names.iter().map(|name| normalised(name)).collect(), local_name }
    }

    /// `host` is a Host header.
    fn has_name(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = normalised(authority.host());
        let is_ip = name.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>().is_ok();
        let is_one_word = !authority.host().contains('.');
        !host.contains('@') && (is_ip || is_one_word || has_private_suffix(&name) || self.allowed.contains(&name))
    }

    /// Browsers always send an Origin, and it must be our own page. Other programs need not send one.
    fn may_connect(&self, origin: Option<&str>, host: &str) -> bool {
        let Some(origin) = origin else { return true };
        let page = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
        page.is_some_and(|page| page.eq_ignore_ascii_case(host)) && self.has_name(host)
    }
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
        _ => page_file(path).map(|(content_type, body)| (content_type, Bytes::from(body))),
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
        Some((content_type, body)) if site.has_name(host) => reply(StatusCode::OK, content_type, body),
        Some(_) => reply(StatusCode::FORBIDDEN, PLAIN_TEXT, FOREIGN_NAME),
        None if !site.may_connect(text(header::ORIGIN), host) => {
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

/// The content type and the bytes of the file at a URL path.
fn page_file(path: &str) -> Option<(&'static str, &'static [u8])> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((content_type, FILES.get_file(name)?.contents()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_page_under_a_local_name_may_connect() {
        let names = Site::new(&[], None);
        for host in ["192.168.1.5:7642", "[::1]:7642", "localhost:7642", "den-pc", "Den.Local:7642", "den.local.:7642"]
        {
            assert!(names.may_connect(Some(&format!("http://{host}")), host), "{host}");
        }
        for (origin, host) in [
            ("http://evil.example", "192.168.1.5:7642"),
            ("http://evil.example:7642", "evil.example:7642"),
            ("http://den.local.evil.example:7642", "den.local.evil.example:7642"),
            ("http://192.168.1.5:8080", "192.168.1.5:7642"),
            ("null", "192.168.1.5:7642"),
            ("http://", ""),
        ] {
            assert!(!names.may_connect(Some(origin), host), "{origin}");
        }
        assert!(names.may_connect(None, "games.example:7642"));
    }

    #[test]
    fn a_suffix_counts_only_as_whole_labels_and_an_allowed_name_only_as_itself() {
        let names = Site::new(&["Den.Example.".into()], None);
        for host in ["den.lan", "den.home.arpa:7642", "a.b.internal.", "DEN.localdomain", "den.example:80"] {
            assert!(names.has_name(host), "{host}");
        }
        for host in ["den.milan", "den.myhome.arpa", "den.arpa", "den.lan.example", "a.den.example", "a@den.lan"] {
            assert!(!names.has_name(host), "{host}");
        }
    }
}
