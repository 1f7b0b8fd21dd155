//! The builds of `four` that are compared.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::*;

pub struct Build(PathBuf);

/// `FOUR_TESTED` puts another build in its place.
pub fn today() -> Build {
    Build(env::var_os("FOUR_TESTED").map_or(FOUR.into(), PathBuf::from))
}

/// A script that runs another platform's build.
pub fn other() -> Build {
    Build(env::var_os("FOUR_OTHER").expect("FOUR_OTHER must name another build; run .ci/try-build").into())
}

impl Build {
    fn command(&self, data: &Path, arguments: &[&str]) -> Command {
        wrapped_program(&[""; 0], &self.0, data, arguments)
    }

    pub fn unstarted_host(&self) -> Host {
        let mut host = Host::unstarted(&["--max-rate", "0"]);
        host.program.clone_from(&self.0);
        host
    }

    pub fn host(&self) -> Host {
        let mut host = self.unstarted_host();
        host.start();
        host
    }

    pub fn lines(&self, data: &Path, arguments: &[&str]) -> Lines {
        Lines::spawn(self.command(data, arguments))
    }

    /// Pipes in `script`, whose lines are separated by commas, and returns what was printed.
    #[track_caller]
    pub fn pipe(&self, data: &Path, arguments: &[&str], script: &str) -> String {
        let mut command = self.command(data, arguments);
        command.arg("--plain");
        let output = feed(command, script.replace(',', "\n") + "\n");
        assert!(
            output.status.success(),
            "{arguments:?}, {}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn history(&self, data: &Path) -> Value {
        serde_json::from_str(&self.pipe(data, &["history", "--json"], "")).unwrap()
    }

    /// The records of the tables at this keyboard and against the computer.
    #[track_caller]
    pub fn solo_export(&self, data: &Path) -> Vec<Value> {
        records(&self.pipe(data, &["export", "--solo"], ""))
    }
}

pub fn records(export: &str) -> Vec<Value> {
    export.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
