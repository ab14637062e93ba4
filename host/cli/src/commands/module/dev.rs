use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ccl_manifest::ModuleId;
use ccl_owner::LoggedLine;
use ccl_project::{Project, Saves};
use serde_json::{Value, json};

use super::{build, logs};
use crate::building::{self, Built};
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::{self, Printed};
use crate::text::plain_lines;

const LOG_INTERVAL: Duration = Duration::from_secs(1);
/// No save in the project mends these.
const FATAL_CODES: [&str; 2] = ["TOOLCHAIN_MISSING", "ID_NOT_LOCAL"];

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

struct Session<'run> {
    context: &'run Context,
    /// The module and digest of the last good build.
    installed: Option<(ModuleId, String)>,
    last_logged: Option<LoggedLine>,
}

impl Args {
    /// Runs until it is interrupted.
    pub fn run(self, context: &Context) -> Result<Printed> {
        let mut saves = Saves::watch(&Project::open(&self.folder)?)?;
        let mut session = Session { context, installed: None, last_logged: logs::read(context)?.pop() };
        let text = format!(
            "Watching {}. Each save is built and put into play. Ctrl-C stops.",
            self.folder.display()
        );
        session.say(json!({"status": "watching"}), &text)?;
        loop {
            session.rebuild(&self.folder)?;
            while !saves.wait(LOG_INTERVAL)? {
                session.follow_log()?;
            }
        }
    }
}

impl Session<'_> {
    fn rebuild(&mut self, folder: &Path) -> Result<()> {
        match self.build_and_install(folder) {
            Ok((json, text)) => self.say(json, &text),
            Err(error) if self.installed.is_none() && FATAL_CODES.contains(&error.code.as_str()) => {
                Err(error)
            }
            Err(error) => {
                let kept = if self.installed.is_some() { " The last good build stays in play." } else { "" };
                let text = format!("error: {}\n hint: {}{kept}", error.message, error.hint);
                self.say(json!({"status": "failed", "error": error}), &text)
            }
        }
    }

    fn build_and_install(&mut self, folder: &Path) -> Result<(Value, String)> {
        let began = Instant::now();
        let Built { file, messages, .. } = building::build(self.context, folder)?;
        let (id, sha256) = (&file.manifest.id, file.contents()?.sha256);
        let installed = building::install(self.context, &file)?;
        let (secs, before) =
            (began.elapsed().as_secs_f64(), self.installed.replace((id.clone(), sha256.clone())));
        let mut text = if before == self.installed {
            format!("{id} is as it was.")
        } else {
            format!("{messages}Built {id} in {secs:.1} s. {}", installed.news())
        };
        text.extend(before.is_none().then(|| format!("\n{}", build::how_to_play(&file.manifest))));
        let json = json!({"status": "installed", "id": id, "sha256": sha256, "in_game": installed.in_game, "problem": installed.problem, "secs": secs});
        Ok((json, text))
    }

    fn follow_log(&mut self) -> Result<()> {
        let Some((id, _)) = self.installed.as_ref().filter(|_| self.context.owner().is_ok()) else {
            return Ok(());
        };
        let mut lines = logs::read(self.context)?;
        let seen =
            lines.iter().rposition(|line| Some(line) == self.last_logged.as_ref()).map_or(0, |last| last + 1);
        for line in lines[seen..].iter().filter(|line| line.module == id.as_str()) {
            self.say(json!({"status": "logged", "line": line}), &format!("  {}", logs::describe(line)))?;
        }
        self.last_logged = lines.pop();
        Ok(())
    }

    fn say(&self, json: Value, text: &str) -> Result<()> {
        let said = if self.context.globals.json {
            output::print_json(&json)
        } else {
            writeln!(io::stdout(), "{}", plain_lines(text))
        };
        said.map_err(|error| CliError::io("stdout".as_ref(), &error))
    }
}
