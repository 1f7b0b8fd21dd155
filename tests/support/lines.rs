//! A client in line mode, over pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use super::{PATIENCE, eventually, four};

pub struct Lines {
    pub process: Child,
    printed: mpsc::Receiver<String>,
    /// Everything read so far.
    pub heard: Vec<String>,
}

impl Lines {
    pub fn start(data: &Path, arguments: &[&str]) -> Self {
        Self::spawn(four(data, arguments))
    }

    /// Standard error is mixed in.
    pub fn spawn(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let process = command
            .arg("--plain")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, printed) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, printed, heard: Vec::new() }
    }

    pub fn say(&mut self, line: &str) -> &mut Self {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
        self
    }

    /// Asks for the status until it holds `text`, for a state that no single line announces.
    #[track_caller]
    pub fn finds(&mut self, text: &str) -> &mut Self {
        let status_holds_it = || {
            let start = self.heard.len();
            self.say("status").say("end of status").hears("is not a command");
            self.heard[start..].iter().any(|line| line.contains(text)).then_some(())
        };
        assert!(
            eventually(status_holds_it).is_some(),
            "never found {text:?} in:\n{}",
            self.heard[self.heard.len().saturating_sub(12)..].join("\n")
        );
        self
    }

    /// Reads on to the next line that holds `text`, and returns that line.
    #[track_caller]
    pub fn hears(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self.printed.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.heard.push(line.clone());
            if line.contains(text) {
                return line;
            }
        }
        panic!("never heard {text:?} in:\n{}", self.heard.join("\n"));
    }
}

/// The players take turns, and `first` has the move.
#[track_caller]
pub fn play_in_lines(first: &mut Lines, second: &mut Lines, moves: &str) {
    for (earlier, column) in moves.chars().enumerate() {
        let (mover, other) = if earlier % 2 == 0 { (&mut *first, &mut *second) } else { (&mut *second, &mut *first) };
        mover.say(&column.to_string()).hears("You dropped");
        other.hears("dropped");
    }
}

/// `asker` types the `word` of an offer, and both hear its `outcome`.
#[track_caller]
pub fn agree_in_lines(asker: &mut Lines, other: &mut Lines, word: &str, outcome: &str) {
    asker.say(word);
    other.hears("Type yes or no");
    other.say("yes").hears(outcome);
    asker.hears(outcome);
}

impl Drop for Lines {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
