//! What makes a run of games the run that it is, and how it is cut into shards.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use ccl_game::Role;
use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{AGENT_PREFIX, GameLine, SeatModules, Series};

/// Equal runs have equal games, on any machine. This is part of the shard file's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub ccl: String,
    pub seed: u64,
    pub games: u64,
    pub rules_sha256: String,
    pub limits: BTreeMap<String, Value>,
    /// From seat 1. With `opponents`, only the seats that do not draw one.
    pub seats: Vec<Entrant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opponents: Vec<Entrant>,
    /// Of seat 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub random_map: bool,
    /// The `opponents` take the seats in turn, and are rated as a league.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub league: bool,
}

/// What plays in a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub modules: Vec<Build>,
    /// Of its agent's settings and persona, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Build {
    pub id: ModuleId,
    pub sha256: String,
    /// Those that the user chose.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, Value>,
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
    pub fn new(series: &Series, seeds: &Range<u64>, limits: &impl Serialize) -> Self {
        let limits = serde_json::to_value(limits).and_then(serde_json::from_value);
        let table = &series.base;
        let fixed_seats = if series.opponents.is_empty() { table.seats.len() } else { series.fixed_seats };
        Self {
            ccl: env!("CARGO_PKG_VERSION").into(),
            seed: seeds.start,
            games: seeds.end - seeds.start,
            rules_sha256: sha256(&table.rules),
            limits: limits.expect("limits are a table of numbers"),
            seats: table.seats[..fixed_seats].iter().map(Entrant::of).collect(),
            opponents: series.opponents.iter().map(Entrant::of).collect(),
            role: table.deal.roles.get(&1).copied(),
            random_map: series.random_map,
            league: series.league_seed.is_some(),
        }
    }

    /// Of each seat of the game, from seat 1.
    pub fn entrants<'run>(&'run self, drawn_opponents: &'run [usize]) -> impl Iterator<Item = &'run Entrant> {
        self.seats.iter().chain(drawn_opponents.iter().map(|&index| &self.opponents[index]))
    }

    /// Whether the game has one of this run's entrants for each of its seats.
    pub(crate) fn fits(&self, game: &GameLine) -> bool {
        game.roles.len() == self.seats.len() + game.opponents.len()
            && game.opponents.iter().all(|&index| index < self.opponents.len())
    }

    /// None if there are more shards than games, or the seeds do not fit in 64 bits.
    pub fn seeds(&self, shard: Shard) -> Option<Range<u64>> {
        if shard.count > self.games {
            return None;
        }
        let seed_after = |shards: u64| {
            let games = u128::from(self.games) * u128::from(shards) / u128::from(shard.count);
            self.seed.checked_add(games as u64)
        };
        Some(seed_after(shard.index - 1)?..seed_after(shard.index)?)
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
        let modules = seat.map(|(seat, (own, usual))| format!("in seat {seat} {}", own.difference(usual)));
        let opponent = self.opponents.iter().zip(&usual.opponents).find(|(own, usual)| own != usual);
        let opponent = opponent.map(|(own, usual)| format!("as an opponent {}", own.difference(usual)));
        let (opponents, usual_opponents) = (self.opponents.len(), usual.opponents.len());
        let role = |run: &Self| run.role.map_or("as dealt", Role::id);
        let map = |run: &Self| if run.random_map { "random maps" } else { "one map" };
        let settings = [
            unlike("ccl", &self.ccl, &usual.ccl),
            unlike("--seed", &self.seed, &usual.seed),
            unlike("--games", &self.games, &usual.games),
            (self.rules_sha256 != usual.rules_sha256).then(|| "other rules".into()),
            modules,
            (opponents != usual_opponents)
                .then(|| format!("{opponents} --opponents in place of {usual_opponents}")),
            opponent,
            unlike("--role", &role(self), &role(usual)),
            (self.random_map != usual.random_map)
                .then(|| format!("{} in place of {}", map(self), map(usual))),
        ];
        let found: Vec<_> = settings.into_iter().chain(limits).flatten().collect();
        if found.is_empty() && self != usual { vec!["another `run`".into()] } else { found }
    }
}

impl Entrant {
    pub fn of(seat: &SeatModules) -> Self {
        let builds = seat.modules.iter().map(|(loaded, sha256)| {
            let id = loaded.module.manifest().id.clone();
            let inputs = seat.chosen_inputs.get(&id).cloned().into_iter().flatten().collect();
            Build { id, sha256: sha256.clone(), inputs }
        });
        let modules = Vec::from_iter(builds);
        // Every seat has the fallback, so naming it would tell nothing.
        let is_named = |build: &&Build| {
            seat.policy.fallback.as_ref() != Some(&build.id)
                || seat.starts.iter().any(|start| start.behavior == build.id)
        };
        let agent = seat.agent.as_ref();
        let is_listed = |build: &&Build| {
            !build.inputs.is_empty() || agent.is_none_or(|it| !it.unlisted.contains(&build.id))
        };
        let names = modules.iter().filter(is_named).filter(is_listed).map(Build::name);
        let names =
            Vec::from_iter(agent.map(|it| format!("{AGENT_PREFIX}{}", it.name)).into_iter().chain(names));
        Self { name: names.join(","), modules, agent_sha256: agent.map(|it| it.sha256.clone()) }
    }

    fn difference(&self, usual: &Self) -> String {
        match self.modules.iter().find(|build| !usual.modules.contains(build)) {
            Some(build) if self.name == usual.name => format!("another build of {}", build.id),
            None if self.name == usual.name && self.agent_sha256 != usual.agent_sha256 => {
                format!("other settings for {}", self.name)
            }
            _ => format!("{} in place of {}", self.name, usual.name),
        }
    }
}

impl Build {
    /// Its id, with any chosen inputs, such as `ccl/wait(secs=5)`.
    fn name(&self) -> String {
        let pairs = self.inputs.iter().map(|(key, value)| match value {
            Value::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        });
        match Vec::from_iter(pairs).join(" ") {
            pairs if pairs.is_empty() => self.id.to_string(),
            pairs => format!("{}({pairs})", self.id),
        }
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
        let run = Run { seed, games, ..Run::default() };
        for count in 1..=games {
            let shards = Vec::from_iter((1..=count).map(|index| run.seeds(Shard { index, count }).unwrap()));
            assert!(shards.iter().all(|seeds| (seeds.end - seeds.start) - games / count <= 1));
            assert!(shards.into_iter().flatten().eq(seed..seed + games));
        }
        assert_eq!(run.seeds(Shard { index: 1, count: games + 1 }), None);
    }
}
