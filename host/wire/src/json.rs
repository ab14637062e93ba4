use serde::de::DeserializeOwned;
use serde_json::Value;

/// The length of `\uXXXX`.
const ESCAPE_BYTES: usize = 6;

/// Parses JSON, and replaces each lone UTF-16 surrogate with U+FFFD. JavaScript and Python both write one
/// when they cut a string inside an emoji.
pub fn parse(text: &str) -> serde_json::Result<Value> {
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)))
}

/// Reads a null field as a missing one.
pub fn from_value<T: DeserializeOwned>(mut value: Value) -> serde_json::Result<T> {
    drop_nulls(&mut value);
    serde_json::from_value(value)
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            drop_nulls(field);
            !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

fn without_lone_surrogates(text: &str) -> String {
    let unit_at =
        |at: usize| u16::from_str_radix(text.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = text.to_owned();
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        at += match unit_at(at) {
            Some(0xd800..=0xdbff) if matches!(unit_at(at + ESCAPE_BYTES), Some(0xdc00..=0xdfff)) => {
                2 * ESCAPE_BYTES
            }
            Some(0xd800..=0xdfff) => {
                repaired.replace_range(at..at + ESCAPE_BYTES, "\\ufffd");
                ESCAPE_BYTES
            }
            _ if byte == b'\\' => 2,
            _ => 1,
        };
    }
    repaired
}
