//! `four solve`, as a script would run it.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

const FOUR: &str = env!("CARGO_BIN_EXE_four");

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(FOUR);
    command.arg("solve").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn finish(mut child: Child, input: &[u8]) -> Run {
    // A command that ends without reading closes the pipe.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn solve(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    finish(start(arguments), input.as_ref())
}

#[track_caller]
fn assert_prints(run: Run, stdout: &str) {
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(0), stdout, ""));
}

#[test]
fn it_prints_the_verdict_for_the_player_to_move() {
    assert_prints(solve(&[], "4\n3\n1\n4455"), "4 -1\n3 0\n1 1\n4455 1\n");
    assert_prints(solve(&["-"], "4\n"), "4 -1\n");
    assert_prints(solve(&[], ""), "");
}

#[test]
fn an_exact_score_counts_the_winners_discs() {
    // Player 1 wins with a fourth disc in all three: at once, after making two threats, and despite a block.
    for flags in [&["--exact"][..], &["--exact", "--no-book", "--threads", "1"], &["--exact", "--threads", "3"]] {
        assert_prints(solve(flags, "121212\n4455\n44553\n"), "121212 18\n4455 18\n44553 -18\n");
    }
}

#[test]
fn columns_gives_seven_fields_for_the_player_who_moves() {
    assert_prints(solve(&["--columns"], "6477\n"), "6477 -1 -1 -1 0 -1 -1 -1\n");
    assert_prints(solve(&["--columns", "--exact", "444444121213"], ""), "444444121213 15 13 13 - 12 12 12\n");
}

#[test]
fn from_zero_reads_and_writes_columns_0_to_6() {
    let lines = "3344\n0 1 0 1 0 1\n[3, 3, 4, 4],1\nhttps://example.org/?moves=3344\nd1 d2 e1 e2\n010101 0\n";
    let answers = "3344 18\n010101 18\n3344 18\n3344 18\n3344 18\n010101 18\n";
    assert_prints(solve(&["--from-zero", "--exact"], lines), answers);
    let refused = solve(&["--from-zero"], "447\n3333333\n").stderr;
    for cause in ["'7', which is not a column from 0 to 6", "column 3 is full", "leave out --from-zero"] {
        assert!(refused.contains(cause), "{refused}");
    }
    assert!(solve(&["3302"], "").stderr.contains("for columns 0 to 6, add --from-zero"));
}

#[test]
fn a_board_in_place_of_moves_is_named_as_one() {
    let cells = format!("{}1, 2, 1, 2, 1, 2, 1", "0, ".repeat(35));
    let boards = [
        format!("{}x,o,{}win", "b,".repeat(12), "b,".repeat(28)),
        format!("{{\"board\": [{cells}], \"score\": -2, \"move score\": [1, 1, 1, 1, 1, 1, 1]}}"),
        format!("{{\"step\": 7, \"board\": [\n{}\n]}}", cells.replace(' ', "\n")),
        format!("1 2 {}-1.0", "0 ".repeat(40)),
        format!("{}...XO..", "......./".repeat(5)),
        format!("{}| . . O X . . . |\n+---------------+\n  1 2 3 4 5 6 7", "| . . . . . . . |\n".repeat(5)),
        format!("{}2 1 1 2 2 1 1", "0 0 0 0 0 0 0\n".repeat(5)),
        format!("{}⚪⚪🟡🔴⚪⚪⚪", "⚪⚪⚪⚪⚪⚪⚪\n".repeat(5)),
    ];
    for board in boards {
        let run = solve(&[], format!("{board}\n4455\n"));
        assert_eq!((run.code, &*run.stdout), (Some(1), "4455 1\n"), "{board}");
        let named = "these are the cells of a board, not the columns in the order played";
        assert!(run.stderr.lines().all(|line| line.ends_with(named)), "{board}\n{}", run.stderr);
    }
    assert!(solve(&[&". . . . . . .\n. . X O . . .\n".repeat(3).replace('X', "1")], "").stderr.contains("a board"));
    assert_prints(solve(&[], format!("4455\t{cells}\n1 2 1 2 2 1 1\n")), "4455 1\n1212211 1\n");
}

