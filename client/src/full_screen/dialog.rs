//! A question: rows to choose from, or a line to type.

use four_protocol::{Cell, Moves};

use super::entry::Entry;
use super::input::{Input, Key, KeyHint, Spot};
use crate::text::help::{NOTHING_BEHIND, NOTHING_CHOSEN, WHICH_IN_FIELD, WHICH_IN_MENU};

const PAGE: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Chooses the row at once.
    pub key: Option<char>,
    pub label: String,
    pub detail: String,
    /// More about it, for a full screen while it is selected.
    pub about: &'static str,
    /// It is of no use now, and choosing it says why.
    pub is_faint: bool,
    pub past: Option<Box<PastRow>>,
}

/// A round, for a full screen to show in a table and on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PastRow {
    /// The date, the opponent and the result.
    pub cells: [String; 3],
    pub moves: Moves,
    pub winning: Vec<Cell>,
}

impl Row {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { key: None, label: label.into(), detail: detail.into(), about: "", is_faint: false, past: None }
    }

    pub fn with_key(self, key: char) -> Self {
        Self { key: Some(key), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Dialog {
    pub title: String,
    pub text: Vec<String>,
    pub rows: Vec<Row>,
    /// Past the last row while none is selected.
    pub selected: usize,
    /// What has been typed, where the dialog takes text.
    pub entry: Option<Entry>,
    /// What was wrong with the last answer.
    pub problem: Option<String>,
    /// About the last key, until the next.
    pub advice: Option<&'static str>,
    /// Nothing lies behind it, so Esc does nothing: it never quits.
    pub is_outermost: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Row(usize),
    Text(String),
    Back,
    Quit,
}

impl Dialog {
    pub fn menu(title: impl Into<String>, rows: Vec<Row>) -> Self {
        Self { title: title.into(), rows, ..Self::default() }
    }

    pub fn prompt(title: impl Into<String>, text: impl Into<String>, entry: impl Into<String>) -> Self {
        Self { title: title.into(), text: vec![text.into()], entry: Some(Entry::new(entry)), ..Self::default() }
    }

    /// The selection stays on its row, or ends with it, so that Enter does not hit one that has just moved there.
    pub fn set_rows(&mut self, rows: Vec<Row>) {
        if !self.rows.is_empty() {
            let label = self.rows.get(self.selected).map(|row| &row.label);
            self.selected = rows.iter().position(|row| Some(&row.label) == label).unwrap_or(rows.len());
        }
        self.rows = rows;
    }

    pub fn keys(&self) -> Vec<KeyHint> {
        let mut keys = match self.entry {
            Some(_) => vec![("Enter", "done")],
            None if self.rows.is_empty() => Vec::new(),
            None => vec![("Up/Down", "move"), ("Enter", "choose")],
        };
        keys.extend((!self.is_outermost).then_some(("Esc", "back")));
        keys.push(if self.entry.is_some() { ("Ctrl-C", "quit") } else { ("q", "quit") });
        keys
    }

    pub fn input(&mut self, input: Input) -> Option<Answer> {
        let input = input.unclicked();
        if matches!(input, Input::Key(_)) {
            self.advice = None;
        }
        match (input, &mut self.entry) {
            (Input::Key(Key::Esc), _) if self.is_outermost => self.advice = Some(NOTHING_BEHIND),
            (Input::Key(Key::Esc), _) => return Some(Answer::Back),
            (Input::Key(Key::Enter), Some(entry)) => return Some(Answer::Text(entry.text().trim().into())),
            (Input::Key(key), Some(entry)) => self.advice = (!entry.key(key)).then_some(WHICH_IN_FIELD),
            (Input::Paste(pasted), Some(entry)) => entry.insert(pasted.trim()),
            (Input::ClearEntry, Some(entry)) => *entry = Entry::default(),
            (Input::Key(key) | Input::Wheel(key), None) => return self.menu_key(key),
            (Input::Paste(_) | Input::ClearEntry, None) => self.advice = Some(WHICH_IN_MENU),
            (Input::Click(Spot::Row(row)), None) if row < self.rows.len() => return Some(Answer::Row(row)),
            (Input::Hover(Spot::Row(row)), None) if row < self.rows.len() => self.selected = row,
            _ => {}
        }
        None
    }

    fn menu_key(&mut self, key: Key) -> Option<Answer> {
        let last = self.rows.len().saturating_sub(1);
        let row_of = |typed: char| self.rows.iter().position(|row| row.key == Some(typed));
        match key {
            Key::Enter | Key::Char(' ') if self.selected < self.rows.len() => return Some(Answer::Row(self.selected)),
            Key::Enter | Key::Char(' ') => self.advice = Some(NOTHING_CHOSEN),
            Key::Char(typed) if let Some(row) = row_of(typed).or_else(|| row_of(typed.to_ascii_lowercase())) => {
                return Some(Answer::Row(row));
            }
            Key::Char('q' | 'Q') => return Some(Answer::Quit),
            Key::Up | Key::BackTab => self.selected = self.selected.checked_sub(1).unwrap_or(last).min(last),
            Key::Down | Key::Tab => self.selected = if self.selected >= last { 0 } else { self.selected + 1 },
            Key::PageUp => self.selected = self.selected.min(last).saturating_sub(PAGE),
            Key::PageDown => self.selected = last.min(self.selected.saturating_add(PAGE)),
            Key::Home => self.selected = 0,
            Key::End => self.selected = last,
            _ => self.advice = Some(WHICH_IN_MENU),
        }
        None
    }
}
