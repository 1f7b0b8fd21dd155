//! Standard input and output, a line at a time and without escape codes.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::thread;

use anyhow::Result;
use four_protocol::Text;
use tokio::sync::mpsc;

use super::Quit;
use crate::app::{Answer, Dialog};

const LONGEST_LINE: u64 = 4096;

#[derive(Default)]
pub struct Lines {
    typed: Option<mpsc::Receiver<String>>,
}

impl Lines {
    pub fn say(&self, text: &str) -> Result<()> {
        match writeln!(io::stdout(), "{}", Text::from(text)) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Err(Quit.into()),
            written => Ok(written?),
        }
    }

    /// The next line, trimmed; `None` at the end of the input. Safe to cancel.
    pub async fn read(&mut self) -> Option<String> {
        let start = || {
            let (sender, typed) = mpsc::channel(1);
            thread::spawn(move || while next_line().is_some_and(|line| sender.blocking_send(line).is_ok()) {});
            typed
        };
        self.typed.get_or_insert_with(start).recv().await
    }

    /// The end of the input goes back.
    pub async fn ask(&mut self, dialog: &Dialog) -> Result<Answer> {
        match &dialog.problem {
            Some(problem) if dialog.entry.is_some() => self.say(problem)?,
            problem => {
                [&dialog.title].into_iter().chain(&dialog.text).chain(problem).try_for_each(|line| self.say(line))?
            }
        }
        for (number, row) in (1..).zip(&dialog.rows) {
            self.say(format!("{number}. {}: {}", row.label, row.detail).trim_end_matches([':', ' ']))?;
        }
        loop {
            self.say(if dialog.entry.is_some() { "Type it, or back." } else { "Type a number, back or quit." })?;
            let Some(line) = self.read().await else { return Ok(Answer::Back) };
            let word = line.to_lowercase();
            let numbered = word
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1))
                .filter(|&row| row < dialog.rows.len());
            let named = dialog.rows.iter().position(|row| !word.is_empty() && row.label.to_lowercase() == word);
            match (&*word, numbered.or(named)) {
                ("back", _) => return Ok(Answer::Back),
                ("quit", _) => return Ok(Answer::Quit),
                _ if dialog.entry.is_some() => return Ok(Answer::Text(line)),
                (_, Some(row)) => return Ok(Answer::Row(row)),
                (_, None) => {}
            }
        }
    }
}

fn next_line() -> Option<String> {
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
    if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().into())
}
