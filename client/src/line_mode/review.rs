//! The board for study as a conversation.

use four_protocol::{Hint, Moment, MomentKind, Player, Reason, Reply};

use super::read_board::{Part, Reader, cells, column_named, threats};
use super::{Response, typed};
use crate::study::{Study, StudyExit};
use crate::text::{coach, count};

const TRYING: [&str; 3] = [
    "try N: drop in that column, and the coach judges it and answers. After a wrong try, the next takes its place.",
    "take back: take back your last try or move.",
    "answer: hear the answer to the question.",
];
const MOVING: [&str; 7] = [
    "drop N: move for the side on turn.",
    "coach: let the coach move for the side on turn.",
    "next, previous, move N: step along the line, or go to that move.",
    "round: return to the round's own moves.",
    "moment N: go to one of the numbered moments.",
    "all: hear every moment, with its answer.",
    "values: hear what each column is worth.",
];
const READING: &str = "position, diagonals, threats: read out the board of the review, its diagonals, or its threats.";
const ALONE: [&str; 2] = ["row N, column N, last: read out a part of the board.", "back, quit: leave."];

pub struct ReviewTalk {
    pub study: Study,
    /// For a script, which is told the moments with their answers and is not asked.
    pub tells_answers: bool,
    /// The length of the board whose values were said last, and those values.
    said: Option<(usize, Hint)>,
    /// The coach has been asked for its move on a board of this length.
    coach_moves_after: Option<usize>,
    /// No line is read before every value is exact.
    awaits_exact_values: bool,
}

impl ReviewTalk {
    pub fn new(study: Study) -> Self {
        Self { study, tells_answers: false, said: None, coach_moves_after: None, awaits_exact_values: false }
    }

    pub fn help() -> impl Iterator<Item = String> {
        TRYING.into_iter().chain(MOVING).chain([READING]).map(String::from)
    }

    /// What there is to say before the coach has spoken.
    pub fn greeting(&self) -> Vec<String> {
        match &self.study.drill {
            Some(drill) => {
                let mut lines = vec![format!("{}.", drill.title)];
                lines.extend(drill.source.clone());
                lines.extend(self.reader().whole());
                lines.push(format!("{} Type a column, or help.", drill.puzzle.task));
                lines
            }
            None if self.study.lacks_lesson() => Vec::from_iter(self.study.problem.clone()),
            None => vec!["The empty board. Type drop and a column to move for either side, or help.".into()],
        }
    }

    /// Whether the engine has said all that the next line could ask about.
    pub fn is_ready(&self) -> bool {
        if self.awaits_exact_values { self.study.question().is_none() } else { !self.study.is_waiting() }
    }

    pub fn hear(&mut self, reply: &Reply) -> Vec<String> {
        let was_waiting = self.study.is_waiting();
        self.study.hear(reply);
        let mut lines = match reply {
            Reply::Lesson(_) if was_waiting => self.lesson(),
            Reply::Tried(_) if was_waiting => self.after_try(),
            Reply::Error(refusal) => vec![refusal.to_string()],
            _ => Vec::new(),
        };
        lines.extend(self.news());
        lines
    }

    /// The coach's move and the columns' values, once they are there and unless they have been said.
    fn news(&mut self) -> Vec<String> {
        let board = self.study.board();
        let discs = board.moves().len();
        let mut lines = Vec::from_iter(self.coach_moves_after.take_if(|before| *before != discs).map(|_| self.here()));
        let hint = self.study.hint().filter(|hint| hint.is_exact() || !self.awaits_exact_values);
        if let Some(hint) = hint
            && self.coach_moves_after.is_none()
            && self.said.as_ref().is_none_or(|(said_at, said)| (*said_at, said) != (discs, hint))
        {
            let mover = &self.study.round.names[board.turn().index()];
            let whose = if board.turn() == self.study.learner() && self.study.task().is_some() { "you" } else { mover };
            lines.push(format!("For {whose}, with perfect play: {}", coach::hint_columns(hint)));
            self.said = Some((discs, hint.clone()));
            self.awaits_exact_values = false;
        }
        lines
    }

    /// How the round ended, and then its first question or all its listed moments.
    fn lesson(&self) -> Vec<String> {
        let study = &self.study;
        let Some(lesson) = &study.lesson else { return Vec::new() };
        let [one, two] = &study.round.names;
        let mut lines =
            vec![format!("Review of {one} against {two}, moves {}.", lesson.moves), lesson.summary.to_string()];
        if self.tells_answers {
            lines.extend(study.listed().iter().enumerate().map(|(place, moment)| self.explanation(place, moment)));
        } else if study.moment().is_some() {
            lines.push(self.here());
        }
        if lesson.moments.is_empty() {
            lines.push("No move changed the verdict.".into());
        }
        if self.tells_answers || study.moment().is_none() {
            let name = |player: Player| &*study.round.names[player.index()];
            let end = match (lesson.reason, lesson.winner) {
                (Some(Reason::Line), Some(winner)) => format!("{} has won.", name(winner)),
                _ => coach::outlook(study.leader_after(lesson.moves.len()).flatten().map(name)),
            };
            lines.push(format!("After the last move: {end}"));
        }
        // Where every moment has been told, nothing more is read.
        if !study.lists_all {
            lines.push(self.how_to_go_on());
        }
        lines
    }

