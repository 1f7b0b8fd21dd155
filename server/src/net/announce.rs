//! Tells the LAN, by mDNS, that this host is here.

use std::net::SocketAddr;
use std::time::Duration;

use four_protocol::{HostId, SERVICE_TYPE};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

const TIME_FOR_GOODBYE: Duration = Duration::from_millis(100);

/// Announces until it is dropped.
pub struct Announcement {
    daemon: ServiceDaemon,
    full_name: String,
}

impl Announcement {
    pub fn start(id: &HostId, listening: SocketAddr) -> mdns_sd::Result<Self> {
        let daemon = ServiceDaemon::new()?;
        daemon.set_ip_check_interval(2)?;
        if !listening.ip().is_unspecified() {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(IfKind::Addr(listening.ip()))?;
        } else if listening.is_ipv4() {
            daemon.disable_interface(IfKind::IPv6)?;
        }
        let no_properties: &[(&str, &str)] = &[];
        let service =
            ServiceInfo::new(SERVICE_TYPE, id, &format!("four-{id}.local."), (), listening.port(), no_properties)?;
        let mut service = service.enable_addr_auto();
        // The name is a random id, so the 750 ms of probing for a clash would only delay the first guest.
        service.set_requires_probe(false);
        let full_name = service.get_fullname().to_string();
        daemon.register(service)?;
        Ok(Self { daemon, full_name })
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        if let Ok(sent) = self.daemon.unregister(&self.full_name) {
            _ = sent.recv_timeout(TIME_FOR_GOODBYE);
        }
        _ = self.daemon.shutdown();
    }
}
