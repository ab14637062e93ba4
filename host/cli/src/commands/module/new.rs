use std::path::PathBuf;

use ccl_manifest::Kind;
use ccl_project::Language;
use serde_json::json;

use crate::error::Result;
use crate::output::Printed;
use crate::text::quoted;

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
        let (id, source) = ccl_project::create(&self.folder, kind, language)?;
        let folder = quoted(&self.folder);
        let text = format!(
            "Made the {kind} {id}. Its code is in {}.\n\n  \
             ccl module test {folder}               builds it, and plays games with it\n  \
             ccl module build {folder} --install    puts it into your own games",
            source.display()
        );
        let (path, source) = (self.folder.to_string_lossy(), source.to_string_lossy());
        Ok(Printed::json(json!({"id": id, "path": path, "source": source})).or_text(text))
    }
}
