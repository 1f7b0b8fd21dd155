//! The board for study: a round's moments or a puzzle, each column's value, and what the coach says.

use four_protocol::{MomentKind, Moves, Player};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};

use super::board::{Mark, Picture, draw_board};
use super::canvas::Canvas;
use super::dialog::{draw_sheet, sheet_place};
use super::footer::{Banner, draw_footer};
use super::geometry::{below, rows_for, split_bottom};
use super::layout::{FOOTER_ROWS, Layout};
use super::theme::{CAUTION, DISCS, GOOD, HOLE, MUTED, NEUTRAL, colour, disc};
use crate::coach::Study;
use crate::full_screen::{ReviewScreen, Spot};
use crate::text::coach;
use crate::text::grammar::count;

const LEAST_GRAPH_ROWS: u16 = 6;
const TALLEST_GRAPH: u16 = 17;
const STRIP_LABEL: &str = "Who would win";
/// Under a board that leaves the coach's words no room beside it.
const TALL_FOOTER_ROWS: u16 = 7;

/// `urgent` is what the game behind the review must show.
pub fn draw_review(canvas: &mut Canvas, screen: &ReviewScreen, urgent: Option<&Banner>) {
    let study = &screen.study;
    let usual = Layout::of(canvas, FOOTER_ROWS).panel;
    let is_cramped = usual.width < 20 || usual.height < 16;
    let layout = Layout::of(canvas, if is_cramped { TALL_FOOTER_ROWS } else { FOOTER_ROWS });
    draw_board(canvas, layout.board, layout.disc, &picture(screen));

    let mut paragraphs = explanation(study);
    let mut remark = context(study);
    if is_cramped {
        remark = paragraphs.swap_remove(0);
        paragraphs.clear();
    }
    draw_panel(canvas, layout.panel, study, &paragraphs);
    let remark = screen.notice.as_ref().unwrap_or(&remark);
    draw_footer(canvas, layout.footer, urgent.unwrap_or(&headline(screen)), remark, &screen.keys());
    if let Some(menu) = &screen.menu {
        draw_sheet(canvas, sheet_place(&layout, &menu.dialog), &menu.dialog);
    }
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
        (None, Some(moment)) => {
            let key = if study.is_key(moment) { "Key move. " } else { "" };
            let name = &study.round.names[moment.by.index()];
            let question = format!("Move {} of {}: what should {name} play?", moment.number, line.len());
            (format!("{key}{}", if study.is_asking() { question } else { caption(moment.number.into()) }), CAUTION)
        }
        (None, None) if study.drill.is_some() => {
            (if study.is_asking() { "Your move." } else { "The answer." }.into(), NEUTRAL)
        }
        (None, None) => (caption(shown), NEUTRAL),
    };
    Banner::new(text, Some(paper))
}

/// What to do next, or else where the board comes from.
fn context(study: &Study) -> String {
    match (study.tried(), &study.drill, &study.lesson) {
        (Some(tried), ..) if !tried.right => "Try another column.".into(),
        (Some(tried), None, _) if tried.too_late => "The mistake was earlier.".into(),
        (Some(tried), ..) if !tried.over => "You can play on against the coach.".into(),
        (None, Some(drill), _) => drill.source.clone().unwrap_or_default(),
        (None, None, Some(lesson)) if !study.has_left_the_round() => lesson.summary.to_string(),
        _ => String::new(),
    }
}

/// At least one paragraph, the most important first.
fn explanation(study: &Study) -> Vec<String> {
    let with_tip = |text: String, tip: Option<_>| [text].into_iter().chain(tip.map(coach::tip)).collect();
    match (study.tried(), study.task(), study.moment()) {
        _ if let Some(problem) = &study.problem => vec![problem.clone()],
        (Some(tried), ..) => {
            let tip = study.drill.as_ref().filter(|_| !tried.right).and_then(|drill| drill.puzzle.tip);
            with_tip(coach::tried(tried), tip)
        }
        (None, Some(task), _) if study.is_asking() || study.attempt.is_some() => vec![task.into()],
        (None, _, Some(moment)) => with_tip(moment.text.to_string(), moment.tip),
        _ if study.lacks_lesson() => vec![coach::THINKING.into()],
        _ if let (Some(_), Some(hint)) = (&study.drill, study.hint()) => vec![hint.why.to_string()],
        _ => vec![coach::standing(&study.board(), study.hint(), &study.round.names)],
    }
}

