//! The board for study on the full screen: its keys, and the line that plays itself out.

use std::time::Duration;

use four_protocol::Column;

use super::dialog::{KeyChoice, KeyMenu};
use super::input::{Input, Key, KeyHint, Spot, aimed};
use crate::study::{Study, StudyExit};
use crate::text::{coach, help};

/// Slow enough for a child to follow.
const TIME_FOR_A_DISC: Duration = Duration::from_millis(900);

#[derive(Clone, Debug)]
pub struct ReviewScreen {
    pub study: Study,
    /// While a moment is played out, how many discs of its line are on the board.
    pub line_shown: Option<usize>,
    /// Where the arrow keys aim in a puzzle.
    pub cursor: Column,
    /// About the last key, until the next.
    pub notice: Option<String>,
    /// Text for the terminal to put on the clipboard.
    pub to_copy: Option<String>,
    /// Nothing lies behind it, so Esc does not close it.
    pub is_outermost: bool,
    pub menu: Option<KeyMenu>,
    animation: bool,
    next_disc_at: Option<Duration>,
}

impl ReviewScreen {
    pub fn new(study: Study, animation: bool) -> Self {
        Self {
            study,
            line_shown: None,
            cursor: Column::CENTRE,
            notice: None,
            to_copy: None,
            is_outermost: false,
            menu: None,
            animation,
            next_disc_at: None,
        }
    }

    pub fn keys(&self) -> Vec<KeyHint> {
        let study = &self.study;
        let mut keys = match &study.drill {
            Some(drill) if drill.first_try.is_none() => vec![("1-7", "try"), ("h", "answer"), ("n", "skip")],
            Some(_) => vec![("Enter", "next"), ("1-7", "try"), ("h", "answer"), ("u", "take back")],
            None => vec![
                ("1-7", if study.task().is_some() { "try" } else { "move" }),
                ("Enter", self.what_enter_does().words().0),
                ("Left/Right", "step"),
            ],
        };
        if !study.moments().is_empty() {
            keys.extend([("Up/Down", "moments"), ("a", "all")]);
        }
        keys.extend(study.drill.is_none().then_some(("c", "copy")));
        keys.push(("Tab", "menu"));
        if self.returns_to_round() {
            keys.push(("Esc", "to the round"));
        } else if !self.is_outermost {
            keys.push(("Esc", "back"));
        }
        keys.push(("q", "quit"));
        keys
    }

    fn open_menu(&mut self) {
        let mut items = if self.study.drill.is_some() {
            vec![(Key::Char('h'), "Show the answer"), (Key::Char('n'), "Next puzzle")]
        } else {
            vec![
                (Key::Enter, self.what_enter_does().words().1),
                (Key::Right, "Next move"),
                (Key::Left, "Previous move"),
                (Key::Down, "Next moment"),
                (Key::Char('a'), "All moments, or fewer"),
                (Key::Char('c'), "Copy the moves"),
            ]
        };
        items.push((Key::Char('u'), "Take back a try"));
        if self.returns_to_round() || !self.is_outermost {
            items.push((Key::Esc, "Back"));
        }
        items.push((Key::Char('q'), "Quit"));
        self.menu = Some(KeyMenu::new(items));
    }

    fn returns_to_round(&self) -> bool {
        self.study.has_left_the_round() && self.study.drill.is_none() && !self.study.round.moves.is_empty()
    }

    fn what_enter_does(&self) -> Enter {
        let study = &self.study;
        match (&study.attempt, study.moment()) {
            _ if study.is_asking() || self.line_shown.is_some() => Enter::Reveal,
            (Some(attempt), _) if attempt.shows_a_miss() => Enter::Reveal,
            (None, Some(_)) => Enter::PlayOut,
            _ => Enter::CoachMoves,
        }
    }

    /// Says where to go, if the player leaves.
    pub fn input(&mut self, mut input: Input, now: Duration) -> Option<StudyExit> {
        if let Some(menu) = &mut self.menu {
            input = match menu.input(input) {
                KeyChoice::NotYet => return None,
                KeyChoice::Closed => Input::Redraw,
                KeyChoice::Chosen(key) => Input::Key(key),
            };
            self.menu = None;
        }
        let drill = self.study.drill.as_ref();
        let is_tried = drill.is_some_and(|drill| drill.first_try.is_some());
        let outcome = match input {
            Input::Key(Key::Char('q' | 'Q')) => return Some(StudyExit::Quit),
            Input::Key(Key::Esc) if !self.returns_to_round() && !self.is_outermost => return Some(StudyExit::Back),
            Input::Key(Key::Char('n' | 'N')) if drill.is_some() => return Some(StudyExit::NextPuzzle),
            Input::Key(Key::Enter) if is_tried => return Some(StudyExit::NextPuzzle),
            Input::Key(Key::Tab) => {
                self.open_menu();
                Ok(())
            }
            Input::Key(key) if drill.is_some() => self.puzzle_key(key),
            Input::Key(Key::Enter) => self.enter(now),
            Input::Key(key) | Input::Wheel(key) if drill.is_none() => self.review_key(key),
            Input::Click(Spot::Column(column)) => self.choose(column),
            Input::Click(Spot::Row(place)) => {
                self.line_shown = None;
                or_say(self.study.go_to_moment(place), coach::NO_MOMENTS)
            }
            Input::Hover(Spot::Column(column)) => {
                self.cursor = column;
                return None;
            }
            Input::Paste(_) => Err(help::NO_PASTING.into()),
            _ => return None,
        };
        self.notice = outcome.err();
        None
    }

