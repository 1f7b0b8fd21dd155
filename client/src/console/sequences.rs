//! The escape sequences that terminals send: where each ends, and what it means.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::full_screen::Key;

pub const ESC: u8 = 0x1b;
pub const PASTE_START: &[u8] = b"\x1b[200~";
pub const PASTE_END: &[u8] = b"\x1b[201~";
const BELL: u8 = 0x07;
/// The older mouse reports add this to their numbers, to make them printable.
const MOUSE_OFFSET: u16 = 32;
/// Shift, Alt and Ctrl in the number of a mouse button.
const MOUSE_MODIFIERS: u16 = 4 | 8 | 16;

#[derive(Debug, PartialEq, Eq)]
pub enum Progress {
    Unfinished,
    Complete,
    /// The last byte is no part of what came before it.
    Broken,
    /// The last byte is an ESC that ends a string: the first half of `ESC \`, or the start of something new.
    StringEnding,
}

/// Judges the last byte of a sequence or a character that was unfinished without it.
pub fn progress(bytes: &[u8]) -> Progress {
    use Progress::{Broken, Complete, StringEnding, Unfinished};

    if bytes.starts_with(PASTE_START) {
        return if bytes.ends_with(PASTE_END) { Complete } else { Unfinished };
    }
    match bytes {
        [ESC] | [ESC, b'[' | b'O' | b']' | b'P' | b'_'] => Unfinished,
        [ESC, b'\\'] => Complete,
        [ESC, _] => Broken,

        // The oldest mouse report has three bytes of any value.
        [ESC, b'[', b'M', _, _, _] => Complete,
        [ESC, b'[', b'M', ..] => Unfinished,
        // The Linux console's F1 to F5 are `ESC [ [ A` and so on.
        [ESC, b'[', b'['] => Unfinished,
        // rxvt ends a shifted key with `$`, which in a terminal's reply has a letter after it.
        [ESC, b'[', number @ .., b'$'] if number.iter().all(u8::is_ascii_digit) => Complete,
        [ESC, b'[' | b'O', .., b' '..=b'?'] => Unfinished,
        [ESC, b'[' | b'O', .., b'@'..=b'~'] => Complete,
        [ESC, b'[' | b'O', ..] => Broken,

        // The strings of a terminal's replies: OSC, DCS and APC.
        [ESC, .., BELL] => Complete,
        [ESC, .., ESC] => StringEnding,
        [ESC, .., ..b' '] => Broken,
        [ESC, ..] => Unfinished,

        _ => match str::from_utf8(bytes) {
            Err(cause) if cause.error_len().is_none() => Unfinished,
            Err(_) if bytes.len() > 1 => Broken,
            _ => Complete,
        },
    }
}

/// For a complete sequence without its ESC. A key that the game has no use for is [`Key::Null`].
pub fn meaning(sequence: &[u8]) -> Option<Event> {
    let key = match sequence {
        b"[I" => return Some(Event::FocusGained),
        b"[O" => return Some(Event::FocusLost),
        &[b'[', b'M', button, x, y] => {
            let [button, x, y] = [button, x, y].map(|byte| u16::from(byte).checked_sub(MOUSE_OFFSET));
            return mouse(button?, x?, y?);
        }
        [b'[', b'<', parameters @ .., b'M'] => {
            let [button, x, y] = numbers(parameters)?[..] else { return None };
            return mouse(button, x, y);
        }
        [b'[', parameters @ .., b'M'] => {
            let [button, x, y] = numbers(parameters)?[..] else { return None };
            return mouse(button.checked_sub(MOUSE_OFFSET)?, x, y);
        }
        [b'[', b'[', _] => Key::Null,
        [b'[', parameters @ .., b'~' | b'$' | b'^' | b'@'] => numbered_key(*numbers(parameters)?.first()?),
        [b'[' | b'O', .., b'A'] => Key::Up,
        [b'[' | b'O', .., b'B'] => Key::Down,
        [b'[' | b'O', .., b'C'] => Key::Right,
        [b'[' | b'O', .., b'D'] => Key::Left,
        [b'[' | b'O', .., b'H'] => Key::Home,
        [b'[' | b'O', .., b'F'] => Key::End,
        [b'[', .., b'Z'] => Key::BackTab,
        [b'O', ..] | [b'[', .., b'E' | b'P' | b'Q'] => Key::Null,
        _ => return None,
    };
    Some(Event::Key(key.into()))
}

/// Only for the second row, since a report from the first is also how some terminals send F3.
pub fn cursor_column(sequence: &[u8]) -> Option<u16> {
    numbers(sequence.strip_prefix(b"\x1b[2;")?.strip_suffix(b"R")?)?.first()?.checked_sub(1)
}

fn numbers(parameters: &[u8]) -> Option<Vec<u16>> {
    str::from_utf8(parameters).ok()?.split_terminator(';').map(|number| number.parse().ok()).collect()
}

fn numbered_key(number: u16) -> Key {
    match number {
        1 | 7 => Key::Home,
        3 => Key::Delete,
        4 | 8 => Key::End,
        5 => Key::PageUp,
        6 => Key::PageDown,
        _ => Key::Null,
    }
}

/// `x` and `y` count from 1.
fn mouse(button: u16, x: u16, y: u16) -> Option<Event> {
    let kind = match button & !MOUSE_MODIFIERS {
        0 => MouseEventKind::Down(MouseButton::Left),
        35 => MouseEventKind::Moved,
        64 => MouseEventKind::ScrollUp,
        65 => MouseEventKind::ScrollDown,
        _ => return None,
    };
    let (column, row) = (x.checked_sub(1)?, y.checked_sub(1)?);
    Some(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
}
