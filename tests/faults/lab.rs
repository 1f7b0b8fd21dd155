//! A LAN of network namespaces on a bridge. No packet of it reaches this machine's own interfaces.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::support::{Lines, Terminal, scratch, wrapped};

#[track_caller]
pub fn must(command: &str) {
    printed_by(command);
}

#[track_caller]
fn printed_by(command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub struct Machine {
    namespace: String,
    data: tempfile::TempDir,
}

impl Machine {
    fn new() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let namespace = format!("four-{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        must(&format!("ip netns add {namespace} && ip -n {namespace} link set lo up"));
        Self { namespace, data: scratch() }
    }

    #[track_caller]
    pub fn run(&self, command: &str) {
        self.output_of(command);
    }

    #[track_caller]
    pub fn output_of(&self, command: &str) -> String {
        printed_by(&format!("ip netns exec {} sh -ec '{command}'", self.namespace))
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    /// Drops the packets that match `rule` at that nftables hook, until [`Self::unblock`].
    pub fn block(&self, hook: &str, rule: &str) {
        self.run(&format!("nft add table inet f; nft add chain inet f c \"{{ type filter hook {hook} priority 0; }}\"; nft add rule inet f c {rule} drop"));
    }

    pub fn unblock(&self) {
        self.run("nft delete table inet f");
    }

    /// Counts the packets that this machine sends and that match `rule`. The result reads the count.
    pub fn count_sent(&self, rule: &str) -> impl Fn() -> u32 {
        self.run(&format!("nft add table inet n; nft add chain inet n c \"{{ type filter hook output priority 0; }}\"; nft add rule inet n c {rule} counter"));
        || {
            let listing = printed_by(&format!("ip netns exec {} nft list table inet n", self.namespace));
            listing.split_whitespace().skip_while(|&word| word != "packets").nth(1).unwrap().parse().unwrap()
        }
    }

    pub fn copy_data_to(&self, other: &Self) {
        must(&format!("cp -a {}/. {}", self.data.path().display(), other.data.path().display()));
    }

    /// With `hosts` as the text of an /etc/hosts that only this process sees.
    pub fn lines_with_hosts(&self, hosts: &str, arguments: &[&str]) -> Lines {
        let file = self.data.path().join("hosts");
        std::fs::write(&file, hosts).unwrap();
        // `ip netns exec` gives its command mounts of its own.
        let script = format!("mount --bind {} /etc/hosts && exec \"$@\"", file.display());
        let wrapper = ["ip", "netns", "exec", &self.namespace, "sh", "-c", &script, "sh"];
        Lines::spawn(wrapped(&wrapper, self.data.path(), arguments))
    }

    pub fn lines(&self, arguments: &[&str]) -> Lines {
        self.lines_through(&[], arguments)
    }

    /// `wrapper` is a command that runs `four`.
    pub fn lines_through(&self, wrapper: &[&str], arguments: &[&str]) -> Lines {
        Lines::spawn(wrapped(&[&["ip", "netns", "exec", &self.namespace], wrapper].concat(), self.data(), arguments))
    }

    pub fn terminal(&self, arguments: &[&str]) -> Terminal {
        Terminal::start_with(&["ip", "netns", "exec", &self.namespace], self.data.path(), arguments)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        _ = Command::new("ip").args(["netns", "delete", &self.namespace]).status();
    }
}

pub struct Lan {
    switch: Machine,
}

impl Lan {
    pub fn new() -> Self {
        let switch = Machine::new();
        switch.run("ip link add br0 type bridge; ip link set br0 up");
        Self { switch }
    }

    /// A machine whose `wlan0` has the address 192.168.77.`number`, and no default route.
    pub fn machine(&self, number: u8) -> Machine {
        let machine = Machine::new();
        self.switch.run(&format!(
            "ip link add p{number} type veth peer name wlan0 netns {}; ip link set p{number} master br0 up",
            machine.namespace
        ));
        machine.run(&format!("ip addr add 192.168.77.{number}/24 dev wlan0; ip link set wlan0 up"));
        machine
    }
}
