//! Text from players, modules and servers is data.

use serde_json::Value;

const MAX_WORD_BYTES: usize = 64;

/// JSON on one line, in which no character can end a line, a tag or a terminal sequence, or turn
/// the text around or hide in it. Write all that an agent reads with this.
pub fn safe_json(value: &Value) -> String {
    safe_json_text(&value.to_string())
}

/// The same, for JSON that is already written, on one line.
pub fn safe_json_text(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    // JSON has these characters only inside strings, where an escape means the same.
    for character in json.chars() {
        match character {
            '<'
            | '>'
            | '\u{7f}'..='\u{9f}'
            | '\u{200b}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{e0000}'..='\u{e007f}' => {
                safe.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
            _ => safe.push(character),
        }
    }
    safe
}

/// Quotes text for use inside a message, so that it cannot close its own quotes.
pub(crate) fn quoted(text: &str) -> String {
    safe_json(&text.into())
}

/// Whether the text is an identifier, which needs no quotes.
pub(crate) fn is_word(text: &str) -> bool {
    (1..=MAX_WORD_BYTES).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./@".contains(&byte))
}
