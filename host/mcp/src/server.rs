//! The part of MCP over stdio that `ccl mcp` and the Channel share.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use ccl_agent_hosts::rpc::{Error, Lines, Message};
use ccl_agent_hosts::{Effect, Tool, ToolResult};
use serde_json::{Value, json};
use tokio::sync::{Mutex, oneshot};
use tokio::task::JoinSet;

/// The supported MCP revisions, newest first. Claude Code does not accept a server of a later revision as a
/// channel.
const REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// A further request is read when one of these has been answered.
const MAX_OPEN_REQUESTS: usize = 32;
/// How long open requests have to finish once stdin has closed.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

pub(crate) trait Service: Send + Sync + 'static {
    const NAME: &str;

    fn capabilities(&self) -> Value;
    /// The instructions for the model. Hosts cut them at 2 KB.
    fn instructions(&self) -> &'static str;
    fn tools(&self) -> Vec<Tool>;
    fn call(&self, name: &str, arguments: &Value) -> impl Future<Output = Answer> + Send;
    /// Called once the client is ready for notifications.
    fn begin(self: Arc<Self>, _client: Client) {}
}

pub(crate) struct Answer {
    pub outcome: ToolResult,
    /// Runs only if the outcome has been written.
    pub once_written: Option<Box<dyn FnOnce() + Send>>,
}

/// Writes to the client, one whole message at a time.
#[derive(Clone)]
pub(crate) struct Client(Arc<Mutex<tokio::io::Stdout>>);

impl Client {
    pub async fn send(&self, message: &Message) -> io::Result<()> {
        message.write(&mut *self.0.lock().await).await
    }
}

impl<T: Into<ToolResult>> From<T> for Answer {
    fn from(outcome: T) -> Self {
        Self { outcome: outcome.into(), once_written: None }
    }
}

/// Codex takes a tool with no annotations for a destructive one, and asks its user before each call.
fn listing(tool: &Tool) -> Value {
    let annotations = json!({
        "readOnlyHint": tool.effect == Effect::ReadOnly,
        "destructiveHint": tool.effect == Effect::Destructive,
        "openWorldHint": false,
    });
    json!({"name": tool.name, "description": tool.description, "inputSchema": tool.schema, "annotations": annotations})
}

/// Serves until stdin closes, or the process is asked to end. All of the service's tasks end with it.
pub(crate) fn serve(service: impl Service) -> io::Result<()> {
    // Hosts keep a server's stderr as its log.
    tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(tracing::Level::WARN).init();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        tokio::select! {
            result = serve_requests(Arc::new(service)) => result,
            result = termination() => result,
        }
    });
    // A read of stdin cannot be cancelled.
    runtime.shutdown_background();
    result
}

async fn termination() -> io::Result<()> {
    #[cfg(unix)]
    tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?.recv().await;
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await?;
    Ok(())
}

async fn serve_requests(service: Arc<impl Service>) -> io::Result<()> {
    let mut lines = Lines::new(tokio::io::stdin());
    let client = Client(Arc::new(tokio::io::stdout().into()));
    let (mut open, mut cancellers) = (JoinSet::new(), HashMap::<String, oneshot::Sender<()>>::new());
    let mut not_begun = Some(service.clone());
    while let Some(message) = lines.next_message().await? {
        while let Some(ended) =
            if open.len() < MAX_OPEN_REQUESTS { open.try_join_next() } else { open.join_next().await }
        {
            ended??;
        }
        cancellers.retain(|_, canceller| !canceller.is_closed());
        match message {
            Ok(Message::Request { id, method, params }) => {
                let (canceller, cancelled) = oneshot::channel();
                cancellers.insert(id.to_string(), canceller);
                open.spawn(respond(service.clone(), client.clone(), (id, method, params), cancelled));
            }
            Ok(Message::Notification { method, .. }) if method == "notifications/initialized" => {
                if let Some(service) = not_begun.take() {
                    service.begin(client.clone());
                }
            }
            Ok(Message::Notification { method, params }) if method == "notifications/cancelled" => {
                cancellers.remove(&params["requestId"].to_string()).map(|canceller| canceller.send(()));
            }
            Ok(_) => {}
            Err(error) => client.send(&Message::Response { id: Value::Null, result: Err(error) }).await?,
        }
    }
    let answered = tokio::time::timeout(SHUTDOWN_TIMEOUT, open.join_all()).await;
    answered.into_iter().flatten().collect()
}

async fn respond<S: Service>(
    service: Arc<S>,
    client: Client,
    (id, method, params): (Value, String, Value),
    cancelled: oneshot::Receiver<()>,
) -> io::Result<()> {
    let mut after = None;
    let result = match method.as_str() {
        "initialize" => Ok(json!({
            "protocolVersion": REVISIONS.into_iter().find(|&it| params["protocolVersion"] == it).unwrap_or(REVISIONS[0]),
            "capabilities": service.capabilities(),
            "serverInfo": {"name": S::NAME, "version": env!("CARGO_PKG_VERSION")},
            "instructions": service.instructions(),
        })),
        "ping" => Ok(json!({})),
        "tools/list" => Ok(json!({ "tools": service.tools().iter().map(listing).collect::<Value>() })),
        "tools/call" if service.tools().iter().any(|tool| params["name"] == tool.name) => {
            let Answer { outcome, once_written } = tokio::select! {
                biased;
                Ok(()) = cancelled => return Ok(()),
                answer = service.call(params["name"].as_str().unwrap_or_default(), &params["arguments"]) => answer,
            };
            after = once_written;
            Ok(json!({"content": [{"type": "text", "text": outcome.text}], "isError": outcome.is_error}))
        }
        "tools/call" => Err(Error::new(Error::INVALID_PARAMS, format!("Unknown tool: {}", params["name"]))),
        _ => Err(Error::no_method()),
    };
    client.send(&Message::Response { id, result }).await?;
    if let Some(after) = after {
        after();
    }
    Ok(())
}
