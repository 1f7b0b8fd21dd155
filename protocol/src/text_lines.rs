//! The lines of a file as any editor may have saved it, each in a bounded amount of memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::mem::take;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

const DECODED_BYTES: usize = 8192;

/// Without its indentation and its ending.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct TextLine {
    pub text: String,
    /// The gravest, if it has several.
    pub flaw: Option<LineFlaw>,
}

/// Why a line's text is not what its writer meant. The gravest is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum LineFlaw {
    /// The text has U+FFFD in place of the bad bytes.
    #[error("the text is not UTF-8; save it as UTF-8")]
    NotUtf8,
    /// The text is the start of the line.
    #[error("the line is longer than {0} bytes")]
    TooLong(usize),
    #[error("zero bytes show that this is UTF-16 without a byte order mark, or no text; save it as UTF-8")]
    ZeroBytes,
}

impl TextLine {
    /// The text of a line that has no flaw, trimmed.
    pub fn sound_text(&self) -> Result<&str, LineFlaw> {
        match self.flaw {
            Some(flaw) => Err(flaw),
            None => Ok(self.text.trim()),
        }
    }

    fn note(&mut self, flaw: LineFlaw) {
        self.flaw = self.flaw.max(Some(flaw));
    }

    /// Says whether it fitted. White space before and after the text needs no room.
    fn push(&mut self, piece: &str, longest: usize) -> bool {
        if piece.contains('\0') {
            self.note(LineFlaw::ZeroBytes);
        }
        let piece = if self.text.is_empty() { piece.trim_ascii_start() } else { piece };
        let (kept, excess) = piece.split_at(piece.floor_char_boundary(longest - self.text.len()));
        self.text.push_str(kept);
        let fits = excess.trim_ascii().is_empty();
        if !fits {
            self.note(LineFlaw::TooLong(longest));
        }
        fits
    }
}

/// Reads UTF-8, or UTF-16 with a byte order mark. A line ends in LF, CRLF or CR.
pub struct TextLines<R> {
    input: BufReader<R>,
    /// Not `encoding_rs_io`, which waits for three bytes while whoever has sent `4\n` waits for an answer.
    decoder: Decoder,
    decoded: String,
    /// How much of `decoded` has been passed on.
    position: usize,
    /// The last character of `decoded` stands for bad bytes.
    ends_badly: bool,
    has_ended: bool,
    after_return: bool,
    in_long_line: bool,
    longest: usize,
}

impl<R: Read> TextLines<R> {
    /// A line of more than `longest` bytes is returned at once, and its rest is skipped.
    pub fn new(input: R, longest: usize) -> Self {
        Self {
            input: BufReader::new(input),
            decoder: UTF_8.new_decoder(),
            decoded: String::with_capacity(DECODED_BYTES),
            position: 0,
            ends_badly: false,
            has_ended: false,
            after_return: false,
            in_long_line: false,
            longest,
        }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let bytes = match self.input.fill_buf() {
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(()),
            filled => filled?,
        };
        self.decoded.clear();
        self.position = 0;
        let is_last = bytes.is_empty();
        let (result, used) = self.decoder.decode_to_string_without_replacement(bytes, &mut self.decoded, is_last);
        self.input.consume(used);
        self.has_ended = is_last && result == DecoderResult::InputEmpty;
        self.ends_badly = matches!(result, DecoderResult::Malformed(..));
        if self.ends_badly {
            self.decoded.push(char::REPLACEMENT_CHARACTER);
        }
        Ok(())
    }

    fn next_line(&mut self) -> io::Result<Option<TextLine>> {
        let mut line = TextLine::default();
        loop {
            let rest = &self.decoded[self.position..];
            if rest.is_empty() {
                if self.has_ended {
                    return Ok(if line.text.is_empty() { None } else { Some(line) });
                }
                self.decode_more()?;
                continue;
            }
            if take(&mut self.after_return) && rest.starts_with('\n') {
                self.position += 1;
                continue;
            }
            let ending = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (piece, after) = rest.split_at(ending.unwrap_or(rest.len()));
            self.position += piece.len() + usize::from(ending.is_some());
            self.after_return = after.starts_with('\r');
            if self.in_long_line {
                self.in_long_line = ending.is_none();
                continue;
            }
            if self.ends_badly && ending.is_none() {
                line.note(LineFlaw::NotUtf8);
            }
            if !line.push(piece, self.longest) || ending.is_some() {
                self.in_long_line = ending.is_none();
                return Ok(Some(line));
            }
        }
    }
}

impl<R: Read> Iterator for TextLines<R> {
    type Item = io::Result<TextLine>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_line().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::LineFlaw::*;
    use super::*;

    /// Each line's text or flaw, which must be the same wherever the input is cut into two reads.
    #[track_caller]
    fn assert_reads(bytes: &[u8], wanted: &[Result<&str, LineFlaw>]) {
        for cut in 0..=bytes.len() {
            let lines: Vec<_> = TextLines::new(bytes[..cut].chain(&bytes[cut..]), 8).map(Result::unwrap).collect();
            assert_eq!(lines.iter().map(TextLine::sound_text).collect::<Vec<_>>(), wanted, "{bytes:?} cut at {cut}");
        }
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn lines_are_the_same_in_any_encoding_and_with_any_ending() {
        let marked = "\u{feff}4\r\n\r\nZoë\r\n";
        let in_utf16 = [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| utf16(marked, bytes));
        for bytes in ["4\n\nZoë\n", "4\r\rZoë", marked].map(Vec::from).into_iter().chain(in_utf16) {
            assert_reads(&bytes, &[Ok("4"), Ok(""), Ok("Zoë")]);
        }
    }

    #[test]
    fn a_flaw_belongs_to_its_own_line() {
        assert_reads(b"a\n\xebb\n\xef\xbf\xbd\nc\xc3", &[Ok("a"), Err(NotUtf8), Ok("\u{fffd}"), Err(NotUtf8)]);
        assert_reads("1234567ë90\r\n         12345678     \n".as_bytes(), &[Err(TooLong(8)), Ok("12345678")]);
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_reads(&utf16("Zoë and Bob", bytes), &[Err(ZeroBytes)]);
        }
    }

    #[test]
    fn a_line_is_given_without_waiting_for_more_input() {
        struct Silence;
        impl Read for Silence {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("this would wait");
            }
        }
        for (sent, text) in [("4\n", "4"), ("4\r", "4"), ("123456789", "12345678")] {
            assert_eq!(TextLines::new(sent.as_bytes().chain(Silence), 8).next().unwrap().unwrap().text, text);
        }
    }
}
