//! What a player is asked before something that is hard to take back.

use four_protocol::{CarriedGame, Name};

use super::count;
use super::table::{copy_summary, opponent};
use crate::table_view::TableView;

#[derive(Clone, Debug)]
pub struct Question {
    pub title: &'static str,
    pub text: String,
    /// What "yes" does, in a word or two.
    pub yes: &'static str,
    /// What holds if the answer is not "yes".
    pub otherwise: &'static str,
    pub subject: Subject,
    /// A script cannot answer a question that it does not expect, so it gets only those that the manual names.
    pub is_for_scripts_too: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The question closes when the round ends.
    ThisRound,
    /// Quitting once more is as plain as a yes.
    LeavingTheHost,
    Other,
}

pub fn resign(view: &TableView) -> Question {
    Question {
        title: "Resign this round?",
        text: format!("{} wins it, and that cannot be undone.", opponent(&view.state)),
        yes: "resign",
        otherwise: "You have not resigned.",
        subject: Subject::ThisRound,
        is_for_scripts_too: true,
    }
}

pub fn wipe_round() -> Question {
    Question {
        title: "New round?",
        text: "This one is not finished, and cannot be brought back.".into(),
        yes: "new round",
        otherwise: "No new round was started.",
        subject: Subject::ThisRound,
        is_for_scripts_too: false,
    }
}

pub fn leave_table(view: &TableView) -> Question {
    Question {
        title: "Leave this round?",
        text: format!("{} is here. The game is kept, and the list of tables leads back to it.", opponent(&view.state)),
        yes: "leave",
        otherwise: "You stay at this table.",
        subject: Subject::ThisRound,
        is_for_scripts_too: false,
    }
}

pub fn leave_host(view: &TableView) -> Question {
    Question {
        text: format!("{} is here. The game is saved, and goes on when you come back.", opponent(&view.state)),
        subject: Subject::LeavingTheHost,
        ..leave_table(view)
    }
}

pub fn stop_host(guests: usize) -> Question {
    let guests = count(guests as u64, "guest");
    Question {
        title: "Stop hosting?",
        text: format!("Leaving stops the host for {guests}. Every game is saved, and goes on when you host again."),
        yes: "stop",
        otherwise: "The host keeps running.",
        subject: Subject::LeavingTheHost,
        is_for_scripts_too: true,
    }
}

pub fn continue_game(game: &CarriedGame, opponent: &str) -> Question {
    Question {
        title: "Continue this game?",
        text: format!("{}. It goes on here if {opponent} agrees.", copy_summary(game)),
        yes: "continue",
        otherwise: "That game was not offered.",
        subject: Subject::Other,
        is_for_scripts_too: false,
    }
}

pub fn remove(name: &Name, is_private: bool) -> Question {
    let afterwards = if is_private { "The code changes." } else { "Only a private host keeps them out." };
    Question {
        title: "Remove this guest?",
        text: format!("{name} is sent away, and must ask for their seats again. {afterwards}"),
        yes: "remove",
        otherwise: "Nobody was removed.",
        subject: Subject::Other,
        is_for_scripts_too: false,
    }
}

pub fn forget_devices() -> Question {
    Question {
        title: "Forget your other devices?",
        text: "Only this one keeps your seats at this host. The others must ask again.".into(),
        yes: "forget",
        otherwise: "Your devices stay as they are.",
        subject: Subject::Other,
        is_for_scripts_too: false,
    }
}

pub fn overtaken(question: &Question) -> String {
    format!("That round has ended meanwhile. {}", question.otherwise)
}
