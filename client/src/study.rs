//! The board for study: a round's moments, a puzzle, or any line of play, with what the coach has said of it.
//! The full screen and the line mode share it. No I/O.

use std::collections::HashMap;

use four_engine::Question;
use four_protocol::{
    Analysis, Column, Hint, Lesson, Moment, Moves, Player, Puzzle, Reason, Reply, RoundResult, State, TriedMove,
};
use four_rules::{Board, IllegalDrop, IllegalMoves};

use crate::text::{coach, table};

/// A round as the coach needs it, from a table, the history or a command line.
#[derive(Clone, Debug)]
pub struct Round {
    pub moves: Moves,
    pub names: [String; 2],
    /// Who resigned or ran out of time.
    pub forfeit: Option<(Player, Reason)>,
    /// The side of whoever studies it, if they had one.
    pub learner: Option<Player>,
    pub computer: Option<Player>,
    /// Player 1 had the second colour.
    pub swapped: bool,
}

impl Round {
    /// With nothing known of who played it.
    pub fn of_moves(moves: Moves) -> Self {
        let names = ["Player 1".into(), "Player 2".into()];
        Self { moves, names, forfeit: None, learner: None, computer: None, swapped: false }
    }

    pub fn of(state: &State) -> Self {
        Self {
            moves: state.moves.clone(),
            names: table::names(state),
            forfeit: state.result.and_then(|RoundResult { winner, reason, .. }| Self::forfeit(winner, reason)),
            learner: state.you,
            computer: state.computer(),
            swapped: state.swapped,
        }
    }

    pub fn forfeit(winner: Option<Player>, reason: Reason) -> Option<(Player, Reason)> {
        if reason == Reason::Line { None } else { Some((winner?.other(), reason)) }
    }

    /// It fails for moves that were edited in a file.
    pub fn for_engine(&self) -> Result<four_engine::Round, IllegalMoves> {
        let Self { forfeit, computer, .. } = *self;
        Ok(four_engine::Round { board: Board::replay(&self.moves)?, names: self.names.clone(), forfeit, computer })
    }
}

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

/// How the player leaves the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyExit {
    Back,
    NextPuzzle,
    Quit,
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
    /// The learner has begun to look around, so a lesson that comes late must not move the board.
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
        self.place = None;
        self.attempt = None;
        self.awaits_coach = false;
        self.has_moved = true;
    }

    /// To the position from which a try or another line left it.
    pub fn return_to_round(&mut self) {
        self.shown = self.moves_in_round();
        self.line = self.round.moves.clone();
        self.attempt = None;
        self.awaits_coach = false;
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
        let mut attempt = self.attempt.clone().unwrap_or_else(|| Attempt::new(self.board()));
        attempt.try_column(column).map_err(refusal)?;
        self.attempt = Some(attempt);
        self.problem = None;
        self.awaits_coach = false;
        self.has_moved = true;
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
        if self.awaits_coach
            && let Some(hint) = self.analysis().and_then(|analysis| analysis.hint.as_ref())
            && hint.is_exact()
        {
            _ = self.drop_disc(hint.best);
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

/// A learner's tries from one position, each of which the coach judges and answers.
#[derive(Clone, Debug)]
pub struct Attempt {
    start: Board,
    /// Only the last can be wrong, since the next try takes its place.
    tries: Vec<TriedMove>,
    /// The board with the try that the coach is thinking about.
    pub pending: Option<Board>,
}

impl Attempt {
    fn new(start: Board) -> Self {
        Self { start, tries: Vec::new(), pending: None }
    }

    fn learner(&self) -> Player {
        self.start.turn()
    }

    fn board(&self) -> Board {
        self.pending.clone().unwrap_or_else(|| self.board_after(self.tries.last()))
    }

    fn board_after(&self, tried: Option<&TriedMove>) -> Board {
        let replay = |tried: &TriedMove| Board::replay(&[&tried.moves[..], tried.answer.as_slice()].concat()).ok();
        tried.and_then(replay).unwrap_or_else(|| self.start.clone())
    }

    /// The coach's word on the board as it is now.
    pub fn latest(&self) -> Option<&TriedMove> {
        if self.pending.is_some() { None } else { self.tries.last() }
    }

    pub fn shows_a_miss(&self) -> bool {
        self.latest().is_some_and(|tried| !tried.right)
    }

    fn is_untouched(&self) -> bool {
        self.tries.is_empty() && self.pending.is_none()
    }

    /// After a right try it plays on. It takes the place of one that was wrong, or is not judged yet.
    fn try_column(&mut self, column: Column) -> Result<(), IllegalDrop> {
        let mut board = self.board_after(self.tries.iter().rfind(|tried| tried.right));
        board.drop_disc(column)?;
        self.tries.retain(|tried| tried.right);
        self.pending = Some(board);
        Ok(())
    }

    /// Whether it was the answer that was awaited.
    fn hear(&mut self, tried: &TriedMove) -> bool {
        let is_awaited = self.pending.take_if(|board| *board.moves() == tried.moves).is_some();
        if is_awaited {
            self.tries.push(tried.clone());
        }
        is_awaited
    }

    /// Takes back the last try and its answer.
    fn take_back(&mut self) {
        if self.pending.take().is_none() {
            self.tries.pop();
        }
    }
}
