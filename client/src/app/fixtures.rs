//! Tables and games for tests, made without a host.

use four_protocol::{
    Cell, Column, Grid, Join, Moves, Offer, OfferKind, Player, Reason, Reply, RoundResult, Row, Seat, State, Status,
};

use super::{Game, LinkEvent, Mode, Session};

/// Ann against Bob, as Ann sees it. `rev` is the number of moves.
pub fn state(moves: &str) -> State {
    let mut state = State::empty("den".parse().unwrap());
    state.moves = moves.parse::<Moves>().unwrap();
    state.board = Grid::stack(&state.moves).0;
    state.players = ["Ann", "Bob"].map(|name| Some(Seat::new(name.parse().unwrap(), true, 0)));
    (state.rev, state.total_moves) = (moves.len() as u64, moves.len() as u64);
    (state.you, state.status, state.turn, state.hints) =
        (Some(Player::ONE), Status::Playing, Some(Player::after(moves.len())), true);
    state
}

/// Ann has won up the first column.
pub fn won() -> State {
    let mut state = state("1212121");
    (state.status, state.turn, state.winner) = (Status::Won, None, Some(Player::ONE));
    state.winning = Row::all().take(4).map(|row| Cell { column: Column::FIRST, row }).collect();
    state.result = Some(RoundResult { winner: Some(Player::ONE), reason: Reason::Line });
    state.players[0].as_mut().unwrap().wins = 1;
    state
}

pub fn offered_by_bob(mut state: State, id: u64, kind: OfferKind) -> State {
    state.offer = Some(Offer { id, by: Player::TWO, kind });
    state
}

pub fn game(mode: Mode, state: State) -> Game {
    Game::new(Session::new(mode, Join::new([7; 16].into(), &"Ann".parse().unwrap(), None), state), None, None)
}

pub fn reply(reply: Reply) -> LinkEvent {
    LinkEvent::Reply(Box::new(reply))
}
