//! Seeing that a speech or a vote is made, with the agent's tools or from its reply.

use ccl_error::Code;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::Driver;
use super::due::Due;
use crate::Fallible;
use crate::prompt::{MeetingRequest, Turn, VOTE_AGAIN};
use crate::turn_loop::ToolExecutor;

const STATUS_TOOL: &str = "clawclaw_behavior_status";

impl Driver {
    /// Whether the policy lets the agent speak or vote. If not, meetings are left to the Behaviors.
    pub fn takes_part_in_meetings(&self) -> bool {
        self.deps.config.takes_part_in_meetings()
    }

    pub(super) fn may_make(&self, request: MeetingRequest) -> bool {
        self.tools.list().iter().any(|tool| tool.name == request.tool())
    }

    /// A Behavior in the `meeting` layer speaks and votes in the agent's place.
    pub(super) async fn has_meeting_behavior(&self) -> bool {
        let status = self.deps.tools.execute(STATUS_TOOL, &Value::Null).await;
        let status: Value = serde_json::from_str(&status.text).unwrap_or_default();
        status["layers"].as_array().into_iter().flatten().any(|job| job["layer"] == "meeting")
    }

    /// For an agent with tools, whose turn has ended. Some accept the MCP server and never start it.
    pub(super) async fn ask_again_unless_made(
        &mut self,
        turn: &Turn,
        due: &mut Due<'_>,
        stop: &CancellationToken,
    ) -> Fallible<()> {
        if stop.is_cancelled() || !due.stays_open().await? {
            return Ok(());
        }
        self.report_unused_tool(due.request);
        // Its first reply was not meant to be heard, and may give its role away.
        let reply = self.prompt(&turn.follow_up(due.request.without_tool()), stop).await?;
        // It may have used the tool this time.
        if stop.is_cancelled() || !due.stays_open().await? {
            return Ok(());
        }
        self.make_from_reply(turn, due, &reply, stop).await
    }

    /// A vote that is in doubt, or is refused, is asked for once more.
    pub(super) async fn make_from_reply(
        &mut self,
        turn: &Turn,
        due: &Due<'_>,
        reply: &str,
        stop: &CancellationToken,
    ) -> Fallible<()> {
        let result = self.call_tool(due, reply, stop).await;
        if result.is_ok() || due.request == MeetingRequest::Speech {
            return result;
        }
        let reply = self.prompt(&turn.follow_up(VOTE_AGAIN), stop).await?;
        self.call_tool(due, &reply, stop).await
    }

    async fn call_tool(&self, due: &Due<'_>, reply: &str, stop: &CancellationToken) -> Fallible<()> {
        if stop.is_cancelled() {
            return Ok(());
        }
        let arguments = due.arguments(&self.secrets.hide(reply))?;
        let outcome = self.tools.execute(due.request.tool(), &arguments).await;
        if outcome.is_error { Err(format!("its reply was refused: {}", outcome.text)) } else { Ok(()) }
    }

    fn report_unused_tool(&mut self, request: MeetingRequest) {
        if std::mem::replace(&mut self.has_reported_unused_tool, true) {
            return;
        }
        let (name, tool) = (&self.deps.name, request.tool());
        let message = format!(
            "{name} did not call {tool}, so ccl asks for a reply to use in its place. If it cannot have the \
             game's tools, set `agents.{name}.tools` to false."
        );
        (self.deps.notify)(Code::AgentTools, message);
    }
}
