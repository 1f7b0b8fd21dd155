//! A question: rows to choose from, or a line to type.

use four_protocol::Text;

use super::{Input, Key, KeyHint, Spot};

const LONGEST_ENTRY: usize = 300;
const PAGE: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Chooses the row at once.
    pub key: Option<char>,
    pub label: String,
    pub detail: String,
}

impl Row {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { key: None, label: label.into(), detail: detail.into() }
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
    pub selected: usize,
    /// What has been typed, where the dialog takes text.
    pub entry: Option<String>,
    /// What was wrong with the last answer.
    pub problem: Option<String>,
    pub has_logo: bool,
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
        Self { title: title.into(), text: vec![text.into()], entry: Some(entry.into()), ..Self::default() }
    }

    /// Keeps the selection on the same row, so that Enter does not hit one that has just moved there.
    pub fn set_rows(&mut self, rows: Vec<Row>) {
        let label = self.rows.get(self.selected).map(|row| &row.label);
        self.selected = rows.iter().position(|row| Some(&row.label) == label).unwrap_or(0);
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
        let last = self.rows.len().saturating_sub(1);
        match (input, &mut self.entry) {
            (Input::Click(Spot::Key(key)), _) => return self.input(Input::Key(key)),
            (Input::Key(Key::Esc), _) if !self.is_outermost => return Some(Answer::Back),
            (Input::Key(Key::Enter), Some(entry)) => return Some(Answer::Text(entry.trim().into())),
            (Input::Key(Key::Backspace), Some(entry)) => _ = entry.pop(),
            (Input::ClearEntry, Some(entry)) => entry.clear(),
            (Input::Key(Key::Char(typed)), Some(entry)) => append(entry, &typed.to_string()),
            (Input::Paste(pasted), Some(entry)) => append(entry, pasted.trim()),
            (Input::Key(Key::Char('q')), None) => return Some(Answer::Quit),
            (Input::Key(Key::Enter | Key::Char(' ')), None) if !self.rows.is_empty() => {
                return Some(Answer::Row(self.selected));
            }
            (Input::Key(Key::Char(key)), None) => {
                return self.rows.iter().position(|row| row.key == Some(key)).map(Answer::Row);
            }
            (Input::Click(Spot::Row(row)), None) if row < self.rows.len() => return Some(Answer::Row(row)),
            (Input::Hover(Spot::Row(row)), _) => self.selected = row.min(last),
            (Input::Key(Key::Up | Key::BackTab), _) => self.selected = self.selected.checked_sub(1).unwrap_or(last),
            (Input::Key(Key::Down | Key::Tab), _) => self.selected = (self.selected + 1) % (last + 1),
            (Input::Key(Key::PageUp), _) => self.selected = self.selected.saturating_sub(PAGE),
            (Input::Key(Key::PageDown), _) => self.selected = (self.selected + PAGE).min(last),
            (Input::Key(Key::Home), _) => self.selected = 0,
            (Input::Key(Key::End), _) => self.selected = last,
            _ => {}
        }
        None
    }
}

fn append(entry: &mut String, text: &str) {
    entry.extend(Text::from(text).chars().take(LONGEST_ENTRY.saturating_sub(entry.chars().count())));
}
