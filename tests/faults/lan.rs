//! Discovery and broken links between machines, with the default flags.

use std::time::{Duration, Instant};

use crate::lab::{Lan, Machine};
use crate::support::*;

#[track_caller]
fn within(seconds: f64, what: &str, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    println!("{what}: {:.2?}", start.elapsed());
    assert!(start.elapsed() < Duration::from_secs_f64(seconds), "{what} took {:?}", start.elapsed());
}

/// Ann hosts, Bob finds her, and each drops a disc.
fn game(anns: &Machine, bobs: &Machine) -> (Lines, Lines) {
    let mut ann = anns.lines(&["host", "--name", "Ann"]);
    ann.hears("A friend joins with: four join 192.168.77.1");
    let mut bob = bobs.lines(&["join", "--name", "Bob"]);
    ann.hears("Bob has joined");
    ann.say("4");
    bob.hears("Your turn");
    bob.say("3");
    ann.hears("Bob dropped in column 3");
    (ann, bob)
}

#[test]
#[ignore = "needs root"]
fn two_newcomers_play_with_no_address_and_no_flag() {
    let lan = Lan::new();
    let (anns, bobs) = (lan.machine(1), lan.machine(2));
    anns.run("for i in docker0:172.17.0.1 tun0:10.8.0.2; do ip link add ${i%:*} type veth; ip addr add ${i#*:}/24 dev ${i%:*}; ip link set ${i%:*} up; done");
    anns.run("ip link set veth0 up; ip link set veth1 up; ip route add default dev tun0");
    let mut ann = anns.terminal(&[]);
    ann.sees("► h Host").press("\r").sees("four join 192.168.77.1 ").sees("http://192.168.77.1:7642/");
    let mut bob = bobs.terminal(&[]);
    bob.sees("Join");
    within(2.0, "discovery", || _ = bob.press("j").sees("► ann is waiting at 192.168.77.1"));
    bob.press("\r");
    ann.sees("Your turn").press("4");
    bob.sees("dropped in column 4").press("q").sees("Leave this round?").press("y");

    // Carol turns up on the next day: Enter for each of them, and p for Ann.
    assert_eq!(ann.sees("away").press("q").exit_code(), 0);
    let mut ann = anns.terminal(&[]);
    ann.sees("► r Resume").press("\r").sees("away");
    let carols = lan.machine(3);
    let mut carol = carols.terminal(&["join", "--name", "Carol"]);
    carol.sees("ann is waiting").press("\r").sees("Waiting for an opponent");
    ann.sees("Carol is waiting").press("p");
    carol.sees("ann").sees("turn");
}

#[test]
#[ignore = "needs root"]
fn only_live_announced_hosts_are_listed_and_those_on_this_machine() {
    let lan = Lan::new();
    let [loud, quiet, guests] = [1, 2, 3].map(|number| lan.machine(number));
    let mut hosts = [
        (&loud, "--max-rate=50", "Loud"),
        (&quiet, "--no-announce", "Quiet"),
        (&guests, "--listen=[::1]:9000", "Near"),
    ]
    .map(|(machine, flag, name)| machine.lines(&["host", flag, "--name", name]));
    hosts.iter_mut().for_each(|host| drop(host.hears("A friend joins")));
    let mut list = guests.terminal(&["watch"]);
    list.sees("Loud is waiting").sees("Near is waiting");
    hosts[0].process.kill().unwrap();
    list.until("the dead host go", |screen| !screen.text().contains("Loud"));
    assert!(!list.raw().contains("Quiet"));
    list.press("\r").sees("You are watching");
    for address in ["::1", "[::1]:7642", " 127.0.0.1 ", "HTTP://localhost:7642/"] {
        quiet.lines(&["watch", address]).hears("You are watching");
    }
}

