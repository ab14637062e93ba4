//! The languages in which ccl tells a game's story.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    /// The items, with the language's commas between them.
    pub fn list(self, items: impl IntoIterator<Item = impl ToString>) -> String {
        Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(self.pick(", ", "、"))
    }
}

/// Formats the English text or the Chinese one. They stand side by side, so that they change together.
#[macro_export]
macro_rules! format_in {
    ($language:expr, $english:literal, $chinese:literal $(,)?) => {
        match $language {
            $crate::Language::English => format!($english),
            $crate::Language::Chinese => format!($chinese),
        }
    };
}