    fn how_to_go_on(&self) -> String {
        let study = &self.study;
        let first =
            if study.is_asking() { "Type try and a column, or answer." } else { "Type try or drop and a column." };
        match study.moments().len() {
            0 => format!("{first} Type next, previous or move N to go through the round."),
            moments => format!("{first} The round has {}: type moment N, or all.", count(moments as u64, "moment")),
        }
    }

    fn heading(&self, place: usize, moment: &Moment) -> String {
        let round = &self.study.round;
        let key = if self.study.is_key(moment) { ", the key move" } else { "" };
        let column = usize::from(moment.number).checked_sub(1).and_then(|index| round.moves.get(index));
        let played = column.map(|column| format!(", {} in column {column}", round.names[moment.by.index()]));
        format!("{}. Move {}{key}{}:", place + 1, moment.number, played.unwrap_or_default())
    }

    fn explanation(&self, place: usize, moment: &Moment) -> String {
        let mut sentences = vec![self.heading(place, moment), moment.text.to_string()];
        if !moment.cells.is_empty() {
            sentences.push(format!("Look at {}.", cells(&moment.cells)));
        }
        sentences.extend(coach::line(moment, &self.study.round.names));
        if moment.kind != MomentKind::WellPlayed {
            sentences.extend(moment.tip.map(coach::tip));
        }
        sentences.join(" ")
    }

    /// The position that is being looked at, with its question or its explanation.
    fn here(&self) -> String {
        let study = &self.study;
        match (study.place().zip(study.moment()), study.task()) {
            (Some((place, moment)), Some(task)) if study.is_asking() => {
                format!("{} What was better? {task}", self.heading(place, moment))
            }
            (Some((place, moment)), _) => self.explanation(place, moment),
            (None, Some(task)) => task.into(),
            (None, None) => {
                let (line, shown) = study.line();
                let caption = coach::caption(line, shown, !study.has_left_the_round(), &study.round.names);
                format!("{caption} {}", coach::standing(&study.board(), None, &study.round.names))
            }
        }
    }

    fn after_try(&self) -> Vec<String> {
        let Some(tried) = self.study.tried() else { return Vec::new() };
        let drill = self.study.drill.as_ref();
        let next = match (tried.right, drill) {
            (true, Some(_)) => "Type next, or only Enter, to go on.",
            (true, None) if tried.over => "Type take back to try again.",
            (true, None) => "Try on, or type take back.",
            (false, _) if self.study.task().is_some() => "Try another column, or type answer.",
            (false, _) => "Try another column.",
        };
        // The coach's own words begin with a yes or a good wherever that is due.
        let judgement =
            if tried.right && !tried.lost { String::new() } else { format!("{} ", coach::judgement(tried)) };
        let mut lines = vec![format!("{judgement}{} {next}", coach::tried(tried))];
        if !tried.right {
            lines.extend(drill.and_then(|drill| drill.puzzle.tip).map(coach::tip));
        }
        lines
    }

    fn reader(&self) -> Reader {
        let mut names = ["you".to_string(), "them".to_string()];
        names.rotate_left(self.study.learner().index());
        Reader { moves: self.study.board().moves().clone(), names }
    }

    /// With no game behind it, a game's words are free to mean the same here.
    pub fn obey_alone(&mut self, line: &str) -> Response<StudyExit> {
        let first_try = self.study.drill.as_ref().map(|drill| drill.first_try);
        let words = match (&*typed::normalised(line), first_try) {
            ("next" | "n", Some(_)) | ("", Some(Some(_))) => return Response::Leave(StudyExit::NextPuzzle),
            ("", _) => return Response::Lines(Vec::new()),
            ("back", _) => return Response::Leave(StudyExit::Back),
            ("quit" | "q", _) => return Response::Leave(StudyExit::Quit),
            ("help" | "?", Some(_)) => {
                let words = TRYING.into_iter().chain(["next: go to the next puzzle.", READING]).chain(ALONE);
                return Response::Lines(words.map(String::from).collect());
            }
            ("help" | "?", None) => {
                return Response::Lines(Self::help().chain(ALONE.map(String::from)).collect());
            }
            ("last", _) => {
                let moves = self.study.board().moves().clone();
                return Response::Lines(vec![Reader { moves, names: self.study.round.names.clone() }.last_move()]);
            }
            ("undo" | "u", _) => "take back".into(),
            ("hint" | "h" | "solution", _) => "answer".into(),
            ("board" | "b", _) => "position".into(),
            (number, _) if typed::is_number(number) => format!("try {number}"),
            (words, _) => words.into(),
        };
        let answer = self.obey(&words).or_else(|| self.read_part(&words));
        Response::Lines(answer.unwrap_or_else(|| vec![typed::not_a_command(line, "next, or a column to try")]))
    }

