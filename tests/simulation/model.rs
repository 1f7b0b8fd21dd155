//! A table as the manual describes it, written without any of the host's code.

use std::collections::BTreeSet;
use std::time::Duration;

use four_protocol::Request;
use serde_json::{Value, json};

/// What a long run must have exercised, or it proves little.
pub const EVERYTHING: &[&str] = &[
    "line",
    "full",
    "resigned",
    "result replaced",
    "swap",
    "crossing",
    "not_seated",
    "stale",
    "no_opponent",
    "round_over",
    "column_full",
    "nothing_to_undo",
    "opponent_away",
    "offer_pending",
    "too_soon",
    "no_such_offer",
];

#[derive(Clone, PartialEq)]
enum Wish {
    Undo(usize),
    NewRound(bool),
}

#[derive(Clone, Default)]
pub struct Model {
    /// Player 1 first.
    seats: Vec<String>,
    pub online: BTreeSet<String>,
    moves: Vec<usize>,
    /// The winner's name, or none for a draw, and the reason.
    result: Option<(Option<String>, &'static str)>,
    past_results: Vec<Option<(Option<String>, &'static str)>>,
    pub rev: u64,
    total_moves: u64,
    offer: Option<(u64, String, Wish)>,
    offers_made: u64,
    refused_at: Vec<(String, Duration)>,
    pub exercised: BTreeSet<&'static str>,
}

impl Model {
    pub fn restart(&mut self) {
        (self.online, self.offer, self.offers_made, self.refused_at) = Default::default();
    }

    pub fn set_online(&mut self, name: &str, online: bool) {
        if online {
            self.online.insert(name.into());
        } else if self.online.remove(name) {
            self.offer = None;
        }
    }

    /// Applies a request from the player of that name, or gives the code that it must be refused with.
    pub fn apply(&mut self, name: &str, request: &Request, now: Duration) -> Result<(), &'static str> {
        self.judge(name, request, now).inspect_err(|code| _ = self.exercised.insert(code))
    }

    fn judge(&mut self, name: &str, request: &Request, now: Duration) -> Result<(), &'static str> {
        let seat = self.seats.iter().position(|seated| seated == name);
        match *request {
            Request::Ping => {}
            Request::Join(_) if seat.is_some() => self.offer = None,
            Request::Join(_) => self.seats.extend((self.seats.len() < 2).then(|| name.to_string())),
            _ if seat.is_none() => return Err("not_seated"),
            Request::Answer { offer, accept } => match self.offer.clone() {
                Some((id, asker, _)) if id == offer && !accept => {
                    self.refused_at.push((asker, now));
                    self.offer = None;
                }
                Some((id, asker, wish)) if id == offer && asker != name => self.grant(wish),
                _ => return Err("no_such_offer"),
            },
            Request::Drop { rev, .. }
            | Request::Undo { rev, .. }
            | Request::NewRound { rev, .. }
            | Request::Resign { rev }
                if rev != self.rev =>
            {
                return Err("stale");
            }
            _ if self.seats.len() < 2 => return Err("no_opponent"),
            Request::Undo { discs, .. } => return self.ask(name, Wish::Undo(discs.number().into()), now),
            Request::NewRound { swap, .. } => return self.ask(name, Wish::NewRound(swap), now),
            _ if self.is_over() => return Err("round_over"),
            Request::Resign { .. } => {
                self.finish(self.seats.iter().find(|other| *other != name).cloned(), "resigned");
                self.changed();
            }
            Request::Drop { .. } if seat != Some(self.moves.len() % 2) => return Err("not_your_turn"),
            Request::Drop { column, .. } if self.height(column.index()) == 6 => return Err("column_full"),
            Request::Drop { column, .. } => {
                self.moves.push(column.index());
                self.total_moves += 1;
                if !self.winning().is_empty() {
                    self.finish(Some(name.into()), "line");
                } else if self.moves.len() == 42 {
                    self.finish(None, "full");
                }
                self.changed();
            }
            _ => panic!("the simulation does not send {request:?}"),
        }
        Ok(())
    }

