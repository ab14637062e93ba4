//! Merges shards into the run that they were cut from.

use std::collections::{BTreeMap, HashMap};

use ccl_arena::Winner;
use ccl_error::Code;
use ccl_manifest::ModuleId;
use ccl_runtime::Stats;
use serde::Serialize;

use crate::summary::MAX_FAULT_DETAILS;
use crate::{AgentReports, GameLine, Run, SeatFault, Shard, ShardFile, Standings};

/// Of each kind of problem; the rest are counted.
const MAX_PROBLEMS_NAMED: usize = 20;

/// Each field is exactly what one whole run gives under that name.
#[derive(Debug, Serialize)]
pub struct Report {
    pub run: Run,
    pub standings: Standings,
    pub games: Vec<GameLine>,
    pub wins: BTreeMap<Winner, u64>,
    pub modules: BTreeMap<ModuleId, Stats>,
    pub faults: usize,
    pub fault_details: Vec<SeatFault>,
    #[serde(skip_serializing_if = "AgentReports::is_empty")]
    pub agents: AgentReports,
}

/// Names every problem, and has the code of the gravest.
#[derive(Debug, thiserror::Error)]
#[error("{}", problems.join("; "))]
pub struct MergeError {
    code: Code,
    problems: Vec<String>,
}

impl Report {
    /// Each shard comes with the name of its file. There must be at least one.
    pub fn merge(mut shards: Vec<(String, ShardFile)>) -> Result<Self, MergeError> {
        let run = check(&shards)?.clone();
        // Ratings depend on the order of the games.
        shards.sort_by_key(|(_, file)| file.shard.index);
        let (games, wins, modules, faults, fault_details, agents) = Default::default();
        let mut report = Self {
            run,
            standings: Standings::Run(Vec::new()),
            games,
            wins,
            modules,
            faults,
            fault_details,
            agents,
        };
        for (_, file) in shards {
            file.games.iter().for_each(|game| *report.wins.entry(game.winner).or_default() += 1);
            report.games.extend(file.games);
            file.modules
                .into_iter()
                .for_each(|(id, stats)| report.modules.entry(id).or_default().merge(&stats));
            report.agents.merge(&file.agents);
            report.faults += file.faults;
            report.fault_details.extend(file.fault_details);
            report.fault_details.truncate(MAX_FAULT_DETAILS);
        }
        Ok(Self { standings: Standings::new(&report.run, &report.games), ..report })
    }
}

fn check(shards: &[(String, ShardFile)]) -> Result<&Run, MergeError> {
    let (usual_name, usual) = most_usual(shards);
    let count = usual.shard.count;
    let (mut mismatched, mut names) = (Vec::new(), BTreeMap::<_, Vec<&str>>::new());
    for (name, ShardFile { shard, run, .. }) in shards {
        let mut differences = run.differences(&usual.run);
        if shard.count != count {
            differences.push(format!("{} shards in place of {count}", shard.count));
        }
        if differences.is_empty() {
            names.entry(shard.index).or_default().push(name);
        } else {
            let differences = differences.join(", ");
            mismatched
                .push(format!("shard {shard} in {name} does not match {usual_name}: it has {differences}"));
        }
    }
    let repeated = (names.iter().filter(|(_, names)| names.len() > 1)).map(|(&index, names)| {
        format!("shard {} is repeated, in {}", Shard { index, count }, names.join(" and "))
    });
    let repeated: Vec<_> = repeated.collect();
    let missing = (1..=count).filter(|index| !names.contains_key(index)).take(MAX_PROBLEMS_NAMED);
    let missing = missing.map(|index| format!("shard {} is missing", Shard { index, count })).collect();

    let mut error: Option<MergeError> = None;
    for (code, adjective, total, problems) in [
        (Code::ShardMismatch, "mismatched", mismatched.len() as u64, mismatched),
        (Code::ShardRepeated, "repeated", repeated.len() as u64, repeated),
        (Code::ShardMissing, "missing", count - names.len() as u64, missing),
    ] {
        let unnamed = total.saturating_sub(MAX_PROBLEMS_NAMED as u64);
        let rest = (unnamed > 0).then(|| format!("{unnamed} more {adjective}"));
        for problem in problems.into_iter().take(MAX_PROBLEMS_NAMED).chain(rest) {
            error
                .get_or_insert(MergeError { code: code.clone(), problems: Vec::new() })
                .problems
                .push(problem);
        }
    }
    error.map_or(Ok(&usual.run), Err)
}

/// The first shard of the run that most belong to, so that a stray is blamed even if it comes first.
fn most_usual(shards: &[(String, ShardFile)]) -> &(String, ShardFile) {
    let mut sizes = HashMap::<_, usize>::new();
    shards.iter().for_each(|(_, file)| *sizes.entry((&file.run, file.shard.count)).or_default() += 1);
    let usual = shards.iter().rev().max_by_key(|(_, file)| sizes[&(&file.run, file.shard.count)]);
    usual.expect("the caller gives at least one shard")
}

ccl_error::into_error!(MergeError);

impl MergeError {
    pub fn code(&self) -> Code {
        self.code.clone()
    }

    pub fn hint(&self) -> &'static str {
        "Give each shard once. Run a missing or mismatched one with the same ccl, modules, config and options as the rest."
    }
}
