//! The game screen: the board, who plays, the results, and what happens now.

use four_protocol::{Grid, OfferKind, Player, Status};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::board::{Mark, Picture, draw_board};
use super::layout::Layout;
use super::theme::{BAD, DISCS, HOLE, LIGHT, NEUTRAL};
use super::{Canvas, below, draw_replay, invitation, sheet, wrap};
use crate::app::{Game, Mode, Overlay, Session, Tone, words};

pub fn draw_game(canvas: &mut Canvas, game: &mut Game) {
    match (&game.overlay, &game.invitation) {
        (Some(Overlay::Review(replay)), _) => return draw_replay(canvas, replay),
        (Some(Overlay::Invitation), Some(invitation)) => return invitation::draw(canvas, game, invitation),
        _ => {}
    }
    let layout = Layout::of(canvas.area());
    draw_board(canvas, &layout, &picture(game));
    let rest = draw_panel(canvas, layout.panel, game);
    if game.overlay.is_none() {
        canvas.keys(layout.keys.unwrap_or(below(rest, 1)), &game.keys());
    }
    draw_messages(canvas, layout.messages, game);
    // What lies on top leaves the messages free where it can, so that a turn or an offer is still seen.
    let room = if layout.keys.is_none() { layout.board.union(layout.panel) } else { canvas.area() };
    sheet::draw_overlay(canvas, layout.board, room, game);
}

fn picture(game: &Game) -> Picture {
    let (session, state) = (&game.session, &game.session.state);
    let mut picture = Picture { grid: state.board, ..Picture::default() };
    picture.falling = game.motion.and_then(|motion| Some((motion.target, motion.falling()?)));
    let latest_first = Grid::stack(&state.moves).1.into_iter().rev();
    if let Some(OfferKind::Undo { discs }) = state.offer.as_ref().map(|offer| &offer.kind) {
        picture.mark(latest_first.clone().take(discs.number().into()), Mark::Doomed);
    }
    picture
        .mark(state.winning.iter().copied().take(game.motion.map_or(usize::MAX, |motion| motion.lit())), Mark::Winning);
    if let Some(hint) = &session.hint {
        picture.mark(hint.cells.iter().copied(), Mark::Noted);
        (picture.verdicts, picture.recommended) = (hint.columns, vec![hint.best]);
    }
    picture.mark(latest_first.take(1), Mark::Last);
    if let Some(side) = session.side().filter(|_| state.status == Status::Playing) {
        picture.aim = Some(game.cursor);
        picture.mark(state.board.landing(game.cursor).filter(|_| session.is_my_turn()), Mark::Landing(side));
    }
    picture
}

/// Returns the rows that are left.
fn draw_panel(canvas: &mut Canvas, area: Rect, game: &Game) -> Rect {
    let (session, state) = (&game.session, &game.session.state);
    let roomy = area.height >= 13;
    let gap = u16::from(area.height >= 20);
    let mut rest = area;
    if roomy {
        rest = canvas.line(rest, "FOUR IN A ROW".bold());
        rest = match session.mode {
            Mode::Network => canvas.line(rest, format!("Round {} at {}", state.round, state.table)),
            _ => canvas.line(rest, format!("Round {}", state.round)),
        };
        rest = below(rest, 1);
    }
    for player in Player::all() {
        rest = draw_seat(canvas, rest, session, player);
    }
    rest = below(rest, gap);
    let moves_label = if area.width >= 22 { "Moves this round" } else { "Moves" };
    for (label, figure) in
        [(moves_label, state.moves.len() as u64), ("Draws", state.draws), ("Total moves", state.total_moves)]
    {
        let figure = figure.to_string();
        let width = usize::from(area.width.min(22)).saturating_sub(figure.len());
        rest = canvas.line(rest, vec![Span::raw(format!("{label:width$.width$}")), figure.bold()]);
    }
    let code =
        game.invitation.as_ref().and_then(|invitation| invitation.code.as_ref()).filter(|_| game.guests.is_some());
    let notes = [
        state.you.is_none().then(|| "You are watching".to_string()),
        (state.watchers > 0).then(|| format!("{} watching", state.watchers)),
        code.map(|code| format!("Code {code}")),
        (!state.hints).then(|| "Hints are off".into()),
    ];
    notes.into_iter().flatten().fold(rest, |rest, note| canvas.line(rest, note))
}

