use std::path::{Path, PathBuf};

use ccl_lab::{Report, Results, ShardFile, Standing};

use crate::commands::costs;
use crate::error::{CliError, Result};
use crate::files;
use crate::output::Printed;
use crate::text::{counted, grouped, plain, table};

/// Holds the longest run, of a million games, even as UTF-16.
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Args {
    /// What `arena run --shard` printed: files of one shard or many, or folders of `.json` files
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Printed> {
        let mut shards = Vec::new();
        for given in &self.files {
            for path in if given.is_dir() { json_files(given)? } else { vec![given.clone()] } {
                let name = path.display().to_string();
                let found = ShardFile::parse_all(&files::read_text_up_to(&path, MAX_FILE_BYTES)?);
                let found = found.map_err(|error| on_one_line(CliError::from(error).about(&name)))?;
                shards.extend(found.into_iter().map(|shard| (name.clone(), shard)));
            }
        }
        let count = shards.len();
        let report = Report::merge(shards).map_err(|error| on_one_line(error.into()))?;
        let text = format!(
            "{} from seed {}, in {}.\n\n{}\n{}",
            counted(report.games.len(), "game"),
            report.run.seed,
            counted(count, "shard"),
            standings_table(&report.standings),
            costs::table_and_faults(&report.modules, report.faults, &report.fault_details),
        );
        Ok(Printed::json(report).or_text(text))
    }
}

/// These errors quote the files.
fn on_one_line(error: CliError) -> CliError {
    CliError { message: plain(&error.message), ..error }
}

/// Windows shells leave `*.json` to the program, so a folder stands for it.
fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = files::with_extension(folder, "json")?;
    if paths.is_empty() {
        let message = format!("{} holds no `.json` file", folder.display());
        return Err(CliError::new("SHARD_MISSING", message, "Name the shards' files."));
    }
    Ok(paths)
}

pub fn standings_table(standings: &[Standing]) -> String {
    let row = |title: String, rating: String, results: &Results| {
        let rate = format!("{:.1}%", 100.0 * results.win_rate);
        [title, rating, grouped(results.games), grouped(results.wins), rate, grouped(results.faulted_games)]
    };
    let rows = standings.iter().flat_map(|standing| {
        let title = match standing.seats[..] {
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
