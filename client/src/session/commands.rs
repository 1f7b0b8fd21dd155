//! Everything that a player can do in a game besides dropping a disc. Keys, typed words, the key bar, the menu and
//! the help all come from this one table.

use four_protocol::{
    Destination, Discs, OwnerAction, Player, Reaction, Request, RequestKind, Suggestion, SuggestionKind,
};

use super::confirmation::{
    before_continuing, before_forgetting_devices, before_leaving_host, before_resigning, before_wiping,
};
use super::{Exit, News, Next, Panel, Session, Tone};
use crate::table_view::{Mode, TableView};
use crate::text::questions::Question;
use crate::text::{table, terms};

pub struct Command {
    pub name: &'static str,
    /// Where several commands share a key or a word, the first that is available gets it.
    pub key: Option<char>,
    /// The line mode's help shows the first.
    pub words: &'static [&'static str],
    pub help: &'static str,
    pub group: Group,
    /// Its key and a word, for the few that the key bar shows.
    pub in_key_bar: Option<(&'static str, &'static str)>,
    /// The request that the host must be willing to take.
    needs: Option<RequestKind>,
    /// It has an answer of its own also in a mode that does not list it.
    answers_anywhere: bool,
    /// Whether it is of any use now, if the host would take it.
    applies: fn(&Session) -> bool,
    question_first: fn(&Session) -> Option<Question>,
    run: fn(&mut Session) -> Next,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Round,
    /// Only over the network, as are the next three.
    Offers,
    Reactions,
    Tables,
    /// For the player whose process is the host.
    Hosting,
    /// Only against the computer.
    Computer,
    /// Only in line mode, where nothing can be seen.
    Reading,
    Program,
}

impl Group {
    pub const ALL: [Self; 8] = [
        Self::Round,
        Self::Computer,
        Self::Offers,
        Self::Reading,
        Self::Tables,
        Self::Hosting,
        Self::Reactions,
        Self::Program,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Round => "The round",
            Self::Computer => "The computer",
            Self::Offers => "Offers",
            Self::Reading => "Reading the board",
            Self::Tables => "People and tables",
            Self::Hosting => "Your own host",
            Self::Reactions => "Reactions",
            Self::Program => "The program",
        }
    }

    pub fn is_in(self, mode: Mode) -> bool {
        match self {
            Self::Round | Self::Reading | Self::Program => true,
            Self::Offers | Self::Reactions | Self::Tables | Self::Hosting => mode == Mode::Network,
            Self::Computer => mode == Mode::Computer,
        }
    }
}

impl Command {
    /// On a full screen. Single reactions have a menu of their own, and the board can be seen.
    pub fn is_listed(&self) -> bool {
        self.group != Group::Reading && (self.group != Group::Reactions || self.key.is_some())
    }

    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name
    }

    pub fn is_available(&self, session: &Session) -> bool {
        let needs_host = self.needs.is_some() || self.group == Group::Tables;
        self.group.is_in(session.view.mode)
            && (session.is_connected() || !needs_host)
            && self.needs.is_none_or(|kind| session.view.can(kind))
            && (self.applies)(session)
    }

    /// One that is not available runs too, so that the host can say why not.
    pub fn start(&self, session: &mut Session) -> Next {
        if !self.answers_anywhere && !self.group.is_in(session.view.mode) {
            return Next::refusal(if self.group == Group::Computer {
                table::COMPUTER_ONLY
            } else {
                table::NETWORK_ONLY
            });
        }
        let question = if (self.applies)(session) { (self.question_first)(session) } else { None };
        session.after_confirming(question, self.run)
    }
}

const DEFAULTS: Command = Command {
    name: "",
    key: None,
    words: &[],
    help: "",
    group: Group::Round,
    in_key_bar: None,
    needs: None,
    answers_anywhere: false,
    applies: |_| true,
    question_first: |_| None,
    run: |_| Next::Nothing,
};
const REACTION: Command =
    Command { group: Group::Reactions, needs: Some(RequestKind::React), help: "say so", ..DEFAULTS };
const AT_A_HOST: Command = Command { group: Group::Tables, ..DEFAULTS };

