//! The moves of a round: their one spelling on the wire, and the many in which people write them.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::board::{COLUMNS, Column, ROWS};

/// How a record of a game may end.
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
/// What a link calls the moves.
pub const LINK_KEYS: [&str; 2] = ["pos=", "moves="];
/// How a link spells a space and a comma.
const LINK_SEPARATORS: [&str; 3] = ["+", "%20", "%2c"];

/// Columns in the order played, written `4453`. Not necessarily a legal game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("pattern" = "^[1-7]*$")))]
#[serde(try_from = "String", into = "String")]
pub struct Moves(Vec<Column>);

impl Moves {
    /// Reads moves as people write them: `4453`, `4 4 5 3`, `4,4,5,3`, `d1 d2 e1 c1`, `1. d1 d2 2. e1 c1`, or a link
    /// with `pos=4453` or `moves=4453`. All of `text` is read, or it is refused. [`FromStr`] takes only the first of these.
    pub fn read(text: &str) -> Result<Self, BadMoves> {
        Self::read_counting(text, Counting::FromOne)
    }

    /// As [`Self::read`], for digits that may count from 0.
    pub fn read_counting(text: &str, counting: Counting) -> Result<Self, BadMoves> {
        read_columns(text, counting).map(Self)
    }

    /// One digit for each move.
    pub fn written(&self, counting: Counting) -> String {
        self.iter().map(|&column| char::from(b'0' + counting.number(column))).collect()
    }

    pub fn push(&mut self, column: Column) {
        self.0.push(column);
    }

    pub fn pop(&mut self) -> Option<Column> {
        self.0.pop()
    }
}

impl Deref for Moves {
    type Target = [Column];

    fn deref(&self) -> &[Column] {
        &self.0
    }
}

impl FromIterator<Column> for Moves {
    fn from_iter<I: IntoIterator<Item = Column>>(columns: I) -> Self {
        Self(columns.into_iter().collect())
    }
}

impl FromStr for Moves {
    type Err = BadMoves;

    fn from_str(text: &str) -> Result<Self, BadMoves> {
        let column = |(found, number)| {
            Column::from_digit(found).ok_or(BadMoves::NoColumn { number, found, counting: Counting::FromOne })
        };
        text.chars().zip(1..).map(column).collect()
    }
}

impl TryFrom<String> for Moves {
    type Error = BadMoves;

    fn try_from(text: String) -> Result<Self, BadMoves> {
        text.parse()
    }
}

impl From<Moves> for String {
    fn from(moves: Moves) -> Self {
        moves.to_string()
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written(Counting::FromOne))
    }
}

/// Which digit stands for the left column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Counting {
    #[default]
    FromOne,
    FromZero,
}

impl Counting {
    pub fn number(self, column: Column) -> u8 {
        column.number() - u8::from(self == Self::FromZero)
    }

