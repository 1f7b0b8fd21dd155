//! A game's I/O, other than the terminal's: the link to its host, the coach, and the saved files.

use std::time::Duration;

use four_protocol::{HostId, Join, Reply, Request, State};
use tokio::time::{Instant, sleep_until};

use super::coach::Coach;
use super::level_advice::LevelAdvice;
use super::opponent_wait::{OpponentWait, move_to_opponent};
use super::recorder::Recorder;
use super::seat::{Seated, Venue};
use crate::backend::LocalHost;
use crate::invitation::Invitation;
use crate::link::{Address, Link, LinkEvent};
use crate::saved::{Activity, Identity, Saved};
use crate::session::{News, Next, Session, Tone};
use crate::table_view::Mode;
use crate::text::hosts;

/// How often the things are checked that no event reports, such as a twin of this host or a file to write again.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// The same while the host should be heard, so that its silence shows within a second.
const SHORT_CHECK_INTERVAL: Duration = Duration::from_millis(250);

pub struct GameIo<'a> {
    pub coach: Coach,
    /// To tell the player once.
    pub warnings: Vec<String>,
    saved: &'a Saved,
    link: Link,
    venue: Venue,
    host: HostId,
    recorder: Option<Recorder<'a>>,
    identity: Option<Identity>,
    /// What the player has been shown and the recorder has not. Saving comes after drawing.
    unrecorded: Vec<LinkEvent>,
    checked_at: Instant,
    is_check_due: bool,
    /// The join that the link would send now.
    rejoin: Join,
    opponent_wait: OpponentWait,
    level_advice: LevelAdvice,
}

pub enum Wake {
    Link(LinkEvent),
    Coach(Box<Reply>),
    /// Time has passed.
    Check,
}

impl<'a> GameIo<'a> {
    pub fn start(seated: Seated<'a>, saved: &'a Saved, known_addresses: Vec<Address>) -> (Self, Session) {
        let Seated { connection, route, join, state, venue, mut recorder, identity, instead_of } = seated;
        let host = connection.hello.host.clone();
        if let Some(recorder) = &mut recorder {
            recorder.keeper.joined(host.clone(), route.address().map(Address::to_string), &join);
        }
        let mode = match venue {
            Venue::Hosting(..) | Venue::Visiting => Mode::Network,
            Venue::Solo { .. } if join.partner.is_some() => Mode::Local,
            Venue::Solo { .. } => Mode::Computer,
        };
        let mut shown = state.clone();
        hide_answered_offer(&mut shown, recorder.as_ref());
        let mut session = Session::new(mode, join.clone(), shown);
        if let Venue::Solo { side: Some(side), .. } = venue
            && state.you != Some(side)
            && !session.view.has_play_to_lose()
        {
            session.ask(Request::NewRound { rev: state.rev, swap: true });
        }
        let mut io = Self {
            coach: Coach::new(),
            warnings: Vec::new(),
            saved,
            link: Link::keep(connection, route, session.join.clone()),
            venue,
            host,
            recorder,
            identity,
            unrecorded: vec![Reply::State(state).into()],
            checked_at: Instant::now(),
            is_check_due: false,
            opponent_wait: OpponentWait::new(&join, known_addresses, instead_of),
            rejoin: session.join.clone(),
            level_advice: LevelAdvice::default(),
        };
        let unannounced = io.own_host().and_then(LocalHost::announce_error).map(hosts::unannounced);
        io.warnings.extend(unannounced);
        (io, session)
    }

    /// Safe to cancel.
    pub async fn next(&mut self, session: &Session) -> Wake {
        let expects_host = session.is_asking() || session.state().clock.is_some_and(|clock| clock.running.is_some());
        let interval = if expects_host { SHORT_CHECK_INTERVAL } else { CHECK_INTERVAL };
        tokio::select! {
            biased;
            () = sleep_until(self.checked_at + interval) => {
                self.checked_at = Instant::now();
                self.is_check_due = true;
                Wake::Check
            }
            mut event = self.link.next() => {
                self.unrecorded.push(event.clone());
                if let LinkEvent::Reply(reply) = &mut event && let Reply::State(state) = &mut **reply {
                    hide_answered_offer(state, self.recorder.as_ref());
                }
                Wake::Link(event)
            }
            reply = self.coach.next() => Wake::Coach(Box::new(reply)),
        }
    }

    /// Sends the session's requests, and tells it what no message does.
    pub fn send(&self, session: &mut Session) {
        for request in session.take_requests() {
            self.link.send(request);
        }
        session.view.note_silence(self.link.heard.elapsed(), session.now);
    }

