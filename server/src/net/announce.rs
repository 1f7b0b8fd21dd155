//! Tells the LAN, by mDNS, that this host is here, and hears of others that claim its id.

use std::net::{SocketAddr, SocketAddrV6};
use std::time::Duration;

use four_protocol::{HostId, SERVICE_TYPE};
use futures_util::stream::{self, BoxStream, StreamExt};
use mdns_sd::{IfKind, ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent, ServiceInfo};

const TIME_FOR_GOODBYE: Duration = Duration::from_millis(100);
const PAUSE_BEFORE_BROWSING_AGAIN: Duration = Duration::from_secs(10);
/// With the run and a prefix, this much of an id fits into a DNS label.
const ID_CHARACTERS: usize = 48;
/// Enough to tell the hosts of one network apart, and few enough to type.
const ID_CHARACTERS_IN_LOCAL_NAME: usize = 8;
const PAGE_SERVICE_TYPE: &str = "_http._tcp.local.";

/// Announces until it is dropped.
pub struct Announcement {
    daemon: ServiceDaemon,
    /// How the names of all hosts with this id begin.
    stem: String,
    full_name: String,
    full_name_of_page: String,
    local_name: String,
}

impl Announcement {
    pub fn start(host: &HostId, run: u32, listening: SocketAddr) -> mdns_sd::Result<Self> {
        let daemon = ServiceDaemon::new()?;
        daemon.set_ip_check_interval(2)?;
        if !listening.ip().is_unspecified() {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(IfKind::Addr(listening.ip()))?;
        } else if listening.is_ipv4() {
            daemon.disable_interface(IfKind::IPv6)?;
        }
        let register = |service_type: &str, instance: &str, machine: &str| -> mdns_sd::Result<String> {
            let no_properties: &[(&str, &str)] = &[];
            let service =
                ServiceInfo::new(service_type, instance, &format!("{machine}."), (), listening.port(), no_properties)?;
            let mut service = service.enable_addr_auto();
            // The names are random, so the 750 ms of probing for a clash would only delay the first guest.
            service.set_requires_probe(false);
            let full_name = service.get_fullname().to_string();
            daemon.register(service)?;
            Ok(full_name)
        };
        let id_start = |length: usize| host.chars().take(length).collect::<String>().to_lowercase();
        // Two hosts can have one id, and under one name each would replace the other in every cache.
        let stem = id_start(ID_CHARACTERS);
        let name = format!("{stem}-{run:08x}");
        let full_name = register(SERVICE_TYPE, &name, &format!("four-{name}.local"))?;
        // A browser keeps a player's secret by the page's name, so that one must last. The daemon answers for a name
        // only as a part of a service.
        let short_id = id_start(ID_CHARACTERS_IN_LOCAL_NAME);
        let local_name = format!("four-{short_id}.local");
        let full_name_of_page = register(PAGE_SERVICE_TYPE, &format!("Four in a Row {short_id}"), &local_name)?;
        Ok(Self { daemon, stem, full_name, full_name_of_page, local_name })
    }

    /// A name for this host that lasts as long as its id.
    pub fn local_name(&self) -> &str {
        &self.local_name
    }

    /// The addresses that others announce under this host's id, with repeats. Their hosts may be gone.
    pub fn namesakes(&self) -> BoxStream<'static, SocketAddr> {
        // The daemon ends a browse whose reader falls behind.
        let browses = stream::unfold((self.daemon.clone(), Duration::ZERO), |(daemon, pause)| async move {
            tokio::time::sleep(pause).await;
            let events = daemon.browse(SERVICE_TYPE).ok()?.into_stream();
            Some((events, (daemon, PAUSE_BEFORE_BROWSING_AGAIN)))
        });
        let stem = self.stem.clone();
        let own_name = self.full_name.clone();
        let is_namesake = move |name: &str| name != own_name && name.to_lowercase().starts_with(&stem);
        let addresses = browses.flatten().map(move |event| match event {
            ServiceEvent::ServiceResolved(service) if is_namesake(&service.fullname) => addresses_of(&service),
            _ => Vec::new(),
        });
        addresses.flat_map(stream::iter).boxed()
    }
}

fn addresses_of(service: &ResolvedService) -> Vec<SocketAddr> {
    let mut addresses = Vec::new();
    for ip in &service.addresses {
        addresses.push(match ip {
            ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
                SocketAddrV6::new(*ip.addr(), service.port, 0, ip.scope_id().index).into()
            }
            ip => SocketAddr::new(ip.to_ip_addr(), service.port),
        });
    }
    addresses
}

impl Drop for Announcement {
    fn drop(&mut self) {
        for name in [&self.full_name, &self.full_name_of_page] {
            if let Ok(sent) = self.daemon.unregister(name) {
                _ = sent.recv_timeout(TIME_FOR_GOODBYE);
            }
        }
        _ = self.daemon.shutdown();
    }
}
