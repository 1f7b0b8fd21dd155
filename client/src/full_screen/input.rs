//! What a player does at a full screen.

pub use crossterm::event::KeyCode as Key;
use four_protocol::Column;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    /// Never on a key that is shown, which comes as that key.
    Click(Spot),
    Hover(Spot),
    /// The mouse wheel, as Up or Down. Where nothing scrolls it means nothing.
    Wheel(Key),
    /// Text for a field. It is never taken as keys.
    Paste(String),
    ClearEntry,
    /// Nothing to act on, but the screen may need drawing.
    Redraw,
}

/// Something on the screen that the pointer can be over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Column(Column),
    Row(usize),
    /// A key that is shown; a click presses it.
    Key(Key),
}

/// A key, and what it does.
pub type KeyHint = (&'static str, &'static str);

/// Where a key moves the cursor to, if it is one that moves it.
pub fn aimed(cursor: Column, key: Key) -> Option<Column> {
    match key {
        Key::Left => Column::new(cursor.number() - 1).or(Some(cursor)),
        Key::Right => Column::new(cursor.number() + 1).or(Some(cursor)),
        Key::Home => Some(Column::FIRST),
        Key::End => Some(Column::LAST),
        _ => None,
    }
}

/// The key of a [`KeyHint`], if it names only one.
pub fn key_named(name: &str) -> Option<Key> {
    match name {
        "Enter" => Some(Key::Enter),
        "Esc" => Some(Key::Esc),
        "Tab" => Some(Key::Tab),
        _ => name.parse().ok().map(Key::Char),
    }
}

/// The page of the help that a key turns to. Drawing keeps it within the pages, whose number depends on the window.
pub fn turned(page: usize, key: Key) -> Option<usize> {
    Some(match key {
        Key::Right | Key::Down | Key::PageDown | Key::Char(' ') => page + 1,
        Key::Left | Key::Up | Key::PageUp => page.saturating_sub(1),
        Key::Home => 0,
        Key::End => u16::MAX.into(),
        _ => return None,
    })
}