    fn own_host(&self) -> Option<&dyn LocalHost> {
        if let Venue::Hosting(host, _) = &self.venue { Some(&**host) } else { None }
    }

    /// How many others depend on this process, if it is their host.
    pub fn guests(&self) -> Option<usize> {
        self.own_host().map(LocalHost::guests)
    }

    pub fn twin_warning(&self) -> Option<String> {
        self.own_host()?.twin().map(hosts::twin)
    }

    /// The player's history is still being fetched or handed over.
    pub fn is_busy(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.keeper.is_busy())
    }

    pub fn invitation(&self, session: &Session) -> Option<Invitation> {
        let addresses = match &self.venue {
            Venue::Hosting(host, options) => Address::for_invitation(options.advertise.as_deref(), &host.addresses()),
            Venue::Visiting => Vec::from_iter(self.link.address().cloned()),
            Venue::Solo { .. } => return None,
        };
        Invitation::to_table(&addresses, &session.view)
    }

    /// Saves what is new, and takes up what the player has come with. Gives what follows for the player.
    pub fn catch_up(&mut self, session: &mut Session) -> Vec<Next> {
        self.record(session);
        self.keep_the_way_back(session);
        self.opponent_wait.update(session, &mut self.link, self.recorder.as_ref().map(|recorder| &recorder.keeper));
        let mut steps: Vec<Next> =
            self.warnings.drain(..).map(|text| Next::Say(News::new(Tone::Warning, text))).collect();
        if self.recorder.is_some() {
            steps.extend(self.level_advice.after_round(session, self.saved).map(Next::Say));
        }
        steps.push(session.offer_planned_terms());
        if self.guests().is_none_or(|guests| guests == 0) {
            steps.extend(move_to_opponent(session, self.saved).map(Next::Leave));
        }
        steps.retain(|step| *step != Next::Nothing);
        steps
    }

    fn record(&mut self, session: &mut Session) {
        let events = std::mem::take(&mut self.unrecorded);
        let activity = self.activity(session);
        let Some(recorder) = &mut self.recorder else { return };
        let mut requests = Vec::new();
        for event in &events {
            match event {
                LinkEvent::Reply(reply) => requests.extend(recorder.hear(reply)),
                LinkEvent::Lost(_) | LinkEvent::Ended(_) => recorder.left(self.link.heard),
                LinkEvent::Rejoined => {
                    recorder.keeper.joined(
                        self.host.clone(),
                        self.link.address().map(Address::to_string),
                        &self.rejoin,
                    );
                }
                LinkEvent::OpponentAt(_) => {}
            }
        }
        if std::mem::take(&mut self.is_check_due) {
            requests.extend(recorder.tick());
        }
        for request in requests {
            match request {
                // Paging through a history must not hold up the player's moves.
                Request::History { .. } | Request::AddRounds { .. } => self.link.send(request),
                _ => _ = session.ask(request),
            }
        }
        if !events.is_empty() {
            session.carried = recorder.keeper.offerable(session.state()).into_iter().next();
            recorder.keeper.introduce(&mut session.join);
        }
        recorder.remember(session, activity);
        self.warnings.extend(recorder.take_warnings());
    }

    fn keep_the_way_back(&mut self, session: &Session) {
        if session.is_connected() && self.rejoin != session.join {
            self.rejoin = session.join.clone();
            self.link.rejoin_with(session.join.clone());
        }
    }

    /// What Resume would do to come back here.
    fn activity(&self, session: &Session) -> Option<Activity> {
        let name = self.identity.as_ref()?.name().clone();
        let state = session.state();
        let opponent = state.seat(state.you?.other()).map(|seat| seat.name.clone());
        let host = self.host.clone();
        match &self.venue {
            Venue::Hosting(_, flags) => Some(Activity::Host { options: flags.clone(), host, name, opponent }),
            Venue::Visiting => Some(Activity::Join { address: self.link.address()?.to_string(), host, name, opponent }),
            Venue::Solo { .. } => None,
        }
    }
}

/// Two who hold the same copy have agreed, so the question must not flash by.
fn hide_answered_offer(state: &mut State, recorder: Option<&Recorder>) {
    if recorder.is_some_and(|recorder| recorder.keeper.answers_offer(state)) {
        state.offer = None;
    }
}

impl Drop for GameIo<'_> {
    fn drop(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            for event in &self.unrecorded {
                if let LinkEvent::Reply(reply) = event {
                    recorder.hear(reply);
                }
            }
            recorder.left(self.link.heard);
        }
    }
}