/// Defines a constant for each command, and [`COMMANDS`], which lists them in this order.
macro_rules! commands {
    ($($constant:ident { $($fields:tt)* })*) => {
        $(pub const $constant: Command = Command { $($fields)* };)*
        pub const COMMANDS: &[Command] = &[$($constant),*];
    };
}

commands! {
    AGREE {
        name: "Agree", key: Some('y'), words: &["yes", "y"], help: "accept the open offer",
        group: Group::Offers, answers_anywhere: true, needs: Some(RequestKind::Answer),
        applies: |session| session.view.is_offer_for_me(),
        run: |session| session.answer(true), ..DEFAULTS
    }
    DECLINE {
        name: "Decline", key: Some('n'), words: &["no", "n"], help: "say no to the open offer",
        run: |session| session.answer(false), ..AGREE
    }
    WITHDRAW {
        name: "Withdraw", words: &["no", "n", "withdraw"], help: "take back your own offer",
        applies: |session| session.view.is_my_offer(), ..DECLINE
    }
    UNDO {
        name: "Undo", key: Some('u'), words: &["undo", "u"], help: "take back the last move",
        in_key_bar: Some(("u", "undo")), needs: Some(RequestKind::Undo),
        applies: |session| has_discs(session, discs_to_undo(&session.view)),
        run: |session| undo(session, discs_to_undo(&session.view)), ..DEFAULTS
    }
    UNDO_MINE {
        name: "Undo my move", key: Some('U'), words: &["undo mine"], help: "back to your own last move",
        needs: Some(RequestKind::Undo),
        applies: |session| has_discs(session, discs_to_my_move(&session.view)) && !session.view.is_against_computer(),
        run: |session| undo(session, discs_to_my_move(&session.view)), ..DEFAULTS
    }
    HINT {
        name: "Hint", key: Some('h'), words: &["hint", "h"], help: "ask for a good move",
        in_key_bar: Some(("h", "hint")), needs: Some(RequestKind::Hint),
        run: |session| session.ask(Request::Hint { rev: session.state().rev }), ..DEFAULTS
    }
    NEW_ROUND {
        name: "New round", key: Some('r'), words: &["new", "new round", "r"], help: "start again",
        needs: Some(RequestKind::NewRound), question_first: before_wiping,
        run: |session| new_round(session, false), ..DEFAULTS
    }
    SWAP {
        name: "Swap seats", key: Some('R'), words: &["swap"], help: "a new round; the other starts",
        applies: |session| session.state().match_score.is_none(),
        run: |session| new_round(session, true), ..NEW_ROUND
    }
    REVIEW {
        name: "Review", key: Some('v'), words: &["review"], help: "see why the round ended so",
        applies: |session| session.state().is_over(), run: review, ..DEFAULTS
    }
    RESIGN {
        name: "Resign", key: Some('x'), words: &["resign"], help: "give up this round",
        needs: Some(RequestKind::Resign), question_first: before_resigning, run: resign, ..DEFAULTS
    }
    TERMS {
        name: "Match or clock", key: Some('k'), words: &["match", "clock"], help: "best of N, on time, or both",
        needs: Some(RequestKind::Match),
        applies: |session| !session.is_practice(), run: choose_terms, ..DEFAULTS
    }
    FORBID_HINTS {
        name: "Forbid hints", key: Some('H'), words: &["hints off"], help: "for both players here",
        needs: Some(RequestKind::AllowHints),
        applies: |session| session.state().hints,
        run: |session| allow_hints(session, false), ..DEFAULTS
    }
    ALLOW_HINTS {
        name: "Allow hints", words: &["hints on"],
        applies: |session| !session.state().hints,
        run: |session| allow_hints(session, true), ..FORBID_HINTS
    }
    CONTINUE {
        name: "Continue a game", words: &["continue"], help: "bring one from another host",
        group: Group::Offers, answers_anywhere: true, needs: Some(RequestKind::Continue),
        applies: |session| session.carried.is_some(), question_first: before_continuing, run: continue_game, ..DEFAULTS
    }
    JOIN_OPPONENT {
        name: "Join your opponent", key: Some('g'), words: &["resume"], help: "at the host where they wait",
        group: Group::Offers, answers_anywhere: true,
        applies: |session| session.meeting_place.is_some(), question_first: before_leaving_host, run: join_opponent, ..DEFAULTS
    }
    HOST_HERE {
        name: "Host the game here", key: Some('g'), words: &["host"], help: "if its host has gone",
        group: Group::Offers, applies: is_stranded, run: host_here, ..DEFAULTS
    }
    YOUR_GAME {
        name: "Back to your game", key: Some('g'), words: &["resume"], help: "at another table",
        applies: |session| Goal::OtherTable.best(session).is_some(),
        run: |session| Goal::OtherTable.follow(session), ..AT_A_HOST
    }
    SEAT {
        name: "Take a seat", key: Some('s'), words: &["seat"], help: "a free one, or your own",
        applies: |session| Goal::Seat.best(session).is_some(),
        run: |session| Goal::Seat.follow(session), ..AT_A_HOST
    }
    PLAY {
        name: "Play someone else", key: Some('p'), words: &["play"], help: "your game here is kept",
        run: |session| Goal::NewOpponent.follow(session), ..AT_A_HOST
    }
    PLAY_COMPUTER {
        name: "Play the computer", key: Some('c'), words: &["computer"], help: "until a person comes",
        run: |_| Next::Open(Panel::Levels), ..AT_A_HOST
    }
    LEVEL {
        name: "Change level", key: Some('c'), words: &["level"], help: "each keeps its own score",
        group: Group::Computer, run: |_| Next::Open(Panel::Levels), ..DEFAULTS
    }
    INVITE {
        name: "Invite", key: Some('i'), words: &["invite"], help: "how a friend or phone joins",
        answers_anywhere: true, run: invite, ..AT_A_HOST
    }
    TABLES {
        name: "Tables", key: Some('t'), words: &["tables"], help: "who plays where",
        run: |session| session.list_tables().and(Next::Open(Panel::Tables)), ..AT_A_HOST
    }
    SEND_AWAY {
        name: "Free the other seat", words: &["send away"], help: "if no disc was dropped",
        needs: Some(RequestKind::SendAway),
        run: |session| session.ask(Request::SendAway { rev: session.state().rev }), ..AT_A_HOST
    }
    FORGET_DEVICES {
        name: "Forget my other devices", words: &["forget devices"], help: "at this host",
        needs: Some(RequestKind::ForgetDevices), question_first: before_forgetting_devices, run: forget_devices, ..AT_A_HOST
    }
    GUESTS {
        name: "Your host", key: Some('o'), words: &["guests"], help: "who is here, and who may be",
        group: Group::Hosting, applies: |session| session.guests.is_some(),
        run: |session| session.manage(OwnerAction::Look).and(Next::Open(Panel::Guests)), ..DEFAULTS
    }
    MAKE_PRIVATE {
        name: "Make it private", key: None, words: &["private"], help: "newcomers need a code",
        applies: |session| session.guests.is_some() && !session.state().private,
        run: |session| session.manage(OwnerAction::SetPrivate { private: true }), ..GUESTS
    }
    NEW_CODE {
        name: "New code", key: None, words: &["new code"], help: "the old one stops working",
        applies: |session| session.guests.is_some() && session.state().private,
        run: |session| session.manage(OwnerAction::NewCode), ..GUESTS
    }
    MAKE_OPEN {
        name: "Open it", words: &["open"], help: "to anyone on the network",
        run: |session| session.manage(OwnerAction::SetPrivate { private: false }), ..NEW_CODE
    }
    REACT {
        name: "React", key: Some('e'), help: "good move, oops or good game",
        run: |_| Next::Open(Panel::Reactions), ..REACTION
    }
    GOOD_MOVE {
        name: "Good move", words: &["good move"], run: |session| react(session, Reaction::GoodMove), ..REACTION
    }
    OOPS {
        name: "Oops", words: &["oops"], run: |session| react(session, Reaction::Oops), ..REACTION
    }
    GOOD_GAME {
        name: "Good game", words: &["good game"], run: |session| react(session, Reaction::GoodGame), ..REACTION
    }
    MUTE {
        name: "Mute reactions", key: Some('m'), words: &["mute"], help: "hide what others say",
        group: Group::Reactions, answers_anywhere: true,
        applies: |session| !session.muted, run: |session| mute(session, true), ..DEFAULTS
    }
    UNMUTE {
        name: "Show reactions", words: &["unmute"], help: "show what others say",
        applies: |session| session.muted, run: |session| mute(session, false), ..MUTE
    }
    BOARD {
        name: "Board", words: &["board"], help: "read out every column",
        group: Group::Reading, run: |_| Next::Open(Panel::Board), ..DEFAULTS
    }
    LAST_MOVE {
        name: "Last move", words: &["last"], help: "say where the last disc landed",
        group: Group::Reading, run: |_| Next::Open(Panel::LastMove), ..DEFAULTS
    }
    TIME {
        name: "Time", words: &["time"], help: "say what is left on the clocks",
        group: Group::Reading, applies: |session| session.state().clock.is_some(),
        run: |_| Next::Open(Panel::Time), ..DEFAULTS
    }
    STATUS {
        name: "Status", words: &["status"], help: "say whose turn it is, and the results",
        group: Group::Reading, run: |_| Next::Open(Panel::Status), ..DEFAULTS
    }
    MENU {
        name: "Menu", key: Some('\t'), words: &["menu"], help: "what you can do now",
        in_key_bar: Some(("Tab", "menu")), group: Group::Program, run: |_| Next::Open(Panel::Menu), ..DEFAULTS
    }
    HELP {
        name: "Help", key: Some('?'), words: &["help", "?"], help: "rules, tips and commands",
        in_key_bar: Some(("?", "help")), group: Group::Program, run: |_| Next::Open(Panel::Help), ..DEFAULTS
    }
    HOME {
        name: "Home screen", key: Some('b'), words: &["back"], help: "leave this game",
        group: Group::Program, question_first: before_leaving_host,
        applies: |session| session.has_home, run: go_home, ..DEFAULTS
    }
    QUIT {
        name: "Quit", key: Some('q'), words: &["quit", "q"], help: "end the program",
        in_key_bar: Some(("q", "quit")), group: Group::Program, question_first: before_leaving_host,
        run: |_| Next::Leave(Exit::Quit), ..DEFAULTS
    }
}

