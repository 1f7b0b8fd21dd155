//! Hosting a game, and joining one: at an address, or from the list of live hosts.

use std::time::Duration;

use anyhow::{Result, bail};
use four_protocol::Destination;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::seat::Remote;
use super::{App, resume, seat};
use crate::backend::HostOptions;
use crate::console::Console;
use crate::full_screen::{Answer, Dialog, Entry, Row};
use crate::link::{Address, Found, Search};
use crate::text::{hosts, sentence};

const TIME_TO_FIND: Duration = Duration::from_millis(2500);
/// Hosts answer at nearly the same time, so this is enough to know that one is the only one.
const TIME_FOR_OTHERS: Duration = Duration::from_millis(400);

pub async fn host(app: &mut App<'_>, flags: HostOptions) -> Result<()> {
    let destination = app.options.table.as_ref().map(Destination::table).unwrap_or_default();
    let host = seat::start_host(app, &flags, None)?;
    let seated = seat::sit_at_own_host(app, host, flags, destination).await?;
    resume::play_on(app, seated).await
}

pub async fn join(app: &mut App<'_>, address: Option<Address>, watch: bool) -> Result<()> {
    let chosen = match address {
        Some(address) => Some(Remote::from(address)),
        None => find_host(app, if watch { "Watch a game" } else { "Join a game" }).await?,
    };
    let Some(Remote { address, key, .. }) = chosen else { return Ok(()) };
    let table = app.options.table.as_ref().or(address.table.as_ref());
    let destination = Destination { watch, ..table.map(Destination::table).unwrap_or_default() };
    let code = app.options.code.clone().or_else(|| address.code.clone());
    let seated = seat::visit(app, Remote { address, key, code }, destination).await?;
    resume::play_on(app, seated).await
}

/// `None` if the player goes back.
async fn find_host(app: &mut App<'_>, title: &str) -> Result<Option<Remote>> {
    let mut search = Search::start(app.addresses_on_this_machine());
    match app.console {
        Console::Screen(_) => pick_from_live_list(app, &mut search, title).await,
        Console::Lines(_) => pick_in_lines(app, &mut search).await.map(Some),
    }
}

async fn pick_from_live_list(app: &mut App<'_>, search: &mut Search, title: &str) -> Result<Option<Remote>> {
    let give_up_at = Instant::now() + TIME_TO_FIND;
    let offered = Entry::new(app.last_address().unwrap_or_default());
    let mut dialog = Dialog::menu(title, Vec::new());
    let mut chose_to_type = false;
    loop {
        let found = search.found.borrow_and_update().clone();
        let has_none = found.is_empty() && Instant::now() >= give_up_at;
        let has_typed = dialog.entry.as_ref().is_some_and(|entry| *entry != offered);
        let is_typing = chose_to_type || has_none || has_typed;
        dialog.entry = is_typing.then(|| dialog.entry.take().unwrap_or_else(|| offered.clone()));
        dialog.is_outermost = !app.has_home && (!is_typing || has_none);
        dialog.text = vec![match (has_none, is_typing) {
            (true, _) => format!("{} Still looking...", hosts::NONE_FOUND),
            (false, true) => hosts::TYPE_ADDRESS.into(),
            (false, false) if has_twins(&found) => hosts::TWINS_LISTED.into(),
            (false, false) => hosts::LOOKING.into(),
        }];
        if is_typing {
            dialog.rows.clear();
        } else {
            list_hosts(&mut dialog, &found);
        }
        let answer = tokio::select! {
            answer = app.console.ask(&mut dialog) => answer?,
            Ok(()) = search.found.changed() => continue,
            () = sleep_until(give_up_at), if Instant::now() < give_up_at => continue,
        };
        match answer {
            Answer::Row(row) if let Some(host) = found.get(row) => return Ok(Some(host.into())),
            Answer::Row(_) => chose_to_type = true,
            Answer::Text(text) => match text.parse::<Address>() {
                Ok(address) => return Ok(Some(address.into())),
                Err(cause) => dialog.problem = Some(sentence(&cause)),
            },
            Answer::Back | Answer::Quit if is_typing && !has_none => {
                chose_to_type = false;
                dialog = Dialog::menu(title, Vec::new());
            }
            Answer::Back | Answer::Quit => return Ok(None),
        }
    }
}

async fn pick_in_lines(app: &mut App<'_>, search: &mut Search) -> Result<Remote> {
    if timeout(TIME_TO_FIND, search.found.wait_for(|found| !found.is_empty())).await.is_ok() {
        sleep(TIME_FOR_OTHERS).await;
    }
    let found = search.found.borrow().clone();
    let choice = match &found[..] {
        [] => {
            let last = app.last_address();
            let question = match &last {
                Some(address) => format!("Which address? An empty line means {address}, as last time."),
                None => "Which address?".into(),
            };
            let read = |text: &str| match &last {
                Some(address) if text.is_empty() => address.parse::<Address>(),
                _ => text.parse(),
            };
            app.console.enter(Dialog::prompt(hosts::NONE_FOUND, question, ""), read).await?.map(Remote::from)
        }
        [only] => Some(only.into()),
        _ => {
            let mut dialog = Dialog::menu("Several hosts were found.", found.iter().map(host_row).collect());
            if has_twins(&found) {
                dialog.text.push(hosts::TWINS_LISTED.into());
            }
            app.console.choose(&mut dialog).await?.map(|row| Remote::from(&found[row]))
        }
    };
    match choice {
        Some(remote) => Ok(remote),
        None => bail!("no host was chosen. Give the address that its screen shows: four join ADDRESS"),
    }
}

/// The selection stays on its host while others come and go. Until one is found, nothing is selected.
fn list_hosts(dialog: &mut Dialog, found: &[Found]) {
    let had_hosts = dialog.rows.len() > 1;
    let selected = dialog.rows.get(dialog.selected).map(|row| row.detail.clone());
    dialog.rows = found.iter().map(host_row).chain([Row::new("Type an address", "").with_key('a')]).collect();
    let same = dialog.rows.iter().position(|row| Some(&row.detail) == selected.as_ref());
    dialog.selected = match same {
        Some(row) if had_hosts || found.is_empty() => row,
        _ if found.is_empty() => dialog.rows.len(),
        _ => 0,
    };
}

fn host_row(host: &Found) -> Row {
    let place = if host.address.is_loopback() { "on this machine, at" } else { "at" };
    Row::new(hosts::company(&host.hello, &host.tables), format!("{place} {}", host.address))
}

fn has_twins(found: &[Found]) -> bool {
    found.iter().enumerate().any(|(place, one)| found[..place].iter().any(|other| other.hello.host == one.hello.host))
}
