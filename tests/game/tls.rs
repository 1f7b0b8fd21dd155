//! Nothing that is overheard or posed as gets anyone a seat. Handshakes that go wrong are in `tests/faults`.

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;

use crate::support::*;

type Capture = Arc<Mutex<Vec<u8>>>;

/// An address that leads to the host, and all that has passed there.
fn tap(host: &Host) -> (String, Capture) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, capture) = (listener.local_addr().unwrap().to_string(), Capture::default());
    let (target, passed) = (host.address.clone(), capture.clone());
    let copy = move |mut from: TcpStream, mut to: TcpStream| {
        let passed = passed.clone();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = from.read(&mut bytes) {
                passed.lock().unwrap().extend(&bytes[..length]);
                _ = to.write_all(&bytes[..length]);
            }
            _ = to.shutdown(Shutdown::Both);
        });
    };
    thread::spawn(move || {
        for guest in listener.incoming().take(10).flatten() {
            let host = TcpStream::connect(&target).unwrap();
            copy(guest.try_clone().unwrap(), host.try_clone().unwrap());
            copy(host, guest);
        }
    });
    (address, capture)
}

fn key_of(host: &Host) -> String {
    Wire::connect_tls(&host.address).socket.get_ref().key()
}

fn code_of(host: &Host) -> String {
    host.log().split("Private code:").nth(1).unwrap().trim_start()[..6].into()
}

/// Ann's terminal takes a seat opposite Bob's program, and drops a disc.
fn ann_plays(host: &Host, data: &Path, flags: &[&str]) -> Lines {
    let mut ann =
        Lines::start(data, &[&["join", &host.address, "--name", "Annabel", "--table", "den"], flags].concat());
    ann.hears("You are Annabel");
    let mut bob = Wire::connect_tls(&host.address).joined("Bob", json!({"table": "den", "code": flags.last()}));
    ann.hears("Bob");
    ann.say("4").hears("dropped in column 4");
    bob.sees(|state| state["moves"] == "4");
    ann
}

#[test]
fn a_capture_of_two_terminals_holds_no_name_code_or_move() {
    let host = Host::with(&["--private"]);
    let ((address, capture), code, folders) = (tap(&host), code_of(&host), [scratch(), scratch()]);
    let join = |data: &Path, name| {
        let mut player = Lines::start(data, &["join", &address, "--name", name, "--code", &code, "--table", "parlour"]);
        player.hears("You are");
        player
    };
    let (mut ann, mut bob) = (join(folders[0].path(), "Annabel"), join(folders[1].path(), "Roberto"));
    ann.hears("Roberto");
    ann.say("4");
    bob.hears("dropped in column 4");
    let words = ["Annabel", "Roberto", "parlour", "\"moves\":\"4\"", &code, "GET /ws"];
    let overheard = || words.map(|word| String::from_utf8_lossy(&capture.lock().unwrap()).contains(word));
    assert_eq!(overheard(), [false; 6]);
    // The same tap does see all of that once someone watches in the clear.
    Wire::connect(&address).joined("Cy", json!({"table": "parlour", "code": code, "watch": true}));
    assert_eq!(overheard(), [true; 6]);
}

#[test]
fn a_host_with_the_right_id_and_the_wrong_key_gets_nothing() {
    let (mut host, data) = (Host::new(), scratch());
    let mut ann = ann_plays(&host, data.path(), &[]);
    let hello = Wire::connect_tls(&host.address).hello;
    let certificate = CertificateDer::from_pem_file(host.data.join("host/key.pem")).unwrap();
    host.stop();
    let poses = [
        (Some(Mock::new_key(None)), "key has changed"),
        (None, "does not encrypt"),
        (Some(Mock::new_key(Some(certificate))), "cannot prove"),
    ];
    let mut mocks = [Mock::at(&host.address), Mock::new()];
    for (tls, message) in &poses {
        mocks[0].tls = tls.clone();
        assert_eq!(mocks[0].told_during(&hello, || drop(ann.hears(message))), [""; 0], "{message}");
    }
    drop(ann);
    for (tls, message) in &poses {
        for mock in &mut mocks {
            mock.tls = tls.clone();
            for command in ["join", "watch"] {
                let arguments = [command, &mock.address, "--name", "Annabel", "--code", "123456"];
                let visit = || assert_says(&error_of(data.path(), &arguments), &[message, "told nothing"]);
                assert_eq!(mock.told_during(&hello, visit), [""; 0], "{message}");
            }
        }
    }
    drop(mocks);
    host.start();
    Lines::start(data.path(), &["join", &host.address, "--name", "Annabel"]).say("board").hears("Moves: 4.");
}

#[test]
fn a_new_id_at_a_known_address_gets_nothing_of_the_old_hosts() {
    let (mock, data) = (Mock::new(), scratch());
    let join_at = |id: &str, flags: &[&str]| -> Value {
        let _client = Lines::start(data.path(), &[&["join", &mock.address], flags].concat());
        serde_json::from_str(mock.greet(&Mock::hello(id)).read().unwrap().to_text().unwrap()).unwrap()
    };
    let first = join_at("old", &["--code", "123456"]);
    assert_eq!(join_at("old", &[])["secret"], first["secret"]);
    let other = join_at("new", &[]);
    assert!(other["secret"].is_string() && other["secret"] != first["secret"], "{other}");
    assert_eq!((&other["code"], &other["resume"]), (&Value::Null, &Value::Null));
}

