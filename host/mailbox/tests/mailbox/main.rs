#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

mod fixture;
mod monitor;
mod properties;
mod reading;
