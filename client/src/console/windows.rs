//! What reaches a full screen on Windows, whose console reports whole events.

use std::time::{Duration, Instant};
use std::{io, thread};

use crossterm::event::{self, Event};
use tokio::sync::mpsc::Sender;

use super::TerminalEvent;
use crate::full_screen::Key;

/// No two keys are pressed as close together as this.
const SAME_INSTANT: Duration = Duration::from_millis(3);
const LONGEST_BURST: usize = 4096;

/// The channel closes when the console has gone.
pub(super) fn listen(sender: Sender<TerminalEvent>) -> io::Result<()> {
    thread::Builder::new().name("keys".into()).spawn(move || pass_on_events(&sender))?;
    Ok(())
}

pub(super) fn ask_for_cursor(sender: &Sender<TerminalEvent>) -> io::Result<()> {
    let (column, _) = crossterm::cursor::position()?;
    _ = sender.try_send(TerminalEvent::Cursor { column });
    Ok(())
}

pub fn suspend() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn pass_on_events(sender: &Sender<TerminalEvent>) -> Option<()> {
    loop {
        let mut burst = vec![event::read().ok()?];
        while burst.len() < LONGEST_BURST && event::poll(SAME_INSTANT).ok()? {
            burst.push(event::read().ok()?);
        }
        let now = Instant::now();
        for event in as_paste(burst) {
            sender.blocking_send(TerminalEvent::Input(event, now)).ok()?;
        }
    }
}

/// Windows never reports a paste, but only a paste brings several characters in the same instant.
fn as_paste(burst: Vec<Event>) -> Vec<Event> {
    let character = |event: &Event| match event.as_key_press_event()?.code {
        Key::Char(typed) => Some(typed),
        Key::Enter => Some('\n'),
        _ => None,
    };
    let text: String = burst.iter().filter_map(character).collect();
    if text.chars().count() > 1 { vec![Event::Paste(text)] } else { burst }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEventKind::{Press, Release};
    use crossterm::event::{KeyEvent, KeyModifiers};

    use super::*;

    #[test]
    fn characters_in_one_instant_are_a_paste_and_one_key_is_not() {
        let event = |letter, kind| Event::Key(KeyEvent::new_with_kind(Key::Char(letter), KeyModifiers::NONE, kind));
        let typed = |text: &str| -> Vec<Event> {
            text.chars().flat_map(|letter| [Press, Release].map(|kind| event(letter, kind))).collect()
        };
        assert_eq!(as_paste(typed("44x")), [Event::Paste("44x".into())]);
        assert_eq!(as_paste(typed("4")), typed("4"));
    }
}
