//! The strengths below perfect. They look a few moves ahead and judge what they see by rules of thumb, so they err as
//! people do: by missing what lies just beyond, and diagonals first.

use std::cmp::{Ordering, Reverse};

use fastrand::Rng;
use four_protocol::{Column, Strength};
use four_rules::bits::{self, STRIDE};

use crate::cancel::{Cancel, Cancelled};
use crate::position::{CELLS, ODD_ROWS, Position, completions, straight_completions};

/// More than any value that `judge` gives.
const WIN: i32 = 100_000;
/// What each disc before a win takes off its value. It is more than any noise, so a sooner win is always preferred.
const DISC_DELAY: i32 = 1_000;
/// Makes a block the best of moves that lose equally soon: the opponent may not have seen their other threat.
const HOPELESS_BLOCK: i32 = DISC_DELAY / 2;
const THREAT: i32 = 6;
/// On an odd row for Player 1 or an even one for Player 2, where the filling board tends to deliver it.
const WELL_PLACED_THREAT: i32 = 14;

/// For levels 0 to 4: how many discs ahead it looks on average, and its noise. Strengths between them interpolate.
const LEVELS: [(f64, f64); 5] = [(-0.15, 480.0), (1.5, 12.0), (2.5, 6.0), (4.5, 4.0), (9.5, 2.0)];
/// On average it sees this many discs further along rows and columns than the mean, and as many fewer along diagonals.
const DIAGONAL_LAG: f64 = 0.2;

/// What the computer sees while it makes one move.
#[derive(Clone, Copy)]
pub struct Sight {
    /// How many discs ahead it looks, its own first one included.
    discs: u32,
    /// Whether it sees a diagonal four that the last of those discs makes.
    last_diagonal: bool,
    /// The most that chance adds to the value of a move.
    noise: i32,
}

impl Sight {
    /// How the perfect level chooses between moves that are equally good.
    pub const TIE_BREAK: Self = Self { discs: 6, last_diagonal: true, noise: 2 };

    /// Drawn anew for each move. `None` for a perfect move, which gets likelier from level 4 to level 5.
    pub fn draw(strength: Strength, chance: &mut Rng) -> Option<Self> {
        let level = usize::from(strength.hundredths() / 100);
        let fraction = f64::from(strength.hundredths() % 100) / 100.0;
        let &(reach, noise) = LEVELS.get(level)?;
        let (next_reach, next_noise) = match LEVELS.get(level + 1) {
            Some(&next) => next,
            None if chance.f64() < fraction => return None,
            None => (reach, noise),
        };
        let reach = reach + (next_reach - reach) * fraction + chance.f64();
        let discs = (reach + DIAGONAL_LAG) as u32;
        Some(Self {
            discs,
            last_diagonal: (reach - DIAGONAL_LAG) as u32 == discs,
            noise: (noise * (next_noise / noise).powf(fraction)).round() as i32,
        })
    }

    fn after_a_disc(self) -> Self {
        Self { discs: self.discs.saturating_sub(1), ..self }
    }

    /// The empty cells where it sees that `owned` would make four, if that takes the `disc`th disc from now.
    fn threats(self, position: Position, owned: u64, disc: u32) -> u64 {
        let cells = match disc.cmp(&self.discs) {
            Ordering::Greater => 0,
            Ordering::Equal if !self.last_diagonal => straight_completions(owned),
            _ => completions(owned),
        };
        cells & position.empty()
    }

    fn wins(self, position: Position) -> u64 {
        self.threats(position, position.mover, 1) & position.landings()
    }
}

/// Mixed with the position, so that one seed can serve a whole round.
pub fn chance_at(position: Position, seed: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ position.key())
}

/// The open columns, from the one that looks best to the one that looks worst.
pub fn rank(position: Position, sight: Sight, chance: &mut Rng, cancel: &Cancel) -> Result<Vec<Column>, Cancelled> {
    let mut values = Vec::new();
    for (column, landing) in position.moves() {
        values.push((column, value_of(position, landing, sight, -WIN, cancel)? + chance.i32(0..=sight.noise)));
    }
    values.sort_by_key(|&(_, value)| Reverse(value));
    Ok(values.into_iter().map(|(column, _)| column).collect())
}

