//! Knows the truth about every copy of every game, and holds against it all that a host saves, shows and answers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::time::Duration;

use four_protocol::{
    ErrorCode, EventKind, Name, OfferKind, PersonId, Player, Reason, Request, ResultId, State, Step, Trail, Watching,
};
use four_server::internals::{ConnId, Device, Finish, Game, Lock, Save, Score};

use crate::host::{Disk, Host};
use crate::judge::{check_can, crosses, judge, offer_to_reader, open_offer};
use crate::play::{Action, Outcome, Play};
use crate::world::{Link, SECOND};

/// With the people of its game, by chair.
type Ending = (Outcome, [Option<usize>; 2]);
type Links = BTreeMap<ConnId, Link>;

#[derive(Default)]
pub struct Referee {
    pub people_by_id: HashMap<PersonId, usize>,
    pub people_by_device: HashMap<Device, usize>,
    /// Every way in which each round has ended on some disk.
    pub endings: HashMap<ResultId, Vec<Ending>>,
    pub exercised: BTreeSet<String>,
    /// The game after each step that has reached some disk. No two copies share a step, unless they share all before.
    plays: HashMap<Step, Rc<Play>>,
    /// By host and table.
    turns: HashMap<(usize, Name), Turn>,
}

/// The game that a save holds.
pub struct Verdict(Rc<Play>);

/// What the player on turn may be charged for.
#[derive(Default)]
struct Turn {
    left_at_start: Duration,
    /// For how long they could have moved.
    able: Duration,
    was_able: bool,
    faults: u32,
}

fn name_of(value: serde_json::Value) -> String {
    value.get("kind").unwrap_or(&value).as_str().unwrap().into()
}

pub fn is_ending(outcome: &Outcome, finish: &Finish) -> bool {
    (outcome.id, outcome.finishes, outcome.winner, outcome.reason, &outcome.moves, Some(outcome.step))
        == (finish.id, finish.finishes, finish.winner, finish.reason, &finish.moves, finish.step)
}

impl Referee {
    pub fn play(&self, trail: &Trail) -> Rc<Play> {
        trail.last().map_or_else(Rc::default, |step| self.plays.get(&step).expect("shown before it was saved").clone())
    }

    pub fn note(&mut self, what: &str) {
        if !self.exercised.contains(what) {
            self.exercised.insert(what.into());
        }
    }

    pub fn asked(&mut self, link: &mut Link) {
        link.refusal = None;
        link.was_allowed = link.state.as_ref().is_none_or(|state| is_allowed(link, state));
    }

    pub fn refused(&mut self, link: &mut Link, code: ErrorCode) {
        self.note(&name_of(serde_json::json!(code)));
        link.refusal = Some(code);
        let (Some(state), Some(asked)) = (&link.state, &link.asking) else { return };
        assert!(code != ErrorCode::BadMessage, "the host could not take {asked:?}");
        if let Some(judgement) = judge(state, &asked.request).filter(|_| !link.is_replaced) {
            let is_passing = matches!(code, ErrorCode::TooSoon | ErrorCode::StorageFailed);
            assert_eq!(judgement, if is_passing { Ok(()) } else { Err(code) }, "{asked:?}");
        }
    }

    pub fn answered(&mut self, link: &Link) {
        assert!(link.was_allowed || link.refusal.is_some(), "the host took {:?}", link.asking);
    }

    /// To be called before the state is passed on.
    pub fn check_state(&mut self, disk: &Disk, links: &mut Links, conn: ConnId, state: &State) {
        let Some(host) = links.get(&conn).map(|link| link.host) else { return };
        settle_copies(links, host, state);
        let link = links.get_mut(&conn).unwrap();
        link.was_allowed |= is_allowed(link, state);
        let before = link.state.replace(state.clone());
        if state.offer.as_ref() == open_offer(state) {
            link.offer.clone_from(&state.offer);
        }
        if state.players == [None, None] {
            return assert!(state.you.is_none() && state.trail.is_empty());
        }
        let saved = disk.at_table(&state.table).map(|game| (game.rev, &game.trail));
        assert_eq!(saved, Some((state.rev, &state.trail)), "shown before it was saved");
        let play = self.play(&state.trail);
        play.assert_is_shown_by(state);
        let wins = Player::all().map(|side| state.seat(side).map_or(0, |seat| seat.wins));
        assert!(wins.chain([state.draws]).eq(play.whole_score()), "rule 2: the cards are wrong");
        self.check_events(before.as_ref().filter(|before| before.table == state.table), state, &play);

        let Some(you) = state.you else {
            let has_secrets = state.pass.is_some() || state.players.iter().flatten().any(|seat| seat.id.is_some());
            assert!(!has_secrets && state.watching.is_some_and(|why| why != Watching::NobodyPlays));
            return;
        };
        check_can(state);
        let owner = play.people[play.chair(you)];
        assert!(!play.is_played() || owner.is_none_or(|owner| owner == link.person), "rule 5: another's seat");
        link.copies.retain(|&game, &mut step| game != state.game || !play.has_been_through(step));
        if link.copies.contains_key(&state.game) {
            let is_running = state.clock.is_some_and(|clock| clock.running.is_some());
            let takes_no_disc = state.behind || state.status == four_protocol::Status::Waiting;
            assert!(takes_no_disc && !is_running, "rule 4: the table is open for play on an old copy");
        }
    }

