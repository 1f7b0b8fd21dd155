//! The opening book: sorted 32-bit little-endian entries, searched where they lie.
//!
//! An entry is a number in base 3. Each column gives its discs from the bottom (1 for the mover's, 2 for the
//! other's), a 0 parts the columns, and the last digit is the verdict. Of two mirror images the smaller is kept.

use four_protocol::{Column, Verdict};
use four_rules::bits;

use crate::position::Position;

const VERDICTS: [Verdict; 3] = [Verdict::Loss, Verdict::Draw, Verdict::Win];

#[derive(Clone, Copy)]
pub struct Book<'a>(&'a [[u8; 4]]);

impl<'a> Book<'a> {
    /// Every position with up to this many discs is in the book, unless its score is evident.
    pub const COMPLETE_DISCS: i32 = 8;
    /// With more discs, an entry would not fit in 32 bits.
    pub const MAX_DISCS: i32 = 13;
    pub const EMPTY: Self = Self(&[]);
    pub const EMBEDDED: Self = Self::new(include_bytes!("../book/verdicts.bin"));

    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    pub fn verdict(self, position: Position) -> Option<Verdict> {
        if self.0.is_empty() {
            return None;
        }
        let code = code(position)?;
        let index = self.0.binary_search_by_key(&code, |&entry| u32::from_le_bytes(entry) / 3).ok()?;
        Some(VERDICTS[(u32::from_le_bytes(self.0[index]) % 3) as usize])
    }

    pub fn entries(self) -> impl Iterator<Item = u32> {
        self.0.iter().copied().map(u32::from_le_bytes)
    }

    /// `None` for a position with too many discs.
    pub fn entry(position: Position, verdict: Verdict) -> Option<u32> {
        Some(code(position)? * 3 + verdict as u32)
    }
}

fn code(position: Position) -> Option<u32> {
    let append = |code: u32, column: Column| {
        let (mut code, mut discs) = (code * 3, position.occupied & bits::column(column));
        while discs != 0 {
            let lowest = discs & discs.wrapping_neg();
            code = code * 3 + if position.mover & lowest != 0 { 1 } else { 2 };
            discs ^= lowest;
        }
        code
    };
    (position.discs() <= Book::MAX_DISCS)
        .then(|| Column::all().fold(0, append).min(Column::all().rev().fold(0, append)))
}
