//! Steps through a past round, with the engine's review once it has come.

use four_protocol::{Cell, Mistake, Moves, Player, Reply, Review, Step};

use super::{Key, KeyHint};

#[derive(Clone, Debug)]
pub struct Replay {
    pub moves: Moves,
    pub names: [String; 2],
    pub winning: Vec<Cell>,
    /// How many discs are on the board.
    pub shown: usize,
    pub review: Option<Review>,
    pub progress: (u32, u32),
    /// Why there will be no review.
    pub problem: Option<String>,
    /// Takes the place of the caption until the next key.
    pub notice: Option<&'static str>,
    /// Text for the terminal to put on the clipboard.
    pub to_copy: Option<String>,
    /// Nothing lies behind it, so Esc does nothing.
    pub is_outermost: bool,
}

impl Replay {
    pub fn new(moves: Moves, names: [String; 2], winning: Vec<Cell>) -> Self {
        let shown = moves.len();
        Self {
            moves,
            names,
            winning,
            shown,
            review: None,
            progress: (0, 1),
            problem: None,
            notice: None,
            to_copy: None,
            is_outermost: false,
        }
    }

    pub fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Thinking { done, total } => self.progress = (done, total),
            Reply::Review(review) if review.moves == self.moves => self.review = Some(review),
            Reply::Error(refusal) => self.problem = Some(refusal.to_string()),
            _ => {}
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.review.is_none() && self.problem.is_none()
    }

    /// The review of the move with this number, counted from 1.
    pub fn step(&self, number: usize) -> Option<&Step> {
        self.review.as_ref()?.steps.get(number.checked_sub(1)?)
    }

    pub fn mistake(&self, number: usize) -> Option<&Mistake> {
        self.step(number)?.mistake.as_ref()
    }

    /// The numbers of the moves that changed the verdict.
    pub fn turning_points(&self) -> impl DoubleEndedIterator<Item = usize> {
        (1..=self.moves.len()).filter(|&number| self.mistake(number).is_some())
    }

    /// Who wins with perfect play after that many moves, once the review is there.
    pub fn outlook(&self, number: usize) -> Option<String> {
        self.review.as_ref()?;
        Some(match self.step(number).map_or(Some(Player::ONE), |step| step.leader) {
            Some(leader) if number == self.moves.len() && !self.winning.is_empty() => {
                format!("{} has won.", self.names[leader.index()])
            }
            Some(leader) => format!("{} would win with perfect play.", self.names[leader.index()]),
            None => "It would be a draw with perfect play.".into(),
        })
    }

    pub fn caption(&self, number: usize) -> String {
        match number.checked_sub(1).and_then(|earlier| Some((Player::after(earlier), self.moves.get(earlier)?))) {
            Some((mover, column)) => {
                format!("Move {number} of {}: {}, column {column}.", self.moves.len(), self.names[mover.index()])
            }
            None => "The empty board.".into(),
        }
    }

    pub fn keys(&self) -> Vec<KeyHint> {
        let mut keys = vec![("Left/Right", "step")];
        keys.extend(self.turning_points().next().map(|_| ("Up/Down", "turning points")));
        keys.push(("c", "copy moves"));
        keys.extend((!self.is_outermost).then_some(("Esc", "back")));
        keys.push(("q", "quit"));
        keys
    }

    pub fn key(&mut self, key: Key) {
        self.notice = None;
        let points: Vec<usize> = self.turning_points().collect();
        self.shown = match key {
            Key::Left => self.shown.saturating_sub(1),
            Key::Right | Key::Char(' ') => (self.shown + 1).min(self.moves.len()),
            Key::Home => 0,
            Key::End => self.moves.len(),
            Key::Down | Key::Tab => {
                *points.iter().find(|&&point| point > self.shown).or(points.first()).unwrap_or(&self.shown)
            }
            Key::Up | Key::BackTab => {
                *points.iter().rfind(|&&point| point < self.shown).or(points.last()).unwrap_or(&self.shown)
            }
            Key::Char('c') => {
                self.to_copy = Some(self.moves.to_string());
                self.notice = Some("The moves are on the clipboard, if your terminal allows that.");
                self.shown
            }
            _ => self.shown,
        };
    }
}
