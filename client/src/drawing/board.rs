//! The board. Everything that colour says here, a shape says too.

use four_protocol::{COLUMNS, Cell, Column, Grid, Moves, Player, ROWS, Row, Value, Verdict};
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use super::geometry::below;
use super::shapes::{Disc, draw_shape};
use super::theme::{
    AIMED_BOARD, BOARD, CAUTION, DISCS, FAINT_DISCS, GLOW, GOOD, HOLE, Ink, LIGHT, MUTED, NEUTRAL, NOTE, PALE, colour,
    disc,
};
use crate::full_screen::Spot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Winning,
    /// An open offer to undo would remove it.
    Doomed,
    /// A hint or a review speaks of it.
    Noted,
    Last,
    /// Where a disc of this colour would land.
    Landing(Player),
    /// Where a disc of this colour will land, once the host has it.
    Sent(Player),
    /// A disc of the line that the coach plays out, counted from 1.
    Numbered(u8),
}

/// One cell, as it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub colour: Option<Player>,
    pub mark: Option<Mark>,
}

/// What a board shows: its discs, and the marks on and above them.
#[derive(Default)]
pub struct Picture {
    pub grid: Grid,
    /// Player 1 has the second colour.
    pub swapped: bool,
    /// The first mark of a cell counts.
    pub marks: Vec<(Cell, Mark)>,
    /// A disc of the grid that is still on its way, and where it is now.
    pub falling: Option<(Cell, Cell)>,
    /// The viewer's cursor.
    pub aim: Option<Column>,
    /// Where Player 1 and Player 2 aim, as seen by others.
    pub others_aims: [Option<Column>; 2],
    /// What a disc in each column is worth.
    pub values: [Option<Value>; COLUMNS],
    /// Columns that a hint or a review recommends.
    pub recommended: Vec<Column>,
}

impl Picture {
    /// Also gives the cell of each move.
    pub fn after(moves: &Moves, swapped: bool) -> (Self, Vec<Cell>) {
        let (grid, cells) = Grid::stack(moves);
        (Self { grid, swapped, ..Self::default() }, cells)
    }

    pub fn mark(&mut self, cells: impl IntoIterator<Item = Cell>, mark: Mark) {
        self.marks.extend(cells.into_iter().map(|cell| (cell, mark)));
    }

    /// Shows the cursor of `player`, and where their disc would land if it is their move.
    pub fn aim(&mut self, column: Column, player: Player, may_drop: bool) {
        self.aim = Some(column);
        if may_drop {
            self.mark(self.grid.landing(column), Mark::Landing(colour(player, self.swapped)));
        }
    }

    fn mark_of(&self, cell: Cell) -> Option<Mark> {
        self.marks.iter().find(|(marked, _)| *marked == cell).map(|&(_, mark)| mark)
    }

    fn look(&self, cell: Cell) -> Look {
        let (owner, mark) = match self.falling {
            Some((target, now)) if cell == now => (self.grid.at(target), None),
            Some((target, _)) if cell == target => (None, None),
            _ => (self.grid.at(cell), self.mark_of(cell)),
        };
        Look { colour: owner.map(|owner| colour(owner, self.swapped)), mark }
    }
}

pub fn draw_board(canvas: &mut Canvas, area: Rect, disc: &Disc, picture: &Picture) {
    let size = disc.size();
    canvas.buffer.set_style(area, canvas.theme.style(LIGHT, BOARD));
    for column in Column::all() {
        let strip = Rect { x: area.x + disc.rim + column.index() as u16 * disc.pitch, width: size.width, ..area };
        let paper = if picture.aim == Some(column) { AIMED_BOARD } else { BOARD };
        canvas.spots.push((Rect { width: disc.pitch, ..strip }, Spot::Column(column)));
        canvas.buffer.set_style(strip, canvas.theme.style(LIGHT, paper));
        draw_number(canvas, strip, picture, column);
        for row in Row::all() {
            let y = area.y + 1 + (ROWS - 1 - row.index()) as u16 * size.height;
            let place = Rect { y, height: size.height, ..strip };
            draw_cell(canvas, place, disc, picture.look(Cell { column, row }), paper);
            if picture.grid.landing(column) == Some(Cell { column, row })
                && let Some(value) = picture.values[column.index()]
            {
                draw_value(canvas, place, disc, value);
            }
        }
    }
}

/// Hollow arrows beside it show where others aim.
fn draw_number(canvas: &mut Canvas, strip: Rect, picture: &Picture, column: Column) {
    let theme = canvas.theme;
    let number = match picture.aim {
        _ if picture.recommended.contains(&column) => {
            Span::styled(format!("[{column}]"), theme.label(HOLE, GOOD)).bold()
        }
        Some(aimed) if aimed == column => Span::styled(format!(" {column} "), theme.label(LIGHT, AIMED_BOARD)).bold(),
        _ => Span::raw(format!(" {column} ")).fg(theme.colour(PALE)),
    };
    canvas.line(strip, Line::from(number).centered());
    let middle = strip.x + strip.width / 2;
    let reach = (strip.width / 2).min(2);
    for (player, x) in Player::all().zip([middle - reach, middle + reach]) {
        if picture.others_aims[player.index()] == Some(column) {
            let ink = DISCS[colour(player, picture.swapped).index()];
            canvas.put(x, strip.y, '▽', theme.style(ink, HOLE).bold());
        }
    }
}

