//! A store whose files were cut short, flipped or emptied opens whole, or stops and says how to recover.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::script::{Witness, assert_follows_the_script, games_in};
use crate::support::*;

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn read_files(root: &Path) -> Files {
    let (mut files, mut folders) = (Files::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.insert(path.strip_prefix(root).unwrap().into(), fs::read(&path).unwrap());
            }
        }
    }
    files
}

fn write_files(root: &Path, files: &Files) {
    for (path, bytes) in files {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }
}

struct Sample {
    /// Those of the host.
    files: Files,
    /// What an export of them says.
    games: String,
    /// Checks a host that has been recovered from the backup.
    check: fn(&Host),
}

/// After play, a clean restart and more play.
fn sample(last_stop: fn(&mut Host)) -> Sample {
    let (mut host, mut witness) = (Host::new(), Witness::new(4));
    witness.play_until(&mut host, 400, Host::stop);
    host.start();
    witness.play_until(&mut host, 200, last_stop);
    let check = |host: &Host| {
        let table = Table::new(host, "table 0");
        assert_follows_the_script(&table.ann.state);
        assert!(table.ann.state["you"] == 1 && table.ann.rev() > 0, "the recovered store is empty");
    };
    Sample { files: read_files(&host.data.join("host")), games: games_in(&host.data), check }
}

/// A store that has yet to be migrated.
fn older_sample(folder: &str) -> Sample {
    let data = scratch();
    unpack_sample(folder, data.path());
    let check = |host: &Host| assert_eq!(Table::new(host, "den").ann.state["result"]["reason"], "line");
    Sample { files: read_files(&data.path().join("host")), games: games_in(data.path()), check }
}

fn damage(files: &mut Files, random: &mut fastrand::Rng) -> String {
    let of_the_store =
        files.keys().filter(|path| path.starts_with("store") || path.ends_with("format")).cloned().collect::<Vec<_>>();
    let path = if random.bool() { "store/sled/db".into() } else { random.choice(of_the_store).unwrap() };
    let bytes = files.get_mut(&path).unwrap();
    // Most of these files is padding, where nothing could go wrong.
    let used = loop {
        let place = random.usize(..bytes.len());
        if bytes[place] != 0 {
            break place;
        }
    };
    let how = ["emptied", "removed", "truncated", "truncated", "truncated", "flipped", "flipped", "flipped"]
        [random.usize(..8)];
    match how {
        "emptied" => bytes.clear(),
        "truncated" => bytes.truncate(used),
        "flipped" => bytes[used] ^= 1 << random.u8(..8),
        _ => drop(files.remove(&path)),
    }
    format!("{} {how} at {used}", path.display())
}

#[test]
fn a_damaged_store_is_never_quietly_wrong() {
    let [format_1, format_2] = ["format-1/small-folder.tar.gz", "format-2/forks-folder.tar.gz"].map(older_sample);
    let samples = [sample(Host::stop), sample(Host::kill), format_1, format_2];
    let (runs, mut whole) = (runs(24), 0);
    for seed in 0..runs {
        let sample = &samples[seed as usize % samples.len()];
        let mut files = sample.files.clone();
        let case = damage(&mut files, &mut fastrand::Rng::with_seed(seed));
        let mut host = Host::unstarted(&[]);
        write_files(&host.data.join("host"), &files);
        let Err(status) = host.try_start() else {
            host.stop();
            assert!(
                !host.log().contains("panicked") && games_in(&host.data) == sample.games,
                "{case}: opened, but not whole"
            );
            whole += 1;
            continue;
        };
        let error = host.log();
        assert_eq!((status.code(), error.lines().count()), (Some(1), 1), "{case}: {error}");
        files.retain(|path, _| path.starts_with("store"));
        let store_now =
            |root: &Path| read_files(root).into_iter().filter(|(path, _)| path.starts_with("store")).collect::<Files>();
        assert!(store_now(&host.data.join("host")) == files, "{case}: the damaged store was changed");
        if error.contains("newer version") {
            assert!(case.starts_with("format flipped"), "{case}: {error}");
            continue;
        }
        assert_says(&error, &["is damaged", "backup.jsonl"]);
        let advice = error.split('`').nth(1).unwrap().replace('"', "");
        output_of(&host.data, &advice.split(' ').skip(1).collect::<Vec<_>>(), "");
        assert!(store_now(&host.data.join("host/replaced-1")) == files, "{case}: the damaged store was not kept");
        host.start();
        (sample.check)(&host);
    }
    println!("{runs} cases: {whole} opened whole, {} stopped with the way to recover", runs - whole);
}

#[test]
fn a_store_that_has_vanished_is_not_a_first_start() {
    let mut host = Host::new();
    Table::new(&host, "den").play("4");
    host.stop();
    fs::remove_dir_all(host.data.join("host/store")).unwrap();
    assert_says(
        &error_of(&host.data, &["serve", "--listen", &host.address]),
        &["its files are missing", "backup.jsonl"],
    );
}

#[test]
fn damage_while_the_host_runs_is_not_sealed_in_by_a_clean_stop() {
    let mut host = Host::new();
    Table::new(&host, "den").play("4455");
    let path = host.data.join("host/store/sled/db");
    needs_unix("writing to a file that is locked");
    let mut file = fs::File::options().write(true).open(&path).unwrap();
    file.seek(SeekFrom::Start(600)).and_then(|_| file.write_all(&[0xaa])).unwrap();
    host.stop();
    let before = fs::read(&path).unwrap();
    assert_says(&error_of(&host.data, &["export"]), &["is damaged", "left as it is"]);
    assert!(fs::read(&path).unwrap() == before);
}

#[test]
fn a_store_restored_from_an_older_copy_does_not_overwrite_the_newer_backup() {
    let mut host = Host::new();
    let (store, copy) = (host.data.join("host/store"), host.data.join("copy"));
    Table::new(&host, "den").play("12");
    host.stop();
    write_files(&copy, &read_files(&store));
    host.start();
    Table::new(&host, "den").play("34");
    host.stop();
    fs::remove_dir_all(&store).and_then(|()| fs::rename(copy, &store)).unwrap();
    assert_says(&error_of(&host.data, &["export"]), &["lost its last 2 saves", "backup.jsonl"]);
}

#[test]
fn a_store_restored_from_before_its_migration_does_not_overwrite_the_newer_backup() {
    let mut host = Host::unstarted(&[]);
    unpack_sample("format-1/small-folder.tar.gz", &host.data);
    let store = host.data.join("host/store");
    let copy = read_files(&store);
    host.start();
    Table::new(&host, "den").play("3");
    host.stop();
    fs::remove_dir_all(&store).unwrap();
    write_files(&store, &copy);
    assert_says(&error_of(&host.data, &["serve", "--listen", &host.address]), &["lost its last", "backup.jsonl"]);
}

#[test]
fn a_lack_of_descriptors_is_not_called_damage() {
    let mut host = Host::new();
    host.kill();
    for descriptors in 4..12 {
        let output =
            wrapped(&["prlimit", &format!("--nofile={descriptors}")], &host.data, &["export"]).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() || error.contains("Too many open files") && !error.contains("damaged"),
            "{error}"
        );
    }
}
