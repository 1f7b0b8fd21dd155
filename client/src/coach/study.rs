//! The board for study: a round's moments, a puzzle, or any line of play, with what the coach has said of it.

use std::collections::HashMap;

use four_engine::Question;
use four_protocol::{Analysis, Column, Hint, Lesson, Moment, Moves, Player, Puzzle, Reply, TriedMove};
use four_rules::{Board, IllegalDrop};

use super::attempt::Attempt;
use super::round::Round;
use crate::text::coach;

/// A puzzle in a set.
#[derive(Clone, Debug)]
pub struct Drill {
    pub puzzle: Puzzle,
    /// Its place in the set.
    pub title: String,
    /// Where it comes from, as a sentence.
    pub source: Option<String>,
    /// Whether the first try was right. Asking for the answer is a miss.
    pub first_try: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Study {
    pub round: Round,
    pub lesson: Option<Lesson>,
    pub drill: Option<Drill>,
    /// Why the coach has no answer.
    pub problem: Option<String>,
    /// Every moment is listed, and not only the leading ones.
    pub lists_all: bool,
    /// The round's moves, or those of a line that left it.
    line: Moves,
    /// How many of them are on the board.
    shown: usize,
    /// The place in [`Self::moments`] of the one that is being looked at.
    place: Option<usize>,
    /// The answer to the task is no secret any more.
    is_revealed: bool,
    /// It starts from the moves that are shown.
    pub attempt: Option<Attempt>,
    analyses: HashMap<Moves, Analysis>,
    /// The coach moves as soon as it knows where.
    awaits_coach: bool,
    has_moved: bool,
}

impl Study {
    pub fn new(mut round: Round) -> Self {
        let illegal = Board::replay(&round.moves).err();
        if let Some(illegal) = illegal {
            round.moves = round.moves[..illegal.number - 1].iter().copied().collect();
        }
        Self {
            lesson: None,
            drill: None,
            problem: illegal.map(|cause| format!("That is not a round: {cause}.")),
            lists_all: false,
            line: round.moves.clone(),
            shown: round.moves.len(),
            place: None,
            is_revealed: false,
            attempt: None,
            analyses: HashMap::new(),
            awaits_coach: false,
            has_moved: false,
            round,
        }
    }

    pub fn of_drill(drill: Drill) -> Self {
        let learner = Player::after(drill.puzzle.moves.len());
        let mut round = Round { learner: Some(learner), ..Round::of_moves(drill.puzzle.moves.clone()) };
        round.names = ["You".into(), "The coach".into()];
        round.names.rotate_left(learner.index());
        Self { drill: Some(drill), ..Self::new(round) }
    }

    /// What the engine should be working on now.
    pub fn question(&self) -> Option<Question> {
        if self.problem.is_some() {
            return None;
        }
        if let Some(board) = self.attempt.as_ref().and_then(|attempt| attempt.pending.clone()) {
            return Some(Question::Try(board));
        }
        if self.lacks_lesson() {
            return self.round.for_engine().ok().map(Question::Lesson);
        }
        (!self.analysis().is_some_and(Analysis::is_exact)).then(|| Question::Analysis(self.board()))
    }

    pub fn hear(&mut self, reply: &Reply) {
        match reply {
            Reply::Lesson(lesson) if lesson.moves == self.round.moves => {
                self.lesson = Some(lesson.clone());
                if !self.has_moved && lesson.leading > 0 {
                    self.go_to_moment(0);
                }
            }
            Reply::Tried(tried) if self.attempt.as_mut().is_some_and(|attempt| attempt.hear(tried)) => {
                match &mut self.drill {
                    Some(drill) => _ = drill.first_try.get_or_insert(tried.right),
                    None => self.is_revealed |= tried.right,
                }
            }
            Reply::Analysis(analysis) => {
                self.analyses.insert(analysis.moves.clone(), analysis.clone());
                self.make_coach_move();
            }
            Reply::Error(refusal) => {
                self.problem = Some(refusal.to_string());
                self.attempt = None;
            }
            _ => {}
        }
    }