#[test]
fn the_book_changes_no_verdict() {
    let positions = "44443322\n12345671\n4453362\n";
    assert_prints(solve(&["--no-book"], positions), &solve(&[], positions).stdout);
}

#[test]
fn it_reads_files_as_people_save_them() {
    let text = "\u{feff}4 -1 anything\r\n\r\n \t\r\n# openings\r\n  3\t0\r\"1\",1\n,,\n\u{feff}44;x";
    let utf16 = |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let latin1 = b"4 caf\xe9\n3\n1\n44\n".to_vec();
    let long_lines = format!("4 {0}\n{1}3\n1\n44", "x".repeat(100_000), " ".repeat(5000)).into_bytes();
    let (little, big) = (u16::to_le_bytes, u16::to_be_bytes);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my positions.txt");
    for bytes in [text.into(), utf16(little, text), utf16(big, text), latin1, long_lines] {
        std::fs::write(&path, bytes).unwrap();
        assert_prints(solve(&[path.to_str().unwrap()], ""), "4 -1\n3 0\n1 1\n44 1\n");
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_once_with_the_cause() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let run = solve(&[], "4\r\n3\r\n".encode_utf16().flat_map(bytes).collect::<Vec<_>>());
        assert_eq!((run.code, &*run.stdout, run.stderr.lines().count()), (Some(1), "", 1));
        assert!(run.stderr.contains("UTF-16 without a byte order mark"), "{}", run.stderr);
    }
}

#[test]
fn a_bad_line_is_reported_with_its_move_and_the_rest_go_on() {
    let drawn = "121212212121343434434343565656656565777777";
    let run = solve(
        &[],
        format!(
            "4\r\n\r\n448\r\n4444444\r\n1212121\r\n12121213\r\n{drawn}\r\n,4\r\n3,3,4,0\r\n44,531\r\n#N/A\r\n3\r\n"
        ),
    );
    assert_eq!((run.code, &*run.stdout), (Some(1), "4 -1\n3 0\n"));
    let expected = [
        "line 3: move 3 is '8', which is not a column from 1 to 7",
        "line 4: move 7 cannot be played: column 4 is full",
        "line 5: move 7 wins the round for Player 1, so nothing is left to solve",
        "line 6: move 8 cannot be played: the round is already over",
        "line 7: move 42 fills the board, so nothing is left to solve",
        "line 8: move 1 is missing; start the line with the columns played, such as 4453",
        "line 9: move 4 has a 0, but columns are counted from 1",
        "line 10: 531 could be more moves or another field; write the moves together, such as 4453, and a tab before a field",
        "line 11: move 1 is missing; start the line with the columns played, such as 4453",
        "standard input has a 0 in it, so its other lines were probably misread as well; for columns 0 to 6, add --from-zero",
    ];
    assert_eq!(run.stderr.lines().collect::<Vec<_>>(), expected);
}

/// The position that each line is answered as, or the cause of its refusal.
#[track_caller]
fn assert_read_as(cases: &[(&str, &str)]) {
    let run = solve(&[], cases.iter().map(|(line, _)| format!("{line}\n")).collect::<String>());
    let mut answers = run.stdout.lines();
    for (&(line, expected), number) in cases.iter().zip(1..) {
        match run.stderr.lines().find_map(|error| error.strip_prefix(&format!("line {number}: "))) {
            Some(cause) => assert!(expected.contains(' ') && cause.contains(expected), "{line:?}: {cause}"),
            None => assert_eq!(answers.next().unwrap().split(' ').next(), Some(expected), "{line:?}"),
        }
    }
}