    fn check_events(&mut self, before: Option<&State>, state: &State, play: &Play) {
        assert!(state.events.windows(2).all(|pair| pair[0].seq + 1 == pair[1].seq));
        let Some(before) = before.filter(|before| before.you.is_some() && state.you.is_some()) else { return };
        let seen = before.events.last().map_or(0, |event| event.seq);
        let news: Vec<&EventKind> =
            state.events.iter().filter(|event| event.seq > seen).map(|event| &event.kind).collect();
        if before.trail != state.trail {
            let tells_it =
                |kind: &&EventKind| matches!(kind, EventKind::Continued { .. }) || Some(*kind) == play.news.as_ref();
            assert!(news.iter().any(tells_it), "{:?} was not told", play.news);
        }
        for kind in news.into_iter().filter(|kind| !matches!(kind, EventKind::Dropped { .. })) {
            self.note(&name_of(serde_json::json!(kind)));
        }
    }

    /// Finds what the people at the table have asked for that makes this save.
    pub fn judge_save(&mut self, host: usize, disk: &Disk, links: &Links, save: &Save) -> Verdict {
        let game = &save.games[0];
        let Some(before) = disk.at_table(&game.table) else { return Verdict(self.play(&game.trail)) };
        let seated: Vec<(&Link, &State)> =
            links.values().filter_map(|link| Some((link, link.seat_at(host, &game.table)?))).collect();
        let is_carried = game.rev != before.rev && game.trail.last().is_none_or(|step| self.plays.contains_key(&step));
        if is_carried {
            self.check_carry(before, save, &seated);
            return Verdict(self.play(&game.trail));
        }
        let old = self.play(&before.trail);
        let Some(step) = game.trail.last().filter(|_| game.trail != before.trail) else {
            self.check_charge(host, before, game, &old);
            return Verdict(old);
        };
        let is_behind = seated.iter().any(|(link, state)| !link.is_closed_at_host && state.behind);
        assert!(!is_behind || !before.is_full(), "rule 4: an old copy was played on");
        let new_id = game.round.result.as_ref().map_or(ResultId(0), |result| result.id);
        let flag = old.is_on_the_clock().then(|| Action::Forfeit(old.on_turn(), Reason::Time));
        let actions = seated.iter().filter_map(|&(link, state)| action_asked_for(link, state)).chain(flag);
        let is_saved = |play: &Play| {
            let is_same_result = match (&play.result, &game.round.result) {
                (Some(outcome), Some(finish)) => is_ending(outcome, finish),
                (outcome, finish) => outcome.is_none() && finish.is_none(),
            };
            let saved = (game.round.number, game.round.board.moves(), game.terms());
            is_same_result && (play.round(), &play.moves, play.terms) == saved
        };
        let mut plays = actions.filter_map(|action| old.after(&action, step, new_id));
        let play = plays.find(is_saved).expect("rule 5: the game changed in a way that its players did not ask for");
        self.check_charge(host, before, game, &old);
        Verdict(play.into())
    }

