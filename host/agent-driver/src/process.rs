//! Child processes that cannot outlive their use, or the Owner.

use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use ccl_agent_hosts::rpc::Lines;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::Fallible;
use crate::secret::Secrets;

/// How long a process that has said its last may take to exit.
const EXIT_TIME: Duration = Duration::from_secs(2);
const LAST_WORDS_TIME: Duration = Duration::from_millis(250);
const MAX_LOGGED_CHARS: usize = 500;

#[derive(Clone)]
pub(crate) struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: PathBuf,
    pub secrets: Secrets,
}

/// Dropping it ends the process, and those that it started.
pub(crate) struct Process {
    pub stdin: Option<ChildStdin>,
    stdout: Lines<ChildStdout>,
    _keeper: Keeper,
    child: Child,
    last_complaint: watch::Receiver<String>,
}

impl Launch {
    pub fn spawn(&self, args: &[String]) -> Fallible<Process> {
        let mut command = Command::new(&self.program);
        command.args(args).envs(self.env.iter().cloned()).current_dir(&self.cwd);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (keeper, mut child) = Keeper::spawn(&mut command)
            .map_err(|error| format!("{} cannot start: {error}", self.program.display()))?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (complaints, last_complaint) = watch::channel(String::new());
        tokio::spawn(log(stderr, self.secrets.clone(), complaints));
        Ok(Process {
            stdin: child.stdin.take(),
            stdout: Lines::new(stdout),
            _keeper: keeper,
            child,
            last_complaint,
        })
    }
}

impl Process {
    /// Writes all of its input and closes it, beside whatever reads the output.
    pub fn feed(&mut self, input: String) {
        let Some(mut stdin) = self.stdin.take() else { return };
        tokio::spawn(async move {
            if let Err(error) = stdin.write_all(input.as_bytes()).await {
                tracing::debug!(%error, "a child did not read its input");
            }
        });
    }

    /// None once the process has exited, even if a child of its own holds the pipe open.
    pub async fn next_line(&mut self) -> Fallible<Option<String>> {
        let exited = async {
            drop(self.child.wait().await);
            tokio::time::sleep(EXIT_TIME).await;
        };
        tokio::select! {
            biased;
            line = self.stdout.next_line() => line.map_err(|error| format!("its output cannot be read: {error}")),
            () = exited => Ok(None),
        }
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub async fn exit(&mut self) -> Option<ExitStatus> {
        timeout(EXIT_TIME, self.child.wait()).await.ok()?.ok()
    }

    /// For a process that has stopped answering: how it ended, and its last words.
    pub async fn exit_report(&mut self) -> String {
        let ending = self.exit().await.map_or("it closed its output".into(), |it| format!("it ended ({it})"));
        // Its stderr never ends if a child of its own has it too.
        drop(timeout(LAST_WORDS_TIME, self.last_complaint.wait_for(|_| false)).await);
        match self.last_complaint.borrow().as_str() {
            "" => ending,
            complaint => format!("{ending}: {complaint}"),
        }
    }
}

async fn log(stderr: ChildStderr, secrets: Secrets, last: watch::Sender<String>) {
    let mut lines = Lines::new(stderr);
    while let Ok(Some(line)) = lines.next_line().await {
        let line = crate::cut(&secrets.hide(&line), MAX_LOGGED_CHARS).to_owned();
        tracing::debug!(line, "a child's stderr");
        last.send_replace(line);
    }
}

/// A shell that leads the child's process group, and ends the group once its own input closes.
/// That happens when this is dropped, and also when the Owner is killed and can do nothing itself.
#[cfg(unix)]
struct Keeper {
    _shell: Child,
}

#[cfg(unix)]
impl Keeper {
    const SCRIPT: &str = "trap '' TERM; read _; kill -s TERM 0; command -p sleep 1; kill -s KILL 0";

    fn spawn(command: &mut Command) -> std::io::Result<(Self, Child)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", Self::SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let shell = shell.process_group(0).spawn()?;
        let group = shell.id().expect("nobody has waited for it") as i32;
        Ok((Self { _shell: shell }, command.process_group(group).spawn()?))
    }
}

/// Ends the child's tree when it is dropped, while the child's handle still reserves its PID.
#[cfg(windows)]
struct Keeper {
    pid: u32,
    _handle: std::os::windows::io::OwnedHandle,
}

#[cfg(windows)]
impl Keeper {
    fn spawn(command: &mut Command) -> std::io::Result<(Self, Child)> {
        let child = command.kill_on_drop(true).spawn()?;
        let (pid, handle) = child.id().zip(child.raw_handle()).expect("nobody has waited for it");
        #[allow(unsafe_code, reason = "Tokio lends a child's handle only raw")]
        // SAFETY: `child` holds the handle open until after it is cloned.
        let handle =
            unsafe { std::os::windows::io::BorrowedHandle::borrow_raw(handle) }.try_clone_to_owned()?;
        Ok((Self { pid, _handle: handle }, child))
    }
}

#[cfg(windows)]
impl Drop for Keeper {
    fn drop(&mut self) {
        let pid = self.pid.to_string();
        if let Err(error) = std::process::Command::new("taskkill").args(["/T", "/F", "/PID", &pid]).output() {
            tracing::warn!(%error, "a child's own children may be left");
        }
    }
}