fn find(session: &Session, matches: impl Fn(&Command) -> bool) -> Option<&'static Command> {
    let candidates = || COMMANDS.iter().filter(|command| matches(command));
    candidates().find(|command| command.is_available(session)).or_else(|| candidates().next())
}

/// A capital without a meaning of its own counts as its small letter, as under Caps Lock.
pub fn by_key(session: &Session, key: char) -> Option<&'static Command> {
    let find_key = |key| find(session, |command| command.key == Some(key));
    find_key(key).or_else(|| find_key(key.to_ascii_lowercase()))
}

pub fn by_word(session: &Session, word: &str) -> Option<&'static Command> {
    find(session, |command| command.words.contains(&word))
}

/// The best of the host's suggestions for each key, in the host's order, with the command that follows it.
pub fn suggested(session: &Session) -> Vec<(&Suggestion, &'static Command)> {
    if session.view.mode != Mode::Network {
        return Vec::new();
    }
    let mut pairs = Vec::new();
    for suggestion in &session.state().suggestions {
        let goal = Goal::of(suggestion);
        let command = match goal {
            Goal::OtherTable => &YOUR_GAME,
            Goal::Seat => &SEAT,
            Goal::NewOpponent => &PLAY,
        };
        if goal.best(session) == Some(suggestion) {
            pairs.push((suggestion, command));
        }
    }
    pairs
}

