//! Sends a consumer's batches to a local socket, one at a time. Each is sent again until it is
//! acknowledged.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use ccl_mailbox::{Feed, FeedBatch};
use ccl_owner::{ChangeSignal, Output, WaitResult};
use ccl_store::{Store, StoreError};
use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::traits::tokio::Stream as _;
use interprocess::local_socket::{GenericFilePath, ToFsName};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use crate::lines::{Lines, write_line};

const SCHEMA: &str = "ccl.desktop-events.v1";
const PAYLOAD_SCHEMA: &str = "clawclaw.channel-events.v1";
/// How long the reader has to acknowledge a batch. After that, it is sent again on a new connection.
const ACK_TIMEOUT: Duration = Duration::from_secs(15);
/// The shorter limit once the Owner is exiting. The next Owner sends what is left.
const CLOSING_ACK_TIMEOUT: Duration = Duration::from_secs(3);
/// The pause between tries to connect, and between checks of an idle connection.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromOwner {
    Hello { connection_id: String, token: String, pid: u32 },
    MailboxBatch { connection_id: String, seq: u64, delivery_id: String, payload: Payload },
}

#[derive(Serialize, Deserialize)]
pub struct Payload {
    schema: String,
    state: Value,
    pub events: Vec<Value>,
}

#[derive(Clone)]
pub(super) struct Address {
    pub socket: PathBuf,
    pub token: String,
}

pub(super) struct SocketOutput {
    pub name: &'static str,
    pub feed: Feed,
    /// How long to collect events after the first unread one, before their batch is made.
    pub window: Duration,
    pub find: Box<dyn Fn() -> io::Result<Address> + Send>,
}

#[derive(thiserror::Error, Debug)]
enum DeliveryError {
    #[error(transparent)]
    Link(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Output for SocketOutput {
    fn run(mut self: Box<Self>, store: Store, mut changes: ChangeSignal) -> ccl_error::Result<()> {
        let runtime = super::runtime().map_err(super::cannot_start)?;
        let mut logged = String::new();
        loop {
            let cause = match runtime.block_on(self.deliver(&store, changes.clone())) {
                Ok(()) => return Ok(()),
                Err(DeliveryError::Store(error)) => return Err(error.into()),
                Err(DeliveryError::Link(error)) => error.to_string(),
            };
            if cause != logged {
                tracing::warn!(output = self.name, cause, "its events wait for a reader");
                logged = cause;
            }
            if is_closing(&mut changes) {
                return Ok(());
            }
            changes.wait(RETRY_INTERVAL);
        }
    }
}

impl SocketOutput {
    /// Connects and sends batches. It has the thread to itself, so a blocking wait for changes holds up
    /// nothing.
    async fn deliver(&mut self, store: &Store, mut changes: ChangeSignal) -> Result<(), DeliveryError> {
        let Address { socket, token } = (self.find)()?;
        let stream =
            with_ack_timeout(&mut changes, Stream::connect(socket.to_fs_name::<GenericFilePath>()?)).await?;
        let (mut lines, mut random) = (Lines::new(&stream), [0; 8]);
        getrandom::fill(&mut random).map_err(io::Error::from)?;
        let connection_id = hex::encode(random);
        let hello = FromOwner::Hello { connection_id: connection_id.clone(), token, pid: std::process::id() };
        with_ack_timeout(&mut changes, send(&stream, hello)).await?;

        let mut seq = 0;
        loop {
            let is_last = is_closing(&mut changes);
            if !is_last && self.feed.has_unread(store)? {
                sleep(self.window).await;
            } else if !is_last {
                changes.wait(RETRY_INTERVAL);
                // Only a read tells that the reader has gone.
                if let Ok(ack) = timeout(Duration::from_millis(1), next_ack(&mut lines)).await {
                    ack?;
                }
                continue;
            }
            let Some(FeedBatch { delivery_id, last_seq, events, state }) = self.feed.next_batch(store)?
            else {
                if is_last { return Ok(()) } else { continue }
            };
            seq += 1;
            let payload = Payload { schema: PAYLOAD_SCHEMA.into(), state, events };
            let batch =
                FromOwner::MailboxBatch { connection_id: connection_id.clone(), seq, delivery_id, payload };
            with_ack_timeout(&mut changes, async {
                send(&stream, batch).await?;
                while next_ack(&mut lines).await? != Some(seq) {}
                Ok(())
            })
            .await?;
            self.feed.acknowledge(store, last_seq)?;
        }
    }
}

fn is_closing(changes: &mut ChangeSignal) -> bool {
    changes.wait(Duration::ZERO) == WaitResult::Closing
}

async fn with_ack_timeout<T>(
    changes: &mut ChangeSignal,
    work: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let began = Instant::now();
    let overdue = async {
        loop {
            let limit = if is_closing(changes) { CLOSING_ACK_TIMEOUT } else { ACK_TIMEOUT };
            if began.elapsed() >= limit {
                break;
            }
            sleep(RETRY_INTERVAL).await;
        }
    };
    tokio::select! {
        result = work => result,
        () = overdue => Err(io::Error::new(io::ErrorKind::TimedOut, "the reader does not answer")),
    }
}

async fn send(mut stream: &Stream, line: FromOwner) -> io::Result<()> {
    let mut line = json!(line);
    line["schema"] = SCHEMA.into();
    write_line(&mut stream, &line).await
}

/// Reads the next `ack`'s number. Returns `None` for any other line, which a later app may send.
async fn next_ack(lines: &mut Lines<&Stream>) -> io::Result<Option<u64>> {
    let line =
        lines.next_line().await?.ok_or_else(|| io::Error::other("the reader has closed the connection"))?;
    let line: Value = serde_json::from_str(&line).unwrap_or_default();
    Ok(line["seq"].as_u64().filter(|_| line["type"] == "ack"))
}
