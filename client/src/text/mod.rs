//! Every sentence about a game, and here the small parts that they share. No code reads a sentence to decide anything.

pub mod coach;
pub mod events;
pub mod help;
pub mod hosts;
pub mod questions;
pub mod table;
pub mod terms;

use four_protocol::{Cell, Name, Text};

pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Both players' names, with their sides added where they are the same.
pub fn distinct([one, two]: [&Name; 2]) -> [String; 2] {
    if one.is_same_as(two) { [format!("{one} (1)"), format!("{two} (2)")] } else { [one.to_string(), two.to_string()] }
}

fn place(cell: Cell) -> String {
    format!("column {}, row {}", cell.column, cell.row)
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// An error as a sentence for the screen.
pub fn sentence(error: &anyhow::Error) -> String {
    capitalised(Text::from(format!("{error:#}")).trim_end_matches('.')) + "."
}

/// How much to say about the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The player sees it.
    Brief,
    /// The player hears it, and must keep it in mind.
    Spoken,
}
