//! Tables and games for tests, made without a host.

use four_protocol::{
    Cell, Clock, Column, Event, EventKind, Grid, Join, Lesson, Moment, MomentKind, Moves, Offer, OfferKind, Person,
    Player, Reason, RequestKind, RoundResult, Row, SeatSummary, State, Status, TimeControl, Tip,
};

use crate::full_screen::GameScreen;
use crate::session::Session;
use crate::table_view::Mode;

/// Ann against Bob, as Ann sees it. `rev` is the number of moves.
pub fn state(moves: &str) -> State {
    let mut state = State::empty("den".parse().unwrap());
    state.moves = moves.parse::<Moves>().unwrap();
    state.board = Grid::stack(&state.moves).0;
    state.players = ["Ann", "Bob"].map(|name| Some(seat(name)));
    state.rev = moves.len() as u64;
    state.total_moves = state.rev;
    state.you = Some(Player::ONE);
    state.status = Status::Playing;
    state.turn = Some(Player::after(moves.len()));
    state.hints = true;
    use RequestKind::{AllowHints, Answer, Drop, Hint, NewRound, React, Resign, Undo};
    state.can = vec![AllowHints, Answer, Drop, Hint, NewRound, React, Resign, Undo];
    for (earlier, cell) in Grid::stack(&state.moves).1.into_iter().enumerate() {
        let seat = Player::after(earlier);
        let who = Person { name: state.seat(seat).unwrap().name.clone(), seat: Some(seat), you: seat == Player::ONE };
        state.events.push(Event {
            seq: earlier as u64 + 1,
            kind: EventKind::Dropped { cell },
            who: Some(who),
            whom: None,
        });
    }
    state
}

fn seat(name: &str) -> SeatSummary {
    SeatSummary { name: name.parse().unwrap(), online: true, wins: 0, elsewhere: false, id: None, computer: None }
}

/// Ann has won up the first column.
pub fn won() -> State {
    let mut state = state("1212121");
    state.status = Status::Won;
    state.turn = None;
    state.winner = Some(Player::ONE);
    state.winning = Row::all().take(4).map(|row| Cell { column: Column::FIRST, row }).collect();
    state.result = Some(RoundResult {
        winner: Some(Player::ONE),
        reason: Reason::Line,
        id: None,
        finishes: 1,
        date: None,
        step: None,
    });
    state.players[0].as_mut().unwrap().wins = 1;
    state
}

/// The lesson of [`won`]: Bob did not block.
pub fn lesson() -> Lesson {
    let key = Moment {
        number: 6,
        by: Player::TWO,
        kind: MomentKind::MissedBlock,
        task: Some("Look for your opponent's three in a row.".into()),
        better: vec![Column::FIRST],
        is_puzzle: true,
        line: "1".parse().unwrap(),
        cells: won().winning,
        text: "Bob did not block, so Ann can make four.".into(),
        tip: Some(Tip::Block),
        four: won().winning,
    };
    let other = Moment {
        number: 1,
        by: Player::ONE,
        kind: MomentKind::Centre,
        task: Some("Find a column that wins.".into()),
        better: Vec::new(),
        is_puzzle: false,
        line: Moves::default(),
        cells: Vec::new(),
        text: "Ann played at the edge.".into(),
        tip: None,
        four: Vec::new(),
    };
    let leaders = vec![None, None, Some(Player::TWO), None, None, Some(Player::ONE), Some(Player::ONE)];
    Lesson { moves: won().moves, leaders, key: Some(6), moments: vec![key, other], leading: 1, ..Lesson::default() }
}

/// With all the time left.
pub fn clock(seconds: u32, increment: u32) -> Clock {
    let control = TimeControl::new(seconds, increment).unwrap();
    Clock { control, left_ms: [u64::from(seconds) * 1000; 2], running: None, paused: false, pause: None }
}

pub fn offered_by_bob(mut state: State, id: u64, kind: OfferKind) -> State {
    state.offer = Some(Offer { id, by: Player::TWO, kind });
    state
}

pub fn session(mode: Mode, state: State) -> Session {
    Session::new(mode, Join::new([7; 16].into(), &"Ann".parse().unwrap(), None), state)
}

pub fn game(mode: Mode, state: State) -> GameScreen {
    GameScreen::new(session(mode, state), None)
}
