//! The menus that open over a game: what can be done now, and the choices that some commands need.

use four_protocol::{BestOf, Level, Name, OwnerAction, Request, Terms, TimeControl, Watching};

use super::dialog::{Dialog, Row};
use crate::session::commands::{self, COMMANDS};
use crate::session::{Command, Group, Next, Session};
use crate::text::hosts::describe_table;
use crate::text::{hosts, terms};

/// The first rows of the main menu. They stay in place also while they are of no use, and then say why.
const ALWAYS: [&Command; 6] =
    [&commands::UNDO, &commands::HINT, &commands::NEW_ROUND, &commands::REVIEW, &commands::RESIGN, &commands::TERMS];
const MATCH_LENGTHS: [u8; 3] = [3, 5, 7];
/// In seconds, with the increment.
const CLOCKS: [(u32, u32); 4] = [(60, 1), (180, 2), (300, 3), (600, 5)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Main,
    People,
    /// What no other menu has.
    More,
    Guests,
    Reactions,
    Tables,
    Levels,
    MatchLength,
    /// The second step, after the length.
    Clock(Option<BestOf>),
}

#[derive(Clone)]
enum Action {
    Run(&'static Command),
    /// A suggestion of the host.
    Follow(Request),
    Remove {
        guest: u64,
        name: Name,
    },
    GoTo {
        table: Name,
        watch: bool,
    },
    Open(Topic),
    Offer(Terms),
    Level(Level),
}

pub struct Menu {
    pub topic: Topic,
    pub dialog: Dialog,
    /// One for each row.
    actions: Vec<Action>,
}

impl Menu {
    pub fn open(topic: Topic, session: &Session) -> Self {
        let title = match topic {
            Topic::Main => "Menu",
            Topic::People => Group::Tables.title(),
            Topic::More => "More",
            Topic::Guests => commands::GUESTS.name,
            Topic::Reactions => "React",
            Topic::Tables => "Tables",
            Topic::Levels => "Which level?",
            Topic::MatchLength => "How many rounds?",
            Topic::Clock(_) => "With a clock?",
        };
        let mut menu = Self { topic, dialog: Dialog::menu(title, Vec::new()), actions: Vec::new() };
        menu.refresh(session);
        menu
    }

    pub fn refresh(&mut self, session: &Session) {
        let items = match self.topic {
            Topic::Main => main_menu(session),
            Topic::People => people(session),
            Topic::More => more(session),
            Topic::Guests => guests(session),
            Topic::Reactions => reactions(session),
            Topic::Tables => tables(session),
            Topic::Levels => Level::all().map(|level| (level_row(level), Action::Level(level))).collect(),
            Topic::MatchLength => match_lengths(),
            Topic::Clock(best_of) => clocks(best_of),
        };
        let (rows, actions) = items.into_iter().unzip();
        self.actions = actions;
        self.dialog.set_rows(rows);
    }

    /// The menu that Esc leads back to.
    pub fn earlier(&self, session: &Session) -> Option<Self> {
        match self.topic {
            Topic::People | Topic::More => Some(Self::open(Topic::Main, session)),
            Topic::Clock(_) => Some(Self::open(Topic::MatchLength, session)),
            _ => None,
        }
    }

    /// Does what a row says. The second part is the menu that it leads to, if any.
    pub fn choose(&self, row: usize, session: &mut Session) -> (Next, Option<Self>) {
        let next = match &self.actions[row] {
            Action::Open(topic) => return (Next::Nothing, Some(Self::open(*topic, session))),
            Action::Run(command) => command.start(session),
            Action::Follow(request) => session.go(request.clone()),
            Action::Remove { guest, name } => session.remove(name, OwnerAction::Remove { guest: *guest }),
            Action::GoTo { table, watch } => session.go_to(table, *watch),
            Action::Offer(terms) => session.offer_terms(*terms),
            Action::Level(level) => session.play_computer(*level),
        };
        (next, None)
    }
}

fn available(session: &Session) -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().filter(|command| command.is_available(session))
}

fn item(command: &'static Command) -> (Row, Action) {
    (Row { key: command.key, ..Row::new(command.name, command.help) }, Action::Run(command))
}

fn main_menu(session: &Session) -> Vec<(Row, Action)> {
    let mut items = Vec::from(ALWAYS.map(item));
    for ((row, _), command) in items.iter_mut().zip(ALWAYS) {
        row.is_faint = !command.is_available(session);
    }
    if Group::Tables.is_in(session.view.mode) {
        items.push((Row::new("People...", "invite, tables, your host"), Action::Open(Topic::People)));
    }
    if commands::LEVEL.is_available(session) {
        items.push(item(&commands::LEVEL));
    }
    items.push((Row::new("More...", "help, quit and the rest"), Action::Open(Topic::More)));
    items
}

