//! Takes the terminal for a full screen, and gives it back on every way out.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, panic, thread};

use crossterm::event::{
    DisableBracketedPaste, DisableFocusChange, DisableMouseCapture, EnableBracketedPaste, EnableFocusChange,
    EnableMouseCapture,
};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

const SAVE_TITLE: &str = "\x1b[22;0t";
const RESTORE_TITLE: &str = "\x1b[23;0t";

static ENTERED: AtomicBool = AtomicBool::new(false);
static WANTS_MOUSE: AtomicBool = AtomicBool::new(true);

pub fn enter() -> io::Result<()> {
    restore_before_a_panic();
    // The theme honours NO_COLOR itself, except in a QR code, which crossterm would leave blank.
    crossterm::style::force_color_output(true);
    terminal::enable_raw_mode()?;
    ENTERED.store(true, Ordering::SeqCst);
    execute!(io::stdout(), Print(SAVE_TITLE), EnterAlternateScreen, Clear(ClearType::All))?;
    if WANTS_MOUSE.load(Ordering::SeqCst) {
        switch_mouse(true)?;
    }
    // The legacy Windows console has no bracketed paste.
    _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

pub fn restore() {
    // Waits for `while_restored` on another thread, which would otherwise enter again after this.
    let _output = io::stdout().lock();
    if !ENTERED.swap(false, Ordering::SeqCst) {
        return;
    }
    _ = switch_mouse(false);
    _ = execute!(io::stdout(), DisableBracketedPaste);
    _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show, Print(RESTORE_TITLE));
    _ = terminal::disable_raw_mode();
}

/// For now, and for every later [`enter`].
pub fn want_mouse(is_wanted: bool) {
    if WANTS_MOUSE.swap(is_wanted, Ordering::SeqCst) != is_wanted && ENTERED.load(Ordering::SeqCst) {
        _ = switch_mouse(is_wanted);
    }
}

fn switch_mouse(is_on: bool) -> io::Result<()> {
    if is_on {
        execute!(io::stdout(), EnableMouseCapture, EnableFocusChange)
    } else {
        execute!(io::stdout(), DisableFocusChange, DisableMouseCapture)
    }
}

/// Gives the terminal back for as long as `absence` takes. No other thread can draw meanwhile.
#[cfg(unix)]
pub fn while_restored(absence: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let _output = io::stdout().lock();
    let was_entered = ENTERED.load(Ordering::SeqCst);
    restore();
    absence()?;
    if was_entered { enter() } else { Ok(()) }
}

fn restore_before_a_panic() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        let drawing = thread::current().id();
        panic::set_hook(Box::new(move |info| {
            // Only this thread's panic ends the program.
            if thread::current().id() == drawing {
                restore();
            }
            report(info);
        }));
    });
}
