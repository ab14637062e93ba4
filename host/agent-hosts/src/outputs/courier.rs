//! Carries a consumer's batches to a local socket, one at a time, each until it is acknowledged.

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

use crate::rpc::{Lines, write_line};

const SCHEMA: &str = "ccl.desktop-events.v1";
const PAYLOAD_SCHEMA: &str = "clawclaw.channel-events.v1";
/// After this, the batch goes again on a new connection.
const ANSWER_TIME: Duration = Duration::from_secs(15);
/// The same once the Owner is exiting. What is left goes with the next Owner.
const LAST_ANSWER_TIME: Duration = Duration::from_secs(3);
/// Between tries to connect, and between looks at a quiet connection.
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

pub(super) struct Courier {
    pub name: &'static str,
    pub feed: Feed,
    /// From the first unread event to the cutting of its batch.
    pub window: Duration,
    pub find: Box<dyn Fn() -> io::Result<Address> + Send>,
}

#[derive(thiserror::Error, Debug)]
enum Break {
    #[error(transparent)]
    Link(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Output for Courier {
    fn run(mut self: Box<Self>, store: Store, mut bell: ChangeSignal) -> ccl_error::Result<()> {
        let runtime = super::runtime().map_err(super::cannot_start)?;
        let mut logged = String::new();
        loop {
            let cause = match runtime.block_on(self.converse(&store, bell.clone())) {
                Ok(()) => return Ok(()),
                Err(Break::Store(error)) => return Err(error.into()),
                Err(Break::Link(error)) => error.to_string(),
            };
            if cause != logged {
                tracing::warn!(output = self.name, cause, "its events wait for a reader");
                logged = cause;
            }
            if is_closing(&mut bell) {
                return Ok(());
            }
            bell.wait(RETRY_INTERVAL);
        }
    }
}

impl Courier {
    /// It has the thread to itself, so waiting for the bell holds up nothing.
    async fn converse(&mut self, store: &Store, mut bell: ChangeSignal) -> Result<(), Break> {
        let Address { socket, token } = (self.find)()?;
        let stream = patiently(&mut bell, Stream::connect(socket.to_fs_name::<GenericFilePath>()?)).await?;
        let (mut lines, mut random) = (Lines::new(&stream), [0; 8]);
        getrandom::fill(&mut random).map_err(io::Error::from)?;
        let connection_id = hex::encode(random);
        let hello = FromOwner::Hello { connection_id: connection_id.clone(), token, pid: std::process::id() };
        patiently(&mut bell, send(&stream, hello)).await?;

        let mut seq = 0;
        loop {
            let is_last = is_closing(&mut bell);
            if !is_last && self.feed.has_unread(store)? {
                sleep(self.window).await;
            } else if !is_last {
                bell.wait(RETRY_INTERVAL);
                // Only a read tells that the reader has gone.
                if let Ok(heard) = timeout(Duration::from_millis(1), next_ack(&mut lines)).await {
                    heard?;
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
            patiently(&mut bell, async {
                send(&stream, batch).await?;
                while next_ack(&mut lines).await? != Some(seq) {}
                Ok(())
            })
            .await?;
            self.feed.acknowledge(store, last_seq)?;
        }
    }
}

fn is_closing(bell: &mut ChangeSignal) -> bool {
    bell.wait(Duration::ZERO) == WaitResult::Closing
}

async fn patiently<T>(bell: &mut ChangeSignal, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let began = Instant::now();
    let overdue = async {
        while began.elapsed() < if is_closing(bell) { LAST_ANSWER_TIME } else { ANSWER_TIME } {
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

/// None for a line that is no `ack`, which a later app may send.
async fn next_ack(lines: &mut Lines<&Stream>) -> io::Result<Option<u64>> {
    let line =
        lines.next_line().await?.ok_or_else(|| io::Error::other("the reader has closed the connection"))?;
    let line: Value = serde_json::from_str(&line).unwrap_or_default();
    Ok(line["seq"].as_u64().filter(|_| line["type"] == "ack"))
}