/// Against the computer an undo goes back to one's own move, or it would only replay its disc.
fn discs_to_undo(view: &TableView) -> Discs {
    if view.is_against_computer() { discs_to_my_move(view) } else { Discs::ONE }
}

fn discs_to_my_move(view: &TableView) -> Discs {
    let state = &view.state;
    let last_mover = Player::after(state.moves.len()).other();
    let is_last_mine = if view.mode == Mode::Local { state.is_over() } else { state.you == Some(last_mover) };
    if is_last_mine { Discs::ONE } else { Discs::TWO }
}

fn has_discs(session: &Session, discs: Discs) -> bool {
    session.state().moves.len() >= discs.number().into()
}

fn undo(session: &mut Session, discs: Discs) -> Next {
    session.ask(Request::Undo { rev: session.state().rev, discs })
}

/// A practice starts again from its position.
fn new_round(session: &mut Session, swap: bool) -> Next {
    if session.is_practice() && !swap {
        let computer = session.view.computer_level();
        return session.ask(Request::from(Destination { computer, ..session.first_destination.clone() }));
    }
    session.ask(Request::NewRound { rev: session.state().rev, swap })
}

/// This machine's own engine makes the review.
fn review(session: &mut Session) -> Next {
    if session.state().is_over() { Next::Open(Panel::Review) } else { Next::refusal(table::ROUND_NOT_OVER) }
}

