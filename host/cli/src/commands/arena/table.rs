//! The options that several commands take alike, to choose the table.

use std::path::PathBuf;

use ccl_app::arena::TableOptions;
use ccl_game::Role;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
pub struct TableArgs {
    /// Modules for the other seats, with commas, in place of the bot; if repeated, each seat draws one list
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
