//! What happened between two snapshots, a sentence for each event.

use four_protocol::{OfferKind, Player, Reaction, State};

use super::{Mode, Session, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// The board or the turn has changed.
    Play,
    Offer,
    Refusal,
    Link,
    Hint,
    /// Someone elsewhere is looking for an opponent.
    Company,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct News {
    pub tone: Tone,
    pub text: String,
}

impl News {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into() }
    }
}

pub fn reaction(session: &Session, by: Player, reaction: Reaction) -> News {
    News::new(Tone::Other, format!("{} said \"{}\".", words::who(session, by), reaction.words()))
}

pub fn hinted(session: &Session, by: Player) -> News {
    News::new(Tone::Other, format!("{} took a hint.", words::who(session, by)))
}

pub fn between(before: &State, session: &Session, reconnected: bool) -> Vec<News> {
    let now = &session.state;
    if before.table != now.table || before.you.is_some() != now.you.is_some() {
        return vec![News::new(Tone::Play, words::introduction(session))];
    }
    let mut heard = Vec::new();
    if reconnected {
        heard.push(News::new(if before.rev == now.rev { Tone::Play } else { Tone::Other }, "Connected again."));
    }
    if before.round == now.round && session.mode == Mode::Network {
        heard.extend(Player::all().filter_map(|player| presence(before, session, player)));
    }
    let someone_came_or_went = !heard.is_empty() || before.watchers != now.watchers;
    if before.watchers != now.watchers {
        let text = if now.watchers > before.watchers { "Someone has come to watch." } else { "A watcher has left." };
        heard.push(News::new(Tone::Other, text));
    }
    if before.hints != now.hints {
        heard.push(News::new(Tone::Other, if now.hints { "Hints are allowed now." } else { "Hints are off now." }));
    }
    if before.rev != now.rev {
        heard.extend(play(before, session).into_iter().map(|text| News::new(Tone::Play, text)));
    }
    match (&before.offer, &now.offer) {
        (_, Some(offer)) if before.offer != now.offer => {
            heard.push(News::new(Tone::Offer, words::offer(session, offer)))
        }
        (Some(offer), None) if before.rev == now.rev && before.hints == now.hints => {
            let was_mine = session.claiming || now.you == Some(offer.by);
            let text = match (session.answered == Some(offer.id), was_mine) {
                _ if someone_came_or_went
                    && matches!(offer.kind, OfferKind::Seat { .. })
                    && before.players != now.players =>
                {
                    return heard;
                }
                _ if someone_came_or_went => "The request has lapsed.".into(),
                (true, true) => "You withdrew your request.".into(),
                (true, false) => "You said no.".into(),
                (false, true) => format!("{} said no.", words::name(now, offer.by.other())),
                (false, false) if now.you.is_some() => "The request was withdrawn.".into(),
                (false, false) => "The request was not agreed.".to_string(),
            };
            heard.push(News::new(Tone::Other, text));
        }
        _ => {}
    }
    heard
}

fn presence(before: &State, session: &Session, player: Player) -> Option<News> {
    let name = words::name(&session.state, player);
    let (tone, text) = match (before.seat(player), session.state.seat(player)) {
        (None, Some(_)) => (Tone::Play, format!("{name} has joined.")),
        (Some(old), None) => (Tone::Play, format!("{}'s seat was freed.", old.name)),
        (Some(old), Some(new)) if old.name != new.name => (Tone::Other, format!("{name} now has {}'s seat.", old.name)),
        (Some(old), Some(new)) if old.online && !new.online => {
            (Tone::Other, format!("{name} is away; the seat is held."))
        }
        (Some(old), Some(new)) if !old.online && new.online => (Tone::Other, format!("{name} is back.")),
        _ => return None,
    };
    Some(News::new(tone, text))
}

/// Several things may have happened, since a slow or returning client skips states.
fn play(before: &State, session: &Session) -> Vec<String> {
    let now = &session.state;
    let mut events = Vec::new();
    let mut kept = 0;
    if before.round == now.round {
        kept = before.moves.iter().zip(now.moves.iter()).take_while(|(old, new)| old == new).count();
        match before.moves.len() - kept {
            0 => {}
            1 => events.push("The last disc was taken back.".into()),
            discs => events.push(format!("The last {discs} discs were taken back.")),
        }
    } else {
        let swapped = before.you != now.you || words::names(before) != words::names(now);
        events.push(format!("Round {} begins{}.", now.round, if swapped { ", with seats swapped" } else { "" }));
    }
    for (earlier, column) in now.moves.iter().enumerate().skip(kept) {
        events.push(format!("{} dropped in column {column}.", words::who(session, Player::after(earlier))));
    }
    if events.is_empty() {
        events.push(if now.is_over() { "The round is over." } else { "The board is as it was." }.into());
    }
    events
}