#[test]
#[ignore = "needs root"]
fn behind_a_firewall_the_guest_gets_a_hint_and_a_field() {
    let lan = Lan::new();
    let (anns, bobs) = (lan.machine(1), lan.machine(2));
    anns.block("input", "udp dport 5353");

    bobs.block("input", "udp dport 5353");
    let mut ann = anns.lines(&["host"]);
    ann.hears("A friend joins");
    let mut bob = bobs.terminal(&["join"]);
    bob.sees("Looking for hosts").press("\r").sees("Nothing is chosen yet");
    within(3.0, "the hint", || _ = bob.sees("firewall"));
    bob.press("192.168.77\r").sees("four numbers").press("\x1b[200~.1\x1b[201~\r").sees("Round 1");
    drop(bob);
    bobs.terminal(&["join"]).sees("> 192.168.77.1").press("\r").sees("Round 1");
}

#[test]
#[ignore = "needs root"]
fn a_host_whose_address_changed_is_found_again_by_its_id() {
    let lan = Lan::new();
    let (anns, bobs) = (lan.machine(1), lan.machine(2));
    let (mut ann, mut bob) = game(&anns, &bobs);
    anns.run("ip addr flush dev wlan0; ip addr add 192.168.77.9/24 dev wlan0");
    within(12.0, "noticing the new address", || drop(bob.hears("Reconnecting")));
    within(5.0, "finding the host again", || drop(bob.hears("Connected again")));
    ann.say("5");
    bob.hears("Ann dropped in column 5, row 1. Your turn");
    bob.say("invite").hears("four join 192.168.77.9");
    drop(bob);
    bobs.lines(&["join", "192.168.77.9"]).hears("Round 1, 3 moves");
}

#[test]
#[ignore = "needs root"]
fn a_broken_link_shows_as_away_and_the_seat_returns_with_it() {
    type Fault = fn(&Machine, &Lines, bool);
    let faults: [(&str, Fault); 4] = [
        ("partition", |machine, _, on| machine.run(if on { "ip link set wlan0 down" } else { "ip link set wlan0 up" })),
        ("loss towards the guest", |machine, _, on| if on { machine.block("input", "") } else { machine.unblock() }),
        ("loss towards the host", |machine, _, on| if on { machine.block("output", "") } else { machine.unblock() }),
        ("a frozen client", |_, bob, on| signal(bob.process.id(), if on { Signal::STOP } else { Signal::CONT })),
    ];
    std::thread::scope(|scope| {
        for (name, fault) in faults {
            scope.spawn(move || {
                let lan = Lan::new();
                let (anns, bobs) = (lan.machine(1), lan.machine(2));
                let (mut ann, mut bob) = game(&anns, &bobs);
                fault(&bobs, &bob, true);
                within(12.0, name, || drop(ann.hears("Bob is away")));
                ann.say("5").hears("You dropped in column 5");
                fault(&bobs, &bob, false);
                bob.hears("Ann dropped in column 5, row 1. Your turn");
                bob.say("2");
                ann.hears("Bob dropped in column 2");
            });
        }
    });
}

#[test]
#[ignore = "needs root"]
fn a_peer_from_beyond_the_local_networks_needs_the_flag() {
    let lan = Lan::new();
    let (anns, far) = (lan.machine(1), lan.machine(2));
    far.run("ip addr add 203.0.113.9/32 dev wlan0; ip route add 192.168.77.1/32 dev wlan0 src 203.0.113.9");
    anns.run("ip route add 203.0.113.9/32 dev wlan0");
    let visit = |flags: &[&str], outcome: &str| {
        let mut host = anns.lines(&[&["host"], flags].concat());
        host.hears("A friend joins");
        far.lines(&["watch", "192.168.77.1"]).hears(outcome);
    };
    visit(&[], "accepts only its local networks");
    visit(&["--allow-any-peer"], "You are watching");
    anns.run("ip addr add 203.0.113.1/24 dev wlan0");
    visit(&[], "You are watching");
}

/// A `four serve` that is up.
fn serve(machine: &Machine, flags: &[&str]) -> Lines {
    let mut host = machine.lines(&[&["serve"], flags].concat());
    host.hears("From a browser");
    host
}

#[test]
#[ignore = "needs root"]
fn a_host_with_a_128_bit_prefix_lets_in_its_link_and_no_more() {
    let lan = Lan::new();
    let [anns, near, far] = [1, 2, 3].map(|number| lan.machine(number));
    for (machine, address) in [(&anns, "2001:db8::1/128"), (&near, "2001:db8::2/128"), (&far, "2001:db8:0:1::3/128")] {
        machine.run(&format!("ip addr add {address} dev wlan0 nodad; ip route add 2001:db8::/32 dev wlan0"));
    }
    let _host = serve(&anns, &[]);
    near.lines(&["join", "2001:db8::1"]).hears("Player 1");
    far.lines(&["join", "2001:db8::1"]).hears("accepts only its local networks");
}

