use serde_json::json;

use super::trial::{Run, Trial};
use crate::commands::costs::tally;
use crate::output::Printed;
use crate::text::{bytes, counted, grouped, plain, quoted};

/// Of more games than this, only those that failed are listed, and only this many.
const MAX_GAMES_LISTED: usize = 10;

pub fn of(trial: &Trial) -> Printed {
    let failed = trial.games.iter().chain(&trial.scenarios).filter(|run| !run.ok).count();
    let mut json = json!({"ok": failed == 0, "id": trial.manifest.id, "digest": trial.digest});
    for (key, value) in json!(trial.stats).as_object().into_iter().flatten() {
        json[key] = value.clone();
    }
    json["faults"] = json!(trial.faults);
    json["games"] = json!(trial.games);
    json["scenarios"] = json!(trial.scenarios);
    json["log"] = json!(trial.log);
    json["recording"] = json!(trial.recording.as_ref().map(|path| path.to_string_lossy()));
    Printed::json(json).or_text(describe(trial, failed)).succeeding_if(failed == 0)
}

fn describe(trial: &Trial, failed: usize) -> String {
    let Trial { manifest, stats, games, scenarios, .. } = trial;
    let mut text = format!("{} in seat 1:\n", manifest.id);
    let listed = games.iter().filter(|run| games.len() <= MAX_GAMES_LISTED || !run.ok);
    text.extend(listed.take(MAX_GAMES_LISTED).map(|run| line(run, "game with")));
    text.extend(scenarios.iter().map(|run| line(run, "scenario")));
    text += &format!(
        "\n  calls    {}, using {} fuel; the dearest took {}\n  memory   {}\n",
        grouped(stats.calls),
        grouped(stats.fuel),
        grouped(stats.peak_fuel),
        bytes(stats.peak_memory_bytes),
    );
    let reflexes = manifest.trigger.iter().map(|binding| (binding.behavior.as_str().into(), stats.reflexes));
    let kinds = [
        ("actions", &stats.actions),
        ("events", &stats.events),
        ("reflexes", &reflexes.collect()),
        ("refused", &stats.refusals),
    ];
    for (name, counts) in kinds.into_iter().filter(|(_, counts)| !counts.is_empty()) {
        text += &format!("  {name:<8} {}\n", tally(counts));
    }
    text += &format!("  digest   {}\n", trial.digest);
    if !trial.log.is_empty() {
        text += "\nFrom its log:\n";
        text.extend(trial.log.iter().map(|line| format!("  {}\n", plain(line))));
    }
    let played = format!("{} and {}", counted(games.len(), "game"), counted(scenarios.len(), "scenario"));
    match &trial.recording {
        Some(path) => format!(
            "{text}\nOf {played}, {failed} FAILED. To go through the first that did:\n  ccl replay {} --timeline",
            quoted(path)
        ),
        None => format!("{text}\nPassed {played}."),
    }
}

fn line(run: &Run, what: &str) -> String {
    let summary = run.summary.as_ref().map(|summary| format!(": {summary}")).unwrap_or_default();
    let problems = run.problems.iter().flat_map(|problem| problem.lines());
    let problems: String = problems.map(|line| format!("            {line}\n")).collect();
    format!("  {:<6}  {what} {}{summary}\n{problems}", if run.ok { "ok" } else { "FAILED" }, run.name)
}
