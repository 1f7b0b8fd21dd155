//! The full screen. It is entered at the first drawing, and restored on every way out.

use std::io::{self, IsTerminal, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event,
};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen, SetTitle};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use tokio::sync::mpsc;

use super::{Quit, basic_colours, keyboard};
use crate::app::{Input, Key};
use crate::view::{Canvas, Colours, Theme};

const SAVE_TITLE: &str = "\x1b[22;0t";
const RESTORE_TITLE: &str = "\x1b[23;0t";
/// A closed window does not always send SIGHUP, and crossterm spins on it instead of reporting it.
const CHECK_FOR_HANGUP: Duration = Duration::from_millis(500);

static ENTERED: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    theme: Theme,
    open: Option<Open>,
    title: String,
    pub last_key: Option<Key>,
}

struct Open {
    terminal: Terminal<CrosstermBackend<Frames>>,
    events: mpsc::Receiver<Event>,
    hangup_check: tokio::time::Interval,
    shown: Option<Canvas>,
}

/// Writes each frame in one piece.
struct Frames {
    pending: Vec<u8>,
    colours: Colours,
}

impl Write for Frames {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.write(bytes)
    }

    /// Never fails: ratatui would report that on a terminal that has gone, and panic. Reading notices it soon enough.
    fn flush(&mut self) -> io::Result<()> {
        let mut frame = std::mem::take(&mut self.pending);
        if self.colours == Colours::Sixteen {
            frame = basic_colours::rewrite(&String::from_utf8_lossy(&frame)).into();
        }
        _ = io::stdout().write_all(&frame).and_then(|()| io::stdout().flush());
        Ok(())
    }
}

fn restore() {
    if ENTERED.swap(false, Ordering::SeqCst) {
        _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show,
            Print(RESTORE_TITLE)
        );
        _ = terminal::disable_raw_mode();
    }
}

impl Open {
    fn enter(theme: Theme) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let (report, drawing) = (panic::take_hook(), thread::current().id());
            panic::set_hook(Box::new(move |info| {
                // Only this thread's panic ends the program.
                if thread::current().id() == drawing {
                    restore();
                }
                report(info);
            }));
        });
        terminal::enable_raw_mode()?;
        ENTERED.store(true, Ordering::SeqCst);
        execute!(
            io::stdout(),
            Print(SAVE_TITLE),
            EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All),
            EnableMouseCapture
        )?;
        // The legacy Windows console has no bracketed paste.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        let (sender, events) = mpsc::channel(64);
        thread::Builder::new()
            .name("keys".into())
            .spawn(move || while event::read().is_ok_and(|event| sender.blocking_send(event).is_ok()) {})?;
        let terminal = Terminal::new(CrosstermBackend::new(Frames { pending: Vec::new(), colours: theme.colours }))?;
        let mut hangup_check = tokio::time::interval(CHECK_FOR_HANGUP);
        hangup_check.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        Ok(Self { terminal, events, hangup_check, shown: None })
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self { theme: Theme::detect(|name| std::env::var(name).ok()), open: None, title: String::new(), last_key: None }
    }
}

impl Screen {
    fn open(&mut self) -> Result<&mut Open> {
        let open = self.open.take().map_or_else(|| Open::enter(self.theme), Ok);
        Ok(self.open.insert(open.context("cannot use this terminal as a full screen; try --plain")?))
    }

    /// Writes nothing if nothing has changed.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<()> {
        let theme = self.theme;
        let open = self.open()?;
        let size = open.terminal.size().map_err(|_| Quit)?;
        let canvas = Canvas::paint(Rect::new(0, 0, size.width, size.height), theme, draw);
        if open.shown.as_ref() != Some(&canvas) {
            let drawn = open.terminal.draw(|frame| {
                // After a resize in between, the event for it brings the next frame.
                if frame.area() == canvas.buffer.area {
                    frame.buffer_mut().clone_from(&canvas.buffer);
                }
                canvas.cursor.inspect(|&position| frame.set_cursor_position(position));
            });
            drawn.map_err(|_| Quit)?;
            open.shown = Some(canvas);
        }
        Ok(())
    }

    /// Safe to cancel.
    pub async fn input(&mut self) -> Result<Input> {
        let open = self.open()?;
        loop {
            let event = tokio::select! {
                event = open.events.recv() => event.ok_or(Quit)?,
                _ = open.hangup_check.tick() => if io::stdin().is_terminal() { continue } else { return Err(Quit.into()) },
            };
            if matches!(event, Event::Resize(..)) {
                // The terminal may have lost its contents even if it ends at the same size.
                open.shown = None;
                open.terminal.resize(open.terminal.size().map_err(|_| Quit)?.into())?;
            }
            let input = keyboard::translate(event, |position| open.shown.as_ref()?.spot_at(position))?;
            // No disc is dropped unseen. Letters still work, so that one can quit.
            let is_blind = open.shown.as_ref().is_some_and(Canvas::is_too_small)
                && matches!(input, Some(Input::Key(Key::Enter | Key::Char(' ' | '1'..='7'))));
            if let Some(input) = input.filter(|_| !is_blind) {
                if let Input::Key(key) = input {
                    self.last_key = Some(key);
                }
                return Ok(input);
            }
        }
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
        restore();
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
                .enable_time()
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
