//! Sentences about hosts: finding one, its tables and its guests.

use std::fmt::Display;
use std::net::SocketAddr;

use four_protocol::{GuestSummary, Hello, Name, SeatSummary, State, Status, Suggestion, SuggestionKind, TableSummary};

use super::table::absence;
use super::{count, distinct, list};

pub const OWNER_ONLY: &str = "That is for the player who hosts.";
pub const CODE_NEEDED: &str = "This host is private. Your friend also needs its code, from whoever hosts.";
pub const NO_GUESTS: &str = "No guest is here.";
pub const LOOKING: &str = "Looking for hosts on this network...";
pub const TYPE_ADDRESS: &str = "Type the address that the host's screen shows.";
pub const NONE_FOUND: &str = "No host was found. It may not be running, or be on another network, or a firewall or a guest \
                              Wi-Fi may block discovery (UDP port 5353). Its screen shows an address that you can type here.";
pub const TWINS_LISTED: &str =
    "Two hosts here run from copies of one data folder. Their owners should stop one, or the games will drift apart.";

pub fn twin(address: SocketAddr) -> String {
    format!("A copy of this host is running at {address}. Stop one of them, or your games will drift apart.")
}

pub fn unannounced(cause: &str) -> String {
    format!("This host cannot announce itself, so friends must type its address ({cause}).")
}

/// `how` is what the player does, such as "press g".
pub fn opponent_waits(opponent: &str, address: &impl Display, how: &str) -> String {
    format!("{opponent} waits for you at {address}. To go there with your game, {how}.")
}

pub fn last_host_is_back(address: &impl Display, how: &str) -> String {
    format!("This game's last host seems to be back at {address}. To go there, {how}.")
}

pub fn may_host_here(how: &str) -> String {
    format!("To go on with the game on this machine, {how}.")
}

pub fn looking_for(opponent: &str, how_to_invite: &str) -> String {
    format!("{opponent} only has to choose Resume. To invite a phone, {how_to_invite}.")
}

/// For a game without a pass, whose other player sees no sign.
pub fn must_be_invited(opponent: &str, how_to_invite: &str) -> String {
    format!("To show {opponent} the way here, {how_to_invite}.")
}

/// For the host's owner.
pub fn privacy(state: &State) -> String {
    match &state.code {
        Some(code) => format!("Your host is private. The code is {code}."),
        None => "Your host is open to anyone on the network.".into(),
    }
}

pub fn guest(guest: &GuestSummary) -> String {
    if guest.table == Name::no_table() {
        return format!("is at no table, from {}", guest.address);
    }
    format!("{} at {}, from {}", if guest.seated { "plays" } else { "watches" }, guest.table, guest.address)
}

pub fn removed(name: &Name) -> String {
    format!("{name} was removed.")
}

/// Leads with whoever waits.
pub fn company(hello: &Hello, tables: &[TableSummary]) -> String {
    const NAMED: usize = 3;
    let online = |table: &TableSummary| -> Vec<Name> {
        table.players.iter().flatten().filter(|seat| seat.online).map(|seat| seat.name.clone()).collect()
    };
    let present: Vec<Vec<Name>> = tables.iter().map(online).collect();
    let waiting: Vec<&Name> = present.iter().filter(|names| names.len() == 1).flatten().collect();
    let playing: Vec<&Vec<Name>> = present.iter().filter(|names| names.len() == 2).collect();
    match (&waiting[..], &playing[..]) {
        _ if hello.private => "A private host".into(),
        ([only], _) => format!("{only} is waiting"),
        ([], []) => "Nobody is there yet".into(),
        ([], [pair]) => format!("{} are playing", list(pair.iter(), "and")),
        ([], pairs) => format!("{} under way", count(pairs.len() as u64, "game")),
        (names, _) if names.len() <= NAMED => format!("{} are waiting", list(names, "and")),
        (names, _) => format!("{} players are waiting", names.len()),
    }
}

/// Who sits there, the score, and how far they are.
pub fn describe_table(table: &TableSummary) -> String {
    let placed =
        |name: &str, seat: &SeatSummary| absence(seat).map_or(name.into(), |absence| format!("{name} ({absence})"));
    let mut parts = match &table.players {
        [Some(one), Some(two)] => {
            let [first, second] = distinct([&one.name, &two.name]);
            vec![format!("{} v {}", placed(&first, one), placed(&second, two)), format!("{}-{}", one.wins, two.wins)]
        }
        [Some(only), None] | [None, Some(only)] if only.online => vec![format!("{} is waiting", only.name)],
        [Some(only), None] | [None, Some(only)] => vec![placed(&only.name, only), "a seat is free".into()],
        [None, None] => vec!["both seats are free".into()],
    };
    if table.draws > 0 {
        parts.push(count(table.draws, "draw"));
    }
    match table.status {
        Status::Playing => parts.push("under way".into()),
        Status::Won | Status::Drawn => parts.push("finished".into()),
        Status::Waiting => {}
    }
    if table.watchers > 0 {
        parts.push(format!("{} watching", table.watchers));
    }
    parts.join(", ")
}

/// `how` is what the player does to follow it, such as "press p".
pub fn suggestion(suggestion: &Suggestion, how: &str) -> String {
    let news = match &suggestion.kind {
        SuggestionKind::YourGame { opponent: name, waiting: true, .. } | SuggestionKind::PlayWaiting { name } => {
            format!("{name} is waiting. ")
        }
        _ => String::new(),
    };
    format!("{news}{}: {how}.", suggestion.label)
}
