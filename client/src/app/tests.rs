use std::time::Duration;

use four_protocol::{Discs, OfferKind, Reply, Request, State};

use super::fixtures::{game, offered_by_bob, reply, state};
use super::*;

/// A game on virtual time, whose host answers every ping.
struct Desk {
    game: Game,
    now: Duration,
    sent: Vec<Request>,
}

impl Desk {
    fn new(mode: Mode, state: State) -> Self {
        Self { game: game(mode, state), now: Duration::from_secs(5), sent: Vec::new() }
    }

    fn after(&mut self, milliseconds: u64) -> &mut Self {
        self.now += Duration::from_millis(milliseconds);
        self.game.tick(self.now);
        self.collect()
    }

    fn press(&mut self, key: Key) -> &mut Self {
        assert!(self.game.input(Input::Key(key), self.now).is_continue());
        self.collect()
    }

    fn hear(&mut self, state: State) -> &mut Self {
        self.game.hear(reply(Reply::State(state)), self.now);
        self
    }

    fn collect(&mut self) -> &mut Self {
        for request in self.game.session.take_requests() {
            match request {
                Request::Ping => self.game.hear(reply(Reply::Pong), self.now),
                request => self.sent.push(request),
            }
        }
        self
    }

    fn hold(&mut self, key: char) -> &mut Self {
        (0..20).fold(self, |desk, _| desk.press(Key::Char(key)).after(30))
    }

    fn drops(&self) -> Vec<(u64, u8)> {
        let drop = |request: &Request| {
            if let Request::Drop { rev, column } = request { Some((*rev, column.number())) } else { None }
        };
        self.sent.iter().filter_map(drop).collect()
    }
}

const SIX: Key = Key::Char('6');
const YES: Key = Key::Char('y');
const UNDO: OfferKind = OfferKind::Undo { discs: Discs::ONE };

#[test]
fn a_key_out_of_turn_or_while_reconnecting_is_never_a_later_drop() {
    let mut desk = Desk::new(Mode::Network, state("4"));
    desk.press(SIX).after(300).press(SIX).hear(state("44")).after(1000);
    desk.game.hear(LinkEvent::Lost("Cut.".into()), desk.now);
    desk.press(SIX).hear(state("44")).after(1000);
    assert_eq!(desk.drops(), []);
    assert_eq!(desk.press(SIX).drops(), [(2, 6)]);
}

#[test]
fn a_held_key_drops_once_however_fast_the_reply_comes() {
    for (mode, next) in [(Mode::Network, "64"), (Mode::Computer, "64"), (Mode::Local, "6")] {
        let mut desk = Desk::new(mode, state(""));
        desk.press(SIX).hear(state(next)).after(500).hold('6').after(1000);
        assert_eq!(desk.drops(), [(0, 6)], "{mode:?}");
    }
    let mut desk = Desk::new(Mode::Network, state("4"));
    assert_eq!(desk.hold('6').hear(state("44")).hold('6').after(1000).drops(), []);
}

#[test]
fn the_key_that_opened_the_game_drops_only_when_it_is_pressed_again() {
    for first_repeat in [0, 30, 150, 500] {
        let mut desk = Desk { now: Duration::ZERO, ..Desk::new(Mode::Local, state("")) };
        desk.game.opened_by(Some(SIX));
        assert_eq!(desk.after(first_repeat).hold('6').after(1000).drops(), [], "{first_repeat} ms");
    }
    let mut desk = Desk { now: Duration::ZERO, ..Desk::new(Mode::Local, state("")) };
    desk.game.opened_by(Some(SIX));
    assert_eq!(desk.after(300).press(SIX).after(100).drops(), [(0, 6)]);
}

#[test]
fn a_watcher_who_took_a_free_seat_refuses_offers_like_any_player() {
    let mut watching = state("");
    (watching.you, watching.players[0]) = (None, None);
    let mut desk = Desk::new(Mode::Network, watching);
    desk.press(Key::Char('s')).hear(state("")).hear(offered_by_bob(state(""), 1, OfferKind::NewRound { swap: true }));
    desk.press(Key::Char('n')).hear(state(""));
    assert_eq!(desk.game.notice.unwrap().text, "You said no.");
}

#[test]
fn the_same_key_pressed_again_still_drops() {
    let mut desk = Desk::new(Mode::Local, state(""));
    desk.press(SIX)
        .hear(state("6"))
        .after(400)
        .press(SIX)
        .after(100)
        .hear(state("66"))
        .after(300)
        .press(SIX)
        .press(Key::Left);
    assert_eq!(desk.drops(), [(0, 6), (1, 6), (2, 6)]);
}

#[test]
fn enter_never_agrees_and_a_late_y_misses_the_offer_that_replaced_another() {
    let agreed = |desk: &Desk| {
        desk.sent.iter().filter(|request| matches!(request, Request::Answer { .. })).cloned().collect::<Vec<_>>()
    };
    let mut desk = Desk::new(Mode::Network, state("44"));
    desk.hear(offered_by_bob(state("44"), 1, UNDO)).press(Key::Enter).press(Key::Char(' ')).after(2000);
    desk.hear(state("44"))
        .after(50)
        .hear(offered_by_bob(state("44"), 2, OfferKind::NewRound { swap: true }))
        .after(100)
        .press(YES);
    assert_eq!(agreed(&desk), []);
    assert_eq!(agreed(desk.after(900).press(YES)), [Request::Answer { offer: 2, accept: true }]);
}

#[test]
fn going_back_to_my_move_takes_as_many_discs_as_it_needs() {
    for (mode, key, moves, discs) in [
        (Mode::Network, 'U', "44", 2),
        (Mode::Network, 'U', "443", 1),
        (Mode::Network, 'u', "44", 1),
        (Mode::Computer, 'u', "44", 2),
    ] {
        let mut desk = Desk::new(mode, state(moves));
        assert_eq!(
            desk.press(Key::Char(key)).sent,
            [Request::Undo { rev: moves.len() as u64, discs: Discs::new(discs).unwrap() }]
        );
    }
}

#[test]
fn a_disc_falls_without_holding_up_the_next_move_and_then_all_is_still() {
    let mut desk = Desk::new(Mode::Network, state("1"));
    desk.hear(state("14"));
    let row = |desk: &mut Desk| desk.game.motion.and_then(|motion| motion.falling()).map(|cell| cell.row.number());
    assert_eq!(row(&mut desk), Some(6));
    assert_eq!(desk.press(SIX).drops(), [(2, 6)]);
    assert_eq!(row(desk.after(180)), Some(4));
    assert_eq!(desk.after(100).game.next_tick(), None);
    desk.game.animation = false;
    assert_eq!(desk.hear(state("146")).game.next_tick(), None);
}
