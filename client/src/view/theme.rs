//! Colours and symbols, for whatever the terminal can show.
//!
//! Text keeps the terminal's own colours, and anything coloured brings its own background. So dark and light themes
//! both work, without asking which one it is.

use four_protocol::Player;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    None,
    Sixteen,
    Indexed,
    True,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub colours: Colours,
    pub unicode: bool,
}

/// One colour, in true colour, in the 256 palette, and in the 16.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ink(pub u32, u8, Color);

pub const BOARD: Ink = Ink(0x1c48b8, 26, Color::Blue);
pub const AIMED_BOARD: Ink = Ink(0x2f66e0, 27, Color::Blue);
pub const HOLE: Ink = Ink(0x0b1636, 233, Color::Black);
pub const LIGHT: Ink = Ink(0xffffff, 231, Color::White);
pub const GOOD: Ink = Ink(0x8ee6b8, 121, Color::LightGreen);
pub const NEUTRAL: Ink = Ink(0xcfd4dc, 252, Color::Gray);
pub const BAD: Ink = Ink(0xb3261e, 124, Color::Red);
/// Far apart in lightness, which every common kind of colour blindness keeps.
pub const DISCS: [Ink; 2] = [Ink(0xf0553a, 202, Color::LightRed), Ink(0xffe14d, 227, Color::LightYellow)];

impl Theme {
    pub fn detect(variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name| variable(name).filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
        let term = value("TERM").unwrap_or_default();
        let colours = if value("NO_COLOR").is_some() || term.starts_with("vt") {
            Colours::None
        } else if matches!(value("COLORTERM").as_deref(), Some("truecolor" | "24bit"))
            || term.ends_with("direct")
            || cfg!(windows)
        {
            Colours::True
        } else if term.contains("256") {
            Colours::Indexed
        } else {
            Colours::Sixteen
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(value);
        Self { colours, unicode: locale.map_or(cfg!(windows), |locale| locale.replace('-', "").contains("utf8")) }
    }

    pub(super) fn has_colour(self) -> bool {
        self.colours != Colours::None
    }

    pub(super) fn style(self, ink: Ink, paper: Ink) -> Style {
        let colour = |Ink(rgb, indexed, basic)| match self.colours {
            Colours::None => Color::Reset,
            Colours::Sixteen => basic,
            Colours::Indexed => Color::Indexed(indexed),
            Colours::True => Color::from_u32(rgb),
        };
        Style::new().fg(colour(ink)).bg(colour(paper))
    }

    /// Stands out from the text around it, with or without colour.
    pub(super) fn label(self, ink: Ink, paper: Ink) -> Style {
        if self.has_colour() { self.style(ink, paper) } else { Style::new().reversed() }
    }

    pub(super) fn pick<T>(self, unicode: T, ascii: T) -> T {
        if self.unicode { unicode } else { ascii }
    }

    pub(super) fn disc(self, player: Player) -> char {
        self.pick(['●', '○'], ['X', 'O'])[player.index()]
    }

    /// A small disc that says which side is meant.
    pub(super) fn badge(self, player: Player) -> Span<'static> {
        Span::styled(format!(" {} ", self.disc(player)), self.style(DISCS[player.index()], HOLE).bold())
    }

    pub(super) fn key_label(self, key: &'static str) -> &'static str {
        match key {
            "Left/Right" => self.pick("←→", key),
            "Up/Down" => self.pick("↑↓", key),
            _ => key,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn the_environment_decides() {
        let detect = |set: &[(&str, &str)]| {
            let theme =
                Theme::detect(|name| set.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string()));
            (theme.colours, theme.unicode)
        };
        assert_eq!(detect(&[("TERM", "xterm")]), (Colours::Sixteen, false));
        assert_eq!(
            detect(&[("TERM", "xterm-256color"), ("NO_COLOR", ""), ("LANG", "de_DE.utf8")]),
            (Colours::Indexed, true)
        );
        assert_eq!(detect(&[("COLORTERM", "truecolor"), ("LC_ALL", "C"), ("LANG", "C.UTF-8")]), (Colours::True, false));
        assert_eq!(
            detect(&[("COLORTERM", "truecolor"), ("NO_COLOR", "1"), ("LANG", "C.UTF-8")]),
            (Colours::None, true)
        );
    }

    #[test]
    fn the_discs_differ_in_lightness_for_every_kind_of_colour_vision() {
        // Luminance weights of red, green and blue: usual vision, and roughly without L, M and S cones.
        for weights in [[0.21, 0.72, 0.07], [0.11, 0.81, 0.08], [0.30, 0.66, 0.04], [0.22, 0.74, 0.04]] {
            let luminance = |Ink(rgb, ..)| -> f64 {
                let channels =
                    rgb.to_be_bytes().into_iter().skip(1).map(|channel| (f64::from(channel) / 255.0).powf(2.2));
                channels.zip(weights).map(|(channel, weight)| channel * weight).sum()
            };
            let contrast = |light, dark| (luminance(light) + 0.05) / (luminance(dark) + 0.05);
            assert!(contrast(DISCS[1], DISCS[0]) > 2.0, "{weights:?}");
            assert!(contrast(DISCS[0], HOLE) > 3.0, "{weights:?}");
        }
    }
}
