//! The home screen, from which everything can be done without a flag.

use anyhow::Result;
use four_protocol::{Level, Moves, Name, Player};

use super::Screens;
use crate::backend::HostOptions;
use crate::console::Quit;
use crate::full_screen::{Dialog, Row, level_row};
use crate::saved::{Activity, KeptGame};
use crate::study::Round;
use crate::text::{count, sentence};

/// Any further games are a step away.
const GAMES_LISTED: usize = 4;

#[derive(Clone)]
enum Choice {
    /// A game, and who of this folder's people plays it.
    Resume(Name, Box<KeptGame>),
    /// What the player did last, where no copy of a game came of it.
    Repeat(Activity),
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

impl Screens<'_> {
    pub(super) async fn home(&mut self) -> Result<()> {
        let flags = self.options.clone();
        let mut dialog = Dialog { is_outermost: true, ..Dialog::menu("FOUR IN A ROW", Vec::new()) };
        loop {
            self.options = flags.clone();
            // A game saves what there is to resume, and so may another terminal.
            self.settings = self.saved.settings()?;
            let (rows, choices): (Vec<Row>, Vec<Choice>) = self.choices().into_iter().unzip();
            let is_first_visit = dialog.rows.is_empty();
            let join = choices.iter().position(|choice| matches!(choice, Choice::Join));
            dialog.set_rows(rows);
            // The second terminal of a first try, while the first one hosts.
            if is_first_visit && matches!(choices[0], Choice::Host) && self.backend.nearby_host().is_some() {
                dialog.selected = join.unwrap_or(0);
            }
            dialog.text = self.saved.take_warnings();
            let Some(row) = self.console.choose(&mut dialog).await? else { return Ok(()) };
            dialog.problem = match self.follow(choices[row].clone()).await {
                Err(error) if error.is::<Quit>() => return Err(error),
                outcome => outcome.err().map(|error| sentence(&error)),
            };
        }
    }

    fn choices(&self) -> Vec<(Row, Choice)> {
        let item = |key, label: &str, detail: &str, choice| (Row::new(label, detail).with_key(key), choice);
        let hosting =
            if self.settings.hosting.private { "friends join with a code" } else { "friends nearby can join" };
        let mut items = self.resumable();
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
            item('n', "Name", &self.my_name(), Choice::Name),
            item('s', "Settings", "hosting, bell and more", Choice::Settings),
        ]);
        items
    }

    /// A row for each game that no other terminal is playing, the latest first.
    fn resumable(&self) -> Vec<(Row, Choice)> {
        let games = self.saved.games();
        let mut unlisted = Vec::new();
        for (name, game) in &games {
            if !self.saved.is_playing(&game.place.host, name) {
                unlisted.push((self.as_whom(game.row(), name), Choice::Resume(name.clone(), game.clone().into())));
            }
        }
        let mut items = Vec::new();
        for activity in &self.settings.recent {
            let detail = match activity {
                Activity::Local => "the game at this keyboard".into(),
                Activity::Computer => {
                    format!("against the computer ({})", self.settings.level_of(&self.my_name()).title())
                }
                Activity::Host { host, name, opponent, .. } | Activity::Join { host, name, opponent, .. } => {
                    let has_copy =
                        |opponent| games.iter().any(|(own, game)| own == name && game.opponent() == opponent);
                    match opponent {
                        Some(opponent) if !has_copy(opponent) && !self.saved.is_playing(host, name) => {
                            self.as_whom(format!("against {opponent}"), name)
                        }
                        _ => {
                            items.append(&mut unlisted);
                            continue;
                        }
                    }
                }
            };
            items.push((detail, Choice::Repeat(activity.clone())));
        }
        let row = |(place, (detail, choice))| {
            let label = if place == 0 { "Resume" } else { "Also resume" };
            (Row { key: ['r', 'a'].get(place).copied(), ..Row::new(label, detail) }, choice)
        };
        items.into_iter().chain(unlisted).enumerate().map(row).collect()
    }

    fn as_whom(&self, game: String, name: &Name) -> String {
        if *name == self.my_name() { game } else { format!("{game} (as {name})") }
    }

    async fn follow(&mut self, choice: Choice) -> Result<()> {
        if matches!(choice, Choice::Host | Choice::Join | Choice::Watch) {
            self.options.table.clone_from(&self.settings.table);
        }
        match choice {
            Choice::Resume(name, game) => self.resume(name, *game).await,
            Choice::Repeat(Activity::Host { options, name, .. }) => {
                self.options.name = Some(name);
                self.host(options).await
            }
            Choice::Repeat(Activity::Join { address, name, .. }) => {
                self.options.name = Some(name);
                self.join(Some(address.parse()?), false).await
            }
            Choice::Repeat(Activity::Computer) => self.play_computer(None, None).await,
            Choice::Repeat(Activity::Local) => self.play_here(None).await,
            Choice::AllGames => self.choose_game().await,
            Choice::Here => self.choose_players().await,
            Choice::Practice => self.practise().await,
            Choice::Study => self.review(Round::of_moves(Moves::default())).await,
            Choice::Host => self.host(HostOptions::default()).await,
            Choice::Join => self.join(None, false).await,
            Choice::Watch => self.join(None, true).await,
            Choice::Computer => self.choose_computer().await,
            Choice::History => self.history().await,
            Choice::Name => self.edit_name().await,
            Choice::Settings => self.edit_settings().await,
        }
    }

    async fn choose_game(&mut self) -> Result<()> {
        let (rows, mut choices): (Vec<Row>, Vec<Choice>) = self.resumable().into_iter().unzip();
        let rows = rows.into_iter().map(|row| Row::new(row.detail, "")).collect();
        match self.console.choose(&mut Dialog::menu("Resume", rows)).await? {
            Some(row) => Box::pin(self.follow(choices.swap_remove(row))).await,
            None => Ok(()),
        }
    }

    async fn choose_players(&mut self) -> Result<()> {
        let mut dialog = Dialog::menu("Play here", Vec::new());
        loop {
            dialog.set_rows(vec![
                Row::new("Play", "with these names").with_key('p'),
                Row::new("First player", self.my_name().to_string()).with_key('f'),
                Row::new("Second player", self.settings.partner_name().to_string()).with_key('s'),
            ]);
            match self.console.choose(&mut dialog).await? {
                None => return Ok(()),
                Some(0) => break,
                Some(1) => self.edit_name().await?,
                Some(_) => self.edit_partner().await?,
            }
            dialog.selected = 0;
        }
        self.play_here(None).await
    }

    async fn choose_computer(&mut self) -> Result<()> {
        let mut levels = Dialog::menu("Play the computer", Level::all().map(level_row).collect());
        levels.selected = self.settings.level_of(&self.my_name()).index();
        let sides = vec![Row::new("I start", "").with_key('1'), Row::new("The computer starts", "").with_key('2')];
        let mut sides = Dialog::menu("Who starts?", sides);
        sides.text.push("An unfinished round at this level is resumed first.".into());
        while let Some(level) = self.console.choose(&mut levels).await? {
            if let Some(side) = self.console.choose(&mut sides).await? {
                return self.play_computer(Level::all().nth(level), Player::all().nth(side)).await;
            }
        }
        Ok(())
    }
}
