//! Turns the terminal's keys and clicks into a full screen's inputs.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::key_layouts::KeyLayout;
use crate::drawing::Canvas;
use crate::full_screen::{Input, Key, Spot};

/// The default of Windows and macOS, and more than that of GNOME and KDE.
const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// The report of the focus and the click that brought it come within this.
const FOCUSING: Duration = Duration::from_millis(250);

#[derive(Debug, PartialEq, Eq)]
pub enum Meaning {
    Input(Input),
    Quit,
    Suspend,
    Repaint,
    Nothing,
}

#[derive(Default)]
pub struct InputReader {
    pub last_key: Option<Key>,
    layout: KeyLayout,
    clicks: Clicks,
}

impl InputReader {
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
            Event::FocusGained => self.clicks.focus = Focus::Gained(arrived),
            Event::FocusLost => self.clicks.focus = Focus::Lost,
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
            MouseEventKind::Down(MouseButton::Left) if self.clicks.is_meant(place, arrived) => match spot()? {
                Spot::Key(key) => Some(Input::Key(key)),
                spot => Some(Input::Click(spot)),
            },
            MouseEventKind::Moved => spot().map(Input::Hover),
            MouseEventKind::ScrollUp => Some(Input::Wheel(Key::Up)),
            MouseEventKind::ScrollDown => Some(Input::Wheel(Key::Down)),
            _ => None,
        }
    }
}

/// Tells a click that is meant from the second half of a double-click, and from one that only brings the focus.
#[derive(Default)]
struct Clicks {
    /// The place counts, not what is shown there, which the first click may have changed.
    last: Option<(Position, Instant)>,
    focus: Focus,
}

#[derive(Clone, Copy, Default)]
enum Focus {
    /// Also where the terminal does not say.
    #[default]
    Held,
    Lost,
    Gained(Instant),
}

impl Clicks {
    /// Notes a click, and says whether it should act.
    fn is_meant(&mut self, place: Position, now: Instant) -> bool {
        // Some terminals report the click first and the focus second.
        let brings_focus = match std::mem::take(&mut self.focus) {
            Focus::Held => false,
            Focus::Lost => true,
            Focus::Gained(at) => now - at < FOCUSING,
        };
        let is_near = |other: Position| other.x.abs_diff(place.x) <= 1 && other.y.abs_diff(place.y) <= 1;
        let last = self.last.replace((place, now));
        let is_double = last.is_some_and(|(other, at)| is_near(other) && now - at < DOUBLE_CLICK);
        !brings_focus && !is_double
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(event: KeyEvent) -> Meaning {
        InputReader::default().translate(Event::Key(event), Instant::now(), None)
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

    /// Each click is a column and a time in milliseconds.
    fn meant<const N: usize>(mut clicks: Clicks, start: Instant, made: [(u16, u64); N]) -> [bool; N] {
        made.map(|(x, at)| clicks.is_meant(Position::new(x, 5), start + Duration::from_millis(at)))
    }

    #[test]
    fn quick_clicks_in_one_place_count_once_even_if_the_hand_slips() {
        let made = [(10, 0), (11, 300), (11, 600), (11, 1100), (18, 1150)];
        assert_eq!(meant(Clicks::default(), Instant::now(), made), [true, false, false, true, true]);
    }

    #[test]
    fn the_click_that_brings_the_focus_does_nothing_whichever_is_reported_first() {
        let start = Instant::now();
        let with = |focus| Clicks { focus, last: None };
        for focus in [Focus::Lost, Focus::Gained(start)] {
            assert_eq!(meant(with(focus), start, [(10, 5), (10, 200), (10, 900)]), [false, false, true]);
        }
        assert_eq!(meant(with(Focus::Gained(start)), start, [(10, 400)]), [true]);
    }
}
