//! Past rounds, and the totals against each opponent.

use anyhow::{Context, Result};
use four_protocol::Reason;

use super::solo::KEYBOARD_TABLE;
use super::{App, study_loop};
use crate::full_screen::{Dialog, PastRow, Row};
use crate::saved::PastRound;
use crate::text::count;

/// More than anyone scrolls through; `four history` prints them all.
const LISTED: usize = 500;
const PAIRS_ON_TOP: usize = 3;

pub async fn show(app: &mut App<'_>) -> Result<()> {
    let history = app.saved.history()?;
    let rounds: Vec<_> = history.rounds.iter().rev().take(LISTED).collect();
    let totals = history.head_to_head();
    let mut rows: Vec<_> = rounds.iter().map(|round| row_of(round)).collect();
    if totals.len() > PAIRS_ON_TOP {
        rows.push(Row::new("Head to head", count(totals.len() as u64, "pair")).with_key('h'));
    }
    let mut dialog = Dialog::menu("History", rows);
    dialog.text = totals.iter().take(PAIRS_ON_TOP).cloned().collect();
    if totals.len() > PAIRS_ON_TOP {
        dialog.text.push("Head to head, at the end (h), has the other pairs.".into());
    }
    if rounds.is_empty() {
        dialog.text.push("The rounds that you finish will be listed here.".into());
    }
    dialog.problem.clone_from(&history.warning);
    while let Some(row) = app.console.choose(&mut dialog).await? {
        match rounds.get(row) {
            Some(round) => study_loop::review(app, round.for_review()).await?,
            None => {
                let rows = totals.iter().take(LISTED).map(|line| Row::new(line, "")).collect();
                app.console.choose(&mut Dialog::menu("Head to head", rows)).await?;
            }
        }
    }
    Ok(())
}

pub async fn review_latest(app: &mut App<'_>) -> Result<()> {
    let latest = app.saved.history()?.rounds.pop();
    let latest = latest.context("you have not finished a round yet. Play one, or give the moves: four review 4453")?;
    study_loop::review(app, latest.for_review()).await
}

fn row_of(round: &PastRound) -> Row {
    let names = round.for_review().names;
    // At one keyboard nobody is the opponent.
    let me = if *round.table == *KEYBOARD_TABLE { None } else { round.you };
    let opponent = me.map_or_else(|| names.join(" v "), |me| names[me.other().index()].clone());
    let result = match (round.winner, me) {
        (None, _) => "draw".into(),
        (Some(winner), None) => format!("{} won", names[winner.index()]),
        (Some(winner), Some(me)) => match (winner == me, round.reason) {
            (true, Reason::Time) => "won on time".into(),
            (true, _) => "won".into(),
            (false, Reason::Time) => "lost on time".into(),
            (false, Reason::Resigned) => "resigned".into(),
            (false, _) => "lost".into(),
        },
    };
    let past =
        PastRow { cells: [round.day(), opponent, result], moves: round.moves.clone(), winning: round.winning.clone() };
    Row { past: Some(past.into()), ..Row::new(round.summary(), round.details()) }
}
