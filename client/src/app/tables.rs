//! The list of a host's tables.

use four_protocol::{Name, Seat, TableSummary};

use super::{Intent, Row, Session, words};

/// Who sits there, and who is missing.
pub fn describe_table(table: &TableSummary) -> String {
    let named = |name: &str, seat: &Seat| format!("{name}{}", if seat.online { "" } else { " (away)" });
    let players = match &table.players {
        [Some(one), Some(two)] => {
            let [first, second] = words::distinct([&one.name, &two.name]);
            format!("{} v {}", named(&first, one), named(&second, two))
        }
        [Some(only), None] | [None, Some(only)] => format!("{}, a seat is free", named(&only.name, only)),
        [None, None] => "both seats are free".into(),
    };
    if table.watchers > 0 { format!("{players}, {} watching", table.watchers) } else { players }
}

/// The first with the most players online, and of those the first with both seats taken.
pub fn liveliest_table(tables: &[TableSummary]) -> Option<&Name> {
    let life = |table: &&TableSummary| {
        let seats = table.players.iter().flatten();
        (seats.clone().filter(|seat| seat.online).count(), seats.count())
    };
    tables.iter().rev().max_by_key(life).map(|table| &table.name)
}

/// Each table, and then a new one, with what choosing it does.
pub fn table_rows(session: &Session) -> Vec<(Row, Intent)> {
    let only_watching = session.join.watch && session.state.you.is_none();
    let mut rows: Vec<(Row, Intent)> = (session.tables.iter())
        .map(|table| {
            let has_free_seat = table.players.iter().any(Option::is_none);
            let action = match (table.yours, has_free_seat) {
                (true, _) => "resume",
                (false, true) if !only_watching => "play",
                (false, _) => "watch",
            };
            let row = Row::new(table.name.to_string(), format!("{action}: {}", describe_table(table)));
            (row, Intent::GoTo { table: table.name.clone(), watch: action == "watch" })
        })
        .collect();
    let suffixes = ["'s table".to_string()].into_iter().chain((2..).map(|number| format!("'s table {number}")));
    let mut names = suffixes.map(|suffix| Name::fitted(&session.join.name, &suffix));
    if let Some(table) = names.find(|name| session.tables.iter().all(|table| table.name != *name)) {
        rows.push((Row::new("New table", "open one of your own").with_key('n'), Intent::GoTo { table, watch: false }));
    }
    rows
}
