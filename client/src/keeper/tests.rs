//! The keeper against a scripted host. The simulation tries it against real ones.

use four_protocol::{Bookmark, FinishedRound, Offer, PersonId, Player, Reason, Refusal, ResultId, TimeControl, limits};
use serde_json::json;

use super::*;

const ANN: PersonId = PersonId(1);
const BOB: PersonId = PersonId(2);
const NOW: Duration = Duration::from_secs(1000);

/// Ann's view of a game with `opponent`. Each letter of `sittings` is one disc, dropped in that sitting.
fn table(game: u64, opponent: PersonId, sittings: &str) -> State {
    let mut state = State::empty("den".parse().unwrap());
    let seat = |name, id| serde_json::from_value(json!({"name": name, "online": true, "wins": 0, "id": id})).unwrap();
    state.players = [seat("Ann", ANN), seat("Bob", opponent)];
    state.you = Some(Player::ONE);
    state.game = GameId(game);
    state.total_moves = sittings.len() as u64;
    state.can = vec![RequestKind::Continue];
    sittings.chars().for_each(|sitting| state.trail.advance(sitting.into()));
    state
}

fn behind(state: State) -> State {
    State { behind: true, ..state }
}

impl Keeper {
    fn after(state: State) -> Self {
        let mut keeper = Self::new(Memory::new(ANN));
        keeper.come_to(state);
        keeper
    }

    fn come_to(&mut self, state: State) -> Vec<Request> {
        let mut join = Join::new([7; 16].into(), &"Ann".parse().unwrap(), None);
        self.introduce(&mut join);
        self.joined([1; 8].into(), None, &join);
        self.hear(&Reply::State(state), NOW)
    }

    fn discs(&self) -> u64 {
        self.memory.game(GameId(7)).unwrap().carried().total_moves
    }
}

fn brings_a_copy(requests: &[Request]) -> bool {
    requests.iter().any(|request| matches!(request, Request::Continue { .. }))
}

#[test]
fn a_later_copy_is_brought_once_and_set_aside_when_the_table_goes_on_without_it() {
    let mut keeper = Keeper::after(table(7, BOB, "aaa"));
    assert!(brings_a_copy(&keeper.come_to(behind(table(7, BOB, "a")))));
    assert!(!brings_a_copy(&keeper.hear(&Reply::State(behind(table(7, BOB, "a"))), NOW)));
    assert_eq!(keeper.discs(), 3);

    assert!(!brings_a_copy(&keeper.hear(&Reply::State(table(7, BOB, "a")), NOW)));
    assert_eq!(keeper.discs(), 1);
    assert!(!brings_a_copy(&keeper.come_to(table(7, BOB, "a"))));
    assert_eq!(keeper.offerable(&table(7, BOB, "a"))[0].total_moves, 3);
}

#[test]
fn a_copy_is_brought_again_once_the_opponents_has_been_turned_down() {
    let mut keeper = Keeper::after(table(7, BOB, "aa"));
    assert!(brings_a_copy(&keeper.come_to(behind(table(7, BOB, "a")))));
    for bobs in ["aab", "aabbb", "ab"] {
        let game = table(7, BOB, bobs).carried().unwrap().into();
        let offer = Offer { id: 1, by: Player::TWO, kind: OfferKind::Continue { game, keeps_both: false } };
        let asked = State { offer: Some(offer), ..behind(table(7, BOB, "a")) };
        assert_eq!(brings_a_copy(&keeper.hear(&Reply::State(asked), NOW)), bobs == "aab");
        assert!(brings_a_copy(&keeper.hear(&Reply::State(behind(table(7, BOB, "a"))), NOW)), "after {bobs}");
    }
}

#[test]
fn another_bob_is_offered_the_game_only_by_hand() {
    let mut keeper = Keeper::after(table(7, BOB, "aaa"));
    let stranger = table(8, PersonId(3), "");
    assert!(!brings_a_copy(&keeper.come_to(stranger.clone())));
    assert_eq!(keeper.offerable(&stranger).len(), 1);
    assert!(brings_a_copy(&keeper.come_to(table(8, BOB, ""))));
}

