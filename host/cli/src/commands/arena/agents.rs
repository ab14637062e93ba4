//! How a run's agents played, and what they cost.

use ccl_app::arena::{AgentCompletion, agent_table};
use ccl_app::text::{counted, grouped, plain, table};
use ccl_lab::AgentReports;

/// JSON has them all.
const MAX_FAILURES_SHOWN: usize = 5;

pub fn tables(reports: &AgentReports) -> String {
    let tables = reports.0.iter().map(|(name, report)| table([&plain(name), ""], agent_table::rows(report)));
    tables.flat_map(|table| ["\n".into(), table]).collect()
}

pub fn describe(AgentCompletion { agents, spent, failed_games, stopped }: &AgentCompletion) -> String {
    let mut text = format!(
        "\n{}\nSpent {} tokens in {}. Kept replies served {} more.",
        tables(agents),
        grouped(spent.tokens),
        counted(spent.requests as usize, "request"),
        grouped(spent.kept_replies),
    );
    if !failed_games.is_empty() {
        let games = counted(failed_games.len(), "game");
        text +=
            &format!("\n\nNot counted: {games} in which an endpoint failed. The same command tries again.");
        let failures = failed_games.iter().take(MAX_FAILURES_SHOWN);
        text.extend(failures.map(|game| format!("\n  seed {}: {}", game.seed, plain(&game.error.message))));
    }
    text.extend(stopped.iter().map(|error| {
        format!(
            "\n\nStopped, with the result so far: {} [{}]\n{}",
            plain(&error.message),
            error.code,
            error.hint
        )
    }));
    text
}
