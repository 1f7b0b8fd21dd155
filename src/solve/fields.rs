//! Where a line's moves end, and its score or other fields begin.
//!
//! Both may be numbers with spaces between them: `44 53 21` is six moves, and `4453 2 1` is four with two fields. A
//! line that can be read either way is refused.

use anyhow::{Result, bail};
use four_protocol::{Counting, LINK_KEYS, Moves};

/// What separates the columns of a table, the most certain first.
const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
const ENCLOSURES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('[', ']'), ('(', ')')];

struct Word<'a> {
    text: &'a str,
    /// Where it ends in the line.
    end: usize,
    /// The separators before it.
    gap: &'a str,
    /// It could be moves.
    is_columns: bool,
}

/// Files that were joined have byte order marks in the middle, and spreadsheets add quotes.
pub fn is_padding(character: char) -> bool {
    character.is_whitespace() || "\u{feff}\"'[]()".contains(character)
}

pub fn is_separator(character: char) -> bool {
    is_padding(character) || DELIMITERS.contains(&character) || character == '#'
}

/// The moves, and whatever follows them.
pub fn split(line: &str, counting: Counting) -> Result<(&str, &str)> {
    let line = line.trim_start_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    if let Some(end) = end_of_enclosed_field(line) {
        return Ok(line.split_at(end));
    }
    if let Some(end) = end_of_link(line) {
        return Ok(line.split_at(end));
    }
    let words = words(line, counting);
    let count = if words.is_empty() {
        0
    } else if words[0].is_number() && !has_moves_apart(&words)? {
        1
    } else {
        count_words_of_moves(&words)?
    };
    Ok(line.split_at(words[..count].last().map_or(0, |word| word.end)))
}

/// In `"4,4,5,3",1` the quotes say where the moves end. In `"4","4"` and `"4453 1"` they do not.
fn end_of_enclosed_field(line: &str) -> Option<usize> {
    let &(opening, closing) = ENCLOSURES.iter().find(|(opening, _)| line.starts_with(*opening))?;
    let end = line[1..].find(closing)? + 2;
    let rest = &line[end..];
    (!rest.contains(opening) && !rest.chars().all(is_separator)).then_some(end)
}

/// A link may hold a `#`, and commas between single moves.
fn end_of_link(line: &str) -> Option<usize> {
    let link = line.split(char::is_whitespace).next()?;
    let (_, value) = LINK_KEYS.iter().find_map(|key| link.split_once(key))?;
    match value.find(DELIMITERS) {
        Some(length @ 3..) => Some(link.len() - value.len() + length),
        _ => Some(link.len()),
    }
}

/// The words before any comment. A dash or an arrow that stands alone is no word.
fn words(line: &str, counting: Counting) -> Vec<Word<'_>> {
    let line = line.split('#').next().unwrap_or_default();
    let mut words: Vec<Word> = Vec::new();
    let mut end = 0;
    for piece in line.split_inclusive(is_separator) {
        let start = end;
        end += piece.len();
        let text = piece.trim_end_matches(is_separator);
        if !text.chars().all(|character| "-–—→>/".contains(character)) {
            let gap = &line[words.last().map_or(0, |word| word.end)..start];
            let is_columns = Moves::read_counting(text, counting).is_ok();
            words.push(Word { text, end: start + text.len(), gap, is_columns });
        }
    }
    words
}

/// For a line that starts with digits: whether the moves go on after its first word.
fn has_moves_apart(words: &[Word]) -> Result<bool> {
    let [first, second, rest @ ..] = words else { return Ok(false) };
    let moves = first.text.len();
    if moves == 1 {
        let is_numbered = second.gap.starts_with(')');
        // Two of three, so that a list with one mistyped move is still seen as a list.
        let single_moves = words[1..].iter().take(3).filter(|word| word.is_single_move()).count();
        if is_numbered || (single_moves >= 2 && !second.is_signed_or_decimal()) {
            return Ok(true);
        }
    }
    if !second.is_number() || second.could_be_score_after(moves) {
        return Ok(false);
    }
    let is_spaced = second.delimiter().is_none();
    let is_short = |word: &Word| word.is_number() && word.text.len() <= moves;
    if moves <= 2 && is_short(second) && (is_spaced || rest.first().is_some_and(is_short)) {
        return Ok(true);
    }
    let is_thousands = moves <= 3 && second.text.len() == 3 && second.gap.starts_with(',');
    if second.is_columns && (is_spaced || is_thousands || (moves <= 2 && is_short(second))) {
        return refuse_as_unclear(second);
    }
    Ok(false)
}

