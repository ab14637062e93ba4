//! A project's scenario files, each made into a table.

use std::fmt::Display;
use std::path::Path;

use ccl_arena::Game;
use ccl_error::{Code, Error, Result};
use ccl_lab::{Scenario, TESTED_SEAT, Table};

use super::Tested;
use crate::modules::lineup::Lineup;
use crate::workspace::files;

pub struct Prepared {
    pub name: String,
    pub scenario: Scenario,
    pub table: Table,
}

/// All are read before any game is played, so that a mistake in one is told at once.
pub(super) fn read(project: &Path, lineup: &Lineup, tested: &Tested) -> Result<Vec<Prepared>> {
    let paths = files::with_extension(&project.join("scenarios"), "toml")?;
    let prepared = paths.iter().map(|path| {
        let text = files::read_text(path)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        prepare(name, &text, project, lineup, tested).map_err(|error| error.about(path.display()))
    });
    prepared.collect()
}

fn prepare(name: String, text: &str, project: &Path, lineup: &Lineup, tested: &Tested) -> Result<Prepared> {
    let scenario = Scenario::parse(text).map_err(invalid)?;
    let rules = scenario.rules().map_err(invalid)?;
    let deal = scenario.deal(rules.map()).map_err(invalid)?;
    let names = (1..=rules.seats()).map(|seat| seat.to_string()).collect();
    let seats = Game::new(rules.clone(), scenario.seed, names, &deal).map_err(invalid)?.setup().seats();
    if let Some(seat) = scenario.seats.keys().find(|seat| !seats.contains(seat)) {
        return Err(invalid(format!(
            "there is no seat {seat}; seats are numbered from 1 to {}",
            seats.end()
        )));
    }
    let seat_modules = seats.map(|seat| {
        let mut listed =
            if seat == TESTED_SEAT { tested.listed(scenario.inputs.as_ref())? } else { Vec::new() };
        if let Some((plan, runs)) =
            scenario.seats.get(&seat).and_then(|plan| Some((plan, plan.runs.as_ref()?)))
        {
            let mut others =
                lineup.find_all(runs.split(',').map(|name| from_project(project, name.trim())))?;
            others[0].inputs = plan.inputs.clone();
            listed.extend(others);
        }
        lineup.bare_seat(listed)
    });
    let table = Table { deal, ..lineup.table(rules, seat_modules.collect::<Result<_>>()?)? };
    Ok(Prepared { name, scenario, table })
}

/// A path in a scenario starts at its project, wherever the command runs.
fn from_project(project: &Path, name: &str) -> String {
    let path = project.join(name);
    if path.exists() { path.to_string_lossy().into() } else { name.into() }
}

fn invalid(cause: impl Display) -> Error {
    Error::new(Code::ScenarioInvalid, cause, "Correct the scenario file. docs/tools.md lists its keys.")
}
