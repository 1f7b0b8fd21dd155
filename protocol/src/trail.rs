//! What tells an earlier copy of a game from one that went its own way.

use serde::{Deserialize, Serialize};

/// One change of a game: the random number of its sitting, and its count within that sitting. A sitting ends when
/// the host stops or the game is carried, so two copies never add to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step(pub u32, pub u32);

/// The last step of each of a game's latest sittings, the oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "Vec<Step>")]
pub struct Trail(Vec<Step>);

/// How one copy of a game stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Same,
    Earlier,
    Later,
    /// Both have gone on since they parted.
    Diverged,
}

impl Trail {
    /// A copy that is more sittings behind than this counts as diverged, and is kept.
    const LONGEST: usize = 48;

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn last(&self) -> Option<Step> {
        self.0.last().copied()
    }

    /// Counts one change in `sitting`.
    pub fn advance(&mut self, sitting: u32) {
        match self.0.last_mut() {
            Some(Step(last, count)) if *last == sitting => *count = count.saturating_add(1),
            _ => self.0.push(Step(sitting, 1)),
        }
        if self.0.len() > Self::LONGEST {
            self.0.remove(0);
        }
    }

    /// Whether the game has been through `step`.
    pub fn includes(&self, step: Step) -> bool {
        self.0.iter().any(|own| own.0 == step.0 && own.1 >= step.1)
    }

    /// The same, or `step` may be from a sitting that is too old to be listed.
    pub fn may_include(&self, step: Step) -> bool {
        self.includes(step) || (self.0.len() == Self::LONGEST && self.0.iter().all(|own| own.0 != step.0))
    }

    /// Whether a round that finished at `step` belongs to the copy with this trail. A game that was split in two has
    /// its earlier rounds under the other's id, so the trail decides where it can.
    pub fn has_round(&self, step: Option<Step>, has_same_game_id: bool) -> bool {
        match step {
            Some(step) if has_same_game_id => self.may_include(step),
            Some(step) => self.includes(step),
            None => has_same_game_id,
        }
    }

    /// How the copy with this trail stands to the copy with `other`.
    pub fn compare(&self, other: &Self) -> Relation {
        let leads_to = |from: &Self, to: &Self| from.last().is_none_or(|step| to.includes(step));
        match (leads_to(self, other), leads_to(other, self)) {
            (true, true) => Relation::Same,
            (true, false) => Relation::Earlier,
            (false, true) => Relation::Later,
            (false, false) => Relation::Diverged,
        }
    }
}

impl TryFrom<Vec<Step>> for Trail {
    type Error = &'static str;

    fn try_from(steps: Vec<Step>) -> Result<Self, Self::Error> {
        if steps.len() <= Self::LONGEST { Ok(Self(steps)) } else { Err("a trail has at most 48 sittings") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trail(sittings: &[u32]) -> Trail {
        let mut trail = Trail::default();
        sittings.iter().for_each(|&sitting| trail.advance(sitting));
        trail
    }

    #[test]
    fn copies_are_compared_by_their_steps() {
        let here = trail(&[7, 7, 9]);
        for (other, relation) in [
            (&[7, 7, 9][..], Relation::Same),
            (&[], Relation::Earlier),
            (&[7], Relation::Earlier),
            (&[7, 7, 9, 4], Relation::Later),
            (&[7, 7, 7], Relation::Diverged),
            (&[7, 7, 4], Relation::Diverged),
        ] {
            assert_eq!(trail(other).compare(&here), relation, "{other:?}");
        }
    }
}