    pub fn column(self, digit: char) -> Option<Column> {
        Column::all().find(|&column| digit.to_digit(10) == Some(self.number(column).into()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadMoves {
    #[error(
        "move {number} is {found:?}, which is not a column from {} to {}",
        counting.number(Column::FIRST),
        counting.number(Column::LAST)
    )]
    NoColumn { number: usize, found: char, counting: Counting },
    #[error("move {number} is in row 0, but rows are counted from 1")]
    RowZero { number: usize },
    #[error("move {number} has a 0, but columns are counted from 1")]
    Zero { number: usize },
    #[error("move {number} is in row {stated}, but a disc dropped in column {letter} lands in row {lands}")]
    WrongRow { number: usize, letter: char, stated: usize, lands: usize },
    #[error("move {number} is {found:?}, but columns must be all digits or all letters")]
    Mixed { number: usize, found: char },
    #[error("the move number before move {number} should be {expected}")]
    Numbering { number: usize, expected: usize },
    #[error("these are the cells of a board, not the columns in the order played")]
    Board,
    #[error("a spreadsheet has written these moves with an exponent, which can lose digits; format the cells as text")]
    Exponent,
    #[error("the link has no pos= or moves= with the moves")]
    LinkWithoutMoves,
}

impl BadMoves {
    /// Whether the digit would be a column with the other [`Counting`].
    pub fn is_miscounted(&self) -> bool {
        matches!(self, Self::Zero { .. } | Self::NoColumn { found: '7', .. })
    }
}

fn read_columns(text: &str, counting: Counting) -> Result<Vec<Column>, BadMoves> {
    // NFKC makes ASCII of full-width digits and commas.
    let text = text.nfkc().collect::<String>().to_ascii_lowercase();
    let text = moves_in_link(&text)?.unwrap_or(text);
    if count_cells(&text) >= COLUMNS * ROWS {
        return Err(BadMoves::Board);
    }
    if text.contains("e+") {
        return Err(BadMoves::Exponent);
    }
    let mut rest = without_result(text.trim()).trim_start_matches(is_padding);
    let is_numbered = matches!(move_number(rest), Some((1, _)));
    if !is_numbered {
        // The end of a sentence, or of a number from a data frame.
        rest = rest.strip_suffix('.').or(rest.strip_suffix(".0")).unwrap_or(rest);
    }
    let mut reader = MoveReader { counting, ..MoveReader::default() };
    while !rest.is_empty() {
        rest = match move_number(rest) {
            Some((stated, after)) if is_numbered => {
                reader.take_move_number(stated)?;
                after
            }
            _ => reader.take_move(rest)?,
        };
        rest = skip_separator(rest);
    }
    Ok(reader.columns)
}

#[derive(Default)]
struct MoveReader {
    counting: Counting,
    columns: Vec<Column>,
    heights: [usize; COLUMNS],
    uses_letters: bool,
    last_move_number: usize,
}

impl MoveReader {
    /// A gap in the numbers means that moves are missing.
    fn take_move_number(&mut self, stated: usize) -> Result<(), BadMoves> {
        let expected = self.last_move_number + 1;
        if stated != expected {
            return Err(BadMoves::Numbering { number: self.columns.len() + 1, expected });
        }
        self.last_move_number = stated;
        Ok(())
    }

    /// Takes the digit, letter or cell that `text` starts with, and returns the rest.
    fn take_move<'a>(&mut self, text: &'a str) -> Result<&'a str, BadMoves> {
        let number = self.columns.len() + 1;
        let mut characters = text.chars();
        let found = characters.next().unwrap_or_default();
        let column = match found {
            '0' if self.counting == Counting::FromOne => return Err(BadMoves::Zero { number }),
            'a'..='z' => Column::new(found as u8 - b'a' + 1),
            _ => self.counting.column(found),
        };
        let column = column.ok_or(BadMoves::NoColumn { number, found, counting: self.counting })?;
        let is_letter = found.is_ascii_alphabetic();
        if number > 1 && is_letter != self.uses_letters {
            return Err(BadMoves::Mixed { number, found });
        }
        self.uses_letters = is_letter;
        self.columns.push(column);
        self.heights[column.index()] += 1;

        let lands = self.heights[column.index()];
        let rest = characters.as_str();
        let row = if is_letter { characters.next().and_then(|digit| digit.to_digit(10)) } else { None };
        match row.map(|row| row as usize) {
            None => Ok(rest),
            Some(0) => Err(BadMoves::RowZero { number }),
            // A full column is for the rules to refuse.
            Some(stated) if stated != lands && lands <= ROWS => {
                Err(BadMoves::WrongRow { number, letter: found, stated, lands })
            }
            Some(_) => Ok(characters.as_str()),
        }
    }
}

/// The value of a link's `pos` or `moves`, or `None` for text that is no link.
fn moves_in_link(text: &str) -> Result<Option<String>, BadMoves> {
    let mut parts = text.split(['?', '&', '#']).map(str::trim_start);
    let Some(value) = parts.find_map(|part| LINK_KEYS.iter().find_map(|key| part.strip_prefix(key))) else {
        return if text.contains("://") { Err(BadMoves::LinkWithoutMoves) } else { Ok(None) };
    };
    let mut value = value.to_string();
    for separator in LINK_SEPARATORS {
        value = value.replace(separator, " ");
    }
    Ok(Some(value))
}

/// The longest run of what boards are drawn with. 42 of these cannot be moves, since a column holds six discs.
pub fn count_cells(text: &str) -> usize {
    let is_cell = |character| "012xobry._-*·●○◯⚪⚫⬜⬛🔴🟡🔵".contains(character);
    let is_between = |character| is_padding(character) || "/│┃\u{fe0f}".contains(character);
    let text = text.to_lowercase().replace("-1", "2");
    let runs = text.split(|character| !is_cell(character) && !is_between(character));
    // A rule or a row of dots is no board, unless it has just a board's size.
    let cells = |run: &str| {
        let count = run.chars().filter(|&character| is_cell(character)).count();
        let is_plain = !run.contains(|character: char| is_cell(character) && !"._-*".contains(character));
        if is_plain && ![COLUMNS, COLUMNS * ROWS].contains(&count) { 0 } else { count }
    };
    runs.map(cells).max().unwrap_or(0)
}

