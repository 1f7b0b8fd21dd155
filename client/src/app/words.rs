//! The sentences that describe a table as it stands.

use four_protocol::{Discs, Hint, Offer, OfferKind, Player, Reason, State, Status};

use super::{Mode, Session};

/// Both players' names, with their sides added where they are the same.
pub fn distinct([one, two]: [&str; 2]) -> [String; 2] {
    if one == two { [format!("{one} (1)"), format!("{two} (2)")] } else { [one.into(), two.into()] }
}

pub fn name(state: &State, player: Player) -> String {
    std::mem::take(&mut names(state)[player.index()])
}

pub fn names(state: &State) -> [String; 2] {
    let name = |player, free| state.seat(player).map_or(free, |seat| &*seat.name);
    distinct([name(Player::ONE, "Player 1"), name(Player::TWO, "Player 2")])
}

/// At one keyboard nobody is "you".
pub fn is_me(session: &Session, player: Player) -> bool {
    session.mode != Mode::Local && session.state.you == Some(player)
}

/// The subject of a sentence.
pub fn who(session: &Session, player: Player) -> String {
    if is_me(session, player) { "You".into() } else { name(&session.state, player) }
}

pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Whose turn it is, or how the round ended.
pub fn standing(session: &Session) -> String {
    let state = &session.state;
    let resigned = state.result.is_some_and(|result| result.reason == Reason::Resigned);
    match (state.status, state.turn, state.winner) {
        (Status::Playing, Some(turn), _) if is_me(session, turn) => "Your turn.".into(),
        (Status::Playing, Some(_), _) if session.mode == Mode::Computer => "The computer is thinking...".into(),
        (Status::Playing, Some(turn), _) => format!("{}'s turn.", name(state, turn)),
        (Status::Won, _, Some(winner)) => {
            let wins =
                if is_me(session, winner) { "You win!".into() } else { format!("{} wins!", name(state, winner)) };
            if resigned { format!("{} resigned. {wins}", who(session, winner.other())) } else { wins }
        }
        (Status::Drawn, ..) => "A draw: the board is full.".into(),
        _ if state.you.is_some() => "Waiting for an opponent.".into(),
        _ => "Waiting for players.".into(),
    }
}

pub fn reconnecting(cause: &str) -> String {
    format!("{cause} Reconnecting...")
}

/// A result that an undo has left standing.
pub fn undone_result(session: &Session) -> Option<String> {
    let result = session.state.result.filter(|_| session.state.status == Status::Playing)?;
    let what = match result.winner {
        Some(winner) if is_me(session, winner) => "Your win".into(),
        Some(winner) => format!("{}'s win", name(&session.state, winner)),
        None => "The draw".into(),
    };
    Some(format!("{what} stands until this round finishes again."))
}

/// Who asks for what.
pub fn offer(session: &Session, offer: &Offer) -> String {
    let state = &session.state;
    let asks = match &offer.kind {
        _ if session.is_my_offer() => "You ask".into(),
        OfferKind::Seat { name } if state.seat(offer.by).is_some_and(|seat| seat.name == *name) => {
            format!("{name}, on another device, asks")
        }
        OfferKind::Seat { name } => format!("{name} asks"),
        _ => format!("{} asks", name(state, offer.by)),
    };
    let what = match offer.kind {
        OfferKind::Undo { discs: Discs::ONE } => "to undo the last disc".into(),
        OfferKind::Undo { .. } => "to undo the last two discs".into(),
        OfferKind::NewRound { swap: false } => "for a new round".into(),
        OfferKind::NewRound { swap: true } => "for a new round, seats swapped".into(),
        OfferKind::AllowHints { allow: true } => "to allow hints".into(),
        OfferKind::AllowHints { allow: false } => "to forbid hints".into(),
        OfferKind::Seat { .. } => format!("for {}'s seat and results", name(state, offer.by)),
        _ => "for something that this version does not know".to_string(),
    };
    format!("{asks} {what}.")
}

/// Who the viewer is, and against whom.
pub fn introduction(session: &Session) -> String {
    let state = &session.state;
    let [one, two] = names(state);
    let Some(me) = state.you.filter(|_| session.mode != Mode::Local) else {
        return match &state.players {
            _ if session.mode == Mode::Local => format!("Player 1 is {one} and Player 2 is {two}."),
            [Some(_), Some(_)] => format!("You are watching {one} and {two} at {}.", state.table),
            _ => format!("You are watching at {}.", state.table),
        };
    };
    let against = match state.seat(me.other()) {
        Some(seat) if seat.online => format!(", against {}", name(state, me.other())),
        Some(_) => format!(", against {}, who is away", name(state, me.other())),
        None => String::new(),
    };
    let place = if session.mode == Mode::Network { format!(" at {}", state.table) } else { String::new() };
    format!("You are {}, Player {me}{place}{against}.", name(state, me))
}

/// An error as a sentence for the screen.
pub fn sentence(error: &anyhow::Error) -> String {
    let text = four_protocol::Text::from(format!("{error:#}"));
    let mut characters = text.trim_end_matches('.').chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}

/// Names the best column, unless the reason already does.
pub fn hint(hint: &Hint) -> String {
    let column = format!("column {}", hint.best);
    if hint.why.to_lowercase().contains(&column) {
        format!("Hint: {}", hint.why)
    } else {
        format!("Hint: {column}. {}", hint.why)
    }
}
