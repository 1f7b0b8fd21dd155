//! Suggests another level after a streak of wins or losses against the computer.

use four_protocol::{Level, Name};

use crate::saved::{PastRound, Saved};
use crate::session::{News, Session, Tone};
use crate::text::table;

/// So many wins or losses in a row show that the level does not suit the player.
const TELLING_STREAK: usize = 3;

#[derive(Default)]
pub struct LevelAdvice {
    /// The table and `rev` of the last result that was looked at.
    last_result: Option<(Name, u64)>,
}

impl LevelAdvice {
    /// `None` unless a round has just ended. `saved` must hold it.
    pub fn after_round(&mut self, session: &Session, saved: &Saved) -> Option<News> {
        let (state, level) = (session.state(), session.view.computer_level()?);
        let result = Some((state.table.clone(), state.rev));
        if !state.is_over() || session.view.found_over || self.last_result == result {
            return None;
        }
        self.last_result = result;

        let rounds = saved.history().ok()?.rounds;
        let last = rounds.last()?;
        let is_won = |round: &PastRound| Some(round.winner? == round.you?);
        let has_won = is_won(last)?;
        let here = rounds.iter().rev().filter(|round| round.host == last.host && round.table == last.table);
        let streak = here.take_while(|round| is_won(round) == Some(has_won)).count();
        if streak < TELLING_STREAK {
            return None;
        }
        let other = Level::new(level.number()?.checked_add_signed(if has_won { 1 } else { -1 })?)?;
        Some(News::new(Tone::Other, table::other_level(streak, has_won, other, session.detail)))
    }
}
