//! The full screen: frames out, inputs in. It is entered at the first drawing.

use std::io;

use anyhow::{Context, Result};
use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::MoveTo;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, SetTitle};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::frames::Frames;
use super::input::{InputReader, Meaning};
use super::key_layouts::KeyLayout;
#[cfg(unix)]
use super::unix as platform;
#[cfg(windows)]
use super::windows as platform;
use super::{Quit, TerminalEvent, modes};
use crate::drawing::{Canvas, Glyphs, Theme, draw_suspend_question};
use crate::full_screen::{FreshKeys, Input, Key};

/// Two characters that East Asian terminals may make twice as wide.
const AMBIGUOUS: &str = "●▄";

pub struct Screen {
    inputs: InputReader,
    /// Quitting or suspending would stop a host under its guests, so each needs a question that can be seen.
    pub has_guests: bool,
    /// That question lies over whichever screen is shown, and takes its inputs.
    asks_to_suspend: bool,
    /// What the terminal can show.
    theme: Theme,
    wants_ascii: bool,
    open: Option<Open>,
    title: String,
}

struct Open {
    terminal: Terminal<CrosstermBackend<Frames>>,
    events: mpsc::Receiver<TerminalEvent>,
    shown: Option<Canvas>,
}

impl Open {
    fn enter(theme: Theme) -> io::Result<Self> {
        modes::enter()?;
        let (sender, events) = mpsc::channel(64);
        if theme.glyphs != Glyphs::Ascii {
            execute!(io::stdout(), MoveTo(0, 1), Print(AMBIGUOUS))?;
            platform::ask_for_cursor(&sender)?;
            execute!(io::stdout(), Clear(ClearType::All))?;
        }
        platform::listen(sender)?;
        let terminal = Terminal::new(CrosstermBackend::new(Frames::new(theme.colours)))?;
        Ok(Self { terminal, events, shown: None })
    }
}

impl Default for Screen {
    fn default() -> Self {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(variable).find(|value| value.contains('_'));
        Self {
            inputs: InputReader::new(KeyLayout::of_locale(&locale.unwrap_or_default())),
            has_guests: false,
            asks_to_suspend: false,
            wants_ascii: false,
            theme: Theme::detect(variable),
            open: None,
            title: String::new(),
        }
    }
}

impl Screen {
    pub fn configure(&mut self, ascii: bool, mouse: bool) {
        self.wants_ascii = ascii;
        modes::want_mouse(mouse);
    }

    /// It may still be down.
    pub fn last_key(&self) -> Option<Key> {
        self.inputs.last_key
    }

    fn open(&mut self) -> Result<&mut Open> {
        let open = self.open.take().map_or_else(|| Open::enter(self.theme), Ok);
        Ok(self.open.insert(open.context("cannot use this terminal as a full screen; try --plain")?))
    }

