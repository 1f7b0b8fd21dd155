//! The rows under a board: the one thing that matters most, a remark, and the keys.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use super::geometry::{below, centred, cut_to, split_bottom, width_of, wrap, wrap_after};
use super::layout::FOOTER_ROWS;
use super::theme::{BAD, CAUTION, HOLE, Ink, LIGHT};
use crate::full_screen::KeyHint;

const BEFORE_ANSWERS: u16 = 4;

#[derive(Clone, Default)]
pub struct Banner {
    pub text: String,
    /// The colour behind the text.
    pub paper: Option<Ink>,
    /// A band across the whole footer, with these keys in place of the usual ones.
    pub answers: Option<Vec<KeyHint>>,
}

impl Banner {
    pub fn new(text: impl Into<String>, paper: Option<Ink>) -> Self {
        Self { text: text.into(), paper, answers: None }
    }

    pub fn loud(text: impl Into<String>, paper: Ink, answers: Vec<KeyHint>) -> Self {
        Self { text: text.into(), paper: Some(paper), answers: Some(answers) }
    }

    /// The rows that it needs to be whole, with a row of keys.
    pub fn rows(&self, width: u16) -> u16 {
        wrap(&self.text, width.saturating_sub(2)).len() as u16 + 1
    }

    fn style(&self, canvas: &Canvas) -> Style {
        self.paper.map_or(Style::new(), |paper| canvas.theme.label(if paper == BAD { LIGHT } else { HOLE }, paper))
    }
}

/// The remark follows the banner. If it is long, the keys make way for it.
pub fn draw_footer(canvas: &mut Canvas, area: Rect, banner: &Banner, remark: &str, keys: &[KeyHint]) {
    canvas.clear(area);
    if let Some(answers) = &banner.answers {
        return draw_band(canvas, area, banner, remark, answers);
    }
    let style = banner.style(canvas).bold();
    let padding = if banner.paper.is_some() { " " } else { "" };
    let parts = wrap(&banner.text, area.width.saturating_sub(2));
    let mut lines: Vec<Line> =
        parts.iter().map(|part| Span::styled(format!("{padding}{part}{padding}"), style).into()).collect();
    if let Some(last) = lines.last_mut() {
        let beside = wrap_after(last.width() as u16 + 2, remark, area.width);
        // It starts beside the banner only where that saves a row.
        let under = wrap_after(area.width, remark, area.width);
        let mut parts = if beside.len() < under.len() || remark.is_empty() { beside } else { under }.into_iter();
        last.extend(parts.next().filter(|part| !part.is_empty()).map(|part| Span::raw(format!("  {part}"))));
        lines.extend(parts.map(Line::from));
    }
    let mut rest = area;
    if usize::from(area.height) > lines.len() && !keys.is_empty() {
        let last_row;
        (rest, last_row) = split_bottom(area, 1);
        canvas.keys(last_row, keys);
    }
    rest = below(rest, u16::from(usize::from(rest.height) > lines.len()));
    if lines.len() > rest.height.into()
        && let Some(last) = usize::from(rest.height).checked_sub(1)
    {
        lines[last].push_span(" ...");
    }
    lines.into_iter().fold(rest, |rest, line| canvas.line(rest, line));
}

fn draw_band(canvas: &mut Canvas, area: Rect, banner: &Banner, remark: &str, answers: &[KeyHint]) {
    let inside = area.inner(Margin::new(1, 0));
    let text = wrap(&banner.text, inside.width);
    let keys_width = canvas.keys_width(answers);
    let one_row_width = width_of(&banner.text).saturating_add(BEFORE_ANSWERS + keys_width);
    let has_key_row = !answers.is_empty() && one_row_width > inside.width;
    let needed = text.len() as u16 + u16::from(has_key_row);
    let mut remarks = if remark.is_empty() { Vec::new() } else { wrap(remark, inside.width) };
    cut_to(&mut remarks, area.height.saturating_sub(needed));
    let rows = needed + remarks.len() as u16;
    // The free row under the board comes first, and then one above and below the text.
    let room = below(area, u16::from(area.height > rows));
    let band = Rect { height: if room.height >= rows + 2 { rows + 2 } else { rows.min(room.height) }, ..room };
    canvas.buffer.set_style(band, banner.style(canvas));

    let mut rest = centred(band, inside.width, rows);
    if has_key_row || answers.is_empty() {
        rest = text.into_iter().fold(rest, |rest, line| canvas.line(rest, Line::from(line.bold()).centered()));
        canvas.answers(centred(Rect { height: 1, ..rest }, keys_width, 1), answers);
        rest = below(rest, has_key_row.into());
    } else {
        let row = centred(Rect { height: 1, ..rest }, one_row_width, 1);
        canvas.line(row, banner.text.as_str().bold());
        canvas.answers(Rect { x: row.right() - keys_width, width: keys_width, ..row }, answers);
        rest = below(rest, 1);
    }
    remarks.into_iter().fold(rest, |rest, line| canvas.line(rest, Line::from(line).centered()));
}

pub fn draw_suspend_question(canvas: &mut Canvas) {
    let text = "Suspend the host? Your guests cannot play until you bring it back with fg.";
    let question = Banner::loud(text, CAUTION, vec![("y", "suspend"), ("n", "no")]);
    let area = canvas.area().inner(Margin::new(1, 0));
    canvas.spots.clear();
    draw_footer(canvas, split_bottom(area, question.rows(area.width).max(FOOTER_ROWS + 1)).1, &question, "", &[]);
}
