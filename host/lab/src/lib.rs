//! Headless games: the arena and each seat's Runtime in one thread, on a virtual clock.
//!
//! Internal to ccl.

mod agent;
mod agent_report;
mod batch;
mod comparison;
mod evidence;
mod explanation;
mod facts;
mod game;
mod league;
mod player;
mod recording;
mod report;
mod run;
mod scenario;
mod seat_facts;
mod series;
mod shard_file;
mod standings;
mod summary;
pub mod tuning;

pub use agent::{AGENT_PREFIX, AgentPlayer, Agents, Controls, Joined, SeatAgent};
pub use agent_report::{AgentFacts, AgentReport, AgentReports, Wins};
pub use batch::{BatchError, play_many, play_overlapping};
pub use comparison::{Comparison, Pairing, Record, Tally};
pub use evidence::{Score, Verdict};
pub use explanation::{Cause, Example, Explanation, Loss, Measures, RoleExplanation};
pub use facts::{Pattern, ScenarioCheck, TESTED_SEAT};
pub use game::{Observer, PlayedGame, SeatFault, Table};
pub use league::{LeagueStanding, Rating};
pub use player::{Player, SeatModules};
pub use report::{MergeError, Report};
pub use run::{Build, Entrant, Run, Shard};
pub use scenario::Scenario;
pub use seat_facts::{Death, FactsLine, FinishedGame, SeatFacts};
pub use series::Series;
pub use shard_file::{ShardFile, ShardFileError, ShardHeader};
pub use standings::{Results, Standing, Standings};
pub use summary::{GameLine, Summary, Votes};
