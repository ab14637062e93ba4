//! The starter index and the configured ones, read as one.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use ccl_error::{Code, Error, Result};
use ccl_manifest::{ModuleFile, ModuleId};
use semver::Version;
use serde::Serialize;

use crate::error;
use crate::index::{Index, MAX_INDEX_BYTES, Release};
use crate::source::{BUILT_IN_SOURCE, INDEX_FILE};
use crate::{Fetcher, PublicKey, Source};

pub struct Hub {
    offers: BTreeMap<ModuleId, Offer>,
    ignored: Vec<Ignored>,
}

/// A module, as the first index that lists it has it. Releases are never mixed across indexes, so a
/// later one cannot outbid an earlier with a higher version.
pub struct Offer {
    /// The index that lists the module, or `None` for the starter index.
    pub(crate) listed_in: Option<Rc<(Source, Index)>>,
    /// The releases, newest first. There is at least one.
    pub releases: Vec<Release>,
}

/// A release that an index lists and the Hub does not offer.
#[derive(Clone, Debug, Serialize)]
pub struct Ignored {
    pub source: String,
    pub id: Option<ModuleId>,
    #[serde(flatten)]
    pub why: Error,
}

impl Hub {
    pub fn open(starters: &[ModuleFile], sources: &[Source], fetcher: &Fetcher) -> Result<Self> {
        let offer =
            |file: &ModuleFile| Offer { listed_in: None, releases: vec![Release::starter(file.clone())] };
        let offers = starters.iter().map(|file| (file.manifest.id.clone(), offer(file))).collect();
        let mut hub = Self { offers, ignored: Vec::new() };
        for source in sources {
            let json = source.read(INDEX_FILE, fetcher, MAX_INDEX_BYTES).map_err(|error| {
                if matches!(error.code, Code::DownloadFailed | Code::FileNotFound | Code::IoError) {
                    error::INDEX_UNREACHABLE.because(error)
                } else {
                    error
                }
            })?;
            let index = Index::parse(&json).map_err(|error| error.about(format!("the index at {source}")))?;
            hub.add(source, index);
        }
        Ok(hub)
    }

    fn add(&mut self, source: &Source, mut index: Index) {
        let records = mem::take(&mut index.releases);
        let listed_in = Rc::new((source.clone(), index));
        let mut ignore = |id, why| self.ignored.push(Ignored { source: source.to_string(), id, why });
        for record in records {
            let release = match Release::listed(record) {
                Ok(release) => release,
                Err(why) => {
                    ignore(None, why);
                    continue;
                }
            };
            let id = release.heading.id.clone();
            if let Err(why) = refuse_reserved(&id) {
                ignore(Some(id), why);
                continue;
            }
            let new = || Offer { listed_in: Some(listed_in.clone()), releases: Vec::new() };
            let offer = self.offers.entry(id).or_insert_with(new);
            if offer.listed_in.as_ref().is_some_and(|first| Rc::ptr_eq(first, &listed_in)) {
                offer.releases.push(release);
            }
        }
        for offer in self.offers.values_mut() {
            offer.releases.sort_by(|a, b| b.heading.version.cmp(&a.heading.version));
        }
    }

    /// The modules that have every word in their id, kind or description: first those so named, then
    /// those with the words in their id.
    pub fn search(&self, words: &str) -> Vec<&Offer> {
        let words = words.to_lowercase();
        let words: Vec<_> = words.split_whitespace().collect();
        let has_all = |text: &str| words.iter().all(|word| text.contains(word));
        let mut found: Vec<_> = (self.offers.values())
            .filter(|offer| {
                let shown = &offer.preferred().heading;
                has_all(&format!("{} {} {}", shown.id, shown.kind, shown.description.to_lowercase()))
            })
            .collect();
        found.sort_by_cached_key(|offer| (!words.contains(&offer.id().name()), !has_all(offer.id())));
        found
    }

    pub fn ignored(&self) -> &[Ignored] {
        &self.ignored
    }

    pub fn get(&self, id: &ModuleId) -> Option<&Offer> {
        self.offers.get(id)
    }

    /// A publisher's key, or `None` if the Hub offers nothing by that publisher.
    pub(crate) fn key_of(&self, publisher: &str) -> Result<Option<PublicKey>> {
        let offer = self.offers.values().find(|offer| offer.id().publisher() == publisher);
        offer.map_or(Ok(None), Offer::publisher_key)
    }

    /// Finds a module by its id, or by a bare name that only one id has.
    pub fn find(&self, name: &str) -> Result<&Offer> {
        if let Some(id) = only_one_named(name, self.offers.keys())? {
            return Ok(&self.offers[id]);
        }
        Err(match self.ignored.iter().find(|it| it.id.as_ref().is_some_and(|id| is_named(id, name))) {
            Some(ignored) => ignored.why.clone().about(format!("the index at {}", ignored.source)),
            None => error::MODULE_NOT_FOUND.because(format!("no index has a module {name:?}")),
        })
    }
}

impl Offer {
    pub fn id(&self) -> &ModuleId {
        &self.releases[0].heading.id
    }

    pub fn source(&self) -> String {
        self.listed_in.as_ref().map_or(BUILT_IN_SOURCE.into(), |listed_in| listed_in.0.to_string())
    }

    pub fn publisher_key(&self) -> Result<Option<PublicKey>> {
        self.listed_in.as_ref().map_or(Ok(None), |listed_in| listed_in.1.key_of(self.id().publisher()))
    }

    /// The release that an install picks. If none is compatible, it is the newest.
    pub fn preferred(&self) -> &Release {
        let compatible = || self.releases.iter().filter(|release| release.is_compatible());
        let finished = compatible().find(|release| release.heading.version.pre.is_empty());
        finished.or_else(|| compatible().next()).unwrap_or(&self.releases[0])
    }

    pub fn pick(&self, version: Option<&Version>) -> Result<&Release> {
        let id = self.id();
        let release = match version {
            None => self.preferred(),
            Some(version) => (self.releases.iter().find(|release| release.heading.version == *version))
                .ok_or_else(|| error::VERSION_NOT_FOUND.because(format!("{id} has no release {version}")))?,
        };
        if !release.is_compatible() {
            let version = &release.heading.version;
            return Err(error::API_TOO_NEW
                .because(format!("{id} {version} needs an API or an Action that this ccl lacks")));
        }
        Ok(release)
    }
}

pub fn refuse_reserved(id: &ModuleId) -> Result<()> {
    if [ModuleId::BUILT_IN, ModuleId::LOCAL].contains(&id.publisher()) {
        return Err(error::RESERVED_PUBLISHER.because(format!("{id} claims a reserved publisher name")));
    }
    Ok(())
}

fn is_named(id: &ModuleId, name: &str) -> bool {
    id.as_str() == name || id.name() == name
}

pub fn only_one_named<'id>(
    name: &str,
    ids: impl Iterator<Item = &'id ModuleId>,
) -> Result<Option<&'id ModuleId>> {
    match ids.filter(|id| is_named(id, name)).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [id] => Ok(Some(id)),
        ref several => {
            let ids: Vec<_> = several.iter().map(|id| id.as_str()).collect();
            Err(error::AMBIGUOUS_MODULE.because(format!("{name:?} could be any of {}", ids.join(", "))))
        }
    }
}
