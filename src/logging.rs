//! Logs go to standard error, as `RUST_LOG` says.
//!
//! The queue is not `tracing-appender`'s, which drops lines without a word in the log, and prints to standard output
//! when it is stopped while full.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::{env, thread};

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

const QUEUED_LINES: usize = 4096;

/// Set during [`without_blocking`].
static QUEUE: Mutex<Option<Queue>> = Mutex::new(None);

struct Queue {
    lines: mpsc::SyncSender<Vec<u8>>,
    dropped: usize,
}

impl Queue {
    fn push(&mut self, line: &[u8]) {
        let mut text = Vec::new();
        if self.dropped > 0 {
            _ = writeln!(text, "({} lines were dropped while the log took no output)", self.dropped);
        }
        text.extend(line);
        match self.lines.try_send(text) {
            Ok(()) => self.dropped = 0,
            Err(_) => self.dropped += 1,
        }
    }
}

fn queue() -> MutexGuard<'static, Option<Queue>> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        write(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Only `four serve` logs unasked; anywhere else a log line would land on the board.
pub fn start(serving: bool) {
    let usual = Targets::new().with_default(if serving { LevelFilter::INFO } else { LevelFilter::OFF });
    let filter = env::var("RUST_LOG").ok().and_then(|wanted| parse_filter(&wanted)).unwrap_or(usual);
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(|| Log);
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// Levels and `module=level` pairs, with commas between them. Alone, `Targets` takes an empty part for `error`.
fn parse_filter(text: &str) -> Option<Targets> {
    let parts: Vec<&str> = text.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { Some(Targets::new()) } else { parts.join(",").parse().ok() }
}

/// Never fails: a host whose log has gone away keeps serving.
pub fn write(text: &[u8]) {
    if let Some(queue) = &mut *queue() {
        return queue.push(text);
    }
    _ = io::stderr().write_all(text);
}

/// While `work` runs, a thread writes the log, so that a stopped terminal or a full pipe holds up no game.
/// Returns when all is written.
pub fn without_blocking<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    let (lines, queued) = mpsc::sync_channel::<Vec<u8>>(QUEUED_LINES);
    let writer = thread::Builder::new().name("log".into()).spawn(move || {
        for line in queued {
            _ = io::stderr().write_all(&line);
        }
    })?;
    *queue() = Some(Queue { lines, dropped: 0 });
    let outcome = work();
    *queue() = None;
    _ = writer.join();
    Ok(outcome)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_drops_lines_and_then_says_how_many() {
        let (lines, queued) = mpsc::sync_channel(1);
        let mut queue = Queue { lines, dropped: 0 };
        for line in [b"a\n", b"b\n", b"c\n"] {
            queue.push(line);
        }
        assert_eq!(queued.try_recv().unwrap(), b"a\n");
        queue.push(b"d\n");
        assert_eq!(queued.try_recv().unwrap(), b"(2 lines were dropped while the log took no output)\nd\n");
    }
}
