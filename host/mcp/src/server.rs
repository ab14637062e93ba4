//! The part of MCP over stdio that `ccl mcp` and the Channel share.

use std::borrow::Cow;
use std::io;
use std::sync::{Arc, Once};
use std::time::Duration;

use ccl_agent_hosts::{Effect, Tool, ToolResult, tool_failed};
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomNotification,
    Implementation, ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerCapabilities,
    ServerConfig, ServerNotification, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, serve_directly};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::stdio::{Callback, Callbacks, GivenArguments, Stdio};

/// A further call begins when one of these has been answered.
const MAX_RUNNING_CALLS: usize = 32;
/// How long open requests have to finish once stdin has closed.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

/// Its methods run on the server's one thread, so whatever takes a lock or uses SQLite goes in [`blocking`].
pub(crate) trait Service: Send + Sync + 'static {
    const NAME: &str;
    /// It also speaks every earlier revision of MCP.
    const NEWEST_REVISION: ProtocolVersion;

    fn capabilities(&self) -> ServerCapabilities {
        ServerCapabilities::builder().enable_tools().build()
    }
    /// The instructions for the model. Hosts cut them at 2 KB.
    fn instructions(&self) -> &'static str;
    fn tools(&self) -> Vec<Tool>;
    /// The future is dropped if the client cancels the call.
    fn call(&self, name: &str, arguments: &Value) -> impl Future<Output = Answer> + Send;
    /// Called once the client is ready for notifications.
    fn begin(self: Arc<Self>, _client: Client) {}
}

pub(crate) struct Answer {
    pub outcome: ToolResult,
    /// Runs only if the outcome has been written, on a thread that may block.
    pub once_written: Option<Callback>,
}

#[derive(Clone)]
pub(crate) struct Client(Peer<RoleServer>);

struct Handler<S> {
    service: Arc<S>,
    callbacks: Callbacks,
    running_calls: Semaphore,
    begun: Once,
}

impl Client {
    /// Returns once the notification has been written.
    pub async fn notify(&self, method: &str, params: Value) -> io::Result<()> {
        let notification =
            ServerNotification::CustomNotification(CustomNotification::new(method, Some(params)));
        self.0.send_notification(notification).await.map_err(io::Error::other)
    }
}

impl<T: Into<ToolResult>> From<T> for Answer {
    fn from(outcome: T) -> Self {
        Self { outcome: outcome.into(), once_written: None }
    }
}

/// Codex takes a tool with no annotations for a destructive one, and asks its user before each call.
fn listing(tool: Tool) -> model::Tool {
    let annotations = ToolAnnotations::new()
        .read_only(tool.effect == Effect::ReadOnly)
        .destructive(tool.effect == Effect::Destructive)
        .open_world(false);
    let schema = tool.schema.as_object().cloned().unwrap_or_default();
    model::Tool::new(tool.name, tool.description, schema).with_annotations(annotations)
}

/// Runs work that may block on a thread of its own. It runs to its end even if the future is dropped.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> ccl_error::Result<T> + Send + 'static,
) -> ccl_error::Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(tool_failed)?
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

async fn serve_requests<S: Service>(service: Arc<S>) -> io::Result<()> {
    let callbacks = Callbacks::default();
    let has_discovery = S::NEWEST_REVISION != ProtocolVersion::LATEST_WITH_INITIALIZE;
    let (transport, mut end) = Stdio::new(callbacks.clone(), has_discovery);
    let running_calls = Semaphore::new(MAX_RUNNING_CALLS);
    let handler = Handler { service, callbacks, running_calls, begun: Once::new() };
    // This way takes `initialize` like any other request, so a script may also call a tool without it.
    let running = serve_directly(handler, transport, None);
    let result = end.recv().await.unwrap_or(Ok(()));
    drop(tokio::time::timeout(SHUTDOWN_TIMEOUT, running.waiting()).await);
    result
}

impl<S: Service> ServerHandler for Handler<S> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(self.service.capabilities())
            .with_protocol_version(S::NEWEST_REVISION)
            .with_server_info(Implementation::new(S::NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(self.service.instructions())
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        ProtocolVersion::known_up_to(&S::NEWEST_REVISION).into()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.begun.call_once(|| self.service.clone().begin(Client(context.peer)));
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.service.tools().into_iter().map(listing).collect()))
    }

    async fn call_tool(
        &self,
        CallToolRequestParams { name, .. }: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if self.service.tools().iter().all(|tool| tool.name != name) {
            return Err(ErrorData::invalid_params(format!("Unknown tool: {name:?}"), None));
        }
        let arguments = context.extensions.remove().map_or(Value::Null, |GivenArguments(given)| given);
        let call = async {
            let _permit = self.running_calls.acquire().await;
            self.service.call(&name, &arguments).await
        };
        let Answer { outcome, once_written } = tokio::select! {
            biased;
            // `rmcp` sends no answer to a cancelled request.
            () = context.ct.cancelled() => return Ok(CallToolResult::error(Vec::new()).into()),
            answer = call => answer,
        };
        if let Some(callback) = once_written {
            self.callbacks.lock().insert(context.id, callback);
        }
        let content = vec![ContentBlock::text(outcome.text)];
        Ok(if outcome.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
            .into())
    }
}
