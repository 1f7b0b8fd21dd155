//! Discs and other small pictures, each in one flat colour.
//!
//! In a shape `#` is a full character, and a digit is so many eighths from the top. Both are drawn with the two colours
//! exchanged, because only a background fills a character without hairlines.

use four_protocol::{COLUMNS, ROWS};
use ratatui::layout::{Position, Size};
use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use super::theme::{Glyphs, Theme};

pub type Shape = &'static [&'static str];

pub struct Disc {
    pub shape: Shape,
    /// The hole in the middle that tells the second colour from the first.
    pub core: Shape,
    /// From one column to the next.
    pub pitch: u16,
    /// Of the board, left and right of its discs.
    pub rim: u16,
}

#[rustfmt::skip]
const LARGE: Disc = Disc {
    shape: &[
        "  ▂▅▆▆▆▅▂  ",
        " ▆#######▆ ",
        "▐#########▌",
        " 6#######6 ",
        "  2566652  ",
    ],
    core: &[
        " ▂▃▂ ",
        "▐###▌",
        " 232 ",
    ],
    pitch: 11,
    rim: 1,
};
#[rustfmt::skip]
const USUAL: Disc = Disc {
    shape: &[
        " ▄▆▆▆▄ ",
        "▐#####▌",
        " 46664 ",
    ],
    core: &["●"],
    pitch: 7,
    rim: 1,
};
/// For fonts without the eighth blocks, and without colour.
#[rustfmt::skip]
const IN_HALVES: Disc = Disc {
    shape: &[
        "  ▄▄▄  ",
        " ##### ",
        "  444  ",
    ],
    core: &["#"],
    pitch: 7,
    rim: 1,
};
#[rustfmt::skip]
const IN_SPACES: Disc = Disc {
    shape: &[
        " ##### ",
        " ##### ",
        "       ",
    ],
    core: &["(O)"],
    pitch: 7,
    rim: 1,
};
#[rustfmt::skip]
const SMALL: Disc = Disc {
    shape: &[
        "▗▇#▇▖",
        "▝565▘",
    ],
    core: &["▃"],
    pitch: 5,
    rim: 0,
};
/// Three characters cannot be round, so this is only for where the others do not fit.
#[rustfmt::skip]
const NARROW: Disc = Disc {
    shape: &[
        "▇#▇",
        "343",
    ],
    core: &["▄"],
    pitch: 4,
    rim: 1,
};
/// Its disc is a single character.
const TINY: Disc = Disc { shape: &["   "], core: &[], pitch: 3, rim: 1 };

#[rustfmt::skip]
pub const CUP: Shape = &[
    "▄▄#######▄▄",
    "# ####### #",
    " 44#####44 ",
    "    4#4    ",
    "   ▄###▄   ",
];

impl Disc {
    /// Those that the terminal can show, the largest first.
    pub fn all(theme: Theme) -> &'static [Self] {
        match theme.glyphs {
            Glyphs::Full if theme.has_colour() => &[LARGE, USUAL, SMALL, NARROW, TINY],
            Glyphs::Full | Glyphs::Basic => &[IN_HALVES, TINY],
            Glyphs::Ascii => &[IN_SPACES, TINY],
        }
    }

    pub fn largest_within(theme: Theme, room: Size) -> &'static Self {
        let fits = |disc: &&Self| disc.board_size().width <= room.width && disc.board_size().height <= room.height;
        Self::all(theme).iter().find(fits).unwrap_or(&TINY)
    }

    pub fn size(&self) -> Size {
        size_of(self.shape)
    }

    /// With the row of column numbers.
    pub fn board_size(&self) -> Size {
        let Size { width, height } = self.size();
        Size::new((COLUMNS as u16 - 1) * self.pitch + width + 2 * self.rim, 1 + ROWS as u16 * height)
    }

    /// Whether a mark lies inside the core, and not in place of it.
    pub fn has_open_core(&self) -> bool {
        self.core.iter().any(|row| row.contains('#'))
    }
}

pub fn size_of(shape: Shape) -> Size {
    Size::new(shape.first().map_or(0, |row| row.chars().count() as u16), shape.len() as u16)
}

/// The shape gets the foreground of `style`. In an even number of rows, `centre` is the upper of the middle two.
pub fn draw_shape(canvas: &mut Canvas, centre: Position, shape: Shape, style: Style) {
    const REST_OF_EIGHTHS: [char; 7] = ['▇', '▆', '▅', '▄', '▃', '▂', '▁'];
    let size = size_of(shape);
    let exchanged = Style { add_modifier: style.add_modifier ^ Modifier::REVERSED, ..style };
    // The Linux console has no bright backgrounds.
    let is_basic = canvas.theme.glyphs == Glyphs::Basic;
    for (y, row) in (centre.y - size.height.saturating_sub(1) / 2..).zip(shape) {
        for (x, part) in (centre.x - size.width / 2..).zip(row.chars()) {
            let (symbol, style) = match part {
                '#' if is_basic => ('█', style),
                '4' if is_basic => ('▀', style),
                '#' => (' ', exchanged),
                '1'..='7' => (REST_OF_EIGHTHS[part as usize - '1' as usize], exchanged),
                _ => (part, style),
            };
            canvas.put(x, y, symbol, style);
        }
    }
}
