//! A project's scenario files, each made into a table.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use ccl_arena::Game;
use ccl_lab::{Scenario, TESTED_SEAT, Table};

use super::Tested;
use crate::error::{CliError, Result};
use crate::files;
use crate::lineup::Lineup;

pub struct Prepared {
    pub name: String,
    pub scenario: Scenario,
    pub table: Table,
}

/// All are read before any game is played, so that a mistake in one is told at once.
pub fn read(project: &Path, lineup: &Lineup, tested: &Tested) -> Result<Vec<Prepared>> {
    let folder = project.join("scenarios");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(&folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| CliError::io(&folder, &error))?;
    // Editors and macOS leave hidden files beside the real ones.
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml") && !stem(path).starts_with('.'));
    paths.sort();
    let prepared = paths.iter().map(|path| {
        let text = files::read_text(path)?;
        prepare(stem(path), &text, project, lineup, tested).map_err(|error| error.about(path.display()))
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
    let kits = seats.map(|seat| {
        let mut listed =
            if seat == TESTED_SEAT { tested.listed(scenario.inputs.as_ref())? } else { Vec::new() };
        if let Some((plan, runs)) =
            scenario.seats.get(&seat).and_then(|plan| Some((plan, plan.runs.as_ref()?)))
        {
            let mut others =
                lineup.find_all(runs.split(',').map(|name| from_project(project, name.trim())))?;
            others[0].1 = plan.inputs.clone();
            listed.extend(others);
        }
        lineup.bare_kit(listed)
    });
    let table = Table { deal, ..lineup.table(rules, kits.collect::<Result<_>>()?)? };
    Ok(Prepared { name, scenario, table })
}

/// A path in a scenario starts at its project, wherever the command runs.
fn from_project(project: &Path, name: &str) -> String {
    let path = project.join(name);
    if path.exists() { path.to_string_lossy().into() } else { name.into() }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn invalid(cause: impl Display) -> CliError {
    CliError::new("SCENARIO_INVALID", cause, "Correct the scenario file. docs/tools.md lists its keys.")
}
