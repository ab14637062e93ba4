//! Leaving an Owner running in the background.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use ccl_error::{AtPath, Result};
use ccl_game::EventType;
use ccl_mailbox::next::Decisions;
use ccl_owner::{Request, Status};
use ccl_store::Store;
use serde::Serialize;

use crate::account;
use crate::play::game::owner_result;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// With the next, under the 30 s that hosts give a command. An Owner that is still compiling by then goes on.
const STARTING_TIME: Duration = Duration::from_secs(22);
/// A room's Owner stays, and is refused after this long.
const SETTLING_TIME: Duration = Duration::from_secs(6);
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename = "started")]
pub struct Detached {
    pub owner_pid: u32,
    hint: &'static str,
}

/// Runs this executable with `arguments`, which must run an Owner that prints nothing but its failure.
/// It returns once that Owner has its place in a queue, a room or a game, or has failed to get one.
pub fn detach(context: &Context, arguments: &[OsString], is_rejoining: bool) -> Result<Detached> {
    let account = account::in_use(context)?;
    let store = account.store()?;
    wait_for_settlement(&account, &store)?;
    let is_idle =
        account.owner()?.is_none() && store.latest_game()?.is_none_or(|game| game.ended_ms.is_some());
    let mut decisions = Decisions::open(&store)?;
    if is_idle && !is_rejoining {
        decisions.skip_all(&store)?;
    }
    drop(decisions);

    let program = context.pinned(Some(&account))?.program()?;
    let mut command = Command::new(&program.path);
    command
        .args(arguments)
        .envs(program.env)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    leave_process_group(&mut command);
    #[cfg(windows)]
    keep_own_streams_from_children();
    let (mut child, began) = (command.spawn().at(&program.path)?, Instant::now());
    let owner_pid = child.id();
    while began.elapsed() < STARTING_TIME && !has_its_place(&account, owner_pid)? {
        if child.try_wait().at(&program.path)?.is_some() {
            owner_result(&child.wait_with_output().at(&program.path)?)?;
            break;
        }
        thread::sleep(LOOK_INTERVAL);
    }
    Ok(Detached { owner_pid, hint: "Run `ccl next`, and again after each answer, until `game_over`." })
}

/// An agent hears of `game_over` a moment before that game's Owner has settled it and gone.
fn wait_for_settlement(account: &Account, store: &Store) -> Result<()> {
    let Some(game) = store.latest_game()? else { return Ok(()) };
    let (is_over, began) = (store.last_of(game.id, &EventType::GameOver)?.is_some(), Instant::now());
    while is_over && began.elapsed() < SETTLING_TIME && account.owner()?.is_some() {
        thread::sleep(LOOK_INTERVAL);
    }
    Ok(())
}

fn has_its_place(account: &Account, pid: u32) -> Result<bool> {
    // With `--force`, the Owner that is found may be the one that is being replaced, and may hang.
    let owner = account.owner()?.filter(|owner| owner.pid() == pid);
    Ok(owner
        .and_then(|owner| owner.ask::<Status>(&Request::Status).ok())
        .is_some_and(|status| status.has_place))
}

/// So that neither a Ctrl-C nor the end of the caller's command ends it.
fn leave_process_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        let (new_process_group, no_window) = (0x0000_0200, 0x0800_0000);
        std::os::windows::process::CommandExt::creation_flags(command, new_process_group | no_window);
    }
}

/// On Windows a child gets every handle that can be inherited. An Owner that held the caller's pipe would keep
/// the caller waiting until the game ends.
#[cfg(windows)]
#[expect(unsafe_code)]
fn keep_own_streams_from_children() {
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Console::{
        GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    };

    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: The call only clears a flag. It fails for a stream that is absent, which no child can hold.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
}
