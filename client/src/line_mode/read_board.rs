//! Reads a board out: a game's, a review's or a puzzle's.

use four_protocol::{Cell, Column, Grid, Moves, Player, ROWS, Row};
use four_rules::{Board, bits};

use crate::text::{Detail, events, list};

/// A part of the board that a listener asks for.
#[derive(Clone, Copy)]
pub enum Part {
    Column(Column),
    Row(Row),
}

impl Part {
    /// `None` where the words ask for no part; an error says what to type instead.
    pub fn parse(verb: &str, number: &str) -> Option<Result<Self, String>> {
        let row = || {
            number.parse().ok().and_then(Row::new).ok_or("Type row and a number from 1, the bottom one, to 6.".into())
        };
        match verb {
            "column" => Some(column_named(number).map(Self::Column)),
            "row" => Some(row().map(Self::Row)),
            _ => None,
        }
    }
}

pub struct Reader {
    pub moves: Moves,
    pub names: [String; 2],
}

impl Reader {
    pub fn part(&self, part: Part) -> String {
        match part {
            Part::Column(column) => self.column(column),
            Part::Row(row) => self.row(row),
        }
    }

    pub fn whole(&self) -> Vec<String> {
        let moves = (!self.moves.is_empty()).then(|| format!("Moves: {}.", self.moves));
        Column::all().map(|column| self.column(column)).chain(moves).collect()
    }

    pub fn last_move(&self) -> String {
        let mover = &self.names[Player::after(self.moves.len()).other().index()];
        match Grid::stack(&self.moves).1.pop() {
            Some(cell) => events::dropped(mover, cell, Detail::Spoken),
            None => "No disc has been dropped in this round.".into(),
        }
    }

    /// Those that are long enough for a four and hold a disc, each from its lower end to its last disc.
    pub fn diagonals(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (direction, step) in [("right", 1), ("left", -1)] {
            let next = |cell: &Cell| {
                let column = Column::new(cell.column.number().checked_add_signed(step)?)?;
                Some(Cell { column, row: Row::new(cell.row.number() + 1)? })
            };
            for start in Cell::all().filter(|&start| !Cell::all().any(|cell| next(&cell) == Some(start))) {
                let owners: Vec<_> = std::iter::successors(Some(start), next).map(|cell| self.owner(cell)).collect();
                if owners.len() >= 4
                    && let Some(last) = owners.iter().rposition(Option::is_some)
                {
                    let owners: Vec<_> = owners[..=last].iter().map(|owner| owner.unwrap_or("empty")).collect();
                    lines.push(format!("From {}, up to the {direction}: {}.", cells(&[start]), owners.join(", ")));
                }
            }
        }
        if lines.is_empty() { vec!["The diagonals are empty.".into()] } else { lines }
    }

    fn owner(&self, cell: Cell) -> Option<&str> {
        Grid::stack(&self.moves).0.at(cell).map(|owner| &*self.names[owner.index()])
    }

    /// From the bottom, which is how discs stack and how a listener can keep them in mind.
    fn column(&self, column: Column) -> String {
        let discs: Vec<&str> = Row::all().filter_map(|row| self.owner(Cell { column, row })).collect();
        match discs.len() {
            0 => format!("Column {column} is empty."),
            ROWS => format!("Column {column} is full, from the bottom: {}.", discs.join(", ")),
            _ => format!("Column {column}, from the bottom: {}.", discs.join(", ")),
        }
    }

    fn row(&self, row: Row) -> String {
        let owners: Vec<Option<&str>> = Column::all().map(|column| self.owner(Cell { column, row })).collect();
        if owners.iter().all(Option::is_none) {
            return format!("Row {row} is empty.");
        }
        let cells: Vec<&str> = owners.into_iter().map(|owner| owner.unwrap_or("empty")).collect();
        format!("Row {row}, from the left: {}.", cells.join(", "))
    }
}

/// The empty cells that would make four, for `you` and for the other side.
pub fn threats(board: &Board, you: Player) -> Vec<String> {
    if board.outcome().is_some() {
        return vec!["The round is over, so nobody has a threat.".into()];
    }
    let of = |who: &str, player: Player| {
        let empty = bits::cells(!board.occupied());
        let places = empty.filter(|&cell| bits::lines(board.discs(player) | bits::cell(cell)) != 0).map(|cell| {
            let is_open = bits::landings(board.occupied()) & bits::cell(cell) != 0;
            format!("{}{}", cells(&[cell]), if is_open { " (open now)" } else { "" })
        });
        match &*list(places, "and") {
            "" => format!("{who} have no threat."),
            places => format!("{who} threaten four in {places}."),
        }
    };
    vec![of("You", you), of("They", you.other())]
}

pub fn cells(cells: &[Cell]) -> String {
    list(cells.iter().map(|cell| format!("column {} row {}", cell.column, cell.row)), "and")
}

pub fn column_named(number: &str) -> Result<Column, String> {
    let start: String = number.chars().take(40).collect();
    let column = number.parse().ok().and_then(Column::new);
    column.ok_or_else(|| format!("There is no column {start}. Type one number from 1 to 7."))
}
