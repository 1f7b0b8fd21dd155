use four_protocol::{Column, Discs, Hint, Mistake, OfferKind, Player, Reply, Review, State, Status, Step, Verdict};
use insta::assert_snapshot;

use super::*;
use crate::Invitation;
use crate::app::fixtures::{game, offered_by_bob, reply, state, won};
use crate::app::{Confirm, Dialog, Game, LinkEvent, Mode, Overlay, Replay, Row};

const MONO: Theme = Theme { colours: Colours::None, unicode: true };
const ASCII: Theme = Theme { colours: Colours::Sixteen, unicode: false };

fn text(width: u16, height: u16, theme: Theme, draw: impl FnOnce(&mut Canvas)) -> String {
    let canvas = Canvas::paint(Rect::new(0, 0, width, height), theme, draw);
    let rows = canvas.buffer.content.chunks(width.max(1).into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_string() + "\n").collect()
}

fn screen(width: u16, height: u16, theme: Theme, game: &mut Game) -> String {
    text(width, height, theme, |canvas| draw_game(canvas, game))
}

fn online(state: State) -> Game {
    game(Mode::Network, state)
}

fn hosting() -> Game {
    let mut waiting = state("");
    (waiting.status, waiting.turn, waiting.players[1]) = (Status::Waiting, None, None);
    let addresses = ["192.168.100.200", "10.8.0.2"].map(|address| address.parse().unwrap());
    let invitation = Invitation::new(&addresses, Some(&"the-den-upstairs".parse().unwrap()), Some("482913"));
    Game::new(online(waiting).session, invitation, Some(0))
}

fn review() -> Replay {
    let mut replay = Replay::new(won().moves, ["Ann".into(), "Bob".into()], won().winning);
    let mut steps = vec![Step { leader: None, mistake: None }; 7];
    let mistake = Mistake {
        better: vec![Column::FIRST],
        tip: None,
        cells: won().winning,
        text: "Move 6 left a threat open.".into(),
    };
    steps[5] = Step { leader: Some(Player::ONE), mistake: Some(mistake) };
    steps[6].leader = Some(Player::ONE);
    replay.hear(Reply::Review(Review { moves: won().moves, steps }));
    replay.key(Key::Up);
    replay
}

#[test]
fn screens() {
    let undo = offered_by_bob(state("4444443"), 1, OfferKind::Undo { discs: Discs::TWO });
    let mut reopened = state("121212");
    reopened.result = won().result;
    let mut reconnecting = online(reopened);
    reconnecting.hear(LinkEvent::Lost("The link is down.".into()), Default::default());
    let mut hinted = online(state("444444"));
    let columns = [0, 1, 2, 3, 2, 1, 0]
        .map(|verdict| [Some(Verdict::Loss), Some(Verdict::Draw), Some(Verdict::Win), None][verdict]);
    let hint = Hint { columns, best: Column::new(3).unwrap(), why: "It keeps the win.".into(), cells: Vec::new() };
    hinted.hear(reply(Reply::Hint { rev: 6, hint }), Default::default());
    let games = [("playing", online(state("4453"))), ("won", online(won())), ("undo", online(undo))];
    for (name, mut game) in
        games.into_iter().chain([("reconnecting", reconnecting), ("hint", hinted), ("hosting", hosting())])
    {
        assert_snapshot!(name, screen(80, 24, MONO, &mut game) + "\n" + &screen(40, 14, MONO, &mut game));
    }
    assert_snapshot!(
        "ascii",
        screen(80, 24, ASCII, &mut online(won())) + "\n" + &screen(40, 14, ASCII, &mut online(won()))
    );
    assert_snapshot!(
        "review",
        [(80, 24), (40, 14)]
            .map(|(width, height)| text(width, height, MONO, |canvas| draw_replay(canvas, &review())))
            .join("\n")
    );
}

#[test]
fn names_in_any_script_leave_the_board_and_the_figures_in_place() {
    let paint = |names: [&str; 2]| {
        let mut state = state("44");
        state.players.iter_mut().flatten().zip(names).for_each(|(seat, name)| seat.name = name.parse().unwrap());
        Canvas::paint(Rect::new(0, 0, 80, 24), MONO, |canvas| draw_game(canvas, &mut online(state))).buffer
    };
    let usual = paint(["Ann", "Bob"]);
    for names in [["Zoë", "李雷"], ["🦊", &"李".repeat(32)]] {
        let other = paint(names);
        let outside_the_names = usual.area.positions().filter(|at| at.y < 21 && (at.x < 56 || ![3, 5].contains(&at.y)));
        assert!(outside_the_names.into_iter().all(|at| usual[at] == other[at]), "{names:?}");
    }
}

#[test]
fn no_size_of_window_panics() {
    let menu = Dialog { has_logo: true, ..Dialog::menu("Menu", vec![Row::new("李".repeat(40), "x".repeat(200)); 30]) };
    let prompt = Dialog::prompt("Name", "word ".repeat(100), "李".repeat(200));
    let overlays = || {
        let (help, question) =
            (Overlay::Help { scroll: 999 }, Overlay::Confirm(Confirm::StopHost(crate::app::Exit::Quit)));
        [help, question, Overlay::Invitation, Overlay::Tables(menu.clone()), Overlay::Review(Box::new(review()))]
    };
    for (width, height) in [0, 1, 35, 36, 40, 58, 73, 200]
        .into_iter()
        .flat_map(|width| [0, 1, 11, 12, 14, 19, 24, 60].map(|height| (width, height)))
    {
        for overlay in overlays() {
            let mut game = hosting();
            game.overlay = Some(overlay);
            assert!(screen(width, height, ASCII, &mut game).is_ascii());
        }
        for dialog in [&menu, &prompt] {
            assert!(text(width, height, MONO, |canvas| draw_dialog(canvas, dialog)).lines().count() <= height.into());
        }
    }
}

#[test]
fn text_never_gets_a_colour_without_a_background_of_its_own() {
    let theme = Theme { colours: Colours::True, unicode: true };
    for (mut game, (width, height)) in
        [(online(won()), (80, 24)), (online(state("4453")), (40, 14)), (hosting(), (80, 24))]
    {
        let canvas = Canvas::paint(Rect::new(0, 0, width, height), theme, |canvas| draw_game(canvas, &mut game));
        let is_default = |colour| colour == ratatui::style::Color::Reset;
        assert!(canvas.buffer.content.iter().all(|cell| is_default(cell.fg) == is_default(cell.bg)));
    }
}
