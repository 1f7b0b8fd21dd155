//! Sentences for a screen reader or a script.

use four_protocol::{Cell, Column, Hint, Player, Row, Verdict};

use crate::app::{Mode, News, Replay, Session, Tone, help, words};

/// One line for each event. The last one that changed the board also says what follows from it.
pub fn event_lines(session: &Session, heard: Vec<News>) -> Vec<String> {
    let last_play = heard.iter().rposition(|news| news.tone == Tone::Play);
    let line = |(place, news): (usize, News)| match news.tone {
        Tone::Play if Some(place) == last_play => format!("{} {}", news.text, consequences(session)),
        Tone::Offer if session.is_offer_for_me() => format!("{} Type yes or no.", news.text),
        Tone::Company => format!("{} Type play to join them.", news.text),
        _ => news.text,
    };
    heard.into_iter().enumerate().map(line).collect()
}

fn consequences(session: &Session) -> String {
    let cells = session.state.winning.iter().map(|cell| format!("column {} row {}", cell.column, cell.row));
    let line = (!session.state.winning.is_empty()).then(|| format!("The line is {}.", words::list(cells, "and")));
    [Some(words::standing(session)), line, words::undone_result(session)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn status(session: &Session) -> Vec<String> {
    let state = &session.state;
    let wins = Player::all().filter_map(|player| {
        let seat = state.seat(player)?;
        let presence = if seat.online || session.mode != Mode::Network { "" } else { " is away and" };
        Some(format!("{}{presence} has {}", words::name(state, player), words::count(seat.wins, "win")))
    });
    let watchers = (state.watchers > 0).then(|| format!("{} watching", state.watchers));
    let tallies: Vec<String> = (wins
        .chain([words::count(state.draws, "draw"), format!("total moves {}", state.total_moves)]))
    .chain(watchers)
    .collect();
    let mut lines = vec![
        words::introduction(session),
        format!("Round {}, {}; {}.", state.round, words::count(state.moves.len() as u64, "move"), tallies.join("; ")),
        consequences(session),
    ];
    lines.extend(state.offer.as_ref().map(|offer| words::offer(session, offer)));
    lines.extend(session.lost.as_deref().map(words::reconnecting));
    lines
}

/// Column by column, from the bottom, which is how discs stack and how a listener can keep them in mind.
pub fn board(session: &Session) -> Vec<String> {
    let state = &session.state;
    let column_line = |column| {
        let discs: Vec<String> = Row::all()
            .filter_map(|row| state.board.at(Cell { column, row }))
            .map(|owner| words::name(state, owner))
            .collect();
        match (discs.is_empty(), state.board.landing(column)) {
            (true, _) => format!("Column {column} is empty."),
            (false, Some(_)) => format!("Column {column}, from the bottom: {}.", discs.join(", ")),
            (false, None) => format!("Column {column} is full, from the bottom: {}.", discs.join(", ")),
        }
    };
    let moves = (!state.moves.is_empty()).then(|| format!("Moves: {}.", state.moves));
    Column::all().map(column_line).chain(moves).chain([consequences(session)]).collect()
}

pub fn hint_columns(hint: &Hint) -> String {
    let groups = [(Verdict::Win, "Winning"), (Verdict::Draw, "Drawing"), (Verdict::Loss, "Losing")]
        .into_iter()
        .filter_map(|(verdict, title)| {
            let columns =
                words::list(Column::all().filter(|column| hint.columns[column.index()] == Some(verdict)), "and");
            (!columns.is_empty()).then(|| format!("{title} columns: {columns}."))
        });
    groups.collect::<Vec<_>>().join(" ")
}

pub fn review(replay: &Replay) -> Vec<String> {
    if replay.moves.is_empty() {
        return vec!["No disc was dropped, so there is nothing to review.".into()];
    }
    let [one, two] = &replay.names;
    let mut lines = vec![format!("Review of {one} against {two}, moves {}.", replay.moves)];
    lines.extend(replay.turning_points().filter_map(|number| Some(replay.mistake(number)?.text.to_string())));
    if lines.len() == 1 {
        lines.push("No move changed the verdict.".into());
    }
    lines.extend(replay.outlook(replay.moves.len()).map(|outlook| format!("After the last move: {outlook}")));
    lines
}

pub fn help(mode: Mode) -> Vec<String> {
    let commands = help::commands(mode)
        .filter(|(_, word, _)| !word.is_empty())
        .map(|(_, word, action)| format!("{word}: {action}."));
    let tips = help::TIPS.iter().map(|tip| format!("Tip: {tip}"));
    commands.chain(help::RULES.iter().map(|rule| format!("Rule: {rule}"))).chain(tips).collect()
}
