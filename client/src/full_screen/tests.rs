use std::time::Duration;

use four_engine::Question;
use four_protocol::{
    Column, Computer, Discs, Event, EventKind, Level, OfferKind, Player, Reply, Request, RequestKind, State, TriedMove,
};

use super::{Answer, Cover, Dialog, FreshKeys, GameScreen, Input, Key, Overlay, Row, Spot};
use crate::fixtures::{clock, game, lesson, offered_by_bob, state, won};
use crate::link::LinkEvent;
use crate::table_view::Mode;

/// A game on virtual time, whose host is done with every request at once.
struct Desk {
    game: GameScreen,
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
        assert_eq!(self.game.input(Input::Key(key), self.now), None);
        self.collect()
    }

    fn hear(&mut self, mut state: State) -> &mut Self {
        if self.game.session.view.mode == Mode::Local {
            state.you = state.turn;
        }
        self.game.hear(Reply::State(state).into(), self.now);
        self
    }

    fn collect(&mut self) -> &mut Self {
        for envelope in self.game.session.take_requests() {
            self.sent.push(envelope.request);
            if let Some(id) = envelope.id {
                self.game.hear(Reply::Done { id }.into(), self.now);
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
    desk.press(SIX).hear(state("44")).after(2000);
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
fn without_its_event_nobody_is_blamed_for_an_offer_that_went() {
    let mut desk = Desk::new(Mode::Network, state(""));
    let mut later = state("");
    later.events.push(Event { seq: 20, kind: EventKind::Watchers { count: 0, before: 1 }, who: None, whom: None });
    desk.hear(offered_by_bob(state(""), 1, OfferKind::NewRound { swap: true })).hear(later);
    assert_eq!(desk.game.notice.unwrap().text, "The offer is no longer open.");
}

#[test]
fn a_held_key_drops_once_after_any_usual_delay_and_while_the_mouse_moves() {
    for delay in [200, 660, 1000] {
        let mut desk = Desk::new(Mode::Local, state(""));
        desk.press(SIX).hear(state("6")).after(delay).press(SIX);
        desk.game.input(Input::Hover(Spot::Column(Column::FIRST)), desk.now);
        assert_eq!(desk.after(30).hold('6').after(2000).drops(), [(0, 6)], "{delay} ms");
        assert_eq!(desk.press(SIX).drops(), [(0, 6), (1, 6)]);
    }
}

#[test]
fn outside_a_game_a_held_key_counts_once_and_a_second_press_twice() {
    let counted = |times: &[u64]| {
        let mut keys = FreshKeys::after(None);
        for &at in times {
            keys.sift(Some(Input::Key(SIX)), Duration::from_millis(at));
        }
        if let Some(due) = keys.due() {
            keys.sift(None, due);
        }
        std::iter::from_fn(|| keys.take()).count()
    };
    assert_eq!([counted(&[0, 500, 530, 560, 590]), counted(&[0, 500]), counted(&[0, 0])], [1, 2, 2]);
}

#[test]
fn no_key_is_ignored_in_silence_and_caps_lock_changes_nothing() {
    for key in [Key::Char('\''), Key::Char('8'), Key::F(5), Key::Null, Key::Up] {
        let mut desk = Desk::new(Mode::Network, state("44"));
        assert!(desk.press(key).game.notice.as_ref().unwrap().text.contains("1 to 7 drop"), "{key:?}");
    }
    let mut desk = Desk::new(Mode::Network, state("44"));
    assert_eq!(desk.press(Key::Char('X')).press(Key::Char('Y')).sent, [Request::Resign { rev: 2, round: Some(1) }]);
    assert!(desk.hear(won()).game.input(Input::Key(Key::Char('Q')), Duration::ZERO).is_some());
}

#[test]
fn the_opponent_is_shown_the_aim_a_few_times_a_second_and_never_against_the_setting() {
    let aims = |shares: bool| {
        let mut seated = state("");
        seated.can = vec![RequestKind::Point];
        let mut desk = Desk::new(Mode::Network, seated);
        if shares {
            desk.game.share_aim();
        }
        for _ in 0..3 {
            desk.press(Key::Left).after(20);
        }
        desk.after(200).sent.clone()
    };
    assert_eq!(aims(true), [3, 1].map(|column| Request::Point { column: Column::new(column) }));
    assert_eq!(aims(false), []);
}

#[test]
fn a_running_clock_is_redrawn_when_its_figure_changes_and_stands_while_the_link_is_down() {
    let mut clock = clock(60, 0);
    clock.left_ms[0] = 30_400;
    clock.running = Some(Player::ONE);
    let mut timed = state("44");
    timed.clock = Some(clock);
    let mut desk = Desk::new(Mode::Network, state("44"));
    assert_eq!(desk.hear(timed).game.next_tick(), Some(Duration::from_millis(5400)));
    assert_eq!(desk.after(400).game.next_tick(), Some(Duration::from_millis(6400)));
    desk.game.hear(LinkEvent::Lost("Cut.".into()), desk.now);
    assert_eq!(desk.game.next_tick(), None);
}

#[test]
fn a_review_opens_on_the_key_move_and_a_try_takes_its_place_without_touching_the_table() {
    let mut desk = Desk::new(Mode::Network, won());
    let review = desk.press(Key::Char('v')).game.review().unwrap();
    review.study.hear(&Reply::Lesson(lesson()));
    assert!(review.study.is_asking() && review.study.board().moves().len() == 5);
    desk.press(Key::Enter).after(1000).press(Key::Enter);
    assert_eq!(desk.after(1000).game.review().unwrap().line_shown, Some(1));

    let review = desk.press(Key::Char('1')).game.review().unwrap();
    let Some(Question::Try(board)) = review.study.question() else { panic!("the coach is not asked") };
    let tried = TriedMove { moves: board.moves().clone(), answer: Column::new(4), ..TriedMove::default() };
    review.study.hear(&Reply::Tried(tried));
    assert_eq!(review.study.board().moves().to_string(), "1212114");
    assert!(desk.press(Key::Char('u')).game.review().unwrap().study.attempt.is_none());
    assert_eq!(desk.sent, []);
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
        let mut state = state(moves);
        state.players[1].as_mut().unwrap().computer = (mode == Mode::Computer).then(|| Computer::new(Level::AUTO));
        let mut desk = Desk::new(mode, state);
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

#[test]
fn enter_in_a_menu_never_hits_the_row_that_took_the_selected_ones_place() {
    let able = |mut state: State, can: &[RequestKind]| {
        state.can = can.to_vec();
        state
    };
    let mut desk = Desk::new(Mode::Network, able(state("4"), &[RequestKind::Undo]));
    // The first menu keeps its rows, and the last of them leads to those that come and go.
    desk.press(Key::Tab).press(Key::End).press(Key::Enter);
    assert!(matches!(&desk.game.overlay, Some(Overlay::Menu(menu)) if menu.dialog.rows[0].label == "Undo my move"));
    desk.hear(able(offered_by_bob(state("4"), 1, UNDO), &[RequestKind::Answer])).after(2000);
    assert_eq!(desk.press(Key::Enter).sent, []);
}

#[test]
fn no_disc_drops_on_the_board_of_a_game_that_is_only_offered() {
    let game = Box::new(state("445").carried().unwrap());
    let mut desk = Desk::new(Mode::Network, state(""));
    desk.hear(offered_by_bob(state(""), 3, OfferKind::Continue { game, keeps_both: false }));
    assert_eq!(desk.press(SIX).after(1000).drops(), []);
}

#[test]
fn tab_opens_a_menu_over_a_list_or_a_prompt_and_leaves_it_as_it_was() {
    let list = Dialog::menu("List", vec![Row::new("One", ""), Row::new("Two", "")]);
    for (dialog, answer) in [(list, Answer::Row(0)), (Dialog::prompt("Name", "", "Ann"), Answer::Text("Ann".into()))] {
        let after = |keys: &[Key]| {
            let mut dialog = dialog.clone();
            (keys.iter().find_map(|&key| dialog.input(Input::Key(key))), dialog.cover)
        };
        assert!(matches!(after(&[Key::Tab, Key::Enter]), (None, Some(Cover::Help { .. }))));
        assert_eq!(after(&[Key::Tab, Key::Down, Key::Enter]).0, Some(Answer::Back));
        assert_eq!(after(&[Key::Tab, Key::End, Key::Enter]).0, Some(Answer::Quit));
        assert_eq!(after(&[Key::Tab, Key::Down, Key::Tab, Key::Enter]).0, Some(answer));
    }
}

#[test]
fn a_question_does_not_stand_beside_older_news() {
    let mut desk = Desk::new(Mode::Network, state("4"));
    assert!(desk.hear(state("44")).game.notice.is_some());
    assert!(desk.press(Key::Char('x')).game.notice.is_none() && desk.game.session.confirmation.is_some());
}

#[test]
fn esc_in_a_second_menu_leads_back_to_the_first() {
    let mut desk = Desk::new(Mode::Network, state("4"));
    desk.press(Key::Tab).press(Key::End).press(Key::Enter).press(Key::Esc);
    assert!(matches!(&desk.game.overlay, Some(Overlay::Menu(menu)) if menu.dialog.title == "Menu"));
    assert!(desk.press(Key::Esc).game.overlay.is_none());
}
