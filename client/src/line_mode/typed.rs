//! One line that is typed in a game.

use four_protocol::{BestOf, Column, Level, Name, Terms};

use super::read_board::{Part, column_named};
use crate::session::{Command, Session, commands};
use crate::text::{help, terms};

pub enum Typed {
    Drop(Column),
    Command(&'static Command),
    GoTo { table: Name, watch: bool },
    Read(Part),
    Terms(Terms),
    Level(Level),
    Remove(Name),
}

/// In small letters, with single spaces.
pub fn normalised(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

pub fn is_number(words: &str) -> bool {
    words.parse::<i128>().is_ok()
}

/// The error says what to type instead.
pub fn parse(session: &Session, line: &str) -> Result<Typed, String> {
    let words = match &*normalised(line) {
        "back" if !session.has_home => return Err(help::BACK_IS_NO_UNDO.into()),
        "open play" => return Ok(Typed::Terms(Terms::default())),
        words => words.to_string(),
    };
    if let Some(command) = commands::by_word(session, &words) {
        return Ok(Typed::Command(command));
    }
    if is_number(&words) {
        return column_named(&words).map(Typed::Drop);
    }
    let (verb, argument) = line.trim().split_once(char::is_whitespace).unwrap_or((line, ""));
    let (verb, argument) = (verb.to_lowercase(), argument.trim());
    if let Some(part) = Part::parse(&verb, argument) {
        return part.map(Typed::Read);
    }
    match &*verb {
        "join" | "watch" if let Ok(table) = argument.parse() => Ok(Typed::GoTo { table, watch: verb == "watch" }),
        "match" | "clock" => terms(session.state().terms(), &verb, &normalised(argument)).map(Typed::Terms),
        "remove" if let Ok(name) = argument.parse() => Ok(Typed::Remove(name)),
        "level" => argument.parse().map(Typed::Level).map_err(|_| "The levels are 0 to 5, and auto.".into()),
        _ => Err(not_a_command(line, "a column from 1 to 7")),
    }
}

pub fn not_a_command(line: &str, instead: &str) -> String {
    let start: String = line.trim().chars().take(40).collect();
    format!("\"{start}\" is not a command. Type {instead}, or help.")
}

/// What the line does not name stays as it is.
fn terms(current: Terms, verb: &str, argument: &str) -> Result<Terms, String> {
    let (rounds, clock) = match (verb, argument.split_once(' ')) {
        ("clock", _) => (None, Some(argument)),
        (_, Some((rounds, clock))) => (Some(rounds), Some(clock.trim_start_matches("clock "))),
        (_, None) => (Some(argument), None),
    };
    let best_of = match rounds {
        None => current.best_of,
        Some("off") => None,
        Some(rounds) => Some(rounds.parse().ok().and_then(BestOf::new).ok_or(terms::HOW_TO_MATCH)?),
    };
    let clock = match clock {
        None => current.clock,
        Some("off") => None,
        Some(clock) => Some(clock.parse().map_err(|cause| format!("That is no clock: {cause}."))?),
    };
    Ok(Terms { best_of, clock })
}
