//! `four solve`: the verdict or the exact score of a position, or of each line of moves.

mod fields;
pub mod position;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use four_engine::{Cancel, Engine, Settings};
use four_protocol::{COLUMNS, Column, Counting, LineFlaw, Text, TextLines, Value, Verdict};
use four_rules::Board;
use indicatif::{ProgressBar, ProgressStyle};

use self::position::{LONGEST_LINE, LineReader};

#[derive(clap::Args)]
pub struct SolveArgs {
    /// A file with one position a line, or else the columns played, such as 4453 [default: standard input]
    #[arg(value_name = "FILE|MOVES")]
    input: Vec<PathBuf>,
    /// Print the exact score (22 minus the winner's discs) instead of 1, 0 or -1
    #[arg(long)]
    exact: bool,
    /// Print what each of the seven columns is worth to the player who moves, or - for a full one
    #[arg(long)]
    columns: bool,
    /// The columns are numbered 0 to 6
    #[arg(long)]
    from_zero: bool,
    /// Search every position instead of looking up the openings
    #[arg(long)]
    no_book: bool,
    /// How many threads to search with [default: the cores, up to 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl SolveArgs {
    pub fn run(self) -> Result<ExitCode> {
        match &self.input[..] {
            [] => self.solve_lines(None),
            [word] if word == Path::new("-") => self.solve_lines(None),
            [word] if is_file_name(word) => self.solve_lines(Some(word)),
            words => self.solve_words(words),
        }
    }

    fn solve_words(&self, words: &[PathBuf]) -> Result<ExitCode> {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let text = words.join(" ");
        let moves = position::from_arguments(&text, self.counting())
            .map_err(|cause| anyhow!("cannot read {text}: there is no such file, and as moves, {cause}"))?;
        let answer = self.answer(&mut self.engine(), &position::unfinished(&moves, self.counting())?)?;
        writeln!(io::stdout(), "{answer}")?;
        Ok(ExitCode::SUCCESS)
    }

    fn solve_lines(&self, file: Option<&Path>) -> Result<ExitCode> {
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

        let mut engine = self.engine();
        let mut reader = LineReader::new(self.counting());
        let mut status = ExitCode::SUCCESS;
        for (line, number) in TextLines::new(input, LONGEST_LINE).zip(1u64..) {
            let line = line.with_context(unreadable)?;
            // Every other line of such a file would be refused too.
            if let Some(flaw @ LineFlaw::ZeroBytes) = line.flaw {
                bail!("cannot read {source} from line {number} on: {flaw}");
            }
            let position = if typed { reader.read_typed(&line) } else { reader.read(&line) };
            match position {
                Ok(None) => {}
                Ok(Some(board)) => match print(&progress, &self.answer(&mut engine, &board)?) {
                    // Whoever reads, such as `head`, has seen enough.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                    printed => printed.context("cannot write the results")?,
                },
                Err(problem) => {
                    progress.suspend(|| complain(&format!("line {number}: {problem}")));
                    status = ExitCode::FAILURE;
                }
            }
            progress.inc(1);
        }
        if reader.saw_other_counting {
            let digit = if self.from_zero { 7 } else { 0 };
            let advice = position::other_counting(self.counting());
            let warning =
                format!("{source} has a {digit} in it, so its other lines were probably misread as well; {advice}");
            progress.suspend(|| complain(&warning));
        }
        Ok(status)
    }

    fn counting(&self) -> Counting {
        if self.from_zero { Counting::FromZero } else { Counting::FromOne }
    }

    fn engine(&self) -> Engine {
        let mut settings = Settings::default();
        settings.threads = self.threads.map_or(settings.threads, usize::from);
        settings.book = !self.no_book;
        Engine::new(settings)
    }

    /// Sentences for a terminal, and for a pipe the moves and then the scores.
    fn answer(&self, engine: &mut Engine, board: &Board) -> Result<String> {
        let (never, counting) = (Cancel::default(), self.counting());
        let scores: Vec<Option<i8>> = match (self.columns, self.exact) {
            (false, false) => vec![Some(sign(engine.verdict(board, &never)?))],
            (false, true) => vec![Some(engine.score(board, &never)?)],
            (true, false) => engine.columns(board, &never)?.map(|verdict| verdict.map(sign)).into(),
            (true, true) => engine.scores(board, &never)?.into(),
        };
        if io::stdout().is_terminal() {
            return Ok(in_words(board, &scores, self.exact, counting));
        }
        let fields: Vec<_> = scores.iter().map(|score| score.map_or("-".into(), |score| score.to_string())).collect();
        Ok(format!("{} {}", board.moves().written(counting), fields.join(" ")))
    }
}

fn sign(verdict: Verdict) -> i8 {
    match verdict {
        Verdict::Win => 1,
        Verdict::Draw => 0,
        Verdict::Loss => -1,
    }
}

fn is_file_name(word: &Path) -> bool {
    match word.symlink_metadata() {
        Ok(_) => true,
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => true,
        // A word without a digit, such as `bad`, is likelier a mistyped file than the columns b, a and d.
        Err(_) => !word.to_string_lossy().contains(char::is_numeric),
    }
}

fn print(progress: &ProgressBar, answer: &str) -> io::Result<()> {
    let write = || writeln!(io::stdout(), "{answer}");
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
    let count = |path| Some(TextLines::new(File::open(path).ok()?, LONGEST_LINE).map_while(Result::ok).count() as u64);
    let (bar, template) = match file.filter(|path| path.is_file()).and_then(count) {
        Some(lines) => (ProgressBar::new(lines), "{wide_bar} {pos}/{len} lines, {elapsed}, about {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {pos} lines, {elapsed}"),
    };
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// `scores` holds the position's one, or those of all seven columns. Unless they are `exact`, only their signs count.
fn in_words(board: &Board, scores: &[Option<i8>], exact: bool, counting: Counting) -> String {
    let value = |score: i8| {
        let value = Value::of_score(board.moves().len(), score);
        if exact { value } else { Value { moves: None, ..value } }
    };
    let score = scores.iter().flatten().copied().max().unwrap_or(0);
    let (turn, best) = (board.turn(), value(score));
    let outcome = match best.verdict {
        Verdict::Win => format!("Player {turn} wins"),
        Verdict::Draw => "it is a draw".into(),
        Verdict::Loss => format!("Player {} wins", turn.other()),
    };
    let figure = match best.moves.map(|moves| board.moves().len() + 2 * usize::from(moves) - usize::from(score > 0)) {
        Some(last_move) => format!(" on move {last_move} (score {score})"),
        None if exact => " (score 0)".into(),
        None => String::new(),
    };
    let position = if board.moves().is_empty() { "The empty board".into() } else { board.moves().written(counting) };
    let mut text = format!("{position}: Player {turn} is to move. With perfect play, {outcome}{figure}.");
    if scores.len() == COLUMNS {
        for (column, score) in Column::all().zip(scores) {
            let worth = score.map_or("is full".into(), |score| value(score).to_string());
            text += &format!("\n  Column {} {worth}.", counting.number(column));
        }
    }
    text
}
