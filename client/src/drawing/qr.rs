//! An invitation's QR code in characters.

use ratatui::style::{Color, Style};

use super::theme::{Colours, Theme};
use crate::invitation::Invitation;

/// Scanners want real black and white, whatever the theme. NO_COLOR is about decoration, and without these two the
/// code would be inverted on a light terminal.
fn shade(theme: Theme, is_light: bool) -> Color {
    match (theme.colours, is_light) {
        (Colours::None | Colours::Sixteen, true) => Color::Gray,
        (Colours::None | Colours::Sixteen, false) => Color::Black,
        (Colours::Indexed | Colours::True, true) => Color::Indexed(231),
        (Colours::Indexed | Colours::True, false) => Color::Indexed(16),
    }
}

pub fn qr_rows(theme: Theme, invitation: &Invitation) -> Vec<Vec<(char, Style)>> {
    let modules = invitation.modules();
    // Some terminals leave a gap between rows of glyphs, which only the background fills.
    let character = |upper: bool, lower: bool| {
        (if upper == lower { ' ' } else { '▄' }, Style::new().bg(shade(theme, upper)).fg(shade(theme, lower)))
    };
    if !theme.has_blocks() {
        return modules
            .iter()
            .map(|row| row.iter().flat_map(|&module| [character(module, module); 2]).collect())
            .collect();
    }
    let row = |pair: &[Vec<bool>]| {
        pair[0]
            .iter()
            .enumerate()
            .map(|(x, &upper)| character(upper, pair.get(1).is_none_or(|lower| lower[x])))
            .collect()
    };
    modules.chunks(2).map(row).collect()
}
