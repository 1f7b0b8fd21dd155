//! Nobody can pose as a host or an opponent, also where the folder is from before keys and passes.

use std::fs;

use serde_json::json;

use crate::builds::today;
use crate::support::*;

const HOST: &str = "054fc2d2cbfade08";
const GAME: &str = "a3625deabf8148ba";
const SECRET: &str = "1e0f609229a1d637b297ad0a9b2b5144";

/// Bob's folder of format 2. He last played Ann at `last_address`, and his terminal also looks at `nearby`.
fn old_folder(last_address: &str, nearby: &str) -> tempfile::TempDir {
    let settings = json!({
        "name": "Bob", "hosting": {"ip": "127.0.0.1", "port": 0}, "last_address": nearby,
        "recent": [{"kind": "join", "address": last_address, "host": HOST, "name": "Bob", "opponent": "Ann"}],
    });
    let game = json!({"host": HOST, "played_at": 9, "state": {
        "table": "den", "game": GAME, "trail": [[5, 1]], "you": 2, "round": 1, "moves": "4", "draws": 0,
        "players": [{"name": "Ann", "wins": 0}, {"name": "Bob", "wins": 0}], "total_moves": 1,
    }});
    let data = scratch();
    for (file, content) in [
        ("settings.json", settings),
        ("games/1.json", game),
        (&format!("identities/{HOST}/1.json"), json!({"name": "Bob", "secret": SECRET})),
    ] {
        let path = data.path().join("client").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }
    data
}

/// Whether the mock is sent a `join` by the time that `visit` has ended.
fn is_joined(mock: &Mock, visit: impl FnOnce()) -> bool {
    mock.told_during(&Mock::hello(HOST), visit).iter().any(|message| message.contains(SECRET))
}

#[test]
fn whoever_states_the_last_hosts_id_at_another_address_gets_nothing() {
    let mock = Mock::new();
    let data = old_folder(&free_address(), &mock.address);
    assert!(!is_joined(&mock, || {
        let mut bob = today().lines(data.path(), &[]);
        bob.say("resume").hears("seems to be back");
        bob.say("resume").hears("told nothing");
    }));
}

#[test]
fn a_secret_from_before_keys_goes_unasked_to_its_last_address_or_one_that_is_typed() {
    let mock = Mock::new();
    let data = old_folder(&mock.address, &mock.address);
    assert!(is_joined(&mock, || drop(today().lines(data.path(), &[]).say("resume").hears("could not join"))));
    let data = old_folder(&free_address(), &mock.address);
    assert!(is_joined(&mock, || drop(error_of(data.path(), &["join", &mock.address]))));
}

#[test]
fn a_guest_who_resumes_first_goes_unasked_to_the_last_address_when_the_host_is_back() {
    let address = free_address();
    let data = old_folder(&address, &address);
    let mut bob = today().lines(data.path(), &[]);
    bob.say("resume").hears("To show Ann the way here");
    assert!(is_joined(&Mock::at(&address), || drop(bob.hears("could not join"))));
}

#[test]
fn a_former_watcher_finds_no_sign_and_no_way_in_at_a_new_host() {
    let address = free_address();
    let data = old_folder(&free_address(), &free_address());
    let settings = data.path().join("client/settings.json");
    let port = address.rsplit(':').next().unwrap();
    fs::write(&settings, fs::read_to_string(&settings).unwrap().replace("\"port\":0", &format!("\"port\":{port}")))
        .unwrap();
    let mut bob = today().lines(data.path(), &[]);
    bob.say("resume").hears("To show Ann the way here");
    let mut watcher = Wire::connect_tls(&address);
    assert!(watcher.hello["signs"].as_array().is_none_or(Vec::is_empty), "{}", watcher.hello);
    let resume = json!({"game": GAME, "opponent": "Bob", "yields": true});
    watcher.send(json!({"type": "join", "protocol": 1, "secret": "7".repeat(32), "name": "Ann", "resume": resume}));
    assert_eq!(watcher.until("error")["code"], "code_required");
}

#[test]
fn whoever_states_the_id_of_a_players_own_host_gets_nothing() {
    let (mock, data, address) = (Mock::new(), scratch(), free_address());
    let mut ann = today().lines(data.path(), &["host", "--listen", &address]);
    ann.hears("Waiting");
    let hello = Wire::connect_tls(&address).hello;
    drop(ann);
    let join = || drop(today().lines(data.path(), &["join", &mock.address]).hears("four:"));
    assert_eq!(mock.told_during(&hello, join), [""; 0]);
}
