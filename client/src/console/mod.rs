//! The player's terminal: a full screen, or lines of text. [`Console`] asks questions alike in both.

#[cfg(unix)]
mod escape_sequences;
mod frames;
mod input;
mod key_layouts;
mod lines;
mod modes;
mod screen;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, IsTerminal};
use std::pin::pin;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::Event;
pub use lines::Lines;
pub use screen::Screen;

use crate::drawing::draw_dialog;
use crate::full_screen::{Answer, Dialog};
use crate::saved::Settings;
use crate::text::sentence;

/// Work that is done sooner needs no screen of its own.
const NOTICEABLE: Duration = Duration::from_millis(250);

/// The player has quit. It travels as an error, so that every screen on the way out is closed.
#[derive(Debug, thiserror::Error)]
#[error("quit")]
pub struct Quit;

/// What the threads that watch the terminal pass on.
enum TerminalEvent {
    Input(Event, Instant),
    /// Where the cursor stood when it was asked for, from 0.
    Cursor {
        column: u16,
    },
}

pub enum Console {
    Screen(Box<Screen>),
    Lines(Lines),
}

impl Console {
    /// Lines, also wherever a full screen cannot work.
    pub fn new(plain: bool) -> Self {
        let capable = io::stdin().is_terminal()
            && io::stdout().is_terminal()
            && !std::env::var("TERM").is_ok_and(|term| term == "dumb");
        if capable && !plain { Self::Screen(Box::default()) } else { Self::Lines(Lines::default()) }
    }

    pub fn apply(&mut self, settings: &Settings) {
        if let Self::Screen(screen) = self {
            screen.configure(settings.ascii, settings.mouse);
        }
    }

    /// Lines come from a program, which cannot answer a question that it does not expect.
    pub fn is_scripted(&self) -> bool {
        matches!(self, Self::Lines(_)) && !io::stdin().is_terminal()
    }

    /// Never [`Answer::Quit`], which becomes [`Quit`].
    pub async fn ask(&mut self, dialog: &mut Dialog) -> Result<Answer> {
        let answer = match self {
            Self::Lines(lines) => lines.ask(dialog).await?,
            Self::Screen(screen) => loop {
                screen.draw(|canvas| draw_dialog(canvas, dialog))?;
                if let Some(answer) = dialog.input(screen.input().await?) {
                    break answer;
                }
            },
        };
        if answer == Answer::Quit { Err(Quit.into()) } else { Ok(answer) }
    }

    /// The chosen row, or `None` to go back.
    pub async fn choose(&mut self, dialog: &mut Dialog) -> Result<Option<usize>> {
        let Answer::Row(row) = self.ask(dialog).await? else { return Ok(None) };
        dialog.selected = row;
        Ok(Some(row))
    }

    /// Asks until `accept` is content. `None` to go back.
    pub async fn enter<T>(&mut self, mut dialog: Dialog, accept: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        while let Answer::Text(text) = self.ask(&mut dialog).await? {
            match accept(&text) {
                Ok(value) => return Ok(Some(value)),
                Err(cause) => dialog.problem = Some(sentence(&cause)),
            }
        }
        Ok(None)
    }

    /// Shows `dialog` if `work` takes a while. `None` if the player would rather go back.
    pub async fn wait_for<T>(&mut self, mut dialog: Dialog, work: impl Future<Output = T>) -> Result<Option<T>> {
        let mut work = pin!(work);
        if let Ok(done) = tokio::time::timeout(NOTICEABLE, &mut work).await {
            return Ok(Some(done));
        }
        if let Self::Lines(lines) = self {
            lines.say(&dialog.title)?;
            return Ok(Some(work.await));
        }

        tokio::select! {
            done = work => Ok(Some(done)),
            answer = self.ask(&mut dialog) => answer.map(|_| None),
        }
    }
}
