use std::time::Duration;

use four_protocol::{
    BestOf, Clock, Column, Computer, Discs, GameId, Hint, Lesson, Level, Match, OfferKind, Pause, Player, Puzzle,
    Reply, State, Status, Terms, TimeControl, Verdict,
};
use insta::assert_snapshot;
use ratatui::buffer::Cell;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use super::canvas::Canvas;
use super::draw_dialog;
use super::game::draw_game;
use super::invitation::qr_rows;
use super::review::draw_review;
use super::theme::{Colours, Glyphs, Theme};
use crate::fixtures::{clock, game, lesson, offered_by_bob, session, state, won};
use crate::full_screen::{Dialog, GameScreen, Input, Key, PastRow, ReviewScreen, Row, Spot};
use crate::invitation::Invitation;
use crate::link::LinkEvent;
use crate::session::Command;
use crate::session::commands::COMMANDS;
use crate::study::{Drill, Round, Study};
use crate::table_view::Mode;

const MONO: Theme = Theme { colours: Colours::None, glyphs: Glyphs::Full, is_utf8: true };
const ASCII: Theme = Theme { colours: Colours::Sixteen, glyphs: Glyphs::Ascii, is_utf8: false };
const BASIC: Theme = Theme { colours: Colours::Sixteen, glyphs: Glyphs::Basic, ..MONO };
const TRUE: Theme = Theme { colours: Colours::True, ..MONO };
const SIZES: [(u16, u16); 9] =
    [(40, 14), (50, 16), (60, 21), (68, 22), (80, 23), (80, 24), (100, 30), (120, 40), (200, 55)];

/// Without colour, a disc is made of reversed characters.
fn shown(cell: &Cell) -> &str {
    let is_drawing = cell.modifier == Modifier::REVERSED && cell.fg == Color::Reset;
    match cell.symbol() {
        " " if is_drawing => "█",
        "▄" if is_drawing => "▀",
        symbol => symbol,
    }
}

