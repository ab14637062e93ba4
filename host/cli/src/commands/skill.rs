use std::path::PathBuf;

use ccl_app::{Context, skills};
use ccl_error::Result;
use ccl_skills::Origin;

use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install, update or repair a skill for the agent hosts on this machine
    Install {
        /// A bundle's manifest, such as an arena's /api/docs/skill.json
        #[arg(value_name = "URL", value_parser = |text: &str| ccl_hub::web_url(text).map(Origin::Url))]
        bundle: Option<Origin>,
        /// The skills for players and for module authors that come with ccl [default, without a URL]
        #[arg(long, conflicts_with = "bundle")]
        builtin: bool,
        /// The skills folder to put it in [default: that of each agent host found]
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
    /// Remove a skill that ccl installed
    Uninstall {
        /// The bundle's name [default: clawclaw and clawclaw-author]
        name: Option<String>,
        /// Only from this skills folder [default: everywhere]
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Install { bundle, builtin: _, dir } => {
                skills::install(context, &bundle.unwrap_or(Origin::BuiltIn), dir.as_deref())
                    .map(Printed::json)
            }
            Self::Uninstall { name, dir } => {
                skills::uninstall(context, name.as_deref(), dir.as_deref()).map(Printed::json)
            }
        }
    }
}
