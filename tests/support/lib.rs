//! Runs the real `ccl` in a sealed home.

pub mod guest;
pub mod owner;
#[cfg(unix)]
pub mod proxies;
mod toolchains;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// Long enough for a loaded machine. It only ever ends a test that has already failed.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// A new [`Home`] for the `ccl` that cargo built for this test.
#[macro_export]
macro_rules! home {
    () => {
        $crate::Home::new(env!("CARGO_BIN_EXE_ccl"), env!("CARGO_TARGET_TMPDIR"))
    };
}

/// An empty home folder and an empty environment. Only compiled modules are shared between tests.
pub struct Home {
    pub ccl: PathBuf,
    folder: TempDir,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

impl Home {
    pub fn new(ccl: &str, shared_folder: &str) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let home = Self { ccl: ccl.into(), folder, variables: Vec::new() };
        home.with("CLAWCLAW_CACHE_DIR", &format!("{shared_folder}/compiled"))
    }

    /// Sets an environment variable for every command. An empty one counts as unset.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn workspace(&self) -> PathBuf {
        self.path().join(".clawclaw")
    }

    /// Writes a file, by its path from the home, which is where commands run.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the folder can be made");
        fs::write(&path, contents).expect("the file can be written");
        path
    }

    pub fn add_local_module(&self, name: &str, module: impl AsRef<[u8]>) -> PathBuf {
        self.write(format!(".clawclaw/user-data/modules/{name}.wasm"), module)
    }

    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&self.ccl);
        command.args(arguments).env_clear().current_dir(self.path()).stdin(Stdio::null());
        command.env("HOME", self.path()).env("CLAWCLAW_WORKSPACE_DIR", self.workspace());
        command.envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Runs ccl by way of another program, such as `time`.
    pub fn command_under(&self, wrapper: &[&str], arguments: &[&str]) -> Command {
        let (inner, mut command) = (self.command(arguments), Command::new(wrapper[0]));
        command
            .args(&wrapper[1..])
            .arg(inner.get_program())
            .args(arguments)
            .env_clear()
            .current_dir(self.path());
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// The one JSON value of a command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "{arguments:?}: {ran:#?}");
        ran.json()
    }

    /// The `error` of a command that must fail.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> Value {
        let ran = self.run(arguments);
        assert!(matches!(ran.status, Some(1 | 2)), "{arguments:?}: {ran:#?}");
        let error = ran.json()["error"].take();
        for field in ["code", "message", "hint"] {
            assert!(error[field].as_str().is_some_and(|text| !text.is_empty()), "no {field} in {error}");
        }
        error
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program can start");
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// A command that prints JSON prints nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.stderr, "");
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}
