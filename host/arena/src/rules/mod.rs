mod check;

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use ccl_game::map::{MapError, Plan};
use ccl_game::{Map, Name, Point, Ranges, Role};
use serde::{Deserialize, Serialize};

use crate::random_map::RandomMap;

/// How many seats a game may have.
pub const SEATS: RangeInclusive<usize> = 6..=12;

/// The gap between neighbours at the start.
const START_SPACING_UNITS: f64 = 50.0;

const BUILT_IN_RULES: &str = include_str!("../../data/rules.toml");
const BUILT_IN_MAP: &str = include_str!("../../data/map.toml");

/// The keys of a rules file. `data/rules.toml` explains each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub version: u32,
    pub seats: usize,
    pub roles: Vec<Role>,
    pub start_room: Name,
    pub tick_ms: u32,
    pub game_secs: f64,
    pub speed: f64,
    pub vision_radius: f64,
    pub audio_radius: f64,
    pub kill_range: f64,
    pub task_range: f64,
    pub kill_cooldown_secs: f64,
    pub task_goal: u32,
    pub open_tasks: u32,
    pub task_secs: f64,
    pub open_sabotages: u32,
    pub sabotage_secs: f64,
    pub emergency_secs: f64,
    pub repair_secs: f64,
    pub speech_turn_secs: f64,
    pub vote_secs: f64,
    pub octopus_time_secs: f64,
    pub map: Plan,
}

/// Checked settings, and the map built from them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Settings", into = "Settings")]
pub struct Rules {
    settings: Settings,
    map: Arc<Map>,
    start: Point,
}

#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    #[error("the rules cannot be read: {}", .0.to_string().trim_end())]
    Syntax(#[from] toml::de::Error),
    #[error("these rules have `version = {0}`, and this ccl reads version 1; upgrade ccl")]
    Version(i64),
    #[error("`{key}` is {value}, and must be from {least} to {most}")]
    OutOfRange { key: &'static str, value: f64, least: f64, most: f64 },
    #[error("`roles` {0}")]
    Roles(String),
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("the map cannot be played: {0}")]
    Unplayable(String),
}

impl Rules {
    /// Reads a rules file. Keys that it leaves out keep their defaults.
    pub fn parse(toml: &str) -> Result<Self, RulesError> {
        let own: toml::Table = toml.parse()?;
        // Before the keys are read, since a later version may have keys that this one does not know.
        own.get("version").and_then(toml::Value::as_integer).map_or(Ok(()), check::version)?;
        let mut table: toml::Table = BUILT_IN_RULES.parse()?;
        table.insert("map".into(), BUILT_IN_MAP.parse::<toml::Table>()?.into());
        table.extend(own);
        table.try_into::<Settings>()?.try_into()
    }

    /// The same rules, on the map that this seed makes.
    pub fn with_random_map(&self, seed: u64) -> Self {
        let RandomMap { plan, start_room } = RandomMap::new(seed);
        let settings = Settings { map: plan, start_room, ..self.settings.clone() };
        settings.try_into().expect("a random map is playable by its construction")
    }

    /// Whether the map or the start room differs from the built-in one.
    pub fn has_own_map(&self) -> bool {
        let built_in = Self::default().settings;
        self.settings.map != built_in.map || self.settings.start_room != built_in.start_room
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn seats(&self) -> usize {
        self.settings.seats
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub fn ranges(&self) -> Ranges {
        let Settings {
            tick_ms,
            speed,
            vision_radius,
            audio_radius,
            kill_range,
            task_range,
            kill_cooldown_secs,
            ..
        } = self.settings;
        let task_secs = Some(self.settings.task_secs);
        Ranges {
            tick_ms,
            speed,
            vision_radius,
            audio_radius,
            kill_range,
            task_range,
            kill_cooldown_secs,
            task_secs,
        }
    }

    pub(crate) fn ticks(&self, secs: f64) -> u32 {
        (secs * 1000.0 / f64::from(self.settings.tick_ms)).round() as u32
    }

    pub(crate) fn secs(&self, ticks: u32) -> f64 {
        f64::from(ticks) * f64::from(self.settings.tick_ms) / 1000.0
    }

    pub(crate) fn units_per_tick(&self) -> f64 {
        self.settings.speed * f64::from(self.settings.tick_ms) / 1000.0
    }

    /// Players stand in rows of four, or in the very middle where the room is too small for that.
    pub(crate) fn start_of(&self, index: usize) -> Point {
        let offset = Point::new((index % 4) as f64 - 1.5, (index / 4) as f64 - 1.0);
        let place = (self.start + offset * START_SPACING_UNITS).rounded();
        if self.map.is_walkable(place) && self.map.has_line_of_sight(self.start, place) {
            place
        } else {
            self.start
        }
    }

    pub(crate) fn is_reachable(&self, place: Point) -> bool {
        self.map.route(self.start, place).is_some()
    }
}

impl Default for Rules {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Rules> =
            LazyLock::new(|| Rules::parse("").expect("the built-in rules are valid"));
        BUILT_IN.clone()
    }
}

impl TryFrom<Settings> for Rules {
    type Error = RulesError;

    fn try_from(settings: Settings) -> Result<Self, RulesError> {
        check::version(settings.version.into())?;
        check::numbers(&settings)?;
        check::roles(&settings)?;
        let map = Map::new(settings.map.clone())?;
        let start = check::playable(&map, &settings.start_room).map_err(RulesError::Unplayable)?;
        Ok(Self { settings, map: Arc::new(map), start })
    }
}

impl From<Rules> for Settings {
    fn from(rules: Rules) -> Self {
        rules.settings
    }
}
