//! The game screen: the board, who plays, the results, and what happens now.

use four_protocol::{OfferKind, Status};
use ratatui::layout::{Margin, Rect};

use super::board::draw_board;
use super::canvas::Canvas;
use super::dialog::{draw_sheet, sheet_place};
use super::footer::{Banner, draw_footer};
use super::frame::page;
use super::geometry::{below, rows_for, split_bottom};
use super::help::draw_help;
use super::invitation::draw_invitation;
use super::layout::{FOOTER_ROWS, Layout};
use super::messages;
use super::panel::draw_panel;
use super::picture::{Mark, Picture};
use super::review::draw_review;
use super::theme::colour;
use crate::full_screen::{GameScreen, Overlay};
use crate::session::Tone;
use crate::table_view::TableView;

const TALLEST_PAGE: u16 = 34;

pub fn draw_game(canvas: &mut Canvas, game: &mut GameScreen) {
    let status = messages::status(canvas, game);
    match (&game.overlay, &game.invitation) {
        (Some(Overlay::Review(review)), _) => {
            let is_urgent = status.answers.is_some() || game.session.state().offer.is_some();
            draw_review(canvas, review, is_urgent.then_some(&status));
            if status.answers.is_some() {
                canvas.menu.clear();
            }
        }
        (Some(Overlay::Invitation), Some(invitation)) => {
            let room = if status.answers.is_some() {
                draw_status(canvas, game, &status)
            } else {
                page(canvas.area(), TALLEST_PAGE)
            };
            draw_invitation(canvas, room, game, invitation, &status);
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
    let area = page(canvas.area().inner(Margin::new(0, u16::from(canvas.area().height >= 24))), TALLEST_PAGE);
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
    let usual_width = Layout::of(canvas, FOOTER_ROWS).footer.width;
    let layout = Layout::of(canvas, status.rows(usual_width).max(FOOTER_ROWS));
    draw_board(canvas, &layout, &picture(game, view));
    let (mut panel, mut footer, mut keys) = (layout.panel, layout.footer, messages::keys(session));
    if let Some(Overlay::Menu(menu)) = &game.overlay {
        let place = sheet_place(&layout, &menu.dialog);
        draw_sheet(canvas, place, &menu.dialog);
        if place.intersects(panel) {
            panel.height = place.y - panel.y;
        }
        footer = below(footer, place.bottom() - footer.y);
        keys.clear();
    }
    let mut notes = draw_panel(canvas, panel, game, view, messages::notes(game));
    if keys.is_empty() {
        notes.clear();
    }
    draw_footer(canvas, footer, status, &messages::remark(game, status, notes), &keys);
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
    picture.mark(cells.last().copied().filter(|_| state.winning.is_empty()), Mark::Last);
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
