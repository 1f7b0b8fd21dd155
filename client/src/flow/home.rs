//! The home screen, from which everything can be done without a flag.

use anyhow::Result;
use four_protocol::{Level, Moves, Name, Player};

use super::{App, history, host_or_join, practice, resume, settings, solo, study_loop};
use crate::backend::HostOptions;
use crate::console::Quit;
use crate::full_screen::{Dialog, Row, level_row};
use crate::saved::{Activity, KeptGame};
use crate::study::Round;
use crate::text::{count, sentence};

/// Any further games are a step away.
const GAMES_LISTED: usize = 4;

#[derive(Clone)]
enum Resumable {
    /// With the one of this folder's people who plays it.
    Game(Name, Box<KeptGame>),
    /// What the player did last, where no copy of a game came of it.
    Activity(Activity),
}

#[derive(Clone)]
enum Choice {
    Resume(Resumable),
    AllGames,
    Host,
    Join,
    Watch,
    Here,
    Computer,
    Practice,
    Study,
    History,
    Name,
    Settings,
}

pub async fn show(app: &mut App<'_>) -> Result<()> {
    let flags = app.options.clone();
    let mut dialog = Dialog { is_outermost: true, ..Dialog::menu("FOUR IN A ROW", Vec::new()) };
    loop {
        app.options = flags.clone();
        // A game saves what there is to resume, and so may another terminal.
        app.settings = app.saved.settings()?;
        let (rows, choices): (Vec<Row>, Vec<Choice>) = choices(app).into_iter().unzip();
        let is_first_visit = dialog.rows.is_empty();
        let join = choices.iter().position(|choice| matches!(choice, Choice::Join));
        dialog.set_rows(rows);
        // The second terminal of a first try, while the first one hosts.
        if is_first_visit && matches!(choices[0], Choice::Host) && app.backend.nearby_host().is_some() {
            dialog.selected = join.unwrap_or(0);
        }
        dialog.text = app.saved.take_warnings();
        let Some(row) = app.console.choose(&mut dialog).await? else { return Ok(()) };
        dialog.problem = match follow(app, choices[row].clone()).await {
            Err(error) if error.is::<Quit>() => return Err(error),
            outcome => outcome.err().map(|error| sentence(&error)),
        };
    }
}

fn choices(app: &App<'_>) -> Vec<(Row, Choice)> {
    let item = |key, label: &str, detail: &str, choice| (Row::new(label, detail).with_key(key), choice);
    let hosting = if app.settings.hosting.private { "friends join with a code" } else { "friends nearby can join" };
    let resume_row = |(place, (detail, game))| {
        let label = if place == 0 { "Resume" } else { "Also resume" };
        (Row { key: ['r', 'a'].get(place).copied(), ..Row::new(label, detail) }, Choice::Resume(game))
    };
    let mut items: Vec<(Row, Choice)> = resumable(app).into_iter().enumerate().map(resume_row).collect();
    if items.len() > GAMES_LISTED {
        let all = count(items.len() as u64, "game");
        items.truncate(GAMES_LISTED - 1);
        items.push(item('g', "All games", &all, Choice::AllGames));
    }
    items.extend([
        item('h', "Host", hosting, Choice::Host),
        item('j', "Join", "find a game nearby", Choice::Join),
        item('w', "Watch", "look on at a game", Choice::Watch),
        item('p', "Play here", "two at this keyboard", Choice::Here),
        item('c', "Play the computer", "at your level, or perfect", Choice::Computer),
        item('z', "Practice", "ten puzzles at your grade", Choice::Practice),
        item('t', "Study", "try any line with the coach", Choice::Study),
        item('y', "History", "past rounds and totals", Choice::History),
        item('n', "Name", &app.my_name(), Choice::Name),
        item('s', "Settings", "hosting, bell and more", Choice::Settings),
    ]);
    items
}

