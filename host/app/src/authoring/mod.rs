//! Making, building, checking and testing a module.

pub mod check;
pub mod dev;
pub mod diagnostics;
pub mod pack;
pub mod project;
pub mod test;
