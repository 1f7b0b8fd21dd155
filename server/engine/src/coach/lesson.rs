//! Picks the moments of a round, and the order to show them in.

use four_protocol::{Lesson, Moment, MomentKind, Player, Reason, Verdict};
use four_rules::{Board, Outcome};

use super::Played;
use super::job::{Aim, Job};
use super::key_move::last_giveaway;
use super::moment;
use super::puzzle::pose;
use crate::cancel::Cancelled;
use crate::position::Position;
use crate::solver::{Solver, opposite};

const MOST_LEADING: usize = 3;
/// A move that lets the opponent force a four within this many discs is marked, whatever the verdict.
const BLUNDER_DISCS: i32 = 2;
const HARD_TO_SEE: &str = "Only a computer can look far enough ahead to see why.";

/// A round to learn from, finished or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    pub board: Board,
    pub names: [String; 2],
    /// Who resigned or ran out of time. It counts only if the board shows no end.
    pub forfeit: Option<(Player, Reason)>,
    /// The side that the computer had, which gets no praise.
    pub computer: Option<Player>,
}

impl Round {
    /// Between "Player 1" and "Player 2", with no more known than the board shows.
    pub fn of(board: Board) -> Self {
        Self { board, names: ["Player 1".into(), "Player 2".into()], forfeit: None, computer: None }
    }

    /// How it ended, and who won.
    fn result(&self) -> (Option<Reason>, Option<Player>) {
        match (self.board.outcome(), self.forfeit) {
            (Some(Outcome::Won(winner)), _) => (Some(Reason::Line), Some(winner)),
            (Some(Outcome::Drawn), _) => (Some(Reason::Full), None),
            (None, Some((loser, ending))) => (Some(ending), Some(loser.other())),
            (None, None) => (None, None),
        }
    }
}

/// A mistake that has a moment.
struct Marked {
    played: Played,
    job: Job,
    moment: Moment,
}

pub fn lesson(solver: &mut Solver, round: &Round) -> Result<Lesson, Cancelled> {
    let (board, names) = (&round.board, round.names.each_ref().map(String::as_str));
    let story = story(solver, board)?;
    let (ending, winner) = round.result();
    // Player 1 wins from the empty board.
    let leader = story.last().map_or(Some(Player::ONE), |played| played.leader());
    let beaten = winner.filter(|&winner| leader == Some(winner)).map(Player::other);

    let giveaway = match beaten {
        Some(loser) => last_giveaway(solver, &story, loser)?,
        None => None,
    };
    let marked = mark(solver, &story, giveaway, names)?;
    let key = match beaten {
        Some(_) => marked.iter().find(|each| Some(each.moment.number) == giveaway),
        None => last_visible_turn(&marked),
    };
    let praise = match winner {
        Some(winner) if round.computer != Some(winner) => moment::praise(board, &story, winner, names),
        _ => None,
    };

    let moments = leading(&marked, key, praise, beaten);
    let mut lesson = Lesson {
        moves: board.moves().clone(),
        reason: ending,
        winner,
        leaders: story.iter().map(|played| played.leader()).collect(),
        key: key.map(|key| key.moment.number),
        leading: moments.len() as u8,
        moments,
        summary: summary(round, leader, key.map(|key| key.played)).into(),
        puzzle: key.map(|key| pose(&board.moves()[..usize::from(key.moment.number) - 1], key.moment.tip, &key.job)),
    };
    for Marked { moment, .. } in marked {
        if !lesson.moments.contains(&moment) {
            lesson.moments.push(moment);
        }
    }
    if let Some(first) = lesson.moments.iter_mut().find(|moment| moment.kind == MomentKind::Deep) {
        first.text = format!("{} {HARD_TO_SEE}", first.text).into();
    }
    Ok(lesson)
}