/// What a disc in this hole would lead to, in as much detail as fits into the hole.
fn draw_value(canvas: &mut Canvas, place: Rect, disc: &Disc, value: Value) {
    let (sign, ink) = match value.verdict {
        Verdict::Win => ('+', GOOD),
        Verdict::Draw => ('=', NEUTRAL),
        Verdict::Loss => ('-', CAUTION),
    };
    let moves = value.moves.map(|moves| moves.to_string()).unwrap_or_default();
    let rows = match disc.size().height {
        1 => vec![format!(" {sign} ")],
        2..=4 => vec![format!("{:^3}", format!("{sign}{moves}"))],
        _ if moves.is_empty() => vec![value.to_string()],
        _ => vec![Value { moves: None, ..value }.to_string(), format!("in {moves}")],
    };
    let style = canvas.theme.style(ink, HOLE).bold().not_reversed();
    let first_row = below(place, centre_of(place).y - place.y);
    rows.into_iter().fold(first_row, |rest, text| canvas.line(rest, Line::from(Span::styled(text, style)).centered()));
}

fn centre_of(place: Rect) -> Position {
    Position::new(place.x + place.width / 2, place.y + (place.height - 1) / 2)
}

fn symbol_of(mark: Mark) -> Option<char> {
    match mark {
        Mark::Winning => Some('★'),
        Mark::Doomed => Some('×'),
        Mark::Last => Some('◆'),
        Mark::Landing(_) => Some('▼'),
        Mark::Sent(_) => Some('…'),
        Mark::Numbered(number) => char::from_digit(u32::from(number) % 10, 10),
        Mark::Noted => None,
    }
}

/// The colour behind a marked disc, and what stands beside it where there are no colours.
fn outline_of(mark: Option<Mark>) -> Option<(Ink, [char; 2])> {
    match mark? {
        Mark::Winning => Some((GLOW, ['[', ']'])),
        Mark::Doomed => Some((NOTE, ['×', '×'])),
        Mark::Noted => Some((NOTE, ['>', '<'])),
        Mark::Last | Mark::Landing(_) | Mark::Sent(_) | Mark::Numbered(_) => None,
    }
}

pub fn draw_cell(canvas: &mut Canvas, place: Rect, disc: &Disc, look: Look, paper: Ink) {
    let (theme, centre) = (canvas.theme, centre_of(place));
    let outline = outline_of(look.mark);
    if place.height == 1 {
        return draw_tiny_cell(canvas, centre, look, paper);
    }
    let paper = outline.map_or(paper, |(ink, _)| ink);
    let body = match (look.colour, look.mark) {
        (Some(colour), _) => DISCS[colour.index()],
        (None, Some(Mark::Sent(colour))) => FAINT_DISCS[colour.index()],
        (None, _) => HOLE,
    };
    if look.colour.is_some() || theme.has_colour() {
        draw_shape(canvas, centre, disc.shape, theme.style(body, paper));
    } else {
        canvas.put(centre.x, centre.y, '·', theme.style(LIGHT, paper));
    }
    let is_ring = look.colour == Some(Player::TWO);
    if is_ring {
        draw_shape(canvas, centre, disc.core, theme.label(HOLE, body));
    }
    if let Some(symbol) = look.mark.and_then(symbol_of) {
        let style = match (look.colour, look.mark) {
            (None, Some(Mark::Landing(colour))) => theme.style(DISCS[colour.index()], HOLE),
            (None, _) => theme.style(LIGHT, body),
            _ if is_ring && disc.has_open_core() => theme.style(LIGHT, HOLE),
            _ => theme.label(if is_ring { HOLE } else { LIGHT }, body),
        };
        canvas.put(centre.x, centre.y, symbol, style.bold());
    }
    if let Some((_, [left, right])) = outline
        && !theme.has_colour()
    {
        canvas.put(place.left(), centre.y, left, theme.style(LIGHT, HOLE).bold());
        canvas.put(place.right() - 1, centre.y, right, theme.style(LIGHT, HOLE).bold());
    }
}

/// A mark stands beside the disc, which has no room for one.
fn draw_tiny_cell(canvas: &mut Canvas, centre: Position, look: Look, paper: Ink) {
    let theme = canvas.theme;
    let (middle, ink) = match (look.colour, look.mark) {
        (Some(colour), Some(Mark::Winning)) => ('★', DISCS[colour.index()]),
        (Some(colour), _) => (disc(colour), DISCS[colour.index()]),
        (None, Some(Mark::Landing(colour))) => ('▼', DISCS[colour.index()]),
        (None, Some(Mark::Sent(colour))) => ('…', DISCS[colour.index()]),
        (None, _) => ('·', MUTED),
    };
    let (side_ink, [left, right]) = outline_of(look.mark).unwrap_or(match look.mark {
        Some(Mark::Last) => (LIGHT, ['(', ')']),
        Some(mark @ Mark::Numbered(_)) => (LIGHT, [' ', symbol_of(mark).unwrap_or(' ')]),
        _ => (LIGHT, [' ', ' ']),
    });
    // Red on blue is hard to read in a single character.
    let paper = if paper == BOARD { HOLE } else { paper };
    canvas.put(centre.x - 1, centre.y, left, theme.style(side_ink, paper).bold());
    canvas.put(centre.x, centre.y, middle, theme.style(ink, paper).bold());
    canvas.put(centre.x + 1, centre.y, right, theme.style(side_ink, paper).bold());
}