fn text(width: u16, height: u16, theme: Theme, draw: impl FnOnce(&mut Canvas)) -> String {
    let canvas = Canvas::paint(Rect::new(0, 0, width, height), theme, draw);
    let rows = canvas.buffer.content.chunks(width.max(1).into());
    rows.map(|row| row.iter().map(shown).collect::<String>().trim_end().to_string() + "\n").collect()
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn screen(width: u16, height: u16, theme: Theme, game: &mut GameScreen) -> String {
    text(width, height, theme, |canvas| draw_game(canvas, game))
}

fn online(state: State) -> GameScreen {
    game(Mode::Network, state)
}

fn after_keys(mut game: GameScreen, keys: &str) -> GameScreen {
    for key in keys.chars() {
        game.input(Input::Key(Key::Char(key)), Duration::ZERO);
    }
    game
}

fn invitation() -> Invitation {
    let addresses = ["192.168.100.200", "10.8.0.2"].map(|address| address.parse().unwrap());
    Invitation::new(&addresses, Some(&"the-den-upstairs".parse().unwrap()), Some("482913")).unwrap()
}

#[test]
fn an_invitation_without_the_code_of_a_private_host_says_so() {
    let mut game = online(State { private: true, ..state("4") });
    game.invitation = Invitation::to_table(&["192.168.1.20".parse().unwrap()], &game.session.view);
    let shown = screen(80, 24, MONO, &mut after_keys(game, "i"));
    assert!(shown.contains("This host is private."), "{shown}");
}

fn hosting() -> GameScreen {
    let mut waiting = state("");
    waiting.status = Status::Waiting;
    waiting.turn = None;
    waiting.players[1] = None;
    let mut session = session(Mode::Network, waiting);
    session.guests = Some(1);
    GameScreen::new(session, Some(invitation()))
}

/// Round 2 of a match, which has made Ann Player 2.
fn in_match() -> State {
    let mut state = state("443");
    let best_of = BestOf::new(3).unwrap();
    state.match_score = Some(Match { best_of, wins: [0, 1], draws: 0, winner: None, match_point: vec![Player::TWO] });
    state.clock = Some(clock(180, 2));
    state.players.reverse();
    state.you = Some(Player::TWO);
    state.swapped = true;
    state.round = 2;
    state
}

fn hinted() -> GameScreen {
    let mut game = online(state("444444"));
    let columns = [0, 1, 2, 3, 0, 0, 0]
        .map(|verdict| [Some(Verdict::Loss), Some(Verdict::Draw), Some(Verdict::Win), None][verdict]);
    let four_in = [Some(1), None, Some(7), None, Some(12), Some(3), None];
    let loses_within = [Some(1), None, None, None, None, Some(3), None];
    let hint = Hint {
        columns,
        best: Column::new(3).unwrap(),
        why: "Column 3 wins.".into(),
        cells: Vec::new(),
        loses_within,
        four_in,
    };
    game.hear(Reply::Hint { rev: 6, hint }.into(), Duration::ZERO);
    game
}

fn review() -> ReviewScreen {
    let mut review = ReviewScreen::new(Study::new(Round::of(&won())), false);
    review.study.hear(&Reply::Lesson(lesson()));
    review
}

fn puzzle() -> ReviewScreen {
    let puzzle = Puzzle { moves: "12121".parse().unwrap(), task: "Stop it.".into(), ..Puzzle::default() };
    let drill = Drill { puzzle, title: "Puzzle 1 of 10, 0 right".into(), source: None, first_try: None };
    ReviewScreen::new(Study::of_drill(drill), false)
}

fn history() -> Dialog {
    let row = |state: State| {
        let cells = ["2026-05-01", "Bob", "won"].map(String::from);
        let past = PastRow { cells, moves: state.moves, winning: state.winning };
        Row { past: Some(past.into()), ..Row::new("Ann v Bob: Ann won", "7 moves") }
    };
    Dialog { text: vec!["Ann 2, Bob 0".into()], ..Dialog::menu("History", vec![row(won()), row(state("44"))]) }
}

/// Every kind of game screen, with and without something over it.
fn games() -> Vec<GameScreen> {
    let undo = offered_by_bob(state("4444443"), 1, OfferKind::Undo { discs: Discs::TWO });
    let over = ["?", "\t", "x", "e"].map(|keys| after_keys(online(state("4453")), keys));
    let mut games = vec![online(in_match()), online(won()), online(undo), hinted(), hosting()];
    games.extend(over.into_iter().chain([after_keys(hosting(), "q"), after_keys(online(won()), "v")]));
    games
}

/// What every screen shows in that window.
fn all_screens(width: u16, height: u16, theme: Theme) -> String {
    let menu = Dialog::menu("Menu", vec![Row::new("y".repeat(80), "x".repeat(200)); 30]);
    let prompt = Dialog::prompt("Name", "word ".repeat(100), "z".repeat(200));
    let mut shown: String = games().iter_mut().map(|game| screen(width, height, theme, game)).collect();
    shown += &text(width, height, theme, |canvas| draw_review(canvas, &review(), None));
    shown += &text(width, height, theme, |canvas| draw_review(canvas, &puzzle(), None));
    let [mut with_menu, mut with_help] = [prompt.clone(), menu.clone()];
    with_menu.input(Input::Key(Key::Tab));
    with_help.input(Input::Key(Key::Char('?')));
    shown
        + &[menu, prompt, with_menu, with_help, history()]
            .map(|mut dialog| text(width, height, theme, |canvas| draw_dialog(canvas, &mut dialog)))
            .concat()
}

#[test]
fn screens() {
    let undo = offered_by_bob(state("4444443"), 1, OfferKind::Undo { discs: Discs::TWO });
    let mut reopened = state("121212");
    reopened.result = won().result;
    let mut reconnecting = online(reopened);
    reconnecting.hear(LinkEvent::Lost("The link is down.".into()), Duration::ZERO);
    let games = [
        ("playing", MONO, online(state("4453"))),
        ("match", MONO, online(in_match())),
        ("won", MONO, online(won())),
        ("undo", MONO, online(undo)),
        ("reconnecting", MONO, reconnecting),
        ("hint", MONO, hinted()),
        ("hosting", MONO, hosting()),
        ("ascii", ASCII, online(won())),
    ];
    for (name, theme, mut game) in games {
        assert_snapshot!(name, screen(80, 24, theme, &mut game) + "\n" + &screen(40, 14, theme, &mut game));
    }
    let reviews = [(80, 24), (50, 16)]
        .map(|(width, height)| text(width, height, MONO, |canvas| draw_review(canvas, &review(), None)));
    assert_snapshot!("review", reviews.join("\n"));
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
        let mut outside_the_names =
            usual.area.positions().filter(|at| at.y < 21 && (at.x < 56 || at.x > 76 || ![2, 5].contains(&at.y)));
        assert!(outside_the_names.all(|at| usual[at] == other[at]), "{names:?}");
    }
}

