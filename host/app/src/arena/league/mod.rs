//! Rating modules against each other, at mixed tables.

mod entrants;
mod page;

use std::path::PathBuf;

use ccl_error::Result;
use ccl_lab::Standings;

pub(super) use self::page::write as write_page;
use super::run::{Batch, RunResult, play_batch};
use super::{Progress, TableOptions};
use crate::modules::lineup::Lineup;
use crate::workspace::Context;

pub struct League {
    /// Each is a list of modules with commas, a folder of modules or projects, or a Hub index.
    pub entrants: Vec<String>,
    pub rules: Option<PathBuf>,
    pub random_map: bool,
    pub batch: Batch,
    /// Where to draw the standings. Sample replays go in a folder beside it.
    pub page: Option<PathBuf>,
}

pub fn league(context: &Context, request: &League, progress: &dyn Progress) -> Result<RunResult> {
    let lineup = Lineup::with_agents(context)?;
    let table =
        TableOptions { opponents: Vec::new(), rules: request.rules.clone(), random_map: request.random_map };
    let mut series = table.series(&lineup, Vec::new())?;
    series.opponents = entrants::gather(context, &lineup, &request.entrants)?;
    series.league_seed = Some(request.batch.first_seed);
    let mut result = play_batch(context, &lineup, &series, &request.batch, progress)?;
    if let (Some(path), Standings::League(standings)) = (&request.page, &result.standings) {
        let games = &result.summary.games;
        // Whoever interrupts wants the command to end.
        let samples = if result.completion.interrupted {
            Vec::new()
        } else {
            page::record_samples(context, &lineup, &series, standings, games, path)?
        };
        let agents = result.completion.with_agents.as_ref().map(|it| &it.agents);
        page::write(path, standings, agents, games.len(), &samples)?;
        result.page = Some(path.into());
    }
    Ok(result)
}
