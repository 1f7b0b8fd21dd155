//! Moves as people write them.

use unicode_normalization::UnicodeNormalization;

use super::coordinates::{COLUMNS, Column, ROWS};

/// How a record of a game may end.
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
/// What a link calls the moves.
pub const LINK_KEYS: [&str; 2] = ["pos=", "moves="];
/// How a link spells a space and a comma.
const LINK_SEPARATORS: [&str; 3] = ["+", "%20", "%2c"];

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
pub enum Fault {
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

pub fn read(text: &str, counting: Counting) -> Result<Vec<Column>, Fault> {
    // NFKC makes ASCII of full-width digits and commas.
    let text = text.nfkc().collect::<String>().to_ascii_lowercase();
    let text = moves_in_link(&text)?.unwrap_or(text);
    if count_cells(&text) >= COLUMNS * ROWS {
        return Err(Fault::Board);
    }
    if text.contains("e+") {
        return Err(Fault::Exponent);
    }
    let mut rest = without_result(text.trim()).trim_start_matches(is_padding);
    let is_numbered = matches!(move_number(rest), Some((1, _)));
    if !is_numbered {
        // The end of a sentence, or of a number from a data frame.
        rest = rest.strip_suffix('.').or(rest.strip_suffix(".0")).unwrap_or(rest);
    }
    let mut reader = Reader { counting, ..Reader::default() };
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
struct Reader {
    counting: Counting,
    columns: Vec<Column>,
    heights: [usize; COLUMNS],
    uses_letters: bool,
    last_move_number: usize,
}

impl Reader {
    /// A gap in the numbers means that moves are missing.
    fn take_move_number(&mut self, stated: usize) -> Result<(), Fault> {
        let expected = self.last_move_number + 1;
        if stated != expected {
            return Err(Fault::Numbering { number: self.columns.len() + 1, expected });
        }
        self.last_move_number = stated;
        Ok(())
    }

    /// Takes the digit, letter or cell that `text` starts with, and returns the rest.
    fn take_move<'a>(&mut self, text: &'a str) -> Result<&'a str, Fault> {
        let number = self.columns.len() + 1;
        let mut characters = text.chars();
        let found = characters.next().unwrap_or_default();
        let column = match found {
            '0' if self.counting == Counting::FromOne => return Err(Fault::Zero { number }),
            'a'..='z' => Column::new(found as u8 - b'a' + 1),
            _ => self.counting.column(found),
        };
        let column = column.ok_or(Fault::NoColumn { number, found, counting: self.counting })?;
        let is_letter = found.is_ascii_alphabetic();
        if number > 1 && is_letter != self.uses_letters {
            return Err(Fault::Mixed { number, found });
        }
        self.uses_letters = is_letter;
        self.columns.push(column);
        self.heights[column.index()] += 1;

        let lands = self.heights[column.index()];
        let rest = characters.as_str();
        let row = if is_letter { characters.next().and_then(|digit| digit.to_digit(10)) } else { None };
        match row.map(|row| row as usize) {
            None => Ok(rest),
            Some(0) => Err(Fault::RowZero { number }),
            // A full column is for the rules to refuse.
            Some(stated) if stated != lands && lands <= ROWS => {
                Err(Fault::WrongRow { number, letter: found, stated, lands })
            }
            Some(_) => Ok(characters.as_str()),
        }
    }
}

/// The value of a link's `pos` or `moves`, or `None` for text that is no link.
fn moves_in_link(text: &str) -> Result<Option<String>, Fault> {
    let mut parts = text.split(['?', '&', '#']).map(str::trim_start);
    let Some(value) = parts.find_map(|part| LINK_KEYS.iter().find_map(|key| part.strip_prefix(key))) else {
        return if text.contains("://") { Err(Fault::LinkWithoutMoves) } else { Ok(None) };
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
