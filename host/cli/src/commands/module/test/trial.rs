//! Plays a module's games and scenarios, and gathers what it did.

use std::collections::VecDeque;
use std::path::PathBuf;

use ccl_game::Seat;
use ccl_lab::{Judge, Observer, Played, SeatFault, TESTED_SEAT, Table};
use ccl_manifest::{Manifest, ModuleId, sha256_hex};
use ccl_runtime::{Epoch, Runtime, Stats};
use serde::Serialize;
use serde_json::json;

use super::scenarios::Prepared;
use crate::context::Context;
use crate::error::Result;
use crate::lineup::Lineup;
use crate::{files, recordings};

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

pub struct Trial<'run> {
    context: &'run Context,
    lineup: &'run Lineup<'run>,
    pub manifest: &'run Manifest,
    pub stats: Stats,
    pub faults: Vec<SeatFault>,
    pub digest: String,
    pub games: Vec<Run>,
    pub scenarios: Vec<Run>,
    /// The end of the log, from the first run that failed, or else from the last that logged.
    pub log: VecDeque<String>,
    /// Of the first run that failed.
    pub recording: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Run {
    pub name: String,
    pub ok: bool,
    /// How a game went for seat 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub problems: Vec<String>,
}

/// Follows the module under test.
struct Witness<'run> {
    id: &'run ModuleId,
    /// Of its events, which a game's own digest leaves out.
    digest: String,
    log: VecDeque<String>,
    has_faulted: bool,
    undeclared: Vec<String>,
}

impl<'run> Trial<'run> {
    pub fn new(context: &'run Context, lineup: &'run Lineup<'run>, manifest: &'run Manifest) -> Self {
        let (stats, faults, digest, games, scenarios, log, recording) = Default::default();
        Self { context, lineup, manifest, stats, faults, digest, games, scenarios, log, recording }
    }

    pub fn play_game(&mut self, table: &Table, seed: u64) -> Result<()> {
        let id = &self.manifest.id;
        let (played, witness) = table.play(seed, || Witness::new(id))?;
        let role = played.roles[0];
        let result = if played.outcome.is_won_by(role) { "won" } else { "did not win" };
        let summary = format!("as {}, {result} ({})", role.english_name(), played.outcome.reason);
        let run = self.judge(format!("seed {seed}"), table, played, witness, None)?;
        self.games.push(Run { summary: Some(summary), ..run });
        Ok(())
    }

    pub fn play_scenario(&mut self, Prepared { name, scenario, table }: &Prepared) -> Result<()> {
        let id = &self.manifest.id;
        let (played, (witness, judge)) =
            table.play(scenario.seed, || (Witness::new(id), Judge::new(scenario)))?;
        let run = self.judge(name.clone(), table, played, witness, judge.complaint())?;
        self.scenarios.push(run);
        Ok(())
    }

    fn judge(
        &mut self,
        name: String,
        table: &Table,
        played: Played,
        witness: Witness,
        complaint: Option<String>,
    ) -> Result<Run> {
        let id = &self.manifest.id;
        played.stats[0].get(id).inspect(|stats| self.stats.merge(stats));
        self.digest = digest(format!("{}{}{}", self.digest, played.digest, witness.digest));
        let faults =
            played.faults.into_iter().filter(|it| it.seat == TESTED_SEAT && it.module == id.as_str());
        let mut problems = Vec::new();
        for fault in faults {
            problems.push(format!("tick {}: {}", fault.tick, crate::commands::costs::fault(&fault)));
            self.faults.push(fault);
        }
        problems.extend(witness.undeclared.into_iter().chain(complaint));
        if self.recording.is_none() && !(problems.is_empty() && witness.log.is_empty()) {
            self.log = witness.log;
        }
        // Recording costs time, and the same seed gives the same game, so only this one is recorded.
        if self.recording.is_none() && !problems.is_empty() {
            let name = recordings::file_name(&format!("test-{}", id.name()));
            let path = self.recording.insert(recordings::folder(self.context).join(name));
            files::write(path, &self.lineup.record(table, played.seed, || ())?.2)?;
        }
        Ok(Run { name, ok: problems.is_empty(), summary: None, problems })
    }
}

impl<'run> Witness<'run> {
    fn new(id: &'run ModuleId) -> Self {
        Self { id, digest: String::new(), log: VecDeque::new(), has_faulted: false, undeclared: Vec::new() }
    }
}

impl Observer for Witness<'_> {
    fn epoch(&mut self, seat: Seat, epoch: &Epoch, runtime: &Runtime) {
        let Some(state) = runtime.state().filter(|_| seat == TESTED_SEAT) else { return };
        for (_, line) in epoch.logs.iter().filter(|(id, _)| id == self.id && !self.has_faulted) {
            self.log.push_back(format!("tick {}  {}: {}", state.tick, line.level, line.message));
            self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
        }
        for event in epoch.events.iter().filter(|event| event.text("module") == Some(self.id)) {
            self.has_faulted |= event.kind == "module_fault";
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
