//! Rule 3: two people go home, and then try to get back to their game.

use four_client::internals::KeptGame;
use four_protocol::{Destination, OfferKind, Player, State, Watching};
use four_server::internals::{Device, Game, Holder, Seat};

use crate::judge::{offer_to_reader, open_offer};
use crate::play::Play;
use crate::world::{PEOPLE, SECOND, SERVER, World};

fn know_each_other([one, two]: &[KeptGame; 2]) -> bool {
    let recognises = |copy: &KeptGame, other: &KeptGame| other.pass().is_some_and(|pass| copy.passes().contains(&pass));
    one.id() == two.id() && (recognises(one, two) || recognises(two, one))
}

impl World {
    pub fn check_that_two_can_meet(&mut self) {
        for person in 0..PEOPLE {
            self.quit(person);
            self.people[person].devices.iter_mut().for_each(|device| device.is_disk_full = false);
        }
        self.heal();
        let one = self.random.usize(..PEOPLE);
        let mut others = (1..PEOPLE).map(|offset| (one + offset) % PEOPLE);
        let resuming =
            others.find_map(|two| Some(([one, two], [self.first_row(one, two)?, self.first_row(two, one)?])));
        match resuming {
            // Two devices that have never met share no pass, so one of them must invite the other.
            Some((pair, rows)) if know_each_other(&rows) && self.random.u8(..3) > 0 => self.both_resume(pair, rows),
            _ => self.both_join([one, (one + 1) % PEOPLE]),
        }
    }

    /// Of the home screen's rows, the first that is a game with `opponent`.
    fn first_row(&self, person: usize, opponent: usize) -> Option<KeptGame> {
        let is_theirs = |copy: &&KeptGame| self.referee.play(copy.trail()).people.contains(&Some(opponent));
        self.people[person].memory().games().into_iter().find(is_theirs).cloned()
    }

    /// What the first sees, if the two are at one table where they can play.
    fn together(&self, pair: [usize; 2]) -> Option<&State> {
        let [Some(one), Some(two)] = pair.map(|person| self.people[person].state()) else { return None };
        let is_one_table = (one.run, &one.table) == (two.run, &two.table);
        (is_one_table && one.you.is_some() && two.you.is_some() && !one.behind).then_some(one)
    }

    fn both_resume(&mut self, pair: [usize; 2], rows: [KeptGame; 2]) {
        self.trace(|| format!("{pair:?} try Resume"));
        if self.random.bool() && self.hosts[SERVER].lobby.is_some() {
            self.stop_host(SERVER, false);
        }
        self.resume(pair[0], &rows[0]);
        let delay = SECOND * self.random.u32(..3);
        if !delay.is_zero() {
            self.wait(delay);
        }
        self.resume(pair[1], &rows[1]);
        self.wait(2 * SECOND);

        // Theirs, and any that was left on offer from another device.
        let mut copies = Vec::from(rows.each_ref().map(|row| self.referee.play(row.trail())));
        for person in pair.into_iter().cycle().take(6) {
            if let Some(OfferKind::Continue { game, .. }) =
                self.people[person].state().and_then(offer_to_reader).map(|offer| &offer.kind)
            {
                let own = self.people[person].memory().game(game.id).map(|copy| self.referee.play(copy.trail()));
                let theirs = self.referee.play(&game.trail);
                let is_no_news = own.is_some_and(|own| own.leads_alone_to(&theirs, theirs.chair(game.side)));
                assert!(!is_no_news, "rule 3: person {person} is asked about a game that both hold");
                copies.push(theirs);
            }
            // A host that has the game may know one of them only on another device.
            let must_claim = |state: &State| state.watching == Some(Watching::MayHaveSeat);
            if !self.take_first_choice(person, must_claim) {
                return;
            }
            self.wait(SECOND / 2);
        }
        let state = self.together(pair).expect("rule 3: Resume did not bring the two together");
        let here = self.referee.play(&state.trail);
        let is_latest = |copy: &Play| !copies.iter().any(|other| copy.leads_to(other) && !other.leads_to(copy));
        assert!(
            copies.iter().any(|copy| is_latest(copy) && copy.leads_to(&here)),
            "rule 3: this is not their latest game"
        );
        let host = self.people[pair[0]].program.as_ref().unwrap().host;
        self.referee.note(if self.hosts[host].id() == rows[0].place.host {
            "resumed"
        } else {
            "resumed_at_a_new_host"
        });
    }

