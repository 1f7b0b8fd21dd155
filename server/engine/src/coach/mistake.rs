//! Why a move was a mistake. The most immediate reason wins.

use four_protocol::{Column, MomentKind, Tip, Verdict};

use super::Played;
use super::job::{FOLLOWABLE, SOON};
use super::line::{Line, quickest_win, waiting_win};
use super::patterns::{Lines, Trap, double_threat, lines_through};
use crate::cancel::Cancelled;
use crate::position::Position;
use crate::solver::Solver;

/// Later than this, a mistake is about particular lines, not about room for lines in general.
const OPENING_DISCS: i32 = 14;
/// With fewer discs on the board, the longest defence takes too long to find.
const PLAY_OUT_DISCS: i32 = 14;

/// The threat that a player with no safe move ends up dropping under.
#[derive(Clone, Copy)]
pub struct Spot {
    pub cell: u64,
    /// Its owner has it already, and does not have to build it first.
    pub standing: bool,
    /// By then there is no other column to drop in.
    pub alone: bool,
}

pub enum Mistake {
    /// The player could have completed these.
    MissedFour(Lines),
    /// `gaps` complete the opponent's `lines`.
    MissedBlock {
        gaps: u64,
        lines: Lines,
    },
    LandingSpace(Lines),
    MissedDoubleThreat(Trap),
    AllowedDoubleThreat(Trap),
    MissedWin(Line),
    AllowedWin(Line),
    /// The opponent could have been made to run out of safe moves.
    MissedWaitingWin(Line),
    /// The player will run out of safe moves, and the opponent then wins on `spot`.
    NoSafeMoves {
        spot: Spot,
        cells: u64,
    },
    /// With the centre column's landing.
    Centre(u64),
    Deep,
}

impl Mistake {
    /// A reason that lies at most two of a player's discs ahead.
    fn at_a_glance(played: Played) -> Option<Self> {
        let position = played.position;
        let wins = position.wins();
        if wins != 0 {
            return Some(Self::MissedFour(lines_through(position.mover, wins)));
        }
        let open = position.urgent_threats() & !played.landing();
        if open != 0 {
            return Some(Self::MissedBlock { gaps: open, lines: lines_through(position.waiter(), open) });
        }
        let above = played.landing() << 1 & position.waiter_threats();
        if above != 0 {
            return Some(Self::LandingSpace(lines_through(position.waiter(), above)));
        }
        if let Some(trap) = double_threat(position) {
            return Some(Self::MissedDoubleThreat(trap));
        }
        double_threat(played.next()).map(Self::AllowedDoubleThreat)
    }

    /// Only where the centre was among the `better` columns, and all of them are nearer to it than the one played.
    fn centre(played: Played, better: &[Column]) -> Option<Self> {
        let distance = |column: Column| column.number().abs_diff(Column::CENTRE.number());
        let applies = played.position.discs() < OPENING_DISCS
            && better.contains(&Column::CENTRE)
            && better.iter().all(|&column| distance(column) < distance(played.column));
        if applies { played.position.landing(Column::CENTRE).map(Self::Centre) } else { None }
    }

    /// Whether no line on the board shows what was wrong.
    pub fn is_far_off(&self) -> bool {
        matches!(self, Self::Centre(_) | Self::Deep)
    }

    pub fn kind(&self) -> MomentKind {
        match self {
            Self::MissedFour(_) => MomentKind::MissedFour,
            Self::MissedBlock { .. } => MomentKind::MissedBlock,
            Self::LandingSpace(_) => MomentKind::LandingSpace,
            Self::MissedDoubleThreat(_) => MomentKind::MissedDoubleThreat,
            Self::AllowedDoubleThreat(_) => MomentKind::AllowedDoubleThreat,
            Self::MissedWin(_) | Self::MissedWaitingWin(_) => MomentKind::MissedWin,
            Self::AllowedWin(_) => MomentKind::AllowedWin,
            Self::NoSafeMoves { .. } => MomentKind::NoSafeMoves,
            Self::Centre(_) => MomentKind::Centre,
            Self::Deep => MomentKind::Deep,
        }
    }