#[test]
fn a_first_contact_with_a_given_key_trusts_no_other() {
    let (host, mock, data) = (Host::new(), Mock::new(), scratch());
    let key = key_of(&host);
    assert_says(&host.log(), &[&key]);
    for command in ["join", "watch"] {
        let arguments = [command, &mock.address, "--key", &key[..20]];
        let visit = || assert_says(&error_of(data.path(), &arguments), &["does not begin with", &key[..20]]);
        assert_eq!(mock.told_during(&Wire::connect(&host.address).hello, visit), [""; 0]);
    }
    Lines::start(data.path(), &["join", &host.address, "--key", &key[..20].to_uppercase()]).hears("You are");
    let too_short = run(data.path(), &["join", &host.address, "--key", &key[..19]], "");
    assert_says(&String::from_utf8_lossy(&too_short.stderr), &["20 to 64 hexadecimal digits"]);
}

/// A host where Ann has played, exported and imported on another machine.
fn moved_host(anns_data: &Path) -> Host {
    let mut old = Host::new();
    drop(ann_plays(&old, anns_data, &[]));
    old.stop();
    let mut new = Host::unstarted(&[]);
    output_of(&new.data, &["import", "-"], output_of(&old.data, &["export"], ""));
    new.start();
    new
}

#[test]
fn a_script_follows_a_moved_host_once_it_has_the_new_key() {
    let data = scratch();
    let host = moved_host(data.path());
    let join = ["join", &host.address, "--name", "Annabel"];
    assert_says(&error_of(data.path(), &join), &["moved or restored", "impostor", "--key"]);
    for flags in [&["--key", &key_of(&host)][..], &[]] {
        let mut ann = Lines::start(data.path(), &[&join, flags].concat());
        ann.hears("You are Annabel, Player 1");
        ann.say("board").hears("Moves: 4.");
    }
}

#[test]
fn a_person_is_asked_about_a_changed_key_once_and_enter_means_no() {
    let data = scratch();
    let host = moved_host(data.path());
    let join = || Terminal::start(data.path(), &["join", &host.address, "--name", "Annabel"]);
    join().sees("moved or restored").press("\r").exit_code();
    join().sees("moved or restored").press("y").sees("Total moves 1");
    assert!(!join().sees("Total moves 1").raw().contains("impostor"));
}

#[test]
fn the_key_is_never_exported_and_outlasts_a_restart_and_an_import() {
    let mut host = Host::new();
    Table::new(&host, "den").play("44");
    let key = key_of(&host);
    host.stop();
    let (export, pem) = (output_of(&host.data, &["export"], ""), fs::read_to_string(host.data.join("host/key.pem")));
    assert!(pem.unwrap().lines().filter(|line| line.len() > 20).all(|line| !export.contains(line)));
    output_of(&host.data, &["import", "--replace", "-"], export);
    host.start();
    assert_eq!(key_of(&host), key);
}

#[cfg(target_os = "linux")]
#[test]
fn a_secret_that_came_in_the_clear_is_good_only_from_its_address() {
    let mut host = Host::new();
    let address = host.address.clone();
    let join = |open: fn(TcpStream) -> Stream, machine: u8, name: &str| {
        let wire = Wire::over(open(connect_from([127, 0, 0, machine].into(), &address))).unwrap();
        wire.joined(name, json!({"table": "den"}))
    };
    let mut table = Table { ann: join(Stream::plain, 2, "Ann"), bob: join(Stream::tls_client, 3, "Bob") };
    table.ann.sees(|state| state["turn"] == 1);
    table.play("44");
    let ann_is_safe_from_eve = || {
        for (open, machine) in [(Stream::plain as fn(_) -> _, 9), (Stream::tls_client, 9), (Stream::plain, 1)] {
            assert_eq!(join(open, machine, "Ann").state["you"], Value::Null, "from 127.0.0.{machine}");
        }
    };
    ann_is_safe_from_eve();
    table.play("3");
    drop(table);
    host.stop();
    host.start();
    ann_is_safe_from_eve();
    assert_eq!(join(Stream::plain, 2, "Ann").state["you"], 1);
    // A secret that nobody can have overheard works from anywhere.
    assert_eq!(join(Stream::tls_client, 4, "Bob").state["you"], 2);
}

#[test]
fn a_pass_and_its_sign_travel_only_inside_tls() {
    let host = Host::new();
    let mut table = Table { ann: Wire::connect_tls(&host.address), bob: Wire::connect(&host.address) };
    table.ann = table.ann.joined("Ann", json!({"table": "den"}));
    table.bob = table.bob.joined("Bob", json!({"table": "den"}));
    table.ann.sees(|state| state["turn"] == 1);
    table.play("4");
    assert_eq!(table.bob.state["pass"], Value::Null);
    let resume = json!({"game": "00000000000000aa", "opponent": "Dee", "pass": "ab".repeat(16)});
    let _cy = Wire::connect_tls(&host.address).joined("Cy", json!({"resume": resume}));
    assert_eq!(Wire::connect_tls(&host.address).hello["signs"].as_array().map(Vec::len), Some(1));
    assert_eq!(Wire::connect(&host.address).hello["signs"], Value::Null);
}