/// Each game that no other terminal is playing, with its description, the latest first.
fn resumable(app: &App<'_>) -> Vec<(String, Resumable)> {
    let games = app.saved.games();
    let mut unlisted = Vec::new();
    for (name, game) in &games {
        if !app.saved.is_playing(&game.place.host, name) {
            unlisted.push((as_whom(app, game.row(), name), Resumable::Game(name.clone(), game.clone().into())));
        }
    }
    let mut items = Vec::new();
    for activity in &app.settings.recent {
        let detail = match activity {
            Activity::Local => "the game at this keyboard".into(),
            Activity::Computer => {
                format!("against the computer ({})", app.settings.level_of(&app.my_name()).title())
            }
            Activity::Host { host, name, opponent, .. } | Activity::Join { host, name, opponent, .. } => {
                let has_copy = |opponent| games.iter().any(|(own, game)| own == name && game.opponent() == opponent);
                match opponent {
                    Some(opponent) if !has_copy(opponent) && !app.saved.is_playing(host, name) => {
                        as_whom(app, format!("against {opponent}"), name)
                    }
                    _ => {
                        items.append(&mut unlisted);
                        continue;
                    }
                }
            }
        };
        items.push((detail, Resumable::Activity(activity.clone())));
    }
    items.append(&mut unlisted);
    items
}

fn as_whom(app: &App<'_>, game: String, name: &Name) -> String {
    if *name == app.my_name() { game } else { format!("{game} (as {name})") }
}

async fn follow(app: &mut App<'_>, choice: Choice) -> Result<()> {
    if matches!(choice, Choice::Host | Choice::Join | Choice::Watch) {
        app.options.table.clone_from(&app.settings.table);
    }
    match choice {
        Choice::Resume(game) => go_on_with(app, game).await,
        Choice::AllGames => choose_game(app).await,
        Choice::Here => choose_players(app).await,
        Choice::Practice => practice::practise(app).await,
        Choice::Study => study_loop::review(app, Round::of_moves(Moves::default())).await,
        Choice::Host => host_or_join::host(app, HostOptions::default()).await,
        Choice::Join => host_or_join::join(app, None, false).await,
        Choice::Watch => host_or_join::join(app, None, true).await,
        Choice::Computer => choose_computer(app).await,
        Choice::History => history::show(app).await,
        Choice::Name => settings::edit_name(app).await,
        Choice::Settings => settings::edit(app).await,
    }
}

async fn go_on_with(app: &mut App<'_>, game: Resumable) -> Result<()> {
    match game {
        Resumable::Game(name, game) => resume::resume(app, name, *game).await,
        Resumable::Activity(Activity::Host { options, name, .. }) => {
            app.options.name = Some(name);
            host_or_join::host(app, options).await
        }
        Resumable::Activity(Activity::Join { address, name, .. }) => {
            app.options.name = Some(name);
            host_or_join::join(app, Some(address.parse()?), false).await
        }
        Resumable::Activity(Activity::Computer) => solo::play_computer(app, None, None).await,
        Resumable::Activity(Activity::Local) => solo::play_here(app, None).await,
    }
}

async fn choose_game(app: &mut App<'_>) -> Result<()> {
    let mut games = resumable(app);
    let rows = games.iter().map(|(description, _)| Row::new(description, "")).collect();
    match app.console.choose(&mut Dialog::menu("Resume", rows)).await? {
        Some(row) => go_on_with(app, games.swap_remove(row).1).await,
        None => Ok(()),
    }
}

async fn choose_players(app: &mut App<'_>) -> Result<()> {
    let mut dialog = Dialog::menu("Play here", Vec::new());
    loop {
        dialog.set_rows(vec![
            Row::new("Play", "with these names").with_key('p'),
            Row::new("First player", app.my_name().to_string()).with_key('f'),
            Row::new("Second player", app.settings.partner_name().to_string()).with_key('s'),
        ]);
        match app.console.choose(&mut dialog).await? {
            None => return Ok(()),
            Some(0) => break,
            Some(1) => settings::edit_name(app).await?,
            Some(_) => settings::edit_partner(app).await?,
        }
        dialog.selected = 0;
    }
    solo::play_here(app, None).await
}

async fn choose_computer(app: &mut App<'_>) -> Result<()> {
    let mut levels = Dialog::menu("Play the computer", Level::all().map(level_row).collect());
    levels.selected = app.settings.level_of(&app.my_name()).index();
    let sides = vec![Row::new("I start", "").with_key('1'), Row::new("The computer starts", "").with_key('2')];
    let mut sides = Dialog::menu("Who starts?", sides);
    sides.text.push("An unfinished round at this level is resumed first.".into());
    while let Some(level) = app.console.choose(&mut levels).await? {
        if let Some(side) = app.console.choose(&mut sides).await? {
            return solo::play_computer(app, Level::all().nth(level), Player::all().nth(side)).await;
        }
    }
    Ok(())
}
