//! Colours and symbols, for whatever the terminal can show.
//!
//! Text keeps the terminal's own colours, and coloured text brings its own background. So dark and light themes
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
pub enum Glyphs {
    Ascii,
    /// Those of code page 437, which the Linux console and the classic Windows console have.
    Basic,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub colours: Colours,
    pub glyphs: Glyphs,
    /// Names keep their script, even where the drawing is in ASCII.
    pub is_utf8: bool,
}

/// One colour, in true colour, in the 256 palette, and in the 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink(u32, u8, Color);

pub const BOARD: Ink = Ink(0x1f54c4, 26, Color::Blue);
pub const AIMED_BOARD: Ink = Ink(0x4580f0, 33, Color::Blue);
pub const PALE: Ink = Ink(0xb4cbf8, 153, Color::Gray);
pub const HOLE: Ink = Ink(0x0b1430, 233, Color::Black);
pub const LIGHT: Ink = Ink(0xffffff, 231, Color::White);
/// Behind the winning discs. White would run into a light terminal at the board's edge.
pub const GLOW: Ink = Ink(0xdce8ff, 189, Color::White);
pub const GOOD: Ink = Ink(0x8ee6b8, 121, Color::LightGreen);
pub const NEUTRAL: Ink = Ink(0xcfd4dc, 252, Color::Gray);
pub const MUTED: Ink = Ink(0x8793b3, 103, Color::Gray);
pub const NOTE: Ink = Ink(0x7fdcff, 117, Color::LightCyan);
pub const CAUTION: Ink = Ink(0xffb454, 215, Color::Yellow);
pub const BAD: Ink = Ink(0xb3261e, 124, Color::Red);
/// Far apart in lightness, which every common kind of colour blindness keeps.
pub const DISCS: [Ink; 2] = [Ink(0xf25c33, 202, Color::LightRed), Ink(0xffd93b, 220, Color::LightYellow)];
pub const FAINT_DISCS: [Ink; 2] = [Ink(0x803838, 88, Color::Red), Ink(0x8c8448, 101, Color::Yellow)];
/// For shapes on the terminal's own background, which may be dark or light.
const GOLD: Ink = Ink(0xe8b400, 178, Color::Yellow);
const TINTS: [Ink; 2] = [DISCS[0], GOLD];

/// A symbol of ours, then what a basic font shows for it, then its ASCII.
#[rustfmt::skip]
const STAND_INS: [(char, char, char); 26] = [
    ('●', '■', 'X'), ('◉', '○', 'O'), ('★', '*', '*'), ('◆', '♦', '@'), ('×', 'x', 'x'), ('·', '·', '.'),
    ('▼', '▼', 'v'), ('▽', 'v', '?'), ('►', '►', '>'), ('…', '~', '~'), ('•', '•', '-'),
    ('█', '█', '#'), ('▀', '▀', '"'), ('▄', '▄', '_'), ('▌', '▌', '|'), ('─', '─', '-'), ('│', '│', '|'),
    ('╭', '┌', '+'), ('╮', '┐', '+'), ('╰', '└', '+'), ('╯', '┘', '+'),
    ('←', '←', '<'), ('→', '→', '>'), ('↑', '↑', '^'), ('↓', '↓', 'v'), ('\u{a0}', ' ', ' '),
];