    pub fn tip(&self) -> Option<Tip> {
        match self {
            Self::MissedFour(lines) | Self::MissedBlock { lines, .. } if lines.only_diagonal => Some(Tip::Diagonal),
            Self::MissedFour(_) | Self::Deep => None,
            Self::MissedBlock { .. } => Some(Tip::Block),
            Self::LandingSpace(_) | Self::MissedWaitingWin(_) | Self::NoSafeMoves { .. } => Some(Tip::LandingSpace),
            Self::MissedDoubleThreat(_) | Self::AllowedDoubleThreat(_) => Some(Tip::DoubleThreat),
            Self::MissedWin(line) | Self::AllowedWin(line) => line.trap.map(|trap| trap.shape.tip()),
            Self::Centre(_) => Some(Tip::Centre),
        }
    }

    pub fn cells(&self) -> u64 {
        match self {
            Self::MissedFour(lines) | Self::MissedBlock { lines, .. } | Self::LandingSpace(lines) => lines.cells,
            Self::MissedDoubleThreat(trap) | Self::AllowedDoubleThreat(trap) => trap.cells(),
            Self::MissedWin(line) | Self::AllowedWin(line) if line.discs() > SOON => line.start,
            Self::MissedWin(line) | Self::MissedWaitingWin(line) | Self::AllowedWin(line) => line.start | line.four,
            Self::NoSafeMoves { cells, .. } | Self::Centre(cells) => *cells,
            Self::Deep => 0,
        }
    }
}

pub struct Explanation {
    pub mistake: Mistake,
    /// How the opponent wins after the move. Empty where they do not, or where that is too far off to show.
    pub punishment: Line,
}

/// For a move that is not among the `better` columns.
pub fn explain(solver: &mut Solver, played: Played, better: &[Column]) -> Result<Explanation, Cancelled> {
    let next = played.next();
    let loses = played.achieved == Verdict::Loss;
    let quick = if loses { quickest_win(solver, next, SOON)? } else { None };
    let unpunished = |mistake| Explanation { mistake, punishment: Line::default() };

    if let Some(mistake) = Mistake::at_a_glance(played) {
        let punishment = match mistake {
            // The move may have opened another four as well, of which the sentence does not speak.
            Mistake::MissedBlock { gaps, .. } => Line::at_once(next, gaps),
            _ => quick.unwrap_or_default(),
        };
        return Ok(Explanation { mistake, punishment });
    }
    if let Some(line) = quick {
        return Ok(punished_by(line, next));
    }
    let could_win = played.available == Verdict::Win;
    if could_win && let Some(line) = quickest_win(solver, played.position, SOON)? {
        return Ok(unpunished(Mistake::MissedWin(line)));
    }
    if loses && let Some(line) = slow_win(solver, next)? {
        return Ok(punished_by(line, next));
    }
    if could_win && let Some(line) = slow_win(solver, played.position)? {
        let waits = line.loser_runs_out_of_safe_moves();
        return Ok(unpunished(if waits { Mistake::MissedWaitingWin(line) } else { Mistake::MissedWin(line) }));
    }
    Ok(unpunished(Mistake::centre(played, better).unwrap_or(Mistake::Deep)))
}

/// A win that is not soon but can still be taught: it is short enough to follow, or the loser runs out of safe moves.
fn slow_win(solver: &mut Solver, position: Position) -> Result<Option<Line>, Cancelled> {
    if let Some(line) = waiting_win(position)?.filter(Line::loser_runs_out_of_safe_moves) {
        return Ok(Some(line));
    }
    let horizon = if position.discs() >= PLAY_OUT_DISCS { position.mover_discs_left() } else { FOLLOWABLE };
    let line = quickest_win(solver, position, horizon)?;
    Ok(line.filter(|line| line.discs() <= FOLLOWABLE || line.loser_runs_out_of_safe_moves()))
}

/// `line` starts at `position`.
fn punished_by(line: Line, position: Position) -> Explanation {
    let mistake = if line.loser_runs_out_of_safe_moves() {
        let standing = line.finish & position.mover_threats() != 0;
        let alone = line.trap.is_some_and(|trap| trap.gaps == line.finish);
        let cells = if standing { lines_through(position.mover, line.finish).cells } else { line.four };
        Mistake::NoSafeMoves { spot: Spot { cell: line.finish, standing, alone }, cells }
    } else {
        Mistake::AllowedWin(line.clone())
    };
    Explanation { mistake, punishment: line }
}
