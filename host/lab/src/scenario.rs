//! A scenario file: a situation, and what the module in seat 1 should do in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ccl_arena::{Deal, Rules};
use ccl_game::event::Fields;
use ccl_game::map::HALLWAY;
use ccl_game::{Map, Point, Role, Seat};
use serde::Deserialize;

use crate::Pattern;

const VERSION: u32 = 1;
const DEFAULT_SECS: f64 = 30.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    version: Option<u32>,
    #[serde(default = "default_seed")]
    pub seed: u64,
    secs: Option<f64>,
    cooldown_secs: Option<f64>,
    #[serde(default)]
    rules: toml::Table,
    /// For the module under test.
    pub inputs: Option<Fields>,
    #[serde(default)]
    pub seats: BTreeMap<Seat, SeatPlan>,
    /// In this order.
    #[serde(default)]
    pub expect: Vec<Pattern>,
    #[serde(default)]
    pub never: Vec<Pattern>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeatPlan {
    role: Option<Role>,
    at: Option<Place>,
    dead: bool,
    /// Modules, with commas. Without a Behavior the seat stands still.
    pub runs: Option<String>,
    /// For the first of them.
    pub inputs: Fields,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "`at` takes a room, a task or [x, y]")]
enum Place {
    Named(String),
    Point([f64; 2]),
}

const fn default_seed() -> u64 {
    1
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Self, String> {
        let scenario: Self = toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?;
        if let Some(version) = scenario.version.filter(|&version| version > VERSION) {
            return Err(format!("it has format version {version}, and this ccl reads up to {VERSION}"));
        }
        if scenario.expect.is_empty() && scenario.never.is_empty() {
            return Err("it checks nothing: add `expect` or `never`".into());
        }
        let has_stray_inputs = |plan: &SeatPlan| plan.runs.is_none() && !plan.inputs.is_empty();
        match scenario.seats.iter().find(|(_, plan)| has_stray_inputs(plan)) {
            Some((seat, _)) => Err(format!(
                "seat {seat} has `inputs` and no `runs`; those of the module under test go at the top"
            )),
            None => Ok(scenario),
        }
    }

    /// Under these the game ends, as a draw, when the scenario's time is up.
    pub fn rules(&self) -> Result<Arc<Rules>, String> {
        let mut rules = self.rules.clone();
        rules.entry("game_secs").or_insert(self.secs.unwrap_or(DEFAULT_SECS).into());
        Rules::parse(&rules.to_string()).map(Arc::new).map_err(|error| error.to_string())
    }

    pub fn deal(&self, map: &Map) -> Result<Deal, String> {
        // A misspelt room in `never` would pass for ever.
        let is_room = |name: &str| name == HALLWAY || map.room(name).is_some();
        let mut rooms = self.expect.iter().chain(&self.never).filter_map(Pattern::room);
        if let Some(room) = rooms.find(|room| !room.as_str().is_some_and(is_room)) {
            return Err(format!("`enters` takes a room, and there is no room {room}"));
        }
        let mut deal = Deal { cooldown_secs: self.cooldown_secs, ..Deal::default() };
        for (&seat, plan) in &self.seats {
            deal.roles.extend(plan.role.map(|role| (seat, role)));
            match (&plan.at, plan.dead) {
                (Some(place), true) => deal.bodies.insert(seat, place.on(map)?),
                (Some(place), false) => deal.positions.insert(seat, place.on(map)?),
                (None, true) => {
                    return Err(format!("seat {seat} is dead, so `at` must say where its body is"));
                }
                (None, false) => None,
            };
        }
        Ok(deal)
    }
}

impl Place {
    fn on(&self, map: &Map) -> Result<Point, String> {
        let name = match self {
            Self::Point(point) => return Ok((*point).into()),
            Self::Named(name) => name,
        };
        map.room(name).map(|room| room.centre).or_else(|| map.task(name).map(|task| task.at)).ok_or_else(
            || {
                let rooms: Vec<_> = map.rooms().iter().map(|room| room.id.as_str()).collect();
                format!("there is no room or task {name:?}; the rooms are {}", rooms.join(", "))
            },
        )
    }
}
