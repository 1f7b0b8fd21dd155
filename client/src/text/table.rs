//! Sentences about a table as it stands, and about a copy of its game.

use four_protocol::{
    CarriedGame, Column, Discs, Hint, Level, Name, Offer, OfferKind, Player, Reaction, Reason, SeatSummary, State,
    Status, Watching, Whose,
};
use jiff::{Timestamp, Zoned};

use super::{Detail, count, distinct, terms};
use crate::table_view::{Mode, TableView};

pub const NOT_YOUR_TURN: &str = "It is not your turn.";
pub const NO_OFFER: &str = "There is no offer to answer.";
pub const OFFER_CHANGED: &str = "The offer has just changed. Answer again to agree to this one.";
pub const NOT_WHILE_RECONNECTING: &str = "Not while reconnecting. Nothing was sent.";
pub const NETWORK_ONLY: &str = "That is for games over the network.";
pub const NO_HOME: &str = "This game was not started from the home screen. q quits.";
pub const NO_OTHER_GAME: &str = "You have no other game to go back to. The list of tables has them all.";
pub const COMPUTER_ONLY: &str = "That is for games against the computer.";
pub const NOBODY_CAN_JOIN: &str = "Nobody else can join this game.";
pub const HOST_IS_THERE: &str = "That is for a game whose host has gone.";
pub const ROUND_NOT_OVER: &str = "The review opens when the round is over.";
pub const ALREADY_HERE: &str = "You are at that table.";
pub const BEHIND: &str = "This table lacks the latest of the game, and waits until both agree on it.";
pub const DEVICES_FORGOTTEN: &str = "Your other devices have lost your seats at this host.";
pub const NOTHING_TO_CONTINUE: &str = "You have no other game to bring to this table.";
pub const THINKING: &str = "The engine is thinking...";

pub fn names(state: &State) -> [String; 2] {
    let name = |player| {
        state.seat(player).map_or_else(|| Name::fitted(&format!("Player {player}"), ""), |seat| seat.name.clone())
    };
    distinct([&name(Player::ONE), &name(Player::TWO)])
}

pub fn name(state: &State, player: Player) -> String {
    std::mem::take(&mut names(state)[player.index()])
}

/// Empty for a watcher.
pub fn opponent(state: &State) -> String {
    state.you.map(|me| name(state, me.other())).unwrap_or_default()
}

/// The subject of a sentence.
pub fn who(view: &TableView, player: Player) -> String {
    if view.is_me(player) { "You".into() } else { name(&view.state, player) }
}

/// Where a player is who is not at the table.
pub fn absence(seat: &SeatSummary) -> Option<&'static str> {
    match (seat.online, seat.elsewhere) {
        (true, _) => None,
        (false, true) => Some("at another table"),
        (false, false) => Some("away"),
    }
}

/// Whose turn it is, or how the round ended.
pub fn standing(view: &TableView) -> String {
    let state = &view.state;
    match (state.status, state.turn, state.winner) {
        _ if state.behind => "The game is on hold.".into(),
        (Status::Playing, Some(turn), _) if view.is_me(turn) => "Your turn.".into(),
        (Status::Playing, Some(_), _) if view.is_against_computer() => "The computer is thinking...".into(),
        (Status::Playing, Some(turn), _) => format!("{}'s turn.", name(state, turn)),
        (Status::Won, _, Some(winner)) if view.found_over => {
            let winner = if view.is_me(winner) { "you".into() } else { name(state, winner) };
            format!("This round is over: {winner} won.")
        }
        (Status::Won, _, Some(winner)) => victory(view, winner),
        (Status::Drawn, ..) if view.found_over => "This round is over: it was a draw.".into(),
        (Status::Drawn, ..) => "A draw: the board is full.".into(),
        _ if state.you.is_some() => "Waiting for an opponent.".into(),
        _ if state.watching == Some(Watching::MayHaveSeat) => "Have you played here before?".into(),
        _ => "Waiting for players.".into(),
    }
}

fn victory(view: &TableView, winner: Player) -> String {
    let wins = if view.is_me(winner) { "You win!".into() } else { format!("{} wins!", name(&view.state, winner)) };
    match view.state.result.map(|result| result.reason) {
        Some(Reason::Resigned) => format!("{} resigned. {wins}", who(view, winner.other())),
        Some(Reason::Time) => format!("{} ran out of time. {wins}", who(view, winner.other())),
        _ => wins,
    }
}