#[test]
fn a_name_keeps_its_script_on_an_ascii_board_unless_the_terminal_lacks_it() {
    let mut state = state("");
    state.players[1].as_mut().unwrap().name = "Zoë".parse().unwrap();
    let shown = |is_utf8| screen(80, 24, Theme { is_utf8, ..ASCII }, &mut online(state.clone()));
    assert!(shown(true).contains("O Zoë") && shown(false).contains("O Zo?"));
}

#[test]
fn no_size_of_window_panics() {
    for width in [0, 1, 39, 40, 53, 67, 68, 200] {
        for height in [0, 1, 13, 14, 16, 21, 22, 60] {
            assert!(all_screens(width, height, ASCII).is_ascii());
            all_screens(width, height, TRUE);
        }
    }
}

#[test]
fn a_basic_console_is_sent_only_glyphs_of_its_font() {
    const IN_CODE_PAGE_437: &str = "■○♦·•▼►█▀▄▌─│┌┐└┘←→↑↓";
    for (width, height) in [(50, 16), (80, 25), (160, 50)] {
        let lacking = all_screens(width, height, BASIC)
            .replace(|symbol: char| symbol.is_ascii() || IN_CODE_PAGE_437.contains(symbol), "");
        assert_eq!(lacking, "");
    }
}

#[test]
fn an_offer_is_whole_at_every_size_whatever_is_open() {
    let terms = Terms { best_of: BestOf::new(5), clock: TimeControl::new(330, 2) };
    for (width, height) in SIZES {
        for keys in ["", "?", "\t", "v"] {
            let mut game = after_keys(online(won()), keys);
            game.hear(Reply::State(offered_by_bob(won(), 1, OfferKind::Match(terms))).into(), Duration::ZERO);
            let shown = screen(width, height, TRUE, &mut game);
            let offer = "Bob asks to play a best of 5, with 5 minutes 30 seconds each, plus 2 seconds a disc.";
            assert!(words(&shown).contains(offer), "{width}x{height} {keys:?}:\n{shown}");
        }
    }
}

#[test]
fn an_offer_hides_none_of_the_discs_that_it_is_about() {
    for (width, height) in SIZES {
        let undo = offered_by_bob(state("1234"), 1, OfferKind::Undo { discs: Discs::TWO });
        let shown = screen(width, height, TRUE, &mut online(undo));
        assert!(matches!(shown.matches('×').count(), 2 | 4) && shown.contains("y agree"), "{shown}");
    }
}

