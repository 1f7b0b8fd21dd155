//! The event loops of the board for study by itself: one for each console.

use std::io::{self, IsTerminal};

use anyhow::Result;
use four_engine::Question;
use tokio::time::{Instant, sleep_until};

use super::App;
use super::coach::Coach;
use crate::console::{Console, Lines, Quit, Screen};
use crate::drawing::draw_review;
use crate::full_screen::{FreshKeys, ReviewScreen};
use crate::line_mode::{Response, ReviewTalk};
use crate::saved::Saved;
use crate::study::{Round, Study, StudyExit};

pub async fn review(app: &mut App<'_>, round: Round) -> Result<()> {
    let mut coach = Coach::new();
    // A script expects the review and the end, or its next line to go to the history's list.
    let takes_commands = app.options.step || (io::stdin().is_terminal() && io::stdout().is_terminal());
    match &mut app.console {
        Console::Lines(lines) if !takes_commands && !round.moves.is_empty() => print(lines, &mut coach, round).await,
        _ => study(app, &mut coach, Study::new(round), |_, _| Ok(())).await.map(drop),
    }
}

/// Whether the player asks for the next puzzle. `note` is told at once whether a puzzle's first try was right.
pub async fn study(
    app: &mut App<'_>,
    coach: &mut Coach,
    study: Study,
    note: impl FnOnce(&Saved, bool) -> Result<()>,
) -> Result<bool> {
    let animation = app.has_animation();
    let mut note = Some(note);
    let watch = |study: &Study| match study.drill.as_ref().and_then(|drill| drill.first_try) {
        Some(is_right) if let Some(note) = note.take() => note(app.saved, is_right),
        _ => Ok(()),
    };
    // What it was asked for another board may have been answered there.
    coach.ask(None);
    let exit = match &mut app.console {
        Console::Screen(screen) => {
            let mut review = ReviewScreen::new(study, animation);
            review.is_outermost = !app.has_home;
            on_screen(screen, coach, review, watch).await?
        }
        Console::Lines(lines) => in_lines(lines, coach, ReviewTalk::new(study), watch).await?,
    };
    if exit == StudyExit::Quit { Err(Quit.into()) } else { Ok(exit == StudyExit::NextPuzzle) }
}

async fn on_screen(
    screen: &mut Screen,
    coach: &mut Coach,
    mut review: ReviewScreen,
    mut watch: impl FnMut(&Study) -> Result<()>,
) -> Result<StudyExit> {
    let start = Instant::now();
    let mut keys = FreshKeys::after(screen.last_key());
    loop {
        coach.ask(review.study.question());
        watch(&review.study)?;
        screen.draw(|canvas| draw_review(canvas, &review, None))?;
        if let Some(text) = review.to_copy.take() {
            screen.copy(&text);
        }
        let next_tick = review.next_tick();
        tokio::select! {
            reply = coach.next() => review.study.hear(&reply),
            () = sleep_until(start + next_tick.unwrap_or_default()), if next_tick.is_some() => review.tick(start.elapsed()),
            input = screen.fresh_input(&mut keys, start) => {
                if let Some(exit) = review.input(input?, start.elapsed()) {
                    return Ok(exit);
                }
            }
        }
    }
}

async fn in_lines(
    lines: &mut Lines,
    coach: &mut Coach,
    mut talk: ReviewTalk,
    mut watch: impl FnMut(&Study) -> Result<()>,
) -> Result<StudyExit> {
    let mut to_say = talk.greeting();
    loop {
        coach.ask(talk.study.question());
        watch(&talk.study)?;
        lines.say_all(to_say)?;
        let is_ready = talk.is_ready();
        to_say = tokio::select! {
            reply = coach.next() => talk.hear(&reply),
            line = lines.read(), if is_ready => match talk.obey_alone(&line.ok_or(Quit)?) {
                Response::Lines(answer) => answer,
                Response::Leave(exit) => return Ok(exit),
            },
        };
    }
}

/// Every moment with its answer, for a reader who types nothing.
async fn print(lines: &mut Lines, coach: &mut Coach, round: Round) -> Result<()> {
    let question = Question::Lesson(round.for_engine()?);
    let mut talk = ReviewTalk::new(Study::new(round));
    (talk.tells_answers, talk.study.lists_all) = (true, true);
    let lesson = coach.answer(question, Some).await?;
    lines.say_all(talk.hear(&lesson))
}