fn draw_panel(canvas: &mut Canvas, area: Rect, study: &Study, paragraphs: &[String]) {
    let theme = canvas.theme;
    let title = match &study.drill {
        Some(drill) => &*drill.title,
        None if study.round.moves.is_empty() => "Study",
        None => "Review",
    };
    let mut rest = below(area, u16::from(area.height >= 26));
    rest = canvas.paragraph(rest, title, Style::new().bold());
    for shown in Player::all() {
        let name = &study.round.names[colour(shown, study.round.swapped).index()];
        rest = canvas.line(rest, vec![theme.badge(shown), name.as_str().into()]);
    }
    rest = below(rest, 1);

    // The coach's words come first. The moments get the rows that those leave, and then the graph.
    let needed = paragraphs.first().map_or(0, |first| rows_for(first, rest.width) + 1);
    let list_rows = if study.moments().is_empty() { 0 } else { study.listed().len() as u16 + 2 };
    let spare = rest.height.saturating_sub(needed + list_rows);
    if study.lesson.is_some() && spare >= 2 {
        let has_graph =
            area.height >= 26 && spare > LEAST_GRAPH_ROWS && usize::from(area.width) >= study.round.moves.len();
        let rows = if has_graph { (area.height - 24).clamp(LEAST_GRAPH_ROWS, TALLEST_GRAPH).min(spare) } else { 2 };
        let graph;
        (rest, graph) = split_bottom(rest, rows);
        if has_graph {
            draw_graph(canvas, graph, study);
        } else {
            let strip = canvas.line(graph, STRIP_LABEL.dim());
            draw_strip(canvas, strip, study);
        }
    }
    if list_rows > 0 && rest.height > needed + 1 {
        rest = below(draw_moments(canvas, rest, study, rest.height - needed - 1), 1);
    }
    if let Some((first, others)) = paragraphs.split_first() {
        rest = canvas.paragraph(rest, first, Style::new());
        others.iter().fold(rest, |rest, text| canvas.paragraph_if_it_fits(below(rest, 1), text, Style::new().dim()));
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

/// In the colour that the leader has.
fn leader(study: &Study, number: usize) -> Option<Option<Player>> {
    Some(study.leader_after(number)?.map(|leader| colour(leader, study.round.swapped)))
}

/// One character for each move. Where they do not all fit, those around the move that is shown.
fn draw_strip(canvas: &mut Canvas, area: Rect, study: &Study) {
    let theme = canvas.theme;
    let moves = study.round.moves.len();
    let skipped =
        study.moves_in_round().saturating_sub(usize::from(area.width / 2)).min(moves.saturating_sub(area.width.into()));
    for (x, number) in (area.left()..area.right()).zip(skipped + 1..=moves).filter(|_| area.height > 0) {
        let (symbol, ink) = match leader(study, number) {
            Some(Some(colour)) => (disc(colour), DISCS[colour.index()]),
            Some(None) => ('=', NEUTRAL),
            None => ('·', NEUTRAL),
        };
        canvas.put(
            x,
            area.y,
            symbol,
            if number == study.moves_in_round() { theme.label(HOLE, ink) } else { theme.style(ink, HOLE) },
        );
    }
}

/// The first colour's lead rises above the line, and the second's hangs below it. It needs a column for each move.
fn draw_graph(canvas: &mut Canvas, area: Rect, study: &Study) {
    let theme = canvas.theme;
    let moves = study.round.moves.len();
    let bar_width = (area.width / moves.max(1) as u16).clamp(1, 4);
    let plot = canvas.line(area, "Who would win after each move".dim());
    let half = (plot.height - 2) / 2;
    let middle = plot.y + half;
    for (number, left) in (1..=moves).zip((plot.x..).step_by(bar_width.into())) {
        let leader = leader(study, number).flatten();
        for (x, y) in (left..left + bar_width).flat_map(|x| (plot.y..=middle + half).map(move |y| (x, y))) {
            let is_gap = bar_width > 1 && x == left + bar_width - 1;
            let side = Player::all().nth(usize::from(y > middle));
            let (symbol, style) = match leader {
                _ if y == middle => ('─', theme.style(MUTED, HOLE)),
                _ if is_gap => (' ', theme.style(MUTED, HOLE)),
                Some(colour) if leader == side && theme.has_colour() => (' ', theme.style(HOLE, DISCS[colour.index()])),
                Some(colour) if leader == side => (disc(colour), Style::new()),
                _ => (' ', theme.style(MUTED, HOLE)),
            };
            canvas.put(x, y, symbol, style);
        }
        let x = left + bar_width.saturating_sub(2) / 2;
        if study.listed().iter().any(|moment| usize::from(moment.number) == number) {
            canvas.put(x, middle, '◆', theme.style(NEUTRAL, HOLE));
        }
        if number == study.moves_in_round() {
            canvas.put(x, middle + half + 1, '▲', Style::new().bold());
        }
    }
}
