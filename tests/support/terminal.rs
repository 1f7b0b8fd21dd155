//! A client on a pseudo-terminal, and the screen that a terminal would show for it.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{FOUR, eventually, needs_unix};

const BOARD_WIDTH: u16 = 51;

pub struct Terminal {
    process: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    shown: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    clicks: usize,
    /// When each piece of output arrived.
    pub arrivals: mpsc::Receiver<Instant>,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

impl Terminal {
    /// 80x24, in 256 colours and UTF-8.
    pub fn start(data: &Path, arguments: &[&str]) -> Self {
        Self::start_with(&[], data, arguments)
    }

    /// `prefix` follows `env`: variables, and then any command that runs `four`.
    pub fn start_with(prefix: &[&str], data: &Path, arguments: &[&str]) -> Self {
        Self::start_program(prefix, FOUR, data, arguments)
    }

    /// The same for another build of `four`.
    pub fn start_program(prefix: &[&str], program: &str, data: &Path, arguments: &[&str]) -> Self {
        needs_unix("a pseudo-terminal");
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut command = CommandBuilder::new("env");
        command.args([
            "-u",
            "NO_COLOR",
            "-u",
            "COLORTERM",
            "-u",
            "RUST_LOG",
            "TERM=xterm-256color",
            "LC_ALL=C.UTF-8",
            "USER=ann",
        ]);
        command.args(prefix.iter().chain([&program]).chain(arguments));
        command.env("FOUR_DATA", data);
        let process = pair.slave.spawn_command(command).unwrap();
        let shown = Arc::new(Mutex::new((vt100::Parser::new(24, 80, 0), Vec::new())));
        let (mut output, screen) = (pair.master.try_clone_reader().unwrap(), shown.clone());
        let (arrived, arrivals) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = vec![0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                _ = arrived.send(Instant::now());
                let (parser, raw) = &mut *screen.lock().unwrap();
                parser.process(&bytes[..length]);
                raw.extend(&bytes[..length]);
            }
        });
        Self { process, keyboard: pair.master.take_writer().unwrap(), master: pair.master, shown, clicks: 0, arrivals }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// At 80x24. Each click is at another height than the one before, so that two are no double click.
    pub fn click_column(&mut self, column: u16) -> &mut Self {
        self.clicks += 1;
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column * 7 - 2, [2, 13][self.clicks % 2]))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.shown.lock().unwrap().0.screen_mut().set_size(rows, columns);
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub fn screen(&self) -> vt100::Screen {
        self.shown.lock().unwrap().0.screen().clone()
    }

    /// With each run of white space as one space.
    pub fn text(&self) -> String {
        let screen = self.screen();
        screen.rows(0, screen.size().1).collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The same for what stands beside the board at 80x24.
    pub fn panel(&self) -> String {
        self.words_from(BOARD_WIDTH)
    }

    /// Without frames, discs and QR codes.
    fn words_from(&self, column: u16) -> String {
        let screen = self.screen();
        let rows = screen.rows(column, screen.size().1).collect::<Vec<_>>().join(" ");
        let is_drawing = |symbol| ('─'..='▟').contains(&symbol);
        rows.replace(is_drawing, " ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn shows(&self, text: &str) -> bool {
        [self.text(), self.panel(), self.words_from(0)].iter().any(|shown| shown.contains(text))
    }

    /// Everything that the program has written, escape codes included.
    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.shown.lock().unwrap().1).into()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, wanted: impl Fn(&Self) -> bool) -> &mut Self {
        assert!(
            eventually(|| wanted(self).then_some(())).is_some(),
            "never saw {what} in:\n{}",
            self.screen().contents()
        );
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?}"), |terminal| terminal.shows(text))
    }

    pub fn pid(&self) -> u32 {
        self.process.process_id().unwrap()
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        let status = eventually(|| self.process.try_wait().unwrap());
        status.unwrap_or_else(|| panic!("still running:\n{}", self.screen().contents())).exit_code()
    }
}

impl Drop for Terminal {
    /// As `kill -9`.
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            super::signal(self.pid(), super::Signal::KILL);
            _ = self.process.wait();
        }
    }
}
