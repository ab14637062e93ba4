//! Writes the [patch](crate::patch) between two values of any type, by comparing their JSON texts in one pass.

use serde::Serialize;
use serde_json::Number;
use serde_json::value::RawValue;

use crate::patch::{push_json, steps_between};

/// Gives the patches of a value that changes a little at a time.
pub(crate) struct PatchWriter<T> {
    last: Option<T>,
    json: Vec<u8>,
    /// Keeps its memory for the next value's JSON.
    spare: Vec<u8>,
}

/// The unread part of a text that serde_json wrote, which is valid and has no white space.
#[derive(Clone, Copy)]
struct Cursor<'json>(&'json [u8]);

impl<T> Default for PatchWriter<T> {
    fn default() -> Self {
        Self { last: None, json: b"null".into(), spare: Vec::new() }
    }
}

impl<T: Serialize + PartialEq> PatchWriter<T> {
    /// None if it is as it was.
    pub fn update(&mut self, value: T) -> Option<Box<RawValue>> {
        if self.last.as_ref() == Some(&value) {
            return None;
        }
        self.spare.clear();
        push_json(&mut self.spare, &value);
        self.last = Some(value);
        std::mem::swap(&mut self.json, &mut self.spare);
        let mut patch = Vec::with_capacity(128);
        let has_changed = diff(&mut Cursor(&self.spare), &mut Cursor(&self.json), &mut patch);
        has_changed.then(|| serde_json::from_slice(&patch).expect("a patch is JSON"))
    }
}

/// Reads one value from each text. If they differ, it appends their patch and gives true.
fn diff(old: &mut Cursor, new: &mut Cursor, patch: &mut Vec<u8>) -> bool {
    if matches!((old.peek(), new.peek()), (b'{', b'{') | (b'[', b'[')) {
        let (old_start, new_start, patch_start) = (*old, *new, patch.len());
        if let Some(has_changed) = diff_members(old, new, patch) {
            return has_changed;
        }
        (*old, *new) = (old_start, new_start);
        patch.truncate(patch_start);
    }
    let (old, new) = (old.take_value(), new.take_value());
    if old == new {
        return false;
    }
    match number(old).zip(number(new)).and_then(|(old, new)| steps_between(&old, &new)) {
        Some(steps) => push_json(patch, &steps),
        None => {
            patch.push(b'[');
            patch.extend_from_slice(new);
            patch.push(b']');
        }
    }
    true
}

/// For two objects or two arrays. None if their keys or their lengths differ.
fn diff_members(old: &mut Cursor, new: &mut Cursor, patch: &mut Vec<u8>) -> Option<bool> {
    let end = if new.peek() == b'{' { b'}' } else { b']' };
    let mut has_changed = false;
    old.take(1);
    new.take(1);
    for index in 0_usize.. {
        if new.peek() == end || old.peek() == end {
            break;
        }
        if index > 0 {
            old.take(1);
            new.take(1);
        }
        let member_start = patch.len();
        patch.push(if has_changed { b',' } else { b'{' });
        if end == b'}' {
            let key_and_colon = new.take(new.string_length() + 1);
            old.0 = old.0.strip_prefix(key_and_colon)?;
            patch.extend_from_slice(key_and_colon);
        } else {
            patch.push(b'"');
            push_json(patch, &index);
            patch.extend_from_slice(b"\":");
        }
        if diff(old, new, patch) {
            has_changed = true;
        } else {
            patch.truncate(member_start);
        }
    }
    if has_changed {
        patch.push(b'}');
    }
    (old.take(1) == new.take(1)).then_some(has_changed)
}

fn number(json: &[u8]) -> Option<Number> {
    let is_number = json[0] == b'-' || json[0].is_ascii_digit();
    is_number.then(|| serde_json::from_slice(json).ok())?
}

impl<'json> Cursor<'json> {
    fn peek(self) -> u8 {
        self.0[0]
    }

    fn take(&mut self, bytes: usize) -> &'json [u8] {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    fn take_value(&mut self) -> &'json [u8] {
        let (mut length, mut depth) = (0, 0);
        while let Some(&byte) = self.0.get(length) {
            match byte {
                b',' | b'}' | b']' if depth == 0 => break,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            length += if byte == b'"' { Self(&self.0[length..]).string_length() } else { 1 };
        }
        self.take(length)
    }

    /// Of the string that comes next, with its quotes.
    fn string_length(self) -> usize {
        let mut length = 1;
        while self.0[length] != b'"' {
            length += if self.0[length] == b'\\' { 2 } else { 1 };
        }
        length + 1
    }
}
