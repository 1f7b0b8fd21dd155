//! The game screen: the board, who plays, the results, and what happens now.

use four_protocol::{Name, OfferKind, Status};
use ratatui::layout::Rect;

use super::board::{Mark, Picture, draw_board};
use super::canvas::Canvas;
use super::dialog::draw_sheet;
use super::footer::{Banner, draw_footer};
use super::geometry::{rows_for, split_bottom, width_of};
use super::help::draw_help;
use super::invitation::draw_invitation;
use super::layout::{FOOTER_ROWS, LEAST_WIDTH, Layout, largest_page, page};
use super::panel::{LEAST_PANEL_COLUMNS, computer_and_level, draw_panel};
use super::review::draw_review;
use super::theme::{BAD, CAUTION, DISCS, NEUTRAL, NOTE, colour};
use crate::full_screen::{GameScreen, KeyHint, Overlay};
use crate::session::commands::{COMMANDS, NEW_ROUND, REVIEW};
use crate::session::{Group, Session, Tone};
use crate::table_view::TableView;
use crate::text::table;

pub fn draw_game(canvas: &mut Canvas, game: &mut GameScreen) {
    let status = status(canvas, game);
    match (&game.overlay, &game.invitation) {
        (Some(Overlay::Review(review)), _) => {
            let is_urgent = status.answers.is_some() || game.session.state().offer.is_some();
            draw_review(canvas, review, is_urgent.then_some(&status));
        }
        (Some(Overlay::Invitation), Some(invitation)) => {
            let room = if status.answers.is_some() { draw_status(canvas, game, &status) } else { largest_page(canvas) };
            let mut remarks = notes(game);
            if status.answers.is_none() {
                remarks.insert(0, remark(game, &status, Vec::new()));
            }
            draw_invitation(canvas, room, invitation, &status, remarks);
        }
        (Some(Overlay::Help { .. }), _) => {
            let room = draw_status(canvas, game, &status);
            if let Some(Overlay::Help { page }) = &mut game.overlay {
                draw_help(canvas, room, game.session.view.mode, page);
            }
        }
        _ => draw_table(canvas, game, &status),
    }
}

/// Under a page that hides the board, so that a turn or an offer is still seen. Returns the room above it.
fn draw_status(canvas: &mut Canvas, game: &GameScreen, status: &Banner) -> Rect {
    let area = page(canvas);
    let width = area.width;
    let refusal = game.notice.as_ref().filter(|notice| notice.tone == Tone::Refusal).map_or("", |notice| &notice.text);
    let rows = match status.answers {
        Some(_) => status.rows(width).max(FOOTER_ROWS),
        None => rows_for(&format!("{}    {refusal}", status.text), width - 2),
    };
    let (room, footer) = split_bottom(area, rows);
    draw_footer(canvas, footer, status, refusal, &[]);
    room
}

fn draw_table(canvas: &mut Canvas, game: &GameScreen, status: &Banner) {
    let session = &game.session;
    let offered = session.view.with_offered_game();
    let view = offered.as_ref().unwrap_or(&session.view);
    let usual_width = Layout::of(canvas, FOOTER_ROWS, LEAST_PANEL_COLUMNS).footer.width;
    let mut layout = Layout::of(canvas, status.rows(usual_width).max(FOOTER_ROWS), LEAST_PANEL_COLUMNS);
    draw_board(canvas, layout.board, layout.disc, &picture(game, view));
    let (keys, mut notes) = match &game.overlay {
        Some(Overlay::Menu(menu)) => {
            draw_sheet(canvas, &mut layout, &menu.dialog);
            (Vec::new(), Vec::new())
        }
        _ => (keys(session), notes(game)),
    };
    notes = draw_panel(canvas, layout.panel, game, view, notes);
    draw_footer(canvas, layout.footer, status, &remark(game, status, notes), &keys);
}

fn picture(game: &GameScreen, view: &TableView) -> Picture {
    let (session, state) = (&game.session, &view.state);
    let offered = state.offer.as_ref().map(|offer| &offer.kind);
    let (mut picture, cells) = Picture::after(&state.moves, state.swapped);
    picture.grid = state.board;
    picture.falling = game.motion.and_then(|motion| Some((motion.target, motion.falling()?)));
    if let Some(OfferKind::Undo { discs }) = offered {
        picture.mark(cells.iter().rev().copied().take(discs.number().into()), Mark::Doomed);
    }
    let lit = game.motion.map_or(usize::MAX, |motion| motion.lit());
    picture.mark(state.winning.iter().copied().take(lit), Mark::Winning);
    if let Some(hint) = &view.hint {
        picture.mark(hint.cells.iter().copied(), Mark::Noted);
        picture.values = hint.values();
        picture.recommended = vec![hint.best];
    }
    if state.winning.is_empty() {
        picture.mark(cells.last().copied(), Mark::Last);
    }
    if state.status == Status::Playing && !session.view.shows_offered_game() {
        picture.others_aims = view.aims;
        if let Some(me) = state.you {
            picture.others_aims[me.index()] = None;
            let sent = session.disc_on_its_way().and_then(|column| state.board.landing(column));
            picture.mark(sent, Mark::Sent(colour(me, state.swapped)));
            picture.aim(game.cursor, me, session.is_my_turn());
        }
    }
    picture
}