fn draw_seat(canvas: &mut Canvas, area: Rect, session: &Session, player: Player) -> Rect {
    let (state, theme) = (&session.state, canvas.theme);
    let Some(seat) = state.seat(player) else {
        return below(canvas.line(area, vec![theme.badge(player), " Free seat".into()]), 1);
    };
    let name = format!(" {} ", words::name(state, player));
    let name = if state.turn == Some(player) {
        Span::styled(name, theme.label(HOLE, DISCS[player.index()]))
    } else {
        name.bold()
    };
    let rest = canvas.line(area, vec![theme.badge(player), name]);
    let presence = match (session.mode, words::is_me(session, player)) {
        (_, true) => "you, ".into(),
        (Mode::Local, _) if area.width >= 22 => format!("Player {player}, ").into(),
        (Mode::Local | Mode::Computer, _) => "".into(),
        _ if session.lost.is_some() => "".into(),
        _ if seat.online => "online, ".into(),
        _ => Span::raw("away, ").bold(),
    };
    let indent = if area.width >= 22 { "    " } else { "" };
    canvas.line(rest, vec![indent.into(), presence, words::count(seat.wins, "win").into()])
}

/// The one thing that matters most now.
pub fn status(canvas: &Canvas, game: &Game) -> (String, Style) {
    let (session, state, theme) = (&game.session, &game.session.state, canvas.theme);
    if let Some(cause) = &session.lost {
        return (words::reconnecting(cause), theme.label(LIGHT, BAD));
    }
    if let Some(offer) = &state.offer {
        let question = match (session.is_offer_for_me(), &game.overlay) {
            (true, None) => " Agree? y/n",
            (true, Some(_)) => " Press Esc first to answer.",
            (false, _) => "",
        };
        return (words::offer(session, offer) + question, theme.label(HOLE, NEUTRAL));
    }
    let highlighted = state.winner.or(state.turn.filter(|_| session.is_my_turn()));
    (
        words::standing(session),
        highlighted.map_or(Style::new().bold(), |player| theme.label(HOLE, DISCS[player.index()])),
    )
}

/// What is going on besides, the most pressing first.
pub fn remarks(game: &Game) -> Vec<(String, Style)> {
    let (session, state) = (&game.session, &game.session.state);
    let company = match (session.someone_waiting(), session.seat_to_ask_for()) {
        (Some(name), _) => Some(format!("{name} is waiting for an opponent. Press p to play them.")),
        (None, Some(seat)) if state.seat(seat).is_some() && state.offer.is_none() => Some(format!(
            "{} is away. Press p for a game of your own, or s if that seat is yours.",
            words::name(state, seat)
        )),
        _ if state.watchers > 0 && state.you.is_some() && session.wants_company() => {
            Some("To play someone who is watching, both press p.".into())
        }
        _ => None,
    };
    let notice = game
        .notice
        .as_ref()
        .map(|news| (news.text.clone(), if news.tone == Tone::Refusal { Style::new().bold() } else { Style::new() }));
    let (urgent, casual) = match game.notice.as_ref().map(|news| news.tone) {
        Some(Tone::Refusal) => (notice, None),
        _ => (None, notice),
    };
    let thinking = session.thinking.then(|| "The engine is thinking...".to_string());
    let standing = [thinking, session.hint.as_ref().map(words::hint), words::undone_result(session), company]
        .into_iter()
        .flatten();
    urgent.into_iter().chain(standing.map(|text| (text, Style::new()))).chain(casual).collect()
}

fn draw_messages(canvas: &mut Canvas, area: Rect, game: &Game) {
    let (text, style) = status(canvas, game);
    let mut rest = area;
    for line in wrap(&text, area.width - 2) {
        rest = canvas.line(rest, Line::from(Span::styled(format!(" {line} "), style)));
    }
    rest = Rect { x: rest.x + 1, width: rest.width - 1, ..rest };
    for (number, (text, style)) in remarks(game).into_iter().enumerate() {
        // Half a sentence is worse than none.
        if number == 0 || wrap(&text, rest.width).len() <= rest.height.into() {
            rest = canvas.paragraph(rest, &text, style);
        }
    }
}
