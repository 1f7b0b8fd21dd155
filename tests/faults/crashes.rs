//! The host ends, gently or not.

use std::time::Duration;

use crate::match_script;
use crate::script::Witness;
use crate::support::*;

#[test]
fn nothing_shown_is_lost_to_kill_9() {
    let (mut host, mut witness, mut random) = (Host::new(), Witness::new(3), fastrand::Rng::with_seed(9));
    let runs = runs(15);
    for _ in 0..runs {
        let offset = Duration::from_micros(random.u64(..2000));
        witness.play_until(&mut host, random.u64(..60), |host| {
            // Not a wait: it moves the kill to a random point inside a commit.
            std::thread::sleep(offset);
            host.kill();
        });
        // Every fourth time the host is also killed while it recovers.
        if random.u8(..4) == 0 {
            let mut recovering = four(&host.data, &["serve", "--listen", &host.address])
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(offset * 15);
            recovering.kill().and_then(|()| recovering.wait()).unwrap();
        }
        host.start();
    }
    witness.check(&host);
    host.kill();
    let imported = output_of(scratch().path(), &["import", "-"], output_of(&host.data, &["export"], ""));
    assert_says(&imported, &[&format!("Imported {} table(s)", 3 + match_script::games_put_aside(witness.seen[1]))]);
    println!("{runs} kills over {} saved changes", witness.seen.iter().sum::<u64>());
}

#[test]
fn a_signal_tells_the_clients_and_ends_the_host() {
    let (mut host, mut witness) = (Host::new(), Witness::new(3));
    for how in [Signal::TERM, Signal::INT] {
        let (mut listener, _deaf) = (Wire::connect(&host.address), Wire::connect(&host.address));
        witness.play_until(&mut host, 50, |host| host.stop_with(how));
        assert_eq!(listener.close_code(), Some(1001));
        host.start();
    }
    witness.check(&host);
}

#[test]
fn a_client_comes_back_with_its_host() {
    let (mut host, data) = (Host::new(), scratch());
    let mut client = Lines::start(data.path(), &["join", &host.address]);
    client.hears("You are ann");
    host.kill();
    client.hears("Reconnecting");
    host.start();
    client.hears("Connected again");
}