    pub fn lacks_lesson(&self) -> bool {
        self.lesson.is_none() && self.drill.is_none() && !self.round.moves.is_empty()
    }

    /// For anything that should be there now. An exact value that takes long does not count.
    pub fn is_waiting(&self) -> bool {
        match self.question() {
            Some(Question::Analysis(_)) => self.awaits_coach || (self.shows_values() && self.analysis().is_none()),
            question => question.is_some(),
        }
    }

    pub fn board(&self) -> Board {
        match &self.attempt {
            Some(attempt) => attempt.board(),
            None => Board::replay(&self.line[..self.shown]).unwrap_or_default(),
        }
    }

    fn analysis(&self) -> Option<&Analysis> {
        self.analyses.get(self.board().moves())
    }

    fn shows_values(&self) -> bool {
        let is_between_tries = self.attempt.as_ref().is_some_and(|it| it.shows_a_miss() || it.pending.is_some());
        !self.is_asking() && !is_between_tries
    }

    /// With the value of each column of the board, unless that would give an answer away.
    pub fn hint(&self) -> Option<&Hint> {
        if self.shows_values() { self.analysis()?.hint.as_ref() } else { None }
    }

    pub fn tried(&self) -> Option<&TriedMove> {
        self.attempt.as_ref()?.latest()
    }

    /// What there is to find: a puzzle's answer, or something better than a moment's mistake.
    pub fn task(&self) -> Option<&str> {
        match &self.drill {
            Some(drill) => Some(&drill.puzzle.task),
            None => self.moment()?.task.as_deref(),
        }
    }

    pub fn is_asking(&self) -> bool {
        self.task().is_some() && !self.is_revealed
    }

    /// Whose discs are "yours".
    pub fn learner(&self) -> Player {
        match &self.attempt {
            Some(attempt) => attempt.learner(),
            None if self.task().is_some() => Player::after(self.shown),
            None => self.round.learner.unwrap_or(Player::ONE),
        }
    }

    /// The leading ones first.
    pub fn moments(&self) -> &[Moment] {
        self.lesson.as_ref().map_or(&[], |lesson| &lesson.moments)
    }

    pub fn listed(&self) -> &[Moment] {
        let leading = self.lesson.as_ref().map_or(0, |lesson| lesson.leading.into());
        if self.lists_all { self.moments() } else { self.moments().get(..leading).unwrap_or_default() }
    }

    pub fn place(&self) -> Option<usize> {
        self.place
    }

    pub fn moment(&self) -> Option<&Moment> {
        self.moments().get(self.place?)
    }

    pub fn is_key(&self, moment: &Moment) -> bool {
        self.lesson.as_ref().is_some_and(|lesson| lesson.key == Some(moment.number))
    }

    /// Who wins with perfect play after that many moves of the round, once the engine has said.
    pub fn leader_after(&self, moves: usize) -> Option<Option<Player>> {
        let leaders = &self.lesson.as_ref()?.leaders;
        Some(moves.checked_sub(1).and_then(|index| leaders.get(index).copied()).unwrap_or(Some(Player::ONE)))
    }

    /// How many moves the board has in common with the round.
    pub fn moves_in_round(&self) -> usize {
        self.line[..self.shown].iter().zip(self.round.moves.iter()).take_while(|(own, played)| own == played).count()
    }

    pub fn has_left_the_round(&self) -> bool {
        self.attempt.is_some() || self.line != self.round.moves
    }

    /// The moves of the line that is being stepped through, and how many of them are on the board.
    pub fn line(&self) -> (&Moves, usize) {
        (&self.line, self.shown)
    }

    /// Along the present line. It ends a try, and leaves a moment.
    pub fn go_to_move(&mut self, number: usize) {
        self.shown = number.min(self.line.len());
        (self.place, self.attempt, self.awaits_coach, self.has_moved) = (None, None, false, true);
    }