/// For moves in several words, or in another notation than digits.
fn count_words_of_moves(words: &[Word]) -> Result<usize> {
    for count in 1..words.len() {
        if starts_fields(&words[..count], &words[count], &words[count + 1..])? {
            return Ok(count);
        }
    }
    Ok(words.len())
}

fn starts_fields(moves: &[Word], word: &Word, after: &[Word]) -> Result<bool> {
    let is_move_number = after.first().is_some_and(|next| next.gap.starts_with(')'));
    if word.is_number() && !is_move_number && has_other_notation(moves) && !after.iter().any(Word::is_cell) {
        return Ok(true);
    }
    let between_moves = moves.get(1).unwrap_or(word).delimiter();
    let is_like_moves = |word: &Word| word.is_cell() || (word.is_number() && word.text.len() <= 2);
    if after.iter().any(|later| later.delimiter() == between_moves && is_like_moves(later)) {
        return Ok(false);
    }
    if word.is_signed_or_decimal() || word.is_remark() {
        return Ok(true);
    }
    let has_new_separator = moves.len() > 1 && moves[1..].iter().all(|earlier| earlier.delimiter() != word.delimiter());
    if !has_new_separator || word.text.ends_with('.') {
        return Ok(false);
    }
    // In `4, 4, 5 3` and `4 4; 5` the new separator may be a slip, or set a pair of moves apart.
    let is_table = word.delimiter().is_some() && word.gap != ", " && moves.len() > 2 && !word.is_cell();
    if is_table || word.delimiter() == Some('\t') || !(word.is_cell() || word.is_columns) {
        return Ok(true);
    }
    refuse_as_unclear(word)
}

/// Cells or `4-4-5`, after which a bare number is no move. Move numbers say nothing about the notation.
fn has_other_notation(words: &[Word]) -> bool {
    let Some(first) = words.iter().find(|word| !word.text.ends_with('.')) else { return false };
    !first.is_number() && (first.text.contains(char::is_alphabetic) || first.text.len() > 3)
}

fn refuse_as_unclear<T>(word: &Word) -> Result<T> {
    bail!(
        "{} could be more moves or another field; write the moves together, such as 4453, and a tab before a field",
        word.text
    )
}

impl Word<'_> {
    /// `None` after nothing but spaces.
    fn delimiter(&self) -> Option<char> {
        DELIMITERS.into_iter().find(|&delimiter| self.gap.contains(delimiter))
    }

    fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// `-1`, `+2` or `0.5`.
    fn is_signed_or_decimal(&self) -> bool {
        !self.is_number() && !self.text.ends_with('.') && self.text.parse::<f64>().is_ok()
    }

    /// A digit or a cell, right or wrong.
    fn is_single_move(&self) -> bool {
        self.is_cell() || (self.is_number() && self.text.len() == 1)
    }

    fn is_cell(&self) -> bool {
        matches!(self.text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9'])
    }

    /// A word of letters, such as `win`, that is not columns.
    fn is_remark(&self) -> bool {
        self.text.len() > 1 && self.text.chars().all(char::is_alphabetic) && !self.is_columns
    }

    fn could_be_score_after(&self, moves: usize) -> bool {
        // No win is quicker than these, with perfect play.
        let highest = match moves {
            1 => 2,
            2 => 4,
            _ => 18,
        };
        self.text.parse::<u8>().is_ok_and(|score| score <= highest)
    }
}
