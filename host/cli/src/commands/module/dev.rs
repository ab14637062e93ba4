use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::authoring::dev::{self, DevBuild, DevEvent};
use ccl_error::Result;

use super::{build, logs};
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Install it even if another project's module has its id
    #[arg(long)]
    replace: bool,
}

impl Args {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let print = |event| Printed::json(&event).or_text(self.describe(&event)).print_now(wants_json);
        match dev::watch(context, &self.folder, build::if_taken(self.replace), print)? {}
    }

    fn describe(&self, event: &DevEvent) -> String {
        match event {
            DevEvent::Watching => {
                format!(
                    "Watching {}. Each save is built and put into play. Ctrl-C stops.",
                    self.folder.display()
                )
            }
            DevEvent::Installed(build) => describe_build(build),
            DevEvent::Failed { error, has_good_build } => {
                let kept = if *has_good_build { " The last good build stays in play." } else { "" };
                format!("error: {}\n hint: {}{kept}", error.message, error.hint)
            }
            DevEvent::Inspecting { inspector_url } => {
                format!("The game's live inspector: {inspector_url}&tab=modules")
            }
            DevEvent::Logged { line } => format!("  {}", logs::describe(line)),
        }
    }
}

fn describe_build(build @ DevBuild { installed, built_as, messages, secs, .. }: &DevBuild) -> String {
    let id = &installed.id;
    if build.is_unchanged && installed.replaced.is_none() {
        return format!("{id} is as it was.");
    }
    let news = build::install_news(built_as, installed);
    let text = format!("{messages}Built {built_as} in {secs:.1} s. {news}");
    if build.is_first { format!("{text}\n{}", build::how_to_play(id, build.kind)) } else { text }
}
