//! Turns the bytes of a Unix terminal into events, however they are split or delayed.
//!
//! Parsers such as crossterm's forget an ESC once they have reported it as a key, and take the rest of a late sequence
//! for typing. This one reports Esc and still waits for the rest.

use std::time::Duration;

use crossterm::event::{Event, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::full_screen::Key;

const ESC: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
const BELL: u8 = 0x07;
/// The older mouse reports add this to their numbers, to make them printable.
const MOUSE_OFFSET: u16 = 32;
/// Shift, Alt and Ctrl in the number of a mouse button.
const MOUSE_MODIFIERS: u16 = 4 | 8 | 16;

/// An ESC that nothing follows for this long is the Esc key.
pub const ESC_WAIT: Duration = Duration::from_millis(50);
/// After a stall this long, what was held up comes in one piece. So a byte that comes alone was typed.
const LONG_PAUSE: Duration = Duration::from_secs(2);
/// Of a longer sequence or paste, only the start and the end are kept.
const LONGEST: usize = 4096;

#[derive(Default)]
pub struct Decoder {
    /// From the terminal's latest report of its cursor.
    pub cursor_column: Option<u16>,
    /// The sequence or character that has begun.
    pending: Vec<u8>,
    /// The ESC that `pending` starts with has not been accounted for, so it may yet be Esc or Alt.
    is_esc_in_doubt: bool,
    events: Vec<Event>,
}

impl Decoder {
    /// `pause` is the silence before `bytes`.
    pub fn feed(&mut self, bytes: &[u8], pause: Duration) -> Vec<Event> {
        // Someone who types Esc and `]` must not be left with a dead keyboard.
        if let &[byte] = bytes
            && pause >= LONG_PAUSE
            && byte != ESC
            && scan(&[&self.pending, bytes].concat()) == Scan::Unfinished
        {
            self.pending.clear();
        }
        for &byte in bytes {
            self.push(byte);
        }
        std::mem::take(&mut self.events)
    }

    /// Whether [`Self::fall_silent`] is due after [`ESC_WAIT`].
    pub fn may_hold_esc(&self) -> bool {
        self.is_esc_in_doubt && self.pending == [ESC]
    }

    pub fn fall_silent(&mut self) -> Vec<Event> {
        if !self.may_hold_esc() {
            return Vec::new();
        }
        self.is_esc_in_doubt = false;
        vec![Event::Key(Key::Esc.into())]
    }

    fn push(&mut self, byte: u8) {
        let follows_esc = self.may_hold_esc();
        self.pending.push(byte);
        if self.pending.len() > LONGEST + PASTE_END.len() {
            self.pending.remove(LONGEST);
        }
        match scan(&self.pending) {
            Scan::Unfinished if self.pending == [ESC] => self.is_esc_in_doubt = true,
            Scan::Unfinished => {}
            Scan::Complete => {
                let complete = std::mem::take(&mut self.pending);
                self.cursor_column = cursor_column(&complete).or(self.cursor_column);
                self.events.extend(event_of(&complete));
            }
            Scan::Broken if follows_esc => self.push_after_esc(byte),
            Scan::Broken => {
                self.pending.clear();
                self.push(byte);
            }
            Scan::StringEnding => {
                self.pending = vec![ESC];
                self.is_esc_in_doubt = false;
            }
        }
    }

    /// Esc and a key in one instant are how a terminal sends Alt and that key, which must not count as the key alone.
    fn push_after_esc(&mut self, byte: u8) {
        self.events.push(Event::Key(Key::Esc.into()));
        self.is_esc_in_doubt = false;
        self.pending.clear();
        let is_shortcut = character(char::from(byte)).modifiers == KeyModifiers::CONTROL;
        if byte == ESC {
            self.pending.push(ESC);
        } else if is_shortcut {
            self.push(byte);
        }
    }
}

fn event_of(complete: &[u8]) -> Option<Event> {
    if let Some(rest) = complete.strip_prefix(PASTE_START) {
        return Some(Event::Paste(String::from_utf8_lossy(rest.strip_suffix(PASTE_END)?).into()));
    }
    match complete {
        [ESC, rest @ ..] => meaning(rest),
        _ => str::from_utf8(complete).ok()?.chars().next().map(|typed| Event::Key(character(typed))),
    }
}

fn character(typed: char) -> KeyEvent {
    match typed {
        '\r' => Key::Enter.into(),
        '\t' => Key::Tab.into(),
        '\x7f' => Key::Backspace.into(),
        '\x01'..='\x1a' => KeyEvent::new(Key::Char(char::from(typed as u8 - 1 + b'a')), KeyModifiers::CONTROL),
        _ if typed.is_control() => Key::Null.into(),
        _ => Key::Char(typed).into(),
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Scan {
    Unfinished,
    Complete,
    /// The last byte is no part of what came before it.
    Broken,
    /// The last byte is an ESC that ends a string: the first half of `ESC \`, or the start of something new.
    StringEnding,
}

/// Judges the last byte of a sequence or a character that was unfinished without it.
fn scan(bytes: &[u8]) -> Scan {
    use Scan::{Broken, Complete, StringEnding, Unfinished};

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
fn meaning(sequence: &[u8]) -> Option<Event> {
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
fn cursor_column(sequence: &[u8]) -> Option<u16> {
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

#[cfg(test)]
mod tests {
    use super::*;

    const PAUSES: [Duration; 4] = [Duration::ZERO, Duration::from_millis(20), ESC_WAIT, Duration::from_secs(60)];

    fn key(key: Key) -> Event {
        Event::Key(key.into())
    }

    fn typed(text: &str) -> Vec<Event> {
        text.chars().map(|typed| key(Key::Char(typed))).collect()
    }

    fn decode<'a>(pieces: impl IntoIterator<Item = &'a [u8]>, pause: Duration) -> Vec<Event> {
        let mut decoder = Decoder::default();
        let mut events = Vec::new();
        for piece in pieces {
            events.extend(decoder.feed(piece, pause));
            if pause >= ESC_WAIT {
                events.extend(decoder.fall_silent());
            }
        }
        events
    }

    fn real_sequences() -> Vec<(&'static [u8], Option<Event>)> {
        let mouse = |kind| Some(Event::Mouse(MouseEvent { kind, column: 23, row: 9, modifiers: KeyModifiers::NONE }));
        let press = MouseEventKind::Down(MouseButton::Left);
        vec![
            (b"\x1b[<35;24;10M", mouse(MouseEventKind::Moved)),
            (b"\x1b[<0;24;10M", mouse(press)),
            (b"\x1b[<65;24;10M", mouse(MouseEventKind::ScrollDown)),
            (b"\x1b[32;24;10M", mouse(press)),
            (b"\x1b[M 8*", mouse(press)),
            (b"\x1b[M#44", None),
            (b"\x1b[MC\0\xff", None),
            (b"\x1b[<0;24;10m", None),
            (b"\x1b[<0;0;99999999999M", None),
            (b"\x1b[I", Some(Event::FocusGained)),
            (b"\x1b[O", Some(Event::FocusLost)),
            ("\x1b[200~4é\r\x1b[A\x03q\x1b[201~".as_bytes(), Some(Event::Paste("4é\r\x1b[A\x03q".into()))),
            (b"\x1b[D", Some(key(Key::Left))),
            (b"\x1bOH", Some(key(Key::Home))),
            (b"\x1b[1;5C", Some(key(Key::Right))),
            (b"\x1b[4~", Some(key(Key::End))),
            (b"\x1b[3$", Some(key(Key::Delete))),
            (b"\x1b[Z", Some(key(Key::BackTab))),
            (b"\x1b[15;2~", Some(key(Key::Null))),
            (b"\x1b[11^", Some(key(Key::Null))),
            (b"\x1bOR", Some(key(Key::Null))),
            (b"\x1bO2Q", Some(key(Key::Null))),
            (b"\x1b[[E", Some(key(Key::Null))),
            (b"\x1b[52;1:3u", None),
            (b"\x1b[12;34R", None),
            (b"\x1b[0n", None),
            (b"\x1b[?64;1;2;6c", None),
            (b"\x1b[>41;379;0c", None),
            (b"\x1b[?2026;2$y", None),
            (b"\x1b[4;2$y", None),
            (b"\x1b]11;rgb:1234/5656/7777\x07", None),
            (b"\x1b]52;c;NDQ1Mw==\x1b\\", None),
            ("\x1b]lquer Ü 4\x1b\\".as_bytes(), None),
            (b"\x1bP>|XTerm(379)\x1b\\", None),
            (b"\x1bP1$r0;4m\x1b\\", None),
            (b"\x1b_Gi=31;OK\x1b\\", None),
        ]
    }

    #[test]
    fn a_sequence_split_at_any_byte_with_any_delay_means_what_it_means_whole() {
        for (sequence, meaning) in real_sequences() {
            for (cut, pause) in (1..sequence.len()).flat_map(|cut| PAUSES.map(|pause| (cut, pause))) {
                // Nothing tells an ESC that stays alone from the key.
                let mut expected = if cut == 1 && pause >= ESC_WAIT { vec![key(Key::Esc)] } else { Vec::new() };
                expected.extend(meaning.clone());
                expected.extend(typed("44"));
                let events = decode([&sequence[..cut], &sequence[cut..], b"44"], pause);
                assert_eq!(events, expected, "{} at {cut} for {pause:?}", sequence.escape_ascii());
            }
        }
    }

    #[test]
    fn so_does_one_that_comes_right_after_esc_or_another_sequence() {
        let leaders = real_sequences().into_iter().chain([(&[ESC][..], Some(key(Key::Esc)))]);
        for (first, first_meaning) in leaders {
            for (second, second_meaning) in real_sequences() {
                let bytes = [first, second, b"4"].concat();
                let expected: Vec<_> = first_meaning.iter().cloned().chain(second_meaning).chain(typed("4")).collect();
                for size in 1..=bytes.len() {
                    assert_eq!(decode(bytes.chunks(size), Duration::ZERO), expected, "{}", bytes.escape_ascii());
                }
            }
        }
    }

    #[test]
    fn any_mix_of_sequences_and_digits_cut_anywhere_types_only_the_digits() {
        let sequences = real_sequences();
        let mut random = fastrand::Rng::with_seed(4453);
        for _ in 0..2000 {
            let (mut bytes, mut expected) = (Vec::new(), Vec::new());
            for _ in 0..4 {
                if random.bool() {
                    bytes.push(ESC);
                }
                bytes.extend(sequences[random.usize(..sequences.len())].0);
                let digits = &"4453"[..random.usize(..=4)];
                bytes.extend(digits.bytes());
                expected.extend(typed(digits));
            }
            let pieces: Vec<_> = bytes.chunk_by(|_, _| random.u8(..4) > 0).collect();
            let mut events = decode(pieces, PAUSES[random.usize(..3)]);
            events
                .retain(|event| event.as_key_event().is_some_and(|key| matches!(key.code, Key::Char(_) | Key::Enter)));
            assert_eq!(events, expected, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn one_that_trickles_in_types_nothing() {
        for (sequence, meaning) in real_sequences() {
            let expected: Vec<_> = [key(Key::Esc)].into_iter().chain(meaning).collect();
            assert_eq!(decode(sequence.chunks(1), Duration::from_secs(1)), expected, "{}", sequence.escape_ascii());
        }
    }

    #[test]
    fn keys_count_in_a_burst_and_after_esc_but_not_with_alt() {
        assert_eq!(decode([&b"4453"[..]], Duration::ZERO), typed("4453"));
        assert_eq!(decode("é４".as_bytes().chunks(1), ESC_WAIT), typed("é４"));
        assert_eq!(decode([&b"\xe94\xff5"[..]], Duration::ZERO), typed("45"));
        assert_eq!(decode(b"\x1b4".chunks(1), ESC_WAIT), [key(Key::Esc), key(Key::Char('4'))]);
        for with_alt in ["\x1b4", "\x1b\r", "\x1bé"] {
            assert_eq!(decode([with_alt.as_bytes()], ESC_WAIT), [key(Key::Esc)]);
        }
    }

    #[test]
    fn a_sequence_that_never_ends_leaves_the_keyboard_alive() {
        for start in ["\x1b", "\x1b[", "\x1bO", "\x1b]", "\x1bP", "\x1b_", "\x1b[200~"] {
            let after = |bytes: &[u8], pause| decode([start.as_bytes(), bytes], pause).pop();
            assert_eq!(after(b"4", LONG_PAUSE), Some(key(Key::Char('4'))), "{start:?}");
            let pause = if start.ends_with('~') { LONG_PAUSE } else { Duration::ZERO };
            assert_eq!(after(b"\x03", pause), Some(Event::Key(character('\x03'))), "{start:?}");
        }
        assert_eq!(decode(b"\x1bP".chunks(1), LONG_PAUSE), [key(Key::Esc), key(Key::Char('P'))]);
    }

    #[test]
    fn a_huge_paste_is_cut_short_and_still_ends() {
        let events = decode([PASTE_START, &[b'4'; 100_000], PASTE_END, b"5"], Duration::ZERO);
        assert_eq!(events, [Event::Paste("4".repeat(LONGEST - PASTE_START.len())), key(Key::Char('5'))]);
    }
}
