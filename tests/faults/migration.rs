//! A data folder of an older format moves to today's, whatever interrupts that.

use std::fs;
use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Instant;

use crate::disks::{Mount, new_image};
use crate::lab::must;
use crate::script::games_in;
use crate::support::*;

/// Each folder, with a command that opens its store and frees a seat that is free already.
const SAMPLES: [Sample; 2] = [
    Sample { folder: "format-1/folder.tar.gz", command: ["free", "porch", "--seat", "2"] },
    Sample { folder: "format-2/folder.tar.gz", command: ["free", "shed", "--seat", "2"] },
];

struct Sample {
    folder: &'static str,
    command: [&'static str; 4],
}

impl Sample {
    fn unpacked(&self) -> tempfile::TempDir {
        let data = scratch();
        unpack_sample(self.folder, data.path());
        data
    }

    /// Migrates under strace, with `fault` at the given call. `None` if there were fewer such calls.
    fn migrate_with(&self, data: &Path, call: &str, number: u32, fault: &str) -> Option<Output> {
        let trace = tempfile::NamedTempFile::new().unwrap();
        let (calls, inject) = (format!("--trace={call}"), format!("--inject={call}:{fault}:when={number}"));
        let strace = ["strace", "-f", "-o", trace.path().to_str().unwrap(), &calls, &inject];
        let output = feed(wrapped(&strace, data, &self.command), "");
        let trace = fs::read_to_string(trace).unwrap();
        (trace.contains("INJECTED") || trace.contains("killed by SIGKILL")).then_some(output)
    }

    /// Checks that `games` are there now, and also once the migration has been finished.
    #[track_caller]
    fn assert_survives(&self, data: &Path, games: &str, case: &str) {
        assert!(games_in(data) == games, "{case}: something is lost");
        output_of(data, &self.command, "");
        assert_eq!(format_of(data), "four store, format 3\n", "{case}");
        assert!(games_in(data) == games, "{case}: something is lost in the second attempt");
        assert!(fs::read_to_string(data.join("host/backup.jsonl")).unwrap().ends_with(games), "{case}");
    }
}

/// Which calls of that kind to strike. With a `FOUR_RUNS` below 20 it leaves some out, but never a rename.
fn numbers_of(call: &str) -> impl Iterator<Item = u32> {
    let stride = if call.contains("rename") { 1 } else { 20_u64.div_ceil(runs(20)) };
    (1..100).step_by(stride as usize)
}

fn format_of(data: &Path) -> String {
    fs::read_to_string(data.join("host/format")).unwrap()
}

#[test]
fn an_export_leaves_the_format_alone_and_a_migration_keeps_the_old_store() {
    for sample in &SAMPLES {
        let folder = sample.unpacked();
        let (data, format) = (folder.path(), format_of(folder.path()));
        let games = games_in(data);
        assert_eq!(format_of(data), format);
        sample.assert_survives(data, &games, "no fault");
        assert_eq!(fs::read_to_string(data.join("host/replaced-1/format")).unwrap(), format);
        let elsewhere = scratch();
        fs::rename(data.join("host/replaced-1"), elsewhere.path().join("host")).unwrap();
        assert!(games_in(elsewhere.path()) == games);
    }
}

#[test]
fn the_migration_survives_a_kill() {
    let runs = runs(4);
    for sample in &SAMPLES {
        let (games, data, start) = (games_in(sample.unpacked().path()), sample.unpacked(), Instant::now());
        output_of(data.path(), &sample.command, "");
        let whole = start.elapsed();
        for run in 0..runs {
            let data = sample.unpacked();
            let mut migrating = four(data.path(), &sample.command).stdout(Stdio::null()).spawn().unwrap();
            // Not a wait: it moves the kill through the migration.
            std::thread::sleep(whole.mul_f64((run as f64 + 0.5) / runs as f64));
            migrating.kill().and_then(|()| migrating.wait()).unwrap();
            sample.assert_survives(data.path(), &games, &format!("kill {run}"));
        }
    }
}

/// A limit on the size of files stands in for the full disk, and needs no root.
#[test]
fn a_migration_without_room_says_so_and_leaves_the_older_format() {
    for (sample, largest_file) in SAMPLES.iter().cycle().zip([0, 10, 300_000, 300_000]) {
        let (games, folder) = (games_in(sample.unpacked().path()), sample.unpacked());
        let (data, format) = (folder.path(), format_of(folder.path()));
        let limit = format!("trap '' XFSZ; exec prlimit --fsize={largest_file} \"$@\"");
        let output = feed(wrapped(&["sh", "-c", &limit, "sh"], data, &sample.command), "");
        assert_says(&String::from_utf8_lossy(&output.stderr), &["Nothing is lost"]);
        assert_eq!(format_of(data), format);
        sample.assert_survives(data, &games, &format!("files of {largest_file} bytes"));
    }
}

#[test]
#[ignore = "needs strace"]
fn the_migration_survives_a_kill_or_a_full_disk_at_each_of_its_system_calls() {
    let sample = &SAMPLES[1];
    let (games, mut faults) = (games_in(sample.unpacked().path()), 0);
    for fault in ["signal=KILL", "error=ENOSPC"] {
        for call in ["/^mkdir", "write", "pwrite64", "fsync", "fdatasync", "/^rename", "/^unlink"] {
            for number in numbers_of(call) {
                let (data, case) = (sample.unpacked(), format!("{fault} at {call} {number}"));
                let Some(output) = sample.migrate_with(data.path(), call, number, fault) else { break };
                let error = String::from_utf8_lossy(&output.stderr);
                assert!(!error.contains("damaged") && !error.contains("panicked"), "{case}: {error}");
                sample.assert_survives(data.path(), &games, &case);
                faults += 1;
            }
        }
    }
    assert!(faults >= 20, "only {faults} faults struck");
    println!("{faults} faults: nothing lost");
}

/// A copy of the image, taken while it is mounted, holds only what has reached the device.
#[test]
#[ignore = "needs root and strace"]
fn the_migration_survives_a_power_cut_before_each_of_its_syncs() {
    let sample = &SAMPLES[1];
    let (games, mut cuts) = (games_in(sample.unpacked().path()), 0);
    for number in numbers_of("fsync") {
        let folder = scratch();
        let (image, copy) = (new_image(folder.path(), 24), folder.path().join("copy.img"));
        let mount = Mount::new(&image);
        let data = mount.seen_from_outside().join("data");
        unpack_sample(sample.folder, &data);
        must(&format!("sync --file-system '{}'", data.display()));
        if sample.migrate_with(&data, "fsync", number, "signal=KILL").is_none() {
            break;
        }
        fs::copy(&image, &copy).unwrap();
        let after = Mount::new(&copy);
        sample.assert_survives(&after.seen_from_outside().join("data"), &games, &format!("cut {number}"));
        cuts += 1;
    }
    assert!(cuts >= 2, "only {cuts} cuts");
    println!("{cuts} cuts: nothing lost");
}
