//! A line of text that is being typed.

use four_protocol::Text;

use super::input::Key;

const LONGEST: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub before_cursor: String,
    pub after_cursor: String,
}

impl Entry {
    pub fn new(text: impl Into<String>) -> Self {
        Self { before_cursor: text.into(), after_cursor: String::new() }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before_cursor, self.after_cursor)
    }

    pub fn insert(&mut self, text: &str) {
        let room = LONGEST.saturating_sub(self.text().chars().count());
        self.before_cursor.extend(Text::from(text).chars().take(room));
    }

    /// Whether the key means anything here.
    pub fn key(&mut self, key: Key) -> bool {
        match key {
            Key::Char(typed) => self.insert(&typed.to_string()),
            Key::Backspace => _ = self.before_cursor.pop(),
            Key::Delete if !self.after_cursor.is_empty() => _ = self.after_cursor.remove(0),
            Key::Right if !self.after_cursor.is_empty() => self.before_cursor.push(self.after_cursor.remove(0)),
            Key::Left => {
                if let Some(passed) = self.before_cursor.pop() {
                    self.after_cursor.insert(0, passed);
                }
            }
            Key::Home => *self = Self { before_cursor: String::new(), after_cursor: self.text() },
            Key::End => *self = Self::new(self.text()),
            Key::Delete | Key::Right => {}
            _ => return false,
        }
        true
    }
}
