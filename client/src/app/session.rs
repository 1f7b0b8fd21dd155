//! A player's view of a table, shared by the full screen and the line mode.

use four_protocol::{
    Column, Discs, ErrorCode, Hint, Join, Name, OfferKind, Player, Reaction, Reply, Request, Review, State, Status,
    TableSummary,
};

use super::news::{self, News, Tone};
use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Network,
    /// Both players are at this keyboard.
    Local,
    Computer,
}

#[derive(Clone, Debug)]
pub enum LinkEvent {
    Reply(Box<Reply>),
    /// The link is being restored, and the next state says that it is back. Holds the cause, as a sentence.
    Lost(String),
    /// The link will not come back.
    Ended(String),
}

/// What the player wants, however they said it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intent {
    Drop(Column),
    Undo,
    UndoToMyMove,
    NewRound { swap: bool },
    Answer(bool),
    Resign,
    AskForSeat,
    React(Reaction),
    Hint,
    AllowHints(bool),
    Review,
    ListTables,
    GoTo { table: Name, watch: bool },
    PlaySomeoneElse,
}

pub struct Session {
    pub mode: Mode,
    pub state: State,
    /// Why the link is down, while it is.
    pub lost: Option<String>,
    pub hint: Option<Hint>,
    /// The engine is at work on a hint or a review.
    pub thinking: bool,
    pub review: Option<Review>,
    pub tables: Vec<TableSummary>,
    pub muted: bool,
    pub join: Join,
    /// The offer that this player last answered.
    pub(super) answered: Option<u64>,
    /// This watcher has asked for a seat.
    pub(super) claiming: bool,
    /// Each request is followed by a ping. Replies keep their order, so its pong says that the request is dealt with.
    unanswered: u32,
    /// An offer to the computer or to the other seat at this keyboard is about to be agreed.
    agreeing: bool,
    /// The computer's request could not be saved.
    computer_is_stuck: bool,
    requests: Vec<Request>,
}

