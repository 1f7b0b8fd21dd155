//! The rules and tips, for the full screen and the line mode.

use crate::table_view::Mode;

pub fn rules(mode: Mode) -> [&'static str; 4] {
    [
        "Player 1 starts. In turn, each player drops a disc, which falls to the lowest empty cell of its column.",
        "Four of your discs in a line win: across, upright or slanting. A full board without a line is a draw.",
        match mode {
            Mode::Network => "An undo or a new round needs both players. Your opponent is told when you take a hint.",
            Mode::Local => "You share the keyboard, so an undo or a new round happens at once.",
            Mode::Computer => "An undo takes back your last move and the computer's answer, at once.",
        },
        "An undone result counts until the round finishes again; total moves never falls.",
    ]
}

pub const TIPS: [&str; 5] = [
    "Fight for the middle: more lines pass through it than through the edges.",
    "Before you build, see whether your opponent is about to complete a line.",
    "Set up two ways to win at once, in different columns; only one can be blocked.",
    "Do not fill the cell just below one where your opponent would win.",
    "Scan both slants. A gap in a diagonal is the easiest to miss.",
];

/// For a key that means nothing in a game.
pub const WHICH_KEYS: &str =
    "That key does nothing here. 1 to 7 drop a disc, with Shift on some keyboards; Tab lists the rest.";
pub const WHICH_ANSWER: &str = "Press y for yes, or n for no.";
pub const WHICH_IN_HELP: &str = "Left and Right turn the page, and Esc closes it.";
pub const NO_PASTING: &str = "Pasted text is never played.";
pub const BOARD_HIDDEN: &str = "Press Esc to see the board first.";
pub const WHICH_IN_MENU: &str = "That key does nothing here. Up and Down move, and Enter chooses.";
pub const WHICH_IN_FIELD: &str = "That key does nothing here. Type, and press Enter.";
pub const WHICH_IN_REVIEW: &str = "That key does nothing here. Left and Right step, and 1 to 7 try a column.";
pub const WHICH_IN_PUZZLE: &str = "That key does nothing here. 1 to 7 try a column, and n is the next puzzle.";
pub const NOTHING_BEHIND: &str = "There is no screen to go back to. Ctrl-C quits.";
pub const NOTHING_CHOSEN: &str = "Nothing is chosen yet.";
pub const BACK_IS_NO_UNDO: &str = "There is no screen to go back to. To take back your move, type undo mine.";

/// What the marks on the board mean.
pub const MARKS: [&str; 4] = [
    "A diamond marks the last disc, and stars the winning line.",
    "A cross marks a disc that the open offer would take back.",
    "A hollow arrow shows where your opponent is aiming.",
    "After a hint, each column says whether it wins, draws or loses with perfect play, and in how many of the winner's \
     moves. Most boards write +3, = and -9.",
];

pub const OFFERED_BOARD: &str = "This is the board of the game that is offered. The offer needs its answer first.";
pub const IN_REVIEW: &str = "1 to 7 move for the side on turn, or answer the coach's question. u takes that back.";
pub const IN_PUZZLE: &str = "1 to 7 try a column. Only your first try counts; h shows the answer.";
