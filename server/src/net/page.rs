//! The browser page, embedded in the binary.

const HTML: &str = "text/html; charset=utf-8";

/// The content type and the text of the file at a URL path.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    Some(match path {
        "/" => (HTML, include_str!("../../web/index.html")),
        _ => return None,
    })
}
