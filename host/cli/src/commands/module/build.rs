use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::authoring::project::{self, BuildResult};
use ccl_app::modules::local::{IfTaken, Installed};
use ccl_app::text::bytes;
use ccl_error::Result;
use ccl_manifest::{Kind, ModuleId};

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    install: InstallArgs,
}

#[derive(clap::Args)]
pub struct InstallArgs {
    /// Also put it among your own modules, as `local/` and its name, and into a game under way
    #[arg(long)]
    install: bool,
    /// Install it even if another project's module has that id
    #[arg(long, requires = "install")]
    replace: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        Ok(print("Built", project::build(context, &self.folder, self.install.choice())?))
    }
}

impl InstallArgs {
    pub fn choice(&self) -> Option<IfTaken> {
        self.install.then_some(if_taken(self.replace))
    }
}

pub fn if_taken(replace: bool) -> IfTaken {
    if replace { IfTaken::Replace } else { IfTaken::Refuse }
}

pub fn print(verb: &str, built: BuildResult) -> Printed {
    let size = bytes(built.size_bytes as u64);
    let mut text = format!("{}{verb} {} ({size}): {}\n", built.messages, built.id, built.path);
    if let Some(installed) = &built.installed {
        text +=
            &format!("{}\n{}", install_news(&built.id, installed), how_to_play(&installed.id, built.kind));
    }
    Printed::json(built).or_text(text)
}

pub fn install_news(built_as: &ModuleId, installed: &Installed) -> String {
    let mut news = match (&installed.problem, installed.in_game) {
        (Some(problem), _) => format!("It is installed, but cannot run: {problem}"),
        (None, true) => "The game under way has it now.".into(),
        (None, false) => "It is installed for your next game.".into(),
    };
    if installed.id != *built_as {
        news += &format!("\nIt goes by {}, since only a release may be {built_as}.", installed.id);
        news.extend(installed.behavior.iter().map(|behavior| format!(" It starts {behavior}.")));
    }
    if let Some(kept) = &installed.replaced {
        news += &format!("\nThe module that was {} is kept as {kept}.", installed.id);
    }
    news
}

pub fn how_to_play(id: &ModuleId, kind: Kind) -> String {
    match kind {
        Kind::Behavior => format!("In a game, start it with `ccl behavior start {id} --layer long`."),
        Kind::Perception => "A Perception runs in every game, unless you disable it.".into(),
        Kind::Trigger => format!("A Trigger is off until you run `ccl trigger enable {id}`."),
    }
}