fn choose_terms(session: &mut Session) -> Next {
    if session.is_practice() { Next::refusal(terms::NOT_IN_PRACTICE) } else { Next::Open(Panel::Terms) }
}

fn continue_game(session: &mut Session) -> Next {
    match session.carried.clone() {
        Some(game) => session.ask(Request::Continue { rev: session.state().rev, game: Box::new(game) }),
        None => Next::refusal(table::NOTHING_TO_CONTINUE),
    }
}

fn join_opponent(session: &mut Session) -> Next {
    match (session.meeting_place.clone(), session.resume().cloned()) {
        (Some(place), Some(resume)) => Next::Leave(Exit::JoinOpponent(Box::new(place), resume)),
        _ => Next::refusal(table::NO_OTHER_GAME),
    }
}

/// A guest with a game whose host has gone.
fn is_stranded(session: &Session) -> bool {
    !session.is_connected() && session.guests.is_none() && session.resume().is_some()
}

fn host_here(session: &mut Session) -> Next {
    match session.resume() {
        Some(resume) if is_stranded(session) => Next::Leave(Exit::HostHere(resume.clone())),
        _ => Next::refusal(table::HOST_IS_THERE),
    }
}

fn resign(session: &mut Session) -> Next {
    let round = session.view.is_playing().then_some(session.state().round);
    session.ask(Request::Resign { rev: session.state().rev, round })
}

fn allow_hints(session: &mut Session, allow: bool) -> Next {
    if session.state().hints == allow {
        return Next::refusal(table::hints_already(allow));
    }
    session.ask(Request::AllowHints { rev: session.state().rev, allow })
}

fn react(session: &mut Session, reaction: Reaction) -> Next {
    session.ask(Request::React { reaction })
}

fn mute(session: &mut Session, muted: bool) -> Next {
    session.muted = muted;
    Next::Say(News::new(Tone::Other, table::muting(muted)))
}

/// Whoever is invited comes to this table, so the player must be there after a reconnection too.
fn invite(session: &mut Session) -> Next {
    session.chosen_tables.push(session.state().table.clone());
    session.update_join();
    Next::Open(Panel::Invitation)
}

fn forget_devices(session: &mut Session) -> Next {
    session.ask_and_say(Request::ForgetDevices, table::DEVICES_FORGOTTEN.into())
}

fn go_home(session: &mut Session) -> Next {
    if session.has_home { Next::Leave(Exit::Home) } else { Next::refusal(table::NO_HOME) }
}

/// Where a suggestion of the host leads. Each of the three has a key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    OtherTable,
    Seat,
    NewOpponent,
}

impl Goal {
    fn of(suggestion: &Suggestion) -> Self {
        match suggestion.kind {
            SuggestionKind::YourGame { .. } | SuggestionKind::Watch { .. } => Self::OtherTable,
            SuggestionKind::TakeSeat { .. } | SuggestionKind::Claim => Self::Seat,
            SuggestionKind::PlayWaiting { .. } | SuggestionKind::NewGame => Self::NewOpponent,
        }
    }

    fn best(self, session: &Session) -> Option<&Suggestion> {
        session.state().suggestions.iter().find(|suggestion| Self::of(suggestion) == self)
    }

    /// Without a suggestion, the host gets the plainest request that leads there, and says if that will not do.
    fn follow(self, session: &mut Session) -> Next {
        match (self.best(session), self) {
            (Some(suggestion), _) => session.go(suggestion.request.clone()),
            (None, Self::OtherTable) => Next::refusal(table::NO_OTHER_GAME),
            (None, Self::Seat) => session.ask(Request::Claim { seat: None }),
            (None, Self::NewOpponent) => session.go(Destination::fresh()),
        }
    }
}
