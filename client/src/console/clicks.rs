//! Tells a click that is meant from the second half of a double-click, and from one that only brings the focus.

use std::time::{Duration, Instant};

use ratatui::layout::Position;

/// The default of Windows and macOS, and more than that of GNOME and KDE.
const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// The report of the focus and the click that brought it come within this.
const FOCUSING: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Clicks {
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
    pub fn lose_focus(&mut self) {
        self.focus = Focus::Lost;
    }

    pub fn gain_focus(&mut self, now: Instant) {
        self.focus = Focus::Gained(now);
    }

    /// Notes a click, and says whether it should act.
    pub fn is_meant(&mut self, place: Position, now: Instant) -> bool {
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