    fn choose(&mut self, column: Column) -> Result<(), String> {
        (self.cursor, self.line_shown) = (column, None);
        self.study.choose_column(column)
    }

    fn enter(&mut self, now: Duration) -> Result<(), String> {
        match self.what_enter_does() {
            Enter::Reveal => {
                self.line_shown = None;
                self.study.reveal();
            }
            Enter::PlayOut => {
                self.line_shown = Some(if self.animation { 0 } else { self.line_length() });
                self.next_disc_at = Some(now + TIME_FOR_A_DISC);
            }
            Enter::CoachMoves => self.study.let_coach_move()?,
        }
        Ok(())
    }

    /// The error is what to tell the player.
    fn review_key(&mut self, key: Key) -> Result<(), String> {
        let returns_to_round = self.returns_to_round();
        let study = &mut self.study;
        let (_, shown) = study.line();
        self.line_shown = None;
        match key {
            Key::Char(digit) if let Some(column) = Column::from_digit(digit) => return self.choose(column),
            Key::Left if study.attempt.is_some() => _ = study.take_back(),
            Key::Char('u' | 'U') | Key::Backspace => return or_say(study.take_back(), coach::NOTHING_TO_TAKE_BACK),
            Key::Esc if returns_to_round => study.return_to_round(),
            Key::Esc => return Err(help::NOTHING_BEHIND.into()),
            Key::Left => study.go_to_move(shown.saturating_sub(1)),
            Key::Right | Key::Char(' ') => study.go_to_move(shown + 1),
            Key::Home => study.go_to_move(0),
            Key::End => study.go_to_move(usize::MAX),
            Key::Down => return or_say(study.go_to_next_moment(true), coach::NO_MOMENTS),
            Key::Up => return or_say(study.go_to_next_moment(false), coach::NO_MOMENTS),
            Key::Char('?') => return Err(help::IN_REVIEW.into()),
            Key::Char('a' | 'A') => study.lists_all = !study.lists_all,
            Key::Char('c' | 'C') => {
                let moves = if returns_to_round { study.board().moves().clone() } else { study.line().0.clone() };
                self.to_copy = Some(moves.to_string());
                return Err(coach::COPIED.into());
            }
            _ => return Err(help::WHICH_IN_REVIEW.into()),
        }
        Ok(())
    }

    fn puzzle_key(&mut self, key: Key) -> Result<(), String> {
        let study = &mut self.study;
        match key {
            Key::Enter | Key::Char(' ') => return self.choose(self.cursor),
            Key::Char(digit) if let Some(column) = Column::from_digit(digit) => return self.choose(column),
            _ if let Some(column) = aimed(self.cursor, key) => self.cursor = column,
            Key::Char('u' | 'U') | Key::Backspace => return or_say(study.take_back(), coach::NOTHING_TO_TAKE_BACK),
            Key::Char('h' | 'H') => study.reveal(),
            Key::Char('?') => return Err(help::IN_PUZZLE.into()),
            Key::Esc => return Err(help::NOTHING_BEHIND.into()),
            _ => return Err(help::WHICH_IN_PUZZLE.into()),
        }
        Ok(())
    }

    fn line_length(&self) -> usize {
        self.study.moment().map_or(0, |moment| moment.line.len())
    }

    pub fn next_tick(&self) -> Option<Duration> {
        if self.line_shown? < self.line_length() { self.next_disc_at } else { None }
    }

    pub fn tick(&mut self, now: Duration) {
        if self.next_tick().is_some_and(|due| due <= now) {
            self.line_shown = self.line_shown.map(|shown| shown + 1);
            self.next_disc_at = Some(now + TIME_FOR_A_DISC);
        }
    }
}

#[derive(Clone, Copy)]
enum Enter {
    Reveal,
    PlayOut,
    CoachMoves,
}

impl Enter {
    /// For the key bar, and for the menu.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Reveal => ("answer", "Show the answer"),
            Self::PlayOut => ("play it out", "Play it out"),
            Self::CoachMoves => ("coach moves", "Let the coach move"),
        }
    }
}

fn or_say(is_done: bool, otherwise: &str) -> Result<(), String> {
    if is_done { Ok(()) } else { Err(otherwise.into()) }
}
