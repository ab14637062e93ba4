//! Headless games: the arena and each seat's Runtime in one thread, on a virtual clock.
//!
//! Internal to ccl.

mod batch;
mod comparison;
mod evidence;
mod facts;
mod game;
mod player;
mod recording;
mod report;
mod run;
mod scenario;
mod series;
mod shard_file;
mod standings;
mod summary;

pub use batch::{BatchError, play_many};
pub use comparison::{Comparison, Pairing, Record, Tally};
pub use evidence::{Score, Verdict};
pub use facts::{Pattern, ScenarioCheck, TESTED_SEAT};
pub use game::{Observer, PlayedGame, SeatFault, Table};
pub use player::{Player, SeatModules};
pub use report::{MergeError, Report};
pub use run::{Build, Entrant, Run, Shard};
pub use scenario::Scenario;
pub use series::Series;
pub use shard_file::{ShardFile, ShardFileError, ShardHeader};
pub use standings::{Results, Standing, standings};
pub use summary::{GameLine, Summary, Votes};