    /// Says yes to what they are asked, or else takes the first suggestion if they are `unhappy`. False if they cannot
    /// tell which of two namesakes a claim is about.
    fn take_first_choice(&mut self, person: usize, unhappy: impl Fn(&State) -> bool) -> bool {
        let Some(state) = self.people[person].state() else { return true };
        if state.offer.is_some() && state.asker.as_ref().is_some_and(|asker| !asker.you) {
            return self.answer(person, true);
        }
        let is_claiming = state.offer.is_some() && open_offer(state).is_none();
        if let Some(first) = state.suggestions.first().filter(|_| !is_claiming && unhappy(state)) {
            self.ask(person, first.request.clone());
        }
        true
    }

    fn both_join(&mut self, pair: [usize; 2]) {
        let host = if self.random.bool() { SERVER } else { self.people[pair[0]].own_host() };
        self.trace(|| format!("{pair:?} try to meet at host {host}"));
        if host == SERVER && self.hosts[host].lobby.is_none() {
            self.start_host(host, None);
        }
        let devices = pair.map(|person| Device::of(&self.secret(person, host)));
        let is_theirs = |game: &&Game| {
            let people = self.referee.play(&game.trail).people;
            game.is_played() && pair.iter().all(|&person| people.contains(&Some(person)))
        };
        let games: Vec<&Game> = self.hosts[host].disk.games.values().filter(is_theirs).collect();
        let seats_in = |game: &Game| devices.iter().filter(|&&device| game.seat_of(device).is_some()).count();
        let latest = games.iter().filter(|game| seats_in(game) == 2).max_by_key(|game| game.last_played);
        let latest = latest.map(|game| game.table.clone());
        let is_known_by = |person: usize, holder: &Holder| {
            holder.person == self.people[person].memory().id() || holder.name.is_same_as(&self.people[person].name)
        };
        // A new device under a new name is a stranger.
        let is_recognisable = |(_, holder): (Seat, &Holder)| {
            holder.devices().iter().any(|device| devices.contains(device))
                || self.referee.people_by_id.get(&holder.person).is_some_and(|&person| is_known_by(person, holder))
        };
        let needs_a_claim =
            latest.is_none() && games.iter().any(|game| seats_in(game) == 1 && game.holders().all(is_recognisable));
        let has_their_name = |game: &&Game| {
            game.is_played() && game.holders().any(|(_, holder)| pair.iter().any(|&person| is_known_by(person, holder)))
        };
        if latest.is_none() && !needs_a_claim && self.hosts[host].disk.games.values().any(|game| has_their_name(&game))
        {
            // They have no game here to get to, and their first choice may be another.
            return;
        }

        for person in pair {
            self.join(person, host, Destination::default());
            self.wait(SECOND);
        }
        for person in pair.into_iter().cycle().take(12) {
            let is_apart = self.together(pair).is_none();
            if !self.take_first_choice(person, |_| is_apart) {
                return;
            }
            self.wait(SECOND);
        }
        let state = self.together(pair).expect("rule 3: their first choices did not bring the two together");
        let is_played = self.referee.play(&state.trail).is_played();
        assert!(Player::all().all(|side| state.seat(side).is_some_and(|seat| seat.online)));
        if let Some(latest) = latest {
            assert!(is_played, "rule 3: they have a game at {latest}, and were given a new one");
            self.referee.note("met_at_their_game");
        } else if needs_a_claim && is_played {
            self.referee.note("met_on_a_new_device");
        }
    }
}