/// The host's suggestions come first, in its own words.
fn people(session: &Session) -> Vec<(Row, Action)> {
    let suggested = commands::suggested(session);
    let mut items = Vec::new();
    for suggestion in &session.state().suggestions {
        let key = suggested.iter().find(|(best, _)| *best == suggestion).and_then(|(_, command)| command.key);
        let row = Row { key, ..Row::new(suggestion.label.to_string(), "") };
        items.push((row, Action::Follow(suggestion.request.clone())));
    }
    for command in available(session) {
        let is_suggested = suggested.iter().any(|(_, other)| other.is(command));
        if (command.group == Group::Tables && !is_suggested) || command.is(&commands::GUESTS) {
            items.push(item(command));
        }
    }
    items
}

fn more(session: &Session) -> Vec<(Row, Action)> {
    let is_elsewhere = |command: &Command| {
        matches!(command.group, Group::Tables | Group::Hosting | Group::Computer)
            || command.is(&commands::MENU)
            || ALWAYS.iter().any(|other| other.is(command))
    };
    available(session).filter(|command| command.is_listed() && !is_elsewhere(command)).map(item).collect()
}

fn guests(session: &Session) -> Vec<(Row, Action)> {
    let controls =
        available(session).filter(|command| command.group == Group::Hosting && !command.is(&commands::GUESTS));
    let mut items: Vec<_> = controls.map(item).collect();
    for guest in session.guest_list.iter().flat_map(|list| &list.guests) {
        let row = Row::new(format!("Remove {}", guest.name), hosts::guest(guest));
        items.push((row, Action::Remove { guest: guest.guest, name: guest.name.clone() }));
    }
    items
}

fn reactions(session: &Session) -> Vec<(Row, Action)> {
    let commands = available(session).filter(|command| command.group == Group::Reactions && !command.words.is_empty());
    let item = |(command, digit): (&'static Command, char)| {
        (Row::new(command.name, "").with_key(command.key.unwrap_or(digit)), Action::Run(command))
    };
    commands.zip('1'..).map(item).collect()
}

/// Each table, and then a new one.
fn tables(session: &Session) -> Vec<(Row, Action)> {
    if session.tables.is_empty() && session.is_asking() {
        return Vec::new();
    }
    let only_watching = matches!(session.state().watching, Some(Watching::ByChoice | Watching::NobodyPlays));
    let mut items = Vec::new();
    for table in &session.tables {
        let has_free_seat = table.players.iter().any(Option::is_none);
        let watch = !table.yours && (only_watching || !has_free_seat);
        let verb = match (table.yours, watch) {
            (true, _) => "resume",
            (false, true) => "watch",
            (false, false) => "play",
        };
        let row = Row::new(table.name.to_string(), format!("{verb}: {}", describe_table(table)));
        items.push((row, Action::GoTo { table: table.name.clone(), watch }));
    }
    let suffixes = ["'s table".to_string()].into_iter().chain((2..).map(|number| format!("'s table {number}")));
    let mut names = suffixes.map(|suffix| Name::fitted(&session.join.name, &suffix));
    if let Some(table) = names.find(|name| !session.tables.iter().any(|table| table.name.is_same_as(name))) {
        items.push((Row::new("New table", "open one of your own").with_key('n'), Action::GoTo { table, watch: false }));
    }
    items
}

pub fn level_row(level: Level) -> Row {
    Row::new(level.title(), level.description()).with_key(level.key())
}

fn match_lengths() -> Vec<(Row, Action)> {
    let length = |rounds: u8| {
        let row =
            Row::new(format!("Best of {rounds}"), format!("{} wins take it; the start alternates", rounds / 2 + 1));
        (row.with_key(char::from(b'0' + rounds)), Action::Open(Topic::Clock(BestOf::new(rounds))))
    };
    let open = (Row::new("No match", "as many rounds as you like").with_key('0'), Action::Open(Topic::Clock(None)));
    MATCH_LENGTHS.into_iter().map(length).chain([open]).collect()
}

fn clocks(best_of: Option<BestOf>) -> Vec<(Row, Action)> {
    let presets = CLOCKS.map(|(seconds, increment)| TimeControl::new(seconds, increment));
    let item = |(clock, key): (Option<TimeControl>, char)| {
        let row = match clock {
            Some(clock) => Row::new(clock.to_string(), terms::time_control(clock)),
            None => Row::new("No clock", "take your time"),
        };
        (row.with_key(key), Action::Offer(Terms { best_of, clock }))
    };
    [None].into_iter().chain(presets).zip('0'..).map(item).collect()
}
