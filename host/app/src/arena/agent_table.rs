//! How the agents played, in words for a terminal or a page.

use ccl_lab::{AgentReport, Wins};

use crate::text::grouped;

/// What each figure is, and the figure.
pub fn rows(report: &AgentReport) -> Vec<[String; 2]> {
    let facts = &report.facts;
    let of = |part, whole| format!("{} of {}", grouped(part), grouped(whole));
    let roles = report.roles.iter().map(|(role, it)| [format!("  as {}", role.english_name()), wins(it)]);
    let by_chance = facts.votes_at_killers_by_chance;
    let about = if facts.tokens_estimated { "about " } else { "" };
    let others = [
        (
            "votes at a killer",
            format!("{}; by chance, {by_chance:.1}", of(report.votes_at_killers, report.votes)),
        ),
        ("skips", grouped(report.skips)),
        ("claims", format!("{} true, {} false", grouped(facts.true_claims), grouped(facts.false_claims))),
        ("its lies that moved a vote", of(facts.lies_that_moved_a_vote, facts.lies)),
        ("others' lies that moved its vote", of(facts.lies_that_moved_its_vote, facts.lies_heard)),
        ("turns missed", of(facts.turns_missed, facts.turns_due)),
        ("tokens a game", format!("{about}{}", grouped(report.tokens_per_game))),
    ];
    let others = others.map(|(title, figure)| [title.into(), figure]);
    [["won".into(), wins(&report.overall)]].into_iter().chain(roles).chain(others).collect()
}

fn wins(Wins { games, wins, win_rate, interval }: &Wins) -> String {
    let [rate, low, high] = [*win_rate, interval[0], interval[1]].map(|share| 100.0 * share);
    format!("{} of {}: {rate:.0}% ({low:.0} to {high:.0})", grouped(*wins), grouped(*games))
}
