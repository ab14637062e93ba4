//! What a release promised still holds: its interfaces, and all that users stored with it.

#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

mod fields;
mod interfaces;
mod released;
mod security;
mod stored;
