#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

mod desk;
mod monitor;
mod properties;
mod reading;
