//! What stands beside a game's board: the players, the round, notes, and the moves where there is room.

use std::time::Duration;

use four_protocol::{Player, SeatSummary, State};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use super::geometry::{below, right_of, rows_for, split_top, width_of};
use super::shapes::{CUP, draw_shape, size_of};
use super::theme::{BAD, CAUTION, HOLE, LIGHT, NEUTRAL, colour};
use crate::full_screen::GameScreen;
use crate::session::Session;
use crate::table_view::{Mode, TableView};
use crate::text::{count, table, terms};

/// With the gap beside the board.
pub const LEAST_PANEL_COLUMNS: u16 = 13;
const LOW_TIME: Duration = Duration::from_secs(10);
/// In a lower panel, the first note takes the place of the figures.
const ROWS_FOR_NOTES_AND_FIGURES: u16 = 16;
const ROWS_FOR_MOVES: u16 = 26;
/// A badge and its space.
const INDENT: u16 = 2;

/// Returns the notes for which it had no room.
pub fn draw_panel(
    canvas: &mut Canvas,
    area: Rect,
    game: &GameScreen,
    view: &TableView,
    notes: Vec<String>,
) -> Vec<String> {
    let is_roomy = area.height >= ROWS_FOR_NOTES_AND_FIGURES;
    // These go by the window, so that the players stay in place when a menu shortens the panel.
    let window = canvas.area();
    let gap = u16::from(window.height >= 16 && area.height > 4);
    let mut rest = below(area, u16::from(window.height >= 22 && area.height > 5));
    // In the order of their colours, which a match keeps.
    for shown in Player::all() {
        draw_player(canvas, split_top(rest, 2).0, &game.session, view, shown);
        rest = below(rest, 2 + gap);
    }
    let has_room = is_roomy || notes.first().is_none_or(|note| rows_for(note, rest.width) > rest.height);
    if has_room && view.is_at_a_table() {
        rest = below(draw_figures(canvas, rest, game, view), 1);
    }
    let mut left_over = Vec::new();
    for note in notes {
        if rows_for(&note, rest.width) <= rest.height {
            rest = below(canvas.paragraph(rest, &note, Style::new()), 1);
        } else {
            left_over.push(note);
        }
    }
    let cup = size_of(CUP);
    if view.state.match_winner().is_some() && rest.height >= cup.height && canvas.theme.has_blocks() {
        let centre = Position::new(rest.x + rest.width / 2, rest.y + rest.height.min(cup.height + 2) / 2);
        draw_shape(canvas, centre, CUP, canvas.theme.gold());
        rest = below(rest, cup.height + 3);
    }
    if area.height >= ROWS_FOR_MOVES {
        draw_moves(canvas, rest, &view.state);
    }
    left_over
}

fn draw_player(canvas: &mut Canvas, area: Rect, session: &Session, view: &TableView, shown: Player) {
    let (theme, state) = (canvas.theme, &view.state);
    let player = colour(shown, state.swapped);
    if state.turn.or(state.winner) == Some(player) {
        for y in area.top()..area.bottom() {
            // It stands in the gap beside the board, so that the names line up with the text below them.
            canvas.put(area.x - if area.width > 20 { 2 } else { 1 }, y, '▌', theme.tint(shown));
        }
    }
    let Some(seat) = state.seat(player) else {
        canvas.line(area, vec![theme.badge(shown), "Free seat".dim()]);
        return;
    };
    let score = state.match_score.as_ref().map_or(seat.wins, |in_match| in_match.wins[player.index()]);
    let full_name = table::name(state, player);
    let (name, level) = match computer_and_level(seat) {
        Some(parts) if width_of(&full_name) + INDENT + 3 > area.width => parts,
        _ => (&*full_name, ""),
    };
    let has_room = width_of(name) + INDENT + 7 <= area.width;
    let you = if view.is_me(player) && has_room { " you" } else { "" };
    let rest = canvas.ends(area, vec![theme.badge(shown), name.bold(), you.dim()], score.to_string().bold());

    // Without a link, nothing is known of it.
    let absence = if view.mode == Mode::Network && session.is_connected() { table::absence(seat) } else { None };
    let clock = clock(canvas, session, view, player);
    let rest = right_of(rest, if clock.is_some() { INDENT - 1 } else { INDENT });
    let remark = match absence {
        Some(absence) => absence.italic(),
        None if seat.wins != score && area.width >= 22 => format!("{} in all", count(seat.wins, "win")).dim(),
        None => level.dim(),
    };
    match clock {
        Some(clock) => canvas.line(rest, vec![clock, remark]),
        None => canvas.line(rest, remark),
    };
}

