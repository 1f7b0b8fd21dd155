//! A secret goes to no impostor, also where the folder has never seen that host's key on the network.

use std::fs;
use std::path::Path;

use four_protocol::{Fingerprint, Pass, Sign, digest_of};
use serde_json::{Value, json};

use crate::builds::today;
use crate::support::*;

const HOST: &str = "054fc2d2cbfade08";
const GAME: &str = "a3625deabf8148ba";
const SECRET: &str = "1e0f609229a1d637b297ad0a9b2b5144";

/// Bob's folder of format 2. He last played Ann at `last_address`, and his terminal also looks at `mock`.
fn old_folder(last_address: &str, mock: &Mock) -> tempfile::TempDir {
    let settings = json!({
        "name": "Bob", "hosting": {"ip": "127.0.0.1", "port": 0}, "last_address": mock.address,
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

/// With the sign that a former watcher can work out from the game's id.
fn forged_hello(mock: &Mock) -> Value {
    let mut hello = Mock::hello(HOST);
    let mut key = String::new();
    mock.told_during(&hello, || key = Wire::connect_tls(&mock.address).socket.get_ref().key());
    let key: Fingerprint = serde_json::from_value(key.into()).unwrap();
    let [high, low] = [1, 2].map(|half| u128::from(digest_of(&format!("pass {half} {GAME}"))));
    hello["signs"] = json!([Sign { digest: Pass((high << 64 | low).to_be_bytes()).digest_at(key), yields: false }]);
    hello
}

/// Whether Bob's secret reaches the mock by the time that Resume has said `outcome`.
fn resume_tells_the_secret(data: &Path, mock: &Mock, outcome: &str) -> bool {
    let resume = || drop(today().lines(data, &[]).say("resume").hears(outcome));
    mock.told_during(&forged_hello(mock), resume).iter().any(|message| message.contains(SECRET))
}

#[test]
fn a_forged_sign_at_another_address_gets_no_secret_from_before_keys() {
    let mock = Mock::new();
    let data = old_folder(&free_address(), &mock);
    assert!(!resume_tells_the_secret(data.path(), &mock, "could not join"));
}

#[test]
fn a_secret_from_before_keys_goes_unasked_to_its_last_address_or_one_that_is_typed() {
    let mock = Mock::new();
    assert!(resume_tells_the_secret(old_folder(&mock.address, &mock).path(), &mock, "could not join"));
    let data = old_folder(&free_address(), &mock);
    let told = mock.told_during(&Mock::hello(HOST), || drop(error_of(data.path(), &["join", &mock.address])));
    assert_says(&told.concat(), &[SECRET]);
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