#[test]
#[ignore = "needs root"]
fn a_name_with_a_dead_ipv6_address_joins_at_once_and_reconnects() {
    let lan = Lan::new();
    let (anns, bobs) = (lan.machine(1), lan.machine(2));
    bobs.run("ip addr add 2001:db8::2/64 dev wlan0 nodad; ip neigh add 2001:db8::1 lladdr 02:00:00:00:00:01 dev wlan0");
    let tried_ipv6 = bobs.count_sent("ip6 daddr 2001:db8::1");
    let host = serve(&anns, &["--no-announce"]);
    let mut bob = bobs.lines_with_hosts("2001:db8::1 den\n192.168.77.1 den\n", &["join", "den"]);
    within(2.0, "joining", || drop(bob.hears("Player 1")));
    assert!(tried_ipv6() > 0, "the dead address was never tried");
    drop(host);
    bob.hears("Reconnecting");
    let _host = serve(&anns, &["--no-announce"]);
    within(2.0, "reconnecting", || drop(bob.hears("Connected again")));
}

#[test]
#[ignore = "needs root"]
fn the_invitation_leaves_out_an_adapter_that_is_down() {
    let lan = Lan::new();
    let anns = lan.machine(1);
    anns.run("ip link set wlan0 down; ip link set wlan0 name eth0; ip link set eth0 up");
    anns.run("ip link add wlan0 type veth; ip addr add 10.1.1.1/24 dev wlan0; ip link set wlan0 up");
    let mut host = anns.lines(&["serve"]);
    assert_says(&host.hears("From a terminal"), &["four join 192.168.77.1"]);
}

#[test]
#[ignore = "needs root"]
fn a_long_search_still_finds_a_host_that_wakes_without_announcing_itself() {
    let lan = Lan::new();
    let (anns, bobs) = (lan.machine(1), lan.machine(2));
    // A new IPv6 address would cause another query.
    bobs.run("echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6");
    let queries = bobs.count_sent("ip daddr 224.0.0.251 oifname wlan0 udp dport 5353");
    bobs.block("input", "udp dport 5353");
    let _host = serve(&anns, &[]);
    let mut bob = bobs.terminal(&["join"]);
    let start = Instant::now();
    // With pauses that double, the ninth would come after four minutes.
    eventually(|| (queries() >= 9).then_some(())).expect("it asks ever more rarely");
    assert!(start.elapsed() > Duration::from_secs(12), "nine queries in {:?}", start.elapsed());
    assert!(!bob.shows("192.168.77.1"));
    bobs.unblock();
    within(5.0, "finding a host that woke", || _ = bob.sees("192.168.77.1"));
}

