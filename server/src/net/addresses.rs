//! This machine's networks: which peers are neighbours, and which address to tell a friend.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use if_addrs::IfAddr;
use ipnet::IpNet;

const INTERFACES_STAY_FRESH: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Neighbourhood {
    attached: Vec<IpNet>,
    read_at: Option<Instant>,
}

impl Neighbourhood {
    pub fn contains(&mut self, peer: IpAddr) -> bool {
        if is_reserved_for_local_use(peer) {
            return true;
        }
        if self.read_at.is_none_or(|at| at.elapsed() > INTERFACES_STAY_FRESH) {
            let network = |interface: &if_addrs::Interface| match &interface.addr {
                IfAddr::V4(address) => IpNet::new(address.ip.into(), address.prefixlen).ok(),
                IfAddr::V6(address) => IpNet::new(address.ip.into(), address.prefixlen).ok(),
            };
            self.attached = if_addrs::get_if_addrs().unwrap_or_default().iter().filter_map(network).collect();
            self.read_at = Some(Instant::now());
        }
        self.attached.iter().any(|network| network.contains(&peer))
    }
}

fn is_reserved_for_local_use(peer: IpAddr) -> bool {
    match peer {
        IpAddr::V4(ip) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || matches!(ip.octets(), [100, 64..=127, ..])
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

/// Where others can reach a host that listens on `listening`, the likeliest first.
pub fn reachable_addresses(listening: SocketAddr) -> Vec<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return vec![listening];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces
        .filter(|interface| interface.is_oper_up() || interface.oper_status == if_addrs::IfOperStatus::Unknown);
    let named =
        usable.map(|interface| (interface.ip(), interface.name)).filter(|(ip, _)| ip.is_ipv4() || listening.is_ipv6());
    rank(named.collect()).into_iter().map(|ip| SocketAddr::new(ip, listening.port())).collect()
}

/// Goes by interface name, because the default route may be missing or lead into a VPN.
fn rank(mut addresses: Vec<(IpAddr, String)>) -> Vec<IpAddr> {
    const VIRTUAL: [&str; 13] =
        ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "tap", "utun", "wg", "tailscale", "zt", "lxc"];
    // An IPv6 link-local address is useless without the other machine's interface name.
    addresses.retain(|(ip, _)| !ip.is_loopback() && !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local()));
    addresses.sort_by_key(|(ip, name)| {
        let name = name.to_lowercase();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let self_assigned = matches!(ip, IpAddr::V4(ip) if ip.is_link_local());
        (starts(&VIRTUAL), self_assigned, ip.is_ipv6(), !starts(&["wl", "wi-fi"]), !starts(&["en", "eth"]))
    });
    let mut ranked: Vec<IpAddr> = addresses.into_iter().map(|(ip, _)| ip).collect();
    if ranked.is_empty() {
        ranked.push(Ipv4Addr::LOCALHOST.into());
    }
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wifi_address_comes_first_and_loopback_only_when_there_is_no_other() {
        let ranked = |interfaces: &[(&str, &str)]| {
            let ranked = rank(interfaces.iter().map(|(ip, name)| (ip.parse().unwrap(), name.to_string())).collect());
            ranked.iter().map(IpAddr::to_string).collect::<Vec<_>>()
        };
        let laptop = [
            ("127.0.0.1", "lo"),
            ("10.8.0.2", "tun0"),
            ("172.17.0.1", "docker0"),
            ("fe80::1", "wlan0"),
            ("fd00::5", "wlan0"),
            ("192.168.1.20", "wlan0"),
        ];
        assert_eq!(ranked(&laptop), ["192.168.1.20", "fd00::5", "10.8.0.2", "172.17.0.1"]);
        assert_eq!(ranked(&laptop[..1]), ["127.0.0.1"]);
    }

    #[test]
    fn local_ranges_are_neighbours_and_public_ones_are_not() {
        let local = |ip: &str| is_reserved_for_local_use(ip.parse().unwrap());
        for ip in [
            "127.0.0.2",
            "10.1.1.1",
            "172.31.0.1",
            "192.168.0.9",
            "169.254.3.3",
            "100.64.0.1",
            "100.127.0.1",
            "::1",
            "fd00::1",
            "fe80::1",
        ] {
            assert!(local(ip), "{ip}");
        }
        for ip in ["203.0.113.9", "100.128.0.1", "100.63.0.1", "172.32.0.1", "2001:db8::1"] {
            assert!(!local(ip), "{ip}");
        }
    }
}