    /// Writes nothing if nothing has changed.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<()> {
        let theme = if self.wants_ascii { Theme { glyphs: Glyphs::Ascii, ..self.theme } } else { self.theme };
        let size = self.open()?.terminal.size().map_err(|_| Quit)?;
        let canvas = Canvas::paint(Rect::new(0, 0, size.width, size.height), theme, |canvas| {
            draw(canvas);
            if self.asks_to_suspend {
                draw_suspend_question(canvas);
            }
        });
        let open = self.open()?;
        if open.shown.as_ref() != Some(&canvas) {
            let drawn = open.terminal.draw(|frame| {
                // After a resize in between, the event for it brings the next frame.
                if frame.area() == canvas.buffer.area {
                    frame.buffer_mut().clone_from(&canvas.buffer);
                }
                if let Some(position) = canvas.cursor {
                    frame.set_cursor_position(position);
                }
            });
            drawn.map_err(|_| Quit)?;
            open.shown = Some(canvas);
        }
        Ok(())
    }

    /// Safe to cancel.
    pub async fn input(&mut self) -> Result<Input> {
        loop {
            let Some(open) = &mut self.open else { return Ok(Input::Redraw) };
            let (event, arrived) = match open.events.recv().await.ok_or(Quit)? {
                TerminalEvent::Input(event, arrived) => (event, arrived),
                TerminalEvent::Cursor { column } if usize::from(column) > AMBIGUOUS.chars().count() => {
                    self.theme.glyphs = Glyphs::Ascii;
                    return self.forget_picture().map(|()| Input::Redraw);
                }
                TerminalEvent::Cursor { .. } => continue,
            };
            let is_blind = open.shown.as_ref().is_some_and(Canvas::is_too_small);
            match self.inputs.translate(event, arrived, open.shown.as_ref()) {
                Meaning::Quit => return Err(Quit.into()),
                Meaning::Input(Input::Key(Key::Char('q' | 'Q'))) if is_blind && !self.has_guests => {
                    return Err(Quit.into());
                }
                Meaning::Suspend if self.has_guests => {
                    self.asks_to_suspend = true;
                    return Ok(Input::Redraw);
                }
                Meaning::Suspend => return self.suspend().map(|()| Input::Redraw),
                // Nothing acts unseen.
                Meaning::Input(_) if is_blind => {}
                Meaning::Input(input) if self.asks_to_suspend => {
                    let Input::Key(answer) = input else { continue };
                    self.asks_to_suspend = false;
                    if matches!(answer, Key::Char('y' | 'Y')) {
                        self.suspend()?;
                    }
                    return Ok(Input::Redraw);
                }
                Meaning::Input(input) => return Ok(input),
                Meaning::Repaint => return self.forget_picture().map(|()| Input::Redraw),
                Meaning::Nothing => {}
            }
        }
    }

    /// As [`Self::input`], without the repeats of a held key. Safe to cancel.
    pub async fn fresh_input(&mut self, keys: &mut FreshKeys, start: Instant) -> Result<Input> {
        loop {
            if let Some(input) = keys.take() {
                return Ok(input);
            }
            let due = keys.due();
            let input = tokio::select! {
                input = self.input() => Some(input?),
                () = sleep_until(start + due.unwrap_or_default()), if due.is_some() => None,
            };
            keys.sift(input, start.elapsed());
        }
    }

    /// Returns when the shell brings the program back.
    fn suspend(&mut self) -> Result<()> {
        platform::suspend()?;
        self.forget_picture()
    }

    /// The terminal may have lost its contents and its title, even if it has the same size.
    fn forget_picture(&mut self) -> Result<()> {
        self.title.clear();
        let open = self.open()?;
        open.shown = None;
        Ok(open.terminal.resize(open.terminal.size().map_err(|_| Quit)?.into())?)
    }

    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            self.title = title.into();
            _ = execute!(io::stdout(), SetTitle(title));
        }
    }

    pub fn ring(&self) {
        _ = execute!(io::stdout(), Print('\x07'));
    }

    pub fn copy(&self, text: &str) {
        _ = execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.open = None;
        modes::restore();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    /// Runs itself on a pseudo-terminal, and panics there with the screen open.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        if std::env::var_os("FOUR_PANIC").is_some() {
            let mut screen = super::Screen::default();
            tokio::runtime::Builder::new_current_thread()
                .build()
                .unwrap()
                .block_on(async { screen.draw(|_| ()).unwrap() });
            panic!("on purpose");
        }
        let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_restores", "--nocapture"]);
        command.env("FOUR_PANIC", "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = String::new();
        pair.master.try_clone_reader().unwrap().read_to_string(&mut output).unwrap();
        child.wait().unwrap();
        let (before, after) = output.split_once("on purpose").unwrap();
        assert!(["\x1b[?1049l", "\x1b[?1000l", "\x1b[?25h"].iter().all(|code| before.contains(code)), "{before:?}");
        assert!(after.starts_with("\r\n"), "raw mode is still on");
    }
}
