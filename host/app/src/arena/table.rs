//! The other players and the map, which `arena run` and `arena compare` choose alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ccl_arena::Rules;
use ccl_error::{Error, Result};
use ccl_lab::{SeatModules, Series};

use crate::modules::lineup::Lineup;
use crate::workspace::rules;

#[derive(Default)]
pub struct TableOptions {
    /// Lists of modules, with commas. Each other seat draws one. With none, those seats are bots.
    pub opponents: Vec<String>,
    pub rules: Option<PathBuf>,
    pub random_map: bool,
}

impl TableOptions {
    /// `fixed_seats` come first, from seat 1.
    pub(crate) fn series(&self, lineup: &Lineup, fixed_seats: Vec<SeatModules>) -> Result<Series> {
        let rules = read_rules(self.rules.as_deref(), self.random_map)?;
        if !self.opponents.is_empty() && fixed_seats.len() == rules.seats() {
            return Err(Error::usage("`--seat` fills every seat, so none is left for `--opponents`"));
        }
        let opponents = self.opponents.iter().map(|names| {
            lineup.seat_of(names.split(',')).map_err(|error| error.about(format!("--opponents {names}")))
        });
        Ok(Series {
            opponents: opponents.collect::<Result<_>>()?,
            fixed_seats: fixed_seats.len(),
            base: lineup.table(rules, fixed_seats)?,
            random_map: self.random_map,
            league_seed: None,
        })
    }
}

pub(super) fn read_rules(file: Option<&Path>, random_map: bool) -> Result<Arc<Rules>> {
    let rules = rules::read(file)?;
    if random_map && rules.has_own_map() {
        let error =
            Error::usage("the rules file sets `map` or `start_room`, which `--map random` would replace");
        return Err(error.hint("Leave out `--map random`, or take those keys out of the file."));
    }
    Ok(rules)
}
