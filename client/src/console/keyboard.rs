//! Turns the terminal's events into the app's inputs.

use std::time::Instant;

use crossterm::event::{Event, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::clicks::Clicks;
use super::layouts::KeyLayout;
use crate::drawing::Canvas;
use crate::full_screen::{Input, Key};

#[derive(Debug, PartialEq, Eq)]
pub enum Meaning {
    Input(Input),
    Quit,
    Suspend,
    Repaint,
    Nothing,
}

#[derive(Default)]
pub struct Keyboard {
    pub last_key: Option<Key>,
    layout: KeyLayout,
    clicks: Clicks,
}

impl Keyboard {
    pub fn new(layout: KeyLayout) -> Self {
        Self { layout, ..Self::default() }
    }

    pub fn translate(&mut self, event: Event, arrived: Instant, shown: Option<&Canvas>) -> Meaning {
        match event {
            // Only Windows reports these, and one can get lost. Held keys are told by their timing everywhere.
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) => return self.press(key, shown.is_some_and(|canvas| canvas.cursor.is_some())),
            Event::Mouse(mouse) => return self.point(mouse, arrived, shown).map_or(Meaning::Nothing, Meaning::Input),
            Event::Paste(text) => return Meaning::Input(Input::Paste(text)),
            Event::Resize(..) => return Meaning::Repaint,
            Event::FocusGained => self.clicks.gain_focus(arrived),
            Event::FocusLost => self.clicks.lose_focus(),
        }
        Meaning::Nothing
    }

    fn press(&mut self, event: KeyEvent, is_typing: bool) -> Meaning {
        let meant = if let Key::Char(typed) = event.code { Key::Char(self.layout.meaning(typed)) } else { event.code };
        let key = match (meant, event.modifiers - KeyModifiers::SHIFT) {
            (Key::Char(letter), KeyModifiers::CONTROL) => match letter.to_ascii_lowercase() {
                'c' => return Meaning::Quit,
                'z' if cfg!(unix) => return Meaning::Suspend,
                'l' => return Meaning::Repaint,
                'u' => return Meaning::Input(Input::ClearEntry),
                'h' => Key::Backspace,
                'a' => Key::Home,
                'e' => Key::End,
                _ => Key::Null,
            },
            // As on Unix, where Alt and a key arrive as Esc and that key.
            (_, KeyModifiers::ALT) => Key::Esc,
            (_, KeyModifiers::CONTROL | KeyModifiers::SUPER) => Key::Null,
            _ if is_typing => event.code,
            _ => meant,
        };
        self.last_key = Some(key);
        Meaning::Input(Input::Key(key))
    }

    fn point(&mut self, mouse: MouseEvent, arrived: Instant, shown: Option<&Canvas>) -> Option<Input> {
        let place = Position::new(mouse.column, mouse.row);
        let spot = || shown?.spot_at(place);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) if self.clicks.is_meant(place, arrived) => spot().map(Input::Click),
            MouseEventKind::Moved => spot().map(Input::Hover),
            MouseEventKind::ScrollUp => Some(Input::Wheel(Key::Up)),
            MouseEventKind::ScrollDown => Some(Input::Wheel(Key::Down)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(event: KeyEvent) -> Meaning {
        Keyboard::default().translate(Event::Key(event), Instant::now(), None)
    }

    fn with(modifiers: KeyModifiers, letter: char) -> Meaning {
        meaning(KeyEvent::new(Key::Char(letter), modifiers))
    }

    #[test]
    fn a_release_means_nothing() {
        let release = KeyEvent::new_with_kind(Key::Char('4'), KeyModifiers::NONE, KeyEventKind::Release);
        assert_eq!(meaning(release), Meaning::Nothing);
    }

    #[test]
    fn ctrl_c_quits_where_the_console_names_the_letter_of_another_script() {
        assert_eq!(['ψ', 'с'].map(|letter| with(KeyModifiers::CONTROL, letter)), [Meaning::Quit, Meaning::Quit]);
    }

    #[test]
    fn a_shortcut_of_the_terminal_drops_no_disc() {
        assert_eq!(with(KeyModifiers::ALT, '4'), Meaning::Input(Input::Key(Key::Esc)));
        assert_eq!(with(KeyModifiers::CONTROL, '4'), Meaning::Input(Input::Key(Key::Null)));
    }

    #[test]
    fn a_backspace_that_sends_0x08_deletes() {
        assert_eq!(with(KeyModifiers::CONTROL, 'h'), Meaning::Input(Input::Key(Key::Backspace)));
    }
}
