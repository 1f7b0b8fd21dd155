//! A question: rows to choose from, or a line to type.

use four_protocol::{Cell, Moves, Text};

use super::input::{Input, Key, KeyHint, Spot, turned};
use crate::text::help::{NOTHING_BEHIND, NOTHING_CHOSEN, WHICH_IN_FIELD, WHICH_IN_MENU};

const PAGE: usize = 10;
const LONGEST_ENTRY: usize = 300;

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
    pub cover: Option<Cover>,
}

/// It lies over a dialog, and takes its inputs.
#[derive(Clone, Debug)]
pub enum Cover {
    Menu(Box<KeyMenu>),
    Help { page: usize },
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
            None => vec![("Enter", "choose"), ("Up/Down", "move")],
        };
        keys.push(("Tab", "menu"));
        keys.extend((!self.is_outermost).then_some(("Esc", "back")));
        keys.push(if self.entry.is_some() { ("Ctrl-C", "quit") } else { ("q", "quit") });
        keys
    }

    pub fn input(&mut self, input: Input) -> Option<Answer> {
        match (self.cover.take(), input) {
            (None | Some(Cover::Help { .. }), Input::Key(Key::Tab)) => {
                let back = (!self.is_outermost).then_some((Key::Esc, "Back"));
                let items = [(Key::Char('?'), "How to play")].into_iter().chain(back).chain([(Key::Char('q'), "Quit")]);
                self.cover = Some(Cover::Menu(KeyMenu::new(items.collect()).into()));
            }
            (None, Input::Key(Key::Char('?'))) if self.entry.is_none() => self.cover = Some(Cover::Help { page: 0 }),
            (None, input) => return self.own_input(input),
            (Some(Cover::Menu(mut menu)), input) => match menu.input(input) {
                KeyChoice::NotYet => self.cover = Some(Cover::Menu(menu)),
                KeyChoice::Closed => {}
                KeyChoice::Chosen(Key::Esc) => return Some(Answer::Back),
                KeyChoice::Chosen(Key::Char('q')) => return Some(Answer::Quit),
                KeyChoice::Chosen(_) => self.cover = Some(Cover::Help { page: 0 }),
            },
            (Some(Cover::Help { .. }), Input::Key(Key::Esc | Key::Enter | Key::Char('?'))) => {}
            (Some(Cover::Help { .. }), Input::Key(Key::Char('q' | 'Q'))) => return Some(Answer::Quit),
            (Some(Cover::Help { page }), Input::Key(key) | Input::Wheel(key)) => {
                self.cover = Some(Cover::Help { page: turned(page, key).unwrap_or(page) });
            }
            (help, _) => self.cover = help,
        }
        None
    }

    /// For a dialog that is itself the menu of another screen, so that Tab closes it again.
    pub(super) fn input_as_menu(&mut self, input: Input) -> Option<Answer> {
        match input {
            Input::Key(Key::Tab) => Some(Answer::Back),
            input => self.own_input(input),
        }
    }

    fn own_input(&mut self, input: Input) -> Option<Answer> {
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
            Key::Up => self.selected = self.selected.checked_sub(1).unwrap_or(last).min(last),
            Key::Down => self.selected = if self.selected >= last { 0 } else { self.selected + 1 },
            Key::PageUp => self.selected = self.selected.min(last).saturating_sub(PAGE),
            Key::PageDown => self.selected = last.min(self.selected.saturating_add(PAGE)),
            Key::Home => self.selected = 0,
            Key::End => self.selected = last,
            _ => self.advice = Some(WHICH_IN_MENU),
        }
        None
    }
}

/// The menu that Tab opens outside a game. Each row stands for a key of the screen under it.
#[derive(Clone, Debug)]
pub struct KeyMenu {
    pub dialog: Dialog,
    /// One for each row.
    keys: Vec<Key>,
}

impl KeyMenu {
    pub fn new(items: Vec<(Key, &str)>) -> Self {
        let row = |&(key, label): &(Key, &str)| match key.as_char() {
            Some(letter) => Row::new(label, "").with_key(letter),
            None => Row::new(label, key.to_string()),
        };
        let dialog = Dialog::menu("Menu", items.iter().map(row).collect());
        Self { dialog, keys: items.into_iter().map(|(key, _)| key).collect() }
    }

    pub fn input(&mut self, input: Input) -> KeyChoice {
        match self.dialog.input_as_menu(input) {
            None => KeyChoice::NotYet,
            Some(Answer::Row(row)) => KeyChoice::Chosen(self.keys[row]),
            Some(Answer::Quit) => KeyChoice::Chosen(Key::Char('q')),
            Some(Answer::Back | Answer::Text(_)) => KeyChoice::Closed,
        }
    }
}

pub enum KeyChoice {
    NotYet,
    Closed,
    Chosen(Key),
}

/// A line of text that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub before_cursor: String,
    pub after_cursor: String,
}

impl Entry {
    pub fn new(text: impl Into<String>) -> Self {
        Self { before_cursor: text.into(), after_cursor: String::new() }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before_cursor, self.after_cursor)
    }

    fn insert(&mut self, text: &str) {
        let room = LONGEST_ENTRY.saturating_sub(self.text().chars().count());
        self.before_cursor.extend(Text::from(text).chars().take(room));
    }

    /// Whether the key means anything here.
    fn key(&mut self, key: Key) -> bool {
        match key {
            Key::Char(typed) => self.insert(&typed.to_string()),
            Key::Backspace => _ = self.before_cursor.pop(),
            Key::Delete if !self.after_cursor.is_empty() => _ = self.after_cursor.remove(0),
            Key::Right if !self.after_cursor.is_empty() => self.before_cursor.push(self.after_cursor.remove(0)),
            Key::Left => {
                if let Some(passed) = self.before_cursor.pop() {
                    self.after_cursor.insert(0, passed);
                }
            }
            Key::Home => *self = Self { before_cursor: String::new(), after_cursor: self.text() },
            Key::End => *self = Self::new(self.text()),
            Key::Delete | Key::Right => {}
            _ => return false,
        }
        true
    }
}
