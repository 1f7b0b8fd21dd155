//! The settings screen, and the prompts for names.

use anyhow::{Context, Result};
use four_protocol::{DEFAULT_PORT, Name};

use super::App;
use crate::console::Quit;
use crate::full_screen::{Dialog, Row};
use crate::saved::Settings;

struct Switch {
    label: &'static str,
    /// For false, and for true.
    values: [&'static str; 2],
    about: &'static str,
    field: fn(&mut Settings) -> &mut bool,
}

#[rustfmt::skip]
const SWITCHES: [Switch; 10] = [
    Switch {
        label: "Private hosting", values: ["off", "on: with a code"], field: |settings| &mut settings.hosting.private,
        about: "At a private host, newcomers need a code.",
    },
    Switch {
        label: "Announce my host", values: ["on", "off"], field: |settings| &mut settings.hosting.no_announce,
        about: "Without this, guests type its address.",
    },
    Switch {
        label: "Hints at my host", values: ["each table decides", "off"], field: |settings| &mut settings.hosting.no_hints,
        about: "A hint shows the engine's best move.",
    },
    Switch {
        label: "Animation", values: ["off", "on"], field: |settings| &mut settings.animation,
        about: "Discs fall, and a winning line lights up.",
    },
    Switch {
        label: "Bell on my turn", values: ["off", "on"], field: |settings| &mut settings.bell,
        about: "It also rings for an offer.",
    },
    Switch {
        label: "Reactions", values: ["muted", "shown"], field: |settings| &mut settings.reactions,
        about: "Such as an opponent's \"Good move\".",
    },
    Switch {
        label: "Plain lines", values: ["off", "on, from next start"], field: |settings| &mut settings.plain,
        about: "Text in lines, as a screen reader needs.",
    },
    Switch {
        label: "My aim", values: ["private", "shown to my opponent"], field: |settings| &mut settings.shares_aim,
        about: "The column that you point at.",
    },
    Switch {
        label: "ASCII only", values: ["off", "on"], field: |settings| &mut settings.ascii,
        about: "For a font that draws the board badly.",
    },
    Switch {
        label: "Mouse", values: ["off", "on"], field: |settings| &mut settings.mouse,
        about: "Turn it off to select text as usual.",
    },
];

pub async fn edit(app: &mut App<'_>) -> Result<()> {
    let mut dialog = Dialog::menu("Settings", Vec::new());
    loop {
        let mut settings = app.settings.clone();
        let port = settings.hosting.port.unwrap_or(DEFAULT_PORT).to_string();
        app.console.apply(&settings);
        let (partner, table) = (settings.partner_name().to_string(), settings.table.as_deref());
        let mut rows = vec![
            Row { about: "For two at this keyboard.", ..Row::new("Second player here", partner) },
            Row { about: "Where Host, Join and Watch go.", ..Row::new("Table", table.unwrap_or("the host picks one")) },
            Row { about: "Change it if another program has it.", ..Row::new("Port of my host", &port) },
        ];
        let first_switch = rows.len();
        for Switch { label, values, about, field } in SWITCHES {
            rows.push(Row { about, ..Row::new(label, values[usize::from(*field(&mut settings))]) });
        }
        dialog.set_rows(rows);
        match app.console.choose(&mut dialog).await? {
            None => return Ok(()),
            Some(0) => edit_partner(app).await?,
            Some(1) => {
                if let Some(name) =
                    enter_name(app, "Table", "Where Host, Join and Watch go. Empty lets the host pick.", settings.table)
                        .await?
                {
                    app.change_settings(|settings| settings.table = name)?;
                }
            }
            Some(2) => {
                let prompt = Dialog::prompt("Port of my host", format!("The usual one is {DEFAULT_PORT}."), port);
                let valid = |text: &str| {
                    text.parse().ok().filter(|&port| port != 0).context("a port is a number from 1 to 65535")
                };
                if let Some(port) = app.console.enter(prompt, valid).await? {
                    app.change_settings(|settings| settings.hosting.port = Some(port))?;
                }
            }
            Some(row) => app.change_settings(|settings| {
                let is_on = (SWITCHES[row - first_switch].field)(settings);
                *is_on = !*is_on;
            })?,
        }
    }
}

/// A script is not asked, and plays as "Player".
pub async fn ask_for_missing_name(app: &mut App<'_>) -> Result<()> {
    if app.options.name.is_some() || app.settings.known_name().is_some() || app.console.is_scripted() {
        return Ok(());
    }
    let prompt = Dialog::prompt("What is your name?", "Your opponents will see it.", "");
    let read = |text: &str| read_name(text)?.context("type a name first");
    let name = app.console.enter(Dialog { is_outermost: true, ..prompt }, read).await?.ok_or(Quit)?;
    app.saved.rename_player(&app.settings.player_name(), &name)?;
    app.change_settings(|settings| settings.rename_player(Some(name)))
}

pub async fn edit_partner(app: &mut App<'_>) -> Result<()> {
    match enter_name(app, "Second player here", "Empty is \"Guest\".", app.settings.partner.clone()).await? {
        Some(name) => app.change_settings(|settings| settings.partner = name),
        None => Ok(()),
    }
}

pub async fn edit_name(app: &mut App<'_>) -> Result<()> {
    let old = app.settings.player_name();
    let text = "Your seats and results stay yours. Empty is your login name.";
    let Some(name) = enter_name(app, "Your name", text, app.settings.name.clone()).await? else { return Ok(()) };
    app.change_settings(|settings| settings.rename_player(name))?;
    app.saved.rename_player(&old, &app.settings.player_name())
}

/// `Some(None)` for an empty answer.
async fn enter_name(app: &mut App<'_>, title: &str, text: &str, current: Option<Name>) -> Result<Option<Option<Name>>> {
    app.console.enter(Dialog::prompt(title, text, current.as_deref().unwrap_or_default()), read_name).await
}

/// `None` for an empty answer.
fn read_name(text: &str) -> Result<Option<Name>> {
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(Name::parse_new(text)?))
}
