//! What `arena run` prints as JSON, and reading it back.

use std::collections::BTreeMap;

use ccl_error::Code;
use ccl_manifest::ModuleId;
use ccl_runtime::Stats;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{AgentReports, GameLine, Run, SeatFault, Shard};

const FORMAT: &str = "ccl.run";
const VERSION: u64 = 1;

/// The fields that come before the results.
#[derive(Serialize)]
pub struct ShardHeader {
    format: &'static str,
    version: u64,
    shard: Shard,
    pub run: Run,
}

/// As much of a shard's output as a report needs.
#[derive(Debug, Deserialize)]
pub struct ShardFile {
    pub(crate) shard: Shard,
    pub(crate) run: Run,
    pub(crate) games: Vec<GameLine>,
    pub(crate) modules: BTreeMap<ModuleId, Stats>,
    pub(crate) faults: usize,
    pub(crate) fault_details: Vec<SeatFault>,
    #[serde(default)]
    pub(crate) agents: AgentReports,
}

/// Read first, since a later version may have another shape.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    format: String,
    version: u64,
    error: Value,
    interrupted: bool,
    failed_games: Vec<Value>,
}

#[derive(Debug, thiserror::Error)]
pub enum ShardFileError {
    #[error("it is empty, as when its job has failed or is still running")]
    Empty,
    #[error("it is cut short")]
    CutShort,
    #[error("line {0} is not the JSON of a shard")]
    NotJson(usize),
    #[error("it is not the output of `ccl arena run`")]
    Foreign,
    #[error("its job failed: {0}")]
    Failed(String),
    #[error("its run was interrupted")]
    Interrupted,
    #[error("an agent's endpoint failed in {0} of its games")]
    GamesFailed(usize),
    #[error("it has format version {0}, and this ccl reads up to {VERSION}")]
    TooNew(u64),
    #[error("it is damaged: {0}")]
    Damaged(serde_json::Error),
    #[error("its games are not those of shard {0}")]
    WrongGames(Shard),
}

impl Run {
    pub fn header(self, shard: Shard) -> ShardHeader {
        ShardHeader { format: FORMAT, version: VERSION, shard, run: self }
    }
}

impl ShardFile {
    /// A job runner may put the output of many shards into one file.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, ShardFileError> {
        // Joining files leaves their byte-order marks at the starts of lines.
        let text = text.replace("\n\u{feff}", "\n");
        let values = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
        let shards = values.map(|value| match value {
            Ok(value) => Self::parse(value.get()),
            Err(error) if error.is_eof() => Err(ShardFileError::CutShort),
            Err(error) => Err(ShardFileError::NotJson(error.line())),
        });
        let shards = shards.collect::<Result<Vec<_>, _>>()?;
        if shards.is_empty() { Err(ShardFileError::Empty) } else { Ok(shards) }
    }

    fn parse(json: &str) -> Result<Self, ShardFileError> {
        let envelope: Envelope = serde_json::from_str(json).map_err(|_| ShardFileError::Foreign)?;
        if let Some(message) = envelope.error["message"].as_str() {
            return Err(ShardFileError::Failed(message.into()));
        }
        if envelope.format != FORMAT {
            return Err(ShardFileError::Foreign);
        }
        if envelope.version > VERSION {
            return Err(ShardFileError::TooNew(envelope.version));
        }
        if envelope.interrupted {
            return Err(ShardFileError::Interrupted);
        }
        if !envelope.failed_games.is_empty() {
            return Err(ShardFileError::GamesFailed(envelope.failed_games.len()));
        }
        let file: Self = serde_json::from_str(json).map_err(ShardFileError::Damaged)?;
        let seeds = file.games.iter().map(|game| game.seed);
        let is_whole = file.run.seeds(file.shard).is_some_and(|expected| seeds.eq(expected))
            && file.games.iter().all(|game| file.run.fits(game));
        if is_whole { Ok(file) } else { Err(ShardFileError::WrongGames(file.shard)) }
    }
}

ccl_error::into_error!(ShardFileError);

impl ShardFileError {
    pub fn code(&self) -> Code {
        if matches!(self, Self::TooNew(_)) { Code::FormatTooNew } else { Code::ShardInvalid }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::TooNew(_) => "Update ccl. The file has not been changed.",
            Self::NotJson(_) | Self::Foreign => {
                "Give what `ccl arena run --shard I/N` printed on stdout, with nothing added."
            }
            Self::Interrupted | Self::GamesFailed(_) => {
                "Run that shard's command again. It goes on from where it stopped."
            }
            _ => "Run that shard again. The others need not be.",
        }
    }
}
