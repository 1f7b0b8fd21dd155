//! The `join` that leads back to where a player is.

use four_protocol::{Destination, Join, Resume, State, Watching};

/// `has_invited` says that a player who is alone waits at this very table, and not for anyone.
pub fn rejoin_after(join: &mut Join, state: &State, has_invited: bool) {
    let table = Destination::table(&state.table);
    join.destination = match (state.you, state.watching) {
        (Some(me), _) if state.seat(me.other()).is_none() && !has_invited => Destination::fresh(),
        (Some(_), _) => Destination { resume: resume(join, state), ..table },
        (None, Some(Watching::MayHaveSeat)) => Destination::default(),
        (None, Some(Watching::TableFull)) => table,
        (None, _) => Destination { watch: true, ..table },
    };
    if let Some(code) = &state.code {
        join.code = Some(code.to_string());
    }
    join.rejoin = true;
}

/// Names a game between two devices. At a host that was restored meanwhile, its table may be other people's.
fn resume(join: &Join, state: &State) -> Option<Resume> {
    let opponent = state.seat(state.you?.other())?;
    let earlier = join.destination.resume.as_ref().filter(|earlier| earlier.game == state.game);
    if join.partner.is_some() || opponent.computer.is_some() || (earlier.is_none() && state.trail.is_empty()) {
        return None;
    }
    Some(Resume {
        game: state.game,
        opponent: opponent.name.clone(),
        opponent_id: opponent.id,
        pass: state.pass.or(earlier.and_then(|earlier| earlier.pass)),
        yields: !opponent.online && earlier.is_some_and(|earlier| earlier.yields),
    })
}
