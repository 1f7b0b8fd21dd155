//! `four solve`: the verdict or the exact score of each line of moves.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use four_engine::{Cancel, Engine, Settings};
use four_protocol::{COLUMNS, Moves, ROWS, Text, Verdict};
use four_rules::{Board, Outcome};
use indicatif::{ProgressBar, ProgressStyle};

/// What is kept of a line. The moves come first and the rest is ignored, so a file without line ends costs no memory.
const LINE_UNITS: usize = 1024;

#[derive(clap::Args)]
pub struct Solve {
    /// One position a line, as the columns played, such as 4453 [default: standard input]
    file: Option<PathBuf>,
    /// Print the exact score (22 minus the winner's discs) instead of 1, 0 or -1
    #[arg(long)]
    exact: bool,
    /// Search every position instead of looking up the openings
    #[arg(long)]
    no_book: bool,
    /// How many threads to search with [default: the cores, up to 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let file = self.file.as_deref().filter(|&path| path != "-");
        let source = file.map_or("standard input".into(), |path| Text::from(path.display().to_string()));
        let unreadable = || format!("cannot read {source}; give a text file with moves such as 4453 on each line");
        let input: Box<dyn Read> = match file {
            Some(path) => Box::new(File::open(path).with_context(unreadable)?),
            None => Box::new(io::stdin()),
        };
        let typed = file.is_none() && io::stdin().is_terminal();
        if typed {
            complain("Type the columns played, such as 4453, one position a line. Ctrl+C ends.");
        }
        let progress = if typed || !io::stderr().is_terminal() { ProgressBar::hidden() } else { progress_bar(file) };

        let mut settings = Settings::default();
        settings.threads = self.threads.map_or(settings.threads, usize::from);
        settings.book = !self.no_book;
        let mut engine = Engine::new(settings);
        let mut status = ExitCode::SUCCESS;
        for (line, number) in Lines::new(input).with_context(unreadable)?.zip(1u64..) {
            match read_position(&line.with_context(unreadable)?) {
                Ok(None) => {}
                Ok(Some(board)) => {
                    let score = self.score(&mut engine, &board)?;
                    match print(&progress, &board, score) {
                        // Whoever reads, such as `head`, has seen enough.
                        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                        printed => printed.context("cannot write the results")?,
                    }
                }
                Err(problem) => {
                    progress.suspend(|| complain(&format!("line {number}: {problem}")));
                    status = ExitCode::FAILURE;
                }
            }
            progress.inc(1);
        }
        Ok(status)
    }

    fn score(&self, engine: &mut Engine, board: &Board) -> anyhow::Result<i8> {
        if self.exact {
            return Ok(engine.score(board, &Cancel::default())?);
        }
        Ok(match engine.verdict(board, &Cancel::default())? {
            Verdict::Win => 1,
            Verdict::Draw => 0,
            Verdict::Loss => -1,
        })
    }
}

fn print(progress: &ProgressBar, board: &Board, score: i8) -> io::Result<()> {
    let write = || writeln!(io::stdout(), "{} {score}", board.moves());
    // Redrawing the bar for every line is slow, and needed only where the two share a screen.
    if !progress.is_hidden() && io::stdout().is_terminal() { progress.suspend(write) } else { write() }
}

