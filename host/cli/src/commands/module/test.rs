use ccl_app::Context;
use ccl_app::authoring::test::{TestModule, TestReport, TestedRun, test};
use ccl_app::text::{bytes, counted, grouped, plain, quoted};
use ccl_error::Result;
use clap::value_parser;

use crate::args::InputArgs;
use crate::commands::arena::table::MapArg;
use crate::costs::tally;
use crate::output::Printed;

/// Of more games than this, only those that failed are listed, and only this many.
const MAX_GAMES_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, which is built first, or a .wasm file or an id
    #[arg(value_name = "DIR|FILE", default_value = ".")]
    module: String,
    /// The first game's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many whole games to play; 0 runs the scenarios alone
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(..=10_000))]
    games: u64,
    #[command(flatten)]
    inputs: InputArgs,
    /// Other modules for its seat, with commas, such as the Perception that it listens to
    #[arg(long, value_name = "MODULES", value_delimiter = ',')]
    with: Vec<String>,
    #[command(flatten)]
    map: MapArg,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let Self { module, seed, games, inputs, with, map } = self;
        let report = test(
            context,
            &TestModule {
                module,
                first_seed: seed,
                games,
                inputs: inputs.into(),
                with,
                random_map: map.is_random(),
            },
        )?;
        Ok(Printed::json(&report)
            .or_text(describe(&report))
            .with_warnings(&report.warnings)
            .succeeding_if(report.ok))
    }
}

fn describe(report: &TestReport) -> String {
    let TestReport { stats, games, scenarios, .. } = report;
    let failed = games.iter().chain(scenarios).filter(|run| !run.ok).count();
    let mut text = format!("{} in seat 1:\n", report.id);
    let listed = games.iter().filter(|run| games.len() <= MAX_GAMES_LISTED || !run.ok);
    text.extend(listed.take(MAX_GAMES_LISTED).map(|run| line(run, "game with")));
    text.extend(scenarios.iter().map(|run| line(run, "scenario")));
    text += &format!(
        "\n  calls    {}, using {} fuel; the most in one was {}\n  memory   {}\n",
        grouped(stats.calls),
        grouped(stats.fuel),
        grouped(stats.peak_fuel),
        bytes(stats.peak_memory_bytes),
    );
    let reflexes = report.bound_behavior.iter().map(|behavior| (behavior.as_str().into(), stats.reflexes));
    let kinds = [
        ("actions", &stats.actions),
        ("events", &stats.events),
        ("reflexes", &reflexes.collect()),
        ("refused", &stats.refusals),
    ];
    for (name, counts) in kinds.into_iter().filter(|(_, counts)| !counts.is_empty()) {
        text += &format!("  {name:<8} {}\n", tally(counts));
    }
    text += &format!("  digest   {}\n", report.digest);
    if !report.log.is_empty() {
        text += "\nFrom its log:\n";
        text.extend(report.log.iter().map(|line| format!("  {}\n", plain(line))));
    }
    let played = format!("{} and {}", counted(games.len(), "game"), counted(scenarios.len(), "scenario"));
    match &report.recording {
        Some(path) => format!(
            "{text}\nOf {played}, {failed} FAILED. To go through the first that did:\n  ccl replay {} --timeline",
            quoted(path)
        ),
        None => format!("{text}\nPassed {played}."),
    }
}

fn line(run: &TestedRun, what: &str) -> String {
    let summary = run.summary.as_ref().map(|summary| format!(": {summary}")).unwrap_or_default();
    let problems = run.problems.iter().flat_map(|problem| problem.lines());
    let problems: String = problems.map(|line| format!("            {line}\n")).collect();
    format!("  {:<6}  {what} {}{summary}\n{problems}", if run.ok { "ok" } else { "FAILED" }, run.name)
}
