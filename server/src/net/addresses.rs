//! This machine's networks: which of its addresses to tell a friend, and which peers are local.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use if_addrs::{IfAddr, Interface};
use ipnet::IpNet;

const INTERFACES_STAY_FRESH: Duration = Duration::from_secs(2);
/// How the names of adapters begin, in lower case.
const VIRTUAL: [&str; 22] = [
    "bluetooth",
    "br-",
    "bridge",
    "cni",
    "docker",
    "local area connection*",
    "lxc",
    "lxd",
    "podman",
    "tailscale",
    "tap",
    "tun",
    "utun",
    "vbox",
    "veth",
    "virbr",
    "virtualbox",
    "vmnet",
    "vmware",
    "wg",
    "zerotier",
    "zt",
];
const WIRELESS: [&str; 4] = ["wi-fi", "wifi", "wireless", "wl"];
const WIRED: [&str; 2] = ["en", "eth"];
/// How the hardware addresses of VirtualBox's and VMware's host-only adapters begin. Windows calls them "Ethernet 2".
const HOST_ONLY: [&[u8]; 2] = [&[0x0a, 0x00, 0x27], &[0x00, 0x50, 0x56, 0xc0]];

/// The likeliest to be shared with a friend comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Adapter {
    Wireless,
    Wired,
    Other,
    Virtual,
}

impl Adapter {
    /// Goes by the adapter itself, because the default route may be missing or lead into a VPN.
    fn of(name: &str, hardware_address: [u8; 6]) -> Self {
        let name = name.to_lowercase();
        let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if begins(&VIRTUAL) || HOST_ONLY.iter().any(|prefix| hardware_address.starts_with(prefix)) {
            Self::Virtual
        } else if begins(&WIRELESS) {
            Self::Wireless
        } else if begins(&WIRED) {
            Self::Wired
        } else {
            Self::Other
        }
    }
}

/// Where others can reach a host that listens on `listening`, the likeliest first.
pub fn reachable_addresses(listening: SocketAddr) -> Vec<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return vec![listening];
    }
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| interface.is_oper_up() && (interface.ip().is_ipv4() || listening.is_ipv6()));
    let classify = |interface: &Interface| {
        let hardware_address = interface.mac_addr().map(|address| address.octets()).unwrap_or_default();
        (interface.ip(), Adapter::of(&interface.name, hardware_address))
    };
    let ranked = rank(interfaces.iter().map(classify).collect());
    ranked.into_iter().map(|ip| SocketAddr::new(ip, listening.port())).collect()
}

fn rank(mut addresses: Vec<(IpAddr, Adapter)>) -> Vec<IpAddr> {
    // An IPv6 link-local address is useless without the other machine's interface name.
    addresses.retain(|(ip, _)| !ip.is_loopback() && !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local()));
    if addresses.is_empty() {
        return vec![Ipv4Addr::LOCALHOST.into()];
    }
    addresses.sort_by_key(|&(ip, adapter)| {
        let self_assigned = matches!(ip, IpAddr::V4(ip) if ip.is_link_local());
        (adapter == Adapter::Virtual, self_assigned, ip.is_ipv6(), adapter)
    });
    addresses.into_iter().map(|(ip, _)| ip).collect()
}

/// The peers on this machine's local networks.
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
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            self.attached = interfaces.iter().filter_map(|interface| network_of(&interface.addr)).collect();
            self.read_at = Some(Instant::now());
        }
        self.attached.iter().any(|network| network.contains(&peer))
    }
}

fn network_of(address: &IfAddr) -> Option<IpNet> {
    let prefix = match address {
        IfAddr::V4(address) => address.prefixlen,
        // DHCPv6 hands out /128 addresses, but the link that they are on is a /64.
        IfAddr::V6(address) => address.prefixlen.min(64),
    };
    IpNet::new(address.ip(), prefix).ok()
}

fn is_reserved_for_local_use(peer: IpAddr) -> bool {
    match peer {
        IpAddr::V4(ip) => {
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || matches!(ip.octets(), [100, 64..=127, ..])
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked(interfaces: &[(&str, &str)]) -> Vec<String> {
        let addresses = interfaces.iter().map(|(ip, name)| (ip.parse().unwrap(), Adapter::of(name, [0; 6])));
        rank(addresses.collect()).iter().map(IpAddr::to_string).collect()
    }

    #[test]
    fn the_wifi_address_comes_first_and_loopback_only_when_there_is_no_other() {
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
    fn the_adapters_of_windows_and_macos_are_told_apart() {
        for (wrong, right) in [
            ("Ethernet2", "WiFi"),
            ("Ethernet 2", "Wi-Fi 3"),
            ("Ethernet", "WLAN"),
            ("vEthernet (WSL)", "Ethernet"),
            ("VMware Network Adapter VMnet8", "LAN-Verbindung"),
            ("bridge100", "en0"),
        ] {
            assert_eq!(ranked(&[("10.0.0.1", wrong), ("10.0.0.2", right)])[0], "10.0.0.2", "{right}");
        }
        assert_eq!(Adapter::of("Ethernet 2", [0x0a, 0x00, 0x27, 0, 0, 9]), Adapter::Virtual);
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