/// The first of [`rank`], which is quicker to find alone.
pub fn choose(
    position: Position,
    sight: Sight,
    chance: &mut Rng,
    cancel: &Cancel,
) -> Result<Option<Column>, Cancelled> {
    let (mut best, mut to_beat) = (None, -WIN);
    for (column, landing) in position.moves() {
        let luck = chance.i32(0..=sight.noise);
        let value = value_of(position, landing, sight, to_beat - luck, cancel)? + luck;
        if value > to_beat {
            (best, to_beat) = (Some(column), value);
        }
    }
    Ok(best)
}

/// How good a move looks. Exact only if that is more than `floor`.
fn value_of(position: Position, landing: u64, sight: Sight, floor: i32, cancel: &Cancel) -> Result<i32, Cancelled> {
    cancel.check()?;
    if sight.wins(position) & landing != 0 {
        return Ok(WIN);
    }
    let bonus = if position.urgent_threats() & landing != 0 { HOPELESS_BLOCK } else { 0 };
    let value = -foresee(position.after(landing), sight.after_a_disc(), -WIN, bonus - floor, cancel)?;
    Ok(if value < -WIN / 2 { value + bonus } else { value })
}

/// Alpha-beta over the discs that are in sight.
fn foresee(position: Position, sight: Sight, mut alpha: i32, beta: i32, cancel: &Cancel) -> Result<i32, Cancelled> {
    let win_in = |discs: i32| WIN - (position.discs() + discs) * DISC_DELAY;
    if position.discs() == CELLS {
        return Ok(0);
    }
    if sight.discs == 0 {
        return Ok(judge(position));
    }
    if sight.wins(position) != 0 {
        return Ok(win_in(1));
    }
    if sight.discs >= 5 {
        cancel.check()?;
    }
    let options = position.safe_landings(sight.threats(position, position.waiter(), 2));
    if options == 0 {
        return Ok(-win_in(2));
    }
    for (_, landing) in position.moves().filter(|&(_, landing)| landing & options != 0) {
        alpha = alpha.max(-foresee(position.after(landing), sight.after_a_disc(), -beta, -alpha, cancel)?);
        if alpha >= beta {
            break;
        }
    }
    Ok(alpha)
}

/// For the player to move: central discs and threats, less the opponent's.
fn judge(position: Position) -> i32 {
    const CENTRE: u64 = bits::column(Column::CENTRE);
    const MIDDLE_THREE: u64 = CENTRE | CENTRE << STRIDE | CENTRE >> STRIDE;
    const MIDDLE_FIVE: u64 = MIDDLE_THREE | MIDDLE_THREE << STRIDE | MIDDLE_THREE >> STRIDE;
    const INNER_ROWS: u64 = bits::BOTTOM_ROW * 0b011110;

    let count = |cells: u64| cells.count_ones() as i32;
    let side = |discs: u64, threats: u64, rows: u64| {
        let threats = threats & !position.landings();
        let centrality = 3 * count(discs & CENTRE) + 2 * count(discs & MIDDLE_THREE) + count(discs & MIDDLE_FIVE);
        centrality
            + count(discs & INNER_ROWS)
            + THREAT * count(threats & !rows)
            + WELL_PLACED_THREAT * count(threats & rows)
    };
    let rows = if position.discs() % 2 == 0 { ODD_ROWS } else { !ODD_ROWS };
    side(position.mover, position.mover_threats(), rows) - side(position.waiter(), position.waiter_threats(), !rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_column_is_the_first_of_the_ranked_ones() {
        let (mut chance, never) = (Rng::with_seed(1), Cancel::default());
        for strength in (0..=400).step_by(4) {
            let mut position = Position::default();
            while let Some((_, landing)) = chance.choice(Vec::from_iter(position.moves())) {
                let sight = Sight::draw(strength.into(), &mut chance).unwrap();
                let ranked = rank(position, sight, &mut chance.clone(), &never).unwrap();
                assert_eq!(choose(position, sight, &mut chance, &never), Ok(Some(ranked[0])), "{position:?}");
                if position.wins() & landing != 0 {
                    break;
                }
                position = position.after(landing);
            }
        }
    }
}
