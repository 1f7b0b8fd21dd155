//! The event loops of a game: one for each console.

use anyhow::{Result, bail};
use tokio::time::{Instant, sleep_until};

use super::App;
use super::game_io::{GameIo, Wake};
use super::seat::Seated;
use crate::console::{Console, Lines, Quit, Screen};
use crate::drawing::draw_game;
use crate::full_screen::{GameScreen, Overlay};
use crate::line_mode::{Response, Talk};
use crate::link::LinkEvent;
use crate::session::Exit;
use crate::table_view::Mode;
use crate::text::Detail;

const TITLE: &str = "Four in a Row";

/// Never gives [`Exit::Quit`], which becomes [`Quit`].
pub async fn play<'a>(app: &mut App<'a>, seated: Seated<'a>) -> Result<Exit> {
    let animation = app.has_animation();
    let (mut io, mut session) = GameIo::start(seated, app.saved, app.known_addresses());
    io.warnings.extend(app.remark.take());
    session.muted = !app.settings.reactions;
    session.planned_terms = app.options.terms.take();
    session.has_home = app.has_home;
    session.guests = io.guests();
    session.is_scripted = app.console.is_scripted();
    session.detail = if matches!(app.console, Console::Lines(_)) { Detail::Spoken } else { Detail::Brief };
    let invitation = io.invitation(&session);
    let exit = match &mut app.console {
        Console::Screen(screen) => {
            let mut game = GameScreen::new(session, invitation);
            game.animation = animation;
            game.opened_by(screen.last_key());
            if app.settings.shares_aim {
                game.share_aim();
            }
            let exit = on_screen(screen, &mut io, game, app.settings.bell).await;
            screen.has_guests = false;
            screen.set_title(TITLE);
            exit?
        }
        Console::Lines(lines) => in_lines(lines, &mut io, Talk::new(session, invitation)).await?,
    };
    drop(io);
    // The game may have changed them.
    app.settings = app.saved.settings()?;
    if exit == Exit::Quit { Err(Quit.into()) } else { Ok(exit) }
}

async fn on_screen(screen: &mut Screen, io: &mut GameIo<'_>, mut game: GameScreen, bell: bool) -> Result<Exit> {
    let start = Instant::now();
    loop {
        io.send(&mut game.session);
        io.coach.ask(game.review().and_then(|review| review.study.question()));
        let code = game.invitation.as_ref().and_then(|invitation| invitation.code.as_deref());
        if matches!(game.overlay, Some(Overlay::Invitation)) || code != game.session.state().code.as_deref() {
            game.invitation = io.invitation(&game.session);
        }
        game.twin_warning = io.twin_warning();
        screen.has_guests = io.guests().is_some_and(|guests| guests > 0);
        // Lets the link write the request before the time goes into drawing.
        tokio::task::yield_now().await;
        screen.draw(|canvas| draw_game(canvas, &mut game))?;
        signal(screen, &mut game, bell);

        let steps = io.catch_up(&mut game.session);
        io.send(&mut game.session);
        if !steps.is_empty() {
            match steps.into_iter().find_map(|step| game.follow(step)) {
                Some(exit) => return Ok(exit),
                None => continue,
            }
        }
        // At one keyboard the next key is already the next player's, so it waits for this move to be saved.
        let takes_keys = game.session.view.mode != Mode::Local || !game.session.is_asking();
        let next_tick = game.next_tick();
        tokio::select! {
            biased;
            input = screen.input(), if takes_keys => {
                game.session.guests = io.guests();
                if let Some(exit) = game.input(input?, start.elapsed()) {
                    return Ok(exit);
                }
            }
            () = sleep_until(start + next_tick.unwrap_or_default()), if next_tick.is_some() => game.tick(start.elapsed()),
            wake = io.next(&game.session) => match wake {
                Wake::Link(LinkEvent::Ended(cause)) => bail!(cause),
                Wake::Link(event) => game.hear(event, start.elapsed()),
                Wake::Coach(reply) => {
                    if let Some(review) = game.review() {
                        review.study.hear(&reply);
                    }
                }
                Wake::Check => game.tick(start.elapsed()),
            },
        }
    }
}

/// What reaches the player outside the picture: the title, the bell and the clipboard.
fn signal(screen: &mut Screen, game: &mut GameScreen, bell: bool) {
    let session = &game.session;
    if session.is_offer_for_me() {
        screen.set_title(&format!("Your answer - {TITLE}"));
    } else if session.is_my_turn() && session.view.mode != Mode::Local {
        screen.set_title(&format!("Your turn - {TITLE}"));
    } else {
        screen.set_title(TITLE);
    }
    if std::mem::take(&mut game.wants_attention) && bell {
        screen.ring();
    }
    if let Some(text) = game.review().and_then(|review| review.to_copy.take()) {
        screen.copy(&text);
    }
}

/// A line is read only when the last one has been answered.
async fn in_lines(lines: &mut Lines, io: &mut GameIo<'_>, mut talk: Talk) -> Result<Exit> {
    let start = Instant::now();
    let mut twin_warning = None;
    let mut to_say = talk.greeting();
    loop {
        // A script that reads a result may end this process at once, so it is saved before it is said.
        for step in io.catch_up(&mut talk.session) {
            match talk.follow(step) {
                Response::Lines(more) => to_say.extend(more),
                Response::Leave(exit) => return lines.say_all(to_say).map(|()| exit),
            }
        }
        io.send(&mut talk.session);
        io.coach.ask(talk.review.as_ref().and_then(|review| review.study.question()));
        to_say.extend(talk.new_notes());
        lines.say_all(to_say)?;

        let low_time = talk.time_warning_due();
        // The end of a script's input would cut short the exchange of histories.
        let takes_line = talk.is_settled() && !(talk.session.is_scripted && io.is_busy());
        to_say = tokio::select! {
            biased;
            () = sleep_until(start + low_time.unwrap_or_default()), if low_time.is_some() => {
                talk.session.now = start.elapsed();
                vec![talk.time_warning()]
            }
            wake = io.next(&talk.session) => {
                talk.session.now = start.elapsed();
                match wake {
                    Wake::Link(LinkEvent::Ended(cause)) => bail!(cause),
                    Wake::Link(event) => talk.hear(event),
                    Wake::Coach(reply) => talk.hear_coach(&reply),
                    Wake::Check => {
                        let before = std::mem::replace(&mut twin_warning, io.twin_warning());
                        if before.is_none() { Vec::from_iter(twin_warning.clone()) } else { Vec::new() }
                    }
                }
            }
            line = lines.read(), if takes_line => {
                talk.session.now = start.elapsed();
                talk.session.guests = io.guests();
                talk.invitation = io.invitation(&talk.session);
                match talk.obey(&line.ok_or(Quit)?) {
                    Response::Lines(answer) => answer,
                    Response::Leave(exit) => return Ok(exit),
                }
            }
        };
    }
}