/// Unlike `eprintln!`, survives a closed pipe.
fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// It clears itself when dropped.
fn progress_bar(file: Option<&Path>) -> ProgressBar {
    // Only a regular file can be read a second time.
    let count = |path| Some(Lines::new(File::open(path).ok()?).ok()?.map_while(Result::ok).count() as u64);
    let (bar, template) = match file.filter(|path| path.is_file()).and_then(count) {
        Some(lines) => (ProgressBar::new(lines), "{wide_bar} {pos}/{len} lines, {elapsed}, about {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {pos} lines, {elapsed}"),
    };
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// The unfinished position that a line starts with, or `None` for a blank line.
fn read_position(line: &str) -> anyhow::Result<Option<Board>> {
    let line = line.trim_start_matches(is_padding);
    // The space tells a comment from a spreadsheet's `#N/A`.
    if line.starts_with("# ") || line.chars().all(is_separator) {
        return Ok(None);
    }
    let word = line.split(is_separator).next().unwrap_or_default();
    if word.is_empty() {
        bail!("move 1 is missing; start the line with the columns played, such as 4453");
    }
    if is_broken_up(word, &line[word.len()..]) {
        bail!("move {} is set apart; write the columns together, such as 4453", word.len() + 1);
    }
    let moves: Moves = word.parse().map_err(|problem| match word.contains(char::REPLACEMENT_CHARACTER) {
        true => anyhow!("{problem}; save the file as UTF-8 text"),
        false => anyhow!("{problem}"),
    })?;
    let board = Board::replay(&moves)?;
    match board.outcome() {
        None => Ok(Some(board)),
        Some(Outcome::Won(player)) => {
            bail!("move {} wins the round for Player {player}, so nothing is left to solve", moves.len())
        }
        Some(Outcome::Drawn) => bail!("move {} fills the board, so nothing is left to solve", COLUMNS * ROWS),
    }
}

/// Files that were joined have byte order marks in the middle, and spreadsheets add quotes.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '"' | '\'')
}

fn is_separator(character: char) -> bool {
    is_padding(character) || matches!(character, ',' | ';' | '|' | '#')
}

/// `4 4 5 3` and a spreadsheet's `4,453` would pass for the position `4` with remarks. `4 1` is that and its score.
fn is_broken_up(word: &str, rest: &str) -> bool {
    let columns = |word: &str| word.parse::<Moves>().map_or(0, |moves| moves.len());
    let mut following = rest.split(is_separator).filter(|word| !word.is_empty()).map(columns);
    match (columns(word), following.next(), following.next()) {
        (1, Some(1), Some(1)) => true,
        (1..=3, Some(3), _) => rest.starts_with(','),
        _ => false,
    }
}

/// Lines that end in LF, CRLF or CR, from UTF-8 or from the UTF-16 that PowerShell and Notepad write.
struct Lines<R> {
    input: BufReader<R>,
    utf16: Option<fn([u8; 2]) -> u16>,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    fn new(input: R) -> io::Result<Self> {
        let mut input = BufReader::new(input);
        // Without a byte order mark, the zero half of the first character gives UTF-16 away.
        let utf16: Option<fn([u8; 2]) -> u16> = match input.fill_buf()? {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Some(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Some(u16::from_be_bytes),
            _ => None,
        };
        Ok(Self { input, utf16, after_return: false })
    }

    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let mut bytes = self.input.by_ref().bytes();
        let Some(first) = bytes.next().transpose()? else { return Ok(None) };
        Ok(Some(match self.utf16 {
            Some(join) => bytes.next().transpose()?.map_or(0xfffd, |second| join([first, second])),
            None => first.into(),
        }))
    }

    fn next_line(&mut self) -> io::Result<Option<String>> {
        const RETURN: u16 = b'\r' as u16;
        const NEWLINE: u16 = b'\n' as u16;
        let mut units = Vec::new();
        loop {
            let unit = self.next_unit()?;
            let after_return = std::mem::replace(&mut self.after_return, unit == Some(RETURN));
            match unit {
                None if units.is_empty() => return Ok(None),
                Some(NEWLINE) if after_return => {}
                None | Some(RETURN | NEWLINE) => break,
                // Indentation must not use up the room for the moves.
                Some(0x09 | 0x20) if matches!(units[..], [0x09 | 0x20]) => {}
                Some(unit) if units.len() < LINE_UNITS => units.push(unit),
                Some(_) => {}
            }
        }
        Ok(Some(match self.utf16 {
            Some(_) => String::from_utf16_lossy(&units),
            None => String::from_utf8_lossy(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>()).into_owned(),
        }))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_line().transpose()
    }
}
