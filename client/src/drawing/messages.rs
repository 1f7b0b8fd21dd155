//! What a game says in words: the one thing that matters most, and what goes on besides.

use four_protocol::Name;

use super::canvas::Canvas;
use super::footer::Banner;
use super::geometry::width_of;
use super::theme::{BAD, CAUTION, DISCS, NEUTRAL, NOTE, colour};
use crate::full_screen::{GameScreen, KeyHint, Overlay};
use crate::session::commands::{COMMANDS, NEW_ROUND, REVIEW};
use crate::session::{Group, Session, Tone};
use crate::table_view::TableView;
use crate::text::table;

pub fn status(canvas: &Canvas, game: &GameScreen) -> Banner {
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
        return Banner::loud(table::reconnecting(cause), BAD, if is_covered { Vec::new() } else { keys });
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
        && game.overlay.is_none()
    {
        let mut keys = keys(session);
        keys.retain(|(key, _)| ["r", "v", "Tab"].contains(key));
        return Banner::loud(format!("★ {of_match} ★"), ink(winner), keys);
    }
    let text = format!("{watching}{} {of_match}", table::standing(view));
    Banner::new(text.trim_end(), state.winner.or(state.turn.filter(|_| session.is_my_turn())).map(ink))
}

/// They stay the same from turn to turn.
pub fn keys(session: &Session) -> Vec<KeyHint> {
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
        let mut start = seat.name.to_string();
        while width_of(&start) >= width && start.pop().is_some() {}
        seat.name = Name::fitted(&start, "…");
    }
    view
}

/// What holds for as long as it lasts, the most pressing first.
pub fn notes(game: &GameScreen) -> Vec<String> {
    game.warnings.iter().chain(&game.twin_warning).cloned().chain(game.session.notes()).collect()
}

/// What was said last and `notes`, in one text. A refusal comes first, and other news last.
pub fn remark(game: &GameScreen, status: &Banner, mut notes: Vec<String>) -> String {
    let is_loud = status.answers.is_some();
    match &game.notice {
        Some(notice) if notice.tone == Tone::Refusal => notes.insert(0, notice.text.clone()),
        Some(notice) if notice.tone != Tone::Play || !is_loud => notes.push(notice.text.clone()),
        _ => {}
    }
    notes.join(" ")
}