impl Session {
    /// `state` is the answer to `join`.
    pub fn new(mode: Mode, join: Join, state: State) -> Self {
        Self {
            mode,
            state,
            lost: None,
            hint: None,
            thinking: false,
            review: None,
            tables: Vec::new(),
            muted: false,
            join,
            answered: None,
            claiming: false,
            unanswered: 0,
            agreeing: false,
            computer_is_stuck: false,
            requests: Vec::new(),
        }
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// The side that this keyboard plays now.
    pub fn side(&self) -> Option<Player> {
        if self.mode == Mode::Local { self.state.turn.or(self.state.you) } else { self.state.you }
    }

    pub fn is_my_turn(&self) -> bool {
        self.lost.is_none() && self.state.turn.is_some() && self.state.turn == self.side()
    }

    /// Whether a request is still on its way.
    pub fn is_asking(&self) -> bool {
        self.unanswered > 0 || self.agreeing
    }

    /// Whether everything that the last intent set going has happened, the computer's reply included.
    pub fn is_settled(&self) -> bool {
        let computer_to_move = self.mode == Mode::Computer && self.state.turn.is_some() && !self.is_my_turn();
        !self.is_asking() && !self.thinking && (!computer_to_move || self.computer_is_stuck)
    }

    /// Whether the open offer is this player's own.
    pub fn is_my_offer(&self) -> bool {
        self.state.offer.as_ref().is_some_and(|offer| match &offer.kind {
            OfferKind::Seat { name } => self.claiming && self.state.you.is_none() && **name == self.join.name,
            _ => self.state.you == Some(offer.by),
        })
    }

    pub fn is_offer_for_me(&self) -> bool {
        self.lost.is_none() && self.state.offer.as_ref().is_some_and(|offer| self.state.you == Some(offer.by.other()))
    }

    pub fn opponent_is_here(&self) -> bool {
        self.state.you.and_then(|me| self.state.seat(me.other())).is_some_and(|seat| seat.online)
    }

    /// The seat that this watcher could get: a free one, or else that of a player who is away.
    pub fn seat_to_ask_for(&self) -> Option<Player> {
        let empty = Player::all().filter(|&player| self.state.seat(player).is_none_or(|seat| !seat.online));
        let by_preference = |&player: &Player| self.state.seat(player).map(|seat| *seat.name != self.join.name);
        empty.filter(|_| self.state.you.is_none()).min_by_key(by_preference)
    }

    /// Someone who waits at another table, next to this player's own seat or a free one, while nobody does here.
    pub fn someone_waiting(&self) -> Option<&Name> {
        self.company().map(|(_, name)| name)
    }

    fn company(&self) -> Option<(&TableSummary, &Name)> {
        let mut others = self.tables.iter().filter(|table| self.wants_company() && table.name != self.state.table);
        others.find_map(|table| {
            let online = table.players.iter().flatten().find(|seat| seat.online)?;
            let has_free_seat = table.players.iter().any(Option::is_none);
            (table.yours != has_free_seat).then_some((table, &online.name))
        })
    }

    pub fn wants_company(&self) -> bool {
        self.mode == Mode::Network && self.lost.is_none() && !self.opponent_is_here()
    }

    /// Sends the request for `intent`, or says why not. Nothing is kept for later.
    pub fn act(&mut self, intent: Intent) -> Result<(), String> {
        if self.lost.is_some() {
            return Err("Not while reconnecting. Nothing was sent.".into());
        }
        let request = self.request_for(intent)?;
        self.requests.extend([request, Request::Ping]);
        self.unanswered += 1;
        Ok(())
    }

    fn request_for(&mut self, intent: Intent) -> Result<Request, String> {
        let rev = self.state.rev;
        Ok(match intent {
            Intent::Drop(_)
                if self.state.status == Status::Playing && self.state.you.is_some() && !self.is_my_turn() =>
            {
                return Err("It is not your turn.".into());
            }
            Intent::Drop(column) => Request::Drop { rev, column },
            // The computer would only replay its own disc.
            Intent::Undo if self.mode != Mode::Computer => Request::Undo { rev, discs: Discs::ONE },
            Intent::Undo | Intent::UndoToMyMove => {
                let last_is_mine = Some(Player::after(self.state.moves.len() + 1)) == self.side();
                let one = if self.mode == Mode::Local { self.state.is_over() } else { last_is_mine };
                Request::Undo { rev, discs: if one { Discs::ONE } else { Discs::TWO } }
            }
            Intent::NewRound { swap } => Request::NewRound { rev, swap },
            Intent::Answer(accept) => {
                let offer = self.state.offer.as_ref().ok_or("There is no request to answer.")?.id;
                self.answered = Some(offer);
                Request::Answer { offer, accept }
            }
            Intent::Resign => Request::Resign { rev },
            Intent::Hint => Request::Hint { rev },
            Intent::AllowHints(allow) if allow == self.state.hints => {
                return Err(format!("Hints are already {}.", if allow { "allowed" } else { "off" }));
            }
            Intent::AllowHints(allow) => Request::AllowHints { rev, allow },
            Intent::Review => {
                self.review = None;
                Request::Review { rev }
            }
            _ if self.mode != Mode::Network => return Err("That is for games over the network.".into()),
            Intent::AskForSeat if self.state.you.is_some() => return Err("You already have a seat.".into()),
            Intent::AskForSeat => {
                let seat = self.seat_to_ask_for().ok_or("Both players are here, so there is no seat to ask for.")?;
                self.claiming = true;
                Request::Claim { seat }
            }
            Intent::React(reaction) => Request::React { reaction },
            Intent::ListTables => Request::List { secret: Some(self.join.secret.clone()), code: None },
            Intent::GoTo { table, watch } => self.moving(Some(table), watch),
            Intent::PlaySomeoneElse => {
                let own_table = self.company().filter(|(table, _)| table.yours);
                self.moving(own_table.map(|(table, _)| table.name.clone()), false)
            }
        })
    }

    fn moving(&self, table: Option<Name>, watch: bool) -> Request {
        let mut join = self.join.clone();
        (join.fresh, join.watch, join.table) = (table.is_none(), watch, table.map(|table| table.to_string()));
        Request::Join(join)
    }

    /// Takes in an event, and says what the player should hear of it.
    pub fn hear(&mut self, event: LinkEvent) -> Vec<News> {
        match event {
            LinkEvent::Reply(reply) => self.hear_reply(*reply),
            LinkEvent::Lost(cause) | LinkEvent::Ended(cause) => {
                (self.unanswered, self.agreeing, self.thinking, self.answered) = (0, false, false, None);
                self.requests.clear();
                let is_new = self.lost.replace(cause.clone()).is_none_or(|before| before != cause);
                is_new.then(|| News::new(Tone::Link, words::reconnecting(&cause))).into_iter().collect()
            }
        }
    }

    fn hear_reply(&mut self, reply: Reply) -> Vec<News> {
        let mut heard = Vec::new();
        match reply {
            Reply::State(state) => return self.hear_state(state),
            Reply::Pong => self.unanswered = self.unanswered.saturating_sub(1),
            Reply::Error(refusal) => {
                // This may have come in place of the pong.
                self.unanswered = self.unanswered.saturating_sub((refusal.code == ErrorCode::RateLimited).into());
                (self.thinking, self.agreeing) = (false, false);
                heard.push(News::new(Tone::Refusal, refusal.to_string()));
            }
            Reply::Notice { message } => {
                self.agreeing = false;
                // The computer tries its move again every second.
                let is_repeat = std::mem::replace(&mut self.computer_is_stuck, self.mode == Mode::Computer);
                heard.extend((!is_repeat).then(|| News::new(Tone::Refusal, message.to_string())));
            }
            Reply::Reaction { by, reaction } if !self.muted || self.state.you == Some(by) => {
                heard.push(news::reaction(self, by, reaction))
            }
            Reply::Hinted { by } => heard.push(news::hinted(self, by)),
            Reply::Thinking { .. } => self.thinking = true,
            Reply::Hint { rev, hint } if rev == self.state.rev => {
                heard.push(News::new(Tone::Hint, words::hint(&hint)));
                (self.thinking, self.hint) = (false, Some(hint));
            }
            Reply::Review(review) => (self.thinking, self.review) = (false, Some(review)),
            Reply::Tables { tables } => {
                let before = self.someone_waiting().cloned();
                self.tables = tables;
                let waiting = self.someone_waiting().filter(|&name| Some(name) != before.as_ref());
                heard.extend(
                    waiting.map(|name| News::new(Tone::Company, format!("{name} is waiting for an opponent."))),
                );
            }
            _ => {}
        }
        heard
    }

    fn hear_state(&mut self, state: State) -> Vec<News> {
        self.computer_is_stuck = false;
        self.agreeing = self.mode != Mode::Network && state.offer.is_some();
        if self.agreeing {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.state, state);
        if (before.rev, &before.table) != (self.state.rev, &self.state.table) {
            (self.hint, self.thinking) = (None, false);
        }
        if before.table != self.state.table {
            self.tables.clear();
        }
        let was_lost = self.lost.take().is_some();
        let heard = news::between(&before, self, was_lost);
        self.claiming &= self.state.you.is_none() && (before.offer.is_none() || self.state.offer.is_some());
        heard
    }
}
