//! A learner's tries from one position, each of which the coach judges and answers.

use four_protocol::{Column, Player, TriedMove};
use four_rules::{Board, IllegalDrop};

#[derive(Clone, Debug)]
pub struct Attempt {
    start: Board,
    /// Only the last can be wrong, since the next try takes its place.
    tries: Vec<TriedMove>,
    /// The board with the try that the coach is thinking about.
    pub pending: Option<Board>,
}

impl Attempt {
    pub fn from(start: Board) -> Self {
        Self { start, tries: Vec::new(), pending: None }
    }

    pub fn learner(&self) -> Player {
        self.start.turn()
    }

    pub fn board(&self) -> Board {
        self.pending.clone().unwrap_or_else(|| self.board_after(self.tries.last()))
    }

    fn board_after(&self, tried: Option<&TriedMove>) -> Board {
        let replay = |tried: &TriedMove| Board::replay(&[&tried.moves[..], tried.answer.as_slice()].concat()).ok();
        tried.and_then(replay).unwrap_or_else(|| self.start.clone())
    }

    /// The coach's word on the board as it is now.
    pub fn latest(&self) -> Option<&TriedMove> {
        self.tries.last().filter(|_| self.pending.is_none())
    }

    pub fn shows_a_miss(&self) -> bool {
        self.latest().is_some_and(|tried| !tried.right)
    }

    pub fn is_untouched(&self) -> bool {
        self.tries.is_empty() && self.pending.is_none()
    }

    /// After a right try it plays on. It takes the place of one that was wrong, or is not judged yet.
    pub fn try_column(&mut self, column: Column) -> Result<(), IllegalDrop> {
        let mut board = self.board_after(self.tries.iter().rfind(|tried| tried.right));
        board.drop_disc(column)?;
        self.tries.retain(|tried| tried.right);
        self.pending = Some(board);
        Ok(())
    }

    /// Whether it was the answer that was awaited.
    pub fn hear(&mut self, tried: &TriedMove) -> bool {
        let is_awaited = self.pending.take_if(|board| *board.moves() == tried.moves).is_some();
        self.tries.extend(is_awaited.then(|| tried.clone()));
        is_awaited
    }

    /// Takes back the last try and its answer.
    pub fn take_back(&mut self) {
        if self.pending.take().is_none() {
            self.tries.pop();
        }
    }
}
