//! From a line or from moves to a position that can be solved.

use anyhow::{Result, bail, ensure};
use four_protocol::{BadMoves, COLUMNS, Counting, LineFlaw, Moves, ROWS, TextLine, count_cells};
use four_rules::{Board, IllegalDrop, IllegalMoves, Outcome};

use super::fields;

pub const LONGEST_LINE: usize = 4096;
const MISSING: &str = "move 1 is missing; start the line with the columns played, such as 4453";

/// Reads the lines of one file in order.
pub struct LineReader {
    counting: Counting,
    /// The line before was part of a drawn board, so a row of ones and twos is another part.
    is_in_diagram: bool,
    /// A line had a digit that only the other counting knows.
    pub saw_other_counting: bool,
}

impl LineReader {
    pub fn new(counting: Counting) -> Self {
        Self { counting, is_in_diagram: false, saw_other_counting: false }
    }

    /// `None` for a blank line or a comment.
    pub fn read(&mut self, line: &TextLine) -> Result<Option<Board>> {
        let text = line.text.trim_start_matches(fields::is_padding);
        // The space tells a comment from a spreadsheet's `#N/A`.
        if text.starts_with("# ") || text.chars().all(fields::is_separator) {
            return Ok(None);
        }
        let position = self.position(line);
        let cells = count_cells(text);
        let is_only_cells = cells >= text.matches(char::is_alphanumeric).count();
        let is_ruler = ["1234567", "0123456"].contains(&&*text.replace(fields::is_separator, ""));
        // A diagram's top row is mostly empty, so a line with more ones and twos is moves.
        let is_row = cells == COLUMNS && is_only_cells && text.matches(['1', '2']).count() < 3;
        let starts_diagram = position.is_err() && (is_row || text.contains("board\":"));
        let goes_on = self.is_in_diagram && (is_ruler || (is_only_cells && [0, 1, COLUMNS].contains(&cells)));
        self.is_in_diagram = cells < COLUMNS * ROWS && (starts_diagram || goes_on);
        // A board in a later field is no fault of moves that could be read.
        if self.is_in_diagram || (cells >= COLUMNS * ROWS && (position.is_err() || is_only_cells)) {
            bail!(BadMoves::Board);
        }
        if let Err(error) = &position {
            self.saw_other_counting |= error.downcast_ref().is_some_and(BadMoves::is_miscounted);
        }
        position.map(Some)
    }

    /// A person who types `4 1` means two moves, not a move and its score.
    pub fn read_typed(&mut self, line: &TextLine) -> Result<Option<Board>> {
        match Moves::read_counting(&line.text, self.counting) {
            Ok(moves) if !moves.is_empty() && line.flaw.is_none() && !self.is_in_diagram => {
                Ok(Some(unfinished(&moves, self.counting)?))
            }
            _ => self.read(line),
        }
    }

    fn position(&self, line: &TextLine) -> Result<Board> {
        ensure!(!line.text.trim_start_matches(fields::is_padding).starts_with(fields::is_separator), MISSING);
        let (moves, other_fields) = fields::split(&line.text, self.counting)?;
        ensure!(
            !(line.flaw == Some(LineFlaw::TooLong(LONGEST_LINE)) && other_fields.chars().all(fields::is_separator)),
            "the moves do not end within the first {LONGEST_LINE} bytes; put one position on each line"
        );
        let moves = match Moves::read_counting(moves, self.counting) {
            Ok(moves) => moves,
            Err(cause) if moves.contains(char::REPLACEMENT_CHARACTER) => bail!("{cause}; save the file as UTF-8 text"),
            Err(cause) => bail!(cause),
        };
        ensure!(!moves.is_empty(), MISSING);
        unfinished(&moves, self.counting)
    }
}

/// The board after `moves`. An error names a column as the user counts.
pub fn replay(moves: &Moves, counting: Counting) -> Result<Board> {
    match Board::replay(moves) {
        Err(IllegalMoves { number, cause: IllegalDrop::ColumnFull(column) }) => {
            bail!("move {number} cannot be played: column {} is full", counting.number(column))
        }
        board => Ok(board?),
    }
}

pub fn unfinished(moves: &Moves, counting: Counting) -> Result<Board> {
    let board = replay(moves, counting)?;
    let last = moves.len();
    match board.outcome() {
        None => Ok(board),
        Some(Outcome::Won(player)) => {
            bail!("move {last} wins the round for Player {player}, so nothing is left to solve")
        }
        Some(Outcome::Drawn) => bail!("move {last} fills the board, so nothing is left to solve"),
    }
}

/// The moves on a command line, or why they are none.
pub fn from_arguments(text: &str, counting: Counting) -> Result<Moves, String> {
    Moves::read_counting(text, counting).map_err(|cause| {
        if cause.is_miscounted() { format!("{cause}; {}", other_counting(counting)) } else { cause.to_string() }
    })
}

/// What to do about columns that are counted the other way.
pub fn other_counting(counting: Counting) -> &'static str {
    match counting {
        Counting::FromOne => "for columns 0 to 6, add --from-zero",
        Counting::FromZero => "for columns 1 to 7, leave out --from-zero",
    }
}
