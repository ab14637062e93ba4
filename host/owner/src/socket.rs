//! The local socket: one line of JSON in, and one out.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use ccl_error::{Code, Error, Result};
use futures_util::StreamExt;
use interprocess::local_socket::traits::Stream as _;
use interprocess::local_socket::traits::tokio::Listener as _;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream, ToFsName, tokio as asynchronous};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

use crate::errors;
use crate::owner::Shared;
use crate::{Holder, Lock, Request};

/// Twice the largest file of inputs.
const MAX_REQUEST_BYTES: usize = 2 << 20;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);

/// An Owner listens a moment after it takes the lock.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const EXIT_TIMEOUT: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// macOS allows 104 bytes, including the final NUL.
const MAX_UNIX_PATH_BYTES: usize = 100;

#[derive(Serialize, Deserialize)]
struct Envelope<R> {
    token: String,
    request: R,
}

pub(crate) fn address(folder: &Path, token: &str) -> String {
    let name = format!("ccl-{}", &token[..12]);
    let beside = folder.join("owner.sock").display().to_string();
    if cfg!(windows) {
        format!(r"\\.\pipe\{name}")
    } else if beside.len() <= MAX_UNIX_PATH_BYTES {
        beside
    } else {
        format!("/tmp/{name}/owner.sock")
    }
}

/// The Owner's end of the socket. Callers wait in its backlog until the Owner runs.
pub struct Listener {
    socket: asynchronous::Listener,
    pub(crate) token: String,
    _folder: Option<SocketFolder>,
}

/// A folder made for the socket when the workspace's path is too long for one.
struct SocketFolder(PathBuf);

impl Listener {
    /// Binds the lock's socket, on the current Tokio runtime.
    pub fn bind(lock: &Lock) -> Result<Self> {
        let path = Path::new(&lock.holder.socket);
        let bind = || {
            let missing = path.parent().filter(|folder| cfg!(unix) && !folder.exists());
            let folder = missing.map(SocketFolder::create).transpose()?;
            let options =
                ListenerOptions::new().name(path.to_fs_name::<GenericFilePath>()?).try_overwrite(true);
            Ok(Self { socket: options.create_tokio()?, token: lock.holder.token.clone(), _folder: folder })
        };
        bind().map_err(|error| socket_failure(path, &error))
    }

    pub(crate) async fn serve(&self, shared: &Arc<Shared>, calls: &mut JoinSet<()>) -> ! {
        loop {
            while calls.try_join_next().is_some() {}
            calls.spawn(answer(self.accept().await, self.token.clone(), shared.clone()));
        }
    }

    /// Accepts a caller. It retries after a failure, such as a lack of file descriptors.
    pub async fn accept(&self) -> asynchronous::Stream {
        loop {
            match self.socket.accept().await {
                Ok(stream) => return stream,
                Err(error) => {
                    tracing::warn!(%error, "the local socket cannot accept");
                    tokio::time::sleep(RETRY_INTERVAL * 10).await;
                }
            }
        }
    }
}

async fn answer(stream: asynchronous::Stream, token: String, shared: Arc<Shared>) {
    let mut lines = FramedRead::new(&stream, LinesCodec::new_with_max_length(MAX_REQUEST_BYTES));
    let Ok(Some(Ok(line))) = tokio::time::timeout(REQUEST_TIMEOUT, lines.next()).await else { return };
    let reply = async { read_request(&line, &token)?.answer(&shared).await }.await;
    let line = serde_json::json!(reply).to_string() + "\n";
    if let Err(error) = (&stream).write_all(line.as_bytes()).await {
        tracing::debug!(%error, "a caller left before its answer");
    }
}

pub fn read_request(line: &str, token: &str) -> Result<Request> {
    let envelope = serde_json::from_str::<Envelope<Value>>(line).ok().filter(|it| it.token == token);
    let denied =
        || Error::new(Code::IpcDenied, "the request lacks this Owner's token", "Run the command again.");
    Request::deserialize(envelope.ok_or_else(denied)?.request).map_err(|error| {
        let message = format!("the Owner does not know this request: {error}");
        Error::new(Code::OwnerMismatch, message, "It may be an older ccl. Run `ccl join --force`.")
    })
}

/// The socket's client, which short commands use.
#[derive(Clone, Debug)]
pub struct OwnerClient(Holder);

impl OwnerClient {
    /// The client for the account with this folder, or `None` if no Owner runs.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        Ok(Holder::of(folder)?.map(Self))
    }

    pub(crate) fn to(holder: Holder) -> Self {
        Self(holder)
    }

    pub fn pid(&self) -> u32 {
        self.0.pid
    }

    pub fn not_running() -> Error {
        let hint = "Run `ccl join` to go on with a game, or `ccl start match` for a new one.";
        Error::new(Code::OwnerNotRunning, "no Owner is running for this account", hint)
    }

    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let envelope = Envelope { token: self.0.token.clone(), request };
        let line = serde_json::to_string(&envelope).map_err(errors::internal)? + "\n";
        let stream = self.connect()?;
        let (sender, receiver) = mpsc::channel();
        // Named pipes have no timeouts, so the waiting is done on a channel.
        thread::spawn(move || {
            let mut reply = String::new();
            let read = (&stream)
                .write_all(line.as_bytes())
                .and_then(|()| BufReader::new(&stream).read_line(&mut reply));
            sender.send(read.map(|_| reply))
        });

        let reply = receiver.recv_timeout(request.timeout()).map_err(|_| {
            let message = format!("the Owner with PID {} does not answer", self.0.pid);
            Error::new(Code::OwnerLost, message, "Run `ccl join --force`.")
        })?;
        let reply = reply.ok().and_then(|reply| serde_json::from_str::<Result<T>>(&reply).ok());
        reply.unwrap_or_else(|| {
            Err(Error::new(Code::OwnerLost, "the Owner ended before it answered", "Run `ccl join`."))
        })
    }

    /// Has the Owner quit, and waits for it to exit, so that another can start at once.
    pub fn quit<T: DeserializeOwned>(&self, folder: &Path) -> Result<T> {
        let left = self.ask(&Request::Quit)?;
        self.0.is_gone_within(EXIT_TIMEOUT, folder).map(|_| left)
    }

    fn connect(&self) -> Result<Stream> {
        let (path, began) = (Path::new(&self.0.socket), Instant::now());
        loop {
            match path.to_fs_name::<GenericFilePath>().and_then(Stream::connect) {
                Ok(stream) => return Ok(stream),
                Err(error)
                    if !matches!(
                        error.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused
                    ) =>
                {
                    return Err(socket_failure(path, &error));
                }
                Err(_) if began.elapsed() > CONNECT_TIMEOUT => return Err(Self::not_running()),
                Err(_) => thread::sleep(RETRY_INTERVAL),
            }
        }
    }
}

fn socket_failure(path: &Path, error: &io::Error) -> Error {
    if error.kind() != io::ErrorKind::PermissionDenied {
        return errors::io(path, error);
    }
    let message = format!("the Owner's socket, {}, may not be used from here: {error}", path.display());
    Error::new(Code::IpcDenied, message, "Allow that socket in the agent's sandbox, or run ccl outside it.")
}

impl SocketFolder {
    fn create(path: &Path) -> io::Result<Self> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(false).create(path).map(|()| Self(path.to_owned()))
    }
}

impl Drop for SocketFolder {
    fn drop(&mut self) {
        if let Err(error) = fs::remove_dir_all(&self.0) {
            tracing::debug!(%error, "the socket's folder stays");
        }
    }
}
