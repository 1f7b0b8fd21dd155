//! A sentence for each event that a host states, and for what has changed where events are missing: after the host's
//! restart, or when more has happened than a snapshot holds.

use four_protocol::{Cell, Event, EventKind, Grid, Lapse, Offer, OfferKind, OfferOutcome, Person, Player, State};

use super::table::{asking, name, who};
use super::{Detail, count, list, place, terms};
use crate::table_view::{Mode, TableView};

pub const CONNECTED_AGAIN: &str = "Connected again.";
pub const OFFER_GONE: &str = "The offer is no longer open.";
pub const OFFER_LOST_TO_RESTART: &str = "The offer lapsed, because the host restarted.";
pub const BOARD_AS_IT_HAS_IT: &str = "The board is as this host has it.";

/// Someone in a sentence.
enum Called {
    You,
    Named(String),
}

impl Called {
    fn of(view: &TableView, person: Option<&Person>) -> Self {
        match person {
            Some(person) if person.you && view.mode != Mode::Local => Self::You,
            // While they still sit there, they are called what the screen calls them.
            Some(Person { name: own, seat: Some(seat), .. })
                if view.state.seat(*seat).is_some_and(|seat| seat.name == *own) =>
            {
                Self::Named(name(&view.state, *seat))
            }
            Some(person) => Self::Named(person.name.to_string()),
            None => Self::Named("Someone".into()),
        }
    }

    fn form(&self, you: &str, suffix: &str) -> String {
        match self {
            Self::You => you.into(),
            Self::Named(name) => format!("{name}{suffix}"),
        }
    }

    /// For the start of a sentence.
    fn at_start(&self) -> String {
        self.form("You", "")
    }

    /// For anywhere else in a sentence.
    fn within(&self) -> String {
        self.form("you", "")
    }
}

/// `None` where there is nothing to tell this player.
pub fn sentence(view: &TableView, event: &Event, detail: Detail) -> Option<String> {
    let who = Called::of(view, event.who.as_ref());
    let whom = Called::of(view, event.whom.as_ref());
    let about_others = |text: String| (view.mode == Mode::Network && !matches!(who, Called::You)).then_some(text);
    match &event.kind {
        EventKind::Dropped { cell } => Some(dropped(&who.at_start(), *cell, detail)),
        EventKind::Undone { cells } => Some(undone(cells, detail)),
        EventKind::RoundBegan { round, swapped } => Some(round_began(*round, *swapped)),
        EventKind::Resigned | EventKind::RanOutOfTime => Some("The round is over.".into()),
        EventKind::TermsSet { terms } => Some(terms::newly_set(*terms)),
        EventKind::Continued { kept_at } => {
            let kept = kept_at.as_ref().map(|table| format!(" The game that was here is kept at {table}."));
            Some(format!("The game that {} brought goes on here.{}", who.within(), kept.unwrap_or_default()))
        }
        EventKind::HintsSet { allowed } => Some(hints_set(*allowed).into()),
        EventKind::Offered { offer } => Some(asking(view, offer, &who.form("You ask", " asks"))),
        EventKind::OfferClosed { offer, outcome } => Some(offer_closed(offer, *outcome, &who, &whom)),
        EventKind::SatDown => about_others(joined(&who.at_start())),
        EventKind::Left => about_others(left(&who.at_start())),
        EventKind::WentElsewhere => about_others(format!("{} is at another table; the seat is held.", who.at_start())),
        EventKind::Returned => about_others(returned(&who.at_start())),
        EventKind::Renamed => about_others(format!("{} is now called {}.", whom.at_start(), who.at_start())),
        EventKind::DeviceAdded => Some(format!("{} seat has a new device.", who.form("Your", "'s"))),
        EventKind::RoundsAdded => None,
        EventKind::SentAway => Some(format!("{} freed {} seat.", who.at_start(), whom.form("your", "'s"))),
        // A watcher would hear of their own coming.
        EventKind::Watchers { count, before } => {
            if view.state.you.is_some() {
                Some(watchers(*count, *before))
            } else {
                None
            }
        }
        // The standing of the match says so.
        EventKind::MatchWon => None,
    }
}