    fn check_carry(&mut self, before: &Game, save: &Save, seated: &[(&Link, &State)]) {
        let game = &save.games[0];
        let (old, new) = (self.play(&before.trail), self.play(&game.trail));
        if old.is_played() && !old.leads_to(&new) {
            self.note("both_kept");
            assert!(save.games[1..].iter().any(|kept| kept.trail == before.trail), "rule 5: a game was overwritten");
        }
        let open = seated.iter().find_map(|(_, state)| open_offer(state));
        // An owner may put their own copy on their own disk before the opponent has come.
        let is_owners = seated.iter().any(|(link, _)| link.is_owners);
        for (seat, _) in before.holders().filter(|(_, holder)| !is_owners || holder.lock != Lock::Pass) {
            let side = before.round.side(seat);
            let offered = open.and_then(|open| match &open.kind {
                OfferKind::Continue { game, .. } => Some((open, self.play(&game.trail))),
                _ => None,
            });
            // The copies that this player has put forward or said yes to, and the table's own.
            let mut agreed = vec![old.clone()];
            agreed.extend(offered.iter().filter(|(open, _)| open.by == side).map(|(_, play)| play.clone()));
            for (link, _) in seated.iter().filter(|(_, state)| state.you == Some(side)) {
                match (link.asking.as_ref().map(|asked| &asked.request), &offered) {
                    (Some(Request::Continue { game, .. }), _) => agreed.push(self.play(&game.trail)),
                    (Some(&Request::Answer { offer, accept: true }), Some((open, play))) if open.id == offer => {
                        agreed.push(play.clone());
                    }
                    _ => {}
                }
            }
            let opponent = new.chair(game.round.side(!seat));
            assert!(agreed.iter().any(|play| play.leads_alone_to(&new, opponent)), "rule 5: a copy was not agreed to");
        }
    }

    /// `old` is the play of `before`, and `game` is the same or one change later.
    fn check_charge(&mut self, host: usize, before: &Game, game: &Game, old: &Play) {
        let (Some(clock), Some(old_clock)) = (game.clock, before.clock) else { return };
        if game.round.number != before.round.number || clock.control != old_clock.control {
            return assert_eq!(clock.left.0, [SECOND * clock.control.seconds(); 2], "a round starts with full clocks");
        }
        let (mover, discs) = (before.round.on_turn(), game.round.discs());
        if discs < before.round.discs() || !old.is_on_the_clock() {
            return;
        }
        assert_eq!(clock.left[!mover], old_clock.left[!mover], "the player who waits was charged");
        let unwatched = Turn { left_at_start: old_clock.left[mover], ..Turn::default() };
        let turn = self.turns.get(&(host, game.table.clone())).unwrap_or(&unwatched);
        let increment = SECOND * if discs > before.round.discs() { clock.control.increment() } else { 0 };
        let charged = (turn.left_at_start + increment).checked_sub(clock.left[mover]).expect("time from nowhere");
        assert!(charged <= turn.able + SECOND * turn.faults, "a fault cost more than a second");
        let is_flagged = game.round.result.as_ref().is_some_and(|result| result.reason == Reason::Time);
        assert!(!is_flagged || clock.left[mover].is_zero(), "a flag fell too soon");
        if turn.faults > 0 && !charged.is_zero() {
            self.note("charged_after_a_stall");
        }
    }

    pub fn pass_time(&mut self, hosts: &[Host], links: &Links, now: Duration, length: Duration) {
        for (index, host) in hosts.iter().enumerate().filter(|(_, host)| host.lobby.is_some()) {
            for game in host.disk.games.values() {
                let (Some(clock), mover) = (game.clock, game.round.on_turn()) else { continue };
                let can_move = |link: &Link| {
                    let is_on_turn = |state: &State| state.you == Some(game.round.side(mover));
                    link.is_flowing(now) && link.seat_at(index, &game.table).is_some_and(is_on_turn)
                };
                let is_able = host.is_awake(now) && links.values().any(can_move);
                let start = || Turn { left_at_start: clock.left[mover], was_able: true, ..Turn::default() };
                let turn = self.turns.entry((index, game.table.clone())).or_insert_with(start);
                turn.able += if is_able { length } else { Duration::ZERO };
                turn.faults += u32::from(turn.was_able && !is_able);
                turn.was_able = is_able;
            }
        }
    }

    pub fn forget_clocks(&mut self, host: usize) {
        self.turns.retain(|(at, _), _| *at != host);
    }