#[test]
fn the_first_page_of_the_help_has_every_key() {
    for (width, height) in &SIZES[1..] {
        let shown = words(&screen(*width, *height, TRUE, &mut after_keys(online(state("")), "?")));
        for key in COMMANDS.iter().filter_map(|command| command.key).filter(|key| !['\t', '?'].contains(key)) {
            let is_listed =
                |command: &Command| command.key == Some(key) && shown.contains(&format!("{key} {}", command.name));
            assert!(COMMANDS.iter().any(is_listed), "{key} at {width}x{height}: {shown}");
        }
    }
}

#[test]
fn a_menu_shows_the_whole_description_of_the_selected_row() {
    let detail = "go on here with your game from another host, if the opponent agrees";
    let mut menu = Dialog::menu("Menu", vec![Row::new("Continue a game", detail); 20]);
    for (width, height) in SIZES {
        let shown = text(width, height, TRUE, |canvas| draw_dialog(canvas, &mut menu));
        assert!(words(&shown.replace('│', "")).contains(detail), "{shown}");
    }
}

#[test]
fn the_history_has_a_table_and_the_board_of_the_chosen_round() {
    for (width, height) in SIZES {
        let mut history = history();
        let stars = |history: &mut Dialog| {
            let shown = words(&text(width, height, TRUE, |canvas| draw_dialog(canvas, history)));
            assert!(shown.contains("Date Opponent Result") && shown.contains("2026-05-01 Bob won"), "{shown}");
            shown.matches('★').count()
        };
        assert_eq!(stars(&mut history), 4);
        history.selected = 1;
        assert_eq!(stars(&mut history), 0);
    }
}

#[test]
fn a_paused_clock_says_why_and_a_slow_disc_shows_where_it_will_land() {
    for (width, height) in SIZES {
        let mut state = state("44");
        state.clock = Some(Clock { pause: Some(Pause::Disk), ..clock(180, 2) });
        let shown = screen(width, height, TRUE, &mut online(state));
        assert!(["paused", "cannot", "save."].iter().all(|word| shown.contains(word)), "{shown}");
    }
    let mut game = after_keys(online(state("44")), "4");
    assert!(!screen(80, 24, TRUE, &mut game).contains('…'));
    game.tick(Duration::from_secs(1));
    assert!(screen(80, 24, TRUE, &mut game).contains('…'));
}

#[test]
fn a_match_keeps_each_player_in_their_colour_and_place() {
    let shown = screen(80, 24, MONO, &mut online(in_match()));
    assert!(shown.find("● Ann").unwrap() < shown.find("○ Bob").unwrap(), "{shown}");
}

#[test]
fn the_key_bar_is_the_same_on_every_turn() {
    let bar = |state| screen(80, 24, MONO, &mut online(state)).lines().last().unwrap().to_string();
    assert_eq!([bar(state("4")), bar(state("44"))], [bar(state("")), bar(state(""))]);
}

#[test]
fn text_never_gets_a_colour_without_a_background_of_its_own() {
    for (width, height) in [(40, 14), (80, 24), (120, 40)] {
        for mut game in games() {
            let canvas = Canvas::paint(Rect::new(0, 0, width, height), TRUE, |canvas| draw_game(canvas, &mut game));
            let mut letters =
                canvas.buffer.content.iter().filter(|cell| cell.symbol().starts_with(char::is_alphanumeric));
            assert!(letters.all(|cell| (cell.fg == Color::Reset) == (cell.bg == Color::Reset)));
        }
    }
}

/// Glyphs fill only the lower 86% of their rows here, as in macOS Terminal.
#[test]
fn a_picture_of_the_qr_code_decodes_with_gaps_between_rows_and_without_colour() {
    const WIDTH: usize = 7;
    const HEIGHT: usize = 14;
    const GAP: usize = 2;
    for theme in [TRUE, BASIC, MONO, ASCII] {
        let rows = qr_rows(theme, &invitation());
        let pixel = |x: usize, y: usize| {
            let (symbol, style) = rows[y / HEIGHT][x / WIDTH];
            let is_glyph = symbol == '▄' && y % HEIGHT >= GAP + (HEIGHT - GAP) / 2;
            match if is_glyph { style.fg } else { style.bg } {
                Some(Color::Black | Color::Indexed(16)) => 0,
                Some(Color::Gray | Color::Indexed(231)) => 255,
                other => panic!("{other:?} depends on the terminal's theme"),
            }
        };
        let mut picture =
            rqrr::PreparedImage::prepare_from_greyscale(rows[0].len() * WIDTH, rows.len() * HEIGHT, pixel);
        assert_eq!(picture.detect_grids()[0].decode().unwrap().1, invitation().url, "{theme:?}");
    }
}

