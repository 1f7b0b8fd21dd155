//! The terminal itself: sizes, colours, and every way out.

use std::io::Read;

use crate::support::*;

fn local(prefix: &[&str], data: &tempfile::TempDir) -> Terminal {
    let mut terminal = Terminal::start_with(prefix, data.path(), &["local", "--no-animation"]);
    terminal.sees("ann's turn");
    terminal
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let ways_out: [&dyn Fn(&mut Terminal); 5] = [
        &|terminal| _ = terminal.press("q"),
        &|terminal| _ = terminal.press("?\x03"),
        &|terminal| signal(terminal.pid(), Signal::TERM),
        &|terminal| signal(terminal.pid(), Signal::INT),
        &|terminal| signal(terminal.pid(), Signal::HUP),
    ];
    for leave in ways_out {
        let data = scratch();
        let mut terminal = local(&[], &data);
        let echoes = |terminal: &Terminal| {
            format!("{:?}", terminal.master.get_termios().unwrap().local_flags).contains("ECHO |")
        };
        assert!(terminal.screen().alternate_screen() && !echoes(&terminal));
        leave(&mut terminal);
        assert_eq!(terminal.exit_code(), 0);
        terminal.until("the usual screen", |terminal| {
            let screen = terminal.screen();
            let modes = [screen.alternate_screen(), screen.hide_cursor(), screen.bracketed_paste()];
            modes == [false; 3] && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None && echoes(terminal)
        });
    }
}

#[test]
fn the_client_exits_when_its_window_closes_with_or_without_sighup() {
    for controlling in [true, false] {
        let data = scratch();
        let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(FOUR);
        command.args(["local", "--data", data.path().to_str().unwrap()]);
        command.env("TERM", "xterm");
        command.set_controlling_tty(controlling);
        let mut process = pair.slave.spawn_command(command).unwrap();
        pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 200]).unwrap();
        drop(pair);
        let status = eventually(|| process.try_wait().unwrap());
        _ = status.is_none().then(|| process.kill());
        assert_eq!(status.map(|status| status.exit_code()), Some(0), "controlling: {controlling}");
    }
}

#[test]
fn the_board_comes_back_after_a_tiny_window() {
    let data = scratch();
    let mut terminal = local(&[], &data);
    terminal.press("4?").sees("How to play").resize(20, 4).sees("Enlarge").resize(40, 14).sees("How to play");
    terminal.press("?").sees("(●)").press("3").sees("(◉)").resize(120, 40).sees("Total moves 2");
    terminal
        .resize(80, 23)
        .until("round discs", |terminal| terminal.text().contains("▆▆▆") && terminal.text().contains("ann's turn"));
}

#[test]
fn only_what_the_terminal_can_show_is_sent() {
    let win = |prefix: &[&str]| {
        let data = scratch();
        let mut terminal = local(prefix, &data);
        terminal.press("1212121").sees("ann wins!").sees("q quit").raw()
    };
    let (mono, basic, rich) = (win(&["NO_COLOR=1"]), win(&["TERM=xterm", "LC_ALL=C"]), win(&["COLORTERM=truecolor"]));
    assert!(mono.contains('★') && mono.contains(']') && !mono.contains("8;5;") && !mono.contains("8;2;"));
    assert!(basic.is_ascii() && basic.contains('*') && basic.contains("44m") && !basic.contains("8;5;"));
    assert!(rich.contains("48;2;"));
}

#[test]
fn a_terminal_that_makes_ambiguous_characters_wide_gets_ascii() {
    let data = scratch();
    let mut terminal = local(&[], &data);
    assert!(terminal.raw().contains("●▄\x1b[6n"));
    terminal.press("\x1b[2;3R4").sees("Total moves 1").sees("▆▆▆");
    terminal.press("\x1b[2;5R").until("only ASCII", |screen| screen.text().is_ascii() && screen.shows("Total moves 1"));
}

#[test]
fn settings_choose_ascii_and_turn_the_mouse_off_at_once_and_for_good() {
    let data = scratch();
    let is_plain = |terminal: &Terminal| {
        terminal.text().is_ascii() && terminal.screen().mouse_protocol_mode() == vt100::MouseProtocolMode::None
    };
    let mut home = Terminal::start(data.path(), &[]);
    home.sees("Settings").press("s").sees("Mouse on");
    assert!(!is_plain(&home));
    home.press("\x1b[F\r").sees("Mouse off").press("\x1b[A\r").sees("ASCII only on").until("the change", is_plain);
    assert!(is_plain(&local(&[], &data)));
}

#[test]
fn tab_opens_a_menu_at_home_in_the_help_and_in_a_review() {
    let data = scratch();
    Terminal::start(data.path(), &[]).sees("Settings").press("\t").sees("Menu").press("\r").sees("Drop a disc");
    local(&[], &data).press("?").sees("How to play").press("\t").sees("Match or clock");
    let mut review = Terminal::start(data.path(), &["review", "4453"]);
    review.sees("Review").press("\t").sees("Menu").press("\x1b[F\r");
    assert_eq!(review.exit_code(), 0);
}

