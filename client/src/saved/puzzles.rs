//! How far the player has come with their puzzles.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use four_protocol::{Column, Moves, Name, Puzzle, Text, Tip};
use serde::{Deserialize, Serialize};

use super::folder::Saved;

const FILE: &str = "practice.json";
/// So many others come before a missed puzzle is set again.
const PUZZLES_BETWEEN: u64 = 3;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// How many puzzles have been tried.
    pub tried: u64,
    /// The rounds whose puzzle has been tried, or that have none.
    studied: HashSet<Moves>,
    missed: Vec<Missed>,
    misses: Vec<(Tip, u64)>,
    /// How hard the puzzles of each name are.
    grades: BTreeMap<String, u8>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Missed {
    puzzle: PuzzleRecord,
    /// The value of `tried` from which it is set again.
    due: u64,
}

/// A puzzle as the file has it, which a change to the wire must not alter.
#[derive(Debug, Serialize, Deserialize)]
struct PuzzleRecord {
    moves: Moves,
    tip: Option<Tip>,
    task: Text,
    answers: Vec<Column>,
}

impl Progress {
    pub fn due(&self, skipped: &[Moves]) -> Option<Puzzle> {
        let due = self.missed.iter().filter(|missed| missed.due <= self.tried);
        let kept = due.map(|missed| &missed.puzzle).find(|puzzle| !skipped.contains(&puzzle.moves))?;
        Some(Puzzle {
            moves: kept.moves.clone(),
            tip: kept.tip,
            task: kept.task.clone(),
            answers: kept.answers.clone(),
        })
    }

    pub fn grade(&self, name: &Name) -> u8 {
        self.grades.get(&name.to_lowercase()).map_or(0, |&grade| grade.min(Puzzle::HARDEST))
    }

    /// A name that has a grade already keeps it.
    pub(super) fn rename(&mut self, from: &Name, to: &Name) {
        if !self.grades.contains_key(&to.to_lowercase())
            && let Some(grade) = self.grades.remove(&from.to_lowercase())
        {
            self.grades.insert(to.to_lowercase(), grade);
        }
    }

    pub fn has_studied(&self, round: &Moves) -> bool {
        self.studied.contains(round)
    }

    pub fn mark_studied(&mut self, round: Moves) {
        self.studied.insert(round);
    }

    pub fn note_first_try(&mut self, name: &Name, puzzle: &Puzzle, is_right: bool) {
        let grade = self.grade(name).saturating_add_signed(if is_right { 1 } else { -1 });
        self.grades.insert(name.to_lowercase(), grade.min(Puzzle::HARDEST));
        self.tried = self.tried.saturating_add(1);
        self.missed.retain(|missed| missed.puzzle.moves != puzzle.moves);
        if is_right {
            return;
        }
        let Puzzle { moves, tip, task, answers } = puzzle.clone();
        self.missed.push(Missed {
            puzzle: PuzzleRecord { moves, tip, task, answers },
            due: self.tried.saturating_add(PUZZLES_BETWEEN),
        });
        match self.misses.iter_mut().find(|(tip, _)| Some(*tip) == puzzle.tip) {
            Some((_, misses)) => *misses = misses.saturating_add(1),
            None => self.misses.extend(puzzle.tip.map(|tip| (tip, 1))),
        }
    }

    /// With how often.
    pub fn most_missed(&self) -> Option<(Tip, u64)> {
        self.misses.iter().copied().max_by_key(|&(_, misses)| misses)
    }
}

impl Saved {
    pub fn progress(&self) -> Result<Progress> {
        Ok(self.read_json(&self.path.join(FILE), "The puzzles start afresh")?.unwrap_or_default())
    }

    pub fn change_progress(&self, change: impl FnOnce(&mut Progress)) -> Result<Progress> {
        let _lock = self.lock()?;
        let mut progress = self.progress()?;
        change(&mut progress);
        self.write_json(&self.path.join(FILE), &progress)?;
        Ok(progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn puzzle(moves: &str, tip: Tip) -> Puzzle {
        Puzzle { moves: moves.parse().unwrap(), tip: Some(tip), ..Puzzle::default() }
    }

    #[test]
    fn a_missed_puzzle_comes_back_later_until_it_is_solved() {
        let (mut progress, ann): (_, Name) = (Progress::default(), "Ann".parse().unwrap());
        let hard = puzzle("4", Tip::Block);
        for is_right in [false, false] {
            progress.note_first_try(&ann, &hard, is_right);
            for moves in ["1", "2", "3"] {
                assert_eq!(progress.due(&[]), None);
                progress.note_first_try(&ann, &puzzle(moves, Tip::Centre), true);
            }
            assert_eq!(progress.due(&[]), Some(hard.clone()));
        }
        progress.note_first_try(&ann, &hard, true);
        assert!(progress.missed.is_empty());
        assert_eq!(progress.most_missed(), Some((Tip::Block, 2)));
        assert_eq!(["ann", "Bob"].map(|name| progress.grade(&name.parse().unwrap())), [6, 0]);
        progress.rename(&ann, &"Annie".parse().unwrap());
        assert_eq!(["Ann", "Annie"].map(|name| progress.grade(&name.parse().unwrap())), [0, 6]);
    }
}
