//! A small world on virtual time: real lobbies, and people with the real session, keeper and records. One seed decides
//! who plays, undoes, renames, changes device or host, and which link, disk or host stalls, fails, is restored, is
//! copied or vanishes. These must hold, the third whenever two try to meet and the others after every step:
//!
//! 1. A person's history is exactly the rounds that they finished, each once, with its latest result.
//! 2. The cards, the totals and the export agree, and nothing in them is invented.
//! 3. Two people who can reach each other get to their latest game by the first choice on their screens.
//! 4. No disc drops and no clock runs on a copy that a seated player knows to be old.
//! 5. Nothing is overwritten or credited to someone without their agreeing.
//!
//! Besides, nothing is shown before it is saved, a fault costs a player at most a second, and every answer and state
//! is what an independent model says. `FOUR_RUNS` sets the number of seeds, and `FOUR_SEED` the first one.
//! `FOUR_TRACE=1` prints what happens.

mod clocks;
mod host;
mod judge;
mod meetings;
mod memories;
mod people;
mod play;
mod referee;
mod whims;
mod world;

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use world::{Fault, World};

/// What a long run must have exercised, or it proves little: results, events, refusals and meetings.
const EVERYTHING: &str = "line full resigned time result_replaced \
    undone round_began hints_set terms_set ran_out_of_time match_won continued offered offer_closed sat_down \
    renamed device_added rounds_added sent_away \
    not_seated stale behind no_opponent round_over not_your_turn column_full nothing_to_undo seat_taken opponent_away \
    offer_pending too_soon no_such_offer hints_off round_not_over storage_failed \
    both_kept copy_set_aside gap_in_totals charged_after_a_stall slow_player_lost \
    resumed resumed_at_a_new_host met_at_their_game met_on_a_new_device";
const USUAL_RUNS: u64 = 100;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

#[test]
fn the_rules_hold() {
    let (first, runs) = (setting("FOUR_SEED", 0), setting("FOUR_RUNS", USUAL_RUNS));
    let next_seed = AtomicU64::new(first);
    let outcome = Mutex::new((BTreeSet::new(), Vec::new()));
    let work = || {
        for seed in
            std::iter::repeat_with(|| next_seed.fetch_add(1, Ordering::Relaxed)).take_while(|&seed| seed < first + runs)
        {
            match catch_unwind(|| World::new(seed, None).run()) {
                Ok(exercised) => outcome.lock().unwrap().0.extend(exercised),
                Err(_) => {
                    eprintln!("repeat this with FOUR_SEED={seed} FOUR_RUNS=1 FOUR_TRACE=1");
                    outcome.lock().unwrap().1.push(seed);
                }
            }
        }
    };
    thread::scope(|scope| {
        (0..thread::available_parallelism().map_or(1, usize::from)).for_each(|_| _ = scope.spawn(work))
    });
    let (seen, failed) = outcome.into_inner().unwrap();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    if runs >= USUAL_RUNS {
        let missed: Vec<_> = EVERYTHING.split_whitespace().filter(|&event| !seen.contains(event)).collect();
        assert!(missed.is_empty(), "no seed reached {missed:?}");
    }
}

fn plant(fault: Fault) {
    (0..200).for_each(|seed| drop(World::new(seed, Some(fault)).run()));
}

#[test]
#[should_panic(expected = "rule 1")]
fn a_history_that_loses_a_round_is_caught() {
    plant(Fault::PagesLoseRounds);
}

#[test]
#[should_panic(expected = "rule 2")]
fn an_invented_round_is_caught() {
    plant(Fault::AbandonedRoundsAreResigned);
}

#[test]
#[should_panic(expected = "rule 3")]
fn two_who_wait_for_each_other_for_ever_are_caught() {
    plant(Fault::HostsShowNoSigns);
}

#[test]
#[should_panic(expected = "rule 4")]
fn play_on_an_old_copy_is_caught() {
    plant(Fault::HostsIgnoreKnownCopies);
}

#[test]
#[should_panic(expected = "rule 5")]
fn a_change_that_nobody_agreed_to_is_caught() {
    plant(Fault::HostsAgreeForPlayers);
}

#[test]
#[should_panic(expected = "shown before it was saved")]
fn a_host_that_sends_before_it_commits_is_caught() {
    plant(Fault::SavesAreReportedEarly);
}

#[test]
#[should_panic(expected = "a fault cost more than a second")]
fn a_clock_that_runs_through_a_stall_is_caught() {
    plant(Fault::StalledPlayersSeemAlive);
}