/// The result of a match, or match point.
pub fn match_standing(view: &TableView) -> Option<String> {
    let score = view.state.match_score.as_ref()?;
    let object = |player| if view.is_me(player) { "you".into() } else { name(&view.state, player) };
    match (score.winner, &score.match_point[..]) {
        (Some(winner), _) => {
            let [own, other] = [winner, winner.other()].map(|side| score.wins[side.index()]);
            let wins = if view.is_me(winner) { "win" } else { "wins" };
            Some(format!("{} {wins} the match, {own}-{other}!", who(view, winner)))
        }
        (None, []) => None,
        (None, [leader]) => Some(format!("Match point for {}.", object(*leader))),
        (None, _) => Some("Match point for both.".into()),
    }
}

/// What a new round is called, once this one is over.
pub fn next_round(view: &TableView) -> &'static str {
    match &view.state.match_score {
        Some(score) if score.winner.is_none() => "next round",
        _ => "rematch",
    }
}

pub fn reconnecting(cause: &str) -> String {
    format!("{cause} Reconnecting...")
}

/// A result that an undo has left standing.
pub fn undone_result(view: &TableView) -> Option<String> {
    if view.state.status != Status::Playing {
        return None;
    }
    let what = match view.state.result?.winner {
        Some(winner) if view.is_me(winner) => "Your win".into(),
        Some(winner) => format!("{}'s win", name(&view.state, winner)),
        None => "The draw".into(),
    };
    Some(format!("{what} stands until this round finishes again."))
}

pub fn disc_on_its_way(column: Column) -> String {
    format!("Your disc for column {column} is on its way.")
}

pub fn disc_lost(column: Column) -> String {
    format!("Your disc for column {column} did not arrive.")
}

/// `asks` is "You ask" or "Bob asks". Whoever asks for a seat is only someone, until another person has agreed.
pub fn asking(view: &TableView, offer: &Offer, asks: &str) -> String {
    let is_under_way = view.state.status == Status::Playing && !view.state.moves.is_empty();
    let subject: String = match &offer.kind {
        OfferKind::Seat { name, whose, opponent } => return claim(name, *whose, opponent.as_ref()),
        OfferKind::Match(terms) if is_under_way => format!("to end this round and play {}", terms::describe(*terms)),
        OfferKind::Match(terms) => format!("to play {}", terms::describe(*terms)),
        OfferKind::Continue { game, keeps_both: false } => format!("to continue a game: {}", copy_summary(game)),
        OfferKind::Continue { game, keeps_both: true } => {
            format!("to continue a game: {}. The one here moves to another table", copy_summary(game))
        }
        OfferKind::NewRound { .. } if view.state.match_winner().is_some() => "for a rematch".into(),
        OfferKind::Undo { discs: Discs::ONE } => "to undo the last disc".into(),
        OfferKind::Undo { .. } => "to undo the last two discs".into(),
        OfferKind::NewRound { swap: false } => "for a new round".into(),
        OfferKind::NewRound { swap: true } => "for a new round, seats swapped".into(),
        OfferKind::AllowHints { allow: true } => "to allow hints".into(),
        OfferKind::AllowHints { allow: false } => "to forbid hints".into(),
    };
    format!("{asks} {subject}.")
}

fn claim(name: &Name, whose: Whose, opponent: Option<&Name>) -> String {
    match (whose, opponent) {
        (Whose::Asked, _) => format!("You ask to be let in as {name}. Your other device, opponent or host can agree."),
        (Whose::Yours, _) => "Someone asks to play as you, on a new device. Agree only if that is you.".into(),
        (Whose::Guests, Some(opponent)) => {
            format!("Someone on a new device asks to play as {name}, who played {opponent}.")
        }
        (Whose::Opponents | Whose::Guests, _) => format!("Someone on a new device asks to play as {name}."),
    }
}

/// Who asks for what, while an offer is open.
pub fn open_offer(view: &TableView) -> Option<String> {
    let offer = view.state.offer.as_ref()?;
    let asks = if view.is_my_offer() { "You ask".into() } else { format!("{} asks", name(&view.state, offer.by)) };
    Some(asking(view, offer, &asks))
}