#[test]
fn moves_that_are_written_apart_are_read_whole() {
    assert_read_as(&[
        ("4 4 5 3", "4453"),
        ("4,4,5,3", "4453"),
        ("4\t4\t5\t3", "4453"),
        ("4 - 4 - 5 - 3", "4453"),
        ("[4, 4, 5, 3]", "4453"),
        ("\"4\",\"4\",\"5\",\"3\"", "4453"),
        ("4 4, 5 3, 2", "44532"),
        ("44 53; 21 76", "44532176"),
        ("4,4 5,3 2", "44532"),
        ("1. d1,d2 2. e1,c1", "4453"),
        ("4-4 5-3", "4453"),
        ("4 4", "44"),
        ("4 1 2", "412"),
        ("44 53", "4453"),
        ("44 53 21", "445321"),
        ("44,53,2", "44532"),
        ("d1 d2 e1 c1", "4453"),
        ("1. d1 d2 2. e1 c1", "4453"),
        ("1. 4 4   2. 5 3", "4453"),
        ("1) d1 d2 2) e1 c1", "4453"),
        ("https://example.org/?pos=4453", "4453"),
        ("https://example.org/?pos=4,4,5,3&x=1", "4453"),
        ("https://example.org/#pos=4453", "4453"),
    ]);
}

#[test]
fn fields_after_the_moves_are_ignored() {
    assert_read_as(&[
        ("4 1", "4"),
        ("1 2", "1"),
        ("44 4", "44"),
        ("4455 18", "4455"),
        ("4453 2 1", "4453"),
        ("4453 2 12345 67", "4453"),
        ("4 -1 2 3", "4"),
        ("3 0 1234 56", "3"),
        ("4453,1234,5", "4453"),
        ("4453\t21", "4453"),
        ("4453 2048", "4453"),
        ("4453 d3 is best", "4453"),
        ("\"4453 1\"", "4453"),
        ("\"4,453\",1", "4453"),
        ("\"4,4,5,3\",1,2", "4453"),
        ("4 4 5 3\t1", "4453"),
        ("4 4 5 3,1", "4453"),
        ("4 4 5 3 -1", "4453"),
        ("4,4,5,3 0", "4453"),
        ("4 4 5 3 win", "4453"),
        ("4 4 5 3 # 2 1", "4453"),
        ("4-4-5-3 1", "4453"),
        ("d1 d2 e1 c1 1", "4453"),
        ("1. d1 d2 2. e1 c1 1-0", "4453"),
        ("https://example.org/?pos=4453 1", "4453"),
    ]);
}

#[test]
fn no_line_is_answered_as_a_shorter_position() {
    let far_apart = format!("4 4 5{}3", " ".repeat(5000));
    let far_second = format!("44{}53", " ".repeat(5000));
    assert_read_as(&[
        (&"1 2 0 ".repeat(14), "cells of a board"),
        (&"1,-1,0,".repeat(14), "cells of a board"),
        ("3 0 2 5", "counted from 1"),
        ("44 50 21", "counted from 1"),
        ("4 4 5 8", "move 4 is '8'"),
        ("4 x 5 3", "move 2 is 'x'"),
        ("4 4 then 5 3", "move 3 is 't'"),
        ("d1 d2 5 c1", "move 3 is '5'"),
        ("d1 d2 e2", "lands in row 1"),
        ("4453 2176", "2176 could be more moves"),
        ("4453 21", "21 could be more moves"),
        ("4, 4, 5 3", "3 could be more moves"),
        ("4 4; 5", "5 could be more moves"),
        ("d1 d2,e1", "e1 could be more moves"),
        (&far_apart, "do not end within"),
        (&far_second, "do not end within"),
    ]);
}

#[test]
fn arguments_are_moves_unless_they_name_a_file() {
    let answer = solve(&[], "4453").stdout;
    for arguments in [&["4453"][..], &["4", "4", "5", "3"], &["d1 d2", "e1", "c1"]] {
        assert_prints(solve(arguments, ""), &answer);
    }
    assert_prints(solve(&["4", "1"], ""), "41 1\n");
    let run = solve(&["4053"], "");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("no such file, and as moves, move 2 has a 0"), "{}", run.stderr);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("4453"), "3\n").unwrap();
    let output = Command::new(FOUR).args(["solve", "4453"]).current_dir(&folder).output().unwrap();
    assert_eq!(output.stdout, b"3 0\n");
}

