//! Power cuts, a full disk and a failing one. The first two mount an ext4 image, in a mount namespace of their own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::lab::must;
use crate::script::{Witness, step};
use crate::support::*;

/// The namespace, and so the mount, lasts as long as its holder.
pub struct Mount {
    holder: Child,
    point: tempfile::TempDir,
}

impl Mount {
    pub fn new(image: &Path) -> Self {
        let point = scratch();
        let script = "mount -o loop \"$0\" \"$1\" && echo mounted && exec cat";
        let mut command = Command::new("unshare");
        command
            .args(["--mount", "sh", "-c", script])
            .args([image, point.path()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut holder = command.spawn().unwrap();
        assert!(
            BufReader::new(holder.stdout.as_mut().unwrap()).lines().next().is_some(),
            "cannot mount; this run needs root"
        );
        Self { holder, point }
    }

    fn serve(&self) -> Host {
        let mut host = Host::unstarted(&["--max-rate", "0"]);
        host.wrapper = vec!["nsenter".into(), format!("--mount=/proc/{}/ns/mnt", self.holder.id())];
        host.data = self.point.path().join("data");
        host.start();
        host
    }

    pub fn seen_from_outside(&self) -> PathBuf {
        format!("/proc/{}/root{}", self.holder.id(), self.point.path().display()).into()
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        _ = self.holder.kill();
        _ = self.holder.wait();
    }
}

pub fn new_image(folder: &Path, megabytes: u64) -> PathBuf {
    let image = folder.join("disk.img");
    File::create(&image).unwrap().set_len(megabytes << 20).unwrap();
    must(&format!("mkfs.ext4 -q -m 0 -b 4096 -E lazy_itable_init=0,lazy_journal_init=0 {}", image.display()));
    image
}

fn is_frozen(pid: u32) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    threads
        .all(|thread| fs::read_to_string(thread.path().join("status")).is_ok_and(|status| status.contains("(stopped)")))
}

/// A copy of the image, taken while it is mounted, holds only what has reached the device.
#[test]
#[ignore = "needs root"]
fn nothing_shown_is_lost_to_a_power_cut() {
    let runs = runs(20);
    for run in 0..runs {
        let steps = 6000_f64.powf(run as f64 / (runs - 1).max(1) as f64) as u64;
        let (folder, mut witness) = (scratch(), Witness::new(1 + run as usize % 3));
        let (image, copy) = (new_image(folder.path(), 96), folder.path().join("copy.img"));
        let mount = Mount::new(&image);
        let mut host = mount.serve();
        if run % 4 == 3 {
            witness.play_until(&mut host, steps, Host::kill);
            host.start();
        }
        witness.play_until(&mut host, steps, |host| {
            signal(host.pid(), Signal::STOP);
            eventually(|| is_frozen(host.pid()).then_some(())).unwrap();
            fs::copy(&image, &copy).unwrap();
            host.kill();
        });
        let after = Mount::new(&copy);
        witness.check(&after.serve());
        println!("cut after {} changes: none lost", witness.seen.iter().sum::<u64>());
    }
}

/// Drops a disc; on a refusal, checks what both players are told and returns false.
fn drop_is_saved(table: &mut Table) -> bool {
    let (rev, column) = (table.ann.rev(), DRAW.as_bytes()[table.ann.state["moves"].as_str().unwrap().len()] - b'0');
    let (mover, other) = table.sides();
    mover.act("drop", json!({"column": column}));
    let reply = std::iter::from_fn(|| mover.try_next()).find(|reply| reply["type"] != "notice").unwrap();
    if reply["type"] == "state" {
        return table.both_pass(rev).is_some();
    }
    assert_eq!(reply["code"], "storage_failed");
    assert_says(reply["message"].as_str().unwrap(), &["could not save", "disk may be full"]);
    assert_says(other.until("notice")["message"].as_str().unwrap(), &["cannot save"]);
    false
}

#[test]
#[ignore = "needs root"]
fn a_full_disk_refuses_moves_until_there_is_space() {
    for restart in [false, true] {
        let folder = scratch();
        let mount = Mount::new(&new_image(folder.path(), 24));
        let mut host = mount.serve();
        let (mut busy, _) = (Table::new(&host, "busy"), Table::new(&host, "den"));
        (0..100).for_each(|_| step(&mut busy).unwrap());
        let filler = mount.seen_from_outside().join("filler");
        let mut file = File::create(&filler).unwrap();
        for _ in 0..3 {
            while file.write_all(&[1; 4096]).is_ok() {}
            _ = file.sync_all();
        }
        drop(file);
        // sled may still have room in its own file; each new name is a save that uses some up.
        let mut restless = Wire::connect(&host.address);
        let is_refused = |number| {
            restless.send_join("Rita", json!({"table": "other", "name": format!("Rita {number}")}));
            restless.try_next().unwrap()["code"] == "storage_failed"
        };
        assert!((0..20_000).any(is_refused), "the disk never filled");
        let mut table = Table::new(&host, "den");
        assert!((0..20).all(|_| !drop_is_saved(&mut table)));
        let shown = table.ann.stored();
        if restart {
            host.kill();
            assert!(host.try_start().is_err());
            assert_says(&host.log(), &["No space left", "Nothing is lost"]);
        }
        fs::remove_file(filler).unwrap();
        if restart {
            host.start();
            table = Table::new(&host, "den");
            assert_eq!(table.ann.stored(), shown);
        }
        assert!(eventually(|| drop_is_saved(&mut table).then_some(())).is_some(), "play never went on: {}", host.log());
        assert_eq!(table.ann.state["total_moves"].as_u64(), shown["total_moves"].as_u64().map(|total| total + 1));
        host.kill();
        host.start();
        assert_eq!(Table::new(&host, "den").ann.stored(), table.ann.stored());
        assert_eq!(Table::new(&host, "busy").ann.stored(), busy.ann.stored());
    }
}

/// The write reaches the file and only the sync fails, so the refused move is there to be found by the next start.
#[test]
#[ignore = "needs strace"]
fn a_move_refused_by_a_failing_disk_does_not_come_back() {
    for restart in [false, true] {
        let mut host = Host::new();
        host.stop();
        host.wrapper = "strace -D -f -o /dev/null -e trace=fdatasync -e inject=fdatasync:error=EIO:when=6"
            .split(' ')
            .map(String::from)
            .collect();
        host.start();
        let mut table = Table::new(&host, "den");
        assert!((0..10).any(|_| !drop_is_saved(&mut table)), "the sync never failed");
        if !restart {
            eventually(|| drop_is_saved(&mut table).then_some(())).expect("play never went on");
        }
        host.kill();
        host.wrapper.clear();
        eventually(|| host.try_start().ok()).unwrap();
        assert_eq!(Table::new(&host, "den").ann.stored(), table.ann.stored());
    }
}

/// A limit on the size of files stands in for the full disk, and needs no root.
#[test]
fn an_undo_that_could_not_be_saved_does_not_happen_later() {
    for (command, moves, total) in
        [("play", "Round 1, 2 moves", "Round 1, 4 moves"), ("local", "Round 1, 1 move", "Round 1, 2 moves")]
    {
        let data = scratch();
        let mut player =
            Lines::spawn(wrapped(&["sh", "-c", "trap '' XFSZ; exec \"$@\"", "sh"], data.path(), &[command]));
        let pid = player.process.id();
        player.say("4").say("status").hears(moves);
        must(&format!("prlimit --pid {pid} --fsize=0:"));
        player.say("undo").hears("disk may be full");
        must(&format!("prlimit --pid {pid} --fsize=unlimited:"));
        let saved = eventually(|| {
            Some(player.say("1").say("status").hears("Round 1,")).filter(|status| !status.starts_with(moves))
        });
        assert_says(&saved.expect("play never went on"), &[total]);
        assert!(!player.heard.concat().contains("taken back"));
    }
}
