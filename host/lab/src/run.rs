//! What makes a run of games the run that it is, and how it is cut into shards.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{SeatModules, Table};

/// Equal runs have equal games, on any machine. This is part of the shard file's format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub ccl: String,
    pub seed: u64,
    pub games: u64,
    pub rules_sha256: String,
    pub limits: BTreeMap<String, Value>,
    /// From seat 1.
    pub seats: Vec<Entrant>,
}

/// What plays in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub modules: Vec<Build>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    pub id: ModuleId,
    pub sha256: String,
}

/// Shard `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Run {
    /// `limits` are the sandbox's.
    pub fn new(table: &Table, seeds: &Range<u64>, limits: &impl Serialize) -> Self {
        let limits = serde_json::to_value(limits).and_then(serde_json::from_value);
        Self {
            ccl: env!("CARGO_PKG_VERSION").into(),
            seed: seeds.start,
            games: seeds.end - seeds.start,
            rules_sha256: sha256(&table.rules),
            limits: limits.expect("limits are a table of numbers"),
            seats: table.kits.iter().map(Entrant::of).collect(),
        }
    }

    /// None if there are more shards than games, or the seeds do not fit in 64 bits.
    pub fn seeds(&self, shard: Shard) -> Option<Range<u64>> {
        let edge = |index: u64| {
            self.seed
                .checked_add((u128::from(self.games) * u128::from(index) / u128::from(shard.count)) as u64)
        };
        (shard.count <= self.games).then_some(edge(shard.index - 1)?..edge(shard.index)?)
    }

    /// How this run is unlike `usual`, in words.
    pub(crate) fn differences(&self, usual: &Self) -> Vec<String> {
        let unlike = |what: &str, own: &dyn fmt::Display, usual: &dyn fmt::Display| {
            let (own, usual) = (own.to_string(), usual.to_string());
            (own != usual).then(|| format!("{what} {own} in place of {usual}"))
        };
        let limit = |run: &Self, key| run.limits.get(key).cloned().unwrap_or_default();
        let limits = (usual.limits.keys())
            .map(|key| unlike(&format!("limits.{key}"), &limit(self, key), &limit(usual, key)));
        let seat = (1..).zip(self.seats.iter().zip(&usual.seats)).find(|(_, (own, usual))| own != usual);
        let modules = seat.and_then(|(seat, (own, usual))| {
            unlike(&format!("in seat {seat}"), &own.name, &usual.name).or_else(|| {
                let build = own.modules.iter().find(|build| !usual.modules.contains(build))?;
                Some(format!("in seat {seat} another build of {}", build.id))
            })
        });
        let settings = [
            unlike("ccl", &self.ccl, &usual.ccl),
            unlike("--seed", &self.seed, &usual.seed),
            unlike("--games", &self.games, &usual.games),
            (self.rules_sha256 != usual.rules_sha256).then(|| "other rules".into()),
            modules,
        ];
        let found: Vec<_> = settings.into_iter().chain(limits).flatten().collect();
        if found.is_empty() && self != usual { vec!["another `run`".into()] } else { found }
    }
}

impl Entrant {
    fn of(kit: &SeatModules) -> Self {
        let build = |(loaded, sha256): &(ccl_runtime::Loaded, String)| Build {
            id: loaded.module.manifest().id.clone(),
            sha256: sha256.clone(),
        };
        let modules: Vec<_> = kit.modules.iter().map(build).collect();
        // Every seat has the fallback, so naming it would tell nothing.
        let is_named = |id: &&ModuleId| {
            kit.policy.fallback.as_ref() != Some(id)
                || kit.start.as_ref().is_some_and(|it| it.behavior == **id)
        };
        let ids: Vec<_> =
            modules.iter().map(|build| &build.id).filter(is_named).map(ToString::to_string).collect();
        Self { name: ids.join(","), modules }
    }
}

pub(crate) fn sha256(value: &impl Serialize) -> String {
    hex::encode(Sha256::digest(serde_json::to_vec(value).expect("these types are plain data")))
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| Some((index.parse().ok()?, count.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("a shard is I/N with I from 1 to N, such as 1/4"),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[test]
fn shards_take_every_seed_once_and_differ_by_one_game_at_most() {
    for (seed, games) in [(0, 1), (5, 12), (7, 97), (u64::MAX - 40, 40)] {
        let (ccl, rules_sha256, limits, seats) = Default::default();
        let run = Run { ccl, seed, games, rules_sha256, limits, seats };
        for count in 1..=games {
            let shards = Vec::from_iter((1..=count).map(|index| run.seeds(Shard { index, count }).unwrap()));
            assert!(shards.iter().all(|seeds| (seeds.end - seeds.start) - games / count <= 1));
            assert!(shards.into_iter().flatten().eq(seed..seed + games));
        }
        assert_eq!(run.seeds(Shard { index: 1, count: games + 1 }), None);
    }
}
