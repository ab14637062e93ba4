//! Compiles in a child process, because a small file can take any time and memory to compile.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{self, Command, ExitCode, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Limits, LoadError, engine, javascript};

const EXIT_INVALID: u8 = 10;
const EXIT_TIME: i32 = 11;
const EXIT_MEMORY: i32 = 12;
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

/// A command that calls [`serve_compile`] with its last argument, which the sandbox adds.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

impl Compiler {
    pub(crate) fn compile(&self, component: &[u8], limits: &Limits) -> Result<Vec<u8>, LoadError> {
        let output = self.run(component, limits).map_err(|error| LoadError::Compiler(error.to_string()))?;
        let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        match output.status.code() {
            Some(0) => Ok(output.stdout),
            Some(EXIT_TIME) => Err(LoadError::CompileTime(limits.compile_secs)),
            Some(EXIT_MEMORY) => Err(LoadError::CompileMemory(limits.compile_mib)),
            Some(code) if code == i32::from(EXIT_INVALID) => Err(LoadError::Invalid(message)),
            _ => Err(LoadError::Compiler(format!("{}; {message}", output.status))),
        }
    }

    fn run(&self, component: &[u8], limits: &Limits) -> io::Result<process::Output> {
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .arg(serde_json::to_string(limits)?)
            // glibc reserves 64 MiB for each compiling thread, which on many cores is past `ulimit -v`.
            .env("MALLOC_ARENA_MAX", "16")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // This cannot deadlock, because the child reads all of its input before it writes.
        let written = child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(component));
        let output = child.wait_with_output()?;
        // If the child ended early, its exit status says more than the broken pipe does.
        if output.status.success() {
            written?;
        }
        Ok(output)
    }
}

/// The child's whole job: it reads a component or the JavaScript engine from stdin, and writes native code to stdout.
#[expect(clippy::print_stderr, reason = "the parent reads the cause from there")]
pub fn serve_compile(limits_json: &str) -> ExitCode {
    match compile_stdin(limits_json) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            if error.is::<io::Error>() { ExitCode::FAILURE } else { EXIT_INVALID.into() }
        }
    }
}

fn compile_stdin(limits_json: &str) -> wasmtime::Result<()> {
    let limits: Limits = serde_json::from_str(limits_json)?;
    // The child watches itself, so that it ends even if its parent is killed.
    thread::Builder::new().spawn(move || exit_past_limits(&limits))?;
    let mut wasm = Vec::new();
    io::stdin().read_to_end(&mut wasm)?;
    let engine = engine::new(&limits)?;
    let native = if wasm == javascript::CODE {
        engine.precompile_module(&wasm)?
    } else {
        engine.precompile_component(&wasm)?
    };
    let mut stdout = io::stdout();
    stdout.write_all(&native)?;
    Ok(stdout.flush()?)
}

/// Ends this process once it has taken too long or too much memory.
fn exit_past_limits(limits: &Limits) {
    let began = Instant::now();
    let mut system = System::new();
    let pid = sysinfo::Pid::from_u32(process::id());
    let only_memory = ProcessRefreshKind::nothing().with_memory();
    while began.elapsed() < Duration::from_secs(limits.compile_secs.into()) {
        thread::sleep(WATCH_INTERVAL);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_memory);
        let used_mib = system.process(pid).map_or(0, |process| process.memory() >> 20);
        if used_mib >= limits.compile_mib.into() {
            process::exit(EXIT_MEMORY);
        }
    }
    process::exit(EXIT_TIME);
}
