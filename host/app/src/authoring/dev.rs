//! Building on every save, and swapping the module into the game under way.

use std::convert::Infallible;
use std::path::Path;
use std::time::{Duration, Instant};

use ccl_error::{Code, Error, Result};
use ccl_manifest::{Kind, ModuleId};
use ccl_owner::LoggedLine;
use ccl_project::{Project, SaveWatcher};
use serde::Serialize;

use super::diagnostics::whole_log;
use crate::modules::building;
use crate::modules::local::{self, IfTaken, Installed};
use crate::workspace::Context;

const LOG_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum DevEvent {
    Watching,
    Installed(Box<DevBuild>),
    Failed {
        error: Error,
        /// Whether an earlier build stays in play.
        #[serde(skip)]
        has_good_build: bool,
    },
    /// A game is under way, and this page shows what its modules do.
    Inspecting {
        inspector_url: String,
    },
    /// The module wrote this in the game under way.
    Logged {
        line: LoggedLine,
    },
}

#[derive(Debug, Serialize)]
pub struct DevBuild {
    #[serde(flatten)]
    pub installed: Installed,
    /// The id in the project's manifest.
    pub built_as: ModuleId,
    pub sha256: String,
    pub secs: f64,
    #[serde(skip)]
    pub kind: Kind,
    #[serde(skip)]
    pub messages: String,
    #[serde(skip)]
    pub is_first: bool,
    #[serde(skip)]
    pub is_unchanged: bool,
}

struct Watcher<'run> {
    context: &'run Context,
    folder: &'run Path,
    /// For the first install alone. What another project takes later is not taken back unasked.
    if_taken: IfTaken,
    /// The module and digest of the last good build.
    installed: Option<(ModuleId, String)>,
    last_logged: Option<LoggedLine>,
    /// The Owner whose page has been named.
    inspected_pid: Option<u32>,
}

/// Runs until the process is interrupted, or until something fails that no save can mend.
pub fn watch(
    context: &Context,
    folder: &Path,
    if_taken: IfTaken,
    mut tell: impl FnMut(DevEvent) -> Result<()>,
) -> Result<Infallible> {
    let mut saves = SaveWatcher::watch(&Project::open(folder)?)?;
    let mut watcher = Watcher {
        context,
        folder,
        if_taken,
        installed: None,
        inspected_pid: None,
        last_logged: whole_log(context)?.pop(),
    };
    tell(DevEvent::Watching)?;
    loop {
        let has_good_build = watcher.installed.is_some();
        match watcher.rebuild() {
            Ok(build) => tell(DevEvent::Installed(build.into()))?,
            Err(error) if !has_good_build && matches!(error.code, Code::ToolchainMissing | Code::IdTaken) => {
                return Err(error);
            }
            Err(error) => tell(DevEvent::Failed { error, has_good_build })?,
        }
        while !saves.wait(LOG_INTERVAL)? {
            watcher
                .new_inspector()
                .map_or(Ok(()), |inspector_url| tell(DevEvent::Inspecting { inspector_url }))?;
            watcher.new_lines()?.into_iter().try_for_each(|line| tell(DevEvent::Logged { line }))?;
        }
    }
}

impl Watcher<'_> {
    fn rebuild(&mut self) -> Result<DevBuild> {
        let began = Instant::now();
        let built = building::build(self.context, self.folder)?;
        let sha256 = built.file.contents()?.sha256;
        let installed = local::install(self.context, &built, self.if_taken)?;
        self.if_taken = IfTaken::Refuse;
        let before = self.installed.replace((installed.id.clone(), sha256.clone()));
        Ok(DevBuild {
            installed,
            built_as: built.file.manifest.id.clone(),
            sha256,
            secs: began.elapsed().as_secs_f64(),
            kind: built.file.manifest.kind,
            messages: built.messages,
            is_first: before.is_none(),
            is_unchanged: before == self.installed,
        })
    }

    /// The address of the live inspector, once for each Owner. A server may have no page.
    fn new_inspector(&mut self) -> Option<String> {
        let pid = self.context.owner().ok()?.pid();
        if self.inspected_pid.replace(pid) == Some(pid) {
            return None;
        }
        crate::play::watch::live_page(&self.context.existing_account().ok()??).ok()?.inspector_url
    }

    /// What the module has logged since the last call.
    fn new_lines(&mut self) -> Result<Vec<LoggedLine>> {
        let Some((id, _)) = &self.installed else { return Ok(Vec::new()) };
        if self.context.owner().is_err() {
            return Ok(Vec::new());
        }
        let mut lines = whole_log(self.context)?;
        let last_told = lines.iter().rposition(|line| Some(line) == self.last_logged.as_ref());
        self.last_logged = lines.last().cloned();
        lines.drain(..last_told.map_or(0, |index| index + 1));
        lines.retain(|line| line.module == id.as_str());
        Ok(lines)
    }
}
