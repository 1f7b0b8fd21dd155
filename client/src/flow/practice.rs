//! Sets of ten puzzles: missed ones that are due, the learner's own mistakes, and the engine's at the learner's grade.

use anyhow::Result;
use four_engine::Question;
use four_protocol::{Lesson, Moves, Name, PersonId, Player, Puzzle, Reply};

use super::coach::Coach;
use super::solo::KEYBOARD_TABLE;
use super::{App, study_loop};
use crate::full_screen::{Dialog, Row};
use crate::saved::{PastRound, Progress, Saved};
use crate::study::{Drill, Study};
use crate::text::coach;

const PUZZLES_IN_A_SET: usize = 10;
/// One puzzle in so many comes from the learner's own rounds, while those last.
const OWN_EVERY: usize = 3;

struct Practice {
    name: Name,
    ids: Vec<PersonId>,
    coach: Coach,
    /// Those that have not been looked through yet, the newest last.
    rounds: Vec<PastRound>,
    skipped: Vec<Moves>,
}

/// A puzzle, with where it comes from.
struct Exercise {
    puzzle: Puzzle,
    source: Option<String>,
    /// The round that it was made from.
    round: Option<Moves>,
}

pub async fn practise(app: &mut App<'_>) -> Result<()> {
    let rounds = app.saved.history()?.rounds;
    let name = app.my_name();
    let ids = app.saved.ids_of(&name);
    let mut practice = Practice { name, ids, coach: Coach::new(), rounds, skipped: Vec::new() };
    loop {
        let first_grade = app.saved.progress()?.grade(&practice.name);
        let mut right = 0;
        for number in 1..=PUZZLES_IN_A_SET {
            let Some(is_right) = set_puzzle(app, &mut practice, number, right).await? else { return Ok(()) };
            right += usize::from(is_right);
        }
        let progress = app.saved.progress()?;
        let rows = vec![Row::new("Another set", ""), Row::new("Stop", "")];
        let mut summary = Dialog::menu(format!("{right} of {PUZZLES_IN_A_SET} right"), rows);
        summary.text.push(coach::set_summary(first_grade, progress.grade(&practice.name)));
        summary.text.extend(progress.most_missed().map(|(tip, times)| coach::most_missed(tip, times)));
        if app.console.choose(&mut summary).await? != Some(0) {
            return Ok(());
        }
    }
}

/// Whether the first try was right. `None` if the player would rather go back.
async fn set_puzzle(app: &mut App<'_>, practice: &mut Practice, number: usize, right: usize) -> Result<Option<bool>> {
    let progress = app.saved.progress()?;
    let mut barren = Vec::new();
    let waiting = app.before_game(Dialog::menu("Looking for a puzzle...", Vec::new()));
    let found = app.console.wait_for(waiting, practice.find(number, &progress, &mut barren)).await?;
    if !barren.is_empty() {
        app.saved.change_progress(|progress| barren.into_iter().for_each(|round| progress.mark_studied(round)))?;
    }
    let Some(Exercise { mut puzzle, source, round }) = found.transpose()? else { return Ok(None) };
    if progress.grade(&practice.name) >= Puzzle::FIRST_UNNAMED {
        puzzle.task = Puzzle::PLAIN_TASK.into();
    }

    let title = format!("Puzzle {number} of {PUZZLES_IN_A_SET}, {right} right");
    let study = Study::of_drill(Drill { puzzle: puzzle.clone(), title, source, first_try: None });
    let mut first_try = None;
    // It is saved at once, so that closing the window loses no answer.
    let note = |saved: &Saved, is_right: bool| {
        first_try = Some(is_right);
        let change = |progress: &mut Progress| {
            progress.note_first_try(&practice.name, &puzzle, is_right);
            round.into_iter().for_each(|round| progress.mark_studied(round));
        };
        saved.change_progress(change).map(drop)
    };
    let wants_next = study_loop::study(app, &mut practice.coach, study, note).await?;
    practice.skipped.extend(first_try.is_none().then_some(puzzle.moves));
    Ok(wants_next.then_some(first_try == Some(true)))
}

impl Practice {
    /// The rounds that turn out to have no puzzle for anyone go to `barren`.
    async fn find(&mut self, number: usize, progress: &Progress, barren: &mut Vec<Moves>) -> Result<Exercise> {
        if let Some(puzzle) = progress.due(&self.skipped) {
            return Ok(Exercise { puzzle, source: Some(coach::MISSED_BEFORE.into()), round: None });
        }
        if number % OWN_EVERY == 1
            && let Some(found) = self.own_mistake(progress, barren).await
        {
            return Ok(found);
        }
        let question = Question::Puzzle { grade: progress.grade(&self.name), seed: getrandom::u64()? };
        let pick = |reply| if let Reply::Puzzle(puzzle) = reply { Some(puzzle) } else { None };
        Ok(Exercise { puzzle: self.coach.answer(question, pick).await?, source: None, round: None })
    }

    fn own_side(&self, round: &PastRound) -> Option<Player> {
        // Anyone may take the two seats at this keyboard, so only the name says who did.
        if *round.table == *KEYBOARD_TABLE || round.you.is_none() {
            Player::all().find(|side| round.players[side.index()].is_same_as(&self.name))
        } else {
            Player::all().find(|side| self.ids.contains(&round.people[side.index()]))
        }
    }

    async fn own_mistake(&mut self, progress: &Progress, barren: &mut Vec<Moves>) -> Option<Exercise> {
        while let Some(round) = self.rounds.pop() {
            let Some(side) = self.own_side(&round) else { continue };
            // Moves that were edited in the file make no round.
            let Ok(for_engine) = round.for_review().for_engine() else { continue };
            if progress.has_studied(&round.moves) {
                continue;
            }
            let pick = |reply| match reply {
                Reply::Lesson(lesson) if lesson.moves == round.moves => Some(lesson),
                _ => None,
            };
            let Ok(lesson) = self.coach.answer(Question::Lesson(for_engine), pick).await else { continue };
            if let Some(puzzle) = puzzle_for(&lesson, side) {
                let source = coach::from_own_round(&round.summary(), &round.date(), puzzle.moves.len() + 1);
                return Some(Exercise { puzzle, source: Some(source), round: Some(round.moves) });
            }
            if puzzle_for(&lesson, side.other()).is_none() {
                barren.push(round.moves);
            }
        }
        None
    }
}

fn puzzle_for(lesson: &Lesson, side: Player) -> Option<Puzzle> {
    let moment = lesson.moments.iter().find(|moment| moment.by == side && moment.is_puzzle)?;
    let moves = lesson.moves.iter().take(usize::from(moment.number) - 1).copied().collect();
    Some(Puzzle { moves, tip: moment.tip, task: moment.task.clone()?, answers: moment.better.clone() })
}
