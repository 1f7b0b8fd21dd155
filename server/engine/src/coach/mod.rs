//! Hints and reviews: the solver's verdicts, with reasons that are read off the position.

mod hint;
mod patterns;
mod review;
mod tips;

use four_protocol::Column;

pub use self::hint::hint;
pub use self::review::review;

/// "3", "3 or 5", "2, 3 or 5".
fn list(columns: &[Column], conjunction: &str) -> String {
    match columns {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => {
            let others: Vec<_> = others.iter().map(Column::to_string).collect();
            format!("{} {conjunction} {last}", others.join(", "))
        }
    }
}
