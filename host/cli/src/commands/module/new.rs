use std::path::PathBuf;

use ccl_app::authoring::project;
use ccl_app::text::quoted;
use ccl_error::Result;
use ccl_manifest::Kind;
use ccl_project::Language;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder; the module's id is `local/` and its name
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What the module is to do
    #[arg(long, value_name = "KIND")]
    kind: KindArg,
    /// The language to write it in
    #[arg(long, value_name = "LANG")]
    lang: LanguageArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KindArg {
    /// Decide what your character does
    Behavior,
    /// Turn what you see into events
    Perception,
    /// Start a Behavior as a reflex
    Trigger,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LanguageArg {
    Rust,
    #[value(alias = "typescript")]
    Ts,
    #[value(alias = "javascript")]
    Js,
}

impl Args {
    pub fn run(self) -> Result<Printed> {
        let kind = match self.kind {
            KindArg::Behavior => Kind::Behavior,
            KindArg::Perception => Kind::Perception,
            KindArg::Trigger => Kind::Trigger,
        };
        let language = match self.lang {
            LanguageArg::Rust => Language::Rust,
            LanguageArg::Ts => Language::TypeScript,
            LanguageArg::Js => Language::JavaScript,
        };
        let project = project::create(&self.folder, kind, language)?;
        let id = &project.id;
        let folder = quoted(&self.folder);
        let text = format!(
            "Made the {kind} {id}. Its code is in {}.\n\n  \
             ccl module test {folder}               builds it, and plays games with it\n  \
             ccl module build {folder} --install    puts it into your own games",
            project.source
        );
        Ok(Printed::json(project).or_text(text))
    }
}
