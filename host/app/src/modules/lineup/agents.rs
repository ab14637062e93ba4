//! Seats that a language model shares with modules: `agent:NAME` in a list.

use std::collections::BTreeSet;
use std::sync::Arc;

use ccl_agent_driver::AgentConfig;
use ccl_error::{Code, Error, Result};
use ccl_lab::{AGENT_PREFIX, SeatAgent, SeatModules};
use ccl_manifest::{Catalog, Kind, sha256_hex};
use ccl_runtime::{Layer, Policy};
use serde_json::json;

use super::layers::{Layers, only_talks};
use super::{Lineup, Listed};
use crate::modules::Modules;
use crate::workspace::agents;

/// Moves an agent's character, unless the list or the agent chooses another Behavior.
const ROAM: &str = "ccl/roam";

/// What the user named for one seat.
#[derive(Default)]
pub struct SeatList {
    pub modules: Vec<Listed>,
    pub agent: Option<SeatAgent>,
}

/// Read once, so that an edit cannot change a run under way.
pub struct AgentSettings {
    pub config: AgentConfig,
    pub persona: String,
}

impl Lineup<'_> {
    /// Modules, and at most one agent. It is never empty.
    pub fn find_list(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<SeatList> {
        let mut list = SeatList::default();
        for name in names {
            let name = name.as_ref().trim();
            match name.strip_prefix(AGENT_PREFIX).filter(|_| self.seats_agents) {
                None => list.modules.push(self.find(name)?),
                Some(_) if list.agent.is_some() => {
                    let hint = "Give each agent a seat of its own, with another `--seat` or `--opponents`.";
                    return Err(Error::usage("one list names two agents").hint(hint));
                }
                Some(word) => list.agent = Some(self.find_agent(word)?),
            }
        }
        let has_long =
            Layers::assign(&list.modules, &Policy::default()).long.is_some_and(|it| !only_talks(it));
        if let Some(agent) = list.agent.as_mut().filter(|_| !has_long) {
            let roam = self.find_in_catalog(ROAM)?;
            agent.unlisted.insert(roam.id().clone());
            list.modules.push(roam);
        }
        Ok(list)
    }

    fn find_agent(&self, word: &str) -> Result<SeatAgent> {
        let roster = agents::roster(self.context)?;
        let (name, config) = roster.find(word)?;
        if config.kind.is_some_and(|kind| kind != ccl_agent_driver::Kind::Http) {
            let message =
                format!("the agent {name:?} is a program, and a headless table needs an `endpoint`");
            let hint = "To have a live game wait for it, run `ccl start training --patient --agent NAME`.";
            return Err(Error::new(Code::AgentInvalid, message, hint));
        }
        roster
            .warnings()
            .into_iter()
            .for_each(|warning| self.warn(format!("In the agents' settings, {warning}.")));
        let persona =
            agents::persona(self.context, &name, &config)?.map(|(_, text)| text).unwrap_or_default();
        // A file's line endings depend on the machine, and would make other prompts.
        let persona = persona.replace("\r\n", "\n");
        let sha256 = sha256_hex(json!([config.manner(), persona]).to_string().as_bytes());
        self.cache()
            .agents
            .entry(name.clone())
            .or_insert_with(|| Arc::new(AgentSettings { config, persona }));
        Ok(SeatAgent { name, sha256, unlisted: BTreeSet::new() })
    }

    pub fn seat_from(&self, SeatList { modules, agent }: SeatList) -> Result<SeatModules> {
        let Some(mut agent) = agent else { return self.seat(modules) };
        let settings = self.cache().agents[&agent.name].clone();
        let policy =
            Policy { agent_has_floor: settings.config.takes_part_in_meetings(), ..Policy::default() };
        let mut seat = self.assemble(modules, None, policy)?;
        if settings.config.may_start_behaviors() {
            self.add_other_behaviors(&mut seat, &mut agent);
        } else if let Some(start) = seat.starts.iter().find(|start| start.layer == Layer::Meeting) {
            self.warn(format!(
                "{AGENT_PREFIX}{} is never asked: {} has the meeting layer.",
                agent.name, start.behavior
            ));
        }
        Ok(SeatModules { agent: Some(agent), ..seat })
    }

    /// As in live play, the agent may start any Behavior that is enabled.
    fn add_other_behaviors(&self, seat: &mut SeatModules, agent: &mut SeatAgent) {
        for module in self.catalog.of_kind(Kind::Behavior).cloned().map(Listed::from) {
            let is_loaded =
                seat.modules.iter().any(|(loaded, _)| loaded.module.manifest().id == *module.id());
            if is_loaded || self.disabled.contains(module.id()) {
                continue;
            }
            match self.load(&module, &[]) {
                Ok(loaded) => seat.modules.push(loaded),
                Err(error) => self.warn(format!("Not offered to agents: {}.", error.message)),
            }
            agent.unlisted.insert(module.id().clone());
        }
    }

    /// Each agent that has been named, by its own name and not an alias.
    pub fn agents(&self) -> Vec<(String, Arc<AgentSettings>)> {
        self.cache().agents.clone().into_iter().collect()
    }

    /// What an agent's tools list and start.
    pub fn modules_of(&self, seat: &SeatModules) -> Modules {
        let (cache, mut catalog) = (self.cache(), Catalog::default());
        seat.modules
            .iter()
            .filter_map(|(_, sha256)| cache.entries.get(sha256))
            .for_each(|it| catalog.add(it.clone()));
        Modules { catalog, settings: Default::default() }
    }
}