/// The two parts of a name such as "Computer (Club)".
pub fn computer_and_level(seat: &SeatSummary) -> Option<(&str, &str)> {
    seat.computer.and(seat.name.strip_suffix(')')?.split_once(" ("))
}

fn clock(canvas: &Canvas, session: &Session, view: &TableView, player: Player) -> Option<Span<'static>> {
    let left = view.time_left(player, session.now)?;
    let is_paused = !session.is_connected() || terms::clock_paused(view).is_some();
    let style = match view.state.clock?.running == Some(player) {
        _ if is_paused && view.state.turn == Some(player) => canvas.theme.label(HOLE, CAUTION).bold(),
        true if left <= LOW_TIME => canvas.theme.label(LIGHT, BAD).bold(),
        true => canvas.theme.label(HOLE, NEUTRAL).bold(),
        false => Style::new(),
    };
    Some(Span::styled(format!(" {} ", terms::time_in_digits(left)), style))
}

/// Returns the rows that are left.
fn draw_figures(canvas: &mut Canvas, area: Rect, game: &GameScreen, view: &TableView) -> Rect {
    let state = &view.state;
    let mut figures = vec![("Draws", state.draws.to_string()), ("Total moves", state.total_moves.to_string())];
    if area.width >= 19 {
        figures.insert(0, ("Moves this round", state.moves.len().to_string()));
    }
    // In a narrow panel the last figure stands under its label.
    if let Some((label, total)) = figures.pop_if(|(label, total)| width_of(label) + width_of(total) >= area.width) {
        figures.extend([(label, String::new()), ("", total)]);
    }
    let mut lines: Vec<String> = Vec::new();
    for fact in facts(game, view) {
        match lines.last_mut() {
            Some(line) if width_of(line) + 3 + width_of(&fact) <= area.width => *line += &format!(" · {fact}"),
            _ => lines.push(fact),
        }
    }
    lines.truncate(area.height.saturating_sub(1).max(1).into());
    let rest = lines.into_iter().fold(area, |rest, line| canvas.line(rest, line.dim()));
    figures.drain(..figures.len().saturating_sub(rest.height.into()));
    figures.into_iter().fold(rest, |rest, (label, figure)| canvas.ends(rest, label.dim(), figure.dim()))
}

fn facts(game: &GameScreen, view: &TableView) -> Vec<String> {
    let (session, state) = (&game.session, &view.state);
    let is_named = view.mode == Mode::Network && !four_protocol::is_numbered_table(&state.table);
    let round = match state.round {
        round if session.view.shows_offered_game() => format!("Offered game, round {round}"),
        _ if session.is_practice() => "Practice, not saved".into(),
        round if is_named => format!("Round {round} at {}", state.table),
        round => format!("Round {round}"),
    };
    // Only the host's owner is shown it.
    let code = game.invitation.as_ref().and_then(|invitation| invitation.code.as_ref());
    let facts = [
        Some(round),
        state.match_score.as_ref().map(|score| format!("Best of {}", score.best_of)),
        state.clock.map(|clock| format!("Clock {}", clock.control)),
        session.guests.and(code).map(|code| format!("Code {code}")),
        (state.watchers > 0).then(|| format!("{} watching", state.watchers)),
        (!state.hints).then(|| "No hints".into()),
    ];
    facts.into_iter().flatten().collect()
}

/// The latest that fit, numbered as a review counts them.
fn draw_moves(canvas: &mut Canvas, area: Rect, state: &State) {
    let theme = canvas.theme;
    let pairs: Vec<_> = (1..).step_by(2).zip(state.moves.chunks(2)).collect();
    let shown = &pairs[pairs.len().saturating_sub(area.height.into())..];
    for (row, &(first, columns)) in area.rows().zip(shown) {
        let mut line = Line::default();
        for ((number, player), column) in (first..).zip(Player::all()).zip(columns) {
            let badge = theme.badge(colour(player, state.swapped));
            let width = if number == first { 2 } else { 7 };
            line.extend([format!("{number:>width$}. ").dim(), badge, column.to_string().into()]);
        }
        canvas.line(row, line);
    }
}
