//! The transport under `rmcp`, which differs from that crate's own in three ways. It tells when an answer
//! has been written, so that events are marked as read only then. It answers a line that is no message,
//! where a client would otherwise wait for ever. And it takes the slips that ccl has always taken.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ccl_agent_hosts::lines::{Lines, write_line};
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorCode, GetExtensions, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::io::{Stdin, Stdout};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

/// It may block, and so may dropping it.
pub(crate) type Callback = Box<dyn FnOnce() + Send>;

/// A tool's arguments as they were given. The tool itself tells the model what is wrong with them.
#[derive(Clone)]
pub(crate) struct GivenArguments(pub Value);

/// What to do once each request's answer has been written.
#[derive(Clone, Default)]
pub(crate) struct Callbacks(Arc<Mutex<HashMap<RequestId, Callback>>>);

pub(crate) struct Stdio {
    lines: Lines<Stdin>,
    writer: Writer,
    callbacks: Callbacks,
    has_discovery: bool,
}

#[derive(Clone)]
struct Writer {
    stdout: Arc<tokio::sync::Mutex<Stdout>>,
    /// Told of the end of stdin, or of a failure of either stream.
    ended: mpsc::Sender<io::Result<()>>,
}

impl Callbacks {
    pub fn lock(&self) -> MutexGuard<'_, HashMap<RequestId, Callback>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stdio {
    /// Also returns where the first end of a stream is told.
    pub fn new(callbacks: Callbacks, has_discovery: bool) -> (Self, mpsc::Receiver<io::Result<()>>) {
        let (ended, end) = mpsc::channel(1);
        let writer = Writer { stdout: Arc::new(tokio::io::stdout().into()), ended };
        (Self { lines: Lines::new(tokio::io::stdin()), writer, callbacks, has_discovery }, end)
    }

    /// The error is the message that answers the line.
    fn parse(&self, line: &str) -> Result<ClientJsonRpcMessage, Value> {
        // This takes half of a surrogate pair, which a client leaves when it cuts a text.
        let parsed = ccl_wire::parse(line);
        let mut json =
            parsed.map_err(|error| refusal(Value::Null, ErrorData::parse_error(error.to_string(), None)))?;
        let id = json["id"].clone();
        // A client that probes falls back to `initialize` on this answer.
        if json["method"] == "server/discover" && !self.has_discovery {
            return Err(refusal(id, ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Method not found", None)));
        }
        fill_in_defaults(&mut json);
        let is_call = json["method"] == "tools/call";
        let params = json.get_mut("params").and_then(Value::as_object_mut).filter(|_| is_call);
        let arguments = params.and_then(|params| params.remove("arguments"));
        let mut message: ClientJsonRpcMessage = serde_json::from_value(json)
            .map_err(|_| refusal(id, ErrorData::invalid_request("Not a JSON-RPC message", None)))?;
        if let (JsonRpcMessage::Request(call), Some(arguments)) = (&mut message, arguments) {
            call.request.extensions_mut().insert(GivenArguments(arguments));
        }
        Ok(message)
    }

    /// `rmcp` drops the answer to a cancelled request, even one that is ready.
    fn forget_if_cancelled(&self, message: &ClientJsonRpcMessage) {
        if let JsonRpcMessage::Notification(message) = message
            && let ClientNotification::CancelledNotification(cancelled) = &message.notification
            && let Some(id) = &cancelled.params.request_id
            && let Some(callback) = self.callbacks.lock().remove(id)
        {
            spawn_blocking(move || drop(callback));
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let callback = match &message {
            JsonRpcMessage::Response(response) => self.callbacks.lock().remove(&response.id),
            _ => None,
        };
        let writer = self.writer.clone();
        async move {
            writer.write(serde_json::to_value(message)?).await?;
            if let Some(callback) = callback {
                spawn_blocking(callback).await?;
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let line = match self.lines.next_line().await {
                Ok(Some(line)) => line,
                end => {
                    drop(self.writer.ended.try_send(end.map(drop)));
                    return None;
                }
            };
            match self.parse(&line) {
                Ok(message) => {
                    self.forget_if_cancelled(&message);
                    return Some(message);
                }
                // In a task of its own, because this future may be dropped in the middle of a write.
                Err(refusal) => drop(tokio::spawn(self.writer.clone().write(refusal))),
            }
        }
    }

    /// Waits for the writes that are under way.
    async fn close(&mut self) -> io::Result<()> {
        tokio::task::yield_now().await;
        drop(self.writer.stdout.lock().await);
        Ok(())
    }
}

impl Writer {
    async fn write(self, message: Value) -> io::Result<()> {
        let written = write_line(&mut *self.stdout.lock().await, &message).await;
        written.inspect_err(|error| drop(self.ended.try_send(Err(error.kind().into()))))
    }
}

fn refusal(id: Value, error: ErrorData) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": error})
}

/// Adds the fields that MCP requires and ccl has no use for.
fn fill_in_defaults(json: &mut Value) {
    let Some(message) = json.as_object_mut() else { return };
    message.entry("jsonrpc").or_insert("2.0".into());
    if message.get("method").is_some_and(|method| method == "initialize")
        && let Value::Object(params) = message.entry("params").or_insert(json!({}))
    {
        params.entry("protocolVersion").or_insert("".into());
        params.entry("capabilities").or_insert(json!({}));
        if let Value::Object(client) = params.entry("clientInfo").or_insert(json!({})) {
            client.entry("name").or_insert("".into());
            client.entry("version").or_insert("".into());
        }
    }
}
