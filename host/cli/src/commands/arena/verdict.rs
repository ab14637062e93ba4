//! The result of `arena compare`, for people.

use ccl_app::arena::compare::{CompareResult, Lead, NamedRecord};
use ccl_app::text::{counted, grouped, plain, table};
use ccl_lab::Verdict;

use crate::costs;

pub fn describe(result: &CompareResult) -> String {
    let overall = &result.overall;
    let (a, b) = (plain(&overall.a.name), plain(&overall.b.name));
    let games = counted(overall.games as usize, "game");
    let mut text = match result.verdict {
        Verdict::A => format!("A is better: {a} beats {b}, after {games}.\n"),
        Verdict::B => format!("B is better: {b} beats {a}, after {games}.\n"),
        Verdict::Undecided => format!("Undecided: the budget ran out after {games}. `--games` raises it.\n"),
    };
    text += &format!(
        "B's win rate less A's is {} points: {}, with {}% confidence.\n",
        points(overall.difference),
        interval(overall),
        (result.confidence * 100.0) as f32,
    );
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

fn sides_table(sides: [(&str, &NamedRecord); 2]) -> String {
    let rows = sides.map(|(letter, NamedRecord { record, name, .. })| {
        let [won, drawn, lost, faulted, faults] =
            [record.wins, record.draws, record.losses, record.faulted_losses, record.faults].map(grouped);
        [format!("{letter}: {}", plain(name)), won, drawn, lost, faulted, faults]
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
    let [a, b] = wins.map(|wins| format!("{:.1}%", 100.0 * wins as f64 / pairs as f64));
    [title.into(), grouped(pairs), a, b, points(lead.difference), interval(lead)]
}

fn interval<R>(lead: &Lead<R>) -> String {
    lead.interval.map(points).join(" to ")
}

fn points(difference: f64) -> String {
    format!("{:+.1}", 100.0 * difference)
}
