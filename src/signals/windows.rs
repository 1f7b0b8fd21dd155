//! How Windows asks a process to stop: Ctrl-C, Ctrl-Break, closing its console, logging off, or shutting down.
//!
//! A console program that loads user32.dll, as this one does to read keys, gets no console signal for the last two. The
//! documentation of `SetConsoleCtrlHandler` prescribes a hidden window in their place.

#![allow(unsafe_code, reason = "a window needs the Windows API")]

use std::ptr::{null, null_mut};
use std::{io, thread};

use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlLogoff, CtrlShutdown};
use tokio::sync::Notify;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, RegisterClassW, WM_CLOSE, WM_ENDSESSION,
    WNDCLASSW,
};
use windows_sys::w;

static ENDING: Notify = Notify::const_new();

/// Windows ends the process when the handler of one of the last three returns. While these exist, tokio's does not.
pub struct StopSignals {
    interrupt: CtrlC,
    ctrl_break: CtrlBreak,
    close: CtrlClose,
    logoff: CtrlLogoff,
    shutdown: CtrlShutdown,
}

impl StopSignals {
    pub fn listen() -> io::Result<Self> {
        thread::Builder::new().name("session".into()).spawn(run_hidden_window)?;
        Ok(Self {
            interrupt: windows::ctrl_c()?,
            ctrl_break: windows::ctrl_break()?,
            close: windows::ctrl_close()?,
            logoff: windows::ctrl_logoff()?,
            shutdown: windows::ctrl_shutdown()?,
        })
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.ctrl_break.recv() => {}
            _ = self.close.recv() => {}
            _ = self.logoff.recv() => {}
            _ = self.shutdown.recv() => {}
            () = ENDING.notified() => {}
        }
    }
}

fn run_hidden_window() {
    let name = w!("Four in a Row");
    let class = WNDCLASSW { lpfnWndProc: Some(on_message), lpszClassName: name, ..Default::default() };
    // SAFETY: `name` is a static string with a terminating zero, and each of the other pointers may be null.
    let window = unsafe {
        RegisterClassW(&class);
        CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, null_mut(), null_mut(), null_mut(), null())
    };
    if window.is_null() {
        tracing::debug!("logging off will not be a clean stop: {}", io::Error::last_os_error());
        return;
    }
    let mut message = MSG::default();
    // SAFETY: `message` outlives both calls, and is dispatched only when it has been filled in.
    unsafe {
        while GetMessageW(&mut message, null_mut(), 0, 0) > 0 {
            DispatchMessageW(&message);
        }
    }
}

unsafe extern "system" fn on_message(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    let session_ends = message == WM_ENDSESSION && wparam != 0;
    // `taskkill` without /F sends WM_CLOSE.
    if session_ends || message == WM_CLOSE {
        ENDING.notify_one();
        // Windows may end the process as soon as this returns, so it waits for the process to end by itself.
        loop {
            thread::park();
        }
    }
    // SAFETY: these are the arguments that Windows has just passed in.
    unsafe { DefWindowProcW(window, message, wparam, lparam) }
}
