use four_protocol::Verdict;

use crate::position::win_with;

/// What is proven about a score: it lies between these two, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { lower: -64, upper: 64 };

    pub fn exactly(score: i32) -> Self {
        Self { lower: score, upper: score }
    }

    pub fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// For a position of `discs` discs in which neither of the next two can win.
    #[inline(always)]
    pub fn unless_evident(discs: i32) -> Self {
        Self { lower: -win_with(discs + 4).max(0), upper: win_with(discs + 3) }
    }

    #[inline(always)]
    pub fn proven(goal: i32, reached: bool) -> Self {
        if reached { Self { lower: goal, ..Self::UNKNOWN } } else { Self { upper: goal - 1, ..Self::UNKNOWN } }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// Whether the score is at least `goal`, if these bounds tell.
    #[inline(always)]
    pub fn settle(self, goal: i32) -> Option<bool> {
        (goal <= self.lower || goal > self.upper).then_some(goal <= self.lower)
    }
}

impl From<Verdict> for Bounds {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Loss => Self::proven(0, false),
            Verdict::Draw => Self::exactly(0),
            Verdict::Win => Self::proven(1, true),
        }
    }
}
