//! What a module writes down: its log, marks on the replay, and a small store. None of it reaches
//! the game. `println!` goes nowhere, so use [`debug!`](crate::debug), [`info!`](crate::info),
//! [`warn!`](crate::warn) and [`error!`](crate::error).

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Point, host};

#[doc(hidden)]
pub fn log(level: &str, message: fmt::Arguments) {
    host::log(level, &fmt::format(message));
}

/// Writes to the module's log at the level `debug`, with the arguments of `format!`.
#[macro_export]
macro_rules! debug {
    ($($format:tt)+) => { $crate::notes::log("debug", format_args!($($format)+)) };
}

/// Writes to the module's log at the level `info`, with the arguments of `format!`.
#[macro_export]
macro_rules! info {
    ($($format:tt)+) => { $crate::notes::log("info", format_args!($($format)+)) };
}

/// Writes to the module's log at the level `warn`, with the arguments of `format!`.
#[macro_export]
macro_rules! warn {
    ($($format:tt)+) => { $crate::notes::log("warn", format_args!($($format)+)) };
}

/// Writes to the module's log at the level `error`, with the arguments of `format!`.
#[macro_export]
macro_rules! error {
    ($($format:tt)+) => { $crate::notes::log("error", format_args!($($format)+)) };
}

/// Draws a point on the replay's map.
pub fn mark_point(at: Point, label: &str) {
    host::mark("point", &[at], label);
}

/// Draws a line through the points on the replay's map.
pub fn mark_line(points: &[Point], label: &str) {
    host::mark("line", points, label);
}

/// Draws a circle on the replay's map.
pub fn mark_circle(centre: Point, radius: f64, label: &str) {
    host::mark("circle", &[centre, centre + Point::new(radius, 0.0)], label);
}

/// The store had no room for a value, and is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoreFull;

impl fmt::Display for StoreFull {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the module's store is full")
    }
}

impl std::error::Error for StoreFull {}

/// Keeps a value as JSON. The store is private to one seat, module and game, starts empty, and
/// outlives an instance. Panics if the value cannot be written as JSON.
#[track_caller]
pub fn save(key: &str, value: impl Serialize) -> Result<(), StoreFull> {
    host::store_set(key, Some(&crate::to_json(&value))).then_some(()).ok_or(StoreFull)
}

/// What [`save`] kept. `None` if there is nothing, or if it does not fit `T`, which is logged.
pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&host::store_get(key)?)
        .inspect_err(|error| warn!("cannot read `{key}` from the store: {error}"))
        .ok()
}

/// Deletes what [`save`] kept.
pub fn forget(key: &str) {
    host::store_set(key, None);
}