/// The one thing that matters most.
fn status(canvas: &Canvas, game: &GameScreen) -> Banner {
    let session = &game.session;
    let view = &with_names_within(&session.view, canvas.area().width / 4);
    let state = &view.state;
    let is_covered = matches!(game.overlay, Some(Overlay::Help { .. } | Overlay::Menu(_)));
    if let Some(confirmation) = &session.confirmation {
        let question = &confirmation.question;
        return Banner::loud(
            format!("{} {}", question.title, question.text),
            CAUTION,
            vec![("y", question.yes), ("n", "no")],
        );
    }
    if let Some(cause) = session.lost() {
        let keys = vec![("Tab", "menu"), ("q", "quit")];
        // A narrow window needs their row to say how to go on.
        let has_keys = !is_covered && canvas.area().width >= LEAST_WIDTH;
        return Banner::loud(table::reconnecting(cause), BAD, if has_keys { keys } else { Vec::new() });
    }
    let watching = if state.you.is_none() && view.is_at_a_table() { "You are watching. " } else { "" };
    if let Some(text) = table::open_offer(view) {
        return match (view.is_offer_for_me(), is_covered) {
            (true, true) => Banner::loud(text, NOTE, vec![("Esc", "first, to answer")]),
            (true, false) => Banner::loud(text, NOTE, vec![("y", "agree"), ("n", "decline")]),
            (false, _) => Banner::new(format!("{watching}{text}"), Some(NEUTRAL)),
        };
    }
    let ink = |player| DISCS[colour(player, state.swapped).index()];
    let of_match = table::match_standing(view).unwrap_or_default();
    if let Some(winner) = state.match_winner()
        && state.is_over()
    {
        if game.overlay.is_some() {
            return Banner::new(of_match, Some(ink(winner)));
        }
        let mut keys = keys(session);
        keys.retain(|(key, _)| ["r", "v", "Tab"].contains(key));
        return Banner::loud(format!("★ {of_match} ★"), ink(winner), keys);
    }
    let text = format!("{watching}{} {of_match}", table::standing(view));
    let lit = if session.is_my_turn() { state.turn } else { state.winner };
    Banner::new(text.trim_end(), lit.map(ink))
}

/// They stay the same from turn to turn.
fn keys(session: &Session) -> Vec<KeyHint> {
    let view = &session.view;
    let mut keys = Vec::from_iter(view.is_my_offer().then_some(("n", "withdraw")));
    if view.is_playing() {
        keys.push(("1-7", "drop"));
    } else if view.state.is_over() {
        keys.extend(NEW_ROUND.is_available(session).then_some(("r", table::next_round(view))));
        keys.extend(REVIEW.is_available(session).then_some(("v", "review")));
    }
    let commands = COMMANDS.iter().filter(|command| view.is_playing() || command.group == Group::Program);
    keys.extend(commands.filter_map(|command| command.in_key_bar));
    keys
}

/// Long names must not push a sentence over the board.
fn with_names_within(view: &TableView, width: u16) -> TableView {
    let mut view = view.clone();
    for seat in view.state.players.iter_mut().flatten().filter(|seat| width_of(&seat.name) > width) {
        if let Some((computer, _)) = computer_and_level(seat) {
            seat.name = Name::fitted(computer, "");
            continue;
        }
        let mut start = seat.name.to_string();
        while width_of(&start) >= width && start.pop().is_some() {}
        seat.name = Name::fitted(&start, "…");
    }
    view
}

/// What holds for as long as it lasts, the most pressing first.
fn notes(game: &GameScreen) -> Vec<String> {
    game.warnings.iter().chain(&game.twin_warning).cloned().chain(game.session.notes()).collect()
}

/// What was said last and `notes`, in one text. A refusal comes first, and other news last.
fn remark(game: &GameScreen, status: &Banner, mut notes: Vec<String>) -> String {
    let is_loud = status.answers.is_some();
    match &game.notice {
        Some(notice) if notice.tone == Tone::Refusal => notes.insert(0, notice.text.clone()),
        Some(notice) if notice.tone != Tone::Play || !is_loud => notes.push(notice.text.clone()),
        _ => {}
    }
    notes.join(" ")
}
