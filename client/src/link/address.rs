//! A host's address, in any of the ways that people type or paste one.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use four_protocol::{DEFAULT_PORT, Name};
use percent_encoding::percent_decode_str;

/// A host name or IP address with an optional port, or a `ws://`, `wss://` or `http://` URL. All lead to TLS.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// An IPv6 address has no brackets here, and may have a `%zone`.
    pub(crate) host: String,
    pub(crate) port: u16,
    /// What the URL of an invitation carries.
    pub(crate) table: Option<Name>,
    pub(crate) code: Option<String>,
}

impl Address {
    /// What an invitation names: `advertised` first, and then the addresses that the host found for itself.
    /// An advertised address without a port gets the host's, and one that is no address is left out.
    pub fn for_invitation(advertised: Option<&str>, listening: &[SocketAddr]) -> Vec<Self> {
        let port = listening.first().map_or(DEFAULT_PORT, SocketAddr::port);
        let advertised = advertised.and_then(|text| parse(text.trim(), port).ok());
        let others = listening.iter().map(|&socket| Self::from(socket)).filter(|own| Some(own) != advertised.as_ref());
        advertised.iter().cloned().chain(others).collect()
    }

    /// The name or IP address, in lower case and without the port.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// As in a URL.
    pub(crate) fn authority(&self) -> String {
        match without_zone(&self.host) {
            host if host.contains(':') => format!("[{host}]:{}", self.port),
            host => format!("{host}:{}", self.port),
        }
    }

    pub(crate) fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
    }
}

fn without_zone(host: &str) -> &str {
    host.split('%').next().unwrap_or(host)
}

impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        let host = match socket {
            // A host that listens everywhere does so for IPv4 too.
            _ if socket.ip().is_unspecified() => Ipv4Addr::LOCALHOST.to_string(),
            SocketAddr::V6(socket) if socket.scope_id() != 0 => format!("{}%{}", socket.ip(), socket.scope_id()),
            _ => socket.ip().to_string(),
        };
        Self { host, port: socket.port(), table: None, code: None }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            DEFAULT_PORT => write!(f, "{}", self.host),
            port if self.host.contains(':') => write!(f, "[{}]:{port}", self.host),
            port => write!(f, "{}:{port}", self.host),
        }
    }
}

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text.trim(), DEFAULT_PORT).map_err(|cause| {
            anyhow!(
                "{:?} is not an address: {cause}. Type it as the host's screen shows it, like 192.168.1.20",
                text.trim()
            )
        })
    }
}

fn parse(text: &str, default_port: u16) -> Result<Address> {
    let rest = match text.split_once("://") {
        Some((scheme, rest)) if ["ws", "wss", "http"].contains(&&*scheme.to_lowercase()) => rest,
        Some(_) => bail!("only ws://, wss:// and http:// URLs work"),
        None => text,
    };
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let authority = rest.split('/').next().unwrap_or(rest);
    let is_ipv6 = |host: &str| without_zone(host).parse::<Ipv6Addr>().is_ok();
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !is_ipv6(authority) && !authority.ends_with(']') => {
            (host, port.parse().ok().filter(|&port| port != 0).ok_or_else(|| anyhow!("the port must be 1 to 65535"))?)
        }
        _ => (authority, default_port),
    };
    let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c) || (is_ipv6(host) && ":%".contains(c));
    ensure!(!host.is_empty() && host.chars().all(allowed), "it holds no host name or IP address");
    // The resolver would read 192.168.1 as 192.168.0.1.
    let numeric = host.chars().all(|c| c.is_ascii_digit() || c == '.');
    ensure!(!numeric || host.parse::<IpAddr>().is_ok(), "an IP address is four numbers from 0 to 255");
    let parameter = |key: &str| {
        let value = query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?;
        Some(percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned())
    };
    let table = parameter("table").map(|name| name.parse()).transpose()?;
    Ok(Address { host: host.to_lowercase(), port, table, code: parameter("code") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_is_understood() {
        for (typed, authority) in [
            (" 127.0.0.1 ", "127.0.0.1:7642"),
            ("localhost:7642", "localhost:7642"),
            ("[::1]:7642", "[::1]:7642"),
            ("::1", "[::1]:7642"),
            ("[::1]", "[::1]:7642"),
            ("[fe80::1%3]:80", "[fe80::1]:80"),
            ("HTTP://LocalHost:7642/", "localhost:7642"),
            ("ws://den.local:9000/ws", "den.local:9000"),
            ("wss://den.local:9000/ws", "den.local:9000"),
        ] {
            let address: Address = typed.parse().unwrap();
            assert_eq!(address.authority(), authority);
            assert_eq!(address.to_string().parse::<Address>().unwrap(), address);
        }
    }

    #[test]
    fn an_advertised_address_comes_first_and_has_the_hosts_port_unless_it_names_one() {
        let invited = |advertised| {
            let addresses = Address::for_invitation(advertised, &["172.17.0.2:9000".parse().unwrap()]);
            addresses.iter().map(Address::authority).collect::<Vec<_>>()
        };
        assert_eq!(invited(Some("den.lan")), ["den.lan:9000", "172.17.0.2:9000"]);
        assert_eq!(invited(Some("[fd00::1]:7642")), ["[fd00::1]:7642", "172.17.0.2:9000"]);
        assert_eq!(invited(Some("172.17.0.2")), ["172.17.0.2:9000"]);
        assert_eq!(invited(None), ["172.17.0.2:9000"]);
    }

    #[test]
    fn a_wrong_address_says_why() {
        for (typed, cause) in [
            ("", "no host name"),
            ("my host", "no host name"),
            ("den:99999", "port must be"),
            ("192.168.1", "four numbers"),
            ("https://den", "only ws://"),
            ("a\x1b[2J", "\\u{1b}"),
        ] {
            assert!(typed.parse::<Address>().unwrap_err().to_string().contains(cause), "{typed:?}");
        }
    }
}