#[test]
fn a_copy_that_did_not_fit_into_the_join_is_stated_in_another() {
    let mut keeper = Keeper::after(table(7, BOB, "aaa"));
    for game in 0..KNOWN_GAMES as u64 {
        keeper.hear(&Reply::State(table(100 + game, BOB, "b")), NOW * 2);
    }
    let requests = keeper.come_to(table(7, BOB, "a"));
    let [Request::Join(join)] = &requests[..] else { panic!("expected a join: {requests:?}") };
    assert_eq!((join.known[0].0, keeper.discs()), (GameId(7), 3));
    assert!(brings_a_copy(&keeper.hear(&Reply::State(behind(table(7, BOB, "a"))), NOW)));
}

#[test]
fn a_copy_is_charged_for_the_turn_under_way() {
    let mut state = table(7, BOB, "aaa");
    let (control, running) = (TimeControl::new(6, 0).unwrap(), Some(Player::TWO));
    state.clock = Some(four_protocol::Clock { control, left_ms: [6000; 2], running, paused: false, pause: None });
    for (seconds, left) in [(4, 2000), (9, 1)] {
        let mut keeper = Keeper::after(state.clone());
        keeper.left(NOW + Duration::from_secs(seconds));
        assert_eq!(keeper.memory.game(GameId(7)).unwrap().carried().clock.unwrap().left_ms, [6000, left]);
    }
}

fn round(number: u64) -> FinishedRound {
    let longest: Name = "\u{1F600}".repeat(32).parse().unwrap();
    FinishedRound {
        id: ResultId(number),
        finishes: 1,
        game: GameId(7),
        table: longest.clone(),
        round: number,
        you: Player::ONE,
        people: [ANN, BOB],
        names: [longest.clone(), longest],
        computer: None,
        winner: Some(Player::ONE),
        reason: Reason::Resigned,
        moves: "4".parse().unwrap(),
        winning: Vec::new(),
        date: None,
        step: None,
    }
}

#[test]
fn a_refused_page_is_asked_for_again_after_a_pause() {
    let mut keeper = Keeper::after(table(7, BOB, "a"));
    let next = Some(Bookmark(1, 1));
    let second_page = [Request::History { game: None, after: next }];
    assert_eq!(keeper.hear(&Reply::Rounds { rounds: vec![round(1)], next }, NOW), second_page);
    assert_eq!(keeper.hear(&Reply::Error(Refusal::new(ErrorCode::RateLimited, "Slow down.")), NOW), []);
    assert_eq!(keeper.tick(NOW + Duration::from_secs(1)), second_page);
}

#[test]
fn a_host_is_handed_the_rounds_that_it_lacks_within_its_limits() {
    let mut keeper = Keeper::after(table(7, BOB, "a"));
    keeper.hear(&Reply::Rounds { rounds: (1..=200).map(round).collect(), next: None }, NOW);
    keeper.come_to(State { round: 201, missing_rounds: 199, ..table(7, BOB, "ab") });
    keeper.hear(&Reply::Rounds { rounds: vec![round(1), round(2)], next: None }, NOW);
    let mut requests = keeper.hear(&Reply::Rounds { rounds: vec![round(1)], next: None }, NOW);
    assert!(requests.len() <= 10);
    requests.extend((1..10).flat_map(|second| keeper.tick(NOW + Duration::from_secs(second))));
    assert!(!keeper.is_busy());
    let handed = requests.iter().flat_map(|request| match request {
        Request::AddRounds { rounds } if request.to_json().len() <= limits::REQUEST_BYTES => rounds,
        other => panic!("unexpected: {other:?}"),
    });
    assert!(handed.map(|round| round.round).eq(2..=200));
}
