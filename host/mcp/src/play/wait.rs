//! The blocking wait, which reads the `mcp` consumer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ccl_agent_hosts::{Effect, Tool, ToolResult, WAIT_TOOL, tool_failed};
use ccl_app::play::waiting::{self, USUAL_WAIT};
use ccl_app::tools::{self, misuse};
use ccl_error::Result;
use ccl_mailbox::Feed;
use ccl_owner::{DATABASE_FILE, Holder, OwnerClient};
use ccl_store::Store;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::owners::Owners;
use crate::server::{Answer, blocking};
use crate::stdio::Callback;

const CONSUMER: &str = "mcp";
const SCHEMA: &str = "ccl.wait.v1";
const DEFAULT_TIMEOUT_SECS: f64 = USUAL_WAIT.as_secs_f64();
const MAX_TIMEOUT_SECS: f64 = 600.0;

#[derive(Deserialize)]
struct Arguments {
    timeout_secs: Option<f64>,
}

/// Holds the consumer's lease for one call, so that two servers can take turns.
pub(super) struct Reader {
    store: Store,
    feed: Feed,
}

impl Reader {
    pub fn open(account: &Path) -> Result<Self> {
        let store = Store::open(&account.join(DATABASE_FILE))?;
        Ok(Self { feed: Feed::open(&store, CONSUMER)?, store })
    }
}

pub(super) fn tool() -> Tool {
    let description = "Wait until the game needs you, then read every event since the last call, with the state. \
        Call it again after you have acted, and at once while `remaining` is above 0";
    let timeout = json!({
        "type": "number",
        "minimum": 0,
        "maximum": MAX_TIMEOUT_SECS,
        "description": format!("Return after this long, even with no events [default: {DEFAULT_TIMEOUT_SECS}]"),
    });
    let schema =
        json!({"type": "object", "properties": {"timeout_secs": timeout}, "additionalProperties": false});
    Tool { name: WAIT_TOOL.into(), description: description.into(), schema, effect: Effect::Ordinary }
}

pub(super) async fn wait(arguments: &Value, account: PathBuf, owners: &Owners) -> Result<Answer> {
    let arguments: Arguments = tools::read(&tool(), arguments)?;
    let secs = arguments.timeout_secs.unwrap_or(DEFAULT_TIMEOUT_SECS);
    if !(0.0..=MAX_TIMEOUT_SECS).contains(&secs) {
        return Err(misuse(format!("`timeout_secs` must be from 0 to {MAX_TIMEOUT_SECS}")));
    }
    let timeout = Duration::from_secs_f64(secs);
    let cancelled = CancellationToken::new();
    let _cancel_on_drop = cancelled.clone().drop_guard();
    let (mut reply, acknowledge) = blocking(move || read_when_due(&account, timeout, &cancelled)).await?;
    if reply.get("hint").is_some() {
        reply["owner_error"] = json!(owners.failure());
    }
    Ok(Answer { outcome: ToolResult::json(&reply), once_written: Some(acknowledge) })
}

/// Blocks, and returns the reply with the call that marks its events as read.
fn read_when_due(
    account: &Path,
    timeout: Duration,
    cancelled: &CancellationToken,
) -> Result<(Value, Callback)> {
    let Reader { store, mut feed } = Reader::open(account)?;
    let look = || Ok(feed.is_due(&store)?.then_some(()));
    waiting::wait(account, &store, timeout, || cancelled.is_cancelled(), look)?;
    if cancelled.is_cancelled() {
        return Err(tool_failed("the wait was cancelled"));
    }
    // This comes before the read: once no Owner runs, the store has every event that there will be.
    let is_running = Holder::of(account)?.is_some();
    let batch = feed.next_batch(&store)?;
    let last_seq = batch.as_ref().map(|batch| batch.last_seq);
    let (state, events) = match batch {
        Some(batch) => (batch.state, batch.events),
        None => (ccl_mailbox::latest_state_json(&store)?, Vec::new()),
    };
    let remaining = last_seq.map_or(Ok(0), |seq| store.count_visible_after(seq))?;
    let mut reply = json!({"schema": SCHEMA, "events": events, "remaining": remaining, "state": state, "owner_running": is_running});
    if !is_running && remaining == 0 {
        reply["hint"] = OwnerClient::not_running().hint.into();
    }
    let acknowledge = move || {
        if let Some(Err(error)) = last_seq.map(|seq| feed.acknowledge(&store, seq)) {
            tracing::warn!(%error, "the same events will come again");
        }
    };
    Ok((reply, Box::new(acknowledge)))
}
