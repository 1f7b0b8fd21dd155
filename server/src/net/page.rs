//! The browser page, embedded in the binary.

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

/// The content type and the text of the file at a URL path.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    Some(match path {
        "/" => (HTML, include_str!("../../web/index.html")),
        "/icon.svg" => (SVG, include_str!("../../web/icon.svg")),
        "/board.css" => (CSS, include_str!("../../web/board.css")),
        "/layout.css" => (CSS, include_str!("../../web/layout.css")),
        "/theme.css" => (CSS, include_str!("../../web/theme.css")),
        "/actions.js" => (JAVASCRIPT, include_str!("../../web/actions.js")),
        "/board.js" => (JAVASCRIPT, include_str!("../../web/board.js")),
        "/controls.js" => (JAVASCRIPT, include_str!("../../web/controls.js")),
        "/dom.js" => (JAVASCRIPT, include_str!("../../web/dom.js")),
        "/history.js" => (JAVASCRIPT, include_str!("../../web/history.js")),
        "/link.js" => (JAVASCRIPT, include_str!("../../web/link.js")),
        "/main.js" => (JAVASCRIPT, include_str!("../../web/main.js")),
        "/news.js" => (JAVASCRIPT, include_str!("../../web/news.js")),
        "/offer.js" => (JAVASCRIPT, include_str!("../../web/offer.js")),
        "/replay.js" => (JAVASCRIPT, include_str!("../../web/replay.js")),
        "/saved.js" => (JAVASCRIPT, include_str!("../../web/saved.js")),
        "/seat.js" => (JAVASCRIPT, include_str!("../../web/seat.js")),
        "/session.js" => (JAVASCRIPT, include_str!("../../web/session.js")),
        "/tables.js" => (JAVASCRIPT, include_str!("../../web/tables.js")),
        "/view.js" => (JAVASCRIPT, include_str!("../../web/view.js")),
        "/words.js" => (JAVASCRIPT, include_str!("../../web/words.js")),
        _ => return None,
    })
}