#[test]
fn input_that_changes_nothing_draws_nothing() {
    let data = scratch();
    let mut terminal = local(&[], &data);
    let frames = |terminal: &Terminal| terminal.raw().matches("\x1b[?25l").count();
    terminal.until("the first frame", |terminal| frames(terminal) == 1);
    terminal
        .press("\x1b[<64;25;10M\x1b[<35;25;10M\x1b[<35;26;11M?")
        .sees("Esc close")
        .until("the help's frame", |terminal| frames(terminal) >= 2);
    assert_eq!(frames(&terminal), 2);
}

#[test]
fn a_shared_keyboard_undoes_at_once_and_resumes() {
    let data = scratch();
    local(&[], &data).press("445u").sees("Total moves 3").sees("Moves this round 2").sees("taken back");
    let mut again = local(&[], &data);
    again.sees("Moves this round 2").sees("Total moves 3");
    if let Ok(descriptors) = std::fs::read_dir(format!("/proc/{}/fd", again.pid())) {
        let ports = ["tcp", "tcp6", "udp", "udp6"]
            .map(|kind| std::fs::read_to_string(format!("/proc/net/{kind}")).unwrap_or_default())
            .concat();
        for target in descriptors.filter_map(|entry| std::fs::read_link(entry.ok()?.path()).ok()) {
            let inode = target.to_str().and_then(|target| target.strip_prefix("socket:[")?.strip_suffix(']'));
            assert!(
                inode.is_none_or(|inode| ports.lines().all(|line| line.split_whitespace().nth(9) != Some(inode))),
                "a port is open"
            );
        }
    }
}

#[test]
fn esc_never_quits() {
    let (host, data) = (Host::with(&["--private"]), scratch());
    // A second Esc behind the first makes it one key, whatever follows.
    let cases: [(&[&str], _, _, _); 4] = [
        (&[], "Play here", "s", "Private hosting"),
        (&["local"], "turn", "4", "Total moves 1"),
        (&["review", "4453"], "Review", "\x1b[H", "The empty board"),
        (&["join", &host.address], "The code", "123", "> 123"),
    ];
    for (arguments, before, keys, after) in cases {
        Terminal::start(data.path(), arguments).sees(before).press(&format!("\x1b\x1b{keys}")).sees(after);
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_returns_to_the_game() {
    let data = scratch();
    let script = r#"set -m; "$@"; echo "stopped, press Enter"; read -r; fg"#;
    let mut terminal = local(&["bash", "-c", script, "bash"], &data);
    terminal.press("4").sees("Total moves 1").press("\x1a").sees("stopped, press Enter");
    assert!(!terminal.screen().alternate_screen());
    terminal.press("\n").sees("Guest's turn").press("5").sees("Total moves 2");
    assert_eq!(terminal.press("Q").exit_code(), 0);
}

#[test]
fn sigtstp_from_outside_gives_the_terminal_back_too() {
    let data = scratch();
    let pid_file = data.path().join("pid");
    let script = r#"set -m; sh -c 'echo $$ > "$0"; exec "$@"' "$0" "$@"; echo "stopped, press Enter"; read -r; fg"#;
    let mut terminal = local(&["bash", "-c", script, pid_file.to_str().unwrap()], &data);
    signal(std::fs::read_to_string(pid_file).unwrap().trim().parse().unwrap(), Signal::TSTP);
    terminal.sees("stopped, press Enter");
    assert!(!terminal.screen().alternate_screen());
    assert_eq!(terminal.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    terminal.press("\n").sees("ann's turn").press("5").sees("Total moves 1");
    assert_eq!(terminal.press("Q").exit_code(), 0);
}

#[test]
fn a_late_mouse_report_a_double_click_and_a_click_for_the_focus_drop_no_stray_disc() {
    let data = scratch();
    let mut terminal = local(&[], &data);
    terminal.press("?").sees("Esc close").press("\x1b").sees("Tab menu").press("[<35;24;10M\x1b\x1b[<35;24;10M");
    terminal.press("\x1b[O\x1b[I\x1b[<0;12;10M\x1b[<0;12;10m");
    terminal.press(&"\x1b[<0;25;10M\x1b[<0;25;10m".repeat(2)).press("1u").sees("taken back").sees("Total moves 2");
}

#[test]
fn the_digit_row_of_azerty_drops_discs_only_where_the_locale_makes_that_plain() {
    let data = scratch();
    local(&[], &data).press("'").sees("1 to 7 drop a disc").sees("Total moves 0");
    local(&["LC_ALL=fr_FR.UTF-8"], &data).press("'é").sees("Guest dropped in column 2").sees("Total moves 2");
}

#[test]
fn the_menu_keeps_its_rows_in_place_and_has_the_rest_a_step_further() {
    let data = scratch();
    let mut terminal = local(&[], &data);
    terminal
        .press("\t")
        .sees("► u Undo")
        .sees("Review")
        .sees("Match or clock")
        .press("v")
        .sees("when the round is over");
    terminal.press("4").sees("Total moves 1").press("\t").sees("► u Undo").press("\r").sees("taken back");
    terminal.press("\t").sees("More...").press("\x1b[F\r").sees("Swap seats").press("\x1b[F\r");
    assert_eq!(terminal.exit_code(), 0);
}
