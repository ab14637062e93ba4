//! One agent in one headless game.

use std::sync::mpsc as blocking;

use ccl_agent_driver::{SteppedDriver, Unfinished, Used};
use ccl_agent_hosts::tool_failed;
use ccl_error::Result;
use ccl_game::Setup;
use ccl_lab::{AgentFacts, AgentPlayer, Controls};
use ccl_recording::AgentMessage;
use ccl_runtime::{Epoch, Runtime};
use serde_json::Value;
use tokio::sync::mpsc;

use super::calls::SeatTools;
use super::history::History;
use super::{GameAgents, Unplayed};
use crate::modules::Modules;
use crate::tools::TurnCall;

/// A tool's call on its way to the game's thread, with the way back.
pub(super) type Call = (TurnCall, blocking::Sender<Result<Value>>);

pub(super) struct AgentSeat<'game> {
    pub game: &'game GameAgents<'game>,
    pub driver: SteppedDriver,
    pub calls: mpsc::UnboundedReceiver<Call>,
    pub history: History<'game>,
    pub modules: Modules,
    pub setup: Setup,
    pub next_turn_ms: Option<u32>,
    pub facts: AgentFacts,
}

/// Runs the driver's calls on the game's thread, which alone can reach the arena.
pub(super) fn relay(sender: &mpsc::UnboundedSender<Call>, call: TurnCall) -> Result<Value> {
    let (reply, answer) = blocking::channel();
    sender.send((call, reply)).map_err(tool_failed)?;
    answer.recv().map_err(tool_failed)?
}

impl AgentPlayer<Unplayed> for AgentSeat<'_> {
    fn hear(&mut self, epoch: Epoch, runtime: &Runtime) -> Result<(), Unplayed> {
        if self.history.add_epoch(epoch, runtime) {
            self.history.commit(None)?;
            self.next_turn_ms = self.driver.next_turn_ms(&self.history.store)?;
        }
        Ok(())
    }

    fn play(&mut self, controls: &mut dyn Controls) -> Result<Vec<AgentMessage>, Unplayed> {
        let Self { game, driver, calls, history, modules, setup, .. } = self;
        let state = controls.runtime().state();
        let now_ms = state.map_or(0, |state| state.tick * setup.ranges.tick_ms);
        if self.next_turn_ms.is_none_or(|due_ms| now_ms < due_ms) {
            return Ok(Vec::new());
        }
        history.commit(state)?;
        let mut tools = SeatTools { history, modules, map: &setup.map, controls };
        let turn = async {
            let mut turn = std::pin::pin!(driver.take_turn(&history.store, now_ms));
            loop {
                tokio::select! {
                    report = &mut turn => break report,
                    Some((call, reply)) = calls.recv() => drop(reply.send(tools.call(call))),
                }
            }
        };
        let report = game.wait_for(turn)?.map_err(|unfinished| match unfinished {
            Unfinished::Stopped => Unplayed::Stopped,
            Unfinished::Failed(error) => Unplayed::Failed(error),
        })?;
        self.facts.turns_due += u64::from(report.was_due);
        self.facts.turns_missed += u64::from(report.is_missed);
        self.next_turn_ms = self.driver.next_turn_ms(&self.history.store)?;
        Ok(report.messages)
    }

    fn facts(&self) -> AgentFacts {
        let Used { requests, input_tokens, output_tokens, is_estimated } = self.driver.used();
        AgentFacts {
            requests,
            input_tokens,
            output_tokens,
            tokens_estimated: is_estimated,
            ..self.facts.clone()
        }
    }
}
