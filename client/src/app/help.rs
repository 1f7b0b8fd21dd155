//! The text of the help, for the full screen and the line mode.

use super::Mode;

/// The keys, the words of the line mode, and what they do.
type Command = (&'static str, &'static str, &'static str);

const COMMANDS: &[Command] = &[
    ("1 to 7, click", "1 to 7", "drop a disc in that column"),
    ("Left, Right", "", "choose a column; Home and End go to the edges"),
    ("Enter, Space", "", "drop a disc in the chosen column"),
    ("u", "undo", "ask to undo the last disc"),
    ("U", "back", "ask to go back to your own last move"),
    ("r", "new", "ask for a new round"),
    ("R", "swap", "ask for a new round with seats swapped"),
    ("y, n", "yes, no", "answer a request; no also withdraws your own"),
    ("h", "hint", "take a hint; over the network your opponent is told"),
    ("H", "hints on, hints off", "ask to allow or forbid hints"),
    ("v", "review", "review the finished round"),
    ("x", "resign", "resign this round"),
    ("", "board", "describe the board"),
    ("", "status", "say whose turn it is, and the results"),
    ("b", "", "go back to the home screen, if you came from there"),
    ("Esc", "", "close what is open"),
    ("q, Ctrl-C", "quit", "quit; the game is saved"),
];

const NETWORK_COMMANDS: &[Command] = &[
    ("e", "good move, oops, good game", "react"),
    ("m", "mute, unmute", "hide or show reactions"),
    ("t", "tables", "list the tables"),
    ("", "join NAME, watch NAME", "go to a table, or open it"),
    ("p", "play", "play someone else; this game is kept"),
    ("s", "seat", "ask for the seat of a player who is away"),
    ("i", "invite", "show how a friend or a phone joins"),
];

pub fn commands(mode: Mode) -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().chain(NETWORK_COMMANDS.iter().filter(move |_| mode == Mode::Network))
}

pub const RULES: &[&str] = &[
    "Player 1 starts. In turn, each player drops a disc, which falls to the lowest empty cell of its column.",
    "Four of your discs in a line win: across, upright or slanting. A full board without a line is a draw.",
    "An undo needs both players. An undone result counts until the round finishes again; total moves never falls.",
];

pub const TIPS: &[&str] = &[
    "Fight for the middle: more lines pass through it than through the edges.",
    "Before you build, see whether your opponent is about to complete a line.",
    "Set up two ways to win at once, in different columns; only one can be blocked.",
    "Do not fill the cell just below one where your opponent would win.",
    "Scan both slants. A gap in a diagonal is the easiest to miss.",
];
