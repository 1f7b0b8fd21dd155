//! Reads out what a full screen would show of a table: news, score, clocks, lists and help.

use four_protocol::{GuestList, Level, OfferKind, Player, TableSummary};

use super::read_board::{Reader, cells};
use super::review::ReviewTalk;
use crate::invitation::Invitation;
use crate::session::commands::COMMANDS;
use crate::session::{Command, Group, News, Session, Tone};
use crate::table_view::{Mode, TableView};
use crate::text::questions::Question;
use crate::text::{Detail, count, help, hosts, table, terms};

const HOW_TO_DROP: &str = "1 to 7: drop a disc in that column.";

/// One line for each event. The last one that changed the board also says what follows from it.
pub fn event_lines(session: &Session, heard: Vec<News>) -> Vec<String> {
    let last_play = heard.iter().rposition(|news| news.tone == Tone::Play);
    let line = |(place, news): (usize, News)| match news.tone {
        Tone::Play if Some(place) == last_play => format!("{} {}", news.text, consequences(session)),
        Tone::Offer => with_how_to_answer(session, &news.text),
        _ => news.text,
    };
    heard.into_iter().enumerate().map(line).collect()
}

fn with_how_to_answer(session: &Session, offer: &str) -> String {
    if session.is_offer_for_me() { format!("{offer}{} Type yes or no.", offered_board(session)) } else { offer.into() }
}

/// What a full screen shows of a game that is offered.
fn offered_board(session: &Session) -> String {
    match session.state().offer.as_ref().map(|offer| &offer.kind) {
        Some(OfferKind::Continue { game, .. }) if !game.moves.is_empty() => {
            format!(" You are Player {} in it, after the moves {}.", game.side.other(), game.moves)
        }
        _ => String::new(),
    }
}

fn consequences(session: &Session) -> String {
    let view = &session.view;
    let state = &view.state;
    if state.behind {
        return table::standing(view);
    }
    let mut sentences = vec![table::standing(view)];
    if !state.winning.is_empty() {
        sentences.push(format!("The line is {}.", cells(&state.winning)));
    }
    if view.is_my_turn()
        && let Some(left) = state.turn.and_then(|turn| view.time_left(turn, session.now))
    {
        sentences.push(format!("{} left.", terms::time_in_words(left)));
    }
    sentences.extend(table::undone_result(view));
    // Match point is news when a round begins or ends, and not with every disc.
    if state.is_over() || state.moves.is_empty() {
        sentences.extend(table::match_standing(view));
    }
    if state.is_over() && state.you.is_some() {
        let is_decided = state.match_winner().is_some();
        sentences.push(format!("Type new for {}, or review.", if is_decided { "a rematch" } else { "another round" }));
    }
    sentences.join(" ")
}

pub fn question(question: &Question) -> String {
    format!("{} {} Type yes or no.", question.title, question.text)
}

pub fn status(session: &Session) -> Vec<String> {
    let view = &session.view;
    let mut lines = vec![table::introduction(view, Detail::Spoken)];
    lines.extend(score(view));
    lines.extend(time(session));
    lines.push(consequences(session));
    lines.extend(table::open_offer(view).map(|offer| with_how_to_answer(session, &offer)));
    lines.extend(session.lost().map(table::reconnecting));
    lines
}

/// Nothing where the table has no score, or one that is known to be old.
pub fn score(view: &TableView) -> Vec<String> {
    let state = &view.state;
    if state.behind || state.players.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut tallies = Vec::new();
    for player in Player::all() {
        let Some(seat) = state.seat(player) else { continue };
        let absence = match table::absence(seat) {
            Some(absence) if view.mode == Mode::Network => format!(" is {absence} and"),
            _ => String::new(),
        };
        tallies.push(format!("{}{absence} has {}", table::name(state, player), count(seat.wins, "win")));
    }
    tallies.extend([count(state.draws, "draw"), format!("total moves {}", state.total_moves)]);
    if state.watchers > 0 {
        tallies.push(format!("{} watching", state.watchers));
    }
    let mut lines =
        vec![format!("Round {}, {}; {}.", state.round, count(state.moves.len() as u64, "move"), tallies.join("; "))];
    if let Some(score) = &state.match_score {
        let [one, two] = table::names(state);
        lines.push(format!("Best of {}: {one} {}, {two} {}.", score.best_of, score.wins[0], score.wins[1]));
    }
    lines
}

pub fn reader(view: &TableView) -> Reader {
    Reader { moves: view.state.moves.clone(), names: table::names(&view.state) }
}

