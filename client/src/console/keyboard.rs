//! Turns the terminal's events into the app's inputs.

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::Quit;
use crate::app::{Input, Key, Spot};

/// `None` for an event that means nothing here.
pub fn translate(event: Event, spot_at: impl Fn(Position) -> Option<Spot>) -> Result<Option<Input>, Quit> {
    Ok(match event {
        // Windows reports the release as well.
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key) => match (key.code, key.modifiers - KeyModifiers::SHIFT) {
            (KeyCode::Char('c' | 'C'), KeyModifiers::CONTROL) => return Err(Quit),
            (KeyCode::Char('u'), KeyModifiers::CONTROL) => Some(Input::ClearEntry),
            // Esc and a quick key after it arrive as Alt and that key.
            (_, KeyModifiers::ALT) => Some(Input::Key(Key::Esc)),
            (_, KeyModifiers::CONTROL) => None,
            (code, _) => Some(Input::Key(code)),
        },
        Event::Mouse(mouse) => {
            let spot = spot_at(Position::new(mouse.column, mouse.row));
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => spot.map(Input::Click),
                MouseEventKind::Moved => spot.map(Input::Hover),
                MouseEventKind::ScrollUp => Some(Input::Key(Key::Up)),
                MouseEventKind::ScrollDown => Some(Input::Key(Key::Down)),
                _ => None,
            }
        }
        Event::Paste(text) => Some(Input::Paste(text)),
        Event::Resize(..) => Some(Input::Redraw),
        Event::FocusGained | Event::FocusLost => None,
    })
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    #[test]
    fn a_press_and_its_release_are_one_action() {
        let event = |kind| Event::Key(KeyEvent::new_with_kind(Key::Char('4'), KeyModifiers::NONE, kind));
        let inputs = [KeyEventKind::Press, KeyEventKind::Release].map(|kind| translate(event(kind), |_| None).unwrap());
        assert_eq!(inputs, [Some(Input::Key(Key::Char('4'))), None]);
    }

    #[test]
    fn a_shortcut_of_the_terminal_drops_no_disc() {
        for modifiers in [KeyModifiers::ALT, KeyModifiers::CONTROL] {
            let input = translate(Event::Key(KeyEvent::new(Key::Char('4'), modifiers)), |_| None).unwrap();
            assert_ne!(input, Some(Input::Key(Key::Char('4'))));
        }
    }
}