fn without_result(text: &str) -> &str {
    match text.rsplit_once(char::is_whitespace) {
        Some((moves, last)) if RESULTS.contains(&last) => moves,
        _ => text,
    }
}

/// `12. ` or `12) `, and the text after it. `1.234` is a spreadsheet's number instead.
fn move_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|character: char| !character.is_ascii_digit())?);
    let rest = rest.strip_prefix(['.', ')'])?;
    if rest.starts_with(|character: char| character.is_ascii_digit()) {
        return None;
    }
    Some((digits.parse().ok()?, rest))
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || ",;|\"'“”‘’`[](){}<>\u{feff}".contains(character)
}

fn skip_separator(text: &str) -> &str {
    let after_padding = text.trim_start_matches(is_padding);
    let after_dash = after_padding.trim_start_matches(['-', '–', '—', '→', '/']);
    // In `4453 -1` the dash is the sign of a score.
    let is_sign = after_padding != text && after_dash.starts_with(|character: char| character.is_ascii_digit());
    if is_sign { after_padding } else { after_dash.trim_start_matches(is_padding) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_read_as_people_write_them() {
        for text in [
            "4453",
            " 4 4 5 3\r\n",
            "4,4,5,3",
            "4, 4, 5, 3.",
            "44 53",
            "4453.0",
            "4-4-5-3",
            "4 -> 4 -> 5 -> 3",
            "[4, 4, 5, 3]",
            "(\"4\"; \"4\"; \"5\"; \"3\")",
            "４，４，５，３",
            "d1 d2 e1 c1",
            "D1D2E1C1",
            "d d e c",
            "1. d1 d2 2. e1 c1",
            "1.d1 d2 2.e1 c1 1-0",
            "1. 4 4   2. 5 3",
            "1) 4 2) 4 3) 5 4) 3",
            "https://example.org/en/?pos=4453",
            "https://example.org/play?moves=4453&x=1",
            "<http://den.local:7642/?table=7&pos=4%2C4+5%203#board>",
        ] {
            assert_eq!(Moves::read(text).map(String::from), Ok("4453".into()), "{text}");
        }
        assert_eq!(Moves::read("1 2 3").map(String::from), Ok("123".into()));
        assert_eq!(Moves::read(" "), Ok(Moves::default()));
    }

    #[test]
    fn what_cannot_be_read_whole_is_refused_with_its_cause() {
        let board = "1 2 0 ".repeat(14);
        for (text, cause) in [
            ("4 4 8", "move 3 is '8', which is not a column from 1 to 7"),
            ("d1 h1", "move 2 is 'h', which is not a column from 1 to 7"),
            ("4453 -1", "move 5 is '-', which is not a column from 1 to 7"),
            ("1.234", "move 2 is '.', which is not a column from 1 to 7"),
            ("2. 5 3", "move 2 is '.', which is not a column from 1 to 7"),
            ("3 3 0", "move 3 has a 0, but columns are counted from 1"),
            ("d0", "move 1 is in row 0, but rows are counted from 1"),
            ("d1 d3", "move 2 is in row 3, but a disc dropped in column d lands in row 2"),
            ("d1 d2 1", "move 3 is '1', but columns must be all digits or all letters"),
            ("1. d1 d2 3. e1", "the move number before move 3 should be 2"),
            ("http://example.org/4453", "the link has no pos= or moves= with the moves"),
            (
                "4.45E+03",
                "a spreadsheet has written these moves with an exponent, which can lose digits; format the cells as text",
            ),
            (&board, "these are the cells of a board, not the columns in the order played"),
        ] {
            assert_eq!(Moves::read(text).unwrap_err().to_string(), cause, "{text}");
        }
    }

    #[test]
    fn the_wire_takes_only_digits() {
        for text in ["4 4", "d1", " 4", "?pos=4"] {
            assert!(text.parse::<Moves>().is_err(), "{text}");
        }
    }
}
