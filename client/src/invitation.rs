//! How a friend gets to this table: a command, a URL and its QR code.

use four_protocol::{Name, Status};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use qrcode::{Color, EcLevel, QrCode};

use crate::link::Address;
use crate::table_view::TableView;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// Light modules around the code. The standard asks for four, which would not fit into 80x24.
const QUIET_ZONE: usize = 2;
/// The table that a host makes first. While a player waits there, a friend need not type its name.
const FIRST_TABLE: &str = "table-1";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    pub command: String,
    pub url: String,
    /// Whoever types the URL may leave out its table, as the command does.
    pub is_table_implied: bool,
    pub code: Option<String>,
    /// The host is private, and whoever invites was let in without its code, or before it changed.
    pub lacks_code: bool,
    /// Further addresses of the same host.
    pub alternatives: Vec<Address>,
    /// The address works only on this machine.
    pub loopback: bool,
}

impl Invitation {
    /// `addresses` has the likeliest first; `None` if it is empty.
    pub fn new(addresses: &[Address], table: Option<&Name>, code: Option<&str>) -> Option<Self> {
        let (address, alternatives) = addresses.split_first()?;
        let mut command = format!("four join {}", shell_word(&address.to_string()));
        let mut url = format!("http://{}/", address.authority());
        for (key, value) in [("table", table.map(|table| &**table)), ("code", code)] {
            let Some(value) = value else { continue };
            // After a space, a value with a leading hyphen would be read as a flag.
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            command += &format!(" --{key}{joint}{}", shell_word(value));
            let separator = if url.contains('?') { '&' } else { '?' };
            url += &format!("{separator}{key}={}", utf8_percent_encode(value, RESERVED));
        }
        Some(Self {
            command,
            url,
            code: code.map(String::from),
            is_table_implied: false,
            lacks_code: false,
            alternatives: alternatives.to_vec(),
            loopback: address.is_loopback(),
        })
    }

    /// From a player or a watcher, to where they are.
    pub(crate) fn to_table(addresses: &[Address], view: &TableView) -> Option<Self> {
        let state = &view.state;
        let code = state.code.as_deref();
        // Whoever is invited to a game against the computer could only watch it.
        let is_for_two = view.is_at_a_table() && !view.is_against_computer();
        let mut invitation = Self::new(addresses, is_for_two.then_some(&state.table), code)?;
        invitation.lacks_code = state.private && code.is_none();
        if state.status == Status::Waiting && state.you.is_some() && *state.table == *FIRST_TABLE {
            invitation.command = Self::new(addresses, None, code)?.command;
            invitation.is_table_implied = true;
        }
        Some(invitation)
    }

    /// The URL's QR code, with its quiet zone; `true` is a light module.
    pub(crate) fn modules(&self) -> Vec<Vec<bool>> {
        let Ok(code) = QrCode::with_error_correction_level(&self.url, EcLevel::L) else { return Vec::new() };
        let inside = |at: usize| at.checked_sub(QUIET_ZONE).filter(|&at| at < code.width());
        let light = |x, y| inside(x).zip(inside(y)).is_none_or(|at| code[at] == Color::Light);
        let size = code.width() + 2 * QUIET_ZONE;
        (0..size).map(|y| (0..size).map(|x| light(x, y)).collect()).collect()
    }

    /// The QR code in half blocks, which stand for its light modules.
    pub fn qr_lines(&self) -> Vec<String> {
        let line = |rows: &[Vec<bool>]| {
            let lower = |x: usize| rows.get(1).is_none_or(|row| row[x]);
            let blocks = rows[0].iter().enumerate();
            blocks.map(|(x, &upper)| [' ', '▄', '▀', '█'][usize::from(upper) * 2 + usize::from(lower(x))]).collect()
        };
        self.modules().chunks(2).map(line).collect()
    }
}

/// Quoted, where need be, so that it can be typed or pasted into a shell.
fn shell_word(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c)) {
        word.into()
    } else if !word.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_and_the_url_carry_the_table_and_the_code() {
        let invite = |table: &str| {
            Invitation::new(&["192.168.1.20".parse().unwrap()], Some(&table.parse().unwrap()), Some("012345")).unwrap()
        };
        let invitation = invite("Zoë's & co");
        assert_eq!(invitation.command, "four join 192.168.1.20 --table \"Zoë's & co\" --code 012345");
        assert_eq!(invitation.url, "http://192.168.1.20:7642/?table=Zo%C3%AB%27s%20%26%20co&code=012345");
        let address: Address = invitation.url.parse().unwrap();
        assert_eq!((address.table.as_deref(), address.code.as_deref()), (Some("Zoë's & co"), Some("012345")));
        assert_eq!(invite("-$(x)'").command, r"four join 192.168.1.20 --table='-$(x)'\''' --code 012345");
    }
}
