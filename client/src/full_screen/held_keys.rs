//! Tells a key that is held down from one that is pressed again, which terminals report alike.
//!
//! A held key is a press, a pause, and then quick repeats. Only the first repeat is in doubt, so a press that comes
//! after such a pause waits a moment to see whether another follows.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::input::{Input, Key};

/// Windows can be set to wait for up to a second.
const PAUSE_BEFORE_REPEATS: Range<Duration> = Duration::from_millis(180)..Duration::from_millis(1100);
/// Longer than the time between two repeats.
pub const REPEAT_GAP: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Fresh,
    /// Counts, unless the same key comes again within [`REPEAT_GAP`].
    Doubtful,
    Repeat,
}

#[derive(Default)]
pub struct HeldKeys {
    last: Option<(Key, Duration)>,
    /// Quick repeats of the last key come from holding it.
    suspect: bool,
    /// The key that closed the screen before. How long it has been down is not known.
    inherited: Option<Key>,
}

impl HeldKeys {
    /// For a screen that `key` has opened, at time zero.
    pub fn after(key: Option<Key>) -> Self {
        Self { inherited: key, ..Self::default() }
    }

    pub fn press(&mut self, key: Key, now: Duration) -> Press {
        let may_still_be_down = self.inherited.take() == Some(key) && now < PAUSE_BEFORE_REPEATS.end;
        let gap = self.last.replace((key, now)).filter(|&(last, _)| last == key).map(|(_, at)| now - at);
        let press = match gap {
            None if may_still_be_down => Press::Doubtful,
            Some(gap) if gap <= REPEAT_GAP && self.suspect => Press::Repeat,
            Some(gap) if PAUSE_BEFORE_REPEATS.contains(&gap) => Press::Doubtful,
            _ => Press::Fresh,
        };
        self.suspect = press != Press::Fresh;
        press
    }

    /// The last press came too early, so its repeats must not count once the turn comes.
    pub fn refused(&mut self) {
        self.suspect = true;
    }
}

/// Takes the repeats of held keys out of the inputs, for a screen that has no turns to wait for.
pub struct FreshKeys {
    held: HeldKeys,
    /// With the time at which it counts.
    doubtful: Option<(Key, Duration)>,
    counted: VecDeque<Input>,
}

impl FreshKeys {
    /// For a screen that `key` has opened, at time zero.
    pub fn after(key: Option<Key>) -> Self {
        Self { held: HeldKeys::after(key), doubtful: None, counted: VecDeque::new() }
    }

    /// When to call [`Self::sift`] without an input.
    pub fn due(&self) -> Option<Duration> {
        self.doubtful.map(|(_, due)| due)
    }

    /// The next input that counts.
    pub fn take(&mut self) -> Option<Input> {
        self.counted.pop_front()
    }

    /// Keys that only move a cursor may repeat.
    pub fn sift(&mut self, input: Option<Input>, now: Duration) {
        let press = match input {
            Some(Input::Key(key @ (Key::Char(_) | Key::Enter | Key::Tab))) => self.held.press(key, now),
            _ => Press::Fresh,
        };
        if press == Press::Repeat {
            self.doubtful = None;
            return;
        }
        if !matches!(input, Some(Input::Hover(_) | Input::Redraw)) {
            self.counted.extend(self.doubtful.take().map(|(key, _)| Input::Key(key)));
        }
        match input {
            Some(Input::Key(key)) if press == Press::Doubtful => self.doubtful = Some((key, now + REPEAT_GAP)),
            input => self.counted.extend(input),
        }
    }
}
