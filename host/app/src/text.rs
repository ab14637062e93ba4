//! Numbers, paths and other people's words, as text for people.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use ccl_lab::SeatFault;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

/// A path in a result. One that is not Unicode is written as nearly as JSON allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShownPath(pub PathBuf);

impl<T: Into<PathBuf>> From<T> for ShownPath {
    fn from(path: T) -> Self {
        Self(path.into())
    }
}

impl Deref for ShownPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl fmt::Display for ShownPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Windows takes either separator, and a user's part of a path may have the other one.
        if cfg!(windows) {
            PathBuf::from_iter(self.0.components()).display().fmt(f)
        } else {
            self.0.display().fmt(f)
        }
    }
}

impl Serialize for ShownPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whether a character can drive a terminal, end a line, or reorder what is shown.
fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Someone else's text, on one line and harmless.
pub fn plain(text: &str) -> String {
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

/// Aligns rows under their headings. A heading that begins with `>` puts its column to the right.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let titles = headings.map(|heading| heading.trim_start_matches('>').to_owned());
    let rows: Vec<_> = [titles].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(headings).zip(widths).map(|((cell, heading), width)| {
            // A Chinese character takes two columns, which `format!` would count as one.
            let padding = " ".repeat(width - cell.width());
            if heading.starts_with('>') { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") }
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// 1234567 as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub fn bytes(count: u64) -> String {
    format!("{} KiB", grouped(count.div_ceil(1024)))
}

/// Game time, as `3:07`.
pub fn clock(secs: f64) -> String {
    format!("{}:{:02}", secs as u64 / 60, secs as u64 % 60)
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// A path, to be typed as one word of a command.
pub fn quoted(path: &Path) -> String {
    let path = path.display().to_string();
    if path.chars().all(|c| c.is_alphanumeric() || "/\\:._-".contains(c)) {
        path
    } else {
        format!("\"{path}\"")
    }
}

/// A module's fault, on one line.
pub fn fault(SeatFault { kind, message, at, .. }: &SeatFault) -> String {
    let place = at.as_deref().map(|at| format!(" at {at}")).unwrap_or_default();
    plain(&format!("{kind} fault{place}: {message}"))
}

/// With commas, or `none`.
pub fn listed(items: &[impl ToString]) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

/// Words, as a POSIX shell must be given them.
pub fn command_line<'word>(words: impl IntoIterator<Item = &'word str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("only a NUL can be refused")
}

/// Inputs, as `key=value` words.
pub fn input_pairs(inputs: &ccl_game::event::Fields) -> Vec<String> {
    let pair = |(key, value): (&String, &serde_json::Value)| match value.as_str() {
        Some(text) => format!("{key}={text}"),
        None => format!("{key}={value}"),
    };
    inputs.iter().map(pair).collect()
}
