//! The result of `arena compare`, as JSON and for people.

use ccl_lab::{Comparison, Tally, Verdict};
use serde_json::{Map, Value, json};

use crate::commands::costs;
use crate::text::{counted, grouped, plain, table};

pub struct Findings {
    /// A's and B's, as they were typed.
    pub names: [String; 2],
    pub seed: u64,
    pub confidence: f64,
    pub comparison: Comparison,
}

impl Findings {
    pub fn json(&self) -> Value {
        let Comparison { overall, roles, identical_pairs, fault_details } = &self.comparison;
        let fields = |Tally { score, sides: [a, b] }: &Tally| {
            let (difference, interval) = (score.difference(), score.interval(self.confidence));
            json!({
                "games": 2 * score.pairs(), "pairs": score, "difference": difference, "interval": interval,
                "a": a, "b": b,
            })
        };
        let mut json = fields(overall);
        json["verdict"] = json!(overall.score.verdict(self.confidence));
        json["confidence"] = self.confidence.into();
        json["seed"] = self.seed.into();
        json["identical_pairs"] = (*identical_pairs).into();
        json["roles"] = Map::from_iter(roles.iter().map(|(role, it)| (role.id().into(), fields(it)))).into();
        for ((side, name), faults) in ["a", "b"].into_iter().zip(&self.names).zip(fault_details) {
            json[side]["name"] = name.as_str().into();
            json[side]["fault_details"] = json!(faults);
        }
        json
    }

    pub fn text(&self) -> String {
        let Comparison { overall, identical_pairs, fault_details, .. } = &self.comparison;
        let [a, b] = self.names.each_ref().map(|name| plain(name));
        let (score, games) = (overall.score, counted(2 * overall.score.pairs() as usize, "game"));
        let mut text = match score.verdict(self.confidence) {
            Verdict::A => format!("A is better: {a} beats {b}, after {games}.\n"),
            Verdict::B => format!("B is better: {b} beats {a}, after {games}.\n"),
            Verdict::Undecided => {
                format!("Undecided: the budget ran out after {games}. `--games` raises it.\n")
            }
        };
        text += &format!(
            "B's win rate less A's is {} points: {}, with {}% confidence.\n",
            points(score.difference()),
            self.interval(overall),
            (self.confidence * 100.0) as f32,
        );
        if *identical_pairs == score.pairs() {
            text += "The two sides acted alike in every game.\n";
        }
        text += &format!("\n{}\n{}", self.sides_table(), self.roles_table());
        for ((side, record), details) in ["A", "B"].into_iter().zip(&overall.sides).zip(fault_details) {
            if record.faults > 0 {
                let games = counted(record.faulted_games as usize, "game");
                text += &format!("\n{side} faulted in {games}, which went on as they would in live play:\n");
                text += &costs::faults(details);
            }
        }
        text
    }

    fn sides_table(&self) -> String {
        let sides = ["A", "B"].into_iter().zip(&self.names).zip(&self.comparison.overall.sides);
        let rows = sides.map(|((side, name), it)| {
            let [won, drawn, lost, faulted, faults] =
                [it.wins, it.draws, it.losses, it.faulted_losses, it.faults].map(grouped);
            [format!("{side}: {}", plain(name)), won, drawn, lost, faulted, faults]
        });
        table(["side", ">won", ">drawn", ">lost", ">lost after a fault", ">faults"], rows)
    }

    fn roles_table(&self) -> String {
        let roles = self.comparison.roles.iter().map(|(role, tally)| (role.english_name(), tally));
        let rows = roles.chain([("all", &self.comparison.overall)]).map(|(role, tally)| {
            let pairs = tally.score.pairs();
            let [a, b] =
                tally.sides.each_ref().map(|it| format!("{:.1}%", 100.0 * it.wins as f64 / pairs as f64));
            [role.into(), grouped(pairs), a, b, points(tally.score.difference()), self.interval(tally)]
        });
        table(["role", ">pairs", ">A won", ">B won", ">B less A", ">interval"], rows)
    }

    fn interval(&self, tally: &Tally) -> String {
        tally.score.interval(self.confidence).map(points).join(" to ")
    }
}

fn points(difference: f64) -> String {
    format!("{:+.1}", 100.0 * difference)
}
