//! The play tools, at a headless table. Each gives what it gives in live play.

use ccl_error::{Error, Result};
use ccl_game::{EventType, Map};
use ccl_lab::Controls;
use ccl_manifest::Kind;
use ccl_owner::errors::rejected;
use ccl_owner::stepwise::run_event_fields;
use ccl_runtime::Command;
use serde_json::{Value, json};

use super::history::History;
use crate::modules::{Modules, listing};
use crate::play::act::Accepted;
use crate::play::behavior::{ControlPolicy, ControlStatus, PreparedStart, cancellation};
use crate::play::look::ShownMap;
use crate::tools::TurnCall;

const NO_WAITING: &str = "The clock stands still during your turn, so `wait` cannot. End your turn, and you \
    will be told how the Behavior ends.";

pub(super) struct SeatTools<'turn> {
    pub history: &'turn History<'turn>,
    pub modules: &'turn Modules,
    pub map: &'turn Map,
    pub controls: &'turn mut dyn Controls,
}

impl SeatTools<'_> {
    pub fn call(&mut self, call: TurnCall) -> Result<Value> {
        let store = &self.history.store;
        Ok(match call {
            TurnCall::Brief => ccl_mailbox::brief(store)?.into(),
            TurnCall::Peek => ccl_mailbox::latest_state_json(store)?,
            TurnCall::Map => json!(ShownMap::of(self.map)),
            TurnCall::Act(action, request) => {
                self.controls.act(&request).map_err(rejected)?;
                self.history.add_action(&request, self.controls.runtime().state().map_or(0, |it| it.tick));
                self.history.commit(None)?;
                json!(Accepted { action, audio_url: None, voice_error: None })
            }
            TurnCall::List => json!(listing::list_of(self.modules, Kind::Behavior)),
            TurnCall::Info(id) => {
                // A path would make the prompts differ from one machine to the next.
                json!(listing::ModuleInfo {
                    path: None,
                    ..listing::info_of(self.modules, Kind::Behavior, &id)?
                })
            }
            TurnCall::Start(request) => {
                let mut start = PreparedStart::new(self.modules, request)?;
                start.warnings.extend(start.wait.then(|| NO_WAITING.into()));
                let fields = self.command(start.command.clone(), EventType::BehaviorStarted)?;
                start.answer(fields.as_object().cloned().unwrap_or_default()).into()
            }
            TurnCall::Status => json!(ControlStatus {
                stack: self.controls.runtime().stack(),
                policy: ControlPolicy::of(&self.modules.settings),
            }),
            TurnCall::Cancel(layer) => self.command(cancellation(layer), EventType::BehaviorEnded)?,
        })
    }

    /// Gives the fields of the event of that kind which tells of it.
    fn command(&mut self, command: Command, kind: EventType) -> Result<Value> {
        let mut epoch = self.controls.command(command);
        let answer = epoch.answer.take().transpose().map_err(Error::from);
        let fields = answer.map(|run| run.and_then(|run| run_event_fields(&epoch, kind, run)));
        self.history.add_epoch(epoch, self.controls.runtime());
        self.history.commit(None)?;
        Ok(fields?.unwrap_or_default())
    }
}
