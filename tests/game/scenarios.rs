//! The list of scenarios that the page runs too, through the full screen and the line mode.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::support::*;

const SCENARIOS: &str = include_str!("../data/scenarios.json");

trait FrontEnd {
    fn open(data: &Path, arguments: &[&str]) -> Self;
    /// `key` on a full screen, or `word` in lines.
    fn act(&mut self, key: &str, word: &str);
    fn wait_for(&mut self, text: &str);
    /// All that has been waited through.
    fn transcript(&self) -> String;
}

struct FullScreen(Terminal, String);

impl FrontEnd for FullScreen {
    fn open(data: &Path, arguments: &[&str]) -> Self {
        Self(Terminal::start(data, arguments), String::new())
    }

    fn act(&mut self, key: &str, _: &str) {
        match key.parse::<u16>() {
            // A click, which no guard against held keys can take for one.
            Ok(column) => {
                self.0.until("my turn", |screen| screen.shows("Your turn") || screen.shows("▼")).click_column(column)
            }
            Err(_) => self.0.press(key),
        };
    }

    fn wait_for(&mut self, text: &str) {
        self.0.sees(text);
        self.1 += &(self.0.text() + &self.0.panel());
    }

    fn transcript(&self) -> String {
        self.1.clone()
    }
}

/// With the lines before the latest action, which no later wait may match.
struct LineMode(Lines, usize);

impl FrontEnd for LineMode {
    fn open(data: &Path, arguments: &[&str]) -> Self {
        Self(Lines::start(data, arguments), 0)
    }

    fn act(&mut self, _: &str, word: &str) {
        self.1 = self.0.heard.len();
        self.0.say(word);
    }

    fn wait_for(&mut self, text: &str) {
        if !self.0.heard[self.1..].iter().any(|line| line.contains(text)) {
            self.0.hears(text);
        }
    }

    fn transcript(&self) -> String {
        self.0.heard.join("\n")
    }
}

fn run_all<F: FrontEnd>() {
    let list: Value = serde_json::from_str(SCENARIOS).unwrap();
    let host = Host::new();
    for (number, scenario) in list["scenarios"].as_array().unwrap().iter().enumerate() {
        println!("{}", scenario["name"]);
        let (data, table) = (scratch(), format!("t{number}"));
        let open = |name: &str| F::open(data.path(), &["join", &host.address, "--name", name, "--table", &table]);
        let mut players = HashMap::new();
        for name in ["Ann", "Bob"] {
            players.entry(name).or_insert_with(|| open(name)).wait_for(&format!("You are {name}"));
        }
        players.get_mut("Ann").unwrap().wait_for("Your turn");
        for step in scenario["steps"].as_array().unwrap() {
            let name = step["by"].as_str().unwrap();
            let player = players.get_mut(name).unwrap();
            match (step["do"].as_str(), step["sees"].as_str(), step["never_sees"].as_str()) {
                (Some("drop"), ..) => player.act(&step["column"].to_string(), &step["column"].to_string()),
                (Some("undo"), ..) => player.act("u", "undo"),
                (Some("new_round"), ..) => player.act("r", "new"),
                (Some("resign"), ..) => player.act("x", "resign"),
                (Some("confirm" | "accept"), ..) => player.act("y", "yes"),
                (Some("decline" | "withdraw"), ..) => player.act("n", "no"),
                (Some("leave"), ..) => _ = players.remove(name),
                (Some("rejoin"), ..) => {
                    let mut second_window = open(name);
                    second_window.wait_for(&format!("You are {name}"));
                    *player = second_window;
                }
                (None, Some(text), _) => player.wait_for(text),
                (None, None, Some(text)) => assert!(!player.transcript().contains(text), "{name} saw {text:?}"),
                _ => panic!("unknown step {step}"),
            }
        }
    }
}

#[test]
fn on_the_full_screen() {
    run_all::<FullScreen>();
}

#[test]
fn in_line_mode() {
    run_all::<LineMode>();
}
