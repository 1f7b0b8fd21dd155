//! What a host sees while waiting: how a friend or a phone joins.

use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};

use super::canvas::{Canvas, FRAME_WIDTH};
use super::footer::Banner;
use super::geometry::{below, centred, right_of, rows_for, width_of};
use super::theme::{Colours, Theme};
use crate::full_screen::KeyHint;
use crate::invitation::Invitation;
use crate::text::{hosts, list};

const KEYS: [KeyHint; 5] = [("Esc", "board"), ("t", "tables"), ("?", "help"), ("Tab", "menu"), ("q", "quit")];
const USUAL_WIDTH: u16 = 84;
const LABEL_WIDTH: u16 = 10;
/// Narrower than this, the text beside the QR code is not worth reading.
const LEAST_TEXT_WIDTH: u16 = 22;

pub fn draw_invitation(
    canvas: &mut Canvas,
    room: Rect,
    invitation: &Invitation,
    status: &Banner,
    remarks: Vec<String>,
) {
    let qr = qr_rows(canvas.theme, invitation);
    let (qr_width, qr_height) = (qr.first().map_or(0, Vec::len) as u16, qr.len() as u16);
    let is_loud = status.answers.is_some();
    let mut rest = canvas.frame(
        centred(room, USUAL_WIDTH.max(width_of(&invitation.command) + LABEL_WIDTH + FRAME_WIDTH), qr_height + 7),
        "Invite a friend",
        if is_loud { &[] } else { &KEYS },
    );

    // The command is never broken for the sake of a label.
    let indent = if width_of(&invitation.command) + LABEL_WIDTH <= rest.width { LABEL_WIDTH } else { 0 };
    let url = url_within(invitation, rest.width - indent);
    let spare = rest.height.checked_sub(rows_for(&invitation.command, rest.width - indent) + 1 + qr_height);
    let qr_fits = spare.is_some() && indent + qr_width + 2 + LEAST_TEXT_WIDTH <= rest.width;
    for (place, (label, text)) in (0..).zip([("Terminal", &*invitation.command), ("Browser", url)]) {
        rest = below(rest, u16::from(if qr_fits { spare > Some(1 - place) } else { rest.height > 10 }));
        canvas.line(Rect { width: indent, ..rest }, label.dim());
        rest = below(rest, rest.height - canvas.paragraph(right_of(rest, indent), text, Style::new().bold()).height);
    }
    if qr_fits {
        rest = below(rest, u16::from(rest.height > qr_height + 1));
        for (y, row) in (rest.y..).zip(qr) {
            (rest.x + indent..).zip(row).for_each(|(x, (symbol, style))| canvas.put(x, y, symbol, style));
        }
        rest = right_of(rest, indent + qr_width + 2);
    }

    let others = list(invitation.alternatives.iter().filter(|address| !address.is_loopback()).take(3), "or");
    let advice = [
        invitation.loopback.then(|| "This address works only on this machine.".into()),
        (!others.is_empty()).then(|| format!("If that address fails, try {others}.")),
        (!qr_fits).then(|| "A larger window shows a QR code.".into()),
    ];
    let code = match &invitation.code {
        Some(code) => Some(format!("Private: the code is {}.", spaced(code))),
        None => invitation.lacks_code.then(|| hosts::CODE_NEEDED.into()),
    };
    let headlines = (!is_loud).then(|| status.text.clone()).into_iter().chain(code);
    let texts = (headlines.map(|text| (text, Style::new().bold())))
        .chain(remarks.into_iter().map(|text| (text, Style::new())))
        .chain(advice.into_iter().flatten().map(|text| (text, Style::new().dim())));
    let gap = u16::from(rest.height > 12);
    rest = below(rest, 1 - gap);
    for (text, style) in texts.filter(|(text, _)| !text.is_empty()) {
        if rows_for(&text, rest.width) + gap <= rest.height {
            rest = canvas.paragraph(below(rest, gap), &text, style);
        }
    }
}

/// Without its table and code the address still leads to the host, whose page asks for what it needs.
fn url_within(invitation: &Invitation, width: u16) -> &str {
    let url = &invitation.url;
    let bare = url.split('?').next().unwrap_or(url);
    let shortest = bare.trim_start_matches("http://").trim_end_matches('/');
    let fullest = if invitation.is_table_implied { bare } else { url };
    [fullest, bare].into_iter().find(|form| width_of(form) <= width).unwrap_or(shortest)
}

/// In two halves, as one says it aloud, which stay on one line.
fn spaced(code: &str) -> String {
    code.split_at_checked(3).map_or(code.into(), |(first, second)| format!("{first}\u{a0}{second}"))
}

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
