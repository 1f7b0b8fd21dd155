//! The opening book: proven bounds on the scores of early positions, searched where they lie.
//!
//! It is a row of blocks, each with ten entries and their CRC-32. An entry is a position's code in four bytes, then its
//! lower and its upper bound in one each. Entries are sorted by code, and numbers are little-endian.

use std::collections::BTreeMap;

use four_protocol::Column;
use four_rules::bits;

use crate::bounds::Bounds;
use crate::position::Position;

const ENTRY_BYTES: usize = 6;
const ENTRIES_IN_A_BLOCK: usize = 10;
const BLOCK_BYTES: usize = ENTRIES_IN_A_BLOCK * ENTRY_BYTES + size_of::<u32>();

type Block = [u8; BLOCK_BYTES];

#[derive(Clone, Copy)]
pub struct Book<'a>(&'a [Block]);

impl<'a> Book<'a> {
    /// Every position with up to this many discs has its exact score in the book, unless that is evident.
    pub const COMPLETE_DISCS: i32 = 8;
    /// The search stops looking here: deeper positions are too many, and each too cheap, to be worth an entry.
    pub const MAX_DISCS: i32 = 13;
    pub const MAX_BYTES: usize = 4 << 20;
    pub const EMPTY: Self = Self(&[]);
    pub const EMBEDDED: Self = Self::new(include_bytes!("../book/scores.bin"));

    /// Any bytes will do. A block that is damaged or cut off tells nothing, and leaves its positions to the search.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    pub fn bounds(self, position: Position) -> Bounds {
        self.find(position).unwrap_or(Bounds::UNKNOWN)
    }

    fn find(self, position: Position) -> Option<Bounds> {
        if self.0.is_empty() {
            return None;
        }
        let wanted = Self::code(position)?;
        let later = self.0.partition_point(|block| entries(block).next().is_some_and(|(code, _)| code <= wanted));
        let block = self.0[..later].last()?;
        let (_, bounds) = entries(block).find(|&(code, _)| code == wanted)?;
        is_intact(block).then_some(bounds)
    }

    /// The bounds by code, from the blocks that are intact.
    pub fn entries(self) -> BTreeMap<u32, Bounds> {
        self.0.iter().filter(|block| is_intact(block)).flat_map(entries).collect()
    }

    /// The bytes of a book with these bounds by code.
    pub fn encode(entries: &BTreeMap<u32, Bounds>) -> Vec<u8> {
        let entries: Vec<_> = entries.iter().collect();
        let mut bytes = Vec::new();
        for block in entries.chunks(ENTRIES_IN_A_BLOCK) {
            let start = bytes.len();
            for index in 0..ENTRIES_IN_A_BLOCK {
                // The last entry is repeated to fill its block.
                let (code, bounds) = block[index.min(block.len() - 1)];
                bytes.extend(code.to_le_bytes());
                bytes.extend([bounds.lower as u8, bounds.upper as u8]);
            }
            bytes.extend(crc32fast::hash(&bytes[start..]).to_le_bytes());
        }
        bytes
    }

    /// A number in base 3: each column's discs from the bottom (1 for the mover's, 2 for the other's), and a 0 between
    /// columns. Of two mirror images the smaller counts. `None` for a position with too many discs.
    pub fn code(position: Position) -> Option<u32> {
        let append = |code: u32, column: Column| {
            let (mut code, mut discs) = (code * 3, position.occupied & bits::column(column));
            while discs != 0 {
                let lowest = discs & discs.wrapping_neg();
                code = code * 3 + if position.mover & lowest != 0 { 1 } else { 2 };
                discs ^= lowest;
            }
            code
        };
        (position.discs() <= Self::MAX_DISCS)
            .then(|| Column::all().fold(0, append).min(Column::all().rev().fold(0, append)))
    }
}

fn entries(block: &Block) -> impl Iterator<Item = (u32, Bounds)> {
    block.as_chunks::<ENTRY_BYTES>().0.iter().map(|&[code @ .., lower, upper]| {
        (u32::from_le_bytes(code), Bounds { lower: (lower as i8).into(), upper: (upper as i8).into() })
    })
}

fn is_intact(block: &Block) -> bool {
    let (entries, checksum) = block.split_at(ENTRIES_IN_A_BLOCK * ENTRY_BYTES);
    crc32fast::hash(entries).to_le_bytes() == checksum
}
