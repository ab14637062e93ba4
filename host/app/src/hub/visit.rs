//! An index's modules, for use in headless games, with nothing installed.

use std::path::Path;

use ccl_error::{AtPath, Error, Result};
use ccl_game::event::Fields;
use ccl_hub::{Consent, Hub, Installer, Reading, Source, Store, Target};
use ccl_manifest::{Catalog, Entry, Kind};

use crate::modules::complete_inputs;
use crate::workspace::Context;

/// The newest release of each Behavior that can play with no inputs, and why each other module is left out.
/// Each is checked as an install is, into a loadout that is then thrown away.
pub fn behaviors_of(context: &Context, index: &str, max_modules: usize) -> Result<(Vec<Entry>, Vec<Error>)> {
    let here = std::env::current_dir().at(Path::new("."))?;
    let sources = [Source::new(index, &here).map_err(Error::usage)?];
    let fetcher = super::fetcher(context)?;
    let hub = Hub::open(&[], &sources, &fetcher)?;
    let offers = hub.search("");
    if offers.len() > max_modules {
        return Err(Error::usage(format!(
            "{index} has {} modules, and at most {max_modules} can play",
            offers.len()
        )));
    }
    let folder = tempfile::tempdir().at(&std::env::temp_dir())?;
    let installer = Installer {
        store: &Store::new(folder.path()),
        starters: &[],
        sources: &sources,
        own_ids: &[],
        fetcher,
        consent: Consent { allowed: Vec::new(), accepted_key: None },
        check: &super::link_check(context),
    };
    let mut refusals = Vec::from_iter(hub.ignored().iter().map(|ignored| ignored.why.clone()));
    for offer in offers {
        let installed = if offer.preferred().heading.kind == Kind::Behavior.id() {
            installer.install(&Target::Listed { name: offer.id().to_string(), version: None }).map(drop)
        } else {
            Err(Error::usage("it is not a Behavior"))
        };
        refusals.extend(installed.err().map(|error| error.about(offer.id())));
    }
    let mut catalog = Catalog::default();
    installer.store.add_to(&mut catalog, &[], Reading::Whole);
    let mut behaviors = Vec::new();
    for entry in catalog.entries() {
        match complete_inputs(entry.manifest(), Fields::new()) {
            Ok(_) => behaviors.push(entry.clone()),
            Err(error) => refusals.push(error),
        }
    }
    Ok((behaviors, refusals))
}
