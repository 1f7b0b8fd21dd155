//! Keeps pages of other sites away from the game.

use std::net::IpAddr;

use hyper::http::uri::Authority;

/// Whether `host`, a Host header, is a name that no public DNS server can point at this machine (DNS rebinding).
pub fn is_local_name(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().to_ascii_lowercase();
    let is_ip = name.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>().is_ok();
    !host.contains('@') && (is_ip || !name.contains('.') || name.trim_end_matches('.').ends_with(".local"))
}

/// Browsers always send an Origin, and it must be our own page. Other programs need not send one.
pub fn may_connect(origin: Option<&str>, host: &str) -> bool {
    origin.is_none_or(|origin| {
        let page = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
        page.is_some_and(|page| page.eq_ignore_ascii_case(host)) && is_local_name(host)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_page_under_a_local_name_may_connect() {
        for host in ["192.168.1.5:7642", "[::1]:7642", "localhost:7642", "den-pc", "Den.Local:7642", "den.local.:7642"]
        {
            assert!(may_connect(Some(&format!("http://{host}")), host), "{host}");
        }
        for (origin, host) in [
            ("http://evil.example", "192.168.1.5:7642"),
            ("http://evil.example:7642", "evil.example:7642"),
            ("http://den.local.evil.example:7642", "den.local.evil.example:7642"),
            ("http://192.168.1.5:8080", "192.168.1.5:7642"),
            ("null", "192.168.1.5:7642"),
            ("http://", ""),
        ] {
            assert!(!may_connect(Some(origin), host), "{origin}");
        }
        assert!(may_connect(None, "games.example:7642"));
    }
}
