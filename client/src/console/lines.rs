//! Standard input and output, a line at a time and without escape codes.

use std::io::{self, ErrorKind, Write};
use std::thread;

use anyhow::Result;
use four_protocol::{Text, TextLine, TextLines};
use tokio::sync::mpsc;

use super::Quit;
use crate::full_screen::{Answer, Dialog};

const LONGEST_LINE: usize = 4096;

#[derive(Default)]
pub struct Lines {
    typed: Option<mpsc::Receiver<TextLine>>,
}

impl Lines {
    pub fn say(&self, text: &str) -> Result<()> {
        match writeln!(io::stdout(), "{}", Text::from(text)) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Err(Quit.into()),
            written => Ok(written?),
        }
    }

    pub fn say_all(&self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        lines.into_iter().try_for_each(|line| self.say(&line))
    }

    /// The next line that is sound, trimmed; `None` at the end of the input. Safe to cancel.
    pub async fn read(&mut self) -> Option<String> {
        let start = || {
            let (sender, typed) = mpsc::channel(1);
            thread::spawn(move || pass_on_lines(&sender));
            typed
        };
        loop {
            match self.typed.get_or_insert_with(start).recv().await?.sound_text() {
                Ok(text) => return Some(text.into()),
                Err(flaw) => self.say(&format!("A line was skipped: {flaw}.")).ok()?,
            }
        }
    }

    /// The end of the input goes back.
    pub async fn ask(&mut self, dialog: &Dialog) -> Result<Answer> {
        match &dialog.problem {
            Some(problem) if dialog.entry.is_some() => self.say(problem)?,
            problem => {
                [&dialog.title].into_iter().chain(&dialog.text).chain(problem).try_for_each(|line| self.say(line))?
            }
        }
        // A level's row has the level's number.
        let first = usize::from(dialog.rows.first().is_none_or(|row| row.key != Some('0')));
        for (number, row) in (first..).zip(&dialog.rows) {
            self.say(format!("{number}. {}: {}", row.label, row.detail).trim_end_matches([':', ' ']))?;
        }
        loop {
            self.say(if dialog.entry.is_some() { "Type it, or back." } else { "Type a number, back or quit." })?;
            let Some(line) = self.read().await else { return Ok(Answer::Back) };
            let word = line.to_lowercase();
            let numbered = word
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(first))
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

fn pass_on_lines(sender: &mpsc::Sender<TextLine>) {
    for line in TextLines::new(io::stdin(), LONGEST_LINE).map_while(Result::ok) {
        if sender.blocking_send(line).is_err() {
            return;
        }
    }
}
