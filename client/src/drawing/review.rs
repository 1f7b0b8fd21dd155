//! The board for study: a round's moments or a puzzle, each column's value, and what the coach says.

use four_protocol::{MomentKind, Moves, Player};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};

use super::board::{Mark, Picture, draw_board};
use super::canvas::Canvas;
use super::dialog::draw_sheet;
use super::footer::{Banner, draw_footer};
use super::geometry::{below, rows_for, split_bottom};
use super::layout::{FOOTER_ROWS, Layout};
use super::theme::{CAUTION, DISCS, GOOD, HOLE, LIGHT, MUTED, NEUTRAL, colour, disc};
use crate::full_screen::{ReviewScreen, Spot};
use crate::study::Study;
use crate::text::{coach, count};

/// With the gap beside the board. Sentences need more than a game's names and figures.
const LEAST_PANEL_COLUMNS: u16 = 19;
/// For the coach's words, under the smallest board or one that leaves them no room beside it.
const TALL_FOOTER_ROWS: u16 = 7;

/// `urgent` is what the game behind the review must show.
pub fn draw_review(canvas: &mut Canvas, screen: &ReviewScreen, urgent: Option<&Banner>) {
    let study = &screen.study;
    let mut layout = Layout::of(canvas, FOOTER_ROWS, LEAST_PANEL_COLUMNS);
    let mut paragraphs = explanation(study);
    let mut remark = next_step(study).to_string();
    if layout.disc.size().height == 1 || rows_for(&paragraphs[0], layout.panel.width) > layout.panel.height {
        layout = Layout::of(canvas, TALL_FOOTER_ROWS, LEAST_PANEL_COLUMNS);
        remark = paragraphs.swap_remove(0);
        paragraphs.clear();
    }
    draw_board(canvas, layout.board, layout.disc, &picture(screen));
    let mut keys = screen.keys();
    if let Some(menu) = &screen.menu {
        keys.clear();
        draw_sheet(canvas, &mut layout, &menu.dialog);
    }
    draw_panel(canvas, layout.panel, study, &paragraphs);
    let remark = screen.notice.as_ref().unwrap_or(&remark);
    draw_footer(canvas, layout.footer, urgent.unwrap_or(&headline(screen)), remark, &keys);
}

fn picture(screen: &ReviewScreen) -> Picture {
    let study = &screen.study;
    let swapped = study.round.swapped;
    if let Some((moment, shown)) = study.moment().zip(screen.line_shown) {
        let played = usize::from(moment.number);
        let moves: Moves = study.round.moves[..played].iter().chain(&moment.line[..shown]).copied().collect();
        let (mut picture, cells) = Picture::after(&moves, swapped);
        if shown == moment.line.len() {
            picture.mark(moment.four.iter().copied(), Mark::Winning);
        }
        picture.mark([cells[played - 1]], Mark::Last);
        for (number, &cell) in (1..).zip(&cells[played..]) {
            picture.mark([cell], Mark::Numbered(number));
        }
        picture.mark(moment.cells.iter().copied(), Mark::Noted);
        return picture;
    }

    let board = study.board();
    let (mut picture, cells) = Picture::after(board.moves(), swapped);
    picture.mark(board.winning_cells(), Mark::Winning);
    picture.mark(cells.last().copied(), Mark::Last);
    if let Some(hint) = study.hint() {
        picture.values = hint.values();
    }
    match (study.tried(), study.moment(), study.hint()) {
        (Some(tried), ..) => picture.mark(tried.cells.iter().copied(), Mark::Noted),
        _ if study.is_asking() || study.attempt.is_some() => {}
        (None, Some(moment), _) => {
            picture.mark(moment.cells.iter().copied(), Mark::Noted);
            picture.recommended.clone_from(&moment.better);
        }
        (None, None, Some(hint)) => picture.recommended = vec![hint.best],
        (None, None, None) => {}
    }
    if study.drill.is_some() {
        picture.aim(screen.cursor, study.learner(), study.is_asking() && study.attempt.is_none());
    }
    picture
}

fn headline(screen: &ReviewScreen) -> Banner {
    let study = &screen.study;
    let (line, shown) = study.line();
    let caption = |shown| coach::caption(line, shown, !study.has_left_the_round(), &study.round.names);
    let (text, paper) = match (study.tried(), study.moment()) {
        (Some(tried), _) if !tried.right => (coach::judgement(tried).into(), CAUTION),
        (Some(tried), _) => (coach::judgement(tried).into(), if tried.lost { NEUTRAL } else { GOOD }),
        _ if study.attempt.is_some() => (coach::THINKING.into(), NEUTRAL),
        (None, Some(moment)) if moment.kind == MomentKind::WellPlayed => {
            (format!("Well played. {}", caption(moment.number.into())), GOOD)
        }
        (None, Some(moment)) if study.is_asking() => {
            let name = &study.round.names[moment.by.index()];
            (format!("Move {} of {}: what should {name} play?", moment.number, line.len()), CAUTION)
        }
        (None, Some(moment)) => (caption(moment.number.into()), CAUTION),
        (None, None) if study.drill.is_some() => {
            (if study.is_asking() { "Your move." } else { "The answer." }.into(), NEUTRAL)
        }
        (None, None) => (caption(shown), NEUTRAL),
    };
    Banner::new(text, Some(paper))
}

fn next_step(study: &Study) -> &'static str {
    match study.tried() {
        Some(tried) if !tried.right => "Try another column.",
        Some(tried) if tried.too_late && study.drill.is_none() => "The mistake was earlier.",
        Some(tried) if !tried.over => "You can play on against the coach.",
        _ => "",
    }
}