pub fn board(session: &Session) -> Vec<String> {
    let mut lines = reader(&session.view).whole();
    lines.push(consequences(session));
    lines
}

pub fn time(session: &Session) -> Option<String> {
    let view = &session.view;
    let left = |player| {
        let has = if view.is_me(player) { "have" } else { "has" };
        Some(format!(
            "{} {has} {}.",
            table::who(view, player),
            terms::time_in_words(view.time_left(player, session.now)?)
        ))
    };
    let mut sentences = Player::all().map(left).collect::<Option<Vec<_>>>()?;
    sentences.extend(terms::clock_paused(view));
    Some(sentences.join(" "))
}

pub fn levels() -> Vec<String> {
    Level::all().map(|level| format!("level {level}: {}, {}.", level.title(), level.description())).collect()
}

pub fn tables(tables: &[TableSummary]) -> Vec<String> {
    let line = |table: &TableSummary| {
        format!("{}{}: {}.", table.name, if table.yours { " (yours)" } else { "" }, hosts::describe_table(table))
    };
    let advice = "Type join or watch and a table's name. A new name opens a table.";
    tables.iter().map(line).chain([advice.into()]).collect()
}

pub fn guests(list: &GuestList) -> Vec<String> {
    let mut lines: Vec<_> =
        list.guests.iter().map(|guest| format!("{} {}.", guest.name, hosts::guest(guest))).collect();
    if list.unlisted > 0 {
        lines.push(format!("And {} more.", list.unlisted));
    }
    lines.push(if lines.is_empty() { hosts::NO_GUESTS } else { "Type remove and a name to send someone away." }.into());
    lines
}

pub fn invitation(invitation: Option<&Invitation>) -> Vec<String> {
    let Some(invitation) = invitation else { return vec![table::NOBODY_CAN_JOIN.into()] };
    let mut lines =
        vec![format!("A friend joins with: {}", invitation.command), format!("A browser joins at: {}", invitation.url)];
    lines.extend(invitation.code.as_ref().map(|code| format!("The code is {code}.")));
    if invitation.lacks_code {
        lines.push(hosts::CODE_NEEDED.into());
    }
    lines
}

fn command_line(command: &Command) -> Option<String> {
    let (word, name) = (command.words.first()?, command.name.to_lowercase());
    Some(if name == *word {
        format!("{word}: {}.", command.help)
    } else {
        format!("{word}: {name} ({}).", command.help)
    })
}

pub fn menu(session: &Session) -> Vec<String> {
    let mut lines = Vec::new();
    if session.is_my_turn() {
        lines.push(HOW_TO_DROP.into());
    }
    lines.extend(COMMANDS.iter().filter(|command| command.is_available(session)).filter_map(command_line));
    lines
}

pub fn help(session: &Session) -> Vec<String> {
    let mode = session.view.mode;
    let mut lines: Vec<String> = help::rules(mode).iter().map(|rule| format!("Rule: {rule}")).collect();
    for group in Group::ALL.into_iter().filter(|group| group.is_in(mode)) {
        if group == Group::Hosting && session.guests.is_none() {
            continue;
        }
        lines.push(format!("{}.", group.title()));
        match group {
            Group::Round => lines.push(HOW_TO_DROP.into()),
            Group::Reading => lines.push("row N, column N: read out that row or column.".into()),
            Group::Tables => lines.push("join NAME, watch NAME: go to a table, or open it.".into()),
            Group::Computer => lines.push("level N: play at that level, from 0 to 5, or auto.".into()),
            Group::Hosting => lines.push("remove NAME: send a guest away.".into()),
            Group::Offers | Group::Reactions | Group::Program => {}
        }
        let commands = COMMANDS.iter().filter(|command| command.group == group);
        let commands = commands.filter(|command| group != Group::Program || command.is_available(session));
        lines.extend(commands.filter_map(command_line));
    }
    lines.push(terms::HOW_TO_MATCH.into());
    lines.push("After review.".into());
    lines.extend(ReviewTalk::help());
    lines.extend(help::TIPS.iter().map(|tip| format!("Tip: {tip}")));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{session, state};

    #[test]
    fn an_invitation_says_when_it_lacks_the_code() {
        for (is_private, code, is_told) in [(false, None, false), (true, Some("012345"), false), (true, None, true)] {
            let mut state = state("");
            state.private = is_private;
            state.code = code.map(Into::into);
            let made = Invitation::to_table(&["192.168.1.20".parse().unwrap()], &session(Mode::Network, state).view);
            assert_eq!(invitation(made.as_ref()).contains(&hosts::CODE_NEEDED.into()), is_told);
        }
    }
}