    /// `None` if `words` ask for no row or column.
    fn read_part(&self, words: &str) -> Option<Vec<String>> {
        let (verb, number) = words.split_once(' ')?;
        Some(vec![match Part::parse(verb, number)? {
            Ok(part) => self.reader().part(part),
            Err(advice) => advice,
        }])
    }

    /// `None` if `words` are none of a review's.
    pub fn obey(&mut self, words: &str) -> Option<Vec<String>> {
        let (verb, argument) = words.split_once(' ').unwrap_or((words, ""));
        self.awaits_exact_values = false;
        let outcome = match self.learn(verb, argument) {
            None if self.study.drill.is_none() => self.navigate(verb, argument)?.map(|()| vec![self.here()]),
            outcome => outcome?,
        };
        let mut lines = outcome.unwrap_or_else(|refusal| vec![refusal]);
        lines.extend(self.news());
        Some(lines)
    }

    /// The words that try, ask and read. An error says why not.
    fn learn(&mut self, verb: &str, argument: &str) -> Option<Result<Vec<String>, String>> {
        let study = &mut self.study;
        Some(match (verb, argument) {
            ("try", _) => column_named(argument).and_then(|column| study.try_column(column)).map(|()| Vec::new()),
            ("take", "back") if !study.take_back() => Err(coach::NOTHING_TO_TAKE_BACK.into()),
            ("take", "back") if study.attempt.is_some() => {
                Ok(vec!["Your last try and its answer are taken back.".into()])
            }
            ("take", "back") => Ok(vec![self.here()]),
            ("answer" | "values", "") => {
                if study.is_asking() || study.attempt.as_ref().is_some_and(|attempt| attempt.shows_a_miss()) {
                    study.reveal();
                }
                let explains = verb == "answer" && study.moment().is_some() || study.board().outcome().is_some();
                (self.said, self.awaits_exact_values) = (None, true);
                Ok(Vec::from_iter(explains.then(|| self.here())))
            }
            ("coach", "") if study.drill.is_none() => {
                let before = study.board().moves().len();
                study.let_coach_move().map(|()| {
                    self.coach_moves_after = Some(before);
                    Vec::new()
                })
            }
            ("all", "") if study.moments().is_empty() => Err(coach::NO_MOMENTS.into()),
            ("all", "") => {
                let all = self.study.moments().iter().enumerate();
                Ok(all.map(|(place, moment)| self.explanation(place, moment)).collect())
            }
            ("position", "") => {
                let whose = &study.round.names[study.learner().index()];
                let sides = study.drill.is_none().then(|| format!("You have the discs of {whose}."));
                Ok(sides.into_iter().chain(self.reader().whole()).collect())
            }
            ("diagonals", "") => Ok(self.reader().diagonals()),
            ("threats", "") => Ok(threats(&study.board(), study.learner())),
            _ => return None,
        })
    }

    /// The words that lead to another position.
    fn navigate(&mut self, verb: &str, argument: &str) -> Option<Result<(), String>> {
        let study = &mut self.study;
        let number = argument.parse::<usize>().ok();
        let (length, shown) = (study.line().0.len(), study.line().1);
        match (verb, argument) {
            ("drop", _) => return Some(column_named(argument).and_then(|column| study.drop_disc(column))),
            ("next", "") if shown == length => return Some(Err("That was the last move.".into())),
            ("next", "") => study.go_to_move(shown + 1),
            ("previous", "") => study.go_to_move(shown.saturating_sub(1)),
            ("round", "") => study.return_to_round(),
            ("move", _) => match number.filter(|&number| number <= length) {
                Some(number) => study.go_to_move(number),
                None => return Some(Err(format!("Type move and a number from 0 to {length}."))),
            },
            ("moment", _) if study.moments().is_empty() => return Some(Err(coach::NO_MOMENTS.into())),
            ("moment", _) => {
                if !number.and_then(|number| number.checked_sub(1)).is_some_and(|place| study.go_to_moment(place)) {
                    return Some(Err(format!("Type moment and a number from 1 to {}.", study.moments().len())));
                }
            }
            _ => return None,
        }
        Some(Ok(()))
    }
}
