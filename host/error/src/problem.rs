use std::fmt::Display;

use crate::{Code, Error};

/// A message can quote what a server sent.
const MAX_MESSAGE_CHARS: usize = 2000;

/// A kind of failure whose hint is always the same.
pub struct Problem {
    pub code: Code,
    pub hint: &'static str,
}

impl Problem {
    pub fn because(&self, cause: impl Display) -> Error {
        let message: String = cause.to_string().chars().take(MAX_MESSAGE_CHARS).collect();
        Error::new(self.code.clone(), message, self.hint)
    }
}

/// Declares a constant [`Problem`] for each line of `NAME: Code, "hint";`.
#[macro_export]
macro_rules! problems {
    ($($name:ident: $code:ident, $hint:expr;)*) => {
        $(pub const $name: $crate::Problem = $crate::Problem { code: $crate::Code::$code, hint: $hint };)*
    };
}
