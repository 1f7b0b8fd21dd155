//! Round shapes from block characters: each character is the one that best fits its part of the circle.

use std::cmp::Ordering;

/// An 8x8 sample of one character cell, the top row in the lowest byte.
type Mask = u64;

const LOWER_BLOCKS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];
const LEFT_BLOCKS: [char; 7] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉'];
const EACH_ROW: Mask = 0x0101_0101_0101_0101;
const QUADRANTS: [(char, Mask); 4] =
    [('▘', 0x0f0f_0f0f), ('▝', 0xf0f0_f0f0), ('▖', 0x0f0f_0f0f << 32), ('▗', 0xf0f0_f0f0 << 32)];

#[derive(Clone, Copy)]
pub struct Patch {
    pub symbol: char,
    /// The shape is the character's background, not its ink.
    pub inverted: bool,
    /// What is not the shape here lies inside the ring rather than outside it.
    pub inside: bool,
}

/// The patch at `(x, y)` of a disc or ring that is centred in `width` by `height` characters.
pub fn patch(width: u16, height: u16, x: u16, y: u16, ring: bool) -> Patch {
    let outer = radius(height);
    let inner = if ring { outer * 0.47 } else { 0.0 };
    let (mut shape, mut hole): (Mask, Mask) = (0, 0);
    for sample in 0..64u16 {
        let across = f32::from(x) + (f32::from(sample % 8) + 0.5) / 8.0 - f32::from(width) / 2.0;
        let down = 2.0 * (f32::from(y) + (f32::from(sample / 8) + 0.5) / 8.0) - f32::from(height);
        let distance = (across * across + down * down).sqrt();
        shape |= Mask::from((inner..outer).contains(&distance)) << sample;
        hole |= Mask::from(distance < inner) << sample;
    }
    let outside = !(shape | hole);
    let inside = hole.count_ones() > outside.count_ones();
    // A character has two colours, so the lesser of hole and surroundings goes to the ring.
    let wanted = shape | if inside { outside } else { hole };
    let lower = (1..).zip(LOWER_BLOCKS).map(|(eighths, symbol)| (symbol, Mask::MAX << (64 - 8 * eighths)));
    let left = (1..).zip(LEFT_BLOCKS).map(|(eighths, symbol)| (symbol, EACH_ROW * ((1 << eighths) - 1)));
    let glyphs = [(' ', 0), ('█', Mask::MAX)].into_iter().chain(lower).chain(left).chain(QUADRANTS);
    let candidates = glyphs
        .clone()
        .map(|(symbol, mask)| (symbol, false, mask))
        .chain(glyphs.map(|(symbol, mask)| (symbol, true, !mask)));
    let (symbol, inverted, _) =
        candidates.min_by_key(|&(_, _, mask)| (mask ^ wanted).count_ones()).unwrap_or((' ', false, 0));
    Patch { symbol, inverted, inside }
}

/// The same in ASCII: an outline, which a disc fills with `X`.
pub fn line_art(width: u16, height: u16, x: u16, y: u16, ring: bool) -> char {
    let down = 2 * i32::from(y) + 1 - i32::from(height);
    let across = i32::from(x) - i32::from(width / 2);
    let reach = (radius(height).powi(2) - (down * down) as f32).max(0.0).sqrt() as i32;
    match (across.abs().cmp(&reach), ring) {
        (Ordering::Greater, _) => ' ',
        (Ordering::Equal, _) if down == 0 => [')', '('][usize::from(across < 0)],
        (Ordering::Equal, _) => ['\\', '/'][usize::from(across * down > 0)],
        (Ordering::Less, false) => 'X',
        (Ordering::Less, true) if y == 0 => '-',
        (Ordering::Less, true) if y == height - 1 => '_',
        (Ordering::Less, true) => [' ', 'O'][usize::from(across == 0 && down.abs() <= 1)],
    }
}

/// In character widths; a character is twice as high as it is wide.
fn radius(height: u16) -> f32 {
    f32::from(height) - 0.38
}
