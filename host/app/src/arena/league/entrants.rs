//! From what a user names to the entrants of a league.

use std::fs;
use std::path::Path;

use ccl_error::{AtPath, Error, Result};
use ccl_lab::{Entrant, SeatModules};
use ccl_manifest::Kind;
use ccl_project::MANIFEST_FILE;

use crate::hub;
use crate::modules::lineup::{Lineup, Listed, SeatList};
use crate::workspace::{Context, files};

/// Each is compiled and held in memory.
const MAX_ENTRANTS: usize = 200;

/// In the order given, and by name within a folder or an index, so that every shard has the same.
pub fn gather(context: &Context, lineup: &Lineup, names: &[String]) -> Result<Vec<SeatModules>> {
    let mut lists = Vec::<SeatList>::new();
    for name in names {
        let path = Path::new(name);
        let is_index = ccl_hub::web_url(name).is_ok() || path.join(ccl_hub::INDEX_FILE).is_file();
        let found = if is_index {
            let (entries, refusals) = hub::visit::behaviors_of(context, name, MAX_ENTRANTS)?;
            refusals.into_iter().for_each(|error| lineup.warn(format!("Left out of the league: {error}.")));
            entries.into_iter().map(Listed::from).collect()
        } else if path.is_dir() && !path.join(MANIFEST_FILE).exists() {
            behaviors_in(lineup, path)?
        } else {
            lists.push(lineup.find_list(name.split(','))?);
            continue;
        };
        if found.is_empty() {
            return Err(Error::usage(format!("{name} holds no Behavior"))
                .hint("Name a folder or an index that has some."));
        }
        lists.extend(found.into_iter().map(|module| SeatList { modules: vec![module], agent: None }));
    }
    if lists.len() > MAX_ENTRANTS {
        return Err(Error::usage(format!(
            "a league has at most {MAX_ENTRANTS} entrants, and this has {}",
            lists.len()
        )));
    }
    let mut entrants = Vec::<SeatModules>::new();
    for list in lists {
        let seat = lineup.seat_from(list)?;
        let entrant = Entrant::of(&seat);
        if entrants.iter().any(|earlier| Entrant::of(earlier) == entrant) {
            lineup.warn(format!("{} is named twice, and plays as one entrant.", entrant.name));
        } else {
            entrants.push(seat);
        }
    }
    if entrants.len() < 2 {
        return Err(
            Error::usage("a league needs two different entrants").hint("Add another, such as `autoplay`.")
        );
    }
    Ok(entrants)
}

/// Its `.wasm` files and its projects, less those that cannot play a seat by themselves.
fn behaviors_in(lineup: &Lineup, folder: &Path) -> Result<Vec<Listed>> {
    let mut paths = files::with_extension(folder, "wasm")?;
    for entry in fs::read_dir(folder).at(folder)? {
        let path = entry.at(folder)?.path();
        paths.extend(path.join(MANIFEST_FILE).exists().then_some(path));
    }
    paths.sort();
    let mut behaviors = Vec::new();
    for module in lineup.find_all(paths.iter().map(|path| path.to_string_lossy()))? {
        match module.check_inputs() {
            _ if module.manifest().kind != Kind::Behavior => {
                lineup.warn(format!(
                    "Left out of the league: {} is a {}.",
                    module.id(),
                    module.manifest().kind
                ));
            }
            Err(error) => lineup.warn(format!("Left out of the league: {error}.")),
            Ok(()) => behaviors.push(module),
        }
    }
    Ok(behaviors)
}