/// At least one paragraph, the most important first.
fn explanation(study: &Study) -> Vec<String> {
    let origin = match (&study.drill, &study.lesson) {
        (Some(drill), _) => drill.source.clone(),
        (None, Some(lesson)) if !study.has_left_the_round() => Some(lesson.summary.to_string()),
        _ => None,
    };
    let (first, second) = match (study.tried(), study.task(), study.moment()) {
        _ if let Some(problem) = &study.problem => (problem.clone(), None),
        (Some(tried), ..) => match &study.drill {
            Some(drill) if !tried.right => (coach::tried(tried), drill.puzzle.tip.map(coach::tip)),
            _ => (coach::tried(tried), None),
        },
        (None, Some(task), _) if study.is_asking() || study.attempt.is_some() => (task.into(), origin),
        (None, _, Some(moment)) => (moment.text.to_string(), moment.tip.map(coach::tip)),
        _ if study.lacks_lesson() => (coach::THINKING.into(), None),
        _ if let (Some(_), Some(hint)) = (&study.drill, study.hint()) => (hint.why.to_string(), origin),
        _ => (coach::standing(&study.board(), study.hint(), &study.round.names), origin),
    };
    [first].into_iter().chain(second).collect()
}

/// The first paragraph has first claim on the rows, then the heading, the moments, the other paragraphs and the graph.
fn draw_panel(canvas: &mut Canvas, area: Rect, study: &Study, paragraphs: &[String]) {
    let title = match &study.drill {
        Some(drill) => &*drill.title,
        None if study.round.moves.is_empty() => "Study",
        None => "Review",
    };
    let mut rest = below(area, u16::from(area.height >= 26));
    let needed = paragraphs.first().map_or(0, |first| rows_for(first, rest.width) + 1);
    if rest.height >= needed + rows_for(title, rest.width) + 2 {
        rest = canvas.paragraph(rest, title, Style::new().bold());
        for shown in Player::all() {
            let name = &study.round.names[colour(shown, study.round.swapped).index()];
            rest = canvas.line(rest, vec![canvas.theme.badge(shown), name.as_str().into()]);
        }
        rest = below(rest, 1);
    }
    if !study.moments().is_empty() && rest.height > needed + 1 {
        rest = below(draw_moments(canvas, rest, study, rest.height - needed - 1), 1);
    }
    for (paragraph, style) in paragraphs.iter().zip([Style::new(), Style::new().dim()]) {
        if rows_for(paragraph, rest.width) <= rest.height {
            rest = below(canvas.paragraph(rest, paragraph, style), 1);
        }
    }
    let graph_rows: &[u16] = if area.height >= 26 { &[8, 4, 2] } else { &[4, 2] };
    if study.lesson.is_some()
        && let Some(&rows) = graph_rows.iter().find(|&&rows| rows <= rest.height)
    {
        draw_graph(canvas, split_bottom(rest, rows).1, study);
    }
}

/// Returns the rows that are left.
fn draw_moments(canvas: &mut Canvas, area: Rect, study: &Study, most_rows: u16) -> Rect {
    let theme = canvas.theme;
    let listed = study.listed();
    let first = (study.place().filter(|&place| place < listed.len()).unwrap_or(0) + 1).saturating_sub(most_rows.into());
    let mut rest = area;
    for (place, moment) in listed.iter().enumerate().skip(first).take(most_rows.into()) {
        let style = if study.place() == Some(place) { theme.chosen() } else { Style::new() };
        let badge = theme.badge(colour(moment.by, study.round.swapped));
        // No bare figure, which would look like a key.
        let number = if area.width >= 28 { format!("move {}", moment.number) } else { format!("#{}", moment.number) };
        let kind = coach::kind(moment.kind);
        canvas.buffer.set_style(Rect { height: 1, ..rest }, style);
        canvas.spots.push((Rect { height: 1, ..rest }, Spot::Row(place)));
        let number = if usize::from(area.width) > kind.len() + number.len() + 2 { number } else { String::new() };
        rest = canvas.ends(rest, vec![badge, kind.into()], number.into());
    }
    match study.moments().len() - listed.len() {
        0 => rest,
        more => canvas.line(rest, format!("  {}", count(more as u64, "more moment")).dim()),
    }
}

/// Who would win with perfect play after each move: the first colour above the line, and the second below it, or both
/// in a single row. Where the moves do not all fit, it has those around the one that is shown.
fn draw_graph(canvas: &mut Canvas, area: Rect, study: &Study) {
    let theme = canvas.theme;
    let plot = canvas.line(area, "Who would win".dim());
    let (moves, width) = (study.round.moves.len(), usize::from(plot.width));
    let plotted = moves.min(width);
    let skipped = study.moves_in_round().saturating_sub(width / 2).min(moves - plotted);
    let number_at = |place: usize| skipped + 1 + place * plotted / width;
    let line = plot.y + plot.height / 2;
    for (place, column) in plot.columns().enumerate() {
        let number = number_at(place);
        let is_shown = number == study.moves_in_round() && number_at(place + 1) > number;
        let leader = study.leader_after(number).flatten().map(|leader| colour(leader, study.round.swapped));
        for y in column.top()..column.bottom() {
            let half = if y < line { Player::ONE } else { Player::TWO };
            let filled = leader.filter(|&colour| plot.height == 1 || (y != line && colour == half));
            let paper = filled.map_or(HOLE, |colour| DISCS[colour.index()]);
            let (symbol, ink) = match filled {
                _ if y == line && is_shown => ('◆', if filled.is_some() { HOLE } else { LIGHT }),
                Some(colour) if !theme.has_colour() => (disc(colour), HOLE),
                None if y == line => ('─', MUTED),
                _ => (' ', MUTED),
            };
            canvas.put(column.x, y, symbol, theme.style(ink, paper));
        }
    }
}
