//! A player's modules: which there are, on what terms each runs, and how they fill a headless seat.

pub(crate) mod bots;
pub(crate) mod building;
mod catalog;
pub mod description;
mod inputs;
pub(crate) mod kept;
pub(crate) mod lineup;
pub mod listing;
pub mod local;
pub(crate) mod settings;
pub mod switches;
mod terms;

pub(crate) use self::catalog::{Modules, open_file, starter_files, starters};
pub use self::inputs::Inputs;
pub(crate) use self::inputs::{complete_inputs, unfit_inputs};
pub(crate) use self::terms::Terms;
