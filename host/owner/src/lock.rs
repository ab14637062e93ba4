//! One Owner for each account, decided by an OS file lock.
//!
//! Taking the lock and writing down who holds it are two steps. A second lock, the gate, is held
//! across both, and while asking; so a PID that is read is the holder's, never a dead Owner's.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use ccl_error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Request;
use crate::errors;
use crate::socket::{self, OwnerClient};

const LOCK_FILE: &str = "owner.lock";
const GATE_FILE: &str = "owner.gate";
const HOLDER_FILE: &str = "owner.json";

/// How long an Owner has to stop when asked, and how long it then has to exit once it is killed.
const STOP_TIMEOUT: Duration = Duration::from_secs(3);
const KILL_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The Owner's lock. It is held until it is dropped or the process ends.
pub struct Lock {
    pub holder: Holder,
    _file: File,
}

/// The process that holds the lock, and how to reach it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    pub pid: u32,
    pub socket: String,
    /// Proves that a caller can read the account's folder.
    pub token: String,
}

impl Lock {
    /// Takes the lock in the account's folder, which only its user can open.
    pub fn take(folder: &Path) -> Result<Self> {
        let _gate = lock_gate(folder)?;
        let file = match try_lock(folder)? {
            Ok(file) => file,
            Err(Holder { pid, .. }) => {
                let message = format!("an Owner is already running for this account, with PID {pid}");
                let hint = "Go on reading its output, or take over with `ccl join --force`.";
                return Err(Error::new(Code::OwnerAlreadyRunning, message, hint));
            }
        };
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(errors::internal)?;
        let token = hex::encode(token);
        let holder = Holder { pid: std::process::id(), socket: socket::address(folder, &token), token };
        let path = folder.join(HOLDER_FILE);
        let json = serde_json::to_vec(&holder).map_err(errors::internal)?;
        fs::write(&path, json).map_err(|error| errors::io(&path, &error))?;
        Ok(Self { holder, _file: file })
    }

    /// Asks the running Owner to stop, kills it if it does not, and then takes the lock.
    pub fn take_by_force(folder: &Path) -> Result<Self> {
        if let Some(old) = Holder::of(folder)? {
            let client = OwnerClient::to(old.clone());
            // The request gets its own thread, because an Owner that hangs never answers.
            thread::spawn(move || client.ask::<serde_json::Value>(&Request::Stop));
            if !old.is_gone_within(STOP_TIMEOUT, folder)? {
                old.kill(folder)?;
                old.is_gone_within(KILL_TIMEOUT, folder)?;
            }
        }
        Self::take(folder)
    }
}

impl Holder {
    /// The holder of the folder's lock, or `None` if no Owner runs.
    pub fn of(folder: &Path) -> Result<Option<Self>> {
        if !folder.join(LOCK_FILE).exists() {
            return Ok(None);
        }
        let _gate = lock_gate(folder)?;
        Ok(try_lock(folder)?.err())
    }

    /// Whether the folder has stopped naming the holder with this token. A passing failure to read is no sign.
    pub(crate) fn is_forgotten(folder: &Path, token: &str) -> bool {
        match fs::read(folder.join(HOLDER_FILE)) {
            Ok(json) => serde_json::from_slice::<Self>(&json).is_ok_and(|holder| holder.token != token),
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        }
    }

    pub(crate) fn is_gone_within(&self, time: Duration, folder: &Path) -> Result<bool> {
        let began = Instant::now();
        while Self::of(folder)?.as_ref() == Some(self) {
            if began.elapsed() > time {
                return Ok(false);
            }
            thread::sleep(POLL_INTERVAL);
        }
        Ok(true)
    }

    fn kill(&self, folder: &Path) -> Result<()> {
        let _gate = lock_gate(folder)?;
        let (pid, mut system) = (Pid::from_u32(self.pid), System::new());
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        // In another PID namespace, such as an agent's sandbox, the same number is another process.
        let is_ccl = |process: &&sysinfo::Process| process.name().as_encoded_bytes().starts_with(b"ccl");
        if try_lock(folder)?.err().as_ref() == Some(self) && self.pid != std::process::id() {
            system.process(pid).filter(is_ccl).map(sysinfo::Process::kill);
        }
        Ok(())
    }
}

fn open(path: &Path) -> Result<File> {
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(path)
        .map_err(|error| errors::io(path, &error))
}

fn lock_gate(folder: &Path) -> Result<File> {
    let path = folder.join(GATE_FILE);
    let gate = open(&path)?;
    gate.lock().map_err(|error| errors::io(&path, &error))?;
    Ok(gate)
}

/// Returns the lock, or else its holder. The caller must hold the gate.
fn try_lock(folder: &Path) -> Result<std::result::Result<File, Holder>> {
    let path = folder.join(LOCK_FILE);
    let file = open(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(Ok(file)),
        Err(TryLockError::Error(error)) => Err(errors::io(&path, &error)),
        Err(TryLockError::WouldBlock) => {
            let path = folder.join(HOLDER_FILE);
            let holder = fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?));
            holder.map(Err).map_err(|error| errors::io(&path, &error))
        }
    }
}
