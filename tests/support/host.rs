//! A `four serve` whose address and data folder outlast a restart.

use std::fs::{self, File};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use super::{FOUR, Signal, eventually, scratch, signal, wrapped_program};

/// Below the ephemeral range, so that no outgoing connection takes it while its host is down.
pub fn free_address() -> String {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let candidate = |_| {
        format!("127.0.0.1:{}", 20_000 + (std::process::id() * 251 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 12_000)
    };
    (0..1000).map(candidate).find(|address| TcpStream::connect(address).is_err()).unwrap()
}

/// Sets where a player's own host listens, so that Resume neither announces nor browses.
pub fn host_on_loopback(data: &Path, address: &str) {
    let port: u16 = address.rsplit(':').next().unwrap().parse().unwrap();
    let settings = serde_json::json!({"hosting": {"ip": "127.0.0.1", "port": port}});
    fs::create_dir_all(data.join("client")).unwrap();
    fs::write(data.join("client/settings.json"), settings.to_string()).unwrap();
}

pub struct Host {
    pub address: String,
    pub data: PathBuf,
    pub flags: Vec<String>,
    /// A command that runs the host, such as `prlimit`.
    pub wrapper: Vec<String>,
    /// The build of `four` that hosts.
    pub program: PathBuf,
    process: Option<Child>,
    scratch: tempfile::TempDir,
}

impl Host {
    /// Started, and without rate limits.
    pub fn new() -> Self {
        Self::with(&["--max-rate", "0"])
    }

    pub fn with(flags: &[&str]) -> Self {
        let mut host = Self::unstarted(flags);
        host.start();
        host
    }

    pub fn unstarted(flags: &[&str]) -> Self {
        let (scratch, flags) = (scratch(), flags.iter().map(|flag| flag.to_string()).collect());
        Self {
            address: free_address(),
            data: scratch.path().join("data"),
            flags,
            wrapper: Vec::new(),
            program: FOUR.into(),
            process: None,
            scratch,
        }
    }

    #[track_caller]
    pub fn start(&mut self) {
        self.try_start().unwrap_or_else(|status| panic!("the host ended with {status}: {}", self.log()));
    }

    pub fn try_start(&mut self) -> Result<(), ExitStatus> {
        let mut command =
            wrapped_program(&self.wrapper, &self.program, &self.data, &["serve", "--listen", &self.address]);
        let log = File::create(self.scratch.path().join("log")).unwrap();
        let mut process = command.args(&self.flags).stdin(Stdio::null()).stderr(log).spawn().unwrap();
        let outcome = eventually(|| match process.try_wait().unwrap() {
            Some(status) => Some(Err(status)),
            None => self.log().contains("From a browser").then_some(Ok(())),
        });
        self.process = Some(process);
        outcome.expect("the host neither started nor ended")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.scratch.path().join("log")).unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = process.kill();
            process.wait().unwrap();
        }
    }

    pub fn stop(&mut self) {
        self.stop_with(Signal::TERM);
    }

    pub fn stop_with(&mut self, how: Signal) {
        signal(self.pid(), how);
        let status = eventually(|| self.process.as_mut().unwrap().try_wait().unwrap());
        assert!(status.expect("the host did not stop").success(), "{}", self.log());
    }

    pub fn resident_kib(&self) -> u64 {
        super::system::resident_kib(self.pid())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.kill();
    }
}
