//! The menu that Tab opens on a screen that has only a row of keys.

use super::dialog::{Dialog, Row};
use super::input::{Key, KeyHint, key_named};

pub struct KeyMenu {
    pub dialog: Dialog,
    hints: Vec<KeyHint>,
    /// One for each row.
    keys: Vec<Key>,
}

impl KeyMenu {
    pub fn new(hints: &[KeyHint]) -> Self {
        let (mut rows, mut keys) = (Vec::new(), Vec::new());
        for &(name, action) in hints {
            let (first, rest) = action.split_at_checked(1).unwrap_or_default();
            let action = first.to_uppercase() + rest;
            let choices = match name {
                "Left/Right" => vec![(Key::Right, format!("{action} right")), (Key::Left, format!("{action} left"))],
                "Up/Down" => vec![(Key::Down, format!("{action}: next")), (Key::Up, format!("{action}: previous"))],
                "Tab" => Vec::new(),
                _ => Vec::from_iter(key_named(name).map(|key| (key, action))),
            };
            for (key, label) in choices {
                rows.push(Row {
                    key: key.as_char(),
                    ..Row::new(label, if key.as_char().is_some() { String::new() } else { key.to_string() })
                });
                keys.push(key);
            }
        }
        Self { dialog: Dialog::menu("Menu", rows), hints: hints.to_vec(), keys }
    }

    pub fn lists(&self, hints: &[KeyHint]) -> bool {
        self.hints == hints
    }

    pub fn key(&self, row: usize) -> Key {
        self.keys[row]
    }
}