#[test]
fn an_offered_game_is_shown_with_its_own_colours_and_turn() {
    let mut theirs = state("12121");
    theirs.players.reverse();
    theirs.game = GameId(7);
    let game = Box::new(theirs.carried().unwrap());
    let offer = offered_by_bob(state(""), 1, OfferKind::Continue { game, keeps_both: false });
    let shown = screen(80, 24, MONO, &mut online(offer));
    let places = ["● Bob", "○ Ann you", "Offered game", "Total moves 5"].map(|text| words(&shown).find(text).unwrap());
    assert!(places.is_sorted(), "{shown}");
}

#[test]
fn the_computer_and_its_level_are_whole_at_every_size() {
    let mut state = won();
    let computer = Computer::new(Level::AUTO);
    let seat = state.players[0].as_mut().unwrap();
    (seat.name, seat.computer, state.you) = (computer.name(), Some(computer), Some(Player::TWO));
    for (width, height) in SIZES {
        let shown = screen(width, height, TRUE, &mut game(Mode::Computer, state.clone()));
        assert!(shown.contains("● Computer") && shown.contains("Auto 1.0") && !shown.contains('…'), "{shown}");
    }
}

#[test]
fn a_value_changes_nothing_outside_its_hole() {
    for (width, height) in [(80, 24), (120, 40)] {
        let paint =
            |mut game| Canvas::paint(Rect::new(0, 0, width, height), TRUE, |canvas| draw_game(canvas, &mut game));
        let mut watched = hinted();
        watched.session.view.state.you = None;
        let with = paint(watched);
        let without = paint(online(State { you: None, ..state("444444") }));
        let on_board = with.buffer.area.positions().filter(|&at| matches!(with.spot_at(at), Some(Spot::Column(_))));
        let covered: Vec<_> = on_board.filter(|&at| with.buffer[at].symbol() != without.buffer[at].symbol()).collect();
        assert!(!covered.is_empty() && covered.iter().all(|&at| without.buffer[at].symbol() == " "));
    }
}

#[test]
fn a_review_names_its_key_move_once_and_the_coachs_words_are_whole() {
    let summary = "Ann won. The key move was move 6.";
    let task = "Look for three in a row. ".repeat(8);
    let mut review = ReviewScreen::new(Study::new(Round::of(&won())), false);
    review.study.hear(&Reply::Lesson(Lesson { summary: summary.into(), ..lesson() }));
    let shown = text(80, 24, TRUE, |canvas| draw_review(canvas, &review, None));
    assert_eq!(shown.to_lowercase().matches("key").count(), 1, "{shown}");

    review.study.lesson.as_mut().unwrap().moments[0].task = Some(task.as_str().into());
    for (width, height) in SIZES {
        let shown = text(width, height, TRUE, |canvas| draw_review(canvas, &review, None));
        assert_eq!(shown.matches("row.").count(), 8, "{shown}");
    }
}

#[test]
fn the_invitation_does_not_ask_a_friend_to_type_the_first_table() {
    let mut game = hosting();
    game.session.view.state.table = "table-1".parse().unwrap();
    game.invitation = Invitation::to_table(&["192.168.1.20".parse().unwrap()], &game.session.view);
    let shown = screen(80, 24, MONO, &mut game);
    assert!(shown.contains("http://192.168.1.20:7642/ ") && !shown.contains("table-1"), "{shown}");
}