/// The moves in the order played. They are solved from the last, so that each search finds what followed it in the table.
fn story(solver: &mut Solver, board: &Board) -> Result<Vec<Played>, Cancelled> {
    let mut story = Vec::new();
    let mut earlier = board.clone();
    let mut achieved = opposite(solver.verdict(board.into())?);
    while let Some(column) = earlier.undo() {
        let position = Position::from(&earlier);
        let available = if achieved == Verdict::Win { achieved } else { solver.verdict(position)? };
        story.push(Played { position, column, available, achieved });
        achieved = opposite(available);
    }
    story.reverse();
    Ok(story)
}

/// The `giveaway`, every move that changed the verdict, and every blunder, in the order played.
fn mark(
    solver: &mut Solver,
    story: &[Played],
    giveaway: Option<u8>,
    names: [&str; 2],
) -> Result<Vec<Marked>, Cancelled> {
    let mut marked = Vec::new();
    for &played in story.iter().rev() {
        if played.changed_the_verdict() || Some(played.number()) == giveaway || is_blunder(solver, played)? {
            let job = Job::of(solver, played.position)?;
            let moment = moment::of_mistake(solver, played, &job, names)?;
            marked.push(Marked { played, job, moment });
        }
    }
    marked.reverse();
    Ok(marked)
}

/// Whether a move passed over a four, or lost very soon where another column lasted longer.
fn is_blunder(solver: &mut Solver, played: Played) -> Result<bool, Cancelled> {
    let wins = played.position.wins();
    if wins != 0 {
        return Ok(wins & played.landing() == 0);
    }
    if played.achieved != Verdict::Loss {
        return Ok(false);
    }
    let Some(discs) = solver.discs_to_win(played.next(), BLUNDER_DISCS)? else { return Ok(false) };
    Ok(Job::of(solver, played.position)?.aim != Aim::Delay(discs))
}

/// The key of a round that nobody lost on the board: the last change of the verdict that has a reason to show.
fn last_visible_turn(marked: &[Marked]) -> Option<&Marked> {
    marked.iter().rfind(|each| each.played.changed_the_verdict() && each.moment.kind != MomentKind::Deep)
}

/// The key move, then the latest mistakes that are plain to see, the loser's before the winner's, then the praise.
fn leading(marked: &[Marked], key: Option<&Marked>, praise: Option<Moment>, loser: Option<Player>) -> Vec<Moment> {
    let key = key.map(|key| &key.moment);
    let mut others: Vec<_> = marked
        .iter()
        .rev()
        .map(|each| &each.moment)
        .filter(|&moment| Some(moment) != key && is_plain(moment))
        .collect();
    others.sort_by_key(|moment| Some(moment.by) != loser);
    let room = MOST_LEADING - usize::from(praise.is_some());
    key.into_iter().chain(others).take(room).cloned().chain(praise).collect()
}

fn is_plain(moment: &Moment) -> bool {
    use MomentKind::{AllowedDoubleThreat, LandingSpace, MissedBlock, MissedDoubleThreat, MissedFour};
    matches!(moment.kind, MissedFour | MissedBlock | LandingSpace | MissedDoubleThreat | AllowedDoubleThreat)
}

fn summary(round: &Round, leader: Option<Player>, key: Option<Played>) -> String {
    let name = |player: Player| &round.names[player.index()];
    let (ending, winner) = round.result();
    let result = match (ending, winner) {
        (None, _) => "The round is not over yet.".into(),
        (_, None) => "It was a draw.".into(),
        (Some(Reason::Line), Some(winner)) => format!("{} won.", name(winner)),
        (Some(ending), Some(winner)) => {
            let gave_up = if ending == Reason::Time { "ran out of time" } else { "resigned" };
            let chance = match leader {
                Some(leader) if leader == winner => "",
                Some(_) => ", but could still have won",
                None => ", but could still have drawn",
            };
            format!("{} {gave_up}{chance}.", name(winner.other()))
        }
    };
    match (key, winner) {
        (Some(key), _) => {
            format!(
                "{result} The key move was move {}, when {} played column {}.",
                key.number(),
                name(key.by()),
                key.column
            )
        }
        (None, Some(winner)) if leader == Some(winner) => {
            format!("{result} No move gave it away: {} was ahead from the start.", name(winner))
        }
        (None, _) => result,
    }
}
