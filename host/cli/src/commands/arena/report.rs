use std::path::PathBuf;

use ccl_app::arena::report::merge;
use ccl_app::text::{counted, grouped, plain, table};
use ccl_error::Result;
use ccl_lab::{LeagueStanding, Rating, Results, Standing, Standings};

use crate::costs;
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// What `--shard` printed: files of one shard or many, or folders of `.json` files
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Draw a league's standings as a page
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Printed> {
        let (report, count) = merge(&self.files, self.html.as_deref())?;
        let text = format!(
            "{} from seed {}, in {}.\n\n{}\n{}{}",
            counted(report.games.len(), "game"),
            report.run.seed,
            counted(count, "shard"),
            standings_table(&report.standings),
            costs::table_and_faults(&report.modules, report.faults, &report.fault_details),
            super::agents::tables(&report.agents),
        );
        Ok(Printed::json(report).or_text(text))
    }
}

pub fn standings_table(standings: &Standings) -> String {
    match standings {
        Standings::Run(standings) => run_table(standings),
        Standings::League(standings) => league_table(standings),
    }
}

fn league_table(standings: &[LeagueStanding]) -> String {
    let row = |title: String, Rating { rating, interval: [low, high], results }: &Rating| {
        let (rating, interval) = (format!("{rating:+.1}"), format!("{low:+.1} to {high:+.1}"));
        let rate = format!("{:.1}%", 100.0 * results.win_rate);
        [title, rating, interval, grouped(results.games), rate, grouped(results.faulted_games)]
    };
    let rows = standings.iter().flat_map(|standing| {
        let roles =
            standing.roles.iter().map(|(role, rating)| row(format!("  {}", role.english_name()), rating));
        [row(plain(&standing.name), &standing.overall)].into_iter().chain(roles)
    });
    table(["modules and role", ">rating", ">interval", ">seats played", ">win rate", ">faulted"], rows)
}

fn run_table(standings: &[Standing]) -> String {
    let row = |title: String, rating: String, results: &Results| {
        let rate = format!("{:.1}%", 100.0 * results.win_rate);
        [title, rating, grouped(results.games), grouped(results.wins), rate, grouped(results.faulted_games)]
    };
    let rows = standings.iter().flat_map(|standing| {
        let title = match Vec::from_iter(&standing.seats)[..] {
            [seat] => format!("{} (seat {seat})", plain(&standing.name)),
            _ => format!("{} ({} seats)", plain(&standing.name), standing.seats.len()),
        };
        let rating = format!("{:.1} ± {:.1}", standing.rating, standing.uncertainty);
        let roles = (standing.roles.iter())
            .map(move |(role, results)| row(format!("  {}", role.english_name()), String::new(), results));
        [row(title, rating, &standing.overall)].into_iter().chain(roles)
    });
    table(["modules and role", ">rating", ">games", ">won", ">win rate", ">faulted"], rows)
}
