use std::path::PathBuf;

use ccl_app::authoring::project;
use ccl_app::text::quoted;
use ccl_error::{Error, Result};
use ccl_manifest::{Kind, ModuleId};
use ccl_project::{Basis, Example, Language};

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What the module is to do
    #[arg(long, value_name = "KIND")]
    kind: Option<KindArg>,
    /// The language to write it in
    #[arg(long, value_name = "LANG")]
    lang: Option<LanguageArg>,
    /// Start from the source of a starter, such as `autoplay` (Rust), or of an example, such as `sleuth` (TypeScript)
    #[arg(long, value_name = "ID", conflicts_with_all = ["kind", "lang"])]
    from: Option<String>,
    /// The module's id [default: `local/` and the folder's name]
    #[arg(long, value_name = "ID")]
    id: Option<ModuleId>,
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

impl From<KindArg> for Kind {
    fn from(kind: KindArg) -> Self {
        match kind {
            KindArg::Behavior => Self::Behavior,
            KindArg::Perception => Self::Perception,
            KindArg::Trigger => Self::Trigger,
        }
    }
}

impl From<LanguageArg> for Language {
    fn from(language: LanguageArg) -> Self {
        match language {
            LanguageArg::Rust => Self::Rust,
            LanguageArg::Ts => Self::TypeScript,
            LanguageArg::Js => Self::JavaScript,
        }
    }
}

impl Args {
    pub fn run(self) -> Result<Printed> {
        let basis = match (&self.from, self.kind, self.lang) {
            (Some(name), ..) => Basis::Example(Example::find(name)?.into()),
            (None, Some(kind), Some(language)) => Basis::Template(kind.into(), language.into()),
            _ => {
                let hint = "Use `--from sleuth` for a whole player, or `--kind behavior --lang ts` for a small start.";
                return Err(
                    Error::usage("a project needs `--from`, or both `--kind` and `--lang`").hint(hint)
                );
            }
        };
        let project = project::create(&self.folder, &basis, self.id)?;
        let (id, kind) = (&project.id, project.kind);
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
