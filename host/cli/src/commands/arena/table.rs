//! The options that several commands take alike, to choose the table and the games.

use std::path::PathBuf;

use ccl_app::arena::compare::PairOptions;
use ccl_app::arena::run::Batch;
use ccl_app::arena::{PlayOptions, TableOptions};
use ccl_game::Role;
use ccl_lab::Shard;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

#[derive(clap::Args)]
pub struct TableArgs {
    /// Modules or `agent:NAME` for the other seats, with commas, in place of the bot; if repeated, each seat draws one list
    #[arg(long, value_name = "MODULES")]
    opponents: Vec<String>,
    /// A rules file, in place of the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    map: MapArg,
}

#[derive(clap::Args)]
pub struct MapArg {
    /// Make a new map from each game's seed, in place of the built-in map
    #[arg(long, value_parser = ["random"])]
    map: Option<String>,
}

#[derive(clap::Args)]
pub struct PairArgs {
    /// The first seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play only this role, in place of the one that each seed deals
    #[arg(long, value_parser = role_parser())]
    role: Option<Role>,
    /// Play every seat of the faction, which shows a difference in far fewer games
    #[arg(long)]
    team: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(clap::Args)]
pub struct BatchArgs {
    /// The first game's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write each game's recording into this folder, named by its seed
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Write one flat JSON line for each seat of each game into this file
    #[arg(long, value_name = "FILE")]
    facts: Option<PathBuf>,
    /// Play only the I-th of N parts of the games, counting from 1, and print JSON for `arena report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    play: PlayArgs,
}

#[derive(clap::Args)]
struct PlayArgs {
    /// How many games to play at once; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1024))]
    jobs: Option<u64>,
    /// Play every game, and neither use nor add to the remembered results
    #[arg(long)]
    fresh: bool,
    /// Stop, with the result so far, before the agents' new requests pass this many tokens
    #[arg(long, value_name = "N")]
    budget_tokens: Option<u64>,
}

impl From<PairArgs> for PairOptions {
    fn from(PairArgs { seed, role, team, table, play }: PairArgs) -> Self {
        Self { first_seed: seed, role, team, table: table.into(), play: play.into() }
    }
}

impl BatchArgs {
    /// A forgotten `--json` would cost a shard all of its games, so a shard always prints it.
    pub fn is_shard(&self) -> bool {
        self.shard.is_some()
    }

    pub fn batch(self, games: u64) -> Batch {
        let Self { seed, record, facts, shard, play } = self;
        Batch {
            first_seed: seed,
            games,
            shard: shard.unwrap_or(Shard::WHOLE),
            record,
            facts,
            play: play.into(),
        }
    }
}

impl From<PlayArgs> for PlayOptions {
    fn from(PlayArgs { jobs, fresh, budget_tokens }: PlayArgs) -> Self {
        Self { jobs, fresh, budget_tokens }
    }
}

impl From<TableArgs> for TableOptions {
    fn from(args: TableArgs) -> Self {
        Self { random_map: args.map.is_random(), opponents: args.opponents, rules: args.rules }
    }
}

impl MapArg {
    pub fn is_random(&self) -> bool {
        self.map.is_some()
    }
}

pub fn role_parser() -> impl TypedValueParser<Value = Role> {
    let known_role = |id: String| Role::from_id(&id).expect("the parser takes only the roles' ids");
    PossibleValuesParser::new(Role::ALL.map(Role::id)).map(known_role)
}
