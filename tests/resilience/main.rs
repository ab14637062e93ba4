//! ccl under faults, strange input and long use.

#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

mod fuzzing;
mod simulation;
mod soak;