fn offer_closed(offer: &Offer, outcome: OfferOutcome, who: &Called, asker: &Called) -> String {
    let what = match offer.kind {
        OfferKind::Undo { .. } => "offer to undo",
        OfferKind::NewRound { .. } => "offer of a new round",
        OfferKind::AllowHints { .. } => "offer about hints",
        OfferKind::Match(terms) if terms.best_of.is_some() => "offer of a match",
        OfferKind::Match(terms) if terms.clock.is_some() => "offer of a clock",
        OfferKind::Match(_) => "offer of open play",
        OfferKind::Continue { .. } => "offer to continue a game",
        OfferKind::Seat { .. } => "request to be let in",
    };
    let whose = asker.form("your", "'s");
    match outcome {
        OfferOutcome::Agreed => format!("{} agreed.", who.at_start()),
        OfferOutcome::Declined => format!("{} declined {whose} {what}.", who.at_start()),
        OfferOutcome::Withdrawn if matches!(who, Called::You) => format!("You withdrew your {what}."),
        OfferOutcome::Withdrawn => format!("{} withdrew the {what}.", who.at_start()),
        OfferOutcome::Lapsed { because } => {
            let did = match because {
                Lapse::Dropped => "moved",
                Lapse::Resigned => "resigned",
                Lapse::RanOutOfTime => "ran out of time",
                Lapse::Left => "went away",
                Lapse::Rejoined => "reconnected",
                Lapse::LaterCopy => "brought a later copy of the game",
                Lapse::ChangedSeats => "changed the seats",
            };
            format!("{} {what} lapsed, because {} {did}.", asker.form("Your", "'s"), who.within())
        }
    }
}

pub fn dropped(who: &str, cell: Cell, detail: Detail) -> String {
    match detail {
        Detail::Brief => format!("{who} dropped in column {}.", cell.column),
        Detail::Spoken => format!("{who} dropped in {}.", place(cell)),
    }
}

fn undone(cells: &[Cell], detail: Detail) -> String {
    let discs = if cells.len() == 1 { "disc was".into() } else { format!("{} discs were", cells.len()) };
    match detail {
        Detail::Brief => format!("The last {discs} taken back."),
        Detail::Spoken => {
            format!("The last {discs} taken back, from {}.", list(cells.iter().copied().map(place), "and"))
        }
    }
}

fn round_began(round: u64, swapped: bool) -> String {
    format!("Round {round} begins{}.", if swapped { ", with seats swapped" } else { "" })
}

pub fn hints_set(allowed: bool) -> &'static str {
    if allowed { "Hints are allowed now." } else { "Hints are off now." }
}

fn joined(name: &str) -> String {
    format!("{name} has joined.")
}

fn left(name: &str) -> String {
    format!("{name} is away; the seat is held.")
}

fn returned(name: &str) -> String {
    format!("{name} is back.")
}

pub fn watchers(now: u32, before: u32) -> String {
    match i64::from(now) - i64::from(before) {
        1 => "Someone has come to watch.".into(),
        -1 => "A watcher has left.".into(),
        _ => format!("The table has {} now.", count(now.into(), "watcher")),
    }
}

/// What two snapshots show of a seat. Like [`board_changes`], it guesses at no cause.
pub fn seat_change(before: &State, now: &State, player: Player) -> Option<String> {
    let name = name(now, player);
    match (before.seat(player), now.seat(player)) {
        (None, Some(_)) => Some(joined(&name)),
        (Some(old), None) => Some(format!("{}'s seat is free.", old.name)),
        (Some(old), Some(new)) if old.name != new.name => Some(format!("{} is now called {name}.", old.name)),
        (Some(old), Some(new)) if old.online && !new.online => Some(left(&name)),
        (Some(old), Some(new)) if !old.online && new.online => Some(returned(&name)),
        _ => None,
    }
}

/// What two snapshots show of the board.
pub fn board_changes(before: &State, view: &TableView, detail: Detail) -> Vec<String> {
    let now = &view.state;
    let mut changes = Vec::new();
    let mut kept = 0;
    if before.round == now.round {
        kept = before.moves.iter().zip(now.moves.iter()).take_while(|(old, new)| old == new).count();
        let gone: Vec<_> = Grid::stack(&before.moves).1.into_iter().skip(kept).rev().collect();
        if !gone.is_empty() {
            changes.push(undone(&gone, detail));
        }
    } else {
        changes.push(round_began(now.round, before.you != now.you));
    }
    for (earlier, cell) in Grid::stack(&now.moves).1.into_iter().enumerate().skip(kept) {
        changes.push(dropped(&who(view, Player::after(earlier)), cell, detail));
    }
    if changes.is_empty() {
        changes.push(if now.is_over() { "The round is over." } else { "The board is as it was." }.into());
    }
    changes
}