    fn ask(&mut self, name: &str, wish: Wish, now: Duration) -> Result<(), &'static str> {
        match &self.offer {
            _ if matches!(wish, Wish::Undo(discs) if discs > self.moves.len() || self.was_resigned()) => {
                return Err("nothing_to_undo");
            }
            _ if self.online.len() < 2 => return Err("opponent_away"),
            Some((_, asker, open)) if asker != name && *open == wish => {
                self.exercised.insert("crossing");
                self.grant(wish);
            }
            Some(_) => return Err("offer_pending"),
            None if self.refused_at.iter().any(|(asker, at)| asker == name && now - *at < Duration::from_secs(10)) => {
                return Err("too_soon");
            }
            None => {
                self.offers_made += 1;
                self.offer = Some((self.offers_made, name.into(), wish));
            }
        }
        Ok(())
    }

    fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::Undo(discs) => self.moves.truncate(self.moves.len() - discs),
            Wish::NewRound(swap) => {
                self.past_results.push(self.result.take());
                self.moves.clear();
                if swap {
                    self.exercised.insert("swap");
                    self.seats.reverse();
                }
            }
        }
        self.changed();
    }

    fn finish(&mut self, winner: Option<String>, reason: &'static str) {
        self.exercised.extend([reason].into_iter().chain(self.result.is_some().then_some("result replaced")));
        self.result = Some((winner, reason));
    }

    fn changed(&mut self) {
        (self.rev, self.offer, self.refused_at) = (self.rev + 1, None, Vec::new());
    }

    fn height(&self, column: usize) -> usize {
        self.moves.iter().filter(|&&played| played == column).count()
    }

    /// Rows from the bottom, of `.`, `1` and `2`.
    fn rows(&self) -> [[u8; 7]; 6] {
        let (mut rows, mut heights) = ([[b'.'; 7]; 6], [0; 7]);
        for (earlier, &column) in self.moves.iter().enumerate() {
            rows[heights[column]][column] = b"12"[earlier % 2];
            heights[column] += 1;
        }
        rows
    }

    /// As (column, row), from 1.
    fn winning(&self) -> BTreeSet<(i32, i32)> {
        let rows = self.rows();
        let at = |(x, y): (i32, i32)| {
            rows.get(usize::try_from(y - 1).ok()?)?.get(usize::try_from(x - 1).ok()?).filter(|&&disc| disc != b'.')
        };
        let starts = (1..=7).flat_map(|x| (1..=6).map(move |y| (x, y))).filter(|&start| at(start).is_some());
        let lines = starts.flat_map(|(x, y)| {
            [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(dx, dy)| [0, 1, 2, 3].map(|i| (x + i * dx, y + i * dy)))
        });
        lines.filter(|line| line.iter().all(|&cell| at(cell) == at(line[0]))).flatten().collect()
    }

    fn was_resigned(&self) -> bool {
        matches!(self.result, Some((_, "resigned")))
    }

    fn is_over(&self) -> bool {
        self.was_resigned() || self.moves.len() == 42 || !self.winning().is_empty()
    }

    /// The fields of the state that `viewer` must see.
    pub fn expected(&self, viewer: &str) -> Value {
        let side = |name: &str| self.seats.iter().position(|seated| seated == name).map(|seat| seat + 1);
        let results = || self.past_results.iter().chain([&self.result]).flatten();
        let tally = |name: Option<&String>| results().filter(|(winner, _)| winner.as_ref() == name).count();
        let player = |seat| {
            self.seats
                .get(seat)
                .map(|name| json!({"name": name, "online": self.online.contains(name), "wins": tally(Some(name))}))
        };
        let recorded = self.result.as_ref().and_then(|(winner, _)| side(winner.as_ref()?));
        let (status, turn, winner) = match (self.seats.len(), self.is_over(), recorded) {
            (..2, ..) => ("waiting", None, None),
            (_, false, _) => ("playing", Some(self.moves.len() % 2 + 1), None),
            (_, true, Some(winner)) => ("won", None, Some(winner)),
            (_, true, None) => ("drawn", None, None),
        };
        let offer = self.offer.as_ref().map(|(id, asker, wish)| match wish {
            Wish::Undo(discs) => json!({"id": id, "by": side(asker), "kind": "undo", "discs": discs}),
            Wish::NewRound(swap) => json!({"id": id, "by": side(asker), "kind": "new_round", "swap": swap}),
        });
        json!({
            "rev": self.rev, "you": side(viewer), "round": self.past_results.len() + 1,
            "moves": self.moves.iter().map(|&column| char::from(b'1' + column as u8)).collect::<String>(),
            "board": self.rows().iter().rev().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>(),
            "status": status, "turn": turn, "winner": winner,
            "winning": self.winning().iter().map(|(column, row)| json!({"column": column, "row": row})).collect::<Vec<_>>(),
            "players": [player(0), player(1)], "draws": tally(None), "total_moves": self.total_moves,
            "result": self.result.as_ref().map(|(_, reason)| json!({"winner": recorded, "reason": reason})), "offer": offer,
        })
    }
}
