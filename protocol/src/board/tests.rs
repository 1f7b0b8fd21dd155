use super::moves::Moves;

#[test]
fn moves_are_read_as_people_write_them() {
    for text in [
        "4453",
        " 4 4 5 3\r\n",
        "4,4,5,3",
        "4, 4, 5, 3.",
        "44 53",
        "4453.0",
        "4-4-5-3",
        "4 -> 4 -> 5 -> 3",
        "[4, 4, 5, 3]",
        "(\"4\"; \"4\"; \"5\"; \"3\")",
        "４，４，５，３",
        "d1 d2 e1 c1",
        "D1D2E1C1",
        "d d e c",
        "1. d1 d2 2. e1 c1",
        "1.d1 d2 2.e1 c1 1-0",
        "1. 4 4   2. 5 3",
        "1) 4 2) 4 3) 5 4) 3",
        "https://example.org/en/?pos=4453",
        "https://example.org/play?moves=4453&x=1",
        "<http://den.local:7642/?table=7&pos=4%2C4+5%203#board>",
    ] {
        assert_eq!(Moves::read(text).map(String::from), Ok("4453".into()), "{text}");
    }
    assert_eq!(Moves::read("1 2 3").map(String::from), Ok("123".into()));
    assert_eq!(Moves::read(" "), Ok(Moves::default()));
}

#[test]
fn what_cannot_be_read_whole_is_refused_with_its_cause() {
    let board = "1 2 0 ".repeat(14);
    for (text, cause) in [
        ("4 4 8", "move 3 is '8', which is not a column from 1 to 7"),
        ("d1 h1", "move 2 is 'h', which is not a column from 1 to 7"),
        ("4453 -1", "move 5 is '-', which is not a column from 1 to 7"),
        ("1.234", "move 2 is '.', which is not a column from 1 to 7"),
        ("2. 5 3", "move 2 is '.', which is not a column from 1 to 7"),
        ("3 3 0", "move 3 has a 0, but columns are counted from 1"),
        ("d0", "move 1 is in row 0, but rows are counted from 1"),
        ("d1 d3", "move 2 is in row 3, but a disc dropped in column d lands in row 2"),
        ("d1 d2 1", "move 3 is '1', but columns must be all digits or all letters"),
        ("1. d1 d2 3. e1", "the move number before move 3 should be 2"),
        ("http://example.org/4453", "the link has no pos= or moves= with the moves"),
        (
            "4.45E+03",
            "a spreadsheet has written these moves with an exponent, which can lose digits; format the cells as text",
        ),
        (&board, "these are the cells of a board, not the columns in the order played"),
    ] {
        assert_eq!(Moves::read(text).unwrap_err().to_string(), cause, "{text}");
    }
}

#[test]
fn the_wire_takes_only_digits() {
    for text in ["4 4", "d1", " 4", "?pos=4"] {
        assert!(text.parse::<Moves>().is_err(), "{text}");
    }
}