    pub fn write(&mut self, host: usize, disk: &mut Disk, save: &Save, Verdict(mut play): Verdict) {
        let game = &save.games[0];
        let before = disk.at_table(&game.table).cloned();
        if before.as_ref().is_none_or(|before| before.rev != game.rev) {
            self.turns.remove(&(host, game.table.clone()));
        }
        let was_played = before.as_ref().is_some_and(Game::is_played);
        let is_new_step = game.trail.last().is_some_and(|step| !self.plays.contains_key(&step));
        for (seat, holder) in game.holders() {
            let chair = play.chair(game.round.side(seat));
            let by_device = holder.devices().iter().map(|device| self.people_by_device[device]);
            for person in by_device.chain(self.people_by_id.get(&holder.person).copied()) {
                if play.people[chair].is_none() || !play.is_played() || (is_new_step && !was_played) {
                    Rc::make_mut(&mut play).people[chair] = Some(person);
                }
                assert_eq!(play.people[chair], Some(person), "rule 5: a seat has gone to someone else");
            }
        }
        if let Some(outcome) =
            play.result.as_ref().filter(|outcome| is_new_step && Some(outcome.step) == game.trail.last())
        {
            let endings = self.endings.entry(outcome.id).or_default();
            assert_eq!(endings.is_empty(), outcome.finishes == 1, "rule 1: two rounds have one id");
            endings.push((outcome.clone(), play.people));
            self.note(&name_of(serde_json::json!(outcome.reason)));
            if outcome.finishes > 1 {
                self.note("result_replaced");
            }
        }
        self.plays.extend(game.trail.last().map(|step| (step, play.clone())));

        let held: Vec<(u64, Finish)> =
            before.iter().flat_map(|game| disk.results(game)).map(|(number, end)| (number, end.clone())).collect();
        disk.write(save);
        for (number, old) in held {
            let was_replaced = play.outcome(number).is_some_and(|new| new.id == old.id && new.finishes > old.finishes);
            let is_kept = save.games.iter().flat_map(|game| disk.results(game)).any(|(_, end)| end.id == old.id);
            assert!(is_kept || was_replaced, "rule 1: the host has dropped round {number}");
        }
        save.games.iter().for_each(|game| self.check_export(disk, game));
    }

    /// A result may be one that an undo at another host has replaced, until someone brings the later one.
    fn check_export(&self, disk: &Disk, game: &Game) {
        let play = self.play(&game.trail);
        for (number, finish) in disk.results(game) {
            let is_of_game = play.outcome(number).is_some_and(|outcome| outcome.id == finish.id);
            let is_real = || self.endings[&finish.id].iter().any(|(outcome, _)| is_ending(outcome, finish));
            assert!(is_of_game && is_real(), "rule 2: the export has a round {number} that was not played so");
        }
        let stored = disk.past_rounds(game).fold(Score::default(), |sum, round| sum + round.score());
        let fits = stored == game.stored && game.earlier.without(stored).is_some();
        assert!(
            fits && disk.past_rounds(game).all(|round| round.number < game.round.number),
            "rule 2: the export's sums"
        );
        assert_eq!(disk.games.values().filter(|other| other.table == game.table).count(), 1);
    }
}

fn is_allowed(link: &Link, state: &State) -> bool {
    link.asking.as_ref().and_then(|asked| judge(state, &asked.request)).is_none_or(|judgement| judgement.is_ok())
}

fn action_asked_for(link: &Link, state: &State) -> Option<Action> {
    let request = &link.asking.as_ref()?.request;
    judge(state, request)?.ok()?;
    match *request {
        Request::Drop { column, .. } => Some(Action::Drop(column)),
        Request::Resign { .. } => Some(Action::Forfeit(state.you?, Reason::Resigned)),
        Request::Match { terms, .. } if state.players.contains(&None) => Some(Action::Agreed(OfferKind::Match(terms))),
        Request::Answer { accept: true, .. } => Some(Action::Agreed(offer_to_reader(state)?.kind.clone())),
        _ if crosses(state, request) => Some(Action::Agreed(offer_to_reader(state)?.kind.clone())),
        _ => None,
    }
}

/// A player's own copy no longer counts once its offer is turned down, or once they say yes to another.
fn settle_copies(links: &mut Links, host: usize, state: &State) {
    let answer = links.values().find_map(|link| {
        link.seat_at(host, &state.table)?;
        let Request::Answer { offer, accept } = link.asking.as_ref()?.request else { return None };
        let open =
            link.offer.as_ref().filter(|open| open.id == offer && matches!(open.kind, OfferKind::Continue { .. }))?;
        // A yes and a withdrawal may both be on their way, and only a yes changes the board.
        let has_acted = accept == (link.state.as_ref()?.rev != state.rev);
        (open_offer(state) != Some(open) && has_acted).then_some((open.by, accept))
    });
    let Some((asker, accept)) = answer else { return };
    for link in links.values_mut() {
        if link.seat_at(host, &state.table).is_some_and(|seen| accept != (seen.you == Some(asker))) {
            link.copies.remove(&state.game);
        }
    }
}
