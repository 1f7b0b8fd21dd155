//! One typed line.

use four_protocol::{Column, Name, Reaction};

use crate::app::Intent;

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Do(Intent),
    Board,
    Status,
    Help,
    Invite,
    Mute(bool),
    Quit,
}

impl Command {
    /// The error says what to type instead.
    pub fn parse(line: &str) -> Result<Self, String> {
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let intent = match &*words {
            "board" | "b" => return Ok(Self::Board),
            "status" | "score" | "results" => return Ok(Self::Status),
            "help" | "?" => return Ok(Self::Help),
            "invite" => return Ok(Self::Invite),
            "mute" | "unmute" => return Ok(Self::Mute(words == "mute")),
            "quit" | "exit" | "q" => return Ok(Self::Quit),
            "undo" | "u" => Intent::Undo,
            "back" => Intent::UndoToMyMove,
            "new" | "new round" | "rematch" | "r" => Intent::NewRound { swap: false },
            "swap" => Intent::NewRound { swap: true },
            "yes" | "y" => Intent::Answer(true),
            "no" | "n" => Intent::Answer(false),
            "hint" | "h" => Intent::Hint,
            "hints on" | "hints off" => Intent::AllowHints(words == "hints on"),
            "review" => Intent::Review,
            "resign" => Intent::Resign,
            "tables" => Intent::ListTables,
            "play" => Intent::PlaySomeoneElse,
            "seat" => Intent::AskForSeat,
            _ => return with_argument(line.trim(), &words).map(Self::Do),
        };
        Ok(Self::Do(intent))
    }
}

fn with_argument(line: &str, words: &str) -> Result<Intent, String> {
    if let Some(&reaction) = Reaction::ALL.iter().find(|reaction| reaction.words() == words) {
        return Ok(Intent::React(reaction));
    }
    if let Ok(number) = words.parse::<i128>() {
        let column = u8::try_from(number).ok().and_then(Column::new);
        return column
            .map(Intent::Drop)
            .ok_or_else(|| format!("There is no column {number}. Type one number from 1 to 7."));
    }
    match line.split_once(char::is_whitespace).map(|(verb, table)| (verb.to_lowercase(), table.parse::<Name>())) {
        Some((verb, Ok(table))) if verb == "join" || verb == "watch" => {
            Ok(Intent::GoTo { table, watch: verb == "watch" })
        }
        _ => Err(format!(
            "\"{}\" is not a command. Type a column from 1 to 7, or help.",
            line.chars().take(40).collect::<String>()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letter_case_and_stray_spaces_do_not_matter() {
        assert_eq!(Command::parse("  UnDo "), Ok(Command::Do(Intent::Undo)));
        assert_eq!(Command::parse("Good \t GAME"), Ok(Command::Do(Intent::React(Reaction::GoodGame))));
        assert_eq!(
            Command::parse("WATCH  The Den"),
            Ok(Command::Do(Intent::GoTo { table: "The Den".parse().unwrap(), watch: true }))
        );
        assert!(Command::parse("44").unwrap_err().contains("no column 44"));
    }

    #[test]
    fn every_word_in_the_help_is_a_command() {
        let words = crate::app::help::commands(crate::app::Mode::Network).flat_map(|(_, words, _)| words.split(", "));
        for word in words.filter(|word| !word.is_empty() && *word != "1 to 7") {
            assert!(Command::parse(word).is_ok(), "{word}");
        }
    }
}