    /// To the position from which a try or another line left it.
    pub fn return_to_round(&mut self) {
        self.shown = self.moves_in_round();
        (self.line, self.attempt, self.awaits_coach) = (self.round.moves.clone(), None, false);
    }

    /// To the position before a mistake, or after a move that was well played. Whether there is one at that place.
    pub fn go_to_moment(&mut self, place: usize) -> bool {
        let Some(moment) = self.moments().get(place) else { return false };
        let shown = usize::from(moment.number) - usize::from(moment.task.is_some());
        self.lists_all |= place >= self.listed().len();
        self.line = self.round.moves.clone();
        self.go_to_move(shown);
        (self.place, self.is_revealed) = (Some(place), false);
        true
    }

    /// Round the list, forwards or backwards. Whether it has any.
    pub fn go_to_next_moment(&mut self, forwards: bool) -> bool {
        let listed = self.listed().len();
        let place = match self.place.filter(|&place| place < listed) {
            Some(place) if forwards => (place + 1) % listed,
            Some(place) => (place + listed - 1) % listed,
            None => 0,
        };
        self.go_to_moment(place)
    }

    /// Shows the answer to the task, on its position.
    pub fn reveal(&mut self) {
        (self.is_revealed, self.attempt) = (true, None);
        if let Some(drill) = &mut self.drill {
            drill.first_try.get_or_insert(false);
        }
    }

    /// A try where there is a task, and elsewhere a move for the side on turn.
    pub fn choose_column(&mut self, column: Column) -> Result<(), String> {
        if self.task().is_some() { self.try_column(column) } else { self.drop_disc(column) }
    }

    /// The coach judges it, and answers it.
    pub fn try_column(&mut self, column: Column) -> Result<(), String> {
        // The first try is the one that counts, so no other may overtake it.
        if self.drill.as_ref().is_some_and(|drill| drill.first_try.is_none()) && self.attempt.is_some() {
            return Err(coach::THINKING.into());
        }
        let mut attempt = self.attempt.clone().unwrap_or_else(|| Attempt::from(self.board()));
        attempt.try_column(column).map_err(refusal)?;
        (self.attempt, self.problem, self.awaits_coach, self.has_moved) = (Some(attempt), None, false, true);
        Ok(())
    }

    /// For the side on turn, without a word from the coach.
    pub fn drop_disc(&mut self, column: Column) -> Result<(), String> {
        let mut board = self.board();
        board.drop_disc(column).map_err(refusal)?;
        let moves = board.moves();
        if self.round.moves.starts_with(moves) {
            self.line = self.round.moves.clone();
        } else if !self.line.starts_with(moves) {
            self.line = moves.clone();
        }
        self.go_to_move(moves.len());
        Ok(())
    }

    /// The coach makes the best move for the side on turn.
    pub fn let_coach_move(&mut self) -> Result<(), String> {
        if self.board().outcome().is_some() {
            return Err(refusal(IllegalDrop::RoundOver));
        }
        (self.awaits_coach, self.problem) = (true, None);
        self.make_coach_move();
        Ok(())
    }

    fn make_coach_move(&mut self) {
        let hint = self.analysis().and_then(|analysis| analysis.hint.as_ref());
        if let Some(best) = hint.filter(|hint| self.awaits_coach && hint.is_exact()).map(|hint| hint.best) {
            _ = self.drop_disc(best);
        }
    }

    /// The last try with its answer, or else the last disc that is not the round's. Whether there was one.
    pub fn take_back(&mut self) -> bool {
        if let Some(attempt) = &mut self.attempt {
            attempt.take_back();
            self.attempt.take_if(|attempt| attempt.is_untouched());
            return true;
        }
        if self.moves_in_round() == self.shown {
            return false;
        }
        self.go_to_move(self.shown - 1);
        if self.moves_in_round() == self.shown {
            self.return_to_round();
        }
        true
    }
}

fn refusal(cause: IllegalDrop) -> String {
    match cause {
        IllegalDrop::ColumnFull(column) => format!("Column {column} is full."),
        IllegalDrop::RoundOver => coach::LINE_IS_OVER.into(),
    }
}
