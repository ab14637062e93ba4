//! The result of `arena compare`, for people.

use ccl_app::arena::compare::{CompareResult, Lead, NamedRecord};
use ccl_app::text::{counted, grouped, input_pairs, plain, table};
use ccl_lab::Verdict;

use crate::costs;

pub fn describe(result: &CompareResult) -> String {
    let overall = &result.overall;
    let (a, b) = (title(&overall.a), title(&overall.b));
    let games = counted(overall.games as usize, "game");
    let mut text = match result.verdict {
        Verdict::A => format!("A is better: {a} beats {b}, after {games}.\n"),
        Verdict::B => format!("B is better: {b} beats {a}, after {games}.\n"),
        Verdict::Undecided if result.completion.interrupted || result.precision_reached == Some(true) => {
            format!("Undecided, after {games}.\n")
        }
        Verdict::Undecided => format!("Undecided: the budget ran out after {games}. `--games` raises it.\n"),
    };
    text += &format!(
        "B's win rate less A's is {} points: {}, with {}% confidence.\n",
        points(overall.difference),
        interval(overall),
        (result.confidence * 100.0) as f32,
    );
    if result.precision_reached == Some(false) && !result.completion.interrupted {
        text += "The budget ran out before the interval was as narrow as asked. `--games` raises it.\n";
    }
    if result.identical_pairs == overall.pairs.pairs() {
        text += "The two sides acted alike in every game.\n";
    }
    let sides = [("A", &overall.a), ("B", &overall.b)];
    text += &format!("\n{}\n{}", sides_table(sides), roles_table(result));
    for (letter, side) in sides.into_iter().filter(|(_, side)| side.record.faults > 0) {
        let games = counted(side.record.faulted_games as usize, "game");
        text += &format!("\n{letter} faulted in {games}, which went on as they would in live play:\n");
        text += &costs::faults(&side.fault_details);
    }
    text
}

fn title(side: &NamedRecord) -> String {
    match input_pairs(&side.differing_inputs).join(" ") {
        inputs if inputs.is_empty() => plain(&side.name),
        inputs => plain(&format!("{} ({inputs})", side.name)),
    }
}

fn sides_table(sides: [(&str, &NamedRecord); 2]) -> String {
    let rows = sides.map(|(letter, side @ NamedRecord { record, .. })| {
        let [won, drawn, lost, faulted, faults] =
            [record.wins, record.draws, record.losses, record.faulted_losses, record.faults].map(grouped);
        [format!("{letter}: {}", title(side)), won, drawn, lost, faulted, faults]
    });
    table(["side", ">won", ">drawn", ">lost", ">lost after a fault", ">faults"], rows)
}

fn roles_table(CompareResult { overall, roles, .. }: &CompareResult) -> String {
    let by_role = roles.iter().map(|(role, lead)| row(role.english_name(), lead, [lead.a.wins, lead.b.wins]));
    let all = row("all", overall, [overall.a.record.wins, overall.b.record.wins]);
    table(["role", ">pairs", ">A won", ">B won", ">B less A", ">interval"], by_role.chain([all]))
}

fn row<R>(title: &str, lead: &Lead<R>, wins: [u64; 2]) -> [String; 6] {
    let pairs = lead.pairs.pairs();
    let [a, b] = wins.map(|wins| format!("{:.1}%", 100.0 * wins as f64 / pairs.max(1) as f64));
    [title.into(), grouped(pairs), a, b, points(lead.difference), interval(lead)]
}

fn interval<R>(lead: &Lead<R>) -> String {
    lead.interval.map(points).join(" to ")
}

pub fn points(difference: f64) -> String {
    format!("{:+.1}", 100.0 * difference)
}
