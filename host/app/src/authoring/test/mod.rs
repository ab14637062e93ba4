//! Testing a module: seeded games with it in seat 1, and its project's scenarios.

mod runner;
mod scenarios;

use std::collections::VecDeque;
use std::path::Path;

use ccl_error::{Error, Result};
use ccl_game::event::Fields;
use ccl_lab::SeatFault;
use ccl_manifest::{Entry, ModuleId};
use ccl_runtime::Stats;
use serde::{Serialize, Serializer};
use serde_json::json;

use self::runner::Runner;
use crate::arena::{TableOptions, seeds};
use crate::modules::Inputs;
use crate::modules::lineup::{Lineup, Listed};
use crate::text::ShownPath;
use crate::workspace::Context;

pub struct TestModule {
    /// A project's folder, a file or an id.
    pub module: String,
    pub first_seed: u64,
    pub games: u64,
    pub inputs: Inputs,
    /// Other modules for its seat.
    pub with: Vec<String>,
    /// For the whole games. A scenario names its places, so it keeps its map.
    pub random_map: bool,
}

#[derive(Debug, Serialize)]
pub struct TestReport {
    pub ok: bool,
    pub id: ModuleId,
    /// The Behavior that a Trigger starts.
    #[serde(skip)]
    pub bound_behavior: Option<ModuleId>,
    pub digest: String,
    #[serde(flatten, serialize_with = "without_fault_counts")]
    pub stats: Stats,
    pub faults: Vec<SeatFault>,
    pub games: Vec<TestedRun>,
    pub scenarios: Vec<TestedRun>,
    /// The end of the log, from the first run that failed, or else from the last that logged.
    pub log: VecDeque<String>,
    /// Of the first run that failed.
    pub recording: Option<ShownPath>,
    pub warnings: Vec<String>,
}

/// One game or scenario.
#[derive(Debug, Serialize)]
pub struct TestedRun {
    pub name: String,
    pub ok: bool,
    /// How a game went for seat 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub problems: Vec<String>,
}

/// The modules of seat 1.
struct Tested {
    module: Listed,
    companions: Vec<Listed>,
}

pub fn test(context: &Context, request: &TestModule) -> Result<TestReport> {
    let seeds = seeds(request.first_seed, request.games)?;
    let lineup = Lineup::of_workspace(context)?;
    let mut module = lineup.find(&request.module)?;
    module.inputs = request.inputs.read(module.manifest())?;
    let tested = Tested { module, companions: lineup.find_all(&request.with)? };
    let scenarios = scenarios::read(Path::new(&request.module), &lineup, &tested)?;
    if scenarios.is_empty() && seeds.is_empty() {
        return Err(Error::usage("with `--games 0` and no scenarios, there is nothing to test"));
    }

    let report = TestReport::empty(&tested.module.entry);
    let mut runner = Runner { context, lineup: &lineup, id: tested.module.id(), report };
    if !seeds.is_empty() {
        let table = TableOptions { random_map: request.random_map, ..TableOptions::default() };
        let series = table.series(&lineup, vec![lineup.seat(tested.listed(None)?)?])?;
        seeds.into_iter().try_for_each(|seed| runner.play_game(&series.table(seed)?, seed))?;
    }
    scenarios.iter().try_for_each(|scenario| runner.play_scenario(scenario))?;
    Ok(TestReport { warnings: lineup.warnings(), ..runner.report })
}

impl TestReport {
    fn empty(entry: &Entry) -> Self {
        let manifest = entry.manifest();
        Self {
            ok: true,
            id: manifest.id.clone(),
            bound_behavior: manifest.trigger.as_ref().map(|binding| binding.behavior.clone()),
            digest: String::new(),
            stats: Stats::default(),
            faults: Vec::new(),
            games: Vec::new(),
            scenarios: Vec::new(),
            log: VecDeque::new(),
            recording: None,
            warnings: Vec::new(),
        }
    }
}

/// The report's own `faults` has each one in full.
fn without_fault_counts<S: Serializer>(stats: &Stats, serializer: S) -> Result<S::Ok, S::Error> {
    let stats = json!(stats);
    serializer.collect_map(stats.as_object().into_iter().flatten().filter(|(key, _)| *key != "faults"))
}

impl Tested {
    /// A scenario's own inputs come before those on the command line.
    fn listed(&self, inputs: Option<&Fields>) -> Result<Vec<Listed>> {
        let inputs = inputs.unwrap_or(&self.module.inputs).clone();
        let first = Listed { inputs, ..self.module.clone() };
        let hint = "Give its inputs with `--set KEY=VALUE`, or in a scenario as `inputs = { KEY = VALUE }`.";
        first.check_inputs().map_err(|error| error.hint(hint))?;
        Ok([first].into_iter().chain(self.companions.iter().cloned()).collect())
    }
}
