//! OpenClaw's wake webhook. It has no cursor and carries no event: the woken agent reads them itself.

use std::time::{Duration, Instant};

use ccl_error::Result;
use ccl_owner::{ChangeSignal, Output, WaitResult};
use ccl_store::{Class, Seq, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::wakes::Wakes;
use crate::WAIT_TOOL;
use crate::endpoint::Endpoint;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);
const PAGE_EVENTS: u32 = 500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OpenClaw {
    /// The whole URL of the gateway's `/hooks/wake`, or empty for none.
    wake_url: String,
    token: String,
    /// The agent to wake, or empty for the gateway's default agent.
    agent_id: String,
}

struct Webhook {
    endpoint: Endpoint,
    body: Value,
    seen: Seq,
}

impl OpenClaw {
    pub fn check(&self) -> std::result::Result<(), String> {
        self.endpoint().map(drop).map_err(|cause| format!("`openclaw.wake_url` {cause}"))
    }

    /// The output, or `None` if it is not configured.
    pub fn output(&self, store: &Store) -> Result<Option<Box<dyn Output>>> {
        let Some(endpoint) = self.endpoint().map_err(super::cannot_start)? else { return Ok(None) };
        // OpenClaw trusts this text as the system's own, so nothing from the game may be in it.
        let text =
            format!("Your ClawClaw game has news. Call the tool {WAIT_TOOL} now, and act on its events.");
        let mut body = json!({"text": text, "mode": "now"});
        if !self.agent_id.is_empty() {
            body["agentId"] = self.agent_id.as_str().into();
        }
        Ok(Some(Box::new(Webhook { endpoint, body, seen: store.last_seq()? })))
    }

    fn endpoint(&self) -> std::result::Result<Option<Endpoint>, &'static str> {
        Endpoint::unless_empty(&self.wake_url, &self.token)
    }
}

impl Output for Webhook {
    fn run(mut self: Box<Self>, store: Store, mut changes: ChangeSignal) -> Result<()> {
        let runtime = super::runtime().map_err(super::cannot_start)?;
        let mut pending = Class::Internal;
        let mut wakes = Wakes::default();
        let mut pause = Duration::ZERO;
        loop {
            let is_last = changes.wait(pause) == WaitResult::Closing;
            pending = pending.max(self.most_urgent_unseen(&store)?);
            pause = match wakes.wait_for(pending, Instant::now()) {
                None => Duration::MAX,
                Some(_) if is_last => Duration::ZERO,
                Some(wait) => wait,
            };
            if pause.is_zero() {
                pending = Class::Internal;
                wakes.add(Instant::now());
                if let Err(cause) = runtime.block_on(self.endpoint.post(&self.body, REQUEST_TIMEOUT)) {
                    tracing::warn!(cause, "OpenClaw was not woken");
                }
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

impl Webhook {
    fn most_urgent_unseen(&mut self, store: &Store) -> Result<Class> {
        let mut highest = Class::Internal;
        loop {
            let page = store.visible_after(self.seen, PAGE_EVENTS)?;
            let Some(last) = page.last() else { return Ok(highest) };
            self.seen = last.seq;
            highest = page.iter().map(|event| event.class).fold(highest, Class::max);
        }
    }
}
