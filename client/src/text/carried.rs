//! Sentences about a copy of a game that a player carries from host to host.

use four_protocol::CarriedGame;
use jiff::{Timestamp, Zoned};

use super::grammar::{count, distinct};

pub const NOTHING_TO_CONTINUE: &str = "You have no other game to bring to this table.";

/// Such as "Ann 3, Bob 1, round 5, from yesterday", with its carrier first.
pub fn summary(game: &CarriedGame) -> String {
    let names = distinct(game.names.each_ref());
    let sides = [game.side, game.side.other()];
    let mut parts = Vec::from(sides.map(|side| format!("{} {}", names[side.index()], game.wins[side.index()])));
    if game.draws > 0 {
        parts.push(count(game.draws, "draw"));
    }
    parts.push(format!("round {}", game.round));
    if let Some(score) = &game.match_score {
        let [own, other] = sides.map(|side| score.wins[side.index()]);
        parts.push(format!("{own}-{other} in a best of {}", score.best_of));
    }
    parts.extend(game.clock.map(|clock| format!("clock {}", clock.control)));
    parts.extend(game.played_at.and_then(|seconds| day(seconds, &Zoned::now())).map(|day| format!("from {day}")));
    parts.join(", ")
}

fn day(seconds: u64, now: &Zoned) -> Option<String> {
    let date = Timestamp::from_second(seconds.try_into().ok()?).ok()?.to_zoned(now.time_zone().clone()).date();
    Some(match now.date().since(date).ok()?.get_days() {
        ..=0 => "today".into(),
        1 => "yesterday".into(),
        2..=6 => date.strftime("%A").to_string(),
        _ => date.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn a_day_is_named_by_the_calendar_and_not_by_the_hours_since() {
        let now = Timestamp::from_second(20_000 * 86_400 + 600).unwrap().to_zoned(TimeZone::UTC);
        let days =
            [0, 1200, 3 * 86_400, 30 * 86_400].map(|ago| day(now.timestamp().as_second() as u64 - ago, &now).unwrap());
        assert_eq!(days, ["today", "yesterday", "Tuesday", "2024-09-04"]);
        assert_eq!(day(u64::MAX, &now), None);
    }
}