impl Theme {
    pub fn detect(variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name| variable(name).filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
        let term = value("TERM").unwrap_or_default();
        // GNU screen 4 passes COLORTERM on, and garbles true colour. tmux may also call itself screen.
        let is_gnu_screen = value("STY").is_some() || (term.starts_with("screen") && value("TMUX").is_none());
        let has_true_colour = matches!(value("COLORTERM").as_deref(), Some("truecolor" | "24bit")) && !is_gnu_screen;
        let colours = if value("NO_COLOR").is_some() || term.starts_with("vt") {
            Colours::None
        } else if has_true_colour || term.ends_with("direct") || cfg!(windows) {
            Colours::True
        } else if term.contains("256") {
            Colours::Indexed
        } else {
            Colours::Sixteen
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(value);
        let is_classic_console = cfg!(windows) && value("WT_SESSION").or_else(|| value("TERM_PROGRAM")).is_none();
        let is_utf8 = locale.map_or(cfg!(windows), |locale| locale.replace('-', "").contains("utf8"));
        let glyphs = if !is_utf8 {
            Glyphs::Ascii
        } else if is_classic_console || term.starts_with("linux") {
            Glyphs::Basic
        } else {
            Glyphs::Full
        };
        Self { colours, glyphs, is_utf8 }
    }

    /// What this terminal shows in place of a symbol that it lacks.
    pub(super) fn stand_in_for(self, symbol: &str) -> Option<char> {
        // Without colour, the two discs need shapes that are further apart.
        if symbol == "◉" && self.has_blocks() && !self.has_colour() {
            return Some('○');
        }
        if self.glyphs == Glyphs::Full || symbol.is_ascii() {
            return None;
        }
        let known = STAND_INS.iter().find(|(ours, ..)| symbol.starts_with(*ours));
        match self.glyphs {
            Glyphs::Ascii => known.map(|&(.., ascii)| ascii).or((!self.is_utf8).then_some('?')),
            Glyphs::Basic | Glyphs::Full => known.map(|&(_, basic, _)| basic),
        }
    }

    pub(super) fn has_colour(self) -> bool {
        self.colours != Colours::None
    }

    pub(super) fn has_blocks(self) -> bool {
        self.glyphs != Glyphs::Ascii
    }

    pub(super) fn colour(self, Ink(rgb, indexed, basic): Ink) -> Color {
        match self.colours {
            Colours::None => Color::Reset,
            Colours::Sixteen => basic,
            Colours::Indexed => Color::Indexed(indexed),
            Colours::True => Color::from_u32(rgb),
        }
    }

    pub(super) fn style(self, ink: Ink, paper: Ink) -> Style {
        Style::new().fg(self.colour(ink)).bg(self.colour(paper))
    }

    /// Stands out from the text around it, with or without colour.
    pub(super) fn label(self, ink: Ink, paper: Ink) -> Style {
        if self.has_colour() { self.style(ink, paper) } else { Style::new().reversed() }
    }

    /// Of the row that Enter would choose.
    pub(super) fn chosen(self) -> Style {
        self.label(LIGHT, BOARD)
    }

    pub(super) fn edge(self) -> Style {
        Style::new().fg(self.colour(AIMED_BOARD))
    }

    pub(super) fn tint(self, colour: Player) -> Style {
        Style::new().fg(self.colour(TINTS[colour.index()]))
    }

    pub(super) fn gold(self) -> Style {
        Style::new().fg(self.colour(GOLD))
    }

    /// A small disc that says which colour is meant, and a space.
    pub(super) fn badge(self, colour: Player) -> Span<'static> {
        Span::styled(format!("{} ", disc(colour)), self.tint(colour))
    }

    pub(super) fn key_label(self, key: &'static str) -> &'static str {
        match key {
            "Left/Right" if self.has_blocks() => "←→",
            "Up/Down" if self.has_blocks() => "↑↓",
            _ => key,
        }
    }
}

/// The first colour is a solid disc, and the second a ring.
pub fn disc(colour: Player) -> char {
    ['●', '◉'][colour.index()]
}

/// The colour that `player` has, named by the side that has it in a first round. A match keeps it through its swaps.
/// It also gives the side that has a colour.
pub fn colour(player: Player, swapped: bool) -> Player {
    if swapped { player.other() } else { player }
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
            (theme.colours, theme.glyphs)
        };
        let inside =
            |multiplexer| detect(&[("TERM", "screen-256color"), ("COLORTERM", "truecolor"), (multiplexer, "1")]).0;
        assert_eq!(["STY", "SSH_TTY", "TMUX"].map(inside), [Colours::Indexed, Colours::Indexed, Colours::True]);
        assert_eq!(detect(&[("TERM", "xterm")]), (Colours::Sixteen, Glyphs::Ascii));
        assert_eq!(detect(&[("TERM", "linux"), ("LANG", "C.UTF-8")]), (Colours::Sixteen, Glyphs::Basic));
        assert_eq!(
            detect(&[("TERM", "xterm-256color"), ("NO_COLOR", ""), ("LANG", "de_DE.utf8")]),
            (Colours::Indexed, Glyphs::Full)
        );
        assert_eq!(
            detect(&[("COLORTERM", "truecolor"), ("LC_ALL", "C"), ("LANG", "C.UTF-8")]),
            (Colours::True, Glyphs::Ascii)
        );
        assert_eq!(
            detect(&[("COLORTERM", "truecolor"), ("NO_COLOR", "1"), ("LANG", "C.UTF-8")]),
            (Colours::None, Glyphs::Full)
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
