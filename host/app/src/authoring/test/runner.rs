//! Plays a module's games and scenarios, and gathers what it did.

use std::collections::VecDeque;

use ccl_error::Result;
use ccl_game::{EventType, Seat};
use ccl_lab::{Observer, PlayedGame, ScenarioCheck, TESTED_SEAT, Table};
use ccl_manifest::{ModuleId, sha256_hex};
use ccl_runtime::{Epoch, Runtime};
use serde_json::json;

use super::scenarios::Prepared;
use super::{TestReport, TestedRun};
use crate::modules::lineup::Lineup;
use crate::workspace::{Context, files};
use crate::{replay, text};

const MAX_LOG_LINES: usize = 10;
const DIGEST_CHARS: usize = 32;

/// Refusals that show that the code and the manifest disagree, and what to do about each.
const UNDECLARED: [(&str, &str); 5] = [
    ("not_granted", "Add the Action to `actions` in ccl-module.toml."),
    ("undeclared", "Declare the event in ccl-module.toml, as `[events.\"visual.name\"]`."),
    ("invalid_payload", "Make the payload fit the event's `payload` schema in ccl-module.toml."),
    ("payload_too_large", "Make the payload smaller."),
    ("invalid_inputs", "Give inputs that the Trigger's Behavior takes; `ccl behavior info` shows them."),
];

pub struct Runner<'run> {
    pub context: &'run Context,
    pub lineup: &'run Lineup<'run>,
    pub id: &'run ModuleId,
    pub report: TestReport,
}

/// Follows the module under test.
struct ModuleObserver<'run> {
    id: &'run ModuleId,
    /// Of its events, which a game's own digest leaves out.
    digest: String,
    /// Each line, and whether it is a warning.
    log: VecDeque<(bool, String)>,
    has_faulted: bool,
    undeclared: Vec<String>,
}

impl Runner<'_> {
    pub fn play_game(&mut self, table: &Table, seed: u64) -> Result<()> {
        let id = self.id;
        let (played, observer) = table.play(seed, || ModuleObserver::new(id))?;
        let role = played.roles[0];
        let result = if played.outcome.is_won_by(role) { "won" } else { "did not win" };
        let summary = format!("as {}, {result} ({})", role.english_name(), played.outcome.reason);
        let run = self.add_run(format!("seed {seed}"), table, played, observer, None)?;
        self.report.games.push(TestedRun { summary: Some(summary), ..run });
        Ok(())
    }

    pub fn play_scenario(&mut self, Prepared { name, scenario, table }: &Prepared) -> Result<()> {
        let id = self.id;
        let (played, (observer, check)) =
            table.play(scenario.seed, || (ModuleObserver::new(id), ScenarioCheck::new(scenario)))?;
        let run = self.add_run(name.clone(), table, played, observer, check.complaint())?;
        self.report.scenarios.push(run);
        Ok(())
    }

    fn add_run(
        &mut self,
        name: String,
        table: &Table,
        played: PlayedGame,
        observer: ModuleObserver,
        complaint: Option<String>,
    ) -> Result<TestedRun> {
        let id = self.id;
        played.stats[0].get(id).inspect(|stats| self.report.stats.merge(stats));
        self.report.digest = digest(format!("{}{}{}", self.report.digest, played.digest, observer.digest));
        let faults =
            played.faults.into_iter().filter(|it| it.seat == TESTED_SEAT && it.module == id.as_str());
        let mut problems = Vec::new();
        for fault in faults {
            problems.push(format!("tick {}: {}", fault.tick, text::fault(&fault)));
            self.report.faults.push(fault);
        }
        problems.extend(observer.undeclared.into_iter().chain(complaint));
        if self.report.recording.is_none() && !(problems.is_empty() && observer.log.is_empty()) {
            self.report.log = observer.log.into_iter().map(|(_, line)| line).collect();
        }
        // Recording costs time, and the same seed gives the same game, so only this one is recorded.
        if self.report.recording.is_none() && !problems.is_empty() {
            let name = replay::file_name(&format!("test-{}", id.name()));
            let path = self.report.recording.insert(self.context.workspace.recordings().join(name).into());
            files::write(path, &self.lineup.record(table, played.seed, || ())?.2)?;
        }
        self.report.ok &= problems.is_empty();
        Ok(TestedRun { name, ok: problems.is_empty(), summary: None, problems })
    }
}

impl<'run> ModuleObserver<'run> {
    fn new(id: &'run ModuleId) -> Self {
        Self { id, digest: String::new(), log: VecDeque::new(), has_faulted: false, undeclared: Vec::new() }
    }
}

impl Observer for ModuleObserver<'_> {
    fn epoch(&mut self, seat: Seat, epoch: &Epoch, runtime: &Runtime) {
        let Some(state) = runtime.state().filter(|_| seat == TESTED_SEAT) else { return };
        for (_, line) in epoch.logs.iter().filter(|(id, _)| id == self.id && !self.has_faulted) {
            let is_warning = line.level == "warn";
            self.log
                .push_back((is_warning, format!("tick {}  {}: {}", state.tick, line.level, line.message)));
            if self.log.len() > MAX_LOG_LINES {
                // A chatty module must not push out a warning, such as that of a value that JSON loses.
                let oldest_other =
                    self.log.iter().take(MAX_LOG_LINES).position(|(is_warning, _)| !is_warning);
                self.log.remove(oldest_other.unwrap_or(0));
            }
        }
        for event in epoch.events.iter().filter(|event| event.text("module") == Some(self.id)) {
            self.has_faulted |= event.kind == EventType::ModuleFault;
            let mut facts = json!([self.digest, event.tick, event.kind, event.fields.get("payload")]);
            // The SDKs write a payload's keys in different orders.
            facts.sort_all_objects();
            self.digest = digest(facts.to_string());
        }
        for refusal in epoch.refusals.iter().filter(|refusal| refusal.module == *self.id) {
            let fix = UNDECLARED.iter().find(|(reason, _)| refusal.reason == *reason);
            let problem =
                fix.map(|(reason, fix)| format!("{:?} was refused as `{reason}`. {fix}", refusal.kind));
            if self.undeclared.len() < MAX_LOG_LINES {
                self.undeclared.extend(problem.filter(|problem| !self.undeclared.contains(problem)));
            }
        }
    }
}

fn digest(text: String) -> String {
    sha256_hex(text.as_bytes())[..DIGEST_CHARS].to_owned()
}
