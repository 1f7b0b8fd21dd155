//! What reaches a full screen on Linux and macOS: the terminal's bytes, and the signals about the terminal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{io, thread};

use crossterm::event::Event;
use crossterm::execute;
use crossterm::style::Print;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGSTOP, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;
use tokio::sync::mpsc::Sender;

use super::escape_sequences::{Decoder, ESC_WAIT};
use super::{TerminalEvent, modes};

/// The channel closes when the terminal has gone.
pub(super) fn listen(sender: Sender<TerminalEvent>) -> io::Result<()> {
    let mut signals = Signals::new([SIGWINCH, SIGTSTP])?;
    let was_continued = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGCONT, was_continued.clone())?;
    let repaints = sender.downgrade();
    thread::Builder::new().name("terminal".into()).spawn(move || {
        for signal in signals.forever() {
            if signal == SIGTSTP {
                _ = stop_on_request(&was_continued);
            }
            if let Some(sender) = repaints.upgrade() {
                // The screen asks for its size itself.
                _ = sender.blocking_send(TerminalEvent::Input(Event::Resize(0, 0), Instant::now()));
            }
        }
    })?;
    thread::Builder::new().name("keys".into()).spawn(move || pass_on_events(&sender))?;
    Ok(())
}

/// The answer comes among the keys, so nothing waits for a terminal that gives none.
pub(super) fn ask_for_cursor(_: &Sender<TerminalEvent>) -> io::Result<()> {
    execute!(io::stdout(), Print("\x1b[6n"))
}

fn pass_on_events(sender: &Sender<TerminalEvent>) -> Option<()> {
    let stdin = io::stdin();
    let esc_wait = Timespec::try_from(ESC_WAIT).ok()?;
    let mut decoder = Decoder::default();
    let mut bytes = [0; 1024];
    loop {
        let silent_since = Instant::now();
        let patience = decoder.may_hold_esc().then_some(&esc_wait);
        let ready = retry_on_intr(|| poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience)).ok()?;
        let events = if ready == 0 {
            decoder.fall_silent()
        } else {
            match rustix::io::read(&stdin, &mut bytes) {
                Err(Errno::INTR | Errno::AGAIN) => continue,
                Ok(0) | Err(_) => return None,
                Ok(length) => decoder.feed(&bytes[..length], silent_since.elapsed()),
            }
        };
        if let Some(column) = decoder.cursor_column.take() {
            sender.blocking_send(TerminalEvent::Cursor { column }).ok()?;
        }
        let now = Instant::now();
        for event in events {
            sender.blocking_send(TerminalEvent::Input(event, now)).ok()?;
        }
    }
}

/// For Ctrl-Z. Returns when the shell brings the program back.
pub fn suspend() -> io::Result<()> {
    // The whole group, as the terminal itself would: the shell may be waiting for a wrapper script.
    stop_with(|| Ok(process::kill_current_process_group(Signal::STOP)?))
}

fn stop_on_request(was_continued: &AtomicBool) -> io::Result<()> {
    was_continued.store(false, Ordering::SeqCst);
    stop_with(|| {
        // If the shell was quicker to take the terminal, restoring it has already stopped us until `fg`.
        if was_continued.load(Ordering::SeqCst) { Ok(()) } else { signal_hook::low_level::raise(SIGSTOP) }
    })
}

/// `stop` has to use SIGSTOP, since SIGTSTP is caught.
fn stop_with(stop: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    // As under `xterm -e` or `ssh -t`: there is no shell that could bring us back.
    if process::getsid(None)? == process::getpgrp() {
        return Ok(());
    }
    modes::while_restored(stop)
}
