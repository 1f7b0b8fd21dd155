//! Writes each frame of a full screen in one piece, and in colour codes that the terminal knows.

use std::io::{self, Write};

use crate::drawing::Colours;

pub struct Frames {
    pending: Vec<u8>,
    colours: Colours,
}

impl Frames {
    pub fn new(colours: Colours) -> Self {
        Self { pending: Vec::new(), colours }
    }
}

impl Write for Frames {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.write(bytes)
    }

    /// Never fails: ratatui would report that on a terminal that has gone, and panic. Reading notices it soon enough.
    fn flush(&mut self) -> io::Result<()> {
        let mut frame = std::mem::take(&mut self.pending);
        if self.colours == Colours::Sixteen {
            frame = with_basic_colours(&String::from_utf8_lossy(&frame)).into();
        }
        _ = io::stdout().write_all(&frame).and_then(|()| io::stdout().flush());
        Ok(())
    }
}

/// crossterm writes even the 16 basic colours as `38;5;N`, which a 16-colour terminal does not know.
fn with_basic_colours(output: &str) -> String {
    let mut parts = output.split("\x1b[");
    let mut rewritten = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let (parameters, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_digit() && c != ';').unwrap_or(part.len()));
        let parameters = if rest.starts_with('m') {
            classic(&parameters.split(';').collect::<Vec<_>>()).join(";")
        } else {
            parameters.into()
        };
        rewritten.extend(["\x1b[", &parameters, rest]);
    }
    rewritten
}

fn classic(parameters: &[&str]) -> Vec<String> {
    let (first, rest) = match parameters {
        [layer @ ("38" | "48"), "5", index, rest @ ..] if let Ok(index @ 0..16) = index.parse::<u8>() => {
            let base = if index < 8 { 30 } else { 90 } + if *layer == "48" { 10 } else { 0 };
            ((base + index % 8).to_string(), rest)
        }
        [other, rest @ ..] => (other.to_string(), rest),
        [] => return Vec::new(),
    };
    [vec![first], classic(rest)].concat()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_colours_change() {
        assert_eq!(
            super::with_basic_colours("a\x1b[38;5;9;48;5;4mb\x1b[38;5H\x1b[0m\x1b[?25l"),
            "a\x1b[91;44mb\x1b[38;5H\x1b[0m\x1b[?25l"
        );
    }
}
