//! What a key means on another keyboard layout or through an input method, where that is plain.

const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";
/// The same keys, in the same order.
const CYRILLIC: &str = "йцукенгшщзфывапролдячсмить";
/// The same again. The key of `q` has no Greek letter.
const GREEK: &str = "qςερτυθιοπασδφγηξκλζχψωβνμ";
/// The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits.
const ZEROS: [char; 5] = ['\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}'];
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

/// What the keys 1 to 7 send without Shift. Elsewhere these signs lie beside Enter, so only the locale makes it plain.
#[derive(Clone, Copy, Default)]
pub struct KeyLayout(&'static [&'static str]);

impl KeyLayout {
    pub fn of_locale(locale: &str) -> Self {
        let region = locale.split(['.', '@']).next().unwrap_or_default().to_lowercase().replace('-', "_");
        Self(match region.split_once('_') {
            Some(("fr", "ca" | "ch" | "lu")) => &[],
            Some(("fr", _) | ("nl", "be")) => &["&é\"'(-è", "&é\"'(§è"],
            Some(("cs" | "sk", _)) => &["+ěščřžý", "+ľščťžý"],
            Some(("lt", _)) => &["ąčęėįšų"],
            _ => &[],
        })
    }

    pub fn meaning(self, typed: char) -> char {
        let on_digit_row = self.0.iter().find_map(|row| same_key(typed, row, "1234567"));
        on_digit_row.or_else(|| in_ascii(typed)).unwrap_or(typed)
    }
}

fn same_key(typed: char, from: &str, to: &str) -> Option<char> {
    from.chars().zip(to.chars()).find(|&(sent, _)| sent == typed).map(|(_, meant)| meant)
}

fn in_ascii(typed: char) -> Option<char> {
    if ('！'..='～').contains(&typed) {
        return char::from_u32(u32::from(typed) - FULL_WIDTH_OFFSET);
    }
    let digit = |zero: char| char::from_digit(u32::from(typed).checked_sub(zero.into())?, 10);
    let small = typed.to_lowercase().next()?;
    let letter = [CYRILLIC, GREEK].into_iter().find_map(|script| same_key(small, script, LATIN));
    let letter = letter.map(|letter| if typed.is_uppercase() { letter.to_ascii_uppercase() } else { letter });
    letter.or_else(|| ZEROS.into_iter().find_map(digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meant(locale: &str, typed: &str) -> String {
        typed.chars().map(|key| KeyLayout::of_locale(locale).meaning(key)).collect()
    }

    #[test]
    fn a_key_means_what_its_owner_means() {
        assert_eq!(meant("fr_FR.UTF-8", "&é\"'(-è"), "1234567");
        assert_eq!(meant("cs-CZ", "+ěščřžý"), "1234567");
        assert_eq!(meant("en_US.UTF-8", "４ｕ？٤۴४йКθΡμ"), "4u?444qRuRm");
    }

    #[test]
    fn a_slip_beside_enter_drops_no_disc() {
        assert_eq!(meant("en_US.UTF-8", "'\"-é"), "'\"-é");
        assert_eq!(meant("fr_CH.UTF-8", "'é"), "'é");
    }
}