#[test]
fn no_control_character_is_echoed() {
    let run = solve(&[], b"4\x1b[2J\n\x07\n4\xe2\x80\xae\n\xff4\n3 \x1b[2J\n");
    assert_eq!((run.code, &*run.stdout), (Some(1), "3 0\n"));
    assert_eq!(run.stderr.lines().count(), 4);
    assert!(!run.stderr.contains(['\x1b', '\x07', '\u{202e}']), "{:?}", run.stderr);
    assert!(run.stderr.contains("save the file as UTF-8"), "{}", run.stderr);
}

#[test]
fn an_unreadable_file_fails_and_a_wrong_flag_is_a_usage_error() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("missing.txt"), folder.path().into()] {
        let run = solve(&[path.to_str().unwrap()], "");
        assert_eq!(run.code, Some(1));
        assert!(run.stderr.contains(&format!("cannot read {}", path.display())), "{}", run.stderr);
    }
    assert_eq!(solve(&["--threads", "0"], "").code, Some(2));
}

#[test]
fn it_answers_line_by_line_and_ends_quietly_when_the_reader_leaves() {
    let mut child = start(&[]);
    child.stdin.as_mut().unwrap().write_all(b"3\n").unwrap();
    let mut answer = [0; 4];
    child.stdout.take().unwrap().read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"3 0\n");
    assert_prints(finish(child, b"4\n4\n"), "");
}

/// What a terminal shows, up to `last`.
#[cfg(unix)]
fn shown_at_a_terminal(arguments: &[&str], typed: &str, last: &str) -> String {
    let terminal = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
    let mut command = portable_pty::CommandBuilder::new(FOUR);
    command.arg("solve");
    command.args(arguments);
    command.env("TERM", "xterm");
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut keyboard = terminal.master.take_writer().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();

    let mut screen = terminal.master.try_clone_reader().unwrap();
    let mut shown = String::new();
    let mut bytes = [0; 1024];
    while !shown.contains(last)
        && let Ok(count @ 1..) = screen.read(&mut bytes)
    {
        shown += &String::from_utf8_lossy(&bytes[..count]);
    }
    let _ = child.kill();
    child.wait().unwrap();
    shown
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_the_verdict_in_words() {
    let shown = shown_at_a_terminal(&[], "4\n3\n4 1\n\x04", "the end");
    for sentence in [
        "4: Player 2 is to move. With perfect play, Player 1 wins.",
        "3: Player 2 is to move. With perfect play, it is a draw.",
        "41: Player 1 is to move. With perfect play, Player 1 wins.",
    ] {
        assert!(shown.contains(sentence), "{shown:?}");
    }
    let shown = shown_at_a_terminal(&["--exact", "1212127"], "", "\n");
    assert_eq!(shown.trim(), "1212127: Player 2 is to move. With perfect play, Player 2 wins on move 8 (score 18).");
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_a_progress_bar() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "121212\n4\n").unwrap();
    // The second line takes long enough for the bar to show that the first is done.
    let arguments = ["--exact", "--no-book", "--threads", "1", file.path().to_str().unwrap()];
    let shown = shown_at_a_terminal(&arguments, "", "1/2 lines");
    assert!(shown.contains("Player 1 wins on move 7 (score 18)") && shown.contains("1/2 lines"), "{shown:?}");
}

#[test]
fn review_reads_moves_as_solve_does() {
    let data = tempfile::tempdir().unwrap();
    let review = |moves: &[&str]| {
        let output = Command::new(FOUR).arg("review").args(moves).env("FOUR_DATA", data.path()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let together = review(&["41"]);
    assert!(!together.is_empty() && !together.starts_with("four:"), "{together}");
    assert_eq!(review(&["4", "1"]), together);
    assert_eq!(review(&["1.", "d1", "a1"]), together);
    assert!(review(&["3", "0"]).contains("counted from 1"));
}
