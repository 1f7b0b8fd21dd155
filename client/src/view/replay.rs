//! A past round, move by move, with a strip that shows who was winning.

use four_protocol::{Grid, Player};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};

use super::board::{Mark, Picture, draw_board};
use super::layout::Layout;
use super::theme::{DISCS, HOLE, NEUTRAL};
use super::{Canvas, below, wrap};
use crate::app::{Replay, words};

pub fn draw_replay(canvas: &mut Canvas, replay: &Replay) {
    let layout = Layout::of(canvas.area());
    draw_board(canvas, &layout, &picture(replay));
    let rest = draw_panel(canvas, layout.panel, replay);
    canvas.keys(layout.keys.unwrap_or(below(rest, 1)), &replay.keys());

    let area = Rect { x: layout.messages.x + 1, width: layout.messages.width - 1, ..layout.messages };
    let mistake = replay.mistake(replay.shown).map(|mistake| &*mistake.text);
    if let Some(text) = replay.notice.or(mistake) {
        let rest = canvas.paragraph(area, text, Style::new().bold());
        let legend = "The better columns are marked, and so are the cells that are the reason.";
        if wrap(legend, rest.width).len() <= rest.height.into() {
            canvas.paragraph(rest, legend, Style::new());
        }
        return;
    }
    let rest = canvas.paragraph(area, &replay.caption(replay.shown), Style::new().bold());
    let (done, total) = replay.progress;
    let progress = || format!("The engine is reviewing: {}%", u64::from(done) * 100 / u64::from(total.max(1)));
    canvas.paragraph(
        rest,
        &replay.outlook(replay.shown).or(replay.problem.clone()).unwrap_or_else(progress),
        Style::new(),
    );
}

fn picture(replay: &Replay) -> Picture {
    let (grid, cells) = Grid::stack(&replay.moves[..replay.shown]);
    let mut picture = Picture { grid, ..Picture::default() };
    if replay.shown == replay.moves.len() {
        picture.mark(replay.winning.iter().copied(), Mark::Winning);
    }
    picture.mark(cells.last().copied(), Mark::Last);
    if let Some(mistake) = replay.mistake(replay.shown) {
        picture.mark(mistake.cells.iter().copied(), Mark::Noted);
        picture.recommended.clone_from(&mistake.better);
    }
    picture
}

/// Returns the rows that are left.
fn draw_panel(canvas: &mut Canvas, area: Rect, replay: &Replay) -> Rect {
    let (theme, roomy) = (canvas.theme, area.height >= 20);
    let mut rest = if roomy { below(canvas.line(area, "REVIEW".bold()), 1) } else { area };
    for player in Player::all() {
        rest = canvas.line(rest, vec![theme.badge(player), format!(" {}", replay.names[player.index()]).bold()]);
    }
    rest = below(rest, roomy.into());
    if roomy {
        rest = canvas.line(rest, "Who wins after each move");
    }
    rest = draw_strip(canvas, rest, replay, roomy);
    if roomy && replay.review.is_some() {
        let points = match replay.turning_points().collect::<Vec<_>>()[..] {
            [] => "No move changed the verdict.".into(),
            [point] => format!("It turned at move {point}."),
            ref points => format!("It turned at moves {}.", words::list(points, "and")),
        };
        rest = below(canvas.paragraph(rest, &points, Style::new()), 1);
    }
    // A part of the moves would look like all of them.
    let moves = format!("Moves: {}", replay.moves);
    if wrap(&moves, rest.width).len() <= rest.height.into() {
        canvas.paragraph(rest, &moves, Style::new())
    } else {
        rest
    }
}

/// One character for each move. With `pointers`, a row below marks the current move and the turning points.
fn draw_strip(canvas: &mut Canvas, area: Rect, replay: &Replay, pointers: bool) -> Rect {
    let theme = canvas.theme;
    let (per_row, row_height) = (area.width.clamp(1, 21), 1 + u16::from(pointers));
    let length = replay.moves.len().min(42) as u16;
    for index in 0..length {
        let number = usize::from(index) + 1;
        let (x, y) = (area.x + index % per_row, area.y + index / per_row * row_height);
        let (symbol, ink) = match replay.step(number).map(|step| step.leader) {
            Some(Some(leader)) => (theme.disc(leader), DISCS[leader.index()]),
            Some(None) => ('=', NEUTRAL),
            None => (theme.pick('·', '.'), NEUTRAL),
        };
        let is_current = number == replay.shown;
        canvas.put(x, y, symbol, if is_current { theme.label(HOLE, ink) } else { theme.style(ink, HOLE) });
        if pointers && (is_current || replay.mistake(number).is_some()) {
            canvas.put(x, y + 1, if is_current { theme.pick('▲', '^') } else { '!' }, Style::new().bold());
        }
    }
    below(area, length.div_ceil(per_row) * row_height)
}
