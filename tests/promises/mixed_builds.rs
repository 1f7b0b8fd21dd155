//! Today's build with one for another platform, each as the host of the other.

use std::net::TcpStream;

use serde_json::{Value, json};

use crate::builds::{Build, other, today};
use crate::observe::*;
use crate::support::*;

#[test]
#[ignore = "needs another build"]
fn the_other_builds_clients_play_at_todays_host() {
    play_an_evening(&today(), &other(), &other());
}

#[test]
#[ignore = "needs another build"]
fn todays_clients_play_at_the_other_builds_host() {
    play_an_evening(&other(), &today(), &today());
}

#[test]
#[ignore = "needs another build"]
fn one_client_of_each_build_plays_at_either_host() {
    play_an_evening(&today(), &other(), &today());
    play_an_evening(&other(), &other(), &today());
}

fn play_an_evening(host: &Build, anns: &Build, bobs: &Build) {
    let mut evening = Evening::start(host, anns, bobs);
    evening.decline_an_undo_and_agree_to_one();
    evening.resume(bobs);
    evening.win_and_resign();
    evening.visit_another_table();
    let rounds = json!([
        {"table": "den", "players": ["Ann", "Bob"], "moves": "1212121", "winner": 1, "reason": "line"},
        {"table": "den", "players": ["Ann", "Bob"], "moves": "45", "winner": 2, "reason": "resigned"},
    ]);
    assert_holds(&anns.history(evening.folders[ANN].path()), &rounds, "Ann's history");
    assert_holds(&bobs.history(evening.folders[BOB].path()), &rounds, "Bob's history");
}

const ANN: usize = 0;
const BOB: usize = 1;

struct Evening {
    players: [Lines; 2],
    watcher: Wire,
    host: Host,
    folders: [tempfile::TempDir; 2],
}

impl Evening {
    fn start(host: &Build, anns: &Build, bobs: &Build) -> Self {
        let (host, folders) = (host.host(), [scratch(), scratch()]);
        let ann = join(anns, &host, folders[ANN].path(), "Ann", "den");
        let bob = join(bobs, &host, folders[BOB].path(), "Bob", "den");
        Self { players: [ann, bob], watcher: watcher(&host, "den"), host, folders }
    }

    #[track_caller]
    fn step(&mut self, player: usize, script: &str, outcome: Value) {
        types(&mut self.players[player], script);
        reaches(&mut self.watcher, outcome);
    }

    /// Each disc must reach the host, and be told to the opponent.
    #[track_caller]
    fn play(&mut self, columns: &str) {
        for column in columns.chars() {
            let before = self.watcher.state["moves"].as_str().unwrap().to_string();
            let (mover, opponent) = (before.len() % 2, (before.len() + 1) % 2);
            self.catch_up(opponent);
            self.step(mover, &column.to_string(), json!({"moves": format!("{before}{column}")}));
            self.players[opponent].hears(&format!("column {column}"));
        }
    }

    fn catch_up(&mut self, player: usize) -> String {
        printed(self.players[player].say("tables"))
    }

    fn decline_an_undo_and_agree_to_one(&mut self) {
        self.play("12");
        self.step(ANN, "undo", json!({"offer": {"by": 1, "kind": "undo", "discs": 1}}));
        self.players[BOB].hears("undo");
        self.step(BOB, "no", json!({"offer": null, "moves": "12"}));
        self.play("7");
        self.step(BOB, "undo", json!({"offer": {"by": 2, "kind": "undo", "discs": 1}}));
        self.step(ANN, "yes", json!({"offer": null, "moves": "12", "total_moves": 3}));
    }

    fn resume(&mut self, bobs: &Build) {
        self.players[BOB].process.kill().and_then(|()| self.players[BOB].process.wait()).unwrap();
        reaches(&mut self.watcher, json!({"players": [{"online": true}, {"online": false}]}));
        self.players[BOB] = bobs.lines(self.folders[BOB].path(), &["join", &self.host.address]);
        reaches(&mut self.watcher, json!({"players": [{"online": true}, {"name": "Bob", "online": true}]}));
        self.play("12");
        self.restart_the_host();
    }

    fn restart_the_host(&mut self) {
        let moves = self.watcher.state["moves"].clone();
        self.host.kill();
        // Wine keeps the port of a killed process open for a moment.
        eventually(|| TcpStream::connect(&self.host.address).err()).expect("the port stayed open");
        self.host.start();
        // Only a client that is connected again can name this table.
        let _landmark = Table::new(&self.host, "landmark");
        self.watcher = watcher(&self.host, "den");
        reaches(&mut self.watcher, json!({"moves": moves, "players": [{"online": true}, {"online": true}]}));
        for player in [ANN, BOB] {
            let is_back = eventually(|| self.catch_up(player).contains("landmark").then_some(()));
            assert!(is_back.is_some(), "the client never listed the tables again");
        }
    }

    fn win_and_resign(&mut self) {
        self.play("121");
        reaches(&mut self.watcher, json!({"status": "won", "players": [{"wins": 1}, {"wins": 0}]}));
        self.step(BOB, "new", json!({"offer": {"by": 2, "kind": "new_round", "swap": false}}));
        self.step(ANN, "yes", json!({"round": 2, "moves": ""}));
        self.play("45");
        self.step(ANN, "resign,yes", json!({"result": {"winner": 2, "reason": "resigned"}}));
    }

    fn visit_another_table(&mut self) {
        for player in [ANN, BOB] {
            self.catch_up(player);
        }
        let mut cy = Wire::join(&self.host, "Cy", json!({"table": "attic"}));
        assert_says(&self.catch_up(BOB), &["den", "attic", "Cy"]);
        types(&mut self.players[BOB], "join attic");
        reaches(&mut cy, json!({"players": [{"name": "Cy"}, {"name": "Bob", "online": true}]}));
        reaches(&mut self.watcher, json!({"players": [{"online": true}, {"online": false}]}));
        self.step(BOB, "join den", json!({"players": [{"wins": 1}, {"name": "Bob", "online": true, "wins": 1}]}));
    }
}
