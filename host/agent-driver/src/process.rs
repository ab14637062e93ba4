//! Child processes that cannot outlive their use, or the Owner.

use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use ccl_agent_hosts::lines::Lines;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::Fallible;
use crate::secret::Secrets;

/// How long a process that has finished its output may take to exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
const STDERR_TIMEOUT: Duration = Duration::from_millis(250);
const MAX_LOGGED_CHARS: usize = 500;

#[derive(Clone)]
pub(crate) struct Launch {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: PathBuf,
    pub secrets: Secrets,
}

/// A running child. Dropping it ends the process, and those that it started.
pub(crate) struct Process {
    pub stdin: Option<ChildStdin>,
    stdout: Lines<ChildStdout>,
    _guard: ProcessTreeGuard,
    child: Child,
    last_stderr_line: watch::Receiver<String>,
}

impl Launch {
    pub fn spawn(&self, args: &[String]) -> Fallible<Process> {
        let mut command = Command::new(&self.program);
        command.args(args).envs(self.env.iter().cloned()).current_dir(&self.cwd);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (guard, mut child) = ProcessTreeGuard::spawn(&mut command)
            .map_err(|error| format!("{} cannot start: {error}", self.program.display()))?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (stderr_lines, last_stderr_line) = watch::channel(String::new());
        tokio::spawn(log(stderr, self.secrets.clone(), stderr_lines));
        Ok(Process {
            stdin: child.stdin.take(),
            stdout: Lines::new(stdout),
            _guard: guard,
            child,
            last_stderr_line,
        })
    }
}

impl Process {
    /// Writes the process's whole input and closes it, in the background so that the output can be read
    /// meanwhile.
    pub fn feed(&mut self, input: String) {
        let Some(mut stdin) = self.stdin.take() else { return };
        tokio::spawn(async move {
            if let Err(error) = stdin.write_all(input.as_bytes()).await {
                tracing::debug!(%error, "a child did not read its input");
            }
        });
    }

    /// The next line of output. Returns `None` once the process has exited, even if a child of its own
    /// holds the pipe open.
    pub async fn next_line(&mut self) -> Fallible<Option<String>> {
        let exited = async {
            drop(self.child.wait().await);
            tokio::time::sleep(EXIT_TIMEOUT).await;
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
        timeout(EXIT_TIMEOUT, self.child.wait()).await.ok()?.ok()
    }

    /// Describes how a process that has stopped answering ended, with the last line of its stderr.
    pub async fn exit_report(&mut self) -> String {
        let ending = self.exit().await.map_or("it closed its output".into(), |it| format!("it ended ({it})"));
        // Its stderr never ends if a child of its own has it too.
        drop(timeout(STDERR_TIMEOUT, self.last_stderr_line.wait_for(|_| false)).await);
        match self.last_stderr_line.borrow().as_str() {
            "" => ending,
            error_message => format!("{ending}: {error_message}"),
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
struct ProcessTreeGuard {
    _shell: Child,
}

#[cfg(unix)]
impl ProcessTreeGuard {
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
struct ProcessTreeGuard {
    pid: u32,
    _handle: std::os::windows::io::OwnedHandle,
}

#[cfg(windows)]
impl ProcessTreeGuard {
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
impl Drop for ProcessTreeGuard {
    fn drop(&mut self) {
        let pid = self.pid.to_string();
        if let Err(error) = std::process::Command::new("taskkill").args(["/T", "/F", "/PID", &pid]).output() {
            tracing::warn!(%error, "a child's own children may be left");
        }
    }
}
