//! What a host sees while waiting: how a friend or a phone joins.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style, Stylize};

use super::game::{remarks, status};
use super::theme::{BOARD, Colours, LIGHT};
use super::{Canvas, below, centred, split_bottom};
use crate::Invitation;
use crate::app::{Game, words};

/// Narrower than this, the text beside the QR code is not worth reading.
const LEAST_TEXT_WIDTH: u16 = 30;

pub fn draw(canvas: &mut Canvas, game: &Game, invitation: &Invitation) {
    let theme = canvas.theme;
    let qr = qr_rows(canvas, invitation);
    let (qr_width, qr_height) = (qr.first().map_or(0, Vec::len) as u16, qr.len() as u16);
    let area = centred(canvas.area(), (qr_width + 47).max(80), (qr_height + 5).max(24)).inner(Margin::new(1, 0));
    let roomy = area.height >= 20;
    let (body, keys) = split_bottom(area, 1);

    // The command gets the whole width, so that it is never broken where it can be helped.
    let mut rest = canvas.line(body, "A friend joins from a terminal with".bold());
    rest = canvas.paragraph(rest, &invitation.command, theme.label(LIGHT, BOARD).bold());
    // A long URL makes a larger code, which may need the blank line.
    let gap = roomy && rest.height != qr_height + 2;
    rest = canvas.line(below(rest, gap.into()), "or from a phone or a browser at".bold());
    rest = canvas.paragraph(rest, &invitation.url, theme.label(LIGHT, BOARD).bold());

    let qr_fits = qr_height <= rest.height && qr_width + 2 + LEAST_TEXT_WIDTH <= rest.width;
    if qr_fits {
        let top = rest.y + (rest.height - qr_height).min(1);
        for (y, row) in (top..).zip(qr) {
            (rest.right() - qr_width..).zip(row).for_each(|(x, (symbol, style))| canvas.put(x, y, symbol, style));
        }
        rest = Rect { width: rest.width - qr_width - 2, ..rest };
    }
    let (text, style) = status(canvas, game);
    rest = canvas.paragraph(below(rest, roomy.into()), &text, style);
    let introduction = words::introduction(&game.session);
    let others = words::list(invitation.alternatives.iter().take(3), "or");
    let notes = [
        Some(introduction.clone()),
        invitation.code.as_ref().map(|code| format!("Private: the code is {}.", spaced(code))),
        invitation.loopback.then(|| "This address works only on this machine.".into()),
        (!others.is_empty()).then(|| format!("If that address fails, try {others}.")),
        (!qr_fits).then(|| "A larger window shows a QR code.".into()),
    ];
    let remarks =
        remarks(game).into_iter().filter(|(text, _)| *text != introduction).map(|(text, style)| (text, style.bold()));
    for (text, style) in remarks.chain(notes.into_iter().flatten().map(|note| (note, Style::new()))) {
        rest = canvas.paragraph(below(rest, roomy.into()), &text, style);
    }
    let company = game.session.someone_waiting().map(|_| ("p", "play them"));
    let hints: Vec<_> =
        company.into_iter().chain([("Esc", "board"), ("t", "tables"), ("?", "help"), ("q", "quit")]).collect();
    canvas.keys(keys, &hints);
}

/// In two halves, as one says it aloud.
fn spaced(code: &str) -> String {
    code.split_at_checked(3).map_or(code.into(), |(first, second)| format!("{first} {second}"))
}

fn qr_rows(canvas: &Canvas, invitation: &Invitation) -> Vec<Vec<(char, Style)>> {
    // Scanners want real black and white, whatever the theme.
    let style = match canvas.theme.colours {
        Colours::None => Style::new(),
        Colours::Sixteen => Style::new().white().on_black(),
        Colours::Indexed | Colours::True => Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(16)),
    };
    if canvas.theme.unicode {
        return invitation.qr_lines().iter().map(|line| line.chars().map(|symbol| (symbol, style)).collect()).collect();
    }
    let module = |light: bool| [(' ', if light { style.reversed() } else { style }); 2];
    invitation.modules().into_iter().map(|row| row.into_iter().flat_map(module).collect()).collect()
}