/// Who the viewer is, and against whom. A listener is also told their side, which says who starts, and the table,
/// whose name they may have to type.
pub fn introduction(view: &TableView, detail: Detail) -> String {
    let state = &view.state;
    let [one, two] = names(state);
    match (view.mode, detail) {
        (Mode::Local, Detail::Brief) => return format!("{one} plays {two}."),
        (Mode::Local, Detail::Spoken) => return format!("Player 1 is {one} and Player 2 is {two}."),
        _ => {}
    }
    let tells_table = view.mode == Mode::Network
        && view.is_at_a_table()
        && (detail == Detail::Spoken || !four_protocol::is_numbered_table(&state.table));
    let place = if tells_table { format!(" at {}", state.table) } else { String::new() };
    let Some(me) = state.you else {
        let whom = if state.players.iter().all(Option::is_some) { format!(" {one} and {two}") } else { String::new() };
        return match state.watching {
            Some(Watching::MayHaveSeat) if !view.is_at_a_table() => {
                "Someone with your name has played here, on another device.".into()
            }
            Some(Watching::NobodyPlays) => format!("You are watching{place}, but nobody plays now."),
            Some(Watching::TableFull) => format!("This table is full. You are watching{whom}{place}."),
            Some(Watching::ByChoice | Watching::MayHaveSeat) | None => format!("You are watching{whom}{place}."),
        };
    };
    let side = if detail == Detail::Spoken { format!(", Player {me}") } else { String::new() };
    let against = match state.seat(me.other()).map(absence) {
        Some(None) => format!(", against {}", name(state, me.other())),
        Some(Some(absence)) => format!(", against {}, who is {absence}", name(state, me.other())),
        None => String::new(),
    };
    format!("You are {}{side}{place}{against}.", name(state, me))
}

pub fn hint(hint: &Hint) -> String {
    format!("Hint: {}", hint.why)
}

pub fn reaction(view: &TableView, by: Player, reaction: Reaction) -> String {
    format!("{} said \"{}\".", who(view, by), reaction.words())
}

pub fn hinted(view: &TableView, by: Player) -> String {
    format!("{} took a hint.", who(view, by))
}

pub fn hints_already(allowed: bool) -> String {
    format!("Hints are already {}.", if allowed { "allowed" } else { "off" })
}

pub fn muting(muted: bool) -> &'static str {
    if muted { "Reactions are muted." } else { "Reactions are shown." }
}

pub fn other_level(rounds: usize, has_won: bool, level: Level, detail: Detail) -> String {
    let how = match detail {
        Detail::Spoken => format!("Type level {level}"),
        Detail::Brief => "Tab has Change level".into(),
    };
    let who_has_won = if has_won { "You have won" } else { "The computer has won" };
    format!("{who_has_won} {rounds} in a row. Try level {level}, {}? {how}.", level.title())
}

/// Such as "Ann 3, Bob 1, round 5, from yesterday", with its carrier first.
pub fn copy_summary(game: &CarriedGame) -> String {
    let names = distinct(game.names.each_ref());
    let sides = [game.side, game.side.other()];
    let mut parts = Vec::from(sides.map(|side| format!("{} {}", names[side.index()], game.wins[side.index()])));
    if game.draws > 0 {
        parts.push(count(game.draws, "draw"));
    }
    parts.push(format!("round {}", game.round));
    if let Some(score) = &game.match_score {
        let [own, other] = sides.map(|side| score.wins[side.index()]);
        parts.push(format!("{own}-{other} in a best of {}", score.best_of));
    }
    parts.extend(game.clock.map(|clock| format!("clock {}", clock.control)));
    parts.extend(game.played_at.and_then(|seconds| day(seconds, &Zoned::now())).map(|day| format!("from {day}")));
    parts.join(", ")
}

fn day(seconds: u64, now: &Zoned) -> Option<String> {
    let date = Timestamp::from_second(seconds.try_into().ok()?).ok()?.to_zoned(now.time_zone().clone()).date();
    Some(match now.date().since(date).ok()?.get_days() {
        ..=0 => "today".into(),
        1 => "yesterday".into(),
        2..=6 => date.strftime("%A").to_string(),
        _ => date.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn a_day_is_named_by_the_calendar_and_not_by_the_hours_since() {
        let now = Timestamp::from_second(20_000 * 86_400 + 600).unwrap().to_zoned(TimeZone::UTC);
        let days =
            [0, 1200, 3 * 86_400, 30 * 86_400].map(|ago| day(now.timestamp().as_second() as u64 - ago, &now).unwrap());
        assert_eq!(days, ["today", "yesterday", "Tuesday", "2024-09-04"]);
        assert_eq!(day(u64::MAX, &now), None);
    }
}
