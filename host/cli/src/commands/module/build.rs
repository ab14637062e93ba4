use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::authoring::project;
use ccl_app::text::bytes;
use ccl_error::Result;
use ccl_manifest::{Kind, ModuleId};

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Also put it among your own modules, and into a game under way
    #[arg(long)]
    install: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let built = project::build(context, &self.folder, self.install)?;
        let size = bytes(built.size_bytes as u64);
        let mut text = format!("{}Built {} ({size}): {}\n", built.messages, built.id, built.path);
        if let Some(installed) = &built.installed {
            let news = install_news(installed.problem.as_deref(), installed.in_game);
            text += &format!("{news}\n{}", how_to_play(&built.id, built.kind));
        }
        Ok(Printed::json(built).or_text(text))
    }
}

pub fn install_news(problem: Option<&str>, in_game: bool) -> String {
    match (problem, in_game) {
        (Some(problem), _) => format!("It is installed, but cannot run: {problem}"),
        (None, true) => "The game under way has it now.".into(),
        (None, false) => "It is installed for your next game.".into(),
    }
}

pub fn how_to_play(id: &ModuleId, kind: Kind) -> String {
    match kind {
        Kind::Behavior => format!("In a game, start it with `ccl behavior start {id} --layer long`."),
        Kind::Perception => "A Perception runs in every game, unless you disable it.".into(),
        Kind::Trigger => format!("A Trigger is off until you run `ccl trigger enable {id}`."),
    }
}