#[test]
#[ignore = "needs root"]
fn the_local_name_outlasts_a_restart_and_a_new_address() {
    let lan = Lan::new();
    let (anns, phone) = (lan.machine(1), lan.machine(2));
    let local_name =
        |address: &str| phone.output_of(&format!("curl -sf --noproxy {address} {address}:7642/local-name"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/resolve.py");
    let resolve = |name: &str| phone.output_of(&format!("python3 \"{script}\" {name} 192.168.77.2"));
    let host = serve(&anns, &[]);
    let name = local_name("192.168.77.1");
    assert_eq!(resolve(&name).trim(), "192.168.77.1");
    drop(host);
    anns.run("ip addr flush dev wlan0; ip addr add 192.168.77.9/24 dev wlan0");
    let _host = serve(&anns, &[]);
    assert_eq!(local_name("192.168.77.9"), name);
    assert_eq!(resolve(&name).trim(), "192.168.77.9");
}

#[test]
#[ignore = "needs root"]
fn a_host_that_cannot_announce_itself_says_so() {
    let lan = Lan::new();
    let anns = lan.machine(1);
    anns.run("echo 6000 > /proc/sys/net/ipv4/ip_unprivileged_port_start");
    for command in ["serve", "host"] {
        let mut host = anns.lines_through(&["setpriv", "--bounding-set", "-net_bind_service"], &[command]);
        assert_eq!(host.hears("cannot announce").matches("cannot announce").count(), 1);
    }
}

#[test]
#[ignore = "needs root"]
fn a_guest_is_not_moved_to_a_host_with_the_right_id_and_another_key() {
    let lan = Lan::new();
    let [anns, bobs, eves] = [1, 2, 3].map(|number| lan.machine(number));
    let (ann, mut bob) = game(&anns, &bobs);
    drop(ann);
    anns.copy_data_to(&eves);
    std::fs::remove_file(eves.data().join("host/key.pem")).unwrap();
    let probes = bobs.count_sent("ip daddr 192.168.77.3 tcp flags syn");
    let _impostor = serve(&eves, &[]);
    eventually(|| (probes() >= 3).then_some(())).expect("the other host was never found");
    eves.lines(&["guests"]).hears("No guest is here");
    let mut ann = anns.lines(&["host", "--name", "Ann"]);
    bob.hears("Connected again");
    ann.say("5");
    bob.hears("Ann dropped in column 5");
}

#[test]
#[ignore = "needs root"]
fn resume_asks_about_a_changed_key_at_the_old_address_and_tells_that_host_nothing() {
    let lan = Lan::new();
    let (anns, bobs) = (lan.machine(1), lan.machine(2));
    drop(game(&anns, &bobs));
    std::fs::remove_file(anns.data().join("host/key.pem")).unwrap();
    let _impostor = serve(&anns, &[]);
    let mut bob = bobs.terminal(&[]);
    bob.sees("► r Resume").press("\r").sees("Trust this host's new key?");
    bob.press("\r").sees("only has to choose Resume").until("his game", |screen| !screen.shows("Total moves 0"));
    anns.lines(&["guests"]).hears("No guest is here");
}

#[test]
#[ignore = "needs root"]
fn twins_are_both_listed_and_both_warn_their_owners() {
    let lan = Lan::new();
    let [original, copy, guests] = [1, 2, 3].map(|number| lan.machine(number));
    original.run("ip addr add 192.168.77.101/24 dev wlan0");
    drop(serve(&original, &[]));
    original.copy_data_to(&copy);
    let mut first = serve(&original, &[]);
    let mut second = serve(&copy, &[]);
    within(5.0, "noticing the twin", || {
        first.hears("a twin of this host runs at 192.168.77.2:7642");
        second.hears("a twin of this host runs at 192.168.77.1:7642");
    });
    let mut list = guests.terminal(&["watch"]);
    let shown = list.sees("192.168.77.1 ").sees("192.168.77.2 ").text();
    assert_eq!(shown.matches("192.168.77.").count(), 2, "{shown}");
    list.sees("copies of one data folder");
    drop(second);
    within(6.0, "noticing its end", || drop(first.hears("is gone")));
}

#[test]
#[ignore = "needs root"]
fn nobody_is_moved_to_a_twin_that_is_behind() {
    let lan = Lan::new();
    let [original, copy, anns, bobs] = [1, 2, 3, 4].map(|number| lan.machine(number));
    let meet = |address: &str, moves: [&str; 2]| {
        let mut ann = anns.lines(&["join", address, "--name", "Ann"]);
        ann.hears("You are Ann");
        let mut bob = bobs.lines(&["join", address, "--name", "Bob"]);
        bob.hears("You are Bob");
        ann.say(moves[0]);
        bob.hears("Ann dropped");
        bob.say(moves[1]);
        ann.hears("Bob dropped");
        (ann, bob)
    };
    let first = serve(&original, &[]);
    drop((meet("192.168.77.1", ["4", "4"]), first));
    original.copy_data_to(&copy);
    let _stale = serve(&original, &[]);
    let second = serve(&copy, &[]);
    let (mut ann, _bob) = meet("192.168.77.2", ["5", "3"]);
    drop(second);
    ann.hears("A copy of the host runs at 192.168.77.1, but lacks some of your game");
    let _second = serve(&copy, &[]);
    ann.hears("Connected again");
    ann.say("board").hears("Moves: 4453.");
}
